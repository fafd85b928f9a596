//! A Python buffer as a column of hits, read in place.
#![allow(unsafe_code)]

use pyo3::buffer::PyUntypedBuffer;
use pyo3::exceptions::PyBufferError;
use pyo3::prelude::*;
use underfoot::Column;

use crate::error::raise;

/// Holds an array's memory where it is, for as long as it lives.
pub(crate) struct Borrowed(PyUntypedBuffer);

impl Borrowed {
    pub fn new(array: &Bound<'_, PyAny>) -> PyResult<Self> {
        PyUntypedBuffer::get(array).map(Self)
    }

    /// Its rows, each of which must be the adjacent bytes of one `T`. The package has checked what those bytes mean.
    pub fn column<T>(&self) -> PyResult<Column<'_, T>> {
        let buffer = &self.0;
        let item = self.0.item_size();
        let unfit = || PyBufferError::new_err("the array cannot be read in place");
        let (len, stride, row) = match (buffer.shape(), buffer.strides(), buffer.suboffsets()) {
            (&[0, ..], _, _) => return Column::strided(&[], 0, 0).map_err(raise),
            (&[len], &[stride], None) => (len, stride, item),
            (&[len, width], &[stride, step], None) if usize::try_from(step) == Ok(item) => (len, stride, width * item),
            _ => return Err(unfit()),
        };
        if row != size_of::<T>() {
            return Err(unfit());
        }
        let stride = usize::try_from(stride).map_err(|_| unfit())?;
        // SAFETY: the exporter has `len` rows of a `T`'s size at this stride, in one block that stays where it is until the
        // buffer is released, which the borrow of `self` rules out. As with NumPy's own functions that release the GIL,
        // the caller must keep other threads from writing to those rows meanwhile. What lies between them is not claimed.
        Ok(unsafe { Column::from_raw(buffer.buf_ptr().cast::<u8>(), stride, len) })
    }
}
