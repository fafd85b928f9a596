//! Which patches reach into each cell of a grid, seen from above. It spares most hits the patches' BVH.

use underfoot_format::NONE;
use underfoot_format::bvh::Bounds;
use underfoot_format::occupancy::Occupancy;

/// The most patches that a cell lists.
pub(crate) const PER_CELL: usize = 4;
/// In every place of a cell that has had too many patches to list.
const CROWDED: u32 = NONE - 1;
/// The most cells along a side: 1 MiB.
const MAX_SIDE: u32 = 256;

#[derive(Clone)]
pub(super) struct PatchCells {
    grid: Occupancy,
    up: usize,
    /// Indices of patches, or [`NONE`].
    cells: Vec<[u32; PER_CELL]>,
}

impl PatchCells {
    /// With no cells yet.
    pub fn new(up: usize) -> Self {
        Self { grid: Occupancy::EMPTY, up, cells: Vec::new() }
    }

    /// Makes it an empty grid that suits so many patches in `extent`.
    pub fn reset(&mut self, extent: &Bounds, patches: usize) {
        let side = Self::side_for(patches);
        self.grid = Occupancy::over(extent, self.up, side);
        self.cells.clear();
        self.cells.resize((side * side) as usize, [NONE; PER_CELL]);
    }

    fn side_for(patches: usize) -> u32 {
        (patches.isqrt() as u32 * 2).next_power_of_two().clamp(16, MAX_SIDE)
    }

    pub fn is_too_coarse_for(&self, patches: usize) -> bool {
        self.grid.side < Self::side_for(patches)
    }

    pub fn insert(&mut self, bounds: &Bounds, patch: u32) {
        self.change_under(bounds, |cell| match cell.iter_mut().find(|place| **place == NONE) {
            Some(free) => *free = patch,
            None => *cell = [CROWDED; PER_CELL],
        });
    }

    pub fn remove(&mut self, bounds: &Bounds, patch: u32) {
        self.change_under(bounds, |cell| *cell = cell.map(|place| if place == patch { NONE } else { place }));
    }

    fn change_under(&mut self, bounds: &Bounds, mut change: impl FnMut(&mut [u32; PER_CELL])) {
        let [[left, right], [top, bottom]] = self.grid.cells_under(bounds, self.up);
        // A damaged pack's mesh may have a box that is inside out.
        if left > right {
            return;
        }
        for row in top..=bottom {
            let start = (row * self.grid.side) as usize;
            self.cells[start + left as usize..=start + right as usize].iter_mut().for_each(&mut change);
        }
    }

    /// The patches and [`NONE`]s of the cell that a box is in, unless it is in several or that one is crowded.
    #[inline(always)]
    pub fn at(&self, bounds: &Bounds) -> Option<&[u32; PER_CELL]> {
        let [[left, right], [top, bottom]] = self.grid.cells_under(bounds, self.up);
        let cell = self.cells.get((top * self.grid.side + left) as usize)?;
        ((left == right) & (top == bottom) & (cell[0] != CROWDED)).then_some(cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_that_is_inside_out_is_in_no_cell() {
        let mut cells = PatchCells::new(1);
        cells.reset(&Bounds::of(&[[0.0; 3], [16.0; 3]]), 1);
        cells.insert(&Bounds { min: [12.0, 0.0, 2.0], max: [3.0, 1.0, 9.0] }, 7);
        cells.insert(&Bounds { min: [2.0, 0.0, 12.0], max: [9.0, 1.0, 3.0] }, 7);
        assert!(cells.cells.iter().all(|cell| *cell == [NONE; PER_CELL]));
    }
}
