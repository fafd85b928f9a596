//! A save on a level that has been baked again, or whose tiles are others.

use underfoot::{ErrorKind, Notice, Pack, Transform, Volume, World};
use underfoot_bake::Builder;

use super::through_bytes;
use crate::yard::{self, LAWN, PLANKS, RULES, SLABS, SLATE, says};

#[test]
fn edits_follow_names_and_the_handles_that_the_game_has_looked_up_stay_valid() {
    let mut world = yard::world();
    let [floor, stripe, lawn, deck] = ["Floor", "Stripe", "Lawn", "Deck"].map(|name| world.collider(name).unwrap());
    let ice = world.surface("ice").unwrap();
    let instance = world.spawn(floor, Transform::at([0.0, 20.0, 0.0])).unwrap();
    let plain = world.add_collider("Barrel", ice).unwrap();
    let paint = world.paint(lawn, LAWN, 1.0, ice).unwrap();
    world.set_material_surface(floor, "tiles", ice).unwrap();
    world.set_transform(stripe, Transform::IDENTITY).unwrap();
    world.remove_collider(deck).unwrap();
    world.set_friction(ice, 9.0).unwrap();
    world.set_condition(world.condition("rain").unwrap(), true).unwrap();

    let slabs: Vec<_> = [("Porch", 0.0, 9.0)].into_iter().chain(SLABS.into_iter().rev()).collect();
    let mut later = World::new(yard::variant(&format!("surface.brick.materials = 'new'\n{RULES}"), &slabs, "new"));
    let [floor, lawn] = ["Floor", "Lawn"].map(|name| later.collider(name).unwrap());
    let restored = later.restore(&through_bytes(&world.save())).unwrap();
    assert_eq!(restored.notices(), []);
    assert_eq!([PLANKS, SLATE].map(|at| says(&later, at, floor)), ["brick by material", "ice by override"]);
    assert_eq!(later.friction(later.surface("ice").unwrap(), None), 9.0);
    assert_eq!(later.collider("Deck").unwrap_err().kind(), ErrorKind::UnknownName);
    assert_eq!(says(&later, [3.0, 20.0, 1.0], restored.collider(instance).unwrap()), "stone by texture");
    assert_eq!(says(&later, LAWN, restored.collider(plain).unwrap()), "ice by tag");
    let on_the_lawn = [LAWN, [1.0, 0.0, 1.0], [41.0, 0.0, 11.0]].map(|at| says(&later, at, lawn));
    assert_eq!(on_the_lawn, ["ice by terrain", "chalk by overlay", "mud by terrain"]);
    later.remove_patch(paint).unwrap();
    assert_eq!(says(&later, LAWN, lawn), "mud by terrain");
}

#[test]
fn what_no_longer_exists_is_reported_and_the_rest_is_restored() {
    let rules = format!("surface.brick = {{}}\ncondition.fog = {{}}\n{RULES}");
    let mut world = World::new(yard::variant(&rules, &SLABS[..5], "planks"));
    let [floor, deck, hull] = ["Floor", "Deck", "Hull"].map(|name| world.collider(name).unwrap());
    let [brick, ice, grass] = ["brick", "ice", "grass"].map(|name| world.surface(name).unwrap());
    let instances = [floor, deck].map(|original| world.spawn(original, Transform::at([0.0, 20.0, 0.0])).unwrap());
    world.set_material_surface(deck, "planks", ice).unwrap();
    world.set_material_surface(deck, "tiles", ice).unwrap();
    world.set_surface(hull, brick).unwrap();
    world.bind_material("planks", ice).unwrap();
    world.bind_texture("lawn", brick).unwrap();
    world.bind_material("never matched", ice).unwrap();
    world.add_volume(&Volume::sphere(ice, LAWN, 1.0).replacing([brick, grass])).unwrap();
    world.add_volume(&Volume::sphere(brick, LAWN, 9.0)).unwrap();
    world.set_condition(world.condition("fog").unwrap(), true).unwrap();

    let mut later = World::new(yard::variant(RULES, &SLABS[2..5], "boards"));
    let restored = later.restore(&world.save()).unwrap();
    let expected = [
        Notice::ColliderGone("Floor".into()),
        Notice::EditDropped("Deck".into()),
        Notice::BindingUnused("planks".into()),
        Notice::SurfaceGone("brick".into()),
        Notice::ConditionGone("fog".into()),
    ];
    assert_eq!(restored.notices(), expected);
    assert_eq!(instances.map(|instance| restored.collider(instance).is_some()), [false, true]);
    let hull = later.collider("Hull").unwrap();
    assert_eq!([31.0, 33.0].map(|x| says(&later, [x, 3.0, 11.0], hull)), ["dirt by fallback", "ice by override"]);
    assert_eq!([LAWN, [33.0, 0.0, 40.0]].map(|at| says(&later, at, None)), ["ice by volume", "grass by terrain"]);
}

