//! A frame of the fleet: from contacts to hits, and from their answers to the wheels and their vehicles.

use glam::Vec3;

use super::loops::Motion;
use super::sample::{Sample, tread_of};
use super::{AHEAD, Fleet, WheelContact};
use crate::frame::batch::Batch;
use crate::frame::{Commands, Contacts, Loop, Wheel};
use crate::prefetch::{prefetch, prefetch_whole};
use crate::{Scratch, SurfaceId, Want, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Lookup {
    /// The wheel keeps its answer.
    None,
    /// Its row in the frame's batch.
    Plain(u32),
    /// Its row in the batch of blended wheels.
    Blended(u32),
    /// A contact's rows there: that of its hit, and that of the cast across its tread.
    Tread { hit: u32, cast: u32 },
}

/// A contact or a cast that counts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Accepted {
    /// Its wheel's.
    pub row: usize,
    /// Its index among the caller's.
    pub index: u32,
    pub lookup: Lookup,
}

/// Working memory.
#[derive(Debug)]
pub(super) struct Sampling {
    contacts: Vec<Accepted>,
    pub casts: Vec<Accepted>,
    /// How many wheels the frame samples.
    pub samples: usize,
    /// A batch of their own, since wanting blends costs every hit in one.
    pub blended: Box<Batch>,
    /// The slots of the vehicles whose dominant surface may have changed.
    changed: Vec<u32>,
    /// By surface. All 0 between vehicles.
    tally: Vec<u16>,
}

clone_in_place!(Sampling { samples; contacts, casts, blended, changed, tally });

impl Sampling {
    pub fn new() -> Self {
        Self {
            contacts: Vec::new(),
            casts: Vec::new(),
            samples: 0,
            blended: Batch::with(Want::ANSWERS | Want::BLENDS),
            changed: Vec::new(),
            tally: Vec::new(),
        }
    }
}

impl Fleet {
    /// Adds the wheels to sample to an empty batch, and lifts those that should have a contact or a cast and have neither.
    pub(in crate::frame) fn gather(&mut self, world: &World, given: &Contacts, batch: &mut Batch) {
        self.follow_origin(world);
        self.sampling.blended.clear();
        self.sampling.samples = 0;
        self.gather_contacts(world, given.wheels, given.every_wheel, batch);
        self.gather_casts(world, given.wheel_casts, batch);

        if given.every_wheel {
            for slot in 0..self.records.len() {
                let Some(vehicle) = self.slots.handle_at(slot).map(super::Vehicle) else { continue };
                for (index, row) in (0..).zip(self.records[slot].rows()) {
                    self.lift_if_no_contact(vehicle.wheel(index), row);
                }
            }
        } else {
            for index in 0..self.due.len() {
                let wheel = self.due[index];
                if let Some(row) = self.row(wheel) {
                    self.lift_if_no_contact(wheel, row);
                }
            }
        }
        self.plan_travel(world.units_per_metre());
        self.due.clear();
        self.due_in_turn.clear();
    }

    fn gather_contacts(&mut self, world: &World, contacts: &[WheelContact], every_wheel: bool, batch: &mut Batch) {
        self.sampling.contacts.clear();
        if every_wheel {
            for &wheel in &self.due_in_turn {
                if let Some(row) = self.row(wheel) {
                    self.states[row].is_due = true;
                }
            }
        }
        for (index, contact) in (0..).zip(contacts) {
            if let Some(later) = contacts.get(index as usize + AHEAD).and_then(|contact| self.row(contact.wheel)) {
                prefetch(&self.states, later, 0);
            }
            let Some(row) = self.row(contact.wheel) else { continue };
            let state = &mut self.states[row];
            if std::mem::replace(&mut state.is_given, true) {
                continue;
            }
            let is_current =
                every_wheel && !state.is_due && state.is_grounded && state.collider == contact.hit.collider();
            let slot = contact.wheel.vehicle.index();
            let is_sampled = self.decide_sample(world, slot, row, contact.hit.position(), !is_current);
            let record = &self.records[slot];
            let fitted = record.fitted(&self.wheel_settings, row);
            let hit = contact.hit.impact(fitted.tyre);
            self.sampling.samples += usize::from(is_sampled);
            let lookup = if !is_sampled {
                Lookup::None
            } else if let Some(tread) = tread_of(world, contact, fitted.width) {
                let blended = &mut self.sampling.blended;
                Lookup::Tread { hit: blended.push_hit(hit), cast: blended.push_cast(tread.impact(fitted.tyre)) }
            } else if record.settings.blended || record.settings.crossfade {
                Lookup::Blended(self.sampling.blended.push_hit(hit))
            } else {
                Lookup::Plain(batch.push_hit(hit))
            };
            self.sampling.contacts.push(Accepted { row, index, lookup });
        }
    }

