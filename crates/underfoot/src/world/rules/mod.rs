//! Surfaces, impacts, effects, properties, conditions and bindings. It knows nothing of geometry.

mod bindings;
mod catalog;
mod conditions;
mod effect;
mod effect_search;
mod notice;
mod outcomes;
mod properties;
mod responses;
mod surface;
mod variant_lists;
mod variants;

use std::sync::Arc;

use underfoot_format::rules::Rules;

pub(crate) use self::bindings::{Binding, Bindings};
pub(crate) use self::catalog::Catalog;
use self::conditions::Conditions;
pub use self::effect::{EffectInfo, Particles, Setting, SpawnChance};
pub(crate) use self::effect_search::EntryLookup;
pub use self::notice::Notice;
pub use self::properties::{Key, Properties, PropertyType, Value};
pub(crate) use self::responses::{Edits as ResponseEdits, Response, Responses};
pub use self::surface::SurfaceInfo;
pub(crate) use self::variants::Passed;
use self::variants::Variants;
use crate::{ConditionId, Error, ImpactId, Source, SurfaceId};

/// The rules of all loaded packs, with the game's edits to them.
#[derive(Clone, Default)]
pub(crate) struct WorldRules {
    pub catalog: Arc<Catalog>,
    pub responses: Arc<Responses>,
    pub bindings: Arc<Bindings>,
    pub conditions: Conditions,
    pub variants: Arc<Variants>,
    /// What [`Variants::weather`] gives for today's conditions.
    variant_weather: Arc<[[u8; 2]]>,
}

/// Which fallback a hit has made use of.
#[derive(Clone, Copy)]
pub(crate) enum FallbackUse {
    Surface,
    /// The hit had no impact, or the search for its effect went on to the fallback surface.
    Effect,
}

impl FallbackUse {
    #[inline(always)]
    pub fn of(source: Source, response: Response) -> Option<Self> {
        if source.is_fallback() { Some(Self::Surface) } else { response.is_borrowed().then_some(Self::Effect) }
    }
}

impl WorldRules {
    pub fn surface_count(&self) -> usize {
        self.catalog.surfaces.items.len()
    }

    pub fn fallback_surface(&self) -> SurfaceId {
        SurfaceId(self.catalog.fallback.surface as u16)
    }

    pub fn fallback_impact(&self) -> Option<ImpactId> {
        self.catalog.fallback.impact.map(|index| ImpactId::at(index as usize))
    }

    /// Refuses a surface of another world.
    pub fn known(&self, surface: SurfaceId) -> Result<SurfaceId, Error> {
        if surface.index() < self.surface_count() { Ok(surface) } else { Err(Error::stale("surface")) }
    }

    /// Whether `fallback.decals` allows a decal.
    #[inline(always)]
    pub fn fallback_allows_decals(&self, source: Source, response: Response) -> bool {
        self.catalog.fallback.decals | FallbackUse::of(source, response).is_none()
    }

    /// The world's id for each surface of a pack that has been joined.
    pub fn surface_ids(&self, rules: &Rules) -> Arc<[SurfaceId]> {
        let indices = rules.surfaces.iter().filter_map(|surface| self.catalog.surfaces.get(&surface.name));
        indices.map(|index| SurfaceId(index as u16)).collect()
    }

    /// Changes the catalog. Gives the change's result, and whether any rule is now different, which streaming tiles that
    /// share a library never causes. Only then is all that follows from the rules worked out again.
    pub fn revise<T>(&mut self, change: impl FnOnce(&mut Catalog) -> T) -> (T, bool) {
        let catalog = Arc::make_mut(&mut self.catalog);
        let fallback = catalog.fallback;
        let priority = catalog.priority.clone();
        let result = change(catalog);
        let is_revised = catalog.take_revised() || catalog.fallback != fallback || catalog.priority != priority;
        if is_revised {
            catalog.list_variants();
            // The effects that this has added are no revision for the next call to find.
            catalog.take_revised();
            self.responses = Arc::new(Responses::derive(catalog, self.responses.edits.clone()));
            self.variants = Arc::new(Variants::derive(catalog));
            self.follow_conditions();
        }
        (result, is_revised)
    }

    /// Gives whether that changed anything.
    pub fn set_amounts(&mut self, amounts: &[(ConditionId, f32)]) -> Result<bool, Error> {
        let mut is_changed = false;
        for &(condition, amount) in amounts {
            is_changed |= self.conditions.set(condition, amount)?;
        }
        if is_changed {
            self.follow_conditions();
        }
        Ok(is_changed)
    }

    fn follow_conditions(&mut self) {
        self.conditions.update(&self.catalog);
        self.variant_weather = self.variants.weather(&self.conditions).collect();
    }
}
