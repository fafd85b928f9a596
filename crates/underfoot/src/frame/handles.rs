//! Handles with generations, and the slots that give them out.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::Error;
use crate::stored::{Reader, Stored, Writer, damaged, stored};

/// The low bits of a stamp, which count a slot's uses from 1. The other 14 are its loop's number, so no two of any 16,384
/// loops that a process makes in a row take each other's handles.
const GENERATION_BITS: u32 = 18;
const LAST_GENERATION: u32 = (1 << GENERATION_BITS) - 1;

/// A slot, and a stamp that says whose it is and which of the things that have been in it is meant.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Handle {
    pub index: u32,
    stamp: NonZeroU32,
}

impl Handle {
    #[inline]
    const fn generation(self) -> u32 {
        self.stamp.get() & LAST_GENERATION
    }

    /// What handles compare by. It leaves the loop's number out, so that two runs of one seed give equal commands.
    #[inline]
    pub fn key(self) -> u64 {
        u64::from(self.index) << 32 | u64::from(self.generation())
    }
}

impl PartialEq for Handle {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Handle {}

impl PartialOrd for Handle {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Handle {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Handle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handle").field("index", &self.index).field("generation", &self.generation()).finish()
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        ///
        /// It works only in the loop that gave it, in its clones, and in loops restored from its saves. Comparisons leave the loop out, so that the
        /// commands of two runs can be compared.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $name(pub(super) Handle);

        impl $name {
            /// A small number that no other live one has, for tables of your own. Numbers start at 0 and are reused.
            #[inline]
            pub const fn index(self) -> usize {
                self.0.index as usize
            }

            /// The handle as a number, which is never 0. Its low 32 bits are its index.
            #[inline]
            pub const fn to_bits(self) -> u64 {
                (self.0.stamp.get() as u64) << 32 | self.0.index as u64
            }

            /// The handle with these bits, or `None` if no handle can have them, as for 0.
            #[inline]
            pub const fn from_bits(bits: u64) -> Option<Self> {
                match NonZeroU32::new((bits >> 32) as u32) {
                    Some(stamp) if stamp.get() & LAST_GENERATION != 0 => Some(Self(Handle { index: bits as u32, stamp })),
                    _ => None,
                }
            }
        }

        impl Stored for $name {
            fn write(&self, writer: &mut Writer) {
                writer.put(&self.to_bits());
            }

            fn read(reader: &mut Reader) -> Result<Self, Error> {
                Self::from_bits(reader.get()?).ok_or_else(|| damaged("a handle has no generation"))
            }
        }
    )*};
}

handles! {
    /// A vehicle in a [`Fleet`](super::Fleet). It goes stale when the vehicle is removed.
    Vehicle,
    /// A walker in a [`Crowd`](super::Crowd). It goes stale when the walker is removed.
    Walker,
    /// One of the [`Emitters`](super::Emitters). It goes stale when the emitter is removed.
    Emitter,
    /// A decal in a [`DecalPool`](super::DecalPool).
    DecalId
}

/// One wheel of a vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct Wheel {
    /// Whose it is.
    pub vehicle: Vehicle,
    /// Which it is, from 0.
    pub index: u32,
}

/// One foot of a walker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct Foot {
    /// Whose it is.
    pub walker: Walker,
    /// Which it is, from 0. Even feet are left feet.
    pub index: u32,
}

stored!(Wheel { vehicle, index });
stored!(Foot { walker, index });

impl Vehicle {
    /// Its wheel with this index.
    #[inline]
    pub const fn wheel(self, index: u32) -> Wheel {
        Wheel { vehicle: self, index }
    }
}

impl Walker {
    /// Its foot with this index.
    #[inline]
    pub const fn foot(self, index: u32) -> Foot {
        Foot { walker: self, index }
    }
}

/// Gives out handles. A slot's index is also its row in its owner's columns.
#[derive(Debug, Default)]
pub(super) struct HandleSlots {
    /// The loop's number, where it lies in a stamp.
    loop_bits: u32,
    /// By slot. A free one has none.
    stamps: Vec<Option<NonZeroU32>>,
    /// The last handle of each free slot.
    free: Vec<Handle>,
}

