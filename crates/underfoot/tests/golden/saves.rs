//! A save of version 1, which has every kind of edit and every part of a frame loop.
//!
//! It was made on `level.ufp`. `rebaked.ufp` is that level with another surface, another impact, and its three posts in another order.

use std::path::{Path, PathBuf};

use underfoot::frame::{Contacts, FrameLoop, LoopAction, Vehicle, WheelContact};
use underfoot::{Collider, Hit, PatchId, Restored, Save, World};

/// What the game had kept in its own save.
const SPAWNED: Collider = Collider::from_bits(0xd280_0164_ba00_0010).unwrap();
const PAINT: PatchId = PatchId::from_bits(0x1238_765b_e000_0001).unwrap();
const CAR: Vehicle = Vehicle::from_bits(0x0000_000b_0000_0000).unwrap();

const LEVELS: [&str; 2] = ["level.ufp", "rebaked.ufp"];

fn stored(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/saves/v1").join(file)
}

fn restore_onto(level: &str) -> (World, FrameLoop, Restored) {
    let mut world = World::open(stored(level)).unwrap();
    let mut frame = FrameLoop::new(0);
    let restored = frame.restore(&mut world, &Save::open(stored("game.ufs")).unwrap()).unwrap();
    assert_eq!(restored.notices(), []);
    (world, frame, restored)
}

fn says(world: &World, hit: Hit) -> String {
    let answer = world.answer(hit);
    format!("{} by {}", world.surface_info(answer.surface).name(), answer.source)
}

#[test]
fn the_stored_save_has_all_its_edits_on_its_own_level_and_on_a_new_bake() {
    for level in LEVELS {
        let (mut world, _, restored) = restore_onto(level);
        let cases = [
            ([10.5, 0.0, 1.5], "steel by override"),
            ([20.5, 0.0, 1.5], "bare by fallback"),
            ([30.5, 0.0, 1.5], "bare by fallback"),
            ([40.5, 0.0, 1.5], "rug by material"),
            ([50.5, 5.0, 1.5], "ice by override"),
            ([100.25, 0.0, 0.25], "felt by terrain"),
            ([101.75, 0.0, 1.75], "mud by volume"),
        ];
        for (position, expected) in cases {
            assert_eq!(says(&world, Hit::at(position)), expected, "{position:?} on {level}");
        }
        assert!(!world.answer(Hit::at([10.5, 0.0, 1.5])).decals);
        assert_eq!(world.answer(Hit::at([40.5, 0.0, 1.5])).medium, world.surface("ice").ok());
        assert_eq!(world.answer(Hit::at([50.5, 5.0, 1.5])).collider, Some(restored.collider(SPAWNED).unwrap()));
        assert_eq!(says(&world, Hit::at([0.0; 3]).on(world.collider("Barrel").unwrap())), "steel by tag");
        assert!(world.collider("void").is_err());

        let steel = world.surface("steel").unwrap();
        let [tyre, jump, bullet] = ["tyre", "jump", "bullet"].map(|name| world.impact(name).unwrap());
        assert_eq!([jump, tyre].map(|impact| world.friction(steel, impact)), [0.25, 0.5]);
        assert_eq!([jump, bullet].map(|impact| world.effect_of(steel, impact)), [world.effect("plain").ok(), None]);
        assert_eq!(world.condition_amount(world.condition("frost").unwrap()), 0.25);
        world.remove_patch(PAINT).unwrap();
        assert_eq!(says(&world, Hit::at([100.25, 0.0, 0.25])), "asphalt by terrain");
    }
}

#[test]
fn the_stored_save_has_its_whole_frame_loop() {
    for level in LEVELS {
        let (world, mut frame, _) = restore_onto(level);
        let FrameLoop { fleet, crowd, decals, marks, .. } = &frame;
        let name = |car| fleet.surface(car).map_or("air", |surface| world.surface_info(surface).name());
        let grounds: Vec<_> = fleet.vehicles().map(name).collect();
        assert_eq!(grounds.join(" "), "air ice asphalt air asphalt asphalt mud ice asphalt");
        assert_eq!(fleet.wheel_settings(CAR.wheel(1)).unwrap().tyre, world.impact("slick").ok());
        assert_eq!([fleet.due().len(), crowd.len(), crowd.deferred(), marks.all().len()], [25, 9, 21, 6]);
        assert_eq!(crowd.counts().steps(), 106);
        let count = |asset| decals.all().iter().filter(|pooled| world.asset_name(pooled.decal.asset) == asset).count();
        assert_eq!(["print", "scuff", "crater"].map(count), [53, 4, 9]);
        assert_eq!(decals.size(world.asset("print").unwrap()), [0.125, 0.25]);

        let asphalt = Hit::at([1.0, 0.0, 1.0]).on(world.collider("asphalt").unwrap());
        let wheels: Vec<_> = fleet.due().iter().map(|&wheel| WheelContact::new(wheel, asphalt).roll(1.0)).collect();
        frame.resolve(&world, Contacts::new().due_wheels(&wheels));
        let commands = frame.commands();
        assert!(!commands.events().is_empty() && frame.crowd.deferred() == 0);
        assert!(!commands.loops().is_empty() && commands.loops().iter().all(|it| it.action == LoopAction::Start));
    }
}

/// While version 1 is the newest, this shows that nothing in it is passed over, and that its layout has not changed.
#[test]
fn the_stored_save_is_written_again_byte_for_byte() {
    let (world, frame, _) = restore_onto("level.ufp");
    assert!(frame.save(&world).as_bytes() == std::fs::read(stored("game.ufs")).unwrap());
}
