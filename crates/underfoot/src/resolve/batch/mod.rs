//! The batch path.
//!
//! What a lookup costs is mispredicted branches and cache misses that wait on each other. So a batch is cut into chunks,
//! a chunk's hits are sorted into lists by the work that they need, each list goes through one tight kernel, and what a
//! stage will read is fetched by the stage before.

mod blend;
mod chunk;
mod cover;
mod list;
mod pairs;
mod part;
mod queries;
mod routes;
mod scans;
mod search;
mod simd;
mod terrain;
mod triangles;
mod walk;

use std::cell::RefCell;

use self::chunk::Scratch;
use crate::answers::Rows;
use crate::{Answers, HitColumns, World};

/// Hits in a chunk: enough to hide a miss to memory behind, few enough for its lists to stay in the first-level cache.
const CHUNK: usize = 512;

thread_local! {
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(Scratch::new());
}

impl World {
    /// Answers a batch of [`Hits`](crate::Hits) or [`HitColumns`], filling the columns that `answers` wants.
    ///
    /// Once a thread has resolved a batch and `answers` has had one as large, it allocates nothing unless it is split over
    /// threads: see [`World::allow_threads`]. A bad hit is not an error, but an answer whose source is
    /// [`Source::Invalid`](crate::Source::Invalid).
    pub fn resolve<'a>(&self, hits: impl Into<HitColumns<'a>>, answers: &mut Answers) {
        let hits = hits.into();
        self.resolve_into(&hits, answers.rows(hits.len()));
    }

    /// The surfaces of `rows` are as many as the hits, and so is each other column that is not empty.
    pub(crate) fn resolve_into(&self, hits: &HitColumns, mut rows: Rows) {
        #[cfg(feature = "threads")]
        if self.threads && hits.len() >= threads::LEAST_HITS {
            return self.resolve_with_threads(hits, rows);
        }
        self.resolve_rows(hits, 0, &mut rows);
    }

    /// Fills `rows`, which start at hit `first`, on this thread. Gives an estimate of the nanoseconds that it took.
    fn resolve_rows(&self, hits: &HitColumns, first: usize, rows: &mut Rows) -> usize {
        SCRATCH.with_borrow_mut(|scratch| {
            let starts = (first..first + rows.surfaces.len()).step_by(CHUNK);
            starts.map(|start| scratch.resolve(self, hits, start, rows.take(CHUNK))).sum()
        })
    }
}

#[cfg(feature = "threads")]
mod threads {
    use super::{CHUNK, HitColumns, Rows, World};

    /// A smaller batch is never split, whatever its hits need.
    pub(super) const LEAST_HITS: usize = 16 * CHUNK;
    /// Waking a pool takes about 80 µs, so a batch is split only if the rest of it would take several times that.
    const WORTH_SPLITTING_NS: usize = 400_000;
    /// Roughly the work in each task.
    const TASK_NS: usize = 40_000;

    impl World {
        /// The first chunk shows what the batch's hits cost, which varies fifty times from terrain to searches.
        pub(super) fn resolve_with_threads(&self, hits: &HitColumns, mut rows: Rows) {
            let cost = self.resolve_rows(hits, 0, &mut rows.take(CHUNK)).max(1);
            if cost.saturating_mul(hits.len() / CHUNK) < WORTH_SPLITTING_NS || rayon::current_num_threads() == 1 {
                self.resolve_rows(hits, CHUNK, &mut rows);
            } else {
                self.share(hits, rows, TASK_NS.div_ceil(cost) * CHUNK);
            }
        }

        /// Threads take `task` hits at a time. The caller is one of them: it is awake already, and its caches are warm.
        fn share(&self, hits: &HitColumns, rows: Rows, task: usize) {
            let helpers = (rayon::current_num_threads() - 1).min(rows.surfaces.len() / task);
            let left = parking_lot::Mutex::new(rows);
            let next = || {
                let mut left = left.lock();
                (!left.surfaces.is_empty()).then(|| (hits.len() - left.surfaces.len(), left.take(task)))
            };
            let work =
                || std::iter::from_fn(next).for_each(|(first, mut rows)| _ = self.resolve_rows(hits, first, &mut rows));
            rayon::in_place_scope(|scope| {
                (0..helpers).for_each(|_| scope.spawn(|_| work()));
                work();
            });
        }
    }
}
