//! Casts with a width and casts that go through things, each beside the plain cast that it grows from.

use glam::Vec3;
use underfoot::{Answers, Casts, Want, World};

use super::underfoot::{Batched, cast};
use super::{CastWorkload, Ray};
use crate::contenders::{Contender, Entrant};
use crate::measure::{Method, Said, take_turns};

/// The workloads.
pub const NAMES: [&str; 2] = ["tread", "through"];

/// In metres.
const TREAD: f32 = 0.3;
const CROSSINGS: usize = 8;

/// A level vector across a tyre. Its heading comes from the low bits of the position, so it is as good as random.
fn axle(ray: &Ray) -> Vec3 {
    let (sin, cos) = f32::from(ray.position.x.to_bits() as u8).sin_cos();
    Vec3::new(cos, 0.0, sin) * TREAD
}

/// Five samples, and their blend.
struct Treads<'a> {
    world: &'a World,
    casts: Casts,
    answers: Answers,
}

impl Contender<Ray> for Treads<'_> {
    fn prepare(&mut self, rays: &[Ray]) {
        self.casts.clear();
        self.casts.extend(rays.iter().map(|ray| cast(ray).across(axle(ray))));
    }

    fn run(&mut self) {
        self.world.cast(&self.casts, &mut self.answers);
    }

    fn distance(&self, cast: usize) -> Option<f32> {
        Some(self.answers.distances()[cast])
    }
}

/// Each crossing's surface, point and normal.
struct Shots<'a> {
    world: &'a World,
    casts: Casts,
    answers: Answers,
}

impl Contender<Ray> for Shots<'_> {
    fn prepare(&mut self, rays: &[Ray]) {
        self.casts.clear();
        self.casts.extend(rays.iter().map(cast));
    }

    fn run(&mut self) {
        self.world.cast_through(&self.casts, CROSSINGS, &mut self.answers).expect("the count is within the limit");
    }

    fn distance(&self, cast: usize) -> Option<f32> {
        Some(self.answers.distances()[cast * CROSSINGS])
    }
}

/// The nanoseconds a cast of one of the [`NAMES`], and of its plain twin.
///
/// # Errors
///
/// If there is no such workload, or a timed cast goes a wrong distance.
pub fn measure(name: &str, method: Method) -> Result<Vec<(&'static str, f64)>, String> {
    let named = |plain| CastWorkload::named(plain).ok_or("no such workload");
    match name {
        "tread" => treads(&named("cast")?, method),
        "through" => shots(&named("cast_long")?, method),
        _ => Err("no such workload".into()),
    }
}

fn treads(plain: &CastWorkload, method: Method) -> Result<Vec<(&'static str, f64)>, String> {
    let world = &plain.world;
    let ours = Treads { world, casts: Casts::new(), answers: Answers::with(Want::BLENDS) };
    let mut contenders: [Entrant<Ray>; 2] =
        [("underfoot", Box::new(ours)), (plain.name, Box::new(Batched::new(world)))];
    let is_of_a_sample = |ray: Ray, distance: f32| {
        let sample = |share: f32| Ray { position: ray.position + axle(&ray) * share, ..ray };
        let could_go = |share| plain.ground.could_go(sample(share), distance, plain.ground.rounding());
        [-0.4, -0.2, 0.0, 0.2, 0.4].into_iter().any(could_go)
    };
    // The middle sample is the plain cast, and answers unless another is shorter.
    let judge = |rays: &[Ray], ours: &Said, theirs: &Said| {
        judge(rays, ours, theirs, |index, a, b| a <= b && (index % 1024 != 0 || is_of_a_sample(rays[index], a)))
    };
    take_turns(&mut contenders, method, |random| plain.ray(random), judge)
}

fn shots(plain: &CastWorkload, method: Method) -> Result<Vec<(&'static str, f64)>, String> {
    let world = &plain.world;
    let ours = Shots { world, casts: Casts::new(), answers: Answers::with(Want::SURFACES) };
    let mut contenders: [Entrant<Ray>; 2] =
        [("underfoot", Box::new(ours)), (plain.name, Box::new(Batched::new(world)))];
    // The first crossing is the plain cast's, or a front that ties with that.
    let could_go = |ray: Ray, distance: f32| plain.ground.could_go(ray, distance, plain.ground.rounding());
    let judge = |rays: &[Ray], ours: &Said, theirs: &Said| {
        judge(rays, ours, theirs, |index, a, b| a == b || could_go(rays[index], a))
    };
    take_turns(&mut contenders, method, |random| plain.ray(random), judge)
}

/// `agree` is given a cast's index and its two distances.
fn judge(rays: &[Ray], ours: &Said, theirs: &Said, agree: impl Fn(usize, f32, f32) -> bool) -> Result<(), String> {
    let distances = |index: usize| (ours.distances[index], theirs.distances[index]);
    match (0..rays.len()).find(|&index| !agree(index, distances(index).0, distances(index).1)) {
        Some(index) => Err(format!("give {:?} for {:?}", distances(index), rays[index])),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::{Level, Prop};
    use crate::random::Random;

    #[test]
    fn each_agrees_with_its_plain_twin_on_a_small_level() {
        let props = (0..3).map(|at| Prop::new(&mut Random::new(at as u64), at, &[1, 2])).collect();
        let down = CastWorkload::straight_down("cast", Level { props, ..Level::default() });
        let method = Method { rounds: 1, warm_up: 0, timed: 1, ..Method::WARM };
        let keys = |figures: Vec<(&'static str, f64)>| figures.into_iter().map(|it| it.0).collect::<Vec<_>>();
        assert_eq!(keys(treads(&down, method).unwrap()), ["underfoot", "cast"]);
        let long = CastWorkload { name: "cast_long", tilt: 180.0, length: 100.0, ..down };
        assert_eq!(keys(shots(&long, method).unwrap()), ["underfoot", "cast_long"]);
    }
}