impl Clone for HandleSlots {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.loop_bits = source.loop_bits;
        self.stamps.clone_from(&source.stamps);
        self.free.clear();
        // Any slot may be freed in a frame that must not allocate.
        self.free.reserve(source.stamps.len());
        self.free.extend(&source.free);
    }
}

impl Stored for HandleSlots {
    fn write(&self, writer: &mut Writer) {
        writer.put(&(self.loop_bits >> GENERATION_BITS));
        writer.put_list(&self.stamps, |writer, stamp| writer.put(&stamp.map_or(0, |it| it.get() & LAST_GENERATION)));
        writer.put_list(&self.free, |writer, last| writer.put(&(last.index, last.generation())));
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let loop_bits = reader.get::<u32>()? << GENERATION_BITS;
        let generations: Vec<u32> = reader.get()?;
        let free: Vec<(u32, u32)> = reader.get()?;

        let mut freed: Vec<u32> = free.iter().map(|&(index, _)| index).collect();
        freed.sort_unstable();
        let empty = (0..).zip(&generations).filter(|&(_, &generation)| generation == 0).map(|(index, _)| index);
        let is_sound = empty.eq(freed)
            && generations.iter().all(|&generation| generation <= LAST_GENERATION)
            && free.iter().all(|(_, generation)| (1..=LAST_GENERATION).contains(generation));
        if !is_sound {
            return Err(damaged("its handles contradict each other"));
        }
        let stamp = |generation: u32| NonZeroU32::new(generation).map(|generation| generation | loop_bits);
        let last = |(index, generation)| Some(Handle { index, stamp: stamp(generation)? });
        let stamps = generations.into_iter().map(stamp).collect();
        Ok(Self { loop_bits, stamps, free: free.into_iter().filter_map(last).collect() })
    }
}

impl HandleSlots {
    /// Empty slots. Only they and their clones take the handles that they give.
    pub fn of_a_new_loop() -> Self {
        // The seed would not do, since a game that restarts a level tends to use it again.
        static LOOPS: AtomicU32 = AtomicU32::new(0);
        Self { loop_bits: LOOPS.fetch_add(1, Relaxed) << GENERATION_BITS, stamps: Vec::new(), free: Vec::new() }
    }

    pub fn allocate(&mut self) -> Handle {
        let (index, generation) = match self.free.pop() {
            Some(last) => (last.index, last.generation() % LAST_GENERATION + 1),
            None => {
                self.stamps.push(None);
                // Any of them may be freed in a frame that must not allocate.
                self.free.reserve(self.stamps.len());
                (self.stamps.len() as u32 - 1, 1)
            }
        };
        let stamp = NonZeroU32::new(self.loop_bits | generation).expect("generations start at 1");
        self.stamps[index as usize] = Some(stamp);
        Handle { index, stamp }
    }

    /// Gives the slot's index, unless the handle was stale.
    pub fn free(&mut self, handle: Handle) -> Option<usize> {
        let index = self.find(handle)?;
        self.stamps[index] = None;
        self.free.push(handle);
        Some(index)
    }

    #[inline]
    pub fn find(&self, handle: Handle) -> Option<usize> {
        let index = handle.index as usize;
        (self.stamps.get(index) == Some(&Some(handle.stamp))).then_some(index)
    }

    #[inline]
    pub fn handle_at(&self, index: usize) -> Option<Handle> {
        let stamp = (*self.stamps.get(index)?)?;
        Some(Handle { index: index as u32, stamp })
    }

    pub fn iter(&self) -> impl Iterator<Item = Handle> {
        (0..self.stamps.len()).filter_map(|index| self.handle_at(index))
    }

    /// How many slots there are, free ones too.
    pub fn count(&self) -> usize {
        self.stamps.len()
    }

    pub fn len(&self) -> usize {
        self.stamps.len() - self.free.len()
    }
}
