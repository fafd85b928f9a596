//! Times contenders in turn on the same fresh batches, and checks that they agree.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::contenders::{Entrant, Mix, Told};
use crate::level::Sample;
use crate::random::Random;
use crate::workloads::Workload;

/// Hits in a batch.
pub const BATCH: usize = 4096;
/// Several times the largest cache.
const FLUSH_BYTES: usize = 192 << 20;

/// How a measurement is made. In each round every contender has a turn, in which it answers the round's batches.
#[derive(Clone, Copy)]
pub struct Method {
    /// Hits in a batch.
    pub hits: usize,
    /// How many turns each contender has.
    pub rounds: usize,
    /// Batches that start a turn untimed, to win the caches back from the other contenders.
    pub warm_up: usize,
    /// Batches that are timed in a turn.
    pub timed: usize,
    /// Flushes the caches before each batch is handed over.
    pub cold: bool,
}

impl Method {
    /// 64 batches touch all but 2% of the lines of a 4 MiB table.
    pub const WARM: Self = Self { hits: BATCH, rounds: 9, warm_up: 64, timed: 24, cold: false };
    /// Only the code and the scratch memory are warmed up.
    pub const COLD: Self = Self { hits: BATCH, rounds: 9, warm_up: 1, timed: 4, cold: true };
}

/// The middle value.
pub fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}

/// What a contender said of some hits or casts. Any list may be empty.
#[derive(Default)]
pub(crate) struct Said {
    pub contender: &'static str,
    pub distances: Vec<f32>,
    pub surfaces: Vec<u16>,
    blends: Vec<Mix>,
}

/// Each contender's median nanoseconds a hit. No contender sees a hit twice.
///
/// # Errors
///
/// If two contenders disagree on a timed hit, unless both answers are right to within a rounding error.
pub fn measure(
    workload: &Workload,
    contenders: &mut [Entrant],
    method: Method,
) -> Result<Vec<(&'static str, f64)>, String> {
    let draw = |random: &mut Random| workload.level.draw(&workload.draw, random);
    take_turns(contenders, method, draw, |samples, ours, theirs| check(workload, samples, ours, theirs))
}

/// Each contender's median nanoseconds a query. `check` gets a round's timed queries, what the first contender said of
/// them, and what each one said in turn.
pub(crate) fn take_turns<Query>(
    contenders: &mut [Entrant<Query>],
    method: Method,
    draw: impl Fn(&mut Random) -> Query,
    mut check: impl FnMut(&[Query], &Said, &Said) -> Result<(), String>,
) -> Result<Vec<(&'static str, f64)>, String> {
    let (mut random, count) = (Random::new(2024), contenders.len());
    let mut ballast = vec![1u8; if method.cold { FLUSH_BYTES } else { 0 }];
    let mut times = vec![Vec::new(); count];
    for round in 0..method.rounds {
        let draws = 0..(method.warm_up + method.timed) * method.hits;
        let samples: Vec<Query> = draws.map(|_| draw(&mut random)).collect();
        let mut said: Vec<Said> =
            contenders.iter().map(|&(contender, _)| Said { contender, ..Said::default() }).collect();
        for turn in (0..count).map(|turn| (turn + round) % count) {
            let contender = &mut contenders[turn].1;
            for (batch, samples) in samples.chunks(method.hits).enumerate() {
                black_box(&mut ballast).iter_mut().step_by(64).for_each(|byte| *byte = byte.wrapping_add(1));
                contender.prepare(samples);
                let start = Instant::now();
                contender.run();
                let time = start.elapsed();
                if batch >= method.warm_up {
                    times[turn].push(time);
                    said[turn].surfaces.extend((0..method.hits).map_while(|hit| contender.surface(hit)));
                    said[turn].blends.extend((0..method.hits).map_while(|hit| contender.blend(hit)));
                    said[turn].distances.extend((0..method.hits).map_while(|cast| contender.distance(cast)));
                }
            }
        }
        for (contender, theirs) in contenders.iter().zip(&said) {
            check(&samples[method.warm_up * method.hits..], &said[0], theirs)
                .map_err(|fault| format!("{} and {} {fault}", contenders[0].0, contender.0))?;
        }
    }
    let per_hit = times.into_iter().map(|times| median(times).as_secs_f64() * 1e9 / method.hits as f64);
    Ok(contenders.iter().map(|contender| contender.0).zip(per_hit).collect())
}

fn check(workload: &Workload, samples: &[Sample], ours: &Said, theirs: &Said) -> Result<(), String> {
    for (hit, ((sample, &a), &b)) in samples.iter().zip(&ours.surfaces).zip(&theirs.surfaces).enumerate() {
        let is_right = |surface: u16| match workload.searches() {
            true => workload.level.could_be_nearest(sample, surface, workload.told == Told::Position),
            false => workload.level.could_paint(sample, surface),
        };
        // Some hits are checked against the level itself in any case, so that a lone contender is checked too.
        if (a != b || hit % 1024 == 0) && !(is_right(a) && is_right(b)) {
            return Err(format!("are not both right at {}: surfaces {a} and {b}", sample.position));
        }
    }
    match samples.iter().zip(ours.blends.iter().zip(&theirs.blends)).find(|(_, (a, b))| !are_alike(a, b)) {
        Some((sample, blends)) => Err(format!("blend differently at {}: {blends:?}", sample.position)),
        None => Ok(()),
    }
}

/// The weights agree to within 8-bit rounding. A surface that one lacks must have tied for its last place.
fn are_alike(a: &Mix, b: &Mix) -> bool {
    let within = |mix: &Mix, other: &Mix| {
        let weight = |surface: u16| other.iter().find(|entry| entry.0 == surface).unwrap_or(&other[3]).1;
        mix.iter().all(|&(surface, own)| own == 0.0 || (own - weight(surface)).abs() <= 0.02)
    };
    within(a, b) && within(b, a)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contenders::Contender;
    use crate::level::{Draw, Level, Painting, Prop};

    struct Wrong;

    impl Contender for Wrong {
        fn prepare(&mut self, _: &[Sample]) {}
        fn run(&mut self) {}
        fn surface(&self, _: usize) -> Option<u16> {
            Some(3)
        }
    }

    #[test]
    fn the_contenders_agree_on_a_small_level_and_a_wrong_one_is_caught() {
        let props = [vec![1], vec![2, 3, 4], vec![crate::level::MATERIALS]];
        let level = Level {
            terrain: Some(Painting::new(1, 64, 8, 8.0)),
            props: (0..3).map(|at| Prop::new(&mut Random::new(at as u64), at, &props[at])).collect(),
            masks: vec![Painting::new(2, 64, 4, 2.0)],
            hills: None,
        };
        let workload = Workload { name: "mixed", level, draw: Draw::Mixed, told: Told::Triangle };
        let (mut contenders, method) =
            (workload.contenders(), Method { rounds: 2, warm_up: 0, timed: 1, ..Method::WARM });
        assert_eq!(measure(&workload, &mut contenders, method).map(|figures| figures.len()), Ok(2));
        contenders.push(("wrong", Box::new(Wrong)));
        assert!(
            measure(&workload, &mut contenders, method).unwrap_err().contains("underfoot and wrong are not both right")
        );
    }
}
