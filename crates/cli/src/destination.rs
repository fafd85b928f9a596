//! The files that commands write.

use std::path::{self, Path, PathBuf};

use underfoot_bake::internal::replace_file;

use crate::failure::{Failure, Outcome};
use crate::output;
use crate::text::{self, printable};

/// Makes a write past the limit on a file's size (`ulimit -f`) fail as one to a full disk does. Left alone, the system
/// ends the process with no word of which file it was.
pub(crate) fn survive_size_limit() {
    #[cfg(unix)]
    {
        _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    }
}

/// Writes a whole file or nothing, and says so.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Outcome {
    replace_file(path, |out| out.write_all(bytes))
        .map_err(|cause| Failure::bad_input(format!("cannot write `{}`: {cause}", path.display())))?;
    output::message(format!("wrote {} ({})", printable(&path.to_string_lossy()), text::bytes(bytes.len())));
    Ok(())
}

pub(crate) fn refuse_overwriting<'a>(outputs: impl IntoIterator<Item = &'a PathBuf>, inputs: &[PathBuf]) -> Outcome {
    let inputs: Vec<_> = inputs.iter().map(|input| real(input)).collect();
    match outputs.into_iter().find(|output| inputs.contains(&real(output))) {
        Some(output) => {
            Err(Failure::wrong_call(format!("will not write over `{}`, which this command reads", output.display())))
        }
        None => Ok(()),
    }
}

/// The one name of a file, however it was reached.
pub(crate) fn real(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| path::absolute(path)).unwrap_or_else(|_| path.into())
}
