//! What of the rules a level makes use of.

use underfoot_format::NONE;

use crate::world::part::Part;
use crate::world::patches::Patch;
use crate::{SurfaceId, World};

/// What of the rules a world's level makes use of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Usage {
    /// In the order of their ids: the fallback surface; those that a collider, material, texture, region, layer, tree or
    /// volume leads to, even where no hit would see it; and those that a condition turns one of them into.
    pub surfaces: Vec<SurfaceId>,
    /// Whether any surface lists `tags`.
    pub lists_tags: bool,
    /// Whether any collider or material got its surface from a custom property in its scene.
    pub carries_tags: bool,
    /// Whether there is any volume or overlay, which may hide a collider's own surface.
    pub has_cover: bool,
}

impl Usage {
    /// Takes time in proportion to the colliders and materials.
    pub fn of(world: &World) -> Self {
        let mut used = vec![false; world.surfaces().len()];
        let patched = world.patches.iter().filter_map(|(_, patch)| match *patch {
            Patch::Volume { surface, .. } | Patch::Paint { surface, .. } => Some(surface),
            Patch::Overlay(_) => None,
        });
        let in_parts = world.loaded().chain([world.plain_part()]).flat_map(Part::surfaces_in_use);
        in_parts.chain(patched).chain([world.fallback_surface()]).for_each(|surface| used[surface.index()] = true);
        let (dry, conditions) = (used.clone(), &world.catalog.conditions.items);
        let swaps = world.catalog.priority.iter().flat_map(|&at| &conditions[at as usize].swaps);
        swaps.filter(|swap| dry[swap.0 as usize]).for_each(|swap| used[swap.1 as usize] = true);

        let tables = || world.loaded().map(Part::tables);
        Self {
            surfaces: world.surfaces().filter(|surface| used[surface.index()]).collect(),
            lists_tags: world.catalog.surfaces.items.iter().any(|surface| !surface.tags.is_empty()),
            // What a custom property decided has no line.
            carries_tags: tables().any(|tables| {
                tables.colliders.iter().any(|collider| collider.tag != NONE && collider.line.line == 0)
                    || tables.materials.iter().any(|material| material.surface != NONE && material.line.line == 0)
            }),
            has_cover: !world.patches.is_empty() || tables().any(|tables| !tables.cover.is_empty()),
        }
    }
}

impl Part {
    fn surfaces_in_use(&self) -> impl Iterator<Item = SurfaceId> {
        let slots = self.tables().slots.iter().filter_map(|slot| Some(self.decide(slot)?.0));
        let volumes = self.tables().volumes.iter().filter_map(|volume| self.surface(volume.surface));
        let edits = self.edits.iter().filter(|edit| !edit.removed).flat_map(|edit| {
            let tag = edit.plain.as_ref().and_then(|plain| plain.1);
            edit.materials.iter().map(|entry| entry.2).chain(edit.surface).chain(tag)
        });
        slots.chain(volumes).chain(edits)
    }
}
