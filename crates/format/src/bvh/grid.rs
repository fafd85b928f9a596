//! Entry grids: a way into a large BVH that passes over its upper levels.
//!
//! Seen from above, the BVH is cut into cells. Each cell has a subtree with the part of every item that reaches into it, and
//! the upper levels are built over those. A small query starts at the subtrees of its cells, and a large one at the root.

use super::{Bounds, Bvh, BvhBuf, Node};
use crate::sorting::sort_by;
use crate::tables::tail;
use crate::{NONE, level_axes};

/// A BVH with fewer items is shallow enough without a grid.
const FEWEST_ITEMS: usize = 65;
/// A grid is the finest whose nodes and cells take about this many bytes an item at most. A plain BVH takes about 20.
const BYTES_PER_ITEM: usize = 38;
/// What a small BVH may take beyond that.
const SPARE_BYTES: usize = 16 << 10;
/// The most cells along a side.
const MAX_SIDE: f32 = 2048.0;
/// A cell's items reach this share of a cell beyond it, which covers the rounding of a query's cell.
const CELL_MARGIN: f32 = 1.0 / 512.0;
/// The words of a grid before its roots.
const HEADER: usize = 7;

/// How the level axes map to cells. The outer cells have all that lies beyond them.
#[derive(Clone, Copy)]
pub struct EntryGrid<'a> {
    /// The second level axis. The first is x.
    pub along: usize,
    /// The grid's corner.
    pub low: [f32; 2],
    /// Cells to a unit.
    pub scale: [f32; 2],
    /// Columns and rows.
    pub size: [u32; 2],
    /// Each cell's root or [`NONE`], row after row.
    pub roots: &'a [u32],
    /// The root of the whole BVH.
    pub root: u32,
}

impl<'a> EntryGrid<'a> {
    /// A BVH's grid. One that has none gets a single cell.
    #[inline(always)]
    pub fn of(bvh: &'a Bvh, grids: &'a [u32]) -> Self {
        let words = tail(grids, u64::from(bvh.grid).wrapping_sub(1));
        let Some((&[along, x, y, per_x, per_y, columns, rows], roots)) = words.split_first_chunk::<HEADER>() else {
            let roots = std::slice::from_ref(&bvh.root);
            return Self { along: 2, low: [0.0; 2], scale: [0.0; 2], size: [1; 2], roots, root: bvh.root };
        };
        Self {
            along: if along == 1 { 1 } else { 2 },
            low: [f32::from_bits(x), f32::from_bits(y)],
            scale: [f32::from_bits(per_x), f32::from_bits(per_y)],
            size: [columns.clamp(1, MAX_SIDE as u32), rows.clamp(1, MAX_SIDE as u32)],
            roots,
            root: bvh.root,
        }
    }

    /// The first and the last column under a box, and likewise rows.
    #[inline(always)]
    fn cells_under(&self, bounds: &Bounds, margin: f32) -> [[u32; 2]; 2] {
        let cell = |i: usize, at: f32, margin: f32| {
            (((at - self.low[i]) * self.scale[i] + margin) as u32).min(self.size[i] - 1)
        };
        [
            [cell(0, bounds.min[0], -margin), cell(0, bounds.max[0], margin)],
            [cell(1, bounds.min[self.along], -margin), cell(1, bounds.max[self.along], margin)],
        ]
    }

    /// The roots, or [`NONE`]s, under which are all the items that a box touches.
    #[inline(always)]
    pub fn roots_under(&self, query: &Bounds) -> [u32; 4] {
        let [[left, right], [top, bottom]] = self.cells_under(query, 0.0);
        if right > left + 1 || bottom > top + 1 {
            return [self.root, NONE, NONE, NONE];
        }
        let root = |column: u32, row: u32, is_new: bool| match is_new {
            true => self.roots.get((row * self.size[0] + column) as usize).copied().unwrap_or(NONE),
            false => NONE,
        };
        let [is_wide, is_tall] = [right != left, bottom != top];
        [
            root(left, top, true),
            root(right, top, is_wide),
            root(left, bottom, is_tall),
            root(right, bottom, is_wide & is_tall),
        ]
    }

