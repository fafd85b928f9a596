//! The named tables: impacts, surfaces, effects, conditions and the fallback.

use rustc_hash::FxHashMap;
use toml::de::DeValue;
use underfoot_format::rules::UNITS_PER_METRE;

use super::merge::{Entry, Table};
use super::names::Names;
use super::properties::PropertyReader;
use super::value::{Report, Value};
use super::variants::VariantReader;
use super::{Condition, Dust, Effect, Fallback, Impact, Response, Spawn, Surface, SurfaceIndex, World, keys};
use crate::diagnostics::{Diagnostic, Spanned};

pub(super) fn world(table: &Table<'_>) -> World {
    let is_z_up = table.get("up", |value| value.choice(&["y", "z"])) == Some(1);
    let metre = table.get("units_per_metre", units_per_metre).unwrap_or(1.0);
    World {
        up: if is_z_up { 2 } else { 1 },
        units_per_metre: metre,
        reach: table.get("reach", Value::not_negative).unwrap_or(metre),
        tolerance: table.get("tolerance", Value::not_negative).unwrap_or(0.05 * metre),
        roof: table.setting("roof", |value| Some(value.spanned(value.not_negative()?))).set(),
        trust_triangles: table.flag("trust_triangles"),
    }
}

fn units_per_metre(value: Value<'_>) -> Option<f64> {
    let rule = format!("be from {} to {}", UNITS_PER_METRE.start(), UNITS_PER_METRE.end());
    value.number_that(&rule, |units| UNITS_PER_METRE.contains(&(units as f32)))
}

/// A missing surface is left to the caller, since it belongs to no line.
pub(super) fn fallback(table: &Table<'_>, surfaces: &Names<'_>, impacts: &Names<'_>) -> Option<Fallback> {
    let impact = table.setting("impact", |value| impacts.read(value)).set().map(|impact| impact.value);
    let decals = table.get("decals", Value::boolean).unwrap_or(true);
    Some(Fallback { surface: table.get("surface", |value| surfaces.read(value))?, impact, decals })
}

/// `parent = false` undoes the parent that an included file gives.
fn parent(table: &Table<'_>, names: &Names<'_>) -> Option<Spanned<usize>> {
    table.setting("parent", |value| names.read(value)).set()
}

pub(super) fn impacts<'a>(
    entries: &[Entry<'a>],
    names: &Names<'_>,
    properties: &mut PropertyReader<'a>,
) -> Vec<Impact> {
    let impact = |(index, entry): (_, &Entry<'a>)| {
        let table = entry.table(keys::IMPACT);
        Impact { name: names.name(index), parent: parent(&table, names), properties: properties.read(&table) }
    };
    let impacts: Vec<_> = entries.iter().enumerate().map(impact).collect();
    names.check_cycles(|index| impacts[index].parent);
    impacts
}

/// Surfaces and effects are read together, since a surface may define effects that anything else may name.
pub(super) fn surfaces_and_effects<'a>(
    root: &Table<'a>,
    entries: &[Entry<'a>],
    names: &Names<'a>,
    impacts: &Names<'a>,
    properties: &mut PropertyReader<'a>,
    variants: &mut VariantReader<'_>,
) -> (Vec<Surface>, Vec<Effect>) {
    let named = root.named("effect");
    let mut effect_names = Names::new(root.report, "effect", &named);
    let mut effect_tables: Vec<_> = named.iter().map(|entry| entry.table(keys::EFFECT)).collect();

    let mut surfaces = Vec::new();
    let mut responses = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let table = entry.table(keys::SURFACE);
        surfaces.push(surface(&table, index, names, impacts, properties));
        for value in table.named("on").iter().map(Entry::first) {
            let inline = value.is_table().then(|| {
                effect_tables.push(Table::of(value, keys::EFFECT));
                let name = format!("{}.{}", entry.key().value, value.key.value);
                effect_names.define(Spanned { value: name, span: value.key.span })
            });
            responses.push((index, value, inline));
        }
    }
    for (surface, value, inline) in responses {
        let effect = match value.toml {
            DeValue::Table(_) | DeValue::Boolean(false) => inline,
            DeValue::String(_) => effect_names.read(value).map(|effect| effect.value),
            _ => value.expected("an effect's name, an effect's table or `false`"),
        };
        if let Some(impact) = impacts.find(value.key) {
            surfaces[surface].on.push(Response { impact, effect, span: value.key.span });
        }
    }
    let mut effects = Vec::new();
    for (index, table) in effect_tables.iter().enumerate() {
        let fields = effect_fields(table, effect_names.name(index), properties);
        effects.push(Effect { parent: parent(table, &effect_names), ..fields });
        variants.read(index, table, properties);
    }
    names.check_cycles(|index| surfaces[index].parent);
    effect_names.check_cycles(|index| effects[index].parent);
    (surfaces, effects)
}

