//! A level of about 16 × 12 whose pack has every section, in parts that can be put together in any way.

use std::io::Cursor;

use image::{ImageBuffer, ImageFormat, Rgba, RgbaImage};
use underfoot::Pack;
use underfoot_bake::{Builder, Error};

use crate::scene::Gltf;
use crate::{path, put};

pub const RULES: &str = include_str!("../level/rules.toml");
pub const FINISHES: &str = include_str!("../level/finishes.toml");
pub const MESHES: &str = include_str!("../level/meshes.toml");
pub const TERRAIN: &str = include_str!("../level/terrain.toml");
pub const VOLUMES: &str = include_str!("../level/volumes.toml");

pub const TILES: &str = include_str!("../../crates/bake/src/import/fbx/two_tiles.fbx");
pub const TREES: &str = "x,y,z,scale\n3,0,9,1\n12.5,0.5,4,2\n";
pub const CRATE: &str = "mtllib crate.mtl\no Crate\nv 0 0 0\nv 1 0 0\nv 1 0 1 1 0 0\nv 0 0 1\nv 0.5 0 0.2\nvt 0 0\nvt 1 1\n\
    vn 0 1 0\nusemtl planks\nf 1/1 2/2 3/1 5/2 4/1\ng Lid\nusemtl mossy # green\nf -1/1/1 -2/2/1 -3/1/1\nl 1 2\n";
pub const CRATE_MATERIALS: &str = "newmtl mossy\nKd 1 1 1\nmap_Kd -s 2 2 -o 0.5 0 -clamp on art/palette.png\n";

pub fn splat() -> RgbaImage {
    ImageBuffer::from_fn(10, 6, |x, y| Rgba([x * 28, y * 50, (x + y) % 2 * 255, x * y].map(|value| value as u8)))
}

/// Enough triangles for an entry grid.
fn sheet() -> String {
    let triangle = |at: u32| {
        let (x, z) = (at % 9, at / 9);
        format!("v {x} -1 {z}\nv {x} -1 {z}.9\nv {x}.9 -1 {z}\nf -3 -2 -1\n")
    };
    format!("o Sheet\n{}", (0..81).map(triangle).collect::<String>())
}

/// Writes the files that the level's parts name.
pub fn put_files() {
    let mut png = Cursor::new(Vec::new());
    splat().write_to(&mut png, ImageFormat::Png).unwrap();
    put("splat.png", png.get_ref());
    put("height.r16", (0..25u16).flat_map(|at| (at * at * 100).to_le_bytes()).collect::<Vec<_>>());
    put("yard.glb", Gltf::yard().to_glb());
    put("crate.obj", CRATE);
    put("sheet.obj", sheet());
    put("crate.mtl", CRATE_MATERIALS);
    put("tiles.fbx", TILES);
    put("trees.csv", TREES);
    put("rules.toml", RULES);
    put("finishes.toml", FINISHES);
}

/// Sets up a bake whose paths start in the temporary folder.
pub fn builder(configuration: impl Into<String>) -> Builder {
    Builder::from_toml(configuration).folder(path(""))
}

/// Bakes. Whatever the input, a pack must then open and verify, and messages must print.
pub fn bake(builder: Builder) -> Result<Pack, Error> {
    let baked = builder.bake().inspect_err(|error| assert!(error.to_string().contains("error")))?;
    assert!(baked.warnings().iter().all(|warning| warning.to_string().contains("warning")));
    let pack = Pack::from_bytes(&baked.to_bytes()).unwrap();
    pack.verify().unwrap();
    Ok(pack)
}

/// The pack of some parts, once [`put_files`] has run.
pub fn pack(parts: &[&str]) -> Pack {
    bake(builder(parts.concat())).unwrap_or_else(|error| panic!("{error}"))
}
