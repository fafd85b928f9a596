//! A budget of voices, which goes to the sounds and loops that matter most to a listener.

use std::cmp::Ordering;

use glam::{DVec3, Vec3};

use super::clock::Time;
use super::given::check_amount;
use super::loops::{LoopClaim, LoopSet};
use super::{Commands, Sound, Who};
use crate::stored::stored;
use crate::{EffectId, Error, Value, World};

/// A loop that has a voice counts as this much nearer and louder, so that two do not keep taking it from each other.
const HOLDERS_SHARE: f64 = 0.8;
/// A clip under this volume, which is 26 dB down, is not missed beside one at full volume.
const FAINT: f64 = 0.05;

fn is_faint(volume: f32, share: f64) -> bool {
    f64::from(volume) < FAINT * share
}

/// A clip that was played once, and is taken to be still sounding.
#[derive(Clone, Copy, Debug)]
struct Sounding {
    effect: EffectId,
    /// In the configuration's coordinates.
    position: DVec3,
    since: Time,
}

#[derive(Clone, Copy, Debug)]
struct Claim {
    is_faint: bool,
    priority: f64,
    distance: f64,
    /// Its place in the order of claiming, which settles ties.
    number: usize,
}

impl Claim {
    fn rank(&self, other: &Self) -> Ordering {
        let by_priority = other.priority.total_cmp(&self.priority);
        let by_distance = self.distance.total_cmp(&other.distance);
        self.is_faint.cmp(&other.is_faint).then(by_priority).then(by_distance).then(self.number.cmp(&other.number))
    }
}

/// Limits how many clips play at once. At first there is no limit, and it costs nothing.
///
/// Voices go to the effects with the greatest number in their property `priority`, which is 0 if they have none, and among
/// equals to the nearest. A clip with a volume under 0.05 gets only a voice that is spare, and does not hold it.
///
/// A [`Sound`] that gets none is left out, and a loop that has none runs on with no clip. Events, dust and decals are never
/// limited.
#[derive(Debug)]
pub struct Voices {
    budget: Option<usize>,
    /// The last frame had a budget, so a loop may lack its voice.
    was_limited: bool,
    listener: Option<Vec3>,
    hold: f32,
    sounding: Vec<Sounding>,
    claims: Vec<Claim>,
    /// By a claim's number.
    granted: Vec<bool>,
}

clone_in_place!(Voices { budget, was_limited, listener, hold, sounding; claims, granted });
stored!(Voices { budget, was_limited, listener, hold, sounding; claims: Vec::new(), granted: Vec::new() });
stored!(Sounding { effect, position, since });

impl Voices {
    pub(super) fn new() -> Self {
        Self {
            budget: None,
            was_limited: false,
            listener: None,
            hold: 0.25,
            sounding: Vec::new(),
            claims: Vec::new(),
            granted: Vec::new(),
        }
    }

    /// Sets how many sounds and loops may play at once, or with `None` lifts the limit.
    pub fn set_budget(&mut self, voices: impl Into<Option<usize>>) {
        self.budget = voices.into();
    }

    /// Says where the listener is, relative to the world's origin. Until then, priorities alone decide.
    ///
    /// # Errors
    ///
    /// If the position is not finite.
    pub fn set_listener(&mut self, position: impl Into<[f32; 3]>) -> Result<(), Error> {
        let position = Vec3::from(position.into());
        if !position.is_finite() {
            return Err(Error::invalid("the listener's position is not finite"));
        }
        self.listener = Some(position);
        Ok(())
    }

    /// Sets for how many seconds a [`Sound`] keeps its voice, unless one that matters more takes it: 0.25 at first.
    ///
    /// # Errors
    ///
    /// If that is negative or not finite.
    pub fn set_hold(&mut self, seconds: f32) -> Result<(), Error> {
        check_amount("the time that a sound holds its voice", seconds)?;
        self.hold = seconds;
        Ok(())
    }

    /// Whether this frame's loops must wait for [`Voices::share`] before they give commands.
    pub(super) fn is_limited(&self) -> bool {
        self.budget.is_some() || self.was_limited
    }

    /// Shares out the voices. `visit_loops` must visit the same loops, with their positions, in the same order at each call.
    pub(super) fn share(
        &mut self,
        world: &World,
        now: Time,
        commands: &mut Commands,
        mut visit_loops: impl FnMut(&mut dyn FnMut(DVec3, &mut LoopSet)),
        mut left_out: impl FnMut(&Sound, Who),
    ) {
        let origin = DVec3::from(world.origin());
        let position_of = |sound: &Sound| origin + Vec3::from(sound.position).as_dvec3();
        let listener = self.listener.map(|listener| origin + listener.as_dvec3());
        self.was_limited = self.budget.is_some();
        self.sounding.retain(|sounding| now.seconds_since(sounding.since) < self.hold);

        self.claims.clear();
        let mut claim = |effect: EffectId, position: DVec3, volume: f32, share: f64| {
            let distance = listener.map_or(1.0, |listener| listener.distance(position)) * share;
            let distance = if distance.is_nan() { f64::INFINITY } else { distance };
            self.claims.push(Claim {
                is_faint: is_faint(volume, share),
                priority: priority_of(world, effect),
                distance,
                number: self.claims.len(),
            });
        };
        visit_loops(&mut |position, loops| {
            for LoopClaim { effect, volume, is_playing } in loops.claims(world) {
                claim(effect, position, volume, if is_playing { HOLDERS_SHARE } else { 1.0 });
            }
        });
        // None of these is faint, which is all that a volume decides.
        self.sounding.iter().for_each(|sounding| claim(sounding.effect, sounding.position, 1.0, 1.0));
        commands.sounds.iter().for_each(|sound| claim(sound.effect, position_of(sound), sound.volume, 1.0));

        self.decide();

        let mut granted = self.granted.iter().copied();
        visit_loops(&mut |_, loops| loops.grant(world, &mut granted));
        self.sounding.retain(|_| granted.next() == Some(true));
        commands.sounds.retain(|sound| {
            let is_granted = granted.next() == Some(true);
            if !is_granted {
                left_out(sound, commands.events[sound.event as usize].who);
            } else if !is_faint(sound.volume, 1.0) {
                self.sounding.push(Sounding { effect: sound.effect, position: position_of(sound), since: now });
            }
            is_granted
        });
    }

    fn decide(&mut self) {
        self.granted.clear();
        self.granted.resize(self.claims.len(), true);
        if let Some(budget) = self.budget.filter(|&budget| budget < self.claims.len()) {
            self.claims.select_nth_unstable_by(budget, Claim::rank);
            self.claims[budget..].iter().for_each(|claim| self.granted[claim.number] = false);
        }
    }
}

/// It is read by name, since asking for a key that no effect has would allocate an error.
fn priority_of(world: &World, effect: EffectId) -> f64 {
    match world.effect_info(effect).properties().iter().find(|&(name, _)| name == "priority") {
        Some((_, Value::Number(priority))) => priority,
        _ => 0.0,
    }
}
