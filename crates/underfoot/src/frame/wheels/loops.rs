//! A wheel's rolling and skidding loops.

use glam::{DVec3, Vec3};

use super::sample::Details;
use super::tracks::TrailEnd;
use super::{Fleet, WheelContact};
use crate::frame::backlog::{Owner, Running};
use crate::frame::clock::{Time, nanoseconds};
use crate::frame::effects::runner_up;
use crate::frame::given::non_negative;
use crate::frame::loops::{LoopCommand, LoopSet, Mix, Playing, Settling};
use crate::frame::random::Random;
use crate::frame::{Loop, LoopKind, Vehicle, Wheel};
use crate::stored::{Reader, Writer};
use crate::{Circumstances, Error, ImpactId, World};

/// In metres. A wheel that has moved less stands still.
pub(super) const STILL: f32 = 1e-3;

const KINDS: [LoopKind; 2] = [LoopKind::Roll, LoopKind::Skid];

/// What the caller says of a wheel in this frame, whether or not it is sampled.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub wheel: Wheel,
    /// Its contact's, or its hub's.
    pub position: [f32; 3],
    /// By kind of loop.
    pub strengths: [f32; 2],
    /// When it was last sampled before this frame.
    pub sampled_before: Time,
}

/// What one wheel has running.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WheelLoops {
    /// Its last [`Motion::position`], in the configuration's coordinates.
    position: DVec3,
    /// By kind.
    sets: [LoopSet; 2],
    pub trail: Option<TrailEnd>,
}

impl WheelLoops {
    pub fn write(&self, writer: &mut Writer, has_loops: bool) {
        writer.put(&self.position);
        writer.put(&has_loops.then_some((self.sets, self.trail)));
    }

    /// Also gives whether the wheel has loops.
    pub fn read(reader: &mut Reader) -> Result<(Self, bool), Error> {
        let position = reader.get()?;
        let running: Option<_> = reader.get()?;
        let (sets, trail) = running.unwrap_or_default();
        Ok((Self { position, sets, trail }, running.is_some()))
    }

    pub fn stop(&mut self, wheel: Wheel, commands: &mut Vec<Loop>) {
        for (kind, set) in KINDS.into_iter().zip(&mut self.sets) {
            set.stop(|command| commands.push(loop_of(wheel, kind, command)));
        }
        self.trail = None;
    }

    #[inline]
    fn tell(&mut self, world: &World, random: Random, wheel: Wheel, kind: LoopKind, commands: &mut Vec<Loop>) {
        let random = || random.fork(wheel.vehicle.0.key()).fork(u64::from(wheel.index) << 1 | kind as u64);
        self.sets[kind as usize].tell(world, random, |command| commands.push(loop_of(wheel, kind, command)));
    }
}

pub(in crate::frame) fn loop_of(wheel: Wheel, kind: LoopKind, command: LoopCommand) -> Loop {
    let LoopCommand { channel, action, changed, playing } = command;
    let Playing { effect, strength, sound, volume, pitch, dust } = playing;
    Loop { wheel, kind, channel, action, changed, effect, strength, sound, volume, pitch, dust }
}

impl Fleet {
    /// Whether a wheel's motion could start, change or stop anything.
    #[inline]
    pub(super) fn matters(&self, row: usize, motion: &Motion) -> bool {
        self.states[row].has_loops || motion.strengths[0] > 0.0 || motion.strengths[1] > 0.0
    }

