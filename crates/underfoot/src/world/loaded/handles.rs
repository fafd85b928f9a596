//! Collider handles, and the slots that keep them valid.
//!
//! From the low bit, a handle has 24 bits of handle slot, 16 of generation, 10 of its pack's index and 14 more. A salt that
//! follows from the packs that the world has opened is XORed over those 14 and the generation, so a handle from elsewhere
//! passes with a chance of one in 2²⁹. In a pack that nothing was spawned in and that was never reloaded, the slot is the
//! collider's index and its generation is 0, so one XOR and one comparison check a whole handle.

use std::collections::BTreeSet;
use std::sync::Arc;

use underfoot_format::{MAX_COLLIDERS, NONE};

use crate::stored::damaged;
use crate::{Collider, Error, ErrorKind, PackId};

const SLOT_BITS: u32 = 24;
/// Where a pack's key, which is its index and its salt, starts.
pub(crate) const KEY_SHIFT: u32 = 40;
/// How many packs a world has room for, counting the one of its plain colliders.
pub(crate) const MAX_PACKS: usize = 1 << 10;

/// The index among the world's packs that a handle names.
#[inline(always)]
pub(crate) fn pack_index(handle: u64) -> usize {
    (handle >> KEY_SHIFT) as usize % MAX_PACKS
}

/// The generation of a slot that has had them all, and takes no more colliders.
const RETIRED: u32 = 1 << 16;

pub(super) fn full() -> Error {
    Error::new(ErrorKind::Limit, format!("a pack has at most {MAX_COLLIDERS} colliders"))
}

#[derive(Clone, Copy)]
struct HandleSlot {
    /// [`NONE`] once the collider is gone for good.
    collider: u32,
    generation: u16,
}

#[derive(Clone)]
struct HandleSlots {
    slots: Vec<HandleSlot>,
    /// By collider.
    slot_of: Vec<u32>,
    /// The removed colliders that were added at run time. They keep their slots, a generation on. The lowest is taken first, so
    /// that a world which was restored gives out the handles that the saved one would have.
    free: BTreeSet<u32>,
}

impl HandleSlots {
    /// The slots that `count` baked colliders have without a table.
    fn identity(count: usize) -> Self {
        let slots = (0..count as u32).map(|collider| HandleSlot { collider, generation: 0 }).collect();
        Self { slots, slot_of: (0..count as u32).collect(), free: BTreeSet::new() }
    }

    /// Gives a slot to the next index.
    fn push(&mut self) -> Result<u32, Error> {
        if self.slots.len() >= MAX_COLLIDERS {
            return Err(full());
        }
        let collider = self.slot_of.len() as u32;
        self.slot_of.push(self.slots.len() as u32);
        self.slots.push(HandleSlot { collider, generation: 0 });
        Ok(collider)
    }

    fn set(&mut self, collider: u32, generation: u32, is_free: bool) {
        let slot = &mut self.slots[self.slot_of[collider as usize] as usize];
        *slot = match u16::try_from(generation) {
            Ok(generation) => HandleSlot { collider, generation },
            Err(_) => HandleSlot { collider: NONE, generation: u16::MAX },
        };
        if is_free && generation < RETIRED {
            self.free.insert(collider);
        } else {
            self.free.remove(&collider);
        }
    }
}

/// Which collider each handle of one pack stands for.
#[derive(Clone)]
pub(crate) struct Handles {
    /// The handle of slot 0 in generation 0.
    base: u64,
    /// `None` while each slot is its collider's index.
    table: Option<Arc<HandleSlots>>,
}

impl Handles {
    pub fn new(pack_index: usize, salt: u64) -> Self {
        let index_bits = (MAX_PACKS as u64 - 1) << KEY_SHIFT;
        // The top bit keeps every key from 0, which is that of a hit with no collider.
        let salt = (salt << SLOT_BITS & !index_bits) | 1 << 63;
        Self { base: salt | (pack_index as u64) << KEY_SHIFT, table: None }
    }

    /// The plain colliders' pack has none.
    pub fn pack_id(&self) -> Option<PackId> {
        if self.pack_index() == 0 { None } else { PackId::from_bits((self.base >> 32) as u32) }
    }

    pub fn pack_index(&self) -> usize {
        pack_index(self.base)
    }

    /// What all its handles are XORed with.
    #[inline(always)]
    pub fn base(&self) -> u64 {
        self.base
    }

