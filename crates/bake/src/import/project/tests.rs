use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::*;
use crate::scene::TextureSource;

/// Its levels are lists of the files that they need.
const LISTS: Engine = Engine {
    extensions: &["list"],
    is_root: |folder| folder.join("mark").is_file(),
    root_mark: "`mark`",
    read: read_list,
    scenes: |_| Ok(ProjectScenes::default()),
};

fn read_list(project: &mut Project, path: &str) -> Result<Scene, String> {
    project.enter(path)?;
    let mut scene = Scene::new();
    for line in project.read_text(path)?.unwrap_or_default().split_terminator('\n') {
        if line.ends_with(".list") {
            read_list(project, line)?;
        } else if let Some(model) = project.import_with(line, crate::import::obj::read)? {
            scene = model;
            project.rebase_textures(line, &mut scene.materials);
        } else {
            project.warn(path, "Root/Child", format!("`{line}` is missing"));
        }
    }
    project.leave();
    Ok(scene)
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, content) in files.iter().chain(&[("game/mark", "")]) {
        let file = folder.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }
    folder
}

fn level(folder: &TempDir) -> Result<Imported, String> {
    read(&LISTS, &folder.path().join("game/levels/a.list"), &[], &mut Vec::new())
}

const FLOOR: &str = "mtllib floor.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 1\nusemtl oak\nf 1 2 3\n";

#[test]
fn a_level_depends_on_each_model_with_its_side_files_and_on_what_is_missing() {
    let folder = folder_with(&[
        ("game/levels/a.list", "\u{feff}art/floor.obj\r\ngone.obj\r\ngone.obj\r\n"),
        ("game/art/floor.obj", FLOOR),
        ("game/art/floor.mtl", "newmtl oak\nmap_Kd maps/oak.png\n"),
    ]);
    let root = folder.path().join("game");
    let mut dependencies = Vec::new();
    let imported = read(&LISTS, &root.join("levels/a.list"), &[], &mut dependencies).unwrap();
    dependencies.dedup();
    assert_eq!(
        dependencies,
        ["levels/a.list", "art/floor.obj", "art/floor.mtl", "gone.obj"].map(|path| root.join(path))
    );
    assert_eq!(imported.warnings, ["node `Root/Child` and 1 more: `gone.obj` is missing"]);
    let texture = imported.scene.materials[0].texture.as_ref().unwrap();
    assert_eq!(texture.source, TextureSource::Path("../art/maps/oak.png".into()));
}

#[test]
fn files_that_cannot_be_right_are_errors_that_say_why() {
    let errors = [
        ("b.list", "levels/a.list", "it holds an instance of itself, by way of `b.list`"),
        ("b.list", "x\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n", "`b.list`: line 2 is a merge conflict mark"),
        ("b.obj", "version https://git-lfs.github.com/spec/v1\n", "b.obj` is a Git LFS pointer"),
        ("b.list", "art/../../secret.obj", "`art/../../secret.obj` is outside the project"),
        ("b.obj", "mtllib ../secret.obj\n", "secret.obj` leads outside the project"),
    ];
    for (name, content, expected) in errors {
        let folder =
            folder_with(&[("game/levels/a.list", name), (&format!("game/{name}"), content), ("secret.obj", FLOOR)]);
        let error = level(&folder).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_may_leave_the_project_only_for_an_allowed_folder() {
    let folder = folder_with(&[("game/levels/a.list", "art/floor.obj"), ("shared/floor.obj", FLOOR)]);
    let root = folder.path().join("game");
    std::os::unix::fs::symlink("../shared", root.join("art")).unwrap();
    std::os::unix::fs::symlink("..", root.join("levels/loop")).unwrap();
    assert!(level(&folder).unwrap_err().contains("leads outside the project"));
    assert_eq!(Project::at(&root).walk("", |_| true).files, ["levels/a.list", "mark"]);
    let allowed = [folder.path().join("shared")];
    assert!(read(&LISTS, &root.join("levels/a.list"), &allowed, &mut Vec::new()).unwrap().scene.has_triangles());
}

#[test]
fn the_root_is_found_above_where_the_written_path_starts() {
    let folder = folder_with(&[("game/levels/town/a.list", "")]);
    let (root, inside) = root_of(&LISTS, &folder.path().join("game/levels/town/../town/a.list")).unwrap();
    assert_eq!(root.canonicalize().unwrap(), folder.path().join("game").canonicalize().unwrap());
    assert_eq!(inside, "levels/town/a.list");
    assert_eq!(root_of(&LISTS, Path::new("a.list")), None);
}
