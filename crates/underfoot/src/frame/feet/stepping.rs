//! A frame of the crowd: from contacts and casts, through the queue, to the batch, and from its answers to effects.

use glam::{DVec3, Vec3};

use super::{Crowd, FootCast, FootContact, Skip, Step};
use crate::frame::batch::{Batch, Found};
use crate::frame::clock::{Time, nanoseconds};
use crate::frame::effects::{EffectPlayer, EffectRequest, Outcome};
use crate::frame::given::non_negative;
use crate::frame::{Contacts, Foot, Sound, Who};
use crate::prefetch::prefetch_whole;
use crate::stored::{Reader, Stored, Writer, stored};
use crate::{Error, Scratch, Source, World};

/// How many steps ahead a walker is fetched. Playing a step takes tens of nanoseconds, and a miss to memory over a hundred.
const AHEAD: usize = 8;

/// A foot that has come down, as the caller gave it.
#[derive(Clone, Copy, Debug)]
enum Footfall {
    Contact(FootContact),
    Cast(FootCast),
}

impl Footfall {
    #[inline]
    fn foot(&self) -> Foot {
        match self {
            Self::Contact(contact) => contact.foot,
            Self::Cast(cast) => cast.foot,
        }
    }

    fn contact(&self) -> Option<FootContact> {
        match self {
            Self::Contact(contact) => Some(*contact),
            Self::Cast(_) => None,
        }
    }

    /// Whether it may be on the ground, as far as can be told without its answer.
    #[inline]
    fn may_be_ground(&self, ground_layers: u32) -> bool {
        match self {
            Self::Contact(contact) => {
                !contact.trigger
                    && contact.layers & ground_layers != 0
                    && Vec3::from(contact.hit.position()).is_finite()
            }
            Self::Cast(_) => true,
        }
    }

    fn shift(&mut self, by: DVec3) {
        let shifted = |position: [f32; 3]| (Vec3::from(position).as_dvec3() + by).as_vec3();
        match self {
            Self::Contact(FootContact { hit, .. }) => *hit = hit.moved_to(shifted(hit.position())),
            Self::Cast(FootCast { cast, .. }) => *cast = cast.moved_to(shifted(cast.position())),
        }
    }
}

/// A step that has passed every test that needs no answer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Queued {
    footfall: Footfall,
    /// When it came, and the origin that it is relative to.
    since: Time,
    origin: [f64; 3],
}

impl Queued {
    pub fn foot(&self) -> Foot {
        self.footfall.foot()
    }
}

stored!(Queued { footfall, since, origin });

impl Stored for Footfall {
    fn write(&self, writer: &mut Writer) {
        match *self {
            Self::Contact(contact) => writer.put(&(false, contact)),
            Self::Cast(cast) => writer.put(&(true, cast)),
        }
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        if reader.get()? { reader.get().map(Self::Cast) } else { reader.get().map(Self::Contact) }
    }
}

/// A step in one of the frame's batches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sampled {
    step: Queued,
    row: u32,
    is_blended: bool,
}

impl Crowd {
    /// Adds the steps to sample to the batch.
    pub(in crate::frame) fn gather(&mut self, world: &World, now: Time, given: &Contacts, batch: &mut Batch) {
        let origin = world.origin();
        let feet =
            || given.feet.iter().map(|contact| contact.foot).chain(given.foot_casts.iter().map(|cast| cast.foot));
        feet().for_each(|foot| prefetch_whole(&self.records, foot.walker.index()));
        feet().filter_map(|foot| self.row(foot)).for_each(|row| prefetch_whole(&self.feet, row));
        for &contact in given.feet {
            self.admit(Queued { footfall: Footfall::Contact(contact), since: now, origin });
        }
        for &cast in given.foot_casts {
            self.admit(Queued { footfall: Footfall::Cast(cast), since: now, origin });
        }
        self.sampled.clear();
        self.blended.clear();
        while let Some(&(mut step)) = self.queue.front() {
            let foot = step.footfall.foot();
            let row = self.row(foot);
            if row.is_some() && Some(self.sampled.len()) == self.cap {
                break;
            }
            self.queue.pop_front();
            self.dequeued += 1;
            let Some(row) = row else { continue };
            self.feet[row].queue_number = None;
            if step.origin != origin {
                step.footfall.shift(DVec3::from(step.origin) - DVec3::from(origin));
            }
            let record = &self.records[foot.walker.index()];
            if let Some(reason) = record.refusal() {
                self.skip(foot, step.footfall.contact(), reason);
                continue;
            }
            let impact = record.settings.impact;
            let is_blended = record.settings.crossfade;
            let batch = if is_blended { &mut *self.blended } else { &mut *batch };
            let row = match step.footfall {
                Footfall::Contact(FootContact { hit, .. }) => batch.push_hit(hit.impact(hit.impact_id().or(impact))),
                Footfall::Cast(FootCast { cast, .. }) => batch.push_cast(cast.impact(cast.impact_id().or(impact))),
            };
            self.sampled.push(Sampled { step, row, is_blended });
        }
    }

