//! The nearest triangle or collider to one hit, depth first and at any distance.

use underfoot_format::bvh::{Bounds, Bvh, ITEM, MAX_DEPTH, Node};
use underfoot_format::collider::{Collider as Record, Mesh, Piece, Triangle};
use underfoot_format::pose::{Pose, Stretch};
use underfoot_format::slot::Code;
use underfoot_format::terrain::Terrain;
use underfoot_format::{NONE, level_axes};

use super::closest::{self, Closest, Corners, TOUCHING};
use crate::world::part::{MOVED, Part, REMOVED};

/// A box round a hit is this much larger than its radius, for rounding.
pub(crate) const MARGIN: f32 = 1.001;

/// From this squared distance on, a hit is far. Rounding then lets ever more of a tree tie for the nearest: at last, all.
const FAR: f32 = 1e10;
/// How many items a far hit measures before it stops looking among those that all but tie.
const PATIENCE: u32 = 256;
/// The share of the least squared distance so far that a box must then be under. It takes in a walk's allowances for rounding.
const CLEARLY_NEARER: f32 = 0.99994;
/// In cells of a tree's grid: a thousand times its size.
const REMOTE: f32 = 65_536e3;

/// A hit in the frame of one collider.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    pub point: [f32; 3],
    /// As in the placement.
    pub scale: f32,
    pub stretch: Stretch,
}

/// Where in a tree's own coordinates the things near a hit are.
pub(crate) struct Vicinity {
    pub center: [f32; 3],
    /// Along each axis, the most that a world unit can span.
    pub per_unit: [f32; 3],
    /// World units to add to any radius, for rounding.
    pub slack: f32,
    /// The axes are not square in the world, so their gaps do not add up.
    sheared: bool,
}

impl Vicinity {
    /// Of a point in the frame of a pose with no stretch.
    #[inline(always)]
    fn unstretched(center: [f32; 3], scale: f32) -> Self {
        Self { center, per_unit: [1.0 / scale; 3], slack: 0.0, sheared: false }
    }

    /// Of a position, in a tree that is relative to the part's origin.
    #[inline]
    pub fn in_part(part: &Part, position: [f32; 3]) -> Self {
        let center @ [x, y, z] = part.within(position);
        Self { slack: (x.abs() + y.abs() + z.abs()) * f32::EPSILON, ..Self::unstretched(center, 1.0) }
    }

    /// A box that holds everything within `radius` in the world.
    #[inline(always)]
    pub fn bounds(&self, radius: f32) -> Bounds {
        let (c, radius) = (self.center, radius * MARGIN + self.slack);
        let r = [self.per_unit[0] * radius, self.per_unit[1] * radius, self.per_unit[2] * radius];
        Bounds { min: [c[0] - r[0], c[1] - r[1], c[2] - r[2]], max: [c[0] + r[0], c[1] + r[1], c[2] + r[2]] }
    }
}

impl Aim {
    #[inline]
    pub fn new(part: &Part, pose: &Pose, position: [f32; 3]) -> Self {
        Self { point: pose.placement.carry(part.origin, position), scale: pose.placement.scale, stretch: pose.stretch }
    }

    #[inline]
    pub fn corners(&self, triangle: &Triangle) -> Corners<f32> {
        closest::relative(
            if self.scale < 0.0 { closest::stretched(*triangle, self.stretch) } else { *triangle },
            self.point,
        )
    }

    #[inline]
    pub fn closest(&self, triangle: &Triangle) -> Closest<f32> {
        closest::closest(self.corners(triangle))
    }

    /// The squared distance in the world.
    #[inline]
    pub fn squared_to(&self, triangle: &Triangle) -> f32 {
        closest::in_world(self.closest(triangle).squared, self.scale)
    }

    pub fn vicinity(&self, mesh: &Mesh) -> Vicinity {
        if self.scale > 0.0 {
            return Vicinity::unstretched(self.point, self.scale);
        }
        // A flattened axis has no inverse. Giving it a sliver of thickness moves no corner by more than the slack.
        let [xx, xy, xz, yy, yz, zz] = self.stretch.map(f64::from);
        let [xx, yy, zz] = [xx, yy, zz].map(|diagonal| diagonal.max(1e-7));
        let inverse = [
            [1.0 / xx, -xy / (xx * yy), (xy * yz - xz * yy) / (xx * yy * zz)],
            [0.0, 1.0 / yy, -yz / (yy * zz)],
            [0.0, 0.0, 1.0 / zz],
        ];
        let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let Bounds { min, max } = mesh.bvh.bounds;
        let size = min.iter().chain(&max).chain(&self.point).fold(0.0, |most, v| v.abs().max(most));
        Vicinity {
            center: inverse.map(|row| dot(row, self.point.map(f64::from)) as f32),
            per_unit: inverse.map(|row| dot(row, row).sqrt() as f32 / -self.scale),
            slack: size * 2e-6 * -self.scale,
            sheared: xy.abs() + xz.abs() + yz.abs() > xx.min(yy).min(zz) * 4e-6,
        }
    }
}

