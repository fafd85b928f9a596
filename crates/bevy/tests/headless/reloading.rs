//! Packs that change, come and go.

use bevy::asset::AssetLoadFailedEvent;
use bevy::prelude::*;
use underfoot_bevy::{Bindings, NamedCollider, PackAsset, Prefab, Surfaces};

use crate::game::{CONFIG, Game, underfoot};

#[test]
fn baking_over_a_watched_pack_changes_the_answers_and_keeps_bindings_and_edits() {
    let (mut game, _) = Game::yard(true);
    let mut surfaces = game.app.world_mut().resource_mut::<Surfaces>();
    let (pond, flesh) = (surfaces.collider("Pond").unwrap(), surfaces.surface("flesh").unwrap());
    surfaces.set_surface(pond, flesh).unwrap();

    let config = CONFIG.replace("surface.ice", "surface.slush").replace("ignore = true", "decals = false");
    std::fs::write(game.path("yard.toml"), config).unwrap();
    underfoot(&[&"bake", &game.path("yard.toml"), &"-o", &game.path("yard.ufp")]);
    game.until(|world| world.resource::<Surfaces>().surface("slush").is_ok());

    assert_eq!(game.under(5.0, 2.0), "slush on Floor");
    assert_eq!(game.under(1.0, 42.0), "wood on Scenery/Slab");
    assert_eq!(game.under(1.0, 52.0), "flesh on Pond");
    assert_eq!(game.surfaces().packs().count(), 1);
}

fn collider_of(game: &mut Game, node: &str) -> underfoot::Collider {
    let entity = game.named(node);
    game.app.world().resource::<Bindings>().collider(entity).unwrap()
}

#[test]
fn a_move_made_through_the_world_and_the_edits_to_an_instance_last_through_reloads_of_the_pack_and_the_scenes() {
    let (mut game, _) = Game::yard(false);
    game.scene("raft.gltf", (Prefab, Transform::from_xyz(20.0, 0.0, 0.0)));
    let [floor, raft] = ["Floor", "Raft"].map(|node| collider_of(&mut game, node));
    let mut surfaces = game.app.world_mut().resource_mut::<Surfaces>();
    let flesh = surfaces.surface("flesh").unwrap();
    surfaces.set_transform(floor, underfoot::Transform::at([0.0, -9.0, 0.0])).unwrap();
    surfaces.set_surface(raft, flesh).unwrap();
    let assert_kept = |game: &mut Game| {
        assert_eq!(["Floor", "Raft"].map(|node| collider_of(game, node)), [floor, raft]);
        let surfaces = game.surfaces();
        assert_eq!(surfaces.collider_info(floor).unwrap().transform().position(), [0.0, -9.0, 0.0]);
        assert_eq!(surfaces.answer(underfoot::Hit::at([21.0, 1.0, 1.0])).surface, flesh);
    };

    std::fs::write(game.path("yard.toml"), CONFIG.replace("surface.ice", "surface.slush")).unwrap();
    underfoot(&[&"bake", &game.path("yard.toml"), &"-o", &game.path("yard.ufp")]);
    game.app.world().resource::<AssetServer>().reload("yard.ufp");
    game.until(|world| world.resource::<Surfaces>().surface("slush").is_ok());
    assert_kept(&mut game);

    // Bevy spawns a scene's nodes again whenever its asset is modified, as a reload modifies it.
    let old = ["Floor", "Raft"].map(|node| game.named(node));
    game.app.world_mut().resource_mut::<Assets<WorldAsset>>().iter_mut().for_each(drop);
    game.until(|world| old.iter().all(|&node| world.get_entity(node).is_err()));
    assert_kept(&mut game);

    game.app.world_mut().resource_mut::<Surfaces>().remove_collider(raft).unwrap();
    let colliders = game.surfaces().colliders().count();
    std::fs::write(game.path("yard.toml"), CONFIG.replace("surface.ice", "surface.rime")).unwrap();
    underfoot(&[&"bake", &game.path("yard.toml"), &"-o", &game.path("yard.ufp")]);
    game.app.world().resource::<AssetServer>().reload("yard.ufp");
    game.until(|world| world.resource::<Surfaces>().surface("rime").is_ok());
    assert_eq!(game.surfaces().colliders().count(), colliders);

    // A node that moves still takes its collider along.
    let node = game.named("Floor");
    game.shift(node, Vec3::Y);
    game.frames(1);
    assert_eq!(game.surfaces().collider_info(floor).unwrap().transform().position(), [0.0, 1.0, 0.0]);
}

#[test]
fn a_named_collider_is_that_of_the_level_above_it_when_tiles_repeat_the_name() {
    let (mut game, first) = Game::yard(false);
    let level = game.level("yard.ufp");
    let second = game.scene("yard.gltf", level);
    let under = [first, second].map(|root| game.spawn((NamedCollider("Hitbox".into()), ChildOf(root))));
    let astray = game.spawn(NamedCollider("Hitbox".into()));
    game.frames(1);
    let bindings = game.app.world().resource::<Bindings>();
    let packs = under.map(|entity| game.surfaces().pack_of(bindings.collider(entity).unwrap()).unwrap());
    assert!(game.surfaces().packs().map(|(id, _)| id).eq(packs));
    assert_eq!(bindings.collider(astray), None);
}

#[test]
fn a_truncated_pack_fails_to_load_and_the_old_one_stays() {
    let (mut game, _) = Game::yard(false);
    let bytes = std::fs::read(game.path("yard.ufp")).unwrap();
    std::fs::write(game.path("yard.ufp"), &bytes[..bytes.len() / 2]).unwrap();
    game.app.world().resource::<AssetServer>().reload("yard.ufp");
    game.until(|world| !world.resource::<Messages<AssetLoadFailedEvent<PackAsset>>>().is_empty());
    assert_eq!(game.under(5.0, 2.0), "ice on Floor");
}

#[test]
fn tiles_that_repeat_names_each_keep_their_own_pack_until_they_are_despawned() {
    let (mut game, first) = Game::yard(false);
    let level = game.level("yard.ufp");
    let second = game.scene("yard.gltf", (level, Transform::from_xyz(4.0, 5.0, 0.0)));
    assert_eq!([game.under(1.0, 2.0), game.under(5.0, 2.0)], ["wood on Floor"; 2]);
    assert_eq!(game.surfaces().packs().count(), 2);

    game.app.world_mut().despawn(first);
    game.frames(3);
    assert_eq!(game.under(9.0, 2.0), "ice on Floor");
    game.app.world_mut().despawn(second);
    game.frames(1);
    assert_eq!(game.surfaces().packs().count(), 0);
}