/// A surface without its `on`.
fn surface<'a>(
    table: &Table<'a>,
    index: SurfaceIndex,
    names: &Names<'_>,
    impacts: &Names<'_>,
    properties: &mut PropertyReader<'a>,
) -> Surface {
    let grip = |entry: &Entry<'_>| impacts.find(entry.key()).zip(entry.first().factor());
    let extending_files = extending_files(table);
    Surface {
        name: names.name(index),
        parent: parent(table, names),
        friction: table.get("friction", Value::factor),
        rolling_resistance: table.get("rolling_resistance", Value::factor),
        footprints: table.get("footprints", Value::boolean),
        silent: table.get("silent", Value::boolean),
        muffles: table.setting("muffles", |value| Some(value.not_negative()? as f32)),
        color: table.get("color", Value::color),
        tags: extended_list(table, "tags", &extending_files, Value::text),
        materials: extended_list(table, "materials", &extending_files, Value::text),
        textures: extended_list(table, "textures", &extending_files, Value::path),
        grip: table.named("grip").iter().filter_map(grip).collect(),
        on: Vec::new(),
        properties: properties.read(table),
    }
}

/// The files in which a surface has `extend = true`.
fn extending_files(table: &Table<'_>) -> Vec<u32> {
    let values = table.entry("extend").map_or(&[][..], Entry::values);
    values.iter().filter(|value| value.boolean() == Some(true)).map(|value| value.span.file()).collect()
}

/// A surface's list from the first file that has it, joined with the next for as long as those files extend it.
fn extended_list<'a>(
    table: &Table<'a>,
    key: &str,
    extending_files: &[u32],
    read: fn(Value<'a>) -> Option<Spanned<String>>,
) -> Vec<Spanned<String>> {
    let mut items = Vec::new();
    for list in table.entry(key).map_or(&[][..], Entry::values) {
        items.extend(list.list(read).unwrap_or_default());
        if !extending_files.contains(&list.span.file()) {
            break;
        }
    }
    items
}

/// What an effect and a variant both have.
pub(super) fn effect_fields<'a>(
    table: &Table<'a>,
    name: Spanned<String>,
    properties: &mut PropertyReader<'a>,
) -> Effect {
    Effect {
        name,
        parent: None,
        sounds: table.setting("sounds", |list| list.list(Value::string)),
        volume: table.setting("volume", number_or_range),
        pitch: table.setting("pitch", number_or_range),
        min_sound_frames: table.setting("min_sound_frames", Value::whole),
        dust: table.setting("dust", dust),
        spawn: table.setting("spawn", |list| list.list(spawn)),
        track: table.setting("track", Value::string),
        decal: table.setting("decal", Value::string),
        state: table.setting("state", Value::string),
        properties: table.setting("properties", |_| Some(properties.read(table))),
    }
}

fn number_or_range(value: Value<'_>) -> Option<[f32; 2]> {
    if value.is_list() {
        value.range(|end| end.factor().map(f64::from)).map(|range| range.map(|end| end as f32))
    } else {
        value.factor().map(|number| [number; 2])
    }
}

fn dust(value: Value<'_>) -> Option<Dust> {
    if !value.is_table() {
        return Some(Dust { asset: value.string()?, count: 1 });
    }
    let table = Table::of(value, keys::DUST);
    let count = table.get("count", Value::whole).unwrap_or(1);
    Some(Dust { asset: table.require("asset", Value::string)?, count })
}

fn spawn(value: Value<'_>) -> Option<Spawn> {
    if !value.is_table() {
        return Some(Spawn { asset: value.string()?, probability: 1.0 });
    }
    let table = Table::of(value, keys::SPAWN);
    let probability = table.get("probability", |p| p.number_that("be from 0 to 1", |p| (0.0..=1.0).contains(&p)));
    Some(Spawn { asset: table.require("asset", Value::string)?, probability: probability.unwrap_or(1.0) as f32 })
}

pub(super) fn conditions(entries: &[Entry<'_>], names: &Names<'_>, surfaces: &Names<'_>) -> Vec<Condition> {
    let swap = |entry: &Entry<'_>| surfaces.listed(entry.key()).zip(surfaces.read(entry.first()));
    let condition = |(index, entry): (_, &Entry<'_>)| Condition {
        name: names.name(index),
        swaps: entry.entries().iter().filter_map(swap).collect(),
    };
    entries.iter().enumerate().map(condition).collect()
}

/// Gives each tag to one surface: the one of that name, else the first to list it.
pub(super) fn tags(report: &Report<'_>, surfaces: &[Surface]) -> Vec<(Spanned<String>, SurfaceIndex)> {
    let numbered = || surfaces.iter().enumerate();
    let mut listed: Vec<_> = numbered().flat_map(|(index, s)| s.tags.iter().map(move |tag| (tag, index))).collect();
    listed.sort_by_key(|(tag, _)| tag.span);
    let mut claims = FxHashMap::default();
    let mut tags = Vec::new();
    for (tag, index) in numbered().map(|(index, surface)| (&surface.name, index)).chain(listed) {
        let &mut (span, owner) = claims.entry(tag.as_str()).or_insert_with(|| {
            tags.push((tag.clone(), index));
            (tag.span, index)
        });
        if owner != index {
            let winner = surfaces[owner].name.as_str();
            let loser = surfaces[index].name.as_str();
            let warning = Diagnostic::warning(format!("both `{winner}` and `{loser}` claim the tag `{}`", tag.value));
            report.add(tag.span, warning.also(report.sources, span, format!("`{winner}` gets it")));
        }
    }
    tags
}
