//! A warm frame on one thread allocates nothing. This is a binary of its own, since it replaces the allocator.

#[path = "frame/counting.rs"]
mod counting;
#[allow(dead_code, unused_imports)]
#[path = "runtime/level/mod.rs"]
mod level;

use std::hint::black_box;

use glam::DVec3;
use underfoot::{Answers, Casts, Collider, Hits, Shared, Transform, Volume, Want, World};

use self::counting::allocations_in;
use self::level::{Level, Random, all_kinds_of_cast, for_seeds, widened};

/// A level's world with a second pack and edits of every kind that hits pass through.
fn busy_world(level: &Level, r: &mut Random) -> World {
    let mut world = World::new(level.bake());
    let (surface, center) = (world.fallback_surface(), level.offset.as_vec3());
    for collider in world.colliders().step_by(3).collect::<Vec<_>>() {
        let _ = world.set_material_surface(collider, "m1", surface);
        let _ = world.paint(collider, center, 3.0, surface);
        let _ = world.spawn(collider, Transform::at(center + r.vector(-5.0, 5.0).as_vec3()));
    }
    world.add_volume(&Volume::sphere(surface, center, 3.0).replacing(world.surfaces().step_by(2))).unwrap();
    world.set_condition(world.condition("c0").unwrap(), true).unwrap();
    world.set_condition_amount(world.conditions().last().unwrap(), 0.75).unwrap();
    world.add_volume(&Volume::sphere(surface, center, 5.0).medium()).unwrap();
    world.load(level.bake()).unwrap();
    world
}

#[test]
fn the_counter_counts() {
    assert_eq!(allocations_in(|| drop(black_box(Vec::<u8>::with_capacity(1)))), 1);
}

#[test]
fn a_warm_frame_allocates_nothing_whatever_its_hits() {
    let wants = [Want::SURFACES, Want::DECALS, Want::ANSWERS, Want::ANSWERS | Want::BLENDS];
    let (mut answers, mut hits) = (wants.map(Answers::with), Hits::new());
    answers.iter_mut().for_each(|answers| answers.reserve(9000));
    hits.reserve(9000);
    for_seeds(24, |seed, r| {
        let level = Level::random(seed);
        let mut world = if seed % 2 == 0 { World::new(level.bake()) } else { busy_world(&level, r) };
        world.allow_threads(false);
        let mut contacts = level.all_kinds_of_hit(&world, r, if seed == 2 { 9000 } else { 600 });
        let last_but_plain = level.objects.len() - 3;
        contacts.extend(
            (0..if seed == 2 { 0 } else { 1000 }).map(|_| level.hit(&world, level.contact_on(r, last_but_plain))),
        );
        if seed == 0 {
            // One hit warms a thread for any that follow.
            world.resolve(&contacts[..1].iter().copied().collect::<Hits>(), &mut answers[0]);
        }
        let shared = Shared::new(world);
        let frame = || {
            let world = shared.snapshot();
            hits.clear();
            hits.extend(contacts.iter().copied());
            answers.iter_mut().for_each(|answers| world.resolve(&hits, answers));
            for &hit in &contacts[..600] {
                black_box((world.answer(hit), world.answer_blended(hit)));
            }
        };
        assert_eq!(allocations_in(frame), 0);
    });
}

#[test]
fn a_warm_frame_allocates_nothing_whatever_its_casts() {
    let mut answers = [Want::SURFACES, Want::ANSWERS | Want::BLENDS].map(Answers::with);
    let mut batch = Casts::new();
    batch.reserve(2000);
    for_seeds(16, |seed, r| {
        let level = if seed % 4 == 2 { Level::crowded(seed) } else { Level::random(seed) };
        let mut world = if seed % 2 == 0 { World::new(level.bake()) } else { busy_world(&level, r) };
        world.allow_threads(false);
        let hits = level.all_kinds_of_hit(&world, r, if seed == 2 { 2000 } else { 600 });
        let casts = all_kinds_of_cast(&world, r, &hits);
        if seed == 0 {
            // A batch as long as any warms the answers and the thread, whatever it meets.
            batch.extend([casts[0]; 2000]);
            answers.iter_mut().for_each(|answers| world.cast(&batch, answers));
        }
        let frame = || {
            batch.clear();
            batch.extend(casts.iter().copied());
            answers.iter_mut().for_each(|answers| world.cast(&batch, answers));
            for &cast in &casts[..300] {
                black_box((world.answer_cast(cast), world.answer_cast_blended(cast)));
            }
        };
        assert_eq!(allocations_in(frame), 0);
    });
}

#[test]
fn warm_widths_and_crossings_allocate_nothing() {
    let mut answers = Answers::with(Want::ANSWERS | Want::BLENDS);
    answers.reserve(8 * 600);
    for_seeds(8, |seed, r| {
        let level = if seed == 2 { Level::crowded(seed) } else { Level::random(seed) };
        let mut world = if seed % 2 == 0 { World::new(level.bake()) } else { busy_world(&level, r) };
        world.allow_threads(false);
        let hits = level.all_kinds_of_hit(&world, r, 600);
        let casts: Casts = all_kinds_of_cast(&world, r, &hits).into_iter().map(|cast| widened(r, cast)).collect();
        if seed == 0 {
            world.cast(&casts, &mut answers);
        }
        let frame = || {
            world.cast(&casts, &mut answers);
            world.cast_through(&casts, 8, &mut answers).unwrap();
            for cast in casts.iter().take(200) {
                black_box((world.answer_cast_blended(cast), world.crossings(cast).count()));
            }
        };
        assert_eq!(allocations_in(frame), 0);
    });
}

#[test]
fn moving_colliders_that_have_moved_before_allocates_nothing() {
    for_seeds(12, |seed, r| {
        let level = Level::random(seed);
        let mut world = busy_world(&level, r);
        let (hits, mut answers) = (level.all_kinds_of_hit(&world, r, 40).into_iter().collect::<Hits>(), Answers::new());
        let is_movable = |&collider: &Collider| world.collider_info(collider).unwrap().terrain_size().is_none();
        let movers: Vec<(Collider, DVec3)> =
            world.colliders().filter(is_movable).map(|it| (it, r.vector(-1.0, 1.0))).collect();
        let mut frame = |time: u32| {
            for &(collider, velocity) in &movers {
                let position = (level.offset + velocity * f64::from(time)).as_vec3();
                world.set_transform(collider, Transform::at(position)).unwrap();
            }
            world.resolve(&hits, &mut answers);
        };
        (0..2).for_each(&mut frame);
        assert_eq!(allocations_in(|| (2..100).for_each(frame)), 0);
    });
}
