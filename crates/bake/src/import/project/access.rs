//! Reads and lists a project's files, and none outside it, so that a stranger's level cannot pull others into a pack.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use underfoot_format::pattern;

use super::{Project, join};
use crate::files::{self, Cause};
use crate::text;

/// What lies under a folder, each in the order of its paths.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub files: Vec<String>,
    /// With the folder itself.
    pub folders: Vec<String>,
    /// Links to folders outside the project, which were not entered.
    pub links_out: Vec<String>,
}

impl Project {
    /// The whole of a file, or `None` if it is missing. The level depends on it either way.
    pub(crate) fn read(&mut self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let file = self.locate(path)?;
        self.read_file(file)
    }

    /// The same for a file that a sound project may lack. The level depends on it only if it exists.
    pub(crate) fn read_optional(&mut self, path: &str) -> Result<Option<Vec<u8>>, String> {
        if self.locate(path)?.exists() { self.read(path) } else { Ok(None) }
    }

    pub(crate) fn read_text(&mut self, path: &str) -> Result<Option<String>, String> {
        self.read(path)?.map(|bytes| self.text(path, &bytes)).transpose()
    }

    /// The text of the file at `path`, with `\n` for each line's end.
    pub(crate) fn text(&self, path: &str, bytes: &[u8]) -> Result<String, String> {
        let decoded = text::decode(bytes);
        if decoded.is_malformed {
            return Err(format!("`{path}`: it {}; {}", text::NOT_UTF8, text::SAVE_AS_UTF8));
        }
        let text = decoded.text.replace("\r\n", "\n").replace('\r', "\n");
        if let Some(line) = conflict_line(&text) {
            return Err(format!("`{path}`: line {line} is a merge conflict mark; finish the merge first"));
        }
        Ok(text)
    }

    /// The first bytes of a file, for an index of the project. The level does not come to depend on it.
    pub(crate) fn peek(&self, path: &str, max_bytes: usize) -> Option<Vec<u8>> {
        let file = self.locate(path).ok().filter(|file| file.is_file() && !self.is_outside(file))?;
        let mut bytes = Vec::with_capacity(max_bytes);
        File::open(file).ok()?.take(max_bytes as u64).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// Says that the level must be baked again if this file, or this folder's list of files, changes.
    pub(crate) fn depend_on(&mut self, path: &str) {
        self.dependencies.extend(self.locate(path));
    }

    /// The files directly in a folder, in order, or `None` if it is missing. The level depends on it either way.
    pub(crate) fn list(&mut self, folder: &str) -> Result<Option<Vec<String>>, String> {
        let on_disk = self.locate(folder)?;
        self.depend_on(folder);
        self.check_is_inside(&on_disk)?;
        Ok(Path::new(".").join(on_disk).is_dir().then(|| self.walk(folder, |_| false).files))
    }

    /// All under `top`, but for names that start with a dot, folders that `enters` refuses, and links to folders outside
    /// the project. The level does not come to depend on any of it.
    pub(crate) fn walk(&self, top: &str, enters: impl Fn(&str) -> bool) -> Listing {
        let mut listing = Listing::default();
        let mut seen = FxHashSet::default();
        let mut pending = vec![join("", top)];
        // Links come last, so that a folder with two paths is listed by its own.
        let mut links = std::collections::BTreeSet::new();
        while let Some(folder) = pending.pop().or_else(|| links.pop_first()) {
            let Some(real) = self.locate(&folder).ok().and_then(|folder| super::real_folder(&folder)) else { continue };
            if self.is_outside(&real) {
                listing.links_out.push(folder);
                continue;
            }
            if !seen.insert(real.clone()) {
                continue;
            }
            for entry in fs::read_dir(real).into_iter().flatten().flatten() {
                let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
                if name.starts_with('.') {
                    continue;
                }
                let path = if folder.is_empty() { name } else { format!("{folder}/{name}") };
                let is_linked_folder = kind.is_symlink() && entry.path().is_dir();
                if !kind.is_dir() && !is_linked_folder {
                    listing.files.push(path);
                } else if is_linked_folder && enters(&path) {
                    links.insert(path);
                } else if enters(&path) {
                    pending.push(path);
                }
            }
            listing.folders.push(folder);
        }
        listing.files.sort_unstable();
        listing.folders.sort_unstable();
        listing
    }

    /// Where a path of the project is on disk.
    pub(super) fn locate(&self, path: &str) -> Result<PathBuf, String> {
        let plain = join("", path);
        if pattern::is_absolute(path) || path.contains("://") || plain.split('/').next() == Some("..") {
            return Err(format!("`{path}` is outside the project"));
        }
        Ok(files::join(&self.root, &plain))
    }

    pub(super) fn read_file(&mut self, file: PathBuf) -> Result<Option<Vec<u8>>, String> {
        self.dependencies.push(file.clone());
        self.check_is_inside(&file)?;
        match files::read(&file) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) => match error.cause {
                Cause::Missing { .. } => Ok(None),
                Cause::Empty => Ok(Some(Vec::new())),
                _ => Err(error.to_string()),
            },
        }
    }

    fn check_is_inside(&self, file: &Path) -> Result<(), String> {
        if self.is_outside(file) {
            return Err(format!(
                "`{}` leads outside the project; if it belongs to the level, set `root` in its `[[scene]]` to a folder \
                 that holds it",
                file.display()
            ));
        }
        Ok(())
    }

    /// A missing file is not outside.
    fn is_outside(&self, file: &Path) -> bool {
        let Ok(real) = file.canonicalize() else { return file.exists() };
        !self.real_folders.iter().any(|folder| real.starts_with(folder))
    }
}

/// The line, from 1, at which Git, Perforce or Plastic began a conflict that it also ended.
fn conflict_line(text: &str) -> Option<usize> {
    let marks = [("<<<<<<<", "\n>>>>>>>"), (">>>> ORIGINAL", "\n<<<<")];
    marks.into_iter().find_map(|(opening, closing)| {
        let mut starts = text.match_indices(opening).map(|(at, _)| at);
        let start = starts.find(|&at| at == 0 || text[..at].ends_with('\n'))?;
        text[start..].contains(closing).then(|| text[..start].matches('\n').count() + 1)
    })
}
