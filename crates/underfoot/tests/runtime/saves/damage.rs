//! Saves and deltas that are cut short, damaged, or changed and given a good checksum.

use glam::DVec3;
use underfoot::{Save, World};

use super::{Editor, hits_for};
use crate::agreement::agreed;
use crate::level::Random;
use crate::sealing::{HEADER, resealed};
use crate::yard::{self, RULES, SLABS};

const CENTER: DVec3 = DVec3::new(34.0, 2.0, 11.0);

/// The yard after some edits, and after some more.
pub(super) fn edited_twice() -> [World; 2] {
    let r = &mut Random::new(3);
    let mut world = World::new(yard::variant(RULES, &SLABS, "m1"));
    let mut editor = Editor { center: CENTER, ..Editor::default() };
    [(); 2].map(|()| {
        (0..40).for_each(|_| editor.edit(&mut world, r));
        world.clone()
    })
}

#[test]
fn every_cut_and_every_flipped_byte_is_refused() {
    let [mut earlier, later] = edited_twice();
    let (save, delta) = (later.save(), later.delta_since(&earlier));
    let spoiled =
        |bytes: &[u8], at: usize| [bytes[..at].to_vec(), [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat()];
    for at in 0..save.as_bytes().len() {
        assert!(spoiled(save.as_bytes(), at).iter().all(|bytes| Save::from_bytes(bytes).is_err()), "byte {at}");
    }
    for at in 0..delta.len() {
        assert!(spoiled(&delta, at).iter().all(|bytes| earlier.apply_delta(bytes).is_err()), "byte {at}");
    }
    earlier.apply_delta(&delta).unwrap();
}

#[test]
fn a_forged_one_is_refused_and_changes_nothing_or_else_gives_a_world_that_works() {
    let r = &mut Random::new(4);
    let [earlier, later] = edited_twice();
    let rebaked = World::new(yard::variant(RULES, &SLABS[1..], "m1"));
    let (save, delta) = (later.save(), later.delta_since(&earlier));
    let mut outcomes = [0; 2];
    for (bytes, before) in [(save.as_bytes(), &earlier), (save.as_bytes(), &rebaked), (&delta, &earlier)] {
        for at in HEADER..bytes.len() {
            let mut forged = bytes.to_vec();
            forged[at] = r.pick(&[0, 1, 2, 0x7f, 0xff, bytes[at] ^ 1]);
            let forged = resealed(forged);
            let mut world = before.clone();
            let outcome = Save::from_bytes(&forged).and_then(|save| world.restore(&save));
            let is_taken = outcome.or_else(|_| world.apply_delta(&forged)).is_ok();
            outcomes[usize::from(is_taken)] += 1;
            if !is_taken {
                assert_eq!(world.save().as_bytes(), before.save().as_bytes(), "byte {at}");
                continue;
            }
            agreed(&world, &hits_for(&later, r, CENTER, 2));
            (0..3).for_each(|_| Editor::default().edit(&mut world, r));
            before.clone().restore(&world.save()).unwrap();
        }
    }
    assert!(outcomes.iter().all(|&count| count > 500), "{outcomes:?}");
}
