//! What crosses between C and Rust.
//!
//! C's side of every safety argument here is the header's contract: a pointer is null or points to what its type and
//! count say, for the length of the call, and nothing else touches what the call changes.

#[macro_use]
mod macros;
mod pointers;
mod status;
mod types;
mod values;
mod version;

pub use std::ffi::{c_char, c_void};

pub use pointers::{Argument, Items, List, Out, check_handle, check_span, read};
pub use status::{Failure, Result, guard, set_last_error, uf_status};
pub use types::*;
pub use values::{DEFAULT, FromC, ToC, member};
pub use version::check_version;
