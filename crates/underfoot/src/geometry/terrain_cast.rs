//! Where a ray meets a terrain's bilinear ground.
//!
//! Within a cell, the ray's height over the ground is a quadratic of the distance along it. Two cells share one figure for its
//! height over the edge between them, so it cannot slip between them.

use underfoot_format::index::GRAZING;

use super::Geometry;
use super::cast::Ray;
use super::height_field::Relief;
use super::measure::Measured;
use super::steep_cast::STEEPEST;
use super::vector::along;
use crate::prefetch::prefetch;

/// A stretch of the ray that crosses no more cells than this goes through them one by one. A longer one asks the pyramid.
const FEW_CELLS: usize = 6;
/// A ray that lies in the ground is followed for this many steps, which cross the largest terrain.
const MOST_STEPS: usize = 1 << 17;

/// A ray in a terrain's coordinates.
struct Crossing<'a> {
    relief: &'a Relief<'a>,
    start: [f64; 3],
    direction: [f64; 3],
    /// A height over the ground that is within this of zero is on it.
    rounding: f64,
    /// The ground reaches this far into a hole, along its columns and along its rows.
    margin: [f64; 2],
}

impl Geometry {
    /// Where a ray first meets a terrain.
    #[inline]
    pub(super) fn cast_on_terrain(&self, relief: &Relief, ray: &Ray) -> Measured<f32> {
        let (steep, is_settled) = self.cast_steeply(relief, ray.start, ray.direction, ray.length);
        self.settle_on_terrain(relief, ray, steep, is_settled)
    }

    /// What [`Geometry::cast_steeply`] has found, if that settles it.
    #[inline(always)]
    pub(super) fn settle_on_terrain(
        &self,
        relief: &Relief,
        ray: &Ray,
        steep: Measured<f32>,
        is_settled: bool,
    ) -> Measured<f32> {
        let is_in_hole = || {
            let [x, y, _] = relief.point(along(ray.start, ray.direction, steep.distance));
            !steep.distance.is_nan() && relief.has_hole_at([x, y])
        };
        if is_settled && !(relief.terrain.has_holes() && is_in_hole()) {
            return steep;
        }
        self.cast_any_way(relief, ray, None).unwrap_or(Measured::NOWHERE)
    }

    /// Where a ray meets a terrain again, once it has come clear of the ground that it `last` met.
    pub(super) fn cast_on_past(&self, relief: &Relief, ray: &Ray, last: Measured<f32>) -> Measured<f32> {
        self.cast_any_way(relief, ray, Some(last)).unwrap_or(Measured::NOWHERE)
    }

    #[inline(never)]
    fn cast_any_way(&self, relief: &Relief, ray: &Ray, last: Option<Measured<f32>>) -> Option<Measured<f32>> {
        let rounding = relief.rounding(self.magnitude(ray.start));
        let start = relief.point(ray.start);
        let direction = relief.vector(ray.direction);
        let crossing = Crossing {
            relief,
            start,
            direction,
            rounding: rounding[2] + f64::from(ray.length.min(1e3) * f32::EPSILON),
            margin: [rounding[0], rounding[1]],
        };

        // The terrain is taken to be wider by its rounding, so that nothing slips between tiles.
        let mut stretch = [0.0, f64::from(ray.length)];
        let cells = relief.field.cells();
        for axis in 0..2 {
            let edges = [-rounding[axis], cells[axis] as f64 * relief.cell[axis] + rounding[axis]];
            let end = start[axis] + direction[axis] * stretch[1];
            if start[axis].max(end) < edges[0] || start[axis].min(end) > edges[1] {
                return None;
            }
            if start[axis].min(end) < edges[0] || start[axis].max(end) > edges[1] {
                let [a, b] = edges.map(|edge| (edge - start[axis]) / direction[axis]);
                stretch = [stretch[0].max(a.min(b)), stretch[1].min(a.max(b))];
            }
        }
        if let Some(last) = last {
            stretch[0] = stretch[0].max(crossing.clear_of(last, stretch[1])?);
        }
        if stretch[0] > stretch[1] {
            return None;
        }
        let distance = crossing.search(stretch, 0)? as f32;
        let rounding = (rounding[2] as f32 / ray.direction[self.up()].abs()).min(rounding[2] as f32 * GRAZING);
        Some(Measured::in_line(distance, rounding))
    }
}

