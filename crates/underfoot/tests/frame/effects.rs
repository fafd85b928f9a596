//! From answers to events and commands.

use glam::Vec3;
use underfoot::frame::{Contacts, FootContact, FrameLoop, Who};
use underfoot::{Hit, World};

use crate::level::*;

#[test]
fn a_step_gives_an_event_dust_and_a_state() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let foot = frame.crowd.add(boots(&world).scale(2.0)).unwrap().foot(1);
    let commands = step(&mut frame, &world, FootContact::new(foot, on(&world, "mud")));
    let (&[event], &[dust], &[state]) = (commands.events(), commands.dust(), commands.states()) else {
        panic!("{commands:?}")
    };
    assert_eq!(
        (event.who, event.position, event.surface),
        (Who::Foot(foot), [1.0, 0.0, 1.0], world.surface("mud").unwrap())
    );
    assert_eq!(
        world.effect_info(event.effect.unwrap()).properties().get(world.key::<f64>("noise").unwrap()),
        Some(&0.8)
    );
    assert_eq!((world.asset_name(dust.asset), dust.count, dust.scale), ("splash", 12, 2.0));
    assert_eq!((world.asset_name(state.state), state.collider), ("Trodden", world.collider("mud").unwrap()));
}

#[test]
fn sounds_fill_their_ranges_without_repeating_and_spawns_keep_their_odds() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let foot = frame.crowd.add(boots(&world).volume(0.25)).unwrap().foot(0);
    let mut sounds = Vec::new();
    let mut spawns = Vec::new();
    for _ in 0..3000 {
        let commands = step(&mut frame, &world, FootContact::new(foot, on(&world, "mud")).volume(2.0));
        sounds.push(commands.sounds()[0]);
        spawns.extend(commands.spawns().iter().map(|spawn| world.asset_name(spawn.asset)));
    }
    assert!(sounds.windows(2).all(|pair| pair[0].asset != pair[1].asset));
    for clip in ["mud_1.ogg", "mud_2.ogg", "mud_3.ogg"] {
        assert!((900..1100).contains(&sounds.iter().filter(|sound| world.asset_name(sound.asset) == clip).count()));
    }
    let span = |values: Vec<f32>, [least, most]: [f32; 2]| {
        assert!(values.iter().all(|value| (least..=most).contains(value)));
        assert!(values.iter().any(|&value| value < least + 0.01) && values.iter().any(|&value| value > most - 0.01));
    };
    span(sounds.iter().map(|sound| sound.volume).collect(), [0.3, 0.4]);
    span(sounds.iter().map(|sound| sound.pitch).collect(), [0.9, 1.2]);
    let count = |name| spawns.iter().filter(|&&spawn| spawn == name).count();
    assert!((680..820).contains(&count("clod")) && count("bubble") == 3000 && count("gold") == 0);
}

#[test]
fn each_emitter_throttles_its_own_sounds_and_no_event() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let feet = [(); 2].map(|()| FootContact::new(frame.crowd.add(boots(&world)).unwrap().foot(0), on(&world, "steel")));
    let gun = Some(frame.emitters.add());
    let other = Some(frame.emitters.add());
    let strikes = [gun, gun, other, None, None].map(|emitter| shot(&world, on(&world, "steel")).emitter(emitter));
    for tick in 0..9 {
        let commands = run(&mut frame, &world, Contacts::new().feet(&feet).strikes(&strikes));
        assert_eq!((commands.events().len(), commands.decals().len()), (7, 7));
        assert!(matches!(commands.events()[4].who, Who::Strike { index: 2, emitter, .. } if emitter == other));
        let sounded: Vec<_> = commands.sounds().iter().map(|sound| sound.event).collect();
        assert_eq!(sounded, if tick % 3 == 0 { &[0, 1, 2, 4, 5][..] } else { &[] });
    }
}

