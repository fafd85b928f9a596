//! Where an effect comes from. Hits read a table with all inheritance worked out; here the entries are walked one by one.

use std::iter::successors;

use rustc_hash::FxHashSet;

use super::ConfigLine;
use crate::{EffectId, ImpactId, SurfaceId, World};

/// One look for the entry `on.IMPACT` of a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectStep<'a> {
    /// 1 from the hit's surface and impact, 2 from the fallback surface, and 3 from that and the fallback impact.
    pub round: u8,
    /// Whose entry it is.
    pub surface: SurfaceId,
    /// The entry's key.
    pub impact: ImpactId,
    /// Whether the entry is there, which ends the search.
    pub found: bool,
    /// Its effect. An entry without one is `false`.
    pub effect: Option<EffectId>,
    /// Where it was written, unless it was set at run time.
    pub line: Option<ConfigLine<'a>>,
}

impl World {
    /// No entry is looked for twice.
    pub(super) fn effect_search(&self, surface: SurfaceId, impact: ImpactId) -> Vec<EffectStep<'_>> {
        let (mut steps, mut seen, fallback) = (Vec::new(), FxHashSet::default(), self.fallback_surface());
        if self.surface_info(surface).is_silent() {
            return steps;
        }
        let above = |impact: &ImpactId| self.catalog.impacts.items[impact.index()].parent;
        let starts = [(surface, Some(impact)), (fallback, Some(impact)), (fallback, self.fallback_impact())];
        for (round, (surface, impact)) in (1..).zip(starts) {
            for impact in successors(impact, |impact| Some(ImpactId::at(above(impact)? as usize))) {
                let family = successors(Some(surface), |&surface| self.surface_info(surface).parent());
                for surface in family.filter(|&surface| seen.insert((surface, impact))) {
                    let step = self.look_up(round, surface, impact);
                    steps.push(step);
                    if step.found {
                        return steps;
                    }
                }
            }
        }
        steps
    }

    fn look_up(&self, round: u8, surface: SurfaceId, impact: ImpactId) -> EffectStep<'_> {
        let (surfaces, key) = (&self.catalog.surfaces, impact.index() as u32);
        let edited = self.responses.edits.entries.get(&(surface.0.into(), key)).map(|&effect| (effect, None));
        let entry = edited.or_else(|| {
            let on = surfaces.items[surface.index()].on.iter().find(|on| on.impact == key)?;
            Some((on.effect, self.line_in(surfaces.homes[surface.index()], on.line)))
        });
        let (effect, line) = entry.unwrap_or_default();
        let effect = effect.map(|effect| EffectId::at(effect as usize));
        EffectStep { round, surface, impact, found: entry.is_some(), effect, line }
    }
}
