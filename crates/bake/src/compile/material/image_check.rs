//! Checks that each layer's image has what the layer reads of it, and that something is painted in an alpha channel.

use std::sync::Arc;

use crate::compile::Report;
use crate::compile::images::refuse;
use crate::config::{FilePath, ImageFile, Layer, Reading, image_files};
use crate::{Diagnostic, Image};

const ALPHA: usize = 3;

/// Checks the images that a list of layers reads, over all the tiles that it paints.
pub(crate) struct ImageCheck<'a> {
    layers: &'a [Layer],
    /// One for each of [`image_files`].
    found: Vec<Found>,
}

#[derive(Clone, Copy, PartialEq)]
enum Found {
    Nothing,
    OpaqueAlpha,
    PaintedAlpha,
    /// It has been reported, which once for a layer is enough.
    Fault,
}

impl<'a> ImageCheck<'a> {
    pub fn new(layers: &'a [Layer]) -> Self {
        Self { layers, found: vec![Found::Nothing; image_files(layers).count()] }
    }

    /// Looks at one tile's images, which follow [`image_files`] and are in `files`.
    pub fn inspect(&mut self, files: &[ImageFile], images: &[Option<Arc<Image>>], report: &Report) {
        let mut scanned: Vec<&Arc<Image>> = Vec::new();
        let readings = self.layers.iter().filter_map(Layer::reading);
        for (((reading, found), file), image) in readings.zip(&mut self.found).zip(files).zip(images) {
            let Some(image) = image else { continue };
            if *found == Found::Fault {
                continue;
            }
            let reads_numbers = !matches!(reading, Reading::Ids { bits: Some(_), .. });
            if reads_numbers && !scanned.iter().any(|other| Arc::ptr_eq(other, image)) {
                scanned.push(image);
                if let Err(cause) = image.check_finite() {
                    refuse(&file.path, &cause, report);
                    *found = Found::Fault;
                    continue;
                }
            }
            if let Some(error) = lack(reading, image, &file.path) {
                report.add(file.path.span, error);
                *found = Found::Fault;
            } else if *reading == Reading::Channel(ALPHA) && *found != Found::PaintedAlpha {
                *found = if is_opaque(image) { Found::OpaqueAlpha } else { Found::PaintedAlpha };
            }
        }
    }

    pub fn warn_if_opaque(self, report: &Report) {
        for (file, _) in image_files(self.layers).zip(self.found).filter(|(_, found)| *found == Found::OpaqueAlpha) {
            let path = &file.path;
            let warning = Diagnostic::warning(format!("the alpha channel of `{}` is 1 everywhere", path.value));
            report.add(path.span, warning.help("the program that saved it may have dropped what was painted there"));
        }
    }
}

/// The error for an image that lacks the channel or the bits that a layer reads.
fn lack(reading: &Reading, image: &Image, path: &FilePath) -> Option<Diagnostic> {
    let path = &path.value;
    let message = match reading {
        Reading::Channel(ALPHA) | Reading::Ids { channel: ALPHA, .. } if !image.has_alpha() => {
            format!("`{path}` has no alpha channel")
        }
        Reading::Ids { bits: Some([_, highest]), .. } if *highest >= image.depth() => {
            format!("`bits` reaches bit {highest}, but the samples of `{path}` have bits 0 to {}", image.depth() - 1)
        }
        _ => return None,
    };
    Some(Diagnostic::error(message))
}

fn is_opaque(image: &Image) -> bool {
    let mut alpha = vec![0.0; image.width];
    (0..image.height).all(|row| {
        image.read_row(row, ALPHA, &mut alpha);
        alpha.iter().all(|&value| value >= 1.0)
    })
}
