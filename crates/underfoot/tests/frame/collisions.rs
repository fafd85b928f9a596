//! Blows and scrapes between two bodies.

use underfoot::frame::{Collision, Contacts, FrameLoop, Who};
use underfoot::{Hit, World};

use crate::level::*;
use crate::park::*;

fn touching(world: &World, colliders: [&str; 2], strength: f32) -> Collision {
    let side = |name| Hit::at([9.0, 5.0, 9.0]).on(world.collider(name).unwrap()).impact(world.impact("knock").unwrap());
    Collision::new([8, 3], colliders.map(side), strength)
}

fn heard<'a>(frame: &mut FrameLoop, world: &'a World, collisions: &[Collision]) -> Vec<&'a str> {
    clips(world, run(frame, world, Contacts::new().collisions(collisions)))
}

#[test]
fn each_sides_effect_is_chosen_with_the_others_surface_and_the_strength() {
    let world = park();
    for (colliders, strength, expected) in [
        (["Crate", "Plate"], 1.0, &["knock_metal.ogg", "clang.ogg"][..]),
        (["Plate", "Crate"], 9.0, &["crash.ogg", "knock_metal.ogg"]),
        (["Crate", "Crate"], 1.0, &["knock.ogg"]),
        (["Crate", "Plate"], 0.0, &[]),
        (["Crate", "Plate"], f32::NAN, &[]),
    ] {
        assert_eq!(heard(&mut FrameLoop::new(1), &world, &[touching(&world, colliders, strength)]), expected);
    }
}

#[test]
fn a_pair_sounds_once_at_its_strongest_point_however_many_points_and_frames_it_has() {
    let world = park();
    let mut frame = FrameLoop::new(1);
    let mut points = [1.0, 9.0, 2.0].map(|strength| touching(&world, ["Crate", "Plate"], strength));
    points[2].bodies.reverse();
    assert_eq!(heard(&mut frame, &world, &points), ["knock_metal.ogg", "crash.ogg"]);
    let [wood, metal] = frame.commands().events() else { panic!("{:?}", frame.commands()) };
    assert!(matches!(
        [wood.who, metal.who],
        [Who::Collision { index: 1, side: 0, .. }, Who::Collision { side: 1, .. }]
    ));
    assert_eq!((wood.with, metal.with, wood.strength), (Some(metal.surface), Some(wood.surface), 9.0));
    assert_eq!(frame.commands().decals()[0].normal, [0.0, -1.0, 0.0]);

    for tick in 0..120 {
        // The engine loses the contact now and then.
        let given = if tick % 10 < 8 { &points[..] } else { &[] };
        assert_eq!(heard(&mut frame, &world, given), NOTHING);
    }
    let mut another = points[0];
    another.bodies = [8, 4];
    assert_eq!(heard(&mut frame, &world, &[points[1], another]).len(), 2);
}

#[test]
fn a_pair_sounds_again_after_a_bounce_and_when_it_falls_flat_but_not_as_it_rests() {
    let world = park();
    let mut frame = FrameLoop::new(1);
    let mut blows = |strength: Option<f32>, frames: usize| {
        let given = strength.map(|strength| touching(&world, ["Crate", "Crate"], strength));
        (0..frames).map(|_| heard(&mut frame, &world, given.as_slice()).len()).sum::<usize>()
    };
    assert_eq!([blows(Some(5.0), 2), blows(None, 20), blows(Some(2.0), 2)], [1, 0, 1]);
    assert_eq!([blows(Some(0.1), 30), blows(Some(1.5), 2), blows(Some(0.1), 60), blows(Some(0.15), 9)], [0, 1, 0, 0]);
}

