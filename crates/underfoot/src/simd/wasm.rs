//! WebAssembly's forms of the operations in `portable.rs`, whose own compile to slow code there. Tuned on V8 on x86-64.

use std::arch::wasm32::{
    f32x4_demote_f64x2_zero, f32x4_pmax, f32x4_pmin, u16x8_extend_low_u8x16, u32x4_extend_high_u16x8,
    u32x4_extend_low_u16x8, u64x2_shuffle, u64x2_splat, v128,
};

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f64x4, i32x8, mask32x8, u32x8};

#[inline(always)]
fn by_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>, operation: fn(v128, v128) -> v128) -> f32x8<S> {
    let [a_low, a_high]: [v128; 2] = cast(a.to_array());
    let [b_low, b_high]: [v128; 2] = cast(b.to_array());
    f32x8::load_array(a.simd, cast([operation(a_low, b_low), operation(a_high, b_high)]))
}

/// The plain minimum takes several instructions, for the sake of its NaN.
#[inline(always)]
pub(crate) fn quick_min<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    by_halves(b, a, f32x4_pmin)
}

#[inline(always)]
pub(crate) fn quick_max<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    by_halves(b, a, f32x4_pmax)
}

#[inline(always)]
pub(crate) fn widen<S: Simd>(simd: S, bytes: &[u8; 8]) -> i32x8<S> {
    let halves = u16x8_extend_low_u8x16(u64x2_splat(u64::from_le_bytes(*bytes)));
    i32x8::load_array(simd, cast([u32x4_extend_low_u16x8(halves), u32x4_extend_high_u16x8(halves)]))
}

/// A conversion would compile to the unsigned one, which x86 lacks. The last bit of 2²³ is worth 1, so a byte can go there.
#[inline(always)]
pub(crate) fn widen_to_floats<S: Simd>(simd: S, bytes: &[u8; 8]) -> f32x8<S> {
    const BASE: f32 = (1 << 23) as f32;
    (widen(simd, bytes) | BASE.to_bits() as i32).bitcast::<f32x8<S>>() - BASE
}

#[inline(always)]
pub(crate) fn narrow<S: Simd>(wide: f64x4<S>) -> f32x4<S> {
    let [low, high]: [v128; 2] = cast(wide.to_array());
    let narrow = u64x2_shuffle::<0, 2>(f32x4_demote_f64x2_zero(low), f32x4_demote_f64x2_zero(high));
    f32x4::load_array(wide.simd, cast(narrow))
}

/// The portable layer packs eight lanes as bytes, through memory, but four with one shuffle.
#[inline(always)]
pub(crate) fn store_wanted<S: Simd>(values: u32x8<S>, wanted: mask32x8<S>, cells: &mut [u32]) {
    let (low, high) = values.split();
    let (low_wanted, high_wanted) = values.simd.split_mask32x8(wanted);
    let low_count = low_wanted.to_bitmask().count_ones() as usize;
    low.compress(low_wanted).store_slice(&mut cells[..4]);
    high.compress(high_wanted).store_slice(&mut cells[low_count..][..4]);
}
