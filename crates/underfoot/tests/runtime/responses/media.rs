use underfoot::{Answers, Cast, Casts, Hit, Source, Transform, Volume, World};
use underfoot_bake::Builder;

use super::{RULES, answer, effect_name, pack_of, set_amount, world};
use crate::yard::{baked, scene};

/// As in `water 0.5`.
#[track_caller]
fn medium(world: &World, hit: Hit) -> String {
    let found = answer(world, hit);
    format!("{} {:.3}", found.medium.map_or("none", |medium| world.surface_info(medium).name()), found.depth)
}

#[test]
fn a_hit_is_in_the_highest_mesh_that_is_over_it_within_its_reach_and_has_a_surface_there() {
    let world = world();
    let expected = [
        ([11.0, 0.0, 10.5], "water 1.000"),
        ([11.0, 1.0, 10.5], "water 0.000"),
        ([11.0, 1.01, 10.5], "none 0.000"),
        ([11.0, -1.0, 10.5], "water 2.000"),
        ([11.0, -1.01, 10.5], "none 0.000"),
        ([13.0, 0.0, 10.5], "none 0.000"),
        ([21.5, -0.5, 10.5], "oil 1.750"),
        ([21.5, -0.875, 10.5], "water 1.875"),
    ];
    for (position, wanted) in expected {
        assert_eq!(medium(&world, Hit::at(position)), wanted, "{position:?}");
    }
}

#[test]
fn the_ground_keeps_its_surface_and_friction_and_is_muffled_from_a_depth() {
    let world = world();
    let lawn = world.collider("Lawn_0_0").unwrap();
    let at = |height: f32| {
        let found = answer(&world, Hit::at([11.0, height, 10.5]).on(lawn));
        assert_eq!(
            (found.surface, found.source, found.friction),
            (world.surface("grass").unwrap(), Source::Terrain, 0.75)
        );
        (effect_name(&world, found.effect), found.decals, effect_name(&world, found.medium_effect))
    };
    assert_eq!(at(0.75), ("step", true, "splash"));
    assert_eq!(at(0.5), ("step", true, "splash/wading"));
    assert_eq!(at(0.25), ("-", false, "splash/wading"));
    let in_oil = answer(&world, Hit::at([24.5, 0.0, 10.5]));
    assert_eq!((in_oil.depth, effect_name(&world, in_oil.effect)), (1.25, "step"));
}

#[test]
fn a_medium_takes_no_effect_from_the_fallback_surface() {
    let world = world();
    let knock = Hit::at([11.0, 0.0, 10.5]).impact(world.impact("knock").unwrap());
    assert_eq!((medium(&world, knock).as_str(), answer(&world, knock).medium_effect), ("water 1.000", None));
}

#[test]
fn volumes_come_before_meshes_and_count_over_the_ground_that_they_list_whatever_the_weather() {
    let mut world = world();
    set_amount(&mut world, "rain", 1.0);
    assert_eq!(medium(&world, Hit::at([11.0, 0.0, 11.75])), "reeds 0.500");
    let on_wood = |position| Hit::at(position).on(world.collider("Jetty").unwrap());
    assert_eq!(medium(&world, on_wood([10.625, 0.0, 12.0])), "oil 0.500");
    assert_eq!(medium(&world, on_wood([10.125, 0.0, 11.75])), "water 1.000");
}

#[test]
fn depth_in_a_turned_box_is_to_where_the_vertical_leaves_it() {
    let world = world();
    assert_eq!(medium(&world, Hit::at([5.0, 0.0, 25.0])), "reeds 1.414");
    assert_eq!(medium(&world, Hit::at([4.0, 0.0, 25.0])), "reeds 0.414");
}

#[test]
fn a_sheltered_collider_and_an_invalid_hit_are_in_no_medium() {
    let mut world = world();
    for name in ["Hold", "Hull"] {
        assert_eq!(medium(&world, Hit::at([20.5, 0.25, 11.0]).on(world.collider(name).unwrap())), "none 0.000");
    }
    let gone = world.collider("Kite").unwrap();
    world.remove_collider(gone).unwrap();
    assert_eq!(medium(&world, Hit::at([11.0, 0.0, 10.5]).on(gone)), "none 0.000");
}

#[test]
fn a_medium_mesh_is_not_solid_and_a_hit_that_names_it_is_not_in_it() {
    let world = world();
    let pool = world.collider("Pool").unwrap();
    let (_, contact) = world.answer_cast(Cast::at([24.5, 2.0, 11.0]).along([0.0, -3.0, 0.0]));
    assert_eq!(contact.unwrap().distance, 2.0);
    let on_pool = Hit::at([24.5, 1.25, 11.0]).on(pool);
    assert_eq!(answer(&world, on_pool).surface, world.surface("oil").unwrap());
    assert_eq!(medium(&world, on_pool), "none 0.000");
}

