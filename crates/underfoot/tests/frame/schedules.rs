//! When wheels and feet are due.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use underfoot::frame::{
    Contacts, FootContact, FrameLoop, Vehicle, VehicleSettings, WalkerSettings, Wheel, WheelContact, Who,
};
use underfoot::{Hit, World};

use crate::level::*;

/// A vehicle that is sampled by time alone.
fn timed(wheels: u16) -> VehicleSettings {
    VehicleSettings::new(wheels).interval(VehicleSettings::NORMAL)
}

fn fleet_of(seed: u64, count: usize, settings: VehicleSettings) -> (FrameLoop, Vec<Vehicle>) {
    let mut frame = FrameLoop::new(seed);
    let vehicles = (0..count).map(|_| frame.fleet.add(settings).unwrap()).collect();
    (frame, vehicles)
}

/// A frame in which every wheel is in the air.
fn due(frame: &mut FrameLoop, world: &World, seconds: f32) -> Vec<Wheel> {
    frame.begin(seconds);
    let due = frame.fleet.due().to_vec();
    frame.resolve(world, Contacts::new());
    due
}

fn peak_over_mean(frame: &mut FrameLoop, world: &World) -> f64 {
    let counts: Vec<usize> = (0..300).map(|_| due(frame, world, STEP).len()).collect();
    *counts.iter().max().unwrap() as f64 * 300.0 / counts.iter().sum::<usize>() as f64
}

#[test]
fn vehicles_added_together_never_crowd_a_frame_even_after_a_hitch() {
    let world = world();
    for (count, seeds) in [(1000, 0..24), (10_000, 0..2)] {
        for (seed, interval) in seeds.flat_map(|seed| [0.05, 0.1, 0.2].map(|interval| (seed, interval))) {
            let (mut frame, _) = fleet_of(seed, count, VehicleSettings::new(4).interval(interval));
            let before = peak_over_mean(&mut frame, &world);
            assert_eq!(due(&mut frame, &world, 1.0).len(), 4 * count);
            let after = peak_over_mean(&mut frame, &world);
            assert!(before.max(after) <= 1.1, "{count} at {interval} s, seed {seed}: {before} and {after}");
        }
    }
}

#[test]
fn vehicles_that_come_and_go_and_change_interval_stay_evenly_spread() {
    let world = world();
    let settings = timed(4);
    let (mut frame, mut vehicles) = fleet_of(3, 1000, settings);
    for turn in 0..3000 {
        let replaced = turn * turn % 1000;
        let changed = turn * 7 % 1000;
        frame.fleet.remove(vehicles[replaced]).unwrap();
        vehicles[replaced] = frame.fleet.add(settings).unwrap();
        frame.fleet.set_interval(vehicles[changed], [0.05, 0.1][turn % 2]).unwrap();
        due(&mut frame, &world, 0.003);
    }
    vehicles.iter().for_each(|&vehicle| frame.fleet.set_interval(vehicle, 0.1).unwrap());
    due(&mut frame, &world, 0.2);
    assert!(peak_over_mean(&mut frame, &world) <= 1.1);
}

#[test]
fn the_jitter_is_within_a_fifth_and_comes_from_the_seed() {
    let jitters = |seed| {
        let (frame, vehicles) = fleet_of(seed, 64, timed(4));
        vehicles.iter().map(|&vehicle| frame.fleet.jittered_interval(vehicle).unwrap()).collect::<Vec<_>>()
    };
    assert!(jitters(1).iter().all(|interval| (0.08..=0.12).contains(interval)));
    assert!(jitters(1).iter().any(|&interval| interval < 0.085) && jitters(1).iter().any(|&interval| interval > 0.115));
    assert_eq!(jitters(1), jitters(1));
    assert_ne!(jitters(1), jitters(2));
}

#[test]
fn the_player_samples_every_wheel_in_every_frame_however_short() {
    let (mut frame, _) = fleet_of(0, 1, VehicleSettings::new(6).interval(VehicleSettings::PLAYER));
    for seconds in [STEP, 0.0, 5.0] {
        assert_eq!(due(&mut frame, &world(), seconds).len(), 6);
    }
}

