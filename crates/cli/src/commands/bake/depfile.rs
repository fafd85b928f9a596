//! The list of a pack's inputs, as the Makefile rule that a C compiler's `-MD -MP` writes.

use std::path::{Path, PathBuf};

use underfoot_bake::internal::replace_file;

use crate::failure::{Failure, Outcome};

pub(super) fn write(path: &Path, pack: &Path, dependencies: &[PathBuf]) -> Outcome {
    let fail = |cause: String| Failure::bad_input(format!("cannot write `{}`: {cause}", path.display()));
    if pack.to_string_lossy().contains('%') {
        return Err(fail(format!("Make would take `{}` for a pattern", pack.display())));
    }
    // A file that was looked for in vain would make the pack out of date for ever.
    let inputs = dependencies.iter().filter(|input| input.exists()).map(|input| escape(input));
    let inputs = inputs.collect::<Result<Vec<_>, _>>().map_err(fail)?;
    let mut text = escape(pack).map_err(fail)? + ":";
    text.extend(inputs.iter().map(|input| format!(" \\\n  {input}")));
    text.push('\n');
    // Without a rule of its own, an input that is later deleted stops Make.
    text.extend(inputs.iter().map(|input| format!("\n{input}:\n")));
    replace_file(path, |out| out.write_all(text.as_bytes())).map_err(|error| fail(error.to_string()))
}

/// The spelling that both Make and Ninja read back as `path`.
fn escape(path: &Path) -> Result<String, String> {
    let name = path.to_str().ok_or_else(|| format!("`{}` is not UTF-8", path.display()))?;
    let mut escaped = String::new();
    for c in name.chars().map(|c| if std::path::is_separator(c) { '/' } else { c }) {
        match c {
            // Only a drive can have one there, and both know it.
            ':' if cfg!(windows) => escaped.push(c),
            ' ' | '#' | ':' => escaped.extend(['\\', c]),
            '$' => escaped.push_str("$$"),
            _ if c.is_ascii_control() || "\\;|=*<>^`".contains(c) => {
                return Err(format!("Make and Ninja share no way to write the `{c}` in `{name}`"));
            }
            _ => escaped.push(c),
        }
    }
    Ok(escaped)
}
