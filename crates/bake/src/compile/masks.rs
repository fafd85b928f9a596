//! Bakes each `[[mask]]` once, when a material first needs it.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use underfoot_format::alphamap::Alphamap;
use underfoot_format::mask::{LiveLayer, Mask};
use underfoot_format::slot::Layer;
use underfoot_format::tables::{Span, Tables};

use super::alphamaps::{self, Stack};
use super::bindings::Bindings;
use super::inputs::Inputs;
use super::job::Job;
use super::matching::Matcher;
use super::pyramid::Pyramid;
use super::weights::{AlphaCheck, Grid, Painter, image_paths};
use crate::config::{self, Weights};
use crate::diagnostics::Spanned;
use crate::{Diagnostic, Image};

pub(super) const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];

/// A mask that is in the pack.
pub(super) struct BakedMask<'a> {
    pub written: &'a config::Mask,
    /// An index into the pack's masks.
    pub index: u32,
    pub record: Mask,
    pub has_images: bool,
    /// The channel of each layer that reads vertex colours.
    pub channels: Vec<Spanned<usize>>,
    /// For a mask that reads none.
    pyramid: Option<Arc<Pyramid>>,
}

impl BakedMask<'_> {
    /// The layer that has all the weight everywhere on a triangle (0 if none has any), if that is sure. `rect` is the
    /// left, top, right and bottom of what it reads of the images.
    pub fn sole_layer(&self, tables: &Tables, rect: [f32; 4], colors: &[[f32; 4]; 3]) -> Option<u8> {
        if let Some(pyramid) = &self.pyramid {
            let (map, size) = (&self.record.alphamap, self.record.alphamap.size.map(|side| side as f32));
            // A blend reaches into the next texel.
            let texel = |u: f32, v: f32, margin: f32| map.texel([u * size[0] + margin, v * size[1] + margin]);
            let (low, high) = (texel(rect[0], rect[1], -1.0), texel(rect[2], rect[3], 1.0));
            return pyramid.sole(low.map(|at| at as usize), [0, 1].map(|i| high[i].max(low[i]) as usize));
        }
        let is_even = |channel: &Spanned<usize>| colors.iter().all(|color| color[**channel] == colors[0][**channel]);
        if self.has_images || !self.channels.iter().all(is_even) {
            return None;
        }
        self.record.weigh(tables, [0, 0], colors[0], |weights| {
            let mut present = (1..=u8::MAX).zip(weights).filter(|(_, weight)| **weight > 0.0).map(|(layer, _)| layer);
            let first = present.next().unwrap_or(0);
            present.next().is_none().then_some(first)
        })
    }
}

/// Where one layer of a mask is: its image's key with a channel or a colour, `invert`, and the bits of `gain`.
type Place = (Option<(String, Option<usize>, Option<[u8; 3]>)>, bool, u64);

/// The texels of the masks without vertex colours, by `stacked` and their layers' places. Masks that differ only in what
/// their layers are share them.
type Paintings = FxHashMap<(bool, Vec<Place>), (Alphamap, Arc<Pyramid>)>;

pub(super) struct Masks<'a> {
    paintings: Paintings,
    pub matcher: Matcher<'a, usize>,
    /// For each `[[mask]]`, nothing until it is needed, and then `None` if its images cannot be read.
    baked: Vec<Option<Option<Arc<BakedMask<'a>>>>>,
    /// For each mask in the pack, whether each channel of its vertex colours has been 1 so far, once it has read any.
    pub white: Vec<Option<[bool; 4]>>,
}

impl<'a> Masks<'a> {
    pub fn new(config: &'a config::Config) -> Self {
        let masks = config.masks.iter().enumerate();
        let entries = masks.flat_map(|(at, mask)| mask.materials.iter().map(move |pattern| (pattern, at)));
        Self {
            matcher: Matcher::of_names("material", entries),
            baked: vec![None; config.masks.len()],
            white: Vec::new(),
            paintings: Paintings::default(),
        }
    }

    /// The mask of the material with this name.
    pub fn of(
        &mut self,
        job: &mut Job<'a>,
        inputs: &mut Inputs,
        bindings: &mut Bindings,
        material: &str,
    ) -> Option<Arc<BakedMask<'a>>> {
        let at = self.matcher.name(material).first()?.value;
        let written = &job.config.masks[at];
        let baked = self.baked[at].get_or_insert_with(|| {
            let layers = bindings.layers(job, Layer::MASK, &written.layers);
            let images = read_images(job, inputs, written)?;
            self.white.push(None);
            Some(Arc::new(bake(job, inputs, &mut self.paintings, written, &layers, &images)))
        });
        baked.clone()
    }

    /// Checks the files of the masks that nothing uses, and warns of vertex colours in which nothing was painted.
    pub fn finish(&self, job: &mut Job, inputs: &mut Inputs, bindings: &mut Bindings) {
        for (written, baked) in job.config.masks.iter().zip(&self.baked) {
            if baked.is_none() {
                bindings.layers(job, Layer::MASK, &written.layers);
                read_images(job, inputs, written);
            }
            let Some(Some(baked)) = baked else { continue };
            let white = self.white[baked.index as usize].unwrap_or_default();
            for channel in baked.channels.iter().filter(|channel| white[channel.value]) {
                let (name, set) = (CHANNELS[channel.value], written.color_set);
                let warning = Diagnostic::warning(format!("`{name}` of colour set {set} is 1 at every vertex"))
                    .help("Blender often writes white to set 0, and the paint to the next: see `color_set`");
                job.report(channel.span, warning);
            }
        }
    }
}

