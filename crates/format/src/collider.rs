//! Colliders, the meshes that they share, and the index of their names.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::NONE;
use crate::bvh::{Bounds, Bvh};
use crate::index::PADDING;
use crate::pose::{Pose, UNSTRETCHED};
use crate::slot::{Code, Line};
use crate::tables::{Span, Tables, TablesBuf};

/// All that is known of a collider. The hot loop reads its [`Route`] instead.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Collider {
    /// Unique in the pack.
    pub name: Span,
    /// The name of its node (or the name that stands in for it), without prefix, path or number.
    pub node: Span,
    /// A [`Code::MESH`], a [`Code::TERRAIN`], or [`Code::NOTHING`] for a plain collider.
    pub shape: Code,
    /// The slot of its tag, or [`NONE`].
    pub tag: u32,
    /// For a proxy, its set of targets; else [`NONE`].
    pub targets: u32,
    /// For an overlay or a medium, how far along `up` it reaches.
    pub reach: f32,
    /// The constants below.
    pub flags: u32,
    /// The entry that set its surface or targets. Nowhere if a custom property did.
    pub line: Line,
}

impl Collider {
    /// It forbids decals.
    pub const NO_DECALS: u32 = 1;
    /// Conditions do not reach it.
    pub const SHELTERED: u32 = 2;
    /// It is a prefab, which no search finds.
    pub const TEMPLATE: u32 = 4;
    /// It is drawn over other colliders.
    pub const OVERLAY: u32 = 8;
    /// Its node is not drawn, so no search finds it. It still answers by name, and as a target, an overlay or a medium.
    pub const HIDDEN: u32 = 16;
    /// It is the top of a medium.
    pub const MEDIUM: u32 = 32;

    /// A collider with no name, shape or tag.
    pub const PLAIN: Self = Self {
        name: Span { start: 0, len: 0 },
        node: Span { start: 0, len: 0 },
        shape: Code::NOTHING,
        tag: NONE,
        targets: NONE,
        reach: 0.0,
        flags: 0,
        line: Line { file: 0, line: 0 },
    };

    /// Whether it has a role, [`Self::OVERLAY`] or [`Self::MEDIUM`], and stands in the level rather than being a prefab.
    pub fn is_placed_as(&self, role: u32) -> bool {
        self.flags & (role | Self::TEMPLATE) == role
    }

    /// All that an overlay or a medium may answer for, from its triangles in `bounds`. A medium reaches only downwards.
    /// `margin` is from [`crossing_margin`](crate::index::crossing_margin).
    pub fn reached_from(&self, bounds: &Bounds, up: usize, margin: f32) -> Bounds {
        let mut reach = [0.0; 3];
        reach[up] = self.reach;
        let both_ways = bounds.grown(reach);
        let max = if self.flags & Self::MEDIUM == 0 { both_ways.max } else { bounds.max };
        Bounds { max, ..both_ways }.grown([margin + self.reach * PADDING; 3])
    }

    /// Whether a hit with no collider may find it.
    pub fn is_solid(&self) -> bool {
        let passed_by = Self::TEMPLATE | Self::OVERLAY | Self::MEDIUM | Self::HIDDEN;
        self.shape != Code::NOTHING && self.targets == NONE && self.flags & passed_by == 0
    }
}

/// The shortest way from a hit on a collider to its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Route {
    /// The number in the pack of its mesh's first triangle.
    pub first: u32,
    /// How many triangle numbers are worth looking up: 0 unless the answer depends on the triangle.
    pub count: u32,
    /// What a hit without a believed triangle gets.
    pub otherwise: Code,
    /// The collider's flags, in the low byte. The rest is 0 in a pack, and is the runtime's.
    pub flags: u32,
}

impl Route {
    /// A route that needs no triangle.
    pub const fn fixed(code: Code, flags: u32) -> Self {
        Self { first: 0, count: 0, otherwise: code, flags }
    }
}

/// A mesh, in its own coordinates.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Mesh {
    /// Items are triangle numbers in the pack. Without geometry it has bounds and no root.
    pub bvh: Bvh,
    /// The number in the pack of its first triangle.
    pub first: u32,
    /// How many triangles it has.
    pub count: u32,
    /// The slot of all its triangles, or [`NONE`] if they differ.
    pub slot: u32,
    /// Zero.
    pub reserved: [u32; 5],
}

/// A triangle's corners, turned by [`turn`].
pub type Triangle = [[f32; 3]; 3];

