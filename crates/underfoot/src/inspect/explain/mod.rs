//! Why a hit has its answer: the types of [`World::explain`], for debug views and tools.

// A `Recorder` watches the single-hit path answer the hit. The rest puts what it saw into words. Effects and decals come
// from tables that keep no reasons, so theirs are worked out afterwards, and the tests hold them to the answer.

mod effects;
mod finding;
mod layers;
mod medium;
mod recorder;
mod samples;
mod sources;

use std::fmt;

use underfoot_format::collider::Collider as Record;
use underfoot_format::slot::Line;

pub use self::effects::{EffectStep, VariantStep};
pub use self::finding::Finding;
use self::finding::Found;
pub use self::layers::LayerInfo;
use self::recorder::Recorder;
pub use self::samples::SampleInfo;
pub use self::sources::SourceStep;
use crate::resolve;
use crate::resolve::cast::Outcome;
use crate::resolve::single::{self, Answered};
use crate::resolve::through::Passage;
use crate::world::loaded::LoadedPack;
use crate::world::rules::FallbackUse;
use crate::{
    Answer, Blend, Cast, Circumstances, Collider, ConditionId, Contact, Hit, ImpactId, Source, SurfaceId, World,
};

/// A line of the configuration that a pack was baked from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConfigLine<'a> {
    /// The file, relative to the folder of the one that was baked.
    pub file: &'a str,
    /// From 1.
    pub line: u32,
}

impl fmt::Display for ConfigLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// One hit's story, from [`World::explain`]. Its reasons are English for people to read, and their wording may change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation<'a> {
    /// What [`World::answer`] gives.
    pub answer: Answer,
    /// What [`World::answer_blended`] adds.
    pub blend: Blend,
    /// What a cast has met.
    pub contact: Option<Contact>,
    /// The parallel casts that stand for a valid cast's width, in order. Empty if it has none.
    pub samples: Vec<SampleInfo>,
    /// How the collider and the triangle were settled.
    pub finding: Finding,
    /// The same in words, with the numbers that mattered.
    pub finding_reason: String,
    /// The collider that answers for the proxy that was hit.
    pub target: Option<Collider>,
    /// The triangle that was read, as a number in its mesh: the target's, if there is one.
    pub triangle: Option<u32>,
    /// How far the position is from that triangle, or else from the collider, if the pack has the geometry to tell.
    pub distance: Option<f32>,
    /// The material there.
    pub material: Option<&'a str>,
    /// That material's main texture.
    pub texture: Option<&'a str>,
    /// Where the last mask or atlas that was tried was read, from 0 to 1. A triangle that lies wholly in one layer or
    /// region keeps no coordinates.
    pub uv: Option<[f32; 2]>,
    /// The layers of the terrain or mask that have weight at the hit's texel, from the winner down. They sum to 1.
    pub layers: Vec<LayerInfo<'a>>,
    /// Each source that was tried, in order. The last one decided, and is the only one with a surface.
    pub sources: Vec<SourceStep<'a>>,
    /// Of the conditions that are on and list the surface that was decided, the one that applies unless the hit is sheltered.
    pub condition: Option<ConditionId>,
    /// Where that condition was written.
    pub condition_line: Option<ConfigLine<'a>>,
    /// The surface that it turns that into.
    pub condition_surface: Option<SurfaceId>,
    /// Whether conditions do not reach the hit: its collider or its target is sheltered, or it is under a roof.
    pub sheltered: bool,
    /// That roof. One is looked for only while a condition is on.
    pub roof: Option<Collider>,
    /// Why the hit is in its medium, or in none.
    pub medium_reason: String,
    /// Where that medium was written, if it is a volume.
    pub medium_line: Option<ConfigLine<'a>>,
    /// Whether the medium is so deep that the ground has no effect and takes no decal.
    pub muffled: bool,
    /// The hit's impact, or else the fallback impact.
    pub impact: Option<ImpactId>,
    /// Each `on` entry that was looked for, in order. Empty if there is no impact, or the surface is silent.
    pub effect_search: Vec<EffectStep<'a>>,
    /// The variants of the effect that this found, up to the first that holds.
    pub variants: Vec<VariantStep<'a>>,
    /// The same for the medium's effect.
    pub medium_variants: Vec<VariantStep<'a>>,
    /// Why decals are allowed, or why not.
    pub decals_reason: String,
}

impl<'a> ConfigLine<'a> {
    fn of(pack: &'a LoadedPack, line: Line) -> Option<Self> {
        let file = pack.pack().rules().files.get(line.file as usize)?;
        (line.line > 0).then_some(Self { file, line: line.line })
    }

    /// A line of a rule that the pack with the index `definer` defines.
    fn of_rule(world: &'a World, definer: Option<u16>, line: Line) -> Option<Self> {
        Self::of(world.packs.get(definer?.into())?, line)
    }
}