impl Relief<'_> {
    /// Starts loading the samples round a position.
    #[inline(always)]
    pub(super) fn prefetch(&self, position: [f32; 3]) {
        let [x, y, _] = self.point(position);
        let [column, row] = self.cell_at([x, y]);
        prefetch(self.field.words_at(column, row), 0, 0);
        prefetch(self.field.words_at(column, row + 1), 0, 0);
    }
}

impl Crossing<'_> {
    #[inline(always)]
    fn at(&self, distance: f64) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.start[axis] + self.direction[axis] * distance)
    }

    /// A distance just past a meeting at which the ray is no longer on the ground, unless it is on it until `end`.
    fn clear_of(&self, meeting: Measured<f32>, end: f64) -> Option<f64> {
        // Steps double, but never grow so long that they could pass over a ridge.
        let longest = self.relief.cell[0].min(self.relief.cell[1]) / 4.0;
        let mut step = f64::from(2.0 * meeting.rounding + 4.0 * f32::EPSILON * meeting.distance.abs()) + self.rounding;
        let mut distance = f64::from(meeting.distance);
        for _ in 0..MOST_STEPS {
            distance += step;
            if distance.is_nan() || distance > end {
                return None;
            }
            if self.height_over_ground(distance).abs() > self.rounding {
                return Some(distance);
            }
            step = (step * 2.0).min(longest.max(step));
        }
        None
    }

    fn height_over_ground(&self, distance: f64) -> f64 {
        let [x, y, height] = self.at(distance);
        let cell = self.relief.cell_at([x, y]);
        let [[near, right], [far, diagonal]] = self.relief.corners(cell);
        let [u, v] = [x * self.relief.per_cell[0] - cell[0] as f64, y * self.relief.per_cell[1] - cell[1] as f64];
        height - (near + (right - near) * u + (far - near + (near - right - far + diagonal) * u) * v)
    }

    /// The first meeting in a stretch of the ray, which has been halved `depth` times.
    fn search(&self, stretch @ [from, to]: [f64; 2], depth: u32) -> Option<f64> {
        let [x, y, first_height] = self.at(from);
        let [last_x, last_y, last_height] = self.at(to);
        let first = self.relief.cell_at([x, y]);
        let last = self.relief.cell_at([last_x, last_y]);
        let steps = first[0].abs_diff(last[0]) + first[1].abs_diff(last[1]);
        // Only from absurdly far can a stretch be too short to halve before it is short enough.
        if steps <= FEW_CELLS || depth > 16 {
            return self.walk(stretch, first, last);
        }
        let cells = [[0, 1].map(|i| first[i].min(last[i])), [0, 1].map(|i| first[i].max(last[i]) + 1)];
        let [bottom, top] = self.relief.heights(cells);
        if first_height.min(last_height) > top + self.rounding || first_height.max(last_height) < bottom - self.rounding
        {
            return None;
        }
        let middle = from.midpoint(to);
        self.search([from, middle], depth + 1).or_else(|| self.search([middle, to], depth + 1))
    }

    /// Goes from cell to cell.
    #[inline(always)]
    fn walk(&self, [mut from, to]: [f64; 2], mut cell: [usize; 2], last: [usize; 2]) -> Option<f64> {
        let mut entering = None;
        loop {
            // How far along the ray leaves the cell by each axis, if it has a cell to go to.
            let exits = [0, 1].map(|axis| {
                if cell[axis] == last[axis] {
                    return f64::INFINITY;
                }
                let edge = (cell[axis] + usize::from(last[axis] > cell[axis])) as f64 * self.relief.cell[axis];
                (edge - self.start[axis]) / self.direction[axis]
            });
            let axis = usize::from(cell[0] == last[0] || exits[1] < exits[0]);
            let until = exits[axis].min(to).max(from);
            let is_forward = last[axis] > cell[axis];
            let leaving = (cell != last).then(|| self.height_over_edge(cell, axis, is_forward, until));
            let meeting = self.in_cell(cell, [from, until], [entering, leaving]);
            if meeting.is_some() || cell == last {
                return meeting;
            }
            cell[axis] = if is_forward { cell[axis] + 1 } else { cell[axis] - 1 };
            from = until;
            entering = leaving;
        }
    }

    /// The ray's height over the edge by which it leaves a cell along an axis. Only that edge's two samples count, since the
    /// others would leave their rounding in it, and may be huge: some tools mark a gap with the least `f32`.
    #[inline(always)]
    fn height_over_edge(&self, cell: [usize; 2], axis: usize, is_forward: bool, distance: f64) -> f64 {
        let rows = self.relief.corners(cell);
        let side = usize::from(is_forward);
        let [first, second] = if axis == 0 { [rows[0][side], rows[1][side]] } else { rows[side] };
        let point = self.at(distance);
        let other = 1 - axis;
        let share = (point[other] * self.relief.per_cell[other] - cell[other] as f64).clamp(0.0, 1.0);
        point[2] - (first * (1.0 - share) + second * share)
    }

    /// The first meeting in the stretch that is in one cell. The ray's height over the ground is known at an end of the
    /// stretch that is on an edge.
    #[inline(always)]
    fn in_cell(&self, cell: [usize; 2], [from, to]: [f64; 2], [entering, leaving]: [Option<f64>; 2]) -> Option<f64> {
        let [[near, right], [far, diagonal]] = self.relief.corners(cell);
        let twist = near - right - far + diagonal;
        let [x, y, height] = self.at(from);
        let [u, v] = [x * self.relief.per_cell[0] - cell[0] as f64, y * self.relief.per_cell[1] - cell[1] as f64];
        let [du, dv] = [self.direction[0] * self.relief.per_cell[0], self.direction[1] * self.relief.per_cell[1]];
        // The height over the ground is a s² + b s + c, at s past `from`.
        let a = -twist * du * dv;
        let b = self.direction[2] - (right - near + twist * v) * du - (far - near + twist * u) * dv;
        let c = entering.unwrap_or(height - (near + (right - near) * u + (far - near + twist * u) * v));
        let length = to - from;
        let leaving = leaving.unwrap_or((a * length + b) * length + c);

        let lies_in_the_ground = b.abs() + (a * length).abs() <= f64::from(f32::EPSILON);
        if lies_in_the_ground && c.abs() <= self.rounding {
            return None;
        }
        let crosses = c * leaving <= 0.0;
        let turn = -b / (2.0 * a);
        let dips = turn > 0.0 && turn < length && c * (c + b * turn * 0.5) <= 0.0;
        let meeting = if crosses || dips {
            // The two roots, in the form that loses no precision.
            let q = -0.5 * (b + (b * b - 4.0 * a * c).max(0.0).sqrt().copysign(b));
            let ahead = |root: f64| if root >= 0.0 { root } else { f64::INFINITY };
            let root = if c.abs() <= self.rounding && dips { 0.0 } else { ahead(c / q).min(ahead(q / a)) };
            from + root.min(length)
        } else if c.abs() <= self.rounding {
            from
        } else if leaving.abs() <= self.rounding {
            to
        } else {
            return None;
        };
        if !self.is_ground(cell, meeting) {
            return self.later_meeting(cell, [a, b, c], [from, to], leaving);
        }
        Some(meeting)
    }

    /// Whether there is ground where the ray meets a cell's quadratic. Within a rounding of its edge, a cliff's goes on far
    /// above and below its corners.
    #[inline(always)]
    fn is_ground(&self, cell: [usize; 2], distance: f64) -> bool {
        let [[a, b], [c, d]] = self.relief.corners(cell);
        let slack = self.rounding + STEEPEST * (self.margin[0] + self.margin[1]);
        let heights = a.min(b).min(c.min(d)) - slack..=a.max(b).max(c.max(d)) + slack;
        heights.contains(&self.at(distance)[2]) && !(self.relief.terrain.has_holes() && self.is_in_hole(distance))
    }

    /// Whether the ray is well inside a hole at a distance. A hole's rim is ground, so that nothing slips between it and a
    /// mesh that fills the hole.
    #[inline(never)]
    fn is_in_hole(&self, distance: f64) -> bool {
        let [x, y, _] = self.at(distance);
        let [across, along] = self.margin;
        let corners = [[-across, -along], [across, -along], [-across, along], [across, along]];
        corners.into_iter().all(|[dx, dy]| self.relief.has_hole_at([x + dx, y + dy]))
    }

    /// Where a ray that has found no ground at its first meeting with a cell meets that again. Its height over the ground is a s² + b s + c.
    #[cold]
    fn later_meeting(&self, cell: [usize; 2], [a, b, c]: [f64; 3], [from, to]: [f64; 2], leaving: f64) -> Option<f64> {
        // Without real roots these are NaN, and in no range.
        let q = -0.5 * (b + (b * b - 4.0 * a * c).sqrt().copysign(b));
        let roots = [c / q, q / a].into_iter().filter(|root| (0.0..=to - from).contains(root));
        let meetings = roots.map(|root| from + root).chain((leaving.abs() <= self.rounding).then_some(to));
        meetings.filter(|&distance| self.is_ground(cell, distance)).reduce(f64::min)
    }
}