    /// About so many square cells over an area, with no roots yet.
    fn over([low, high]: [[f32; 2]; 2], along: usize, cells: usize) -> Self {
        let [width, depth] = [0, 1].map(|i| (high[i] - low[i]).clamp(1e-12, 1e18));
        let side = (width * depth / cells as f32).sqrt();
        let size = [width, depth].map(|length| (length / side).round().clamp(1.0, MAX_SIDE.min(cells as f32)));
        let scale = [size[0] / width, size[1] / depth];
        Self { along, low, scale, size: size.map(|side| side as u32), roots: &[], root: NONE }
    }

    fn cell_count(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// The cells that an item with this box is in.
    fn cells_of(&self, bounds: &Bounds) -> impl Iterator<Item = usize> {
        let [[left, right], [top, bottom]] = self.cells_under(bounds, CELL_MARGIN / 2.0);
        let columns = self.size[0];
        (top..bottom + 1).flat_map(move |row| (left..right + 1).map(move |column| (row * columns + column) as usize))
    }

    /// All that is in a cell, and its margin.
    fn region(&self, cell: usize) -> Bounds {
        let mut min = [f64::MIN; 3];
        let mut max = [f64::MAX; 3];
        let columns = self.size[0] as usize;
        for (i, (axis, at)) in [(0, cell % columns), (self.along, cell / columns)].into_iter().enumerate() {
            let edge = |cells: f64| f64::from(self.low[i]) + cells / f64::from(self.scale[i]);
            if at > 0 {
                min[axis] = edge(at as f64 - f64::from(CELL_MARGIN));
            }
            if at + 1 < self.size[i] as usize {
                max[axis] = edge((at + 1) as f64 + f64::from(CELL_MARGIN));
            }
        }
        Bounds::around(min, max)
    }

    /// How many items each cell has, unless the BVH would then take more than `bytes`.
    fn counts_within(&self, boxes: &[Bounds], bytes: usize) -> Option<Vec<u32>> {
        let mut counts = vec![0u32; self.cell_count()];
        let mut pieces_left = bytes / (size_of::<Node>() / 8);
        for cell in boxes.iter().flat_map(|bounds| self.cells_of(bounds)) {
            counts[cell] += 1;
            pieces_left = pieces_left.checked_sub(1)?;
        }
        // A subtree has a node for each seven items, and takes a seventh of a node in the upper levels.
        let sevenths = |count: &u32| match count {
            0 => 0,
            1..=8 => 8,
            _ => (count.div_ceil(7) as usize + 1) * 7 + 1,
        };
        let nodes = counts.iter().map(sevenths).sum::<usize>() / 7;
        (nodes * size_of::<Node>() + counts.len() * 4 <= bytes).then_some(counts)
    }
}

/// The tables that BVHs are appended to.
#[derive(Default)]
pub struct BvhTables {
    /// The nodes of every BVH.
    pub nodes: Vec<Node>,
    /// Their entry grids.
    pub grids: Vec<u32>,
}

impl BvhTables {
    /// Appends a BVH over finite boxes, with an entry grid if it is large enough to gain by one. `item` renumbers them.
    pub fn push_boxes(&mut self, boxes: &[Bounds], up: usize, item: impl Fn(u32) -> u32) -> Bvh {
        self.push_shapes(boxes, up, |_, region| *region, |index| (item(index), 0))
    }

