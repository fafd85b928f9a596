//! Writes a file so that it appears whole or not at all: as a draft beside it, which is then renamed over it.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

/// A draft's name has random letters between these.
const PREFIX: &str = ".underfoot-";
const SUFFIX: &str = ".draft";
/// How long a draft that is still empty may be taken to have a writer who is about to lock it.
const GRACE: Duration = Duration::from_secs(60);
/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Gives the file at `path` the content that `write` makes. A failure or a kill leaves the previous file whole, and so does
/// success for whoever has that open or mapped.
///
/// The file keeps its owner and permissions, and a read-only one is refused. A symbolic link stays one, and the file that
/// it leads to is replaced. It lists the folder once, for the drafts of writers that were killed.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let (path, previous) = match fs::metadata(path) {
        Ok(found) if found.is_dir() => return check_replaceable(&found),
        Ok(found) => match (standard_stream(&found), path.canonicalize().ok().filter(|_| found.is_file())) {
            (Some(stream), _) => return fill(&stream, write),
            // A pipe or a device has nothing to keep, and must not be renamed over.
            (None, None) => return fill(&File::create(path)?, write),
            (None, Some(real)) => check_replaceable(&found).map(|()| (real, Some(found)))?,
        },
        Err(error) if error.kind() == io::ErrorKind::NotFound => (end_of_links(path), None),
        Err(error) => return Err(error),
    };
    draft(&path, previous, write)?.persist(&path).map(drop).map_err(|failed| failed.error)
}

/// As [`replace_file`], but it is an error if `path` exists.
pub fn create_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    draft(path, None, write)?.persist_noclobber(path).map(drop).map_err(|failed| failed.error)
}

/// Refuses to rename over what could not be written to.
pub fn check_replaceable(found: &Metadata) -> io::Result<()> {
    match (found.is_dir(), found.permissions().readonly()) {
        (true, _) => Err(io::Error::other("it is a folder")),
        (_, true) => Err(io::Error::other("it is read-only")),
        _ => Ok(()),
    }
}

/// Gives a draft the owner and permissions of the file that it will replace, as far as the user and the file system can.
pub fn inherit_access(draft: &File, previous: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let group = Some(previous.gid());
        _ = fchown(draft, Some(previous.uid()), group).or_else(|_| fchown(draft, None, group));
    }
    _ = draft.set_permissions(previous.permissions());
}

/// Standard output or error, if it is this very file. The shell holds it open, and would go on writing to a deleted file.
#[cfg(unix)]
fn standard_stream(found: &Metadata) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let is_it = |stream: &File| stream.metadata().is_ok_and(|own| (own.dev(), own.ino()) == (found.dev(), found.ino()));
    streams.into_iter().flatten().map(File::from).find(is_it)
}

#[cfg(not(unix))]
fn standard_stream(_: &Metadata) -> Option<File> {
    None
}

/// Where a file that is made at `path` comes to be.
fn end_of_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), follow).take(MAX_LINKS + 1).last().unwrap_or_default()
}

/// A finished draft beside `path`. It is locked while it is open, and removed if it is dropped.
fn draft(
    path: &Path,
    previous: Option<Metadata>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // First, since they may be what has filled the disk.
    remove_abandoned(folder);
    // Made by `File`, since a temporary file's own permissions would keep other users from reading it.
    let draft =
        tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, |path| File::create_new(path))?;
    // On a file system that has no locks, no draft is ever taken for abandoned.
    _ = draft.as_file().lock();
    previous.iter().for_each(|previous| inherit_access(draft.as_file(), previous));
    fill(draft.as_file(), write)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

fn fill(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out).and_then(|()| out.flush())
}

/// The system drops a process's locks however it ends, so a draft that can be locked has no writer.
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if !entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX)) {
            continue;
        }
        let is_old = |found: &Metadata| found.modified().is_ok_and(|at| at.elapsed().is_ok_and(|age| age > GRACE));
        let was_locked = entry.metadata().is_ok_and(|found| found.is_file() && (found.len() > 0 || is_old(&found)));
        // NFS gives this lock only to a file that is open for writing.
        if was_locked && File::options().write(true).open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        let mut names: Vec<_> =
            fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[test]
    fn only_drafts_that_have_no_writer_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at(".underfoot-killed.draft"), "half").unwrap();
        fs::write(at(".underfoot-notes"), "the user's").unwrap();
        File::create(at(".underfoot-just-begun.draft")).unwrap();
        File::create(at(".underfoot-long-ago.draft")).unwrap().set_modified(SystemTime::now() - 2 * GRACE).unwrap();
        replace_file(&at("outer"), |out| {
            out.write_all(b"first half, ").and_then(|()| out.flush())?;
            replace_file(&at("inner"), |out| out.write_all(b"whole"))?;
            out.write_all(b"second half")
        })
        .unwrap();
        assert_eq!(names(folder.path()), [".underfoot-just-begun.draft", ".underfoot-notes", "inner", "outer"]);
        assert_eq!(fs::read(at("outer")).unwrap(), b"first half, second half");
    }

    #[test]
    fn a_file_that_appears_meanwhile_is_not_created_over() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("surfaces.toml");
        let error = create_file(&path, |out| fs::write(&path, "theirs").and_then(|()| out.write_all(b"ours")));
        assert_eq!(error.unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!((names(folder.path()), fs::read(&path).unwrap()), (vec!["surfaces.toml".into()], b"theirs".into()));
    }
}
