//! Rearranges an image as its table in the configuration says.

use std::sync::Arc;

use super::{Image, ImageLayout, Samples};

impl ImageLayout {
    /// Joins the channels, transposes and flips. The error gives the cause, but no file.
    pub(crate) fn arrange(&self, mut image: Arc<Image>) -> Result<Arc<Image>, String> {
        if !self.channels.is_empty() {
            image = Arc::new(join_channels(&image, &self.channels)?);
        }
        if self.transpose || self.flip_columns {
            image = Arc::new(self.reorder(&image));
        }
        Ok(image)
    }

    fn reorder(&self, image: &Image) -> Image {
        let [width, height] = if self.transpose { [image.height, image.width] } else { [image.width, image.height] };
        let sources = (0..height).flat_map(|row| {
            (0..width).map(move |column| {
                let column = if self.flip_columns { width - 1 - column } else { column };
                if self.transpose { column * image.width + row } else { row * image.width + column }
            })
        });
        let channels = image.channels;
        let samples = match &image.samples {
            Samples::U8(all) => Samples::U8(gather(all, channels, sources.clone())),
            Samples::U16(all) => Samples::U16(gather(all, channels, sources.clone())),
            Samples::U32(all, bits) => Samples::U32(gather(all, channels, sources.clone()), *bits),
            Samples::F32(all) => Samples::F32(gather(all, channels, sources.clone())),
        };
        let indices = image.indices.as_ref().map(|all| gather(all, 1, sources));
        Image { width, height, samples, indices, ..*image }
    }
}

/// The samples of some texels, in their order.
fn gather<T: Copy>(all: &[T], channels: usize, texels: impl Iterator<Item = usize>) -> Vec<T> {
    let mut gathered = Vec::with_capacity(all.len());
    for texel in texels {
        gathered.extend_from_slice(&all[texel * channels..][..channels]);
    }
    gathered
}

/// A grey image of the number that `channels` hold together.
fn join_channels(image: &Image, channels: &[usize]) -> Result<Image, String> {
    let stored: Option<Vec<usize>> = channels.iter().map(|&channel| image.stored_channel(channel)).collect();
    let stored = stored.ok_or("`channels` has `a`, but the image has no alpha channel")?;
    if (1..stored.len()).any(|at| stored[..at].contains(&stored[at])) {
        return Err("`channels` joins colour channels, but the image is grey".into());
    }
    let is_float = matches!(image.samples, Samples::F32(_));
    if (is_float || image.signed) && stored.len() > 1 {
        return Err("`channels` can join only unsigned whole numbers".into());
    }
    let depth = image.sample_depth();
    let bits = depth * stored.len() as u32;
    if bits > u32::BITS {
        return Err(format!("`channels` would make a number of {bits} bits, and the limit is {}", u32::BITS));
    }
    let numbers = (0..image.width * image.height).map(|texel| {
        let parts = stored.iter().map(|channel| image.bits_at(texel * image.channels + channel));
        parts.fold(0, |number: u32, part| number.unbounded_shl(depth) | part)
    });
    let samples = match bits {
        _ if is_float => Samples::F32(numbers.map(f32::from_bits).collect()),
        8 => Samples::U8(numbers.map(|number| number as u8).collect()),
        16 => Samples::U16(numbers.map(|number| number as u16).collect()),
        _ => Samples::U32(numbers.collect(), bits),
    };
    let no_data = if stored.len() == 1 { image.no_data } else { None };
    Ok(Image { channels: 1, samples, indices: None, no_data, ..*image })
}
