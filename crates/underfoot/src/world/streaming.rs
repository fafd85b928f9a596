//! Loading, unloading and reloading packs.

use underfoot_format::rules::Rules;

use super::loaded::{LoadedPack, NameKind};
use super::rules::{Catalog, Notice};
use super::{World, rebuild_palette};
use crate::{Collider, Error, Pack, PackId};

impl World {
    /// The loaded packs, oldest first.
    pub fn packs(&self) -> impl Iterator<Item = (PackId, &Pack)> {
        self.packs.iter().filter_map(|loaded| Some((loaded.handles.pack_id()?, loaded.pack())))
    }

    /// Adds a pack, such as a streamed tile. Its surfaces, impacts, effects and conditions are joined to the world's by name.
    /// The oldest loaded pack's definition of each holds, and the notices list those that this one has otherwise.
    ///
    /// # Errors
    ///
    /// If its `up` or its `units_per_metre` is not the world's, or the world would have more than 1023 packs, 8192
    /// surfaces or 2048 impacts.
    pub fn load(&mut self, pack: Pack) -> Result<(PackId, Vec<Notice>), Error> {
        self.admit(&pack)?;
        let handles = self.packs.add(pack.clone(), self.origin)?.handles.clone();
        let index = handles.pack_index();
        let notices = self.rejoin(index, |catalog, _| catalog.join(index as u16, pack.rules()));
        Ok((handles.pack_id().expect("a pack's index is never 0"), notices))
    }

    /// Removes a pack, with its colliders and their instances, edits and paint. Ids of surfaces and the like stay valid.
    ///
    /// # Errors
    ///
    /// If it is not loaded.
    pub fn unload(&mut self, pack: PackId) -> Result<(), Error> {
        let gone = self.packs.by_id(pack)?.clone();
        let index = gone.handles.pack_index();
        self.packs.remove(index);
        self.rejoin(index, |catalog, rest| catalog.leave(index as u16, gone.pack().rules(), rest));
        self.sweep_patches();
        Ok(())
    }

    /// Replaces a loaded pack with a new bake of it. Handles, ids and edits carry over by name, and the notices list what
    /// could not. On an error nothing changes.
    ///
    /// # Errors
    ///
    /// If the old pack is not loaded, and as [`World::load`].
    pub fn reload(&mut self, id: PackId, pack: Pack) -> Result<Vec<Notice>, Error> {
        let old = self.packs.by_id(id)?.clone();
        self.admit(&pack)?;
        let (new, losses) = old.reloaded(pack.clone())?;
        let moved: Vec<Collider> = new.geometry.moves().iter().filter_map(|moved| new.handle(moved.collider)).collect();
        self.packs.put(new);

        let mut notices = Vec::new();
        for kind in NameKind::ALL {
            let bindings = &self.rules.bindings;
            notices.extend(bindings.unused(kind, &bindings.in_use(kind, [old.tables()]), [pack.tables()]));
        }
        notices.extend(losses.colliders.into_iter().map(Notice::ColliderGone));
        let before = self.rules.catalog.clone();
        let index = old.handles.pack_index();
        let rules = [old.pack().rules(), pack.rules()];
        notices.extend(self.rejoin(index, |catalog, all| catalog.replace(index as u16, rules, all)));
        notices.extend(self.rules.catalog.undefined_since(&before));

        for collider in moved {
            // It may be an overlay or a medium no longer.
            self.forget_reach(collider);
            self.follow_reach(collider);
        }
        notices.extend(losses.edits.into_iter().chain(self.sweep_patches()).map(Notice::EditDropped));
        notices.dedup();
        Ok(notices)
    }

    /// The pack that a collider is from, unless it is stale or a plain one that was added at run time.
    pub fn pack_of(&self, collider: Collider) -> Option<PackId> {
        self.packs.find(collider)?.0.handles.pack_id()
    }

    fn admit(&self, pack: &Pack) -> Result<(), Error> {
        let settings = pack.rules().settings;
        self.check_coordinates("pack", settings.up, settings.units_per_metre)?;
        self.rules.catalog.check_room_for(pack.rules())
    }

    /// Refuses a pack or a save whose positions would mean something else here.
    pub(super) fn check_coordinates(&self, what: &str, up: u8, units: f32) -> Result<(), Error> {
        if usize::from(up) != self.up {
            return Err(Error::invalid(format!("the {what}'s `up` is not that of the world's other packs")));
        }
        if units != self.units_per_metre {
            let own = self.units_per_metre;
            return Err(Error::invalid(format!("the {what}'s `units_per_metre` is {units}, and the world's is {own}")));
        }
        Ok(())
    }

    /// Brings the rules and the palettes in line with the pack that has come to or gone from `index`. `change` is given the
    /// loaded packs' indices and rules, oldest first.
    fn rejoin<T>(&mut self, index: usize, change: impl FnOnce(&mut Catalog, &[(u16, &Rules)]) -> T) -> T {
        fn indexed(loaded: &LoadedPack) -> (u16, &Rules) {
            (loaded.handles.pack_index() as u16, loaded.pack().rules())
        }
        let all: Vec<_> = self.packs.iter().map(indexed).collect();
        let (result, is_revised) = self.rules.revise(|catalog| change(catalog, &all));
        if let Some(loaded) = self.packs.get_mut(index) {
            loaded.surfaces.set_ids(self.rules.surface_ids(loaded.pack().rules()));
            loaded.surfaces.set_rebound(self.rules.bindings.apply(loaded.tables()));
            if !is_revised {
                rebuild_palette(&self.rules, loaded);
            }
        }
        if is_revised {
            self.rebuild_palettes();
        }
        self.packs_have_media = self.packs.iter().any(|loaded| !loaded.tables().medium_occupancy.is_empty());
        self.note_edit();
        result
    }
}
