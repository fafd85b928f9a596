//! From hits to answers.
//!
//! `single` answers one hit plainly: `site` asks its collider's own sources, `covers` what lies over it, `media` what it
//! is in and `roof` what keeps the weather off. `batch` reaches
//! the same answers for many, in stages. Both take the order of sources from [`crate::answer::sources`] and share their
//! arithmetic, operation for operation, so they agree to the last bit on any processor.

mod batch;
pub(crate) mod belief;
pub(crate) mod blend;
pub(crate) mod cast;
pub(crate) mod covers;
pub(crate) mod media;
pub(crate) mod observer;
mod occupied;
mod roof;
pub(crate) mod single;
pub(crate) mod site;
pub(crate) mod texel;
pub(crate) mod through;
pub(crate) mod tread;
mod uniform;
pub(crate) mod volumes;

pub use self::batch::{Batch, JobSystem, LentScratch, Listed, Scratch, free_thread_scratch};
pub use self::through::{Crossings, MAX_CROSSINGS};
