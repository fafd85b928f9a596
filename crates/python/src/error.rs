//! The runtime's errors as the package's exceptions.

use std::io;

use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, import_exception};
use underfoot::{Error, ErrorKind};

import_exception!(underfoot._errors, OutOfStepError);
import_exception!(underfoot._errors, PackError);
import_exception!(underfoot._errors, SaveError);
import_exception!(underfoot._errors, UnknownNameError);

pub(crate) fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        // PyO3 picks the subclass of `OSError`.
        ErrorKind::Io => io::Error::new(error.io_kind().unwrap_or(io::ErrorKind::Other), message).into(),
        ErrorKind::NotAPack | ErrorKind::Truncated | ErrorKind::NewerVersion | ErrorKind::Damaged => {
            PackError::new_err(message)
        }
        ErrorKind::UnknownName | ErrorKind::Ambiguous => UnknownNameError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// For an error in reading a save or a delta.
pub(crate) fn raise_for_save(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Io => raise(error),
        ErrorKind::OutOfStep => OutOfStepError::new_err(error.to_string()),
        _ => SaveError::new_err(error.to_string()),
    }
}
