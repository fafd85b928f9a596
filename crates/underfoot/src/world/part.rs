//! A part: one loaded pack, with the world's edits to its colliders.

use std::sync::Arc;

use underfoot_format::NONE;
use underfoot_format::bvh::Bounds;
use underfoot_format::collider::{self, Mesh, Route};
use underfoot_format::pose::{Placement, Pose};
use underfoot_format::rules::Settings;
use underfoot_format::slot::Code;
use underfoot_format::tables::Tables;
use underfoot_format::terrain::Terrain;

use super::bindings::Bound;
use super::loose::LooseTree;
use super::palette::Palette;
use super::plane::Plane;
use super::seats::Seats;
pub(crate) use super::seats::{KEY_SHIFT, PLACES, place_of};
use crate::{Collider, Pack, PatchId, Source, SurfaceId};

/// In a route's flags: the collider is not where the pack's trees of boxes have it.
pub(crate) const MOVED: u32 = 1 << 6;
/// In a route's flags: the collider is gone.
pub(crate) const REMOVED: u32 = 1 << 7;
/// Above this many bits, a route's flags hold the index of its edit, plus 1.
const EDIT_SHIFT: u32 = 8;

/// All that has been done to one collider at run time.
#[derive(Clone, Default)]
pub(crate) struct Edit {
    /// The collider's index.
    pub index: u32,
    /// The baked collider that it is or copies. [`NONE`] for a plain one.
    pub source: u32,
    /// A plain collider's name and tag.
    pub plain: Option<(Arc<str>, Option<SurfaceId>)>,
    pub surface: Option<SurfaceId>,
    /// Oldest first: a pattern, the materials of the mesh that it matches, and their surface.
    pub materials: Vec<(Arc<str>, Arc<[u32]>, SurfaceId)>,
    pub decals: Option<bool>,
    pub pose: Option<Pose>,
    /// Where a moved collider is in the loose tree.
    pub leaf: Option<u32>,
    /// Where a moved overlay is among the world's patches.
    pub patch: Option<PatchId>,
    pub removed: bool,
}

/// Indices below the pack's count of colliders are its own. Those after them were added at run time.
#[derive(Clone)]
pub(crate) struct Part {
    pub pack: Pack,
    pub settings: Settings,
    /// The top bits of its handles.
    pub key: u32,
    /// The world's id for each of the pack's surfaces.
    pub surface_ids: Arc<[SurfaceId]>,
    pub bound: Arc<Bound>,
    pub palette: Arc<Palette>,
    /// The world's origin.
    pub origin: [f64; 3],
    /// The world's origin, relative to the pack's.
    pub shift: [f64; 3],
    /// For each terrain, relative to the world's origin.
    pub planes: Arc<[Plane]>,
    /// A copy of the pack's routes, from the first edit on.
    pub routes: Option<Arc<Vec<Route>>>,
    pub seats: Option<Arc<Seats>>,
    pub edits: Arc<Vec<Edit>>,
    /// The meshes that were moved or spawned, relative to the pack's origin.
    pub loose: Arc<LooseTree>,
}

impl Part {
    pub fn new(pack: Pack, key: u32, origin: [f64; 3]) -> Self {
        let mut part = Self {
            settings: pack.rules().settings,
            pack,
            key,
            surface_ids: Arc::default(),
            bound: Arc::default(),
            palette: Arc::default(),
            origin,
            shift: origin,
            planes: Arc::default(),
            routes: None,
            seats: None,
            edits: Arc::default(),
            loose: Arc::default(),
        };
        part.set_origin(origin);
        part
    }

    /// The part with key 0. Its first collider has the handle 0, and answers for a hit with nothing in reach.
    pub fn of_plain_colliders(salt: u32) -> Self {
        let routes = Some(Arc::new(vec![Route::fixed(Code::NOTHING, 0)]));
        Self { routes, seats: Some(Arc::new(Seats::of_plain_colliders(salt))), ..Self::new(Pack::empty(), 0, [0.0; 3]) }
    }

    pub fn set_origin(&mut self, origin: [f64; 3]) {
        let (own, up) = (self.pack.origin(), self.up());
        (self.origin, self.shift) = (origin, [0, 1, 2].map(|axis| origin[axis] - own[axis]));
        self.planes = self.tables().terrains.iter().map(|terrain| Plane::new(terrain, up, origin)).collect();
    }

