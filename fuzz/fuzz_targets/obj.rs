//! An OBJ file, a NUL and its MTL file: baked and queried.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use underfoot_fuzz::level::{self, CRATE, CRATE_MATERIALS};
use underfoot_fuzz::play::Game;
use underfoot_fuzz::{Dice, put, stays_inside, text};

const CONFIGURATION: &str = "include = ['rules.toml', 'finishes.toml']\nscene = [{ file = 'crate.obj' }]";

fn seeds() -> Vec<Vec<u8>> {
    let groups =
        "v 0 0 0\r\nv 1 0 0\r\nv 0 0 1\r\ng a b\r\nf 1 2\\\r\n 3\r\ns off\r\ng\r\nf 1//1 2//1 3//1\r\nvn 0 1 0";
    vec![format!("{CRATE}\0{CRATE_MATERIALS}").into(), groups.into()]
}

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    text::mutate_in_place(data, size, most, seed, CRATE.as_bytes())
});

fuzz_target!(init: { level::put_files(); underfoot_fuzz::start(seeds) }, |data: &[u8]| {
    let (geometry, materials) = text::halves(data);
    if !stays_inside(geometry) {
        return;
    }
    put("crate.obj", geometry);
    put("crate.mtl", materials);
    if let Ok(pack) = level::bake(level::builder(CONFIGURATION)) {
        Game::new(pack, true, Dice::new(data)).query();
    }
});
