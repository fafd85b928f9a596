//! Edits to rules and to the ground show in the very next query: bindings, responses, conditions, volumes and paint.

use underfoot::{ErrorKind, Hit, SurfaceId, Volume, World};
use underfoot_bake::Builder;

use crate::yard::{self, LAWN, OAK, PLANKS, SLATE, ask, says};

#[test]
fn materials_can_be_bound_unbound_and_reset() {
    let mut world = yard::world();
    let both = |world: &World| [PLANKS, SLATE].map(|position| says(world, position, world.collider("Floor").unwrap()));
    assert_eq!(world.bind_material("til*", world.surface("ice").unwrap()), Ok(1));
    assert_eq!(both(&world), ["wood by material", "ice by material"]);
    assert_eq!(world.bind_material("*", None), Ok(2));
    assert_eq!(both(&world), ["dirt by fallback", "stone by texture"]);
    world.reset_bindings();
    assert_eq!(both(&world), ["wood by material", "stone by texture"]);
}

#[test]
fn binding_a_texture_reaches_meshes_layers_and_trees() {
    let mut world = yard::world();
    let all = |world: &World| [SLATE, LAWN, OAK].map(|position| says(world, position, None));
    let [ice, mud] = ["ice", "mud"].map(|name| world.surface(name).unwrap());
    assert_eq!(world.bind_texture("art/slate.png", ice), Ok(1));
    world.bind_texture("lawn", mud).unwrap();
    world.bind_texture("bark", None).unwrap();
    assert_eq!(all(&world), ["ice by texture", "mud by terrain", "mud by terrain"]);
    world.bind_texture("bark.png", ice).unwrap();
    world.bind_texture("lawn", None).unwrap();
    assert_eq!(all(&world), ["ice by texture", "dirt by fallback", "ice by tree"]);
}

