//! Wheels, feet and strikes that find the ground themselves.

use underfoot::frame::LoopAction::{Change, Start, Stop};
use underfoot::frame::{
    Contacts, FootCast, FootContact, FrameLoop, Skip, StrikeCast, Vehicle, VehicleSettings, Wheel, WheelCast,
    WheelContact, Who,
};
use underfoot::{Cast, Transform, Volume, World};

use crate::level::*;

/// Half a metre down, from 30 cm over y = 0.
fn hub(x: f32, z: f32) -> Cast {
    Cast::at([x, 0.3, z]).along([0.0, -0.5, 0.0])
}

fn car(world: &World, wheels: u16) -> VehicleSettings {
    VehicleSettings::new(wheels).tyre(world.impact("tyre").unwrap()).skid(world.impact("skid").unwrap())
}

fn with(settings: VehicleSettings) -> (FrameLoop, Vehicle) {
    let mut frame = FrameLoop::new(1);
    let car = frame.fleet.add(settings).unwrap();
    (frame, car)
}

/// The shared level, with a road of asphalt from (0, 0, 40) to (400, 0, 60).
fn with_a_road() -> World {
    let road =
        "[[terrain]]\nname = 'Road'\nposition = [0, 0, 40]\nsize = [400, 0, 20]\nlayers = [{ surface = 'asphalt' }]";
    World::new(pack(&format!("{RULES}\n{road}")))
}

/// The deck, turned about the z axis so that it rises by 3 in 4 along x. Gives its normal.
fn tilt_the_deck(world: &mut World) -> [f32; 3] {
    let rotation = glam::Quat::from_rotation_z(0.75_f32.atan()).to_array();
    world.set_transform(world.collider("Deck").unwrap(), Transform::new([0.0; 3], rotation, [1.0; 3])).unwrap();
    [-0.6, 0.8, 0.0]
}

#[test]
fn a_wheel_has_the_surface_and_the_contact_that_its_cast_met_and_a_miss_is_in_the_air() {
    let world = world();
    for blended in [false, true] {
        let (mut frame, car) = with(car(&world, 4).interval(0.0).blended(blended));
        let casts = [hub(1.0, 0.5), hub(101.9, 1.0), hub(50.0, 1.0), hub(1.0, 0.5).along([0.0; 3])];
        let casts: Vec<_> = (0..).zip(casts).map(|(index, cast)| WheelCast::new(car.wheel(index), cast)).collect();
        run(&mut frame, &world, Contacts::new().wheel_casts(&casts));

        let wheels = frame.fleet.wheels(car);
        let surfaces: Vec<_> = wheels.iter().map(|wheel| wheel.surface()).collect();
        assert_eq!(surfaces, [world.surface("mud").ok(), world.surface("ice").ok(), None, None]);
        let colliders: Vec<_> = wheels.iter().map(|wheel| wheel.collider()).collect();
        assert_eq!(colliders, [world.collider("Deck").ok(), world.collider("Shore").ok(), None, None]);
        assert_eq!(wheels[1].friction(), 0.1);
        for given in &casts {
            assert_eq!(frame.fleet.contact(given.wheel), world.answer_cast(given.cast).1);
        }
        assert_near(frame.fleet.contact(car.wheel(0)).unwrap().point, [1.0, 0.0, 0.5]);
        assert_eq!(frame.fleet.samples(), 4);
    }
}

#[test]
fn a_blended_wheel_that_casts_mixes_its_grip_at_a_painted_edge() {
    let world = world();
    let (mut frame, car) = with(car(&world, 1).interval(0.0).blended(true));
    run(&mut frame, &world, Contacts::new().wheel_casts(&[WheelCast::new(car.wheel(0), hub(101.0, 1.0))]));
    assert!((frame.fleet.wheels(car)[0].friction() - 0.45).abs() < 0.01);
}

#[test]
fn a_wheel_can_skip_its_own_vehicle() {
    let mut world = world();
    let chassis = world.spawn(world.collider("Deck").unwrap(), Transform::at([100.0, 0.2, 0.0])).unwrap();
    let (mut frame, car) = with(car(&world, 2).interval(0.0));
    let cast = hub(100.1, 1.0);
    let casts = [WheelCast::new(car.wheel(0), cast), WheelCast::new(car.wheel(1), cast.skip(chassis))];
    run(&mut frame, &world, Contacts::new().wheel_casts(&casts));
    let colliders: Vec<_> = frame.fleet.wheels(car).iter().map(|wheel| wheel.collider()).collect();
    assert_eq!(colliders, [Some(chassis), world.collider("Shore").ok()]);
}

