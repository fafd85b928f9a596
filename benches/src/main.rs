//! The ratios: a JSON line for each workload, with each contender's nanoseconds a hit.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use serde_json::{Map, Value, json};
use underfoot::Want;
use underfoot_benches::casts::{self, CastWorkload, contacts};
use underfoot_benches::contenders::{Contender, Told, Underfoot};
use underfoot_benches::level::{Draw, Level, bake_scene};
use underfoot_benches::measure::{BATCH, Method, measure};
use underfoot_benches::workloads::{NAMES, Workload};
use underfoot_benches::{edits, frame, real_levels, responses, scale, twins};

/// Times underfoot beside other ways of answering the same hits.
#[derive(Parser)]
struct Arguments {
    /// terrain, submesh, verified, nearest, anywhere, mask, blend, forest, volumes, mixed, cast, cast_tilted,
    /// cast_terrain, cast_long, cast_single, tread, through, road, puddles, ocean, wide_terrain, stray, planks, sheared, sheared_named,
    /// buried, buried_meshes, river, dry, variants,
    /// threads, frame, edits, moving or scale; or the path of a scene file, for `nearest` on all of
    /// it as one collider. With none, and no --cast or --hits, all the named ones but scale
    workloads: Vec<String>,
    /// Run `cast` on this scene file; may be given several times
    #[arg(long, value_name = "SCENE_FILE")]
    cast: Vec<PathBuf>,
    /// Time position-only hits on this scene file, for every column; may be given several times
    #[arg(long, value_name = "SCENE_FILE")]
    hits: Vec<PathBuf>,
    /// Flush the caches before each batch, as a game's other work would
    #[arg(long)]
    cold: bool,
    /// Metres to a unit of a scene file
    #[arg(long, default_value_t = 1.0)]
    map_scale: f32,
    /// How many turns each contender has
    #[arg(long, default_value_t = Method::WARM.rounds as u16, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Only bakes the world of `scale` in this folder
    #[arg(long, hide = true)]
    bake_in: Option<PathBuf>,
}

impl Arguments {
    fn method(&self) -> Method {
        Method { rounds: self.rounds.into(), ..if self.cold { Method::COLD } else { Method::WARM } }
    }
}

