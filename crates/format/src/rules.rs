//! The rules: surfaces, impacts, effects, conditions and patterns, as they were written.
//!
//! Nothing here is inherited yet, so that an edit to a parent at run time reaches its children. Names are indices into
//! the lists of the same [`Rules`].

use std::io;
use std::ops::RangeInclusive;

use rkyv::rancor::Error;
use rkyv::{Archive, Deserialize, Serialize};

use crate::container::Fault;
use crate::slot::Line;
use crate::{MAX_IMPACTS, MAX_INHERITED_PROPERTIES, MAX_SURFACES, MAX_VARIANTS};

/// The greatest friction, grip, rolling resistance, volume or pitch, so that their products and blends are finite.
pub const MAX_FACTOR: f32 = 1e9;
/// The units that a world may have, from a thousand kilometres to a micrometre.
pub const UNITS_PER_METRE: RangeInclusive<f32> = 1e-6..=1e6;

/// Everything in a pack that does not grow with the level.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// `[world]`.
    pub settings: Settings,
    /// `[fallback]`.
    pub fallback: Fallback,
    /// In the order written.
    pub surfaces: Vec<Surface>,
    /// In the order written.
    pub impacts: Vec<Impact>,
    /// Named and inline effects.
    pub effects: Vec<Effect>,
    /// In the order written.
    pub variants: Vec<Variant>,
    /// In the order written, which is their priority.
    pub conditions: Vec<Condition>,
    /// Every surface's `materials`, in the order written.
    pub material_patterns: Vec<Claim>,
    /// Every surface's `textures`, in the order written, each as [`crate::pattern::rebase`] gives it.
    pub texture_patterns: Vec<Claim>,
    /// The configuration files that [`Line`]s refer to, relative to the top one's folder.
    pub files: Vec<String>,
}

/// `[world]`, and how the pack was baked.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// 1 for y, 2 for z.
    pub up: u8,
    /// How many of the world's units make a metre. It scales every default that is a length.
    pub units_per_metre: f32,
    /// How far from the level a hit with no collider may be.
    pub reach: f32,
    /// How far from its triangle a hit may be.
    pub tolerance: f32,
    /// How far over the ground a roof keeps conditions off. 0 if roofs do not.
    pub roof: f32,
    /// Any triangle number in range is believed.
    pub trust_triangles: bool,
    /// The pack has triangles, heights and BVHs to search.
    pub geometry: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            up: 1,
            units_per_metre: 1.0,
            reach: 1.0,
            tolerance: 0.05,
            roof: 0.0,
            trust_triangles: false,
            geometry: true,
        }
    }
}

/// `[fallback]`.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
pub struct Fallback {
    /// The surface where nothing matches.
    pub surface: u32,
    /// The impact of a hit that has none.
    pub impact: Option<u32>,
    /// Decals are allowed though a fallback was used.
    pub decals: bool,
}

/// `[surface.NAME]`.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "the fields are the configuration's keys")]
pub struct Surface {
    pub name: String,
    pub line: Line,
    pub parent: Option<u32>,
    pub tags: Vec<String>,
    pub friction: Option<f32>,
    pub rolling_resistance: Option<f32>,
    pub footprints: Option<bool>,
    pub silent: Option<bool>,
    pub muffles: Field<f32>,
    pub color: Option<[u8; 3]>,
    /// Impact and factor.
    pub grip: Vec<(u32, f32)>,
    pub on: Vec<On>,
    pub properties: Vec<(String, Property)>,
}

/// One entry of a surface's `on`.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct On {
    /// The key.
    pub impact: u32,
    /// `None` is `false`.
    pub effect: Option<u32>,
    /// Where it was written.
    pub line: Line,
}

/// `[impact.NAME]`.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "the fields are the configuration's keys")]
pub struct Impact {
    pub name: String,
    pub line: Line,
    pub parent: Option<u32>,
    pub properties: Vec<(String, Property)>,
}

/// A field of an effect or a surface.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
pub enum Field<T> {
    /// Left out: it is inherited.
    #[default]
    Unset,
    /// `false`.
    Off,
    /// Given.
    Set(T),
}

/// `[effect.NAME]`, or an inline effect.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "the fields are the configuration's keys")]
pub struct Effect {
    pub name: String,
    pub line: Line,
    pub parent: Option<u32>,
    pub sounds: Field<Vec<String>>,
    /// Least and most.
    pub volume: Field<[f32; 2]>,
    /// Least and most.
    pub pitch: Field<[f32; 2]>,
    pub min_sound_frames: Field<u32>,
    /// Asset and count.
    pub dust: Field<(String, u32)>,
    /// Assets and their probabilities.
    pub spawn: Field<Vec<(String, f32)>>,
    pub track: Field<String>,
    pub decal: Field<String>,
    pub state: Field<String>,
    /// When set, the parent's keys that it leaves out are still inherited.
    pub properties: Field<Vec<(String, Property)>>,
}