/// One frame of a car with four wheels side by side on the road. It gives the casts of all of them, or of those due.
fn drive_to(frame: &mut FrameLoop, world: &World, car: Vehicle, x: f32, gives_all: bool) {
    frame.begin(STEP);
    let all = [0, 1, 2, 3].map(|index| car.wheel(index));
    let wheels: &[Wheel] = if gives_all { &all } else { frame.fleet.due() };
    let casts: Vec<_> = wheels.iter().map(|&wheel| WheelCast::new(wheel, hub(x, 50.0))).collect();
    frame.resolve(world, Contacts::new().wheel_casts(&casts));
}

#[test]
fn only_the_wheels_that_are_due_or_have_gone_a_quarter_of_a_metre_are_cast() {
    let world = with_a_road();
    for gives_all in [true, false] {
        for speed in [0.0, 0.7, 2.2, 7.5, 14.0, 30.0] {
            let (mut frame, car) = with(VehicleSettings::new(4));
            let mut samples = 0;
            for tick in 1..=240 {
                let x = 1.0 + speed * tick as f32 * STEP;
                drive_to(&mut frame, &world, car, x, gives_all);
                samples += frame.fleet.samples();
                for index in 0..4 {
                    let behind = x - frame.fleet.contact(car.wheel(index)).unwrap().point[0];
                    assert!(behind < 0.2501, "{gives_all} at {speed} m/s: {behind} m");
                }
            }
            // Four wheels by distance, at most 49 turns, and the first two frames.
            assert!(samples as f32 <= 4.0 * (speed * 4.0 / 0.25) + 49.0 + 8.0, "{gives_all} at {speed} m/s: {samples}");
            assert!(samples >= 34, "a parked wheel still has its turn: {samples}");
        }
    }
}

#[test]
fn a_parked_wheel_that_is_shoved_onto_ice_is_cast_in_that_frame() {
    let mut world = with_a_road();
    let ice = world.surface("ice").unwrap();
    world.add_volume(&Volume::cuboid(ice, [10.8, 0.0, 50.0], [1.2, 1.0, 1.0])).unwrap();
    let (mut frame, car) = with(VehicleSettings::new(4));
    for _ in 0..60 {
        drive_to(&mut frame, &world, car, 10.0, true);
    }
    assert_eq!(frame.fleet.surface(car), world.surface("asphalt").ok());
    drive_to(&mut frame, &world, car, 10.3, true);
    assert!(frame.fleet.wheels(car).iter().all(|wheel| wheel.surface() == Some(ice)));
}

#[test]
fn a_vehicle_that_is_sampled_by_time_alone_casts_one_wheel_an_interval() {
    let world = with_a_road();
    let (mut frame, car) = with(VehicleSettings::new(4).interval(VehicleSettings::NORMAL));
    let mut samples = 0;
    for tick in 0..240 {
        drive_to(&mut frame, &world, car, tick as f32, true);
        samples += frame.fleet.samples();
    }
    let turns = 4.0 / frame.fleet.jittered_interval(car).unwrap();
    assert!((samples as f32 - turns).abs() <= 1.0, "{samples} casts in {turns} turns");
}

#[test]
fn loops_follow_every_frame_and_stop_in_the_frame_of_a_miss() {
    let world = with_a_road();
    let (mut frame, car) = with(car(&world, 1).interval(60.0).distance(0.25));
    let mut roll = |cast: Cast, strength: f32| {
        let casts = [WheelCast::new(car.wheel(0), cast).roll(strength)];
        let commands = run(&mut frame, &world, Contacts::new().wheel_casts(&casts));
        let actions: Vec<_> = commands.loops().iter().map(|command| command.action).collect();
        (actions, frame.fleet.samples(), frame.fleet.surface(car).is_some())
    };
    let parked = hub(5.0, 50.0);
    assert_eq!(roll(parked, 1.0), (vec![Start], 1, true));
    roll(parked, 1.0);
    assert_eq!(roll(parked, 2.0), (vec![Change], 0, true));
    let aloft = parked.moved_to([5.0, 0.6, 50.0]);
    assert_eq!(roll(aloft, 2.0), (vec![Stop], 1, false));
    for _ in 0..5 {
        assert_eq!(roll(aloft, 3.0).0, []);
    }
    assert_eq!(roll(parked, 3.0), (vec![Start], 1, true));
}

