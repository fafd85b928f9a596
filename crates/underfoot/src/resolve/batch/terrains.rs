//! Terrain hits: from a position to a byte of the terrain grid.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8};
use underfoot_format::alphamap::MARKED;
use underfoot_format::level_axes;
use underfoot_format::slot::Code;
use underfoot_format::tables::tail;
use underfoot_format::terrain::Lattice;

use crate::SurfaceId;
use crate::answer::sources::Own;
use crate::prefetch::prefetch;
use crate::simd::{Lanes, List, PerHit, transpose};
use crate::world::loaded::{LoadedPack, TerrainGrid};

// The cells near a trunk are marked, so that on all others the terrain's layers are the only source left.
const _: () = assert!(Own::Tree.precedes(&[Own::Terrain]));

/// A chunk of hits that are all on one terrain.
pub(super) struct OnOne<'a> {
    pub grid: &'a TerrainGrid,
    /// All the pack's winners.
    pub winners: &'a [u8],
    /// By winner.
    pub palette: &'a [SurfaceId; 256],
    pub positions: &'a [[f32; 3]],
}

/// Reads each hit's winner, and its surface if that is no mark. Gives the greatest winner, which shows if any is one.
pub(super) fn on_one(level: Level, on: &OnOne, bytes: &mut PerHit<u8>, surfaces: &mut [SurfaceId]) -> u8 {
    if on.grid.lattice.is_skewed() {
        dispatch!(level, simd => on_one_with::<_, true>(simd, on, bytes, surfaces))
    } else {
        dispatch!(level, simd => on_one_with::<_, false>(simd, on, bytes, surfaces))
    }
}

/// Everything is in one loop, so that the arithmetic of later hits runs while earlier ones wait for memory.
#[inline(always)]
fn on_one_with<S: Simd, const SKEWED: bool>(
    simd: S,
    on: &OnOne,
    bytes: &mut PerHit<u8>,
    surfaces: &mut [SurfaceId],
) -> u8 {
    /// Eights between working out a cell and reading it.
    const LEAD: usize = 8;
    /// Only a damaged pack's grid ends early.
    #[cold]
    fn outside() -> u8 {
        0
    }
    // A copy, which the compiler can keep in registers.
    let grid = *on.grid;
    let grid = &grid;
    let palette = on.palette;
    let bytes = &mut bytes.0[..on.positions.len()];
    let own = tail(on.winners, grid.start as u64);
    let (eights, rest) = on.positions.as_chunks::<8>();
    let (byte_eights, surface_eights) = (bytes.as_chunks_mut::<8>().0, surfaces.as_chunks_mut::<8>().0);
    let mut ring = [[0; 8]; LEAD];
    for at in 0..eights.len() + LEAD {
        let cells = &mut ring[at % LEAD];
        let done = at.wrapping_sub(LEAD);
        if let Some((bytes, surfaces)) = byte_eights.get_mut(done).zip(surface_eights.get_mut(done)) {
            for lane in 0..8 {
                let winner = own.get(cells[lane] as u32 as usize).copied().unwrap_or_else(outside);
                bytes[lane] = winner;
                surfaces[lane] = palette[usize::from(winner)];
            }
        }
        if let Some(eight) = eights.get(at) {
            let mut x = [0.0; 8];
            let mut y = [0.0; 8];
            for lane in 0..8 {
                x[lane] = eight[lane][0];
                y[lane] = if grid.along == 1 { eight[lane][1] } else { eight[lane][2] };
            }
            let level = [f32x8::load_array(simd, x), f32x8::load_array(simd, y)];
            let [columns, rows] = Lattices::splat(level[0], &grid.lattice).texels::<SKEWED>(level);
            (rows * grid.size[0] as i32 + columns).store_array(cells);
        }
        ring[at.wrapping_sub(1) % LEAD].iter().for_each(|&cell| prefetch(own, cell as u32 as usize, 0));
    }
    for (at, &position) in (eights.len() * 8..).zip(rest) {
        bytes[at] = on.winners.get(grid.index_at(position)).copied().unwrap_or(0);
        surfaces[at] = palette[usize::from(bytes[at])];
    }
    bytes.iter().fold(0, |most, &byte| most.max(byte))
}

/// A [`Lattice`] for each of eight hits.
struct Lattices<S: Simd> {
    low: [f32x8<S>; 2],
    scale: [f32x8<S>; 2],
    bias: f32x8<S>,
    last: [f32x8<S>; 2],
    skew: [f32x8<S>; 2],
}

