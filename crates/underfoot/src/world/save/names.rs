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

pub(super) fn read(reader: &mut Reader, world: &World) -> Result<(), Error> {
    let catalog = &world.rules.catalog;
    reader.get_names(|kind, name| {
        let index = match kind {
            IdKind::Surface => catalog.surfaces.get(name),
            IdKind::Impact => catalog.impacts.get(name),
            IdKind::Effect => catalog.effects.get(name),
            IdKind::Condition => catalog.conditions.get(name),
            IdKind::Asset => catalog.assets.get(name),
        };
        index.map(|index| index as usize)
    })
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
