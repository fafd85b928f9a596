//! Carries a loaded pack's handles and edits over to a new bake of it.

use rustc_hash::FxHashSet;
use underfoot_format::NONE;

use super::matching::match_colliders;
use super::{LoadedPack, MeshMaterials};
use crate::{Error, ErrorKind, Pack};

/// What could not be carried over, by the colliders' names.
#[derive(Default)]
pub(crate) struct Losses {
    pub colliders: Vec<String>,
    pub edits: Vec<String>,
}

impl LoadedPack {
    /// `pack`, with this one's handles and edits. Its moved overlays are among no world's patches yet.
    pub fn reloaded(&self, pack: Pack) -> Result<(Self, Losses), Error> {
        let mut new = Self::new(pack, self.handles.clone(), self.geometry.origin());
        let new_of = match_colliders(self.pack(), new.pack());
        let mut old_of = vec![NONE; new.routes().len()];
        let mut losses = Losses::default();

        // A collider that was removed is still missed if it has instances.
        let live = self.geometry.moves().iter().filter(|moved| !moved.removed);
        let copied: FxHashSet<u32> = live.map(|moved| moved.original).collect();
        for (old, &matched) in (0..).zip(&new_of) {
            match matched {
                Some(collider) => old_of[collider as usize] = old,
                None if self.is_live(old) || copied.contains(&old) => losses.colliders.push(self.name(old).into()),
                None => {}
            }
        }

        let mut known = MeshMaterials::default();
        let mut vacant = Vec::new();
        for old in self.touched() {
            let mut state = self.state(old);
            let original = new_of.get(self.geometry.original(old) as usize).copied().flatten();
            // Added colliders keep their order and their gaps, which is how a delta tells them apart.
            let index = if state.added.is_some() { Some(old_of.len() as u32) } else { original };
            let Some(index) = index else { continue };
            let mut is_whole = true;
            if state.added.is_some() {
                old_of.push(old);
                is_whole = new.copy_another(&mut state, original);
            }
            is_whole &= new.set_state(index, &state, &mut known);
            if !is_whole {
                losses.edits.push(self.name(old).into());
            }
            if state.removed {
                vacant.extend(state.added.map(|added| (index, added.generation)));
            }
        }

        let full = || Error::new(ErrorKind::Limit, "the pack has run out of handles; unload it and load it again");
        new.handles = self.handles.renumbered(self.routes().len(), &old_of).ok_or_else(full)?;
        for (index, generation) in vacant {
            new.handles.set_generation(old_of.len(), index, generation, true)?;
        }
        Ok((new, losses))
    }
}
