//! The terrain stage: each terrain's tiles with their heights, holes and layers, and its trees.
//!
//! A terrain is [`written`] in the configuration or [`carried`] by a scene. Both become the same tiles here.

mod carried;
mod height_rules;
mod heights;
mod holes;
mod placing;
#[cfg(test)]
mod tests;
mod tile_images;
mod trees;
mod written;

use underfoot_format::alphamap::Alphamap;
use underfoot_format::bvh::Bvh;
use underfoot_format::holes::HoleGrid;
use underfoot_format::tables::TablesBuf;
use underfoot_format::terrain::Terrain;

use super::report::Report;
use super::rules::NodeSettings;
use crate::Diagnostic;
use crate::diagnostics::Span;
pub(super) use carried::CarriedTerrains;
use heights::{Heights, StoredHeights};
use placing::TerrainPose;
pub(super) use trees::TreeKind;

/// What the stage makes.
pub(super) struct Terrains {
    /// One for each `[[terrain]]`, then those of the scenes.
    pub tiled: Vec<TiledTerrain>,
    /// The pack's table of terrains, which has a record for each tile.
    records: Vec<Terrain>,
    /// The pack's table of heights.
    heights: Vec<u16>,
    /// The pack's table of holes.
    holes: Vec<u8>,
    tree_count: u64,
    up: usize,
    /// Whether the pack keeps heights and holes.
    geometry: bool,
}

pub(super) struct TiledTerrain {
    /// Its name, or the `[[scene]]` that it comes from.
    pub span: Option<Span>,
    /// The index in the pack of its first tile.
    pub first: u32,
    /// Those that are not ignored.
    pub tiles: Vec<Tile>,
    pub trees: Vec<TreeKind>,
    /// Its number among the terrains that scenes carry, if it is one.
    pub carried: Option<u32>,
}

/// A tile's collider.
pub(super) struct Tile {
    pub name: String,
    pub settings: NodeSettings,
}

/// One tile's layers.
#[derive(Clone, Copy, Default)]
struct Painting {
    alphamap: Alphamap,
    aligned_by_corners: bool,
    layers: usize,
}

impl Terrains {
    pub fn new(up: usize, geometry: bool) -> Self {
        let (tiled, records, heights, holes) = Default::default();
        Self { tiled, records, heights, holes, tree_count: 0, up, geometry }
    }

    /// Fills in the tables of terrains, heights and holes.
    pub fn move_tables_into(&mut self, tables: &mut TablesBuf) {
        tables.terrains = std::mem::take(&mut self.records);
        tables.heights = std::mem::take(&mut self.heights);
        tables.holes = std::mem::take(&mut self.holes);
    }

    /// Starts a terrain. A record for each of its tiles must follow.
    fn begin(&mut self, span: Option<Span>, tiles: Vec<Tile>, trees: Vec<TreeKind>, report: &Report) {
        if let Some((name, overlay)) = tiles.iter().find_map(|tile| Some((&tile.name, tile.settings.overlay?))) {
            let warning = Diagnostic::warning(format!("`overlay` does nothing to the terrain `{name}`"));
            report.add(overlay.span, warning.help("only meshes are overlays"));
        }
        self.tiled.push(TiledTerrain { span, first: self.records.len() as u32, tiles, trees, carried: None });
    }

    fn store_heights(&mut self, heights: Heights) -> StoredHeights {
        if self.geometry { heights.append(&mut self.heights, &mut self.holes) } else { heights.relief_alone() }
    }

    /// Adds a tile's record, as yet without trees.
    fn push_tile(&mut self, place: TerrainPose, painting: Painting, heights: StoredHeights, holes: HoleGrid) {
        self.records.push(Terrain {
            position: place.position,
            size: place.size,
            alphamap: painting.alphamap,
            grid: painting.alphamap.winners,
            refine: 0,
            corners: u32::from(painting.aligned_by_corners),
            heights: heights.start,
            samples: heights.samples,
            float_heights: u32::from(heights.float),
            relief: heights.relief,
            layers: painting.layers as u32,
            trees: Bvh::EMPTY,
            turn: place.turn,
            holes: if holes.is_empty() { [heights.voids, holes] } else { [holes, heights.voids] },
        });
    }
}
