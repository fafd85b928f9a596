//! Surfaces with their inheritance worked out, and the edits that change what happens on them.

use std::sync::Arc;

use underfoot_format::rules::{MAX_FACTOR, parents_first};

use super::catalog::Catalog;
use super::{Properties, World};
use crate::{ConditionId, EffectId, Error, ImpactId, SurfaceId};

/// A surface, with all that it inherits.
#[derive(Clone, Debug)]
pub struct SurfaceInfo {
    name: String,
    parent: Option<SurfaceId>,
    pub(super) friction: f32,
    rolling_resistance: f32,
    footprints: bool,
    silent: bool,
    color: Option<[u8; 3]>,
    properties: Properties,
}

impl SurfaceInfo {
    /// All but the frictions, which follow edits.
    pub(super) fn derive(catalog: &Catalog) -> Vec<Self> {
        let root = Self {
            name: String::new(),
            parent: None,
            friction: 1.0,
            rolling_resistance: 1.0,
            footprints: true,
            silent: false,
            color: None,
            properties: Properties::default(),
        };
        let written = &catalog.surfaces.items;
        let mut all = vec![root.clone(); written.len()];
        for index in parents_first(written, |surface| surface.parent) {
            let own = &written[index];
            let parent = own.parent.map_or(&root, |parent| &all[parent as usize]);
            all[index] = Self {
                name: own.name.clone(),
                parent: own.parent.map(|parent| SurfaceId(parent as u16)),
                friction: root.friction,
                rolling_resistance: own.rolling_resistance.unwrap_or(parent.rolling_resistance),
                footprints: own.footprints.unwrap_or(parent.footprints),
                silent: own.silent.unwrap_or(parent.silent),
                color: own.color,
                properties: parent.properties.with(&own.properties, catalog),
            };
        }
        all
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The surface that it inherits from.
    pub fn parent(&self) -> Option<SurfaceId> {
        self.parent
    }

    /// Its friction, before any impact's grip.
    pub fn friction(&self) -> f32 {
        self.friction
    }

    /// Its rolling resistance.
    pub fn rolling_resistance(&self) -> f32 {
        self.rolling_resistance
    }

    /// Whether a step leaves its effect's track here, rather than its ordinary decal.
    pub fn takes_footprints(&self) -> bool {
        self.footprints
    }

    /// Whether no impact has an effect on it.
    pub fn is_silent(&self) -> bool {
        self.silent
    }

    /// Its colour in maps and reports, if it was given one: red, green and blue.
    pub fn color(&self) -> Option<[u8; 3]> {
        self.color
    }

    /// The user's own values.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }
}

impl World {
    /// All about a surface. An id that this world does not know gets the fallback surface's.
    #[inline]
    pub fn surface_info(&self, surface: SurfaceId) -> &SurfaceInfo {
        let all = &self.responses.surfaces;
        all.get(surface.index()).unwrap_or_else(|| &all[self.fallback_surface().index()])
    }

    /// A surface's friction, times its grip for an impact: what a hit there would answer.
    #[inline]
    pub fn friction(&self, surface: SurfaceId, impact: impl Into<Option<ImpactId>>) -> f32 {
        self.responses.of(self.known(surface).unwrap_or(self.fallback_surface()), impact.into()).friction
    }

    /// The effect of an impact on a surface: what a hit there would answer.
    #[inline]
    pub fn effect_of(&self, surface: SurfaceId, impact: impl Into<Option<ImpactId>>) -> Option<EffectId> {
        self.responses.of(self.known(surface).unwrap_or(self.fallback_surface()), impact.into()).effect()
    }

    /// Whether an impact has no effect on a surface by design, because the surface is silent or the search for one ends at
    /// `false`, rather than for want of an entry.
    pub fn blocks_effects(&self, surface: SurfaceId, impact: impl Into<Option<ImpactId>>) -> bool {
        let surface = self.known(surface).unwrap_or(self.fallback_surface());
        self.surface_info(surface).is_silent() || self.responses.of(surface, impact.into()).is_blocked()
    }

    /// Sets a surface's friction, and that of the surfaces that inherit it. `None` brings back the configuration's.
    ///
    /// # Errors
    ///
    /// If the friction is not from 0 to 1e9, or the world has no such surface.
    pub fn set_friction(&mut self, surface: SurfaceId, friction: impl Into<Option<f32>>) -> Result<(), Error> {
        let surface = u32::from(self.known(surface)?.0);
        let friction = friction.into();
        if let Some(value) = friction.filter(|value| !(0.0..=MAX_FACTOR).contains(value)) {
            return Err(Error::invalid(format!("a friction is from 0 to {MAX_FACTOR}, not {value}")));
        }
        let responses = Arc::make_mut(&mut self.responses);
        responses.edits.frictions.remove(&surface);
        responses.edits.frictions.extend(friction.map(|value| (surface, value)));
        responses.update_frictions(&self.catalog);
        Ok(())
    }

    /// Sets a surface's `on` entry for an impact, which their descendants inherit. `None` is `false`: no effect.
    ///
    /// # Errors
    ///
    /// If the world has no such surface, impact or effect.
    pub fn set_effect(
        &mut self,
        surface: SurfaceId,
        impact: ImpactId,
        effect: impl Into<Option<EffectId>>,
    ) -> Result<(), Error> {
        let (key, effect) = (self.entry_key(surface, impact)?, effect.into());
        if effect.is_some_and(|effect| effect.index() >= self.effects().len()) {
            return Err(Error::stale("effect"));
        }
        self.edit_entry(key, Some(effect.map(|effect| effect.index() as u32)));
        Ok(())
    }

    /// Undoes [`World::set_effect`].
    ///
    /// # Errors
    ///
    /// If the world has no such surface or impact.
    pub fn reset_effect(&mut self, surface: SurfaceId, impact: ImpactId) -> Result<(), Error> {
        self.edit_entry(self.entry_key(surface, impact)?, None);
        Ok(())
    }

    /// Whether a condition is on. All are off at first.
    pub fn is_on(&self, condition: ConditionId) -> bool {
        self.conditions.get(condition.index()).is_some_and(|&on| on)
    }

    /// Switches a condition. That rewrites the palette. While any is on, each hit also reads whether its collider is sheltered.
    ///
    /// # Errors
    ///
    /// If the world has no such condition.
    pub fn set_condition(&mut self, condition: ConditionId, on: bool) -> Result<(), Error> {
        let state = self.conditions.get_mut(condition.index()).ok_or_else(|| Error::stale("condition"))?;
        if std::mem::replace(state, on) != on {
            self.rebuild_palettes();
        }
        Ok(())
    }

    fn entry_key(&self, surface: SurfaceId, impact: ImpactId) -> Result<(u32, u32), Error> {
        if impact.index() >= self.impacts().len() {
            return Err(Error::stale("impact"));
        }
        Ok((self.known(surface)?.0.into(), impact.index() as u32))
    }

    /// `None` brings back the entry as it was written.
    fn edit_entry(&mut self, key: (u32, u32), entry: Option<Option<u32>>) {
        let responses = Arc::make_mut(&mut self.responses);
        responses.edits.entries.remove(&key);
        responses.edits.entries.extend(entry.map(|effect| (key, effect)));
        responses.update_rows(&self.catalog, |impact| impact == key.1 as usize);
    }
}
