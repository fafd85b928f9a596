//! Makes a tile of each region. A region's last cells end on the first samples of the next ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::region::{Control, Region};
use crate::Image;
use crate::import::godot::format::Properties;
use crate::scene::{LayerWeights, TerrainTile};

/// A control word has five bits for a layer.
pub(super) const MAX_LAYERS: usize = 32;

/// How the material paints the samples that are left to it.
pub(super) struct AutomaticLayers {
    base: usize,
    overlay: usize,
    slope: f32,
    height_reduction: f32,
}

impl AutomaticLayers {
    pub fn of(material: &Properties) -> Option<Self> {
        let parameters = material.get("_shader_parameters").entries();
        let layer = |name, default| parameters.integer(name, default).clamp(0, MAX_LAYERS as i64 - 1) as usize;
        // The second is its name in older versions.
        (material.flag("auto_shader_enabled", false) || material.flag("auto_shader", false)).then(|| Self {
            base: layer("auto_base_texture", 0),
            overlay: layer("auto_overlay_texture", 1),
            slope: parameters.number("auto_slope", 1.0) as f32,
            height_reduction: parameters.number("auto_height_reduction", 0.1) as f32,
        })
    }

    /// The overlay's share, of 255. It is on what is flat and low.
    fn blend(&self, height: f32, normal_y: f32) -> u8 {
        let share = 1.0 + 2.0 * self.slope * (normal_y - 1.0) - self.height_reduction * height / 100.0;
        (share * 255.0).round() as u8
    }
}

pub(super) struct Regions {
    /// By their locations. All have one size.
    pub regions: BTreeMap<[i32; 2], Region>,
    /// Between samples, in metres.
    pub spacing: f32,
    pub automatic: Option<AutomaticLayers>,
}

impl Regions {
    /// Its weights are for the layers up to the last that is painted on it.
    pub fn tile(&self, [x, z]: [i32; 2], name: String) -> TerrainTile {
        let side = self.regions[&[x, z]].side;
        let near = [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(|location| self.regions.get(&location));
        let sample = |column: usize, row: usize| -> Option<(f32, Control)> {
            let region = near[usize::from(column >= side) + 2 * usize::from(row >= side)]?;
            let at = row % side * side + column % side;
            Some((region.heights[at], region.controls[at]))
        };

        let width = side + 1;
        let mut heights = Vec::with_capacity(width * width);
        let mut weights: Vec<Vec<u8>> = Vec::new();
        for (row, column) in (0..width).flat_map(|row| (0..width).map(move |column| (row, column))) {
            let own = sample(column, row);
            let is_ground = |(height, control): &(f32, Control)| height.is_finite() && !control.is_hole();
            heights.push(own.filter(is_ground).map_or(f32::NAN, |(height, _)| height));

            let (height, control) = own.or_else(|| sample(column.min(side - 1), row.min(side - 1))).unwrap_or_default();
            let automatic = if control.is_automatic() { self.automatic.as_ref() } else { None };
            let (base, overlay, blend) = match automatic {
                Some(automatic) => {
                    let rise =
                        |next: Option<(f32, Control)>| next.map_or(0.0, |(next, _)| next - height) / self.spacing;
                    let [along_x, along_z] = [sample(column + 1, row), sample(column, row + 1)].map(rise);
                    let normal_y = 1.0 / (1.0 + along_x * along_x + along_z * along_z).sqrt();
                    (automatic.base, automatic.overlay, automatic.blend(height, normal_y))
                }
                None => (control.base(), control.overlay(), control.blend()),
            };
            for (layer, weight) in [(base, u8::MAX - blend), (overlay, blend)].into_iter().filter(|share| share.1 > 0) {
                weights.resize(weights.len().max(layer + 1), Vec::new());
                weights[layer].resize(width * width, 0);
                weights[layer][row * width + column] += weight;
            }
        }
        let painted = |texels: Vec<u8>| {
            (!texels.is_empty())
                .then(|| LayerWeights { image: Arc::new(Image::from_u8(width, width, 1, texels)), channel: 0 })
        };
        TerrainTile {
            name,
            coordinates: [x, z],
            heights: Arc::new(Image::from_f32(width, width, 1, heights)),
            weights: weights.into_iter().map(painted).collect(),
            holes: None,
        }
    }
}
