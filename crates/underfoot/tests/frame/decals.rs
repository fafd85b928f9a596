//! The decal pool.

use std::collections::BTreeMap;

use proptest::prelude::*;
use underfoot::frame::{Contacts, DecalSettings, FootContact, FrameLoop};
use underfoot::{Transform, World};

use crate::level::*;

/// One frame with a shot at each x.
fn shoot(frame: &mut FrameLoop, world: &World, seconds: f32, xs: std::ops::Range<u16>) {
    let strikes: Vec<_> = xs.map(|x| shot(world, on(world, "mud").moved_to([x.into(), 0.0, 0.0]))).collect();
    frame.begin(seconds);
    frame.resolve(world, Contacts::new().strikes(&strikes));
}

fn opacities(frame: &FrameLoop) -> Vec<f32> {
    frame.decals.all().iter().map(|pooled| pooled.opacity).collect()
}

#[test]
fn the_newest_hundred_are_intact_twenty_are_dimmed_by_age_and_the_rest_fade_out() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    (0..125).for_each(|x| shoot(&mut frame, &world, 0.0, x..x + 1));
    let before = opacities(&frame);
    assert_eq!(before[25..], [1.0; 100]);
    assert!(before[5..26].windows(2).all(|pair| 0.0 < pair[0] && pair[0] < pair[1]));
    shoot(&mut frame, &world, 0.5, 0..0);
    assert_eq!(opacities(&frame), [&[before[0] / 2.0; 5], &before[5..]].concat());
    shoot(&mut frame, &world, 0.5, 0..0);
    assert_eq!((opacities(&frame), frame.decals.removed().len()), (before[5..].to_vec(), 5));
    assert_eq!(frame.decals.all()[0].decal.position[0], 5.0);

    shoot(&mut frame, &world, 0.0, 0..1);
    assert!(frame.decals.all()[120].id.index() < 5);
    frame.decals.clear();
    shoot(&mut frame, &world, 0.0, 0..1);
    assert_eq!((frame.decals.all().len(), frame.decals.removed().len()), (1, 121));
}

#[test]
fn the_counts_and_the_fade_time_can_be_set() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    frame.decals.set_settings(DecalSettings::new().intact(2).dimmed(0).fading(1).fade_time(4.0)).unwrap();
    shoot(&mut frame, &world, STEP, 0..50);
    shoot(&mut frame, &world, 3.0, 0..0);
    assert_eq!(opacities(&frame), [0.25, 1.0, 1.0]);
    assert!(frame.decals.set_settings(DecalSettings::new().fade_time(f32::NAN)).is_err());
}

#[test]
fn a_decal_whose_corner_overhangs_can_be_rejected() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let walker = frame.crowd.add(boots(&world).track_offset(0.1).scale(2.0)).unwrap();
    frame.decals.set_size(&world, world.asset("print").unwrap(), [0.05, 0.2]).unwrap();
    let leaves = |frame: &mut FrameLoop, collider: &str, x: f32, heading: [f32; 3]| {
        let contact = FootContact::new(walker.foot(0), on(&world, collider).moved_to([x, 0.0, 1.0])).heading(heading);
        let pooled = frame.decals.all().len();
        let placed = step(frame, &world, contact).decals().len();
        assert_eq!(
            (frame.decals.all().len() - pooled, frame.crowd.last_step(walker).unwrap().overhung),
            (placed, placed == 0)
        );
        placed == 1
    };
    let across = [1.0, 0.0, 0.0];
    let along = [0.0, 0.0, 1.0];
    assert!(leaves(&mut frame, "Deck", 1.9, across));
    frame.decals.set_settings(DecalSettings::new().max_overhang(0.02)).unwrap();
    assert!(!leaves(&mut frame, "Deck", 1.9, across));
    assert!(leaves(&mut frame, "Deck", 1.9, along) && leaves(&mut frame, "Deck", 1.7, across));
    assert!(leaves(&mut frame, "mud", 1.9, across));
}

#[test]
fn a_decal_follows_its_receiver_unwarped_and_goes_with_it() {
    let mut world = world();
    let mut frame = FrameLoop::new(0);
    let deck = world.collider("Deck").unwrap();
    let strike =
        shot(&world, on(&world, "Deck")).normal([-1.0, 1.0, 0.0]).heading([1.0, 1.0, 0.0]).lift(0.5).scale(2.0);
    let placed = run(&mut frame, &world, Contacts::new().strikes(&[strike])).decals()[0];
    let mut moved = |world: &mut World, transform| {
        world.set_transform(deck, transform).unwrap();
        run(&mut frame, world, Contacts::new());
        frame.decals.all()[0].decal
    };
    // The slope of 1 in 1 is stretched to 3 in 4, and then turned half round.
    let stretched = moved(&mut world, Transform::new([10.0, 5.0, 0.0], [0.0, 1.0, 0.0, 0.0], [4.0, 3.0, 7.0]));
    assert_near(stretched.normal, [0.6, 0.8, 0.0]);
    assert_near(stretched.forward, [-0.8, 0.6, 0.0]);
    assert_near(stretched.position, [6.3, 5.4, -7.0]);
    assert_eq!(stretched.scale, 2.0);
    let mirrored = moved(&mut world, Transform::new([0.0; 3], [0.0, 0.0, 0.0, 1.0], [-4.0, 3.0, 1.0]));
    assert_near(mirrored.normal, [0.6, 0.8, 0.0]);
    assert_near(moved(&mut world, Transform::new([0.0; 3], [0.0, 0.0, 0.0, 1.0], [0.0; 3])).normal, placed.normal);
    assert_near(moved(&mut world, Transform::IDENTITY).position, placed.position);

    let id = frame.decals.all()[0].id;
    world.remove_collider(deck).unwrap();
    run(&mut frame, &world, Contacts::new());
    assert_eq!((frame.decals.all(), frame.decals.removed()), (&[][..], &[id][..]));
}

