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
    /// A rollback undid it, and it has not happened again.
    is_undone: bool,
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
    /// By cause, and then by time.
    undone: Vec<Undone>,
    /// The time of the latest frame that the last rollback undid.
    undone_until: Time,
    /// That of the newest frame.
    newest_time: Time,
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

    /// Notes that the frames after this one, which was at about this time, will be run again.
    pub fn undo_after(&mut self, frame: u64, now: Time) {
        self.end();
        self.played.retain(|&played| {
            let may_recur = played.frame > frame || (played.is_undone && now.seconds_since(played.time) <= SAME_MOMENT);
            if may_recur {
                self.undone.push(Undone { played: Played { is_undone: true, ..played }, has_recurred: false });
            }
            !may_recur
        });
        self.undone.sort_unstable_by_key(|undone| (undone.played.cause, undone.played.time.since(now)));
        self.undone_until = self.newest_time;
    }

    /// Takes out of a frame's commands what the engine has already done.
    pub fn filter(&mut self, clock: Clock, is_replayed: bool, commands: &mut Commands) {
        let is_forgotten = is_replayed && clock.frame <= self.forgotten;
        let mut has_repeats = false;
        for event in &mut commands.events {
            let played = Played { cause: Cause::of(event), frame: clock.frame, time: clock.now, is_undone: false };
            event.repeated = is_forgotten || self.recurs(played);
            has_repeats |= event.repeated;
            self.remember(played);
        }
        if has_repeats {
            let Commands { events, sounds, dust, spawns, decals, .. } = commands;
            let is_new = |event: u32| !events[event as usize].repeated;
            sounds.retain(|sound| is_new(sound.event));
            dust.retain(|dust| is_new(dust.event));
            spawns.retain(|spawn| is_new(spawn.event));
            decals.retain(|decal| is_new(decal.event));
        }
        if is_replayed {
            commands.skid_marks.clear();
            commands.tracks.clear();
        }
        if !self.is_ahead_of(clock.frame) {
            self.newest = clock.frame;
            self.newest_time = clock.now;
            // A correction may shift an event past the last replayed frame.
            if clock.now.since(self.undone_until) > nanoseconds(SAME_MOMENT) as i64 {
                self.end();
            }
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
