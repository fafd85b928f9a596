//! What wheels answer, and their loops and skid marks.

use underfoot::frame::LoopAction::{self, Change, Start, Stop};
use underfoot::frame::LoopKind::{self, Roll, Skid};
use underfoot::frame::{Commands, Contacts, FrameLoop, Vehicle, VehicleSettings, WheelContact};
use underfoot::{ErrorKind, Hit, World};

use crate::level::*;

/// A vehicle that samples every wheel in every frame.
fn player(world: &World, wheels: u16) -> (FrameLoop, Vehicle) {
    let settings = VehicleSettings::new(wheels).tyre(world.impact("tyre").unwrap()).skid(world.impact("skid").unwrap());
    let mut frame = FrameLoop::new(1);
    let car = frame.fleet.add(settings.interval(0.0)).unwrap();
    (frame, car)
}

/// A contact for each wheel on the collider of that name, and none for "air".
fn standing(world: &World, car: Vehicle, colliders: &[&str]) -> Vec<WheelContact> {
    let grounded = (0..).zip(colliders).filter(|(_, name)| **name != "air");
    grounded.map(|(index, name)| WheelContact::new(car.wheel(index), on(world, name))).collect()
}

fn loops<'a>(world: &'a World, commands: &Commands) -> Vec<(LoopKind, LoopAction, &'a str, f32)> {
    commands.loops().iter().map(|c| (c.kind, c.action, world.effect_info(c.effect).name(), c.strength)).collect()
}

#[test]
fn a_wheel_has_its_surface_its_tyres_grip_and_the_surfaces_properties() {
    let world = world();
    let (mut frame, car) = player(&world, 3);
    let slicks = frame.fleet.settings(car).unwrap().tyre(world.impact("slick").unwrap());
    frame.fleet.set_settings(car, slicks).unwrap();
    run(&mut frame, &world, Contacts::new().due_wheels(&standing(&world, car, &["asphalt", "ice", "air"])));
    let curve = world.key::<[f64]>("curve").unwrap();
    let wheels = frame.fleet.wheels(car).iter().map(|wheel| {
        let curve = wheel.surface().and_then(|surface| world.surface_info(surface).properties().get(curve));
        (curve, wheel.friction(), wheel.rolling_resistance())
    });
    let expected = [(Some(&[10.0, 1.9][..]), 0.8 * 1.5, 1.0), (Some(&[4.0, 2.0]), 0.1, 0.5), (None, 1.0, 1.0)];
    assert_eq!(wheels.collect::<Vec<_>>(), expected);
}

#[test]
fn a_blended_vehicle_mixes_friction_at_an_edge_and_its_neighbours_do_not() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let slick = world.impact("slick").unwrap();
    let hit = on(&world, "Shore").moved_to([100.75, 0.0, 1.0]);
    let settings = VehicleSettings::new(1).tyre(slick).interval(0.0);
    let cars = [false, true, false].map(|blended| frame.fleet.add(settings.blended(blended)).unwrap());
    run(&mut frame, &world, Contacts::new().due_wheels(&cars.map(|car| WheelContact::new(car.wheel(0), hit))));
    let (_, blend) = world.answer_blended(hit.impact(slick));
    assert!((blend.friction() - (0.75 * 1.2 + 0.25 * 0.1)).abs() < 0.01);
    assert_eq!(cars.map(|car| frame.fleet.wheels(car)[0].friction()), [0.8 * 1.5, blend.friction(), 0.8 * 1.5]);
    assert_eq!(frame.fleet.wheels(cars[1])[0].rolling_resistance(), blend.rolling_resistance());
    assert_eq!(frame.fleet.samples(), 3);
}

#[test]
fn given_all_contacts_a_wheel_that_lands_or_changes_collider_is_sampled_at_once() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let car = frame.fleet.add(VehicleSettings::new(2)).unwrap();
    let mut stand = |names: [&str; 2]| {
        frame.begin(0.0);
        frame.resolve(&world, Contacts::new().all_wheels(&standing(&world, car, &names)));
        let surfaces = frame.fleet.wheels(car).iter().map(|wheel| wheel.surface());
        assert!(surfaces.eq(names.map(|name| world.surface(name).ok())));
        frame.fleet.samples()
    };
    let frames = [["mud", "air"], ["mud", "air"], ["mud", "mud"], ["ice", "mud"], ["ice", "air"], ["ice", "mud"]];
    assert_eq!(frames.map(&mut stand), [1, 0, 1, 1, 0, 1]);
}

