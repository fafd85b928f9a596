//! Saves as files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use super::Save;
use super::envelope::{HEADER_LENGTH, SAVE};
use crate::Error;

/// How many symbolic links may lead to a save, which is Linux's own limit.
const MAX_LINKS: usize = 40;

impl Save {
    /// Reads a file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, and as [`Save::from_bytes`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = read(path).map_err(|error| error.in_file(path))?;
        Self::checked(bytes, path.display().to_string())
    }

    /// Writes a file whole or not at all: after a crash or on a full disk, the path has the old save or the new one.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or the path has a file that is neither empty nor a save.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        replace(path, &self.bytes).map_err(|error| Error::io(&error).in_file(path))
    }
}

/// Reads no more than the header calls for, so that a huge file of another kind is refused at once.
fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let io_error = |error: io::Error| Error::io(&error);
    let mut file = File::open(path).map_err(io_error)?;
    let mut bytes = first_bytes(&mut file).map_err(io_error)?;
    // One byte more shows a file that is too long.
    let wanted = SAVE.body_length(&bytes)?.saturating_add(1);
    file.take(wanted).read_to_end(&mut bytes).map_err(io_error)?;
    Ok(bytes)
}

fn first_bytes(file: &mut File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(HEADER_LENGTH as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link, and the file that it leads to is replaced.
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = path.with_file_name(target);
    }
    let old = match fs::metadata(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        found => Some(found?),
    };
    if let Some(old) = &old
        && !(old.is_file() && SAVE.starts(&first_bytes(&mut File::open(&path)?)?))
    {
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, "it is not a save, so it was left as it is"));
    }

    let folder = path.parent().unwrap_or(&path);
    let create = |path: &Path| File::create_new(path);
    let staged = tempfile::Builder::new().prefix(".underfoot-").suffix(".ufs").make_in(folder, create);
    // The error's own text would name the temporary file, which the caller never asked for.
    let mut staged = staged.map_err(|error| io::Error::from(error.kind()))?;
    if let Some(old) = old {
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.as_file_mut().write_all(bytes)?;
    staged.as_file().sync_all()?;
    staged.persist(&path)?;
    // The rename lasts through a power cut once the folder is synced. Not every system can do that, and the save is whole anyway.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
