//! Accessors read a component at a time, as the glTF specification words it.

use serde_json::Value;

/// The corners of each mesh's triangles. `None` if any mesh is compressed, broken, large or in another buffer.
pub fn meshes(json: &[u8], buffer: &[u8]) -> Option<Vec<Vec<[f32; 3]>>> {
    let file = File { json: serde_json::from_slice(json).ok()?, buffer };
    let mesh = |mesh: &Value| {
        let primitives = mesh["primitives"].as_array()?.iter().map(|primitive| file.corners(primitive));
        Some(primitives.collect::<Option<Vec<_>>>()?.concat())
    };
    file.json["meshes"].as_array()?.iter().map(mesh).collect()
}

struct File<'a> {
    json: Value,
    buffer: &'a [u8],
}

fn index(value: &Value) -> Option<usize> {
    Some(value.as_u64().filter(|&number| number < 10_000)? as usize)
}

fn index_or(value: &Value, default: usize) -> Option<usize> {
    if value.is_null() { Some(default) } else { index(value) }
}

impl File<'_> {
    fn corners(&self, primitive: &Value) -> Option<Vec<[f32; 3]>> {
        primitive["extensions"].is_null().then_some(())?;
        let positions = self.accessor(&primitive["attributes"]["POSITION"], 3, true)?;
        let order: Vec<usize> = match &primitive["indices"] {
            Value::Null => (0..positions.len() / 3).collect(),
            accessor => self.accessor(accessor, 1, false)?.into_iter().map(|at| at as usize).collect(),
        };
        let triangles = order.windows(3).enumerate().filter_map(|(at, next)| match index_or(&primitive["mode"], 4)? {
            4 if at % 3 == 0 => Some([next[0], next[1], next[2]]),
            5 if at % 2 == 0 => Some([next[0], next[1], next[2]]),
            5 => Some([next[0], next[2], next[1]]),
            6 => Some([next[1], next[2], order[0]]),
            _ => None,
        });
        triangles.flatten().map(|vertex| positions.get(vertex.checked_mul(3)?..)?.first_chunk().copied()).collect()
    }

    fn accessor(&self, number: &Value, width: usize, may_normalize: bool) -> Option<Vec<f32>> {
        let accessor = &self.json["accessors"][index(number)?];
        let (count, kind) = (index(&accessor["count"])?, index(&accessor["componentType"])?);
        let normalized = may_normalize && accessor["normalized"] == true;
        let mut values = match accessor["bufferView"] {
            Value::Null => vec![0.0; count * width],
            _ => self.array(accessor, count, width, kind, normalized)?,
        };
        let sparse = &accessor["sparse"];
        if !sparse.is_null() {
            let (count, places) = (index(&sparse["count"])?, &sparse["indices"]);
            let places = self.array(places, count, 1, index(&places["componentType"])?, false)?;
            let new = self.array(&sparse["values"], count, width, kind, normalized)?;
            for (place, new) in places.into_iter().zip(new.chunks(width)) {
                values.get_mut((place as usize).checked_mul(width)?..)?.get_mut(..width)?.copy_from_slice(new);
            }
        }
        Some(values)
    }

    fn array(&self, owner: &Value, count: usize, width: usize, kind: usize, normalized: bool) -> Option<Vec<f32>> {
        let view = &self.json["bufferViews"][index(&owner["bufferView"])?];
        (view["extensions"].is_null() && self.json["buffers"][index(&view["buffer"])?]["uri"] == "scene.bin")
            .then_some(())?;
        let bytes = self.buffer.get(index_or(&view["byteOffset"], 0)?..)?.get(..index(&view["byteLength"])?)?;
        let size = *[1, 1, 2, 2, 4, 4, 4].get(kind.checked_sub(5120)?)?;
        let stride = Some(index_or(&view["byteStride"], 0)?).filter(|&stride| stride > 0).unwrap_or(size * width);
        let component = |at: usize| {
            let bytes = bytes.get(index_or(&owner["byteOffset"], 0)? + at / width * stride + at % width * size..)?;
            let (value, full) = match kind {
                5120 => (i8::from_le_bytes(*bytes.first_chunk()?).into(), 127.0),
                5121 => (u8::from_le_bytes(*bytes.first_chunk()?).into(), 255.0),
                5122 => (i16::from_le_bytes(*bytes.first_chunk()?).into(), 32767.0),
                5123 => (u16::from_le_bytes(*bytes.first_chunk()?).into(), 65535.0),
                5125 => (u32::from_le_bytes(*bytes.first_chunk()?) as f32, u32::MAX as f32),
                _ => return Some(f32::from_le_bytes(*bytes.first_chunk()?)),
            };
            Some(if normalized { f32::max(value / full, -1.0) } else { value })
        };
        (0..count * width).map(component).collect()
    }
}
