//! Collider handles, and the seats that keep them valid.
//!
//! From the low bit, a handle has 24 bits of seat, 16 of generation, 10 of its part's place and 14 of salt. In a part that
//! nothing was spawned in and that was never reloaded, a seat is the collider's index and its generation is 0, so one
//! subtraction and one comparison check a whole handle.

use underfoot_format::{MAX_COLLIDERS, NONE};

const SEAT_BITS: u32 = 24;
/// Where a part's key, which is its place and its salt, starts.
pub(crate) const KEY_SHIFT: u32 = 40;
/// How many places a world has for parts.
pub(crate) const PLACES: usize = 1 << 10;

#[inline(always)]
pub(crate) fn place_of(handle: u64) -> usize {
    (handle >> KEY_SHIFT) as usize % PLACES
}

pub(crate) fn key(place: usize, salt: u32) -> u32 {
    (salt * PLACES as u32 + place as u32) % (1 << (64 - KEY_SHIFT))
}

#[derive(Clone, Copy)]
struct Seat {
    /// [`NONE`] once the collider is gone for good.
    index: u32,
    generation: u16,
}

/// Which collider each handle of a part stands for.
#[derive(Clone)]
pub(crate) struct Seats {
    seats: Vec<Seat>,
    /// By collider index.
    seat_of: Vec<u32>,
    /// The indices of removed colliders that were added at run time. They keep their seats, a generation on.
    free: Vec<u32>,
    /// The generation of a new seat.
    first: u16,
}

impl Seats {
    /// The seats that `count` baked colliders have without a table.
    pub fn identity(count: usize) -> Self {
        let seats = (0..count as u32).map(|index| Seat { index, generation: 0 }).collect();
        Self { seats, seat_of: (0..count as u32).collect(), free: Vec::new(), first: 0 }
    }

    /// The seats of a world's plain colliders. Their part's key is 0 in every world, so the salt goes in their generations.
    pub fn of_plain_colliders(salt: u32) -> Self {
        Self { first: (salt % (1 << 14)) as u16 + 1, ..Self::identity(1) }
    }

    /// The index for a handle's bits below its key, or [`NONE`].
    #[inline(always)]
    pub fn index_of(&self, local: u64) -> u32 {
        let seat = self.seats.get((local % (1 << SEAT_BITS)) as usize);
        seat.filter(|seat| u64::from(seat.generation) == local >> SEAT_BITS).map_or(NONE, |seat| seat.index)
    }

    /// The bits below the key of the handle for an index.
    #[inline]
    pub fn local_of(&self, index: u32) -> Option<u64> {
        let seat = *self.seat_of.get(index as usize)?;
        Some(u64::from(self.seats.get(seat as usize)?.generation) << SEAT_BITS | u64::from(seat))
    }

    /// An index with a seat, for a new collider: one that was freed, or the next.
    pub fn take(&mut self) -> Option<u32> {
        self.free.pop().or_else(|| {
            let index = self.seat_of.len() as u32;
            (self.seats.len() < MAX_COLLIDERS).then(|| {
                self.seat_of.push(self.seats.len() as u32);
                self.seats.push(Seat { index, generation: self.first });
                index
            })
        })
    }

    /// Makes an index's handle stale, and frees it for another collider unless its generations have run out.
    pub fn release(&mut self, index: u32) {
        let seat = &mut self.seats[self.seat_of[index as usize] as usize];
        match seat.generation.checked_add(1) {
            Some(next) => (seat.generation, ()) = (next, self.free.push(index)),
            None => seat.index = NONE,
        }
    }

    /// The seats after a reload. `old_of` has each new index's old one, or [`NONE`] for a collider that is new.
    pub fn renumbered(&self, old_of: &[u32]) -> Option<Self> {
        let mut seats: Vec<Seat> = self.seats.iter().map(|&seat| Seat { index: NONE, ..seat }).collect();
        let seat_for = |(index, &old): (u32, &u32)| {
            let seat = self.seat_of.get(old as usize).map_or(seats.len(), |&seat| seat as usize);
            seats.resize(seats.len().max(seat + 1), Seat { index, generation: 0 });
            seats[seat].index = index;
            seat as u32
        };
        let seat_of = (0..).zip(old_of).map(seat_for).collect();
        (seats.len() <= MAX_COLLIDERS).then_some(Self { seats, seat_of, free: Vec::new(), first: self.first })
    }
}
