//! Finds a project's resources by uid or path, and reads each file once.

use std::ops::Deref;
use std::rc::Rc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::format::{self, Document, Link, Properties, Reference, uid};
use crate::import::project::{Project, folder_of, join};

/// Those of the files that are Godot's own resources. Other files have an `.import` beside them.
const RESOURCE_EXTENSIONS: [&str; 8] = ["tscn", "scn", "tres", "res", "material", "mesh", "meshlib", "multimesh"];

pub(super) struct File {
    pub number: usize,
    pub path: Rc<str>,
    pub document: Document,
}

/// One resource of a file. It gives its properties.
#[derive(Clone)]
pub(super) struct Resource {
    pub file: Rc<File>,
    index: usize,
}

impl Resource {
    pub fn class(&self) -> &str {
        &self.file.document.resources[self.index].class
    }

    /// The same for every way to it.
    pub fn identity(&self) -> Link {
        Link { file: self.file.number, is_external: false, index: self.index }
    }

    /// Whether its file stands for it.
    pub fn is_whole_file(&self) -> bool {
        self.index + 1 == self.file.document.resources.len() && self.file.document.nodes.is_empty()
    }
}

impl Deref for Resource {
    type Target = Properties;

    fn deref(&self) -> &Properties {
        &self.file.document.resources[self.index].properties
    }
}

pub(super) struct Library<'p> {
    pub project: &'p mut Project,
    /// What is wrong with the node that is being read. Whoever knows its path makes warnings of these.
    pub notes: Vec<String>,
    files: Vec<Rc<File>>,
    /// `None` for a file that is missing.
    numbers: FxHashMap<Rc<str>, Option<usize>>,
    /// Where each external link has led.
    paths: FxHashMap<Link, Rc<str>>,
    /// The owner of each uid in the project. It is not made until a path proves stale.
    owners: Option<FxHashMap<u64, String>>,
}

impl<'p> Library<'p> {
    pub fn new(project: &'p mut Project) -> Self {
        Self {
            project,
            notes: Vec::new(),
            files: Vec::new(),
            numbers: FxHashMap::default(),
            paths: FxHashMap::default(),
            owners: None,
        }
    }

    pub fn note_missing(&mut self, path: &str) {
        self.notes.push(format!("`{path}` is missing"));
    }

    /// `None`, with a note, if it is missing.
    pub fn file(&mut self, path: &str) -> Result<Option<Rc<File>>, String> {
        if !self.numbers.contains_key(path) {
            let number = self.files.len();
            let bytes = if is_unknown_uid(path) { None } else { self.project.read(path)? };
            if let Some(bytes) = &bytes {
                let document = format::read(self.project, path, bytes, number)?;
                if let Some(warning) = &document.warning {
                    self.project.warn(path, "", warning);
                }
                self.files.push(Rc::new(File { number, path: path.into(), document }));
            }
            self.numbers.insert(path.into(), bytes.map(|_| number));
        }
        let file = self.numbers[path].map(|number| self.files[number].clone());
        if file.is_none() {
            self.note_missing(path);
        }
        Ok(file)
    }

    /// The resource that a file stands for.
    pub fn resource_at(&mut self, path: &str) -> Result<Option<Resource>, String> {
        let Some(file) = self.file(path)? else { return Ok(None) };
        Ok(file.document.resources.len().checked_sub(1).map(|index| Resource { file, index }))
    }

    pub fn resource(&mut self, link: Option<Link>) -> Result<Option<Resource>, String> {
        let Some(link) = link else { return Ok(None) };
        match self.path(link) {
            Some(path) => self.resource_at(&path),
            None => Ok(Some(Resource { file: self.files[link.file].clone(), index: link.index })),
        }
    }

    /// The path of an external resource, which may be missing.
    pub fn path(&mut self, link: Link) -> Option<Rc<str>> {
        if link.is_external && !self.paths.contains_key(&link) {
            let file = self.files[link.file].clone();
            let path = self.find(&file.path, &file.document.externals[link.index]);
            self.paths.insert(link, path.into());
        }
        self.paths.get(&link).cloned()
    }

    /// The path of an external resource as it is written, whatever its uid.
    pub fn written_path(&self, link: Link) -> Option<String> {
        let file = &self.files[link.file];
        link.is_external.then(|| project_path(&file.path, &file.document.externals[link.index].path))
    }

    /// The path of what the file at `from` refers to. Its uid beats its path.
    pub fn find(&mut self, from: &str, reference: &Reference) -> String {
        let written = project_path(from, &reference.path);
        let Some(uid) = reference.uid else { return written };
        if uid::stored_in(self.project, &uid_holder(&written)) == Some(uid) {
            return written;
        }
        let owners = self.owners.get_or_insert_with(|| owners(self.project));
        owners.get(&uid).cloned().unwrap_or(written)
    }

    /// The sections of the `.import` of a model. They are empty if it has none.
    pub fn import_settings(&mut self, model: &str) -> Result<Properties, String> {
        let path = format!("{model}.import");
        let Some(bytes) = self.project.read_optional(&path)? else { return Ok(Properties::default()) };
        format::read_settings(&self.project.text(&path, &bytes)?).map_err(|cause| format!("`{path}`: {cause}"))
    }
}

/// A path that the file at `from` has written, from the project's root.
pub(super) fn project_path(from: &str, written: &str) -> String {
    match written.strip_prefix("res://") {
        Some(path) => join("", path.trim_start_matches('/')),
        None if written.contains("://") => written.into(),
        None => join(folder_of(from), written),
    }
}

/// Whether [`Library::find`] has had no path, and no file has the uid.
pub(super) fn is_unknown_uid(path: &str) -> bool {
    path.starts_with("uid://")
}

/// In lower case.
pub(super) fn extension(path: &str) -> String {
    crate::import::extension(path.as_ref())
}

pub(super) fn is_resource(path: &str) -> bool {
    RESOURCE_EXTENSIONS.contains(&extension(path).as_str())
}

/// The files that the editor sees.
pub(super) fn project_files(project: &Project) -> Vec<String> {
    let has = |folder: &str, file: &str| project.peek(&format!("{folder}/{file}"), 0).is_some();
    project.walk("", |folder| !has(folder, ".gdignore") && !has(folder, "project.godot")).files
}

fn uid_holder(path: &str) -> String {
    if is_resource(path) { path.into() } else { format!("{path}.import") }
}

/// Of two files with one uid, the first in the order of paths has it.
fn owners(project: &Project) -> FxHashMap<u64, String> {
    let owner = |path: &String| {
        let owner = path.strip_suffix(".import").or(is_resource(path).then_some(path))?;
        Some((uid::stored_in(project, path)?, owner.to_owned()))
    };
    let owners: Vec<(u64, String)> = project_files(project).par_iter().filter_map(owner).collect();
    owners.into_iter().rev().collect()
}
