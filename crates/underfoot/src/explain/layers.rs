//! The layers of terrains and masks.

use underfoot_format::NONE;
use underfoot_format::alphamap::Alphamap;
use underfoot_format::slot::Slot;

use super::ConfigLine;
use crate::SurfaceId;
use crate::world::part::Part;

/// A layer of a terrain or a mask.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerInfo<'a> {
    /// Its place in the list, from 0.
    pub index: usize,
    /// Its share of the texel, from 0 to 1.
    pub weight: f32,
    /// What it answers, before conditions.
    pub surface: Option<SurfaceId>,
    /// The texture that it names in place of a surface.
    pub texture: Option<&'a str>,
    /// Where it was written.
    pub line: Option<ConfigLine<'a>>,
}

impl Part {
    /// The layer with this byte, which counts from 1.
    pub(crate) fn layer_info(&self, alphamap: &Alphamap, byte: u8) -> LayerInfo<'_> {
        let layer = self.slot(alphamap.slot(byte)).layer;
        let record = self.tables().layers.get(layer as usize);
        LayerInfo {
            index: usize::from(byte.saturating_sub(1)),
            weight: 1.0,
            surface: self.decide(&Slot { layer, ..Slot::NOTHING }).map(|(surface, _)| surface),
            texture: self.texture_name(record.map_or(NONE, |layer| layer.texture)),
            line: record.and_then(|layer| self.line(layer.line)),
        }
    }

    pub(crate) fn slot(&self, slot: u32) -> Slot {
        self.tables().slots.get(slot as usize).copied().unwrap_or(Slot::NOTHING)
    }

    pub(crate) fn texture_name(&self, texture: u32) -> Option<&str> {
        self.tables().textures.get(texture as usize).map(|texture| self.tables().text(texture.name))
    }
}
