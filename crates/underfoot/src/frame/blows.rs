//! Which of the strengths of two bodies that stay in touch are blows.

use super::clock::{Time, nanoseconds};
use crate::stored::stored;

/// In seconds: how long a pair rests after a blow. From then on, the blow fades to half in about as long again.
const REST: f32 = 0.1;
/// A pair sounds again at this many times what is left of its last blow, as when a crate that landed on an edge falls flat.
const NEW_BLOW: f32 = 2.0;
/// The same during the rest, when only a much harder blow is more than the last one still building up.
const NEW_BLOW_IN_REST: f32 = 4.0;

/// A pair's last blow, which fades with its age.
///
/// While the bodies go on pressing, it fades no lower than their strength, so a body that rests or jitters is silent. But only
/// a blow makes it stronger than it was, so a strength that creeps up does sound in the end.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LastBlow {
    /// Its strength, halved each time that it has faded to half.
    peak: f32,
    /// What its age counts from: when it sounded, or later if it has been held or halved.
    since: Option<Time>,
}

stored!(LastBlow { peak, since });

impl LastBlow {
    /// Takes a frame's greatest strength, and gives whether that is a new blow. The pair was last given at `seen`.
    pub fn follow(&mut self, seen: Time, now: Time, strength: f32) -> bool {
        let age = self.age_at(now);
        let is_resting = age < REST;
        let factor = if is_resting { NEW_BLOW_IN_REST } else { NEW_BLOW };
        // It is taken as it was when last seen, or a long frame would make a blow of a steady strength.
        let is_blow = strength > factor * self.left_at(seen);
        if is_blow {
            *self = Self { peak: strength, since: Some(now) };
        } else if !is_resting {
            self.fade(now, age, strength);
        }
        is_blow
    }

    /// In seconds. With no blow yet, the rest is just over.
    fn age_at(&self, moment: Time) -> f32 {
        self.since.map_or(REST, |since| moment.seconds_since(since))
    }

    /// What is left of its strength: from all of the peak to half of it.
    fn left_at(&self, moment: Time) -> f32 {
        self.peak * (REST / self.age_at(moment)).clamp(0.5, 1.0)
    }

    fn fade(&mut self, now: Time, age: f32, strength: f32) {
        let age_at_strength = if strength < self.peak { REST * (self.peak / strength) } else { REST };
        let mut age = age.min(age_at_strength);
        // Halving both leaves as much of it, and lowers what a strength can hold it at.
        while age >= 2.0 * REST {
            self.peak /= 2.0;
            age /= 2.0;
        }
        self.since = Some(now.minus(nanoseconds(age)));
    }
}
