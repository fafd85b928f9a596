//! Effect commands.

use underfoot::frame::{Dust, Event, Sound, Spawn, StateChange, Who};

use crate::boundary::*;
use crate::feet::uf_foot;
use crate::frame::Frame;

/// A step, a strike or one side of a blow. Each gives exactly one, whatever is silent: for audio middleware, and for what AI
/// hears.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_frame_event {
    /// A strike's index among the frame's strikes. Any other has `UF_NO_INDEX` (-1).
    strike: uf_index,
    /// A blow's index among the frame's collisions. Any other has `UF_NO_INDEX` (-1).
    collision: uf_index,
    /// A step's foot. Any other has the walker 0.
    foot: uf_foot,
    /// A strike's emitter, or 0.
    emitter: uf_emitter,
    /// What was hit, or 0.
    collider: uf_collider,
    /// Where.
    position: [f32; 3],
    /// The unit normal there.
    normal: [f32; 3],
    /// The surface there.
    surface: uf_surface,
    /// The walker's or the strike's impact, or 0.
    impact: uf_impact,
    /// The effect, or 0.
    effect: uf_effect,
    /// The walker's volume times the contact's, or the strike's.
    volume: f32,
    /// The hit's, the cast's or the collision's strength.
    strength: f32,
    /// The other body's surface, or no surface.
    with: uf_surface,
    /// The medium that it is in, or no surface.
    medium: uf_surface,
    /// How deep in it.
    depth: f32,
    /// The medium's effect, or 0.
    medium_effect: uf_effect,
    /// The effect of the second surface, or 0.
    second_effect: uf_effect,
    /// That surface's share of the two, or 0.
    second_weight: f32,
    /// The next heaviest surface under a step that crossfades, or no surface.
    second_surface: uf_surface,
    /// A blow's side: 0 for its first hit, and 1 for its second.
    side: u8,
    /// It happened before a rollback too. The game's own logic may need it again, but audio middleware should skip it.
    repeated: bool,
}

impl ToC for Event {
    type Raw = uf_frame_event;

    #[inline]
    fn to_c(self) -> uf_frame_event {
        let mut event = uf_frame_event {
            strike: uf_index::MAX,
            collision: uf_index::MAX,
            side: 0,
            repeated: self.repeated,
            foot: uf_foot::NONE,
            emitter: 0,
            collider: self.collider.to_c(),
            position: self.position,
            normal: self.normal,
            surface: self.surface.to_c(),
            impact: self.impact.to_c(),
            effect: self.effect.to_c(),
            volume: self.volume,
            strength: self.strength,
            with: self.with.to_c(),
            medium: self.medium.to_c(),
            depth: self.depth,
            medium_effect: self.medium_effect.to_c(),
            second_effect: self.second_effect.to_c(),
            second_weight: self.second_weight,
            second_surface: self.second_surface.to_c(),
        };
        match self.who {
            Who::Foot(foot) => event.foot = foot.to_c(),
            Who::Strike { index, emitter, .. } => {
                event.strike = index;
                event.emitter = emitter.to_c();
            }
            Who::Collision { index, side, .. } => {
                event.collision = index;
                event.side = side;
            }
            other => panic!("C has no form for {other:?}"),
        }
        event
    }
}

/// Play a clip once.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_sound {
    /// The index of its cause among the events.
    event: uf_index,
    /// Which of its event's effects it is of.
    effect: uf_effect,
    /// The clip.
    asset: uf_asset,
    /// Where.
    position: [f32; 3],
    /// Drawn from the effect's range, times the event's.
    volume: f32,
    /// Drawn from the effect's range.
    pitch: f32,
}

impl ToC for Sound {
    type Raw = uf_sound;

    #[inline]
    fn to_c(self) -> uf_sound {
        uf_sound {
            event: self.event,
            effect: self.effect.to_c(),
            asset: self.asset.to_c(),
            position: self.position,
            volume: self.volume,
            pitch: self.pitch,
        }
    }
}

/// Emit particles.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_dust {
    /// The index of its cause among the events.
    event: uf_index,
    /// Which particles.
    asset: uf_asset,
    /// How many.
    count: u32,
    /// Where.
    position: [f32; 3],
    /// The unit normal there.
    normal: [f32; 3],
    /// The walker's or the strike's scale.
    scale: f32,
}

impl ToC for Dust {
    type Raw = uf_dust;

    #[inline]
    fn to_c(self) -> uf_dust {
        uf_dust {
            event: self.event,
            asset: self.asset.to_c(),
            count: self.count,
            position: self.position,
            normal: self.normal,
            scale: self.scale,
        }
    }
}

/// Spawn an asset.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_spawn {
    /// The index of its cause among the events.
    event: uf_index,
    /// What to spawn.
    asset: uf_asset,
    /// Where.
    position: [f32; 3],
    /// The unit normal there.
    normal: [f32; 3],
    /// The walker's or the strike's scale.
    scale: f32,
}

impl ToC for Spawn {
    type Raw = uf_spawn;

    #[inline]
    fn to_c(self) -> uf_spawn {
        uf_spawn {
            event: self.event,
            asset: self.asset.to_c(),
            position: self.position,
            normal: self.normal,
            scale: self.scale,
        }
    }
}

/// Set a state on the collider that was hit.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_state_change {
    /// The index of its cause among the events.
    event: uf_index,
    /// The state.
    state: uf_asset,
    /// What was hit.
    collider: uf_collider,
}

impl ToC for StateChange {
    type Raw = uf_state_change;

    #[inline]
    fn to_c(self) -> uf_state_change {
        uf_state_change { event: self.event, state: self.state.to_c(), collider: self.collider.to_c() }
    }
}

/// The last frame's steps, oldest first, then its strikes, and then both sides of each blow.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_events(
    frame: *const Frame,
    events: *mut uf_frame_event,
    capacity: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, events[capacity]: List<Event>, count: Out<usize>);
        count.set(events.fill(frame.inner.commands().events().iter().copied()));
        Ok(())
    })
}

/// The clips to play.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_sounds(
    frame: *const Frame,
    sounds: *mut uf_sound,
    capacity: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, sounds[capacity]: List<Sound>, count: Out<usize>);
        count.set(sounds.fill(frame.inner.commands().sounds().iter().copied()));
        Ok(())
    })
}

/// The particles to emit.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_dust(
    frame: *const Frame,
    dust: *mut uf_dust,
    capacity: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, dust[capacity]: List<Dust>, count: Out<usize>);
        count.set(dust.fill(frame.inner.commands().dust().iter().copied()));
        Ok(())
    })
}

/// The assets to spawn.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_spawns(
    frame: *const Frame,
    spawns: *mut uf_spawn,
    capacity: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, spawns[capacity]: List<Spawn>, count: Out<usize>);
        count.set(spawns.fill(frame.inner.commands().spawns().iter().copied()));
        Ok(())
    })
}

/// The states to set.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_states(
    frame: *const Frame,
    states: *mut uf_state_change,
    capacity: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, states[capacity]: List<StateChange>, count: Out<usize>);
        count.set(states.fill(frame.inner.commands().states().iter().copied()));
        Ok(())
    })
}
