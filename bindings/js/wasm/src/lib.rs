//! The WebAssembly module of the JavaScript package. Only that package calls it.
//!
//! Its exports are plain functions, with no generated glue: such glue makes an object or an array view for most results,
//! and a frame must make no garbage. `boundary` says how arguments and results cross.

mod boundary;
mod frame;
mod world;