#[test]
fn a_default_effect_fills_in_what_is_unset_and_false_blocks_it() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let foot = frame.crowd.add(boots(&world).default_effect(world.effect("plain").unwrap())).unwrap().foot(0);
    for (collider, assets, volume) in [
        ("bare", &["plain.ogg", "puff", "sole"][..], Some(0.5)),
        ("asphalt", &["tap.ogg", "puff", "sole"], Some(1.0)),
        ("felt", &[], None),
        ("rug", &[], None),
        ("void", &[], None),
    ] {
        let commands = step(&mut frame, &world, FootContact::new(foot, on(&world, collider)));
        assert_eq!(played(&world, commands), assets, "{collider}");
        assert_eq!((commands.events().len(), commands.sounds().first().map(|sound| sound.volume)), (1, volume));
    }
}

#[test]
fn a_contact_may_bring_an_impact_of_its_own() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let landing = on(&world, "mud").impact(world.impact("jump").unwrap());
    let contact = FootContact::new(frame.crowd.add(boots(&world)).unwrap().foot(0), landing);
    assert_eq!(played(&world, step(&mut frame, &world, contact)), ["splat.ogg"]);
}

#[test]
fn a_track_lies_on_the_slope_along_the_heading_lifted_and_mirrored_for_left_feet() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let horse = underfoot::frame::WalkerSettings::new(4).impact(world.impact("boot").unwrap());
    let horse = frame.crowd.add(horse.track_offset(0.5).scale(3.0)).unwrap();
    for index in 0..4 {
        let contact =
            FootContact::new(horse.foot(index), on(&world, "mud")).normal([-3.0, 4.0, 0.0]).heading([9.0, 0.0, 0.0]);
        let track = step(&mut frame, &world, contact).decals()[0];
        assert_eq!((world.asset_name(track.asset), track.mirrored, track.scale), ("print", index % 2 == 0, 3.0));
        assert_near(track.normal, [-0.6, 0.8, 0.0]);
        assert_near(track.forward, [0.8, 0.6, 0.0]);
        assert_near(track.position, [0.7, 0.4, 1.0]);
    }
}

#[test]
fn without_footprints_a_step_leaves_the_decal_and_without_decals_neither() {
    let world = world();
    let mut frame = FrameLoop::new(0);
    let foot = frame.crowd.add(boots(&world)).unwrap().foot(0);
    for (collider, left) in
        [("steel", &["scuff", "dent"][..]), ("mud", &["print", "crater"]), ("clean mud", &[]), ("clean steel", &[])]
    {
        let hit = on(&world, collider);
        let commands =
            run(&mut frame, &world, Contacts::new().feet(&[FootContact::new(foot, hit)]).strikes(&[shot(&world, hit)]));
        assert!(
            commands.decals().iter().map(|decal| world.asset_name(decal.asset)).eq(left.iter().copied()),
            "{collider}"
        );
        assert!(commands.decals().iter().all(|decal| decal.mirrored == (world.asset_name(decal.asset) == "print")));
    }
}

#[test]
fn a_decal_with_no_usable_normal_or_heading_faces_up_on_either_axis() {
    let z_up = format!("world.up = 'z'\n{}", RULES.replace("size = [2, 0, 2]", "size = [2, 2, 0]"));
    for (world, up) in [(world(), Vec3::Y), (World::new(pack(&z_up)), Vec3::Z)] {
        let strikes = [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY, up]
            .map(|bad| shot(&world, on(&world, "mud")).normal(bad).heading(bad));
        let decals = run(&mut FrameLoop::new(0), &world, Contacts::new().strikes(&strikes)).decals().to_vec();
        assert_ne!(decals[0].forward, decals[3].forward);
        for decal in decals {
            assert_near(decal.normal, up.into());
            assert!(Vec3::from(decal.forward).is_normalized() && up.dot(decal.forward.into()).abs() < 1e-5);
        }
    }
}

#[test]
fn an_invalid_strike_gives_its_event_and_no_decal() {
    let mut world = World::new(pack(&RULES.replace("fallback.surface = \"bare\"", "fallback.surface = \"mud\"")));
    let strikes = [shot(&world, Hit::at([f32::NAN; 3])), shot(&world, on(&world, "ice"))];
    world.remove_collider(world.collider("ice").unwrap()).unwrap();
    let mut frame = FrameLoop::new(0);
    let commands = run(&mut frame, &world, Contacts::new().strikes(&strikes));
    assert_eq!((commands.events().len(), commands.decals()), (2, &[][..]));
}
