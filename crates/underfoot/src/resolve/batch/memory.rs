//! The working memory of one thread or job, and the copy that each thread keeps.

use std::cell::RefCell;

use bytemuck::Zeroable;

use super::Batch;
use super::chunk::Chunk;
use super::listed::{CastStaging, HitStaging};
use super::through::Shots;
use crate::simd::CHUNK;
use crate::{AnswerColumns, World};

/// It is too large for a stack, and is only ever made by zeroing it where it will stay.
#[derive(Zeroable)]
pub(super) struct Memory {
    chunk: Chunk,
    hits: HitStaging,
    casts: CastStaging,
}

impl Memory {
    /// Fills `rows`, which start at row `first`. Gives an estimate of the nanoseconds that it took.
    pub fn fill(&mut self, world: &World, batch: Batch, mut first: usize, mut rows: AnswerColumns) -> usize {
        let mut cost = 0;
        while !rows.surfaces.is_empty() {
            let some = rows.take(match batch {
                Batch::Through(..) => usize::MAX,
                // To the end of a chunk of casts, of which the first may be part answered.
                Batch::ListedThrough(_, most) => CHUNK * most - first % most,
                _ => CHUNK,
            });
            let end = first + some.surfaces.len();
            cost += match batch {
                Batch::Hits(hits) => self.chunk.resolve(world, hits, first, some),
                Batch::Casts(casts) => self.chunk.cast(world, casts, first, some),
                Batch::Through(casts, most) => self.chunk.cast_through(world, Shots { casts, most }, first, some),
                Batch::ListedHits(hits) => self.chunk.resolve(world, &self.hits.read(hits, first..end), 0, some),
                Batch::ListedCasts(casts) => self.chunk.cast(world, &self.casts.read(casts, first..end), 0, some),
                Batch::ListedThrough(casts, most) => {
                    let casts = &self.casts.read(casts, first / most..end.div_ceil(most));
                    self.chunk.cast_through(world, Shots { casts, most }, first % most, some)
                }
            };
            first = end;
        }
        cost
    }
}

thread_local! {
    static KEPT: RefCell<Option<Box<Memory>>> = const { RefCell::new(None) };
}

pub(super) fn with_thread_memory<T>(work: impl FnOnce(&mut Memory) -> T) -> T {
    KEPT.with_borrow_mut(|kept| work(kept.get_or_insert_with(bytemuck::zeroed_box)))
}

/// Frees the working memory that this thread keeps for batches, which is otherwise freed as the thread ends.
pub fn free_thread_scratch() {
    // A thread that is ending may have freed it already.
    let _ = KEPT.try_with(RefCell::take);
}