#[test]
fn given_due_contacts_only_a_due_wheel_without_one_leaves_the_ground() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let car = frame.fleet.add(VehicleSettings::new(4).interval(0.1)).unwrap();
    frame.resolve(&world, Contacts::new().due_wheels(&standing(&world, car, &["ice"; 4])));
    let mut lifted = 0;
    while lifted < 4 {
        assert_eq!(frame.fleet.wheels(car).iter().filter(|wheel| wheel.surface().is_some()).count(), 4 - lifted);
        frame.begin(STEP);
        lifted += frame.fleet.due().len();
        frame.resolve(&world, Contacts::new());
    }
    assert_eq!((frame.fleet.surface(car), frame.fleet.wheels(car)[0].friction()), (None, 0.1));
}

#[test]
fn the_dominant_surface_is_by_count_steady_on_ties_and_none_in_the_air() {
    let world = world();
    let (mut frame, car) = player(&world, 4);
    for (wheels, dominant) in [
        (["ice", "mud", "mud", "mud"], "mud"),
        (["ice", "ice", "mud", "mud"], "mud"),
        (["ice", "ice", "ice", "mud"], "ice"),
        (["mud", "mud", "ice", "ice"], "ice"),
        (["mud", "air", "air", "ice"], "ice"),
        (["air", "air", "air", "mud"], "mud"),
        (["air", "air", "air", "air"], "air"),
    ] {
        run(&mut frame, &world, Contacts::new().due_wheels(&standing(&world, car, &wheels)));
        assert_eq!(frame.fleet.surface(car), world.surface(dominant).ok(), "{wheels:?}");
    }
}

#[test]
fn loops_start_change_and_stop_with_the_callers_strength() {
    let world = world();
    let (mut frame, car) = player(&world, 1);
    let mut drive = |name: &str, roll, skid| {
        let contacts: Vec<_> = standing(&world, car, &[name]).iter().map(|c| c.roll(roll).skid(skid)).collect();
        loops(&world, run(&mut frame, &world, Contacts::new().due_wheels(&contacts)))
    };
    assert_eq!(drive("asphalt", 0.0, f32::NAN), []);
    assert_eq!(drive("asphalt", 0.5, -1.0), [(Roll, Start, "asphalt.tyre", 0.5)]);
    assert_eq!(drive("asphalt", 0.5, 0.0), []);
    assert_eq!(drive("asphalt", 0.7, 0.2), [(Roll, Change, "asphalt.tyre", 0.7), (Skid, Start, "asphalt.skid", 0.2)]);
    assert_eq!(drive("ice", 0.7, 0.2), [(Roll, Change, "ice.tyre", 0.7), (Skid, Stop, "asphalt.skid", 0.0)]);
    assert_eq!(drive("ice", 0.0, 0.0), [(Roll, Stop, "ice.tyre", 0.0)]);
    assert_eq!(drive("ice", 1.0, 0.0), [(Roll, Start, "ice.tyre", 1.0)]);
    assert_eq!(drive("air", 1.0, 0.0), [(Roll, Stop, "ice.tyre", 0.0)]);
}

#[test]
fn a_loop_keeps_its_clip_and_pitch_as_its_strength_changes() {
    let world = world();
    let (mut frame, car) = player(&world, 1);
    let contact = WheelContact::new(car.wheel(0), on(&world, "asphalt")).skid(1.0);
    let first = run(&mut frame, &world, Contacts::new().due_wheels(&[contact.roll(1.0)])).loops().to_vec();
    assert!(world.asset_name(first[0].sound.unwrap()).starts_with("hum") && (0.9..=1.1).contains(&first[0].pitch));
    assert_eq!(first[1].dust.map(|dust| (dust.asset, dust.count)), Some((world.asset("smoke").unwrap(), 5)));
    for roll in 2..10 {
        let next = run(&mut frame, &world, Contacts::new().due_wheels(&[contact.roll(roll as f32)])).loops()[0];
        assert_eq!((next.sound, next.pitch), (first[0].sound, first[0].pitch));
    }
}

