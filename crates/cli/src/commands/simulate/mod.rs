//! `underfoot simulate`.

mod ground;
mod report;
mod starts;
mod traveller;

use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use fastrand::Rng;
use underfoot::frame::{Contacts, FootCast, FrameLoop, VehicleSettings, WalkerSettings, WheelCast};
use underfoot::{Answers, Casts, ImpactId, Want, World};

use self::report::Report;
use self::starts::Starts;
use self::traveller::Traveller;
use crate::commands::reference;
use crate::failure::{Failure, Outcome};
use crate::sampler::Sampler;
use crate::{open, output};

const RATE: f32 = 60.0;
const STEP: f32 = 1.0 / RATE;
/// Metres a second.
const DRIVING: Range<f32> = 6.0..20.0;
const WALKING: Range<f32> = 1.0..2.0;
/// Metres ahead of the body, and to its right.
const WHEELS: [[f32; 2]; 4] = [[1.3, -0.8], [1.3, 0.8], [-1.3, -0.8], [-1.3, 0.8]];
const FEET: [[f32; 2]; 2] = [[0.3, -0.1], [0.3, 0.1]];

const EXAMPLES: &str = "\
Vehicles have four wheels, and sample one every 0.1 s and any that has travelled 0.25 m.
The time a frame is the frame loop's, with the casts of wheels and feet.

Examples:
  underfoot simulate surfaces.toml
  underfoot simulate level.ufp --vehicles 10000 --walkers 10000 --json";

/// Drive vehicles and walkers over a pack at 60 Hz, and show what they meet and what it costs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = reference::after(EXAMPLES, reference::SIMULATE))]
pub(crate) struct Args {
    /// A pack, or a .toml configuration
    pack: PathBuf,
    /// How many vehicles
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    vehicles: u32,
    /// How many walkers
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    walkers: u32,
    /// How much time to simulate
    #[arg(long, value_name = "S", default_value_t = 10.0, value_parser = seconds)]
    seconds: f32,
    /// Sample wheels by time alone, one of each vehicle's in this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = interval, allow_negative_numbers = true)]
    interval: Option<f32>,
    /// The same seed gives the same counts
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|&seconds| seconds > 0.0 && seconds <= 86_400.0)
        .ok_or("not a number above 0 and up to 86400")
}

fn interval(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|seconds| (0.0..=60.0).contains(seconds)).ok_or("not a number from 0 to 60")
}

pub(crate) fn run(args: &Args) -> Outcome {
    let mut world = open::centred_world(&args.pack)?;
    world.allow_threads(false);
    let report = simulate(args, &world)?;
    if args.json {
        return output::print_json(&report.document(args, &world));
    }
    output::print(|out| report.write(out, args, &world))
}

/// The impact that is named by one of these words, else the first whose name holds one.
fn impact_like(world: &World, words: &[&str]) -> Option<ImpactId> {
    let holds = |word: &str| world.impacts().find(|&impact| world.impact_name(impact).to_lowercase().contains(word));
    words.iter().find_map(|word| world.impact(word).ok()).or_else(|| words.iter().find_map(|word| holds(word)))
}

/// Moves travellers on by one frame, and gives the distance that each went.
fn advance(travellers: &mut [Traveller], world: &World, random: &mut Rng) -> Vec<f32> {
    let casts: Casts = travellers.iter().map(|traveller| traveller.look_ahead(world, STEP)).collect();
    let mut ahead = Answers::with(Want::SURFACES);
    world.cast(&casts, &mut ahead);
    let all = travellers.iter_mut().enumerate();
    all.map(|(index, traveller)| traveller.advance(world, ahead.contact(index), STEP, random)).collect()
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed();
    result
}

