//! Going back to a snapshot, and what the engine is told as the frames are run again.

use underfoot::World;
use underfoot::frame::{Contacts, FootContact, FrameLoop};

use crate::counting::allocations_in;
use crate::engine::Engine;
use crate::game::{FLOOD, Game};
use crate::level::*;

#[test]
fn a_game_that_keeps_rolling_back_sounds_and_looks_like_one_that_never_does() {
    let world = World::new(pack(&format!("{RULES}{FLOOD}")));
    let mut game = Game::new(&world, 1);
    let mut steady = game.clone();
    let mut engine = Engine::default();
    let mut steady_engine = Engine::default();
    let mut snapshots = vec![game.clone()];
    for tick in 1..200 {
        engine.run(&mut game, &world);
        steady_engine.run(&mut steady, &world);
        snapshots.push(game.clone());

        let back_to = tick - (tick % 7).min(tick);
        game.roll_back(&snapshots[back_to]);
        for replayed in &mut snapshots[back_to + 1..] {
            assert!(game.frame.is_replaying());
            engine.run(&mut game, &world);
            assert!(game.frame.commands().events().iter().all(|event| event.repeated));
            assert_eq!(game.frame.commands().states(), replayed.frame.commands().states());
            assert!(game.frame.commands().loops().is_empty() && game.frame.commands().scrapes().is_empty());
            replayed.frame.clone_from(&game.frame);
        }
        assert!(!game.frame.is_replaying());
        assert_eq!(game.frame.save(&world).as_bytes(), steady.frame.save(&world).as_bytes());
        let counts = |engine: &Engine| [engine.sounds, engine.decals, engine.marks];
        assert_eq!((counts(&engine), &engine.loops), (counts(&steady_engine), &steady_engine.loops));
    }
    assert!(engine.sounds > 1000 && engine.decals > 100 && engine.marks > 100);
}

#[test]
fn after_a_replay_that_went_otherwise_the_engine_has_the_loops_and_decals_of_the_new_run() {
    let dry = world();
    let mut frozen = dry.clone();
    frozen.set_condition(frozen.condition("frost").unwrap(), true).unwrap();
    frozen.set_surface(frozen.collider("Deck").unwrap(), frozen.surface("void").unwrap()).unwrap();
    let mut game = Game::new(&dry, 1);
    let mut engine = Engine::default();
    (0..50).for_each(|_| engine.run(&mut game, &dry));
    let snapshot = game.clone();
    let mut right_engine = engine.clone();
    let mut right = game.clone();
    (0..30).for_each(|_| right_engine.run(&mut right, &frozen));

    (0..30).for_each(|_| engine.run(&mut game, &dry));
    assert_ne!(engine.loops, right_engine.loops);
    // A second correction comes while the first is being replayed.
    for frames in [10, 30] {
        game.roll_back(&snapshot);
        (0..frames).for_each(|_| engine.run(&mut game, &frozen));
    }
    assert_eq!((engine.loops, engine.shown), (right_engine.loops, right_engine.shown));
}

#[test]
fn a_step_that_a_correction_shifts_is_not_heard_again_and_a_shot_that_it_adds_is_heard_once() {
    let world = world();
    let mut frame = FrameLoop::new(1);
    let walker = frame.crowd.add(boots(&world)).unwrap();
    let snapshot = frame.clone();
    let mut play = |step_at: usize, shot_at: Option<usize>| {
        frame.roll_back(&snapshot);
        let mut heard = Vec::new();
        for tick in 0..20 {
            let feet = [FootContact::new(walker.foot(0), on(&world, "asphalt").moved_to([step_at as f32; 3]))];
            let strikes = [shot(&world, on(&world, "steel"))];
            let contacts = Contacts::new().feet(&feet[..usize::from(tick == step_at)]);
            heard.extend(played(
                &world,
                run(&mut frame, &world, contacts.strikes(&strikes[..usize::from(Some(tick) == shot_at)])),
            ));
        }
        heard.join(" ")
    };
    assert_eq!(play(3, None), "tap.ogg");
    assert_eq!(play(5, Some(4)), "ping.ogg dent");
    assert_eq!(play(2, None), "");
    assert_eq!(play(2, Some(4)), "");
    assert_eq!(play(18, Some(4)), "tap.ogg");
}

#[test]
fn a_replay_of_more_events_than_are_remembered_repeats_none() {
    let world = world();
    let mut frame = FrameLoop::new(1);
    let snapshot = frame.clone();
    let strikes = vec![shot(&world, on(&world, "mud")); 1500];
    for expected in [1500, 0, 0] {
        frame.roll_back(&snapshot);
        for _ in 0..5 {
            assert_eq!(run(&mut frame, &world, Contacts::new().strikes(&strikes)).decals().len(), expected);
        }
    }
}

#[test]
fn snapshots_rollbacks_and_replays_allocate_nothing_once_they_are_warm() {
    let world = World::new(pack(&format!("{RULES}{FLOOD}")));
    let mut game = Game::new(&world, 1);
    let mut snapshot = game.clone();
    let mut round = |game: &mut Game| {
        snapshot.frame.clone_from(&game.frame);
        snapshot.tick = game.tick;
        (0..5).for_each(|_| game.run(&world));
        game.roll_back(&snapshot);
        (0..5).for_each(|_| game.run(&world));
    };
    assert!(allocations_in(|| (0..400).for_each(|_| round(&mut game))) > 0);
    assert_eq!(allocations_in(|| (0..100).for_each(|_| round(&mut game))), 0);

    // The very first rollback allocates nothing either.
    let mut game = Game::new(&world, 1);
    (0..200).for_each(|_| game.run(&world));
    let snapshot = game.clone();
    (0..5).for_each(|_| game.run(&world));
    assert_eq!(allocations_in(|| game.roll_back(&snapshot)), 0);
}

#[test]
fn a_step_that_a_correction_shifts_past_the_last_replayed_frame_is_not_heard_again() {
    let world = world();
    let mut frame = FrameLoop::new(1);
    let walker = frame.crowd.add(boots(&world)).unwrap();
    let feet = [FootContact::new(walker.foot(0), on(&world, "asphalt"))];
    let heard = |frame: &mut FrameLoop, steps: &[usize]| -> usize {
        steps.iter().map(|&count| run(frame, &world, Contacts::new().feet(&feet[..count])).sounds().len()).sum()
    };
    let snapshot = frame.clone();
    assert_eq!(heard(&mut frame, &[0, 0, 1]), 1);
    frame.roll_back(&snapshot);
    assert_eq!(heard(&mut frame, &[0, 0, 0]), 0);
    // Nor does a second rollback, to just after where the step first was, lose track of it.
    let snapshot = frame.clone();
    assert_eq!(heard(&mut frame, &[0]), 0);
    frame.roll_back(&snapshot);
    assert_eq!(heard(&mut frame, &[0, 1]), 0);
    assert_eq!(heard(&mut frame, &[0, 0, 0, 0, 0, 0, 0, 1]), 1);
}

#[test]
fn an_id_that_a_replay_gives_to_another_decal_is_listed_as_removed() {
    let world = world();
    let mut frame = FrameLoop::new(1);
    let snapshot = frame.clone();
    let ids = ["mud", "steel"].map(|ground| {
        frame.roll_back(&snapshot);
        run(&mut frame, &world, Contacts::new().strikes(&[shot(&world, on(&world, ground))]));
        frame.decals.all()[0].id
    });
    assert_eq!((ids[0], frame.decals.removed()), (ids[1], &ids[..1]));
}
