//! What each impact does on each surface, with all inheritance worked out: the dense table that hits read.

use std::iter::{repeat_n, successors};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use underfoot_format::rules::parents_first;

use super::catalog::Catalog;
use super::{EffectInfo, Properties, SurfaceInfo};
use crate::{EffectId, ImpactId, SurfaceId};

/// What one impact does on one surface.
#[derive(Clone, Copy, Default)]
pub(crate) struct Response {
    pub friction: f32,
    /// The effect's bits, and the three below.
    effect: u32,
}

impl Response {
    /// The hit had no impact, or the search for its effect went on to the fallback surface.
    const BORROWED: u32 = 1 << 31;
    /// The search ended at `false`.
    const BLOCKED: u32 = 1 << 30;
    /// The surface has an entry for this very impact.
    const OWN: u32 = 1 << 29;

    #[inline(always)]
    pub fn effect(self) -> Option<EffectId> {
        EffectId::from_bits(self.effect & !(Self::BORROWED | Self::BLOCKED | Self::OWN))
    }

    pub fn is_own(self) -> bool {
        self.effect & Self::OWN != 0
    }

    pub fn is_blocked(self) -> bool {
        self.effect & Self::BLOCKED != 0
    }

    #[inline(always)]
    pub fn is_borrowed(self) -> bool {
        self.effect & Self::BORROWED != 0
    }
}

/// A [`Response`] without the surface's own friction, so that an edit to that leaves the table alone.
#[derive(Clone, Copy)]
struct Cell {
    grip: f32,
    effect: u32,
}

/// What was set at run time. It lasts through loads and reloads.
#[derive(Clone, Default)]
pub(crate) struct Edits {
    /// Surface to friction.
    pub frictions: FxHashMap<u32, f32>,
    /// Surface and impact to grip.
    pub grips: FxHashMap<(u32, u32), f32>,
    /// Surface and impact to effect, or to none.
    pub entries: FxHashMap<(u32, u32), Option<u32>>,
}

/// A clone shares the effects and the table.
#[derive(Clone, Default)]
pub(crate) struct Responses {
    pub surfaces: Vec<SurfaceInfo>,
    pub effects: Arc<[EffectInfo]>,
    pub impact_properties: Arc<[Properties]>,
    pub edits: Edits,
    frictions: Vec<f32>,
    rolling_resistances: Vec<f32>,
    /// A row of surfaces for hits with no impact, then one for each impact.
    table: Arc<[Cell]>,
    /// For each impact, the effect on a surface whose own search finds none.
    borrowed: Vec<u32>,
}

impl Responses {
    pub fn derive(catalog: &Catalog, edits: Edits) -> Self {
        let surfaces = SurfaceInfo::derive(catalog);
        let impacts = catalog.impacts.items.len();
        let mut this = Self {
            effects: EffectInfo::derive(catalog).into(),
            impact_properties: Properties::of_impacts(catalog).into(),
            edits,
            frictions: Vec::new(),
            rolling_resistances: surfaces.iter().map(SurfaceInfo::rolling_resistance).collect(),
            table: repeat_n(Cell { grip: 1.0, effect: Response::BORROWED }, surfaces.len() * (impacts + 1)).collect(),
            borrowed: vec![0; impacts],
            surfaces,
        };
        this.update_frictions(catalog);
        this.update_rows(catalog, |_| true);
        this
    }

    /// Follows an edit to a friction, in time proportional to the surfaces.
    pub fn update_frictions(&mut self, catalog: &Catalog) {
        let written = &catalog.surfaces.items;
        self.frictions.resize(written.len(), 1.0);
        for index in parents_first(written, |surface| surface.parent) {
            let inherited = written[index].parent.map_or(1.0, |parent| self.frictions[parent as usize]);
            let own = self.edits.frictions.get(&(index as u32)).copied().or(written[index].friction);
            self.frictions[index] = own.unwrap_or(inherited);
            self.surfaces[index].friction = self.frictions[index];
        }
    }

