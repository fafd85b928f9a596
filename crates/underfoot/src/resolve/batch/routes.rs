//! From each hit's collider to its route, and from a triangle's number to its range.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use fearless_simd::Level;
use underfoot_format::NONE;
use underfoot_format::collider::Route;
use underfoot_format::ranges::Block;
use underfoot_format::slot::Code;
use underfoot_format::tables::Tables;

use crate::simd::{PerHit, tuned};
use crate::world::loaded::LoadedPack;

/// Looks up many triangles' ranges. Each load has a loop to itself, so short that dozens of its misses overlap, and the
/// arithmetic between the loads is vectorized.
#[derive(Zeroable)]
pub(super) struct Ranges {
    /// Numbers in the pack, or [`NONE`] to leave a code as it is.
    triangles: PerHit<u32>,
    blocks: PerHit<Block>,
    runs: PerHit<u32>,
    /// For a list of hits, by position in the list.
    codes: PerHit<Code>,
}

impl Ranges {
    /// Gives each hit a code. A handle XORed with the pack's base is an index into its routes, or else is stale.
    pub fn follow(&mut self, level: Level, pack: &LoadedPack, handles: &[u64], said: &[u32], codes: &mut [Code]) {
        let routes = pack.routes();
        let base = pack.handles.base();
        if !pack.geometry.settings().trust_triangles {
            for (code, &handle) in codes.iter_mut().zip(handles) {
                *code = route(routes, handle ^ base).otherwise;
            }
            return;
        }
        let each = codes.iter_mut().zip(&mut self.triangles.0).zip(handles.iter().zip(said));
        for ((code, triangle), (&handle, &number)) in each {
            let route = route(routes, handle ^ base);
            *code = route.otherwise;
            *triangle = select_unpredictable(number < route.count, route.first.wrapping_add(number), NONE);
        }
        tuned!(
            level,
            look_up(pack.tables(), &self.triangles.0[..codes.len()], &mut self.blocks, &mut self.runs, codes)
        );
    }

    /// Gives each of `hits` the code of its triangle, unless that is [`NONE`].
    #[inline(always)]
    pub fn read(
        &mut self,
        level: Level,
        tables: &Tables,
        hits: &[u32],
        codes: &mut PerHit<Code>,
        triangle: impl Fn(u32) -> u32,
    ) {
        for ((&hit, number), code) in hits.iter().zip(&mut self.triangles.0).zip(&mut self.codes.0) {
            *number = triangle(hit);
            *code = codes[hit];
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
fn look_up(tables: &Tables, triangles: &[u32], blocks: &mut PerHit<Block>, runs: &mut PerHit<u32>, codes: &mut [Code]) {
    let all_blocks = tables.range_blocks;
    let ranges = tables.ranges;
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
