//! Turns weight images and maps of ids into layers, and judges how those combine and lie.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use underfoot_bake::internal::{Channel, Class, Depth};

use super::super::words;
use super::names::Role;
use super::series::{Series, Tile};

const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];
const TEXELS: usize = Channel::SIDE * Channel::SIDE;

pub(in super::super) struct Layer {
    pub surface: String,
    /// Whether the surface is made for this layer, since no name tells what it is.
    pub is_stand_in: bool,
    /// `None` for the base layer.
    pub paint: Option<Paint>,
}

pub(in super::super) struct Paint {
    pub series: Rc<Series>,
    pub reading: Reading,
}

/// What of an image is a layer's weight.
#[derive(Clone, Copy)]
pub(in super::super) enum Reading {
    Grey,
    Channel(usize),
    Class(Class),
}

impl Reading {
    /// The keys that say so, each after a comma.
    pub fn keys(self) -> String {
        match self {
            Self::Grey => String::new(),
            Self::Channel(channel) => format!(", channel = \"{}\"", CHANNELS[channel]),
            Self::Class(Class::Number(id)) => format!(", id = {id}"),
            Self::Class(Class::Color([r, g, b])) => format!(", color = \"#{r:02x}{g:02x}{b:02x}\""),
            Self::Class(Class::HighBits(id)) => format!(", bits = [27, 31], id = {id}"),
        }
    }

    /// How a stand-in's name ends.
    fn suffix(self) -> String {
        match self {
            Self::Grey => "layer".into(),
            Self::Channel(channel) => CHANNELS[channel].into(),
            Self::Class(Class::Number(id)) => format!("id{id}"),
            Self::Class(Class::HighBits(id)) => format!("id{id}"),
            Self::Class(Class::Color([r, g, b])) => format!("rgb{r:02x}{g:02x}{b:02x}"),
        }
    }
}

/// How each layer of an image is read. A channel with no paint gives none.
pub(super) fn readings(series: &Series) -> Vec<Reading> {
    let is_control_map = series.image().depth == Depth::F32
        && words::split(&series.stem()).iter().any(|word| word.starts_with("control"));
    let is_one_channel = series.is_grey() || (series.range(1) == [0.0; 2] && series.range(2) == [0.0; 2]);
    if series.role == Role::Ids || (is_control_map && is_one_channel) {
        let is_id = |class: &Class| is_control_map || !matches!(class, Class::HighBits(_));
        return classes(series).unwrap_or_default().into_iter().filter(is_id).map(Reading::Class).collect();
    }
    let is_painted = |&channel: &usize| match series.range(channel) {
        [least, _] if channel == 3 && least >= 1.0 => false,
        [_, most] => most > 0.0,
    };
    if series.is_grey() {
        return (0..1).filter(is_painted).map(|_| Reading::Grey).collect();
    }
    (0..4).filter(is_painted).map(Reading::Channel).collect()
}

fn classes(series: &Series) -> Option<BTreeSet<Class>> {
    let mut all = BTreeSet::new();
    for image in series.images.values() {
        all.extend(image.classes.as_ref()?);
    }
    Some(all)
}

/// A name for a surface or a terrain, which is a bare key in TOML and has no wildcard.
pub(super) fn plain_name(text: &str) -> String {
    let name = text.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let name = name.trim_matches('_');
    if name.is_empty() { "terrain".into() } else { name.into() }
}

