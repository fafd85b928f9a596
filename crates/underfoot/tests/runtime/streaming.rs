//! Several packs in one world, reloads and snapshots.

use underfoot::{ErrorKind, Hit, Notice, Pack, PackId, Transform, Volume, World};
use underfoot_bake::Builder;

use crate::yard::{self, LAWN, PLANKS, RULES, SLABS, SLATE, ask, says};

const BEACH: [f32; 3] = [100.0, 0.0, 10.0];

/// A tile beside the yard, whose surfaces come in another order.
fn beach() -> Pack {
    yard::baked(Builder::from_toml(
        r#"
        fallback.surface = "sand"
        surface = { sand = {}, chalk = {}, mud.friction = 2 }
        volume = [{ surface = "mud", center = [64, 0, 40], radius = 2 }]
        terrain = [{ name = "Lawn", position = [64, 0, 0], size = [64, 0, 64], layers = [{ surface = "sand" }] }]
        "#,
    ))
}

fn first_pack(world: &World) -> PackId {
    world.packs().next().unwrap().0
}

#[test]
fn packs_join_by_name_and_the_oldest_definition_wins() {
    let mut world = yard::world();
    let (yard, mud, lawn) = (first_pack(&world), world.surface("mud").unwrap(), world.collider("Lawn").unwrap());
    let (tile, notices) = world.load(beach()).unwrap();
    assert_eq!(notices, [Notice::SurfaceDiffers("mud".into()), Notice::FallbackDiffers]);
    let sands = world.collider_in(tile, "Lawn").unwrap();
    assert_eq!((world.collider_in(yard, "Lawn"), world.pack_of(sands)), (Ok(lawn), Some(tile)));
    assert_eq!([says(&world, BEACH, None), says(&world, BEACH, sands)], ["sand by terrain"; 2]);
    let across_the_seam = ask(&world, Hit::at([63.0, 0.0, 40.0]).on(lawn)).0;
    assert_eq!((across_the_seam.surface, across_the_seam.friction), (mud, 0.25));

    world.unload(yard).unwrap();
    assert_eq!([says(&world, LAWN, lawn), says(&world, LAWN, None)], ["sand by invalid", "sand by fallback"]);
    assert_eq!((world.surface("mud"), world.friction(mud, None)), (Ok(mud), 2.0));
    assert_eq!(world.unload(yard).unwrap_err().kind(), ErrorKind::Stale);
}

#[test]
fn unloading_takes_a_packs_handles_instances_and_paint_for_good() {
    let mut world = yard::world();
    let ([floor, lawn], ice) =
        (["Floor", "Lawn"].map(|name| world.collider(name).unwrap()), world.surface("ice").unwrap());
    let (instance, plain) = (world.spawn(floor, Transform::IDENTITY).unwrap(), world.add_collider("Box", ice).unwrap());
    let paint = world.paint(lawn, LAWN, 1.0, ice).unwrap();
    world.bind_material("planks", ice).unwrap();
    world.unload(first_pack(&world)).unwrap();
    assert_eq!([says(&world, LAWN, None), says(&world, LAWN, plain)], ["dirt by fallback", "ice by tag"]);
    assert_eq!(world.load(yard::pack()).unwrap().1, []);
    assert_eq!([floor, lawn, instance].map(|gone| says(&world, PLANKS, gone)), ["dirt by invalid"; 3]);
    assert_eq!([says(&world, LAWN, None), says(&world, PLANKS, None)], ["grass by terrain", "ice by material"]);
    assert!(world.remove_patch(paint).is_err());
}

