//! The palette: each slot's surface and source, under today's bindings and conditions.

use std::sync::Arc;

use underfoot_format::NONE;
use underfoot_format::slot::{Code, Layer, Slot};

use super::World;
use super::part::Part;
use crate::{Source, SurfaceId};

/// By slot: a pack's own slots, then two for each of the world's surfaces, as an override and as a tag, then 256
/// that fall back, so that any byte added to a real slot is in range.
#[derive(Default)]
pub(crate) struct Palette {
    /// After conditions.
    pub surfaces: Vec<SurfaceId>,
    /// Before conditions, which is what sheltered colliders answer.
    pub dry: Vec<SurfaceId>,
    pub sources: Vec<Source>,
}

impl Palette {
    /// A slot that is out of range, as only a damaged pack's can be, reads the last.
    #[inline(always)]
    pub fn place(&self, slot: u32) -> usize {
        (slot as usize).min(self.sources.len() - 1)
    }

    #[inline(always)]
    pub fn source(&self, slot: u32) -> Source {
        self.sources[self.place(slot)]
    }

    /// One of its columns, by the byte of a winner whose layers' slots start at `first_slot`.
    #[inline(always)]
    pub fn by_layer<T>(column: &[T], first_slot: u32) -> &[T; 256] {
        let from = column.get(first_slot as usize..).and_then(<[T]>::first_chunk);
        from.or(column.last_chunk()).expect("a palette ends with 256 spare slots")
    }

    /// Each slot's surface, on a collider that is sheltered or not.
    #[inline(always)]
    pub fn surfaces(&self, sheltered: bool) -> &[SurfaceId] {
        if sheltered { &self.dry } else { &self.surfaces }
    }
}

impl Part {
    /// The order of the sources, from `tag` on: the first of a slot's that has a surface decides.
    pub fn decide(&self, slot: &Slot) -> Option<(SurfaceId, Source)> {
        let tables = self.tables();
        let (layer, material) = (tables.layers.get(slot.layer as usize), tables.materials.get(slot.material as usize));
        let by_layer = || {
            let layer = layer?;
            let source = match layer.owner {
                Layer::MASK => Source::Mask,
                Layer::TREE => Source::Tree,
                _ => Source::Terrain,
            };
            Some((self.surface(layer.surface).or_else(|| self.texture_surface(layer.texture))?, source))
        };
        let by_region = || Some((self.surface(tables.regions.get(slot.region as usize)?.surface)?, Source::Atlas));
        (self.surface(slot.tag).map(|surface| (surface, Source::Tag)))
            .or_else(by_layer)
            .or_else(by_region)
            .or_else(|| Some((self.material_surface(slot.material)?, Source::Material)))
            .or_else(|| Some((self.texture_surface(material.map_or(NONE, |m| m.texture))?, Source::Texture)))
    }

    /// The slot that answers `surface` as an override, or as a tag.
    pub fn slot_for(&self, surface: SurfaceId, source: Source) -> Code {
        let baked = self.tables().slots.len().max(2) as u32;
        Code::new(Code::SLOT, baked + u32::from(surface.0) * 2 + u32::from(source == Source::Tag))
    }

    fn palette_in(&self, world: &World) -> Palette {
        let fallback = world.fallback_surface();
        let baked =
            self.tables().slots.iter().skip(2).map(|slot| self.decide(slot).unwrap_or((fallback, Source::Fallback)));
        let (dry, sources): (Vec<_>, Vec<_>) = [(fallback, Source::Fallback), (fallback, Source::Invalid)]
            .into_iter()
            .chain(baked)
            .chain(world.surfaces().flat_map(|surface| [(surface, Source::Override), (surface, Source::Tag)]))
            .chain([(fallback, Source::Fallback); 256])
            .unzip();
        Palette { surfaces: dry.iter().map(|&surface| world.in_the_open(surface)).collect(), dry, sources }
    }
}

impl World {
    /// The surface that `surface` answers as where conditions reach it.
    #[inline]
    pub(crate) fn in_the_open(&self, surface: SurfaceId) -> SurfaceId {
        self.swaps.get(surface.index()).copied().unwrap_or(surface)
    }

    /// Works out the conditions' swaps and every part's palette again.
    pub(super) fn rebuild_palettes(&mut self) {
        self.conditions.resize(self.catalog.conditions.items.len(), false);
        let mut swaps: Vec<SurfaceId> = Vec::new();
        for &condition in self.catalog.priority.iter().rev().filter(|&&condition| self.conditions[condition as usize]) {
            swaps.extend(self.surfaces().skip(swaps.len()));
            for &(from, to) in &self.catalog.conditions.items[condition as usize].swaps {
                swaps[from as usize] = SurfaceId(to as u16);
            }
        }
        self.swaps = swaps.into();
        (0..self.parts.len()).for_each(|place| self.rebuild_palette(place));
    }

    pub(super) fn rebuild_palette(&mut self, place: usize) {
        let palette = self.parts[place].as_ref().map(|part| Arc::new(part.palette_in(self)));
        if let (Some(part), Some(palette)) = (&mut self.parts[place], palette) {
            Arc::make_mut(part).palette = palette;
        }
    }
}
