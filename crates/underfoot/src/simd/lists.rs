//! Lists of a chunk's hits, built without branching.

use std::ops::{Index, IndexMut};

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use underfoot_format::slot::Code;

use super::store_wanted;

/// Hits in a chunk: enough to hide a miss to memory behind, few enough for its lists to stay in the first-level cache.
pub(crate) const CHUNK: usize = 512;

/// A value for each hit of a chunk. Indices wrap, which spares every access its bounds check.
#[derive(Zeroable)]
#[repr(align(64))]
pub(crate) struct PerHit<T>(pub [T; CHUNK]);

impl<T> Index<u32> for PerHit<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, hit: u32) -> &T {
        &self.0[hit as usize % CHUNK]
    }
}

impl<T> IndexMut<u32> for PerHit<T> {
    #[inline(always)]
    fn index_mut(&mut self, hit: u32) -> &mut T {
        &mut self.0[hit as usize % CHUNK]
    }
}

/// Hits of a chunk, by index.
#[derive(Zeroable)]
pub(crate) struct List {
    hits: [u32; CHUNK + 8],
    len: usize,
}

impl List {
    #[inline(always)]
    pub fn hits(&self) -> &[u32] {
        &self.hits[..self.len]
    }

    /// The hits in eights. The last eight is filled up with repeats of the last hit.
    #[inline(always)]
    pub fn eights(&mut self) -> &[[u32; 8]] {
        let last = self.hits().last().copied().unwrap_or(0);
        self.hits[self.len..][..8].fill(last);
        self.hits[..self.len.next_multiple_of(8)].as_chunks().0
    }

    /// Makes it the `hits` that are `wanted`, of at most a chunk.
    #[inline(always)]
    pub fn fill(&mut self, hits: impl Iterator<Item = u32>, mut wanted: impl FnMut(u32) -> bool) {
        let mut len = 0;
        for hit in hits {
            self.hits[len % CHUNK] = hit;
            len += usize::from(wanted(hit));
        }
        self.len = len;
    }

    #[inline(always)]
    pub fn retain(&mut self, mut wanted: impl FnMut(u32) -> bool) {
        let mut len = 0;
        for at in 0..self.len {
            let hit = self.hits[at % CHUNK];
            self.hits[len % CHUNK] = hit;
            len += usize::from(wanted(hit));
        }
        self.len = len;
    }

    /// Puts the hits that pass `test` first, and gives them and the others.
    #[inline(always)]
    pub fn partition(&mut self, test: impl Fn(u32) -> bool) -> (&mut [u32], &mut [u32]) {
        let hits = &mut self.hits[..self.len];
        let mut passed = 0;
        for at in 0..hits.len() {
            hits.swap(passed, at);
            passed += usize::from(test(hits[passed]));
        }
        hits.split_at_mut(passed)
    }

    /// Makes it the hits, of the first `count`, whose code is of `kind`. Gives whether there are any.
    pub fn select(&mut self, level: Level, codes: &PerHit<Code>, count: usize, kind: u32) -> bool {
        dispatch!(level, simd => self.select_with(simd, bytemuck::cast_slice(&codes.0), count, kind));
        self.len > 0
    }

    #[inline(always)]
    fn select_with<S: Simd>(&mut self, simd: S, codes: &[u32], count: usize, kind: u32) {
        let mut hits = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let mut len = 0;
        for codes in codes[..count.next_multiple_of(8)].as_chunks::<8>().0 {
            let wanted = (u32x8::load_array_ref(simd, codes) >> Code::SHIFT).simd_eq(kind) & hits.simd_lt(count as u32);
            store_wanted(hits, wanted, &mut self.hits[len % CHUNK..][..8]);
            len += wanted.to_bitmask().count_ones() as usize;
            hits += 8;
        }
        self.len = len;
    }
}

/// How many eights ahead a kernel fetches. A processor drops fetches that come faster than memory can serve them, so each
/// kernel spreads its own through its arithmetic, and does not leave them to a loop before it.
const LEAD: usize = 3;

/// Each eight, with the hits to fetch for before it is worked on. The first few steps only fetch.
#[inline(always)]
pub(crate) fn with_lead(eights: &[[u32; 8]]) -> impl Iterator<Item = (&[u32], Option<&[u32; 8]>)> {
    (0..eights.len() + LEAD)
        .map(|at| (eights.get(at).map_or(&[][..], |coming| coming), eights.get(at.wrapping_sub(LEAD))))
}
