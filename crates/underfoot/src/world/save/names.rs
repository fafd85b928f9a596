//! The names that stand for ids.

use crate::Error;
use crate::stored::{IdKind, Reader, Writer};
use crate::world::World;
use crate::world::rules::Notice;

/// Writes the names of the ids that `body` has used.
pub(super) fn write(writer: &mut Writer, world: &World, body: &Writer) {
    for kind in IdKind::ALL {
        writer.put_list(body.used_ids(kind), |writer, &index| writer.put_text(name_of(world, kind, index)));
    }
}

/// A frame loop may hold an id of another world. That gets an empty name, which is lost when it is read.
fn name_of(world: &World, kind: IdKind, index: usize) -> &str {
    let catalog = &world.rules.catalog;
    let name = match kind {
        IdKind::Surface => catalog.surfaces.items.get(index).map(|surface| &surface.name),
        IdKind::Impact => catalog.impacts.items.get(index).map(|impact| &impact.name),
        IdKind::Effect => catalog.effects.items.get(index).map(|effect| &effect.fields.name),
        IdKind::Condition => catalog.conditions.items.get(index).map(|condition| &condition.name),
        IdKind::Asset => catalog.assets.items.get(index),
    };
    name.map_or("", String::as_str)
}

fn index_of(world: &World, kind: IdKind, name: &str) -> Option<usize> {
    let catalog = &world.rules.catalog;
    let index = match kind {
        IdKind::Surface => catalog.surfaces.get(name),
        IdKind::Impact => catalog.impacts.get(name),
        IdKind::Effect => catalog.effects.get(name),
        IdKind::Condition => catalog.conditions.get(name),
        IdKind::Asset => catalog.assets.get(name),
    };
    index.map(|index| index as usize)
}

/// Whether a loaded pack defines it, so that any world of the same packs has its name.
fn is_defined(world: &World, kind: IdKind, index: usize) -> bool {
    let catalog = &world.rules.catalog;
    match kind {
        IdKind::Surface => catalog.surfaces.definers[index].is_some(),
        IdKind::Impact => catalog.impacts.definers[index].is_some(),
        IdKind::Condition => catalog.conditions.definers[index].is_some(),
        IdKind::Effect => {
            let is_written = |effect: usize| catalog.effects.definers[effect].is_some();
            let holds_it = |holder: usize| catalog.variants[holder].iter().any(|held| held.as_effect as usize == index);
            let holder = catalog.effects.items[index].fields.parent.map(|holder| holder as usize);
            is_written(index) || holder.is_some_and(|holder| is_written(holder) && holds_it(holder))
        }
        // No edit names one.
        IdKind::Asset => true,
    }
}

pub(super) fn are_defined(world: &World, edits: &Writer) -> bool {
    IdKind::ALL.into_iter().all(|kind| edits.used_ids(kind).iter().all(|&index| is_defined(world, kind, index)))
}

pub(super) fn read(reader: &mut Reader, world: &World) -> Result<(), Error> {
    reader.get_names(|kind, name| index_of(world, kind, name))
}

/// Takes the names that no loaded pack defines for lost.
pub(super) fn read_defined(reader: &mut Reader, world: &World) -> Result<(), Error> {
    reader.get_names(|kind, name| index_of(world, kind, name).filter(|&index| is_defined(world, kind, index)))
}

/// Tells of the names that were read and that the world lacks.
pub(super) fn lost<'a>(reader: &'a Reader) -> impl Iterator<Item = Notice> + 'a {
    reader.lost_names().map(|(kind, name)| match kind {
        IdKind::Surface => Notice::SurfaceGone(name.into()),
        IdKind::Impact => Notice::ImpactGone(name.into()),
        IdKind::Effect => Notice::EffectGone(name.into()),
        IdKind::Condition => Notice::ConditionGone(name.into()),
        IdKind::Asset => Notice::AssetGone(name.into()),
    })
}
