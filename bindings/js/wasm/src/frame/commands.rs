//! A frame's events and commands.

use underfoot::frame::{Changed, Decal, Dust, Event, Loop, Scrape, SkidMark, Sound, Spawn, StateChange, Who};

use super::Frame;
use crate::boundary::{List, Reply, Write, export, write_each};

impl Write for Who {
    fn write(self, reply: &mut Reply) {
        match self {
            Self::Foot(foot) => write_each!(reply, 0u8, foot),
            Self::Strike { index, emitter, .. } => write_each!(reply, 1u8, index, emitter),
            Self::Collision { index, side, .. } => write_each!(reply, 2u8, index, side),
            _ => unreachable!("the package gives the loop nothing else that makes an event"),
        }
    }
}

impl Write for &Event {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.who, self.position, self.normal, self.collider, self.surface, self.impact, self.effect);
        write_each!(reply, self.volume, self.strength, self.with, self.medium, self.depth, self.medium_effect);
        write_each!(reply, self.second_surface, self.second_effect, self.second_weight, self.repeated);
    }
}

impl Write for &Sound {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.event, self.effect, self.asset, self.position, self.volume, self.pitch);
    }
}

impl Write for &Dust {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.event, self.asset, self.count, self.position, self.normal, self.scale);
    }
}

impl Write for &Spawn {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.event, self.asset, self.position, self.normal, self.scale);
    }
}

impl Write for &StateChange {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.event, self.state, self.collider);
    }
}

impl Write for &Decal {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.event, self.asset, self.receiver, self.position, self.normal, self.forward);
        write_each!(reply, self.scale, self.lift, self.mirrored, self.pool);
    }
}

impl Write for Changed {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.effect, self.sound, self.volume, self.strength);
    }
}

/// Writes the fields that a wheel's loop and a scrape share.
macro_rules! write_playing {
    ($reply:ident, $command:ident) => {
        write_each!($reply, $command.channel as u8, $command.action as u8, $command.changed, $command.effect);
        write_each!($reply, $command.strength, $command.sound, $command.volume, $command.pitch);
        write_each!($reply, $command.dust.map(|dust| dust.asset), $command.dust.map_or(0, |dust| dust.count));
    };
}

impl Write for &Loop {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.wheel, self.kind as u8);
        write_playing!(reply, self);
    }
}

impl Write for &Scrape {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.bodies.map(|body| body as f64), self.position);
        write_playing!(reply, self);
    }
}

impl Write for &SkidMark {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.wheel, self.kind as u8, self.asset, self.receiver, self.from, self.to, self.normal);
        write_each!(reply, self.width, self.strength, self.first);
    }
}

export! {
    frame: Frame;
    fn commands_events() => List(frame.state.commands().events());
    fn commands_sounds() => List(frame.state.commands().sounds());
    fn commands_dust() => List(frame.state.commands().dust());
    fn commands_spawns() => List(frame.state.commands().spawns());
    fn commands_states() => List(frame.state.commands().states());
    fn commands_decals() => List(frame.state.commands().decals());
    fn commands_loops() => List(frame.state.commands().loops());
    fn commands_scrapes() => List(frame.state.commands().scrapes());
    fn commands_skid_marks() => List(frame.state.commands().skid_marks());
    fn commands_tracks() => List(frame.state.commands().tracks());
}
