//! Terrain3D.

use super::binary_file::BinaryFile;
use super::*;

const HOLE: u32 = 4;
const AUTOMATIC: u32 = 1;

fn painted(base: u32, overlay: u32, blend: u32) -> u32 {
    base << 27 | overlay << 22 | blend << 14
}

/// Its layers are wood and stone, and its samples are 2 m apart.
fn terrain(project: &Project, more: &[&str]) -> Level {
    let layers = "texture_list = Array[Terrain3DTextureAsset]([SubResource(\"first\"), SubResource(\"second\")])";
    let properties = [
        "data_directory = \"res://land\"",
        "assets = SubResource(\"assets\")",
        "material = SubResource(\"material\")",
        "vertex_spacing = 2.0",
        &at(100.0, 100.0, 100.0),
    ];
    project.level(&[
        &resource("Terrain3DTextureAsset", "first", &["name = \"wood\""]),
        &resource("Terrain3DTextureAsset", "second", &["name = \"stone\"", "id = 1"]),
        &resource("Terrain3DAssets", "assets", &[layers]),
        &resource("Terrain3DMaterial", "material", &["auto_shader_enabled = true"]),
        ROOT,
        &node("Land", "Terrain3D", &properties),
        &more.concat(),
    ])
}

#[test]
fn regions_lie_where_their_files_say_and_join_with_their_paint_and_holes() {
    let project = Project::new();
    let mut controls = [painted(0, 1, 100); 16];
    controls[2 * 4 + 1] |= HOLE;
    project.write("land/terrain3d-01-01.res", BinaryFile::region(4, &[1.0; 16], &controls).compressed());
    project.write("land/terrain3d_00-01.res", BinaryFile::region(4, &[3.0; 16], &[painted(0, 1, 200); 16]).plain());
    let level = terrain(&project, &[]);
    let across = [-7.0, -1.5, 3.0, 7.0].map(|x| level.ground(x, -7.0));
    assert_eq!(across, ["wood at 1", "wood at 1.5", "stone at 3", "nothing"]);
    assert_eq!([-7.0, -5.0, -3.0].map(|x| level.ground(x, -5.0)), ["nothing", "nothing", "wood at 1"]);
    assert_eq!([-7.0, 3.0].map(|x| level.surface_on("Land", [x, 2.0, -7.0])), ["wood", "stone"]);
}

#[test]
fn an_automatic_sample_has_the_overlay_where_it_is_flat_and_a_bare_body_answers_for_the_terrain() {
    let project = Project::new();
    let heights = [[0.0, 0.0, 0.0, 8.0]; 4];
    project.write("land/terrain3d_00_00.res", BinaryFile::region(4, heights.as_flattened(), &[AUTOMATIC; 16]).plain());
    let level = terrain(&project, &[&node("Bounds", "StaticBody3D", &[])]);
    assert_eq!([0.5, 4.5].map(|x| level.ground(x, 1.0)), ["stone at 0", "wood at 2"]);
    assert_eq!(level.surface_on("Bounds", [0.5, 0.0, 1.0]), "stone");
}

#[test]
fn a_terrain_without_regions_is_a_warning() {
    assert_eq!(terrain(&Project::new(), &[]).warnings, ["node `Land`: `land` is missing, or has no regions"]);
}

#[test]
fn init_maps_the_layers_and_the_groups_that_spell_out_a_surface() {
    let project = Project::new();
    let controls = [painted(1, 0, 0); 16];
    project.write("land/terrain3d_00_00.res", BinaryFile::region(4, &[0.0; 16], &controls).plain());
    let plate =
        entry("Plate", r#"type="MeshInstance3D" groups=["ground", "MetalFloor"]"#, &[PLANE, &at(20.0, 0.0, 0.0)]);
    terrain(&project, &[&plate]);
    project.0.run(&["init", "game", "-o", "level.toml", "--force"]).succeeds();
    let level = project.bake();
    assert_eq!([level.ground(1.0, 1.0), level.ground(20.0, 0.0)], ["stone at 0", "metal at 0"]);

    let written = String::from_utf8(project.0.read("level.toml")).unwrap();
    assert!(written.contains("21.0 by 9.0 and 0.0 high"), "{written}");
    let line_of = |name: &str| written.lines().find(|line| line.contains(name) && line.contains('%')).unwrap();
    assert!(line_of("\"stone\"").contains("94.1%"), "{written}");
}