    /// Follows the motion of a wheel that is on the ground or in a medium. Only a contact can extend its trail.
    pub(super) fn follow(
        &mut self,
        world: &World,
        row: usize,
        motion: Motion,
        contact: Option<&WheelContact>,
        commands: &mut Vec<Loop>,
    ) {
        let wheel = motion.wheel;
        let record = &self.records[wheel.vehicle.index()];
        let fitted = record.fitted(&self.wheel_settings, row);
        let position = self.origin + Vec3::from(motion.position).as_dvec3();
        let moved = std::mem::replace(&mut self.running[row].position, position).distance(position);
        // A wheel that stands still is crossing no line: what has changed is the world.
        let is_still = moved < f64::from(STILL * world.units_per_metre());
        let settle = nanoseconds(record.settings.settle);
        // Samples so far apart cannot tell a line from a road, and waiting for the next would double the lag.
        let is_sparse = self.states[row].sampled.since(motion.sampled_before) as u64 > settle;
        let wait = if is_still || is_sparse { 0 } else { settle };
        let settling = Settling { now: self.now, wait };

        let strengths = motion.strengths.map(non_negative);
        let mut mixes = [Mix::default(); 2];
        for (index, kind) in KINDS.into_iter().enumerate() {
            let strength = strengths[index];
            if strength == 0.0 {
                self.running[row].sets[index].stop(|command| commands.push(loop_of(wheel, kind, command)));
                continue;
            }
            mixes[index] = self.mix(world, row, fitted.impact(kind), strength, record.settings.crossfade);
            self.running[row].sets[index].follow(world, mixes[index], strength, settling);
            if !self.waits_for_voices {
                self.running[row].tell(world, self.random, wheel, kind, commands);
            }
        }
        self.states[row].has_loops = strengths != [0.0; 2];
        match contact {
            Some(contact) => self.plan_mark(world, row, contact, &fitted, &mixes),
            None => _ = self.running[row].trail.take_if(|end| strengths[end.kind as usize] == 0.0),
        }
    }

    /// The effects of a wheel's last answer. The first channel's is its surface's.
    #[inline]
    fn mix(&self, world: &World, row: usize, impact: Option<ImpactId>, strength: f32, crossfade: bool) -> Mix {
        let Details { blend, medium, depth, sheltered } = *self.details(row);
        let mut circumstances = Circumstances::default().strength(strength);
        circumstances.impact = impact;
        circumstances.medium = medium;
        circumstances.depth = depth;
        circumstances.sheltered = sheltered;
        let in_medium = if medium.is_some() { world.medium_effect_in(&circumstances) } else { None };
        let Some(surface) = self.states[row].surface() else { return Mix::new([None; 2], [0.0; 2], in_medium) };
        let first = world.effect_in(surface, &circumstances);
        let faded_in = if crossfade { blend.and_then(|blend| runner_up(&blend, surface)) } else { None };
        match faded_in {
            Some((second, weight)) => {
                Mix::new([first, world.effect_in(second, &circumstances)], [1.0 - weight, weight], in_medium)
            }
            None => Mix::new([first, None], [1.0, 0.0], in_medium),
        }
    }

    /// In the order of the vehicles and not of their rows, which a save does not keep.
    pub(in crate::frame) fn visit_loops(&mut self, visit: &mut dyn FnMut(DVec3, &mut LoopSet)) {
        let rows = self.slots.iter().flat_map(|vehicle| self.records[vehicle.index as usize].rows());
        for row in rows.filter(|&row| self.states[row].has_loops) {
            let loops = &mut self.running[row];
            loops.sets.iter_mut().for_each(|set| visit(loops.position, set));
        }
    }

    /// Visits the loops that the engine has been told to start, and not yet to stop.
    pub(in crate::frame) fn visit_running(&self, visit: &mut dyn FnMut(Running)) {
        for vehicle in self.vehicles() {
            let rows = (0..).zip(self.records[vehicle.index()].rows());
            for (index, row) in rows.filter(|&(_, row)| self.states[row].has_loops) {
                for (kind, set) in KINDS.into_iter().zip(&self.running[row].sets) {
                    let owner = Owner::Wheel(vehicle.wheel(index), kind);
                    set.told().for_each(|(channel, playing)| visit(Running { owner, channel, playing }));
                }
            }
        }
        for &Loop { wheel, kind, channel, effect, .. } in &self.stopped {
            visit(Running { owner: Owner::Wheel(wheel, kind), channel, playing: Playing::silent(effect) });
        }
    }

    /// Gives the commands that have waited for the voices to be shared out.
    pub(in crate::frame) fn tell_loops(&mut self, world: &World, commands: &mut Vec<Loop>) {
        for vehicle in self.slots.iter().map(Vehicle) {
            let rows = (0..).zip(self.records[vehicle.index()].rows());
            for (index, row) in rows.filter(|&(_, row)| self.states[row].has_loops) {
                for kind in KINDS {
                    self.running[row].tell(world, self.random, vehicle.wheel(index), kind, commands);
                }
            }
        }
    }
}
