//! Effect commands

use underfoot::frame::{Dust, Emitter, Event, Loop, LoopAction, LoopKind, SkidMark, Sound, Spawn, StateChange, Who};
use underfoot::{AssetId, Collider, EffectId, ImpactId, SurfaceId};

use crate::boundary::{Index, List, Out, Reserved, Vec3};
use crate::feet::MaybeFoot;
use crate::frame::Frame;
use crate::wheels::MaybeWheel;

structs! {
    /// A step or a strike. Each gives exactly one, whatever is silent: for audio middleware, and for what AI hears.
    growing uf_frame_event for Event as it {
        /// A strike's place among the frame's strikes. A step has all bits set (-1).
        strike: Option<Index> = if let Who::Strike { index, .. } = it.who { Some(index) } else { None },
        /// A step's foot. A strike's has the walker 0.
        foot: MaybeFoot = if let Who::Foot(foot) = it.who { Some(foot) } else { None },
        /// A strike's emitter, or 0.
        emitter: Option<Emitter> = if let Who::Strike { emitter, .. } = it.who { emitter } else { None },
        /// What was hit, or 0.
        collider: Option<Collider>,
        /// Where.
        position: Vec3,
        /// The unit normal there.
        normal: Vec3,
        /// The surface there.
        surface: SurfaceId,
        /// The walker's or the strike's impact, or 0.
        impact: Option<ImpactId>,
        /// The effect, or 0.
        effect: Option<EffectId>,
        /// The walker's volume times the contact's, or the strike's.
        volume: f32,
        _reserved: Reserved<4> = Reserved,
    };

    /// Play a clip once.
    growing uf_sound for Sound as it {
        /// The place of its cause among the events.
        event: Index,
        /// The clip.
        asset: AssetId,
        /// Where.
        position: Vec3,
        /// Drawn from the effect's range, times the event's.
        volume: f32,
        /// Drawn from the effect's range.
        pitch: f32,
    };

    /// Emit particles.
    growing uf_dust for Dust as it {
        /// The place of its cause among the events.
        event: Index,
        /// Which particles.
        asset: AssetId,
        /// How many.
        count: u32,
        /// Where.
        position: Vec3,
        /// The unit normal there.
        normal: Vec3,
        /// The walker's or the strike's scale.
        scale: f32,
    };

    /// Spawn an asset.
    growing uf_spawn for Spawn as it {
        /// The place of its cause among the events.
        event: Index,
        /// What to spawn.
        asset: AssetId,
        /// Where.
        position: Vec3,
        /// The unit normal there.
        normal: Vec3,
        /// The walker's or the strike's scale.
        scale: f32,
    };

    /// Set a state on the collider that was hit.
    growing uf_state_change for StateChange as it {
        /// The place of its cause among the events.
        event: Index,
        /// The state.
        state: AssetId,
        _reserved: Reserved<4> = Reserved,
        /// What was hit.
        collider: Collider,
    };

    /// Start, change or stop a wheel's sound and dust.
    growing uf_loop for Loop as it {
        /// Rolling or skidding.
        kind: LoopKind,
        /// What to do.
        action: LoopAction,
        _reserved: Reserved<2> = Reserved,
        /// Whose it is.
        wheel: MaybeWheel = Some(it.wheel),
        /// The effect to run, or the one that stops.
        effect: EffectId,
        /// The contact's strength, or 0 for a stop.
        strength: f32,
        /// The clip to loop, or 0.
        sound: Option<AssetId>,
        /// Drawn from the effect's range. The strength is not in it.
        volume: f32,
        /// Drawn from the effect's range.
        pitch: f32,
        /// The particles to emit while it runs, or 0.
        dust: Option<AssetId> = it.dust.map(|dust| dust.asset),
        /// The effect's count of them.
        dust_count: u32 = it.dust.map_or(0, |dust| dust.count),
        _reserved2: Reserved<4> = Reserved,
    };

    /// Draw a stretch of a skid mark.
    growing uf_skid_mark for SkidMark as it {
        /// Which decal.
        asset: AssetId,
        /// Whose it is.
        wheel: MaybeWheel = Some(it.wheel),
        /// The collider at its end, or 0.
        receiver: Option<Collider>,
        /// Where it starts.
        from: Vec3,
        /// Where it ends.
        to: Vec3,
        /// The unit normal at its end.
        normal: Vec3,
        /// The contact's strength of skid.
        strength: f32,
        /// Whether it starts a new mark.
        first: bool,
        _reserved: Reserved<7> = Reserved,
    };
}

functions! {
    /// The last frame's steps, oldest first, and then its strikes.
    fn uf_frame_events(frame: &Frame, events[capacity]: List<Event>, count: Out<usize>) {
        count.set(events.fill(frame.inner.commands().events().iter().copied()));
    }

    /// The clips to play.
    fn uf_frame_sounds(frame: &Frame, sounds[capacity]: List<Sound>, count: Out<usize>) {
        count.set(sounds.fill(frame.inner.commands().sounds().iter().copied()));
    }

    /// The particles to emit.
    fn uf_frame_dust(frame: &Frame, dust[capacity]: List<Dust>, count: Out<usize>) {
        count.set(dust.fill(frame.inner.commands().dust().iter().copied()));
    }

    /// The assets to spawn.
    fn uf_frame_spawns(frame: &Frame, spawns[capacity]: List<Spawn>, count: Out<usize>) {
        count.set(spawns.fill(frame.inner.commands().spawns().iter().copied()));
    }

    /// The states to set.
    fn uf_frame_states(frame: &Frame, states[capacity]: List<StateChange>, count: Out<usize>) {
        count.set(states.fill(frame.inner.commands().states().iter().copied()));
    }

    /// The wheels' loops to start, change and stop.
    fn uf_frame_loops(frame: &Frame, loops[capacity]: List<Loop>, count: Out<usize>) {
        count.set(loops.fill(frame.inner.commands().loops().iter().copied()));
    }

    /// The stretches of skid mark to draw.
    fn uf_frame_skid_marks(frame: &Frame, skid_marks[capacity]: List<SkidMark>, count: Out<usize>) {
        count.set(skid_marks.fill(frame.inner.commands().skid_marks().iter().copied()));
    }
}
