//! Positions, numbers, handles and transforms that no sound game gives, each with the answer that it must get.

use underfoot::{
    AssetId, Collider, ConditionId, EffectId, ErrorKind, Hit, ImpactId, PackId, Source, SurfaceId, Transform, Volume,
    World,
};
use underfoot_bake::{Builder, Mesh, Node, Scene, Vertices};

use crate::yard::{self, LAWN, PLANKS, RULES, SLABS, SLATE, ask};

const UNTURNED: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// A hit's surface and source, once single hits, batches, its blend and its story have agreed.
#[track_caller]
fn tell(world: &World, hit: Hit) -> String {
    let ((answer, blend), story) = (ask(world, hit), world.explain(hit));
    let decided = story.sources.last().unwrap();
    assert_eq!((decided.source, decided.surface), (answer.source, Some(answer.surface)), "{hit:?}");
    assert!(blend.iter().eq([(answer.surface, 1.0)]), "{blend:?}");
    assert!(!story.distance.is_some_and(f32::is_nan) && !story.finding_reason.contains("NaN"), "{story:?}");
    format!("{} by {}", world.surface_info(answer.surface).name(), answer.source)
}

/// `position` with each of `values` on each axis in turn, and then on all three.
fn spoilt(position: [f32; 3], values: &[f32]) -> Vec<[f32; 3]> {
    let with = |value: f32, axis: usize| [0, 1, 2].map(|at| if axis == at || axis == 3 { value } else { position[at] });
    values.iter().flat_map(|&value| (0..4).map(move |axis| with(value, axis))).collect()
}

#[test]
fn a_position_that_is_not_finite_is_invalid_on_every_kind_of_collider() {
    let mut world = yard::world();
    let ice = world.surface("ice").unwrap();
    world.add_collider("Box", ice).unwrap();
    world.set_surface(world.collider("Shed").unwrap(), ice).unwrap();
    world.add_volume(&Volume::sphere(ice, [0.0; 3], f32::MAX)).unwrap();
    for position in spoilt(PLANKS, &[f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY]) {
        for collider in world.colliders().map(Some).chain([None]) {
            let hit = Hit::at(position).on(collider).triangle(0);
            assert_eq!((tell(&world, hit).as_str(), world.answer(hit).collider), ("dirt by invalid", None));
        }
    }
}

#[test]
fn a_huge_position_is_out_of_reach_but_a_named_collider_still_answers() {
    let world = yard::world();
    let [floor, hull, lawn, stripe] = ["Floor", "Hull", "Lawn", "Stripe"].map(|name| world.collider(name).unwrap());
    for position in spoilt(LAWN, &[1e7, -1e12, 2e19, -1e30, f32::MAX, f32::MIN]) {
        let on = |collider: Option<Collider>| tell(&world, Hit::at(position).on(collider));
        assert_eq!([None, Some(lawn), Some(stripe)].map(on), ["dirt by fallback", "grass by terrain", "chalk by tag"]);
        for slab in [floor, hull].map(Some).map(on) {
            assert!(slab == "wood by material" || slab == "stone by texture", "{slab} at {position:?}");
        }
    }
}

#[test]
fn a_triangle_number_out_of_range_is_ignored_even_where_numbers_are_trusted() {
    for trust in [false, true] {
        let world = World::new(yard::variant(&format!("world.trust_triangles = {trust}\n{RULES}"), &SLABS, "planks"));
        let [floor, lawn] = ["Floor", "Lawn"].map(|name| world.collider(name).ok());
        for number in [4, 5, 255, 1 << 16, 1 << 24, (1 << 31) - 1, 1 << 31, u32::MAX - 3, u32::MAX - 1] {
            let found = [(PLANKS, floor), (SLATE, floor), (LAWN, lawn), (SLATE, None)]
                .map(|(position, collider)| tell(&world, Hit::at(position).on(collider).triangle(number)));
            assert_eq!(found, ["wood by material", "stone by texture", "grass by terrain", "stone by texture"]);
        }
    }
}

