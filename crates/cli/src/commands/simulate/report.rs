//! What a simulation met, and what it cost.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Map, Value, json};
use underfoot::World;
use underfoot::frame::{Commands, LoopAction, WheelState};

use super::Args;
use crate::text::Heading::{Left, Right};
use crate::text::{self, counted, decimal};

#[derive(Default)]
pub(super) struct Report {
    /// For each frame.
    pub times: Vec<Duration>,
    pub wheel_samples: Vec<usize>,
    /// In seconds.
    pub oldest: f32,
    /// The farthest that a wheel was driven on one answer.
    pub farthest: f32,
    /// By all vehicles together, and by all walkers.
    pub driven: f64,
    pub walked: f64,
    /// By surface: wheel samples, and steps.
    surfaces: Vec<[usize; 2]>,
    /// By effect: loops that were started or changed, and steps.
    effects: Vec<[usize; 2]>,
    commands: [(&'static str, usize); 8],
}

fn lengths(commands: &Commands) -> [(&'static str, usize); 8] {
    [
        ("sounds", commands.sounds().len()),
        ("dust", commands.dust().len()),
        ("spawns", commands.spawns().len()),
        ("states", commands.states().len()),
        ("decals", commands.decals().len()),
        ("loops", commands.loops().len()),
        ("skid_marks", commands.skid_marks().len()),
        ("tracks", commands.tracks().len()),
    ]
}

/// The names that were met, with their counts, the commonest first.
fn met<'a>(names: impl Iterator<Item = &'a str>, counts: &[[usize; 2]]) -> Vec<(&'a str, [usize; 2])> {
    let mut met: Vec<_> = names.zip(counts.iter().copied()).filter(|&(_, counts)| counts != [0; 2]).collect();
    met.sort_by_key(|&(_, [wheels, steps])| Reverse(wheels + steps));
    met
}

fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

impl Report {
    pub fn new(world: &World) -> Self {
        let surfaces = vec![[0; 2]; world.surfaces().len()];
        let effects = vec![[0; 2]; world.effects().len()];
        Self { surfaces, effects, ..Self::default() }
    }

    /// Counts a frame's sampled wheels and its commands.
    pub fn count<'a>(&mut self, wheels: impl Iterator<Item = &'a WheelState>, commands: &Commands) {
        wheels.filter_map(WheelState::surface).for_each(|surface| self.surfaces[surface.index()][0] += 1);
        for command in commands.loops().iter().filter(|command| command.action != LoopAction::Stop) {
            self.effects[command.effect.index()][0] += 1;
        }
        for event in commands.events() {
            self.surfaces[event.surface.index()][1] += 1;
            let effects = [event.effect, event.medium_effect].into_iter().flatten();
            effects.for_each(|effect| self.effects[effect.index()][1] += 1);
        }
        for (total, (name, count)) in self.commands.iter_mut().zip(lengths(commands)) {
            *total = (name, total.1 + count);
        }
    }

    /// The median and the 99th percentile, in microseconds.
    fn frame_times(&self) -> [f64; 2] {
        let mut times = self.times.clone();
        times.sort_unstable();
        [50, 99].map(|percent| times[times.len() * percent / 100].as_secs_f64() * 1e6)
    }

    /// The mean and the most.
    fn samples(&self) -> (f64, usize) {
        let all = self.wheel_samples.iter().copied();
        (all.clone().sum::<usize>() as f64 / self.times.len() as f64, all.max().unwrap_or(0))
    }

    fn steps(&self) -> usize {
        self.surfaces.iter().map(|counts| counts[1]).sum()
    }

    fn tables<'a>(&self, world: &'a World) -> [Vec<(&'a str, [usize; 2])>; 2] {
        [
            met(world.surfaces().map(|surface| world.surface_info(surface).name()), &self.surfaces),
            met(world.effects().map(|effect| world.effect_info(effect).name()), &self.effects),
        ]
    }

    pub fn document(&self, args: &Args, world: &World) -> Value {
        let [median, p99] = self.frame_times().map(rounded);
        let (mean, max) = self.samples();
        let [surfaces, effects] = self.tables(world).map(|met| {
            met.into_iter().map(|(name, [wheels, steps])| (name.into(), (wheels + steps).into())).collect::<Map<_, _>>()
        });
        json!({
            "vehicles": args.vehicles,
            "walkers": args.walkers,
            "seed": args.seed,
            "frames": self.times.len(),
            "frame_time_us": { "median": median, "p99": p99 },
            "wheel_samples_per_frame": { "mean": rounded(mean), "max": max },
            "oldest_wheel_sample_s": decimal(self.oldest),
            "farthest_on_old_answer": decimal(self.farthest),
            "steps": self.steps(),
            "distance": { "driven": rounded(self.driven), "walked": rounded(self.walked) },
            "commands": self.commands.into_iter().collect::<Value>(),
            "surfaces": surfaces,
            "effects": effects,
        })
    }

    pub fn write(&self, out: &mut dyn Write, args: &Args, world: &World) -> io::Result<()> {
        let [median, p99] = self.frame_times();
        let (mean, max) = self.samples();
        let frames = self.times.len();
        let [vehicles, walkers] = [args.vehicles, args.walkers].map(|count| count as usize);
        let metre = world.units_per_metre();
        let [driven, walked] = [self.driven, self.walked].map(|units| units / f64::from(metre) / 1000.0);
        let commands = self.commands.map(|(name, count)| format!("{} {}", text::count(count), name.replace('_', " ")));
        let lines = [
            ("simulated", format!("{} at 60 Hz", counted(frames, "frame"))),
            ("vehicles", format!("{}, which drove {driven:.1} km", text::count(vehicles))),
            ("walkers", format!("{}, who walked {walked:.1} km", text::count(walkers))),
            ("time a frame", format!("{median:.1} µs median, {p99:.1} µs at the 99th percentile")),
            (
                "wheel samples",
                format!("{mean:.1} a frame, at most {}, of {}", text::count(max), counted(vehicles * 4, "wheel")),
            ),
            ("oldest answer", format!("{:.3} s", self.oldest)),
            ("farthest", format!("{:.2} m on an old answer", self.farthest / metre)),
            (
                "steps",
                format!("{:.1} a frame, {} in all", self.steps() as f64 / frames as f64, text::count(self.steps())),
            ),
            ("commands", commands.join(", ")),
        ];
        lines.iter().try_for_each(|(title, value)| writeln!(out, "{title:<15}{value}"))?;
        let titles = [["SURFACE", "WHEEL SAMPLES"], ["EFFECT", "WHEEL LOOPS"]];
        for ([name, wheels], met) in titles.into_iter().zip(self.tables(world)).filter(|(_, met)| !met.is_empty()) {
            let rows =
                met.into_iter().map(|(name, [wheels, steps])| [name.into(), text::count(wheels), text::count(steps)]);
            writeln!(out)?;
            text::table(out, [Left(name), Right(wheels), Right("STEPS")], rows)?;
        }
        Ok(())
    }
}
