//! C's pointers, checked. Values are copied in and out, so they may lie at any alignment.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use super::{Accept, Failure, Result, Status, Wire};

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

/// The bytes from one item to the next: the first's own `size`, if it has one, which may be that of any release.
///
/// # Safety
///
/// As [`Argument::accept`].
unsafe fn stride<T: Wire>(first: *const T::Raw, count: usize) -> Result<usize> {
    let least = T::FIRST_SIZE;
    check_span(first, count, least)?;
    if !T::GROWS || count == 0 {
        return Ok(least);
    }
    // SAFETY: there is a first item, which starts with its size.
    let size = unsafe { first.cast::<u32>().read_unaligned() } as usize;
    if size < least {
        return Err(Failure::unstarted(&format!("its `size` is {size}, which is under {least}")));
    }
    check_span(first, count, size).map(|()| size)
}

/// The bytes of an item that both C and this library know of.
#[inline]
fn shared_size<T: Wire>(stride: usize) -> usize {
    // It is a constant until the struct has grown.
    if T::FIRST_SIZE == size_of::<T::Raw>() { T::FIRST_SIZE } else { stride.min(size_of::<T::Raw>()) }
}

/// An array from C.
pub struct Items<T: Wire> {
    first: *const T::Raw,
    count: usize,
    stride: usize,
}

impl<T: Accept> Argument for Items<T> {
    type Raw = *const T::Raw;

    unsafe fn accept(first: Self::Raw, count: usize) -> Result<Self> {
        // SAFETY: the caller's promise.
        let (size, known) = (unsafe { stride::<T>(first, count) }?, size_of::<T::Raw>());
        if size > known {
            return Err(Failure(Status::NewerVersion, format!("its `size` is {size}, but this library knows {known}")));
        }
        Ok(Self { first, count, stride: size })
    }
}

impl<T: Accept> Items<T> {
    /// The fields that an earlier release's item lacks are zero.
    #[inline]
    fn get(&self, index: usize) -> Result<T> {
        assert!(index < self.count);
        // SAFETY: `accept` found that many items at this stride.
        let place = unsafe { self.first.byte_add(index * self.stride) };
        if T::GROWS {
            // SAFETY: such an item starts with its size.
            let size = unsafe { place.cast::<u32>().read_unaligned() } as usize;
            if size != self.stride {
                return Err(Failure::unstarted(&format!("item {index}'s `size` is {size}, not {}", self.stride)));
            }
        }
        let mut raw = MaybeUninit::<T::Raw>::zeroed();
        // SAFETY: the item has that many bytes, which `accept` found to be no more than ours, and any bits are valid.
        T::from_raw(unsafe {
            place.cast::<u8>().copy_to_nonoverlapping(raw.as_mut_ptr().cast(), shared_size::<T>(self.stride));
            raw.assume_init()
        })
    }

    /// Replaces what `values` holds with the items, converted. One that converts to nothing is an error.
    pub fn fill<U>(&self, values: &mut Vec<U>, convert: impl Fn(T) -> Option<U>) -> Result {
        values.clear();
        values.try_reserve(self.count).map_err(|error| Failure(Status::Limit, error.to_string()))?;
        for index in 0..self.count {
            let value = convert(self.get(index)?);
            values.push(value.ok_or_else(|| Failure::invalid(format!("item {index} belongs to nothing")))?);
        }
        Ok(())
    }

    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = Vec::new();
        self.fill(&mut values, Some).map(|()| values)
    }
}

/// One value from C.
///
/// # Safety
///
/// As [`Argument::accept`].
pub unsafe fn read<T: Accept>(raw: *const T::Raw) -> Result<T> {
    // SAFETY: the caller's promise.
    unsafe { Items::accept(raw, 1) }?.get(0)
}

/// C's room for some values.
pub struct List<T: Wire> {
    first: *mut T::Raw,
    capacity: usize,
    stride: usize,
    item: PhantomData<T>,
}