    /// Follows edits to the entries and grips for some impacts. It rewrites their rows, their descendants', and the rows whose
    /// effect from the fallback surface has changed.
    pub fn update_rows(&mut self, catalog: &Catalog, is_edited: impl Fn(usize) -> bool) {
        let surfaces = &catalog.surfaces.items;
        let impacts = &catalog.impacts.items;
        let borrowed = self.search_fallback(catalog);
        let mut order = parents_first(impacts, |impact| impact.parent);
        let mut stale = vec![false; impacts.len()];
        order.retain(|&at| {
            let above = impacts[at].parent.is_some_and(|parent| stale[parent as usize]);
            stale[at] = above || is_edited(at) || borrowed[at] != self.borrowed[at];
            stale[at]
        });
        self.borrowed = borrowed;

        let mut entries = vec![Vec::new(); impacts.len()];
        let mut grips = vec![Vec::new(); impacts.len()];
        for (surface, impact, effect) in self.entries(catalog).filter(|entry| stale[entry.1]) {
            entries[impact].push((surface, effect));
        }
        for (surface, written) in surfaces.iter().enumerate() {
            let wanted = written.grip.iter().filter(|grip| stale[grip.0 as usize]);
            wanted.for_each(|&(impact, grip)| grips[impact as usize].push((surface, grip)));
        }
        for (&(surface, impact), &grip) in &self.edits.grips {
            grips[impact as usize].push((surface as usize, grip));
        }

        let width = surfaces.len();
        let table = Arc::make_mut(&mut self.table);
        let links = parents_first(surfaces, |surface| surface.parent).into_iter();
        let links: Vec<_> = links.filter_map(|child| Some((child, surfaces[child].parent? as usize))).collect();
        let silent: Vec<bool> = self.surfaces.iter().map(SurfaceInfo::is_silent).collect();
        for impact in order {
            let effects = spread(&entries[impact], width, &links);
            let grips = spread(&grips[impact], width, &links);
            let row = (impact + 1) * width;
            let parent = impacts[impact].parent.map(|at| (at as usize + 1) * width);
            for at in 0..width {
                let above = parent.map(|parent| table[parent + at]);
                let inherited = above.map(|cell| cell.effect).filter(|effect| effect & Response::BORROWED == 0);
                let effect = effects[at].or(inherited).unwrap_or(self.borrowed[impact]) & !Response::OWN;
                let grip = grips[at].or(above.map(|cell| cell.grip)).unwrap_or(1.0);
                table[row + at] = Cell { grip, effect: if silent[at] { 0 } else { effect } };
            }
            entries[impact].iter().for_each(|&(at, _)| table[row + at].effect |= Response::OWN);
        }
        if let Some(row) = catalog.fallback.impact.map(|impact| (impact as usize + 1) * width) {
            table.copy_within(row..row + width, 0);
            table[..width].iter_mut().for_each(|cell| cell.effect |= Response::BORROWED);
        }
    }

    /// Each entry's surface, impact and effect's bits. Those set at run time come last.
    fn entries(&self, catalog: &Catalog) -> impl Iterator<Item = (usize, usize, u32)> {
        let written = catalog.surfaces.items.iter().zip(0..);
        let written = written.flat_map(|(surface, at)| surface.on.iter().map(move |on| ((at, on.impact), on.effect)));
        let all = written.chain(self.edits.entries.iter().map(|(&key, &effect)| (key, effect)));
        all.map(|((surface, impact), effect)| {
            let bits = effect.map_or(Response::BLOCKED, |index| EffectId::at(index as usize).to_bits());
            (surface as usize, impact as usize, bits)
        })
    }

    /// For each impact, what the search from the fallback surface finds: for that impact, else for the fallback one.
    fn search_fallback(&self, catalog: &Catalog) -> Vec<u32> {
        let surfaces = &catalog.surfaces.items;
        let impacts = &catalog.impacts.items;
        let mut steps_up = vec![None; surfaces.len()];
        let family = successors(Some(catalog.fallback.surface), |&at| surfaces[at as usize].parent);
        family.enumerate().for_each(|(steps, at)| steps_up[at as usize] = Some(steps));

        let mut found: Vec<Option<(usize, u32)>> = vec![None; impacts.len()];
        for (surface, impact, effect) in self.entries(catalog) {
            let is_nearest = |&steps: &usize| found[impact].is_none_or(|(least, _)| steps <= least);
            if let Some(steps) = steps_up[surface].filter(is_nearest) {
                found[impact] = Some((steps, effect));
            }
        }
        for at in parents_first(impacts, |impact| impact.parent) {
            found[at] = found[at].or_else(|| found[impacts[at].parent? as usize]);
        }
        let last = catalog.fallback.impact.and_then(|impact| found[impact as usize]);
        found.iter().map(|found| found.or(last).map_or(0, |(_, effect)| effect) | Response::BORROWED).collect()
    }

    /// An impact that the world does not know counts as none.
    #[inline(always)]
    pub fn of(&self, surface: SurfaceId, impact: Option<ImpactId>) -> Response {
        let row = usize::from(impact.map_or(0, ImpactId::to_bits));
        let row = if row > self.borrowed.len() { 0 } else { row };
        let friction = self.frictions.get(surface.index()).copied().unwrap_or_default();
        let cell = self.table.get(row * self.frictions.len() + surface.index());
        cell.map_or_else(Response::default, |cell| Response { friction: friction * cell.grip, effect: cell.effect })
    }

    #[inline(always)]
    pub fn rolling_resistance(&self, surface: SurfaceId) -> f32 {
        self.rolling_resistances.get(surface.index()).copied().unwrap_or_default()
    }
}

/// For each of `width` surfaces, the last value given for it, else its nearest ancestor's. `links` has each child with
/// its parent, parents first.
fn spread<T: Copy>(given: &[(usize, T)], width: usize, links: &[(usize, usize)]) -> Vec<Option<T>> {
    let mut row = vec![None; width];
    given.iter().for_each(|&(surface, value)| row[surface] = Some(value));
    if !given.is_empty() {
        links.iter().for_each(|&(child, parent)| row[child] = row[child].or(row[parent]));
    }
    row
}