#[test]
fn nodes_that_share_a_name_are_told_apart_by_where_they_stand_and_left_out_when_in_doubt() {
    let posts = |xs: &[f64]| {
        let slabs: Vec<_> = SLABS[..5].iter().copied().chain(xs.iter().map(|&x| ("Post", x, 3.0))).collect();
        World::new(yard::variant(RULES, &slabs, "planks"))
    };
    let saved_with = |xs: &[f64]| {
        let mut world = posts(xs);
        let post = world.collider_near("Post", [50.0, 3.0, 10.0]).unwrap();
        world.set_surface(post, world.surface("ice").unwrap()).unwrap();
        world.save()
    };
    let mut renumbered = posts(&[55.0, 60.0, 50.0]);
    assert_eq!(renumbered.restore(&saved_with(&[50.0, 60.0])).unwrap().notices(), []);
    let on_posts = [51.0, 56.0, 61.0].map(|x| says(&renumbered, [x, 3.0, 11.0], None));
    assert_eq!(on_posts, ["ice by override", "wood by material", "wood by material"]);

    // Of two in one place only one was edited, and nothing says that it is the one which is left.
    let mut thinned = posts(&[60.0, 70.0, 50.0]);
    let restored = thinned.restore(&saved_with(&[50.0, 50.0, 60.0])).unwrap();
    assert!(matches!(restored.notices(), [Notice::ColliderGone(name)] if name.starts_with("Post")));
    assert_eq!(says(&thinned, [51.0, 3.0, 11.0], None), "wood by material");
}

/// A tile whose names are those of every other.
fn tile(x: u32, friction: f32) -> Pack {
    yard::baked(Builder::from_toml(format!(
        r#"
        fallback.surface = "sand"
        surface = {{ sand.friction = {friction}, ice = {{}}, mud = {{}} }}
        collider = [{{ name = "Water", surface = "sand" }}, {{ name = "Wall", surface = "sand" }}]
        terrain = [{{ name = "Ground", position = [{x}, 0, 0], size = [64, 0, 64], layers = [{{ surface = "sand" }}] }}]
        "#,
    )))
}

fn tiles(xs: &[u32], friction: f32) -> World {
    let mut world = World::new(tile(xs[0], friction));
    xs[1..].iter().for_each(|&x| _ = world.load(tile(x, friction)).unwrap());
    world
}

#[test]
fn each_tile_gets_its_own_edits_in_any_order_and_of_any_bake_and_a_missing_one_is_reported() {
    let mut world = tiles(&[0, 64, 128], 1.0);
    let ids: Vec<_> = world.packs().map(|(id, _)| id).collect();
    for (id, surface) in ids.into_iter().zip(["ice", "mud", "ice"]) {
        world.set_surface(world.collider_in(id, "Ground").unwrap(), world.surface(surface).unwrap()).unwrap();
    }
    for friction in [1.0, 0.5] {
        let mut later = tiles(&[64, 192, 0], friction);
        assert_eq!(later.restore(&world.save()).unwrap().notices(), [Notice::PackGone("Ground".into())]);
        let grounds = [9.0, 70.0, 200.0].map(|x| says(&later, [x, 0.0, 9.0], None));
        assert_eq!(grounds, ["ice by override", "mud by override", "sand by terrain"]);
    }
}

#[test]
fn a_name_that_two_packs_have_is_an_error_unless_the_pack_is_given() {
    let mut world = tiles(&[0, 64], 1.0);
    let error = world.collider("Ground").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Ambiguous);
    assert_eq!(error.to_string(), "2 loaded packs have a collider named `Ground`: say which pack");
    let [first, second] = [0, 1].map(|age| world.packs().nth(age).unwrap().0);
    let ground = world.collider_in(second, "Ground").unwrap();
    world.unload(first).unwrap();
    assert_eq!(world.collider("Ground"), Ok(ground));
}

#[test]
fn a_save_in_other_units_or_with_another_up_is_refused() {
    for setting in ["world.up = 'z'", "world.units_per_metre = 100"] {
        let other = World::new(yard::baked(Builder::from_toml(format!("{setting}\n{RULES}"))));
        assert_eq!(yard::world().restore(&other.save()).unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
}
