//! Reads values from bytes that anyone may have made. It reserves no memory on their word.

use std::collections::{BTreeMap, BTreeSet};

use underfoot_format::rules::UNITS_PER_METRE;

use super::{IdKind, Stored};
use crate::{Collider, Error, ErrorKind};

/// No count of frames, steps or edits comes near this, so adding to one that is below it cannot overflow.
const MAX_COUNTER: u64 = 1 << 62;
/// What a collider that is gone is read as. Every world's handles have their top bit set, so it is stale in all of them.
const STALE: Collider = Collider::from_bits(1).unwrap();

/// Says what is wrong with a save or a delta.
#[cold]
#[inline(never)]
pub(crate) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Damaged, format!("it is damaged: {cause}"))
}

pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    /// By [`IdKind`]: each stored name, and the index of the world's id for it.
    names: [Vec<(&'a str, Option<usize>)>; 5],
    /// From the writer's handles to the world's.
    pub colliders: BTreeMap<Collider, Collider>,
    /// The names that were read and that the world lacks.
    lost: BTreeSet<(IdKind, usize)>,
    /// The value that is being read has an id with such a name.
    is_losing: bool,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let names = Default::default();
        Self { rest: bytes, names, colliders: BTreeMap::new(), lost: BTreeSet::new(), is_losing: false }
    }

    // Saves read hundreds of fields, and a copy of the reading for each would make much code.
    #[inline(never)]
    pub fn get<T: Stored>(&mut self) -> Result<T, Error> {
        T::read(self)
    }

    /// `None` if the value has an id whose name the world lacks.
    pub fn get_unless_lost<T: Stored>(&mut self) -> Result<Option<T>, Error> {
        let was_losing = std::mem::replace(&mut self.is_losing, false);
        let value = self.get()?;
        let is_lost = std::mem::replace(&mut self.is_losing, was_losing);
        Ok((!is_lost).then_some(value))
    }

    pub fn get_array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(|| damaged("a value runs past its end"))?;
        self.rest = rest;
        Ok(*bytes)
    }

    /// The length of a list or a text.
    pub fn get_count(&mut self) -> Result<usize, Error> {
        let count = self.get::<u32>()? as usize;
        if count > self.rest.len() {
            return Err(damaged("a list runs past its end"));
        }
        Ok(count)
    }

    /// A number that goes on counting up.
    pub fn get_counter(&mut self) -> Result<u64, Error> {
        Some(self.get()?).filter(|&count| count < MAX_COUNTER).ok_or_else(|| damaged("a counter is too large"))
    }

    /// A number that reaches a game's physics or its mixer, and so must be finite and at least 0.
    pub fn get_amount(&mut self) -> Result<f32, Error> {
        let amount = Some(self.get()?).filter(|amount| (0.0..=f32::MAX).contains(amount));
        amount.ok_or_else(|| damaged("a friction, a weight or a strength is negative or not finite"))
    }

    /// How many units make a metre.
    pub fn get_units(&mut self) -> Result<f32, Error> {
        let units = Some(self.get()?).filter(|units| UNITS_PER_METRE.contains(units));
        units.ok_or_else(|| damaged("its units are out of range"))
    }

    pub fn get_text(&mut self) -> Result<&'a str, Error> {
        let length = self.get_count()?;
        let (bytes, rest) = self.rest.split_at(length);
        self.rest = rest;
        str::from_utf8(bytes).map_err(|_| damaged("a name is not UTF-8"))
    }

    /// The choice that the next byte numbers.
    pub fn get_one_of<T: Copy>(&mut self, choices: &[T]) -> Result<T, Error> {
        let number: u8 = self.get()?;
        choices.get(usize::from(number)).copied().ok_or_else(|| damaged("a tag is out of range"))
    }

    /// Reads the names that later ids stand for. `find` gives the index of the world's id for one.
    pub fn get_names(&mut self, find: impl Fn(IdKind, &str) -> Option<usize>) -> Result<(), Error> {
        for kind in IdKind::ALL {
            for _ in 0..self.get_count()? {
                let name = self.get_text()?;
                self.names[kind as usize].push((name, find(kind, name)));
            }
        }
        Ok(())
    }

    /// A lost id is read as 0, and dropped with the value that holds it.
    pub(super) fn get_id(&mut self, kind: IdKind) -> Result<usize, Error> {
        let number = self.get::<u32>()? as usize;
        let &(_, index) = self.names[kind as usize].get(number).ok_or_else(|| damaged("an id has no name"))?;
        if index.is_none() {
            self.lost.insert((kind, number));
            self.is_losing = true;
        }
        Ok(index.unwrap_or(0))
    }

    pub(super) fn get_collider(&mut self) -> Result<Collider, Error> {
        let saved = Collider::from_bits(self.get()?);
        Ok(saved.and_then(|saved| self.colliders.get(&saved).copied()).unwrap_or(STALE))
    }

    /// The names that were read and that the world lacks.
    pub fn lost_names(&self) -> impl Iterator<Item = (IdKind, &'a str)> + '_ {
        self.lost.iter().map(|&(kind, number)| (kind, self.names[kind as usize][number].0))
    }

    /// Reads the length of a last value, which must be that of all the bytes that are left.
    pub fn get_length_of_rest(&mut self) -> Result<(), Error> {
        let length = self.get_count()?;
        Self::new(&self.rest[length..]).expect_end()
    }

    pub fn skip_rest(&mut self) {
        self.rest = &[];
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn expect_end(&self) -> Result<(), Error> {
        if self.is_at_end() { Ok(()) } else { Err(damaged("it goes on past its last value")) }
    }
}