#[test]
fn a_miss_has_the_medium_of_its_end() {
    let world = world();
    let (swimming, contact) = world.answer_cast(Cast::at([11.0, 1.25, 10.5]).along([0.0, -0.75, 0.0]));
    assert_eq!((swimming.source, contact, swimming.depth, swimming.effect), (Source::Miss, None, 0.5, None));
    assert_eq!(effect_name(&world, swimming.medium_effect), "splash/wading");
}

#[test]
fn a_miss_is_in_no_volume_that_asks_for_a_ground() {
    let mut world = world();
    let [reeds, oil] = ["reeds", "oil"].map(|name| world.surface(name).unwrap());
    let in_the_air = [100.0, 50.0, 100.0];
    world.add_volume(&Volume::sphere(oil, in_the_air, 9.0).medium()).unwrap();
    world.add_volume(&Volume::sphere(reeds, in_the_air, 9.0).medium().replacing(world.surfaces())).unwrap();
    let cast = Cast::at(in_the_air);
    let mut answers = Answers::new();
    world.cast(&[cast; 9].into_iter().collect::<Casts>(), &mut answers);
    for found in [world.answer_cast(cast).0, answers.get(8).unwrap()] {
        assert_eq!((found.source, found.medium), (Source::Miss, Some(oil)));
    }
}

#[test]
fn media_move_are_spawned_and_are_added_and_last_through_a_reload() {
    let mut world = world();
    let pool = world.collider("Pool").unwrap();
    world.set_transform(pool, Transform::at([50.0, 0.5, 20.0])).unwrap();
    let tub = world.spawn(world.collider("Tub").unwrap(), Transform::at([30.0, 0.25, 2.0])).unwrap();
    let flood = Volume::cuboid(world.surface("reeds").unwrap(), [11.0, 0.0, 10.0], [1.0, 6.0, 2.0]).medium();
    let flood = world.add_volume(&flood).unwrap();
    let pack = world.packs().next().unwrap().0;
    assert_eq!(world.reload(pack, pack_of(RULES)).unwrap(), []);

    assert_eq!(medium(&world, Hit::at([24.5, 0.0, 11.0])), "none 0.000");
    assert_eq!(medium(&world, Hit::at([51.0, 0.0, 21.0])), "oil 0.500");
    assert_eq!(medium(&world, Hit::at([31.0, 0.0, 3.0])), "water 0.250");
    assert_eq!(medium(&world, Hit::at([1.0, -0.5, 1.0])), "none 0.000", "a template is nowhere");
    assert_eq!(medium(&world, Hit::at([11.0, 0.0, 10.5])), "reeds 3.000");
    world.remove_patch(flood).unwrap();
    world.remove_collider(tub).unwrap();
    assert_eq!(medium(&world, Hit::at([11.0, 0.0, 10.5])), "water 1.000");
    assert_eq!(medium(&world, Hit::at([31.0, 0.0, 3.0])), "none 0.000");
}

#[test]
fn one_packs_sea_lies_over_the_ground_of_another_until_it_is_unloaded() {
    let mut world = world();
    let rules = "fallback.surface = 'dirt'\nsurface = { dirt = {}, brine.materials = ['brine'] }\nobject = { name = 'Sea', medium = 9 }";
    let sea = baked(Builder::from_toml(rules).scene("sea", scene(&[("Sea", 10.0, 4.0)], "brine", 10.0)));
    let (sea, _) = world.load(sea).unwrap();
    assert_eq!(medium(&world, Hit::at([11.0, 0.0, 10.5])), "brine 4.000");
    world.unload(sea).unwrap();
    assert_eq!(medium(&world, Hit::at([11.0, 0.0, 10.5])), "water 1.000");
}

#[test]
fn paint_crosses_from_one_tile_to_the_next_and_not_onto_another_terrain() {
    let mut world = world();
    let rules = "fallback.surface = 'dirt'\nsurface.dirt = {}\nterrain = { name = 'Cave', position = [32, -9, 0], size = [32, 0, 32] }";
    world.load(baked(Builder::from_toml(rules))).unwrap();
    let [ice, grass, dirt] = ["ice", "grass", "dirt"].map(|name| world.surface(name).unwrap());
    world.paint(world.collider("Lawn_0_0").unwrap(), [31.0, 0.0, 5.0], 3.0, ice).unwrap();
    let surfaces = [[31.0, 0.0, 5.0], [33.5, 0.0, 5.0], [34.5, 0.0, 5.0], [33.5, -9.0, 5.0]];
    assert_eq!(surfaces.map(|position| answer(&world, Hit::at(position)).surface), [ice, ice, grass, dirt]);
}
