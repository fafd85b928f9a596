//! The lists that vary the surface across one collider: terrains and masks with their layers, and atlases.

use super::images::image;
use super::merge::Table;
use super::names::Names;
use super::value::Value;
use super::{
    Align, Atlas, Binding, CHANNELS, Layer, MAX_LAYERS, MAX_TILES, Mask, Reading, Region, Terrain, Trees, Weights,
    base_layer, keys, placeholders,
};
use crate::diagnostics::{Diagnostic, Spanned};

/// In bytes. Each tile has a copy.
const MAX_TILE_NAME: usize = 256;
const WEIGHT_KEYS: [&str; 6] = ["weights", "channel", "color", "id", "bits", "vertex_color"];
const RULES: [&str; 3] = ["altitude", "height", "slope"];

/// Whose layers are being read.
#[derive(Clone, Copy)]
enum Owner {
    Terrain,
    Mask,
}

/// `all_tiles` counts the tiles of the terrains so far.
pub(super) fn terrain(table: &Table<'_>, surfaces: &Names<'_>, up: usize, all_tiles: &mut u64) -> Option<Terrain> {
    let name = table.require("name", Value::text);
    let size = table.require("size", |value| value.size(up));
    let corners = table.get("align", |value| value.choice(&["cells", "corners"])) == Some(1);
    let stacked = table.flag("stacked");
    let tile_number = |value: Value<'_>| value.integer(i32::MIN.into()..=i32::MAX.into()).map(|number| number as i32);
    let first_tile = table.get("first_tile", |value| value.array("[x, y]", tile_number));
    Some(Terrain {
        position: table.get("position", Value::point).unwrap_or_default(),
        turn: table.get("turn", Value::number).unwrap_or(0.0),
        heightmap: table.get("heightmap", image),
        holes: table.get("holes", image),
        align: if corners { Align::Corners } else { Align::Cells },
        flip_weights: table.flag("flip_weights"),
        flip_heightmap: table.flag("flip_heightmap"),
        tiles: table.get("tiles", |value| tiles(value, name.as_ref(), all_tiles)).or(first_tile.map(|_| [1, 1])),
        first_tile: first_tile.unwrap_or_default(),
        flip_tiles: table.flag("flip_tiles"),
        stacked,
        sum_layers: table.flag("sum_layers"),
        layers: layers(table, surfaces, Owner::Terrain, stacked),
        trees: table.each("trees", keys::TREES, |table| trees(table, surfaces)),
        name: name?,
        size: size?,
    })
}

fn tiles(value: Value<'_>, name: Option<&Spanned<String>>, all_tiles: &mut u64) -> Option<[u32; 2]> {
    let tiles: [u32; 2] = value.array("[columns, rows]", Value::whole)?;
    let count = u64::from(tiles[0]) * u64::from(tiles[1]);
    if !(1..=MAX_TILES).contains(&count) {
        return value.must(&format!("make from 1 to {MAX_TILES} tiles"));
    }
    *all_tiles += count;
    if *all_tiles > MAX_TILES {
        let message = format!("this brings the terrains to {all_tiles} tiles, and the limit is {MAX_TILES}");
        value.report.error(value.span, message);
    }
    let name = name?;
    if count > 1 && name.len() > MAX_TILE_NAME {
        let message = format!("the name of a terrain with tiles has at most {MAX_TILE_NAME} bytes");
        value.report.error(name.span, message);
    }
    for (axis, placeholder) in ["{x}", "{y}"].into_iter().enumerate() {
        if tiles[axis] > 1 && !placeholders::varies_along(name, axis) {
            let error = Diagnostic::error(format!("without `{placeholder}` in it, several tiles would have this name"));
            value.report.add(name.span, error.help("name them as in \"valley_{x}_{y}\""));
        }
    }
    Some(tiles)
}

fn trees(table: &Table<'_>, surfaces: &Names<'_>) -> Option<Trees> {
    let binding = binding(table, surfaces);
    let radius = table.require("radius", Value::positive);
    let height = table.require("height", Value::positive);
    let placements = table.require("placements", Value::path)?;
    Some(Trees { span: table.span, binding: binding?, radius: radius?, height: height?, placements })
}

pub(super) fn mask(table: &Table<'_>, surfaces: &Names<'_>) -> Option<Mask> {
    table.require("layers", Some);
    let stacked = table.flag("stacked");
    Some(Mask {
        uv_set: table.get("uv_set", |value| Some(value.spanned(value.whole()?))),
        color_set: table.get("color_set", Value::whole),
        srgb: table.flag("srgb"),
        stacked,
        sum_layers: table.flag("sum_layers"),
        layers: layers(table, surfaces, Owner::Mask, stacked),
        materials: table.require("material", |value| value.patterns(Value::text))?,
    })
}

fn binding(table: &Table<'_>, surfaces: &Names<'_>) -> Option<Binding> {
    table.one_of("surface", "texture");
    let surface = table.get("surface", |value| {
        if value.is_false() { Some(Binding::NoAnswer) } else { Some(Binding::Surface(surfaces.read(value)?.value)) }
    });
    surface.or(table.get("texture", Value::path).map(Binding::Texture))
}

