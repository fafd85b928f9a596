//! All that the game has done to one collider, as a value that a reload, a save or a delta carries to another pack.

use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::FxHashMap;
use underfoot_format::NONE;

use super::{Edit, LoadedPack, MaterialOverride, PlainCollider};
use crate::SurfaceId;

/// The default is that of a baked collider which has no edits.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct ColliderState {
    pub added: Option<Added>,
    pub removed: bool,
    pub transform: Option<DAffine3>,
    pub hidden: Option<bool>,
    pub decals: Option<bool>,
    pub surface: Option<SurfaceId>,
    /// Patterns and their surfaces, oldest first.
    pub materials: Vec<(Arc<str>, SurfaceId)>,
}

/// What a collider that was added at run time is.
#[derive(Clone, PartialEq)]
pub(crate) struct Added {
    /// How many have been removed from its index.
    pub generation: u32,
    /// The baked collider that it copies, or [`NONE`].
    pub original: u32,
    pub plain: Option<PlainCollider>,
}

impl ColliderState {
    /// That of an index after the baked ones, where no collider is now.
    pub fn vacant(generation: u32) -> Self {
        Self { added: Some(Added { generation, original: NONE, plain: None }), removed: true, ..Self::default() }
    }
}

/// The materials of one pack's meshes. Listing them reads every triangle, so a run of edits does it once for each mesh.
#[derive(Default)]
pub(crate) struct MeshMaterials(FxHashMap<u32, Vec<u32>>);

impl LoadedPack {
    /// The index of the first collider to be added at run time.
    pub fn first_added(&self) -> u32 {
        let reserved = usize::from(self.handles.pack_index() == 0);
        self.tables().routes.len().max(reserved) as u32
    }

    /// The colliders that may have been edited, moved or added, ascending.
    pub fn touched(&self) -> Vec<u32> {
        let moved = self.geometry.moves().iter().map(|moved| moved.collider);
        let mut touched: Vec<u32> = moved.chain(self.edits.iter().map(|(collider, _)| collider)).collect();
        touched.sort_unstable();
        touched.dedup();
        touched
    }

    /// The state of an index before any edit.
    pub fn first_state(&self, collider: u32) -> ColliderState {
        if collider < self.first_added() { ColliderState::default() } else { ColliderState::vacant(0) }
    }

    pub fn state(&self, collider: u32) -> ColliderState {
        let is_added = collider >= self.first_added();
        let generation = self.handles.generation_of(collider);
        if is_added && !self.is_live(collider) {
            return ColliderState::vacant(generation);
        }
        let unedited = Edit::default();
        let edit = self.edits.get(collider).unwrap_or(&unedited);
        let original = self.geometry.original(collider);
        ColliderState {
            added: is_added.then(|| Added { generation, original, plain: edit.plain.clone() }),
            removed: self.geometry.is_removed(collider),
            transform: self.geometry.moved_transform(collider),
            hidden: self.geometry.hidden_edit(collider),
            decals: edit.decals,
            surface: edit.surface,
            materials: edit.materials.iter().map(|entry| (entry.pattern.clone(), entry.surface)).collect(),
        }
    }

    /// Replaces a collider's state, and leaves its handle alone. Gives whether all of the state applies to it.
    pub fn set_state(&mut self, collider: u32, state: &ColliderState, known: &mut MeshMaterials) -> bool {
        let original = state.added.as_ref().map_or(collider, |added| added.original);
        let transform = if self.is_baked_terrain(original) { None } else { state.transform };
        let is_as_baked = original == collider && transform.is_none();
        // A pack in which nothing has moved answers faster, so an edit of a surface alone leaves the geometry alone.
        if !(is_as_baked && self.geometry.is_as_baked(collider)) {
            self.geometry.put(collider, original, transform);
        }
        self.geometry.set_hidden(collider, state.hidden);
        if state.removed {
            self.geometry.remove(collider);
        }

        let mut materials = Vec::new();
        for (pattern, surface) in &state.materials {
            let all =
                known.0.entry(self.geometry.record(collider).shape.0).or_insert_with(|| self.materials_of(collider));
            let matched = self.matching(all, pattern);
            if !matched.is_empty() {
                materials.push(MaterialOverride { pattern: pattern.clone(), materials: matched, surface: *surface });
            }
        }
        let is_whole = transform == state.transform && materials.len() == state.materials.len();
        let plain = state.added.as_ref().and_then(|added| added.plain.clone());
        self.edit(collider, |edit| *edit = Edit { plain, surface: state.surface, materials, decals: state.decals });
        is_whole
    }

    /// Makes an instance's state that of a copy of one of this pack's colliders, or vacant if its original is gone. Gives `false`
    /// if that has become a terrain.
    pub fn copy_another(&self, state: &mut ColliderState, original: Option<u32>) -> bool {
        if state.removed {
            return true;
        }
        let Some(added) = &mut state.added else { return true };
        let is_terrain = original.is_some_and(|original| self.is_baked_terrain(original));
        match original {
            Some(original) if !is_terrain => added.original = original,
            _ => *state = ColliderState::vacant(added.generation.saturating_add(1)),
        }
        !is_terrain
    }

    /// A terrain can be neither moved nor copied.
    fn is_baked_terrain(&self, collider: u32) -> bool {
        let record = self.tables().colliders.get(collider as usize);
        record.is_some_and(|record| self.tables().terrain(record.shape).is_some())
    }
}
