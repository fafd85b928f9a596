//! A scene or a prefab of a Unity project, read as version control holds it.
//!
//! `file/` parses serialized objects, and `assets` finds files by their guids. `prefab/` expands instances into game
//! objects, `model/` imports FBX and OBJ files as the editor would, and `level/` makes the scene.

mod assets;
mod class;
mod ending;
mod file;
mod level;
mod material;
mod mesh;
mod model;
mod prefab;
mod terrain;
mod value;

use std::path::Path;

use self::assets::{Assets, Fault};
use self::prefab::Prefabs;
use self::value::Guid;
use super::project::{Engine, Project, ProjectScenes};
use crate::files;
use crate::scene::Scene;

pub(super) const ENGINE: Engine =
    Engine { extensions: &["unity", "prefab"], is_root, root_mark: "an `Assets` folder", read, scenes };

/// A folder called `Assets` inside a project has a `.meta` file, as all its folders do.
fn is_root(folder: &Path) -> bool {
    folder.join("Assets").is_dir() && !folder.join("Assets.meta").exists()
}

fn read(project: &mut Project, path: &str) -> Result<Scene, String> {
    let mut assets = Assets::index(project);
    let guid = assets.add_level(path);
    let mut prefabs = Prefabs::new(assets);
    let level = prefabs.get(guid).map_err(|(Fault::Gap(cause) | Fault::Fatal(cause))| cause)?;
    level::convert(&level, path, prefabs)
}

/// The scenes of the project at `root`. Its main one is the first that a build includes.
fn scenes(root: &Path) -> Result<ProjectScenes, String> {
    let mut project = Project::at(root);
    let mut all = project.walk("Assets", assets::is_imported).files;
    // A project with no scenes, as a package of art is, may have its level in a prefab.
    let is_level = if all.iter().any(|path| is_scene(path)) { is_scene } else { is_scene_or_prefab };
    all.retain(|path| is_level(path));
    let settings = project.read_text("ProjectSettings/EditorBuildSettings.asset").ok().flatten().unwrap_or_default();
    let settings = file::text_fields(&settings, 0..settings.len(), &["m_Scenes"], Guid::default()).unwrap_or_default();
    let enabled = settings["m_Scenes"].items().iter().filter(|scene| scene["enabled"].flag_or(false) == Ok(true));
    let main = enabled.map(|scene| scene["path"].text()).find(|path| all.iter().any(|scene| scene == path));
    Ok(ProjectScenes {
        main: main.map(|path| files::join(root, &path)),
        all: all.iter().map(|path| files::join(root, path)).collect(),
    })
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    extensions.contains(&super::extension(Path::new(path)).as_str())
}

fn is_scene(path: &str) -> bool {
    has_extension(path, &["unity"])
}

fn is_scene_or_prefab(path: &str) -> bool {
    has_extension(path, ENGINE.extensions)
}

/// Whether Unity itself writes such files. Any other goes through an importer.
fn is_serialized(path: &str) -> bool {
    let others = ["asset", "mat", "mesh", "physicmaterial", "physicsmaterial", "terrainlayer"];
    is_scene_or_prefab(path) || has_extension(path, &others)
}
