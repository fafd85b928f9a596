//! Deltas: their answers, their size, and their order.

use glam::DVec3;
use underfoot::{ErrorKind, Notice, Pack, Transform, Volume, World};
use underfoot_bake::Builder;

use super::{Editor, assert_same_bits, assert_same_by_name, hits_for, through_bytes};
use crate::level::{Level, for_seeds};
use crate::yard::{self, LAWN, PLANKS, RULES, SLABS, says};

#[test]
fn a_restored_world_and_a_client_give_the_senders_bits_and_handles_on_random_levels() {
    for_seeds(16, |seed, r| {
        let level = Level::random(3000 + seed);
        let pack = level.bake();
        let (mut server, mut client) = (World::new(pack.clone()), World::new(pack.clone()));
        let mut quickloaded = World::new(pack.clone());
        let mut editor = Editor { center: level.offset, ..Editor::default() };
        for _ in 0..8 {
            let sent = server.clone();
            (0..20).for_each(|_| editor.edit(&mut server, r));
            let hits = [level.all_kinds_of_hit(&server, r, 40), hits_for(&server, r, level.offset, 60)].concat();
            client.apply_delta(&server.delta_since(&sent)).unwrap();
            assert_same_bits(&server, &client, &hits);

            let save = through_bytes(&server.save());
            (0..20).for_each(|_| editor.clone().edit(&mut quickloaded, r));
            for world in [&mut World::new(pack.clone()), &mut quickloaded] {
                assert_eq!(world.restore(&save).unwrap().notices(), []);
                assert_same_bits(&server, world, &hits);
                assert_eq!(world.delta_since(&server).len(), server.delta_since(&server).len());
                // What comes next gets the same handles too.
                let next = |world: &World| {
                    let (mut world, surface) = (world.clone(), world.fallback_surface());
                    let last = world.colliders().last().map(|it| world.spawn(it, Transform::IDENTITY).ok());
                    (last, world.add_volume(&Volume::sphere(surface, [0.0; 3], 1.0)))
                };
                assert_eq!(next(world), next(&server));
            }
        }
    });
}

#[test]
fn deltas_follow_a_server_that_streams_and_reloads_and_a_late_joiner_needs_none_of_its_history() {
    for_seeds(8, |seed, r| {
        let levels = (seed * 100..).map(Level::random).filter(|level| level.up == 1 && level.geometry);
        let packs: Vec<Pack> = levels.take(4).map(|level| Level { offset: DVec3::ZERO, ..level }.bake()).collect();
        let (mut server, mut client) = (World::new(packs[0].clone()), World::new(packs[0].clone()));
        let mut editor = Editor::default();
        for _ in 0..12 {
            let sent = server.clone();
            (0..5).for_each(|_| editor.edit(&mut server, r));
            let (change, which, pack) = (r.below(3), r.below(server.packs().count()), &packs[r.below(4)]);
            for world in [&mut server, &mut client] {
                let loaded: Vec<_> = world.packs().map(|(id, pack)| (id, pack.as_bytes().as_ptr())).collect();
                let (id, bytes) = loaded[which];
                match change {
                    0 if loaded.len() > 1 => world.unload(id).unwrap(),
                    1 if bytes != pack.as_bytes().as_ptr() => _ = world.reload(id, pack.clone()).unwrap(),
                    _ if loaded.len() < 3 => _ = world.load(pack.clone()).unwrap(),
                    _ => {}
                }
            }
            (0..15).for_each(|_| editor.edit(&mut server, r));
            client.apply_delta(&server.delta_since(&sent)).unwrap();
            let hits = hits_for(&server, r, DVec3::ZERO, 100);
            assert_same_by_name(&server, &client, &hits);

            let mut loaded = server.packs().map(|(_, pack)| pack.clone());
            let mut joiner = World::new(loaded.next().unwrap());
            loaded.for_each(|pack| _ = joiner.load(pack).unwrap());
            if joiner.restore(&server.save()).unwrap().notices().is_empty() {
                assert_same_by_name(&server, &joiner, &hits);
            }
            joiner.apply_delta(&server.delta_since(&server)).unwrap();
        }
    });
}