#[test]
fn a_pack_with_another_up_is_refused_and_changes_nothing() {
    let mut world = yard::world();
    let tilted = yard::baked(Builder::from_toml(format!("world.up = 'z'\n{RULES}")));
    assert_eq!(world.load(tilted.clone()).unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!(world.reload(first_pack(&world), tilted).unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!((world.packs().count(), says(&world, LAWN, None).as_str()), (1, "grass by terrain"));
}

#[test]
fn a_reload_keeps_handles_ids_and_edits_by_name() {
    let mut world = World::new(yard::variant(RULES, &SLABS[..5], "planks"));
    let [floor, shed, stripe, lawn, deck] =
        ["Floor", "Shed", "Stripe", "Lawn", "Deck"].map(|name| world.collider(name).unwrap());
    let [ice, mud] = ["ice", "mud"].map(|name| world.surface(name).unwrap());
    let instance = world.spawn(floor, Transform::at([0.0, 20.0, 0.0])).unwrap();
    world.set_material_surface(floor, "tiles", ice).unwrap();
    world.set_decals(floor, false).unwrap();
    world.set_surface(shed, mud).unwrap();
    world.set_transform(stripe, Transform::IDENTITY).unwrap();
    world.remove_collider(deck).unwrap();
    world.paint(lawn, LAWN, 1.0, ice).unwrap();
    world.set_friction(ice, 9.0).unwrap();
    world.set_condition(world.condition("rain").unwrap(), true).unwrap();

    let slabs: Vec<_> = [("Porch", 0.0, 9.0)].into_iter().chain(SLABS.into_iter().take(5).rev()).collect();
    let rules = format!("surface.brick.materials = 'plank_new'\n{RULES}");
    for _ in 0..2 {
        assert_eq!(world.reload(first_pack(&world), yard::variant(&rules, &slabs, "plank_new")), Ok(vec![]));
        assert_eq!((world.collider("Floor"), world.surface("ice")), (Ok(floor), Ok(ice)));
        assert_eq!([PLANKS, SLATE].map(|at| says(&world, at, floor)), ["brick by material", "ice by override"]);
        let answer = ask(&world, Hit::at(SLATE)).0;
        assert_eq!((answer.collider, answer.decals, answer.friction), (Some(floor), false, 9.0));
        assert_eq!(says(&world, PLANKS, shed), "mud by override");
        assert_eq!(says(&world, PLANKS, deck), "dirt by invalid");
        assert_eq!(ask(&world, Hit::at([3.0, 20.0, 1.0])).0.collider, Some(instance));
        assert_eq!(says(&world, [1.0, 9.0, 11.0], world.collider("Porch").unwrap()), "brick by material");
        let on_the_lawn = [LAWN, [1.0, 0.0, 1.0], [41.0, 0.0, 11.0]].map(|at| says(&world, at, lawn));
        assert_eq!(on_the_lawn, ["ice by terrain", "chalk by overlay", "mud by terrain"]);
    }
}

#[test]
fn a_reload_reports_what_no_longer_applies() {
    let mut world = World::new(yard::variant(
        &format!("surface.brick = {{}}\ncondition.fog = {{}}\n{RULES}"),
        &SLABS[..5],
        "planks",
    ));
    let [floor, shed, deck] = ["Floor", "Shed", "Deck"].map(|name| world.collider(name).unwrap());
    let brick = world.surface("brick").unwrap();
    let instances = [floor, shed].map(|original| world.spawn(original, Transform::IDENTITY).unwrap());
    world.remove_collider(shed).unwrap();
    world.set_material_surface(deck, "planks", brick).unwrap();
    world.set_material_surface(deck, "tiles", brick).unwrap();
    world.bind_material("planks", brick).unwrap();

    let notices = world.reload(first_pack(&world), yard::variant(RULES, &SLABS[2..5], "boards")).unwrap();
    let expected = [
        Notice::BindingUnused("planks".into()),
        Notice::ColliderGone("Floor".into()),
        Notice::ColliderGone("Shed".into()),
        Notice::SurfaceGone("brick".into()),
        Notice::ConditionGone("fog".into()),
        Notice::EditDropped("Deck".into()),
    ];
    assert_eq!(notices, expected);
    assert_eq!([floor, instances[0], instances[1]].map(|gone| says(&world, PLANKS, gone)), ["dirt by invalid"; 3]);
    assert_eq!([31.0, 33.0].map(|x| says(&world, [x, 3.0, 11.0], deck)), ["dirt by fallback", "brick by override"]);
}

#[test]
fn a_clone_is_a_snapshot() {
    let mut world = yard::world();
    let ([floor, lawn], ice) =
        (["Floor", "Lawn"].map(|name| world.collider(name).unwrap()), world.surface("ice").unwrap());
    let places = [LAWN, PLANKS, SLATE, BEACH, [1.0, 20.0, 1.0]];
    let all = |world: &World| places.map(|position| ask(world, Hit::at(position)));
    let edits: [&dyn Fn(&mut World); 9] = [
        &|world| world.set_condition(world.condition("rain").unwrap(), true).unwrap(),
        &|world| _ = world.bind_material("planks", ice).unwrap(),
        &|world| world.set_friction(ice, 4.0).unwrap(),
        &|world| _ = world.spawn(floor, Transform::at([0.0, 20.0, 0.0])).unwrap(),
        &|world| _ = world.paint(lawn, LAWN, 1.0, ice).unwrap(),
        &|world| _ = world.add_volume(&Volume::sphere(ice, SLATE, 1.0)).unwrap(),
        &|world| world.remove_collider(floor).unwrap(),
        &|world| _ = world.load(beach()).unwrap(),
        &|world| world.set_origin([0.0, 50.0, 0.0]).unwrap(),
    ];
    let mut history = Vec::new();
    for edit in edits {
        let before = all(&world);
        history.push((world.clone(), before));
        edit(&mut world);
        assert_ne!(all(&world), before);
    }
    history.iter().for_each(|(snapshot, answers)| assert_eq!(all(snapshot), *answers));
}

#[test]
fn each_pack_has_its_own_fallback_surface() {
    let rules = "fallback.surface = 'sand'\nsurface.sand = {}\nterrain = [{ name = 'Dune', position = [64, 0, 0], size = [64, 0, 64] }]";
    let mut world = yard::world();
    world.load(yard::baked(Builder::from_toml(rules))).unwrap();
    let dune = world.collider("Dune").unwrap();
    assert_eq!([says(&world, BEACH, dune), says(&world, BEACH, None)], ["sand by fallback"; 2]);
    assert_eq!(says(&world, [-50.0, 0.0, 0.0], None), "dirt by fallback");
    assert_eq!(says(&world, [f32::NAN; 3], dune), "dirt by invalid");
}

#[test]
fn a_pack_without_geometry_spoils_only_the_searches_that_come_near_its_colliders() {
    let without_geometry = |rules: &str| yard::baked(Builder::from_toml(rules).geometry(false));
    let mut world = World::new(without_geometry(RULES));
    assert_eq!(says(&world, PLANKS, None), "dirt by invalid");
    world.load(yard::pack()).unwrap();
    assert_eq!([PLANKS, BEACH].map(|at| says(&world, at, None)), ["wood by material", "dirt by fallback"]);

    let beach = "terrain = [{ name = 'Beach', position = [64, 0, 0], size = [64, 0, 64] }]";
    world.load(without_geometry(&format!("{RULES}{beach}"))).unwrap();
    assert_eq!([PLANKS, BEACH].map(|at| says(&world, at, None)), ["wood by material", "dirt by invalid"]);
}

#[test]
fn a_handle_works_in_worlds_of_the_same_packs_in_the_same_order_and_in_no_other() {
    let tile = |number: u32| {
        let rules =
            format!("fallback.surface = 's{number}'\nsurface.s{number} = {{}}\ncollider = [{{ name = 'Door' }}]");
        yard::baked(Builder::from_toml(rules))
    };
    let world_of = |packs: [&Pack; 2]| {
        let mut world = World::new(packs[0].clone());
        let (second, _) = world.load(packs[1].clone()).unwrap();
        let plain = world.add_collider("Box", None).unwrap();
        let door = world.collider_in(second, "Door").unwrap();
        (world, door, plain)
    };
    let tiles: Vec<Pack> = (0..40).map(tile).collect();
    let (_, door, _) = world_of([&tiles[0], &tiles[1]]);
    assert!(world_of([&tiles[0], &tiles[1]]).0.collider_info(door).is_some());

    // With fewer than 20 bits to tell worlds apart, some two of these 1600 would very likely share a handle.
    let all: Vec<_> = tiles.iter().flat_map(|first| tiles.iter().map(|second| world_of([first, second]))).collect();
    let doors: std::collections::HashSet<_> = all.iter().map(|(_, door, _)| *door).collect();
    assert_eq!(doors.len(), all.len());
    let (last, (_, door, plain)) = (&all[all.len() - 1].0, &all[0]);
    assert_eq!([door, plain].map(|&foreign| says(last, LAWN, foreign)), ["s39 by invalid"; 2]);
}

#[test]
fn a_reload_matches_nodes_that_share_a_name_by_where_they_stand() {
    let with_posts = |places: &[f64]| {
        let posts = places.iter().map(|&x| ("Post", x, 3.0));
        yard::variant(RULES, &posts.chain(yard::SLABS[..5].iter().copied()).collect::<Vec<_>>(), "planks")
    };
    let on_post = |x: f32| [x + 1.0, 3.0, 11.0];
    for (before, after) in [
        (&[50.0, 60.0, 70.0][..], &[80.0, 50.0, 60.0, 70.0][..]),
        (&[50.0, 60.0, 70.0], &[60.0004, 70.0, 50.0]),
        (&[60.0], &[50.0, 60.0]),
        (&[50.0, 60.0], &[60.0]),
    ] {
        let mut world = World::new(with_posts(before));
        let post = world.collider_near("Post", on_post(60.0)).unwrap();
        world.set_surface(post, world.surface("ice").unwrap()).unwrap();
        world.reload(first_pack(&world), with_posts(after)).unwrap();
        assert_eq!(world.collider_near("Post", on_post(60.0)), Ok(post), "{after:?}");
        for &x in after {
            let expected = if x.round() == 60.0 { "ice by override" } else { "wood by material" };
            assert_eq!(says(&world, on_post(x as f32), None), expected, "{x} of {after:?}");
        }
    }

    let mut world = World::new(with_posts(&[50.0, 60.0]));
    let post = world.collider("Post#1").unwrap();
    let notices = world.reload(first_pack(&world), with_posts(&[50.0, 70.0])).unwrap();
    assert_eq!(notices, [Notice::ColliderGone("Post#1".into())]);
    assert!(world.collider_info(post).is_none());
}
