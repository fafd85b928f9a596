//! How a call crosses from JavaScript and back. The other side is the package's `src/boundary`.
//!
//! JavaScript writes the arguments into the **request**, and calls an export, which takes nothing. That gives the address of
//! the **reply**: whether it failed, and then its result or its error. Both are lists of 64-bit words, and addresses count
//! words. No pointer is ever taken from JavaScript.
//!
//! | Value | Words |
//! |---|---|
//! | A number, an id, a flag or an enum | One double |
//! | A handle | Its bits |
//! | An option | A flag, and then the value if there is one |
//! | A list | Its length, and then its items |
//! | A string or a typed array | Its length in bytes, and then those, padded to a whole word |
//!
//! Readers and writers that are more than a few instructions are never inlined, since every call would have a copy.

mod failure;
mod objects;
mod reply;
mod request;
mod value;

use std::cell::RefCell;

pub(crate) use self::failure::{Failure, Outcome};
pub(crate) use self::objects::{Object, keep};
pub(crate) use self::reply::{List, Reply, TypedArray, Write, write_each};
pub(crate) use self::request::{Read, Request};
pub(crate) use self::value::{Value, record};

thread_local! {
    static REQUEST: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
    static REPLY: RefCell<Reply> = const { RefCell::new(Reply::new()) };
}

fn address(words: &[u64]) -> usize {
    words.as_ptr().expose_provenance() / size_of::<u64>()
}

/// Gives the request room for just this many words, and keeps those that fit. Gives its address, or 0 if memory has run out.
#[allow(unsafe_code)]
// SAFETY: the module is linked with nothing else, so no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn resize_request(length: usize) -> usize {
    REQUEST.with_borrow_mut(|words| {
        if words.try_reserve_exact(length.saturating_sub(words.len())).is_err() {
            return 0;
        }
        words.resize(length, 0);
        words.shrink_to_fit();
        words.as_mut_ptr().expose_provenance() / size_of::<u64>()
    })
}

/// Runs one call, and gives the address of its reply.
#[inline(never)]
pub(crate) fn serve(call: fn(&mut Request, &mut Reply) -> Outcome<()>) -> usize {
    REPLY.with_borrow_mut(|reply| {
        reply.start(false);
        if let Err(failure) = REQUEST.with_borrow(|words| call(&mut Request::new(words), reply)) {
            reply.start(true);
            failure.write(reply);
        }
        address(reply.words())
    })
}

/// Exports calls. Each has its arguments, in the request's order, and an expression that gives its result.
///
/// With a first line such as `world: World;`, each call's first argument is an object of that type, borrowed by that name.
macro_rules! export {
    ($receiver:ident: $class:ty; $(fn $name:ident($($argument:ident: $type:ty),*) => $result:expr;)*) => {$(
        $crate::boundary::export!(@one $name, request, reply, {
            let object: $crate::boundary::Object<$class> = request.read()?;
            let $receiver = &mut *object.borrow_mut();
            $(let $argument: $type = request.read()?;)*
            $crate::boundary::Write::write($result, reply);
        });
    )*};
    ($(fn $name:ident($($argument:ident: $type:ty),*) => $result:expr;)*) => {$(
        $crate::boundary::export!(@one $name, _request, reply, {
            $(let $argument: $type = _request.read()?;)*
            $crate::boundary::Write::write($result, reply);
        });
    )*};
    (@one $name:ident, $request:ident, $reply:ident, $body:block) => {
        // A call with no result writes `()`.
        #[allow(unsafe_code, clippy::unit_arg)]
        // SAFETY: the module is linked with nothing else, and the linker refuses two calls of one name.
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> usize {
            $crate::boundary::serve(|$request, $reply| {
                $body
                Ok(())
            })
        }
    };
}
pub(crate) use export;
