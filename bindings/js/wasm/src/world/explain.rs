//! A hit's story.

use underfoot::explain::{ConfigLine, EffectStep, Explanation, LayerInfo, SourceStep, VariantStep};
use underfoot::{Cast, Hit, World};

use crate::boundary::{Value, export, record};

impl From<ConfigLine<'_>> for Value {
    fn from(line: ConfigLine) -> Self {
        line.to_string().into()
    }
}

impl From<SourceStep<'_>> for Value {
    fn from(step: SourceStep) -> Self {
        record! { source: step.source.name(), surface: step.surface, reason: step.reason, line: step.line }
    }
}

impl From<LayerInfo<'_>> for Value {
    fn from(layer: LayerInfo) -> Self {
        record! { index: layer.index, weight: layer.weight, surface: layer.surface, texture: layer.texture, line: layer.line }
    }
}

impl From<EffectStep<'_>> for Value {
    fn from(step: EffectStep) -> Self {
        record! { surface: step.surface, impact: step.impact, found: step.found, effect: step.effect, line: step.line }
    }
}

impl From<VariantStep<'_>> for Value {
    fn from(step: VariantStep) -> Self {
        record! { variant: step.variant, failed: Value::list(step.failed), line: step.line }
    }
}

fn story(story: Explanation) -> Value {
    record! {
        finding: story.finding.name(),
        findingReason: story.finding_reason,
        target: story.target,
        triangle: story.triangle,
        distance: story.distance,
        material: story.material,
        texture: story.texture,
        uv: story.uv,
        layers: Value::list(story.layers),
        sources: Value::list(story.sources),
        condition: story.condition,
        conditionLine: story.condition_line,
        conditionSurface: story.condition_surface,
        sheltered: story.sheltered,
        roof: story.roof,
        mediumReason: story.medium_reason,
        mediumLine: story.medium_line,
        muffled: story.muffled,
        impact: story.impact,
        effectSearch: Value::list(story.effect_search),
        variants: Value::list(story.variants),
        mediumVariants: Value::list(story.medium_variants),
        decalsReason: story.decals_reason,
    }
}

export! {
    world: World;
    fn world_explain(hit: Hit) => story(world.explain(hit));
    fn world_explain_cast(cast: Cast) => story(world.explain_cast(cast));
}