impl World {
    /// Tells how a hit comes by its answer, for debug views and tools. It allocates, and takes microseconds.
    ///
    /// ```
    /// # use underfoot::{Hit, Pack, Source, World};
    /// # fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let bytes = underfoot_bake::Builder::from_toml(r#"fallback.surface = "flesh"
    /// #     surface.flesh = {}
    /// #     collider = [{ name = "Hitbox", surface = "flesh" }]
    /// # "#).bake()?.to_bytes();
    /// # let world = World::new(Pack::from_bytes(&bytes)?);
    /// let story = world.explain(Hit::at([0.0, 1.5, 0.0]).on(world.collider("Hitbox")?));
    /// for step in &story.sources {
    ///     println!("{}: {}", step.source, step.reason);
    /// }
    /// let decided = story.sources.last().unwrap();
    /// assert_eq!((decided.source, decided.line.unwrap().line), (Source::Tag, 3));
    /// # Ok(()) }
    /// ```
    pub fn explain(&self, hit: Hit) -> Explanation<'_> {
        let mut seen = Recorder::new(self);
        let answered = single::answer(self, hit, &mut seen);
        let found = finding::describe(self, hit, &seen);
        self.tell(hit, &answered, found, &seen)
    }

    /// As [`World::explain`], for a cast. If it has a width, the story is that of the sample that answers.
    pub fn explain_cast(&self, cast: Cast) -> Explanation<'_> {
        let mut seen = Recorder::new(self);
        let (outcome, blend) = resolve::cast::answer_blended(self, cast, &mut seen);
        let mut story =
            Explanation { blend, samples: samples::of(self, cast), ..self.tell_of_cast(&outcome, 0, &seen) };
        if story.finding == Finding::Miss && cast.vector().is_none() {
            story.finding_reason += "; with no vector, it goes down only as far as `reach`";
        }
        story
    }

    fn tell_of_cast<'a>(&'a self, outcome: &Outcome, crossing: usize, seen: &Recorder<'a>) -> Explanation<'a> {
        let found = finding::describe_cast(self, outcome.hit, outcome.contact, crossing, seen);
        Explanation { contact: outcome.contact, ..self.tell(outcome.hit, &outcome.answered, found, seen) }
    }

    fn tell<'a>(&'a self, hit: Hit, answered: &Answered, found: Found<'a>, seen: &Recorder<'a>) -> Explanation<'a> {
        let answer = answered.answer;
        let own_impact = self.rules.known_impact(hit.impact);
        let impact = self.rules.impact_or_fallback(hit.impact);
        let conditions = &self.rules.catalog.conditions;
        let swap = seen.decision.and_then(|decision| self.rules.conditions.swap_of(decision.surface, false));
        let condition = swap.map(|swap| swap.condition);
        let condition_line = condition
            .map(ConditionId::index)
            .and_then(|index| ConfigLine::of_rule(self, conditions.definers[index], conditions.items[index].line));
        let has_effects = answer.source != Source::Miss;
        let given = single::circumstances(hit, &answer);
        let muffled = self.rules.is_muffled(&given);
        let found_effect = if has_effects && !muffled { self.effect_of(answer.surface, hit.impact) } else { None };
        let medium_effect = answer.medium.and_then(|medium| self.rules.unborrowed_effect(medium, hit.impact));
        let (medium_reason, medium_line) = medium::reason(self, seen, &answer);
        Explanation {
            contact: None,
            samples: Vec::new(),
            answer,
            blend: answered.blend(self, hit.impact),
            finding: found.finding,
            finding_reason: found.reason,
            target: found.target,
            triangle: found.triangle,
            distance: found.distance,
            material: found.material,
            texture: found.texture,
            condition,
            condition_line,
            sheltered: seen.sheltered,
            condition_surface: swap.map(|swap| swap.to),
            roof: seen.roof,
            medium_reason,
            medium_line,
            muffled,
            variants: effects::variants(self, found_effect, &given),
            medium_variants: effects::variants(self, medium_effect, &given),
            impact,
            effect_search: match impact {
                Some(impact) if has_effects => effects::search(self, answer.surface, impact),
                _ => Vec::new(),
            },
            decals_reason: decals_reason(self, seen, answer, own_impact),
            sources: seen.sources(),
            uv: seen.uv(),
            layers: seen.layers(),
        }
    }
}

/// As [`World::explain`], for one of a cast's [crossings](World::crossings), counted from 0. Past the last, it is a miss.
pub fn explain_crossing(world: &World, cast: Cast, index: usize) -> Explanation<'_> {
    let mut seen = Recorder::new(world);
    let met = Passage::of(world, cast).map(|mut passage| passage.nth(index));
    let outcome = resolve::cast::answer_met(world, cast, met, &mut seen);
    world.tell_of_cast(&outcome, index, &seen)
}

fn decals_reason(world: &World, seen: &Recorder, answer: Answer, impact: Option<ImpactId>) -> String {
    let mut sites = [seen.hit, seen.owner].into_iter().flatten();
    if seen.invalid.is_none()
        && let Some(site) = sites.find(|site| site.pack.route(site.collider).flags & Record::NO_DECALS != 0)
    {
        return format!("`{}` forbids them", site.pack.name(site.collider));
    }
    let reason = match FallbackUse::of(answer.source, world.rules.responses.of(answer.surface, impact)) {
        _ if answer.source == Source::Miss => "there is nothing to leave one on",
        _ if world.rules.is_muffled(&Circumstances::of(&answer)) => "the medium muffles the ground",
        _ if world.rules.catalog.fallback.decals => "nothing forbids them",
        None => "`fallback.decals` is false, but no fallback was used",
        Some(FallbackUse::Surface) => "`fallback.decals` is false, and the surface is the fallback",
        Some(FallbackUse::Effect) if impact.is_none() => {
            "`fallback.decals` is false, and the hit has no impact of its own"
        }
        Some(FallbackUse::Effect) => {
            "`fallback.decals` is false, and the effect search went on to the fallback surface"
        }
    };
    reason.into()
}