/// `variant.NAME` of an effect.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
pub struct Variant {
    /// The effect in which it is written.
    pub effect: u32,
    /// `None` is `false`, which drops an inherited variant.
    pub when: Option<When>,
    /// Its own name, its line and its fields. It has no parent.
    pub fields: Effect,
}

/// A variant's `when`. What is `None` or empty was left out.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
pub struct When {
    /// Least and most.
    pub strength: Option<[f32; 2]>,
    /// Least and most.
    pub depth: Option<[f32; 2]>,
    /// Patterns for the names of impacts.
    pub impacts: Vec<String>,
    /// Surfaces.
    pub with: Vec<u32>,
    /// A condition.
    pub condition: Option<u32>,
}

/// In the name of a variant as an effect, between its effect's name and its own. No written name has it.
pub const VARIANT_SEPARATOR: char = '/';

/// A value of the user's own, on a surface, an impact or an effect.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the variants are the configuration's types")]
pub enum Property {
    Number(f64),
    Numbers(Vec<f64>),
    Bool(bool),
    Text(String),
}

/// `[condition.NAME]`.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
pub struct Condition {
    /// Its name.
    pub name: String,
    /// Where it was written.
    pub line: Line,
    /// A surface, and the one that it answers as.
    pub swaps: Vec<(u32, u32)>,
    /// The same for each `name/*`, which reaches the descendants too.
    pub family_swaps: Vec<(u32, u32)>,
}

/// A pattern by which a surface claims materials or textures.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Claim {
    /// The pattern.
    pub pattern: String,
    /// Whose it is.
    pub surface: u32,
}

pub(crate) fn unreadable() -> Fault {
    Fault::Damaged("its rules cannot be read".into())
}

impl Rules {
    pub(crate) fn to_bytes(&self) -> io::Result<rkyv::util::AlignedVec> {
        // `rkyv::to_bytes` would leave an arena with each thread that has opened a pack of version 1.
        let mut arena = rkyv::ser::allocator::Arena::new();
        rkyv::api::high::to_bytes_with_alloc::<_, Error>(self, arena.acquire()).map_err(io::Error::other)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        let rules = rkyv::from_bytes::<Self, Error>(bytes).ok().filter(Self::is_sound).filter(Self::numbers_are_sound);
        rules.ok_or_else(unreadable)
    }

    /// Every number that reaches a game is one that a configuration could have given.
    fn numbers_are_sound(&self) -> bool {
        let factor = |number: f32| (0.0..=MAX_FACTOR).contains(&number);
        let range = |field: &Field<[f32; 2]>| !matches!(field, Field::Set(ends) if !ends.iter().copied().all(factor));
        let surface = |surface: &Surface| {
            let grips = surface.grip.iter().map(|grip| grip.1);
            grips.chain(surface.friction).chain(surface.rolling_resistance).all(factor)
        };
        let effect = |effect: &Effect| {
            let spawns = if let Field::Set(spawns) = &effect.spawn { &spawns[..] } else { &[] };
            range(&effect.volume) && range(&effect.pitch) && spawns.iter().all(|spawn| (0.0..=1.0).contains(&spawn.1))
        };
        let Settings { reach, tolerance, roof, .. } = self.settings;
        [reach, tolerance, roof].iter().all(|length| (0.0..=f32::MAX).contains(length))
            && UNITS_PER_METRE.contains(&self.settings.units_per_metre)
            && self.surfaces.iter().all(surface)
            && self.effects_and_variants().all(effect)
    }

