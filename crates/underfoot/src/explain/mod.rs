//! Why a hit has its answer: the types of [`World::explain`], for debug views and tools.

// A story takes most of its facts from the functions that answer hits. It judges the triangle and searches for the effect
// again, step by step, and a test holds both equal to the answer.

mod effects;
mod layers;
mod site;
mod sources;

use std::fmt;

use underfoot_format::collider::Collider as Record;
use underfoot_format::slot::Line;

pub use self::effects::EffectStep;
pub use self::layers::LayerInfo;
pub use self::site::Finding;
use self::site::Site;
pub use self::sources::SourceStep;
use crate::world::part::Part;
use crate::{Answer, Blend, Collider, ConditionId, Hit, ImpactId, Source, SurfaceId, World};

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
    /// The condition that is on and names the surface that was decided. It swaps that, unless the hit is sheltered.
    pub condition: Option<ConditionId>,
    /// Where that condition was written.
    pub condition_line: Option<ConfigLine<'a>>,
    /// Whether conditions do not reach the collider, or its target.
    pub sheltered: bool,
    /// The hit's impact, or else the fallback impact.
    pub impact: Option<ImpactId>,
    /// Each `on` entry that was looked for, in order. Empty if there is no impact, or the surface is silent.
    pub effect_search: Vec<EffectStep<'a>>,
    /// Why decals are allowed, or why not.
    pub decals_reason: String,
}

impl Part {
    fn line(&self, line: Line) -> Option<ConfigLine<'_>> {
        let file = self.pack.rules().files.get(line.file as usize).filter(|_| line.line > 0)?;
        Some(ConfigLine { file, line: line.line })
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
        let (answer, blend) = self.answer_blended(hit);
        let own_impact = hit.impact.filter(|impact| impact.index() < self.impacts().len());
        let impact = own_impact.or(self.fallback_impact());
        let mut story = Explanation {
            answer,
            blend,
            finding: Finding::Invalid,
            finding_reason: String::new(),
            target: None,
            triangle: None,
            distance: None,
            material: None,
            texture: None,
            uv: None,
            layers: Vec::new(),
            sources: Vec::new(),
            condition: None,
            condition_line: None,
            sheltered: false,
            impact,
            effect_search: impact.map(|impact| self.effect_search(answer.surface, impact)).unwrap_or_default(),
            decals_reason: String::new(),
        };
        let site = Site::of(self, hit, &mut story);
        match &site {
            Some(site) => site.try_sources(&mut story),
            None => {
                story.sources.push(SourceStep::new(
                    Source::Invalid,
                    Some(self.fallback_surface()),
                    "no source is tried",
                ));
            }
        }
        let condition = story.sources.last().and_then(|step| self.condition_on(step.surface?));
        (story.condition, story.condition_line) = (condition.map(|on| on.0), condition.and_then(|on| on.1));
        story.sheltered = site.as_ref().is_some_and(|site| site.flagged(Record::SHELTERED).is_some());
        story.decals_reason = match site.as_ref().and_then(|site| site.flagged(Record::NO_DECALS)) {
            Some(name) => format!("`{name}` forbids them"),
            None => self.fallback_and_decals(answer, own_impact).into(),
        };
        story
    }

    fn condition_on(&self, dry: SurfaceId) -> Option<(ConditionId, Option<ConfigLine<'_>>)> {
        let (all, swap) = (&self.catalog.conditions, (u32::from(dry.0), u32::from(self.in_the_open(dry).0)));
        let mut on = self.catalog.priority.iter().map(|&at| at as usize).filter(|&at| self.conditions[at]);
        let at = on.find(|&at| all.items[at].swaps.contains(&swap))?;
        Some((ConditionId::at(at), self.line_in(all.homes[at], all.items[at].line)))
    }

    fn fallback_and_decals(&self, answer: Answer, impact: Option<ImpactId>) -> &'static str {
        match impact {
            _ if answer.decals && self.catalog.fallback.decals => "nothing forbids them",
            _ if answer.decals => "`fallback.decals` is false, but no fallback was used",
            _ if answer.source.is_fallback() => "`fallback.decals` is false, and the surface is the fallback",
            None => "`fallback.decals` is false, and the hit has no impact of its own",
            Some(_) => "`fallback.decals` is false, and the effect search went on to the fallback surface",
        }
    }

    /// A line of the pack at a place.
    fn line_in(&self, home: Option<u16>, line: Line) -> Option<ConfigLine<'_>> {
        self.parts.get(usize::from(home?))?.as_deref()?.line(line)
    }
}
