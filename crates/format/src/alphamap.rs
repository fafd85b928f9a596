//! Quantized alphamaps: a grid of winning layers, and tiles of 8-bit weights for blends.
//!
//! A layer is a byte: 0 for none, else its position in the list from 1. The winner is decided before weights are rounded.
//! A tile keeps weights only for the layers that it has, and repeats its neighbours' first column and row, so that the
//! four texels round any point are in one tile.

use bytemuck::{Pod, Zeroable};

use crate::slot::Code;
use crate::tables::{Tables, TablesBuf, tail};

/// In a terrain grid: a tree, an overlay or a volume is near, so the hit needs a closer look.
pub const MARKED: u8 = 255;
/// Texels along a tile's side.
pub const TILE: usize = 8;
/// Texels stored along a tile's side.
pub const STORED: usize = TILE + 1;
/// Bytes to a step of [`BlendTile::offset`].
const STEP: usize = 4;

/// The texels of a terrain or a mask.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Alphamap {
    /// Where its grid starts in the winners. Rows follow one another.
    pub winners: u64,
    /// Columns and rows.
    pub size: [u32; 2],
    /// Its first blend tile. Rows of tiles follow one another.
    pub tiles: u32,
    /// The slot of "no layer", which the layers' slots follow.
    pub first_slot: u32,
}

/// The layers of 8 × 8 texels.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct BlendTile {
    /// Where its weights start, in steps of four bytes: `count` bytes for each of 9 × 9 texels, which sum to 255 or 0.
    pub offset: u32,
    /// How many layers it has. With fewer than two it has no weights.
    pub count: u32,
    /// The layers, ascending, if there are at most eight. Else they follow the weights.
    pub layers: [u8; 8],
}

impl BlendTile {
    /// Where the weights of the stored texel number `texel` start.
    #[inline(always)]
    pub fn weights_at(&self, texel: usize) -> u64 {
        u64::from(self.offset) * STEP as u64 + texel as u64 * u64::from(self.count)
    }
}

/// Four texels and a point's position among them.
#[derive(Clone, Copy, Debug, Default, Zeroable)]
pub struct Footprint {
    /// An index into the blend tiles.
    pub tile: u32,
    /// The first of the four, among the tile's stored texels.
    pub texel: u32,
    /// How far the point is towards the next column and the next row, of 256.
    pub towards: [u32; 2],
}

impl Footprint {
    /// The four texels' numbers and their shares, of 65536. Whole numbers add up the same in any order.
    #[inline(always)]
    pub fn corners(&self) -> [(usize, u32); 4] {
        let [x, y] = self.towards;
        let at = self.texel as usize;
        [(at, (256 - x) * (256 - y)), (at + 1, x * (256 - y)), (at + STORED, (256 - x) * y), (at + STORED + 1, x * y)]
    }
}

impl Alphamap {
    /// The column and row of a point given in texels, where texel i spans i to i + 1. Outside, the edge's.
    #[inline(always)]
    pub fn texel(&self, point: [f32; 2]) -> [u32; 2] {
        [(point[0] as u32).min(self.size[0].wrapping_sub(1)), (point[1] as u32).min(self.size[1].wrapping_sub(1))]
    }

    /// Where a texel's winner is in the winners.
    #[inline(always)]
    pub fn index_of(&self, [column, row]: [u32; 2]) -> usize {
        self.winners.wrapping_add(u64::from(row) * u64::from(self.size[0]) + u64::from(column)) as usize
    }

    /// The slot of a layer's byte.
    #[inline(always)]
    pub fn slot(&self, layer: u8) -> u32 {
        self.first_slot.wrapping_add(layer.into()) & Code::INDEX
    }

    /// The winning layer at a point given in texels.
    #[inline(always)]
    pub fn winner(&self, tables: &Tables, point: [f32; 2]) -> u8 {
        tables.winners.get(self.index_of(self.texel(point))).copied().unwrap_or(0)
    }

