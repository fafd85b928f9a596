//! The shapes that go down a BVH, and their tests against a node's eight boxes.
//!
//! A test may pass a box that it need not, but never fails one that it should. So no answer depends on these bits.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, i32x8, mask32x8, u8x16, u8x32, u32x8};
use underfoot_format::bvh::{Bounds, Node};

use super::vector::{minus, plus};
use super::vicinity::Sweep;
use crate::simd::{Lanes, PerHit, quick_max, quick_min, to_rows, widen, widen_to_floats};

/// A probe is up to three rows of four numbers.
pub(super) trait Probe: Pod {
    const ROWS: usize;

    fn rows<L: Lanes>(sweep: &Sweep<L>) -> [[L; 4]; 3];
    /// Its own among a chunk's.
    fn of(all: &mut Probes) -> &mut PerHit<Self>;
    /// The children whose boxes it meets. Children that are not there may be among them.
    fn meets<S: Simd>(&self, simd: S, node: &Node) -> mask32x8<S>;
    fn meets_box(&self, bounds: &Bounds) -> bool;

    #[inline(always)]
    fn new(sweep: &Sweep<f32>) -> Self {
        let mut probe = Self::zeroed();
        probe.rows_mut()[..Self::ROWS].copy_from_slice(&Self::rows(sweep)[..Self::ROWS]);
        probe
    }

    /// Makes the probes of eight queries.
    #[inline(always)]
    fn store_eight<S: Simd>(simd: S, sweep: &Sweep<f32x8<S>>, queries: &[u32; 8], probes: &mut PerHit<Self>) {
        for (row, &columns) in Self::rows(sweep)[..Self::ROWS].iter().enumerate() {
            for (&query, numbers) in queries.iter().zip(to_rows(simd, columns)) {
                numbers.store_array(&mut probes[query].rows_mut()[row]);
            }
        }
    }

    #[inline(always)]
    fn rows_mut(&mut self) -> &mut [[f32; 4]] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

/// Room for a chunk's probes, of either shape.
#[derive(Zeroable)]
pub(super) struct Probes {
    boxes: PerHit<BoxProbe>,
    segments: PerHit<SegmentProbe>,
}

/// A box: its high and its low end along x, the same along z, and the same along y. That suits a node's 16-byte blocks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct BoxProbe([f32; 8]);

impl Probe for BoxProbe {
    const ROWS: usize = 2;

    #[inline(always)]
    fn rows<L: Lanes>(sweep: &Sweep<L>) -> [[L; 4]; 3] {
        let [low, high] = sweep.corners();
        let along_y = [high[1], low[1], high[1], low[1]];
        [[high[0], low[0], high[2], low[2]], along_y, along_y]
    }

    #[inline(always)]
    fn of(all: &mut Probes) -> &mut PerHit<Self> {
        &mut all.boxes
    }

    /// It is put on the node's grid, and all 48 ends are then compared as bytes.
    #[inline(always)]
    fn meets<S: Simd>(&self, simd: S, node: &Node) -> mask32x8<S> {
        const AXES: [u8; 8] = [0, 0, 2, 2, 1, 1, 1, 1];
        let grid = grid_of(simd, node);
        let corner: f32x8<S> = grid.swizzle_dyn_within_blocks(const { whole_words(AXES) }).bitcast();
        let per_step = powers_of_two(u8x32::splat(simd, 254) - grid, const { exponent_bytes(AXES) });
        // A child's ends are whole steps, so the high ends are rounded down and the low ones up.
        let rounding = f32x8::load_array(simd, [0.0, 0.999, 0.0, 0.999, 0.0, 0.999, 0.0, 0.999]);
        let in_steps = (f32x8::load_array_ref(simd, &self.0) - corner).mul_add(per_step, rounding);
        let own: i32x8<S> = quick_min(quick_max(in_steps, corner.constant(0.0)), corner.constant(255.0)).to_int();
        let own: u8x32<S> = own.bitcast();

        // Inverting the bytes on one side lets one subtraction see both a low end above the box and a high end below it.
        let inverted = u8x32::load_array(simd, const { eights([0, 255, 0, 255]) });
        let bytes: &[u8; 128] = bytemuck::cast_ref(node);
        let ends_xy = u8x32::from_slice(simd, &bytes[..32]) ^ inverted;
        let own_xy = own.swizzle_dyn_within_blocks(const { eights([0, 4, 0, 4]) }) ^ inverted;
        let (beyond_x, beyond_y) = ends_xy.saturating_sub(own_xy).split();
        let ends_z = u8x16::from_slice(simd, &bytes[32..48]) ^ inverted.split().0;
        let own_z = (own.swizzle_dyn_within_blocks(const { eights([8, 12, 8, 12]) }) ^ inverted).split().0;
        let beyond = beyond_x | beyond_y | ends_z.saturating_sub(own_z);
        let beyond = (beyond | beyond.rotate_elements_left::<8>()).to_array();
        widen(simd, beyond.first_chunk().unwrap_or(&[0; 8])).simd_eq(0)
    }

