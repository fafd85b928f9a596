//! A byte that chooses an extension, and an image file: decoded and, if small, surveyed and baked as heights and weights.
#![no_main]

use std::io::Cursor;
use std::sync::LazyLock;

use ddsfile::{AlphaMode, D3D10ResourceDimension, D3DFormat, Dds, DxgiFormat, NewD3dParams, NewDxgiParams};
use exr::prelude::{AnyChannel, AnyChannels, Compression, FlatSamples, WritableImage};
use image::{DynamicImage, ImageFormat};
use libfuzzer_sys::fuzz_target;
use tiff::encoder::{TiffEncoder, colortype};
use underfoot_bake::internal::{ImageSurvey, Survey};
use underfoot_fuzz::play::Game;
use underfoot_fuzz::scene::Gltf;
use underfoot_fuzz::{Dice, level, put};

/// Any other format is known by its signature.
const NAMES: [&str; 4] = ["image.tif", "image.tga", "image.raw", "image.r16"];
const MOST_SIDE: usize = 64;

/// For each name, a scene that has it as a texture, through which it can be decoded without a bake.
static SCENES: LazyLock<[Survey; 4]> = LazyLock::new(|| {
    NAMES.map(|name| {
        let scene = Gltf::slab(1).set("/images/0/uri", name.into());
        put("scene.bin", &scene.buffer);
        Survey::read(&put("scene.gltf", scene.text())).unwrap()
    })
});

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = vec![vec![2; 17], vec![3; 19]];
    let mut add = |name: u8, write: &dyn Fn(&mut Cursor<Vec<u8>>)| {
        let mut file = Cursor::new(Vec::new());
        write(&mut file);
        seeds.push([&[name], &file.get_ref()[..]].concat());
    };
    let picture = DynamicImage::from(level::splat());
    for format in [ImageFormat::Png, ImageFormat::Tga, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::WebP] {
        add(1, &|file| picture.to_rgb8().write_to(file, format).unwrap());
        add(1, &|file| picture.to_luma8().write_to(file, format).unwrap());
    }
    let (floats, bytes) = ([0.0, 0.25, 0.5, 1.0, 0.75, 0.1], picture.as_bytes());
    for coding in [tiff::encoder::Compression::Lzw, tiff::encoder::Compression::Packbits, Default::default()] {
        add(0, &|file| {
            let mut encoder = TiffEncoder::new(file).unwrap().with_compression(coding);
            encoder.write_image::<colortype::RGBA8>(10, 6, bytes).unwrap();
        });
    }
    add(0, &|file| TiffEncoder::new(file).unwrap().write_image::<colortype::Gray32Float>(3, 2, &floats).unwrap());
    for coding in [Compression::Uncompressed, Compression::RLE, Compression::ZIP16, Compression::PIZ] {
        let channels = ["R", "A"].map(|name| AnyChannel::new(name, FlatSamples::F32(floats.repeat(32))));
        let mut image = exr::image::Image::from_channels((24, 8), AnyChannels::sort(channels.into_iter().collect()));
        image.layer_data.encoding.compression = coding;
        add(0, &|file| image.write().to_buffered(file).unwrap());
    }
    for format in [D3DFormat::A8R8G8B8, D3DFormat::L8, D3DFormat::R5G6B5, D3DFormat::DXT1, D3DFormat::DXT5] {
        let shape = NewD3dParams { height: 5, width: 6, depth: None, format, mipmap_levels: None, caps2: None };
        let dds = Dds::new_d3d(shape).unwrap();
        add(0, &|file| dds.write(file).unwrap());
    }
    for format in [DxgiFormat::BC6H_UF16, DxgiFormat::BC7_UNorm, DxgiFormat::R16_UNorm, DxgiFormat::R32_Float] {
        let dds = Dds::new_dxgi(NewDxgiParams {
            height: 5,
            width: 6,
            depth: None,
            format,
            mipmap_levels: None,
            array_layers: None,
            caps2: None,
            is_cubemap: false,
            resource_dimension: D3D10ResourceDimension::Texture2D,
            alpha_mode: AlphaMode::Unknown,
        });
        add(0, &|file| dds.as_ref().unwrap().write(file).unwrap());
    }
    seeds
}

fuzz_target!(init: { level::put_files(); underfoot_fuzz::start(seeds) }, |data: &[u8]| {
    let Some((&choice, file)) = data.split_first() else { return };
    let choice = usize::from(choice) % NAMES.len();
    let path = put(NAMES[choice], file);
    if SCENES[choice].picture(1, MOST_SIDE).is_some_and(|picture| picture.width.max(picture.height) < MOST_SIDE) {
        _ = ImageSurvey::read(&path);
        let terrain = level::TERRAIN.replace("splat.png", NAMES[choice]).replace("height.r16", NAMES[choice]);
        if let Ok(pack) = level::bake(level::builder([level::RULES, &terrain].concat())) {
            Game::new(pack, true, Dice::new(data)).query();
        }
    }
});
