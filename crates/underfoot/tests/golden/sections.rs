//! Holds the golden pack, the code and `docs/format.md` to one list of sections. The file is read as that page says.

use underfoot::Pack;
use underfoot_format::tables::Tables;

use crate::v1;

/// Each section's id, and where its bytes are.
fn sections(bytes: &[u8]) -> Vec<(String, std::ops::Range<usize>)> {
    let number = |at: usize, size: usize| bytes[at..at + size].iter().rfold(0, |sum, &byte| sum << 8 | byte as usize);
    let entry = |at: usize| {
        let (offset, length) = (number(at + 8, 8), number(at + 16, 8));
        (String::from_utf8(bytes[at..at + 4].into()).unwrap(), offset..offset + length)
    };
    (0..number(12, 4)).map(|index| entry(64 + 32 * index)).collect()
}

fn golden() -> Vec<u8> {
    std::fs::read(v1::path("level.ufp")).unwrap()
}

#[test]
fn the_golden_pack_has_every_section_and_the_manual_gives_each_its_size() {
    let stored: Vec<_> = sections(&golden()).into_iter().map(|section| section.0).collect();
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/format.md")).unwrap();
    let mut known = vec!["RULE".to_owned()];
    for (name, id, size) in Tables::LAYOUT {
        let id = String::from_utf8(id.into()).unwrap();
        assert!(page.contains(&format!("| `{id}` | `{name}` | {size} |")), "{id} {name} {size}");
        known.push(id);
    }
    assert_eq!(stored, known);
}

/// Else a release could misread that section, and still pass.
#[test]
fn the_stored_answers_depend_on_every_section() {
    let (bytes, table) = (golden(), v1::stored("level.csv"));
    let unnoticed = sections(&bytes).into_iter().filter(|(_, range)| {
        let mut wiped = bytes.clone();
        wiped[range.clone()].fill(0);
        let same = |pack: Pack| v1::answer(&pack, &table) == table && v1::describe(&pack) == v1::stored("level.txt");
        Pack::from_bytes(&wiped).is_ok_and(same)
    });
    assert_eq!(unnoticed.map(|section| section.0).collect::<Vec<_>>(), [""; 0]);
}
