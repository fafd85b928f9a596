//! What a wide wheel takes its grip from, when an engine says which collider it is on.

use underfoot::frame::{Contacts, VehicleSettings, WheelContact};
use underfoot::{Cast, Collider, Hit, Transform, World};
use underfoot_bake::{Builder, Mesh, Node, Scene, Vertices};

use crate::level::*;
use crate::park::frame_with;

/// Squares of 2 m. `Road` meets `Rink` at x = 0, and `Hull` is a proxy for the road. The others lie out of the way.
fn road_and_rink() -> World {
    let rules = r#"
        fallback.surface = "asphalt"
        surface = { asphalt = {}, ice = { friction = 0.1 }, rubber = { friction = 2 } }
        object = [
            { name = "Road", surface = "asphalt" }, { name = "Rink", surface = "ice" },
            { name = "Tyre", surface = "rubber" }, { name = "Slab", surface = "asphalt" },
            { name = "Pane", surface = "asphalt", hidden = true }, { name = "Frame", surfaces_from = ["Pane"] },
            { name = "Hull", surfaces_from = ["Road"] }, { name = "Floor", surfaces_from = ["Road", "Rink"] },
        ]
    "#;
    let mut scene = Scene::new();
    let corners = Vertices::new([[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [2.0, 0.0, 2.0], [2.0, 0.0, 0.0]]);
    let square = scene.add_mesh(Mesh::from_triangles(corners, [([0, 1, 2], None), ([0, 2, 3], None)]));
    for (name, position) in [
        ("Road", [-2.0, 0.0, 0.0]),
        ("Rink", [0.0, 0.0, 0.0]),
        ("Hull", [-2.0, 0.0, 0.0]),
        ("Floor", [-1.0, 0.0, 0.0]),
        ("Pane", [-1.0, 0.05, 0.0]),
        ("Frame", [-1.0, 0.05, 0.0]),
        ("Tyre", [50.0, 0.0, 0.0]),
        ("Slab", [60.0, 0.0, 0.0]),
    ] {
        scene.add_node(Node::new(name).mesh(square).position(position));
    }
    World::new(baked(Builder::from_toml(rules).scene("level", scene)))
}

/// The friction, in hundredths, of a tyre whose five points are 0.1 apart along x.
fn grip(world: &World, collider: Collider, x: f32, y: f32) -> i32 {
    let (mut frame, car) = frame_with(VehicleSettings::new(1).width(0.5));
    let contact = WheelContact::new(car.wheel(0), Hit::at([x, y, 1.0]).on(collider)).axle([1.0, 0.0, 0.0]);
    run(&mut frame, world, Contacts::new().all_wheels(&[contact]));
    (frame.fleet.wheels(car)[0].friction() * 100.0).round() as i32
}

#[test]
fn a_tread_on_a_mesh_or_its_proxy_reaches_the_mesh_beside_it() {
    let world = road_and_rink();
    for name in ["Road", "Hull"] {
        assert_eq!(grip(&world, world.collider(name).unwrap(), -0.05, 0.0), 64, "{name}");
    }
}

#[test]
fn a_wheel_on_a_plain_or_hidden_collider_takes_no_grip_from_the_ground_under_that() {
    let mut world = road_and_rink();
    let plate = world.add_collider("Plate", world.surface("asphalt").unwrap()).unwrap();
    assert_eq!(grip(&world, plate, 0.15, 0.05), 100);
    for name in ["Pane", "Frame"] {
        assert_eq!(grip(&world, world.collider(name).unwrap(), 0.15, 0.05), 100, "{name}");
    }
}

#[test]
fn a_wheel_on_a_proxy_with_an_override_takes_no_grip_from_its_targets() {
    let mut world = road_and_rink();
    let floor = world.collider("Floor").unwrap();
    assert_eq!(grip(&world, floor, -0.05, 0.0), 64);
    world.set_surface(floor, world.surface("asphalt").unwrap()).unwrap();
    assert_eq!(grip(&world, floor, -0.05, 0.0), 100);
}

#[test]
fn a_tread_passes_through_moved_and_spawned_meshes_to_the_ground_that_it_is_on() {
    let over_the_tread = Transform::at([-0.2, 0.005, 0.0]);
    for is_spawned in [false, true] {
        let mut world = road_and_rink();
        let tyre = world.collider("Tyre").unwrap();
        if is_spawned {
            world.spawn(tyre, over_the_tread).unwrap();
        } else {
            world.set_transform(tyre, over_the_tread).unwrap();
        }
        for name in ["Road", "Hull"] {
            assert_eq!(grip(&world, world.collider(name).unwrap(), -0.05, 0.0), 64, "{name}");
        }
        let (answer, _) = world.answer_cast(Cast::at([-0.05, 0.1, 1.0]));
        assert_eq!(answer.surface, world.surface("rubber").unwrap());
    }
}

#[test]
fn a_tread_on_a_spawned_mesh_feels_that_alone_even_at_a_seam_just_over_ice() {
    let mut world = road_and_rink();
    let slab = world.collider("Slab").unwrap();
    let [own, _] = [-1.0, 1.0].map(|x| world.spawn(slab, Transform::at([x, 0.002, 0.0])).unwrap());
    world.set_transform(world.collider("Tyre").unwrap(), Transform::at([0.8, 0.007, 0.0])).unwrap();
    assert_eq!(grip(&world, own, 0.95, 0.002), 100);

    // Two of the five points are on this patch.
    let patch = underfoot::Volume::cuboid(world.surface("ice").unwrap(), [0.6, 0.0, 1.0], [0.2, 1.0, 1.0]);
    world.add_volume(&patch).unwrap();
    assert_eq!(grip(&world, own, 0.45, 0.002), 64);
}
