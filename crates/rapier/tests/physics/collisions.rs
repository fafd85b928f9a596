//! A crate that falls on a floor and slides along it.

use rapier3d::prelude::*;
use underfoot::frame::{Contacts, FrameLoop, LoopAction};
use underfoot_rapier::{bind, body_number, collisions};

use crate::command::world;
use crate::geometry::physics_of;

const CONFIG: &str = r#"
    fallback.surface = "metal"
    impact = { knock = {}, scrape = {} }
    scene = [{ file = "floor.obj" }]
    object = [{ name = "Floor", surface = "metal" }]
    collider = [{ name = "Crate", surface = "wood" }]
    surface.metal = { on.knock = { sounds = ["clang.ogg"] }, on.scrape = false }
    surface.wood = { on.knock = { sounds = ["knock.ogg"] }, on.scrape = { sounds = ["drag.ogg"] } }
"#;

#[test]
fn a_thrown_crate_knocks_once_as_hard_as_it_fell_and_scrapes_until_it_rests() {
    let floor = b"o Floor\nv -20 0 -20\nv -20 0 20\nv 20 0 20\nv 20 0 -20\nf 1 2 3 4\n";
    let world = world(CONFIG, &[("floor.obj", floor)]);
    let [knock, scrape] = ["knock", "scrape"].map(|name| world.impact(name).unwrap());
    let mut physics = physics_of(&world);
    let body = RigidBodyBuilder::dynamic().translation(Vector::new(0.0, 1.1, 5.0)).linvel(Vector::X * 6.0);
    let shape = bind(ColliderBuilder::cuboid(1.0, 0.1, 1.0).mass(20.0), world.collider("Crate").unwrap());
    let (_, handle) = physics.insert(body, shape);

    let mut frame = FrameLoop::new(1);
    let mut strengths = Vec::new();
    let mut actions = Vec::new();
    for _ in 0..300 {
        physics.step();
        let touching = collisions(&world, &physics.narrow_phase, &physics.bodies, &physics.colliders, knock);
        let touching: Vec<_> = touching.map(|collision| collision.scrape(scrape)).collect();
        frame.begin(physics.integration_parameters.dt);
        frame.resolve(&world, Contacts::new().collisions(&touching));
        strengths.extend(frame.commands().events().iter().map(|event| event.strength));
        for command in frame.commands().scrapes() {
            assert!(command.bodies.contains(&body_number(&physics.colliders, handle)));
            actions.push(command.action);
        }
    }
    // A fall of 1 m ends at 4.4 m/s.
    assert!(strengths.len() == 2 && (3.5..5.5).contains(&strengths[0]), "{strengths:?}");
    actions.dedup();
    assert_eq!(actions, [LoopAction::Start, LoopAction::Change, LoopAction::Stop]);
}

#[test]
fn a_crate_that_rests_in_a_world_of_centimetres_strikes_no_blow() {
    let floor = b"o Floor\nv -900 0 -900\nv -900 0 900\nv 900 0 900\nv 900 0 -900\nf 1 2 3 4\n";
    let world = world(&format!("world.units_per_metre = 100\n{CONFIG}"), &[("floor.obj", floor)]);
    let mut physics = physics_of(&world);
    physics.gravity *= 100.0;
    physics.integration_parameters.length_unit = 100.0;
    let body = RigidBodyBuilder::dynamic().translation(Vector::new(0.0, 10.0, 500.0));
    physics.insert(body, bind(ColliderBuilder::cuboid(100.0, 10.0, 100.0), world.collider("Crate").unwrap()));
    for _ in 0..5 {
        physics.step();
    }
    let touching = collisions(&world, &physics.narrow_phase, &physics.bodies, &physics.colliders, None);
    assert_eq!(touching.map(|collision| collision.strength).collect::<Vec<_>>(), [0.0]);
}