fn main() -> ExitCode {
    let mut arguments = Arguments::parse();
    if arguments.workloads.is_empty() && arguments.cast.is_empty() && arguments.hits.is_empty() {
        let all = NAMES
            .into_iter()
            .chain(casts::NAMES)
            .chain(contacts::NAMES)
            .chain(twins::NAMES)
            .chain(responses::NAMES)
            .chain(["threads", "frame", "edits", "moving"]);
        arguments.workloads = all.map(String::from).collect();
    }
    let named = arguments.workloads.iter().map(|name| (name.clone(), run(name, &arguments)));
    let scenes = arguments.cast.iter().map(|file| (file.display().to_string(), cast_on_scene(file, &arguments)));
    let levels = arguments.hits.iter().map(|file| (file.display().to_string(), hits_on_scene(file, &arguments)));
    for (name, outcome) in named.chain(scenes).chain(levels) {
        match outcome {
            Ok(line) => println!("{line}"),
            Err(error) => {
                eprintln!("error: {name}: {error}");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}

fn run(name: &str, arguments: &Arguments) -> Result<Value, Box<dyn Error>> {
    let method = arguments.method();
    if let Some(workload) = CastWorkload::named(name) {
        return cast(&workload, method);
    }
    if contacts::NAMES.contains(&name) {
        return Ok(json!({ "workload": name, "ns_per_hit": rounded(contacts::measure(name, method)?) }));
    }
    if twins::NAMES.contains(&name) {
        return Ok(json!({ "workload": name, "ns_per_hit": rounded(twins::measure(name, method)?) }));
    }
    if responses::NAMES.contains(&name) {
        return Ok(json!({ "workload": name, "ns_per_hit": rounded(responses::measure(name, method)?) }));
    }
    let workload = match Workload::named(name) {
        Some(workload) => workload,
        None if name == "scale" => {
            return match &arguments.bake_in {
                Some(folder) => scale::bake(folder),
                None => Ok(json!({ "workload": "scale", "tenth": scale::measure(0.1)?, "full": scale::measure(1.0)? })),
            };
        }
        None if name == "threads" => return threads(method),
        None if name == "edits" => {
            let usual = rounded(edits::measure(edits::USUAL)?);
            let tenfold = rounded(edits::measure(edits::USUAL * 10)?);
            return Ok(json!({ "workload": "edits", "us_usual": usual, "us_tenfold": tenfold }));
        }
        None if name == "moving" => return Ok(json!({ "workload": name, "us_per_frame": rounded(edits::moving()?) })),
        None if name == "frame" => {
            let figures = rounded(frame::measure(method.rounds)?);
            return Ok(json!({ "workload": "frame", "ns_per_frame": figures }));
        }
        None if name.contains('.') => {
            let level = Level::map(&bake_scene(Path::new(name), arguments.map_scale)?)?;
            let draw = Draw::by_area(&level.props[0]);
            Workload { name: "map", level, draw, told: Told::Collider }
        }
        None => return Err("no such workload; see --help".into()),
    };
    let figures = measure(&workload, &mut workload.contenders(), method)?;
    Ok(json!({ "workload": workload.name, "ns_per_hit": rounded(figures) }))
}

fn cast(workload: &CastWorkload, method: Method) -> Result<Value, Box<dyn Error>> {
    let figures = casts::measure(workload, &mut workload.contenders(), method)?;
    let mut line = json!({
        "workload": workload.name,
        "ns_per_hit": rounded(figures.nanoseconds),
        "percent_missed": (figures.missed * 100.0).round(),
    });
    if !figures.embree_calls.is_empty() {
        line["embree_calls"] = rounded(figures.embree_calls).into();
    }
    Ok(line)
}

fn cast_on_scene(file: &Path, arguments: &Arguments) -> Result<Value, Box<dyn Error>> {
    let workload = CastWorkload::on_scene(bake_scene(file, arguments.map_scale)?)?;
    let mut line = cast(&workload, arguments.method())?;
    line["file"] = file.display().to_string().into();
    Ok(line)
}

fn hits_on_scene(file: &Path, arguments: &Arguments) -> Result<Value, Box<dyn Error>> {
    let figures = real_levels::measure(&bake_scene(file, arguments.map_scale)?, arguments.method())?;
    Ok(json!({
        "workload": "hits_map",
        "ns_per_hit": rounded(figures.touching),
        "ns_hovering": rounded(figures.hovering),
        "file": file.display().to_string(),
    }))
}

/// `mixed` with and without threads: on a million hits, and the gain at each smaller size.
fn threads(method: Method) -> Result<Value, Box<dyn Error>> {
    let workload = Workload::named("mixed").ok_or("no mixed workload")?;
    let serial = workload.underfoot();
    let mut threaded = Underfoot::new(serial.world.clone(), workload.told, Want::SURFACES);
    threaded.world.allow_threads(true);
    let mut contenders: [(_, Box<dyn Contender>); 2] =
        [("underfoot", Box::new(threaded)), ("serial", Box::new(serial))];
    let mut gains = Vec::new();
    let mut figures = Vec::new();
    for hits in (8..=20).step_by(2).map(|power| 1 << power) {
        let [warm_up, timed] =
            [method.warm_up, method.timed].map(|batches| (batches * BATCH / hits).clamp(2, batches.max(2)));
        figures = measure(&workload, &mut contenders, Method { hits, warm_up, timed, ..method })?;
        gains.push((hits.to_string(), figures[1].1 / figures[0].1));
    }
    Ok(json!({ "workload": "threads", "ns_per_hit": rounded(figures), "gain_by_batch_size": rounded(gains) }))
}

fn rounded(figures: Vec<(impl Into<String>, f64)>) -> Map<String, Value> {
    figures.into_iter().map(|(name, figure)| (name.into(), ((figure * 100.0).round() / 100.0).into())).collect()
}
