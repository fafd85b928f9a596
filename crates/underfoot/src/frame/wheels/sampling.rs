//! A frame of the fleet: from contacts to hits, and from their answers to the wheels and their vehicles.

use super::{AHEAD, Fleet, WheelContact};
use crate::frame::effects::takes_marks;
use crate::frame::{Commands, Wheel};
use crate::prefetch::{prefetch, prefetch_whole};
use crate::{Answers, Hits, SurfaceId, Want, World};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lookup {
    /// The wheel keeps its answer.
    None,
    Plain,
    Blended,
}

/// A contact that counts.
#[derive(Clone, Copy, Debug)]
struct Touch {
    row: usize,
    /// Its place among the caller's.
    contact: u32,
    lookup: Lookup,
}

/// Working memory.
#[derive(Clone, Debug)]
pub(super) struct Batch {
    touches: Vec<Touch>,
    plain: usize,
    /// A batch of their own, since wanting blends costs every hit in one.
    blended_hits: Hits,
    blended_answers: Answers,
    /// The places of the vehicles whose dominant surface may have changed.
    changed: Vec<u32>,
    /// By surface. All 0 between vehicles.
    tally: Vec<u16>,
}

impl Batch {
    pub fn new() -> Self {
        Self {
            touches: Vec::new(),
            plain: 0,
            blended_hits: Hits::new(),
            blended_answers: Answers::with(Want::SOURCES | Want::DECALS | Want::BLENDS),
            changed: Vec::new(),
            tally: Vec::new(),
        }
    }

    pub fn samples(&self) -> usize {
        self.plain + self.blended_hits.len()
    }
}

impl Fleet {
    /// Adds the wheels to sample to an empty batch, and lifts those that should have a contact and have none.
    pub(in crate::frame) fn gather(&mut self, contacts: &[WheelContact], every_wheel: bool, hits: &mut Hits) {
        self.batch.touches.clear();
        self.batch.blended_hits.clear();
        if every_wheel {
            for &wheel in &self.due {
                self.row(wheel).into_iter().for_each(|row| self.states[row].is_due = true);
            }
        }
        for (index, contact) in (0..).zip(contacts) {
            if let Some(later) = contacts.get(index as usize + AHEAD).and_then(|contact| self.row(contact.wheel)) {
                prefetch(&self.states, later, 0);
            }
            let Some(row) = self.row(contact.wheel) else { continue };
            let (state, settings) = (&mut self.states[row], &self.records[contact.wheel.vehicle.index()].settings);
            if std::mem::replace(&mut state.is_touched, true) {
                continue;
            }
            let is_current =
                every_wheel && !state.is_due && state.is_grounded && state.collider == contact.hit.collider();
            // Friction can be had from the surface, but whether decals are allowed depends on the impact that leaves them.
            let hit = contact.hit.impact(settings.skid.or(settings.tyre));
            let lookup = if is_current {
                Lookup::None
            } else if settings.blended {
                self.batch.blended_hits.push(hit);
                Lookup::Blended
            } else {
                hits.push(hit);
                Lookup::Plain
            };
            self.batch.touches.push(Touch { row, contact: index, lookup });
        }
        self.batch.plain = hits.len();

        if every_wheel {
            for place in 0..self.records.len() {
                let Some(vehicle) = self.places.holder(place).map(super::Vehicle) else { continue };
                (0..).zip(self.records[place].rows()).for_each(|(index, row)| self.expect(vehicle.wheel(index), row));
            }
        } else {
            for index in 0..self.due.len() {
                let wheel = self.due[index];
                self.row(wheel).into_iter().for_each(|row| self.expect(wheel, row));
            }
        }
        self.due.clear();
    }

    /// Takes a wheel that has had no contact off the ground.
    #[inline]
    fn expect(&mut self, wheel: Wheel, row: usize) {
        let state = &mut self.states[row];
        state.is_due = false;
        if state.is_grounded && !state.is_touched {
            self.lift_wheel(wheel, row);
            self.note_change(wheel.vehicle.index());
        }
    }

    #[inline]
    fn note_change(&mut self, place: usize) {
        if !std::mem::replace(&mut self.records[place].is_changed, true) {
            self.batch.changed.push(place as u32);
        }
    }

    /// Takes the answers, of which the first are to the hits that [`Fleet::gather`] added.
    pub(in crate::frame) fn apply(
        &mut self,
        world: &World,
        contacts: &[WheelContact],
        answers: &Answers,
        commands: &mut Commands,
    ) {
        commands.loops.append(&mut self.stopped);
        world.resolve(&self.batch.blended_hits, &mut self.batch.blended_answers);
        let (mut plain, mut blended) = (0, 0);
        for index in 0..self.batch.touches.len() {
            if let Some(later) = self.batch.touches.get(index + AHEAD) {
                // Its neighbours too, which finding the dominant surface reads.
                [later.row.saturating_sub(2), later.row, later.row + 2]
                    .into_iter()
                    .for_each(|row| prefetch(&self.states, row, 0));
                prefetch_whole(&self.records, contacts[later.contact as usize].wheel.vehicle.index());
            }
            let Touch { row, contact, lookup } = self.batch.touches[index];
            let contact = &contacts[contact as usize];
            let place = contact.wheel.vehicle.index();
            let (state, settings) = (&mut self.states[row], &self.records[place].settings);
            let before = state.surface();
            state.is_touched = false;
            if lookup != Lookup::None {
                let (answers, next) = if lookup == Lookup::Plain {
                    (answers, &mut plain)
                } else {
                    (&self.batch.blended_answers, &mut blended)
                };
                let at = std::mem::replace(next, *next + 1);
                let of = |surface| {
                    [world.friction(surface, settings.tyre), world.surface_info(surface).rolling_resistance()]
                };
                state.surface = answers.surfaces()[at];
                [state.friction, state.rolling_resistance] = match answers.blends().get(at) {
                    None => of(state.surface),
                    Some(blend) => blend.iter().fold([0.0; 2], |sum, (surface, weight)| {
                        let own = of(surface);
                        [sum[0] + own[0] * weight, sum[1] + own[1] * weight]
                    }),
                };
                state.takes_marks = takes_marks(answers.decals()[at], answers.sources()[at]);
                (state.sampled, state.collider, state.is_grounded) = (self.now, contact.hit.collider(), true);
            }
            if state.is_busy || contact.roll > 0.0 || contact.skid > 0.0 {
                state.is_busy = self.running[row].follow(world, self.random, settings, state, contact, commands);
            }
            if state.surface() != before {
                self.note_change(place);
            }
        }
        self.find_dominant_surfaces();
    }

    fn find_dominant_surfaces(&mut self) {
        let tally = &mut self.batch.tally;
        for place in self.batch.changed.drain(..) {
            let record = &mut self.records[place as usize];
            let surfaces = || self.states[record.rows()].iter().filter_map(|state| state.surface());
            for surface in surfaces() {
                if surface.index() >= tally.len() {
                    tally.resize(surface.index() + 1, 0);
                }
                tally[surface.index()] += 1;
            }
            // The score's lowest bit breaks a tie for the surface that was dominant; else the first wheel's wins.
            let mut best: (u32, Option<SurfaceId>) = (0, None);
            for surface in surfaces() {
                let count = std::mem::take(&mut tally[surface.index()]);
                let score = u32::from(count) << 1 | u32::from(Some(surface) == record.surface);
                best = std::hint::select_unpredictable(score > best.0, (score, Some(surface)), best);
            }
            (record.surface, record.is_changed) = (best.1, false);
        }
    }
}
