//! What lets an engine use its own allocator, memory and job system. C# has none of it.

mod allocator;
mod jobs;
mod packs;
mod scratch;

pub use allocator::paging;
pub use scratch::{Scratch, ScratchInUse};
