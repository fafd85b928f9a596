//! A pack does not tell where it was made.

use serde_json::json;

use super::gltf_file::GltfFile;
use super::{bake, surfaces};
use crate::sandbox::Sandbox;

const ON_BOTH: [[f32; 3]; 2] = [[1.0, 0.0, 1.0], [11.0, 0.0, 1.0]];

/// Two squares with these images, and two surfaces that claim these patterns.
fn two_squares(sandbox: &Sandbox, images: serde_json::Value, [wood, mud]: [&str; 2]) {
    let surfaces = format!("surface = {{ none = {{}}, wood.textures = '{wood}', mud.textures = '{mud}' }}");
    sandbox.write("level.toml", format!("fallback.surface = 'none'\nscene.file = 'level.gltf'\n{surfaces}"));
    let mut file = GltfFile::new();
    let meshes = [0, 1].map(|material| file.square(material, json!({})));
    let material = |index: usize| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": index } } });
    file.json["materials"] = json!([material(0), material(1)]);
    file.json["textures"] = json!([{ "source": 0 }, { "source": 1 }]);
    file.json["images"] = images;
    file.json["nodes"] =
        json!([{ "name": "A", "mesh": meshes[0] }, { "name": "B", "mesh": meshes[1], "translation": [10, 0, 0] }]);
    file.save(sandbox);
}

