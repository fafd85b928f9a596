//! C's pointers, checked. Values are copied in and out, so they may lie at any alignment.

use std::ffi::{CStr, c_char};
use std::ops::Range;

use super::{Failure, FromC, Result, ToC, uf_status};

/// What a function can take from C.
pub trait Argument: Sized {
    type Raw;

    /// # Safety
    ///
    /// `raw` keeps the header's contract, with `count` items, for as long as the result lives.
    unsafe fn accept(raw: Self::Raw, count: usize) -> Result<Self>;
}

/// Refuses what cannot be `count` items, `stride` bytes apart.
pub fn check_span<T>(first: *const T, count: usize, stride: usize) -> Result {
    if count > 0 && first.is_null() {
        return Err(Failure::invalid("the pointer is null"));
    }
    if count.checked_mul(stride.max(size_of::<T>())).is_none_or(|bytes| bytes > isize::MAX as usize) {
        return Err(Failure::invalid(format!("{count} items of {stride} bytes fit in no memory")));
    }
    Ok(())
}

/// Refuses what cannot be a reference.
pub fn check_handle<T>(pointer: *const T) -> Result {
    check_span(pointer, 1, 0)?;
    if pointer.is_aligned() { Ok(()) } else { Err(Failure::invalid("the pointer is misaligned")) }
}

/// An array from C.
pub struct Items<T: FromC> {
    first: *const T::Raw,
    count: usize,
}

impl<T: FromC> Argument for Items<T> {
    type Raw = *const T::Raw;

    unsafe fn accept(first: Self::Raw, count: usize) -> Result<Self> {
        check_span(first, count, 0)?;
        Ok(Self { first, count })
    }
}

// SAFETY: it only copies values out, and nothing writes to them during the call.
unsafe impl<T: FromC> Sync for Items<T> {}

impl<T: FromC> Items<T> {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn addresses(&self) -> Range<usize> {
        self.first.addr()..self.first.addr().saturating_add(self.count * size_of::<T::Raw>())
    }

    #[inline]
    pub fn get(&self, index: usize) -> Result<T> {
        assert!(index < self.count);
        // SAFETY: the caller of `accept` promised that many items.
        T::from_c(unsafe { self.first.add(index).read_unaligned() })
    }

    /// Replaces what `values` holds with the items.
    pub fn copy_to(&self, values: &mut Vec<T>) -> Result {
        values.clear();
        values.try_reserve(self.count).map_err(|error| Failure(uf_status::Limit, error.to_string()))?;
        for index in 0..self.count {
            values.push(self.get(index).map_err(|failure| failure.of_item(index))?);
        }
        Ok(())
    }

    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = Vec::new();
        self.copy_to(&mut values)?;
        Ok(values)
    }
}

/// One value from C.
///
/// # Safety
///
/// As [`Argument::accept`].
pub unsafe fn read<T: FromC>(raw: *const T::Raw) -> Result<T> {
    // SAFETY: the caller's promise.
    unsafe { Items::accept(raw, 1) }?.get(0)
}

/// C's room for some values.
pub struct List<T: ToC> {
    first: *mut T::Raw,
    capacity: usize,
}

impl<T: ToC> Argument for List<T> {
    type Raw = *mut T::Raw;

    unsafe fn accept(first: Self::Raw, capacity: usize) -> Result<Self> {
        check_span(first, capacity, 0)?;
        Ok(Self { first, capacity })
    }
}

impl<T: ToC> List<T> {
    /// Writes as many as fit, and gives how many there are.
    pub fn fill(self, values: impl IntoIterator<Item = T>) -> usize {
        let mut values = values.into_iter().fuse();
        let mut written = 0;
        for value in values.by_ref().take(self.capacity) {
            // SAFETY: the caller of `accept` promised room for `capacity` items.
            unsafe { self.first.add(written).write_unaligned(value.to_c()) };
            written += 1;
        }
        written + values.count()
    }
}

/// C's room for one value.
pub struct Out<T: ToC>(List<T>);

impl<T: ToC> Argument for Out<T> {
    type Raw = *mut T::Raw;

    unsafe fn accept(raw: Self::Raw, _: usize) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { List::accept(raw, 1) }.map(Self)
    }
}

impl<T: ToC> Out<T> {
    pub fn set(self, value: impl Into<T>) {
        self.0.fill([value.into()]);
    }
}

impl Argument for &str {
    type Raw = *const c_char;

    unsafe fn accept(raw: Self::Raw, _: usize) -> Result<Self> {
        check_handle(raw)?;
        // SAFETY: it is not null, so it is a C string.
        unsafe { CStr::from_ptr(raw) }.to_str().map_err(|error| Failure::invalid(error.to_string()))
    }
}

impl Argument for Option<&str> {
    type Raw = *const c_char;

    unsafe fn accept(raw: Self::Raw, count: usize) -> Result<Self> {
        if raw.is_null() {
            return Ok(None);
        }
        // SAFETY: the caller's promise.
        unsafe { <&str>::accept(raw, count) }.map(Some)
    }
}

impl Argument for &[u8] {
    type Raw = *const u8;

    unsafe fn accept(raw: Self::Raw, count: usize) -> Result<Self> {
        check_span(raw, count, 1)?;
        // SAFETY: it is not null, so it has that many bytes.
        Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(raw, count) } })
    }
}

/// A handle that C gives back.
impl<T> Argument for Option<Box<T>> {
    type Raw = *mut T;

    unsafe fn accept(raw: Self::Raw, _: usize) -> Result<Self> {
        if raw.is_null() {
            return Ok(None);
        }
        check_handle(raw)?;
        // SAFETY: a handle that is not null came from `Box::into_raw`, and C uses it no more.
        Ok(Some(unsafe { Box::from_raw(raw) }))
    }
}
