//! All that each of many casts passes through.
//!
//! Each round takes the next part of every open ray through every pack. The crossings that no later part can change are then
//! drawn from what it has met, by the rule of [`crate::geometry::through`].

use std::iter::successors;
use std::ops::Range;

use bytemuck::Zeroable;
use underfoot_format::NONE;

use super::aims::Aims;
use super::casts::Caster;
use super::origins::Origins;
use super::responses::Answerer;
use super::scans;
use super::stops::Ground;
use crate::geometry::batch::{Legs, Search};
use crate::geometry::contest::Contest;
use crate::geometry::through::{Crossed, Progress};
use crate::resolve::through::{Passage, first_part};
use crate::simd::{CHUNK, List, PerHit};
use crate::{AnswerColumns, CastColumns, Contact, World};

/// The most crossings of the casts that go together, and the most that they may meet in one round.
const ROOM: usize = 8 * CHUNK;

#[derive(Zeroable)]
pub(super) struct Through {
    is_valid: PerHit<bool>,
    /// The casts that may have more crossings.
    open: List,
    legs: Legs,
    met: Met,
    drawn: Drawn,
    widths: PerHit<[f32; 3]>,
    origins: Origins,
}

/// What a round has met, as a linked list for each cast.
#[derive(Zeroable)]
struct Met {
    len: usize,
    crossed: [Crossed; ROOM],
    /// The entry before, of the same cast, or [`NONE`].
    earlier: [u32; ROOM],
    /// By cast: its last entry, or [`NONE`].
    last: PerHit<u32>,
    /// By cast: it has no complete list, and goes the rest of its way alone.
    goes_alone: PerHit<bool>,
}

impl Met {
    #[inline(always)]
    fn push(&mut self, cast: u32, crossed: Crossed) {
        if self.len == ROOM {
            self.goes_alone[cast] = true;
            return;
        }
        self.crossed[self.len] = crossed;
        self.earlier[self.len] = self.last[cast];
        self.last[cast] = self.len as u32;
        self.len += 1;
    }

    #[inline(always)]
    fn of(&self, cast: u32) -> impl Iterator<Item = &Crossed> {
        let entry = |at: u32| (at != NONE).then_some(at as usize);
        successors(entry(self.last[cast]), move |&at| entry(self.earlier[at])).map(|at| &self.crossed[at])
    }
}

/// The crossings so far, with room for `most` of each cast.
#[derive(Zeroable)]
struct Drawn {
    most: usize,
    counts: PerHit<usize>,
    grounds: [Ground; ROOM],
    contacts: [Contact; ROOM],
}

impl Drawn {
    #[inline(always)]
    fn is_full(&self, cast: u32) -> bool {
        self.counts[cast] == self.most
    }

    #[inline(always)]
    fn push(&mut self, world: &World, aims: &Aims, cast: u32, crossed: &Crossed) {
        let pack = world.packs.get(crossed.pack as usize).unwrap_or(world.packs.plain());
        let row = cast as usize * self.most + self.counts[cast];
        self.grounds[row] = Ground::new(pack, aims.only(pack, cast), &crossed.found);
        self.contacts[row] = crossed.contact;
        self.counts[cast] += 1;
    }
}

/// A batch of casts that each have `most` rows of the answers.
#[derive(Clone, Copy)]
pub(super) struct Shots<'a> {
    pub casts: &'a CastColumns<'a>,
    pub most: usize,
}

impl Through {
    /// Fills `rows`, which start at row `first`. That may be among one cast's, where threads share a batch. Gives an estimate of
    /// the nanoseconds that it took.
    pub fn answer(
        &mut self,
        world: &World,
        caster: &mut Caster,
        answerer: &mut Answerer,
        Shots { casts, most }: Shots,
        mut first: usize,
        mut rows: AnswerColumns,
    ) -> usize {
        let end = first + rows.surfaces.len();
        self.drawn.most = most;
        let mut cost = 0;
        while first < end {
            let first_cast = first / most;
            let group = first_cast..end.div_ceil(most).min(first_cast + CHUNK.min(ROOM / most));
            self.open(world, &mut caster.aims, casts, group.clone());
            answerer.search().forget(self.open.hits());
            while !self.open.hits().is_empty() {
                cost += 100 * self.open.hits().len();
                self.meet(world, caster, answerer.search());
                self.draw(world, &caster.aims);
            }
            self.origins.read(casts, group.clone());
            while first < end.min(group.end * most) {
                let mut some = rows.take(CHUNK.min(group.end * most - first));
                let count = some.surfaces.len();
                self.fill_stops(world, caster, first - first_cast * most, count);
                cost += answerer.answer_stops(world, &caster.stops, &self.origins.columns(count), 0, &mut some);
                first += count;
            }
        }
        cost
    }

