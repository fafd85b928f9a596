//! A frame loop in a save.

use underfoot::frame::{Contacts, FrameLoop, LoopAction, VehicleSettings, WheelContact};
use underfoot::{ErrorKind, Notice, Save, World};

use crate::engine::Engine;
use crate::game::{FLOOD, Game};
use crate::level::*;
use crate::sealing::{HEADER, resealed};

fn flooded(rules: &str) -> World {
    World::new(pack(&format!("{rules}{FLOOD}")))
}

#[test]
fn a_restored_loop_goes_on_as_the_saved_one_does_and_starts_the_loops_that_were_playing() {
    let world = flooded(RULES);
    let mut game = Game::new(&world, 1);
    let mut engine = Engine::default();
    for frames in [0, 1, 100, 35] {
        (0..frames).for_each(|_| engine.run(&mut game, &world));
        let save = Save::from_bytes(game.frame.save(&world).as_bytes()).unwrap();
        let mut later_world = flooded(RULES);
        let mut later = Game { frame: FrameLoop::new(99), ..game.clone() };
        assert_eq!(later.frame.restore(&mut later_world, &save).unwrap().notices(), []);
        assert_eq!(later.frame.save(&later_world).as_bytes(), save.as_bytes());
        assert!(
            later.frame.fleet.vehicles().map(|it| it.to_bits()).eq(game.frame.fleet.vehicles().map(|it| it.to_bits()))
        );

        let mut original = game.clone();
        let mut original_engine = engine.clone();
        let mut later_engine = Engine::default();
        original_engine.run(&mut original, &world);
        later_engine.run(&mut later, &later_world);
        assert!(later.frame.commands().loops().iter().all(|it| it.action == LoopAction::Start));
        assert_eq!(later_engine.loops, original_engine.loops);
        assert!(later.record(&later_world, 150) == original.record(&world, 150), "after {frames} more frames");
        assert_eq!(later.frame.save(&later_world).as_bytes(), original.frame.save(&world).as_bytes());
    }
    assert!(engine.loops.len() > 50 && game.frame.crowd.counts().steps() > 100);
}

#[test]
fn a_save_between_a_frames_two_calls_keeps_the_wheels_that_are_due() {
    let mut world = world();
    let mut frame = Game::new(&world, 1).frame;
    frame.begin(STEP);
    let mut later = FrameLoop::new(0);
    later.restore(&mut world.clone(), &frame.save(&world)).unwrap();
    assert!(!later.fleet.due().is_empty() && later.fleet.due() == frame.fleet.due());

    let without_a_loop = world.save();
    assert_eq!(later.restore(&mut world, &without_a_loop).unwrap_err().kind(), ErrorKind::InvalidArgument);
    world.restore(&frame.save(&world)).unwrap();
}

#[test]
fn a_quickload_stops_the_loops_and_removes_the_decals_that_the_save_lacks() {
    let mut world = flooded(RULES);
    let mut game = Game::new(&world, 1);
    let mut engine = Engine::default();
    (0..80).for_each(|_| engine.run(&mut game, &world));
    assert!(!engine.loops.is_empty() && !engine.shown.is_empty());
    game.frame.restore(&mut world, &FrameLoop::new(2).save(&flooded(RULES))).unwrap();
    run(&mut game.frame, &world, Contacts::new());
    engine.obey(&game.frame);
    assert!(engine.loops.is_empty() && engine.shown.is_empty());
}

#[test]
fn on_a_new_bake_ids_follow_their_names_and_decals_go_with_their_assets_and_receivers() {
    let world = world();
    let mut game = Game::new(&world, 1);
    game.record(&world, 101);
    let rules = RULES
        .replace("impact = { boot", "impact = { first = {}, boot")
        .replace("bare = {}", "another = {}\nbare = {}")
        .replace("decal = \"crater\"", "decal = \"pit\"")
        .replace("{ name = \"steel\", surface = \"steel\" },", "");
    let mut later_world = World::new(pack(&rules));
    let mut later = FrameLoop::new(0);
    let restored = later.restore(&mut later_world, &game.frame.save(&world)).unwrap();
    assert_eq!(restored.notices(), [Notice::ColliderGone("steel".into()), Notice::AssetGone("crater".into())]);

    let wheels = |frame: &FrameLoop, world: &World| -> Vec<_> {
        let say = |car| {
            let tyre = world.impact_name(frame.fleet.settings(car).unwrap().tyre.unwrap());
            format!("{tyre} on {:?}", frame.fleet.surface(car).map(|surface| world.surface_info(surface).name()))
        };
        frame.fleet.vehicles().map(say).collect()
    };
    assert_eq!(wheels(&later, &later_world), wheels(&game.frame, &world));

    let decals = |frame: &mut FrameLoop, world: &World| -> Vec<_> {
        frame.resolve(world, Contacts::new());
        let name = |receiver| world.collider_info(receiver).unwrap().name().to_owned();
        let all = frame.decals.all().iter().map(|pooled| pooled.decal);
        all.map(|it| (world.asset_name(it.asset).to_owned(), it.receiver.map(name), it.position)).collect()
    };
    let mut expected = decals(&mut game.frame, &world);
    expected.retain(|(asset, receiver, _)| asset != "crater" && receiver.as_deref() != Some("steel"));
    assert!(expected.len() > 20);
    assert_eq!(decals(&mut later, &later_world), expected);
}

#[test]
fn a_forged_loop_is_refused_and_changes_nothing_or_else_runs() {
    let world = flooded(RULES);
    let mut game = Game::with_crowd_of(&world, 1, 3);
    game.frame.crowd.set_cap(0);
    game.frame.marks.set_capacity(2);
    game.frame.decals.set_settings(game.frame.decals.settings().intact(1).dimmed(1).fading(1)).unwrap();
    game.record(&world, 45);
    let save = game.frame.save(&world);
    let mut outcomes = [0; 2];
    for (at, byte) in (HEADER..save.as_bytes().len()).flat_map(|at| [(at, 0), (at, 2), (at, 0xff)]) {
        let mut forged = save.as_bytes().to_vec();
        forged[at] = byte;
        let mut game = game.clone();
        let mut world = world.clone();
        let is_taken = game.frame.restore(&mut world, &Save::from_bytes(&resealed(forged)).unwrap()).is_ok();
        outcomes[usize::from(is_taken)] += 1;
        if is_taken {
            game.frame.crowd.set_cap(None);
            game.record(&world, 2);
        } else {
            assert_eq!(game.frame.save(&world).as_bytes(), save.as_bytes(), "byte {at}");
        }
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

#[test]
fn a_wheel_whose_surface_is_gone_stops_its_loop_if_it_is_in_the_air() {
    let rules = |surface: &str| {
        let rules = "fallback.surface = 'S'\nimpact.tyre = {}\neffect.hum.sounds = ['hum']\nsurface.S.on.tyre = 'hum'";
        World::new(pack(&rules.replace('S', surface)))
    };
    let world = rules("tar");
    let mut frame = FrameLoop::new(1);
    let car = frame.fleet.add(VehicleSettings::new(1).tyre(world.impact("tyre").unwrap()).interval(0.0)).unwrap();
    let wheels = [WheelContact::new(car.wheel(0), on(&world, "Deck")).roll(1.0)];
    assert_eq!(run(&mut frame, &world, Contacts::new().due_wheels(&wheels)).loops().len(), 1);

    let mut later_world = rules("asphalt");
    let mut later = FrameLoop::new(0);
    later.restore(&mut later_world, &frame.save(&world)).unwrap();
    assert_eq!(run(&mut later, &later_world, Contacts::new()).loops(), []);
}
