//! The terrains of the configuration's `[[terrain]]` entries.

use underfoot_format::holes::HoleGrid;
use underfoot_format::slot;

use super::height_rules::HeightRules;
use super::heights::{Heights, StoredHeights};
use super::placing::TerrainPose;
use super::tile_images::{PerTile, TileImages};
use super::{Painting, Terrains, Tile};
use crate::compile::Report;
use crate::compile::images::refuse;
use crate::compile::inputs::Store;
use crate::compile::material::{ImageCheck, MaterialTable, TexelGrid, WeightReader, largest_size};
use crate::compile::rules::{NodeProperties, NodeSettings, Objects};
use crate::config::{self, Align, ImageFile, image_files};
use crate::{Diagnostic, Image};

impl Terrains {
    /// Adds one, as yet without its trees.
    pub fn add_written(
        &mut self,
        terrain: &config::Terrain,
        store: &mut Store<Image>,
        objects: &mut Objects,
        materials: &mut MaterialTable,
        report: &Report,
    ) {
        let mut images = TileImages { terrain, store, report };
        // The name as written stands for all the tiles, as a parent does for its children.
        let whole = objects.apply(Some(&terrain.name), NodeProperties::default(), NodeSettings::default());
        let mut tiles = Vec::new();
        let mut kept = Vec::new();
        let mut ignored = Vec::new();
        for coordinates in terrain.tile_coordinates() {
            let name = terrain.fill_in(&terrain.name, coordinates).value;
            let settings = objects.apply(Some(&name), NodeProperties::default(), whole);
            let settings = objects.apply_to_collider(&name, settings).unwrap_or(settings);
            if settings.ignored {
                ignored.push(coordinates);
            } else {
                kept.push(coordinates);
                tiles.push(Tile { name, settings });
            }
        }
        self.begin(Some(terrain.name.span), tiles, Vec::new(), report);

        // Ignoring the summit must not move the snow line, so ignored tiles are measured too, unless they have no file.
        let mut measured = kept.clone();
        if terrain.layers.iter().any(|layer| layer.altitude.is_some()) {
            measured.extend(ignored.into_iter().filter(|&tile| images.has_heightmap(tile)));
        }
        let heights = read_heights(&mut images, &measured);
        let paintings = paint(&mut images, &kept, &heights, self.up, materials);
        let heights: PerTile<StoredHeights> = heights.map_first(kept.len(), |own| self.store_heights(own));
        let holes = self.read_holes(&mut images, &kept);
        for (at, &coordinates) in kept.iter().enumerate() {
            let place = TerrainPose::of_written(terrain, coordinates, self.up);
            self.push_tile(place, paintings.or_default(at), heights.or_default(at), holes.or_default(at));
        }
    }

    fn read_holes(&mut self, images: &mut TileImages, tiles: &[[u32; 2]]) -> PerTile<HoleGrid> {
        let TileImages { terrain, report, .. } = *images;
        images.read_each(terrain.holes.as_ref(), tiles, |file, image| {
            image.check_finite().map_err(|cause| refuse(&file.path, &cause, report)).ok()?;
            Some(self.store_holes(image, terrain.flip_weights))
        })
    }
}

fn read_heights(images: &mut TileImages, tiles: &[[u32; 2]]) -> PerTile<Heights> {
    let TileImages { terrain, report, .. } = *images;
    let mut has_warned = false;
    images.read_each(terrain.heightmap.as_ref(), tiles, |ImageFile { path, .. }, image| {
        image.check_heights().map_err(|cause| refuse(path, &cause, report)).ok()?;
        if !has_warned && image.has_color() {
            let message = format!("the colour channels of the heightmap `{}` differ, and only `r` is read", path.value);
            let help = "name it in a table with `channels`: \"rg\" or \"rgb\" if they hold one number, else \"r\"";
            report.add(path.span, Diagnostic::warning(message).help(help));
            has_warned = true;
        }
        Some(Heights::new(image, terrain.flip_heightmap))
    })
}

fn paint(
    images: &mut TileImages,
    tiles: &[[u32; 2]],
    heights: &PerTile<Heights>,
    up: usize,
    materials: &mut MaterialTable,
) -> PerTile<Painting> {
    let TileImages { terrain, report, .. } = *images;
    let layers = &terrain.layers;
    let records = materials.bind_layers(slot::Layer::TERRAIN, layers);
    let stack = materials.add_layers(layers, &records, terrain.stacked, terrain.sum_layers);
    let files: Vec<&ImageFile> = image_files(layers).collect();
    let mut deciding_files = files.clone();
    if files.is_empty() || layers.iter().any(config::Layer::has_rules) {
        deciding_files.extend(&terrain.heightmap);
    }
    let mut paintings = PerTile::new(tiles, &deciding_files);
    let highest = heights.groups.iter().flatten().map(|own| own.relief[1]).fold(0.0, f64::max);
    let mut check = ImageCheck::new(layers);
    images.read(&files, tiles, &paintings.first_tiles, |group, files, images| {
        check.inspect(files, images, report);
        if images.iter().any(Option::is_none) {
            return;
        }
        let own_heights = heights.get(paintings.first_tiles[group]);
        let grid = match largest_size(images.iter().flatten()) {
            Some(size) => TexelGrid::new(size, terrain.align == Align::Corners, terrain.flip_weights),
            None => TexelGrid::new(own_heights.map_or([1, 1], |own| own.size), true, false),
        };
        let reader = WeightReader::new(layers, images, grid);
        let rules = HeightRules::new(terrain, up, own_heights, highest, grid);
        let read_row = |row: usize, weights: &mut [f32]| {
            reader.read(row, weights);
            rules.apply(row, weights);
        };
        let alphamap = materials.add_alphamap(&stack, grid, read_row, |_| ());
        paintings.groups[group] = Some(Painting { alphamap, aligned_by_corners: grid.corners, layers: stack.count });
    });
    check.warn_if_opaque(report);
    paintings
}
