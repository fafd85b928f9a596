//! All that one cast passes through, a crossing at a time.

use std::fmt;
use std::iter::FusedIterator;

use super::cast::{self, Aim, Met};
use super::observer::Invalid;
use crate::geometry::cast::Ray;
use crate::geometry::contest::Contest;
use crate::geometry::moved_proxy::CarriedBack;
use crate::geometry::through::{Crossed, Part, Progress};
use crate::{Answer, Cast, Contact, World};

/// The most crossings that a batch gives for each cast.
pub const MAX_CROSSINGS: usize = 256;

impl World {
    /// Everything that a cast passes through, nearest first, each answered as a cast that stopped there. It takes no lock and
    /// allocates nothing, and each crossing is looked for only when it is asked for.
    ///
    /// Those that tie and face the same way count once. A cast with a width goes by its middle line.
    /// An invalid cast has none: see [`Crossings::invalid`].
    pub fn crossings(&self, cast: Cast) -> Crossings<'_> {
        Crossings { world: self, cast, passage: Passage::of(self, cast) }
    }
}

/// The answers and contacts of [`World::crossings`].
#[derive(Clone)]
#[must_use]
pub struct Crossings<'a> {
    world: &'a World,
    cast: Cast,
    passage: Result<Passage<'a>, Invalid>,
}

impl Crossings<'_> {
    /// If the cast is invalid, the answer that [`World::answer_cast`] gives to such a cast.
    pub fn invalid(&self) -> Option<Answer> {
        let why = *self.passage.as_ref().err()?;
        Some(cast::answer_met(self.world, self.cast, Err(why), &mut ()).answered.answer)
    }
}

impl Iterator for Crossings<'_> {
    type Item = (Answer, Contact);

    fn next(&mut self) -> Option<Self::Item> {
        let met = self.passage.as_mut().ok()?.next()?;
        let outcome = cast::answer_met(self.world, self.cast, Ok(Some(met)), &mut ());
        Some((outcome.answered.answer, met.contact))
    }
}

impl FusedIterator for Crossings<'_> {}

impl fmt::Debug for Crossings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crossings").field("cast", &self.cast).finish_non_exhaustive()
    }
}

/// A cast on its way through the world.
#[derive(Clone)]
pub(crate) struct Passage<'a> {
    world: &'a World,
    aim: Aim<'a>,
    progress: Progress,
}

impl<'a> Passage<'a> {
    pub fn of(world: &'a World, cast: Cast) -> Result<Self, Invalid> {
        let aim = Aim::of(world, cast)?;
        if !cast.width.is_finite() {
            return Err(Invalid::BadWidth);
        }
        Ok(Self::resume(world, aim, Progress::START))
    }

    pub(super) fn resume(world: &'a World, aim: Aim<'a>, progress: Progress) -> Self {
        Self { world, aim, progress }
    }

    pub(super) fn next_crossed(&mut self) -> Option<Crossed> {
        let ray = self.aim.ray;
        let crossed = match self.aim.named {
            Some((pack, proxy)) if pack.geometry.is_moved_proxy(proxy) => {
                let carried = CarriedBack::new(&pack.geometry, &ray, proxy)?;
                let there = self.search(&carried.ray)?;
                Crossed { contact: carried.contact(&ray, there.contact), ..there }
            }
            _ => self.search(&ray)?,
        };
        Some(self.progress.pass(crossed))
    }

    /// The first that it has not passed.
    fn search(&self, ray: &Ray) -> Option<Crossed> {
        let world = self.world;
        let mut part = self.progress.part_ahead(first_part(world), ray);
        loop {
            let winner = Contest::run(ray.length, |contest| {
                for (age, pack) in (0..).zip(world.packs.iter()) {
                    let Some(filter) = self.aim.filter_in(pack) else { continue };
                    pack.geometry.visit_part(world.level, ray, filter, part, &self.progress, &mut |found, contact| {
                        let crossed = Crossed { age, pack: pack.handles.pack_index() as u32, found, contact };
                        contest.enter(self.progress.candidate(crossed));
                    });
                }
            });
            if let Some(crossed) = part.settled(winner) {
                return Some(crossed);
            }
            part = part.next(ray)?;
        }
    }
}

impl<'a> Iterator for Passage<'a> {
    type Item = Met<'a>;

    fn next(&mut self) -> Option<Met<'a>> {
        let crossed = self.next_crossed()?;
        let pack = self.world.packs.get(crossed.pack as usize)?;
        Some(Met::new(pack, self.aim.filter_in(pack)?.only, &crossed.found, crossed.contact))
    }
}

/// The length of the first [`Part`] of a ray. No answer depends on it.
pub(super) fn first_part(world: &World) -> f32 {
    world.packs.iter().map(|pack| Part::first_length(&pack.geometry)).fold(0.0, f32::max)
}
