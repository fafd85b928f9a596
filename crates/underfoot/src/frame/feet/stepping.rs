//! A frame of the crowd: from contacts, through the queue, to hits, and from their answers to effects.

use glam::{DVec3, Vec3};

use super::{Crowd, FootContact, Skip, Step};
use crate::frame::clock::{Time, nanoseconds};
use crate::frame::effects::{Blow, Outcome, Stage, amount};
use crate::frame::{Foot, Who};
use crate::prefetch::prefetch_whole;
use crate::{Answer, Hits, World};

/// How many steps ahead a walker is fetched. Playing a step takes tens of nanoseconds, and a miss to memory over a hundred.
const AHEAD: usize = 8;

/// A step that has passed every test.
#[derive(Clone, Copy, Debug)]
pub(super) struct Queued {
    contact: FootContact,
    /// When its contact came, and the origin that it is relative to.
    since: Time,
    origin: [f64; 3],
}

impl Crowd {
    /// Adds the steps to sample to the batch.
    pub(in crate::frame) fn gather(&mut self, world: &World, now: Time, contacts: &[FootContact], hits: &mut Hits) {
        let origin = world.origin();
        contacts.iter().for_each(|contact| prefetch_whole(&self.records, contact.foot.walker.index()));
        contacts.iter().filter_map(|contact| self.row(contact.foot)).for_each(|row| prefetch_whole(&self.feet, row));
        contacts.iter().for_each(|&contact| self.admit(Queued { contact, since: now, origin }));
        self.sampled.clear();
        while let Some(&(mut step)) = self.queue.front() {
            let (foot, row) = (step.contact.foot, self.row(step.contact.foot));
            if row.is_some() && Some(self.sampled.len()) == self.cap {
                break;
            }
            self.queue.pop_front();
            self.served += 1;
            let Some(row) = row else { continue };
            self.feet[row].ticket = None;
            if step.origin != origin {
                let (hit, shift) = (step.contact.hit, DVec3::from(step.origin) - DVec3::from(origin));
                step.contact.hit = hit.moved_to((Vec3::from(hit.position()).as_dvec3() + shift).as_vec3());
            }
            let record = &self.records[foot.walker.index()];
            if let Some(reason) = record.refusal() {
                self.skip(foot, Some(step.contact), reason);
            } else {
                hits.push(step.contact.hit.impact(step.contact.hit.impact_id().or(record.settings.impact)));
                self.sampled.push(step);
            }
        }
    }

    fn admit(&mut self, step: Queued) {
        let Queued { contact, since: now, .. } = step;
        let Some(row) = self.row(contact.foot) else { return };
        let (record, state) = (&self.records[contact.foot.walker.index()], &mut self.feet[row]);
        let is_waiting = state.stepped.is_some_and(|then| (now.since(then) as u64) < nanoseconds(record.settings.wait));
        let is_ground = !contact.trigger
            && contact.layers & record.settings.ground_layers != 0
            && Vec3::from(contact.hit.position()).is_finite();
        let refusal = record.refusal().or(is_waiting.then_some(Skip::Waiting));
        if let Some(reason) = refusal.or((!is_ground).then_some(Skip::NotGround)) {
            return self.skip(contact.foot, Some(contact), reason);
        }
        state.stepped = Some(now);
        if let Some(ticket) = state.ticket {
            let old = std::mem::replace(&mut self.queue[(ticket - self.served) as usize], step);
            self.skip(contact.foot, Some(old.contact), Skip::Replaced);
        } else {
            state.ticket = Some(self.served + self.queue.len() as u64);
            self.queue.push_back(step);
        }
    }

    /// Takes the answers to the hits that [`Crowd::gather`] added.
    pub(in crate::frame) fn apply(&mut self, now: Time, answers: impl Iterator<Item = Answer>, stage: &mut Stage) {
        for (index, (&Queued { contact, since, .. }, answer)) in self.sampled.iter().zip(answers).enumerate() {
            if let Some(place) = self.sampled.get(index + AHEAD).map(|step| step.contact.foot.walker.index()) {
                prefetch_whole(&self.records, place);
                prefetch_whole(&self.stories, place);
            }
            let (foot, place) = (contact.foot, contact.foot.walker.index());
            let record = &mut self.records[place];
            let blow = Blow {
                who: Who::Foot(foot),
                impact: contact.hit.impact_id().or(record.settings.impact),
                default_effect: record.settings.default_effect,
                position: contact.hit.position(),
                normal: contact.normal,
                heading: contact.heading,
                volume: amount(record.settings.volume * contact.volume),
                scale: record.settings.scale,
                lift: record.settings.track_offset,
            };
            let Outcome { sound, throttled, dust, decal, overhung } = stage.play(&blow, &answer, &mut record.voice);
            record.counts.steps += 1;
            self.counts.steps += 1;
            let (contact, answer, delay) = (Some(contact), Some(answer), now.seconds_since(since));
            self.stories[place] =
                Some(Step { foot, contact, skipped: None, delay, answer, sound, throttled, dust, decal, overhung });
        }
    }

    #[inline]
    fn row(&self, foot: Foot) -> Option<usize> {
        let record = self.record(foot.walker)?;
        (foot.index < record.settings.feet.into()).then(|| record.first + foot.index as usize)
    }
}
