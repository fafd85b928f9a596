//! A project as other systems' editors and version control leave it.

use serde_json::json;

use super::*;
use crate::defaults::gltf_file::GltfFile;

/// Each file changes the level: `project.godot` names the scene by its uid, which places a model, whose `.import` doubles
/// it and gives it a material, which is called `stone`.
const FILES: [(&str, &str); 4] = [
    ("project.godot", "; A comment.\nconfig_version=5\n\n[application]\n\nrun/main_scene=\"uid://c\"\n"),
    (
        "scènes de jour/cour pavée.tscn",
        "[gd_scene format=3 uid=\"uid://c\"]\n\n\
         [ext_resource type=\"PackedScene\" path=\"res://mes modèles/allée 1.gltf\" id=\"1\"]\n\n\
         [node name=\"Cour\" type=\"Node3D\"]\n\n\
         [node name=\"Allée du sud\" parent=\".\" instance=ExtResource(\"1\")]\n\n\
         [node name=\"Dalle usée\" parent=\"Allée du sud\" index=\"0\"]\n\
         transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 3, 0)\n",
    ),
    (
        "mes modèles/allée 1.gltf.import",
        "[params]\n\nnodes/root_scale=2.0\n_subresources={\n\"materials\": {\n\"wood\": {\n\
         \"use_external/enabled\": true,\n\"use_external/path\": \"uid://d\"\n}\n}\n}\n",
    ),
    (
        "grès gris.tres",
        "[gd_resource type=\"StandardMaterial3D\" format=3 uid=\"uid://d\"]\n\n[resource]\nresource_name = \"stone\"\n",
    ),
];

#[test]
fn names_may_have_accents_and_spaces_and_every_file_other_line_ends_or_a_byte_order_mark() {
    let habits: [fn(&str) -> String; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.trim_end().into(),
    ];
    for save in habits {
        let project = Project::new();
        let mut model = GltfFile::new();
        model.json["nodes"] = json!([{ "name": "Dalle usée", "mesh": model.square(0, json!({})) }]);
        model.save(&project.0);
        project.write("mes modèles/allée 1.gltf", project.0.read("level.gltf"));
        project.write("mes modèles/level.bin", project.0.read("level.bin"));
        project.scene("other.tscn", &[ROOT]);
        for (name, text) in FILES {
            project.write(name, save(text));
        }

        project.0.run(&["init", "game", "-o", "first.toml"]).ends(0, &["cour pavée.tscn"]);
        project.0.write("level.toml", CONFIGURATION.replace("level.tscn", FILES[1].0));
        let level = project.bake();
        assert_eq!(level.ground(7.0, 7.0), "stone at 3", "{:?}", save("\n"));
        assert_eq!(level.colliders(), ["Dalle usée"]);
    }
}
