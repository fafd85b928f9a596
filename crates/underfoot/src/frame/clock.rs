//! Time, in whole nanoseconds, so that schedules neither drift nor lose precision as a game runs on.

use crate::Error;
use crate::stored::{Reader, Stored, Writer};

/// The longest step, in seconds. Every wait and every round of wheels is meant to be shorter.
const LONGEST: f32 = 86_400.0;

/// A moment. It wraps after 584 years, so only differences mean anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Time(pub u64);

impl Time {
    #[inline]
    pub fn plus(self, nanoseconds: u64) -> Self {
        Self(self.0.wrapping_add(nanoseconds))
    }

    #[inline]
    pub fn minus(self, nanoseconds: u64) -> Self {
        Self(self.0.wrapping_sub(nanoseconds))
    }

    /// Nanoseconds, negative if `earlier` is in fact later.
    #[inline]
    pub fn since(self, earlier: Self) -> i64 {
        self.0.wrapping_sub(earlier.0) as i64
    }

    #[inline]
    pub fn sooner(self, other: Self) -> Self {
        if self.since(other) > 0 { other } else { self }
    }

    pub fn seconds_since(self, earlier: Self) -> f32 {
        seconds(self.0.wrapping_sub(earlier.0))
    }
}

/// What is negative or NaN gives 0.
#[inline]
pub(super) fn nanoseconds(seconds: f32) -> u64 {
    if seconds > 0.0 { (f64::from(seconds.min(LONGEST)) * 1e9 + 0.5) as u64 } else { 0 }
}

#[inline]
pub(super) fn seconds(nanoseconds: u64) -> f32 {
    (nanoseconds as f64 * 1e-9) as f32
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    pub now: Time,
    /// How many frames have begun.
    pub frame: u64,
}

impl Clock {
    pub fn advance(&mut self, seconds: f32) {
        self.now = self.now.plus(nanoseconds(seconds));
        self.frame += 1;
    }
}

impl Stored for Time {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.0);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        reader.get().map(Self)
    }
}
