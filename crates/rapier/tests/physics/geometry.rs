//! Colliders from packs, and the rays that hit them.

use std::collections::BTreeSet;
use std::path::Path;

use rapier3d::parry::query::PointQuery;
use rapier3d::prelude::*;
use underfoot::{Hit, Transform, World};
use underfoot_rapier::{
    SurfaceFriction, bind, bound, collider, level, ray_hit, set_user_data, user_data, with_user_data,
};

use crate::command::{VALLEY, bake, rink, underfoot, world};

pub fn physics_of(world: &World) -> PhysicsWorld {
    let mut physics = PhysicsWorld::default();
    for (_, builder) in level(world) {
        physics.colliders.insert(builder);
    }
    physics.step();
    physics
}

pub fn cast(physics: &PhysicsWorld, from: Vector, direction: Vector) -> Option<(Hit, RayIntersection)> {
    let ray = Ray::new(from, direction);
    let (handle, found) = physics.cast_ray_and_get_normal(&ray, 500.0, true, QueryFilter::default())?;
    Some((ray_hit(&physics.colliders[handle], &ray, &found), found))
}

#[test]
fn rays_over_the_valley_get_the_answers_of_the_query_command() {
    let folder = tempfile::tempdir().unwrap();
    let (pack, asked) = (folder.path().join("valley.ufp"), folder.path().join("hits.csv"));
    let world = bake(&Path::new(VALLEY).join("surfaces.toml"), &pack);
    let (physics, tyre) = (physics_of(&world), world.impact("tyre").unwrap());

    let mut listed = csv::Reader::from_path(Path::new(VALLEY).join("hits.csv")).unwrap();
    let listed = listed.records().map(|row| [2, 3, 4].map(|column| row.as_ref().unwrap()[column].parse().unwrap()));
    let grid = (0..6400).map(|at| [1.37 + (at % 80) as f32 * 3.19, 90.0, 1.73 + (at / 80) as f32 * 3.17]);
    let (mut rows, mut answers) = (String::from("collider,x,y,z,impact\n"), Vec::new());
    for from in listed.chain(grid) {
        let (hit, found) = cast(&physics, Vector::from(from) + Vector::Y * 0.3, -Vector::Y).unwrap();
        let (info, [x, y, z]) = (world.collider_info(hit.collider().unwrap()).unwrap(), hit.position());
        assert!(!info.is_overlay() && !info.is_template(), "{info:?}");
        if let Some(corners) = info.triangles().get(found.subshape as usize) {
            let [a, b, c] = corners.map(|corner| Vector::from(info.transform().apply(corner)));
            assert!(Triangle::new(a, b, c).distance_to_local_point(hit.position().into(), true) < 1e-3, "{hit:?}");
            assert_eq!(hit.triangle_number(), found.subshape);
        }
        rows += &format!("{},{x},{y},{z},tyre\n", info.name());
        answers.push(world.answer(hit.impact(tyre)));
    }
    std::fs::write(&asked, rows).unwrap();

    let printed = underfoot(&[&"query", &pack, &asked]);
    assert_eq!(printed.lines().count(), answers.len() + 1);
    for (line, answer) in printed.lines().skip(1).zip(&answers) {
        let surface = world.surface_info(answer.surface).name();
        let effect = answer.effect.map_or("", |effect| world.effect_info(effect).name());
        let fields: Vec<_> = line.split(',').collect();
        assert_eq!(fields[..4], [surface, answer.source.name(), effect, &answer.decals.to_string()]);
        assert!((fields[4].parse::<f32>().unwrap() - answer.friction).abs() < 1e-5, "{line}");
        assert!((fields[5].parse::<f32>().unwrap() - answer.rolling_resistance).abs() < 1e-5, "{line}");
    }
    let sources: BTreeSet<_> = answers.iter().map(|answer| answer.source.name()).collect();
    let expected = ["atlas", "mask", "material", "overlay", "tag", "terrain", "texture", "tree", "volume"];
    assert_eq!(sources, expected.into());
}

#[test]
fn a_height_field_passes_through_every_sample_whichever_axis_is_up() {
    for (name, up, size) in [("y", 1, "[20, 255, 60]"), ("z", 2, "[20, 60, 255]")] {
        let config = format!(
            r#"
            world.up = "{name}"
            fallback.surface = "dirt"
            surface.dirt = {{}}
            [[terrain]]
            name = "Hill"
            position = [5, 7, 9]
            size = {size}
            heightmap = "hill.r8"
            layers = [{{ surface = "dirt" }}]
            "#
        );
        let heights = [0, 1, 2, 4, 8, 3, 9, 5, 7];
        let physics = physics_of(&world(&config, &[("hill.r8", &heights)]));
        for (sample, height) in heights.into_iter().enumerate() {
            let mut from = Vector::new(5.0, 7.0, 9.0);
            let ground = from[up] + f32::from(height);
            from.x += [0.002, 10.001, 19.998][sample % 3];
            from[3 - up] += [0.001, 30.002, 59.997][sample / 3];
            from[up] = 100.0;
            let (hit, _) = cast(&physics, from, -Vector::AXES[up]).unwrap();
            assert!((hit.position()[up] - ground).abs() < 0.01, "{name} up, sample {sample}: {hit:?}");
        }
    }
}

