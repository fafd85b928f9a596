//! `underfoot bench`.

use std::hint::black_box;
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use underfoot::{Answers, Collider, ColliderInfo, ColliderKind, HitColumns, Want, World};

use crate::commands::reference;
use crate::failure::Outcome;
use crate::sampler::Sampler;
use crate::text::Heading::{Left, Right};
use crate::text::{self, counted, printable};
use crate::{open, output};

/// A frame's worth of hits.
const BATCH: usize = 4096;
/// All the hits, which are also the batch that is given to threads. They are drawn beforehand, since drawing a hit
/// would bring the very triangle that it needs into the cache.
const LARGE_BATCH: usize = 256 * BATCH;
/// How often the large batch is timed, at most.
const LARGE_ROUNDS: usize = 9;
/// A figure that has [`LEAST_ROUNDS`] takes no more time than this.
const TIME_A_FIGURE: Duration = Duration::from_millis(300);
const LEAST_ROUNDS: usize = 3;

const EXAMPLES: &str = "\
Hits are spread evenly over the pack's meshes and terrains, and each figure is a median.

Examples:
  underfoot bench level.ufp
  underfoot bench surfaces.toml --json";

/// Measure how fast a pack answers random hits
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = reference::after(EXAMPLES, reference::BENCH))]
pub(crate) struct Args {
    /// A pack, or a .toml configuration
    pack: PathBuf,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

/// How an engine reports hits, and what the game asks about them.
#[derive(Clone, Copy, PartialEq)]
enum Workload {
    Triangle,
    Collider,
    Position,
    Blend,
}

impl Workload {
    const ALL: [Self; 4] = [Self::Triangle, Self::Collider, Self::Position, Self::Blend];

    /// In JSON, and for people.
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Triangle => ["triangle", "collider and triangle"],
            Self::Collider => ["collider", "collider only"],
            Self::Position => ["position", "position only"],
            Self::Blend => ["blend", "collider and triangle, blends"],
        }
    }
}

struct Pool {
    positions: Vec<[f32; 3]>,
    colliders: Vec<Option<Collider>>,
    triangles: Vec<u32>,
}

impl Pool {
    fn draw(sampler: &Sampler) -> Self {
        let mut random = fastrand::Rng::with_seed(0);
        let samples = (0..LARGE_BATCH).map(|_| sampler.sample(&mut random));
        let (positions, colliders, triangles) = samples.map(|s| (s.position, Some(s.collider), s.triangle)).collect();
        Self { positions, colliders, triangles }
    }

    fn hits(&self, range: Range<usize>, workload: Workload) -> HitColumns<'_> {
        let positions = HitColumns::new(&self.positions[range.clone()]);
        let colliders = positions.colliders(&self.colliders[range.clone()]);
        let hits = match workload {
            Workload::Position => Ok(positions),
            Workload::Collider => colliders,
            Workload::Triangle | Workload::Blend => colliders.and_then(|hits| hits.triangles(&self.triangles[range])),
        };
        hits.expect("the columns have one length")
    }

    /// The median of the nanoseconds a hit. The first batch only warms up.
    fn time(&self, world: &World, workload: Workload, batches: impl Iterator<Item = Range<usize>>) -> f64 {
        let mut answers = Answers::with(if workload == Workload::Blend { Want::BLENDS } else { Want::SURFACES });
        let began = Instant::now();
        let mut times = Vec::new();
        for range in batches {
            let hits = self.hits(range, workload);
            let started = Instant::now();
            world.resolve(hits, black_box(&mut answers));
            times.push(started.elapsed().as_secs_f64() * 1e9 / hits.len() as f64);
            if times.len() > LEAST_ROUNDS && began.elapsed() > TIME_A_FIGURE {
                break;
            }
        }
        let times = &mut times[1..];
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    }
}

struct Row {
    /// The colliders that the hits are on.
    ground: &'static str,
    workload: Workload,
    /// Nanoseconds a hit: on one thread, and with threads.
    times: [f64; 2],
}

