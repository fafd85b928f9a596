//! Finds the highest point under each sample of a grid, with a depth buffer.

use std::ops::Range;

use glam::{DAffine3, DMat4, DVec3, Vec3};
use rayon::prelude::*;
use underfoot::{Collider, ColliderInfo, ColliderKind, NO_TRIANGLE, World};

use super::framing::Box3;
use super::grid::Grid;
use crate::terrain;

/// Heights that differ by less than this part of their collider's coordinates are level, and the first of them wins, as
/// it does for a hit. It is about two rounding errors in single precision.
const LEVEL: f64 = 2.5e-7;

/// A collider that a hit can find.
#[derive(Clone, Copy)]
pub(crate) struct Solid<'a> {
    pub collider: Collider,
    pub info: ColliderInfo<'a>,
    pub bounds: Box3,
}

impl<'a> Solid<'a> {
    pub fn of(world: &'a World, collider: Collider) -> Option<Self> {
        let info = world.collider_info(collider).filter(ColliderInfo::is_solid)?;
        let [min, max] = info.bounds()?.map(|corner| Vec3::from(corner).as_dvec3());
        (min.is_finite() && max.is_finite()).then_some(Self { collider, info, bounds: Box3 { min, max } })
    }

    pub fn is_terrain(&self) -> bool {
        self.info.kind() == ColliderKind::Terrain
    }

    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> + use<'a> {
        world_triangles(self.info)
    }
}

/// A mesh's triangles in the world. Their fronts stay their fronts under a mirroring transform.
pub(crate) fn world_triangles(info: ColliderInfo<'_>) -> impl Iterator<Item = [DVec3; 3]> {
    let transform = DAffine3::from_mat4(DMat4::from_cols_array(&info.transform().to_matrix_f64()));
    let order = if transform.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    let triangles = info.triangles().iter();
    triangles.map(move |corners| order.map(|at| transform.transform_point3(Vec3::from(corners[at]).as_dvec3())))
}

/// What is taken away before looking down.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    /// All above this height.
    pub top: f64,
    /// Whether to mark where triangles pass through that height.
    pub is_section: bool,
    /// All triangles that face down.
    pub front_faces: bool,
}

impl Cut {
    pub const NONE: Self = Self { top: f64::INFINITY, is_section: false, front_faces: false };
}

/// The highest point under a sample.
#[derive(Clone, Copy)]
pub(crate) struct Top {
    /// Minus infinity where there is none.
    pub height: f32,
    /// An index into the list of solids.
    pub solid: u32,
    pub triangle: u32,
    /// Whether a wall passes through the ceiling here.
    pub is_wall: bool,
}

impl Top {
    const NONE: Self = Self { height: f32::NEG_INFINITY, solid: u32::MAX, triangle: NO_TRIANGLE, is_wall: false };

    pub fn exists(&self) -> bool {
        self.solid != u32::MAX
    }
}

/// A [`Top`] for each sample, row by row.
pub(crate) fn tops(solids: &[Solid], grid: &Grid, cut: Cut) -> Vec<Top> {
    tops_under(&[], solids, grid, cut)
}

/// As [`tops`], of what lies under earlier ones, if there are any.
pub(crate) fn tops_under(over: &[Top], solids: &[Solid], grid: &Grid, cut: Cut) -> Vec<Top> {
    let mut tops = vec![Top::NONE; grid.width * grid.height];
    // Each band reads every triangle of the colliders that reach it, so there are few.
    let rows = grid.height.div_ceil(rayon::current_num_threads());
    tops.par_chunks_mut(rows * grid.width).enumerate().for_each(|(index, tops)| {
        let rows = index * rows..index * rows + tops.len() / grid.width;
        let mut band = Band { tops, over, rows, grid, cut, slack: 0.0 };
        (0..).zip(solids).for_each(|(index, solid)| band.draw(index, solid));
    });
    tops
}

struct Band<'a> {
    tops: &'a mut [Top],
    /// For the whole grid, or empty.
    over: &'a [Top],
    rows: Range<usize>,
    grid: &'a Grid,
    cut: Cut,
    /// [`LEVEL`] in world units, for the solid that is being drawn.
    slack: f64,
}

/// The samples of `within` whose middles are from `a` to `b`, in either order.
fn between(a: f64, b: f64, within: &Range<usize>) -> Range<usize> {
    // Two triangles that round their shared edge apart must not leave a gap.
    const OVERLAP: f64 = 1e-6;
    let first = (a.min(b) - 0.5 - OVERLAP).ceil() as usize;
    let end = (a.max(b) + 0.5 + OVERLAP) as usize;
    first.max(within.start)..end.min(within.end)
}

