//! The layers of terrains and masks.

use underfoot_format::alphamap::Alphamap;
use underfoot_format::sorting::sort_by;

use super::ConfigLine;
use crate::SurfaceId;
use crate::inspect::painting::center;
use crate::resolve::blend::LayerPoint;
use crate::world::loaded::LoadedPack;

/// A layer of a terrain or a mask.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerInfo<'a> {
    /// Its position in the list, from 0.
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

impl<'a> LayerInfo<'a> {
    /// The layer with this byte, which counts from 1.
    pub(crate) fn of(pack: &'a LoadedPack, alphamap: &Alphamap, byte: u8) -> Self {
        let tables = pack.tables();
        let layer = tables.slot(alphamap.slot(byte)).layer;
        let record = tables.layers.get(layer as usize);
        Self {
            index: usize::from(byte.saturating_sub(1)),
            weight: 1.0,
            surface: pack.surfaces.of_layer(tables, layer),
            texture: record.and_then(|record| tables.texture_name(record.texture)),
            line: record.and_then(|record| ConfigLine::of(pack, record.line)),
        }
    }

    /// The layers that have weight in the texel at a point, from its `winner` down.
    pub(super) fn at_texel(pack: &'a LoadedPack, alphamap: &Alphamap, at: LayerPoint, winner: u8) -> Vec<Self> {
        let middle = LayerPoint { point: center(alphamap.texel(at.point).map(|at| at as usize)), ..at };
        let mut weights = [0.0; 256];
        middle.visit_weights(pack.tables(), |byte, weight| weights[usize::from(byte)] += weight as f32);
        let total: f32 = weights[1..].iter().sum();
        let present = (1..=u8::MAX).zip(&weights[1..]).filter(|&(_, &weight)| weight > 0.0);
        let mut layers: Vec<_> =
            present.map(|(byte, weight)| Self { weight: weight / total, ..Self::of(pack, alphamap, byte) }).collect();
        // The winner was decided before the weights were rounded, so it may be a step lighter than another.
        let loses = |layer: &Self| layer.index + 1 != usize::from(winner);
        sort_by(&mut layers, |a, b| loses(a).cmp(&loses(b)).then(b.weight.total_cmp(&a.weight)));
        layers
    }
}
