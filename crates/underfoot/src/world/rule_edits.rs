//! Edits that change what happens on a surface: its friction, its grip, its effects, and the conditions.

use std::sync::Arc;

use underfoot_format::rules::MAX_FACTOR;

use super::World;
use crate::{ConditionId, EffectId, Error, ImpactId, SurfaceId};

/// It lets −0 through, which is stored as 0 so that equal edits have equal bits.
pub(super) fn check_factor(what: &str, factor: Option<f32>) -> Result<(), Error> {
    match factor.filter(|value| !(0.0..=MAX_FACTOR).contains(value)) {
        Some(value) => Err(Error::invalid(format!("a {what} is from 0 to {MAX_FACTOR}, not {value}"))),
        None => Ok(()),
    }
}

pub(super) fn check_amount(amount: f32) -> Result<(), Error> {
    match amount {
        0.0..=1.0 => Ok(()),
        _ => Err(Error::invalid(format!("a condition's amount is from 0 to 1, not {amount}"))),
    }
}

impl World {
    /// Sets a surface's friction, and that of the surfaces that inherit it. `None` brings back the configuration's.
    ///
    /// # Errors
    ///
    /// If the friction is not from 0 to 1e9, or the world has no such surface.
    pub fn set_friction(&mut self, surface: SurfaceId, friction: impl Into<Option<f32>>) -> Result<(), Error> {
        let surface = u32::from(self.rules.known(surface)?.0);
        let friction = friction.into();
        check_factor("friction", friction)?;
        let responses = Arc::make_mut(&mut self.rules.responses);
        match friction {
            Some(value) => responses.edits.frictions.insert(surface, value.abs()),
            None => responses.edits.frictions.remove(&surface),
        };
        responses.update_frictions(&self.rules.catalog);
        self.note_edit();
        Ok(())
    }

    /// Sets a surface's `grip` for an impact, which their descendants inherit. `None` brings back the configuration's.
    ///
    /// # Errors
    ///
    /// If the grip is not from 0 to 1e9, or the world has no such surface or impact.
    pub fn set_grip(
        &mut self,
        surface: SurfaceId,
        impact: ImpactId,
        grip: impl Into<Option<f32>>,
    ) -> Result<(), Error> {
        let key = self.entry_key(surface, impact)?;
        let grip = grip.into();
        check_factor("grip", grip)?;
        let responses = Arc::make_mut(&mut self.rules.responses);
        match grip {
            Some(value) => responses.edits.grips.insert(key, value.abs()),
            None => responses.edits.grips.remove(&key),
        };
        responses.update_rows(&self.rules.catalog, |edited| edited == impact.index());
        self.note_edit();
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
        let key = self.entry_key(surface, impact)?;
        let effect = effect.into();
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

    /// Whether a condition's amount is over 0. All are off at first.
    pub fn is_on(&self, condition: ConditionId) -> bool {
        self.condition_amount(condition) > 0.0
    }

    /// A condition's amount, from 0 to 1.
    pub fn condition_amount(&self, condition: ConditionId) -> f32 {
        self.rules.conditions.amount(condition)
    }

    /// Switches a condition: on is an amount of 1, and off of 0. That rewrites the palette. While any is on, each hit also
    /// finds whether it is sheltered.
    ///
    /// # Errors
    ///
    /// If the world has no such condition.
    pub fn set_condition(&mut self, condition: ConditionId, on: bool) -> Result<(), Error> {
        self.set_condition_amount(condition, if on { 1.0 } else { 0.0 })
    }

    /// Sets how much there is of a condition. Frictions and blends move evenly with it, and surfaces are swapped from 0.5.
    /// A step from one amount between 0 and 1 to another rewrites no palette, so a game may take one every frame.
    ///
    /// # Errors
    ///
    /// If the amount is not from 0 to 1, or the world has no such condition.
    pub fn set_condition_amount(&mut self, condition: ConditionId, amount: f32) -> Result<(), Error> {
        check_amount(amount)?;
        self.set_amounts(&[(condition, amount)])
    }

    pub(super) fn set_amounts(&mut self, amounts: &[(ConditionId, f32)]) -> Result<(), Error> {
        let was_partial = self.rules.conditions.any_is_partial();
        if self.rules.set_amounts(amounts)? {
            if !(was_partial && self.rules.conditions.any_is_partial()) {
                self.rebuild_palettes();
            }
            self.note_edit();
        }
        Ok(())
    }

    fn entry_key(&self, surface: SurfaceId, impact: ImpactId) -> Result<(u32, u32), Error> {
        if impact.index() >= self.impacts().len() {
            return Err(Error::stale("impact"));
        }
        Ok((self.rules.known(surface)?.0.into(), impact.index() as u32))
    }

    /// `None` brings back the entry as it was written.
    fn edit_entry(&mut self, key: (u32, u32), entry: Option<Option<u32>>) {
        let responses = Arc::make_mut(&mut self.rules.responses);
        match entry {
            Some(effect) => responses.edits.entries.insert(key, effect),
            None => responses.edits.entries.remove(&key),
        };
        responses.update_rows(&self.rules.catalog, |impact| impact == key.1 as usize);
        self.note_edit();
    }
}
