//! Changes to frictions, grips, effects, conditions and bindings.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use underfoot_format::sorting::sort_by_key;

use crate::stored::{Reader, Stored, Writer, damaged};
use crate::world::World;
use crate::world::loaded::{LoadedPack, NameKind};
use crate::world::rule_edits::{check_amount, check_factor};
use crate::world::rules::{Binding, Bindings, Notice, ResponseEdits};
use crate::{ConditionId, EffectId, Error, ImpactId, SurfaceId};

/// An id, or none on purpose. An `Option` would be read as none if its name were lost, but then the whole edit must go.
struct Choice<T>(Option<T>);

impl<T: Stored> Stored for Choice<T> {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.0);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        Ok(Self(if reader.get()? { Some(reader.get()?) } else { None }))
    }
}

/// The keys whose values differ, with the values that they have now.
fn differences<K: Copy + Eq + Hash, V: Copy + PartialEq>(
    now: &FxHashMap<K, V>,
    earlier: &FxHashMap<K, V>,
) -> Vec<(K, Option<V>)> {
    let set = now.iter().filter(|&(key, value)| earlier.get(key) != Some(value));
    let cleared = earlier.keys().filter(|key| !now.contains_key(key));
    set.map(|(&key, &value)| (key, Some(value))).chain(cleared.map(|&key| (key, None))).collect()
}

/// What a grip or an effect is set for.
type Entry = (SurfaceId, ImpactId);

fn entry_ids((surface, impact): (u32, u32)) -> Entry {
    (SurfaceId(surface as u16), ImpactId::at(impact as usize))
}

/// Lists are in the order of their names, so that worlds whose ids differ write the same bytes for the same edits.
pub(super) fn write(writer: &mut Writer, world: &World, earlier: Option<&World>) {
    let unedited = ResponseEdits::default();
    let now = &world.rules.responses.edits;
    let before = earlier.map_or(&unedited, |earlier| &earlier.rules.responses.edits);
    let surface_name = |surface: u32| world.surface_info(SurfaceId(surface as u16)).name();
    let entry_names = |key: (u32, u32)| (surface_name(key.0), world.impact_name(entry_ids(key).1));

    let mut frictions = differences(&now.frictions, &before.frictions);
    sort_by_key(&mut frictions, |&(surface, _)| surface_name(surface));
    writer.put_list(frictions, |writer, (surface, friction)| writer.put(&(SurfaceId(surface as u16), friction)));

    let mut grips = differences(&now.grips, &before.grips);
    sort_by_key(&mut grips, |&(key, _)| entry_names(key));
    writer.put_list(grips, |writer, (key, grip)| writer.put(&(entry_ids(key), grip)));

    let mut entries = differences(&now.entries, &before.entries);
    sort_by_key(&mut entries, |&(key, _)| entry_names(key));
    writer.put_list(entries, |writer, (key, entry)| {
        writer.put(&entry_ids(key));
        writer.put(&entry.map(|effect| Choice(effect.map(|index| EffectId::at(index as usize)))));
    });

    let amount_before = |condition| earlier.map_or(0.0, |earlier| earlier.condition_amount(condition));
    let mut conditions: Vec<_> = world.conditions().collect();
    conditions.retain(|&condition| world.condition_amount(condition) != amount_before(condition));
    sort_by_key(&mut conditions, |&condition| world.condition_name(condition));
    writer.put_list(conditions, |writer, condition| writer.put(&(condition, world.condition_amount(condition))));

    for kind in NameKind::ALL {
        let before = earlier.map_or(&[][..], |earlier| earlier.rules.bindings.written(kind));
        write_bindings(writer, world.rules.bindings.written(kind), before);
    }
}

/// Writes the patterns to take out, and then the bindings to add as the newest.
fn write_bindings(writer: &mut Writer, now: &[Binding], earlier: &[Binding]) {
    let mut kept = 0;
    let mut dropped = Vec::new();
    for binding in earlier {
        if now.get(kept) == Some(binding) {
            kept += 1;
        } else {
            dropped.push(&binding.0);
        }
    }
    writer.put_list(dropped, |writer, pattern| writer.put_text(pattern));
    writer.put_list(&now[kept..], |writer, (pattern, surface)| {
        writer.put_text(pattern);
        writer.put(&Choice(*surface));
    });
}

