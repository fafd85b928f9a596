//! When a hit's triangle number stands.

use crate::geometry::Geometry;

/// In metres. A hit that is within this of the triangle that it names lies on it.
const LIES_ON: f32 = 1e-3;
/// Farther off, the number stands unless the hit is this many times nearer to another triangle of the mesh.
pub(crate) const CLEARLY_NEARER: f32 = 4.0;

/// The squared distances in one pack at which a number is doubted, and at which it is dropped.
pub(super) struct Belief {
    pub lies_on: f32,
    tolerance: f32,
}

pub(super) enum Doubt {
    None,
    /// The number stands, unless a triangle is within this distance.
    IfAnotherIsWithin(f32),
    TooFar,
}

impl Belief {
    #[inline]
    pub fn new(geometry: &Geometry) -> Self {
        let settings = geometry.settings();
        let tolerance = settings.tolerance.max(geometry.touching());
        let lies_on = tolerance.min(LIES_ON * settings.units_per_metre);
        Self { lies_on: lies_on * lies_on, tolerance: tolerance * tolerance }
    }

    /// For a hit at this squared distance from the triangle that it names.
    #[inline]
    pub fn doubt(&self, squared: f32) -> Doubt {
        if squared <= self.lies_on {
            Doubt::None
        } else if squared <= self.tolerance {
            Doubt::IfAnotherIsWithin(squared.sqrt() / CLEARLY_NEARER)
        } else {
            Doubt::TooFar
        }
    }
}