fn read_images(job: &mut Job, inputs: &mut Inputs, mask: &config::Mask) -> Option<Vec<Arc<Image>>> {
    let paths: Vec<_> = image_paths(&mask.layers).cloned().collect();
    let images = inputs.load_images(job, &paths);
    paths.iter().for_each(|path| inputs.images.release(&job.config.sources, path));
    let mut alpha = AlphaCheck::new(&mask.layers);
    alpha.look(job, &paths, &images);
    alpha.finish(job);
    images.into_iter().collect()
}

fn bake<'a>(
    job: &mut Job,
    inputs: &Inputs,
    paintings: &mut Paintings,
    written: &'a config::Mask,
    layers: &[Layer],
    images: &[Arc<Image>],
) -> BakedMask<'a> {
    let stack = Stack { layers: &written.layers, stacked: written.stacked, first_slot: job.tables.push_layers(layers) };
    let painter = Painter::new(&written.layers, images, |largest| Grid::new(largest.unwrap_or([1, 1]), false, false));
    let channels: Vec<_> = written.layers.iter().filter_map(vertex_channel).collect();
    let (record, pyramid) = if channels.is_empty() {
        let places = written.layers.iter().map(|layer| place(job, inputs, layer)).collect();
        let (alphamap, pyramid) = paintings.entry((written.stacked, places)).or_insert_with(|| {
            let (read, mut sole) = (|row, weights: &mut [f32]| painter.read(row, weights), Vec::new());
            let alphamap = alphamaps::encode(job, stack, painter.grid, read, |band| sole.extend(&band.sole));
            (alphamap, Arc::new(Pyramid::new(painter.grid.size[0], sole)))
        });
        let alphamap = Alphamap { first_slot: stack.first_slot, ..*alphamap };
        (Mask { alphamap, live: Span::default(), stacked: 0, reserved: 0 }, Some(pyramid.clone()))
    } else {
        (live(job, stack, &painter), None)
    };
    job.tables.masks.push(record);
    let index = job.tables.masks.len() as u32 - 1;
    BakedMask { written, index, record, has_images: !images.is_empty(), channels, pyramid }
}

fn place(job: &Job, inputs: &Inputs, layer: &config::Layer) -> Place {
    let key = |image| inputs.images.key(&job.config.sources, image);
    let source = match &layer.weights {
        Some(Weights::Channel { image, channel }) => Some((key(image), Some(*channel), None)),
        Some(Weights::Color { image, color }) => Some((key(image), None, Some(*color))),
        _ => None,
    };
    (source, layer.invert, layer.gain.to_bits())
}

fn vertex_channel(layer: &config::Layer) -> Option<Spanned<usize>> {
    match layer.weights {
        Some(Weights::VertexColor { channel }) => Some(channel),
        _ => None,
    }
}

/// Stores a mask that reads vertex colours, whose weights can only be settled for each hit.
fn live(job: &mut Job, stack: Stack, painter: &Painter) -> Mask {
    let [width, height] = painter.grid.size;
    let mut end = job.tables.live_weights.len();
    let record = |layer: &config::Layer| match vertex_channel(layer) {
        Some(channel) => {
            LiveLayer { weights: 0, from: channel.value as u16, invert: layer.invert.into(), gain: layer.gain as f32 }
        }
        None if layer.is_base() => LiveLayer { weights: 0, from: LiveLayer::BASE, invert: 0, gain: 1.0 },
        None => {
            let start = end;
            end += width * height;
            LiveLayer { weights: start as u64, from: LiveLayer::IMAGE, invert: 0, gain: 1.0 }
        }
    };
    let records: Vec<LiveLayer> = stack.layers.iter().map(record).collect();
    let stored = &mut job.tables.live_weights;
    if stored.try_reserve(end - stored.len()).is_ok() {
        stored.resize(end, 0.0);
        let mut weights = vec![0.0; width * records.len()];
        for row in 0..height {
            painter.read(row, &mut weights);
            for (record, own) in
                records.iter().zip(weights.chunks(width)).filter(|pair| pair.0.from == LiveLayer::IMAGE)
            {
                stored[record.weights as usize + row * width..][..width].copy_from_slice(own);
            }
        }
    } else {
        job.report(stack.layers[0].span, Diagnostic::error("there is not enough memory for this mask's weights"));
    }
    Mask {
        alphamap: Alphamap { size: [width as u32, height as u32], first_slot: stack.first_slot, ..Alphamap::default() },
        live: Span::push(&mut job.tables.live_layers, &records),
        stacked: u32::from(stack.stacked),
        reserved: 0,
    }
}