    #[inline(always)]
    fn meets_box(&self, bounds: &Bounds) -> bool {
        let [high_x, low_x, high_z, low_z, high_y, low_y, ..] = self.0;
        let Bounds { min, max } = bounds;
        // With no branches, which a batch could not predict.
        (min[0] <= high_x)
            & (low_x <= max[0])
            & (min[1] <= high_y)
            & (low_y <= max[1])
            & (min[2] <= high_z)
            & (low_z <= max[2])
    }
}

/// A stretch of a ray, with a thickness. Distances along it are the world's.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct SegmentProbe {
    /// Its start, moved by its thickness as a box's low ends see it, and the stretch's first distance. Then the same for the
    /// high ends, and the last distance.
    starts: [f32; 8],
    /// The distance for each unit along each axis.
    per_unit: [f32; 4],
    spare: [f32; 4],
}

impl SegmentProbe {
    /// Stands in for an axis that the ray does not move along. Steps and distances times this stay finite.
    const NEVER: f32 = 1e18;

    #[inline(always)]
    fn inverse<L: Lanes>(step: L) -> L {
        (step.constant(1.0) / step).least(step.constant(Self::NEVER)).most(step.constant(-Self::NEVER))
    }
}

impl Probe for SegmentProbe {
    const ROWS: usize = 3;

    #[inline(always)]
    fn rows<L: Lanes>(sweep: &Sweep<L>) -> [[L; 4]; 3] {
        let [a, b] = [plus(sweep.start, sweep.half), minus(sweep.start, sweep.half)];
        let [x, y, z] = sweep.direction;
        [
            [a[0], a[1], a[2], sweep.from],
            [b[0], b[1], b[2], sweep.to],
            [Self::inverse(x), Self::inverse(y), Self::inverse(z), x.constant(0.0)],
        ]
    }

    #[inline(always)]
    fn of(all: &mut Probes) -> &mut PerHit<Self> {
        &mut all.segments
    }

    #[inline(always)]
    fn meets<S: Simd>(&self, simd: S, node: &Node) -> mask32x8<S> {
        let grid = grid_of(simd, node);
        let per_unit = f32x8::block_splat(f32x4::load_array_ref(simd, &self.per_unit));
        let at_corner = (grid.bitcast::<f32x8<S>>() - f32x8::load_array_ref(simd, &self.starts)) * per_unit;
        let per_step = powers_of_two(grid, const { exponent_bytes([0, 1, 2, 3, 0, 1, 2, 3]) }) * per_unit;
        // Where the distance across the node overflows, this gives NaN, and that axis rules nothing out.
        let at_corner = (per_step * 256.0).mul_add(0.0, at_corner).to_array();
        let per_step = per_step.to_array();
        let mut enters = f32x8::splat(simd, self.starts[3]);
        let mut leaves = f32x8::splat(simd, self.starts[7]);
        for (axis, [low, high]) in node.ends.iter().enumerate() {
            let at_low = widen_to_floats(simd, low).mul_add(per_step[axis], at_corner[axis]);
            let at_high = widen_to_floats(simd, high).mul_add(per_step[axis], at_corner[4 + axis]);
            enters = quick_max(quick_min(at_low, at_high), enters);
            leaves = quick_min(quick_max(at_low, at_high), leaves);
        }
        // What has overflowed passes.
        !leaves.simd_lt(enters)
    }

    #[inline(always)]
    fn meets_box(&self, bounds: &Bounds) -> bool {
        let mut enters = self.starts[3];
        let mut leaves = self.starts[7];
        for axis in 0..3 {
            let at_low = (bounds.min[axis] - self.starts[axis]) * self.per_unit[axis];
            let at_high = (bounds.max[axis] - self.starts[4 + axis]) * self.per_unit[axis];
            enters = enters.max(at_low.min(at_high));
            leaves = leaves.min(at_low.max(at_high));
        }
        enters <= leaves
    }
}

/// A node's corner and exponents, in each half.
#[inline(always)]
fn grid_of<S: Simd>(simd: S, node: &Node) -> u8x32<S> {
    let bytes: &[u8; 128] = bytemuck::cast_ref(node);
    u8x32::block_splat(u8x16::from_slice(simd, &bytes[48..64]))
}

/// The floats whose exponent bits are the bytes that a swizzle puts at the top of each lane.
#[inline(always)]
fn powers_of_two<S: Simd>(grid: u8x32<S>, swizzle: [u8; 32]) -> f32x8<S> {
    let words: u32x8<S> = grid.swizzle_dyn_within_blocks(swizzle).bitcast();
    ((words >> 1) & f32::INFINITY.to_bits()).bitcast()
}

/// The swizzle that gives each lane one of its block's words.
const fn whole_words(words: [u8; 8]) -> [u8; 32] {
    let mut bytes = [0; 32];
    let mut at = 0;
    while at < 32 {
        bytes[at] = words[at / 4] * 4 + at as u8 % 4;
        at += 1;
    }
    bytes
}

/// The swizzle that fills each lane with a node's exponent for an axis.
const fn exponent_bytes(axes: [u8; 8]) -> [u8; 32] {
    let mut bytes = [0; 32];
    let mut at = 0;
    while at < 32 {
        bytes[at] = 12 + axes[at / 4];
        at += 1;
    }
    bytes
}

/// Each of four bytes, eight times.
const fn eights(four: [u8; 4]) -> [u8; 32] {
    let mut bytes = [0; 32];
    let mut at = 0;
    while at < 32 {
        bytes[at] = four[at / 8];
        at += 1;
    }
    bytes
}
