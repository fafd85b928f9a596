//! Changes to colliders: each that differs is written with its whole state.

use underfoot_format::NONE;

use super::changes::{Address, Mentions, numbered};
use super::packs::{PackMatch, PackMatches, earlier_self};
use crate::Error;
use crate::stored::{Reader, Writer, damaged, stored};
use crate::world::World;
use crate::world::loaded::{Added, ColliderState, LoadedPack, MeshMaterials, PlainCollider};
use crate::world::rules::Notice;

stored!(ColliderState { added, removed, transform, hidden, decals, surface, materials });
stored!(Added { generation, original, plain });
stored!(PlainCollider { name, tag });

pub(super) fn write(writer: &mut Writer, world: &World, earlier: Option<&World>, mentions: &mut Mentions) {
    let changed = numbered(world).filter_map(|(number, pack)| {
        let before = earlier.and_then(|earlier| earlier_self(pack, earlier));
        let states = before.map_or_else(|| all_states(pack), |before| changed_states(pack, before));
        let starts_afresh = earlier.is_some() && before.is_none();
        (starts_afresh || !states.is_empty()).then_some((number, starts_afresh, states))
    });
    writer.put_list(changed, |writer, (number, starts_afresh, states)| {
        writer.put(&number);
        writer.put(&starts_afresh);
        writer.put(&states);
        for (collider, state) in states {
            mentions.add(Address { pack: number, collider });
            if let Some(added) = state.added.filter(|added| added.original != NONE) {
                mentions.add(Address { pack: number, collider: added.original });
            }
        }
    });
}

/// Those of the edited colliders, and of the added ones with no index left out.
fn all_states(pack: &LoadedPack) -> Vec<(u32, ColliderState)> {
    let is_edited = |(collider, state): &(u32, ColliderState)| *state != pack.first_state(*collider);
    let mut states: Vec<_> = pack.touched().into_iter().map(|collider| (collider, pack.state(collider))).collect();
    states.truncate(states.iter().rposition(is_edited).map_or(0, |last| last + 1));
    states.retain(|entry| entry.1.added.is_some() || is_edited(entry));
    states
}

fn changed_states(pack: &LoadedPack, before: &LoadedPack) -> Vec<(u32, ColliderState)> {
    if std::ptr::eq(pack, before) {
        return Vec::new();
    }
    let mut touched = [pack.touched(), before.touched()].concat();
    touched.sort_unstable();
    touched.dedup();
    let states = touched.into_iter().map(|collider| (collider, pack.state(collider)));
    // A zero that has changed its sign is a change too.
    let bits = |state: &ColliderState| state.transform.map(|it| it.to_cols_array().map(f64::to_bits));
    let differs = |now: &ColliderState, then: &ColliderState| now != then || bits(now) != bits(then);
    states.filter(|(collider, state)| differs(state, &before.state(*collider))).collect()
}

pub(super) fn read(
    reader: &mut Reader,
    world: &mut World,
    packs: &PackMatches,
    notices: &mut Vec<Notice>,
) -> Result<(), Error> {
    let mut last_number = None;
    for _ in 0..reader.get_count()? {
        let number: u16 = reader.get()?;
        if last_number.replace(number) >= Some(number) {
            return Err(damaged("its packs are out of order"));
        }
        let pack = packs.get(number)?;
        if let (true, Some(pack)) = (reader.get()?, pack) {
            undo_all(world, pack.index);
        }
        let mut known = MeshMaterials::default();
        for _ in 0..reader.get_count()? {
            let (saved, state) = reader.get()?;
            if let Some(pack) = pack {
                restore(world, pack, saved, state, &mut known, notices)?;
            }
        }
    }
    Ok(())
}

/// Gives the collider that a saved one has become its saved state, as far as that still applies.
fn restore(
    world: &mut World,
    matched: &PackMatch,
    saved: u32,
    mut state: ColliderState,
    known: &mut MeshMaterials,
    notices: &mut Vec<Notice>,
) -> Result<(), Error> {
    let pack = world.packs.get(matched.index).expect("only loaded packs are matched");
    let is_finite = state.transform.is_none_or(|it| it.translation.is_finite() && it.matrix3.as_mat3().is_finite());
    if !is_finite {
        return Err(damaged("a transform is not finite"));
    }
    if state.added.is_some() == matched.is_baked(saved) {
        return Err(damaged("a collider is both baked and added"));
    }
    let Some(collider) = matched.collider(saved) else { return Ok(()) };
    if collider as usize > pack.routes().len()
        || (state.added.is_none() && collider >= pack.tables().routes.len() as u32)
    {
        return Err(damaged("a collider's index is out of range"));
    }

    if let Some(saved_original) = state.added.as_ref().map(|added| added.original).filter(|&it| it != NONE) {
        if !matched.is_baked(saved_original) || matched.index == 0 || state.removed {
            return Err(damaged("an instance copies no baked collider"));
        }
        let original = matched.collider(saved_original);
        if !pack.copy_another(&mut state, original) {
            notices.extend(original.map(|terrain| Notice::EditDropped(pack.name(terrain).into())));
        }
    }
    if !set_state(world, matched.index, collider, &state, known)? {
        let pack = world.packs.get(matched.index).expect("only loaded packs are matched");
        notices.push(Notice::EditDropped(pack.name(collider).into()));
    }
    Ok(())
}

/// Sets a collider's state, its handle and its reach. Gives whether all of the state applies to it.
fn set_state(
    world: &mut World,
    pack_index: usize,
    collider: u32,
    state: &ColliderState,
    known: &mut MeshMaterials,
) -> Result<bool, Error> {
    let pack = world.packs.get_mut(pack_index).expect("only loaded packs are edited");
    let old_handle = pack.handle(collider);
    if let Some(added) = &state.added {
        let count = pack.routes().len();
        pack.handles.set_generation(count, collider, added.generation, state.removed)?;
    }
    let is_whole = pack.set_state(collider, state, known);
    let new_handle = pack.handle(collider);
    old_handle.into_iter().for_each(|handle| world.forget_reach(handle));
    new_handle.into_iter().for_each(|handle| world.follow_reach(handle));
    Ok(is_whole)
}

/// Leaves one pack's colliders as they were baked.
pub(super) fn undo_all(world: &mut World, pack_index: usize) {
    let Some(pack) = world.packs.get(pack_index) else { return };
    let states: Vec<_> = pack.touched().into_iter().map(|collider| (collider, pack.first_state(collider))).collect();
    for (collider, state) in states {
        set_state(world, pack_index, collider, &state, &mut MeshMaterials::default()).expect("each has a handle slot");
    }
}