/// Whether the pack has this text. The library and the command must agree.
fn pack_has(sandbox: &Sandbox, text: &str) -> bool {
    sandbox.run(&["bake", "level.toml", "-o", "level.ufp"]).succeeds();
    let bytes = sandbox.read("level.ufp");
    assert!(bytes == bake(sandbox).as_bytes());
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn an_absolute_path_that_leads_outside_is_matched_in_full_and_stored_as_its_file_name() {
    let sandbox = Sandbox::new();
    let images = json!([{ "uri": "C:\\Users\\Robin\\oak\\albedo.png" }, { "uri": "/home/Robin/bog/albedo.png" }]);
    two_squares(&sandbox, images, ["*/oak/albedo.png", "*/bog/albedo.png"]);
    assert_eq!(surfaces(&sandbox, "", &ON_BOTH), ["wood", "mud"]);
    assert!(!pack_has(&sandbox, "Robin"));
    let story = sandbox.run(&["explain", "level.ufp", "--at", "1,0,1", "--json"]).json();
    assert_eq!(story["texture"], "albedo.png");
}

#[test]
fn an_embedded_image_that_is_named_by_an_absolute_path_loses_its_folders_too() {
    let sandbox = Sandbox::new();
    let images = json!([{ "name": "C:\\Users\\Robin\\oak.png" }, { "name": "x:bog" }]);
    two_squares(&sandbox, images, ["*oak.png", "x:bog"]);
    assert_eq!(surfaces(&sandbox, "", &ON_BOTH), ["wood", "mud"]);
    assert!(!pack_has(&sandbox, "Robin"));
}

#[test]
fn an_absolute_path_into_the_level_is_a_path_from_its_folder() {
    let sandbox = Sandbox::new();
    let root = sandbox.path("").canonicalize().unwrap();
    let [oak, bog] = ["oak/albedo.png", "bog/albedo.png"].map(|file| root.join(file).to_str().unwrap().to_owned());
    two_squares(&sandbox, json!([{ "uri": oak }, { "uri": bog }]), ["oak/albedo.png", &bog]);
    assert_eq!(surfaces(&sandbox, "", &ON_BOTH), ["wood", "mud"]);
    assert!(!pack_has(&sandbox, root.file_name().unwrap().to_str().unwrap()));
}

#[test]
fn a_file_that_is_included_by_an_absolute_path_is_stored_as_its_name() {
    let [sandbox, elsewhere] = [Sandbox::new(), Sandbox::new()];
    elsewhere.write("Robin/library.toml", "fallback.surface = 'none'\nsurface.none = {}");
    sandbox.write("level.toml", format!("include = '{}'", elsewhere.path("Robin/library.toml").display()));
    assert!(pack_has(&sandbox, ".../library.toml") && !pack_has(&sandbox, "Robin"));
}

#[test]
fn init_tells_namesakes_apart_without_their_absolute_paths() {
    let sandbox = Sandbox::new();
    let images = json!([{ "uri": "C:/Users/Robin/wood/albedo.png" }, { "uri": "/home/Robin/mud/albedo.png" }]);
    two_squares(&sandbox, images, ["a", "b"]);
    sandbox.run(&["init", "level.gltf", "-o", "level.toml", "--force"]).succeeds();
    assert_eq!(surfaces(&sandbox, "", &ON_BOTH), ["wood", "mud"]);
    assert!(!pack_has(&sandbox, "Robin"));
}

#[test]
fn a_relative_path_that_leads_outside_is_matched_in_full_and_no_output_has_its_folders() {
    let sandbox = Sandbox::new();
    let images = json!([{ "uri": "../../Users/Robin/oak/albedo.png" }, { "uri": "..\\Robin\\bog\\albedo.png" }]);
    two_squares(&sandbox, images, ["*/oak/albedo.png", "*/albedo.png"]);
    assert_eq!(surfaces(&sandbox, "", &ON_BOTH), ["wood", "mud"]);
    assert!(!pack_has(&sandbox, "Robin"));
    // Both patterns match the first image, and the warning of that names it.
    sandbox.run(&["report", "level.toml", "-o", "report.html", "--size", "280"]).succeeds();
    let page = String::from_utf8(sandbox.read("report.html")).unwrap();
    assert!(page.contains("claim the texture `albedo.png`") && !page.contains("Robin"));
}

#[test]
fn a_texture_keeps_its_path_under_a_folder_that_the_configuration_names_unless_that_is_in_a_home() {
    let matches_by_path = |folder: &str, keys: &str, image: &str| {
        let sandbox = Sandbox::new();
        two_squares(&sandbox, json!([{ "uri": image }, { "uri": "bog.png" }]), ["oak.png", "bog.png"]);
        for file in ["level.gltf", "level.bin"] {
            sandbox.write(&format!("{folder}/{file}"), sandbox.read(file));
        }
        let scene = format!("scene = {{ file = '../{folder}/level.gltf'{keys} }}");
        sandbox.write("levels/level.toml", format!("fallback.surface = 'none'\nsurface.none = {{}}\n{scene}"));
        let baked = underfoot_bake::bake(sandbox.path("levels/level.toml")).unwrap();
        let mut world = underfoot::World::new(underfoot::Pack::from_bytes(&baked.to_bytes()).unwrap());
        world.bind_texture("../*/wood/*", None).unwrap()
    };
    assert_eq!(matches_by_path("art", "", "wood/oak.png"), 1);
    assert_eq!(matches_by_path("art", "", "../maps/wood/oak.png"), 0);
    assert_eq!(matches_by_path("art", ", root = '..'", "../maps/wood/oak.png"), 1);
    assert_eq!(matches_by_path("art", ", root = '..'", "../../maps/wood/oak.png"), 0);
    assert_eq!(matches_by_path("art", "", "Home/wood/oak.png"), 1);
    assert_eq!(matches_by_path("Users/Robin", "", "wood/oak.png"), 0);
}

#[test]
fn the_patterns_of_a_file_that_is_included_from_outside_do_not_bring_its_folders() {
    let [sandbox, elsewhere] = [Sandbox::new(), Sandbox::new()];
    elsewhere.write("Robin/library.toml", "fallback.surface = 'none'\nsurface.none.textures = 'art/oak.png'");
    let beside = format!("../{}", elsewhere.path("").file_name().unwrap().display());
    for folder in [elsewhere.path("").display().to_string(), beside] {
        sandbox.write("level.toml", format!("include = '{folder}/Robin/library.toml'"));
        assert!(pack_has(&sandbox, "*/art/oak.png") && !pack_has(&sandbox, "Robin"), "{folder}");
    }
}

#[test]
fn init_names_as_few_folders_outside_as_tell_namesakes_apart() {
    let sandbox = Sandbox::new();
    let images = json!([{ "uri": "../Robin/wood/maps/albedo.png" }, { "uri": "../Robin/mud/maps/albedo.png" }]);
    two_squares(&sandbox, images, ["a", "b"]);
    sandbox.run(&["init", "level.gltf", "-o", "level.toml", "--force"]).succeeds();
    let written = String::from_utf8(sandbox.read("level.toml")).unwrap();
    assert!(written.contains("\"*/wood/maps/albedo.png") && !written.contains("Robin"), "{written}");
}