#[test]
fn decals_keep_their_places_and_names_through_a_moved_origin_and_a_reload() {
    let rules = RULES.replace("fallback.surface = \"bare\"", "fallback.surface = \"steel\"");
    let mut world = World::new(pack(&rules));
    let mut frame = FrameLoop::new(0);
    let hits = [on(&world, "Deck"), on(&world, "mud"), on(&world, "Shore"), underfoot::Hit::at([1.0, 0.0, 9.0])];
    run(&mut frame, &world, Contacts::new().strikes(&hits.map(|hit| shot(&world, hit))));
    world.set_origin([1000.0, 0.0, 0.0]).unwrap();
    let id = world.packs().next().unwrap().0;
    world.reload(id, pack(&rules.replace("crater", "pit").replace("\"plain.ogg\"", "\"a\", \"b\""))).unwrap();
    run(&mut frame, &world, Contacts::new().strikes(&[shot(&world, hits[1].moved_to([-999.0, 0.0, 1.0]))]));
    let found: Vec<_> =
        frame.decals.all().iter().map(|p| (world.asset_name(p.decal.asset), p.decal.position[0])).collect();
    assert_eq!(found, ["crater", "crater", "dent", "dent", "pit"].map(|name| (name, -999.0)));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_pool_stays_bounded_and_reports_each_decal_that_goes(
        [intact, dimmed, fading] in [0..6u32, 0..4u32, 0..4u32],
        fade_time in prop_oneof![Just(0.0), 0.0..1.0f32],
        frames in prop::collection::vec((0.0..0.4f32, prop_oneof![0..3u16, 0..20u16]), 1..40),
    ) {
        let world = world();
        let mut frame = FrameLoop::new(0);
        let settings = DecalSettings::new().intact(intact).dimmed(dimmed).fading(fading).fade_time(fade_time);
        frame.decals.set_settings(settings).unwrap();
        let mut shown = BTreeMap::new();
        let mut total = 0;
        for (seconds, count) in frames {
            shoot(&mut frame, &world, seconds, total..total + count);
            total += count;
            prop_assert!(frame.decals.removed().iter().all(|id| shown.remove(id).is_some()));
            let all = frame.decals.all();
            for (age, pooled) in (0..).zip(all.iter().rev()) {
                prop_assert_eq!(pooled.decal.position[0], f32::from(total - 1 - age));
                prop_assert!(pooled.id.index() < settings.capacity() && (u32::from(age) >= intact || pooled.opacity == 1.0));
                prop_assert!(shown.insert(pooled.id, pooled.opacity).is_none_or(|was| was >= pooled.opacity));
            }
            prop_assert!(shown.len() == all.len() && all.len() >= (intact + dimmed).min(total.into()) as usize);
        }
    }
}

#[test]
fn a_crowds_footprints_do_not_push_out_the_bullet_holes_of_another_pool() {
    let world = world();
    let mut frame = FrameLoop::new(1);
    let few = DecalSettings::new().intact(3).dimmed(0).fading(0);
    frame.decals.set_settings(few.intact(2)).unwrap();
    frame.decals.set_settings_of(5, few).unwrap();
    let foot = frame.crowd.add(boots(&world).pool(5)).unwrap().foot(0);
    run(&mut frame, &world, Contacts::new().strikes(&[shot(&world, on(&world, "mud")); 4]));
    for _ in 0..50 {
        step(&mut frame, &world, underfoot::frame::FootContact::new(foot, on(&world, "mud")));
    }
    let shown: Vec<_> = frame.decals.all().iter().map(|it| (world.asset_name(it.decal.asset), it.opacity)).collect();
    assert_eq!(shown, [("crater", 1.0), ("crater", 1.0), ("print", 1.0), ("print", 1.0), ("print", 1.0)]);
    assert!(frame.decals.all().iter().all(|pooled| pooled.id.index() < 5));
    assert_eq!((frame.decals.removed().len(), frame.decals.settings_of(5)), (1, few));
}
