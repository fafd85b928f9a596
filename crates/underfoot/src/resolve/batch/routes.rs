//! From each hit's collider to its route, and from a triangle's number to its range.

use std::hint::select_unpredictable;

use fearless_simd::Level;
use underfoot_format::NONE;
use underfoot_format::collider::Route;
use underfoot_format::ranges::Block;
use underfoot_format::slot::Code;
use underfoot_format::tables::Tables;

use super::list::Each;
use super::scans::tuned;
use crate::world::part::Part;

/// Looks up many triangles' ranges. Each load has a loop to itself, so short that dozens of its misses overlap, and the
/// arithmetic between the loads is vectorized.
pub(super) struct Ranges {
    /// To be filled by the caller: numbers in the pack, or [`NONE`] to leave a code as it is.
    pub triangles: Each<u32>,
    blocks: Each<Block>,
    runs: Each<u32>,
    /// For a list of hits, by place in the list.
    codes: Each<Code>,
}

impl Ranges {
    pub fn new() -> Self {
        let blocks = Each::of(Block { starts: 0, run: 0 });
        Self { triangles: Each::of(0), blocks, runs: Each::of(0), codes: Each::of(Code::NOTHING) }
    }

    /// Gives each hit a code. A handle less the part's base is an index into its routes, or else is stale.
    pub fn follow(&mut self, level: Level, part: &Part, handles: &[u64], said: &[u32], codes: &mut [Code]) {
        let (routes, base) = (part.routes(), part.base());
        if !part.settings.trust_triangles {
            return codes
                .iter_mut()
                .zip(handles)
                .for_each(|(code, &handle)| *code = route(routes, handle ^ base).otherwise);
        }
        let each = codes.iter_mut().zip(&mut self.triangles.0).zip(handles.iter().zip(said));
        for ((code, triangle), (&handle, &number)) in each {
            let route = route(routes, handle ^ base);
            (*code, *triangle) =
                (route.otherwise, select_unpredictable(number < route.count, route.first.wrapping_add(number), NONE));
        }
        tuned!(
            level,
            look_up(part.tables(), &self.triangles.0[..codes.len()], &mut self.blocks, &mut self.runs, codes)
        );
    }

    /// Gives each of `hits` the code of its triangle, unless that is [`NONE`].
    #[inline(always)]
    pub fn read(
        &mut self,
        level: Level,
        tables: &Tables,
        hits: &[u32],
        codes: &mut Each<Code>,
        triangle: impl Fn(u32) -> u32,
    ) {
        for ((&hit, number), code) in hits.iter().zip(&mut self.triangles.0).zip(&mut self.codes.0) {
            (*number, *code) = (triangle(hit), codes[hit]);
        }
        self.look_up_listed(level, tables, hits.len());
        hits.iter().zip(&self.codes.0).for_each(|(&hit, &code)| codes[hit] = code);
    }

    fn look_up_listed(&mut self, level: Level, tables: &Tables, count: usize) {
        let Self { triangles, blocks, runs, codes } = self;
        tuned!(level, look_up(tables, &triangles.0[..count], blocks, runs, &mut codes.0));
    }
}

#[inline(always)]
fn route(routes: &[Route], index: u64) -> Route {
    #[cold]
    fn stale() -> Route {
        Route::fixed(Code::INVALID, 0)
    }
    usize::try_from(index).ok().and_then(|index| routes.get(index)).copied().unwrap_or_else(stale)
}

/// Every hit reads the ranges, needed or not, which is cheaper than a branch: one with no triangle reads the last.
#[inline(always)]
fn look_up(tables: &Tables, triangles: &[u32], blocks: &mut Each<Block>, runs: &mut Each<u32>, codes: &mut [Code]) {
    let (all_blocks, ranges) = (tables.range_blocks, tables.ranges);
    if all_blocks.is_empty() || ranges.is_empty() {
        return;
    }
    for (block, &triangle) in blocks.0.iter_mut().zip(triangles) {
        *block = all_blocks[(triangle as usize / 32).min(all_blocks.len() - 1)];
    }
    let runs = &mut runs.0[..triangles.len()];
    runs.iter_mut().zip(&blocks.0).zip(triangles).for_each(|((run, block), &triangle)| *run = block.run_of(triangle));
    runs.iter_mut().for_each(|run| *run = ranges[(*run as usize).min(ranges.len() - 1)].0);
    for ((code, &run), &triangle) in codes.iter_mut().zip(&*runs).zip(triangles) {
        *code = if triangle == NONE { *code } else { Code(run).at(triangle) };
    }
}
