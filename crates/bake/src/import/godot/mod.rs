//! Godot 4's scenes, read from a project with none of the editor's caches.
//!
//! `format/` parses files and `library` finds them. `packed` loads a scene with all that it instances, among which
//! `models/` stands in for the editor's importers. `tree` then instances it, and `level` makes a [`Scene`] of the tree,
//! with the help of a file or folder for each kind of node.

mod classes;
mod csg;
mod format;
mod grid_map;
mod level;
mod library;
mod materials;
mod meshes;
mod models;
mod multimesh;
mod packed;
mod scripts;
mod terrain;
mod transforms;
mod tree;

use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::format::{Link, Reference};
use self::library::Library;
use self::meshes::Meshes;
use self::packed::PackedScene;
use self::tree::SceneTree;
use super::project::{Engine, Project, ProjectScenes};
use crate::scene::Scene;

const SETTINGS: &str = "project.godot";

pub(super) const ENGINE: Engine = Engine {
    extensions: &["tscn", "scn"],
    is_root: |folder| folder.join(SETTINGS).is_file(),
    root_mark: "`project.godot`",
    read,
    scenes,
};

/// One reading of a level: what it has made so far, and what it need not make again.
struct Reader<'p> {
    library: Library<'p>,
    scene: Scene,
    packed_scenes: FxHashMap<String, Rc<PackedScene>>,
    materials: FxHashMap<materials::Key, usize>,
    meshes: Meshes,
    /// The mesh of each CSG shape, by all that decides it.
    csg_meshes: FxHashMap<String, Option<usize>>,
    /// For each script, whether it seems to build meshes.
    scripts: FxHashMap<Link, bool>,
}

impl Reader<'_> {
    /// Makes the library's notes into warnings about a node of `file`.
    fn warn_of_notes(&mut self, file: &str, node_path: impl FnOnce() -> String) {
        if self.library.notes.is_empty() {
            return;
        }
        let node_path = node_path();
        let mut notes = std::mem::take(&mut self.library.notes);
        notes.dedup();
        for note in notes {
            self.library.project.warn(file, &node_path, note);
        }
    }
}

fn read(project: &mut Project, path: &str) -> Result<Scene, String> {
    let mut reader = Reader {
        library: Library::new(project),
        scene: Scene { is_from_project: true, ..Scene::default() },
        packed_scenes: FxHashMap::default(),
        materials: FxHashMap::default(),
        meshes: Meshes::default(),
        csg_meshes: FxHashMap::default(),
        scripts: FxHashMap::default(),
    };
    let packed = reader.packed_scene(path)?.ok_or_else(|| format!("`{path}`: it does not exist"))?;
    let tree = SceneTree::of(&packed);
    for misfit in &tree.misfits {
        reader.library.project.warn(path, &misfit.path, misfit.cause);
    }
    reader.add_level(path, &tree)?;
    Ok(reader.scene)
}

/// The scenes of the project at `root`, but for those of its add-ons.
fn scenes(root: &Path) -> Result<ProjectScenes, String> {
    let mut project = Project::at(root);
    let is_scene = |path: &String| ENGINE.extensions.contains(&library::extension(path).as_str());
    let mut all = library::project_files(&project);
    all.retain(is_scene);
    let main = Some(main_scene(&mut project)?).filter(|main| all.contains(main));
    all.retain(|path| !path.starts_with("addons/"));
    Ok(ProjectScenes { all: all.iter().map(|path| root.join(path)).collect(), main: main.map(|path| root.join(path)) })
}

fn main_scene(project: &mut Project) -> Result<String, String> {
    let text = project.read_text(SETTINGS)?.unwrap_or_default();
    let settings = format::read_settings(&text).map_err(|cause| format!("`{SETTINGS}`: {cause}"))?;
    let written = settings.get("application").entries().text("run/main_scene");
    Ok(Library::new(project).find(SETTINGS, &Reference::written(written)))
}