#[test]
fn a_step_that_is_not_positive_takes_no_time_and_a_huge_one_samples_each_wheel_once() {
    let world = world();
    let (mut frame, _) = fleet_of(0, 100, timed(4));
    let mut twin = frame.clone();
    for seconds in [0.0, -0.0, -1.0, f32::NAN, f32::NEG_INFINITY] {
        assert_eq!(due(&mut frame, &world, seconds), []);
    }
    assert_eq!(due(&mut frame, &world, STEP), due(&mut twin, &world, STEP));
    for seconds in [1e9, f32::MAX, f32::INFINITY] {
        let due = due(&mut frame, &world, seconds);
        assert_eq!((due.len(), BTreeSet::from_iter(due).len()), (400, 400));
    }
    assert!((8..26).contains(&due(&mut frame, &world, STEP).len()));
}

#[test]
fn the_wheels_of_a_frame_that_was_never_resolved_stay_due() {
    let world = world();
    let (mut frame, _) = fleet_of(0, 100, timed(1));
    let mut twin = frame.clone();
    frame.begin(0.0625);
    assert_eq!(due(&mut frame, &world, 0.03125), due(&mut twin, &world, 0.09375));
}

#[test]
fn an_interval_that_keeps_changing_starves_no_wheel() {
    let world = world();
    let (mut frame, vehicles) = fleet_of(0, 20, timed(4));
    let mut seen = BTreeSet::new();
    for turn in 0..60 {
        vehicles.iter().for_each(|&vehicle| frame.fleet.set_interval(vehicle, 0.1 + 0.0013 * turn as f32).unwrap());
        seen.extend(due(&mut frame, &world, STEP));
    }
    assert_eq!(seen.len(), 80);
}

#[test]
fn walkers_added_together_are_out_of_step() {
    let mut frame = FrameLoop::new(5);
    (0..1000).for_each(|_| _ = frame.crowd.add(WalkerSettings::new(2).stride(1.0)).unwrap());
    let mut left = 0;
    for turn in 0..100 {
        let due = frame.crowd.walk(&[0.05; 1000]);
        assert!((95..=105).contains(&due.len()), "{}", due.len());
        left += due.iter().filter(|foot| turn < 10 && foot.index == 0).count();
    }
    assert!((400..600).contains(&left), "{left} of 1000 start on the left foot");
}

fn vehicles() -> impl Strategy<Value = Vec<(u16, f32)>> {
    prop::collection::vec((0..9u16, prop_oneof![Just(0.0), Just(0.05), Just(0.1), Just(0.2), 0.001..0.5f32]), 1..12)
}

