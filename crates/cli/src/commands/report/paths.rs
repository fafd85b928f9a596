//! Keeps the page from telling where it was made.

use std::path::{MAIN_SEPARATOR, Path};

use underfoot_bake::internal::without_outside_folders;

/// What a path follows in a diagnostic: in its message, in a line of the configuration, or as its location.
const BEFORE_PATH: [&str; 5] = ["`", "\"", "'", "--> ", "::: "];

/// A diagnostic's text, with paths that start from the configuration's `folder`, which is absolute or empty. Of a path
/// that leads out of that it keeps the file's name alone.
pub(super) fn from_folder(diagnostic: &str, folder: &Path) -> String {
    let text = match folder.parent() {
        Some(_) => diagnostic.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), ""),
        None => diagnostic.into(),
    };
    let lines = text.lines().map(|line| {
        let mut line = line.to_owned();
        for delimiter in BEFORE_PATH {
            line = line.split(delimiter).map(without_outside_folders).collect::<Vec<_>>().join(delimiter);
        }
        line
    });
    lines.collect::<Vec<_>>().join("\n")
}
