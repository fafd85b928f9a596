//! underfoot's C interface. `include/underfoot.h` is its reference.
//!
//! The `boundary` module checks pointers and stops panics. Each other module has one topic's structs and functions, which
//! `just bindings` turns into the header and C#'s declarations, in the order of the modules here.

#![allow(unsafe_code, reason = "every exported function is unsafe; `tests/unsafe_blocks.rs` lists where blocks may be")]
#![allow(non_camel_case_types, reason = "types have the names that C knows them by")]

#[macro_use]
mod boundary;
mod enums;
mod text;

// Opening a level, and asking of it.
mod worlds;

mod answers;
mod batches;
mod casts;
mod claims;
mod colliders;
mod edits;
mod hits;
mod names;
mod properties;
mod responses;

mod arrays;

// The frame loop.
mod frame;

mod collisions;
mod commands;
mod decals;
mod feet;
mod frame_casts;
mod loops;
mod voices;
mod wheels;

// Saves, deltas and rollback.
mod saves;

// An engine's own memory and jobs.
mod engine;

// The compiler.
#[cfg(feature = "bake")]
mod bake;
#[cfg(feature = "bake")]
mod scenes;
