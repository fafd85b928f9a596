//! The commands, on a project.

use super::structure::with_shed;
use super::*;
use crate::sandbox::Lines;

fn with_level() -> Project {
    let project = with_shed();
    project.scene("level.tscn", &[&uses("shed.tscn"), ROOT, &instance("Shed", "shed.tscn", &[])]);
    project
}

#[test]
fn a_pack_depends_on_the_files_that_its_level_uses_and_no_others() {
    let project = with_level();
    project.write("unused.tscn", "not a scene");
    project.0.run(&["bake", "level.toml", "-o", "level.ufp", "--depfile", "level.d"]).succeeds();
    let rule = String::from_utf8(project.0.read("level.d")).unwrap();
    let mut inputs: Vec<&str> = rule.lines().filter_map(|line| line.strip_prefix("game/")?.strip_suffix(':')).collect();
    inputs.sort_unstable();
    assert_eq!(inputs, ["level.tscn", "shed.tscn", "stone.tres", "wood.tres"]);
}

#[test]
fn watching_follows_a_material_that_an_instanced_scene_uses() {
    let project = with_level();
    let mut watching = project.0.start(&["bake", "level.toml", "-o", "level.ufp", "--watch"]);
    let said = Lines::of(watching.0.stderr.take().unwrap());
    said.wait_for("watching");
    project.write("stone.tres", format!("{MATERIAL}resource_name = \"wood\""));
    let ground = || Level { world: World::new(Pack::read(project.0.path("level.ufp")).unwrap()), warnings: Vec::new() };
    while ground().ground(0.0, 0.0) != "wood at 1.5" {
        said.wait_for("baked");
    }
}

#[test]
fn init_takes_the_main_scene_of_a_folder_or_else_lists_the_scenes() {
    let project = with_level();
    project.0.run(&["init", "game"]).ends(2, &["game/level.tscn", "game/shed.tscn"]);

    let header = "[gd_scene format=3 uid=\"uid://c\"]\n";
    project.write("main.tscn", [header, &uses("shed.tscn"), ROOT, &instance("Shed", "shed.tscn", &[])].join("\n"));
    project.write("project.godot", "config_version=5\n\n[application]\n\nrun/main_scene=\"uid://c\"\n");
    project.0.run(&["init", "game", "-o", "first.toml"]).ends(0, &["game/main.tscn"]);
    project.0.write("hits.csv", "x,y,z\n0,1.5,0\n");
    assert!(project.0.run(&["query", "first.toml", "hits.csv"]).succeeds().contains("\nstone,"));

    // A menu is no level.
    project.write("main.tscn", "[gd_scene format=3 uid=\"uid://c\"]\n[node name=\"Menu\" type=\"Control\"]\n");
    project.0.run(&["init", "game"]).ends(2, &["game/level.tscn", "game/shed.tscn"]);
}

#[test]
fn init_does_not_ask_for_the_surface_of_what_a_group_has_tagged() {
    let project = Project::new();
    let pond = entry("Pond", r#"type="Node3D" groups=["ice"]"#, &[]);
    let sheet = node("Pond/Sheet", "MeshInstance3D", &["mesh = SubResource(\"bare\")"]);
    project.scene("level.tscn", &[&resource("PlaneMesh", "bare", &[]), ROOT, &pond, &sheet]);
    project.0.run(&["init", "game", "-o", "level.toml", "--force"]).succeeds();
    assert_eq!(project.bake().ground(0.0, 0.0), "ice at 0");
    assert!(!String::from_utf8(project.0.read("level.toml")).unwrap().contains("To fill in"));
}