#[test]
fn skid_marks_lie_on_the_ground_from_cast_to_cast_and_break_where_the_skid_did() {
    let mut world = world();
    let normal = tilt_the_deck(&mut world);
    let (mut frame, car) = with(car(&world, 1).interval(60.0).distance(0.25));
    let mut marks = Vec::new();
    // So slowly that most frames cast nothing. It grips for one of those.
    for tick in 0..75 {
        let cast = Cast::at([0.05 + 0.02 * tick as f32, 2.0, 1.0]).along([0.0, -3.0, 0.0]);
        let casts = [WheelCast::new(car.wheel(0), cast).skid(f32::from(tick != 33))];
        marks.extend_from_slice(run(&mut frame, &world, Contacts::new().wheel_casts(&casts)).skid_marks());
        assert!(tick != 33 || frame.fleet.samples() == 0);
    }
    assert_eq!(marks.iter().filter(|mark| mark.first).count(), 2);
    assert!((4..=6).contains(&marks.len()), "{marks:?}");
    for mark in &marks {
        assert_near(mark.normal, normal);
        assert_near(mark.to, [mark.to[0], 0.75 * mark.to[0], 1.0]);
        assert_eq!((world.asset_name(mark.asset), mark.receiver), ("rut", world.collider("Deck").ok()));
    }
    assert!(marks.windows(2).all(|pair| pair[1].first != (pair[1].from == pair[0].to)));
}

#[test]
fn a_wheels_contact_follows_the_origin_and_gives_way_to_an_engines_hit() {
    let mut world = world();
    let (mut frame, car) = with(car(&world, 1).interval(60.0).distance(0.25));
    let wheel = car.wheel(0);
    for _ in 0..3 {
        run(&mut frame, &world, Contacts::new().wheel_casts(&[WheelCast::new(wheel, hub(1.0, 0.5))]));
    }
    world.set_origin([64.0, 0.0, 0.0]).unwrap();
    let casts = [WheelCast::new(wheel, hub(-63.0, 0.5))];
    run(&mut frame, &world, Contacts::new().wheel_casts(&casts));
    assert_eq!(frame.fleet.samples(), 0);
    assert_near(frame.fleet.contact(wheel).unwrap().point, [-63.0, 0.0, 0.5]);

    let contacts = [WheelContact::new(wheel, on(&world, "ice"))];
    run(&mut frame, &world, Contacts::new().wheel_casts(&casts).due_wheels(&contacts));
    assert_eq!((frame.fleet.surface(car), frame.fleet.contact(wheel)), (world.surface("ice").ok(), None));
}

#[test]
fn a_due_wheel_with_no_cast_is_in_the_air_and_one_with_a_cast_needs_no_contact() {
    let world = world();
    let (mut frame, car) = with(car(&world, 2).interval(0.0));
    let casts = [0, 1].map(|index| WheelCast::new(car.wheel(index), hub(1.0, 0.5)));
    run(&mut frame, &world, Contacts::new().all_wheels(&[]).wheel_casts(&casts));
    assert!(casts.iter().all(|given| frame.fleet.contact(given.wheel).is_some()));
    run(&mut frame, &world, Contacts::new().wheel_casts(&casts[..1]));
    assert_eq!(casts.map(|given| frame.fleet.contact(given.wheel).is_some()), [true, false]);
}

#[test]
fn a_step_and_its_track_are_where_its_cast_met_the_ground() {
    let mut world = world();
    let normal = tilt_the_deck(&mut world);
    let mut frame = FrameLoop::new(1);
    let walker = frame.crowd.add(boots(&world)).unwrap();
    let casts = [FootCast::new(walker.foot(0), Cast::at([0.8, 0.9, 1.0])).heading([1.0, 0.0, 0.0]).volume(0.5)];
    let commands = run(&mut frame, &world, Contacts::new().foot_casts(&casts));

    assert_eq!(played(&world, commands)[1..], ["splash", "print"]);
    let event = commands.events()[0];
    let track = commands.decals()[0];
    assert_eq!((event.volume, event.collider), (0.5, world.collider("Deck").ok()));
    assert_near(track.position, [0.8, 0.6, 1.0]);
    assert_near(track.normal, normal);
    assert_near(track.forward, [0.8, 0.6, 0.0]);
    assert_near(frame.crowd.last_step(walker).unwrap().contact.unwrap().hit.position(), [0.8, 0.6, 1.0]);
}

