//! A loaded pack: its geometry, its handles, its edits and its palette. It knows nothing of queries.

mod edits;
mod handles;
mod matching;
mod packs;
mod palette;
mod reload;
mod state;
mod surface_map;
mod terrain_grid;

use std::sync::Arc;

use glam::DAffine3;
use underfoot_format::NONE;
use underfoot_format::collider::Route;
use underfoot_format::pattern::{Patterns, Subject};
use underfoot_format::tables::Tables;

use self::edits::Edits;
pub(crate) use self::edits::{Edit, MaterialOverride, PlainCollider};
pub(crate) use self::handles::{Handles, KEY_SHIFT, MAX_PACKS, pack_index};
pub(crate) use self::matching::{Identity, Naming, Place, identities, match_identities};
pub(crate) use self::packs::Packs;
pub(crate) use self::palette::{Palette, runtime_slot};
pub(crate) use self::state::{Added, ColliderState, MeshMaterials};
pub(crate) use self::surface_map::{NameKind, Rebound, SurfaceMap};
pub(crate) use self::terrain_grid::TerrainGrid;
use crate::geometry::Geometry;
use crate::{Collider, Error, Pack};

/// One pack in a world. All that it holds is behind `Arc`s, and is copied on write.
///
/// Within it a collider is an index, as in [`Geometry`].
#[derive(Clone)]
pub(crate) struct LoadedPack {
    pub geometry: Geometry,
    pub handles: Handles,
    pub edits: Edits,
    pub surfaces: SurfaceMap,
    pub palette: Arc<Palette>,
    /// One for each terrain.
    pub grids: Arc<[TerrainGrid]>,
}

impl LoadedPack {
    /// Its surfaces and its palette are empty until the world has joined its rules.
    pub fn new(pack: Pack, handles: Handles, origin: [f64; 3]) -> Self {
        let geometry = Geometry::new(pack, origin);
        Self {
            grids: TerrainGrid::all_of(&geometry),
            geometry,
            handles,
            edits: Edits::default(),
            surfaces: SurfaceMap::default(),
            palette: Arc::default(),
        }
    }

    /// Holds the plain colliders that are added at run time. Its first has no handle, and answers for a hit with nothing
    /// in reach.
    fn of_plain_colliders(salt: u64) -> Self {
        let empty = Self::new(Pack::empty(), Handles::new(0, salt), [0.0; 3]);
        Self { edits: Edits::of_plain_colliders(), ..empty }
    }

    pub fn set_origin(&mut self, origin: [f64; 3]) {
        self.geometry.set_origin(origin);
        self.grids = TerrainGrid::all_of(&self.geometry);
    }

    #[inline(always)]
    pub fn pack(&self) -> &Pack {
        self.geometry.pack()
    }

    #[inline(always)]
    pub fn tables(&self) -> &Tables<'_> {
        self.geometry.tables()
    }

    /// One for each collider, with its edits applied.
    #[inline(always)]
    pub fn routes(&self) -> &[Route] {
        self.edits.routes().unwrap_or(self.tables().routes)
    }

    #[inline(always)]
    pub fn route(&self, collider: u32) -> Route {
        self.routes().get(collider as usize).copied().unwrap_or(edits::NO_ROUTE)
    }

    /// The live collider that one of its own handles stands for.
    #[inline]
    pub fn collider_of(&self, handle: u64) -> Option<u32> {
        Some(self.handles.collider_of(handle)).filter(|&collider| self.is_live(collider))
    }

    /// The handle of a live collider.
    #[inline]
    pub fn handle(&self, collider: u32) -> Option<Collider> {
        if self.is_live(collider) { self.handles.handle_of(collider) } else { None }
    }

    #[inline(always)]
    fn is_live(&self, collider: u32) -> bool {
        self.route(collider).flags & edits::NO_HANDLE == 0
    }

    pub fn name(&self, collider: u32) -> &str {
        match self.edits.get(collider).and_then(|edit| edit.plain.as_ref()) {
            Some(plain) => &plain.name,
            None => self.tables().text(self.geometry.record(collider).name),
        }
    }

    /// Changes a collider's edit, and brings its route in line.
    pub fn edit(&mut self, collider: u32, change: impl FnOnce(&mut Edit)) {
        self.edits.change(&self.geometry, collider, change);
    }

    pub fn set_transform(&mut self, collider: u32, transform: DAffine3) {
        self.geometry.set_transform(collider, transform);
        if self.geometry.is_proxy(collider) {
            // Only a proxy's route depends on where it is.
            self.edit(collider, |_| {});
        }
    }

    /// Adds a copy of the baked collider `original`, or a plain collider.
    pub fn add(
        &mut self,
        original: u32,
        transform: Option<DAffine3>,
        plain: Option<PlainCollider>,
    ) -> Result<Collider, Error> {
        let collider = self.handles.take(self.routes().len())?;
        self.geometry.put(collider, original, transform);
        self.edit(collider, |edit| *edit = Edit { plain, ..Edit::default() });
        self.handle(collider).ok_or_else(handles::full)
    }

    pub fn remove(&mut self, collider: u32) {
        self.geometry.remove(collider);
        self.edit(collider, |_| {});
        if self.geometry.original(collider) != collider {
            self.handles.release(collider);
        }
    }

    /// The materials of a collider's mesh, ascending.
    pub fn materials_of(&self, collider: u32) -> Vec<u32> {
        let Some(mesh) = self.geometry.mesh(collider) else { return Vec::new() };
        let tables = self.tables();
        let distinct = if mesh.slot == NONE { mesh.count } else { 1 };
        let known = (tables.range_blocks.len() * 32) as u32;
        let mut materials = Vec::new();
        for triangle in mesh.first..mesh.first.saturating_add(distinct).min(known) {
            let material = tables.material_of(triangle);
            if material != NONE && materials.last() != Some(&material) {
                materials.push(material);
            }
        }
        materials.sort_unstable();
        materials.dedup();
        materials
    }

    /// Those of a collider's materials that match a pattern, of which there must be some.
    pub fn materials_matching(&self, collider: u32, pattern: &str) -> Result<Arc<[u32]>, Error> {
        let all = self.materials_of(collider);
        let matched = self.matching(&all, pattern);
        if matched.is_empty() {
            let what = format!("material of `{}`", self.name(collider));
            let names = all.iter().map(|&material| self.tables().material_name(material));
            return Err(Error::unknown(&what, pattern, names));
        }
        Ok(matched)
    }

    fn matching(&self, materials: &[u32], pattern: &str) -> Arc<[u32]> {
        let patterns = Patterns::of_names([pattern]);
        let matches =
            |&material: &u32| !patterns.matches(&Subject::name(self.tables().material_name(material))).is_empty();
        materials.iter().copied().filter(matches).collect()
    }
}
