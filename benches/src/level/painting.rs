//! Layers painted by noise, for the terrain and for masks.

use underfoot_bake::Image;

use crate::random::noise;

/// A square of texels, with a weight for each layer.
pub struct Painting {
    /// Texels along a side.
    pub side: usize,
    /// A multiple of four.
    pub layers: usize,
    /// Each texel's weights in turn.
    pub weights: Vec<u8>,
}

impl Painting {
    /// Each layer follows its own noise, with a feature every `period` texels, and shows where that is near the highest. At
    /// most four show in a texel.
    pub fn new(seed: u64, side: usize, layers: usize, period: f32) -> Self {
        let mut weights = Vec::with_capacity(side * side * layers);
        let mut heights = vec![0.0; layers];
        let mut sorted = vec![0.0; layers];
        for texel in 0..side * side {
            let (x, y) = ((texel % side) as f32 / period, (texel / side) as f32 / period);
            for (layer, height) in (0..).zip(&mut heights) {
                *height = noise(seed * 256 + layer, x + layer as f32 * 0.37, y + layer as f32 * 0.61);
            }
            sorted.copy_from_slice(&heights);
            sorted.sort_unstable_by(|a, b| b.total_cmp(a));
            let cut = sorted.get(4).map_or(-1.0, |&fifth| fifth).max(sorted[0] - 0.2).min(sorted[0] - 1e-6);
            let total: f32 = heights.iter().map(|height| (height - cut).max(0.0)).sum();
            weights.extend(heights.iter().map(|height| ((height - cut) / total * 255.0).round() as u8));
        }
        Self { side, layers, weights }
    }

    /// The texel at texture coordinates from 0 to 1.
    #[inline]
    pub fn texel(&self, [u, v]: [f32; 2]) -> usize {
        let along = |t: f32| ((t * self.side as f32) as usize).min(self.side - 1);
        along(v) * self.side + along(u)
    }

    /// A texel's heaviest layer, the first on a tie.
    pub fn winner(&self, texel: usize) -> u8 {
        let weights = &self.weights[texel * self.layers..][..self.layers];
        (1..self.layers).fold(0, |best, layer| if weights[layer] > weights[best] { layer } else { best }) as u8
    }

    /// Each texel's heaviest layer.
    pub fn winners(&self) -> Vec<u8> {
        (0..self.side * self.side).map(|texel| self.winner(texel)).collect()
    }

    /// Its layers as RGBA images, named `name` and a number.
    pub fn images(&self, name: &str) -> Vec<(String, Image)> {
        let image = |index: usize| {
            let texels = self.weights.chunks(self.layers).flat_map(|texel| &texel[index * 4..][..4]);
            (format!("{name}_{index}.png"), Image::from_u8(self.side, self.side, 4, texels.copied().collect()))
        };
        (0..self.layers / 4).map(image).collect()
    }

    /// The configuration's `layers` for [`Painting::images`]. Layer i has the texture of surface `first + i`.
    pub fn configuration(&self, name: &str, first: usize) -> String {
        let layer = |layer: usize| {
            let surface = first + layer;
            let image = layer / 4;
            let channel = ["r", "g", "b", "a"][layer % 4];
            format!("{{ texture = 'ground_{surface}.png', weights = '{name}_{image}.png', channel = '{channel}' }},")
        };
        format!("layers = [{}]\n", (0..self.layers).map(layer).collect::<String>())
    }
}
