//! Image files. Samples are kept as they are stored, with no colour conversion.

mod dds;
mod exr;
#[cfg(test)]
mod tests;
mod tiff;

use std::io::Cursor;

use bytemuck::Pod;
use image::{ImageDecoder, ImageFormat, ImageReader};

use crate::image::{Image, check_size};

/// Deflate's greatest ratio of output to input.
const DEFLATE_RATIO: u64 = 1032;

/// Formats with a signature are known by it, and the others by their extension.
pub(super) fn read(extension: &str, bytes: &[u8]) -> Result<Image, String> {
    let format = match extension {
        "r8" | "r16" | "raw" => return headerless(extension, bytes),
        "tga" => Some(image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).unwrap_or(ImageFormat::Tga)),
        // BigTIFF has a signature of its own.
        "tif" | "tiff" => Some(image::guess_format(bytes).unwrap_or(ImageFormat::Tiff)),
        _ => image::guess_format(bytes).ok(),
    };
    let (name, image) = match format {
        Some(ImageFormat::Dds) => ("DDS", dds::read(bytes)),
        Some(ImageFormat::Tiff) => ("TIFF", tiff::read(bytes)),
        Some(ImageFormat::OpenExr) => ("EXR", exr::read(bytes)),
        Some(format @ ImageFormat::Png) => ("PNG", integers(format, bytes)),
        Some(format @ ImageFormat::Tga) => ("TGA", integers(format, bytes)),
        Some(format @ ImageFormat::Jpeg) => ("JPEG", integers(format, bytes)),
        Some(format @ ImageFormat::Bmp) => ("BMP", integers(format, bytes)),
        Some(format @ ImageFormat::WebP) => ("WebP", integers(format, bytes)),
        _ => return Err("not a PNG, TGA, JPEG, BMP, WebP, DDS, TIFF, EXR, .r8, .r16 or .raw image".into()),
    };
    image.map_err(|cause| format!("cannot read this {name} image: {cause}"))
}

/// Any error of a decoder, or one of our own messages.
type Fault = Box<dyn std::error::Error>;

fn headerless(extension: &str, bytes: &[u8]) -> Result<Image, String> {
    let side = |size: usize| Some((bytes.len() / size).isqrt()).filter(|side| side * side * size == bytes.len());
    // Twice a square is never a square, so a length fits one depth at most.
    match (extension, side(1), side(2)) {
        ("r8" | "raw", Some(side), _) => Ok(Image::from_u8(side, side, 1, bytes.to_vec())),
        ("r16" | "raw", _, Some(side)) => Ok(Image::from_u16(
            side,
            side,
            1,
            bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect(),
        )),
        _ => {
            let depth = match extension {
                "r8" => "8-bit",
                "r16" => "16-bit",
                _ => "8-bit or 16-bit",
            };
            Err(format!("{} bytes are not a square of {depth} samples", bytes.len()))
        }
    }
}

/// The formats that the `image` crate reads, all of which hold 8 or 16 bits a sample.
fn integers(format: ImageFormat, bytes: &[u8]) -> Result<Image, Fault> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let decoder = reader.into_decoder()?;
    let (width, height) = (decoder.dimensions().0 as usize, decoder.dimensions().1 as usize);
    let color = decoder.color_type();
    let texels_per_byte = match format {
        // The header gives the bits of a sample, and a colour type: 2 is RGB, 4 grey with alpha and 6 RGBA.
        ImageFormat::Png => {
            let samples = [1, 1, 3, 1, 2, 1, 4].get(usize::from(bytes[25])).unwrap_or(&1);
            DEFLATE_RATIO * 8 / (u64::from(bytes[24]) * samples).max(1) + 1
        }
        // A bit for each block of 8 × 8.
        ImageFormat::Jpeg => 512,
        ImageFormat::WebP => {
            check_webp(width, height, bytes)?;
            u64::MAX
        }
        // Two bytes for a run of 255.
        _ => 128,
    };
    check_claim(width, height, bytes, texels_per_byte)?;
    if format == ImageFormat::Jpeg && jpeg_is_cut_short(bytes) {
        return Err("it is cut short".into());
    }
    let channels = usize::from(color.channel_count());
    if color.bytes_per_pixel() == color.channel_count() {
        let mut samples = zeroed(width * height * channels)?;
        decoder.read_image(&mut samples)?;
        Ok(Image::from_u8(width, height, channels, samples))
    } else {
        let mut samples = zeroed(width * height * channels)?;
        decoder.read_image(bytemuck::cast_slice_mut(&mut samples))?;
        Ok(Image::from_u16(width, height, channels, samples))
    }
}

/// A flat lossless WebP of any size can take a few bytes, so a false size cannot be told from a true one. Past a size
/// that is cheap to try, the file must be long enough to hold some detail.
fn check_webp(width: usize, height: usize, file: &[u8]) -> Result<(), String> {
    const ALWAYS_TRIED: u64 = 8192 * 8192;
    const TEXELS_PER_BYTE: u64 = 4096;
    check_size(width, height)?;
    let texels = width as u64 * height as u64;
    if texels > (file.len() as u64).saturating_mul(TEXELS_PER_BYTE).max(ALWAYS_TRIED) {
        let length = file.len();
        return Err(format!("it claims {width} × {height} texels in {length} bytes; if it is blank, save it smaller"));
    }
    // Our samples, and the decoder's own copy.
    check_room(texels * 8)
}

/// For decoders that allocate on a header's word, and would end the process if that failed.
fn check_room(bytes: u64) -> Result<(), String> {
    let mut trial = Vec::<u8>::new();
    let has_room = usize::try_from(bytes).is_ok_and(|bytes| trial.try_reserve_exact(bytes).is_ok());
    // An allocation that nothing uses may be optimised away, and then succeeds.
    std::hint::black_box(trial);
    has_room
        .then_some(())
        .ok_or_else(|| format!("there is not enough memory for the {} MiB that it claims", bytes >> 20))
}

/// Whether the last scan has no end marker. The decoder would fill what is missing with grey.
fn jpeg_is_cut_short(bytes: &[u8]) -> bool {
    bytes.windows(2).rfind(|pair| matches!(pair, [0xff, 0xd9 | 0xda])) != Some(&[0xff, 0xd9])
}

/// Refuses a size that is past the limit, or that the format could not pack into a file of this length.
fn check_claim(width: usize, height: usize, file: &[u8], texels_per_byte: u64) -> Result<(), String> {
    /// Up to here a false claim costs little, and the decoder finds it.
    const ALWAYS_TRIED: u64 = 2048 * 2048;
    check_size(width, height)?;
    if width as u64 * height as u64 > (file.len() as u64).saturating_mul(texels_per_byte).max(ALWAYS_TRIED) {
        return Err(format!("it claims {width} × {height} texels, more than its {} bytes can hold", file.len()));
    }
    Ok(())
}

fn zeroed<T: Pod>(count: usize) -> Result<Vec<T>, String> {
    bytemuck::try_zeroed_vec(count).map_err(|()| format!("there is not enough memory for its {count} samples"))
}
