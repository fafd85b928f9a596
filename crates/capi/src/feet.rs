//! Feet.

use underfoot::frame::{Foot, FootContact, Skip, Step, StepCounts, Walker, WalkerSettings};
use underfoot::{EffectId, Hit, ImpactId};

use crate::boundary::*;
use crate::enums::uf_skip;
use crate::frame::Frame;
use crate::hits::uf_hit;

/// One foot of a walker.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_foot {
    /// Whose it is.
    walker: uf_walker,
    /// Which it is, from 0. Even feet are left feet.
    index: uf_index,
}

impl ToC for Foot {
    type Raw = uf_foot;

    #[inline]
    fn to_c(self) -> uf_foot {
        uf_foot { walker: self.walker.to_c(), index: self.index }
    }
}

impl uf_foot {
    pub(crate) const NONE: Self = Self { walker: 0, index: 0 };
}

impl FromC for Foot {
    type Raw = uf_foot;

    #[inline]
    fn from_c(raw: uf_foot) -> Result<Self> {
        let walker: Walker = member(raw.walker, "walker")?;
        Ok(walker.foot(raw.index))
    }
}

/// What a walker is.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_walker_settings {
    /// How many feet it has: 2 by default.
    feet: u16,
    /// What its steps are. With 0, the fallback impact is taken.
    impact: uf_impact,
    /// Fills in the sounds, dust and track that a step's effect leaves unset.
    default_effect: uf_effect,
    /// Multiplies its sounds' volume.
    volume: f32,
    /// The scale of its dust, spawns and tracks.
    scale: f32,
    /// How far its tracks are lifted along the normal.
    track_offset: f32,
    /// How far it walks between two steps of one foot. `UF_DEFAULT` (-1) is 1.4 m.
    stride: f32,
    /// The seconds that a foot waits before its next step.
    wait: f32,
    /// The physics layers that are ground to it, a bit for each.
    ground_layers: u32,
    /// Bit n lets it step in state n. With none, every state does.
    allowed_states: u64,
    /// Whether a step on a blend plays its two heaviest surfaces, at volumes by weight.
    crossfade: Flag,
    /// The pool that its tracks go to.
    pool: u8,
}

impl ToC for WalkerSettings {
    type Raw = uf_walker_settings;

    #[inline]
    fn to_c(self) -> uf_walker_settings {
        uf_walker_settings {
            feet: self.feet,
            impact: self.impact.to_c(),
            default_effect: self.default_effect.to_c(),
            volume: self.volume,
            scale: self.scale,
            track_offset: self.track_offset,
            stride: self.stride.to_c(),
            wait: self.wait,
            ground_layers: self.ground_layers,
            allowed_states: self.allowed_states,
            crossfade: self.crossfade.into(),
            pool: self.pool,
        }
    }
}

impl FromC for WalkerSettings {
    type Raw = uf_walker_settings;

    #[inline]
    fn from_c(raw: uf_walker_settings) -> Result<Self> {
        if raw.ground_layers == 0 && raw.volume == 0.0 {
            return Err(Failure::unstarted("its `ground_layers` and `volume` are both 0"));
        }
        Ok(Self::new(raw.feet)
            .impact(ImpactId::from_bits(raw.impact))
            .default_effect(EffectId::from_bits(raw.default_effect))
            .volume(raw.volume)
            .scale(raw.scale)
            .track_offset(raw.track_offset)
            .stride(Option::<f32>::from_c(raw.stride)?)
            .wait(raw.wait)
            .ground_layers(raw.ground_layers)
            .allowed_states(raw.allowed_states)
            .crossfade(raw.crossfade != 0)
            .pool(raw.pool))
    }
}
by_pointer!(WalkerSettings);

/// Fills in the defaults. Call it as `uf_walker_settings_init`.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_walker_settings_init_(version: u32, value: *mut uf_walker_settings) -> uf_status {
    guard(|| {
        check_version(version)?;
        accept!(value: Out<WalkerSettings>);
        value.set(WalkerSettings::new(2));
        Ok(())
    })
}

