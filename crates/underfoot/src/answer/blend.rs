//! Blends.

use bytemuck::Zeroable;

use crate::{NO_SURFACE, SurfaceId};

/// The four heaviest surfaces under a hit. Unlike the winner, it does not jump at a painted edge.
#[derive(Clone, Copy, Debug, PartialEq, Zeroable)]
#[repr(C)]
pub struct Blend {
    pub(crate) surfaces: [SurfaceId; 4],
    pub(crate) weights: [f32; 4],
    pub(crate) friction: f32,
    pub(crate) rolling_resistance: f32,
}

impl Default for Blend {
    /// A blend of nothing, to fill an array of your own with until a batch does.
    fn default() -> Self {
        Self { weights: [0.0; 4], ..Self::of(NO_SURFACE) }
    }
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

    /// The surfaces, heaviest first. Entries that are not needed repeat the first.
    pub fn surfaces(&self) -> [SurfaceId; 4] {
        self.surfaces
    }

    /// The weight of each of [`Blend::surfaces`]. Entries that are not needed have 0.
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
