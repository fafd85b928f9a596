//! Deltas: the changes since an earlier world, for a server to send.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::envelope::DELTA;
use super::packs::PackMatches;
use super::{Restored, changes, names};
use crate::stored::{Reader, Writer};
use crate::world::World;
use crate::{Error, ErrorKind};

/// Puts deltas in order. Their contents cannot, since a world may come back to edits that it had before.
#[derive(Clone, Default)]
pub(crate) struct DeltaNumbers {
    /// How many deltas a world and its clones have made. It is shared, so that it goes on rising after a rollback.
    made: Arc<AtomicU64>,
    /// The number of the last that this world applied.
    applied: u64,
}

impl DeltaNumbers {
    /// A save may come from a new server, which counts from the start.
    pub(super) fn forget_applied(&mut self) {
        self.applied = 0;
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
        head.put(&(self.delta_numbers.made.fetch_add(1, Ordering::Relaxed) + 1));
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
    /// Nothing changes after an error. [`ErrorKind::Stale`] is a delta that is older than one that was applied, and can be
    /// ignored. [`ErrorKind::OutOfStep`] means that one was missed, that this world has edits of its own, or that its packs are not
    /// the sender's. Other kinds are those of [`Save::from_bytes`](super::Save::from_bytes).
    pub fn apply_delta(&mut self, delta: &[u8]) -> Result<Restored, Error> {
        let mut world = self.clone();
        let restored = world.read_delta(delta).map_err(|error| error.about(DELTA.name))?;
        *self = world;
        Ok(restored)
    }

    fn read_delta(&mut self, delta: &[u8]) -> Result<Restored, Error> {
        let mut reader = Reader::new(DELTA.open(delta)?);
        let number: u64 = reader.get()?;
        let hash_of_packs: u64 = reader.get()?;
        let hash_of_edits: u64 = reader.get()?;
        if number < self.delta_numbers.applied {
            return Err(Error::new(ErrorKind::Stale, "it is older than one that has been applied"));
        }
        if hash_of_packs != self.hash_of_packs() {
            let message = "its sender has other packs, other bakes of them, or has loaded them in another order";
            return Err(Error::new(ErrorKind::OutOfStep, message));
        }
        let mut notices = Vec::new();
        let packs = PackMatches::same(self);
        changes::read(&mut reader, self, &packs, &mut notices)?;
        reader.expect_end()?;
        if hash_of_edits != self.hash_of_edits() {
            let message =
                "it does not follow from this world's edits: one before it was missed, or the world was edited";
            return Err(Error::new(ErrorKind::OutOfStep, message));
        }
        self.delta_numbers.applied = number;
        Ok(Restored { notices, colliders: reader.colliders })
    }

    fn hash_of_packs(&self) -> u64 {
        let mut writer = Writer::default();
        writer.put_list(self.packs.iter(), |writer, pack| writer.put(&pack.pack().fingerprint()));
        xxh3_64(writer.bytes())
    }

    /// It is equal for worlds of the same packs whose edits are equal, however they came by them.
    fn hash_of_edits(&self) -> u64 {
        let mut edits = Writer::default();
        changes::write(&mut edits, self, None);
        let mut used_names = Writer::default();
        names::write(&mut used_names, self, &edits);
        xxh3_64_with_seed(edits.bytes(), xxh3_64(used_names.bytes()))
    }
}