/// Deltas that turn the rain on, turn it off, paint the lawn, and ice the floor.
fn four_deltas() -> Vec<Vec<u8>> {
    let mut server = yard::world();
    let (rain, ice) = (server.condition("rain").unwrap(), server.surface("ice").unwrap());
    let [lawn, floor] = ["Lawn", "Floor"].map(|name| server.collider(name).unwrap());
    let delta = |step| {
        let sent = server.clone();
        match step {
            0 | 1 => server.set_condition(rain, step == 0).unwrap(),
            2 => _ = server.paint(lawn, LAWN, 1.0, ice).unwrap(),
            _ => server.set_surface(floor, ice).unwrap(),
        }
        server.delta_since(&sent)
    };
    (0..4).map(delta).collect()
}

fn refusal(world: &mut World, delta: &[u8]) -> ErrorKind {
    let before = (world.revision(), world.save());
    let error = world.apply_delta(delta).unwrap_err();
    assert_eq!((world.revision(), world.save().as_bytes()), (before.0, before.1.as_bytes()));
    error.kind()
}

#[test]
fn a_delta_that_is_repeated_is_harmless_and_one_that_is_old_or_early_is_refused() {
    let deltas = four_deltas();
    let mut client = yard::world();
    for delta in [&deltas[0], &deltas[0], &deltas[1]] {
        client.apply_delta(delta).unwrap();
    }
    // The world is again as the first delta found it, and still that one must not turn the rain on.
    assert_eq!(refusal(&mut client, &deltas[0]), ErrorKind::Stale);
    assert_eq!(refusal(&mut client, &deltas[3]), ErrorKind::OutOfStep);
    for delta in [&deltas[2], &deltas[2], &deltas[3]] {
        client.apply_delta(delta).unwrap();
    }
    assert_eq!([says(&client, LAWN, None), says(&client, PLANKS, None)], ["ice by terrain", "ice by override"]);
}

#[test]
fn a_client_with_edits_or_packs_of_its_own_is_out_of_step_until_it_restores_a_save() {
    let deltas = four_deltas();
    let mut other_bake = World::new(yard::variant(RULES, &SLABS[..5], "planks"));
    assert_eq!(refusal(&mut other_bake, &deltas[0]), ErrorKind::OutOfStep);

    let mut client = yard::world();
    client.apply_delta(&deltas[1]).unwrap();
    assert_eq!(refusal(&mut client, &four_deltas()[0]), ErrorKind::OutOfStep, "a restarted server must not be ignored");
    client.set_friction(client.surface("mud").unwrap(), 3.0).unwrap();
    assert_eq!(refusal(&mut client, &deltas[2]), ErrorKind::OutOfStep);
    // A new server counts its deltas from the start.
    client.restore(&yard::world().save()).unwrap();
    client.apply_delta(&deltas[0]).unwrap();
    assert_eq!(says(&client, LAWN, None), "mud by terrain");
}

#[test]
fn a_deltas_size_follows_the_change_and_not_the_world() {
    let sizes = |count: usize| {
        let mut world = yard::world();
        let [lawn, floor] = ["Lawn", "Floor"].map(|name| world.collider(name).unwrap());
        let ice = world.surface("ice").unwrap();
        let mut last = floor;
        for index in 0..count {
            let position = [index as f32 * 0.01, 0.0, 5.0];
            world.paint(lawn, position, 0.5, ice).unwrap();
            world.bind_material(&format!("material {}", index % 50), ice).unwrap();
            last = world.spawn(floor, Transform::at(position)).unwrap();
        }
        let sent = world.clone();
        let of_nothing = world.delta_since(&sent).len();
        world.paint(lawn, LAWN, 1.0, ice).unwrap();
        world.set_transform(last, Transform::IDENTITY).unwrap();
        world.bind_material("material 0", None).unwrap();
        (of_nothing, world.delta_since(&sent).len())
    };
    assert_eq!(sizes(2000), sizes(1));
    assert_eq!(sizes(1).0, 132);
}

#[test]
fn a_client_learns_its_own_handle_for_what_a_server_with_another_history_spawns() {
    let mut server = World::new(yard::variant(RULES, &SLABS[..2], "planks"));
    server.reload(server.clone().packs().next().unwrap().0, yard::pack()).unwrap();
    let mut client = yard::world();
    client.restore(&server.save()).unwrap();

    let sent = server.clone();
    let theirs = server.spawn(server.collider("Crate").unwrap(), Transform::at([0.0, 20.0, 0.0])).unwrap();
    let ours = client.apply_delta(&server.delta_since(&sent)).unwrap().collider(theirs).unwrap();
    assert_ne!(ours, theirs);
    assert_eq!(client.collider_info(ours).unwrap().transform().position(), [0.0, 20.0, 0.0]);
}

