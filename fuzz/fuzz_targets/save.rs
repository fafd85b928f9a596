//! A save or a delta, sealed again so that its damage gets past the checksum, and then a game on what it restores.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use underfoot::frame::{
    Collision, Contacts, FootCast, FootContact, FrameLoop, Strike, VehicleSettings, WalkerSettings, WheelCast,
};
use underfoot::{Cast, Hit, Pack, Save, World};
use underfoot_fuzz::Dice;
use underfoot_fuzz::level::{self, FINISHES, MESHES, RULES, TERRAIN, VOLUMES};
use underfoot_fuzz::play::Game;
use xxhash_rust::xxh3::xxh3_64;

const HEADER: usize = 24;

/// A level, and another bake of it that lacks some things.
static PACKS: LazyLock<[Pack; 2]> = LazyLock::new(|| {
    level::put_files();
    [level::pack(&[RULES, FINISHES, MESHES, TERRAIN, VOLUMES]), level::pack(&[RULES, FINISHES, MESHES])]
});

/// One pack, the other, and both. Opening them for each input would take most of the time.
static WORLDS: LazyLock<[World; 3]> = LazyLock::new(|| {
    let mut both = World::new(PACKS[1].clone());
    both.load(PACKS[0].clone()).unwrap();
    [World::new(PACKS[0].clone()), World::new(PACKS[1].clone()), both]
});

/// Runs a frame that uses every part of the loop.
fn run(frame: &mut FrameLoop, world: &World, dice: &mut Dice) {
    let mut cast = || Cast::at([dice.about(0.0, 16.0), 5.0, dice.about(0.0, 12.0)]).along([0.0, -9.0, 0.0]);
    let impact = world.impacts().next();
    let hit = Hit::at(world.answer_cast(cast()).1.map_or([0.0; 3], |contact| contact.point)).impact(impact);
    frame.begin(0.05);
    let due = frame.fleet.due().iter().take(16);
    let wheels: Vec<_> =
        due.map(|&wheel| WheelCast::new(wheel, cast()).axle([1.0, 0.0, 0.0]).roll(2.0).skid(1.0)).collect();
    let due: Vec<_> = frame.crowd.walk(&[0.8; 4]).iter().copied().take(16).collect();
    let (by_cast, by_contact) = due.split_at(due.len() / 2);
    let foot_casts: Vec<_> = by_cast.iter().map(|&foot| FootCast::new(foot, cast())).collect();
    let feet: Vec<_> = by_contact.iter().map(|&foot| FootContact::new(foot, hit)).collect();
    let strikes = [Strike::new(hit)];
    let collisions = [Collision::new([1, 2], [hit; 2], 1.0).scrape(impact).slide(1.0)];
    let contacts = Contacts::new().wheel_casts(&wheels).foot_casts(&foot_casts).feet(&feet);
    frame.resolve(world, contacts.strikes(&strikes).collisions(&collisions));
    for wheel in frame.fleet.vehicles().flat_map(|vehicle| frame.fleet.wheels(vehicle)) {
        assert!(wheel.friction().is_finite() && wheel.surface().is_none_or(|it| it.index() < world.surfaces().len()));
    }
    assert!(frame.decals.all().iter().all(|pooled| pooled.decal.asset.index() < world.assets().len()));
}

fn busy_loop(world: &World, dice: &mut Dice) -> FrameLoop {
    let mut frame = FrameLoop::new(7);
    let impact = dice.any(world.impacts());
    for index in 0..3 {
        let vehicle = frame.fleet.add(VehicleSettings::new(2).tyre(impact).width(0.2 * index as f32)).unwrap();
        let walker = frame.crowd.add(WalkerSettings::new(2).impact(impact)).unwrap();
        if index == 2 {
            frame.fleet.remove(vehicle).and_then(|()| frame.crowd.remove(walker)).unwrap();
        }
    }
    frame.emitters.add();
    frame.crowd.set_cap(1);
    frame.voices.set_budget(4);
    frame.marks.set_capacity(2);
    (0..4).for_each(|_| run(&mut frame, world, dice));
    frame
}

/// An input is a byte that picks the world, and then the bytes.
fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for number in 0..18u8 {
        let start = &WORLDS[usize::from(number) % 3];
        let mut game = Game::in_world(start.clone(), Dice::new(&[number]));
        (0..12).for_each(|_| game.edit(&[&PACKS[0]]));
        let world = game.world();
        let save = if number < 9 { busy_loop(world, &mut Dice::new(&[number])).save(world) } else { world.save() };
        seeds.push([&[number], save.as_bytes()].concat());
        seeds.push([&[number + 1], save.as_bytes()].concat());
        seeds.push([&[number], &world.delta_since(start)[..]].concat());
    }
    seeds
}

fuzz_target!(init: underfoot_fuzz::start(seeds), |data: &[u8]| {
    let Some((&choice, bytes)) = data.split_first() else { return };
    let mut bytes = bytes.to_vec();
    if let Some((header, body)) = bytes.split_at_mut_checked(HEADER) {
        header[8..16].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[16..].copy_from_slice(&xxh3_64(body).to_le_bytes());
    }
    let before = &WORLDS[usize::from(choice) % 3];
    let mut world = before.clone();
    let mut dice = Dice::new(&[choice]);
    let mut frame = FrameLoop::new(0);
    let outcome = match Save::from_bytes(&bytes) {
        Ok(save) => frame.restore(&mut world, &save).or_else(|_| world.restore(&save)),
        Err(_) => world.apply_delta(&bytes),
    };
    if outcome.is_err() {
        assert_eq!(world.save().as_bytes(), before.save().as_bytes());
        return;
    }

    // What has been restored can be run, rolled back, saved and sent like anything else.
    let snapshot = frame.clone();
    run(&mut frame, &world, &mut dice);
    frame.roll_back(&snapshot);
    run(&mut frame, &world, &mut dice);
    FrameLoop::new(0).restore(&mut before.clone(), &frame.save(&world)).unwrap();
    before.clone().apply_delta(&world.delta_since(before)).unwrap();
    let mut game = Game::in_world(world, dice);
    (0..2).for_each(|_| game.edit(&[&PACKS[0]]));
    game.query();
});
