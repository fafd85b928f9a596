//! The memory of a batch's columns, checked.

use std::ops::Range;

use underfoot::internal::{CAST_COLUMN_NAMES, COLUMN_NAMES};

use crate::batches::uf_column;
use crate::boundary::*;

/// The header's `UF_STRIDE_SAME`.
const STRIDE_SAME: usize = usize::MAX;
/// Those of casts, which have more than hits.
const MOST_INPUTS: usize = 8;

/// The memory that one batch reads and writes, so that nothing that it writes is claimed twice.
pub struct Claims {
    pub count: usize,
    spans: [Range<usize>; MOST_INPUTS + COLUMN_NAMES.len() + CAST_COLUMN_NAMES.len()],
    taken: usize,
}

impl Claims {
    /// For a batch of `count` rows, which is not 0.
    pub fn new(count: usize) -> Self {
        Self { count, spans: Default::default(), taken: 0 }
    }

    /// Claims these addresses.
    pub fn add(&mut self, span: Range<usize>) {
        self.spans[self.taken] = span;
        self.taken += 1;
    }

    /// # Safety
    ///
    /// The column is null, or has `count` initialised values in one allocation. For `'a`, nothing writes to them but
    /// through an output that is claimed after this.
    pub unsafe fn input<'a, T>(&mut self, column: uf_column, name: &str) -> Result<Option<underfoot::Column<'a, T>>> {
        let first = column.first.cast::<u8>();
        let size = size_of::<T>();
        if first.is_null() {
            return Ok(None);
        }
        let stride = match column.stride {
            0 => size,
            STRIDE_SAME => 0,
            stride if stride >= size => stride,
            stride => {
                return Err(Failure::invalid(format!("a stride of {stride} bytes is under a value's {size}")).of(name));
            }
        };
        check_span(first.cast::<T>(), self.count, stride).map_err(|failure| failure.of(name))?;
        self.add(first.addr()..first.addr().saturating_add((self.count - 1) * stride + size));
        // SAFETY: the caller's promise, and `output` refuses what overlaps this claim.
        Ok(Some(unsafe { underfoot::Column::from_raw(first, stride, self.count) }))
    }

    /// Refuses room that is misaligned or claimed already. It touches no memory.
    pub fn output<T>(&mut self, first: *mut T, name: &str) -> Result {
        if first.is_null() {
            return Ok(());
        }
        check_handle(first).and_then(|()| check_span(first, self.count, 0)).map_err(|failure| failure.of(name))?;
        let span = first.addr()..first.addr().saturating_add(self.count * size_of::<T>());
        if self.spans[..self.taken].iter().any(|other| other.start < span.end && span.start < other.end) {
            return Err(Failure::invalid("it overlaps another column").of(name));
        }
        self.add(span);
        Ok(())
    }
}

/// C's room, which may be uninitialised, as a slice of zeros.
///
/// # Safety
///
/// Zero is a valid `T`. `first` is null, or aligned room for `count` values that nothing else touches for `'a`.
pub unsafe fn zeroed<'a, T>(first: *mut T, count: usize) -> &'a mut [T] {
    if first.is_null() {
        return &mut [];
    }
    // SAFETY: the caller's promise, and every value is initialised before there is a reference to it.
    unsafe {
        first.write_bytes(0, count);
        std::slice::from_raw_parts_mut(first, count)
    }
}
