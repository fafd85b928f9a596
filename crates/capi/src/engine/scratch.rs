//! The working memory of batches, in the engine's own memory.

use std::alloc::Layout;
use std::cell::UnsafeCell;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};

use underfoot::internal::LentScratch;

use super::jobs::uf_jobs;
use crate::boundary::*;

/// The working memory of batches, in memory of yours, and perhaps your job system. A batch that is given one allocates nothing,
/// keeps nothing for its thread and starts no thread. It serves any world, one call at a time.
pub struct Scratch {
    /// Its own address, by which a scratch that was moved or overwritten is usually noticed.
    address: usize,
    is_in_use: AtomicBool,
    jobs: uf_jobs,
    /// It borrows `jobs`, and the memory that follows this struct.
    inner: UnsafeCell<underfoot::Scratch>,
}

/// The right to use a scratch, for the length of one call.
pub struct ScratchInUse<'a>(&'a Scratch);

impl Argument for Option<ScratchInUse<'_>> {
    type Raw = *mut Scratch;

    unsafe fn accept(raw: Self::Raw, _: usize) -> Result<Self> {
        if raw.is_null() {
            return Ok(None);
        }
        check_handle(raw)?;
        // SAFETY: a pointer that is not null points into memory that was given to `uf_scratch_in_place`.
        if unsafe { (*raw).address } != raw.addr() {
            return Err(Failure::invalid("its memory has moved or been overwritten since `uf_scratch_in_place`"));
        }
        // SAFETY: as above, and the header asks that nothing else write to that memory.
        let scratch = unsafe { &*raw };
        if scratch.is_in_use.swap(true, Ordering::Acquire) {
            return Err(Failure::invalid("another call is using it"));
        }
        Ok(Some(ScratchInUse(scratch)))
    }
}

impl ScratchInUse<'_> {
    pub fn get(&mut self) -> &mut underfoot::Scratch {
        // SAFETY: `is_in_use` lets only one of these exist for a scratch.
        unsafe { &mut *self.0.inner.get() }
    }
}

impl Drop for ScratchInUse<'_> {
    fn drop(&mut self) {
        self.0.is_in_use.store(false, Ordering::Release);
    }
}

impl ToC for *mut Scratch {
    type Raw = Self;

    fn to_c(self) -> Self {
        self
    }
}

/// A [`Scratch`], and then each job's memory.
struct Plan {
    jobs: NonZeroUsize,
    whole: Layout,
    memory_offset: usize,
}

impl Plan {
    fn new(jobs: u32) -> Result<Self> {
        let jobs =
            NonZeroUsize::new(jobs as usize).ok_or_else(|| Failure::invalid("a batch needs at least one job"))?;
        let layout = LentScratch::layout(jobs).and_then(|memory| Layout::new::<Scratch>().extend(memory).ok());
        let (whole, memory_offset) = layout.ok_or_else(|| Failure::invalid(format!("{jobs} jobs fit in no memory")))?;
        Ok(Self { jobs, whole, memory_offset })
    }
}

/// The memory that a scratch needs for so many jobs: about two megabytes each. With no job system, that is 1 job. The size is a
/// multiple of the alignment.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_scratch_size(jobs: u32, size: *mut usize, alignment: *mut usize) -> uf_status {
    guard(|| {
        accept!(size: Out<usize>, alignment: Out<usize>);
        let plan = Plan::new(jobs).map_err(|failure| failure.of("jobs"))?;
        size.set(plan.whole.size());
        alignment.set(plan.whole.align());
        Ok(())
    })
}

/// Makes a scratch in `memory`, which fits `uf_scratch_size` and need not be zeroed. With null for `jobs`, its batches stay on
/// the calling thread. There is nothing to free: the memory is yours again once you stop using the scratch.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_scratch_in_place(
    memory: *mut c_void,
    size: usize,
    jobs: *const uf_jobs,
    scratch: *mut *mut Scratch,
) -> uf_status {
    guard(|| {
        accept!(scratch: Out<*mut Scratch>);
        let jobs = if jobs.is_null() {
            uf_jobs::NONE
        } else {
            accept!(jobs: uf_jobs);
            jobs
        };
        let plan = Plan::new(jobs.count).map_err(|failure| failure.of("jobs"))?;
        check_room(memory, size, plan.whole).map_err(|failure| failure.of("memory"))?;

        let header = memory.cast::<Scratch>();
        // SAFETY: the memory fits the plan, and the header asks that nothing else touch it while the scratch is in use. Each
        // member is written before there is a reference to it.
        unsafe {
            (&raw mut (*header).jobs).write(jobs);
            let inner = LentScratch::in_memory(memory.cast::<u8>().add(plan.memory_offset), plan.jobs, &(*header).jobs);
            (&raw mut (*header).inner).write(UnsafeCell::new(inner));
            (&raw mut (*header).is_in_use).write(AtomicBool::new(false));
            (&raw mut (*header).address).write(header.addr());
        }
        scratch.set(header);
        Ok(())
    })
}

fn check_room(memory: *mut c_void, size: usize, needed: Layout) -> Result {
    check_handle(memory)?;
    if size < needed.size() {
        return Err(Failure::invalid(format!("it has {size} bytes, and these jobs need {}", needed.size())));
    }
    if !memory.addr().is_multiple_of(needed.align()) {
        return Err(Failure::invalid(format!("it is not aligned to {} bytes", needed.align())));
    }
    Ok(())
}
