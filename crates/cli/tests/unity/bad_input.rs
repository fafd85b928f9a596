//! Files that are damaged, or saved in other ways.

use std::fs;

use underfoot::{Hit, Pack, World};

use crate::binary::terrain;
use crate::prefabs::with_table;
use crate::project::Project;
use crate::terrains::{hill, with_terrain};
use crate::text::*;

#[track_caller]
fn fails(project: &Project, words: &str) {
    let error = project.bake().expect_err("the bake should fail").to_string();
    assert!(error.contains(words), "no `{words}` in:\n{error}");
}

fn table_level() -> Project {
    let project = with_table();
    project.objects("Level.unity", &[instance(1, "Table.prefab").set(10, "m_Name", "A long\n    name").text()]);
    project
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let project = table_level();
    let clean = project.bake().unwrap().to_bytes();
    for file in fs::read_dir(project.path("")).unwrap().map(|entry| entry.unwrap().path()) {
        fs::write(&file, format!("\u{feff}{}", fs::read_to_string(&file).unwrap().replace('\n', "\r\n"))).unwrap();
    }
    assert!(project.bake().unwrap().to_bytes() == clean);
}

#[test]
fn names_may_have_accents_and_spaces_and_every_file_other_line_ends_or_no_last_one() {
    let habits: [fn(&str) -> String; 3] =
        [|text| text.into(), |text| text.replace('\n', "\r"), |text| text.trim_end().into()];
    for save in habits {
        let project = Project::new();
        // The editor escapes what is not ASCII.
        project.objects("Dalle usée.prefab", &[game_object(10, "\"Dalle us\\xE9e\"").cube("Grès gris").text()]);
        project.objects("Grès gris.mat", &[object(21, 2_100_000, "m_Name: \"Gr\\xE8s gris\"")]);
        project.objects("Level.unity", &[instance(1, "Dalle usée.prefab").text()]);
        project.rules("surface.grit.materials = 'grès gris'");
        for file in fs::read_dir(project.path("")).unwrap().map(|entry| entry.unwrap().path()) {
            fs::write(&file, save(&fs::read_to_string(&file).unwrap())).unwrap();
        }
        let world = World::new(Pack::from_bytes(&project.bake().unwrap().to_bytes()).unwrap());
        let answer = world.answer(Hit::at([0.0, 0.5, 0.0]).on(world.collider("Dalle usée").unwrap()));
        assert_eq!(Ok(answer.surface), world.surface("grit"));
    }
}

#[test]
fn a_file_that_cannot_be_right_is_an_error_that_names_it() {
    let table = |text: &str| format!("{HEADER}{text}").into_bytes();
    let plain = || game_object(10, "Table");
    let cases = [
        (table(&instance(1, "Table.prefab").text()), "`Assets/Table.prefab`: it holds an instance of itself"),
        (table("<<<<<<< HEAD\n=======\n>>>>>>> other\n"), "`Assets/Table.prefab`: line 3 is a merge conflict mark"),
        (b"version https://git-lfs.github.com/spec/v1\n".into(), "Table.prefab` is a Git LFS pointer"),
        (terrain(22), "set Asset Serialization Mode to Force Text"),
        (Vec::new(), "`Assets/Table.prefab`: the file is empty"),
        (b"{}".into(), "it holds none of Unity's objects"),
        (table(&plain().transform("m_LocalScale: {x: 1, y").text()), "the file may be cut short"),
        (table(&plain().transform("m_LocalScale: {x: one}").text()), "object 11: `one` is not a number"),
        (table(&plain().transform(&format!("m_Father: {}", "[".repeat(9999))).text()), "nested too deeply"),
        (table(&plain().under(11).text()), "its parents go round in a circle"),
        (table(&plain().text().repeat(2)), "two objects have the id 10"),
        (table(&object(1001, 1, "m_Modification:")), "it does not say which prefab it places"),
    ];
    for (content, words) in cases {
        let project = table_level();
        project.write("Table.prefab", content);
        fails(&project, words);
    }
}

#[test]
fn a_binary_scene_and_one_outside_any_project_say_what_to_do() {
    let project = table_level();
    project.write("Level.unity", terrain(22));
    fails(&project, "Level.unity`: it is saved as binary; in Unity, open Edit > Project Settings > Editor");
    fs::write(project.folder().join("Stray.unity"), HEADER).unwrap();
    fs::write(
        project.folder().join("surfaces.toml"),
        "fallback.surface = 'a'\nsurface.a = {}\nscene = [{ file = 'Stray.unity' }]",
    )
    .unwrap();
    fails(&project, "no folder above it has an `Assets` folder");
}

/// A cube with the fields that the editor writes last, and the one that it writes first.
fn saved_cube() -> String {
    let cube =
        game_object(10, "Floor").field("m_IsActive: 1").under(0).cube("Oak").and("m_StaticBatchRoot: {fileID: 0}");
    let text = cube.text().replace("Object:\n", "Object:\n  m_ObjectHideFlags: 0\n");
    text.replace("  m_Materials:", "  m_ReceiveShadows: 1\n  m_Materials:")
}

fn scene_roots() -> String {
    object(1_660_057_539, i64::MAX, "m_Roots:\n- {fileID: 11}")
}

