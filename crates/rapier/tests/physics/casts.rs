//! Underfoot's own casts, from Rapier's rays and bodies.

use std::collections::HashMap;
use std::path::Path;

use rapier3d::prelude::*;
use underfoot::internal::CAST_COLUMN_NAMES;
use underfoot::{Answers, Casts, Contact, NO_TRIANGLE, Source, Transform};
use underfoot_rapier::{bind, body_cast, ray_cast, tread_cast};

use crate::command::{VALLEY, bake, rink, underfoot};
use crate::geometry::{cast, physics_of};

fn assert_is_printed(contact: &Contact, row: &HashMap<String, String>) {
    let numbers = |headings: &[&str]| headings.iter().map(|&name| row[name].parse().unwrap()).collect::<Vec<f32>>();
    for &column in CAST_COLUMN_NAMES {
        match column {
            "points" => assert_eq!(numbers(&["hit_x", "hit_y", "hit_z"]), contact.point),
            "normals" => assert_eq!(numbers(&["normal_x", "normal_y", "normal_z"]), contact.normal),
            "distances" => assert_eq!(numbers(&["distance"]), [contact.distance]),
            "triangles" => assert_eq!(row["triangle"].parse().unwrap_or(NO_TRIANGLE), contact.triangle),
            "fronts" => assert_eq!(row["front"], contact.front.to_string()),
            _ => panic!("nothing compares a cast's {column}"),
        }
    }
}

#[test]
fn casts_along_rays_get_the_answers_of_the_query_command() {
    let folder = tempfile::tempdir().unwrap();
    let (pack, asked) = (folder.path().join("valley.ufp"), folder.path().join("casts.csv"));
    let world = bake(&Path::new(VALLEY).join("surfaces.toml"), &pack);
    let directions = [-Vector::Y, Vector::new(0.5, -1.0, 0.25), Vector::new(2.0, 0.0, 0.5)];
    let origin = |at: usize| Vector::new(100.13 + (at / 40) as f32 * 2.1, 7.0, 130.21 + (at % 40) as f32 * 1.1);
    let rays: Vec<_> = (0..1600).map(|at| Ray::new(origin(at), directions[at % 3])).collect();
    let lines = rays.iter().map(|ray| {
        let ([x, y, z], [dx, dy, dz]) = (ray.origin.to_array(), (ray.dir * 4.0).to_array());
        format!("{x},{y},{z},{dx},{dy},{dz}\n")
    });
    std::fs::write(&asked, format!("x,y,z,dx,dy,dz\n{}", lines.collect::<String>())).unwrap();
    let printed = underfoot(&[&"query", &pack, &asked, &"--cast"]);

    let mut answers = Answers::new();
    world.cast(&rays.iter().map(|ray| ray_cast(ray, 4.0)).collect::<Casts>(), &mut answers);
    assert!([Source::Miss, Source::Terrain, Source::Material].iter().all(|source| answers.sources().contains(source)));
    assert_eq!(printed.lines().count(), rays.len() + 1);
    for (index, row) in csv::Reader::from_reader(printed.as_bytes()).deserialize().enumerate() {
        let row: HashMap<String, String> = row.unwrap();
        assert_eq!(row["surface"], world.surface_info(answers.surfaces()[index]).name());
        assert_eq!(row["source"], answers.sources()[index].name());
        if let Some(contact) = answers.contact(index) {
            assert_is_printed(&contact, &row);
        }
    }
}

#[test]
fn a_ray_with_no_end_meets_what_rapier_does() {
    let world = rink();
    let ray = Ray::new(Vector::new(3.0, 9.0, -20.0), Vector::new(1.0, -2.0, 0.5));
    let (hit, found) = cast(&physics_of(&world), ray.origin, ray.dir).unwrap();
    for max_toi in [500.0, f32::MAX, f32::INFINITY] {
        let (answer, contact) = world.answer_cast(ray_cast(&ray, max_toi));
        let contact = contact.unwrap();
        assert_eq!((answer, contact.triangle), (world.answer(hit), found.subshape));
        assert!(Vector::from(contact.point).distance(hit.position().into()) < 1e-3, "{contact:?}");
    }
}

#[test]
fn a_bodys_cast_turns_with_it_and_passes_through_its_own_mesh() {
    let mut world = rink();
    let floor = world.collider("Rink").unwrap();
    let own = world.spawn(floor, Transform::new([0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0], [0.01; 3])).unwrap();
    let mut physics = PhysicsWorld::default();
    let on_its_side = Vector::Z * std::f32::consts::FRAC_PI_2;
    let body = RigidBodyBuilder::dynamic().translation(Vector::Y).rotation(on_its_side);
    let aerial = ColliderBuilder::ball(0.1).translation(Vector::Z * 2.0);
    let (body, _) = physics.insert(body, bind(aerial, world.add_collider("Aerial", None).unwrap()));
    physics.colliders.insert_with_parent(bind(ColliderBuilder::ball(0.5), own), body, &mut physics.bodies);

    let cast = body_cast(&physics.bodies[body], &physics.colliders, Vector::X, Vector::X * -3.0);
    assert_eq!(world.answer_cast(cast.skip(None)).0.collider, Some(own));
    let (answer, contact) = world.answer_cast(cast);
    assert_eq!(answer.collider, Some(floor));
    assert!((contact.unwrap().distance - 2.0).abs() < 1e-4);

    let crossed: Vec<_> = world.crossings(cast.skip(None)).map(|(answer, _)| answer.collider).collect();
    assert_eq!(crossed, [Some(own), Some(floor)]);
    let tyre = tread_cast(&physics.bodies[body], &physics.colliders, Vector::X, Vector::X * -3.0, Vector::Y * 0.3);
    assert!(Vector::from(tyre.width()).distance(Vector::X * -0.3) < 1e-6);
    assert_eq!(world.answer_cast(tyre).0.collider, Some(floor));
}
