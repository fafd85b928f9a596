//! Writes files so that each appears whole or not at all: under a temporary name, which is renamed once it is synced.
//!
//! Saves have a smaller writer of their own, since a game does not link the compiler.

use std::collections::hash_map::Entry;
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use tempfile::{PathPersistError, TempPath};

use super::staging::Staging;

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Files that replace their predecessors together, once all are written. Until then a failure or a kill changes
/// nothing, and whoever has a predecessor open or mapped is never disturbed.
#[derive(Default)]
pub struct Transaction {
    files: Vec<Staged>,
    /// One in each folder that gets a file, since a rename cannot leave its file system.
    staging: FxHashMap<PathBuf, Staging>,
}

struct Staged {
    temporary: TempPath,
    /// With links followed.
    destination: PathBuf,
}

impl Transaction {
    /// Opens the file that will become `path`.
    ///
    /// A file that is replaced keeps its owner and permissions, and a read-only one is refused. A symbolic link stays
    /// one. A pipe, a device, or standard output or error has nothing to keep, and is written directly.
    pub fn create(&mut self, path: &Path) -> io::Result<File> {
        let previous = match fs::metadata(path) {
            Ok(previous) => previous,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return self.stage(end_of_links(path), None),
            Err(error) => return Err(error),
        };
        if previous.is_dir() {
            return Err(io::Error::other("it is a folder"));
        }
        if let Some(stream) = standard_stream(&previous) {
            return Ok(stream);
        }
        if !previous.is_file() {
            return File::create(path);
        }
        if previous.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        self.stage(path.canonicalize()?, Some(previous))
    }

    fn stage(&mut self, destination: PathBuf, previous: Option<Metadata>) -> io::Result<File> {
        let folder = Path::new(".").join(destination.parent().unwrap_or(Path::new("")));
        let staging = match self.staging.entry(folder.clone()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Staging::new_in(&folder)?),
        };
        let temporary = TempPath::try_from_path(staging.new_path())?;
        let file = File::create_new(&temporary)?;
        if let Some(previous) = &previous {
            inherit_access(&file, previous);
        }
        self.files.push(Staged { temporary, destination });
        Ok(file)
    }

    /// Puts every file on the disk, so that only renames are left to fail.
    pub fn sync(self) -> io::Result<Synced> {
        for file in &self.files {
            File::options().write(true).open(&file.temporary)?.sync_all()?;
        }
        Ok(Synced(self))
    }
}

/// A [`Transaction`] whose files are whole.
pub struct Synced(Transaction);

impl Synced {
    /// Renames the files, in the order in which they were created.
    pub fn commit(self) -> io::Result<()> {
        self.rename_each(|file| file.temporary.persist(file.destination))
    }

    /// As [`commit`](Self::commit), but it is an error if a file exists.
    fn commit_new(self) -> io::Result<()> {
        self.rename_each(|file| file.temporary.persist_noclobber(file.destination))
    }

    fn rename_each(self, rename: impl FnMut(Staged) -> Result<(), PathPersistError>) -> io::Result<()> {
        self.0.files.into_iter().try_for_each(rename)?;
        // A rename lasts through a power cut once its folder is synced. Not every system can do that.
        for folder in self.0.staging.keys() {
            _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

/// A [`Transaction`] of one file, with the content that `write` makes.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    write_one(path, write)?.commit()
}

/// As [`replace_file`], but it is an error if `path` exists.
pub fn create_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    write_one(path, write)?.commit_new()
}

fn write_one(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Synced> {
    let mut transaction = Transaction::default();
    let mut out = BufWriter::new(transaction.create(path)?);
    write(&mut out)?;
    out.flush()?;
    drop(out);
    transaction.sync()
}

/// Gives a file the owner and permissions of the one that it will replace, as far as the user and the file system can.
fn inherit_access(file: &File, previous: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let group = Some(previous.gid());
        _ = fchown(file, Some(previous.uid()), group).or_else(|_| fchown(file, None, group));
    }
    _ = file.set_permissions(previous.permissions());
}

/// Standard output or error, if it is this very file. The shell holds it open, and would go on writing to a deleted file.
#[cfg(unix)]
pub(super) fn standard_stream(found: &Metadata) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let is_it = |stream: &File| stream.metadata().is_ok_and(|own| (own.dev(), own.ino()) == (found.dev(), found.ino()));
    streams.into_iter().flatten().map(File::from).find(is_it)
}

#[cfg(not(unix))]
pub(super) fn standard_stream(_: &Metadata) -> Option<File> {
    None
}

/// Where a file that is made at `path` comes to be.
fn end_of_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), follow).take(MAX_LINKS + 1).last().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        let mut names: Vec<_> =
            fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    #[cfg(unix)]
    fn only_staging_folders_that_have_no_writer_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        for file in ["killed.tmp/lock", "killed.tmp/1", "notes/lock", "notes/1", "begun.tmp/lock", "old.tmp/lock"] {
            let file = at(&format!(".underfoot-{file}"));
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        let long_ago = SystemTime::now() - Duration::from_secs(3600);
        File::open(at(".underfoot-old.tmp")).unwrap().set_modified(long_ago).unwrap();
        replace_file(&at("outer"), |out| {
            out.write_all(b"first half, ").and_then(|()| out.flush())?;
            replace_file(&at("inner"), |out| out.write_all(b"whole"))?;
            out.write_all(b"second half")
        })
        .unwrap();
        assert_eq!(names(folder.path()), [".underfoot-begun.tmp", ".underfoot-notes", "inner", "outer"]);
        assert_eq!(fs::read(at("outer")).unwrap(), b"first half, second half");
    }

    #[test]
    fn a_file_that_appears_meanwhile_is_not_created_over() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("surfaces.toml");
        let error = create_file(&path, |out| fs::write(&path, "theirs").and_then(|()| out.write_all(b"ours")));
        assert_eq!(error.unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(names(folder.path()), ["surfaces.toml"]);
        assert_eq!(fs::read(&path).unwrap(), b"theirs");
    }
}