    /// Whether to sample a wheel at this position: if it is due, or has travelled far enough. Its travel then starts here.
    #[inline]
    pub(super) fn decide_sample(
        &mut self,
        world: &World,
        slot: usize,
        row: usize,
        position: [f32; 3],
        is_due: bool,
    ) -> bool {
        let Some(distance) = self.records[slot].settings.sampling_distance(world.units_per_metre()) else {
            return is_due;
        };
        let position = self.origin + Vec3::from(position).as_dvec3();
        let is_sampled = is_due || self.travel.has_gone(row, position, distance);
        if is_sampled {
            self.travel.note_sample(slot, row, position, self.now, distance);
        }
        is_sampled
    }

    fn plan_travel(&mut self, units_per_metre: f32) {
        while let Some(slot) = self.travel.pop_checked() {
            let record = &self.records[slot];
            if let Some(distance) = record.settings.sampling_distance(units_per_metre) {
                self.schedule.visit_from(slot, self.travel.plan(slot, record.rows(), self.now, distance));
            }
        }
    }

    /// Takes a wheel that has had no contact or cast off the ground.
    #[inline]
    fn lift_if_no_contact(&mut self, wheel: Wheel, row: usize) {
        let state = &mut self.states[row];
        state.is_due = false;
        if state.is_given {
            return;
        }
        let slot = wheel.vehicle.index();
        if state.is_grounded || state.has_details || state.has_loops {
            self.lift_wheel(wheel, row);
            self.note_change(slot);
        }
        if self.records[slot].settings.is_sampled_by_distance() {
            self.travel.note_check(slot, row, self.now);
        }
    }

    #[inline]
    pub(super) fn note_change(&mut self, slot: usize) {
        if !self.records[slot].is_changed {
            self.records[slot].is_changed = true;
            self.sampling.changed.push(slot as u32);
        }
    }

    /// Takes the batch's answers, of which the first are to the hits and casts that [`Fleet::gather`] added.
    pub(in crate::frame) fn apply(
        &mut self,
        world: &World,
        mut scratch: Option<&mut Scratch>,
        given: &Contacts,
        batch: &Batch,
        waits_for_voices: bool,
        commands: &mut Commands,
    ) {
        self.waits_for_voices = waits_for_voices;
        commands.loops.append(&mut self.stopped);
        self.sampling.blended.answer(world, scratch.as_deref_mut());
        self.apply_contacts(world, given.wheels, batch, &mut commands.loops);
        self.apply_casts(world, given.wheel_casts, batch, &mut commands.loops);
        self.draw_marks(world, scratch, commands);
        self.find_dominant_surfaces();
    }

    fn apply_contacts(&mut self, world: &World, contacts: &[WheelContact], batch: &Batch, loops: &mut Vec<Loop>) {
        for accepted in 0..self.sampling.contacts.len() {
            if let Some(later) = self.sampling.contacts.get(accepted + AHEAD) {
                // Its neighbours too, which finding the dominant surface reads.
                for row in [later.row.saturating_sub(2), later.row, later.row + 2] {
                    prefetch(&self.states, row, 0);
                }
                prefetch_whole(&self.records, contacts[later.index as usize].wheel.vehicle.index());
            }
            let Accepted { row, index, lookup } = self.sampling.contacts[accepted];
            let contact = &contacts[index as usize];
            let before = self.states[row].surface();
            let sampled_before = self.states[row].sampled;
            self.states[row].is_given = false;
            let blended = &self.sampling.blended;
            let sample = match lookup {
                Lookup::None => None,
                Lookup::Plain(hit) => Some(Sample::at(&batch.hit_answers, hit)),
                Lookup::Blended(hit) => Some(Sample::at(&blended.hit_answers, hit)),
                Lookup::Tread { hit, cast } => {
                    Some(Sample::at(&blended.hit_answers, hit).widened(&blended.cast_answers, cast))
                }
            };
            if let Some(sample) = sample {
                self.take_sample(row, &sample);
                self.states[row].collider = contact.hit.collider();
                self.states[row].was_cast = false;
            }
            let strengths = [contact.roll, contact.skid];
            let motion = Motion { wheel: contact.wheel, position: contact.hit.position(), strengths, sampled_before };
            if self.matters(row, &motion) {
                self.follow(world, row, motion, Some(contact), loops);
            }
            if self.states[row].surface() != before {
                self.note_change(contact.wheel.vehicle.index());
            }
        }
    }

    fn find_dominant_surfaces(&mut self) {
        let tally = &mut self.sampling.tally;
        for slot in self.sampling.changed.drain(..) {
            let record = &mut self.records[slot as usize];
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
            record.surface = best.1;
            record.is_changed = false;
        }
    }
}