    #[inline(always)]
    pub fn tables(&self) -> &Tables<'_> {
        self.pack.tables()
    }

    #[inline(always)]
    pub fn up(&self) -> usize {
        self.settings.up.into()
    }

    /// The world's id for one of the pack's surfaces, or `None` for [`NONE`].
    #[inline]
    pub fn surface(&self, index: u32) -> Option<SurfaceId> {
        self.surface_ids.get(index as usize).copied()
    }

    /// A position relative to the pack's origin.
    #[inline(always)]
    pub fn within(&self, position: [f32; 3]) -> [f32; 3] {
        let along = |axis: usize| (f64::from(position[axis]) + self.shift[axis]) as f32;
        [along(0), along(1), along(2)]
    }

    #[inline(always)]
    pub fn routes(&self) -> &[Route] {
        self.routes.as_ref().map_or(self.tables().routes, |routes| routes)
    }

    #[inline(always)]
    pub fn route(&self, index: u32) -> Route {
        self.routes().get(index as usize).copied().unwrap_or(Route::fixed(Code::INVALID, REMOVED))
    }

    /// The bits that all its handles have.
    #[inline(always)]
    pub fn base(&self) -> u64 {
        u64::from(self.key) << KEY_SHIFT
    }

    #[inline(always)]
    pub fn owns(&self, handle: u64) -> bool {
        handle >> KEY_SHIFT == u64::from(self.key)
    }

    /// The index of the live collider that one of its own handles stands for.
    #[inline]
    pub fn index_of(&self, handle: u64) -> Option<u32> {
        let local = handle ^ self.base();
        let index = self.seats.as_ref().map_or(u32::try_from(local).unwrap_or(NONE), |seats| seats.index_of(local));
        (self.route(index).flags & REMOVED == 0).then_some(index)
    }

    /// The handle of a live collider.
    #[inline]
    pub fn handle(&self, index: u32) -> Option<Collider> {
        let local = self.seats.as_ref().map_or(Some(index.into()), |seats| seats.local_of(index))?;
        Collider::from_bits(self.base() | local).filter(|_| self.route(index).flags & REMOVED == 0)
    }

    #[inline(always)]
    pub fn edit(&self, index: u32) -> Option<&Edit> {
        let route = self.routes.as_ref()?.get(index as usize)?;
        self.edits.get(((route.flags >> EDIT_SHIFT) as usize).checked_sub(1)?)
    }

    /// The baked collider that a collider is or copies.
    #[inline(always)]
    pub fn source(&self, index: u32) -> u32 {
        self.edit(index).map_or(index, |edit| edit.source)
    }

    #[inline(always)]
    pub fn record(&self, index: u32) -> &collider::Collider {
        self.tables().colliders.get(self.source(index) as usize).unwrap_or(&collider::Collider::PLAIN)
    }

    pub fn name(&self, index: u32) -> &str {
        let plain = self.edit(index).and_then(|edit| edit.plain.as_ref());
        plain.map_or_else(|| self.tables().text(self.record(index).name), |plain| &plain.0)
    }

    #[inline(always)]
    pub fn mesh(&self, shape: Code) -> Option<&Mesh> {
        self.tables().mesh(shape)
    }

    #[inline(always)]
    pub fn terrain(&self, shape: Code) -> Option<&Terrain> {
        self.tables().terrains.get(shape.index() as usize).filter(|_| shape.kind() == Code::TERRAIN)
    }

    #[inline(always)]
    pub fn placement(&self, index: u32) -> &Placement {
        match self.edit(index).and_then(|edit| edit.pose.as_ref()) {
            Some(pose) => &pose.placement,
            None => self.tables().placements.get(index as usize).unwrap_or(&Pose::IDENTITY.placement),
        }
    }

    #[inline]
    pub fn pose(&self, index: u32) -> Pose {
        self.edit(index).and_then(|edit| edit.pose).unwrap_or_else(|| self.baked_pose(index))
    }

    #[inline]
    pub fn baked_pose(&self, index: u32) -> Pose {
        self.tables().pose(index)
    }

    /// The box of a mesh or a terrain where it is now, relative to `origin`.
    pub fn bounds(&self, index: u32, origin: [f64; 3]) -> Option<Bounds> {
        let shape = self.record(index).shape;
        (self.mesh(shape).map(|mesh| self.pose(index).bounds(&mesh.bvh.bounds, origin)))
            .or_else(|| Some(self.terrain(shape)?.bounds(self.up(), origin)))
    }

    pub fn seats_mut(&mut self) -> &mut Seats {
        let count = self.routes().len();
        Arc::make_mut(self.seats.get_or_insert_with(|| Arc::new(Seats::identity(count))))
    }

    /// Changes a collider's edit, which is made if it has none, and brings its route in line. An index one past the last
    /// adds a collider.
    pub fn change(&mut self, index: u32, change: impl FnOnce(&mut Edit)) {
        let (old, known) = (self.route(index), self.edit(index).is_some());
        let edits = Arc::make_mut(&mut self.edits);
        if !known {
            edits.push(Edit { index, source: index, ..Edit::default() });
        }
        let number = if known { old.flags >> EDIT_SHIFT } else { edits.len() as u32 };
        change(&mut edits[number as usize - 1]);
        let mut route = self.route_after(&self.edits[number as usize - 1]);
        route.flags |= number << EDIT_SHIFT;
        // A collider that moves every frame keeps its route, so the table is not copied for each snapshot.
        if route != old || self.routes.is_none() {
            let baked = self.pack.tables().routes;
            let unedited = |route: &Route| Route { flags: route.flags % (1 << EDIT_SHIFT), ..*route };
            let routes =
                Arc::make_mut(self.routes.get_or_insert_with(|| Arc::new(baked.iter().map(unedited).collect())));
            routes.resize(routes.len().max(index as usize + 1), route);
            routes[index as usize] = route;
        }
    }

    fn route_after(&self, edit: &Edit) -> Route {
        let record = self.tables().colliders.get(edit.source as usize).unwrap_or(&collider::Collider::PLAIN);
        let baked = self.tables().route_of(record);
        let mut flags = baked.flags & !(MOVED | REMOVED) | if edit.pose.is_some() { MOVED } else { 0 };
        if let Some(allowed) = edit.decals {
            flags = flags & !collider::Collider::NO_DECALS | if allowed { 0 } else { collider::Collider::NO_DECALS };
        }
        if edit.index != edit.source {
            flags &= !collider::Collider::TEMPLATE;
        }
        let carried = edit.pose.is_some() && record.targets != NONE;
        match (edit.surface, &edit.plain) {
            // A proxy that has moved still answers from a removed target, by that target's flags.
            _ if edit.removed => Route::fixed(Code::INVALID, flags | REMOVED),
            (Some(surface), _) => Route::fixed(self.slot_for(surface, Source::Override), flags),
            (_, &Some((_, Some(tag)))) => Route::fixed(self.slot_for(tag, Source::Tag), flags),
            _ if carried || !edit.materials.is_empty() => Route::fixed(Code::new(Code::SINGLE, 0), flags),
            _ => Route { flags, ..baked },
        }
    }
}
