//! The quick way onto a terrain, for one ray or eight: that of feet and wheels, whose rays are steeper than the ground and
//! cross few cells. Whatever it cannot settle goes through [`super::terrain_cast`], which follows the same quadratics.

use underfoot_format::index::{GRAZING, ROUNDING};

use super::Geometry;
use super::height_field::Relief;
use super::measure::Measured;
use super::vector::Vector;
use crate::simd::Lanes;

/// The most cells that a ray is followed through.
const CELLS: usize = 4;
/// The most that a cell's ground may rise, in cell widths. Past that, its rounding in single precision would spoil the ray's
/// height in the next cell.
pub(super) const STEEPEST: f64 = 64.0;

/// A position, as a terrain's samples see it.
struct InCell<L> {
    /// The column and the row of its cell, or of the nearest.
    cell: [L; 2],
    /// How far across that it is, from 0 to 1 unless it is beside the terrain.
    across: [L; 2],
    /// Its height in samples, and what single precision has rounded off that.
    height: [L; 2],
}

/// The ground of a cell, in samples: `near + slope[0] u + slope[1] v + twist u v`.
struct Patch<L> {
    near: L,
    slope: [L; 2],
    twist: L,
}

impl<L: Lanes> Patch<L> {
    /// How fast it rises along the columns and along the rows.
    #[inline(always)]
    fn slopes_at(&self, [u, v]: [L; 2]) -> [L; 2] {
        [self.slope[0] + self.twist * v, self.slope[1] + self.twist * u]
    }

    /// No less than the difference between any two of its corners.
    #[inline(always)]
    fn span(&self) -> L {
        self.slope[0].magnitude() + self.slope[1].magnitude() + self.twist.magnitude()
    }
}

impl Relief<'_> {
    /// A vector's parts along the two level axes, and along `up`.
    #[inline(always)]
    fn by_axes<L: Lanes>(&self, [x, y, z]: Vector<L>) -> Vector<L> {
        if self.axes[2] == 1 { [x, z, y] } else { [x, y, z] }
    }

    #[inline(always)]
    fn in_cell<L: Lanes>(&self, position: Vector<L>) -> InCell<L> {
        let [x, y, height] = self.by_axes(position);
        let origin = [self.origin[0], self.origin[self.axes[1] % 3], self.origin[self.axes[2] % 3]];
        let [columns, rows] = self.field.cells();
        let last = [(columns - 1) as f64, (rows - 1) as f64];
        // A flat terrain has no step, and any will do.
        let per_step = if self.step == 0.0 { 1.0 } else { 1.0 / self.step };
        let [mut u, mut v, mut high] = [x.unpack(), y.unpack(), height.unpack()];
        let [mut column, mut row, mut rest] = [u; 3];
        for lane in 0..u.as_ref().len() {
            let level = [f64::from(u.as_ref()[lane]) + origin[0], f64::from(v.as_ref()[lane]) + origin[1]];
            let [x, y] = self.terrain.turn.undo(level);
            let [x, y] = [x * self.per_cell[0], y * self.per_cell[1]];
            let [left, top] = [nearest_cell(x, last[0]), nearest_cell(y, last[1])];
            let samples = (f64::from(high.as_ref()[lane]) + origin[2]) * per_step;
            column.as_mut()[lane] = left as f32;
            row.as_mut()[lane] = top as f32;
            u.as_mut()[lane] = (x - left) as f32;
            v.as_mut()[lane] = (y - top) as f32;
            high.as_mut()[lane] = samples as f32;
            rest.as_mut()[lane] = (samples - f64::from(samples as f32)) as f32;
        }
        InCell {
            cell: [x.pack(column), x.pack(row)],
            across: [x.pack(u), x.pack(v)],
            height: [x.pack(high), x.pack(rest)],
        }
    }

    /// The cells are whole numbers, and the terrain's.
    #[inline(always)]
    fn patch<L: Lanes>(&self, [column, row]: [L; 2]) -> Patch<L> {
        let [columns, rows] = [column.unpack(), row.unpack()];
        let mut corners = [columns; 4];
        for lane in 0..columns.as_ref().len() {
            let cell = [whole(columns.as_ref()[lane]), whole(rows.as_ref()[lane])];
            for (corner, sample) in corners.iter_mut().zip(self.field.four_corners(cell)) {
                corner.as_mut()[lane] = sample;
            }
        }
        let [near, right] = [column.pack(corners[0]), column.pack(corners[1])];
        let [far, diagonal] = [column.pack(corners[2]), column.pack(corners[3])];
        Patch { near, slope: [right - near, far - near], twist: (diagonal - far) - (right - near) }
    }

    /// The images of the columns' and the rows' directions along the two level axes.
    #[inline(always)]
    fn turned<L: Lanes>(&self, like: L) -> [[L; 2]; 2] {
        let [a, b] = self.terrain.turn.apply([1.0, 0.0]);
        let [c, d] = self.terrain.turn.apply([0.0, 1.0]);
        [[like.constant(a as f32), like.constant(b as f32)], [like.constant(c as f32), like.constant(d as f32)]]
    }

    /// A normal of the ground over or under a position, in the world's axes, that points upwards. No part of it is over 1.
    #[inline(always)]
    pub(super) fn normal<L: Lanes>(&self, position: Vector<L>) -> Vector<L> {
        let at = self.in_cell(position);
        let [du, dv] = self.patch(at.cell).slopes_at(at.across);
        let du = finite_product(du, -self.step * self.per_cell[0]);
        let dv = finite_product(dv, -self.step * self.per_cell[1]);
        let shrink = du.constant(1.0) / du.magnitude().most(dv.magnitude()).most(du.constant(1.0));
        let [du, dv] = [du * shrink, dv * shrink];
        let [columns, rows] = self.turned(du);
        self.by_axes([columns[0] * du + rows[0] * dv, columns[1] * du + rows[1] * dv, shrink])
    }
}

