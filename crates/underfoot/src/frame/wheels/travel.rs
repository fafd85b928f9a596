//! Sampling by distance: how far each wheel has gone on its answer, and when it will have gone far enough.
//!
//! Where the game gives every contact, that is measured. Where it gives only those that are due, it is foreseen from the
//! vehicle's speed, which is measured between each wheel's samples.

use std::ops::Range;

use glam::DVec3;

use crate::Error;
use crate::frame::clock::{Time, nanoseconds};
use crate::frame::columns::set_or_push;
use crate::stored::{Reader, Writer, stored};

/// A wheel that went farther than was foreseen, by this share of the sampling distance, shows that its vehicle is speeding
/// up. It is well over the jitter of a parked vehicle, and a car that pulls away passes it within a sample or two.
const SURPRISE: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
struct WheelTravel {
    /// Where it was last sampled, in the configuration's coordinates, and when.
    sample: Option<(DVec3, Time)>,
    /// When it was last sampled, or found to be in the air.
    checked: Time,
}

#[derive(Clone, Copy, Debug)]
struct Motion {
    /// The speed to plan by. It is infinite while it is unknown, which makes every wheel due.
    speed: f32,
    /// The greatest speed of a wheel in the last frame that measured any, and in this one.
    last_measured: f32,
    measured: Option<f32>,
    is_speeding_up: bool,
    /// The nanoseconds in which a wheel goes the sampling distance.
    wait: u64,
    /// It is among [`Travel::checked`].
    is_checked: bool,
}

#[derive(Debug, Default)]
pub(super) struct Travel {
    /// By slot.
    vehicles: Vec<Motion>,
    /// By row.
    wheels: Vec<WheelTravel>,
    /// The slots of the vehicles of which this frame has checked a wheel.
    checked: Vec<u32>,
}

clone_in_place!(Travel { vehicles, wheels; checked });
stored!(WheelTravel { sample, checked });
stored!(Motion { speed, last_measured, wait; measured: None, is_speeding_up: false, is_checked: false });

impl Travel {
    pub fn write(&self, writer: &mut Writer, slot: usize, rows: Range<usize>) {
        writer.put(&self.vehicles[slot]);
        self.wheels[rows].iter().for_each(|wheel| writer.put(wheel));
    }

    /// Adds a vehicle at the next slot, with its wheels at the next rows.
    pub fn read(&mut self, reader: &mut Reader, wheels: u16) -> Result<(), Error> {
        self.vehicles.push(reader.get()?);
        for _ in 0..wheels {
            self.wheels.push(reader.get()?);
        }
        Ok(())
    }

    /// Forgets where a vehicle was and how fast it went, or starts a new one so.
    pub fn reset(&mut self, slot: usize, rows: Range<usize>, now: Time) {
        let unknown = Motion {
            speed: f32::INFINITY,
            last_measured: 0.0,
            measured: None,
            is_speeding_up: false,
            wait: 0,
            is_checked: false,
        };
        set_or_push(&mut self.vehicles, slot, unknown);
        for row in rows {
            set_or_push(&mut self.wheels, row, WheelTravel { sample: None, checked: now });
        }
    }

    /// Whether a wheel at this position is at least `distance` from its last sample.
    #[inline]
    pub fn has_gone(&self, row: usize, position: DVec3, distance: f32) -> bool {
        self.wheels[row].sample.is_none_or(|(from, _)| from.distance(position) as f32 >= distance)
    }

    /// Whether a wheel is foreseen to have gone the sampling distance.
    #[inline]
    pub fn is_due(&self, slot: usize, row: usize, now: Time) -> bool {
        now.since(self.wheels[row].checked.plus(self.vehicles[slot].wait)) >= 0
    }

    #[inline]
    pub fn note_sample(&mut self, slot: usize, row: usize, position: DVec3, now: Time, distance: f32) {
        self.note_check(slot, row, now);
        let sample = position.is_finite().then_some((position, now));
        let previous = std::mem::replace(&mut self.wheels[row].sample, sample);
        let Some((from, then)) = previous else { return };
        let seconds = now.seconds_since(then);
        if sample.is_none() || seconds == 0.0 {
            return;
        }
        let gone = from.distance(position) as f32;
        let motion = &mut self.vehicles[slot];
        motion.measured = Some(motion.measured.unwrap_or(0.0).max(gone / seconds));
        motion.is_speeding_up |= gone > motion.speed * seconds + SURPRISE * distance;
    }

    /// Notes that a wheel was due and has been looked for, whether or not it was on the ground.
    #[inline]
    pub fn note_check(&mut self, slot: usize, row: usize, now: Time) {
        self.wheels[row].checked = now;
        let motion = &mut self.vehicles[slot];
        if !motion.is_checked {
            motion.is_checked = true;
            self.checked.push(slot as u32);
        }
    }

    /// A vehicle that needs a new [plan](Self::plan) after this frame.
    pub fn pop_checked(&mut self) -> Option<usize> {
        self.checked.pop().map(|slot| slot as usize)
    }

    /// Takes this frame's measurements, and gives when the first of the vehicle's wheels will be due.
    pub fn plan(&mut self, slot: usize, rows: Range<usize>, now: Time, distance: f32) -> Time {
        let motion = &mut self.vehicles[slot];
        if let Some(measured) = motion.measured.take() {
            // One low figure is not believed: a wheel that has bounced back seems hardly to have moved.
            motion.speed = measured.max(motion.last_measured);
            motion.last_measured = measured;
        }
        if motion.is_speeding_up {
            // What was measured is a mean that lags behind. The next frame's samples give the speed as it is.
            motion.speed = f32::INFINITY;
        }
        motion.is_speeding_up = false;
        motion.is_checked = false;
        // Rounding must not put a sample off by a whole frame.
        motion.wait = nanoseconds(distance / motion.speed * 0.999);

        let longest = self.wheels[rows].iter().map(|wheel| now.since(wheel.checked) as u64).max();
        now.plus(motion.wait.saturating_sub(longest.unwrap_or(0)))
    }
}
