//! What happens on a surface, given all else about a hit: its variants, its medium and the weather.

use fearless_simd::prelude::*;

use super::WorldRules;
use crate::{Circumstances, EffectId, ImpactId, SurfaceId};

impl WorldRules {
    /// The ground's effect.
    #[inline(always)]
    pub fn effect_in<S: Simd>(&self, simd: S, surface: SurfaceId, given: &Circumstances) -> Option<EffectId> {
        let found = self.responses.of(surface, given.impact).effect();
        if self.is_muffled(given) { None } else { self.variant_of(simd, found, given) }
    }

    #[inline(always)]
    pub fn medium_effect_in<S: Simd>(&self, simd: S, given: &Circumstances) -> Option<EffectId> {
        self.variant_of(simd, self.unborrowed_effect(given.medium?, given.impact), given)
    }

    /// What the first step of the search for an effect finds.
    #[inline(always)]
    pub fn unborrowed_effect(&self, surface: SurfaceId, impact: Option<ImpactId>) -> Option<EffectId> {
        let response = self.responses.of(surface, self.impact_or_fallback(impact));
        if response.is_borrowed() { None } else { response.effect() }
    }

    /// An impact of another world counts as none.
    #[inline(always)]
    pub fn known_impact(&self, impact: Option<ImpactId>) -> Option<ImpactId> {
        impact.filter(|impact| impact.index() < self.catalog.impacts.items.len())
    }

    #[inline(always)]
    pub fn impact_or_fallback(&self, impact: Option<ImpactId>) -> Option<ImpactId> {
        self.known_impact(impact).or(self.fallback_impact())
    }

    /// Whether the medium is so deep that the ground has no effect and takes no decal.
    #[inline(always)]
    pub fn is_muffled(&self, given: &Circumstances) -> bool {
        let from = given.medium.and_then(|medium| self.responses.surfaces.get(medium.index())?.muffles());
        from.is_some_and(|from| given.depth >= from)
    }

    /// A number `of` the `ground` before conditions, moved towards that of the surface that it is turning into.
    #[inline(always)]
    pub fn weathered(&self, ground: SurfaceId, sheltered: bool, of: impl Fn(SurfaceId) -> f32) -> f32 {
        match self.conditions.swap_of(ground, sheltered) {
            Some(swap) => of(ground) * (1.0 - swap.amount) + of(swap.to) * swap.amount,
            None => of(ground),
        }
    }

    pub fn descends_from(&self, surface: SurfaceId, ancestor: SurfaceId) -> bool {
        let parent = |child: &SurfaceId| self.responses.surfaces.get(child.index())?.parent();
        std::iter::successors(Some(surface), parent).any(|member| member == ancestor)
    }
}
