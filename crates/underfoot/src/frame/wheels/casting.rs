//! A frame of the wheels that cast: which of their casts are made, and what becomes of the wheels.

use glam::{DVec3, Vec3};

use super::loops::Motion;
use super::sample::Sample;
use super::sampling::{Accepted, Lookup};
use super::{Fleet, WheelCast, WheelContact};
use crate::frame::Loop;
use crate::frame::batch::Batch;
use crate::frame::given::direction;
use crate::{Hit, World};

impl Fleet {
    /// Adds to the batch the casts of the wheels that are due or have travelled far enough.
    pub(super) fn gather_casts(&mut self, world: &World, casts: &[WheelCast], batch: &mut Batch) {
        self.sampling.casts.clear();
        if casts.is_empty() {
            return;
        }
        for &wheel in &self.due {
            if let Some(row) = self.row(wheel) {
                self.states[row].is_due = true;
            }
        }
        for (index, given) in (0..).zip(casts) {
            let Some(row) = self.row(given.wheel) else { continue };
            if std::mem::replace(&mut self.states[row].is_given, true) {
                continue;
            }
            let slot = given.wheel.vehicle.index();
            let is_sampled = self.decide_sample(world, slot, row, given.cast.position(), self.states[row].is_due);
            let record = &self.records[slot];
            let fitted = record.fitted(&self.wheel_settings, row);
            let mut cast = given.cast.impact(fitted.tyre);
            if fitted.width > 0.0
                && let Some(axle) = direction(given.axle)
            {
                cast = cast.across(axle * fitted.width);
            }
            self.sampling.samples += usize::from(is_sampled);
            let lookup = if !is_sampled {
                Lookup::None
            } else if record.settings.blended || record.settings.crossfade || cast.width() != [0.0; 3] {
                Lookup::Blended(self.sampling.blended.push_cast(cast))
            } else {
                Lookup::Plain(batch.push_cast(cast))
            };
            self.sampling.casts.push(Accepted { row, index, lookup });
        }
    }

    /// Takes the answers to the casts that [`Fleet::gather_casts`] added.
    pub(super) fn apply_casts(&mut self, world: &World, casts: &[WheelCast], batch: &Batch, loops: &mut Vec<Loop>) {
        for accepted in 0..self.sampling.casts.len() {
            let Accepted { row, index, lookup } = self.sampling.casts[accepted];
            let given = &casts[index as usize];
            let before = self.states[row].surface();
            let sampled_before = self.states[row].sampled;
            self.states[row].is_given = false;
            let contact = self.take_cast(row, given, lookup, batch);
            let state = &self.states[row];
            let strengths = [given.roll, given.skid];
            let motion = Motion { wheel: given.wheel, position: given.cast.position(), strengths, sampled_before };
            if (state.is_grounded || state.has_details) && self.matters(row, &motion) {
                self.follow(world, row, motion, contact.as_ref(), loops);
            }
            if self.states[row].surface() != before {
                self.note_change(given.wheel.vehicle.index());
            }
        }
        loops.append(&mut self.stopped);
    }

    /// Takes the answer to a wheel's cast, if it was made, and gives the contact that it comes to.
    #[inline]
    fn take_cast(&mut self, row: usize, given: &WheelCast, lookup: Lookup, batch: &Batch) -> Option<WheelContact> {
        let (answers, cast) = match lookup {
            Lookup::None => return None,
            Lookup::Plain(cast) => (&batch.cast_answers, cast),
            Lookup::Blended(cast) | Lookup::Tread { cast, .. } => (&self.sampling.blended.cast_answers, cast),
        };
        let sample = Sample::at(answers, cast);
        let collider = answers.colliders()[cast as usize];
        let Some(met) = answers.contact(cast as usize) else {
            if sample.is_in_medium() {
                // It floats: the medium's loops run on, and it leaves no mark.
                self.states[row].is_grounded = false;
                self.running[row].trail = None;
                self.take_details(row, &sample);
            } else {
                self.lift_wheel(given.wheel, row);
            }
            return None;
        };
        self.take_sample(row, &sample);
        self.states[row].collider = collider;
        self.states[row].was_cast = true;
        self.contacts[row] = Some(met);
        let hit = Hit::at(met.point).on(collider).triangle(met.triangle);
        Some(WheelContact::new(given.wheel, hit).normal(met.normal).roll(given.roll).skid(given.skid))
    }

    /// Keeps the points that casts have met relative to the world's origin.
    pub(super) fn follow_origin(&mut self, world: &World) {
        let origin = DVec3::from(world.origin());
        let shift = std::mem::replace(&mut self.origin, origin) - origin;
        if shift != DVec3::ZERO {
            for contact in self.contacts.iter_mut().flatten() {
                contact.point = (Vec3::from(contact.point).as_dvec3() + shift).as_vec3().into();
            }
        }
    }
}