#[test]
fn a_vehicle_removed_in_mid_frame_stops_its_loops_and_leaves_nothing_to_its_heir() {
    let world = world();
    let (mut frame, car) = player(&world, 1);
    let contacts = [WheelContact::new(car.wheel(0), on(&world, "ice")).roll(1.0)];
    run(&mut frame, &world, Contacts::new().due_wheels(&contacts));
    frame.begin(STEP);
    frame.fleet.remove(car).unwrap();
    let heir = frame.fleet.add(VehicleSettings::new(1)).unwrap();
    frame.resolve(&world, Contacts::new().due_wheels(&contacts));
    assert_eq!(loops(&world, frame.commands()), [(Roll, Stop, "ice.tyre", 0.0)]);
    assert_eq!((heir.index(), frame.fleet.wheels(heir)[0].surface(), frame.fleet.len()), (car.index(), None, 1));
    assert_eq!(frame.fleet.remove(car).unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!((frame.fleet.wheels(car), Vehicle::from_bits(heir.to_bits())), (&[][..], Some(heir)));
}

#[test]
fn skid_marks_join_end_to_end_through_a_moved_origin_and_break_where_they_must() {
    let mut world = world();
    let (mut frame, car) = player(&world, 1);
    let skid = |frame: &mut FrameLoop, world: &World, name: &str, x: f32, strength: f32| {
        let contact = WheelContact::new(car.wheel(0), on(world, name).moved_to([x, 0.0, 0.0])).skid(strength);
        let mark = run(frame, world, Contacts::new().due_wheels(&[contact])).skid_marks().first();
        mark.map_or(String::new(), |m| {
            format!("{} {} to {} {}", world.asset_name(m.asset), m.from[0], m.to[0], m.first)
        })
    };
    assert_eq!(skid(&mut frame, &world, "asphalt", 0.0, 1.0), "");
    assert_eq!(skid(&mut frame, &world, "asphalt", 1.0, 1.0), "rubber 0 to 1 true");
    assert_eq!(skid(&mut frame, &world, "asphalt", 1.0, 1.0), "");
    world.set_origin([100.0, 0.0, 0.0]).unwrap();
    assert_eq!(skid(&mut frame, &world, "mud", -98.0, 1.0), "rut -99 to -98 false");
    for (name, strength) in [("clean mud", 1.0), ("mud", 0.0)] {
        assert_eq!(skid(&mut frame, &world, name, 3.0, strength), "");
        assert_eq!(skid(&mut frame, &world, "mud", 4.0, 1.0), "");
        assert_eq!(skid(&mut frame, &world, "mud", 5.0, 1.0), "rut 4 to 5 true");
    }
    // No wheel goes so far in a frame, so this is a teleport.
    assert_eq!(skid(&mut frame, &world, "mud", 20.0, 1.0), "");
    assert_eq!(skid(&mut frame, &world, "mud", 21.0, 1.0), "rut 20 to 21 true");
    frame.fleet.set_airborne(car).unwrap();
    assert_eq!(skid(&mut frame, &world, "mud", 22.0, 1.0), "");
}

#[test]
fn an_edit_shows_in_a_wheels_next_sample() {
    let mut world = world();
    let (mut frame, car) = player(&world, 1);
    let contacts = standing(&world, car, &["asphalt"]);
    run(&mut frame, &world, Contacts::new().all_wheels(&contacts));
    world.set_condition(world.condition("frost").unwrap(), true).unwrap();
    world.set_friction(world.surface("ice").unwrap(), 0.05).unwrap();
    run(&mut frame, &world, Contacts::new().all_wheels(&contacts));
    assert_eq!((frame.fleet.surface(car), frame.fleet.wheels(car)[0].friction()), (world.surface("ice").ok(), 0.05));
}

#[test]
fn bad_contacts_are_ignored_or_fall_back_and_bad_settings_are_errors() {
    let world = world();
    let (mut frame, car) = player(&world, 2);
    let contacts =
        [(0, on(&world, "ice")), (0, on(&world, "mud")), (1, Hit::at([f32::NAN; 3])), (2, on(&world, "mud"))];
    run(
        &mut frame,
        &world,
        Contacts::new().due_wheels(&contacts.map(|(at, hit)| WheelContact::new(car.wheel(at), hit))),
    );
    assert!(
        frame.fleet.wheels(car).iter().map(|w| w.surface()).eq(["ice", "bare"].map(|name| world.surface(name).ok()))
    );
    for interval in [-0.1, f32::NAN, 61.0] {
        let error = frame.fleet.add(VehicleSettings::new(4).interval(interval)).unwrap_err();
        assert!(error.to_string().contains("from 0 to 60 seconds"), "{error}");
    }
    for distance in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let error = frame.fleet.add(VehicleSettings::new(4).distance(distance)).unwrap_err();
        assert!(error.to_string().contains("distance is finite and above 0"), "{error}");
    }
    assert!(frame.fleet.set_settings(car, VehicleSettings::new(3)).is_err());
}