#[test]
fn a_scrape_starts_changes_and_stops_and_outlasts_a_lost_contact() {
    let world = park();
    let mut frame = FrameLoop::new(1);
    let resting = touching(&world, ["Crate", "Plate"], 0.0).scrape(world.impact("scrape").unwrap());
    let mut slide = |given: &[Collision]| {
        let scrapes = run(&mut frame, &world, Contacts::new().collisions(given)).scrapes().iter();
        let each = scrapes.inspect(|it| assert_eq!((it.bodies, it.position), ([3, 8], [9.0, 5.0, 9.0])));
        let name = |effect| world.effect_info(effect).name();
        each.map(|it| format!("{:?} {} {} {}", it.action, name(it.effect), it.strength, it.changed.sound))
            .collect::<Vec<_>>()
    };
    assert_eq!(slide(&[resting, resting.scrape(None).slide(1.0)]), NOTHING);
    assert_eq!(
        slide(&[resting.slide(1.0), resting.slide(2.0)]),
        ["Start wood.scrape 2 true", "Start metal.scrape 2 true"]
    );
    assert_eq!(slide(&[]), NOTHING);
    let mut swapped = resting;
    swapped.bodies.reverse();
    swapped.hits.reverse();
    assert_eq!(slide(&[swapped.slide(2.0)]), NOTHING);
    assert_eq!(slide(&[resting.slide(3.0)]), ["Change wood.scrape 3 false", "Change metal.scrape 3 false"]);
    let stops = ["Stop wood.scrape 0 false", "Stop metal.scrape 0 false"];
    assert_eq!(slide(&[resting]), stops);
    slide(&[resting.slide(1.0)]);
    assert_eq!((0..7).flat_map(|_| slide(&[])).collect::<Vec<_>>(), stops);
}

/// The frames in which a pair that stays in touch with these strengths gives a blow.
fn blows_of(seconds: f32, strengths: impl IntoIterator<Item = f32>) -> Vec<usize> {
    let world = park();
    let mut frame = FrameLoop::new(1);
    let mut blows = Vec::new();
    for (tick, strength) in strengths.into_iter().enumerate() {
        frame.begin(seconds);
        frame.resolve(&world, Contacts::new().collisions(&[touching(&world, ["Crate", "Crate"], strength)]));
        if let Some(event) = frame.commands().events().first() {
            assert_eq!(event.strength, strength);
            blows.push(tick);
        }
    }
    blows
}

#[test]
fn a_hard_blow_just_after_a_light_touch_sounds() {
    assert_eq!(blows_of(STEP, [0.01, 10.0, 0.0, 0.0]), [0, 1]);
    // One that is only somewhat harder waits for the rest to end.
    assert_eq!(blows_of(0.03, [1.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0]), [0, 4]);
}

#[test]
fn a_strength_that_doubles_sounds_however_slowly_it_rises_and_whatever_came_before() {
    let rising = |factor: f32, frames: i32| (0..frames).map(move |tick| 0.1 * factor.powi(tick));
    assert_eq!(blows_of(STEP, rising(1.3, 19)), [0, 6, 12, 18]);
    assert_eq!(blows_of(STEP, rising(1.05, 40)), [0, 15, 30]);

    let landing = |resting: f32| [20.0].into_iter().chain([resting; 99]);
    assert_eq!(blows_of(STEP, landing(0.1).chain(rising(1.3, 19))).len(), 4);
    for resting in [0.0, 1.0, 3.0, 11.0, 19.0] {
        assert_eq!(blows_of(STEP, landing(resting).chain([2.1 * resting + 0.01])), [0, 100], "{resting}");
    }
}

#[test]
fn a_body_that_rests_or_jitters_does_not_chatter_at_any_frame_rate() {
    for seconds in [1.0 / 240.0, STEP, 0.1, 0.2, 5.0] {
        assert_eq!(blows_of(seconds, [1.0; 300]), [0], "{seconds}");
        assert_eq!(blows_of(seconds, [20.0].into_iter().chain([1.0; 300])), [0], "{seconds}");
    }
    for jitter in [&[1.0, 0.0][..], &[1.0, 0.0, 0.0, 0.0, 0.0], &[1.0, 0.6, 1.5, 0.3, 0.9, 1.4, 0.5]] {
        assert_eq!(blows_of(STEP, jitter.iter().copied().cycle().take(600)), [0], "{jitter:?}");
    }
}
