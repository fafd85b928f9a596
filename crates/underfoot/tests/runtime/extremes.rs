//! Levels with numbers near the ends of single precision.

use underfoot::{ErrorKind, Hit, World};
use underfoot_bake::{Builder, Material, Mesh, Node, Scene, Vertices};

use crate::agreement::agreed;
use crate::yard::{self, RULES};

const PLANKS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [4.0, 0.0, 0.0]];

/// One mesh of these triangles: the first is planks, and the others slate.
fn world_of(triangles: &[[[f32; 3]; 3]]) -> World {
    let mut scene = Scene::new();
    let [planks, slate] = [Material::new("planks"), Material::new("slate").tag("stone")].map(|m| scene.add_material(m));
    let faces =
        (0..triangles.len() as u32).map(|at| ([0, 1, 2].map(|i| 3 * at + i), if at == 0 { planks } else { slate }));
    let mesh = scene.add_mesh(Mesh::from_triangles(Vertices::new(triangles.concat()), faces));
    scene.add_node(Node::new("Floor").mesh(mesh));
    World::new(yard::baked(Builder::from_toml(RULES).scene("floor", scene)))
}

#[test]
fn a_triangle_too_far_away_to_measure_does_not_hide_a_near_one() {
    for far in [1e20, 1e30, -1e30] {
        let stray = [[far, 0.0, -far], [-far, 0.0, -far], [0.0, far, far]];
        let world = world_of(&[PLANKS, stray, stray]);
        let floor = world.collider("Floor").unwrap();
        for height in [0.0, 0.5, 1e4] {
            assert_eq!(yard::says(&world, [1.0, height, 1.0], floor), "wood by material", "{far} {height}");
        }
        assert_eq!(yard::says(&world, [1.0, 0.5, 1.0], None), "wood by material", "{far}");
    }
}

#[test]
fn batches_equal_single_hits_among_triangles_too_large_to_measure() {
    let size = 4e19;
    let triangles: Vec<_> =
        (0..20).map(|at| PLANKS.map(|[x, _, z]| [x * size, (at * 7 % 20) as f32 * size, z * size])).collect();
    let world = world_of(&triangles);
    let floor = world.collider("Floor").unwrap();
    agreed(&world, &(0..40).map(|at| Hit::at([size, at as f32 * size / 2.0, size]).on(floor)).collect::<Vec<_>>());
}

#[test]
fn the_greatest_friction_and_grip_give_a_finite_answer_and_greater_ones_are_refused() {
    let rules = |number| format!("{RULES}\nsurface.glue = {{ friction = {number}, grip.tyre = {number} }}");
    let mut world = World::new(yard::baked(Builder::from_toml(rules(1e9))));
    let (glue, tyre) = (world.surface("glue").unwrap(), world.impact("tyre").unwrap());
    let hit = Hit::at([0.0; 3]).on(world.add_collider("Trap", glue).unwrap()).impact(tyre);
    let (answer, blend) = yard::ask(&world, hit);
    assert_eq!((answer.friction, blend.friction()), (1e18, 1e18));

    assert_eq!(world.set_friction(glue, 3e38).unwrap_err().kind(), ErrorKind::InvalidArgument);
    let refused = Builder::from_toml(rules(2e9)).bake().unwrap_err();
    let messages: Vec<_> = refused.diagnostics().iter().map(|error| error.message()).collect();
    assert!(messages.len() == 2 && messages.iter().all(|text| text.contains("at most 1000000000")), "{refused}");
}
