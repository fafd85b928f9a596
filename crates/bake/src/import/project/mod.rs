//! What the readers of engines' projects share.
//!
//! A level in a project is many files that name each other. A reader gets them through a [`Project`], by paths that start
//! at the project's root and are separated by `/`. Its errors name the file that they are about.

mod access;
mod models;
mod nesting;
mod paths;
pub(super) mod shapes;
#[cfg(test)]
mod tests;
mod warnings;

use std::path::{Component, Path, PathBuf};

pub(super) use self::nesting::check_node_count;
pub(super) use self::paths::{folder_of, join, stem_of};
use self::warnings::Warnings;
use super::{Imported, extension};
use crate::scene::{Scene, Texture};

/// How to know and read one engine's projects.
pub(crate) struct Engine {
    /// Those of the files that can be a level.
    pub extensions: &'static [&'static str],
    pub is_root: fn(&Path) -> bool,
    /// What `is_root` looks for, as a message words it.
    pub root_mark: &'static str,
    /// Reads the level at a path in the project.
    pub read: fn(&mut Project, &str) -> Result<Scene, String>,
    /// Lists those of the project with this root.
    pub scenes: fn(&Path) -> Result<ProjectScenes, String>,
}

pub(super) const ENGINES: &[Engine] = &[super::godot::ENGINE, super::unity::ENGINE];

/// The engine whose level the file at `path` is, by its extension.
pub(crate) fn engine_of(path: &Path) -> Option<&'static Engine> {
    let extension = extension(path);
    ENGINES.iter().find(|engine| engine.extensions.contains(&extension.as_str()))
}

/// The scenes of a project, for choosing a level.
#[derive(Debug, Default)]
pub struct ProjectScenes {
    /// In the order of their paths.
    pub all: Vec<PathBuf>,
    /// The one that the game starts with.
    pub main: Option<PathBuf>,
}

impl ProjectScenes {
    /// `None` unless `folder` is the root of a project.
    ///
    /// # Errors
    ///
    /// If the project's settings cannot be read.
    pub fn of(folder: &Path) -> Result<Option<Self>, String> {
        ENGINES.iter().find(|engine| (engine.is_root)(folder)).map(|engine| (engine.scenes)(folder)).transpose()
    }
}

/// One reading of a project.
pub(crate) struct Project {
    /// As the user would write it, so that messages and dependencies are too.
    root: PathBuf,
    /// The folders that a file may really lie under, with their links resolved: the root, and any that the user allows.
    real_folders: Vec<PathBuf>,
    /// The folder of the level's file, from which a [`Scene`] counts the paths of its textures.
    level_folder: String,
    dependencies: Vec<PathBuf>,
    warnings: Warnings,
    /// The scenes that are being read, each inside the one before.
    nesting: Vec<String>,
}

impl Project {
    pub(crate) fn at(root: &Path) -> Self {
        Self {
            root: root.into(),
            real_folders: real_folder(root).into_iter().collect(),
            level_folder: String::new(),
            dependencies: Vec::new(),
            warnings: Warnings::default(),
            nesting: Vec::new(),
        }
    }

    /// A main texture that is at `path` in the project, or would be.
    pub(crate) fn texture(&self, path: &str) -> Texture {
        Texture::file(paths::relative(&self.level_folder, path))
    }

    /// Warns of a node of `file`, by its path as the editor shows it, or of the whole file if that is empty.
    pub(crate) fn warn(&mut self, file: &str, node: &str, cause: impl Into<String>) {
        self.warnings.add(file, node, cause.into());
    }
}

/// Reads and validates the level at `path`, and adds to `dependencies` all that was read or looked for, even if it fails.
/// Links in the project may lead into the `allowed` folders.
pub(crate) fn read(
    engine: &Engine,
    path: &Path,
    allowed: &[PathBuf],
    dependencies: &mut Vec<PathBuf>,
) -> Result<Imported, String> {
    let Some((root, level)) = root_of(engine, path) else {
        return Err(format!("it is not in a project: no folder above it has {}", engine.root_mark));
    };
    let mut project = Project::at(&root);
    project.real_folders.extend(allowed.iter().filter_map(|folder| real_folder(folder)));
    project.level_folder = folder_of(&level).into();
    let scene = (engine.read)(&mut project, &level);
    dependencies.append(&mut project.dependencies);
    // The caller names the level's file.
    let scene = scene.map_err(|cause| match cause.strip_prefix(&format!("`{level}`: ")) {
        Some(rest) => rest.into(),
        None => cause,
    })?;
    scene.validate()?;
    Ok(Imported { scene, warnings: project.warnings.into_messages(&level) })
}

/// The root of the project that holds the file at `path`, and the file's path from there.
pub(crate) fn root_of(engine: &Engine, path: &Path) -> Option<(PathBuf, String)> {
    let mut folder = path.parent()?.to_owned();
    let mut inside = path.file_name()?.to_string_lossy().into_owned();
    while !(engine.is_root)(&folder) {
        // The written path is followed for as long as it has names, and then the real one.
        let name = if let Some(Component::Normal(name)) = folder.components().next_back() {
            let name = name.to_owned();
            folder.pop();
            name
        } else {
            let name = real_folder(&folder)?.file_name()?.to_owned();
            folder.push("..");
            name
        };
        inside = format!("{}/{inside}", name.to_string_lossy());
    }
    Some((folder, inside))
}

fn real_folder(folder: &Path) -> Option<PathBuf> {
    // The working folder may be given as an empty path.
    Path::new(".").join(folder).canonicalize().ok()
}
