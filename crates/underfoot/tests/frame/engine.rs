//! An engine that does as it is told, and fails the test if it is told something that makes no sense.

use std::collections::{BTreeMap, BTreeSet};

use underfoot::World;
use underfoot::frame::{FrameLoop, LoopAction};

use crate::game::Game;

#[derive(Clone, Default)]
pub struct Engine {
    /// From each loop's owner and channel to what it plays.
    pub loops: BTreeMap<String, String>,
    /// The ids of the decals that it draws.
    pub shown: BTreeSet<u64>,
    pub sounds: usize,
    pub decals: usize,
    pub marks: usize,
}

impl Engine {
    pub fn run(&mut self, game: &mut Game, world: &World) {
        game.run(world);
        self.obey(&game.frame);
    }

    pub fn obey(&mut self, frame: &FrameLoop) {
        let commands = frame.commands();
        for it in commands.loops() {
            let playing = format!("{:?}", (it.effect, it.sound, it.strength, it.volume, it.pitch));
            self.change(format!("{:?}", (it.wheel, it.kind, it.channel)), it.action, playing);
        }
        for it in commands.scrapes() {
            let playing = format!("{:?}", (it.effect, it.sound, it.strength, it.volume, it.pitch));
            self.change(format!("{:?}", (it.bodies, it.channel)), it.action, playing);
        }
        self.sounds += commands.sounds().len() + commands.dust().len() + commands.spawns().len();
        self.decals += commands.decals().len();
        self.marks += commands.skid_marks().len() + commands.tracks().len();
        for id in frame.decals.removed() {
            self.shown.remove(&id.to_bits());
        }
        self.shown.extend(frame.decals.all().iter().map(|pooled| pooled.id.to_bits()));
        assert_eq!(self.shown.len(), frame.decals.all().len());
    }

    fn change(&mut self, key: String, action: LoopAction, playing: String) {
        let was =
            if action == LoopAction::Stop { self.loops.remove(&key) } else { self.loops.insert(key.clone(), playing) };
        assert_eq!(was.is_none(), action == LoopAction::Start, "{action:?} of {key}");
    }
}
