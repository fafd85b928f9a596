//! Packs in the engine's own memory.

use std::sync::{Arc, OnceLock};

use underfoot::internal::{Check, pack_in_place};

use crate::boundary::*;
use crate::worlds::Pack;

/// Gives memory back to the engine.
pub type uf_release = Option<unsafe extern "C" fn(user: *mut c_void)>;

struct Loan {
    bytes: &'static [u8],
    /// Set once the pack has opened: after a failure the memory is still the caller's.
    release: OnceLock<uf_release>,
    user: *mut c_void,
}

// SAFETY: the bytes are only read, and the header says that any thread may release them.
unsafe impl Send for Loan {}
// SAFETY: as above.
unsafe impl Sync for Loan {}

impl AsRef<[u8]> for Loan {
    fn as_ref(&self) -> &[u8] {
        self.bytes
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.bytes = &[];
        if let Some(Some(release)) = self.release.take() {
            // SAFETY: the function lasts as long as the memory, which nothing reads any more.
            unsafe { release(self.user) };
        }
    }
}

/// Opens a pack where it lies, with no copy. `bytes` is a multiple of `UF_PACK_ALIGNMENT`.
///
/// The bytes must stay as they are until the pack is freed, and so is every world, clone and shared world that has it.
/// `release`, unless it is null, is then called once with `user`, on the thread that let go last. A failure never calls it.
///
/// Without `verify` no large table is read, as with `uf_pack_map`. A pack of format version 1 is always verified, and its
/// search tables are built anew on the heap.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_pack_in_place(
    bytes: *const u8,
    count: usize,
    verify: bool,
    release: uf_release,
    user: *mut c_void,
    pack: *mut *mut Pack,
) -> uf_status {
    guard(|| {
        // The header extends the usual contract for these bytes until the loan is dropped.
        accept!(bytes[count]: &'static [u8], pack: Out<Box<Pack>>);
        let loan = Arc::new(Loan { bytes, release: OnceLock::new(), user });
        let opened = pack_in_place(loan.clone(), if verify { Check::Everything } else { Check::HeaderAndRules })?;
        loan.release.get_or_init(|| release);
        pack.set(Pack(opened));
        Ok(())
    })
}
