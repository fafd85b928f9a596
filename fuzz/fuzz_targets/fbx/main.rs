//! An FBX file, as a scene or as a model of a Godot or Unity project: baked and queried. ufbx is C, and runs under the
//! address sanitizer.
#![no_main]

#[path = "../../../crates/cli/tests/unity/binary.rs"]
mod binary;
#[path = "binary.rs"]
mod binary_fbx;
#[path = "../unity/project.rs"]
mod project;
#[allow(dead_code, reason = "the tests use more of it")]
#[path = "../../../crates/cli/tests/unity/text.rs"]
mod text;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use underfoot_bake::internal::Survey;
use underfoot_fuzz::level::{self, TILES};
use underfoot_fuzz::play::Game;
use underfoot_fuzz::{Dice, godot, put};

/// `fuzz/run` makes these libraries. They come first in the link, so the ufbx crate's own copy of the C code is left out.
#[allow(unsafe_code, reason = "they declare nothing")]
mod sanitized {
    #[link(name = "address_runtime", kind = "static", modifiers = "+whole-archive")]
    unsafe extern "C" {}

    #[link(name = "ufbx_address", kind = "static", modifiers = "+whole-archive")]
    unsafe extern "C" {}
}

const CONFIGURATION: &str = "include = ['rules.toml', 'finishes.toml']\nscene = [{ file = 'tiles.fbx' }]";
const GODOT_SCENE: &str = r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://tiles.fbx" id="1"]
[node name="Tiles" instance=ExtResource("1")]
"#;

fn seeds() -> Vec<Vec<u8>> {
    level::put_files();
    let seeds = vec![TILES.into(), binary_fbx::square(false), binary_fbx::square(true)];
    assert!(seeds.iter().all(|seed| bake_as_scene(seed)), "the seeds should bake");
    seeds
}

fn put_files() {
    project::put_files();
    put("project.godot", "config_version=5");
    put("tiles.tscn", GODOT_SCENE);
}

/// Gives whether it baked.
fn bake_as_scene(data: &[u8]) -> bool {
    put("tiles.fbx", data);
    level::bake(level::builder(CONFIGURATION)).map(|pack| Game::new(pack, true, Dice::new(data)).query()).is_ok()
}

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    if data[..size].starts_with(b"Kaydara") {
        return fuzzer_mutate(data, size, most);
    }
    underfoot_fuzz::text::mutate_in_place(data, size, most, seed, TILES.as_bytes())
});

fuzz_target!(init: { underfoot_fuzz::start(seeds); put_files() }, |data: &[u8]| {
    if !bake_as_scene(data) {
        return;
    }
    match Dice::new(data).below(4) {
        0 => godot::play("tiles.tscn", data),
        1 => {
            project::put_asset("tiles.fbx", data);
            project::bake_and_query(data);
        }
        // Only this reads embedded images. Others are named by paths, which may lead anywhere.
        2 if underfoot_fuzz::stays_inside(data) => {
            let Ok(survey) = Survey::read(&underfoot_fuzz::path("tiles.fbx")) else { return };
            for material in 0..survey.materials.len().min(2) {
                survey.picture(material, 16);
            }
        }
        _ => {}
    }
});
