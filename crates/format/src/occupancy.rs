//! An occupancy grid: a coarse bitmap, seen from above, of where a volume or an overlay may be.
//!
//! One bit tells most hits that none is near, so that they never touch a BVH.

use bytemuck::{Pod, Zeroable};

use crate::bvh::Bounds;
use crate::level_axes;

/// A square grid over the two level axes. Its bits are kept beside it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Occupancy {
    /// The grid's corner. Positions outside the grid read its edge.
    pub low: [f32; 2],
    /// Cells to a unit.
    pub scale: [f32; 2],
    /// Cells along a side: a multiple of 32, or 0 if nothing is occupied.
    pub side: u32,
}

impl Occupancy {
    /// Nothing is anywhere.
    pub const EMPTY: Self = Self { low: [0.0; 2], scale: [0.0; 2], side: 0 };

    /// A grid of `side` cells over `bounds`, with two spare cells all round.
    pub fn over(bounds: &Bounds, up: usize, side: u32) -> Self {
        let axes = level_axes(up);
        let scale = axes.map(|axis| (side - 4) as f32 / (bounds.max[axis] - bounds.min[axis]).max(1e-3));
        let low = [0, 1].map(|i| bounds.min[axes[i]] - 2.0 / scale[i]);
        Self { low, scale, side }
    }

    /// How many words its bits take.
    pub fn words(&self) -> usize {
        (self.side * self.side / 32) as usize
    }

    /// The occupancy of `boxes`.
    pub fn of(boxes: &[Bounds], up: usize) -> (Self, Vec<u32>) {
        if boxes.is_empty() {
            return (Self::EMPTY, Vec::new());
        }
        // From 8 KiB, which stays in the first-level cache, to 128 KiB for thousands of boxes.
        let side = (boxes.len().isqrt() as u32 * 32).next_power_of_two().clamp(256, 1024);
        let occupancy = Self::over(&boxes.iter().fold(Bounds::EMPTY, |all, one| all.join(one)), up, side);
        let mut bits = vec![0; occupancy.words()];
        boxes.iter().for_each(|bounds| occupancy.mark(&mut bits, bounds, up));
        (occupancy, bits)
    }

    #[inline(always)]
    fn cell(&self, i: usize, value: f32) -> u32 {
        (((value - self.low[i]) * self.scale[i]) as u32).min(self.side.wrapping_sub(1))
    }

    /// The first and the last column under a box, and likewise rows.
    #[inline(always)]
    pub fn cells_under(&self, bounds: &Bounds, up: usize) -> [[u32; 2]; 2] {
        let [across, along] = level_axes(up);
        [
            [self.cell(0, bounds.min[across]), self.cell(0, bounds.max[across])],
            [self.cell(1, bounds.min[along]), self.cell(1, bounds.max[along])],
        ]
    }

    /// Sets the bits under a box.
    pub fn mark(&self, bits: &mut [u32], bounds: &Bounds, up: usize) {
        let [[left, right], [top, bottom]] = self.cells_under(bounds, up);
        for row in top..=bottom {
            for word in left / 32..=right / 32 {
                let from = left.saturating_sub(word * 32);
                let to = (right - word * 32).min(31);
                bits[(row * self.side / 32 + word) as usize] |= (u32::MAX << from) & (u32::MAX >> (31 - to));
            }
        }
    }

    /// Whether a point, given along the two level axes, may be under a box.
    #[inline(always)]
    pub fn is_occupied(&self, bits: &[u32], point: [f32; 2]) -> bool {
        let bit = self.cell(1, point[1]).wrapping_mul(self.side).wrapping_add(self.cell(0, point[0]));
        bits.get(bit as usize / 32).is_some_and(|word| word >> (bit % 32) & 1 != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_are_covered_to_their_edges_and_the_rest_is_not() {
        let boxes = [Bounds { min: [0.0; 3], max: [40.0, 1.0, 2.0] }, Bounds { min: [99.0; 3], max: [100.0; 3] }];
        let (occupancy, bits) = Occupancy::of(&boxes, 1);
        assert!(
            [[0.0, 0.0], [40.0, 2.0], [17.0, 1.0], [100.0; 2]].iter().all(|&point| occupancy.is_occupied(&bits, point))
        );
        assert!(
            ![[41.0, 1.0], [-9.0, 1.0], [50.0; 2], [1e9; 2]].iter().any(|&point| occupancy.is_occupied(&bits, point))
        );
    }
}
