//! Times the contenders of a workload of casts, and checks that they agree on how far each cast goes.

use super::{CastWorkload, Ray};
use crate::contenders::Entrant;
use crate::measure::{Method, Said, take_turns};

/// Each is a contender, with this many rays to a call.
pub const EMBREE_CALLS: [(&str, u32); 4] =
    [("rtcIntersect1", 1), ("rtcIntersect4", 4), ("rtcIntersect8", 8), ("rtcIntersect16", 16)];

/// Jolt's casts are not watertight, so this many of a round's may slip between its triangles.
const JOLT_SLIPS: usize = 2;

/// What a workload of casts measured.
#[derive(Debug)]
pub struct Figures {
    /// Each contender's median for a cast. `embree` is the fastest of Embree's calls.
    pub nanoseconds: Vec<(&'static str, f64)>,
    /// The same for each of those calls.
    pub embree_calls: Vec<(&'static str, f64)>,
    /// The share of the last round's casts that met nothing.
    pub missed: f64,
}

/// No contender sees a cast twice.
///
/// # Errors
///
/// If two contenders disagree on a timed cast, unless both are right to within their rounding.
pub fn measure(workload: &CastWorkload, contenders: &mut [Entrant<Ray>], method: Method) -> Result<Figures, String> {
    let mut missed = 0.0;
    let judge = |rays: &[Ray], ours: &Said, theirs: &Said| {
        missed = ours.distances.iter().filter(|distance| distance.is_infinite()).count() as f64 / rays.len() as f64;
        let slips = if theirs.contender == "jolt" { JOLT_SLIPS } else { 0 };
        check(workload, rays, [&ours.distances, &theirs.distances], slips)
    };
    let all = take_turns(contenders, method, |random| workload.ray(random), judge)?;
    let (embree_calls, mut nanoseconds): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|figure| EMBREE_CALLS.iter().any(|call| call.0 == figure.0));
    let fastest = embree_calls.iter().map(|figure| figure.1).reduce(f64::min);
    nanoseconds.extend(fastest.map(|figure| ("embree", figure)));
    Ok(Figures { nanoseconds, embree_calls, missed })
}

/// `slips` of their casts may miss what they should meet.
fn check(
    CastWorkload { ground, .. }: &CastWorkload,
    rays: &[Ray],
    [ours, theirs]: [&[f32]; 2],
    mut slips: usize,
) -> Result<(), String> {
    let our_slack = ground.rounding();
    let their_slack = ground.rounding_of_peers();
    for (index, &ray) in rays.iter().enumerate() {
        let (a, b) = (ours[index], theirs[index]);
        let agree = a == b || (a - b).abs() <= their_slack;
        // Some casts are checked against the level itself in any case, so that a lone contender is checked too.
        if agree && index % 1024 != 0 {
            continue;
        }
        if !ground.could_go(ray, a, our_slack) {
            return Err(format!("give {a} and {b} for {ray:?}, and the first is wrong"));
        }
        if ground.could_go(ray, b, their_slack) {
            continue;
        }
        if b.is_finite() || slips == 0 {
            return Err(format!("give {a} and {b} for {ray:?}, and the second is wrong"));
        }
        slips -= 1;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::casts::underfoot::Single;
    use crate::contenders::Contender;
    use crate::level::{Hills, Level, Painting, Prop};
    use crate::random::Random;

    /// underfoot, with its distances changed.
    struct Wrong<'a>(Single<'a>, fn(f32) -> f32);

    impl Contender<Ray> for Wrong<'_> {
        fn prepare(&mut self, rays: &[Ray]) {
            self.0.prepare(rays);
        }

        fn run(&mut self) {
            self.0.run();
        }

        fn distance(&self, cast: usize) -> Option<f32> {
            self.0.distance(cast).map(self.1)
        }
    }

    #[test]
    fn a_contender_that_misses_or_stops_short_or_goes_too_far_is_caught() {
        let props = (0..3).map(|at| Prop::new(&mut Random::new(at as u64), at, &[1, 2])).collect();
        let meshes = Level { props, ..Level::default() };
        let terrain = Some(Painting::new(1, 64, 8, 8.0));
        let hills = Level { terrain, hills: Some(Hills::new(2048)), ..Level::default() };
        let method = Method { rounds: 1, warm_up: 0, timed: 1, ..Method::WARM };
        let faults: [fn(f32) -> f32; 3] = [|_| f32::INFINITY, |distance| distance - 0.05, |distance| distance + 0.05];
        for level in [meshes, hills] {
            let workload = CastWorkload { tilt: 30.0, ..CastWorkload::straight_down("small", level) };
            let mut contenders = workload.contenders();
            assert!(measure(&workload, &mut contenders, method).unwrap().missed < 0.5);
            for fault in faults {
                contenders.push(("wrong", Box::new(Wrong(Single::new(&workload.world), fault))));
                let error = measure(&workload, &mut contenders, method).unwrap_err();
                assert!(error.starts_with("underfoot and wrong") && error.ends_with("the second is wrong"), "{error}");
                contenders.pop();
            }
        }
    }
}
