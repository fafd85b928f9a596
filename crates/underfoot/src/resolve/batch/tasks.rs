//! Cuts a large batch into tasks, for rayon's threads or an engine's jobs to take.

use parking_lot::{Mutex, MutexGuard};

use crate::AnswerColumns;
use crate::simd::CHUNK;

/// A smaller batch is never split, whatever its hits need.
const LEAST_HITS: usize = 16 * CHUNK;
/// Waking a pool takes about 80 µs, so a batch is split only if the rest of it would take several times that.
const WORTH_SPLITTING_NS: usize = 400_000;
/// Roughly the work in each task.
const TASK_NS: usize = 40_000;

/// The rows of a batch that no worker has taken yet.
pub(super) struct Tasks<'a> {
    left: Mutex<AnswerColumns<'a>>,
    batch_rows: usize,
    task_rows: usize,
    /// How many workers they can keep busy.
    pub workers: usize,
}

impl<'a> Tasks<'a> {
    /// Answers all of a batch that would gain nothing from more workers. Of any other, it answers the first chunk and gives
    /// the rest.
    ///
    /// `fill` answers the rows that start at an index, and gives an estimate of the nanoseconds that it took. `workers` is
    /// called only for a batch that is worth splitting, since counting a pool's threads starts them.
    #[inline]
    pub fn answer_or_split(
        mut rows: AnswerColumns<'a>,
        workers: impl FnOnce() -> usize,
        mut fill: impl FnMut(usize, AnswerColumns) -> usize,
    ) -> Option<Self> {
        let batch_rows = rows.surfaces.len();
        if batch_rows < LEAST_HITS {
            fill(0, rows);
            return None;
        }
        // The first chunk shows what the batch's hits cost, which varies fifty times from terrain to searches.
        let cost = fill(0, rows.take(CHUNK)).max(1);
        let workers = if cost.saturating_mul(batch_rows / CHUNK) < WORTH_SPLITTING_NS { 1 } else { workers() };
        if workers == 1 {
            fill(CHUNK, rows);
            return None;
        }
        let task_rows = TASK_NS.div_ceil(cost) * CHUNK;
        let workers = workers.min(rows.surfaces.len().div_ceil(task_rows));
        Some(Self { left: Mutex::new(rows), batch_rows, task_rows, workers })
    }

    /// Takes tasks until there are none.
    pub fn work(&self, mut fill: impl FnMut(usize, AnswerColumns) -> usize) {
        while let Some((first, rows)) = self.take() {
            fill(first, rows);
        }
    }

    fn take(&self) -> Option<(usize, AnswerColumns<'a>)> {
        let mut left = lock_briefly(&self.left);
        let first = self.batch_rows - left.surfaces.len();
        (first < self.batch_rows).then(|| (first, left.take(self.task_rows)))
    }
}

/// For a lock that is held for nanoseconds. It never parks the thread, since parking allocates.
pub(super) fn lock_briefly<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    loop {
        if let Some(guard) = mutex.try_lock() {
            return guard;
        }
        std::thread::yield_now();
    }
}
