//! A Godot scene in text, a NUL and the `.import` of a model in it: baked and queried.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use underfoot_fuzz::godot::{self, IMPORT, LEVEL};
use underfoot_fuzz::{put, text};

fn seeds() -> Vec<Vec<u8>> {
    // Without its uid, a scene may have unused resources, so more of its mutations bake.
    [LEVEL, &LEVEL.replace(" uid=\"uid://c\"", "")].map(|scene| format!("{scene}\0{IMPORT}").into()).into()
}

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    text::mutate_in_place(data, size, most, seed, LEVEL.as_bytes())
});

fuzz_target!(init: { godot::put_files(); underfoot_fuzz::start(seeds) }, |data: &[u8]| {
    let (scene, import) = text::halves(data);
    put("level.tscn", scene);
    put("yard.glb.import", import);
    godot::play("level.tscn", data);
});
