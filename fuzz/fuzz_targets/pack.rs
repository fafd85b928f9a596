//! A pack, sealed again so that its damage gets past the checksums, and then a game on it.
#![no_main]

use std::ops::Range;
use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use underfoot::Pack;
use underfoot::internal::table_sizes;
use underfoot_format::tables::Tables;
use underfoot_fuzz::Dice;
use underfoot_fuzz::level::{self, FINISHES, MESHES, RULES, TERRAIN, VOLUMES};
use underfoot_fuzz::play::Game;
use xxhash_rust::xxh3::xxh3_64;

/// An input starts with this many bytes that seed the game's choices.
const DICE: usize = 4;
const HEADER: usize = 64;
const ENTRY: usize = 32;

/// Opening converts these.
const VERSION_1: [&[u8]; 2] = [
    include_bytes!("../../crates/underfoot/tests/golden/v1/level.ufp"),
    include_bytes!("../../crates/underfoot/tests/golden/v1/far.ufp"),
];

static WHOLE: LazyLock<Pack> = LazyLock::new(|| {
    level::put_files();
    level::pack(&[RULES, FINISHES, MESHES, TERRAIN, VOLUMES])
});

fn seeds() -> Vec<Vec<u8>> {
    // It has the rules, and every table but that of the sheared colliders.
    assert_eq!(table_sizes(&WHOLE).len(), Tables::default().sections().len(), "{:?}", table_sizes(&WHOLE));
    let trusting = "world = { trust_triangles = true }\n";
    let bare = [trusting, RULES, FINISHES, "[[scene]]\nfile = 'yard.glb'\n", TERRAIN].concat();
    let packs = [
        WHOLE.clone(),
        level::pack(&[RULES, TERRAIN]),
        level::pack(&[RULES, FINISHES, MESHES]),
        level::pack(&["world = { up = 'z', roof = 5 }\n", RULES, MESHES, TERRAIN, VOLUMES]),
        level::bake(level::builder(bare).geometry(false)).unwrap(),
    ];
    let all = packs.iter().map(Pack::as_bytes).chain(VERSION_1);
    all.map(|pack| [&[0; DICE], pack].concat()).collect()
}

fn number(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

/// Where each entry of the table of sections is, and its section, if that is in the file with its padding.
fn sections(bytes: &[u8]) -> Vec<(usize, Range<usize>)> {
    let count = number(bytes, 12).min((bytes.len() - HEADER) / ENTRY);
    let entries = (0..count).map(|index| HEADER + index * ENTRY);
    let sections = entries.map(|at| (at, number(bytes, at + 8)..number(bytes, at + 8) + number(bytes, at + 16)));
    sections.filter(|(_, section)| section.start + section.len().next_multiple_of(64) <= bytes.len()).collect()
}

fn seal(bytes: &mut [u8]) {
    for (entry, section) in sections(bytes) {
        let sum = xxh3_64(&bytes[section.start..][..section.len().next_multiple_of(64)]);
        bytes[entry + 24..entry + ENTRY].copy_from_slice(&sum.to_le_bytes());
    }
    if let Some(table) = bytes[HEADER..].get(..(number(bytes, 12) * ENTRY).next_multiple_of(64)) {
        let sum = xxh3_64(&[&bytes[..HEADER - 8], table].concat());
        bytes[HEADER - 8..HEADER].copy_from_slice(&sum.to_le_bytes());
    }
}

// Each section is as likely to be changed as any other, and nothing moves.
fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    if size < DICE + HEADER || size > most {
        return fuzzer_mutate(data, size, most);
    }
    let (dice, (choices, bytes)) = (&mut Dice::new(&seed.to_le_bytes()), data[..size].split_at_mut(DICE));
    if dice.one_in(4) {
        choices.copy_from_slice(&seed.to_le_bytes());
    }
    for _ in 0..dice.pick(&[1, 1, 2, 4]) {
        let (entry, section) = dice.any(sections(bytes).into_iter()).unwrap_or((0, 0..HEADER));
        let section = match dice.below(40) {
            0 => 0..HEADER,
            1 => entry..entry + ENTRY,
            2 | 3 => {
                let shorter = section.len().saturating_sub(4 * dice.pick(&[1, 2, 4, 9, 16, 32, 4096]));
                bytes[entry + 16..entry + 20].copy_from_slice(&(shorter as u32).to_le_bytes());
                continue;
            }
            _ => section,
        };
        let section = &mut bytes[section];
        if section.len() < 8 {
            continue;
        }
        let at = dice.below(section.len() / 4) * 4;
        let old = number(section, at) as u32;
        let word = match dice.below(8) {
            0 => dice.edge().to_bits(),
            1 => dice.pick(&[0, 1, 254, 255, 256, 0xffff, 1 << 24, 1 << 31, u32::MAX >> 1, u32::MAX - 1, u32::MAX]),
            2 => old.wrapping_add(dice.below(17) as u32).wrapping_sub(8),
            3 => old ^ 1 << dice.below(32),
            4 => old & 0x1fff_ffff | (dice.below(8) as u32) << 29,
            5 => number(section, dice.below(section.len() / 4) * 4) as u32,
            6 => {
                let double = dice.pick(&[f64::NAN, f64::INFINITY, f64::MAX, f64::MIN, 1e39, 1e-300, 0.0]).to_le_bytes();
                let at = dice.below(section.len() / 8) * 8;
                section[at..at + 8].copy_from_slice(&if dice.one_in(4) { [0xff; 8] } else { double });
                continue;
            }
            _ => {
                let window = &mut section[at..];
                let length = window.len().min(64);
                fuzzer_mutate(&mut window[..length], length, length);
                continue;
            }
        };
        section[at..at + 4].copy_from_slice(&word.to_le_bytes());
    }
    size
});

fuzz_target!(init: underfoot_fuzz::start(seeds), |data: &[u8]| {
    let Some((choices, bytes)) = data.split_at_checked(DICE) else { return };
    let mut bytes = bytes.to_vec();
    if bytes.len() >= HEADER {
        seal(&mut bytes);
    }
    let Ok(pack) = Pack::from_bytes(&bytes) else { return };
    _ = (pack.verify(), table_sizes(&pack));
    let first = if choices[0] < 192 { &pack } else { &WHOLE };
    Game::new(first.clone(), false, Dice::new(choices)).play(&[&pack, &pack, &WHOLE]);
});
