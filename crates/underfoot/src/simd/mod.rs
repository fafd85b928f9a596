//! What every kernel is written with: lanes of numbers, lists of a chunk's hits, and transposition.

mod lanes;
mod lists;
#[cfg_attr(all(target_arch = "wasm32", target_feature = "simd128"), path = "wasm.rs")]
mod portable;
mod transpose;

pub(crate) use self::lanes::Lanes;
pub(crate) use self::lists::{CHUNK, List, PerHit, with_lead};
pub(crate) use self::portable::{narrow, quick_max, quick_min, store_wanted, widen, widen_to_floats};
pub(crate) use self::transpose::{to_rows, transpose, transpose_rows};

/// Runs a loop that the compiler can vectorize, or speed up with newer instructions, for the best instruction set.
macro_rules! tuned {
    ($level:expr, $body:expr) => {
        fearless_simd::dispatch!($level, _simd => $body)
    };
}
pub(crate) use tuned;
