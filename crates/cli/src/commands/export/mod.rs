//! `underfoot export`.

mod folder;
mod lock;
mod meshes;
mod names;
mod obj;
mod terrains;

use std::path::PathBuf;

use serde_json::{Value, json};
use underfoot::{ColliderKind, World};

use self::folder::Folder;
use crate::commands::reference;
use crate::destination::Force;
use crate::failure::{Failure, Outcome};
use crate::text::{counted, decimal, printable};
use crate::{open, output, properties};

/// Of the files' layout. New keys and columns do not raise it.
const VERSION: u32 = 1;

const EXAMPLES: &str = "\
The folder gets a CSV file for each mesh, PNG images for each terrain, and manifest.json, which lists them all.

Examples:
  underfoot export level.ufp -o exported
  underfoot export level.ufp -o exported --obj
  underfoot export surfaces.toml -o exported && jq '.terrains[].layers' exported/manifest.json";

/// Write each triangle's and each terrain texel's surface, and terrains' weights, as plain files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = reference::after(EXAMPLES, reference::EXPORT))]
pub(crate) struct Args {
    /// A pack, or a .toml configuration
    pack: PathBuf,
    /// The folder to write into, which is made if it is not there
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Also write level.obj: all that a cast can meet, with a material for each surface
    #[arg(long)]
    obj: bool,
    #[command(flatten)]
    force: Force,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let mut inputs = Vec::new();
    let world = open::level(&args.pack, &mut inputs)?.world;
    if args.obj && world.packs().any(|(_, pack)| !pack.has_geometry()) {
        let pack = args.pack.display();
        return Err(Failure::bad_input(format!("`{pack}` was baked with --no-geometry, which --obj needs")));
    }
    let mut folder = Folder::open(&args.output, args.force.guard(&inputs))?;
    let meshes = meshes::write(&world, &mut folder)?;
    let terrains = terrains::write(&world, &mut folder)?;
    let obj = if args.obj { obj::write(&world, &mut folder)? } else { Value::Null };
    let [mesh_count, terrain_count] = [counted(meshes.len(), "mesh file"), counted(terrains.len(), "terrain")];
    folder.commit([
        ("version", VERSION.into()),
        ("up", ["x", "y", "z"][world.up_axis()].into()),
        ("units_per_metre", crate::text::decimal(world.units_per_metre()).into()),
        ("fallback", world.surface_info(world.fallback_surface()).name().into()),
        ("surfaces", surfaces(&world)),
        ("meshes", meshes.into()),
        ("terrains", terrains.into()),
        ("obj", obj),
        ("plain_colliders", plain_colliders(&world)),
    ])?;
    output::message(format!(
        "exported {mesh_count} and {terrain_count} to {}",
        printable(&args.output.to_string_lossy())
    ));
    Ok(())
}

fn surfaces(world: &World) -> Value {
    let surfaces = world.surfaces().map(|surface| {
        let info = world.surface_info(surface);
        json!({
            "index": surface.index(),
            "name": info.name(),
            "parent": info.parent().map(|parent| world.surface_info(parent).name()),
            "friction": decimal(info.friction()),
            "rolling_resistance": decimal(info.rolling_resistance()),
            "muffles": info.muffles().map(decimal),
            "color": info.color().map(|[r, g, b]| format!("#{r:02x}{g:02x}{b:02x}")),
            "properties": properties::document(info.properties()),
        })
    });
    surfaces.collect()
}

fn plain_colliders(world: &World) -> Value {
    let infos = world.colliders().filter_map(|collider| world.collider_info(collider));
    let plain = infos.filter(|info| info.kind() == ColliderKind::Plain).map(|info| {
        let surface = (!info.is_proxy()).then(|| info.tag().unwrap_or(world.fallback_surface()));
        json!({ "name": info.name(), "surface": surface.map(|surface| world.surface_info(surface).name()) })
    });
    plain.collect()
}
