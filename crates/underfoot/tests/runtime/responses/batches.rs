use underfoot::internal::on_each_instruction_set;
use underfoot::{Answers, Cast, Casts, Hit, Transform, Volume, World};

use super::{RULES, pack_of, set_amount, world};
use crate::agreement::{agreed, assert_columns, wants};
use crate::level::{Level, Random, for_seeds};

fn one_of<T>(r: &mut Random, mut all: impl ExactSizeIterator<Item = T>) -> Option<T> {
    all.nth(r.below(all.len() + 1))
}

/// Many are on a lattice, so that they lie on edges and tops.
fn random_hit(world: &World, r: &mut Random) -> Hit {
    let step = if r.one_in(2) { 0.25 } else { 0.0001 };
    let position =
        [(0.0, 60.0), (-1.5, 3.0), (9.0, 13.0)].map(|(low, high)| (r.between(low, high) / step).round() * step);
    let colliders: Vec<_> = world.colliders().collect();
    let collider = if r.one_in(2) { None } else { one_of(r, colliders.into_iter()) };
    Hit::at(position.map(|coordinate| coordinate as f32))
        .on(collider)
        .triangle(r.below(6) as u32)
        .impact(one_of(r, world.impacts()))
        .strength(r.below(7) as f32)
        .with(one_of(r, world.surfaces()))
}

#[track_caller]
fn assert_casts_agree(world: &World, casts: &[Cast]) {
    let singly: Vec<_> = casts.iter().map(|&cast| world.answer_cast_blended(cast)).map(|all| (all.0, all.2)).collect();
    for want in wants() {
        let mut answers = Answers::with(want);
        world.cast(&casts.iter().copied().collect::<Casts>(), &mut answers);
        assert_columns(&answers, want, casts, &singly);
    }
}

#[track_caller]
fn assert_crossings_agree(world: &World, casts: &[Cast]) {
    let mut answers = Answers::new();
    world.cast_through(&casts.iter().copied().collect::<Casts>(), 2, &mut answers).unwrap();
    for (index, &cast) in casts.iter().enumerate() {
        let first = world.crossings(cast).next().map_or(world.answer_cast(cast).0, |(answer, _)| answer);
        assert_eq!(answers.get(2 * index), Some(first), "{cast:?}");
    }
}

#[test]
fn batches_equal_single_hits_and_casts_in_any_weather_with_edits_and_several_packs() {
    for_seeds(12, |seed, r| {
        let mut world = world();
        set_amount(&mut world, "rain", [0.0, 1.0, 0.3][seed as usize % 3]);
        set_amount(&mut world, "frost", if seed % 4 == 3 { 0.6 } else { 0.0 });
        if seed % 2 == 1 {
            let [pool, tub] = ["Pool", "Tub"].map(|name| world.collider(name).unwrap());
            world.load(pack_of(&RULES.replace("medium = 2", "medium = 2.5"))).unwrap();
            world.set_transform(pool, Transform::at([30.0, 0.5, 10.5])).unwrap();
            world.spawn(tub, Transform::at([40.0, 1.0, 9.5])).unwrap();
            world.add_volume(&Volume::sphere(world.surface("oil").unwrap(), [20.0, 0.0, 11.0], 1.5).medium()).unwrap();
        }
        let hits: Vec<Hit> = (0..1100).map(|_| random_hit(&world, r)).collect();
        let to_cast = |hit: &Hit| {
            let cast = Cast::at(hit.position()).along([0.125, -1.0, 0.0]).impact(hit.impact_id());
            cast.strength(hit.strength_value()).with(hit.other_surface())
        };
        let casts: Vec<Cast> = hits.iter().map(to_cast).collect();
        let on_lawn: Vec<Hit> = hits
            .iter()
            .map(|hit| hit.on(world.collider_in(world.packs().next().unwrap().0, "Lawn_0_0").unwrap()))
            .collect();
        for world in on_each_instruction_set(&world) {
            let answers = agreed(&world, &hits);
            assert!(answers.iter().filter(|(answer, _)| answer.medium.is_some()).count() > 10);
            agreed(&world, &on_lawn);
            assert_casts_agree(&world, &casts);
            assert_casts_agree(
                &world,
                &casts[..300].iter().map(|cast| cast.across([0.5, 0.0, 0.0])).collect::<Vec<_>>(),
            );
            assert_crossings_agree(&world, &casts);
        }
    });
}

#[test]
fn batches_equal_single_hits_on_random_levels_that_are_partly_wet_and_flooded() {
    for_seeds(12, |seed, r| {
        let level = Level::random(seed);
        let mut world = World::new(level.bake());
        let hits = level.all_kinds_of_hit(&world, r, 600);
        for condition in world.conditions() {
            world.set_condition_amount(condition, r.between(0.0, 1.0) as f32).unwrap();
        }
        let center = hits.iter().map(Hit::position).find(|position| position.iter().all(|v| v.is_finite())).unwrap();
        let flood = Volume::sphere(world.fallback_surface(), center, 9.0).replacing(world.surfaces().step_by(2));
        world.add_volume(&flood.medium()).unwrap();
        for (_, blend) in agreed(&world, &hits) {
            assert!((blend.weights().iter().sum::<f32>() - 1.0).abs() < 1e-5);
            assert!(blend.weights().is_sorted_by(|a, b| a >= b));
        }
    });
}
