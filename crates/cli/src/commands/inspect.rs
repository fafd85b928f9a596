//! `underfoot inspect`.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::commands::reference;
use crate::output::List;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};
use underfoot::internal::{mesh_index, table_sizes};
use underfoot::{ColliderInfo, ColliderKind, Pack, World};

use crate::failure::Outcome;
use crate::terrain;
use crate::text::Heading::{Left, Right};
use crate::text::{self, counted, decimal, printable, roles};
use crate::{open, output, properties};

/// How many colliders the text lists without `--all`.
const MAX_COLLIDERS: usize = 40;
/// How many of a collider's materials the text names.
const MAX_MATERIALS: usize = 3;

const EXAMPLES: &str = "\
Examples:
  underfoot inspect level.ufp
  underfoot inspect level.ufp --all | grep Crate
  underfoot inspect surfaces.toml --json | jq -r '.colliders[].name'";

/// List a pack's colliders, surfaces and table sizes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = reference::after(EXAMPLES, reference::INSPECT))]
pub(crate) struct Args {
    /// A pack, or a .toml configuration
    pack: PathBuf,
    /// Print everything, as JSON
    #[arg(long)]
    json: bool,
    /// Say that the checksums match. Every command refuses a pack whose checksums do not
    #[arg(long)]
    verify: bool,
    /// List every collider, and not only the 40 largest
    #[arg(long)]
    all: bool,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let pack = open::pack(&args.pack)?;
    let world = World::new(pack.clone());
    if args.json {
        return output::print_json(&document(args, &pack, &world));
    }
    output::print(|out| {
        summary(out, args, &pack, &world)?;
        surfaces(out, &world)?;
        colliders(out, &world, if args.all { usize::MAX } else { MAX_COLLIDERS })?;
        tables(out, &pack)
    })
}

fn infos(world: &World) -> impl Iterator<Item = ColliderInfo<'_>> {
    world.colliders().filter_map(|collider| world.collider_info(collider))
}

/// Finding a mesh's materials reads all its triangles, so its instances share one list.
#[derive(Default)]
struct Materials<'a>(FxHashMap<Option<usize>, Vec<&'a str>>);

impl<'a> Materials<'a> {
    fn of(&mut self, info: &ColliderInfo<'a>) -> &[&'a str] {
        self.0.entry(mesh_index(*info)).or_insert_with(|| info.materials().collect())
    }
}

fn up(world: &World) -> &'static str {
    ["x", "y", "z"][world.up_axis()]
}

fn impacts(world: &World) -> Vec<&str> {
    world.impacts().map(|impact| world.impact_name(impact)).collect()
}

fn conditions(world: &World) -> Vec<&str> {
    world.conditions().map(|condition| world.condition_name(condition)).collect()
}

fn kind(info: &ColliderInfo) -> &'static str {
    match info.kind() {
        ColliderKind::Mesh => "mesh",
        ColliderKind::Terrain => "terrain",
        _ => "plain",
    }
}

fn summary(out: &mut dyn Write, args: &Args, pack: &Pack, world: &World) -> io::Result<()> {
    let list = |names: Vec<&str>| if names.is_empty() { "none".into() } else { names.join(", ") };
    let size = text::bytes(pack.as_bytes().len());
    let version = pack.format_version();
    let geometry = if pack.has_geometry() { "" } else { ", no geometry" };
    let verified = if args.verify { ", checksums match" } else { "" };
    let triangles = counted(infos(world).map(|info| info.triangle_count()).sum(), "triangle");
    let fallback = [world.surface_info(world.fallback_surface()).name()];
    let fallback = fallback.into_iter().chain(world.fallback_impact().map(|impact| world.impact_name(impact)));
    let lines = [
        ("pack", args.pack.display().to_string()),
        ("format", format!("version {version}, {size}, {} up{geometry}{verified}", up(world))),
        ("units", format!("{} to a metre", decimal(world.units_per_metre()))),
        ("colliders", format!("{}, with {triangles}", text::count(infos(world).count()))),
        ("surfaces", text::count(world.surfaces().len())),
        ("effects", text::count(world.effects().len())),
        ("impacts", list(impacts(world))),
        ("conditions", list(conditions(world))),
        ("fallback", list(fallback.collect())),
    ];
    lines.iter().try_for_each(|(title, value)| writeln!(out, "{title:<12}{}", printable(value)))
}

fn surfaces(out: &mut dyn Write, world: &World) -> io::Result<()> {
    let rows = world.surfaces().map(|surface| world.surface_info(surface)).map(|info| {
        let parent = info.parent().map_or("", |parent| world.surface_info(parent).name());
        let [friction, resistance] = [info.friction(), info.rolling_resistance()].map(|n| decimal(n).to_string());
        [info.name().into(), parent.into(), friction, resistance]
    });
    writeln!(out)?;
    text::table(out, [Left("SURFACE"), Left("PARENT"), Left("FRICTION"), Left("ROLLING RESISTANCE")], rows)
}