/// Visits the items that may be within a squared distance, near ones first. `visit` gives that distance anew.
fn descend(bvh: &Bvh, nodes: &[Node], around: &Vicinity, mut within: f32, mut visit: impl FnMut(u32) -> f32) {
    let center = [0, 1, 2].map(|axis| bvh.cell(axis, around.center[axis]));
    // Just under the true size of a cell, so that rounding never puts a box farther than what is in it.
    let cell = around.per_unit.map(|per_unit| 0.99999 / (per_unit * bvh.scale));
    let (mut stack, mut depth) = ([(0.0, bvh.root); 7 * MAX_DEPTH + 8], usize::from(bvh.root != NONE));
    // A sound tree has each node once; the count stops a damaged one that shares them.
    let mut budget = nodes.len();
    let is_remote = center.iter().any(|cell| cell.abs() > REMOTE);
    let mut measured = 0;
    while let Some(top) = depth.checked_sub(1) {
        depth = top;
        let (squared, child) = stack[top];
        if squared > within {
            continue;
        } else if child & ITEM != 0 {
            (within, measured) = (visit(child & !ITEM), measured + 1);
            if within >= FAR && measured >= PATIENCE {
                // From very far, a box's distance rules nothing out under shear, nor if the items' own have overflowed.
                let is_blind = is_remote && (around.sheared || within == f32::MAX);
                within = if is_blind { -1.0 } else { within * CLEARLY_NEARER };
            }
            continue;
        }
        let Some(node) = nodes.get(child as usize).filter(|_| budget > 0 && top + 8 <= stack.len()) else { continue };
        budget -= 1;
        let mut squares = [0.0f32; 8];
        for axis in 0..3 {
            for (square, [low, negated_high]) in squares.iter_mut().zip(node.spans[axis]) {
                let (under, over) = (f32::from(low) - center[axis], center[axis] + f32::from(negated_high));
                let gap = (if under > over { under } else { over }) * cell[axis] - around.slack;
                let gap = if gap > 0.0 { gap * gap } else { 0.0 };
                *square = if around.sheared { gap.max(*square) } else { gap + *square };
            }
        }
        for entry in squares.into_iter().zip(node.children).filter(|&(square, child)| square <= within && child != NONE)
        {
            let mut at = depth;
            while at > top && stack[at - 1].0 < entry.0 {
                (stack[at], at) = (stack[at - 1], at - 1);
            }
            (stack[at], depth) = (entry, depth + 1);
        }
    }
}

/// The squared distance and the number in the pack of a mesh's nearest triangle, if it is no farther than `within`.
pub(crate) fn in_mesh(part: &Part, mesh: &Mesh, aim: &Aim, within: f32) -> Option<(f32, u32)> {
    // What a far hit finds depends on its walk, so a bound from an earlier search must not change that.
    let within = if within >= FAR { f32::INFINITY } else { within };
    let (tables, mut best) = (part.tables(), (within, NONE));
    descend(&mesh.bvh, tables.nodes, &aim.vicinity(mesh), within, |triangle| {
        let found = tables.triangles.get(triangle as usize).map(|corners| (aim.squared_to(corners), triangle));
        best = found.filter(|&found| found < best).unwrap_or(best);
        best.0
    });
    (best.1 != NONE).then_some(best)
}

/// The point of a terrain's ground over or under a position (or at the nearest edge), and whether it is not at an edge.
#[inline]
pub(crate) fn ground_at(part: &Part, terrain: &Terrain, position: [f32; 3]) -> ([f64; 3], bool) {
    let (mut point, mut fractions, mut over) = ([0.0; 3], [0.0; 2], true);
    for (fraction, axis) in fractions.iter_mut().zip(level_axes(part.up())) {
        let (low, size, origin) = (terrain.position[axis], terrain.size[axis], part.origin[axis]);
        // An edge that single precision cannot name is where a position rounds to.
        over &= ((low - origin) as f32 <= position[axis]) & (position[axis] <= (low + size - origin) as f32);
        *fraction = ((f64::from(position[axis]) + origin - low) / size).clamp(0.0, 1.0);
        point[axis] = low + *fraction * size;
    }
    point[part.up()] = terrain.ground(part.tables(), part.up(), fractions);
    (point, over)
}

