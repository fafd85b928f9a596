//! One of Terrain3D's regions: a square of heights, and of words that say what is painted on each.

use exr::prelude::f16;

use crate::import::godot::format::Value;
use crate::import::godot::library::Library;
use crate::import::project::stem_of;

pub(super) struct Region {
    /// Samples along a side.
    pub side: usize,
    /// Row by row, along x and then along z.
    pub heights: Vec<f32>,
    pub controls: Vec<Control>,
}

/// What is painted on one sample.
#[derive(Clone, Copy, Default)]
pub(super) struct Control(u32);

impl Control {
    pub fn base(self) -> usize {
        (self.0 >> 27) as usize
    }

    pub fn overlay(self) -> usize {
        (self.0 >> 22 & 31) as usize
    }

    /// The overlay's share, of 255.
    pub fn blend(self) -> u8 {
        (self.0 >> 14) as u8
    }

    pub fn is_hole(self) -> bool {
        self.0 & 4 != 0
    }

    /// Whether its slope and height choose its layers.
    pub fn is_automatic(self) -> bool {
        self.0 & 1 != 0
    }
}

/// How many regions from the origin the file at `path` is, along x and z. `terrain3d_00-01.res` is at 0, -1.
pub(super) fn location(path: &str) -> Option<[i32; 2]> {
    if !path.ends_with(".res") {
        return None;
    }
    let numbers = stem_of(path).strip_prefix("terrain3d")?;
    let (x, z) = numbers.split_at(numbers.rfind(['_', '-'])?);
    let parse = |number: &str| number.trim_start_matches('_').parse::<i16>().ok().map(i32::from);
    Some([parse(x)?, parse(z)?])
}

impl Region {
    pub fn read(library: &mut Library, path: &str) -> Result<Option<Self>, String> {
        let Some(region) = library.resource_at(path)? else { return Ok(None) };
        let mut map = |name: &str| {
            let image = library.resource(region.get(name).link())?;
            let data = image.map(|image| image.get("data").clone()).unwrap_or_default();
            words(&data).ok_or_else(|| format!("`{path}`: its `{name}` is not a square image of floats"))
        };
        let (side, heights) = map("height_map")?;
        let (control_side, controls) = map("control_map")?;
        if control_side != side {
            return Err(format!("`{path}`: its maps differ in size"));
        }
        let heights = heights.into_iter().map(f32::from_bits).collect();
        Ok(Some(Self { side, heights, controls: controls.into_iter().map(Control).collect() }))
    }
}

/// The side of an image, and the bits of its texels as floats. Mipmaps may follow them.
fn words(data: &Value) -> Option<(usize, Vec<u32>)> {
    let data = data.entries();
    let side = usize::try_from(data.integer("width", 0)).ok().filter(|&side| side > 0)?;
    if data.integer("height", 0) != side as i64 {
        return None;
    }
    let count = side.checked_mul(side)?;
    let bytes = data.get("data").bytes();
    let words = match data.text("format") {
        "RFloat" => bytes.as_chunks().0.get(..count)?.iter().map(|&texel| u32::from_le_bytes(texel)).collect(),
        "RHalf" => {
            let texels = bytes.as_chunks().0.get(..count)?.iter();
            texels.map(|&texel| f16::from_le_bytes(texel).to_f32().to_bits()).collect()
        }
        _ => return None,
    };
    Some((side, words))
}
