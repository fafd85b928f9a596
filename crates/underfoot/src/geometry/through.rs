//! All that a ray passes through.
//!
//! Each crossing is the winner of a [contest](super::contest) among what the ray has not passed yet. Passing the winner also
//! passes all that tie with it and face the same way. Between those that face opposite ways, fronts and backs take turns, so
//! that a ray leaves one plank before it enters the next, and enters a two-sided sheet before it leaves it. The
//! first crossing is on the collider that a plain cast meets.

use bytemuck::Zeroable;
use fearless_simd::Level;
use underfoot_format::NONE;

use super::Geometry;
use super::cast::{Filter, GROWTH, Ray};
use super::contest::{Entry, Nearest};
use super::lone::{Lone, Met};
use super::measure::Measured;
use super::pairs::Carrier;
use super::probe::SegmentProbe;
use super::query::{AlongRay, Query};
use crate::Contact;

/// The most crossings of one terrain that a ray is followed through. It bounds the work on a damaged one.
const MOST_ON_A_TERRAIN: usize = 1 << 12;

/// Something that a ray crosses.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Crossed {
    /// Its pack's place among a world's, from the oldest, which wins a tie.
    pub age: u32,
    /// Its pack's index.
    pub pack: u32,
    pub found: Nearest,
    pub contact: Contact,
}

/// A crossing that may be the next.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    crossed: Crossed,
    /// It faces the other way from the last crossing, or is a front if there has been none.
    is_in_turn: bool,
    is_first: bool,
}

impl Entry for Candidate {
    #[inline(always)]
    fn range(&self) -> [f32; 2] {
        self.crossed.found.range()
    }

    #[inline(always)]
    fn precedes(&self, other: &Self) -> bool {
        let [this, that] = [&self.crossed, &other.crossed];
        let is_on_one_collider = this.age == that.age && this.found.ranks_by_triangle_with(&that.found);
        if self.is_in_turn != other.is_in_turn && (is_on_one_collider || !self.is_first) {
            return self.is_in_turn;
        }
        if this.age == that.age { this.found.precedes(&that.found) } else { this.age < that.age }
    }
}

/// How far a ray has come.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Progress {
    /// For backs and for fronts: it has passed those whose low end is no further than this.
    passed: [f32; 2],
    /// The low end of the last crossing. All that is left reaches that far.
    low: f32,
    /// That of the last crossing's contact.
    distance: f32,
    /// The last crossing was a front.
    is_inside: bool,
}

impl Progress {
    pub const START: Self = Self { passed: [f32::NEG_INFINITY; 2], low: 0.0, distance: 0.0, is_inside: false };

    #[inline(always)]
    pub fn candidate(&self, crossed: Crossed) -> Candidate {
        let is_first = self.passed == Self::START.passed;
        Candidate { crossed, is_in_turn: crossed.contact.front != self.is_inside, is_first }
    }

    #[inline(always)]
    pub fn has_passed(&self, found: &Nearest, front: bool) -> bool {
        found.low <= self.passed[usize::from(front)]
    }

    /// Passes a crossing, and gives it with a distance that rounding has not put before the last one's.
    #[inline(always)]
    pub fn pass(&mut self, mut crossed: Crossed) -> Crossed {
        self.passed[usize::from(crossed.contact.front)] = crossed.found.high.max(crossed.found.low);
        self.low = crossed.found.low;
        self.is_inside = crossed.contact.front;
        self.distance = if crossed.contact.distance < self.distance { self.distance } else { crossed.contact.distance };
        crossed.contact.distance = self.distance;
        crossed
    }

    /// The part of a ray, of about this length, in which to start looking for the next crossing.
    #[inline(always)]
    pub fn part_ahead(&self, length: f32, ray: &Ray) -> Part {
        // All that touches the start ties, wherever it is.
        let from = if self.low > length { self.low * 0.999 } else { 0.0 };
        Part { from: from.min(ray.length), to: (self.low.max(0.0) + length).min(ray.length) }
    }
}

/// A range of distances along a ray.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Part {
    from: f32,
    to: f32,
}

impl Part {
    /// That of a cast's first two, since few rays end in the first when they go on past what they meet.
    pub fn first_length(geometry: &Geometry) -> f32 {
        geometry.first_part_length() * GROWTH
    }

    /// Unless this is the last.
    #[inline(always)]
    pub fn next(self, ray: &Ray) -> Option<Self> {
        let to = (self.to * GROWTH).max(f32::MIN_POSITIVE).min(ray.length);
        (self.to < ray.length).then_some(Self { from: self.to, to })
    }

    /// The winner of a contest among what this part has met, if no later part can change it.
    #[inline(always)]
    pub fn settled(self, winner: Option<(Candidate, f32)>) -> Option<Crossed> {
        winner.filter(|&(_, bound)| bound <= self.to).map(|(candidate, _)| candidate.crossed)
    }

    #[inline(always)]
    pub(super) fn query(self, ray: &Ray) -> Query {
        Query { position: ray.start, direction: ray.direction, from: self.from, to: self.to }
    }
}

/// One part of a ray, and how far the ray has come.
pub(super) struct Leg<'a> {
    pub geometry: &'a Geometry,
    pub carrier: &'a Carrier<'a>,
    pub ray: &'a Ray,
    pub part: Part,
    pub progress: &'a Progress,
}

impl Leg<'_> {
    /// Visits a triangle that the ray meets, or each crossing of a terrain from the first, if it is not passed or too far.
    #[inline]
    pub fn visit(&self, collider: u32, triangle: u32, first: Measured<f32>, mut visit: impl FnMut(Nearest, Contact)) {
        let geometry = self.geometry;
        let mut measured = first;
        for _ in 0..MOST_ON_A_TERRAIN {
            let found = Nearest::new(measured, geometry.touching(), collider, triangle);
            if found.low.is_nan() || found.low > self.part.to {
                return;
            }
            if !(self.progress.has_passed(&found, true) && self.progress.has_passed(&found, false))
                && let Some(contact) = geometry.contact(self.carrier, self.ray, &found)
                && !self.progress.has_passed(&found, contact.front)
            {
                visit(found, contact);
            }
            if triangle != NONE {
                return;
            }
            let Some(relief) = geometry.relief(collider) else { return };
            measured = geometry.cast_on_past(&relief, self.ray, measured);
        }
    }
}

impl Geometry {
    /// Visits all that a part of a ray meets and has not passed. For a moved proxy, the ray has been carried back.
    pub fn visit_part(
        &self,
        level: Level,
        ray: &Ray,
        filter: Filter,
        part: Part,
        progress: &Progress,
        visit: &mut dyn FnMut(Nearest, Contact),
    ) {
        if filter.only == NONE && !self.may_be_met(ray) {
            return;
        }
        let carrier = if self.carries_back(filter) { Carrier::as_baked(self) } else { Carrier::new(self) };
        let leg = Leg { geometry: self, carrier: &carrier, ray, part, progress };
        let mut meet = |met: Met| match met {
            Met::Triangle { collider, triangle, measured } => leg.visit(collider, triangle, measured, &mut *visit),
            Met::Terrain(terrain) => {
                if let Some(relief) = self.relief(terrain) {
                    leg.visit(terrain, NONE, self.cast_on_terrain(&relief, ray), &mut *visit);
                }
            }
        };
        let query = part.query(ray);
        let skip = filter.skip;
        Lone { geometry: self, level, carrier: &carrier, query, skip, patience: usize::MAX, meet: &mut meet }
            .enter::<AlongRay, SegmentProbe>(self.scope(filter));
    }
}