    /// The texels whose centres surround a point given in texels.
    #[inline(always)]
    pub fn footprint(&self, point: [f32; 2]) -> Footprint {
        let fixed = |i: usize| ((point[i] * 256.0 - 127.5) as u32).min(self.size[i].wrapping_sub(1).wrapping_mul(256));
        let [x, y] = [fixed(0), fixed(1)];
        let tile = TILE as u32;
        let [column, row] = [x >> 8, y >> 8];
        let across = self.size[0].div_ceil(tile);
        Footprint {
            tile: self.tiles.wrapping_add((row / tile).wrapping_mul(across)).wrapping_add(column / tile),
            texel: row % tile * STORED as u32 + column % tile,
            towards: [x & 255, y & 255],
        }
    }
}

impl Tables<'_> {
    /// Calls `visit` with each layer of a footprint's tile and its interpolated weight, of at most 255 × 65536.
    #[inline]
    pub fn blend_at(&self, footprint: &Footprint, mut visit: impl FnMut(u8, u32)) {
        let Some(tile) = self.blend_tiles.get(footprint.tile as usize) else { return };
        let count = (tile.count as usize).min(255);
        if count == 1 {
            return visit(tile.layers[0], 255 << 16);
        }
        let listed = if count <= 8 { &tile.layers } else { tail(self.blend_weights, tile.weights_at(STORED * STORED)) };
        let corners = footprint.corners().map(|(at, share)| (tail(self.blend_weights, tile.weights_at(at)), share));
        for (at, &layer) in listed.iter().take(count).enumerate() {
            let part = |&(weights, share): &(&[u8], u32)| u32::from(weights.get(at).copied().unwrap_or(0)) * share;
            visit(layer, corners.iter().map(part).sum());
        }
    }
}

/// Applies stacking and the base layer to layers' own weights. `weights` has `length` texels of each layer in turn, and
/// the base layer's are overwritten.
pub fn settle(weights: &mut [f32], length: usize, base: Option<usize>, stacked: bool) {
    const BATCH: usize = 64;
    let layers = weights.len() / length.max(1);
    let base = base.filter(|&base| base < layers);
    if let Some(base) = base {
        weights[base * length..][..length].fill(if stacked { 1.0 } else { 0.0 });
    }
    if !stacked && base.is_none() {
        return;
    }
    for start in (0..length).step_by(BATCH) {
        let count = BATCH.min(length - start);
        let mut left = [1.0; BATCH];
        for layer in (0..layers).rev() {
            for (weight, left) in weights[layer * length + start..][..count].iter_mut().zip(&mut left) {
                (*weight, *left) =
                    if stacked { (*weight * *left, *left * (1.0 - *weight)) } else { (*weight, *left - *weight) };
            }
        }
        if let Some(base) = base
            && !stacked
        {
            let texels = weights[base * length + start..][..count].iter_mut();
            texels.zip(left).for_each(|(weight, left)| *weight = if left > 1e-6 { left } else { 0.0 });
        }
    }
}

/// Whether a later layer's weight beats the best so far. The margin is far below a 16-bit step, and above the rounding
/// of a base layer's weight, so that a tie stays a tie and goes to the first.
#[inline(always)]
pub fn beats(weight: f32, best: f32) -> bool {
    weight > best * 1.000_002
}

/// The winning layer's byte where layers are summed: the heaviest layer of the heaviest group. `layers` has each one's
/// group, which is the index of the group's first layer, and its weight. `sums` has room for each layer.
pub fn winner_of_sums(layers: impl Iterator<Item = (u8, f32)> + Clone, sums: &mut [f32]) -> u8 {
    sums.fill(0.0);
    for (group, weight) in layers.clone() {
        if let Some(sum) = sums.get_mut(usize::from(group)) {
            *sum += weight;
        }
    }
    let best = heaviest(sums.iter().copied()).wrapping_sub(1);
    heaviest(layers.map(|(group, weight)| if group == best { weight } else { 0.0 }))
}

/// The position, from 1, of the greatest of some weights, or 0 if none is over 0.
#[inline]
pub fn heaviest(weights: impl Iterator<Item = f32>) -> u8 {
    let heavier = |best: (u8, f32), (layer, weight)| if beats(weight, best.1) { (layer, weight) } else { best };
    (1..=u8::MAX).zip(weights).fold((0, 0.0), heavier).0
}

