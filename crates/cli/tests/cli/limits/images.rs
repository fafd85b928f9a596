//! A few bytes of each image format, under a header that claims any size.

use crate::sandbox::Sandbox;

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn png(side: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side, side);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0x78, 0x9c, 0, 0]).unwrap();
    file
}

fn tga(side: u32) -> Vec<u8> {
    [words(&[10 << 16, 0, 0, side << 16 | side]), vec![32, 8], vec![0xff; 50]].concat()
}

fn bmp(side: u32) -> Vec<u8> {
    [b"BM".to_vec(), words(&[118, 0, 54, 40, side, side, 24 << 16 | 1, 0, 0, 0, 0, 0, 0]), vec![0; 64]].concat()
}

fn jpeg(side: u32) -> Vec<u8> {
    let side = (side as u16).to_be_bytes();
    let tables = [&b"\xff\xd8\xff\xdb\0\x43\0"[..], &[1; 64]].concat();
    let scan = b"\x01\x01\x11\0\xff\xda\0\x08\x01\x01\0\0\x3f\0\0\0\xff\xd9";
    [&tables[..], b"\xff\xc0\0\x0b\x08", &side, &side, scan].concat()
}

fn webp(chunks: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let chunks = chunks.iter().flat_map(|(id, data)| [&id[..], &words(&[data.len() as u32]), data].concat());
    let body: Vec<u8> = chunks.collect();
    [&b"RIFF"[..], &words(&[body.len() as u32 + 4]), b"WEBP", &body].concat()
}

fn lossless_frame(side: u32) -> Vec<u8> {
    [vec![0x2f], words(&[(side - 1) << 14 | (side - 1)]), vec![0; 15]].concat()
}

fn lossy_frame(side: u32) -> Vec<u8> {
    [vec![0x10, 1, 0, 0x9d, 1, 0x2a], words(&[side << 16 | side]), vec![0; 20]].concat()
}

fn canvas(side: u32) -> Vec<u8> {
    let side = &(side - 1).to_le_bytes()[..3];
    [&[0; 4], side, side].concat()
}

fn dds(side: u32) -> Vec<u8> {
    let format = [32, 4, u32::from_le_bytes(*b"DXT1"), 0, 0, 0, 0, 0, 0x1000, 0, 0, 0, 0];
    [b"DDS ".to_vec(), words(&[124, 0x1007, side, side]), words(&[0; 14]), words(&format), vec![0; 64]].concat()
}

fn tiff(side: u32) -> Vec<u8> {
    // Its size, 16 bits of grey under Deflate, and one strip.
    let tags = [(256, side), (257, side), (258, 16), (259, 8), (262, 1), (273, 8), (278, side), (279, 4)];
    let kind = |tag: u32| if matches!(tag, 258 | 259 | 262) { 3 } else { 4 };
    let entries = tags.map(|(tag, value)| words(&[kind(tag) << 16 | tag, 1, value])).concat();
    [&b"II*\0\x08\0\0\0\x08\0"[..], &entries, &[0; 4]].concat()
}

fn exr(side: u32, compression: u8, padding: usize) -> Vec<u8> {
    let (window, one) = (words(&[0, 0, side - 1, side - 1]), 1f32.to_le_bytes().to_vec());
    let attributes = [
        ("channels\0chlist\0", [&b"Y\0"[..], &words(&[2, 0, 1, 1]), b"\0"].concat()),
        ("compression\0compression\0", vec![compression]),
        ("dataWindow\0box2i\0", window.clone()),
        ("displayWindow\0box2i\0", window),
        ("lineOrder\0lineOrder\0", vec![0]),
        ("pixelAspectRatio\0float\0", one.clone()),
        ("screenWindowCenter\0v2f\0", vec![0; 8]),
        ("screenWindowWidth\0float\0", one),
    ];
    let header = attributes.map(|(name, value)| [name.as_bytes(), &words(&[value.len() as u32]), &value].concat());
    [words(&[20_000_630, 2]), header.concat(), vec![0; 1 + padding]].concat()
}

#[track_caller]
fn refuses(name: &str, file: Vec<u8>, cause: &str) {
    let sandbox = Sandbox::new();
    sandbox.write(name, file);
    sandbox.refuses(&format!("terrain = [{{ name = 't', size = [1, 1, 1], heightmap = '{name}' }}]"), &[name, cause]);
}

type Format = (&'static str, fn(u32) -> Vec<u8>);

const FORMATS: [Format; 8] = [
    ("a.png", png),
    ("a.tga", tga),
    ("a.bmp", bmp),
    ("a.jpg", jpeg),
    ("a.webp", |side| webp(&[(b"VP8X", canvas(side)), (b"VP8L", lossless_frame(4))])),
    ("a.dds", dds),
    ("a.tif", tiff),
    ("a.exr", |side| exr(side, 3, 64)),
];

#[test]
fn a_side_past_the_limit_is_refused_in_every_format() {
    for (name, write) in FORMATS {
        refuses(name, write(32_770), "32770 × 32770, and each side must be 1 to 32769");
    }
}

#[test]
fn a_size_that_the_file_cannot_hold_is_refused_in_every_format() {
    for (name, write) in FORMATS {
        refuses(name, write(32_000), "32000 × 32000 texels");
    }
    refuses("lossless.webp", webp(&[(b"VP8L", lossless_frame(16_383))]), "claims 16383 × 16383 texels");
    refuses("lossy.webp", webp(&[(b"VP8 ", lossy_frame(16_383))]), "claims 16383 × 16383 texels");
}

#[test]
fn a_false_size_that_gets_as_far_as_the_decoder_is_still_an_error() {
    refuses("lossless.webp", webp(&[(b"VP8L", lossless_frame(8192))]), "cannot read this WebP image");
    refuses("lossy.webp", webp(&[(b"VP8 ", lossy_frame(8192))]), "cannot read this WebP image");
    refuses("inner.webp", webp(&[(b"VP8X", canvas(4)), (b"VP8 ", lossy_frame(16_383))]), "cannot read this WebP image");
    refuses("piz.exr", exr(32_000, 4, 100_000), "cannot read this EXR image");
}
