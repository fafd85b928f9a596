//! The temporary folder that holds every file that a target reads.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::with_prefix("underfoot-fuzz-").unwrap());

/// The path of a file in the folder.
pub fn path(name: &str) -> PathBuf {
    FOLDER.path().join(name)
}

/// Writes a file in the folder.
pub fn put(name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = path(name);
    // Some file systems flush a file that is truncated and written again.
    _ = fs::remove_file(&path);
    fs::write(&path, bytes).unwrap();
    path
}

/// Whether no path in this TOML, JSON or OBJ can lead out of the folder. It errs on the safe side, and parses nothing:
/// no separator may start a path, and there may be no `..` and no escape that could spell either.
pub fn stays_inside(text: &[u8]) -> bool {
    let leaves = |pair: &[u8]| match *pair {
        [b'.', b'.'] | [b'\\', b'u' | b'U' | b'x'] => true,
        [before, b'/'] => !before.is_ascii_alphanumeric() && before != b'/',
        [before, b'\\'] => !before.is_ascii_alphanumeric(),
        _ => false,
    };
    let is_escape = |three: &[u8]| matches!(three, [b'%', b'2' | b'5', b'c' | b'C' | b'e' | b'E' | b'f' | b'F']);
    !text.windows(2).any(leaves) && !text.windows(3).any(is_escape)
}