fn simulate(args: &Args, world: &World) -> Outcome<Report> {
    let lacks = |what: &str| Failure::bad_input(format!("{}: {what}", args.pack.display()));
    if world.packs().any(|(_, pack)| !pack.has_geometry()) {
        return Err(lacks("it has no geometry to drive on; bake it without --no-geometry"));
    }
    let Some(sampler) = Sampler::of_ground(world, ground::LEAST_FLATNESS) else {
        return Err(lacks(match Sampler::new(world, |info| info.is_solid()) {
            Some(_) => "it has only walls to drive on; is `world.up` right?",
            None => "it has no geometry to drive on; add a [[scene]] or a [[terrain]]",
        }));
    };
    let mut random = Rng::with_seed(args.seed);
    let mut starts = Starts::new(world, sampler);
    let mut travellers = |count: u32, speeds: Range<f32>| {
        let all =
            (0..count).map(|_| Some(Traveller::new(world, starts.draw(&mut random)?, speeds.clone(), &mut random)));
        all.collect::<Option<Vec<_>>>().ok_or_else(|| lacks("its ground is too far from its middle to stand on"))
    };
    let mut cars = travellers(args.vehicles, DRIVING)?;
    let mut people = travellers(args.walkers, WALKING)?;

    let tyre = impact_like(world, &["tyre", "tire", "wheel"]);
    let skid = impact_like(world, &["skid"]);
    let footstep = impact_like(world, &["footstep", "step", "foot", "boot"]);
    let mut frame = FrameLoop::new(args.seed);
    // This gives the loop the world's units before anyone walks.
    frame.resolve(world, Contacts::new());
    // Nothing is removed, so each handle's index is its traveller's.
    for _ in &cars {
        frame.fleet.add(VehicleSettings::new(4).tyre(tyre).skid(skid).interval(args.interval))?;
    }
    for _ in &people {
        frame.crowd.add(WalkerSettings::new(2).impact(footstep))?;
    }

    let mut report = Report::new(world);
    let mut wheels = Vec::new();
    let mut feet = Vec::new();
    // By vehicle and wheel: how far it has been driven since its last sample.
    let mut since_sample = vec![[0.0; WHEELS.len()]; cars.len()];
    for _ in 0..((args.seconds * RATE).round() as usize).max(1) {
        for (driven, since_sample) in advance(&mut cars, world, &mut random).into_iter().zip(&mut since_sample) {
            report.driven += f64::from(driven);
            for gone in since_sample {
                *gone += driven;
                report.farthest = report.farthest.max(*gone);
            }
        }
        let walked = advance(&mut people, world, &mut random);
        report.walked += walked.iter().copied().map(f64::from).sum::<f64>();

        let mut time = Duration::ZERO;
        timed(&mut time, || {
            frame.begin(STEP);
            frame.crowd.walk(&walked);
        });
        wheels.clear();
        for &wheel in frame.fleet.due() {
            let car = &cars[wheel.vehicle.index()];
            let cast = car.limb(world, WHEELS[wheel.index as usize]);
            // With no impact of their own, wheels would loop the fallback impact's effects, which are seldom meant for them.
            let roll = if tyre.is_some() { car.speed } else { 0.0 };
            let is_skidding = skid.or(tyre).is_some() && car.is_skidding();
            wheels.push(WheelCast::new(wheel, cast).roll(roll).skid(f32::from(is_skidding)));
            since_sample[wheel.vehicle.index()][wheel.index as usize] = 0.0;
            report.oldest = report.oldest.max(frame.fleet.age(wheel).unwrap_or(0.0));
        }
        feet.clear();
        feet.extend(frame.crowd.due().iter().map(|&foot| {
            let person = &people[foot.walker.index()];
            FootCast::new(foot, person.limb(world, FEET[foot.index as usize])).heading(person.heading)
        }));
        timed(&mut time, || frame.resolve(world, Contacts::new().wheel_casts(&wheels).foot_casts(&feet)));

        report.times.push(time);
        report.wheel_samples.push(frame.fleet.samples());
        let sampled = wheels.iter().map(|cast| &frame.fleet.wheels(cast.wheel.vehicle)[cast.wheel.index as usize]);
        report.count(sampled, frame.commands());
    }
    let all = frame.fleet.vehicles().flat_map(|vehicle| (0..4).map(move |index| vehicle.wheel(index)));
    report.oldest = all.filter_map(|wheel| frame.fleet.age(wheel)).fold(report.oldest, f32::max);
    Ok(report)
}
