//! Scratch in an engine's own memory, and batches on its own job system.

use std::alloc::Layout;
use std::num::NonZeroUsize;

use parking_lot::Mutex;

use super::Batch;
use super::memory::Memory;
use super::scratch::{Scratch, Storage};
use super::tasks::{Tasks, lock_briefly};
use crate::{AnswerColumns, World};

/// An engine's job system.
pub trait JobSystem: Sync {
    /// Calls `job` `count` times, on any threads, and returns when all those calls have.
    fn run(&self, count: usize, job: &(dyn Fn() + Sync));
}

/// Working memory for each job that may run at once.
pub struct LentScratch {
    /// Never empty.
    memories: &'static mut [Memory],
    jobs: &'static dyn JobSystem,
}

impl LentScratch {
    /// The memory that so many jobs need, unless no memory is that large.
    pub fn layout(count: NonZeroUsize) -> Option<Layout> {
        Layout::array::<Memory>(count.get()).ok()
    }

    /// A scratch that splits large batches into at most `count` jobs. With a count of 1, it never calls `jobs`.
    ///
    /// # Safety
    ///
    /// `memory` fits the [layout](Self::layout) for `count`. Nothing else touches it while the scratch is in use.
    #[allow(unsafe_code)]
    pub unsafe fn in_memory(memory: *mut u8, count: NonZeroUsize, jobs: &'static dyn JobSystem) -> Scratch {
        let first = memory.cast::<Memory>();
        // SAFETY: the caller promises the room. `Memory` is `Zeroable`, and is zeroed before there is a reference to it.
        let memories = unsafe {
            first.write_bytes(0, count.get());
            std::slice::from_raw_parts_mut(first, count.get())
        };
        Scratch(Storage::Lent(Self { memories, jobs }))
    }

    pub(super) fn fill(&mut self, world: &World, batch: Batch, rows: AnswerColumns) {
        let count = self.memories.len();
        let on_this_thread = |first, rows: AnswerColumns| self.memories[0].fill(world, batch, first, rows);
        let Some(tasks) = Tasks::answer_or_split(rows, || count, on_this_thread) else {
            return;
        };
        let work_in = |memory: &mut Memory| tasks.work(|first, rows| memory.fill(world, batch, first, rows));

        // Memory goes with a job and not with a thread, so a job system may be one of fibers.
        let unused = Mutex::new(self.memories.iter_mut());
        self.jobs.run(tasks.workers, &|| {
            let memory = lock_briefly(&unused).next();
            if let Some(memory) = memory {
                work_in(memory);
            }
        });
        // A job system whose queue is full may have run no job.
        work_in(&mut self.memories[0]);
    }
}