#[test]
fn handles_from_a_world_of_another_pack_are_stale() {
    let [mut ours, mut theirs] = [yard::world(), World::new(yard::variant(RULES, &SLABS, "boards"))];
    let ice = ours.surface("ice").unwrap();
    let [_, patch] = [&mut ours, &mut theirs].map(|world| {
        world.add_collider("Box", ice).unwrap();
        world.spawn(world.collider("Crate").unwrap(), Transform::IDENTITY).unwrap();
        world.add_volume(&Volume::sphere(ice, LAWN, 1.0)).unwrap()
    });
    // Small numbers are what a body's user data holds if it was meant for something else.
    for handle in theirs.colliders().chain([1, 2, u64::MAX].into_iter().filter_map(Collider::from_bits)) {
        assert_eq!(tell(&ours, Hit::at(PLANKS).on(handle)), "dirt by invalid");
        assert!(ours.collider_info(handle).is_none() && ours.pack_of(handle).is_none());
        let edits = [
            ours.set_surface(handle, ice),
            ours.set_material_surface(handle, "*", ice),
            ours.set_decals(handle, false),
            ours.set_transform(handle, Transform::IDENTITY),
            ours.spawn(handle, Transform::IDENTITY).map(drop),
            ours.paint(handle, LAWN, 1.0, ice).map(drop),
            ours.remove_collider(handle),
        ];
        assert_eq!(edits.map(|edit| edit.unwrap_err().kind()), [ErrorKind::Stale; 7]);
    }
    let pack: PackId = theirs.packs().next().unwrap().0;
    let edits = [ours.remove_patch(patch), ours.unload(pack), ours.reload(pack, yard::pack()).map(drop)];
    assert_eq!(edits.map(|edit| edit.unwrap_err().kind()), [ErrorKind::Stale; 3]);
    assert_eq!(tell(&ours, Hit::at(LAWN)), "ice by volume");
}

#[test]
fn an_id_out_of_range_is_refused_by_edits_and_falls_back_in_queries() {
    let mut world = yard::world();
    let ([floor, lawn], foot) =
        (["Floor", "Lawn"].map(|name| world.collider(name).unwrap()), world.impact("foot").unwrap());
    let (dirt, before) = (world.fallback_surface(), ask(&world, Hit::at(PLANKS)));
    for bits in [100, u16::MAX] {
        let (surface, impact) = (SurfaceId::from_bits(bits), ImpactId::from_bits(bits).unwrap());
        let (effect, condition) =
            (EffectId::from_bits(bits.into()).unwrap(), ConditionId::from_bits(bits.into()).unwrap());
        let edits = [
            world.set_surface(floor, surface),
            world.set_material_surface(floor, "*", surface),
            world.add_collider("Box", surface).map(drop),
            world.bind_material("*", surface).map(drop),
            world.bind_texture("*", surface).map(drop),
            world.paint(lawn, LAWN, 1.0, surface).map(drop),
            world.add_volume(&Volume::sphere(surface, PLANKS, 1.0)).map(drop),
            world.add_volume(&Volume::sphere(dirt, PLANKS, 1.0).replacing([surface])).map(drop),
            world.set_friction(surface, 1.0),
            world.set_effect(surface, foot, None),
            world.set_effect(dirt, impact, None),
            world.set_effect(dirt, foot, effect),
            world.reset_effect(surface, foot),
            world.reset_effect(dirt, impact),
            world.set_condition(condition, true),
        ];
        assert_eq!(edits.map(|edit| edit.unwrap_err().kind()), [ErrorKind::Stale; 15]);
        assert_eq!(ask(&world, Hit::at(PLANKS).impact(impact)), before);
        assert_eq!(world.explain(Hit::at(PLANKS).impact(impact)).impact, Some(foot));
        assert_eq!((world.surface_info(surface).name(), world.friction(surface, impact)), ("dirt", 0.75));
        assert_eq!(world.effect_of(surface, impact), world.effect("thud").ok());
        let asset = AssetId::from_bits(bits.into()).unwrap();
        let names = [world.impact_name(impact), world.condition_name(condition), world.asset_name(asset)];
        assert_eq!((names, world.effect_info(effect).name(), world.is_on(condition)), ([""; 3], "", false));
    }
}

#[test]
fn a_mesh_that_is_mirrored_or_flattened_at_run_time_answers_where_that_puts_it() {
    // Each scale, and where it puts the middle of the planks and of the slate, which tie if that is one place.
    for scale in [[-1.0, 1.0, 1.0], [-2.0; 3], [1.0, 0.0, 1.0], [-3.0, 0.0, 0.0], [0.0, 1.0, 1.0], [0.0; 3], [1e-30; 3]]
    {
        let mut world = yard::world();
        let [floor, prefab] = ["Floor", "Crate"].map(|name| world.collider(name).unwrap());
        let [moved, spawned] = [20.0, 40.0].map(|y| Transform::new([0.0, y, 0.0], UNTURNED, scale));
        world.set_transform(floor, moved).unwrap();
        for (collider, transform) in [(floor, moved), (world.spawn(prefab, spawned).unwrap(), spawned)] {
            let slate = if scale[0].abs() < 1e-9 { "wood by material" } else { "stone by texture" };
            for (x, expected) in [(1.0, "wood by material"), (3.0, slate)] {
                let hit = Hit::at(transform.apply([x, 0.0, 1.0]));
                assert_eq!([tell(&world, hit), tell(&world, hit.on(collider))], [expected; 2], "{scale:?}");
                assert_eq!(world.answer(hit).collider, Some(collider));
            }
        }
    }
}