#[test]
fn a_new_friction_reaches_heirs_grips_and_blends() {
    let mut world = yard::world();
    let (dirt, hit) = (world.surface("dirt").unwrap(), Hit::at(LAWN).impact(world.impact("tyre").unwrap()));
    for (friction, expected) in [(Some(3.0), 1.5), (None, 0.375)] {
        world.set_friction(dirt, friction).unwrap();
        let (answer, blend) = ask(&world, hit);
        assert_eq!([answer.friction, blend.friction()], [expected; 2]);
    }
    for friction in [-1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(world.set_friction(dirt, friction).unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
    assert_eq!(world.set_friction(SurfaceId::from_bits(999), 1.0).unwrap_err().kind(), ErrorKind::Stale);
}

#[test]
fn a_new_effect_reaches_the_heirs_of_its_surface_and_impact() {
    let mut world = yard::world();
    let (dirt, foot) = (world.surface("dirt").unwrap(), world.impact("foot").unwrap());
    let [thud, knock, splash] = ["thud", "knock", "splash"].map(|name| world.effect(name).ok());
    let hoof = world.impact("hoof").unwrap();
    let effects = |world: &World| [LAWN, PLANKS, SLATE].map(|at| ask(world, Hit::at(at).impact(hoof)).0.effect);
    world.set_effect(dirt, foot, splash).unwrap();
    assert_eq!(effects(&world), [splash, knock, splash]);
    world.set_effect(dirt, foot, None).unwrap();
    assert_eq!(effects(&world), [None, knock, None]);
    world.reset_effect(dirt, foot).unwrap();
    assert_eq!(effects(&world), [thud, knock, thud]);
}

#[test]
fn the_first_condition_that_is_on_swaps_once_and_not_under_shelter() {
    let mut world = yard::world();
    let [rain, frost] = ["rain", "frost"].map(|name| world.condition(name).unwrap());
    let all = |world: &World| [LAWN, PLANKS, [21.0, 3.0, 11.0]].map(|position| says(world, position, None));
    world.set_condition(frost, true).unwrap();
    assert_eq!(all(&world), ["ice by terrain", "ice by material", "wood by material"]);
    world.set_condition(rain, true).unwrap();
    assert_eq!(all(&world), ["mud by terrain", "ice by material", "wood by material"]);
    world.set_condition(frost, false).unwrap();
    world.set_condition(rain, false).unwrap();
    assert_eq!(all(&world), ["grass by terrain", "wood by material", "wood by material"]);
}

#[test]
fn volumes_come_and_go_and_the_newest_comes_first() {
    let mut world = yard::world();
    let [ice, mud, wood] = ["ice", "mud", "wood"].map(|name| world.surface(name).unwrap());
    let both = |world: &World| [PLANKS, SLATE].map(|position| says(world, position, None));
    let quarter_turn = [0.0, 1.0, 0.0, 1.0];
    let beam = Volume::cuboid(mud, [12.0, 3.0, 11.0], [0.5, 0.5, 3.0]).rotated(quarter_turn).replacing([wood]);
    let beam = world.add_volume(&beam).unwrap();
    assert_eq!(both(&world), ["mud by volume", "stone by texture"]);
    let ball = world.add_volume(&Volume::sphere(ice, PLANKS, 2.5)).unwrap();
    assert_eq!(both(&world), ["ice by volume"; 2]);
    world.remove_patch(ball).unwrap();
    world.remove_patch(beam).unwrap();
    assert_eq!(both(&world), ["wood by material", "stone by texture"]);
    assert_eq!(world.remove_patch(ball).unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!(world.add_volume(&Volume::sphere(ice, LAWN, -1.0)).unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn each_of_a_stack_of_selective_volumes_sees_what_those_after_it_leave() {
    // Among many others a stack is searched, and alone it is gone through in order.
    for bystanders in [0, 500] {
        let mut world = yard::world();
        let cycle = ["wood", "ice", "mud"].map(|name| world.surface(name).unwrap());
        let dirt = world.surface("dirt").unwrap();
        for _ in 0..bystanders {
            world.add_volume(&Volume::sphere(dirt, OAK, 0.1)).unwrap();
        }
        for step in 0..20 {
            let [under, next] = [cycle[step % 3], cycle[(step + 1) % 3]];
            world.add_volume(&Volume::sphere(next, PLANKS, 1.0).replacing([under])).unwrap();
            world.add_volume(&Volume::sphere(dirt, PLANKS, 1.0).replacing([under])).unwrap();
            assert_eq!(says(&world, PLANKS, None), format!("{} by volume", world.surface_info(next).name()));
        }
    }
}

#[test]
fn volumes_and_paint_of_any_size_and_distance_hold_their_centres() {
    let mut world = yard::world();
    let (ice, lawn) = (world.surface("ice").unwrap(), world.collider("Lawn").unwrap());
    let bystander = Volume::sphere(world.surface("mud").unwrap(), OAK, 1.0);
    for round in 0..2 {
        for radius in [0.0, 1e-30, 0.01, 1e6, 1e25, f32::MAX] {
            for center in [LAWN, [100_000.3, 0.0, -70_000.7], [1e30, 0.0, -1e30]] {
                let volume = world.add_volume(&Volume::sphere(ice, center, radius)).unwrap();
                assert_eq!(says(&world, center, lawn), "ice by volume", "{radius} at {center:?}");
                assert!(round == 0 || says(&world, OAK, lawn).ends_with("volume"), "{radius} at {center:?}");
                world.remove_patch(volume).unwrap();
                let paint = world.paint(lawn, center, radius, ice).unwrap();
                assert_eq!(says(&world, center, lawn), "ice by terrain", "{radius} at {center:?}");
                world.remove_patch(paint).unwrap();
            }
        }
        world.add_volume(&bystander).unwrap();
    }
}

#[test]
fn paint_lies_over_layers_and_older_paint_and_under_trees_and_overlays() {
    let mut world = yard::world();
    let [lawn, floor] = ["Lawn", "Floor"].map(|name| world.collider(name).unwrap());
    let [ice, mud] = ["ice", "mud"].map(|name| world.surface(name).unwrap());
    world.paint(lawn, LAWN, 100.0, mud).unwrap();
    let spot = world.paint(lawn, LAWN, 0.25, ice).unwrap();
    assert_eq!(says(&world, [30.24, 0.0, 40.0], lawn), "ice by terrain");
    assert_eq!(says(&world, [30.2, 0.0, 40.2], None), "mud by terrain");
    assert_eq!(ask(&world, Hit::at(LAWN)).1.iter().collect::<Vec<_>>(), [(ice, 1.0)]);
    assert_eq!(says(&world, OAK, lawn), "wood by tree");
    assert_eq!(says(&world, [41.0, 0.0, 11.0], lawn), "chalk by overlay");
    assert_eq!(says(&world, PLANKS, floor), "wood by material");
    world.remove_patch(spot).unwrap();
    world.set_condition(world.condition("frost").unwrap(), true).unwrap();
    assert_eq!(says(&world, [30.2, 0.0, 40.2], lawn), "ice by terrain");
    assert_eq!(world.paint(floor, PLANKS, 1.0, ice).unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn a_game_that_bakes_no_geometry_classifies_its_own_objects() {
    let mut world = World::new(yard::baked(Builder::from_toml(yard::RULES)));
    let [wood, stone, ice] = ["wood", "stone", "ice"].map(|name| world.surface(name).ok());
    assert_eq!(world.classify(Some("ice"), Some("planks"), Some("slate.png")), ice);
    assert_eq!(world.classify(Some("Timber"), None, Some("slate.png")), wood);
    assert_eq!(world.classify(Some("timber"), Some("Plank_02.001"), Some("slate.png")), wood);
    assert_eq!(world.classify(None, Some("tiles"), Some(r"C:\art\Slate.PNG")), stone);
    assert_eq!(world.classify(None, Some("tiles"), None), None);
    world.bind_material("tiles", ice).unwrap();
    assert_eq!(world.classify(None, Some("tiles"), Some("slate.png")), ice);

    let [door, ghost] = [wood, None].map(|surface| world.add_collider("Door", surface).unwrap());
    assert_eq!([door, ghost].map(|collider| says(&world, LAWN, collider)), ["wood by tag", "dirt by fallback"]);
    assert_eq!(ask(&world, Hit::at(LAWN).on(door)).0.effect, world.effect("knock").ok());
    assert_eq!(world.collider("Door"), Ok(door));
    world.set_surface(ghost, stone).unwrap();
    world.set_condition(world.condition("frost").unwrap(), true).unwrap();
    assert_eq!([door, ghost].map(|collider| says(&world, LAWN, collider)), ["ice by tag", "stone by override"]);
}
