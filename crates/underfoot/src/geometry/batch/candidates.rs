//! All that a round has found, and the winners among it. The rule is that of [`crate::geometry::contest`].

use std::hint::select_unpredictable;

use bytemuck::{Zeroable, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use crate::geometry::contest::{Entry, Nearest};
use crate::geometry::measure::Measured;
use crate::simd::{CHUNK, PerHit, store_wanted};

const ROOM: usize = 16 * CHUNK;

#[derive(Zeroable)]
pub(super) struct Candidates {
    /// By hit: the round has missed something, so its result says nothing.
    pub unsure: PerHit<bool>,
    len: usize,
    hits: [u32; ROOM + 8],
    colliders: [u32; ROOM + 8],
    triangles: [u32; ROOM + 8],
    distances: [f32; ROOM + 8],
    roundings: [f32; ROOM + 8],
    besides: [f32; ROOM + 8],
}

impl Candidates {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, hit: u32, collider: u32, triangle: u32, measured: Measured<f32>) {
        let at = self.len;
        if at >= ROOM {
            self.unsure[hit] = true;
            return;
        }
        self.hits[at] = hit;
        self.colliders[at] = collider;
        self.triangles[at] = triangle;
        self.distances[at] = measured.distance;
        self.roundings[at] = measured.rounding;
        self.besides[at] = measured.beside;
        self.len += 1;
    }

    /// Adds the `wanted` of eight.
    #[inline(always)]
    pub fn push_eight<S: Simd>(
        &mut self,
        [hits, colliders, triangles]: [u32x8<S>; 3],
        measured: Measured<f32x8<S>>,
        wanted: mask32x8<S>,
    ) {
        let at = self.len;
        if at >= ROOM {
            hits.to_array().into_iter().for_each(|hit| self.unsure[hit] = true);
            return;
        }
        store_wanted(hits, wanted, &mut self.hits[at..at + 8]);
        store_wanted(colliders, wanted, &mut self.colliders[at..at + 8]);
        store_wanted(triangles, wanted, &mut self.triangles[at..at + 8]);
        store_wanted(measured.distance.bitcast(), wanted, cast_slice_mut(&mut self.distances[at..at + 8]));
        store_wanted(measured.rounding.bitcast(), wanted, cast_slice_mut(&mut self.roundings[at..at + 8]));
        store_wanted(measured.beside.bitcast(), wanted, cast_slice_mut(&mut self.besides[at..at + 8]));
        self.len += wanted.to_bitmask().count_ones() as usize;
    }

    /// Drops those from `start` on that are not `wanted`, by their hit and collider.
    pub fn retain_from(&mut self, start: usize, wanted: impl Fn(u32, u32) -> bool) {
        for at in start..self.len {
            if !wanted(self.hits[at], self.colliders[at]) {
                self.distances[at] = f32::NAN;
            }
        }
    }

    /// Lets `change` see each one's hit, collider, triangle and measure, and change the last.
    #[inline(always)]
    pub fn revise(&mut self, mut change: impl FnMut([u32; 3], Measured<f32>) -> Measured<f32>) {
        for at in 0..self.len {
            let measured = Measured::in_line(self.distances[at], self.roundings[at]);
            if !measured.distance.is_nan() {
                let changed = change([self.hits[at], self.colliders[at], self.triangles[at]], measured);
                self.distances[at] = changed.distance;
                self.roundings[at] = changed.rounding;
            }
        }
    }

    /// Each one's hit, collider and triangle, and its distance along a ray.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = ([u32; 3], Measured<f32>)> {
        (0..self.len).map(|at| {
            let measured = Measured::in_line(self.distances[at], self.roundings[at]);
            ([self.hits[at], self.colliders[at], self.triangles[at]], measured)
        })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Gives each hit its winner. Each of `best` starts as nothing, with its limit as its high end.
    #[inline(always)]
    pub fn pick(&mut self, touching: f32, best: &mut PerHit<Nearest>) {
        let len = self.len.min(ROOM + 8);
        for at in 0..len {
            let high = self.distances[at] + self.roundings[at];
            // What is not met stays NaN.
            let high = if high < touching { touching } else { high };
            let bound = &mut best[self.hits[at]].high;
            *bound = if high < *bound { high } else { *bound };
        }
        for at in 0..len {
            let leader = &mut best[self.hits[at]];
            let measured =
                Measured { distance: self.distances[at], rounding: self.roundings[at], beside: self.besides[at] };
            let entry = Nearest::new(measured, touching, self.colliders[at], self.triangles[at]);
            // Field by field, since a whole one would go through memory.
            let wins = (entry.low <= leader.high) & entry.precedes(leader);
            let pick = |new: u32, old: u32| select_unpredictable(wins, new, old);
            leader.distance = f32::from_bits(pick(entry.distance.to_bits(), leader.distance.to_bits()));
            leader.low = f32::from_bits(pick(entry.low.to_bits(), leader.low.to_bits()));
            leader.is_beside = select_unpredictable(wins, entry.is_beside, leader.is_beside);
            leader.collider = pick(entry.collider, leader.collider);
            leader.triangle = pick(entry.triangle, leader.triangle);
        }
    }
}
