//! A very large world, baked from files: its time, memory and sizes, and how long its pack takes to open.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};
use underfoot::internal::table_sizes;
use underfoot::{Pack, World};

use crate::level::{MATERIALS, Painting, SURFACES};
use crate::measure::median;
use crate::random::{Random, noise};

const COLLIDERS: f64 = 100_000.0;
const SIDE: f64 = 8192.0;
const LAYERS: usize = 16;
/// Each mesh is a grid of this many quads, which makes 100 triangles.
const QUADS: [usize; 2] = [10, 5];

/// Measures `share` of the world: 10 million triangles in 100,000 different meshes, and a terrain of 8192² with 16 layers.
pub fn measure(share: f64) -> Result<Value, Box<dyn Error>> {
    let colliders = (COLLIDERS * share) as usize;
    let side = (SIDE * share.sqrt()) as usize;
    let folder = tempfile::tempdir()?;
    write_scene(&folder.path().join("props.gltf"), colliders, side as f32)?;
    write_terrain(folder.path(), side)?;
    // The bake has a process of its own, so that the peak memory is its alone.
    let child = Command::new(std::env::current_exe()?)
        .args(["scale", "--bake-in"])
        .arg(folder.path())
        .stderr(Stdio::inherit())
        .output()?;
    let mut figures: Value = serde_json::from_slice(&child.stdout).map_err(|_| "the bake failed")?;

    let file = folder.path().join("world.ufp");
    let time = |open: fn(&Path) -> Result<World, underfoot::Error>| {
        let once = |_| {
            let start = Instant::now();
            open(&file).map(|_world| start.elapsed())
        };
        (0..9).map(once).collect::<Result<_, _>>().map(median)
    };
    let map = time(crate::mapping::map_own_file)?;
    let open = time(|path| World::open(path))?;
    let pack = Pack::open(&file)?;
    let size = |names: &[&str]| {
        table_sizes(&pack).iter().filter(|table| names.contains(&table.0)).map(|table| table.1 as f64).sum::<f64>()
    };
    let triangles = colliders * QUADS[0] * QUADS[1] * 2;
    let geometry = size(&["triangles", "nodes", "entry_grids", "meshes", "ranges", "range_blocks"]);
    let alphamaps = size(&["winners", "blend_tiles", "blend_weights"]);
    for (name, figure) in [
        ("triangles", triangles as f64),
        ("terrain_side", side as f64),
        ("pack_mib", pack.as_bytes().len() as f64 / f64::from(1 << 20)),
        ("map_ms", map.as_secs_f64() * 1e3),
        ("open_ms", open.as_secs_f64() * 1e3),
        ("geometry_bytes_a_triangle", geometry / triangles as f64),
        ("alphamaps_times_smaller", (side * side * LAYERS * 4) as f64 / alphamaps),
    ] {
        figures[name] = ((figure * 100.0).round() / 100.0).into();
    }
    Ok(figures)
}

/// Bakes the world in `folder` and writes its pack there. The peak memory is known only on Linux.
pub fn bake(folder: &Path) -> Result<Value, Box<dyn Error>> {
    let start = Instant::now();
    underfoot_bake::bake(folder.join("surfaces.toml"))?.write(folder.join("world.ufp"))?;
    let (seconds, status) =
        (start.elapsed().as_millis() as f64 / 1e3, fs::read_to_string("/proc/self/status").unwrap_or_default());
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse::<u64>().ok());
    Ok(json!({ "bake_s": seconds, "peak_mib": peak.map(|kib| kib >> 10) }))
}

fn write_terrain(folder: &Path, side: usize) -> Result<(), Box<dyn Error>> {
    // Painting all of it would take longer than baking it, so a part is repeated.
    let painting = Painting::new(1, side.min(2048), LAYERS, 64.0);
    for image in 0..LAYERS / 4 {
        let texel = |x: u32, y: u32| {
            let at = (y as usize % painting.side * painting.side + x as usize % painting.side) * LAYERS + image * 4;
            image::Rgba(std::array::from_fn(|channel| painting.weights[at + channel]))
        };
        image::RgbaImage::from_fn(side as u32, side as u32, texel).save(folder.join(format!("splat_{image}.png")))?;
    }
    let height =
        |at: usize| (noise(0, (at % (side + 1)) as f32 / 300.0, (at / (side + 1)) as f32 / 300.0) * 65535.0) as u16;
    fs::write(
        folder.join("height.r16"),
        (0..(side + 1) * (side + 1)).flat_map(|at| height(at).to_le_bytes()).collect::<Vec<_>>(),
    )?;

    let mut text = "fallback.surface = 's0'\nscene = [{ file = 'props.gltf' }]\n".to_owned();
    for surface in 0..SURFACES {
        text += &format!("surface.s{surface} = {{ materials = ['{surface}_*'], textures = ['ground_{surface}'] }}\n");
    }
    text += &format!("[[terrain]]\nname = 'terrain'\nsize = [{side}, 200, {side}]\nheightmap = 'height.r16'\n");
    Ok(fs::write(folder.join("surfaces.toml"), text + &painting.configuration("splat", 0))?)
}

fn write_scene(file: &Path, count: usize, side: f32) -> Result<(), Box<dyn Error>> {
    let [columns, rows] = QUADS;
    let mut random = Random::new(3);
    let corner = |x: usize, y: usize| (y * (columns + 1) + x) as u16;
    let quad = |(x, y)| {
        [corner(x, y), corner(x, y + 1), corner(x + 1, y + 1), corner(x, y), corner(x + 1, y + 1), corner(x + 1, y)]
    };
    let mut bytes: Vec<u8> =
        (0..columns * rows).flat_map(|at| quad((at % columns, at / columns))).flat_map(u16::to_le_bytes).collect();
    // Every mesh has the same two primitives' indices, and corners of its own.
    let half = |at: usize| json!({ "bufferView": 0, "byteOffset": at * bytes.len() / 2, "componentType": 5123, "count": bytes.len() / 4, "type": "SCALAR" });
    let (mut accessors, mut meshes, mut nodes, vertices) =
        (vec![half(0), half(1)], vec![], vec![], (columns + 1) * (rows + 1));
    for index in 0..count {
        let mut primitive = |indices: usize| json!({ "attributes": { "POSITION": index + 2 }, "indices": indices, "material": random.below(MATERIALS) });
        meshes.push(json!({ "primitives": [primitive(0), primitive(1)] }));
        let position = random.vector(0.0, side).with_y(random.between(0.0, 200.0));
        nodes.push(json!({ "name": format!("Prop.{index}"), "mesh": index, "translation": position.to_array(), "rotation": random.rotation().to_array() }));
        accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": vertices, "type": "VEC3" }));
        for at in 0..vertices {
            let point = glam::Vec3::new((at % (columns + 1)) as f32, 0.0, (at / (columns + 1)) as f32) * 0.4
                + random.vector(-0.1, 0.1);
            bytes.extend(point.to_array().into_iter().flat_map(f32::to_le_bytes));
        }
    }
    let materials: Vec<Value> = (0..MATERIALS).map(|at| json!({ "name": format!("{}_{at}", at % SURFACES) })).collect();
    let mut document = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "props.bin", "byteLength": bytes.len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "scenes": [{ "nodes": (0..count).collect::<Vec<_>>() }],
    });
    for (key, items) in [("accessors", accessors), ("meshes", meshes), ("nodes", nodes), ("materials", materials)] {
        document[key] = items.into();
    }
    fs::write(file.with_extension("bin"), bytes)?;
    Ok(fs::write(file, document.to_string())?)
}