    fn admit(&mut self, step: Queued) {
        let Queued { footfall, since: now, .. } = step;
        let foot = footfall.foot();
        let Some(row) = self.row(foot) else { return };
        let record = &self.records[foot.walker.index()];
        let state = &mut self.feet[row];
        let is_waiting = state.stepped.is_some_and(|then| (now.since(then) as u64) < nanoseconds(record.settings.wait));
        let refusal = match record.refusal() {
            None if is_waiting => Some(Skip::Waiting),
            None if !footfall.may_be_ground(record.settings.ground_layers) => Some(Skip::NotGround),
            refusal => refusal,
        };
        if let Some(reason) = refusal {
            return self.skip(foot, footfall.contact(), reason);
        }
        state.stepped = Some(now);
        if let Some(queue_number) = state.queue_number {
            let old = std::mem::replace(&mut self.queue[(queue_number - self.dequeued) as usize], step);
            self.skip(foot, old.footfall.contact(), Skip::Replaced);
        } else {
            state.queue_number = Some(self.dequeued + self.queue.len() as u64);
            self.queue.push_back(step);
        }
    }

    /// Takes the answers to the hits and the casts that [`Crowd::gather`] added.
    pub(in crate::frame) fn apply(
        &mut self,
        now: Time,
        scratch: Option<&mut Scratch>,
        batch: &Batch,
        player: &mut EffectPlayer,
    ) {
        self.blended.answer(player.world, scratch);
        for index in 0..self.sampled.len() {
            if let Some(later) = self.sampled.get(index + AHEAD) {
                let slot = later.step.footfall.foot().walker.index();
                prefetch_whole(&self.records, slot);
                prefetch_whole(&self.last_steps, slot);
            }
            let Sampled { step, row, is_blended } = self.sampled[index];
            let batch = if is_blended { &*self.blended } else { batch };
            let delay = now.seconds_since(step.since);
            match step.footfall {
                Footfall::Contact(contact) => {
                    let found = batch.hit(row);
                    self.take_step(contact, contact.hit.position(), &found, delay, player);
                }
                Footfall::Cast(FootCast { foot, cast, heading, volume }) => {
                    let found = batch.cast(row);
                    let Some(hit) = found.hit_of(player.world, &cast) else {
                        self.skip_cast(foot, found.answer.source);
                        continue;
                    };
                    let contact = FootContact::new(foot, hit).normal(found.normal()).heading(heading).volume(volume);
                    self.take_step(contact, cast.position(), &found, delay, player);
                }
            }
        }
    }

    /// Notes that a sound, which may be a step's, got no voice.
    pub(in crate::frame) fn note_left_out(&mut self, sound: &Sound, who: Who) {
        let Who::Foot(foot) = who else { return };
        let Some(step) = &mut self.last_steps[foot.walker.index()] else { return };
        if step.sound.take_if(|played| *played == *sound).is_some() {
            step.throttled = true;
        }
    }

    /// Skips a step whose cast met nothing. The foot has not come down after all, so it need not wait for its next step.
    fn skip_cast(&mut self, foot: Foot, source: Source) {
        if let Some(row) = self.row(foot) {
            self.feet[row].stepped = None;
        }
        self.skip(foot, None, if source == Source::Miss { Skip::InAir } else { Skip::NotGround });
    }

    #[inline]
    fn take_step(
        &mut self,
        contact: FootContact,
        start: [f32; 3],
        found: &Found,
        delay: f32,
        player: &mut EffectPlayer,
    ) {
        let foot = contact.foot;
        let slot = foot.walker.index();
        let record = &mut self.records[slot];
        let hit = contact.hit.impact(contact.hit.impact_id().or(record.settings.impact));
        let request = EffectRequest {
            start,
            blend: found.blend,
            default_effect: record.settings.default_effect,
            normal: contact.normal,
            heading: contact.heading,
            volume: non_negative(record.settings.volume * contact.volume),
            scale: record.settings.scale,
            lift: record.settings.track_offset,
            pool: record.settings.pool,
            ..EffectRequest::new(Who::Foot(foot), hit)
        };
        let Outcome { sound, throttled, dust, decal, overhung } =
            player.play(&request, &found.answer, &mut record.last_sounds);
        record.counts.steps += 1;
        self.counts.steps += 1;
        self.last_steps[slot] = Some(Step {
            foot,
            contact: Some(contact),
            skipped: None,
            delay,
            answer: Some(found.answer),
            sound,
            throttled,
            dust,
            decal,
            overhung,
        });
    }

    #[inline]
    pub(super) fn row(&self, foot: Foot) -> Option<usize> {
        let record = self.record(foot.walker)?;
        (foot.index < record.settings.feet.into()).then(|| record.first + foot.index as usize)
    }
}