    /// Every index is in range, names are distinct and no parent is its own ancestor: the runtime relies on all three.
    fn is_sound(&self) -> bool {
        let surface = |index: u32| (index as usize) < self.surfaces.len();
        let impact = |index: u32| (index as usize) < self.impacts.len();
        let effect = |index: u32| (index as usize) < self.effects.len();
        let mut claims = self.material_patterns.iter().chain(&self.texture_patterns);
        let mut entries = self.surfaces.iter().flat_map(|surface| &surface.on);
        let mut swaps =
            self.conditions.iter().flat_map(|condition| condition.swaps.iter().chain(&condition.family_swaps));
        let when = |when: &When| {
            when.with.iter().copied().all(surface)
                && when.condition.is_none_or(|index| (index as usize) < self.conditions.len())
        };
        matches!(self.settings.up, 1 | 2)
            && self.surfaces.len() <= MAX_SURFACES
            && self.impacts.len() <= MAX_IMPACTS
            && surface(self.fallback.surface)
            && self.fallback.impact.is_none_or(impact)
            && claims.all(|claim| surface(claim.surface))
            && entries.all(|on| impact(on.impact) && on.effect.is_none_or(effect))
            && self.surfaces.iter().flat_map(|surface| &surface.grip).all(|grip| impact(grip.0))
            && swaps.all(|&(a, b)| surface(a) && surface(b))
            && self.variants.iter().all(|variant| effect(variant.effect) && variant.when.as_ref().is_none_or(when))
            && self.effects_and_variants().all(|effect| !effect.name.contains(VARIANT_SEPARATOR))
            && is_family(&self.surfaces, |item| (&item.name, item.parent))
            && is_family(&self.impacts, |item| (&item.name, item.parent))
            && is_family(&self.effects, |item| (&item.name, item.parent))
            && self.variant_count() <= MAX_VARIANTS
            && self.inherited_properties() <= MAX_INHERITED_PROPERTIES
    }

    fn effects_and_variants(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().chain(self.variants.iter().map(|variant| &variant.fields))
    }

    /// At most how many variants the effects have among them, those that they inherit included.
    pub fn variant_count(&self) -> u64 {
        let names = distinct(self.variants.iter().map(|variant| &variant.fields.name));
        let mut counts = vec![0; self.effects.len()];
        self.variants.iter().for_each(|variant| counts[variant.effect as usize] += 1);
        for at in parents_first(&self.effects, |effect| effect.parent) {
            let above = self.effects[at].parent.map_or(0, |parent| counts[parent as usize]);
            counts[at] = names.len().min(above + counts[at]);
        }
        counts.into_iter().map(|count| count as u64).sum()
    }

    /// At most how many properties the surfaces, impacts, effects and variants that inherit have among them. That can grow with the
    /// square of the rules, since each heir lists all of its ancestors'.
    pub fn inherited_properties(&self) -> u64 {
        let of_surfaces = inherited(&self.surfaces, |surface| surface.parent, |surface| &surface.properties);
        let of_impacts = inherited(&self.impacts, |impact| impact.parent, |impact| &impact.properties);
        let of_effects = inherited(&self.effects, |effect| effect.parent, Effect::own_properties);
        let keys = distinct(self.effects_and_variants().flat_map(Effect::own_properties).map(|property| &property.0));
        of_surfaces + of_impacts + of_effects + self.variant_count() * keys.len() as u64
    }
}

impl Effect {
    /// The properties that it writes itself.
    pub fn own_properties(&self) -> &[(String, Property)] {
        match &self.properties {
            Field::Set(properties) => properties,
            _ => &[],
        }
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    let mut names: Vec<_> = names.collect();
    crate::sorting::sort_by(&mut names, Ord::cmp);
    names.dedup();
    names
}

fn inherited<T>(items: &[T], parent: fn(&T) -> Option<u32>, own: fn(&T) -> &[(String, Property)]) -> u64 {
    let names = distinct(items.iter().flat_map(own).map(|property| &property.0));
    let mut counts = vec![0; items.len()];
    for at in parents_first(items, parent) {
        let above = parent(&items[at]).map_or(0, |parent| counts[parent as usize]);
        counts[at] = names.len().min(above + own(&items[at]).len());
    }
    items.iter().zip(counts).filter(|(item, _)| parent(item).is_some()).map(|(_, count)| count as u64).sum()
}

fn is_family<T>(items: &[T], link: impl Fn(&T) -> (&String, Option<u32>)) -> bool {
    let names = distinct(items.iter().map(|item| link(item).0));
    names.len() == items.len() && parents_first(items, |item| link(item).1).len() == items.len()
}

/// The indices of `items`, each after its parent. Those in or under a cycle or a missing parent are left out.
pub fn parents_first<T>(items: &[T], parent: impl Fn(&T) -> Option<u32>) -> Vec<usize> {
    let mut children = vec![Vec::new(); items.len()];
    let mut order = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        match parent(item) {
            None => order.push(index),
            Some(parent) => children.get_mut(parent as usize).into_iter().for_each(|list| list.push(index)),
        }
    }
    let mut next = 0;
    while let Some(&index) = order.get(next) {
        order.append(&mut children[index]);
        next += 1;
    }
    order
}