fn colliders(out: &mut dyn Write, world: &World, most: usize) -> io::Result<()> {
    let mut all: Vec<_> = infos(world).collect();
    let hidden = all.len().saturating_sub(most);
    if all.is_empty() {
        return Ok(());
    } else if hidden > 0 {
        all.sort_by_key(|info| Reverse((info.kind() == ColliderKind::Terrain, info.triangle_count())));
        all.truncate(most);
    }
    let mut known = Materials::default();
    let rows = all.iter().map(|info| {
        let mut kind: Vec<_> = [kind(info)].into_iter().chain(roles(info)).map(String::from).collect();
        let turn = info.terrain_size().map_or(0.0, |_| terrain::turn(info, world.up_axis()));
        kind.extend((turn != 0.0).then(|| format!("turned {turn}°")));
        kind.extend(info.terrain_hole_cells().map(|_| "holes".into()));
        let triangles = (info.kind() == ColliderKind::Mesh).then(|| text::count(info.triangle_count()));
        let mut materials: Vec<_> = known.of(info).iter().copied().filter(|name| !name.is_empty()).collect();
        let more = format!("{} more", materials.len().saturating_sub(MAX_MATERIALS));
        if materials.len() > MAX_MATERIALS {
            materials.splice(MAX_MATERIALS.., [more.as_str()]);
        }
        [info.name().into(), kind.join(", "), triangles.unwrap_or_default(), materials.join(", ")]
    });
    writeln!(out)?;
    text::table(out, [Left("COLLIDER"), Left("KIND"), Right("TRIANGLES"), Left("MATERIALS")], rows)?;
    if hidden > 0 {
        writeln!(out, "and {} more, none larger; --all lists them", text::count(hidden))?;
    }
    Ok(())
}

fn tables(out: &mut dyn Write, pack: &Pack) -> io::Result<()> {
    let mut sizes = table_sizes(pack);
    sizes.sort_by_key(|&(_, size)| Reverse(size));
    let share = |size: usize| format!("{:.1}%", 100.0 * size as f64 / pack.as_bytes().len() as f64);
    let rows = sizes.into_iter().map(|(name, size)| [name.into(), text::bytes(size), share(size)]);
    writeln!(out)?;
    text::table(out, [Left("TABLE"), Right("SIZE"), Right("SHARE")], rows)
}

#[derive(Serialize)]
struct Document<L> {
    #[serde(flatten)]
    summary: Value,
    colliders: L,
}

fn document(args: &Args, pack: &Pack, world: &World) -> impl Serialize {
    let surfaces = world.surfaces().map(|surface| world.surface_info(surface)).map(|info| {
        json!({
            "name": info.name(),
            "parent": info.parent().map(|parent| world.surface_info(parent).name()),
            "friction": decimal(info.friction()),
            "rolling_resistance": decimal(info.rolling_resistance()),
            "footprints": info.takes_footprints(),
            "silent": info.is_silent(),
            "properties": properties::document(info.properties()),
        })
    });
    let colliders = move || {
        let up_axis = world.up_axis();
        let mut materials = Materials::default();
        infos(world).map(move |info| {
            json!({
                       "name": info.name(),
                       "kind": kind(&info),
                       "roles": roles(&info).collect::<Value>(),
                       "triangles": info.triangle_count(),
                       "materials": materials.of(&info),
                       "bounds": info.bounds().map(|corners| corners.map(|corner| corner.map(decimal))),
                       "turn": info.terrain_size().map(|_| decimal(terrain::turn(&info, up_axis))),
                       "hole_cells": info.terrain_hole_cells(),
            })
        })
    };
    let mut document = json!({
        "format_version": pack.format_version(),
        "bytes": pack.as_bytes().len(),
        "verified": args.verify,
        "geometry": pack.has_geometry(),
        "up": up(world),
        "units_per_metre": decimal(world.units_per_metre()),
        "fallback": {
            "surface": world.surface_info(world.fallback_surface()).name(),
            "impact": world.fallback_impact().map(|impact| world.impact_name(impact)),
        },
        "impacts": impacts(world),
        "conditions": conditions(world),
        "effects": world.effects().map(|effect| world.effect_info(effect).name()).collect::<Value>(),
        "tables": table_sizes(pack).into_iter().collect::<Value>(),
    });
    // Moved in, since the macro would copy them.
    document["surfaces"] = surfaces.collect();
    Document { summary: document, colliders: List(colliders) }
}
