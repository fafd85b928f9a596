//! The calls of a frame loop.

mod commands;
mod contacts;
mod crowd;
mod decals;
mod fleet;

use underfoot::World;
use underfoot::frame::{Emitter, FrameLoop};

use self::contacts::Gathered;
use crate::boundary::{Object, export, keep};

/// A loop, and the contacts that JavaScript has given it since it last resolved.
#[derive(Clone)]
struct Frame {
    state: FrameLoop,
    gathered: Gathered,
}

export! {
    fn frame_new(seed: u64) => keep(Frame { state: FrameLoop::new(seed), gathered: Gathered::default() });
}

export! {
    frame: Frame;
    fn frame_clone() => keep(frame.clone());
    fn frame_begin(seconds: f32) => frame.state.begin(seconds);
    fn frame_resolve(world: Object<World>, all_wheels: bool) => {
        frame.state.resolve(&world.borrow(), frame.gathered.contacts(all_wheels));
        frame.gathered.clear();
    };

    fn emitters_add() => frame.state.emitters.add();
    fn emitters_remove(emitter: Emitter) => frame.state.emitters.remove(emitter)?;

    fn voices_set_budget(voices: Option<usize>) => frame.state.voices.set_budget(voices);
    fn voices_set_listener(position: [f32; 3]) => frame.state.voices.set_listener(position)?;
    fn voices_set_hold(seconds: f32) => frame.state.voices.set_hold(seconds)?;
}