/// Kept so small that its inverse is a normal number.
#[inline(always)]
fn finite_product<L: Lanes>(slope: L, factor: f64) -> L {
    const MOST: f32 = 1e37;
    let product = slope * slope.constant((factor as f32).clamp(-MOST, MOST));
    product.least(slope.constant(MOST)).most(slope.constant(-MOST))
}

#[inline(always)]
fn nearest_cell(at: f64, last: f64) -> f64 {
    let at = if at > 0.0 { at } else { 0.0 };
    if at < last { at.floor() } else { last }
}

/// A whole number from 0 to 2²³, with no check of its range.
#[inline(always)]
fn whole(number: f32) -> usize {
    ((number + 8_388_608.0).to_bits() & 0x7f_ffff) as usize
}

impl Geometry {
    /// Where a ray first meets a terrain, holes aside, and whether that is settled.
    #[inline(always)]
    pub(super) fn cast_steeply<L: Lanes>(
        &self,
        relief: &Relief,
        start: Vector<L>,
        direction: Vector<L>,
        length: L,
    ) -> (Measured<L>, L::Mask) {
        let [zero, one] = [length.constant(0.0), length.constant(1.0)];
        let InCell { mut cell, mut across, height } = relief.in_cell(start);
        let [x, y, rise] = relief.by_axes(direction);
        let [columns, rows] = relief.turned(x);
        // In cells, for each unit along the ray.
        let pace = [
            (x * columns[0] + y * columns[1]) * x.constant(relief.per_cell[0] as f32),
            (x * rows[0] + y * rows[1]) * x.constant(relief.per_cell[1] as f32),
        ];
        let [last_column, last_row] = relief.field.cells();
        let last = [x.constant((last_column - 1) as f32), x.constant((last_row - 1) as f32)];
        let step = x.constant(relief.step as f32);
        let rounding = relief.by_axes(self.coordinates.magnitude(start))[2] * x.constant(ROUNDING);
        // A ray that starts or ends this near the ground may count as on it.
        let doubt = (rounding + length.least(x.constant(1e3)) * x.constant(f32::EPSILON)) * x.constant(2.0);

        let most_span = x.constant((STEEPEST * relief.cell[0].max(relief.cell[1])) as f32);

        let mut patch = relief.patch(cell);
        let slopes = patch.slopes_at(across);
        let over_near = if relief.step == 0.0 { height[0] } else { ((height[0] - patch.near) + height[1]) * step };
        let mut gap = over_near - (patch.slope[0] * across[0] + slopes[1] * across[1]) * step;
        let is_inside =
            zero.at_most(across[0]) & across[0].at_most(one) & zero.at_most(across[1]) & across[1].at_most(one);
        let mut is_going = is_inside & doubt.below(gap.magnitude());
        let mut is_settled = one.below(zero);
        let mut distance = x.constant(f32::NAN);
        let mut from = zero;
        for _ in 0..CELLS {
            // The height over the ground is a s² + b s + gap, at s past `from`.
            let slopes = patch.slopes_at(across);
            let a = zero - patch.twist * pace[0] * pace[1] * step;
            let b = rise - (slopes[0] * pace[0] + slopes[1] * pace[1]) * step;
            let exits = [exit(across[0], pace[0]), exit(across[1], pace[1])];
            let left = length - from;
            let stretch = exits[0].least(exits[1]).least(left);
            let leaving = (a * stretch + b) * stretch + gap;
            is_going = is_going & (patch.span() * step.magnitude()).below(most_span);
            is_going = is_going & x.constant(1e-4).below(b * (b + (a + a) * stretch));

            let crosses = is_going & (gap * leaving).at_most(zero);
            let root = (b * b - x.constant(4.0) * a * gap).most(zero).root();
            let root = ((gap + gap) / (b.magnitude() + root)).magnitude();
            distance = L::pick(crosses, from + root.least(stretch), distance);
            let ends = left.at_most(stretch);
            is_settled = is_settled | crosses | (is_going & ends & doubt.below(leaving.magnitude()));
            is_going = is_going & !crosses & !ends;

            for i in 0..2 {
                let leaves = is_going & exits[i].at_most(stretch);
                let onwards = L::pick(leaves, L::pick(zero.below(pace[i]), one, zero - one), zero);
                let next = cell[i] + onwards;
                is_going = is_going & zero.at_most(next) & next.at_most(last[i]);
                cell[i] = next.most(zero).least(last[i]);
                across[i] = across[i] + pace[i] * stretch - onwards;
            }
            if !L::any(is_going) {
                break;
            }
            patch = relief.patch(cell);
            gap = leaving;
            from = from + stretch;
        }
        let rounding = (rounding / rise.magnitude()).least(rounding * x.constant(GRAZING));
        (Measured { distance, rounding, beside: zero }, is_settled)
    }
}

/// How far along a ray it leaves a cell by one axis.
#[inline(always)]
fn exit<L: Lanes>(across: L, pace: L) -> L {
    let zero = pace.constant(0.0);
    let left = L::pick(zero.below(pace), pace.constant(1.0) - across, across).most(zero);
    (left / pace.magnitude()).least(pace.constant(f32::INFINITY))
}