    /// A handle that it owns, and that stands for no collider.
    pub fn stale(&self) -> u64 {
        self.base ^ MAX_COLLIDERS as u64
    }

    #[inline(always)]
    pub fn owns(&self, handle: u64) -> bool {
        (handle ^ self.base) >> KEY_SHIFT == 0
    }

    /// Whether a handle XORed with the [base](Self::base) is its collider's index.
    #[inline(always)]
    pub fn are_indices(&self) -> bool {
        self.table.is_none()
    }

    /// The collider of a handle. A stale handle's is out of range, or has been removed.
    #[inline(always)]
    pub fn collider_of(&self, handle: u64) -> u32 {
        let local = handle ^ self.base();
        let Some(table) = &self.table else { return u32::try_from(local).unwrap_or(NONE) };
        let slot = table.slots.get((local % (1 << SLOT_BITS)) as usize);
        slot.filter(|slot| u64::from(slot.generation) == local >> SLOT_BITS).map_or(NONE, |slot| slot.collider)
    }

    #[inline]
    pub(super) fn handle_of(&self, collider: u32) -> Option<Collider> {
        let Some(table) = &self.table else { return Collider::from_bits(self.base ^ u64::from(collider)) };
        let slot = *table.slot_of.get(collider as usize)?;
        let generation = table.slots.get(slot as usize)?.generation;
        Collider::from_bits(self.base ^ (u64::from(generation) << SLOT_BITS | u64::from(slot)))
    }

    /// An index with a slot, for a collider that joins `count` others: one that was freed, or the next.
    pub(super) fn take(&mut self, count: usize) -> Result<u32, Error> {
        let table = self.table_mut(count);
        table.free.pop_first().map_or_else(|| table.push(), Ok)
    }

    /// Makes an added collider's handle stale, and frees its index for another unless its generations have run out.
    pub(super) fn release(&mut self, collider: u32) {
        let next = self.generation_of(collider) + 1;
        if let Some(table) = &mut self.table {
            Arc::make_mut(table).set(collider, next, true);
        }
    }

    /// How many added colliders have been removed from an index.
    pub(super) fn generation_of(&self, collider: u32) -> u32 {
        let slot =
            self.table.as_ref().and_then(|table| table.slots.get(*table.slot_of.get(collider as usize)? as usize));
        slot.map_or(0, |slot| if slot.collider == NONE { RETIRED } else { slot.generation.into() })
    }

    /// Puts an added collider's index, which may be the next after `count`, in the generation that another world has it in.
    pub fn set_generation(&mut self, count: usize, collider: u32, generation: u32, is_free: bool) -> Result<(), Error> {
        if generation >= RETIRED && !is_free {
            return Err(damaged("a collider's generation is out of range"));
        }
        let table = self.table_mut(count);
        if collider as usize == table.slot_of.len() {
            table.push()?;
        }
        table.set(collider, generation, is_free);
        Ok(())
    }

    fn table_mut(&mut self, count: usize) -> &mut HandleSlots {
        Arc::make_mut(self.table.get_or_insert_with(|| Arc::new(HandleSlots::identity(count))))
    }

    /// The handles of `count` colliders after a reload, unless they run out. `old_of` has each new collider's old index, or
    /// [`NONE`] for one that is new.
    pub(super) fn renumbered(&self, count: usize, old_of: &[u32]) -> Option<Self> {
        if self.table.is_none() && old_of.iter().copied().eq(0..count as u32) {
            return Some(self.clone());
        }
        let old = self.table.clone().unwrap_or_else(|| Arc::new(HandleSlots::identity(count)));
        let mut slots: Vec<HandleSlot> = old.slots.iter().map(|&slot| HandleSlot { collider: NONE, ..slot }).collect();
        let mut slot_of = Vec::with_capacity(old_of.len());
        for (collider, &was) in (0..).zip(old_of) {
            if let Some(&slot) = old.slot_of.get(was as usize) {
                slots[slot as usize].collider = collider;
                slot_of.push(slot);
            } else {
                slot_of.push(slots.len() as u32);
                slots.push(HandleSlot { collider, generation: 0 });
            }
        }
        let fits = slots.len() <= MAX_COLLIDERS;
        let table = HandleSlots { slots, slot_of, free: BTreeSet::new() };
        fits.then(|| Self { base: self.base, table: Some(Arc::new(table)) })
    }
}
