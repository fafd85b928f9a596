//! Feet, wheels and strikes, and the cues that they give.

use avian3d::prelude::*;
use bevy::prelude::*;
use underfoot::frame::{
    Decal, Dust, Event, FrameLoop, Loop, LoopAction, LoopKind, SkidMark, Sound, Spawn, StateChange, Strike,
    VehicleSettings, WalkerSettings,
};
use underfoot_bevy::{Bindings, FootOf, Footfall, Frame, Struck, Vehicle, Walker, Wheel, WheelOf, WheelSurface};

use crate::game::Game;

/// A walker in a capsule of its own, at the near end of the floor, and its feet.
fn walker(game: &mut Game, walker: Walker) -> (Entity, [Entity; 2]) {
    let body =
        game.spawn((walker, RigidBody::Kinematic, Collider::capsule(0.3, 1.0), Transform::from_xyz(0.5, 0.8, 2.0)));
    (body, [-0.1, 0.1].map(|z| game.spawn((FootOf(body), ChildOf(body), Transform::from_xyz(0.0, -0.8, z)))))
}

/// A cart with a wheel on the wood and one on the ice.
fn cart(game: &mut Game, interval: f32) -> (Entity, [Entity; 2]) {
    let body = game.spawn((Vehicle::new("tyre").interval(interval), Transform::from_xyz(4.0, 0.3, 2.0)));
    let wheel = Wheel::new(0.5).roll(1.0);
    (body, [-2.0, 2.0].map(|x| game.spawn((wheel, WheelOf(body), ChildOf(body), Transform::from_xyz(x, 0.0, 0.0)))))
}

#[test]
fn a_walker_steps_with_each_foot_in_turn_and_sounds_as_the_ground_does() {
    let (mut game, _) = Game::yard(false);
    game.spawn((RigidBody::Static, Sensor, Collider::cuboid(20.0, 0.2, 20.0), Transform::from_xyz(0.0, 0.2, 0.0)));
    let ((body, feet), floor) = (walker(&mut game, Walker::new("boot")), game.named("Floor"));
    game.frames(3);
    let mut sounds = Vec::new();
    for _ in 0..70 {
        game.shift(body, Vec3::X * 0.1);
        game.frames(1);
        sounds.extend(game.cues::<Sound>());
    }
    assert!((9..=11).contains(&sounds.len()), "{sounds:?}");
    assert!(sounds.windows(2).all(|pair| pair[0].cause != pair[1].cause));
    for sound in sounds {
        assert_eq!(
            game.surfaces().asset_name(sound.asset),
            if sound.position[0] < 4.0 { "creak.ogg" } else { "tink.ogg" }
        );
        assert!(feet.contains(&sound.cause.unwrap()) && sound.position[1].abs() < 1e-4);
        assert_eq!(sound.receiver, Some(floor));
    }
}

#[test]
fn an_animated_walker_steps_only_on_footfalls_on_the_ground_and_while_it_is_active() {
    let (mut game, _) = Game::yard(false);
    let (body, [left, right]) = walker(&mut game, Walker::new("boot").animated());
    game.frames(1);
    game.shift(body, Vec3::X * 2.0);
    game.frames(1);
    assert!(game.cues::<Event>().is_empty());

    game.shift(right, Vec3::Y);
    game.app.world_mut().write_message_batch([left, right].map(Footfall::new));
    game.frames(1);
    let tracks: Vec<_> =
        game.cues::<Decal>().iter().map(|track| (track.cause, track.mirrored, track.forward)).collect();
    assert_eq!(tracks, [(Some(left), true, [0.0, 0.0, -1.0])]);
    assert_eq!(game.cues::<Event>().len(), 1);

    game.app.world_mut().get_mut::<Walker>(body).unwrap().active = false;
    game.frames(20);
    game.app.world_mut().write_message(Footfall::new(left));
    game.frames(1);
    assert!(game.cues::<Event>().is_empty());
}

#[test]
fn wheels_know_their_friction_and_their_loops_stop_when_they_are_despawned() {
    let (mut game, _) = Game::yard(false);
    let (body, wheels) = cart(&mut game, VehicleSettings::NEAR);
    let (mut loops, mut samples) = (Vec::new(), 0);
    for _ in 0..32 {
        game.frames(1);
        loops.extend(game.cues::<Loop>());
        samples += game.app.world().resource::<Frame>().fleet.samples();
    }
    assert!((7..=15).contains(&samples), "{samples}");
    assert_eq!(wheels.map(|wheel| game.app.world().get::<WheelSurface>(wheel).unwrap().friction), [0.75, 0.125]);

    game.app.world_mut().despawn(body);
    game.frames(1);
    loops.extend(game.cues::<Loop>());
    let loops: Vec<_> = loops.iter().map(|cue| (cue.cause, cue.kind, cue.action)).collect();
    assert_eq!(loops, [LoopAction::Start, LoopAction::Stop].map(|action| (Some(wheels[0]), LoopKind::Roll, action)));
    assert!(game.app.world().resource::<Frame>().fleet.is_empty());
}