/// One row of tiles, encoded apart from the others so that bands can be encoded in parallel.
pub struct Band {
    /// The winner of each texel of its rows.
    pub winners: Vec<u8>,
    /// For each texel of its rows, its layer if it has just one, 0 if it has none, and [`MARKED`] if it has several.
    pub sole: Vec<u8>,
    tiles: Vec<BlendTile>,
    weights: Vec<u8>,
}

impl Band {
    /// Encodes rows `8 × band` onwards. `read` fills a row with settled weights: a row's worth of each layer in turn.
    /// If layers are summed, `groups` has each one's, as [`winner_of_sums`] takes them.
    pub fn encode(
        size: [u32; 2],
        layers: usize,
        groups: Option<&[u8]>,
        band: usize,
        mut read: impl FnMut(usize, &mut [f32]),
    ) -> Self {
        let [width, height] = size.map(|side| side as usize);
        let mut this = Self { winners: Vec::new(), sole: Vec::new(), tiles: Vec::new(), weights: Vec::new() };
        let mut row = vec![0.0; width * layers];
        let mut bytes = vec![0; STORED * width * layers];
        for (offset, bytes) in bytes.chunks_mut((width * layers).max(1)).enumerate() {
            let at = band * TILE + offset;
            if at < height {
                read(at, &mut row);
            }
            quantize(&row, width, bytes);
            if at < height && offset < TILE {
                this.push_winners(&row, bytes, width);
                if let Some(groups) = groups {
                    this.sum_last_winners(&row, groups, width);
                }
            }
        }
        if layers == 0 {
            this.winners = vec![0; width * TILE.min(height - band * TILE)];
            this.sole = this.winners.clone();
        }
        for left in (0..width).step_by(TILE) {
            this.push_tile(&bytes, width, layers, left);
        }
        this
    }

    fn push_winners(&mut self, row: &[f32], bytes: &[u8], width: usize) {
        let mut best = vec![0.0; width];
        let mut winners = vec![0u8; width];
        let mut sole = vec![0u8; width];
        for (layer, (weights, bytes)) in (1..=u8::MAX).zip(row.chunks(width).zip(bytes.chunks(width))) {
            for ((&weight, best), winner) in weights.iter().zip(&mut best).zip(&mut winners) {
                (*best, *winner) = if beats(weight, *best) { (weight, layer) } else { (*best, *winner) };
            }
            for (&byte, sole) in bytes.iter().zip(&mut sole) {
                *sole |= if byte == 255 { layer } else { MARKED * u8::from(byte > 0) };
            }
        }
        self.winners.append(&mut winners);
        self.sole.append(&mut sole);
    }

    /// Decides the last row's winners anew, by the sums of groups.
    fn sum_last_winners(&mut self, row: &[f32], groups: &[u8], width: usize) {
        let mut sums = vec![0.0; groups.len()];
        let start = self.winners.len() - width;
        for (column, winner) in self.winners[start..].iter_mut().enumerate() {
            let weights = row.iter().skip(column).step_by(width).copied();
            *winner = winner_of_sums(groups.iter().copied().zip(weights), &mut sums);
        }
    }

    fn push_tile(&mut self, bytes: &[u8], width: usize, layers: usize, left: usize) {
        let row = |y: usize, layer: usize| &bytes[(y * layers + layer) * width..][left..width.min(left + STORED)];
        let has = |&layer: &usize| (0..STORED).any(|y| row(y, layer).iter().fold(0, |any, byte| any | byte) != 0);
        let present: Vec<usize> = (0..layers).filter(has).collect();
        let start = self.weights.len();
        let count = present.len();
        let mut tile = BlendTile { offset: (start / STEP) as u32, count: count as u32, layers: [0; 8] };
        if count > 1 {
            self.weights.resize(start + STORED * STORED * count, 0);
            for (at, &layer) in present.iter().enumerate() {
                for y in 0..STORED {
                    let texels = self.weights[start + y * STORED * count + at..].iter_mut().step_by(count);
                    texels.zip(row(y, layer)).for_each(|(stored, &byte)| *stored = byte);
                }
            }
        }
        let listed = present.iter().map(|&layer| layer as u8 + 1);
        match count {
            ..=8 => tile.layers.iter_mut().zip(listed).for_each(|(stored, layer)| *stored = layer),
            _ => self.weights.extend(listed),
        }
        self.weights.resize(self.weights.len().next_multiple_of(STEP), 0);
        self.tiles.push(tile);
    }
}