/// The layers of some images, after a base layer if they leave any ground bare. `terrain` is its name.
pub(super) fn of(paintings: Vec<Series>, terrain: &str, tile_count: usize) -> Vec<Layer> {
    let painted_tiles: BTreeSet<Tile> = paintings.iter().flat_map(|series| series.paths.keys().copied()).collect();
    let mut layers = Vec::new();
    for series in paintings.into_iter().map(Rc::new) {
        for reading in readings(&series) {
            let stem = series.stem();
            let named = if matches!(reading, Reading::Grey) { words::surface_of_name(&stem) } else { None };
            let stand_in = || format!("{}-{}", plain_name(&stem), reading.suffix());
            let paint = Some(Paint { series: series.clone(), reading });
            layers.push(Layer {
                surface: named.map_or_else(stand_in, String::from),
                is_stand_in: named.is_none(),
                paint,
            });
        }
    }
    let has_ids = layers.iter().flat_map(|layer| &layer.paint).any(|paint| matches!(paint.reading, Reading::Class(_)));
    let has_bare_ground =
        painted_tiles.len() < tile_count || (!has_ids && share_of_sums(&layers, |sum| sum < 0.1) > 0.002);
    if !layers.is_empty() && has_bare_ground {
        layers.insert(0, Layer { surface: format!("{terrain}-base"), is_stand_in: true, paint: None });
    }
    layers
}

impl Layer {
    /// Its weights on a tile, unless it is the base layer or goes by ids.
    fn preview(&self, tile: Tile) -> Option<&[f32]> {
        let Paint { series, reading } = self.paint.as_ref()?;
        let channel = match *reading {
            Reading::Grey => 0,
            Reading::Channel(channel) => channel,
            Reading::Class(_) => return None,
        };
        Some(&series.images.get(&tile)?.channels[channel].preview)
    }
}

/// The share of the ground where the sum of the layers' weights passes a test.
fn share_of_sums(layers: &[Layer], test: impl Fn(f32) -> bool) -> f32 {
    let mut sums: BTreeMap<Tile, Vec<f32>> = BTreeMap::new();
    for layer in layers {
        for &tile in layer.paint.iter().flat_map(|paint| paint.series.paths.keys()) {
            let sums = sums.entry(tile).or_insert_with(|| vec![0.0; TEXELS]);
            sums.iter_mut().zip(layer.preview(tile).unwrap_or_default()).for_each(|(sum, weight)| *sum += weight);
        }
    }
    sums.values().flatten().filter(|&&sum| test(sum)).count() as f32 / (sums.len() * TEXELS).max(1) as f32
}

/// Whether the first layer is full everywhere, so that the others could only show by lying over it.
pub(super) fn are_stacked(layers: &[Layer]) -> bool {
    layers.len() > 1 && share_of_sums(&layers[..1], |weight| weight > 0.99) > 0.99
}

/// Whether the paint follows the heights and slopes far better with its rows reversed.
pub(super) fn are_flipped(layers: &[Layer], heights: &Series) -> bool {
    const SIDE: usize = Channel::SIDE;
    let (tile, image) = heights.sample();
    let heights = &image.channels[0].preview;
    let slope = |at: usize| {
        let [column, row] = [at % SIDE, at / SIDE];
        let across = heights[row * SIDE + (column + 1).min(SIDE - 1)] - heights[row * SIDE + column.saturating_sub(1)];
        let down = heights[(row + 1).min(SIDE - 1) * SIDE + column] - heights[row.saturating_sub(1) * SIDE + column];
        across.hypot(down)
    };
    let slopes: Vec<f32> = (0..TEXELS).map(slope).collect();
    let agreement = |flipped: bool| {
        let mut best: f64 = 0.0;
        for weights in layers.iter().filter_map(|layer| layer.preview(tile)) {
            let weights = if flipped { weights.rchunks(SIDE).flatten().copied().collect() } else { weights.to_vec() };
            best = best.max(correlation(&weights, heights).abs()).max(correlation(&weights, &slopes).abs());
        }
        best
    };
    agreement(true) > (1.5 * agreement(false)).max(0.5)
}

/// Pearson's, or 0 if either list is flat.
fn correlation(a: &[f32], b: &[f32]) -> f64 {
    let centred = |values: &[f32]| -> Vec<f64> {
        let mean = values.iter().copied().map(f64::from).sum::<f64>() / values.len() as f64;
        values.iter().map(|&value| f64::from(value) - mean).collect()
    };
    let [a, b] = [a, b].map(centred);
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let spread = (dot(&a, &a) * dot(&b, &b)).sqrt();
    if spread > 0.0 { dot(&a, &b) / spread } else { 0.0 }
}