fn layers(table: &Table<'_>, surfaces: &Names<'_>, owner: Owner, stacked: bool) -> Vec<Layer> {
    let report = table.report;
    let mut base = None;
    let mut count = 0;
    let layers = table.each("layers", keys::LAYER, |table| {
        count += 1;
        if count == MAX_LAYERS + 1 {
            report.error(table.span, format!("this is layer {count}, and the limit is {MAX_LAYERS}"));
        }
        let is_base = !WEIGHT_KEYS.iter().chain(&RULES).any(|key| table.mentions(key));
        if is_base && base.is_none() {
            base = Some(table.span);
        } else if is_base {
            let error = Diagnostic::error("there can be only one base layer")
                .also(report.sources, base?, "the first base layer")
                .help(match owner {
                    Owner::Terrain => "say where this layer is, with `weights`, `altitude`, `height` or `slope`",
                    Owner::Mask => "say where this layer is, with `weights` or `vertex_color`",
                });
            report.add(table.span, error);
        }
        layer(table, surfaces, owner)
    });
    // Otherwise there is an error already, and what is left of the list would mislead.
    if layers.len() == count && count <= MAX_LAYERS {
        base_layer::warn_if_it_never_wins(&layers, stacked, report);
    }
    layers
}

fn layer(table: &Table<'_>, surfaces: &Names<'_>, owner: Owner) -> Option<Layer> {
    let (foreign, their_owner): (&[&str], _) = match owner {
        Owner::Terrain => (&["vertex_color"], "masks"),
        Owner::Mask => (&RULES, "terrains"),
    };
    for value in foreign.iter().filter_map(|key| table.value(key)) {
        table.report.error(value.key.span, format!("`{}` is only for the layers of {their_owner}", value.key.value));
    }
    let invert = table.flag("invert");
    let gain = table.get("gain", Value::not_negative).unwrap_or(1.0);
    let painted = table.mentions("weights") || table.mentions("vertex_color");
    for (key, used) in [("invert", invert), ("gain", gain != 1.0)] {
        if let Some(value) = table.value(key)
            && used
            && !painted
        {
            let warning = Diagnostic::warning(format!("`{key}` does nothing without `weights` or `vertex_color`"));
            table.report.add(value.key.span, warning);
        }
    }
    let [altitude, height, slope] = RULES.map(|key| table.get(key, |value| value.range(Value::number)));
    Some(Layer {
        span: table.span,
        weights: weights(table),
        invert: invert && painted,
        gain: if painted { gain } else { 1.0 },
        altitude,
        height,
        slope,
        binding: binding(table, surfaces)?,
    })
}

fn weights(table: &Table<'_>) -> Option<Weights> {
    table.not_both("weights", "vertex_color");
    table.not_both("channel", "color");
    table.not_both("color", "id");
    for key in ["channel", "color", "id"] {
        table.only_with(key, "weights");
    }
    table.only_with("bits", "id");
    let channel = table.get("channel", |value| value.choice(&CHANNELS)).unwrap_or(0);
    let bits = table.get("bits", bits);
    let by_id = table.get("id", |value| ids(value, bits)).map(|ids| Reading::Ids { channel, ids, bits });
    let by_color = table.get("color", Value::color).map(Reading::Color);
    let reading = by_color.or(by_id).unwrap_or(Reading::Channel(channel));
    let by_vertex = table.get("vertex_color", vertex_color);
    table.get("weights", image).map(|file| Weights::Image { file, reading }).or(by_vertex)
}

fn vertex_color(value: Value<'_>) -> Option<Weights> {
    if value.str()?.starts_with('#') {
        Some(Weights::VertexColor(value.spanned(value.color()?)))
    } else {
        Some(Weights::VertexChannel(value.spanned(value.choice(&CHANNELS)?)))
    }
}

fn bits(value: Value<'_>) -> Option<[u32; 2]> {
    let [a, b] = value.array("[lowest, highest]", |end| end.integer(0..=31))?;
    Some([a.min(b) as u32, a.max(b) as u32])
}

fn ids(value: Value<'_>, bits: Option<[u32; 2]>) -> Option<Vec<i64>> {
    let mut ids = value.list(|id| id.integer(i32::MIN.into()..=u32::MAX.into()))?;
    if ids.is_empty() {
        return value.must("have at least one number");
    }
    if let Some([low, high]) = bits
        && let Some(id) = ids.iter().find(|id| !(0..2 << (high - low)).contains(*id))
    {
        value.report.add(value.span, Diagnostic::warning(format!("bits {low} to {high} can never hold {id}")));
    }
    ids.sort_unstable();
    Some(ids)
}

pub(super) fn atlas(table: &Table<'_>, surfaces: &Names<'_>) -> Option<Atlas> {
    table.require("regions", Some);
    let regions = table.each("regions", keys::REGION, |table| {
        let uv = table.require("uv", rectangle);
        let surface = table.require("surface", |value| surfaces.read(value))?.value;
        Some(Region { span: table.span, surface, uv: uv? })
    });
    Some(Atlas { textures: table.require("texture", |value| value.patterns(Value::path))?, regions })
}

fn rectangle(value: Value<'_>) -> Option<[f64; 4]> {
    let uv @ [left, top, right, bottom] = value.array("[left, top, right, bottom]", Value::number)?;
    if left > right || top > bottom {
        return value.must("be [left, top, right, bottom], with left <= right and top <= bottom");
    }
    if left > 1.0 || top > 1.0 || right < 0.0 || bottom < 0.0 {
        let warning = Diagnostic::warning("this region lies outside the texture");
        value.report.add(value.span, warning.help("`uv` runs from 0 to 1: divide pixels by the image's size"));
    }
    Some(uv)
}
