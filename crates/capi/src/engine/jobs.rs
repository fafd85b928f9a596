//! The engine's job system.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};

use underfoot::internal::JobSystem;

use crate::boundary::*;

/// One job of a batch. It takes pieces of the batch until none is left, and waits for no other job.
pub type uf_job = unsafe extern "C" fn(context: *mut c_void);

/// Your job system. Only a batch that is large enough to gain is split into jobs. Its answers are the same, as long
/// as every thread has the same floating-point mode, such as for flushing to zero.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_jobs {
    /// The most jobs for one batch: as many as can run at once.
    pub count: u32,
    /// Calls `job(context)` `count` times, on any threads or fibers, the calling one included. It returns only when all
    /// those calls have.
    pub run: Option<unsafe extern "C" fn(user: *mut c_void, count: u32, job: uf_job, context: *mut c_void)>,
    /// Passed to it.
    pub user: *mut c_void,
}

impl uf_jobs {
    /// The calling thread alone.
    pub(super) const NONE: Self = Self { count: 1, run: None, user: std::ptr::null_mut() };
}

impl FromC for uf_jobs {
    type Raw = uf_jobs;

    fn from_c(raw: Self) -> Result<Self> {
        raw.run.map(|_| raw).ok_or_else(|| Failure::invalid("the pointer is null").of("run"))
    }
}
by_pointer!(uf_jobs);

// SAFETY: it is only read, and `run` is called on whichever thread the engine gave the batch to.
unsafe impl Sync for uf_jobs {}

struct Context<'a> {
    job: &'a (dyn Fn() + Sync),
    /// A panic may not cross the engine's code, so it waits here for the calling thread.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

/// # Safety
///
/// `context` points to a [`Context`] that outlives the call.
unsafe extern "C" fn run_job(context: *mut c_void) {
    // SAFETY: the caller's promise.
    let context = unsafe { &*context.cast::<Context>() };
    if let Err(panic) = catch_unwind(AssertUnwindSafe(context.job)) {
        *context.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
    }
}

impl JobSystem for uf_jobs {
    fn run(&self, count: usize, job: &(dyn Fn() + Sync)) {
        let context = Context { job, panic: Mutex::new(None) };
        if let Some(run) = self.run {
            // SAFETY: the header asks that `run` return only when the jobs have, so the context outlives them.
            unsafe { run(self.user, count as u32, run_job, (&raw const context).cast_mut().cast()) };
        }
        if let Some(panic) = context.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    unsafe extern "C" fn one_by_one(_: *mut c_void, count: u32, job: uf_job, context: *mut c_void) {
        for _ in 0..count {
            // SAFETY: this is the job's own context.
            unsafe { job(context) };
        }
    }

    #[test]
    fn a_panic_in_a_job_becomes_the_status_of_its_batch() {
        let jobs = uf_jobs { run: Some(one_by_one), ..uf_jobs::NONE };
        let status = guard(|| {
            jobs.run(2, &|| panic!("lost"));
            Ok(())
        });
        assert_eq!(status, uf_status::Panic);
    }
}
