//! Which release the library is, and the check that its caller was built for it.

use super::{Failure, Result, uf_status};

const fn number(digits: &str) -> u32 {
    match u32::from_str_radix(digits, 10) {
        Ok(number) if number < 1000 => number,
        _ => panic!("each number of the version has three digits at most"),
    }
}

const VERSION: u32 = number(env!("CARGO_PKG_VERSION_MAJOR")) * 1_000_000
    + number(env!("CARGO_PKG_VERSION_MINOR")) * 1000
    + number(env!("CARGO_PKG_VERSION_PATCH"));

/// Structs differ between releases. So each function that fills in defaults, or that makes a handle which takes structs,
/// starts with this.
pub fn check_version(header: u32) -> Result {
    if header == VERSION {
        return Ok(());
    }
    let show = |version: u32| format!("{}.{}.{}", version / 1_000_000, version / 1000 % 1000, version % 1000);
    let built_for = show(header);
    let loaded = show(VERSION);
    let message = format!("the program was built for underfoot {built_for}, but has loaded {loaded}: build it again");
    Err(Failure(uf_status::Mismatch, message))
}

/// The `UF_VERSION` of the library.
#[unsafe(no_mangle)]
extern "C" fn uf_version() -> u32 {
    VERSION
}
