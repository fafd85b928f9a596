//! Holds the golden packs, the code and `docs/format.md` to one list of sections. The file is read as that page says.

use underfoot::Pack;
use underfoot_format::tables::Tables;
use xxhash_rust::xxh3::xxh3_64;

use crate::{v1, v2};

/// Each section's id, and where its bytes are.
fn sections(bytes: &[u8]) -> Vec<(String, std::ops::Range<usize>)> {
    let number = |at: usize, size: usize| bytes[at..at + size].iter().rfold(0, |sum, &byte| sum << 8 | byte as usize);
    let entry = |at: usize| {
        let (offset, length) = (number(at + 8, 8), number(at + 16, 8));
        (String::from_utf8(bytes[at..at + 4].into()).unwrap(), offset..offset + length)
    };
    (0..number(12, 4)).map(|index| entry(64 + 32 * index)).collect()
}

fn golden(version: u32) -> Vec<u8> {
    std::fs::read(if version == 1 { v1::path("level.ufp") } else { v2::path("level.ufp") }).unwrap()
}

#[test]
fn the_manual_gives_each_section_its_size() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/format.md")).unwrap();
    for (name, id, size) in Tables::LAYOUT {
        let id = String::from_utf8(id.into()).unwrap();
        assert!(page.contains(&format!("| `{id}` | `{name}` | {size} |")), "{id} {name} {size}");
    }
}

#[test]
fn each_golden_pack_has_every_section_of_its_version() {
    assert_eq!(sections(&golden(1)).len(), 39);
    let stored: Vec<String> = sections(&golden(2)).into_iter().map(|(id, _)| id).collect();
    let tables = Tables::LAYOUT.map(|(_, id, _)| String::from_utf8(id.into()).unwrap());
    assert_eq!(stored, [&["RULE".into()], &tables[..]].concat(), "a new section needs a golden pack that has it");
}

/// A pack with one section zeroed, and its checksums made good again.
fn wiped(pack: &[u8], section: usize) -> Vec<u8> {
    let mut bytes = pack.to_vec();
    let all = sections(&bytes);
    let range = all[section].1.clone();
    bytes[range.clone()].fill(0);
    let checksum = xxh3_64(&bytes[range.start..range.end.next_multiple_of(64)]);
    bytes[64 + 32 * section + 24..][..8].copy_from_slice(&checksum.to_le_bytes());
    let table = &bytes[64..(64 + 32 * all.len()).next_multiple_of(64)];
    let checksum = xxh3_64(&[&bytes[..56], table].concat());
    bytes[56..64].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// The sections that can be wiped while the pack still opens and answers `as_stored`. A release could misread those,
/// and still pass.
fn unnoticed_sections(pack: &[u8], as_stored: impl Fn(&Pack) -> bool) -> Vec<String> {
    assert!(as_stored(&Pack::from_bytes(pack).unwrap()));
    let mut unnoticed = Vec::new();
    for (index, (id, _)) in sections(pack).into_iter().enumerate() {
        match Pack::from_bytes(&wiped(pack, index)) {
            Ok(pack) => unnoticed.extend(as_stored(&pack).then_some(id)),
            Err(error) => assert!(!error.to_string().contains("checksum"), "{id}: {error}"),
        }
    }
    unnoticed
}

#[test]
fn the_answers_of_version_1_depend_on_every_section() {
    let table = v1::stored("level.csv");
    let as_stored = |pack: &Pack| v1::answer(pack, &table) == table && v1::describe(pack) == v1::stored("level.txt");
    // Opening builds the BVHs that held the pieces anew.
    assert_eq!(unnoticed_sections(&golden(1), as_stored), ["PIEC"]);
}

#[test]
fn the_answers_of_version_2_depend_on_every_section() {
    let as_stored = |pack: &Pack| v2::found_and_stored(pack).iter().all(|[found, stored]| found == stored);
    assert_eq!(unnoticed_sections(&golden(2), as_stored), [""; 0]);
}
