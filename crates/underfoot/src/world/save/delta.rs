//! Deltas: the changes since an earlier world, for a server to send.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use parking_lot::Mutex;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::envelope::DELTA;
use super::packs::PackMatches;
use super::{Restored, changes, names};
use crate::stored::{Reader, Writer, stored};
use crate::world::World;
use crate::{Error, ErrorKind};

/// Chance from the host, for targets on which the standard library has none.
static SENDER_SEED: Mutex<u64> = Mutex::new(0);

/// Makes this process's senders of deltas differ from those of its next run. Only WebAssembly needs it.
pub fn seed_delta_senders(seed: u64) {
    *SENDER_SEED.lock() = seed;
}

/// Where a delta stands among those of its sender.
#[derive(Clone, Copy, Default)]
struct Position {
    /// Tells the sender from others, such as the same server after a restart. 0 stands for none.
    sender: u64,
    number: u64,
}

stored!(Position { sender, number });

/// Puts deltas in order. Their contents cannot, since a world may come back to edits that it had before.
#[derive(Clone, Default)]
pub(crate) struct DeltaNumbers {
    /// That of the last delta which a world or its clones have made. It is shared, so that it goes on rising after a rollback.
    made: Arc<Mutex<Position>>,
    /// The earliest that this world would apply.
    wanted: Position,
}

impl DeltaNumbers {
    fn next(&self) -> Position {
        let mut made = self.made.lock();
        if made.sender == 0 {
            made.sender = RandomState::new().hash_one((Arc::as_ptr(&self.made), *SENDER_SEED.lock())) | 1;
        }
        made.number += 1;
        *made
    }

    fn admit(&mut self, delta: Position) -> Result<(), Error> {
        if self.wanted.sender != 0 && delta.sender != self.wanted.sender {
            return Err(Error::new(ErrorKind::OutOfStep, "it is from another sender than the last save or delta"));
        }
        if delta.number < self.wanted.number {
            return Err(Error::new(ErrorKind::Stale, "it is older than the last save or delta"));
        }
        self.wanted = delta;
        Ok(())
    }

    /// Has a save say which deltas came before it.
    pub(super) fn write(&self, writer: &mut Writer) {
        writer.put(&*self.made.lock());
    }

    pub(super) fn read(&mut self, reader: &mut Reader) -> Result<(), Error> {
        let last: Position = reader.get()?;
        self.wanted = Position { number: last.number.saturating_add(1), ..last };
        Ok(())
    }
}

impl World {
    /// The changes that lead from `earlier`, which is a clone that was kept, to this world. Their size follows what has changed,
    /// and the time to find them follows how many edits the world has.
    ///
    /// Packs are not sent. If this world has loaded, unloaded or reloaded one since, the receiver does so too before it applies
    /// the delta.
    pub fn delta_since(&self, earlier: &Self) -> Vec<u8> {
        let mut body = Writer::default();
        let mentions = changes::write(&mut body, self, Some(earlier));

        let mut head = Writer::default();
        head.put(&self.delta_numbers.next());
        head.put(&self.hash_of_packs());
        head.put(&self.hash_of_edits());
        names::write(&mut head, self, &body);
        mentions.write_handles(&mut head, self);
        DELTA.seal(&[head.bytes(), body.bytes()])
    }

    /// Applies a delta from [`World::delta_since`]. If it succeeds, this world has just the sender's edits, and gives the sender's
    /// answers. A delta that is repeated at once changes nothing.
    ///
    /// # Errors
    ///
    /// Nothing changes after an error. [`ErrorKind::Stale`] is a delta that is older than the last save or delta, and can be
    /// ignored. [`ErrorKind::OutOfStep`] means that one was missed, that the sender is a new one, that this world has edits of its own, or that its packs are not
    /// the sender's. Other kinds are those of [`Save::from_bytes`](super::Save::from_bytes).
    pub fn apply_delta(&mut self, delta: &[u8]) -> Result<Restored, Error> {
        let mut world = self.clone();
        let restored = world.read_delta(delta).map_err(|error| error.about(DELTA.name))?;
        *self = world;
        Ok(restored)
    }

    fn read_delta(&mut self, delta: &[u8]) -> Result<Restored, Error> {
        let mut reader = Reader::new(DELTA.open(delta)?);
        self.delta_numbers.admit(reader.get()?)?;
        let hash_of_packs: u64 = reader.get()?;
        let hash_of_edits: u64 = reader.get()?;
        if hash_of_packs != self.hash_of_packs() {
            let message = "its sender has other packs, other bakes of them, or has loaded them in another order";
            return Err(Error::new(ErrorKind::OutOfStep, message));
        }
        let mut notices = Vec::new();
        let packs = PackMatches::same(self);
        names::read(&mut reader, self)?;
        changes::read(&mut reader, self, &packs, &mut notices)?;
        reader.expect_end()?;
        if hash_of_edits != self.hash_of_edits() {
            let message =
                "it does not follow from this world's edits: one before it was missed, or the world was edited";
            return Err(Error::new(ErrorKind::OutOfStep, message));
        }
        notices.extend(names::lost(&reader));
        Ok(Restored { notices, colliders: reader.colliders })
    }

    fn hash_of_packs(&self) -> u64 {
        let mut writer = Writer::default();
        writer.put_list(self.packs.iter(), |writer, pack| writer.put(&pack.pack().fingerprint()));
        xxh3_64(writer.bytes())
    }

    /// It is equal for worlds of the same packs whose edits are equal, however they came by them.
    ///
    /// A world keeps the names of packs that it has unloaded, and one that joined later never had them. So it is the hash of what
    /// such a world would restore.
    fn hash_of_edits(&self) -> u64 {
        let mut edits = Writer::default();
        changes::write(&mut edits, self, None);
        let mut used_names = Writer::default();
        names::write(&mut used_names, self, &edits);
        if !names::are_defined(self, &edits)
            && let Ok(joiner) = self.with_defined_names_only(&used_names, &edits)
        {
            return joiner.hash_of_edits();
        }
        xxh3_64_with_seed(edits.bytes(), xxh3_64(used_names.bytes()))
    }

    fn with_defined_names_only(&self, used_names: &Writer, edits: &Writer) -> Result<Self, Error> {
        let no_handles = 0u32.to_le_bytes();
        let bytes = [used_names.bytes(), &no_handles, edits.bytes()].concat();
        let mut reader = Reader::new(&bytes);
        let mut world = self.clone();
        changes::undo_all(&mut world);
        names::read_defined(&mut reader, self)?;
        changes::read(&mut reader, &mut world, &PackMatches::same(self), &mut Vec::new())?;
        Ok(world)
    }
}