#[test]
fn a_delta_from_before_a_save_does_not_undo_it() {
    let mut server = yard::world();
    let rain = server.condition("rain").unwrap();
    let sent = server.clone();
    server.set_condition(rain, true).unwrap();
    let late = server.delta_since(&sent);
    server.set_condition(rain, false).unwrap();
    let mut client = yard::world();
    client.restore(&server.save()).unwrap();
    assert_eq!(refusal(&mut client, &late), ErrorKind::Stale);
}

#[test]
fn a_late_joiner_keeps_in_step_with_a_server_whose_edits_name_what_an_unloaded_pack_defined() {
    let volcano = yard::baked(Builder::from_toml(
        "fallback.surface = 'ash'\nsurface = { ash = {}, lava = {} }\ncondition.eruption = { ash = 'lava' }",
    ));
    let (mut server, mut veteran) = (yard::world(), yard::world());
    let sent = server.clone();
    for world in [&mut server, &mut veteran] {
        let (id, _) = world.load(volcano.clone()).unwrap();
        world.unload(id).unwrap();
    }
    let [lawn, floor] = ["Lawn", "Floor"].map(|name| server.collider(name).unwrap());
    let [ash, ice] = ["ash", "ice"].map(|name| server.surface(name).unwrap());
    server.set_condition(server.condition("eruption").unwrap(), true).unwrap();
    server.set_surface(floor, ash).unwrap();
    veteran.apply_delta(&server.delta_since(&sent)).unwrap();
    let mut joiner = yard::world();
    assert_eq!(joiner.restore(&server.save()).unwrap().notices().len(), 2);

    let sent = server.clone();
    server.paint(lawn, LAWN, 1.0, ice).unwrap();
    server.paint(lawn, [5.0, 0.0, 50.0], 1.0, ash).unwrap();
    let delta = server.delta_since(&sent);
    assert_eq!(veteran.apply_delta(&delta).unwrap().notices(), []);
    assert_eq!(joiner.apply_delta(&delta).unwrap().notices(), [Notice::SurfaceGone("ash".into())]);
    assert_eq!([says(&veteran, PLANKS, None), says(&joiner, LAWN, None)], ["ash by override", "ice by terrain"]);
}

#[test]
fn a_clients_handles_keep_their_meaning_when_one_delta_spans_a_removal_and_a_reload() {
    let (mut server, mut client) = (yard::world(), yard::world());
    let floor = server.collider("Floor").unwrap();
    let [gone, kept] = [20.0, 30.0].map(|y| server.spawn(floor, Transform::at([0.0, y, 0.0])).unwrap());
    client.restore(&server.save()).unwrap();
    let sent = server.clone();
    server.remove_collider(gone).unwrap();
    for world in [&mut server, &mut client] {
        world.reload(sent.packs().next().unwrap().0, yard::variant(RULES, &SLABS[..5], "planks")).unwrap();
    }
    client.apply_delta(&server.delta_since(&sent)).unwrap();
    let heights = [gone, kept].map(|instance| client.collider_info(instance).map(|it| it.transform().position()[1]));
    assert_eq!(heights, [None, Some(30.0)]);
}

#[test]
fn a_zero_that_changes_its_sign_puts_no_client_out_of_step() {
    let (mut server, mut client) = (yard::world(), yard::world());
    let (floor, ice) = (server.collider("Floor").unwrap(), server.surface("ice").unwrap());
    for zero in [0.0, -0.0, 0.0] {
        let sent = server.clone();
        server.set_friction(ice, zero).unwrap();
        server.set_grip(ice, server.impact("tyre").unwrap(), zero).unwrap();
        let matrix = [-1.0, zero, zero, 0.0, zero, -1.0, zero, 0.0, -1.0, zero, -1.0, 0.0, 0.0, 0.0, 0.0, 1.0];
        server.set_transform(floor, Transform::from_matrix(matrix).unwrap()).unwrap();
        client.apply_delta(&server.delta_since(&sent)).unwrap();
    }
}