/// Rounds each texel's weights to bytes that sum to 255. Rounding the running sum keeps many small layers from drifting.
fn quantize(row: &[f32], width: usize, bytes: &mut [u8]) {
    let mut scale = vec![0.0; width];
    for weights in row.chunks(width) {
        scale.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
    }
    scale.iter_mut().for_each(|sum| *sum = 255.0 / sum.max(1e-30));
    let mut sum = vec![0.0f32; width];
    let mut given = vec![0u8; width];
    for (weights, bytes) in row.chunks(width).zip(bytes.chunks_mut(width)) {
        let texels = sum.iter_mut().zip(&mut given).zip(&scale);
        for ((weight, byte), ((sum, given), scale)) in weights.iter().zip(bytes).zip(texels) {
            *sum += weight;
            // Adding 2^23 rounds to a whole number in the low bits, which vectorizes where a saturating cast does not.
            let total = (*sum * scale + 8_388_608.0).to_bits() as u8;
            (*byte, *given) = (total.wrapping_sub(*given), total);
        }
    }
}

impl TablesBuf {
    /// Starts an alphamap. All its bands must follow, in order, before anything else is added to the winners.
    pub fn start_alphamap(&mut self, size: [u32; 2], first_slot: u32) -> Alphamap {
        Alphamap { winners: self.winners.len() as u64, size, tiles: self.blend_tiles.len() as u32, first_slot }
    }

    /// Appends the next band of the alphamap that was started last.
    pub fn push_band(&mut self, band: &Band) {
        let base = (self.blend_weights.len() / STEP) as u32;
        self.winners.extend_from_slice(&band.winners);
        self.blend_tiles.extend(band.tiles.iter().map(|tile| BlendTile { offset: tile.offset + base, ..*tile }));
        self.blend_weights.extend_from_slice(&band.weights);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn winners_and_weights_read_back_at_every_texel() {
        for layers in [1, 3, 20] {
            let weight = |layer: usize, x: usize, y: usize| ((layer * 7 + x * 3 + y * 5) % 23 + 1) as f32 / 23.0;
            let mut tables = TablesBuf::default();
            let map = tables.start_alphamap([17, 9], 0);
            for band in 0..2 {
                tables.push_band(&Band::encode([17, 9], layers, None, band, |y, row| {
                    row.iter_mut().enumerate().for_each(|(at, out)| *out = weight(at / 17, at % 17, y));
                }));
            }
            for (x, y) in (0..17 * 9).map(|at| (at % 17, at / 17)) {
                let center = [x as f32 + 0.5, y as f32 + 0.5];
                let heaviest = (0..layers).max_by(|&a, &b| weight(a, x, y).total_cmp(&weight(b, x, y))).unwrap();
                assert_eq!(usize::from(map.winner(&tables.view(), center)), heaviest + 1);
                let (sum, mut total) = ((0..layers).map(|layer| weight(layer, x, y)).sum::<f32>(), 0);
                tables.view().blend_at(&map.footprint(center), |layer, found| {
                    let wanted = weight(usize::from(layer) - 1, x, y) / sum * 255.0;
                    assert!((found as f32 / 65536.0 - wanted).abs() <= 1.001);
                    total += found;
                });
                assert_eq!(total, 255 << 16);
            }
        }
    }

    #[test]
    fn the_base_takes_what_is_left_and_later_layers_cover_earlier_ones() {
        let settled = |stacked| {
            let mut weights = [9.0, 0.5, 0.25];
            settle(&mut weights, 1, Some(0), stacked);
            weights
        };
        assert_eq!([settled(false), settled(true)], [[0.25, 0.5, 0.25], [0.375, 0.375, 0.25]]);
    }
}
