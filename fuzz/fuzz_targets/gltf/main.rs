//! A GLB file, or glTF text, a NUL and its buffer: read, compared with a naive reading, baked and queried.
#![no_main]

mod naive;

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use underfoot_bake::internal::Survey;
use underfoot_fuzz::play::Game;
use underfoot_fuzz::scene::Gltf;
use underfoot_fuzz::{Dice, level, put, stays_inside, text};

const CONFIGURATION: &str = r#"
    include = ["rules.toml", "finishes.toml"]
    scene = [{ file = "scene.gltf" }]
    object = [{ name = "Hull", surfaces_from = "Deck" }, { name = "Stripe", overlay = 0.25 }]
"#;

/// More triangles than this rightly take long to bake.
const MOST_TRIANGLES: usize = 2000;

static DONOR: LazyLock<String> = LazyLock::new(|| {
    let words = "INDICES QUATERNION EXPONENTIAL COLOR KHR_meshopt_compression extensionsRequired TEXCOORD_1 texCoord\n";
    Gltf::all().iter().map(Gltf::text).chain([words.into()]).collect()
});

fn seeds() -> Vec<Vec<u8>> {
    let files = Gltf::all().into_iter().map(|file| [file.text().as_bytes(), &[0], &file.buffer].concat());
    files.chain([Gltf::slab(3).to_glb()]).collect()
}

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    match data.starts_with(b"glTF") {
        true => fuzzer_mutate(data, size, most),
        false => text::mutate_in_place(data, size, most, seed, DONOR.as_bytes()),
    }
});

fuzz_target!(init: { level::put_files(); underfoot_fuzz::start(seeds) }, |data: &[u8]| {
    let (file, json, buffer) = match data.strip_prefix(b"glTF").map(|rest| rest.get(8..).and_then(<[u8]>::first_chunk)) {
        Some(length) => {
            let end = 20 + length.map_or(0, |&length| u32::from_le_bytes(length) as usize);
            (data, data.get(20..end).unwrap_or_default(), &[][..])
        }
        None => (text::halves(data).0, text::halves(data).0, text::halves(data).1),
    };
    if !stays_inside(json) {
        return;
    }
    put("scene.bin", buffer);
    let Ok(survey) = Survey::read(&put("scene.gltf", file)) else { return };
    let mut triangles = 0;
    let mut meshes = Vec::new();
    for (mesh, node) in survey.nodes.iter().filter_map(|node| Some((node.mesh?, node))) {
        let corners = survey.triangles(mesh).take(MOST_TRIANGLES + 1).flat_map(|triangle| triangle.corners);
        meshes.push(corners.map(|corner| corner.to_array().map(|value| value as f32)).collect::<Vec<_>>());
        triangles += meshes[meshes.len() - 1].len() / 3 * node.placements.len();
    }
    if triangles > MOST_TRIANGLES {
        return;
    }
    if let Some(expected) = naive::meshes(json, buffer) {
        meshes.iter().for_each(|mesh| assert!(expected.contains(mesh), "{mesh:?} is none of {expected:?}"));
    }
    (0..survey.materials.len()).for_each(|material| drop(survey.picture(material, 4)));
    if let Ok(pack) = level::bake(level::builder(CONFIGURATION)) {
        Game::new(pack, true, Dice::new(data)).query();
    }
});
