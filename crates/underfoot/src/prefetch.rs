//! Hints to the processor, so that cache misses overlap and do not wait on each other.

use bytemuck::Pod;

/// Starts loading the cache line at `offset` bytes into `table[index]`. The index may be out of range.
#[inline(always)]
#[allow(unsafe_code, unused_unsafe, unused_variables)]
pub(crate) fn prefetch<T>(table: &[T], index: usize, offset: usize) {
    let address = table.as_ptr().wrapping_add(index).cast::<i8>().wrapping_add(offset);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that reads nothing and never faults, whatever the address. Every x86-64 has SSE.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch is a hint that reads nothing and never faults, whatever the address. It changes no register.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}

/// Starts loading every cache line of `table[index]`, whatever its alignment.
#[inline(always)]
pub(crate) fn prefetch_whole<T>(table: &[T], index: usize) {
    (0..size_of::<T>()).step_by(64).for_each(|offset| prefetch(table, index, offset));
    prefetch(table, index, size_of::<T>() - 1);
}

/// Stands in for prefetches on WebAssembly, which has none, and does nothing elsewhere. It reads both ends of each item, in a
/// loop so short that the misses overlap.
#[inline(always)]
pub(crate) fn warm<T: Pod>(table: &[T], indices: impl Iterator<Item = u32>) {
    if cfg!(target_arch = "wasm32") {
        let items = indices.filter_map(|index| table.get(index as usize)).map(bytemuck::bytes_of);
        std::hint::black_box(items.fold(0, |mixed, bytes| mixed ^ bytes[0] ^ bytes[bytes.len() - 1]));
    }
}