#[test]
fn a_huge_transform_is_refused_or_spoils_no_other_collider() {
    let sizes = [1e9, -1e18, 1e25, 1e30, f32::MAX];
    let placed = sizes.map(|size| Transform::at([size, -size, size]));
    let scaled = sizes.map(|size| Transform::new([0.0, -500.0, 0.0], [0.0, 0.6, 0.0, 0.8], [size, 1.0, size]));
    let mut accepted = 0;
    for (transform, name) in
        placed.into_iter().chain(scaled).flat_map(|t| ["Shed", "Stripe", "Hull"].map(|name| (t, name)))
    {
        let mut world = yard::world();
        let [wild, prefab] = [name, "Crate"].map(|name| world.collider(name).unwrap());
        world.spawn(prefab, Transform::at([0.0, 20.0, 0.0])).unwrap();
        // Twice, since a collider that moves again is given room.
        match world
            .set_transform(wild, transform)
            .and_then(|()| world.set_transform(wild, transform * Transform::at([9.0, 0.0, 0.0])))
        {
            Ok(()) => accepted += 1,
            Err(error) => assert_eq!(error.kind(), ErrorKind::InvalidArgument),
        }
        world.spawn(prefab, Transform::at([0.0, 30.0, 0.0])).unwrap();
        let found =
            [LAWN, PLANKS, [3.0, 20.0, 1.0], [1.0, 30.0, 1.0], [1.0, 25.0, 1.0]].map(|at| tell(&world, Hit::at(at)));
        let expected =
            ["grass by terrain", "wood by material", "stone by texture", "wood by material", "dirt by fallback"];
        assert_eq!(found, expected, "{name}, {transform:?}");
        assert_ne!(ask(&world, Hit::at(PLANKS).on(wild)).0.source, Source::Fallback, "{name}, {transform:?}");
    }
    assert!(accepted >= 12, "{accepted}");
}

#[test]
fn an_origin_at_any_distance_can_be_left_again() {
    let mut world = yard::world();
    let [floor, lawn] = ["Floor", "Lawn"].map(|name| world.collider(name).unwrap());
    for far in [f64::NAN, f64::INFINITY] {
        assert_eq!(world.set_origin([0.0, far, 0.0]).unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
    for far in [1e12, -1e38, 1e300] {
        world.set_origin([far; 3]).unwrap();
        assert_eq!(
            [None, Some(lawn)].map(|on| tell(&world, Hit::at(LAWN).on(on))),
            ["dirt by fallback", "grass by terrain"]
        );
        assert_eq!(ask(&world, Hit::at(PLANKS).on(floor)).0.collider, Some(floor));
    }
    world.set_origin([0.0; 3]).unwrap();
    assert_eq!([LAWN, SLATE].map(|at| tell(&world, Hit::at(at))), ["grass by terrain", "stone by texture"]);
}

#[test]
fn nodes_that_a_scene_flattens_or_leaves_empty_are_baked_as_they_are() {
    let mut scene = Scene::new();
    let corners = Vertices::new([[0.0; 3], [0.0, 0.0, 2.0], [2.0, 0.0, 0.0]]);
    let triangle = scene.add_mesh(Mesh::from_triangles(corners.clone(), [([0, 1, 2], None)]).tag("wood"));
    let nothing = scene.add_mesh(Mesh::from_triangles(corners, [([0, 1, 2], None); 0]));
    let scaled = |[x, y, z]: [f64; 3], height| {
        [[x, 0.0, 0.0, 0.0], [0.0, y, 0.0, 0.0], [0.0, 0.0, z, 0.0], [0.0, height, 0.0, 1.0]]
    };
    let hidden = scene.add_node(Node::new("Hidden").transform(scaled([0.0; 3], 10.0)));
    scene.add_node(Node::new("Point").mesh(triangle).parent(hidden).position([50.0; 3]));
    scene.add_node(Node::new("Line").mesh(triangle).transform(scaled([-4.0, 1.0, 0.0], 20.0)));
    scene.add_node(Node::new("Bare").mesh(nothing));
    let world = World::new(yard::baked(Builder::from_toml(RULES).scene("odd", scene).scene("empty", Scene::new())));
    assert_eq!(world.colliders().count(), 2);
    let found = [[0.0, 10.9, 0.0], [1.1, 10.0, 0.0], [-8.0, 20.0, 0.9], [-4.0, 20.0, 1.1], [1.1, 20.0, 0.0], [0.0; 3]];
    let [wood, dirt] = ["wood by tag", "dirt by fallback"];
    assert_eq!(found.map(|at| tell(&world, Hit::at(at))), [wood, dirt, wood, dirt, dirt, dirt]);
}
