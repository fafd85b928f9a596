//! Which steps are taken, and what can be read of them.

use underfoot::Source;
use underfoot::frame::{Contacts, FootContact, FrameLoop, Skip, WalkerSettings};

use crate::level::*;

#[test]
fn each_foot_waits_before_its_next_step() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let walker = frame.crowd.add(boots(&world).wait(0.24)).unwrap();
    let contacts = [0, 1].map(|index| FootContact::new(walker.foot(index), on(&world, "mud")));
    let mut taken = Vec::new();
    for tick in 0..20 {
        let events = run(&mut frame, &world, Contacts::new().feet(&contacts[..if tick < 2 { 1 } else { 2 }])).events();
        taken.extend(events.iter().map(|_| tick));
    }
    assert_eq!(taken, [0, 2, 15, 17]);
    assert_eq!((frame.crowd.counts().steps(), frame.crowd.counts().skips(Skip::Waiting)), (4, 34));
}

#[test]
fn a_step_is_skipped_and_counted_for_each_reason() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let walker = frame.crowd.add(boots(&world).ground_layers(0b0110).allowed_states(1 << 0 | 1 << 63)).unwrap();
    let other = frame.crowd.add(boots(&world)).unwrap();
    let ground = FootContact::new(walker.foot(0), on(&world, "mud")).layers(0b1100);
    let nowhere = FootContact::new(walker.foot(0), on(&world, "mud").moved_to([f32::NAN; 3]));
    for (active, state, contact, skipped) in [
        (true, 0, ground, None),
        (false, 0, ground, Some(Skip::Inactive)),
        (true, 1, ground, Some(Skip::State)),
        (true, 64, ground, Some(Skip::State)),
        (true, 63, ground, None),
        (true, 0, ground.layers(0b1001), Some(Skip::NotGround)),
        (true, 0, ground.trigger(true), Some(Skip::NotGround)),
        (true, 0, nowhere, Some(Skip::NotGround)),
    ] {
        frame.crowd.set_active(walker, active).unwrap();
        frame.crowd.set_state(walker, state).unwrap();
        assert_eq!(step(&mut frame, &world, contact).events().len(), usize::from(skipped.is_none()));
        assert_eq!(frame.crowd.last_step(walker).unwrap().skipped, skipped);
    }
    // With no states listed, any will do.
    frame.crowd.set_state(other, 1234).unwrap();
    step(&mut frame, &world, FootContact::new(other.foot(0), on(&world, "mud")));
    let counts = frame.crowd.counts_of(walker).unwrap();
    assert_eq!([Skip::Inactive, Skip::State, Skip::NotGround].map(|reason| counts.skips(reason)), [1, 2, 3]);
    assert_eq!((counts.steps(), frame.crowd.counts().steps()), (2, 3));
}

#[test]
fn walking_asks_for_no_foot_of_an_idle_walker_and_for_none_twice() {
    let mut frame = FrameLoop::new(0);
    let [idle, gone, horse, _] = [2, 2, 4, 0].map(|feet| frame.crowd.add(WalkerSettings::new(feet)).unwrap());
    frame.crowd.set_active(idle, false).unwrap();
    frame.crowd.remove(gone).unwrap();
    for distance in [100.0, f32::MAX, f32::INFINITY] {
        let mut due = frame.crowd.walk(&[distance; 9]).to_vec();
        due.sort();
        assert_eq!(due, [0, 1, 2, 3].map(|index| horse.foot(index)));
    }
    assert_eq!(frame.crowd.counts().skips(Skip::Inactive), 6);
    for distances in [&[f32::NAN; 4][..], &[-50.0; 4], &[]] {
        assert_eq!(frame.crowd.walk(distances), []);
    }
    assert_eq!(frame.crowd.walk(&[1.4; 4]).len(), 4);
}

#[test]
fn a_new_stride_keeps_a_walkers_place_in_its_step() {
    let mut slow = FrameLoop::new(0);
    let walker = slow.crowd.add(WalkerSettings::new(2).stride(1.0)).unwrap();
    let mut fast = slow.clone();
    fast.crowd.set_settings(walker, WalkerSettings::new(2).stride(4.0)).unwrap();
    (0..40).for_each(|_| assert_eq!(slow.crowd.walk(&[0.0625]), fast.crowd.walk(&[0.25])));
}

#[test]
fn the_last_step_tells_its_whole_story() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let walker = frame.crowd.add(boots(&world)).unwrap();
    assert_eq!(frame.crowd.last_step(walker), None);
    let contact = FootContact::new(walker.foot(1), on(&world, "mud"));
    let sound = step(&mut frame, &world, contact).sounds()[0];
    let story = *frame.crowd.last_step(walker).unwrap();
    let answer = story.answer.unwrap();
    assert_eq!(
        (story.contact, answer.source, answer.effect),
        (Some(contact), Source::Tag, world.effect("mud.boot").ok())
    );
    assert_eq!(
        (story.sound, story.dust, story.decal),
        (Some(sound), world.asset("splash").ok(), world.asset("print").ok())
    );

    step(&mut frame, &world, FootContact::new(walker.foot(0), on(&world, "steel")));
    let story = frame.crowd.last_step(walker).unwrap();
    assert_eq!((story.foot, story.sound, story.throttled), (walker.foot(0), None, true));
}

#[test]
fn a_deferred_step_follows_the_origin_and_goes_with_its_walker() {
    let mut world = world();
    let mut frame = FrameLoop::new(0);
    let [gone, idle, walker] = [(); 3].map(|()| frame.crowd.add(boots(&world)).unwrap());
    frame.crowd.set_cap(0);
    let contacts = [gone, idle, walker, walker].map(|walker| FootContact::new(walker.foot(0), on(&world, "Deck")));
    assert_eq!(run(&mut frame, &world, Contacts::new().feet(&contacts)).events(), []);
    frame.crowd.remove(gone).unwrap();
    frame.crowd.add(boots(&world)).unwrap();
    frame.crowd.set_active(idle, false).unwrap();
    frame.crowd.set_cap(1);
    world.set_origin([10.0, 0.0, 0.0]).unwrap();
    assert_eq!(run(&mut frame, &world, Contacts::new()).events()[0].position, [-9.0, 0.0, 1.0]);
    assert!((frame.crowd.last_step(walker).unwrap().delay - STEP).abs() < 1e-6);
    let counts = frame.crowd.counts();
    assert_eq!((counts.steps(), counts.skips(Skip::Replaced), counts.skips(Skip::Inactive)), (1, 1, 1));
}

#[test]
fn bad_settings_are_errors_that_name_the_setting() {
    let mut frame = FrameLoop::new(0);
    let good = WalkerSettings::new(2);
    for (bad, name) in [
        (good.stride(0.0), "stride"),
        (good.wait(-1.0), "wait"),
        (good.volume(f32::NAN), "volume"),
        (good.scale(-1.0), "scale"),
        (good.track_offset(f32::INFINITY), "track offset"),
    ] {
        assert!(frame.crowd.add(bad).unwrap_err().to_string().contains(name));
    }
    assert!(frame.crowd.is_empty());
}
