//! Casts: one at a time, in columns of our own, or borrowed from the caller's arrays.

use super::{Manner, MannerColumns, Manners, Width};
use crate::{Collider, Column, Error, ImpactId, NO_SURFACE, Samples, SurfaceId};

/// A hit with a vector: the segment from a position to that position plus the vector, ends included. It asks what is under a
/// foot bone or a wheel's hub, with no physics engine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Cast {
    position: [f32; 3],
    vector: Option<[f32; 3]>,
    pub(crate) width: Width,
    collider: Option<Collider>,
    skip: Option<Collider>,
    impact: Option<ImpactId>,
    pub(crate) manner: Manner,
}

impl Cast {
    /// A cast from a position, relative to the world's origin, straight down for the configuration's `reach`.
    #[inline]
    pub fn at(position: impl Into<[f32; 3]>) -> Self {
        Self {
            position: position.into(),
            vector: None,
            width: Width::NONE,
            collider: None,
            skip: None,
            impact: None,
            manner: Manner::UNSAID,
        }
    }

    /// Gives its direction and its length.
    #[inline]
    pub fn along(self, vector: impl Into<[f32; 3]>) -> Self {
        Self { vector: Some(vector.into()), ..self }
    }

    /// Gives it a width: a vector across it, such as a tyre's tread. One of zero is none.
    ///
    /// It is then several parallel casts, from the middles of equal parts of that vector, centred on the position. Those that meet
    /// something within `tolerance` of the shortest are in contact. The one of them that is nearest the middle, and then the
    /// first, gives the answer and the contact. The blend is the mean of their blends.
    #[inline]
    pub fn across(self, width: impl Into<[f32; 3]>) -> Self {
        Self { width: Width { vector: width.into(), ..self.width }, ..self }
    }

    /// Says how many parallel casts stand for its width.
    #[inline]
    pub fn samples(self, samples: Samples) -> Self {
        Self { width: Width { samples, ..self.width }, ..self }
    }

    /// Makes it meet only this collider, whatever its role. A proxy stands for its targets.
    #[inline]
    pub fn on(self, collider: impl Into<Option<Collider>>) -> Self {
        Self { collider: collider.into(), ..self }
    }

    /// Makes it pass through this collider, such as its own vehicle. A proxy stands for its targets.
    #[inline]
    pub fn skip(self, collider: impl Into<Option<Collider>>) -> Self {
        Self { skip: collider.into(), ..self }
    }

    /// Says what is casting. Without one, the fallback impact is taken.
    #[inline]
    pub fn impact(self, impact: impl Into<Option<ImpactId>>) -> Self {
        Self { impact: impact.into(), ..self }
    }

    /// Says how hard it is, in the game's own units, for the variants of effects. Without one, or with NaN, it is 1.
    #[inline]
    pub fn strength(self, strength: f32) -> Self {
        Self { manner: Manner { strength, ..self.manner }, ..self }
    }

    /// Gives the surface of the other body, such as the crate that fell here, for the variants of effects.
    #[inline]
    pub fn with(self, surface: impl Into<Option<SurfaceId>>) -> Self {
        Self { manner: Manner { with: surface.into().unwrap_or(NO_SURFACE), ..self.manner }, ..self }
    }

