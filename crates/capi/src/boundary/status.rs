//! Codes, messages, and the guard that no panic passes.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use underfoot::ErrorKind;

/// What a call came to. `uf_last_error` says more of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum uf_status {
    /// It worked.
    Ok = 0,
    /// A file could not be read or written.
    Io = 1,
    /// The bytes are not a pack.
    NotAPack = 2,
    /// The pack, save or delta ends early.
    Truncated = 3,
    /// The pack, save or delta is from a later release.
    NewerVersion = 4,
    /// The pack, save or delta contradicts itself or its checksums.
    Damaged = 5,
    /// Nothing has that name.
    UnknownName = 6,
    /// The handle or id is of something that is gone. Or a delta is older than one that was applied.
    Stale = 7,
    /// An argument makes no sense, such as a null pointer.
    InvalidArgument = 8,
    /// The world would pass one of its limits, or there is no memory for a pack.
    Limit = 9,
    /// The bake found errors in its inputs.
    #[cfg_attr(not(feature = "bake"), expect(dead_code))]
    BakeFailed = 10,
    /// A bug in underfoot. Free whatever the call was changing.
    Panic = 11,
    /// The program was built with the header or bindings of another release.
    Mismatch = 12,
    /// More than one loaded pack has a collider of that name: say which pack.
    Ambiguous = 13,
    /// The bytes are not a save, or not a delta.
    NotASave = 14,
    /// A delta does not follow from the world's packs and edits. The world needs a save from the sender.
    OutOfStep = 15,
}

pub struct Failure(pub uf_status, pub String);

pub type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    pub fn invalid(message: impl Into<String>) -> Self {
        Self(uf_status::InvalidArgument, message.into())
    }

    /// A struct that was not started from its defaults.
    pub fn unstarted(sign: &str) -> Self {
        Self::invalid(format!(
            "{sign}: start the struct from its `_init` function, or in C# a constructor or `Default`"
        ))
    }

    pub fn stale(what: &str) -> Self {
        Self(uf_status::Stale, format!("the {what} is gone"))
    }

    pub fn of_item(self, index: usize) -> Self {
        Self(self.0, format!("item {index}: {}", self.1))
    }

    /// Names the argument or member at fault.
    pub fn of(self, name: &str) -> Self {
        Self(self.0, format!("`{name}`: {}", self.1))
    }
}

impl From<underfoot::Error> for Failure {
    fn from(error: underfoot::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Io if error.io_kind() == Some(io::ErrorKind::OutOfMemory) => uf_status::Limit,
            ErrorKind::Io => uf_status::Io,
            ErrorKind::NotAPack => uf_status::NotAPack,
            ErrorKind::Truncated => uf_status::Truncated,
            ErrorKind::NewerVersion => uf_status::NewerVersion,
            ErrorKind::Damaged => uf_status::Damaged,
            ErrorKind::UnknownName => uf_status::UnknownName,
            ErrorKind::Stale => uf_status::Stale,
            ErrorKind::Limit => uf_status::Limit,
            ErrorKind::Ambiguous => uf_status::Ambiguous,
            ErrorKind::NotASave => uf_status::NotASave,
            ErrorKind::OutOfStep => uf_status::OutOfStep,
            _ => uf_status::InvalidArgument,
        };
        Self(status, error.to_string())
    }
}

thread_local! {
    static MESSAGE: RefCell<Cow<'static, CStr>> = const { RefCell::new(Cow::Borrowed(c"")) };
}

#[inline]
pub fn guard(call: impl FnOnce() -> Result) -> uf_status {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => uf_status::Ok,
        Ok(Err(failure)) => keep(failure),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            keep(Failure(uf_status::Panic, format!("a bug in underfoot: {}", text.unwrap_or("it panicked"))))
        }
    }
}

#[cold]
fn keep(Failure(status, message): Failure) -> uf_status {
    set_last_error(CString::new(message.replace('\0', "\\0")).unwrap_or_default());
    status
}

/// It allocates nothing for a constant.
pub fn set_last_error(message: impl Into<Cow<'static, CStr>>) {
    // A thread that is ending has nowhere to keep a message, but still gets the code.
    let _ = MESSAGE.try_with(|last| last.replace(message.into()));
}

/// The message of this thread's last failure, until its next. It is never null.
#[unsafe(no_mangle)]
extern "C" fn uf_last_error() -> *const c_char {
    MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        assert_eq!(guard(|| panic!("lost\0{}", 7)), uf_status::Panic);
        MESSAGE.with_borrow(|message| assert_eq!(&**message, c"a bug in underfoot: lost\\07"));
    }
}
