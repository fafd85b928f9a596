//! The part that saves and deltas share: what differs between a world and an earlier one.

use std::collections::BTreeSet;

use super::packs::PackMatches;
use super::{colliders, patches, rules};
use crate::stored::{Reader, Stored, Writer, stored};
use crate::world::World;
use crate::world::loaded::LoadedPack;
use crate::world::rules::Notice;
use crate::{Collider, Error};

/// A collider, in terms that do not depend on the handles that a world has given out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Address {
    /// Its pack's place in [`numbered`].
    pub pack: u16,
    pub collider: u32,
}

stored!(Address { pack, collider });

/// The plain colliders' pack as 0, and then the loaded packs, oldest first.
pub(super) fn numbered(world: &World) -> impl Iterator<Item = (u16, &LoadedPack)> {
    (0..).zip([world.packs.plain()].into_iter().chain(world.packs.iter()))
}

/// The colliders that have been written about.
pub(super) struct Mentions {
    /// By a pack's index in the world: its number.
    numbers: Vec<u16>,
    addresses: BTreeSet<Address>,
}

impl Mentions {
    fn new(world: &World) -> Self {
        let mut numbers = vec![0; world.packs.index_count()];
        for (number, pack) in numbered(world) {
            numbers[pack.handles.pack_index()] = number;
        }
        Self { numbers, addresses: BTreeSet::new() }
    }

    pub fn add(&mut self, address: Address) {
        self.addresses.insert(address);
    }

    /// Gives its address, unless it is stale.
    pub fn add_handle(&mut self, world: &World, handle: Collider) -> Option<Address> {
        let (pack, collider) = world.packs.find(handle)?;
        let address = Address { pack: self.numbers[pack.handles.pack_index()], collider };
        self.add(address);
        Some(address)
    }

    pub fn add_handles(&mut self, world: &World, handles: impl Iterator<Item = Collider>) {
        for handle in handles {
            self.add_handle(world, handle);
        }
    }

    /// Those of one pack, ascending.
    pub fn of(&self, pack: u16) -> impl Iterator<Item = u32> + '_ {
        let range = Address { pack, collider: 0 }..=Address { pack, collider: u32::MAX };
        self.addresses.range(range).map(|address| address.collider)
    }

    /// Writes the handle of each live one, for the reader to translate.
    pub fn write_handles(&self, writer: &mut Writer, world: &World) {
        let handles = numbered(world).flat_map(|(number, pack)| {
            let entry = move |collider| Some((pack.handle(collider)?.to_bits(), Address { pack: number, collider }));
            self.of(number).filter_map(entry)
        });
        writer.put_list(handles, |writer, entry| entry.write(writer));
    }
}

/// Writes what differs from an earlier world or, with none, all the edits.
pub(super) fn write(writer: &mut Writer, world: &World, earlier: Option<&World>) -> Mentions {
    let mut mentions = Mentions::new(world);
    rules::write(writer, world, earlier);
    colliders::write(writer, world, earlier, &mut mentions);
    patches::write(writer, world, earlier, &mut mentions);
    mentions
}

/// Reads the handles that come before the changes, and then makes the changes. After an error the world is unfit for
/// use.
pub(super) fn read(
    reader: &mut Reader,
    world: &mut World,
    packs: &PackMatches,
    notices: &mut Vec<Notice>,
) -> Result<(), Error> {
    let handles: Vec<(u64, Address)> = reader.get()?;
    rules::read(reader, world)?;
    colliders::read(reader, world, packs, notices)?;
    patches::read(reader, world, packs)?;
    notices.extend(world.sweep_patches().into_iter().map(Notice::EditDropped));
    notices.dedup();

    let translate = |(saved, address)| Some((Collider::from_bits(saved)?, packs.handle(world, address)?));
    reader.colliders = handles.into_iter().filter_map(translate).collect();
    world.note_edit();
    Ok(())
}

/// Leaves a world with no edits.
pub(super) fn undo_all(world: &mut World) {
    rules::undo_all(world);
    patches::undo_all(world);
    let indices: Vec<usize> = numbered(world).map(|(_, pack)| pack.handles.pack_index()).collect();
    for index in indices {
        colliders::undo_all(world, index);
    }
}