    /// As [`BvhTables::push_boxes`], for shapes that do not fill their boxes. `clip` gives the box, perhaps empty, of the part
    /// of one that is in a region of its box. `item` gives each one's owner too.
    pub fn push_shapes(
        &mut self,
        boxes: &[Bounds],
        up: usize,
        clip: impl Fn(u32, &Bounds) -> Bounds,
        item: impl Fn(u32) -> (u32, u32),
    ) -> Bvh {
        let Some((grid, counts)) = choose(boxes, level_axes(up)[1]) else {
            return BvhBuf::build(boxes).append_owned(&mut self.nodes, item);
        };
        let mut cells = Vec::with_capacity(counts.len());
        let by_cell = sort_by_cell(&grid, boxes, &counts);
        let mut rest = &by_cell[..];
        for (cell, &count) in counts.iter().enumerate() {
            let (inside, later) = rest.split_at(count as usize);
            rest = later;
            let region = grid.region(cell);
            let part = |&index: &u32| {
                let whole = boxes[index as usize];
                match whole.within(&region) {
                    part if part == whole || part == Bounds::EMPTY => (part, index),
                    part => (clip(index, &part), index),
                }
            };
            cells.push(BvhBuf::numbered(inside.iter().map(part)).append_owned(&mut self.nodes, &item));
        }
        let whole = BvhBuf::append_over(cells.iter().map(|cell| (cell.bounds, cell.root)), &mut self.nodes);
        let start = self.grids.len() as u32;
        self.grids.push(grid.along as u32);
        self.grids.extend(grid.low.into_iter().chain(grid.scale).map(f32::to_bits));
        self.grids.extend(grid.size);
        self.grids.extend(cells.iter().map(|cell| cell.root));
        Bvh { grid: start + 1, ..whole }
    }
}

/// The finest grid that is within the budget, and how many items each of its cells has.
fn choose(boxes: &[Bounds], along: usize) -> Option<(EntryGrid<'static>, Vec<u32>)> {
    if boxes.len() < FEWEST_ITEMS {
        return None;
    }
    let area = busy_area(boxes, along);
    let mut cells = boxes.len();
    while cells >= 4 {
        let grid = EntryGrid::over(area, along, cells);
        if let Some(counts) = grid.counts_within(boxes, boxes.len() * BYTES_PER_ITEM + SPARE_BYTES) {
            return Some((grid, counts));
        }
        cells /= 2;
    }
    None
}

/// The corners, along the level axes, of where nearly all the items are. A few strays do not stretch it.
fn busy_area(boxes: &[Bounds], along: usize) -> [[f32; 2]; 2] {
    let [across, along] = [0, along].map(|axis| {
        let sample = boxes.iter().step_by(boxes.len().div_ceil(4096));
        let mut centers: Vec<f32> = sample.map(|bounds| bounds.min[axis].midpoint(bounds.max[axis])).collect();
        sort_by(&mut centers, f32::total_cmp);
        let strays = centers.len() / 100;
        let [low, high] = [centers[strays], centers[centers.len() - 1 - strays]];
        let spare = (high - low) / 32.0;
        [low - spare, high + spare]
    });
    [[across[0], along[0]], [across[1], along[1]]]
}

/// The indices of each cell's items, cell after cell.
fn sort_by_cell(grid: &EntryGrid, boxes: &[Bounds], counts: &[u32]) -> Vec<u32> {
    let mut total = 0;
    let mut next = Vec::with_capacity(counts.len());
    for &count in counts {
        next.push(total);
        total += count as usize;
    }
    let mut sorted = vec![0; total];
    for (index, bounds) in (0..).zip(boxes) {
        for cell in grid.cells_of(bounds) {
            sorted[next[cell]] = index;
            next[cell] += 1;
        }
    }
    sorted
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tables::Tables;

    #[test]
    fn queries_of_every_size_find_through_the_grid_what_they_touch() {
        let small = (0..3000u32).map(|i| [i * 7919 % 101, i * 31 % 17, i * 104_729 % 53].map(|v| v as f32));
        let mut boxes: Vec<Bounds> = small.map(|corner| Bounds::near(corner, [0.4; 3])).collect();
        boxes.push(Bounds { min: [-1e5, 3.0, -1e5], max: [1e5, 3.0, 1e5] });
        boxes.push(Bounds::near([3e6, 0.0, 0.0], [1.0; 3]));
        let mut built = BvhTables::default();
        let bvh = built.push_boxes(&boxes, 1, |item| item);
        assert!(EntryGrid::of(&bvh, &built.grids).cell_count() > 100);
        assert!(built.nodes.len() * size_of::<Node>() < boxes.len() * 50);

        let tables = Tables { nodes: &built.nodes, entry_grids: &built.grids, ..Tables::default() };
        let centers = (0..400).map(|i| [i as f32 * 0.37 - 20.0, (i % 19) as f32, (i * 13 % 70) as f32 - 8.5]);
        for (center, half) in centers.chain([[3e6, 0.0, 0.0]]).zip([0.0, 0.6, 2.0, 30.0].into_iter().cycle()) {
            let query = Bounds::near(center, [half; 3]);
            let mut found = vec![false; boxes.len()];
            tables.visit(&bvh, &query, |item| found[item as usize] = true);
            assert!(boxes.iter().zip(&found).all(|(bounds, &found)| found || !bounds.touches(&query)), "{query:?}");
            assert!(half > 2.0 || found.iter().filter(|&&found| found).count() < 50, "{query:?}");
        }
    }
}
