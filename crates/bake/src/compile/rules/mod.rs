//! The rules stage: copies the configuration's rules into the pack's, as they were written. Its modules match the
//! configuration's patterns against names, for the later stages.

mod objects;
mod paths;
mod patterns;
mod selectors;

use underfoot_format::rules::{
    Claim, Condition, Effect, Fallback, Field, Impact, On, Rules, Settings, Surface, Variant,
};

use crate::config::{self, Config, Pattern, Setting};
use crate::diagnostics::{Sources, Spanned};
pub(super) use objects::{NodeProperties, NodeSettings, Objects, Tag};
pub(super) use paths::TexturePaths;
pub(super) use patterns::{Match, Matcher};
pub(super) use selectors::{SelectedBy, Selector, Selectors};

pub(super) fn compile(config: &Config, paths: &TexturePaths, geometry: bool) -> Rules {
    let Config { world, fallback, sources, .. } = config;
    Rules {
        settings: Settings {
            up: world.up as u8,
            units_per_metre: world.units_per_metre as f32,
            reach: world.reach as f32,
            tolerance: world.tolerance as f32,
            roof: world.roof.map_or(0.0, |roof| roof.value as f32),
            trust_triangles: world.trust_triangles,
            geometry,
        },
        fallback: Fallback {
            surface: fallback.surface.value as u32,
            impact: fallback.impact.map(|impact| impact as u32),
            decals: fallback.decals,
        },
        surfaces: config.surfaces.iter().map(|written| surface(sources, written)).collect(),
        impacts: config.impacts.iter().map(|written| impact(sources, written)).collect(),
        effects: config.effects.iter().map(|written| effect(sources, written)).collect(),
        variants: config.variants.iter().map(|written| variant(sources, written)).collect(),
        conditions: config.conditions.iter().map(|written| condition(sources, written)).collect(),
        material_patterns: claims(&config.surfaces, |surface| &surface.materials)
            .map(|(pattern, surface)| Claim { pattern: pattern.value.clone(), surface })
            .collect(),
        texture_patterns: claims(&config.surfaces, |surface| &surface.textures)
            .map(|(pattern, surface)| Claim { pattern: paths.stored_pattern(pattern), surface })
            .collect(),
        files: sources.files().iter().map(|file| paths.configuration_file(&file.relative)).collect(),
    }
}

/// One list of patterns from every surface, each with its surface, in the order written.
pub(super) fn claims(
    surfaces: &[config::Surface],
    list: fn(&config::Surface) -> &[Pattern],
) -> impl Iterator<Item = (&Pattern, u32)> {
    let surfaces = surfaces.iter().zip(0..);
    let mut claims: Vec<_> =
        surfaces.flat_map(|(surface, index)| list(surface).iter().map(move |pattern| (pattern, index))).collect();
    claims.sort_by_key(|(pattern, _)| pattern.span);
    claims.into_iter()
}

fn parent(parent: Option<Spanned<usize>>) -> Option<u32> {
    parent.map(|parent| parent.value as u32)
}

fn surface(sources: &Sources, surface: &config::Surface) -> Surface {
    let on = |on: &config::Response| On {
        impact: on.impact as u32,
        effect: on.effect.map(|effect| effect as u32),
        line: sources.line(on.span),
    };
    Surface {
        name: surface.name.value.clone(),
        line: sources.line(surface.name.span),
        parent: parent(surface.parent),
        tags: surface.tags.iter().map(|tag| tag.value.clone()).collect(),
        friction: surface.friction,
        rolling_resistance: surface.rolling_resistance,
        footprints: surface.footprints,
        silent: surface.silent,
        muffles: field(&surface.muffles, Clone::clone),
        color: surface.color,
        grip: surface.grip.iter().map(|&(impact, factor)| (impact as u32, factor)).collect(),
        on: surface.on.iter().map(on).collect(),
        properties: surface.properties.clone(),
    }
}

fn impact(sources: &Sources, impact: &config::Impact) -> Impact {
    Impact {
        name: impact.name.value.clone(),
        line: sources.line(impact.name.span),
        parent: parent(impact.parent),
        properties: impact.properties.clone(),
    }
}

fn effect(sources: &Sources, effect: &config::Effect) -> Effect {
    Effect {
        name: effect.name.value.clone(),
        line: sources.line(effect.name.span),
        parent: parent(effect.parent),
        sounds: field(&effect.sounds, Clone::clone),
        volume: field(&effect.volume, Clone::clone),
        pitch: field(&effect.pitch, Clone::clone),
        min_sound_frames: field(&effect.min_sound_frames, Clone::clone),
        dust: field(&effect.dust, |dust| (dust.asset.clone(), dust.count)),
        spawn: field(&effect.spawn, |list| list.iter().map(|one| (one.asset.clone(), one.probability)).collect()),
        track: field(&effect.track, Clone::clone),
        decal: field(&effect.decal, Clone::clone),
        state: field(&effect.state, Clone::clone),
        properties: field(&effect.properties, Clone::clone),
    }
}

fn variant(sources: &Sources, variant: &config::Variant) -> Variant {
    Variant { effect: variant.effect as u32, when: variant.when.clone(), fields: effect(sources, &variant.fields) }
}

fn condition(sources: &Sources, condition: &config::Condition) -> Condition {
    let swaps = |with_descendants: bool| {
        let wanted = condition.swaps.iter().filter(|(from, _)| from.with_descendants == with_descendants);
        wanted.map(|(from, to)| (from.surface as u32, to.value as u32)).collect()
    };
    Condition {
        name: condition.name.value.clone(),
        line: sources.line(condition.name.span),
        swaps: swaps(false),
        family_swaps: swaps(true),
    }
}

fn field<T, U>(setting: &Setting<T>, convert: impl FnOnce(&T) -> U) -> Field<U> {
    match setting {
        Setting::Unset => Field::Unset,
        Setting::Off => Field::Off,
        Setting::Set(value) => Field::Set(convert(value)),
    }
}
