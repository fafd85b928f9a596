//! How long a wheel's sound comes after its grip, when it is not sampled in every frame.

use underfoot::frame::{Contacts, FrameLoop, VehicleSettings, WheelCast, WheelContact};
use underfoot::{Hit, World};

use crate::level::*;
use crate::park::*;

#[derive(Clone, Copy, Debug)]
enum Given {
    DueContacts,
    AllContacts,
    DueCasts,
    AllCasts,
}

/// Drives four wheels onto the gravel, which they reach after two seconds. Gives the most frames by which a wheel's sound
/// came after its grip, and each frame's samples.
fn onto_gravel(world: &World, seed: u64, settings: VehicleSettings, speed: f32, given: Given) -> (usize, Vec<usize>) {
    let mut frame = FrameLoop::new(seed);
    let car = frame.fleet.add(settings).unwrap();
    let all = [0, 1, 2, 3].map(|index| car.wheel(index));
    let mut gripped = [None; 4];
    let mut heard = [None; 4];
    let mut samples = Vec::new();
    for tick in 0..300 {
        let x = 100.01 + speed * (tick as f32 * STEP - 2.0);
        frame.begin(STEP);
        let wheels = if matches!(given, Given::AllContacts | Given::AllCasts) { &all } else { frame.fleet.due() };
        let contacts: Vec<_> =
            wheels.iter().map(|&it| WheelContact::new(it, Hit::at([x, 0.0, 50.0])).roll(1.0)).collect();
        let casts: Vec<_> = wheels.iter().map(|&it| WheelCast::new(it, hub(x, 50.0)).roll(1.0)).collect();
        let touching = match given {
            Given::DueContacts => Contacts::new().due_wheels(&contacts),
            Given::AllContacts => Contacts::new().all_wheels(&contacts),
            Given::DueCasts | Given::AllCasts => Contacts::new().wheel_casts(&casts),
        };
        frame.resolve(world, touching);
        samples.push(frame.fleet.samples());
        for (state, gripped) in frame.fleet.wheels(car).iter().zip(&mut gripped) {
            if state.surface() == world.surface("gravel").ok() {
                gripped.get_or_insert(tick);
            }
        }
        for command in frame.commands().loops() {
            if world.effect_info(command.effect).name() == "gravel.tyre" {
                heard[command.wheel.index as usize].get_or_insert(tick);
            }
        }
    }
    let lags = (0..4).map(|wheel| heard[wheel].unwrap() - gripped[wheel].unwrap());
    (lags.max().unwrap(), samples)
}

#[test]
fn a_wheel_that_is_sampled_by_time_is_heard_with_its_grip_and_takes_no_more_samples_for_it() {
    let world = park();
    for given in [Given::DueContacts, Given::AllContacts, Given::DueCasts, Given::AllCasts] {
        for (seed, interval) in (0..).zip([0.05, 0.1, 0.2]) {
            let settings = wheels(&world, 4).interval(interval);
            let (lag, samples) = onto_gravel(&world, seed, settings, 14.0, given);
            assert_eq!(lag, 0, "{given:?} at {interval}");
            assert_eq!(samples, onto_gravel(&world, seed, settings.settle(0.0), 14.0, given).1);
        }
    }
}

#[test]
fn a_wheel_that_is_given_in_every_frame_is_heard_within_50_ms_of_its_grip_at_any_speed() {
    let world = park();
    for given in [Given::AllContacts, Given::AllCasts] {
        for (seed, speed) in (0..20).zip([0.3, 1.0, 3.0, 14.0].into_iter().cycle()) {
            let (lag, _) = onto_gravel(&world, seed, wheels(&world, 4), speed, given);
            assert!(lag <= 3, "{given:?} at {speed} m/s: {lag} frames");
        }
        assert_eq!(onto_gravel(&world, 0, wheels(&world, 4).interval(0.0), 14.0, given).0, 3);
    }
}

#[test]
fn a_variant_for_another_strength_is_heard_after_50_ms_with_no_new_sample() {
    let world = park();
    let (mut frame, car) = frame_with(wheels(&world, 1).interval(60.0));
    let mut heard = Vec::new();
    for tick in 0..20 {
        let strength = if tick < 10 { 1.0 } else { 40.0 };
        let contact = WheelContact::new(car.wheel(0), Hit::at([10.0 + tick as f32, 0.0, 50.0])).roll(strength);
        let commands = run(&mut frame, &world, Contacts::new().all_wheels(&[contact]));
        if commands.loops().iter().any(|command| command.changed.effect) {
            heard.push(tick);
        }
    }
    assert_eq!(heard, [0, 13]);
}
