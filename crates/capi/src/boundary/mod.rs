//! What crosses between C and Rust, and the macros that declare it.
//!
//! C's side of every safety argument here is the header's contract: a pointer is null or points to what its type and
//! count say, for the length of the call, and nothing else touches what the call changes.

#![allow(unsafe_code)]

#[macro_use]
mod macros;
mod pointers;
mod status;
mod values;
mod version;

pub use pointers::{Argument, Items, List, Out, check_handle, check_span, read};
pub use status::{Failure, Result, Status, guard};
pub use values::{Accept, Index, Mat4, Quat, Reserved, Text, Vec2, Vec3, Vec4, Wire};