    /// The same cast from another position.
    #[inline]
    pub fn moved_to(self, position: impl Into<[f32; 3]>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Where it starts.
    #[inline]
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    /// The vector that it was given.
    #[inline]
    pub fn vector(&self) -> Option<[f32; 3]> {
        self.vector
    }

    /// The vector across it, which is zero if it has no width.
    #[inline]
    pub fn width(&self) -> [f32; 3] {
        self.width.vector
    }

    /// The one collider that it meets.
    #[inline]
    pub fn collider(&self) -> Option<Collider> {
        self.collider
    }

    /// The collider that it passes through.
    #[inline]
    pub fn skipped(&self) -> Option<Collider> {
        self.skip
    }

    /// The impact that it names.
    #[inline]
    pub fn impact_id(&self) -> Option<ImpactId> {
        self.impact
    }

    /// Its strength.
    #[inline]
    pub fn strength_value(&self) -> f32 {
        self.manner.strength
    }

    /// The other body's surface.
    #[inline]
    pub fn other_surface(&self) -> Option<SurfaceId> {
        self.manner.with.if_any()
    }
}

/// A batch of casts, stored as columns. Clearing it keeps its memory.
#[derive(Clone, Debug, Default)]
pub struct Casts {
    positions: Vec<[f32; 3]>,
    vectors: Vec<[f32; 3]>,
    /// 1 for a cast that was given a vector.
    has_vectors: Vec<u8>,
    widths: Vec<[f32; 3]>,
    samples: Vec<u8>,
    any_has_width: bool,
    colliders: Vec<Option<Collider>>,
    skips: Vec<Option<Collider>>,
    impacts: Vec<Option<ImpactId>>,
    manners: Manners,
}

impl Casts {
    /// An empty batch.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a cast.
    #[inline]
    pub fn push(&mut self, cast: Cast) {
        self.positions.push(cast.position);
        self.vectors.push(cast.vector.unwrap_or_default());
        self.has_vectors.push(cast.vector.is_some().into());
        self.widths.push(cast.width.vector);
        self.samples.push(cast.width.samples.0);
        self.any_has_width |= !cast.width.is_none();
        self.colliders.push(cast.collider);
        self.skips.push(cast.skip);
        self.impacts.push(cast.impact);
        self.manners.push(cast.manner);
    }

    /// Makes room for `additional` more casts.
    pub fn reserve(&mut self, additional: usize) {
        self.positions.reserve(additional);
        self.vectors.reserve(additional);
        self.has_vectors.reserve(additional);
        self.widths.reserve(additional);
        self.samples.reserve(additional);
        self.colliders.reserve(additional);
        self.skips.reserve(additional);
        self.impacts.reserve(additional);
        self.manners.reserve(additional);
    }

    /// Removes every cast.
    pub fn clear(&mut self) {
        self.positions.clear();
        self.vectors.clear();
        self.has_vectors.clear();
        self.widths.clear();
        self.samples.clear();
        self.any_has_width = false;
        self.colliders.clear();
        self.skips.clear();
        self.impacts.clear();
        self.manners.clear();
    }

    /// How many casts it has.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// The cast at `index`.
    pub fn get(&self, index: usize) -> Option<Cast> {
        Some(Cast {
            position: *self.positions.get(index)?,
            vector: (self.has_vectors[index] != 0).then_some(self.vectors[index]),
            width: Width { vector: self.widths[index], samples: Samples(self.samples[index]) },
            collider: self.colliders[index],
            skip: self.skips[index],
            impact: self.impacts[index],
            manner: self.manners.get(index)?,
        })
    }

    /// The casts, in order.
    pub fn iter(&self) -> impl Iterator<Item = Cast> + '_ {
        (0..self.len()).filter_map(|index| self.get(index))
    }
}

impl Extend<Cast> for Casts {
    fn extend<I: IntoIterator<Item = Cast>>(&mut self, casts: I) {
        casts.into_iter().for_each(|cast| self.push(cast));
    }
}

impl FromIterator<Cast> for Casts {
    fn from_iter<I: IntoIterator<Item = Cast>>(casts: I) -> Self {
        let mut all = Self::new();
        all.extend(casts);
        all
    }
}

/// A batch of casts in the caller's own arrays, which are read in place.
#[derive(Clone, Copy, Debug)]
pub struct CastColumns<'a> {
    pub(crate) positions: Column<'a, [f32; 3]>,
    pub(crate) vectors: Column<'a, [f32; 3]>,
    pub(crate) has_vectors: Column<'a, u8>,
    pub(crate) widths: Column<'a, [f32; 3]>,
    pub(crate) samples: Column<'a, u8>,
    /// Whether any of the widths may be other than zero.
    pub(crate) has_widths: bool,
    pub(crate) colliders: Column<'a, Option<Collider>>,
    pub(crate) skips: Column<'a, Option<Collider>>,
    pub(crate) impacts: Column<'a, Option<ImpactId>>,
    pub(crate) manners: MannerColumns<'a>,
}