/// A foot that has come down.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_foot_contact {
    /// Which foot.
    foot: uf_foot,
    /// Where it touches, and what. An impact here replaces the walker's for this step.
    hit: uf_hit,
    /// The ground's normal. Zero stands for up.
    normal: [f32; 3],
    /// The way that its toes point. Zero turns the track at random.
    heading: [f32; 3],
    /// The physics layers of what it touches, a bit for each.
    layers: u32,
    /// Multiplies the walker's volume for this step.
    volume: f32,
    /// Whether what it touches is a trigger, which is never ground.
    trigger: Flag,
}

impl ToC for uf_foot_contact {
    type Raw = Self;

    fn to_c(self) -> Self {
        self
    }
}

impl FromC for FootContact {
    type Raw = uf_foot_contact;

    #[inline]
    fn from_c(raw: uf_foot_contact) -> Result<Self> {
        if raw.layers == 0 && raw.volume == 0.0 {
            return Err(Failure::unstarted("its `layers` and `volume` are both 0"));
        }
        let contact = Self::new(member(raw.foot, "foot")?, member(raw.hit, "hit")?);
        Ok(contact
            .normal(raw.normal)
            .heading(raw.heading)
            .layers(raw.layers)
            .volume(raw.volume)
            .trigger(raw.trigger != 0))
    }
}

/// Fills in the defaults. Call it as `uf_foot_contact_init`.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_foot_contact_init_(version: u32, value: *mut uf_foot_contact) -> uf_status {
    guard(|| {
        check_version(version)?;
        accept!(value: Out<uf_foot_contact>);
        value.set(uf_foot_contact {
            foot: uf_foot::NONE,
            hit: Hit::at([0.0; 3]).to_c(),
            normal: [0.0; 3],
            heading: [0.0; 3],
            layers: u32::MAX,
            volume: 1.0,
            trigger: 0,
        });
        Ok(())
    })
}

/// What came of a step, taken or skipped. An id is 0 where it had none.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_step {
    /// Its surface, or no surface if it was skipped.
    surface: uf_surface,
    /// Why it was skipped, if it was.
    skipped: uf_skip,
    /// Which foot.
    foot: uf_foot,
    /// The seconds for which the cap deferred it.
    delay: f32,
    /// Its effect.
    effect: uf_effect,
    /// The clip that it played.
    sound: uf_asset,
    /// The dust that it raised.
    dust: uf_asset,
    /// The track or decal that it left.
    decal: uf_asset,
    /// Whether a sound was left out, because of `min_sound_frames` or for want of a voice.
    throttled: bool,
    /// Whether it left nothing because a corner overhung.
    overhung: bool,
}

impl ToC for Step {
    type Raw = uf_step;

    #[inline]
    fn to_c(self) -> uf_step {
        uf_step {
            surface: self.answer.map(|answer| answer.surface).to_c(),
            skipped: self.skipped.map_or(uf_skip::None, Skip::to_c),
            foot: self.foot.to_c(),
            delay: self.delay,
            effect: self.answer.and_then(|answer| answer.effect).to_c(),
            sound: self.sound.map(|sound| sound.asset).to_c(),
            dust: self.dust.to_c(),
            decal: self.decal.to_c(),
            throttled: self.throttled,
            overhung: self.overhung,
        }
    }
}

/// How many steps were taken, and how many skipped for each reason.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_step_counts {
    /// Taken.
    steps: u64,
    /// The walker was inactive.
    inactive: u64,
    /// It was outside its allowed states.
    state: u64,
    /// The foot's wait was not over.
    waiting: u64,
    /// The contact was not ground.
    not_ground: u64,
    /// A newer step of the same foot replaced it while the cap deferred it.
    replaced: u64,
    /// The foot's cast met nothing.
    in_air: u64,
}

impl ToC for StepCounts {
    type Raw = uf_step_counts;

