//! The budget of voices.

use underfoot::World;
use underfoot::frame::{Contacts, FootCast, FrameLoop, LoopAction, StrikeCast, WheelCast};

use crate::level::*;
use crate::park::*;

/// One frame of impacts along x. Gives where those that sound are.
fn sounding(frame: &mut FrameLoop, world: &World, impacts: &[(&str, f32)]) -> Vec<f32> {
    let strike = |&(name, x): &(&str, f32)| StrikeCast::new(hub(x, 50.0).impact(world.impact(name).unwrap()));
    let strikes: Vec<_> = impacts.iter().map(strike).collect();
    let commands = run(frame, world, Contacts::new().strike_casts(&strikes));
    assert_eq!(commands.events().len(), impacts.len());
    commands.sounds().iter().map(|sound| sound.position[0]).collect()
}

#[test]
fn voices_go_by_priority_and_then_by_distance_and_every_event_stays() {
    let world = park();
    let impacts = [("boot", 30.0), ("boot", 11.0), ("bullet", 90.0), ("boot", 8.0), ("boot", -20.0)];
    for (budget, kept) in [(0, &[][..]), (1, &[90.0]), (3, &[11.0, 90.0, 8.0]), (9, &[30.0, 11.0, 90.0, 8.0, -20.0])] {
        let mut frame = FrameLoop::new(1);
        frame.voices.set_budget(budget);
        frame.voices.set_listener([10.0, 0.0, 50.0]).unwrap();
        assert_eq!(sounding(&mut frame, &world, &impacts), kept);
        assert_eq!(frame.commands().decals().len(), 1);
        assert!(frame.voices.set_listener([f32::NAN; 3]).is_err() && frame.voices.set_hold(-1.0).is_err());
    }
}

#[test]
fn a_sound_holds_its_voice_for_a_while_against_those_that_matter_less() {
    let world = park();
    let mut frame = FrameLoop::new(1);
    frame.voices.set_budget(1);
    frame.voices.set_listener([0.0, 0.0, 50.0]).unwrap();
    assert_eq!(sounding(&mut frame, &world, &[("boot", 10.0)]), [10.0]);
    assert_eq!(sounding(&mut frame, &world, &[("boot", 5.0)]), [5.0]);

    let walker = frame.crowd.add(boots(&world)).unwrap();
    run(&mut frame, &world, Contacts::new().foot_casts(&[FootCast::new(walker.foot(0), hub(20.0, 50.0))]));
    let step = frame.crowd.last_step(walker).unwrap();
    assert_eq!((step.sound, step.throttled), (None, true));
    frame.begin(0.25);
    assert_eq!(sounding(&mut frame, &world, &[("boot", 20.0)]), [20.0]);
}

#[test]
fn a_loop_with_no_voice_runs_on_without_its_clip_and_gets_it_back() {
    let world = park();
    let (mut frame, car) = frame_with(wheels(&world, 2));
    let casts = [0, 1].map(|index| WheelCast::new(car.wheel(index), hub(10.0 + 20.0 * index as f32, 50.0)).roll(1.0));
    let mut listen = |budget: Option<usize>, x: f32| {
        frame.voices.set_budget(budget);
        frame.voices.set_listener([x, 0.0, 50.0]).unwrap();
        let each = run(&mut frame, &world, Contacts::new().wheel_casts(&casts)).loops().iter();
        let each = each.inspect(|command| assert!(command.dust.is_some() && command.changed.sound));
        each.map(|command| (command.wheel.index, command.action, command.sound.is_some())).collect::<Vec<_>>()
    };
    assert_eq!(listen(Some(1), 0.0), [(0, LoopAction::Start, true), (1, LoopAction::Start, false)]);
    // Just past the middle, the one that is playing keeps its voice.
    assert_eq!(listen(Some(1), 20.5), []);
    assert_eq!(listen(Some(1), 28.0), [(0, LoopAction::Change, false), (1, LoopAction::Change, true)]);
    assert_eq!(listen(None, 28.0), [(0, LoopAction::Change, true)]);
    assert_eq!(listen(None, 0.0), []);
}

#[test]
fn a_faint_sound_gets_only_a_spare_voice_whatever_its_priority_and_does_not_hold_it() {
    let world = park();
    let strike = |name, x, volume| StrikeCast::new(hub(x, 50.0).impact(world.impact(name).unwrap())).volume(volume);
    for (volume, budget, kept) in [(0.0, 1, &[2.0][..]), (0.01, 1, &[2.0]), (0.0, 2, &[1.0, 2.0]), (0.2, 1, &[1.0])] {
        let mut frame = FrameLoop::new(1);
        frame.voices.set_budget(budget);
        frame.voices.set_listener([0.0, 0.0, 50.0]).unwrap();
        let strikes = [strike("bullet", 1.0, volume), strike("boot", 2.0, 1.0)];
        let sounds = run(&mut frame, &world, Contacts::new().strike_casts(&strikes)).sounds();
        assert_eq!(sounds.iter().map(|sound| sound.position[0]).collect::<Vec<_>>(), kept, "{volume}");
    }

    let mut frame = FrameLoop::new(1);
    frame.voices.set_budget(1);
    run(&mut frame, &world, Contacts::new().strike_casts(&[strike("bullet", 1.0, 0.0)]));
    assert_eq!(sounding(&mut frame, &world, &[("boot", 2.0)]), [2.0]);
}

#[test]
fn the_faint_side_of_a_crossfade_leaves_its_voice_to_a_farther_loop() {
    let world = park();
    // Gravel has a fiftieth of the weight at the first place, and a quarter at the second.
    for (x, expected) in [(300.52, [true, false, true]), (300.75, [true, true, false])] {
        let (mut frame, car) = frame_with(wheels(&world, 2).interval(0.0).crossfade(true));
        frame.voices.set_budget(2);
        frame.voices.set_listener([300.0, 0.0, 1.0]).unwrap();
        let casts = [WheelCast::new(car.wheel(0), hub(x, 1.0)), WheelCast::new(car.wheel(1), hub(190.0, 1.0))];
        let commands = run(&mut frame, &world, Contacts::new().wheel_casts(&casts.map(|cast| cast.roll(1.0))));
        assert_eq!(commands.loops().iter().map(|command| command.sound.is_some()).collect::<Vec<_>>(), expected);
    }
}