impl<'a> CastColumns<'a> {
    /// Casts from these positions, straight down for the configuration's `reach`.
    pub fn new(positions: impl Into<Column<'a, [f32; 3]>>) -> Self {
        let positions = positions.into();
        let len = positions.len();
        Self {
            positions,
            vectors: Column::all(&[0.0; 3], len),
            has_vectors: Column::all(&0, len),
            widths: Column::all(&[0.0; 3], len),
            samples: Column::all(&Samples::USUAL.0, len),
            has_widths: false,
            colliders: Column::all(&None, len),
            skips: Column::all(&None, len),
            impacts: Column::all(&None, len),
            manners: MannerColumns::unsaid(len),
        }
    }

    /// Adds each cast's vector.
    ///
    /// # Errors
    ///
    /// If the column is not as long as the positions.
    pub fn vectors(self, column: impl Into<Column<'a, [f32; 3]>>) -> Result<Self, Error> {
        Ok(Self {
            vectors: column.into().fitting(self.len(), "vectors")?,
            has_vectors: Column::all(&1, self.len()),
            ..self
        })
    }

    /// Adds each cast's [width](Cast::across).
    ///
    /// # Errors
    ///
    /// If the column is not as long as the positions.
    pub fn widths(self, column: impl Into<Column<'a, [f32; 3]>>) -> Result<Self, Error> {
        Ok(Self { widths: column.into().fitting(self.len(), "widths")?, has_widths: true, ..self })
    }

    /// Says how many parallel casts stand for every width.
    #[must_use]
    pub fn samples(self, samples: Samples) -> Self {
        Self { samples: Column::all(samples.in_static(), self.len()), ..self }
    }

    /// Adds the one collider that each cast meets.
    ///
    /// # Errors
    ///
    /// If the column is not as long as the positions.
    pub fn colliders(self, column: impl Into<Column<'a, Option<Collider>>>) -> Result<Self, Error> {
        Ok(Self { colliders: column.into().fitting(self.len(), "colliders")?, ..self })
    }

    /// Adds the collider that each cast passes through.
    ///
    /// # Errors
    ///
    /// If the column is not as long as the positions.
    pub fn skips(self, column: impl Into<Column<'a, Option<Collider>>>) -> Result<Self, Error> {
        Ok(Self { skips: column.into().fitting(self.len(), "skips")?, ..self })
    }

    /// Adds each cast's impact.
    ///
    /// # Errors
    ///
    /// If the column is not as long as the positions.
    pub fn impacts(self, column: impl Into<Column<'a, Option<ImpactId>>>) -> Result<Self, Error> {
        Ok(Self { impacts: column.into().fitting(self.len(), "impacts")?, ..self })
    }

    /// Adds each cast's strength.
    ///
    /// # Errors
    ///
    /// If the column is not as long as the positions.
    pub fn strengths(mut self, column: impl Into<Column<'a, f32>>) -> Result<Self, Error> {
        self.manners.strengths = column.into().fitting(self.len(), "strengths")?;
        Ok(self)
    }

    /// Adds the surface of each cast's other body, or [`NO_SURFACE`].
    ///
    /// # Errors
    ///
    /// If the column is not as long as the positions.
    pub fn other_surfaces(mut self, column: impl Into<Column<'a, SurfaceId>>) -> Result<Self, Error> {
        self.manners.other_surfaces = column.into().fitting(self.len(), "other surfaces")?;
        Ok(self)
    }

    /// How many casts it has.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<'a> From<&'a Casts> for CastColumns<'a> {
    fn from(casts: &'a Casts) -> Self {
        Self {
            positions: Column::of(&casts.positions),
            vectors: Column::of(&casts.vectors),
            has_vectors: Column::of(&casts.has_vectors),
            widths: Column::of(&casts.widths),
            samples: Column::of(&casts.samples),
            has_widths: casts.any_has_width,
            colliders: Column::of(&casts.colliders),
            skips: Column::of(&casts.skips),
            impacts: Column::of(&casts.impacts),
            manners: casts.manners.columns(),
        }
    }
}