#[test]
fn a_foot_whose_cast_misses_takes_no_step_and_need_not_wait_for_its_next() {
    let world = world();
    let mut frame = FrameLoop::new(1);
    let walker = frame.crowd.add(boots(&world).wait(1.0)).unwrap();
    let ground = hub(1.0, 0.5);
    let steps = [
        (hub(50.0, 0.5), Some(Skip::InAir)),
        (ground.along([0.0; 3]), Some(Skip::NotGround)),
        (ground.moved_to([f32::NAN; 3]), Some(Skip::NotGround)),
        (ground, None),
        (ground, Some(Skip::Waiting)),
    ];
    for (cast, skipped) in steps {
        let commands = run(&mut frame, &world, Contacts::new().foot_casts(&[FootCast::new(walker.foot(0), cast)]));
        assert_eq!(commands.events().len(), usize::from(skipped.is_none()));
        assert_eq!(frame.crowd.last_step(walker).unwrap().skipped, skipped);
    }
    assert_eq!((frame.crowd.counts().steps(), frame.crowd.counts().skips(Skip::InAir)), (1, 1));
}

#[test]
fn a_deferred_cast_keeps_its_turn_among_contacts_and_follows_the_origin() {
    let mut world = world();
    let mut frame = FrameLoop::new(1);
    let [first, second, third] = [(); 3].map(|()| frame.crowd.add(boots(&world)).unwrap().foot(0));
    frame.crowd.set_cap(0);
    run(&mut frame, &world, Contacts::new().foot_casts(&[FootCast::new(first, hub(1.0, 0.5))]));
    world.set_origin([64.0, 0.0, 0.0]).unwrap();
    frame.crowd.set_cap(None);
    let contacts = [FootContact::new(second, on(&world, "steel"))];
    let casts = [FootCast::new(third, hub(37.9, 1.0))];
    let events = run(&mut frame, &world, Contacts::new().feet(&contacts).foot_casts(&casts)).events();

    let met: Vec<_> = events.iter().map(|event| (event.who, world.surface_info(event.surface).name())).collect();
    assert_eq!(met, [(Who::Foot(first), "mud"), (Who::Foot(second), "steel"), (Who::Foot(third), "ice")]);
    assert_near(events[0].position, [-63.0, 0.0, 0.5]);
}

#[test]
fn a_strike_that_casts_marks_the_side_that_it_met_and_one_that_misses_gives_no_event() {
    let world = world();
    let (mut frame, car) = with(car(&world, 1).interval(0.0));
    let walker = frame.crowd.add(boots(&world)).unwrap();
    let upwards = Cast::at([1.0, -5.0, 0.5]).along([0.0, 100.0, 0.0]).impact(world.impact("bullet").unwrap());
    let casts = [StrikeCast::new(upwards.moved_to([50.0, -5.0, 0.5])), StrikeCast::new(upwards).lift(0.25).scale(2.0)];
    let strikes = [shot(&world, on(&world, "steel"))];
    // These share its batch.
    let wheels = [WheelCast::new(car.wheel(0), hub(101.9, 1.0))];
    let feet = [FootCast::new(walker.foot(0), hub(101.9, 1.0))];
    let contacts = Contacts::new().wheel_casts(&wheels).foot_casts(&feet).strikes(&strikes).strike_casts(&casts);
    let commands = run(&mut frame, &world, contacts);

    let whos: Vec<_> = commands.events().iter().map(|event| event.who).collect();
    assert!(matches!(whos[..], [Who::Foot(_), Who::Strike { index: 0, .. }, Who::Strike { index: 2, .. }]), "{whos:?}");
    assert_eq!(played(&world, commands), ["ping.ogg", "dent", "crater"]);
    let crater = commands.decals()[1];
    assert_near(crater.position, [1.0, -0.25, 0.5]);
    assert_near(crater.normal, [0.0, -1.0, 0.0]);
    assert_eq!((crater.scale, crater.receiver), (2.0, world.collider("Deck").ok()));
}
