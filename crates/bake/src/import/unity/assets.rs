//! Finds a project's files by their guids, and reads each once.

use std::cell::OnceCell;
use std::rc::Rc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::ending;
use super::file::{self, AssetFile};
use super::value::{Guid, Reference, Value};
use crate::import::project::Project;
use crate::text;

/// How far into a `.meta` file its guid is looked for. It is on the second line.
const META_HEAD_BYTES: usize = 512;

/// Why something that a node uses cannot be had.
#[derive(Clone, Debug)]
pub(super) enum Fault {
    /// It is missing, or of a kind that is not read. The node gets this warning, and the level does without.
    Gap(String),
    /// An error that names its file.
    Fatal(String),
}

impl From<String> for Fault {
    fn from(error: String) -> Self {
        Self::Fatal(error)
    }
}

pub(super) struct Assets<'p> {
    pub project: &'p mut Project,
    paths: FxHashMap<Guid, String>,
    /// Where a `.meta` file could appear. Emptied once the level depends on them.
    folders: Vec<String>,
    /// Folders that may hold what is missing. Emptied once they are warned of.
    links_out: Vec<String>,
    /// By a file's name in lower case, each in the order of their paths.
    by_name: OnceCell<FxHashMap<String, Vec<Guid>>>,
    files: FxHashMap<Guid, Result<Rc<AssetFile>, Fault>>,
}

/// Whether the editor imports what is in a folder.
pub(super) fn is_imported(folder: &str) -> bool {
    !folder.ends_with('~')
}

impl<'p> Assets<'p> {
    /// Reads the start of every `.meta` file of the project's own and of its embedded packages.
    pub fn index(project: &'p mut Project) -> Self {
        let mut paths = FxHashMap::default();
        let mut folders = Vec::new();
        let mut links_out = Vec::new();
        for top in ["Assets", "Packages"] {
            let listing = project.walk(top, is_imported);
            let with_guid = |meta: &String| {
                let path = meta.strip_suffix(".meta")?;
                Some((guid_of(&project.peek(meta, META_HEAD_BYTES)?)?, path.to_owned()))
            };
            let exists = |path: &String| listing.files.binary_search(path).is_ok();
            for (guid, path) in listing.files.par_iter().filter_map(with_guid).collect::<Vec<_>>() {
                // A `.meta` file is often left behind when its asset is moved.
                if paths.get(&guid).is_none_or(|other| !exists(other) && exists(&path)) {
                    paths.insert(guid, path);
                }
            }
            folders.extend(listing.folders);
            links_out.extend(listing.links_out);
        }
        Self { project, paths, folders, links_out, by_name: OnceCell::new(), files: FxHashMap::default() }
    }

    /// Gives the level's own file a guid, since it may have no `.meta` file, or one that was copied with it.
    pub fn add_level(&mut self, path: &str) -> Guid {
        let guid = Guid::new(1);
        self.paths.insert(guid, path.into());
        guid
    }

    /// The path of an asset, which is `what` to the node that uses it.
    pub fn path(&mut self, guid: Guid, what: &str) -> Result<String, Fault> {
        if guid.is_built_in() {
            return Err(Fault::Gap(format!("its {what} is one of the engine's own that is not known")));
        }
        let Some(path) = self.paths.get(&guid) else {
            for folder in std::mem::take(&mut self.folders) {
                self.project.depend_on(&folder);
            }
            for link in std::mem::take(&mut self.links_out) {
                let cause = "it leads outside the project, so no asset is looked for in it; to allow that, set `root` in \
                             the `[[scene]]` to a folder that holds its target";
                self.project.warn(&link, "", cause);
            }
            return Err(Fault::Gap(format!("its {what} is missing: no `.meta` file has the guid {guid}")));
        };
        Ok(path.clone())
    }

    /// The assets whose file has this name in any letter case, with their paths.
    pub fn named(&self, name: &str) -> impl Iterator<Item = (Guid, &str)> + Clone + use<'_, 'p> {
        let by_name = self.by_name.get_or_init(|| {
            let mut assets: Vec<_> = self.paths.iter().collect();
            assets.sort_unstable_by_key(|&(_, path)| path);
            let mut by_name: FxHashMap<String, Vec<Guid>> = FxHashMap::default();
            for (guid, path) in assets {
                by_name.entry(path.rsplit('/').next().unwrap_or(path).to_lowercase()).or_default().push(*guid);
            }
            by_name
        });
        by_name.get(&name.to_lowercase()).into_iter().flatten().map(|guid| (*guid, self.paths[guid].as_str()))
    }

    /// These settings of the importer of the asset at `path`.
    pub fn settings(&mut self, path: &str, names: &[&str]) -> Result<Value<'static>, String> {
        let meta = format!("{path}.meta");
        let text = self.project.read_text(&meta)?.unwrap_or_default();
        let settings = file::text_fields(&text, 0..text.len(), names, Guid::default());
        settings.map(Value::into_owned).map_err(|cause| format!("`{meta}`: {cause}"))
    }

    pub fn file(&mut self, guid: Guid, what: &str) -> Result<Rc<AssetFile>, Fault> {
        if let Some(file) = self.files.get(&guid) {
            return file.clone();
        }
        let file = self.read_file(guid, what).map(Rc::new);
        self.files.insert(guid, file.clone());
        file
    }

    fn read_file(&mut self, guid: Guid, what: &str) -> Result<AssetFile, Fault> {
        let path = self.path(guid, what)?;
        if !super::is_serialized(&path) {
            return Err(Fault::Gap(format!("its {what} is in `{path}`, which is a kind of file that is not read")));
        }
        if let Some(meta) = self.project.read_optional(&format!("{path}.meta"))? {
            // A conflict may have left two guids.
            self.project.text(&format!("{path}.meta"), &meta)?;
        }
        let bytes = self.project.read(&path)?.ok_or_else(|| missing(what, &path))?;
        if file::is_binary(&bytes) && super::is_scene_or_prefab(&path) {
            return Err(Fault::Fatal(format!(
                "`{path}`: it is saved as binary; in Unity, open Edit > Project Settings > Editor, set Asset \
                 Serialization Mode to Force Text, and save it again"
            )));
        }
        let file = AssetFile::parse(self.project, &path, guid, bytes)?;
        ending::check(&file)?;
        if file.ends_inside_a_line() {
            self.project.warn(&path, "", "it ends in the middle of a line, so it may be cut short");
        }
        Ok(file)
    }

    /// Gives some of an object's fields to `read`, whose errors then name the file.
    pub fn with_fields<T>(
        &mut self,
        reference: Reference,
        what: &str,
        names: &[&str],
        read: impl FnOnce(&Value, &AssetFile) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let file = self.file(reference.guid, what)?;
        let object = file.object(reference.id).ok_or_else(|| not_in(what, &file.path))?;
        read(&file.fields(object, names)?, &file).map_err(|fault| match fault {
            Fault::Fatal(cause) => Fault::Fatal(file.fault(object, &cause)),
            gap => gap,
        })
    }
}

pub(super) fn missing(what: &str, path: &str) -> Fault {
    Fault::Gap(format!("its {what} `{path}` is missing"))
}

pub(super) fn not_in(what: &str, path: &str) -> Fault {
    Fault::Gap(format!("its {what} is not in `{path}`"))
}

fn guid_of(meta: &[u8]) -> Option<Guid> {
    let text = text::decode(meta).text;
    text.split(['\r', '\n']).find_map(|line| Guid::parse(line.strip_prefix("guid:")?.trim().trim_matches(['"', '\''])))
}
