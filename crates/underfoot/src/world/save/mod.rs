//! Saves and deltas: a world's edits as bytes.
//!
//! Both hold [changes]. A delta's are those since an earlier world, and a save's are those since the packs were opened,
//! with what it takes to find the same packs and colliders after a new bake. Either is read into a clone of the world, which
//! replaces the world only when all has gone well.

mod changes;
mod colliders;
mod delta;
mod envelope;
#[cfg(any(unix, windows))]
mod file;
mod names;
mod packs;
mod patches;
mod rules;

use std::collections::BTreeMap;
use std::fmt;

pub(crate) use self::delta::DeltaNumbers;
pub use self::delta::seed_delta_senders;
use self::envelope::{HEADER_LENGTH, SAVE};
use super::World;
use super::rules::Notice;
use crate::stored::{Reader, Writer};
use crate::{Collider, Error};

/// All the edits of a world, and perhaps a frame loop, as bytes that every later release reads.
///
/// ```
/// # use underfoot::{Hit, Pack, Save, World};
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let rules = "fallback.surface = 'wood'\nsurface = { wood = {}, ash = {} }\ncollider = [{ name = 'Door', surface = 'wood' }]";
/// # let pack = Pack::from_bytes(&underfoot_bake::Builder::from_toml(rules).bake()?.to_bytes())?;
/// let mut world = World::new(pack.clone());
/// world.set_surface(world.collider("Door")?, world.surface("ash")?)?;
/// let bytes = world.save().as_bytes().to_vec();
///
/// let mut later = World::new(pack);
/// let restored = later.restore(&Save::from_bytes(&bytes)?)?;
/// assert!(restored.notices().is_empty());
/// assert_eq!(later.answer(Hit::at([0.0; 3]).on(later.collider("Door")?)).surface, later.surface("ash")?);
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Save {
    bytes: Vec<u8>,
    /// What errors call it.
    name: String,
}

impl Save {
    /// Copies bytes from a disk or a network.
    ///
    /// # Errors
    ///
    /// If they are not a whole save that this release reads. [`Error::kind`] tells which.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::checked(bytes.to_vec(), SAVE.name.into())
    }

    /// The bytes, to send or to put in a file of your own.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn checked(bytes: Vec<u8>, name: String) -> Result<Self, Error> {
        SAVE.open(&bytes).map_err(|error| error.about(&name))?;
        Ok(Self { bytes, name })
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Save").field("bytes", &self.bytes.len()).finish_non_exhaustive()
    }
}

/// What came of restoring a save or applying a delta.
#[derive(Clone, Debug)]
pub struct Restored {
    notices: Vec<Notice>,
    colliders: BTreeMap<Collider, Collider>,
}

impl Restored {
    /// What the save or the delta names that no longer exists.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// This world's handle for one that the sender had, of a collider that the save or the delta adds or edits. `None` if that
    /// collider is gone.
    ///
    /// The two are equal if both worlds opened the same packs in the same order, and neither has reloaded one.
    pub fn collider(&self, saved: Collider) -> Option<Collider> {
        self.colliders.get(&saved).copied()
    }

    /// Each of the sender's handles that [`Restored::collider`] knows, with this world's.
    pub fn colliders(&self) -> impl ExactSizeIterator<Item = (Collider, Collider)> + '_ {
        self.colliders.iter().map(|(&saved, &own)| (saved, own))
    }
}

impl World {
    /// All its edits: surfaces set on colliders, moves, instances, volumes, paint, conditions, frictions, effects and bindings. Its
    /// packs and its origin are not in it. [`FrameLoop::save`](crate::frame::FrameLoop::save) saves a frame loop too.
    pub fn save(&self) -> Save {
        self.save_with(|_| {})
    }

    /// Replaces all its edits with those of a save. Load the packs first, in any order: each may be a new bake of the saved one,
    /// whose colliders are then matched as [`World::reload`] matches them. What no longer exists is left out, and listed.
    ///
    /// Handles of baked colliders stay valid, and saved [`PatchId`](crate::PatchId)s are valid again. For those of colliders that
    /// were added at run time, see [`Restored::collider`].
    ///
    /// # Errors
    ///
    /// If the save contradicts itself, or its `up` or `units_per_metre` is not the world's. Nothing changes then.
    pub fn restore(&mut self, save: &Save) -> Result<Restored, Error> {
        self.restore_with(save, |reader| {
            reader.skip_rest();
            Ok(())
        })
        .map(|(restored, ())| restored)
    }

    /// A save that ends with what `write_frame_loop` writes.
    pub(crate) fn save_with(&self, write_frame_loop: impl FnOnce(&mut Writer)) -> Save {
        let mut body = Writer::default();
        let mut mentions = changes::write(&mut body, self, None);
        rules::write_bindings_in_use(&mut body, self);
        body.put_with_length(write_frame_loop);
        mentions.add_handles(self, body.used_colliders());

        let mut head = Writer::default();
        self.delta_numbers.write(&mut head);
        head.put(&(self.up as u8));
        head.put(&self.units_per_metre);
        packs::write(&mut head, self, &mentions);
        names::write(&mut head, self, &body);
        mentions.write_handles(&mut head, self);
        Save { bytes: SAVE.seal(&[head.bytes(), body.bytes()]), name: SAVE.name.into() }
    }

    /// Restores a save, unless `read_frame_loop` fails.
    pub(crate) fn restore_with<T>(
        &mut self,
        save: &Save,
        read_frame_loop: impl FnOnce(&mut Reader) -> Result<T, Error>,
    ) -> Result<(Restored, T), Error> {
        let mut world = self.clone();
        let read = world.read_save(Reader::new(&save.bytes[HEADER_LENGTH..]), read_frame_loop);
        let restored = read.map_err(|error| error.about(&save.name))?;
        *self = world;
        Ok(restored)
    }

    fn read_save<T>(
        &mut self,
        mut reader: Reader,
        read_frame_loop: impl FnOnce(&mut Reader) -> Result<T, Error>,
    ) -> Result<(Restored, T), Error> {
        self.delta_numbers.read(&mut reader)?;
        self.check_coordinates(SAVE.name, reader.get()?, reader.get()?)?;
        let mut notices = Vec::new();
        let packs = packs::read(&mut reader, self, &mut notices)?;
        names::read(&mut reader, self)?;
        changes::undo_all(self);
        changes::read(&mut reader, self, &packs, &mut notices)?;
        rules::read_bindings_in_use(&mut reader, self, &mut notices)?;
        reader.get_length_of_rest()?;
        let frame_loop = read_frame_loop(&mut reader)?;
        reader.expect_end()?;
        notices.extend(names::lost(&reader));
        Ok((Restored { notices, colliders: reader.colliders }, frame_loop))
    }
}