pub(crate) fn run(args: &Args) -> Outcome {
    let world = open::centred_world(&args.pack)?;
    if cfg!(debug_assertions) {
        output::message("note: this is a debug build, which is several times slower than one made with --release");
    }
    let rows = measure(&world);
    if rows.is_empty() {
        let pack = args.pack.to_string_lossy();
        output::message(format!("`{}` has no mesh or terrain to draw hits on", printable(&pack)));
    }
    match args.json {
        true => output::print_json(&document(&rows)),
        false if rows.is_empty() => Ok(()),
        false => output::print(|out| describe(out, &rows)),
    }
}

fn measure(world: &World) -> Vec<Row> {
    let has_geometry = world.packs().all(|(_, pack)| pack.has_geometry());
    let solid = Sampler::new(world, |info| info.is_solid());
    let meshes = Sampler::new(world, |info: &ColliderInfo| info.is_solid() && info.kind() == ColliderKind::Mesh);
    let has_solids = solid.is_some();
    let has_meshes = meshes.is_some();
    // A terrain is the cheapest ground and often nearly all of the area, so it would hide what the meshes cost.
    let meshes = meshes.filter(|meshes| solid.as_ref().is_some_and(|all| all.area() > meshes.area()));
    let all = solid.or_else(|| Sampler::new(world, |info| info.is_template()));
    let has_an_answer = |workload: &Workload| match workload {
        Workload::Triangle | Workload::Blend => true,
        Workload::Collider => has_geometry || (has_solids && !has_meshes),
        Workload::Position => has_geometry && has_solids,
    };

    let mut serial = world.clone();
    serial.allow_threads(false);
    let mut rows = Vec::new();
    for (ground, sampler) in [("all", all), ("meshes", meshes)] {
        let Some(pool) = sampler.as_ref().map(Pool::draw) else { continue };
        rows.extend(Workload::ALL.into_iter().filter(has_an_answer).map(|workload| {
            let fresh = (0..LARGE_BATCH).step_by(BATCH).map(|start| start..start + BATCH);
            let large = std::iter::repeat_n(0..LARGE_BATCH, 1 + LARGE_ROUNDS);
            Row { ground, workload, times: [pool.time(&serial, workload, fresh), pool.time(world, workload, large)] }
        }));
    }
    rows
}

fn describe(out: &mut dyn Write, rows: &[Row]) -> io::Result<()> {
    let threads = counted(rayon::current_num_threads(), "thread");
    let cells = rows.iter().map(|row| {
        let [[rate, time], [threaded_rate, threaded_time]] =
            row.times.map(|ns| [format!("{:.1} M/s", 1e3 / ns), format!("{ns:.1}")]);
        [row.ground.into(), row.workload.names()[1].into(), rate, time, threaded_rate, threaded_time]
    });
    let heading = threads.to_uppercase();
    let headings = [Left("GROUND"), Left("HITS"), Right("1 THREAD"), Right("NS/HIT"), Right(&heading), Right("NS/HIT")];
    text::table(out, headings, cells)?;
    let [small, large] = [BATCH, LARGE_BATCH].map(text::count);
    writeln!(out, "\nMillions of hits a second, and nanoseconds a hit, for random hits spread by area.")?;
    writeln!(out, "Medians: of fresh batches of {small} on 1 thread, and of a batch of {large} on {threads}.")
}

fn document(rows: &[Row]) -> Value {
    let figures = |ns: f64| json!({ "ns_per_hit": (ns * 100.0).round() / 100.0, "hits_per_second": (1e9 / ns) as u64 });
    let rows = rows.iter().map(|row| {
        let [serial, threaded] = row.times.map(figures);
        json!({ "ground": row.ground, "workload": row.workload.names()[0], "serial": serial, "threaded": threaded })
    });
    json!({
        "batch": BATCH,
        "threaded_batch": LARGE_BATCH,
        "threads": rayon::current_num_threads(),
        "rows": rows.collect::<Value>(),
    })
}