    /// Starts the valid ones of some casts on their way.
    fn open(&mut self, world: &World, aims: &mut Aims, casts: &CastColumns, group: Range<usize>) {
        let count = group.len();
        aims.read(world, casts, group.clone());
        let widths = casts.widths.read(group, &mut self.widths.0);
        self.open.fill(0..count as u32, |cast| aims.is_sound(cast) & scans::is_finite(widths[cast as usize]));
        aims.retain_valid(world, &mut self.open);
        self.is_valid.0[..count].fill(false);
        self.drawn.counts.0[..count].fill(0);
        let length = first_part(world);
        for &cast in self.open.hits() {
            self.is_valid[cast] = true;
            self.legs.progress[cast] = Progress::START;
            self.legs.parts[cast] = Progress::START.part_ahead(length, &aims.rays[cast]);
            self.met.goes_alone[cast] = false;
        }
    }

    /// One round.
    fn meet(&mut self, world: &World, caster: &mut Caster, search: &mut Search) {
        let Self { open, legs, met, .. } = self;
        met.len = 0;
        let is_one_pack = world.packs.iter().nth(1).is_none();
        open.hits().iter().for_each(|&cast| met.last[cast] = NONE);
        for (age, pack) in (0..).zip(world.packs.iter()) {
            let alone = |cast: u32, _: &_, _| met.goes_alone[cast] = true;
            let rays = caster.aims.enter(world, pack, open.hits(), &mut caster.in_pack, alone);
            if !is_one_pack {
                search.forget(rays.casts);
            }
            let index = pack.handles.pack_index() as u32;
            search.visit_parts(world.level, &pack.geometry, rays, legs, |cast, found, contact| {
                met.push(cast, Crossed { age, pack: index, found, contact });
            });
            rays.casts.iter().for_each(|&cast| met.goes_alone[cast] |= search.has_overflowed(cast));
        }
    }

    /// Takes the crossings that the round has settled, and leaves open the casts that may have more.
    fn draw(&mut self, world: &World, aims: &Aims) {
        let Self { open, legs, met, drawn, .. } = self;
        open.retain(|cast| {
            let ray = &aims.rays[cast];
            let progress = &mut legs.progress[cast];
            if met.goes_alone[cast] {
                let mut passage = Passage::resume(world, aims.aim(world, cast), *progress);
                while !drawn.is_full(cast)
                    && let Some(crossed) = passage.next_crossed()
                {
                    drawn.push(world, aims, cast, &crossed);
                }
                return false;
            }
            while !drawn.is_full(cast) {
                let ahead = || met.of(cast).filter(|it| !progress.has_passed(&it.found, it.contact.front));
                let winner = Contest::run(ray.length, |contest| {
                    ahead().for_each(|&crossed| contest.enter(progress.candidate(crossed)))
                });
                let Some(crossed) = legs.parts[cast].settled(winner) else { break };
                drawn.push(world, aims, cast, &progress.pass(crossed));
            }
            let Some(next) = legs.parts[cast].next(ray) else { return false };
            legs.parts[cast] = next;
            !drawn.is_full(cast)
        });
    }

    /// Makes the caster's stops `count` of the group's rows, from `first`.
    fn fill_stops(&mut self, world: &World, caster: &mut Caster, first: usize, count: usize) {
        let Self { drawn, is_valid, origins, .. } = self;
        let stops = &mut caster.stops;
        stops.clear(world, count);
        let mut cast = (first / drawn.most) as u32;
        let mut crossing = first % drawn.most;
        caster.valid.fill(0..count as u32, |row| {
            let is_crossing = crossing < drawn.counts[cast];
            let is_miss = !is_crossing & is_valid[cast];
            origins.set(row, cast);
            if is_crossing {
                stops.set_ground(row, drawn.grounds[first + row as usize]);
                stops.set_contact(row, drawn.contacts[first + row as usize]);
            }
            crossing += 1;
            if crossing == drawn.most {
                crossing = 0;
                cast += 1;
            }
            is_miss
        });
        stops.misses.fill(caster.valid.hits().iter().copied(), |_| true);
        stops.place_misses(world, |row| &caster.aims.rays[((first + row as usize) / drawn.most) as u32]);
    }
}
