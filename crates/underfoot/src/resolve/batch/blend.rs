//! Blends of many hits: a tile's eight layers side by side, then eight hits side by side.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8, u32x8};
use underfoot_format::alphamap::{BlendTile, Footprint, STORED};
use underfoot_format::tables::tail;

use crate::Blend;
use crate::prefetch::prefetch;
use crate::resolve::blend::{self, DROPPED_BITS, LAST_SURFACE, LayerPoint, SURFACE_BITS};
use crate::simd::{List, PerHit, transpose, with_lead};
use crate::world::loaded::{LoadedPack, Palette};

#[derive(Zeroable)]
pub(super) struct Blends {
    list: List,
    /// By hit.
    footprints: PerHit<Footprint>,
    first_slots: PerHit<u32>,
    tiles: PerHit<BlendTile>,
}

/// What blends are made from, by hit.
pub(super) struct LayerPoints<'a> {
    pub pack: &'a LoadedPack,
    pub points: &'a PerHit<LayerPoint>,
    pub sheltered: &'a PerHit<bool>,
}

impl Blends {
    /// Replaces the blend of each of `hits`, which is its surface alone so far, with that at its point.
    pub fn fill(&mut self, level: Level, from: &LayerPoints, hits: &[u32], blends: &mut [Blend]) {
        dispatch!(level, simd => self.fill_with(simd, from, hits, blends));
    }

    #[inline(always)]
    fn fill_with<S: Simd>(&mut self, simd: S, from: &LayerPoints, hits: &[u32], blends: &mut [Blend]) {
        let pack = from.pack;
        let tables = pack.tables();
        let mut blend_alone = |hit: u32| {
            if let Some(blend) = from.points[hit].blend(pack, from.sheltered[hit]) {
                blends[hit as usize] = blend;
            }
        };
        self.list.fill(hits.iter().copied(), |hit| {
            let Some((alphamap, true)) = from.points[hit].alphamap(tables) else {
                blend_alone(hit);
                return false;
            };
            self.footprints[hit] = alphamap.footprint(from.points[hit].point);
            self.first_slots[hit] = alphamap.first_slot;
            true
        });
        for &hit in self.list.hits() {
            self.tiles[hit] =
                tables.blend_tiles.get(self.footprints[hit].tile as usize).copied().unwrap_or(BlendTile::zeroed());
        }
        self.list.retain(|hit| {
            let layers = self.tiles[hit].count;
            if layers > 8 {
                blend_alone(hit);
            }
            // A tile of one layer blends to its winner.
            (2..=8).contains(&layers)
        });
        let palettes = [pack.palette.surfaces(false), pack.palette.surfaces(true)];
        for (coming, eight) in with_lead(self.list.eights()) {
            for &hit in coming {
                let start = self.tiles[hit].weights_at(self.footprints[hit].texel as usize) as usize;
                prefetch(tables.blend_weights, start, 0);
                prefetch(tables.blend_weights, start, (STORED + 1) * self.tiles[hit].count as usize + 7);
            }
            let Some(eight) = eight else { continue };
            let mut weights = [[0; 8]; 8];
            let mut surfaces = [[0; 8]; 8];
            for (lane, &hit) in eight.iter().enumerate() {
                let tile = &self.tiles[hit];
                interpolate(simd, tables.blend_weights, tile, &self.footprints[hit]).store_array(&mut weights[lane]);
                let palette = Palette::by_layer(palettes[usize::from(from.sheltered[hit])], self.first_slots[hit]);
                for (surface, layer) in surfaces[lane].iter_mut().zip(tile.layers) {
                    *surface = palette[usize::from(layer)].0.into();
                }
            }
            let keys = heaviest(across(simd, &weights), across(simd, &surfaces));
            for (lane, &hit) in eight.iter().enumerate() {
                if keys[0][lane] > LAST_SURFACE {
                    blends[hit as usize] = blend::of_keys([keys[0][lane], keys[1][lane], keys[2][lane], keys[3][lane]]);
                }
            }
        }
    }
}

/// The weight of each of a tile's layers at a footprint, and 0 in the lanes past its last.
#[inline(always)]
fn interpolate<S: Simd>(simd: S, weights: &[u8], tile: &BlendTile, footprint: &Footprint) -> u32x8<S> {
    /// The most bytes from the first texel's weights to the end of an 8-byte read of the last's.
    const SPAN: usize = (STORED + 1) * 8 + 8;
    let from = tail(weights, tile.weights_at(footprint.texel as usize));
    let count = (tile.count as usize).min(8);
    let spare = &mut None;
    let bytes: &[u8; SPAN] = from.first_chunk().unwrap_or_else(|| spare.insert(padded(from)));
    let mut sum = u32x8::splat(simd, 0);
    for (step, (_, share)) in [0, 1, STORED, STORED + 1].into_iter().zip(footprint.corners()) {
        let mut wide = [0; 8];
        wide.iter_mut().zip(&bytes[step * count..][..8]).for_each(|(wide, &byte)| *wide = u32::from(byte));
        sum += u32x8::load_array(simd, wide) * share;
    }
    i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_lt(tile.count as i32).select(sum, u32x8::splat(simd, 0))
}

#[cold]
fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}

/// From a row for each hit to a vector for each layer.
#[inline(always)]
fn across<S: Simd>(simd: S, rows: &[[u32; 8]; 8]) -> [u32x8<S>; 8] {
    let rows: &[[f32; 8]; 8] = bytemuck::cast_ref(rows);
    let halves: [[f32x8<S>; 4]; 2] = [transpose(simd, &rows.each_ref(), 0), transpose(simd, &rows.each_ref(), 4)];
    let mut layers = [u32x8::splat(simd, 0); 8];
    for layer in 0..8 {
        layers[layer] = halves[layer / 4][layer % 4].bitcast();
    }
    layers
}

/// Sums the layers by surface, and gives the four greatest keys, descending.
#[inline(always)]
fn heaviest<S: Simd>(mut weights: [u32x8<S>; 8], surfaces: [u32x8<S>; 8]) -> [u32x8<S>; 4] {
    let zero = u32x8::splat(weights[0].simd, 0);
    let mut kept = [zero; 4];
    for first in 0..8 {
        for later in first + 1..8 {
            let moved = surfaces[first].simd_eq(surfaces[later]).select(weights[later], zero);
            weights[first] += moved;
            weights[later] -= moved;
        }
        let mut key = (weights[first] >> DROPPED_BITS) << SURFACE_BITS | (surfaces[first] ^ LAST_SURFACE);
        for kept in &mut kept {
            (*kept, key) = (key.max(*kept), key.min(*kept));
        }
    }
    kept
}
