//! The operations of which WebAssembly has its own forms, in `wasm.rs`, as every other target does them.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f64x4, i32x8, mask32x8, u32x8};

/// The lesser, in one instruction, for where it does not matter what NaN gives.
#[inline(always)]
pub(crate) fn quick_min<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    a.min(b)
}

/// As [`quick_min`].
#[inline(always)]
pub(crate) fn quick_max<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    a.max(b)
}

/// A lane for each byte.
#[inline(always)]
pub(crate) fn widen<S: Simd>(simd: S, bytes: &[u8; 8]) -> i32x8<S> {
    let mut wide = [0; 8];
    for lane in 0..8 {
        wide[lane] = i32::from(bytes[lane]);
    }
    i32x8::load_array(simd, wide)
}

#[inline(always)]
pub(crate) fn widen_to_floats<S: Simd>(simd: S, bytes: &[u8; 8]) -> f32x8<S> {
    widen(simd, bytes).to_float()
}

/// Rounds each lane to single precision.
#[inline(always)]
pub(crate) fn narrow<S: Simd>(wide: f64x4<S>) -> f32x4<S> {
    let [x, y, z, w] = wide.to_array();
    f32x4::load_array(wide.simd, [x as f32, y as f32, z as f32, w as f32])
}

/// Stores the `wanted` lanes at the start of eight cells. What the other cells then hold means nothing.
#[inline(always)]
pub(crate) fn store_wanted<S: Simd>(values: u32x8<S>, wanted: mask32x8<S>, cells: &mut [u32]) {
    values.compress(wanted).store_slice(cells);
}