pub(super) fn read(reader: &mut Reader, world: &mut World) -> Result<(), Error> {
    read_responses(reader, world)?;

    let amounts: Vec<(ConditionId, f32)> = reader.get()?;
    amounts.iter().try_for_each(|&(_, amount)| check_amount(amount)).map_err(damaged)?;
    world.set_amounts(&amounts)?;

    let mut bindings = None;
    for kind in NameKind::ALL {
        if let Some(written) = read_bindings(reader, world.rules.bindings.written(kind))? {
            bindings = Some(bindings.as_ref().unwrap_or(&*world.rules.bindings).replacing(kind, written));
        }
    }
    if let Some(bindings) = bindings {
        world.rebind(bindings);
    }
    Ok(())
}

fn read_responses(reader: &mut Reader, world: &mut World) -> Result<(), Error> {
    let frictions: Vec<(SurfaceId, Option<f32>)> = reader.get()?;
    let grips: Vec<(Entry, Option<f32>)> = reader.get()?;
    let entries: Vec<(Entry, Option<Choice<EffectId>>)> = reader.get()?;
    if frictions.is_empty() && grips.is_empty() && entries.is_empty() {
        return Ok(());
    }

    fn set<K: Eq + Hash, V>(edits: &mut FxHashMap<K, V>, key: K, value: Option<V>) {
        match value {
            Some(value) => edits.insert(key, value),
            None => edits.remove(&key),
        };
    }
    let responses = Arc::make_mut(&mut world.rules.responses);
    let mut edited_impacts = FxHashSet::default();
    for (surface, friction) in frictions {
        check_factor("friction", friction).map_err(damaged)?;
        set(&mut responses.edits.frictions, surface.0.into(), friction);
    }
    for ((surface, impact), grip) in grips {
        check_factor("grip", grip).map_err(damaged)?;
        set(&mut responses.edits.grips, (surface.0.into(), impact.index() as u32), grip);
        edited_impacts.insert(impact.index());
    }
    for ((surface, impact), entry) in entries {
        let entry = entry.map(|Choice(effect)| effect.map(|effect| effect.index() as u32));
        set(&mut responses.edits.entries, (surface.0.into(), impact.index() as u32), entry);
        edited_impacts.insert(impact.index());
    }
    responses.update_frictions(&world.rules.catalog);
    if !edited_impacts.is_empty() {
        responses.update_rows(&world.rules.catalog, |impact| edited_impacts.contains(&impact));
    }
    Ok(())
}

/// The bindings of one kind after the changes, if there are any.
fn read_bindings(reader: &mut Reader, before: &[Binding]) -> Result<Option<Vec<Binding>>, Error> {
    let dropped: Vec<Arc<str>> = reader.get()?;
    let added: Vec<(Arc<str>, Choice<SurfaceId>)> = reader.get()?;
    if dropped.is_empty() && added.is_empty() {
        return Ok(None);
    }
    let replaced: BTreeSet<&str> =
        dropped.iter().chain(added.iter().map(|(pattern, _)| pattern)).map(|it| &**it).collect();
    let mut written = before.to_vec();
    written.retain(|(pattern, _)| !replaced.contains(pattern.as_str()));
    written.extend(added.iter().map(|(pattern, Choice(surface))| (pattern.to_string(), *surface)));
    Ok(Some(written))
}

/// Writes which bindings match something, so that a restore can tell of those that no longer do.
pub(super) fn write_bindings_in_use(writer: &mut Writer, world: &World) {
    for kind in NameKind::ALL {
        let in_use = world.rules.bindings.in_use(kind, world.packs.iter().map(LoadedPack::tables));
        writer.put_list(in_use, Writer::put_text);
    }
}

pub(super) fn read_bindings_in_use(reader: &mut Reader, world: &World, notices: &mut Vec<Notice>) -> Result<(), Error> {
    for kind in NameKind::ALL {
        let patterns: Vec<Arc<str>> = reader.get()?;
        let were_in_use = patterns.iter().map(|pattern| &**pattern).collect();
        notices.extend(world.rules.bindings.unused(kind, &were_in_use, world.packs.iter().map(LoadedPack::tables)));
    }
    Ok(())
}

pub(super) fn undo_all(world: &mut World) {
    let edits = &world.rules.responses.edits;
    if !(edits.frictions.is_empty() && edits.grips.is_empty() && edits.entries.is_empty()) {
        let responses = Arc::make_mut(&mut world.rules.responses);
        responses.edits = ResponseEdits::default();
        responses.update_frictions(&world.rules.catalog);
        responses.update_rows(&world.rules.catalog, |_| true);
    }
    let off: Vec<_> = world.conditions().map(|condition| (condition, 0.0)).collect();
    world.set_amounts(&off).expect("a world knows its own conditions");
    if NameKind::ALL.into_iter().any(|kind| !world.rules.bindings.written(kind).is_empty()) {
        world.rebind(Bindings::default());
    }
}