#[test]
fn a_height_field_has_its_terrains_turn_and_holes() {
    for (name, up, size) in [("y", 1, "[20, 255, 60]"), ("z", 2, "[20, 60, 255]")] {
        let config = format!(
            "world.up = '{name}'
            fallback.surface = 'dirt'
            surface.dirt = {{}}
            terrain = [{{ name = 'Hill', size = {size}, turn = 40, heightmap = 'hill.r8', holes = 'holes.r8' }}]"
        );
        let holes = [255, 0, 255, 255, 255, 255, 255, 255, 0];
        let world = world(&config, &[("hill.r8", &[0, 2, 6, 8]), ("holes.r8", &holes)]);
        let physics = physics_of(&world);
        let hill = world.collider_info(world.collider("Hill").unwrap()).unwrap();
        for (cell, ground) in holes.into_iter().enumerate() {
            let fractions = [(cell % 3) as f64 + 0.3, (cell / 3) as f64 + 0.6].map(|steps| steps / 3.0);
            let point = Vector::from(hill.terrain_point(fractions).unwrap());
            let found = cast(&physics, point + Vector::AXES[up] * 20.0, -Vector::AXES[up]);
            let is_there = found.map(|(hit, _)| point.distance(hit.position().into()) < 0.01);
            assert_eq!(is_there, (ground != 0).then_some(true), "{name} up, cell {cell}");
        }
    }
}

#[test]
fn a_mirrored_and_sheared_instance_lies_where_the_pack_has_it() {
    let mut world = rink();
    let tilt = Transform::new([0.0; 3], Rotation::from_rotation_z(0.4), [1.0; 3]);
    let placed = Transform::new([0.0, 50.0, 0.0], Rotation::from_rotation_y(1.0), [-0.02, 0.05, 0.01]) * tilt;
    let instance = world.spawn(world.collider("Rink").unwrap(), placed).unwrap();
    let physics = physics_of(&world);
    for (local, surface) in [([150.0, 0.0, -170.0], "asphalt"), ([-120.0, 0.0, 180.0], "ice")] {
        let target = Vector::from(placed.apply(local));
        let (hit, _) = cast(&physics, target + Vector::Y, -Vector::Y).unwrap();
        assert!(target.distance(hit.position().into()) < 1e-3, "{hit:?}");
        assert_eq!(hit.collider(), Some(instance));
        assert_eq!(world.surface_info(world.answer(hit).surface).name(), surface);
    }
}

#[test]
fn a_hidden_node_is_no_part_of_the_level() {
    let mut world = rink();
    let floor = world.collider("Rink").unwrap();
    let car = world.spawn(floor, Transform::at([0.0, 9.0, 0.0])).unwrap();
    world.set_hidden(car, true).unwrap();
    assert_eq!(level(&world).map(|(handle, _)| handle).collect::<Vec<_>>(), [floor]);
}

#[test]
fn instances_at_one_scale_share_their_shape() {
    let mut world = rink();
    let original = world.collider("Rink").unwrap();
    for scale in [1.0, 2.0] {
        world.spawn(original, Transform::new([0.0, 9.0, 0.0], Rotation::from_rotation_y(0.7), [scale; 3])).unwrap();
    }
    let shapes: Vec<_> = level(&world).map(|(_, builder)| builder.shape.0).collect();
    assert!(std::sync::Arc::ptr_eq(&shapes[0], &shapes[1]));
    assert!(!std::sync::Arc::ptr_eq(&shapes[0], &shapes[2]));
}

#[test]
fn shapes_whose_parts_are_not_the_packs_triangles_give_no_triangle() {
    let world = rink();
    let handle = world.collider("Rink").unwrap();
    let corners = vec![Vector::new(-9.0, 0.0, -9.0), Vector::new(0.0, 0.0, 9.0), Vector::new(9.0, 0.0, -9.0)];
    let cleaned =
        ColliderBuilder::trimesh_with_flags(corners, vec![[0, 1, 2]], TriMeshFlags::DELETE_DEGENERATE_TRIANGLES);
    let compound = ColliderBuilder::compound(vec![(Pose::IDENTITY, SharedShape::ball(1.0))]);
    for builder in [cleaned.unwrap(), compound, ColliderBuilder::ball(1.0)] {
        let mut physics = PhysicsWorld::default();
        physics.colliders.insert(bind(builder, handle));
        physics.step();
        let (hit, _) = cast(&physics, Vector::Y * 5.0, -Vector::Y).unwrap();
        assert_eq!(hit, Hit::at(hit.position()).on(handle));
    }
}

#[test]
fn binding_keeps_the_games_own_user_data() {
    let mut world = rink();
    let plain = world.add_collider("Hitbox", None).unwrap();
    assert!(collider(&world, plain).is_none());
    let own = ColliderBuilder::ball(1.0).user_data(u64::MAX.into());
    assert_eq!(bound(&own.build()), None);
    let built = bind(own, plain).build();
    assert_eq!((bound(&built), built.user_data as u64), (Some(plain), u64::MAX));
}

#[test]
fn the_games_own_user_data_can_be_set_after_binding() {
    let world = rink();
    let (handle, builder) = level(&world).next().unwrap();
    let mut built = with_user_data(builder, u64::MAX).build();
    assert_eq!((bound(&built), user_data(&built)), (Some(handle), u64::MAX));
    set_user_data(&mut built, 7);
    assert_eq!((bound(&built), user_data(&built)), (Some(handle), 7));
}

#[test]
fn the_hooks_can_be_debugged() {
    assert!(format!("{:?}", SurfaceFriction::new(&rink())).contains("impact: None"));
}
