//! After a rollback, the engine is ahead of the loop. This keeps it from being told the same things twice.
//!
//! It changes only the commands that go out, so a replay takes the loop through the same states as a first run would.

use std::collections::VecDeque;

use super::clock::{Clock, Time, nanoseconds};
use super::{Commands, Event, Who};

/// How many of the newest events are remembered. A replay of older frames takes all of their events for repeats.
const REMEMBERED: usize = 4096;
/// In seconds: how far a correction may shift an event in time and leave it the same event.
const SAME_MOMENT: f32 = 0.1;

/// What tells an event from others at about its time. Its position does not, since that is what corrections change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Step { walker: u64, foot: u32 },
    Strike { emitter: u64, impact: u16 },
    Blow { collider: u64, side: u8 },
}

impl Cause {
    fn of(event: &Event) -> Self {
        match event.who {
            Who::Foot(foot) => Self::Step { walker: foot.walker.to_bits(), foot: foot.index },
            Who::Strike { emitter, .. } => Self::Strike {
                emitter: emitter.map_or(0, |emitter| emitter.to_bits()),
                impact: event.impact.map_or(0, |impact| impact.to_bits()),
            },
            Who::Collision { side, .. } => {
                Self::Blow { collider: event.collider.map_or(0, |collider| collider.to_bits()), side }
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Played {
    cause: Cause,
    frame: u64,
    time: Time,
}

/// An event of the frames that were undone.
#[derive(Clone, Copy, Debug)]
struct Undone {
    played: Played,
    has_recurred: bool,
}

#[derive(Debug, Default)]
pub(super) struct Replay {
    /// The latest frame whose commands the engine has had.
    newest: u64,
    played: VecDeque<Played>,
    /// The latest frame that had an event which is not in `played`.
    forgotten: u64,
    /// By cause, and then by frame.
    undone: Vec<Undone>,
}

/// A clone remembers no events, so that a snapshot in each frame need not copy them.
impl Clone for Replay {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.start_after(source.newest);
    }
}

impl Replay {
    /// Forgets all that was played, and takes every frame after this one for a new one.
    pub fn start_after(&mut self, frame: u64) {
        self.newest = frame;
        self.forgotten = frame;
        self.played.clear();
        self.undone.clear();
    }

    /// Whether the engine has had the commands of some frame after this one.
    pub fn is_ahead_of(&self, frame: u64) -> bool {
        self.newest > frame
    }

    /// Notes that the frames after this one will be run again.
    pub fn undo_after(&mut self, frame: u64) {
        self.end();
        self.played.retain(|&played| {
            if played.frame > frame {
                self.undone.push(Undone { played, has_recurred: false });
            }
            played.frame <= frame
        });
        self.undone.sort_unstable_by_key(|undone| (undone.played.cause, undone.played.frame));
    }

    /// Takes out of a frame's commands what the engine has already done.
    pub fn filter(&mut self, clock: Clock, is_replayed: bool, commands: &mut Commands) {
        for event in &mut commands.events {
            let played = Played { cause: Cause::of(event), frame: clock.frame, time: clock.now };
            event.repeated = is_replayed && (clock.frame <= self.forgotten || self.recurs(played));
            self.remember(played);
        }
        if is_replayed {
            let Commands { events, sounds, dust, spawns, decals, skid_marks, tracks, .. } = commands;
            let is_new = |event: u32| !events[event as usize].repeated;
            sounds.retain(|sound| is_new(sound.event));
            dust.retain(|dust| is_new(dust.event));
            spawns.retain(|spawn| is_new(spawn.event));
            decals.retain(|decal| is_new(decal.event));
            skid_marks.clear();
            tracks.clear();
        }
        if !self.is_ahead_of(clock.frame) {
            self.newest = clock.frame;
            self.end();
        }
    }

    /// Whether an undone event is this one. Each can be only one.
    fn recurs(&mut self, event: Played) -> bool {
        let reach = nanoseconds(SAME_MOMENT);
        let gap = |undone: &Undone| undone.played.time.since(event.time);
        let is_before = |undone: &Undone| (undone.played.cause, gap(undone)) < (event.cause, -(reach as i64));
        let first = self.undone.partition_point(is_before);
        let near = self.undone[first..]
            .iter_mut()
            .take_while(|undone| undone.played.cause == event.cause && gap(undone).unsigned_abs() <= reach);
        let nearest = near.filter(|undone| !undone.has_recurred).min_by_key(|undone| gap(undone).unsigned_abs());
        nearest.map(|undone| undone.has_recurred = true).is_some()
    }

    fn remember(&mut self, played: Played) {
        if self.played.capacity() == 0 {
            self.played.reserve_exact(REMEMBERED);
            self.undone.reserve_exact(REMEMBERED);
        }
        if self.played.len() == REMEMBERED
            && let Some(oldest) = self.played.pop_front()
        {
            self.forgotten = self.forgotten.max(oldest.frame);
        }
        self.played.push_back(played);
    }

    /// What did not recur was played all the same, and a later rollback may bring it back.
    fn end(&mut self) {
        while let Some(undone) = self.undone.pop() {
            if !undone.has_recurred {
                self.remember(undone.played);
            }
        }
    }
}
