//! The library's one allocator: the engine's, if it is set before the first allocation, and else the system's.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::OnceLock;

use underfoot::internal::{Paging, free_thread_scratch};

use crate::boundary::*;

/// Your allocator. Its functions are called on any thread that calls underfoot, several at once, and must not call it back.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_allocator {
    /// Gives `size` bytes, never 0, at a multiple of `alignment`, which is a power of two. Null for a pack's bytes makes
    /// opening it fail with `UF_LIMIT`. Any other null may end the process, as running out of memory does.
    allocate: Option<unsafe extern "C" fn(user: *mut c_void, size: usize, alignment: usize) -> *mut c_void>,
    /// Takes memory back, with the size and the alignment that it was asked for with.
    deallocate: Option<unsafe extern "C" fn(user: *mut c_void, memory: *mut c_void, size: usize, alignment: usize)>,
    /// Passed to both.
    user: *mut c_void,
}

struct EngineAllocator {
    allocate: unsafe extern "C" fn(*mut c_void, usize, usize) -> *mut c_void,
    deallocate: unsafe extern "C" fn(*mut c_void, *mut c_void, usize, usize),
    user: *mut c_void,
}

// SAFETY: the header asks for functions that any thread may call.
unsafe impl Send for EngineAllocator {}
// SAFETY: as above.
unsafe impl Sync for EngineAllocator {}

// SAFETY: the header asks the same of the engine's functions as this trait does.
unsafe impl GlobalAlloc for EngineAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the function lasts as long as underfoot is used.
        let memory = unsafe { (self.allocate)(self.user, layout.size(), layout.align()) };
        if !memory.addr().is_multiple_of(layout.align()) {
            // An allocator may not unwind, and to go on would crash far from the cause.
            let _ = std::io::stderr().write_all(b"underfoot: the engine's allocator gave misaligned memory\n");
            std::process::abort();
        }
        memory.cast()
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller promises that this allocator gave the memory, with this layout.
        unsafe { (self.deallocate)(self.user, memory.cast(), layout.size(), layout.align()) }
    }
}

/// It never changes once it is set, so memory always goes back to the allocator that gave it.
static ENGINE: OnceLock<Option<EngineAllocator>> = OnceLock::new();

/// The first call settles it.
#[inline]
fn engine() -> Option<&'static EngineAllocator> {
    ENGINE.get_or_init(|| None).as_ref()
}

/// Huge pages come straight from the kernel, so they would pass an engine's allocator by.
pub fn paging() -> Paging {
    if engine().is_some() { Paging::Heap } else { Paging::HugePages }
}

struct Chosen;

#[global_allocator]
static CHOSEN: Chosen = Chosen;

macro_rules! forward {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        #[inline]
        unsafe fn $name(&self, $($argument: $type),*) $(-> $result)? {
            // SAFETY: the caller's promise.
            unsafe {
                match engine() {
                    Some(engine) => engine.$name($($argument),*),
                    None => System.$name($($argument),*),
                }
            }
        }
    )*};
}

// SAFETY: every call goes to one allocator, which keeps this trait's contract.
unsafe impl GlobalAlloc for Chosen {
    forward! {
        fn alloc(layout: Layout) -> *mut u8;
        fn alloc_zeroed(layout: Layout) -> *mut u8;
        fn realloc(memory: *mut u8, layout: Layout, size: usize) -> *mut u8;
        fn dealloc(memory: *mut u8, layout: Layout);
    }
}

/// Makes every allocation of the runtime go through your allocator, for good. Call it once, before any other function: after
/// underfoot has allocated it is `UF_INVALID_ARGUMENT`. The allocator must outlive every handle, and every thread that has
/// called underfoot without then calling `uf_thread_release`.
///
/// All memory comes back, except for that of underfoot's own threads once they have started, and a small table once threads have
/// waited for a shared world.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_set_allocator(allocator: *const uf_allocator) -> uf_status {
    // These messages are constants, since one that allocated would make a corrected call too late.
    // SAFETY: a pointer that is not null points to the struct.
    let given = (!allocator.is_null()).then(|| unsafe { allocator.read_unaligned() });
    let Some(uf_allocator { allocate: Some(allocate), deallocate: Some(deallocate), user }) = given else {
        set_last_error(c"`allocator`: it needs both `allocate` and `deallocate`");
        return uf_status::InvalidArgument;
    };
    if ENGINE.set(Some(EngineAllocator { allocate, deallocate, user })).is_ok() {
        return uf_status::Ok;
    }
    set_last_error(match engine() {
        Some(_) => c"the allocator is set already, and cannot be changed",
        None => c"underfoot has allocated already: set the allocator before any other call",
    });
    uf_status::InvalidArgument
}

/// Frees what underfoot keeps for this thread, which it otherwise does as the thread ends: its last error, and the working
/// memory of batches that were given no `uf_scratch`. The thread may go on using underfoot.
#[unsafe(no_mangle)]
extern "C" fn uf_thread_release() -> uf_status {
    guard(|| {
        free_thread_scratch();
        set_last_error(c"");
        Ok(())
    })
}