#[test]
fn a_scene_that_is_cut_at_any_lines_end_is_an_error() {
    let project = Project::new();
    let whole = saved_cube();
    assert_eq!(project.level(std::slice::from_ref(&whole)).top(0.0, 0.0), "wood 0.5");
    for (end, _) in whole.trim_end().match_indices('\n') {
        project.objects("Level.unity", &[whole[..=end].into()]);
        fails(&project, "cut short");
    }
}

#[test]
fn an_object_that_needs_one_that_is_not_in_its_file_is_an_error() {
    let orphans = [
        game_object(10, "Floor").under(99).text(),
        game_object(10, "Floor").transform("m_Children:\n- {fileID: 99}").text(),
        object(4, 11, "m_GameObject: {fileID: 99}"),
        object(23, 13, "m_GameObject: {fileID: 99}"),
        instance(1, "Table.prefab").under(99).text(),
        stripped(4, 2, &reference(11, "Table.prefab"), 99),
    ];
    for orphan in orphans {
        let project = with_table();
        project.objects("Level.unity", &[orphan]);
        fails(&project, "it needs object 99, which is not there");
    }
}

#[test]
fn a_scene_of_an_editor_that_ends_it_with_its_roots_must_have_them() {
    let project = Project::new();
    let cube = game_object(10, "Floor").transform("serializedVersion: 2").cube("Oak").text();
    assert_eq!(project.level(&[cube.clone(), scene_roots()]).top(0.0, 0.0), "wood 0.5");
    project.objects("Level.unity", &[cube]);
    fails(&project, "it has no `SceneRoots` at its end");
}

#[test]
fn a_scene_that_has_its_end_but_lacks_a_component_is_warned_of() {
    let whole = game_object(10, "Floor").cube("Oak").text();
    let level = Project::new().level(&[whole[..whole.rfind("---").unwrap()].into(), scene_roots()]);
    assert!(level.warnings[0].starts_with("node `Floor`: a part of it is not in its file"), "{:?}", level.warnings);
}

#[test]
fn a_scene_that_ends_inside_a_line_is_warned_of() {
    let whole = game_object(10, "Floor").cube("Oak").text();
    let level = Project::new().level(&[whole[..whole.rfind("Object: ").unwrap()].into()]);
    assert_eq!(level.warnings, ["it ends in the middle of a line, so it may be cut short"]);
}

#[test]
fn counts_that_claim_to_be_huge_are_refused_before_anything_is_made() {
    let project = with_table();
    let long_list = instance(1, "Table.prefab").set(23, "m_Materials.Array.size", 2_000_000_000);
    project.objects("Level.unity", &[long_list.text()]);
    fails(&project, "it claims 2000000000 items");

    for (count, huge) in
        [("m_VertexCount: 8", "m_VertexCount: 4000000000"), ("indexCount: 6", "indexCount: 4000000000")]
    {
        let mesh = object(43, 1, &steps_mesh().replace(count, huge));
        project.objects("Level.unity", &[mesh, game_object(10, "Steps").draws(&local(1), &[]).text()]);
        fails(&project, "node `Steps`: `Assets/Level.unity`: object 1: the mesh claims more data than it holds");
    }

    let mut inner = String::from("Table.prefab");
    for name in (0..40).map(|depth| format!("{depth}.prefab")).chain(["Level.unity".into()]) {
        project.objects(&name, &[instance(1, &inner).text(), instance(2, &inner).text()]);
        inner = name;
    }
    fails(&project, "its instances expand to");
}

#[test]
fn a_terrain_cut_anywhere_is_an_error_and_no_huge_count_in_it_is_believed() {
    let whole = terrain(22);
    let project = with_terrain(&whole);
    project.objects("Level.unity", &[hill().text()]);
    for length in (1..whole.len()).step_by(41) {
        project.write("Hill.asset", &whole[..length]);
        fails(&project, "`Assets/Hill.asset`: it is cut short");
    }
    let heights = whole.windows(14).rposition(|bytes| bytes == [25, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]).unwrap();
    project.write("Hill.asset", [&whole[..heights], &i32::MAX.to_le_bytes(), &whole[heights + 4..]].concat());
    fails(&project, "claims more data than it holds");
}

#[cfg(unix)]
#[test]
fn an_asset_that_is_a_link_out_of_the_project_is_refused() {
    let project = table_level();
    let outside = project.folder().join("Table.prefab");
    fs::rename(project.path("Table.prefab"), &outside).unwrap();
    std::os::unix::fs::symlink(outside, project.path("Table.prefab")).unwrap();
    fails(&project, "Table.prefab` leads outside the project");
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_searched_only_if_the_configuration_allows_it() {
    let project = Project::new();
    project.objects("../../shared/Floor.prefab", &[game_object(10, "Floor").cube("Oak").text()]);
    std::os::unix::fs::symlink("../../shared", project.path("Kit")).unwrap();
    let scene = [instance(1, "Floor.prefab").text()];
    let level = project.level(&scene);
    assert!(level.warnings[0].starts_with("`Assets/Kit`: it leads outside the project"), "{:?}", level.warnings);
    let rules = project.folder().join("surfaces.toml");
    fs::write(&rules, fs::read_to_string(&rules).unwrap().replace("{ file", "{ root = 'shared', file")).unwrap();
    assert_eq!(project.level(&scene).top(0.0, 0.0), "wood 0.5");
}
