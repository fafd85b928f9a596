//! What `init` needs to know of a terrain in a scene.

use glam::DVec3;

use crate::scene::{self, LayerWeights, TerrainTile};

/// A layer's weight is taken from about this many rows of each tile.
const SAMPLED_ROWS: usize = 64;
/// The share of the area that a layer has at least, since it may be painted between those rows.
const LEAST_SHARE: f64 = 1e-6;

/// A terrain in a scene.
#[derive(Debug)]
pub struct Terrain {
    /// An index into [`Survey::nodes`](super::Survey::nodes).
    pub node: usize,
    /// Each layer's index into [`Survey::materials`](super::Survey::materials), since it maps as a material does, and
    /// about how much of the area it has, from above.
    pub layers: Vec<(usize, f64)>,
    /// The indices of its trees' materials.
    pub tree_materials: Vec<usize>,
    /// The lowest and the highest corner, if it has ground.
    pub bounds: Option<[DVec3; 2]>,
}

impl Terrain {
    pub(super) fn of(terrain: &scene::Terrain) -> Self {
        let tile_area = terrain.size[0] * terrain.size[2];
        let area_of = |layer: usize| {
            let weights = terrain.tiles.iter().filter_map(|tile| tile.weights.get(layer)?.as_ref());
            weights.map(mean_weight).sum::<f64>().max(LEAST_SHARE) * tile_area
        };
        let tiles = terrain.tiles.iter().filter_map(|tile| bounds_of(terrain, tile));
        Self {
            node: terrain.node,
            layers: terrain.layers.iter().enumerate().map(|(layer, &material)| (material, area_of(layer))).collect(),
            tree_materials: terrain.trees.iter().flat_map(|group| group.materials.iter().copied()).collect(),
            bounds: tiles.reduce(|[low, high], [other_low, other_high]| [low.min(other_low), high.max(other_high)]),
        }
    }
}

fn mean_weight(LayerWeights { image, channel }: &LayerWeights) -> f64 {
    let mut weights = vec![0.0; image.width];
    let rows = (0..image.height).step_by(image.height.div_ceil(SAMPLED_ROWS).max(1));
    let mut sum = 0.0;
    for row in rows.clone() {
        image.read_row(row, *channel, &mut weights);
        sum += weights.iter().copied().map(f64::from).sum::<f64>();
    }
    sum / (rows.len() * image.width) as f64
}

fn bounds_of(terrain: &scene::Terrain, tile: &TerrainTile) -> Option<[DVec3; 2]> {
    let mut heights = vec![0.0; tile.heights.width];
    let mut lowest = f32::INFINITY;
    let mut highest = f32::NEG_INFINITY;
    for row in 0..tile.heights.height {
        tile.heights.read_row(row, 0, &mut heights);
        lowest = heights.iter().copied().fold(lowest, f32::min);
        highest = heights.iter().copied().fold(highest, f32::max);
    }
    let [x, z] = tile.coordinates.map(f64::from);
    let corners = [DVec3::new(x, lowest.into(), z), DVec3::new(x + 1.0, highest.into(), z + 1.0)];
    (lowest <= highest)
        .then(|| corners.map(|corner| DVec3::from(terrain.position) + corner * DVec3::from(terrain.size)))
}
