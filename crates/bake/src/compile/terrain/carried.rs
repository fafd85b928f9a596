//! The terrains that scenes carry.

use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::FxHashMap;

use super::heights::Heights;
use super::placing::{ScenePlacing, TerrainPose};
use super::trees::TreeKind;
use super::{Painting, Terrains, Tile};
use crate::compile::Report;
use crate::compile::material::{LayerStack, MaterialTable, SceneFile, TexelGrid, WeightReader, largest_size};
use crate::compile::rules::{NodeProperties, NodeSettings, Objects};
use crate::scene::{self, Scene, TerrainTile};
use crate::{Diagnostic, config};

/// One placement of a scene that has terrains.
pub(crate) struct CarriedTerrains<'a> {
    pub scene: Arc<Scene>,
    pub file: SceneFile,
    pub written: Option<&'a config::Scene>,
    /// From the scene's space to the world.
    pub root: DAffine3,
    /// Those of each terrain's node.
    pub settings: Vec<NodeSettings>,
    /// The number of its first terrain, among those that all scenes carry.
    pub first: u32,
}

/// A tile that is not ignored.
struct KeptTile<'s> {
    source: &'s TerrainTile,
    collider: Tile,
}

impl CarriedTerrains<'_> {
    /// The tiles of each terrain. Those that would share a name are told apart by their number in the scene.
    fn kept_tiles(&self, objects: &mut Objects) -> Vec<Vec<KeptTile<'_>>> {
        let prefix = self.written.map_or("", |written| &written.prefix);
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        for tile in self.scene.terrains.iter().flat_map(|terrain| &terrain.tiles) {
            *uses.entry(&tile.name).or_default() += 1;
        }
        let mut number = 0;
        let mut of_terrains = Vec::new();
        for (terrain, &inherited) in self.scene.terrains.iter().zip(&self.settings) {
            let mut kept = Vec::new();
            for source in &terrain.tiles {
                let own = source.name.as_str();
                let name = if uses[own] > 1 { format!("{prefix}{own}#{number}") } else { format!("{prefix}{own}") };
                let settings = objects.apply(Some(own), NodeProperties::default(), inherited);
                let settings = objects.apply_to_collider(&name, settings).unwrap_or(settings);
                if !settings.ignored {
                    kept.push(KeptTile { source, collider: Tile { name, settings } });
                }
                number += 1;
            }
            of_terrains.push(kept);
        }
        of_terrains
    }

    /// How it takes a terrain to the world, or why it cannot.
    fn placing(&self, up: usize) -> Result<ScenePlacing, &'static str> {
        if self.written.is_some_and(|written| written.template) {
            return Err("a terrain cannot be in a `template`");
        }
        ScenePlacing::new(self.root, up)
            .ok_or("a terrain cannot be tilted or upside down, so `axes`, `scale` and `rotation` must take the scene's y to `up`")
    }
}

impl Terrains {
    pub fn add_carried(
        &mut self,
        carried: &CarriedTerrains,
        objects: &mut Objects,
        materials: &mut MaterialTable,
        report: &Report,
    ) {
        let file = &carried.file;
        let numbered = carried.scene.terrains.iter().zip(carried.first..);
        for ((terrain, number), tiles) in numbered.zip(carried.kept_tiles(objects)) {
            let Some(first) = tiles.first() else { continue };
            let name = first.source.name.as_str();
            let added = carried
                .placing(self.up)
                .and_then(|placing| self.add_carried_terrain(carried, terrain, tiles, &placing, materials, report));
            if let Err(cause) = added {
                let error = Diagnostic::error(format!("`{}` has the terrain `{name}`, but {cause}", file.name));
                report.add(file.span, error.help("to leave it out, give it an `[[object]]` with `ignore = true`"));
            } else if let Some(tiled) = self.tiled.last_mut() {
                tiled.carried = Some(number);
            }
        }
    }

    fn add_carried_terrain(
        &mut self,
        carried: &CarriedTerrains,
        terrain: &scene::Terrain,
        tiles: Vec<KeptTile>,
        placing: &ScenePlacing,
        materials: &mut MaterialTable,
        report: &Report,
    ) -> Result<(), &'static str> {
        let CarriedTerrains { scene, file, .. } = carried;
        let (sources, colliders): (Vec<_>, Vec<_>) = tiles.into_iter().map(|tile| (tile.source, tile.collider)).unzip();
        let places: Vec<TerrainPose> = sources.iter().map(|tile| placing.tile(terrain, tile.coordinates)).collect();
        let is_sane = |place: &TerrainPose| place.position.iter().chain(&place.size).all(|value| value.abs() < 1e30);
        if !places.iter().all(is_sane) {
            return Err("its position and size must be under 1e30");
        }

        let mut trees = Vec::new();
        for group in terrain.trees.iter().filter(|group| !group.trunks.is_empty()) {
            if self.claim_trees(group.trunks.len(), file.span, report) {
                let slot = materials.add_scene_trees(group, &scene.materials, file);
                let kind = TreeKind::of_trunks(slot, group.trunks.iter().map(|trunk| placing.trunk(trunk)).collect());
                trees.push(kind.checked().map_err(|_| "one of its trees is too far out or too large")?);
            }
        }
        self.begin(file.span, colliders, trees, report);

        let bind = |(at, &material): (usize, &usize)| {
            let is_painted = sources.iter().any(|tile| tile.weights[at].is_some());
            materials.bind_scene_layer(&scene.materials[material], is_painted, file)
        };
        let records: Vec<_> = terrain.layers.iter().enumerate().map(bind).collect();
        let stack = materials.add_plain_layers(&records, file.span);
        let flip = placing.flips_rows;
        for (tile, place) in sources.into_iter().zip(places) {
            let painting = paint(tile, terrain.aligned_by_corners, flip, &stack, materials);
            let heights = self.store_heights(Heights::new(&tile.heights, flip));
            let holes = tile.holes.as_ref().map(|image| self.store_holes(image, flip)).unwrap_or_default();
            self.push_tile(place, painting, heights, holes);
        }
        Ok(())
    }
}

fn paint(
    tile: &TerrainTile,
    by_corners: bool,
    flip: bool,
    stack: &LayerStack,
    materials: &mut MaterialTable,
) -> Painting {
    let size = largest_size(tile.weights.iter().flatten().map(|layer| &layer.image));
    let grid = TexelGrid::new(size.unwrap_or([1, 1]), by_corners, flip);
    let reader = WeightReader::of_channels(&tile.weights, grid);
    let alphamap = materials.add_alphamap(stack, grid, |row, weights| reader.read(row, weights), |_| ());
    Painting { alphamap, aligned_by_corners: grid.corners, layers: stack.count }
}