impl Band<'_> {
    fn draw(&mut self, index: u32, solid: &Solid) {
        let grid = self.grid;
        let [min, max] = [solid.bounds.min, solid.bounds.max].map(|corner| grid.project(corner));
        let columns = between(min.x, max.x, &(0..grid.width));
        let rows = between(min.y, max.y, &self.rows);
        // A wall has no breadth, and may stand between the samples.
        let is_cut = self.cut.is_section && (min.z..=max.z).contains(&self.cut.top);
        self.slack = solid.bounds.min.abs().max(solid.bounds.max.abs()).max_element() * LEVEL;
        if min.z > self.cut.top + self.slack || (!is_cut && (columns.is_empty() || rows.is_empty())) {
            return;
        }
        if solid.is_terrain() {
            for (row, column) in rows.flat_map(|row| columns.clone().map(move |column| (row, column))) {
                if let Some(ground) = terrain::ground_in_line(&solid.info, grid.position(column, row, 0.0), grid.up) {
                    self.raise(column, row, ground[grid.up].into(), [index, NO_TRIANGLE]);
                }
            }
        }
        for (triangle, corners) in (0..).zip(solid.triangles()) {
            let [a, b, c] = corners;
            let projected = corners.map(|corner| grid.project(corner));
            if !self.cut.front_faces || (b - a).cross(c - a)[grid.up] > 0.0 {
                self.fill(projected, [index, triangle]);
            }
            if is_cut {
                self.section(projected);
            }
        }
    }

    /// Row by row, so that a long sliver costs its own samples and not those of its box.
    fn fill(&mut self, [a, b, c]: [DVec3; 3], owner: [u32; 2]) {
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let normal = (b - a).cross(c - a);
        if normal.z == 0.0 || between(min.x, max.x, &(0..self.grid.width)).is_empty() {
            return;
        }
        let slope = -normal.truncate() / normal.z;
        for row in between(min.y, max.y, &self.rows) {
            let y = (row as f64 + 0.5).max(min.y).min(max.y);
            let mut left = f64::INFINITY;
            let mut right = f64::NEG_INFINITY;
            for (p, q) in [(a, b), (b, c), (c, a)] {
                if p.y != q.y && p.y.min(q.y) <= y && y <= p.y.max(q.y) {
                    let x = p.x + (q.x - p.x) * (y - p.y) / (q.y - p.y);
                    left = left.min(x);
                    right = right.max(x);
                }
            }
            if left > right {
                continue;
            }
            for column in between(left, right, &(0..self.grid.width)) {
                let height = a.z + slope.x * (column as f64 + 0.5 - a.x) + slope.y * (y - a.y);
                self.raise(column, row, height.max(min.z).min(max.z), owner);
            }
        }
    }

    fn raise(&mut self, column: usize, row: usize, height: f64, [solid, triangle]: [u32; 2]) {
        let top = &mut self.tops[(row - self.rows.start) * self.grid.width + column];
        let is_under = |over: &Top| height < f64::from(over.height) - self.slack;
        if height > f64::from(top.height) + self.slack
            && height <= self.cut.top + self.slack
            && self.over.get(row * self.grid.width + column).is_none_or(is_under)
        {
            *top = Top { height: height as f32, solid, triangle, ..*top };
        }
    }

    /// Marks the line along which a triangle passes through the ceiling, a pixel and a half wide.
    fn section(&mut self, [a, b, c]: [DVec3; 3]) {
        let top = self.cut.top;
        let crossing = [(a, b), (b, c), (c, a)].into_iter().filter(|(p, q)| (p.z > top) != (q.z > top));
        let mut ends = crossing.map(|(p, q)| p.lerp(q, (top - p.z) / (q.z - p.z)));
        let (Some(p), Some(q)) = (ends.next(), ends.next()) else { return };
        let half = self.grid.supersampling as f64 * 0.75;
        for row in between(p.y.min(q.y) - half, p.y.max(q.y) + half, &self.rows) {
            let x_at = |y: f64| p.x + (q.x - p.x) * ((y - p.y) / (q.y - p.y)).clamp(0.0, 1.0);
            let [from, to] = if p.y == q.y { [p.x, q.x] } else { [-half, half].map(|by| x_at(row as f64 + 0.5 + by)) };
            for column in between(from.min(to) - half, from.max(to) + half, &(0..self.grid.width)) {
                self.tops[(row - self.rows.start) * self.grid.width + column].is_wall = true;
            }
        }
    }
}