    #[inline]
    fn to_c(self) -> uf_step_counts {
        uf_step_counts {
            steps: self.steps(),
            inactive: self.skips(Skip::Inactive),
            state: self.skips(Skip::State),
            waiting: self.skips(Skip::Waiting),
            not_ground: self.skips(Skip::NotGround),
            replaced: self.skips(Skip::Replaced),
            in_air: self.skips(Skip::InAir),
        }
    }
}

/// Adds a walker, which is active and in state 0.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_add_walker(
    frame: *mut Frame,
    settings: *const uf_walker_settings,
    walker: *mut uf_walker,
) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, settings: WalkerSettings, walker: Out<Walker>);
        walker.set(frame.inner.crowd.add(settings)?);
        Ok(())
    })
}

/// Removes a walker.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_remove_walker(frame: *mut Frame, walker: uf_walker) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, walker: Walker);
        frame.inner.crowd.remove(walker)?;
        Ok(())
    })
}

/// A walker's settings.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_walker_settings(
    frame: *const Frame,
    walker: uf_walker,
    settings: *mut uf_walker_settings,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, walker: Walker, settings: Out<WalkerSettings>);
        settings.set(frame.inner.crowd.settings(walker).ok_or_else(|| Failure::stale("walker"))?);
        Ok(())
    })
}

/// Changes a walker's settings, but not its number of feet.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_set_walker_settings(
    frame: *mut Frame,
    walker: uf_walker,
    settings: *const uf_walker_settings,
) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, walker: Walker, settings: WalkerSettings);
        frame.inner.crowd.set_settings(walker, settings)?;
        Ok(())
    })
}

/// An inactive walker takes no steps.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_set_walker_active(frame: *mut Frame, walker: uf_walker, active: bool) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, walker: Walker);
        frame.inner.crowd.set_active(walker, active)?;
        Ok(())
    })
}

/// Says what a walker is doing, by a number of your own.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_set_walker_state(frame: *mut Frame, walker: uf_walker, state: u32) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, walker: Walker);
        frame.inner.crowd.set_state(walker, state)?;
        Ok(())
    })
}

/// Caps the steps that a frame samples, and defers the rest. With `UF_NO_INDEX` (-1), as at first, there is no cap.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_set_step_cap(frame: *mut Frame, steps: uf_index) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, steps: Option<uf_index>);
        frame.inner.crowd.set_cap(steps.map(|steps| steps as usize));
        Ok(())
    })
}

/// Moves each walker by the distance at its index, which is its handle's low 32 bits. That makes some feet due.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_walk(frame: *mut Frame, distances: *const f32, count: usize) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, distances[count]: Items<f32>);
        distances.copy_to(&mut frame.distances)?;
        frame.inner.crowd.walk(&frame.distances);
        Ok(())
    })
}

/// The feet that the last walk brought down.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_due_feet(
    frame: *const Frame,
    feet: *mut uf_foot,
    capacity: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, feet[capacity]: List<Foot>, count: Out<usize>);
        count.set(feet.fill(frame.inner.crowd.due().iter().copied()));
        Ok(())
    })
}

/// A walker's last step, if it has had one.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_last_step(
    frame: *const Frame,
    walker: uf_walker,
    step: *mut uf_step,
    capacity: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, walker: Walker, step[capacity]: List<Step>, count: Out<usize>);
        count.set(step.fill(frame.inner.crowd.last_step(walker).copied()));
        Ok(())
    })
}

/// A walker's steps and skips or, with 0, those of every walker that there has been.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_step_counts(
    frame: *const Frame,
    walker: uf_walker,
    counts: *mut uf_step_counts,
) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, walker: Option<Walker>, counts: Out<StepCounts>);
        let crowd = &frame.inner.crowd;
        let found = walker.map_or(Some(crowd.counts()), |walker| crowd.counts_of(walker));
        counts.set(found.ok_or_else(|| Failure::stale("walker"))?);
        Ok(())
    })
}
