//! A chunk of casts of which some have a width.
//!
//! A cast's samples are neighbours in every list of the search, so only the first of them waits for a node or a triangle. They
//! share their direction, and only the one that answers is given a normal and responses.

use std::ops::Range;

use bytemuck::Zeroable;

use super::aims::Aims;
use super::casts::Caster;
use super::origins::Origins;
use super::responses::Answerer;
use super::scans;
use super::stops::Stops;
use crate::hit::Width;
use crate::resolve::blend;
use crate::resolve::tread::{InContact, mean};
use crate::simd::{CHUNK, PerHit};
use crate::{AnswerColumns, Blend, CastColumns, Samples, SurfaceId, World};

#[derive(Zeroable)]
pub(super) struct Treads {
    /// By cast of the chunk.
    wide: Aims,
    widths: PerHit<[f32; 3]>,
    counts: PerHit<u8>,
    group: Group,
}

/// As many casts as have a chunk of samples between them.
#[derive(Zeroable)]
struct Group {
    len: usize,
    /// By cast of the group: where its samples start, and last where they all end.
    firsts: [u32; CHUNK + 1],
    /// By cast of the group. One that has nothing in contact has no others.
    in_contact: PerHit<InContact>,
    has_met: PerHit<bool>,
    /// By sample.
    is_valid: PerHit<bool>,
    distances: PerHit<f32>,
    points: PerHit<[f32; 3]>,
    /// The chosen samples, and later the others that are in contact.
    stops: Stops,
    origins: Origins,
    surfaces: PerHit<SurfaceId>,
    blends: PerHit<Blend>,
}

impl Treads {
    /// Fills `rows` from the casts at `start`. Gives an estimate of the nanoseconds that it took.
    pub fn answer(
        &mut self,
        world: &World,
        caster: &mut Caster,
        answerer: &mut Answerer,
        casts: &CastColumns,
        start: usize,
        mut rows: AnswerColumns,
    ) -> usize {
        let Self { wide, widths, counts, group } = self;
        let range = start..start + rows.surfaces.len();
        wide.read(world, casts, range.clone());
        let widths = casts.widths.read(range.clone(), &mut widths.0);
        let counts = casts.samples.read(range.clone(), &mut counts.0);
        let width_of = |cast: usize| Width { vector: widths[cast], samples: Samples(counts[cast]) };

        let mut cost = 0;
        let mut first = 0;
        while first < range.len() {
            group.spread(world, caster, wide, first..range.len(), width_of);
            cost += caster.search(world, answerer.search(), group.firsts[group.len] as usize);
            group.choose(world, caster);
            group.stops.place_misses(world, |cast| &wide.rays[first as u32 + cast]);
            let mut rows = rows.take(group.len);
            cost += answerer.answer_stops(world, &group.stops, casts, start + first, &mut rows);
            if !rows.blends.is_empty() {
                group.origins.read(casts, start + first..start + first + group.len);
                cost += group.blend(world, caster, answerer, rows.blends);
            }
            first += group.len;
        }
        cost
    }
}

impl Group {
    #[inline(always)]
    fn samples(&self, cast: u32) -> Range<u32> {
        self.firsts[cast as usize]..self.firsts[cast as usize + 1]
    }

    /// Takes as many of `casts` as fit, and gives the caster their samples.
    fn spread(
        &mut self,
        world: &World,
        caster: &mut Caster,
        wide: &Aims,
        casts: Range<usize>,
        width_of: impl Fn(usize) -> Width,
    ) {
        self.len = 0;
        let mut sample = 0;
        for cast in casts {
            let width = width_of(cast);
            if sample as usize + width.count() > CHUNK {
                break;
            }
            let cast = cast as u32;
            for start in width.starts(wide.rays[cast].start) {
                caster.aims.set_sample(sample, wide, cast, start);
                // A width that is not finite makes no start that is.
                self.is_valid[sample] = wide.is_sound(cast) & scans::is_finite(start);
                sample += 1;
            }
            self.len += 1;
            self.firsts[self.len] = sample;
        }
        caster.valid.fill(0..sample, |sample| std::mem::take(&mut self.is_valid[sample]));
        caster.aims.retain_valid(world, &mut caster.valid);
        caster.valid.hits().iter().for_each(|&sample| self.is_valid[sample] = true);
    }

    /// Gives each cast the stop of the sample that answers for it.
    fn choose(&mut self, world: &World, caster: &mut Caster) {
        for sample in 0..self.firsts[self.len] {
            (self.distances[sample], self.points[sample]) = caster.stop(sample);
        }
        let casts = 0..self.len as u32;
        let Self { firsts, in_contact, has_met, is_valid, distances, .. } = self;
        self.stops.misses.fill(casts.clone(), |cast| {
            let samples = firsts[cast as usize] as usize..firsts[cast as usize + 1] as usize;
            let is_valid = !is_valid.0[samples.clone()].contains(&false);
            let tolerance_at = |sample: usize| {
                let pack = world.packs.owner_of(caster.stops.ground((samples.start + sample) as u32).handle);
                pack.map_or(0.0, |pack| pack.geometry.settings().tolerance)
            };
            let touching = if is_valid { InContact::of(&distances.0[samples.clone()], tolerance_at) } else { None };
            has_met[cast] = touching.is_some();
            in_contact[cast] = touching.unwrap_or(InContact::zeroed());
            is_valid && touching.is_none()
        });

        let met = casts.filter(|&cast| has_met[cast]);
        let chosen = |cast: u32| firsts[cast as usize] + in_contact[cast].chosen as u32;
        caster.valid.fill(met.clone().map(chosen), |_| true);
        caster.fill_contacts(world);
        self.stops.clear(world, self.len);
        for cast in met {
            self.stops.set_ground(cast, caster.stops.ground(chosen(cast)));
            self.stops.set_contact(cast, caster.stops.contacts[chosen(cast)]);
        }
    }

    /// Replaces each of `blends`, which is the chosen sample's so far, with the mean of all in contact.
    fn blend(&mut self, world: &World, caster: &Caster, answerer: &mut Answerer, blends: &mut [Blend]) -> usize {
        let mut count = 0;
        for cast in 0..self.len as u32 {
            for other in self.in_contact[cast].others() {
                let sample = self.samples(cast).start + other as u32;
                self.stops.set_ground(count, caster.stops.ground(sample));
                self.stops.points[count] = self.points[sample];
                self.origins.set(count, cast);
                count += 1;
            }
        }
        let count = count as usize;
        if count == 0 {
            return 0;
        }
        let surfaces = &mut self.surfaces.0[..count];
        let mut rows = AnswerColumns { surfaces, blends: &mut self.blends.0[..count], ..AnswerColumns::default() };
        let cost = answerer.answer_hits(world, &self.stops, &self.origins.columns(count), 0, &mut rows);

        let mut others = &self.blends.0[..count];
        for (cast, blend) in (0..).zip(blends) {
            let (own, later) = others.split_at(self.in_contact[cast].others.count_ones() as usize);
            others = later;
            *blend = mean(blend, own);
            blend::mix(&world.rules.responses, blend, self.origins.impact_of(cast));
        }
        cost
    }
}