impl<T: Wire> Argument for List<T> {
    type Raw = *mut T::Raw;

    unsafe fn accept(first: Self::Raw, capacity: usize) -> Result<Self> {
        // SAFETY: the caller's promise.
        Ok(Self { first, capacity, stride: unsafe { stride::<T>(first, capacity) }?, item: PhantomData })
    }
}

impl<T: Wire> List<T> {
    /// Writes as many as fit, and gives how many there are.
    pub fn fill(self, values: impl IntoIterator<Item = T>) -> usize {
        let (mut values, mut count) = (values.into_iter().fuse(), 0);
        for value in values.by_ref().take(self.capacity) {
            let raw = value.into_raw();
            // SAFETY: `accept` found room for `capacity` items at this stride, and no more than that is written to one.
            unsafe {
                let place = self.first.byte_add(count * self.stride);
                place.cast::<u8>().copy_from_nonoverlapping((&raw const raw).cast(), shared_size::<T>(self.stride));
                if T::GROWS {
                    place.cast::<u32>().write_unaligned(self.stride as u32);
                }
            }
            count += 1;
        }
        count + values.count()
    }
}

/// C's room for one value.
pub struct Out<T: Wire>(List<T>);

impl<T: Wire> Argument for Out<T> {
    type Raw = *mut T::Raw;

    unsafe fn accept(raw: Self::Raw, _: usize) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { List::accept(raw, 1) }.map(Self)
    }
}

impl<T: Wire> Out<T> {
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
        // SAFETY: the caller's promise.
        (!raw.is_null()).then(|| unsafe { <&str>::accept(raw, count) }).transpose()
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
        // SAFETY: a handle that is not null came from `Box::into_raw`, and C uses it no more.
        (!raw.is_null()).then(|| check_handle(raw).map(|()| unsafe { Box::from_raw(raw) })).transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq)]
    struct Grown {
        old: u32,
        new: u32,
    }

    structs! {
        growing uf_grown for Grown as it grew at new {
            old: u32,
            new: u32,
        } => Grown { old, new };
    }

    fn given(words: &[u32], count: usize) -> std::result::Result<Vec<Grown>, Status> {
        // SAFETY: each test has as many words as its first size and its count say.
        let items = unsafe { Items::accept(words.as_ptr().cast::<uf_grown>(), count) };
        items.and_then(|items| items.to_vec()).map_err(|failure| failure.0)
    }

    #[test]
    fn a_struct_that_has_grown_is_read_at_the_size_of_any_release_so_far() {
        assert_eq!(given(&[8, 1, 8, 2], 2), Ok(vec![Grown { old: 1, new: 0 }, Grown { old: 2, new: 0 }]));
        assert_eq!(given(&[12, 1, 2], 1), Ok(vec![Grown { old: 1, new: 2 }]));
        assert_eq!(given(&[4, 1], 1), Err(Status::InvalidArgument));
        assert_eq!(given(&[8, 1, 0, 2], 2), Err(Status::InvalidArgument));
        assert_eq!(given(&[16, 1, 2, 3], 1), Err(Status::NewerVersion));
    }

    #[test]
    fn a_struct_that_has_grown_is_written_within_the_size_that_the_caller_knows() {
        for (size, expected) in
            [(8, [8, 1, 8, 3, 9, 9, 9, 9]), (12, [12, 1, 2, 12, 3, 4, 9, 9]), (16, [16, 1, 2, 9, 16, 3, 4, 9])]
        {
            let mut words: [u32; 8] = [size, 9, 9, 9, 9, 9, 9, 9];
            // SAFETY: there is room for two of the largest size.
            let list = unsafe { List::accept(words.as_mut_ptr().cast::<uf_grown>(), 2) };
            assert_eq!(list.ok().unwrap().fill([Grown { old: 1, new: 2 }, Grown { old: 3, new: 4 }]), 2);
            assert_eq!(words, expected);
        }
    }
}
