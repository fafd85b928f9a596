//! Files that cannot be right.

use super::binary_file::BinaryFile;
use super::structure::with_shed;
use super::*;

#[test]
fn a_bad_scene_is_an_error_that_names_it_and_says_why() {
    let whole = [HEADER, ROOT].concat();
    let scenes = [
        (format!("{whole}<<<<<<< HEAD\n=======\n>>>>>>> theirs\n"), "`inner.tscn`: line 7 is a merge conflict mark"),
        ("version https://git-lfs.github.com/spec/v1\n".into(), "inner.tscn` is a Git LFS pointer"),
        (whole.replace("format=3", "format=2"), "`inner.tscn`: it is a scene of Godot 3"),
        (format!("{whole}transform = Transform3D(1, 0"), "`inner.tscn`: line 7: the file is cut short"),
        (format!("{whole}transform = Transform3D(1, 0)\n"), "line 7: a Transform3D has 12 numbers"),
        (format!("{whole}mesh = SubResource(\"gone\")\n"), "line 7: no resource above has the id `gone`"),
        (format!("{whole}a = {}", "[".repeat(100_000)), "values are nested too deeply"),
        (HEADER.into(), "the file is cut short"),
        (MATERIAL.into(), "`inner.tscn`: it is not a scene"),
        (String::new(), "level.tscn`: node `Inner`: `inner.tscn`: the file is empty"),
        ([HEADER, &uses("level.tscn"), ROOT, &instance("Again", "level.tscn", &[])].concat(), "an instance of itself"),
        ([HEADER, &uses("../x.tscn"), ROOT, &instance("Out", "../x.tscn", &[])].concat(), "is outside the project"),
    ];
    for (text, expected) in scenes {
        let project = Project::new();
        project.write("inner.tscn", text);
        project.scene("level.tscn", &[&uses("inner.tscn"), ROOT, &instance("Inner", "inner.tscn", &[])]);
        project.fails_with(expected);
    }
}

#[test]
fn a_count_that_claims_to_be_huge_is_refused_by_its_node() {
    let huge = 2_000_000_000;
    let surface = format!("_surfaces = [{{ \"vertex_count\": {huge}, \"vertex_data\": PackedByteArray(1) }}]");
    let many = format!("transform_format = 1\ninstance_count = {huge}\nbuffer = PackedFloat32Array(1)");
    let points = "_data = { \"points\": PackedVector3Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 9, 0, 0) }";
    let swept = "mode = 2\npath_interval = 1e-9\npath_node = NodePath(\".\")\ncurve";
    let claims = [
        (
            "ArrayMesh",
            &*surface,
            "MeshInstance3D",
            "mesh",
            "surface 0 of its mesh in `level.tscn`: its `vertex_data` is too short",
        ),
        ("MultiMesh", &many, "MultiMeshInstance3D", "multimesh", "its `MultiMesh` claims 2000000000 instances"),
        ("Curve3D", points, "CSGPolygon3D", swept, "a polygon in it has over"),
    ];
    for (class, properties, node_class, key, expected) in claims {
        let project = Project::new();
        let user = node("Big", node_class, &[&format!("{key} = SubResource(\"big\")")]);
        project.scene("level.tscn", &[&resource(class, "big", &[properties]), ROOT, &user]);
        project.fails_with(&format!("node `Big`: {expected}"));
    }
}

#[test]
fn scenes_that_double_at_each_step_are_refused_before_they_are_made() {
    let project = Project::new();
    project.scene("40.tscn", &[ROOT]);
    for step in 0..40 {
        let next = format!("{}.tscn", step + 1);
        let file = if step == 0 { "level.tscn".into() } else { format!("{step}.tscn") };
        project.scene(&file, &[&uses(&next), ROOT, &instance("A", &next, &[]), &instance("B", &next, &[])]);
    }
    project.fails_with("its instances expand to");
}