/// In 1024ths of a second, which nanoseconds nearly and floats exactly add up.
fn frame_times() -> impl Strategy<Value = Vec<f32>> {
    let time = prop_oneof![8 => 0..40u16, 1 => 0..2000u16].prop_map(|ticks| f32::from(ticks) / 1024.0);
    prop::collection::vec(time, 1..200)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn wheels_are_due_in_turn_once_a_frame_and_no_answer_outlives_its_round(
        seed: u64, all: bool, specs in vehicles(), times in frame_times(),
    ) {
        let world = world();
        let mut frame = FrameLoop::new(seed);
        let hit = on(&world, "asphalt");
        let mut turns = BTreeMap::new();
        let mut now = 0.0;
        for (tick, &seconds) in times.iter().enumerate() {
            if let Some(&(wheels, interval)) = specs.get(tick) {
                turns.insert(frame.fleet.add(VehicleSettings::new(wheels).interval(interval)).unwrap(), (0, now));
            } else if tick % 50 == 0 && let Some((vehicle, _)) = turns.pop_first() {
                frame.fleet.remove(vehicle).unwrap();
            }
            frame.begin(seconds);
            now += seconds;
            let due = frame.fleet.due().to_vec();
            prop_assert_eq!(due.len(), BTreeSet::from_iter(&due).len());
            for wheel in &due {
                let (turn, _) = turns.get_mut(&wheel.vehicle).unwrap();
                prop_assert_eq!(wheel.index, *turn);
                *turn = (*turn + 1) % frame.fleet.wheels(wheel.vehicle).len() as u32;
            }
            let every: Vec<Wheel> = turns.keys().flat_map(|&vehicle| {
                (0..frame.fleet.wheels(vehicle).len() as u32).map(move |index| vehicle.wheel(index))
            }).collect();
            let contacts: Vec<_> = if all { &every } else { &due }.iter().map(|&w| WheelContact::new(w, hit)).collect();
            let none = Contacts::new();
            frame.resolve(&world, if all { none.all_wheels(&contacts) } else { none.due_wheels(&contacts) });
            for wheel in every {
                let round = frame.fleet.jittered_interval(wheel.vehicle).unwrap() * frame.fleet.wheels(wheel.vehicle).len() as f32;
                let age = frame.fleet.age(wheel).unwrap_or(now - turns[&wheel.vehicle].1);
                prop_assert!(age <= round + 1e-5, "{age} s in a round of {round} s");
            }
        }
    }

    #[test]
    fn a_long_frame_samples_what_short_ones_would_and_keeps_the_phases(seed: u64, specs in vehicles(), ticks in 1..700u16) {
        let world = world();
        let mut long = FrameLoop::new(seed);
        for (wheels, interval) in specs {
            long.fleet.add(VehicleSettings::new(wheels).interval(interval)).unwrap();
        }
        let mut short = long.clone();
        let tick = 1.0 / 512.0;
        let spread: BTreeSet<_> = (0..ticks).flat_map(|_| due(&mut short, &world, tick)).collect();
        prop_assert_eq!(BTreeSet::from_iter(due(&mut long, &world, f32::from(ticks) * tick)), spread);
        for _ in 0..100 {
            let [a, b] = [&mut long, &mut short].map(|frame| due(frame, &world, STEP).iter().map(|w| w.vehicle).collect::<Vec<_>>());
            prop_assert_eq!(a, b);
        }
    }

    #[test]
    fn feet_take_turns_evenly_through_the_stride(
        seed: u64, feet in 1..9u16, stride in 0.2..3.0f32, shares in prop::collection::vec(0.0..0.9f32, 1..300),
    ) {
        let mut frame = FrameLoop::new(seed);
        frame.crowd.add(WalkerSettings::new(feet).stride(stride)).unwrap();
        let mut steps = Vec::new();
        let mut strides = 0.0;
        for share in shares {
            steps.extend(frame.crowd.walk(&[share * stride]).iter().map(|foot| foot.index));
            strides += share;
            prop_assert!((steps.len() as f32 - strides * f32::from(feet)).abs() <= 1.01);
        }
        prop_assert!(steps.windows(2).all(|pair| pair[1] == (pair[0] + 1) % u32::from(feet)));
    }

    #[test]
    fn the_cap_serves_the_oldest_foot_first_with_its_newest_contact(
        cap in 0..5usize, frames in prop::collection::vec(prop::collection::vec((0..6usize, 0..2u32), 0..8), 1..40),
    ) {
        let world = world();
        let mut frame = FrameLoop::new(0);
        let walkers = [(); 6].map(|()| frame.crowd.add(boots(&world)).unwrap());
        frame.crowd.set_cap(cap);
        let mut waiting = Vec::<(Who, f32)>::new();
        let mut x = 0.0;
        for steps in frames {
            let mut contacts = Vec::new();
            for (walker, foot) in steps {
                let foot = walkers[walker].foot(foot);
                x += 1.0;
                contacts.push(FootContact::new(foot, Hit::at([x, 50.0, 0.0])));
                match waiting.iter_mut().find(|step| step.0 == Who::Foot(foot)) {
                    Some(step) => step.1 = x,
                    None => waiting.push((Who::Foot(foot), x)),
                }
            }
            let events = run(&mut frame, &world, Contacts::new().feet(&contacts)).events();
            let served: Vec<_> = waiting.drain(..cap.min(waiting.len())).collect();
            prop_assert_eq!(events.iter().map(|event| (event.who, event.position[0])).collect::<Vec<_>>(), served);
            prop_assert_eq!(frame.crowd.deferred(), waiting.len());
        }
    }
}
