//! The amounts of conditions, and the swaps of surfaces that follow.

use std::sync::Arc;

use underfoot_format::rules::{Condition, parents_first};

use super::Catalog;
use crate::{ConditionId, Error, SurfaceId};

/// The amount from which a condition swaps surfaces, and holds for variants.
pub(crate) const HALFWAY: f32 = 0.5;

/// What a condition does to one surface.
#[derive(Clone, Copy)]
pub(crate) struct Swap {
    pub condition: ConditionId,
    pub to: SurfaceId,
    /// Over 0.
    pub amount: f32,
}

#[derive(Clone, Default)]
pub(crate) struct Conditions {
    /// By condition, as they were set.
    amounts: Vec<f32>,
    /// The same, with 0 for those that no pack defines any more.
    effective_amounts: Vec<f32>,
    /// By surface. Empty if no condition is on.
    swaps: Arc<[Option<Swap>]>,
    any_is_partial: bool,
}

impl Conditions {
    pub fn amount(&self, condition: ConditionId) -> f32 {
        self.amounts.get(condition.index()).copied().unwrap_or(0.0)
    }

    pub(super) fn effective_amount(&self, condition: ConditionId) -> f32 {
        self.effective_amounts[condition.index()]
    }

    #[inline]
    pub fn any_is_on(&self) -> bool {
        !self.swaps.is_empty()
    }

    /// Whether some surface is only partly another. Palettes then leave all conditions to a later stage.
    #[inline]
    pub fn any_is_partial(&self) -> bool {
        self.any_is_partial
    }

    /// Of the conditions that are on and list a surface, that with the greatest amount. None reaches a sheltered hit.
    #[inline]
    pub fn swap_of(&self, surface: SurfaceId, sheltered: bool) -> Option<Swap> {
        if sheltered { None } else { *self.swaps.get(surface.index())? }
    }

    /// The surface that `surface` answers as.
    #[inline]
    pub fn apply(&self, surface: SurfaceId, sheltered: bool) -> SurfaceId {
        self.swap_of(surface, sheltered).filter(|swap| swap.amount >= HALFWAY).map_or(surface, |swap| swap.to)
    }

    /// What a palette holds for `surface`.
    #[inline]
    pub fn in_palette(&self, surface: SurfaceId, sheltered: bool) -> SurfaceId {
        if self.any_is_partial { surface } else { self.apply(surface, sheltered) }
    }

    /// Gives whether that changed anything.
    pub(super) fn set(&mut self, condition: ConditionId, amount: f32) -> Result<bool, Error> {
        let state = self.amounts.get_mut(condition.index()).ok_or_else(|| Error::stale("condition"))?;
        Ok(std::mem::replace(state, amount) != amount)
    }

    /// Works out the swaps again.
    pub(super) fn update(&mut self, catalog: &Catalog) {
        self.amounts.resize(catalog.conditions.items.len(), 0.0);
        self.effective_amounts = vec![0.0; self.amounts.len()];
        let mut swaps: Vec<Option<Swap>> = Vec::new();
        for index in catalog.priority.iter().map(|&index| index as usize).filter(|&index| self.amounts[index] > 0.0) {
            let amount = self.amounts[index];
            self.effective_amounts[index] = amount;
            swaps.resize(catalog.surfaces.items.len(), None);
            for (from, to) in catalog.swaps_of(&catalog.conditions.items[index]) {
                if swaps[from as usize].is_none_or(|earlier| amount > earlier.amount) {
                    swaps[from as usize] =
                        Some(Swap { condition: ConditionId::at(index), to: SurfaceId(to as u16), amount });
                }
            }
        }
        self.any_is_partial = swaps.iter().flatten().any(|swap| swap.amount < 1.0);
        self.swaps = swaps.into();
    }
}

impl Catalog {
    /// Each surface that a condition lists, by its own entry or else its nearest ancestor's `name/*`, and what it becomes.
    pub fn swaps_of(&self, condition: &Condition) -> Vec<(u32, u32)> {
        if condition.family_swaps.is_empty() {
            return condition.swaps.clone();
        }
        let surfaces = &self.surfaces.items;
        let mut swapped = vec![None; surfaces.len()];
        condition.family_swaps.iter().for_each(|&(from, to)| swapped[from as usize] = Some(to));
        for at in parents_first(surfaces, |surface| surface.parent) {
            swapped[at] = swapped[at].or_else(|| swapped[surfaces[at].parent? as usize]);
        }
        condition.swaps.iter().for_each(|&(from, to)| swapped[from as usize] = Some(to));
        (0..).zip(swapped).filter_map(|(from, to)| Some((from, to?))).collect()
    }
}
