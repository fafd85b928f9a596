//! Answers: one at a time, or in columns.

use std::fmt;
use std::ops::{BitOr, BitOrAssign};

use crate::{Collider, EffectId, SurfaceId};

/// What decided a hit's surface. The sources are tried as they are listed, and the first with an answer decides.
///
/// A source keeps its number for good, so a later one's number need not show when it is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Source {
    /// The handle is stale, the position is not finite, or the hit needs geometry that the pack lacks. The surface is the
    /// fallback.
    Invalid = 0,
    /// A volume that holds the position.
    Volume = 1,
    /// A surface set on the collider, or on one of its materials, at run time.
    Override = 2,
    /// A road or a line that is drawn over the collider.
    Overlay = 3,
    /// The collider's tag.
    Tag = 4,
    /// The layers of the material's mask.
    Mask = 5,
    /// A region of the main texture.
    Atlas = 6,
    /// The material's tag or name.
    Material = 7,
    /// The main texture.
    Texture = 8,
    /// A tree on the terrain.
    Tree = 9,
    /// The terrain's layers, or paint over them.
    Terrain = 10,
    /// Nothing matched.
    Fallback = 11,
}

impl Source {
    /// Its name in lower case, as the command line prints it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Volume => "volume",
            Self::Override => "override",
            Self::Overlay => "overlay",
            Self::Tag => "tag",
            Self::Mask => "mask",
            Self::Atlas => "atlas",
            Self::Material => "material",
            Self::Texture => "texture",
            Self::Tree => "tree",
            Self::Terrain => "terrain",
            Self::Fallback => "fallback",
        }
    }

    /// Whether the surface is the fallback for want of any other.
    #[inline]
    pub const fn is_fallback(self) -> bool {
        matches!(self, Self::Invalid | Self::Fallback)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The answer to one hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// The surface, after conditions.
    pub surface: SurfaceId,
    /// What decided it.
    pub source: Source,
    /// The collider that the hit named or that was found for it. An invalid hit has none.
    pub collider: Option<Collider>,
    /// What this impact does on this surface.
    pub effect: Option<EffectId>,
    /// Whether a decal may be left.
    pub decals: bool,
    /// The surface's friction, times its grip for the impact.
    pub friction: f32,
    /// The surface's rolling resistance.
    pub rolling_resistance: f32,
}

/// The four heaviest surfaces under a hit. Unlike the winner, it does not jump at a painted edge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Blend {
    pub(crate) surfaces: [SurfaceId; 4],
    pub(crate) weights: [f32; 4],
    pub(crate) friction: f32,
    pub(crate) rolling_resistance: f32,
}

impl Blend {
    /// A blend of one surface, whose friction is yet to be mixed.
    pub(crate) const fn of(surface: SurfaceId) -> Self {
        Self { surfaces: [surface; 4], weights: [1.0, 0.0, 0.0, 0.0], friction: 0.0, rolling_resistance: 0.0 }
    }

    /// One to four surfaces and their weights, which sum to 1, heaviest first.
    pub fn iter(&self) -> impl Iterator<Item = (SurfaceId, f32)> + use<> {
        self.surfaces.into_iter().zip(self.weights).filter(|&(_, weight)| weight > 0.0)
    }

    /// The surfaces, heaviest first. Places that are not needed repeat the first.
    pub fn surfaces(&self) -> [SurfaceId; 4] {
        self.surfaces
    }

    /// The weight of each of [`Blend::surfaces`]. Places that are not needed have 0.
    pub fn weights(&self) -> [f32; 4] {
        self.weights
    }

    /// The surfaces' frictions for the hit's impact, mixed by weight.
    pub fn friction(&self) -> f32 {
        self.friction
    }

    /// The surfaces' rolling resistances, mixed by weight.
    pub fn rolling_resistance(&self) -> f32 {
        self.rolling_resistance
    }
}

/// Which columns a batch fills, joined with `|`. Surfaces always are, and each other column costs only those who want it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Want(u32);

impl Want {
    /// [`Answers::surfaces`] alone.
    pub const SURFACES: Self = Self(0);
    /// [`Answers::sources`].
    pub const SOURCES: Self = Self(1);
    /// [`Answers::colliders`].
    pub const COLLIDERS: Self = Self(2);
    /// [`Answers::effects`].
    pub const EFFECTS: Self = Self(4);
    /// [`Answers::decals`].
    pub const DECALS: Self = Self(8);
    /// [`Answers::frictions`] and [`Answers::rolling_resistances`].
    pub const FRICTIONS: Self = Self(16);
    /// [`Answers::blends`], the dearest column.
    pub const BLENDS: Self = Self(32);
    /// Every field of an [`Answer`]: all of the above but blends.
    pub const ANSWERS: Self = Self(31);

