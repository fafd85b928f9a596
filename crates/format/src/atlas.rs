//! Atlases: rectangles of one texture, with a grid over them so that a lookup tries only a few.

use bytemuck::{Pod, Zeroable};

use crate::slot::Line;
use crate::tables::{Span, Tables, TablesBuf};

/// A rectangle that spans more cells is not sure to be one region, which bounds the bake's work for each triangle.
const MAX_CELLS_TRIED: u32 = 256;

/// A rectangle of a texture that is one surface.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Region {
    /// Left, top, right and bottom, all included.
    pub rect: [f32; 4],
    /// Its surface.
    pub surface: u32,
    /// The slot of the region alone.
    pub slot: u32,
    /// Where it was written.
    pub line: Line,
}

impl Region {
    fn holds(&self, [left, top, right, bottom]: [f32; 4]) -> bool {
        self.rect[0] <= left && self.rect[1] <= top && right <= self.rect[2] && bottom <= self.rect[3]
    }

    fn touches(&self, [left, top, right, bottom]: [f32; 4]) -> bool {
        self.holds([right, bottom, left, top])
    }
}

/// The regions of one texture.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Atlas {
    /// Its first cell. Each lists the regions that touch it, in order, up to the first that covers it.
    pub cells: u32,
    /// Cells along each side: a power of two, so that their borders are exact.
    pub side: u32,
}

impl Atlas {
    fn cell(&self, coordinate: f32) -> u32 {
        ((coordinate * self.side as f32) as u32).min(self.side.wrapping_sub(1))
    }

    fn listed<'a>(&self, tables: &Tables<'a>, column: u32, row: u32) -> impl Iterator<Item = (u32, &'a Region)> {
        let cell = self.cells.wrapping_add(row.wrapping_mul(self.side)).wrapping_add(column);
        let entries = tables.atlas_cells.get(cell as usize).map_or(&[][..], |span| span.of(tables.atlas_entries));
        let regions = tables.regions;
        entries.iter().filter_map(move |&index| Some((index, regions.get(index as usize)?)))
    }

    /// The first region that holds a point of the image, and its index.
    #[inline]
    pub fn region_at<'a>(&self, tables: &Tables<'a>, [u, v]: [f32; 2]) -> Option<(u32, &'a Region)> {
        self.listed(tables, self.cell(u), self.cell(v)).find(|(_, region)| region.holds([u, v, u, v]))
    }

    /// What [`Atlas::region_at`] finds everywhere in `rect`, if that is surely one region or none.
    pub fn sole_region(&self, tables: &Tables, rect: [f32; 4]) -> Option<Option<u32>> {
        let found = self.region_at(tables, [rect[0], rect[1]]);
        let index = found.map(|(index, _)| index);
        let is_first = |column: u32, row: u32| {
            let first = self.listed(tables, column, row).find(|(_, region)| region.touches(rect));
            first.map(|(index, _)| index) == index
        };
        let [left, top, right, bottom] = rect.map(|coordinate| self.cell(coordinate));
        let sole = (right + 1).saturating_sub(left) * (bottom + 1).saturating_sub(top) <= MAX_CELLS_TRIED
            && found.is_none_or(|(_, region)| region.holds(rect))
            && (top..=bottom).all(|row| (left..=right).all(|column| is_first(column, row)));
        sole.then_some(index)
    }
}

impl TablesBuf {
    /// Appends an atlas of `regions`, which are indices in order of priority, and gives its index.
    pub fn push_atlas(&mut self, regions: &[u32]) -> u32 {
        let side = (regions.len().isqrt() * 2).next_power_of_two().min(256);
        let atlas = Atlas { cells: self.atlas_cells.len() as u32, side: side as u32 };
        let mut cells = vec![(Vec::new(), false); side * side];
        for &index in regions {
            let region = &self.regions[index as usize];
            let [left, top, right, bottom] = region.rect.map(|coordinate| atlas.cell(coordinate) as usize);
            for (row, column) in (top..=bottom).flat_map(|row| (left..=right).map(move |column| (row, column))) {
                let (listed, covered) = &mut cells[row * side + column];
                if !*covered {
                    listed.push(index);
                    *covered = region.holds([column, row, column + 1, row + 1].map(|edge| edge as f32 / side as f32));
                }
            }
        }
        for (listed, _) in cells {
            self.atlas_cells.push(Span::push(&mut self.atlas_entries, &listed));
        }
        self.atlases.push(atlas);
        self.atlases.len() as u32 - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_region_wins_and_only_whole_rectangles_are_sole() {
        let mut buf = TablesBuf::default();
        for rect in [[0.4, 0.4, 0.45, 0.45], [0.0, 0.0, 0.5, 0.5], [0.5, 0.0, 1.0, 0.5]] {
            buf.regions.push(Region { rect, ..Region::zeroed() });
        }
        buf.push_atlas(&[0, 1, 2]);
        let tables = buf.view();
        let atlas = buf.atlases[0];
        let at = |uv| atlas.region_at(&tables, uv).map(|found| found.0);
        assert_eq!([[0.42; 2], [0.5; 2], [1.0, 0.0], [0.2, 0.7]].map(at), [Some(0), Some(1), Some(2), None]);
        let rects = [[0.0, 0.0, 0.3, 0.5], [0.0, 0.0, 0.5, 0.5], [0.0, 0.6, 1.0, 1.0], [0.6, 0.4, 0.7, 0.6]];
        assert_eq!(rects.map(|rect| atlas.sole_region(&tables, rect)), [Some(Some(1)), None, Some(None), None]);
    }
}