#[test]
fn walkers_and_vehicles_go_on_after_the_loop_goes_back_to_a_time_with_none_or_with_others() {
    for others in [0, 3] {
        let (mut game, _) = Game::yard(false);
        let mut earlier = FrameLoop::clone(game.app.world().resource::<Frame>());
        for _ in 0..others {
            earlier.fleet.add(VehicleSettings::new(6)).unwrap();
            earlier.crowd.add(WalkerSettings::new(4)).unwrap();
        }
        let (body, _) = walker(&mut game, Walker::new("boot"));
        let (cart, wheels) = cart(&mut game, VehicleSettings::PLAYER);
        game.frames(3);
        game.app.world_mut().resource_mut::<Frame>().roll_back(&earlier);

        game.shift(cart, Vec3::NEG_X * 3.0);
        let mut steps = 0;
        for _ in 0..30 {
            game.shift(body, Vec3::X * 0.1);
            game.frames(1);
            steps += game.cues::<Sound>().len();
        }
        assert!((3..=5).contains(&steps), "{steps}");
        assert_eq!(game.app.world().get::<WheelSurface>(wheels[1]).unwrap().friction, 0.75);
        let frame = game.app.world().resource::<Frame>();
        assert_eq!([frame.fleet.len(), frame.crowd.len()], [1, 1]);
    }
}

#[test]
fn a_walker_stays_active_when_the_loop_goes_back_to_a_time_when_it_was_not() {
    let (mut game, _) = Game::yard(false);
    let (body, [foot, _]) = walker(&mut game, Walker::new("boot").animated());
    let mut snapshots = Vec::new();
    for active in [false, true] {
        game.app.world_mut().get_mut::<Walker>(body).unwrap().active = active;
        game.frames(3);
        snapshots.push(FrameLoop::clone(game.app.world().resource::<Frame>()));
    }
    game.app.world_mut().resource_mut::<Frame>().roll_back(&snapshots[0]);
    game.frames(5);
    game.app.world_mut().write_message(Footfall::new(foot));
    game.frames(1);
    assert_eq!(game.cues::<Sound>().len(), 1);
}

#[test]
fn a_skidding_wheel_leaves_marks_and_one_in_the_air_has_no_surface() {
    let (mut game, _) = Game::yard(false);
    let ((body, [wheel, _]), floor) = (cart(&mut game, VehicleSettings::PLAYER), game.named("Floor"));
    game.app.world_mut().get_mut::<Wheel>(wheel).unwrap().skid = 1.0;
    game.frames(3);
    game.shift(body, Vec3::Z);
    game.frames(1);
    let marks: Vec<_> = game.cues::<SkidMark>().iter().map(|mark| (mark.cause, mark.receiver, mark.to[2])).collect();
    assert_eq!(marks, [(Some(wheel), Some(floor), 3.0)]);

    game.shift(body, Vec3::Y);
    game.frames(1);
    assert_eq!(game.app.world().get::<WheelSurface>(wheel).unwrap().surface, None);
}

#[test]
fn steps_and_strikes_share_one_batch_and_their_cues_name_their_causes() {
    let (mut game, _) = Game::yard(false);
    let (_, [foot, _]) = walker(&mut game, Walker::new("boot").animated());
    let (gun, floor) = (game.spawn(Name::new("Gun")), game.named("Floor"));
    let hit = game.cast(vec![Vec3::new(3.0, 5.0, 1.0)])[0];
    let strike = Strike::new(hit.impact(game.surfaces().impact("bullet").unwrap()));
    game.app.world_mut().write_message(Struck::new(strike).cause(gun));
    game.app.world_mut().write_message(Footfall::new(foot));
    game.frames(1);

    assert_eq!(game.app.world().resource::<Frame>().commands().events().len(), 2);
    assert_eq!(game.cues::<Event>().iter().map(|cue| cue.cause).collect::<Vec<_>>(), [Some(foot), Some(gun)]);
    let (dust, spawn, state) = (game.cues::<Dust>()[0], game.cues::<Spawn>()[0], game.cues::<StateChange>()[0]);
    let names = [dust.asset, spawn.asset, state.state].map(|asset| game.surfaces().asset_name(asset));
    assert_eq!(names, ["splinters", "chip", "holed"]);
    assert_eq!((state.cause, state.receiver), (Some(gun), Some(floor)));
}

#[test]
fn the_resources_can_be_debugged() {
    let (game, _) = Game::yard(false);
    let world = game.app.world();
    assert!(format!("{:?}", world.resource::<Bindings>()).contains("Floor"));
    assert!(format!("{:?}", world.resource::<Frame>()).contains("crowd"));
    assert!(format!("{:?}", world.resource::<underfoot_bevy::Surfaces>()).starts_with("Surfaces(World"));
}