impl<S: Simd> Lattices<S> {
    #[inline(always)]
    fn splat(any: f32x8<S>, lattice: &Lattice) -> Self {
        Self {
            low: [any.constant(lattice.low[0]), any.constant(lattice.low[1])],
            scale: [any.constant(lattice.scale[0]), any.constant(lattice.scale[1])],
            bias: any.constant(lattice.bias),
            last: [any.constant(lattice.last[0]), any.constant(lattice.last[1])],
            skew: [any.constant(lattice.skew[0]), any.constant(lattice.skew[1])],
        }
    }

    #[inline(always)]
    fn gather(simd: S, lattices: &[&[f32; 9]; 8]) -> Self {
        let [low_x, low_y, scale_x, scale_y] = transpose(simd, lattices, 0);
        let [_, bias, last_x, last_y] = transpose(simd, lattices, 3);
        let [_, _, skew_x, skew_y] = transpose(simd, lattices, 5);
        Self { low: [low_x, low_y], scale: [scale_x, scale_y], bias, last: [last_x, last_y], skew: [skew_x, skew_y] }
    }

    /// The columns and the rows at coordinates along the level axes, as [`TerrainGrid::index_at`] finds them.
    #[inline(always)]
    fn texels<const SKEWED: bool>(&self, level: [f32x8<S>; 2]) -> [i32x8<S>; 2] {
        let offset = [level[0] - self.low[0], level[1] - self.low[1]];
        [self.texel::<SKEWED>(offset, 0), self.texel::<SKEWED>(offset, 1)]
    }

    #[inline(always)]
    fn texel<const SKEWED: bool>(&self, offset: [f32x8<S>; 2], i: usize) -> i32x8<S> {
        let straight = offset[i] * self.scale[i];
        if SKEWED {
            // Far enough out, the two products overflow and their sum is NaN, which reads the first texel.
            let skewed = self.skew[i].simd_eq(0.0).select(straight, straight + offset[1 - i] * self.skew[i]);
            (skewed + self.bias).max_precise(0.0).min(self.last[i]).to_int()
        } else {
            // NaN would clamp differently by processor, but comes only of a position that is not finite, whose answer
            // is replaced.
            (straight + self.bias).max(0.0).min(self.last[i]).to_int()
        }
    }
}

/// Turns the codes of `hits`, each on some terrain, into slots. One on a marked cell keeps its code.
pub(super) fn on_many(
    level: Level,
    pack: &LoadedPack,
    positions: &[[f32; 3]],
    hits: &mut List,
    cells: &mut PerHit<usize>,
    codes: &mut PerHit<Code>,
) {
    let grids = &*pack.grids;
    if grids.first().is_some_and(|grid| grid.pack_has_skews) {
        dispatch!(level, simd => find_cells::<_, true>(simd, pack, positions, hits, cells, codes));
    } else {
        dispatch!(level, simd => find_cells::<_, false>(simd, pack, positions, hits, cells, codes));
    }
    let winners = pack.tables().winners;
    for (&hit, &cell) in hits.hits().iter().zip(&cells.0) {
        let grid = grids.get(codes[hit].index() as usize);
        if let Some((grid, &winner)) = grid.zip(winners.get(cell).filter(|&&winner| winner != MARKED)) {
            codes[hit] = Code::new(Code::SLOT, grid.first_slot.wrapping_add(winner.into()));
        }
    }
}

/// Eight hits at a time, each with its own terrain's lattice.
#[inline(always)]
fn find_cells<S: Simd, const SKEWED: bool>(
    simd: S,
    pack: &LoadedPack,
    positions: &[[f32; 3]],
    hits: &mut List,
    cells: &mut PerHit<usize>,
    codes: &PerHit<Code>,
) {
    let grids = &*pack.grids;
    let winners = pack.tables().winners;
    let along = level_axes(pack.geometry.up())[1];
    let Some(first) = grids.first() else { return };
    for (eight, cells) in hits.eights().iter().zip(cells.0.as_chunks_mut::<8>().0) {
        let mut own = [first; 8];
        let mut lattices = [&[0.0; 9]; 8];
        let mut x = [0.0; 8];
        let mut y = [0.0; 8];
        for lane in 0..8 {
            let position = &positions[eight[lane] as usize];
            own[lane] = grids.get(codes[eight[lane]].index() as usize).unwrap_or(first);
            lattices[lane] = bytemuck::cast_ref(&own[lane].lattice);
            x[lane] = position[0];
            y[lane] = position[along];
        }
        let level = [f32x8::load_array(simd, x), f32x8::load_array(simd, y)];
        let [columns, rows] = Lattices::gather(simd, &lattices).texels::<SKEWED>(level);
        let columns = columns.to_array();
        let rows = rows.to_array();
        for lane in 0..8 {
            cells[lane] = own[lane].index_of([columns[lane] as u32, rows[lane] as u32]);
            prefetch(winners, cells[lane], 0);
        }
    }
}