/// A face that is not there, and only keeps its number. It is in no BVH, and no hit is ever near enough to lie on it.
pub const ABSENT: Triangle = [[f32::from_bits(0x7fc0_0000); 3]; 3];

/// Whether a triangle is [`ABSENT`].
pub fn is_absent(corners: &Triangle) -> bool {
    corners[0][0].is_nan()
}

/// The order in which a triangle's corners are stored: its winding is kept, and the first corner faces the longest edge.
/// The edges from that corner are the farthest from parallel, which keeps barycentrics precise on long, thin triangles.
pub fn turn(corners: &Triangle) -> [usize; 3] {
    let facing = |i: usize| Vec3::from(corners[(i + 1) % 3]).distance_squared(corners[(i + 2) % 3].into());
    let first = (1..3).fold(0, |best, i| if facing(i) > facing(best) { i } else { best });
    [first, (first + 1) % 3, (first + 2) % 3]
}

/// The set of the solid colliders, less those that the game has moved or spawned. In a pack it is the first set.
pub const UNMOVED: u32 = 1 << 31;

/// A set of meshes and terrains to search for the nearest.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Targets {
    /// Over the triangles of its flattened meshes, each with its collider as its owner. Relative to the pack's origin.
    pub triangles: Bvh,
    /// For a proxy's, its colliders, ascending, in the lists.
    pub members: Span,
    /// Over its other colliders.
    pub wholes: Bvh,
}

impl Targets {
    /// A set with nothing in it.
    pub const EMPTY: Self = Self { triangles: Bvh::EMPTY, members: Span { start: 0, len: 0 }, wholes: Bvh::EMPTY };

    /// The box of all its colliders.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.triangles.bounds.join(&self.wholes.bounds)
    }
}

const _: () = assert!(size_of::<Route>() == 16 && size_of::<Mesh>() == 64);

impl<'a> Tables<'a> {
    /// The collider with this name.
    pub fn collider_named(&self, name: &str) -> Option<u32> {
        self.equal_range(self.by_name, name, |collider| collider.name).first().copied()
    }

    /// The colliders whose node has this name, ascending.
    pub fn colliders_of_node(&self, node: &str) -> &'a [u32] {
        self.equal_range(self.by_node, node, |collider| collider.node)
    }

    fn equal_range(&self, order: &'a [u32], text: &str, key: fn(&Collider) -> Span) -> &'a [u32] {
        let text_of = |&index: &u32| self.colliders.get(index as usize).map(|record| key(record).of(self.strings));
        let from = &order[order.partition_point(|index| text_of(index) < Some(text.as_bytes()))..];
        &from[..from.partition_point(|index| text_of(index) == Some(text.as_bytes()))]
    }

    /// The mesh that a collider's shape is, if it is one.
    #[inline(always)]
    pub fn mesh(&self, shape: Code) -> Option<&'a Mesh> {
        if shape.kind() == Code::MESH { self.meshes.get(shape.index() as usize) } else { None }
    }

    /// A collider's pose.
    #[inline]
    pub fn pose(&self, collider: u32) -> Pose {
        let placement = self.placements.get(collider as usize).copied().unwrap_or(Pose::IDENTITY.placement);
        let stretch = placement.is_stretched().then(|| self.stretches.get(collider as usize).copied());
        Pose { placement, stretch: stretch.flatten().unwrap_or(UNSTRETCHED) }
    }

    /// The route of a collider that nothing has edited.
    pub fn route_of(&self, collider: &Collider) -> Route {
        let flags = collider.flags & 0xff;
        match self.mesh(collider.shape) {
            _ if collider.targets != NONE => Route::fixed(Code::new(Code::TARGETS, collider.targets), flags),
            _ if collider.tag != NONE => Route::fixed(Code::new(Code::SLOT, collider.tag), flags),
            Some(mesh) if mesh.slot != NONE => Route::fixed(Code::new(Code::SLOT, mesh.slot), flags),
            Some(mesh) => Route { first: mesh.first, count: mesh.count, otherwise: collider.shape, flags },
            None => Route::fixed(collider.shape, flags),
        }
    }
}

impl TablesBuf {
    /// Sorts the two indices of names, once every collider is in.
    pub fn index_names(&mut self) {
        let sorted = |key: fn(&Collider) -> Span| {
            let mut order: Vec<u32> = (0..self.colliders.len() as u32).collect();
            order.sort_by_key(|&index| key(&self.colliders[index as usize]).of(&self.strings));
            order
        };
        self.by_name = sorted(|collider| collider.name);
        self.by_node = sorted(|collider| collider.node);
    }
}
