//! The calls of a frame loop.

mod commands;
mod contacts;
mod crowd;
mod decals;
mod fleet;

use std::rc::Rc;

use underfoot::frame::{Emitter, FrameLoop};
use underfoot::{Save, World};

use self::contacts::Gathered;
use crate::boundary::{Failure, Object, Outcome, export, keep};

/// A loop, and the contacts that JavaScript has given it since it last resolved.
struct Frame {
    state: FrameLoop,
    gathered: Gathered,
}

impl Frame {
    fn new(state: FrameLoop) -> Self {
        Self { state, gathered: Gathered::default() }
    }
}

/// Gives a loop another's state. What it had gathered was for the frame that it leaves.
fn take_state(frame: &Object<Frame>, source: &Object<Frame>, take: fn(&mut FrameLoop, &FrameLoop)) -> Outcome<()> {
    if Rc::ptr_eq(frame, source) {
        return Err(Failure::invalid("a frame loop is not its own snapshot"));
    }
    let mut frame = frame.borrow_mut();
    take(&mut frame.state, &source.borrow().state);
    frame.gathered.clear();
    Ok(())
}

export! {
    fn frame_copy_from(frame: Object<Frame>, source: Object<Frame>) => take_state(&frame, &source, FrameLoop::clone_from)?;
    fn frame_roll_back(frame: Object<Frame>, snapshot: Object<Frame>) => take_state(&frame, &snapshot, FrameLoop::roll_back)?;
    fn frame_new(seed: u64) => keep(Frame::new(FrameLoop::new(seed)));
}

export! {
    frame: Frame;
    fn frame_clone() => keep(Frame::new(frame.state.clone()));
    fn frame_is_replaying() => frame.state.is_replaying();
    fn frame_save(world: Object<World>) => frame.state.save(&world.borrow());
    fn frame_restore(world: Object<World>, save: Save) => {
        let restored = frame.state.restore(&mut world.borrow_mut(), &save)?;
        frame.gathered.clear();
        restored
    };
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
