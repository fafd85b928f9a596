//! The loops and decals that the engine had when a rollback or a restore replaced the loop's own, and the commands that bring it
//! up to date.

use glam::DVec3;

use super::collisions::scrape_of;
use super::loops::{LoopCommand, Playing};
use super::wheels::loop_of;
use super::{Channel, Commands, DecalId, DecalPool, LoopAction, LoopKind, Wheel};
use crate::World;

/// Whose a loop is.
#[derive(Clone, Copy, Debug)]
pub(super) enum Owner {
    Wheel(Wheel, LoopKind),
    /// The position is in the configuration's coordinates.
    Pair([u64; 2], DVec3),
}

/// A loop that has been started.
#[derive(Clone, Copy, Debug)]
pub(super) struct Running {
    pub owner: Owner,
    pub channel: Channel,
    pub playing: Playing,
}

impl Running {
    /// All the bits of a vehicle's handle count, since a restore may bring those of another frame loop.
    fn key(&self) -> (Option<u8>, [u64; 2], u8) {
        match self.owner {
            Owner::Wheel(wheel, kind) => {
                (Some(kind as u8), [wheel.vehicle.to_bits(), wheel.index.into()], self.channel as u8)
            }
            Owner::Pair(bodies, _) => (None, bodies, self.channel as u8),
        }
    }

    fn tell(&self, world: &World, was: Option<Playing>, now: Option<Playing>, commands: &mut Commands) {
        let Some(command) = LoopCommand::between(self.channel, was, now) else { return };
        match self.owner {
            Owner::Wheel(wheel, kind) => commands.loops.push(loop_of(wheel, kind, command)),
            Owner::Pair(bodies, position) => commands.scrapes.push(scrape_of(world, bodies, position, command)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Heard {
    running: Running,
    goes_on: bool,
}

#[derive(Debug, Default)]
pub(super) struct Backlog {
    /// The engine has the loops of `heard`, and not those that the frame loop has started.
    has_loops: bool,
    /// In the order of their keys.
    heard: Vec<Heard>,
    /// How many loops the engine has.
    started: usize,
    /// The decals that it is showing, and that the next frame must remove.
    shown: Vec<DecalId>,
}

clone_in_place!(Backlog { has_loops, heard, started, shown });

impl Backlog {
    /// Notes what the engine has, unless that is known from an earlier call.
    pub fn open(&mut self, visit_running: impl Fn(&mut dyn FnMut(Running)), decals: &DecalPool) {
        self.shown.extend(decals.all().iter().map(|pooled| pooled.id));
        self.shown.sort_unstable_by_key(|id| id.to_bits());
        self.shown.dedup_by_key(|id| id.to_bits());
        if !std::mem::replace(&mut self.has_loops, true) {
            visit_running(&mut |running| self.heard.push(Heard { running, goes_on: false }));
            self.heard.sort_unstable_by_key(|heard| heard.running.key());
        }
    }

    /// Lets the engine go on showing the decals that a snapshot has too. The others' ids may soon be those of other decals.
    pub fn keep_decals_of(&mut self, decals: &DecalPool) {
        self.shown.retain(|&id| !decals.has(id));
    }

    /// Has the pool list as removed the decals that the engine must no longer show.
    pub fn remove_decals(&mut self, decals: &mut DecalPool) {
        if !self.shown.is_empty() {
            decals.list_as_removed(self.shown.drain(..));
        }
        self.shown.reserve(decals.all().len());
    }

    /// Holds back a frame's loops and scrapes while more frames are to be replayed, and then gives all that they come to.
    pub fn tell_loops(
        &mut self,
        world: &World,
        is_replaying: bool,
        visit_running: impl Fn(&mut dyn FnMut(Running)),
        commands: &mut Commands,
    ) {
        if self.has_loops {
            commands.loops.clear();
            commands.scrapes.clear();
            if is_replaying {
                return;
            }
            self.catch_up(world, visit_running, commands);
        }
        let actions = commands.loops.iter().map(|it| it.action).chain(commands.scrapes.iter().map(|it| it.action));
        for action in actions {
            self.started += usize::from(action == LoopAction::Start);
            self.started -= usize::from(action == LoopAction::Stop).min(self.started);
        }
        // A rollback must not allocate.
        self.heard.reserve(self.started);
    }

    /// Stops come first, since a new loop may take the place of one of them in the engine's tables.
    fn catch_up(&mut self, world: &World, visit_running: impl Fn(&mut dyn FnMut(Running)), commands: &mut Commands) {
        visit_running(&mut |running| {
            if let Some(index) = self.position_of(&running) {
                self.heard[index].goes_on = true;
            }
        });
        for Heard { running, .. } in self.heard.iter().filter(|heard| !heard.goes_on) {
            running.tell(world, Some(running.playing), None, commands);
        }
        visit_running(&mut |running| {
            let was = self.position_of(&running).map(|index| self.heard[index].running.playing);
            running.tell(world, was, Some(running.playing), commands);
        });
        self.heard.clear();
        self.has_loops = false;
    }

    fn position_of(&self, running: &Running) -> Option<usize> {
        self.heard.binary_search_by_key(&running.key(), |heard| heard.running.key()).ok()
    }
}