    /// Whether it has every column of `other`.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Want {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Want {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// The answers to a batch, as columns in the hits' order. A column that was not wanted is empty.
///
/// Keep one and reuse it: it allocates only for a batch larger than any before.
#[derive(Clone, Debug)]
pub struct Answers {
    want: Want,
    surfaces: Vec<SurfaceId>,
    sources: Vec<Source>,
    colliders: Vec<Option<Collider>>,
    effects: Vec<Option<EffectId>>,
    decals: Vec<bool>,
    frictions: Vec<f32>,
    rolling_resistances: Vec<f32>,
    blends: Vec<Blend>,
}

/// A stretch of every column, for one thread or one chunk to fill.
#[derive(Default)]
#[allow(missing_docs, reason = "the columns of `Answers`")]
pub struct Rows<'a> {
    pub surfaces: &'a mut [SurfaceId],
    pub sources: &'a mut [Source],
    pub colliders: &'a mut [Option<Collider>],
    pub effects: &'a mut [Option<EffectId>],
    pub decals: &'a mut [bool],
    pub frictions: &'a mut [f32],
    pub rolling_resistances: &'a mut [f32],
    pub blends: &'a mut [Blend],
}

impl Rows<'_> {
    /// Takes up to `count` rows off the front.
    #[inline]
    pub(crate) fn take(&mut self, count: usize) -> Self {
        fn front<'a, T>(column: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            column.split_off_mut(..count.min(column.len())).unwrap_or_default()
        }
        Self {
            surfaces: front(&mut self.surfaces, count),
            sources: front(&mut self.sources, count),
            colliders: front(&mut self.colliders, count),
            effects: front(&mut self.effects, count),
            decals: front(&mut self.decals, count),
            frictions: front(&mut self.frictions, count),
            rolling_resistances: front(&mut self.rolling_resistances, count),
            blends: front(&mut self.blends, count),
        }
    }
}

impl Default for Answers {
    fn default() -> Self {
        Self::new()
    }
}

impl Answers {
    /// Room for [`Want::ANSWERS`].
    pub fn new() -> Self {
        Self::with(Want::ANSWERS)
    }

    /// Room for just these columns.
    pub fn with(want: Want) -> Self {
        Self {
            want,
            surfaces: Vec::new(),
            sources: Vec::new(),
            colliders: Vec::new(),
            effects: Vec::new(),
            decals: Vec::new(),
            frictions: Vec::new(),
            rolling_resistances: Vec::new(),
            blends: Vec::new(),
        }
    }

    /// Makes room for `additional` answers more than it has, so that not even the first batch allocates here.
    pub fn reserve(&mut self, additional: usize) {
        let len = self.len();
        self.rows(len + additional);
        self.rows(len);
    }

    pub(crate) fn rows(&mut self, len: usize) -> Rows<'_> {
        fn sized<T: Clone>(column: &mut Vec<T>, len: usize, blank: T) -> &mut [T] {
            column.resize(len, blank);
            column
        }
        let wanted = |column: Want| if self.want.contains(column) { len } else { 0 };
        Rows {
            surfaces: sized(&mut self.surfaces, len, SurfaceId(0)),
            sources: sized(&mut self.sources, wanted(Want::SOURCES), Source::Invalid),
            colliders: sized(&mut self.colliders, wanted(Want::COLLIDERS), None),
            effects: sized(&mut self.effects, wanted(Want::EFFECTS), None),
            decals: sized(&mut self.decals, wanted(Want::DECALS), false),
            frictions: sized(&mut self.frictions, wanted(Want::FRICTIONS), 0.0),
            rolling_resistances: sized(&mut self.rolling_resistances, wanted(Want::FRICTIONS), 0.0),
            blends: sized(&mut self.blends, wanted(Want::BLENDS), Blend::of(SurfaceId(0))),
        }
    }

    /// How many hits the last batch had.
    pub fn len(&self) -> usize {
        self.surfaces.len()
    }

    /// Whether it had none.
    pub fn is_empty(&self) -> bool {
        self.surfaces.is_empty()
    }

    /// The whole answer at `index`, if every column of [`Want::ANSWERS`] was wanted.
    pub fn get(&self, index: usize) -> Option<Answer> {
        Some(Answer {
            surface: *self.surfaces.get(index)?,
            source: *self.sources.get(index)?,
            collider: *self.colliders.get(index)?,
            effect: *self.effects.get(index)?,
            decals: *self.decals.get(index)?,
            friction: *self.frictions.get(index)?,
            rolling_resistance: *self.rolling_resistances.get(index)?,
        })
    }

    /// Each hit's [`Answer::surface`].
    pub fn surfaces(&self) -> &[SurfaceId] {
        &self.surfaces
    }

    /// Each hit's [`Answer::source`].
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Each hit's [`Answer::collider`].
    pub fn colliders(&self) -> &[Option<Collider>] {
        &self.colliders
    }

    /// Each hit's [`Answer::effect`].
    pub fn effects(&self) -> &[Option<EffectId>] {
        &self.effects
    }

    /// Each hit's [`Answer::decals`].
    pub fn decals(&self) -> &[bool] {
        &self.decals
    }

    /// Each hit's [`Answer::friction`]: the winning surface's own, not the blend's.
    pub fn frictions(&self) -> &[f32] {
        &self.frictions
    }

    /// Each hit's [`Answer::rolling_resistance`].
    pub fn rolling_resistances(&self) -> &[f32] {
        &self.rolling_resistances
    }

    /// Each hit's blend.
    pub fn blends(&self) -> &[Blend] {
        &self.blends
    }
}