#[test]
fn a_binary_scene_is_an_error_wherever_it_is_cut_and_no_huge_number_in_it_does_harm() {
    let project = with_shed();
    // A compressed file ends with its magic again, which says nothing.
    for (whole, spare) in [(BinaryFile::yard().plain(), 0), (BinaryFile::yard().compressed(), 4)] {
        for at in (4..whole.len() - spare - 4).step_by(3) {
            project.write("level.tscn", &whole[..at]);
            project.fails_with("cut short");
            project.write("level.tscn", [&whole[..at], &i32::MAX.to_le_bytes(), &whole[at + 4..]].concat());
            _ = underfoot_bake::bake(project.0.path("level.toml"));
        }
    }
}

#[test]
fn a_scene_outside_any_project_is_an_error() {
    let project = Project::new();
    project.scene("level.tscn", &[ROOT]);
    std::fs::remove_file(project.0.path("game/project.godot")).unwrap();
    project.fails_with("no folder above it has `project.godot`");
}

/// As the editor writes it: with a uid, and with only the resources that it uses.
const SAVED_SCENE: &str = r#"[gd_scene format=3 uid="uid://c"]
[ext_resource type="Script" path="res://crop.gd" id="crop"]
[ext_resource type="Material" path="res://stone.tres" id="stone"]
[sub_resource type="PlaneMesh" id="plane"]
[node name="Level" type="Node3D"]
crops = Dictionary[String, ExtResource("crop")]({})
[node name="Floor" type="MeshInstance3D" parent="."]
mesh = SubResource("plane")
material_override = ExtResource("stone")
"#;

#[test]
fn a_scene_that_is_cut_at_any_lines_end_before_its_last_resource_is_used_is_never_read_in_silence() {
    let project = Project::new();
    project.write("level.tscn", SAVED_SCENE);
    assert_eq!(project.bake().ground(0.0, 0.0), "stone at 0");
    for (end, _) in SAVED_SCENE.trim_end().match_indices('\n') {
        project.write("level.tscn", &SAVED_SCENE[..end]);
        project.fails_with("cut short");
        project.write("level.tscn", &SAVED_SCENE[..=end]);
        if SAVED_SCENE[..end].contains("[node") {
            project.0.run(&["bake", "level.toml", "-o", "level.ufp"]).ends(0, &["may have lost its end"]);
        } else {
            project.fails_with("cut short");
        }
    }
}

#[test]
fn an_unused_resource_is_a_warning_only_where_it_may_show_a_cut() {
    let spare = SAVED_SCENE.replace("ExtResource(\"crop\")", "int");
    let with_script = spare.replace("id=\"plane\"]", "id=\"plane\"]\nscript = ExtResource(\"stone\")");
    let with_its_end = format!("{spare}[connection signal=\"ready\" from=\".\" to=\".\" method=\"start\"]\n");
    let by_hand = spare.replace(" uid=\"uid://c\"", "");
    let project = Project::new();
    let merged = SAVED_SCENE.replace("[sub_resource", "[sub_resource type=\"BoxMesh\" id=\"spare\"]\n[sub_resource");
    for scene in [with_script, with_its_end, by_hand, merged] {
        project.write("level.tscn", scene);
        let level = project.bake();
        assert_eq!((level.ground(0.0, 0.0), level.warnings), ("stone at 0".into(), vec![]));
    }
    project.write("level.tscn", spare);
    let level = project.bake();
    assert_eq!(level.ground(0.0, 0.0), "stone at 0");
    assert!(level.warnings[0].contains("nothing uses its resource `crop`"), "{:?}", level.warnings);
}

#[test]
fn init_names_the_line_of_settings_that_it_cannot_read() {
    let project = Project::new();
    project.scene("level.tscn", &[ROOT]);
    project.write("project.godot", "[application]\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n");
    project.0.run(&["init", "game/project.godot", "-o", "new.toml"]).ends(1, &["`project.godot`: line 2"]);
}
