//! A configuration, with the level's files at hand, through to a game on its pack.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use underfoot_bake::Builder;
use underfoot_fuzz::level::{self, FINISHES, MESHES, RULES, TERRAIN, VOLUMES};
use underfoot_fuzz::play::Game;
use underfoot_fuzz::{Dice, put, stays_inside, text};

const WORLD: &str = "[world]\nup = \"z\"\nreach = 1\nroof = 5\ntolerance = 0.05\ntrust_triangles = true\n";
const INCLUDE: &str = "include = [\"rules.toml\", \"finishes.toml\"]\n";
const FBX: &str = "[[scene]]\nfile = \"tiles.fbx\"\n[surface.dirt]\nparent = false\nfriction = 2\n";

fn seeds() -> Vec<Vec<u8>> {
    let seeds: [&[&str]; 7] = [
        &[RULES],
        &[RULES, FINISHES, MESHES],
        &[INCLUDE, MESHES],
        &[INCLUDE, TERRAIN],
        &[INCLUDE, WORLD, TERRAIN, VOLUMES],
        &[INCLUDE, WORLD, FBX, VOLUMES],
        &[INCLUDE, MESHES, TERRAIN, VOLUMES],
    ];
    seeds.map(|parts| parts.concat().into_bytes()).into()
}

/// Whether it may ask for a grid of tiles that is large but allowed, and so rightly takes long.
fn has_many_tiles(text: &str) -> bool {
    text.split("tiles").skip(1).any(|rest| {
        let sides = rest.split(']').next().unwrap_or_default().trim_start_matches(['"', '\'', ' ', '\t']);
        sides.starts_with('=') && sides.split([',', '[']).skip(1).any(|side| (2..10).contains(&side.trim().len()))
    })
}

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let donor = [INCLUDE, WORLD, FBX, RULES, FINISHES, MESHES, TERRAIN, VOLUMES].concat();
    text::mutate_in_place(data, size, most, seed, donor.as_bytes())
});

fuzz_target!(init: { level::put_files(); underfoot_fuzz::start(seeds) }, |data: &[u8]| {
    if !stays_inside(data) || has_many_tiles(&String::from_utf8_lossy(data)) {
        return;
    }
    let mut dice = Dice::new(data);
    if let Ok(pack) = level::bake(Builder::from_file(put("surfaces.toml", data)).geometry(!dice.one_in(8))) {
        Game::new(pack.clone(), true, dice).play(&[&pack]);
    }
});