/// The nearest so far. The order of the fields is the order of ties.
#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    pub squared: f32,
    pub collider: u32,
    /// Its number in the pack, or [`NONE`] on a terrain.
    pub triangle: u32,
}

impl Nearest {
    /// Nothing yet, and nothing farther than `distance` will do.
    pub fn within(distance: f32) -> Self {
        Self { squared: (distance * distance).max(TOUCHING), collider: NONE, triangle: NONE }
    }

    #[inline(always)]
    pub fn consider(&mut self, other: Self) {
        // Distances are positive, so their bits are in their order, and NaN's come after them all.
        let key = |of: &Self| {
            u128::from(of.squared.to_bits()) << 64 | u128::from(of.collider) << 32 | u128::from(of.triangle)
        };
        *self = std::hint::select_unpredictable(key(&other) < key(self), other, *self);
    }
}

/// The set of targets that hits with no collider search.
pub(crate) const ANYWHERE: u32 = 0;

impl Part {
    pub fn is_solid(&self, index: u32) -> bool {
        let flags = self.route(index).flags;
        flags & REMOVED == 0 && Record { flags, ..*self.record(index) }.is_solid()
    }

    /// Whether the pack's trees of boxes still have a collider where it is.
    #[inline(always)]
    pub fn is_in_place(&self, index: u32) -> bool {
        self.routes.is_none() || self.route(index).flags & (MOVED | REMOVED) == 0
    }

    /// Calls `visit` with the moved and spawned members of a set whose boxes touch `bounds`.
    pub fn visit_loose(&self, set: u32, bounds: &Bounds, mut visit: impl FnMut(Piece)) {
        let members =
            self.tables().targets.get(set as usize).map_or(&[][..], |set| set.members.of(self.tables().lists));
        self.loose.visit(bounds, &mut |index| {
            if if set == ANYWHERE { self.is_solid(index) } else { members.binary_search(&index).is_ok() } {
                let shape = self.record(index).shape;
                visit(Piece { collider: index, shape, root: self.mesh(shape).map_or(NONE, |mesh| mesh.bvh.root) });
            }
        });
    }

    /// A terrain is as far as its ground along `up`. Beside it, only a proxy finds it, by its nearest edge.
    pub fn terrain_distance(&self, set: u32, collider: u32, shape: Code, position: [f32; 3]) -> Option<Nearest> {
        let (ground, over) = ground_at(self, self.terrain(shape)?, position);
        let gap = |axis: usize| (f64::from(position[axis]) + self.origin[axis] - ground[axis]) as f32;
        let square = |axis: usize| gap(axis) * gap(axis);
        let squared = if over { square(self.up()) } else { square(0) + square(1) + square(2) };
        (over || set != ANYWHERE).then(|| Nearest {
            squared: closest::in_world(squared, 1.0),
            collider,
            triangle: NONE,
        })
    }

    /// The nearest of a set's colliders, if it is nearer than `best`: where they are now, or `as_baked`.
    pub fn nearest_of(&self, set: u32, position: [f32; 3], mut best: Nearest, as_baked: bool) -> Nearest {
        if best.squared >= FAR && best.collider != NONE {
            // As in a mesh, what an earlier search found must not change the walk.
            best = Nearest::within(if set == ANYWHERE { self.settings.reach } else { f32::INFINITY });
        }
        let measure = |best: &mut Nearest, Piece { collider, shape, root }: Piece| {
            let in_mesh = |mesh: &Mesh| {
                let mesh = &Mesh { bvh: Bvh { root, ..mesh.bvh }, ..*mesh };
                let pose = if as_baked { self.baked_pose(collider) } else { self.pose(collider) };
                let (squared, triangle) = in_mesh(self, mesh, &Aim::new(self, &pose, position), best.squared)?;
                Some(Nearest { squared, collider, triangle })
            };
            let found = self.mesh(shape).map_or_else(|| self.terrain_distance(set, collider, shape, position), in_mesh);
            found.into_iter().for_each(|found| best.consider(found));
        };
        let around = Vicinity::in_part(self, position);
        if let Some(targets) = self.tables().targets.get(set as usize) {
            descend(&targets.bvh, self.tables().nodes, &around, best.squared, |item| {
                if let Some(&piece) = self.tables().pieces.get(item as usize)
                    && (as_baked || self.is_in_place(piece.collider))
                {
                    measure(&mut best, piece);
                }
                best.squared
            });
        }
        if !as_baked && !self.loose.is_empty() {
            self.visit_loose(set, &around.bounds(best.squared.sqrt()), |piece| measure(&mut best, piece));
        }
        best
    }
}
