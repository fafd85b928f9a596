//! Feet

use std::sync::LazyLock;

use underfoot::frame::{self, Foot, FrameLoop, Skip, Step, StepCounts, Walker, WalkerSettings};
use underfoot::{AssetId, EffectId, Hit, ImpactId, SurfaceId};

use crate::boundary::{Failure, Index, Items, List, Out, Reserved, Vec3};
use crate::frame::Frame;

pub struct FootContact {
    foot: Option<Foot>,
    hit: Hit,
    normal: Vec3,
    heading: Vec3,
    layers: u32,
    volume: f32,
    trigger: bool,
}

impl FootContact {
    fn blank() -> Self {
        // The runtime gives its defaults only for the foot of some walker.
        static DEFAULTS: LazyLock<frame::FootContact> = LazyLock::new(|| {
            let walker = FrameLoop::new(0).crowd.add(WalkerSettings::new(2)).expect("the default settings are valid");
            frame::FootContact::new(walker.foot(0), Hit::at([0.0; 3]))
        });
        let frame::FootContact { normal, heading, layers, volume, trigger, .. } = *DEFAULTS;
        Self { foot: None, hit: Hit::at([0.0; 3]), normal, heading, layers, volume, trigger }
    }

    /// `None` if it names no walker.
    pub fn get(self) -> Option<frame::FootContact> {
        let contact = frame::FootContact::new(self.foot?, self.hit).volume(self.volume);
        Some(contact.normal(self.normal).heading(self.heading).layers(self.layers).trigger(self.trigger))
    }
}

pub type MaybeFoot = Option<Foot>;

structs! {
    /// One foot of a walker.
    fixed uf_foot for MaybeFoot as it {
        /// Whose it is.
        walker: Option<Walker> = it.map(|foot| foot.walker),
        /// Which it is, from 0. Even feet are left feet.
        index: Index = it.map_or(0, |foot| foot.index),
        _reserved: Reserved<4> = Reserved,
    } => walker.map(|walker| walker.foot(index));

    /// What a walker is.
    growing uf_walker_settings for WalkerSettings as it {
        /// How many feet it has: 2 by default.
        feet: u16,
        /// What its steps are. With 0, the fallback impact is taken.
        impact: Option<ImpactId>,
        /// Fills in the sounds, dust and track that a step's effect leaves unset.
        default_effect: Option<EffectId>,
        /// Multiplies its sounds' volume.
        volume: f32,
        /// The scale of its dust, spawns and tracks.
        scale: f32,
        /// How far its tracks are lifted along the normal.
        track_offset: f32,
        /// How far it walks between two steps of one foot.
        stride: f32,
        /// The seconds that a foot waits before its next step.
        wait: f32,
        /// The physics layers that are ground to it, a bit for each.
        ground_layers: u32,
        _reserved: Reserved<4> = Reserved,
        /// Bit n lets it step in state n. With none, every state does.
        allowed_states: u64,
    } => WalkerSettings::new(feet).impact(impact).default_effect(default_effect).volume(volume).scale(scale)
        .track_offset(track_offset).stride(stride).wait(wait).ground_layers(ground_layers).allowed_states(allowed_states),
        default uf_walker_settings_defaults = WalkerSettings::new(2);

    /// A foot that has come down.
    growing uf_foot_contact for FootContact as it {
        _reserved: Reserved<4> = Reserved,
        /// Which foot.
        foot: MaybeFoot,
        /// Where it touches, and what. An impact here replaces the walker's for this step.
        hit: Hit,
        /// The ground's normal. Zero stands for up.
        normal: Vec3,
        /// The way that its toes point. Zero turns the track at random.
        heading: Vec3,
        /// The physics layers of what it touches, a bit for each.
        layers: u32,
        /// Multiplies the walker's volume for this step.
        volume: f32,
        /// Whether what it touches is a trigger, which is never ground.
        trigger: bool,
        _reserved2: Reserved<7> = Reserved,
    } => FootContact { foot, hit, normal, heading, layers, volume, trigger },
        default uf_foot_contact_defaults = FootContact::blank();

    /// The story of a step, taken or skipped. An id is 0 where it had none.
    growing uf_step for Step as it {
        /// Its surface, or no surface if it was skipped.
        surface: Option<SurfaceId> = it.answer.map(|answer| answer.surface),
        /// Why it was skipped, if it was.
        skipped: Option<Skip>,
        _reserved: Reserved<1> = Reserved,
        /// Which foot.
        foot: MaybeFoot = Some(it.foot),
        /// The seconds for which the cap deferred it.
        delay: f32,
        /// Its effect.
        effect: Option<EffectId> = it.answer.and_then(|answer| answer.effect),
        /// The clip that it played.
        sound: Option<AssetId> = it.sound.map(|sound| sound.asset),
        /// The dust that it raised.
        dust: Option<AssetId>,
        /// The track or decal that it left.
        decal: Option<AssetId>,
        /// Whether it played nothing because of `min_sound_frames`.
        throttled: bool,
        /// Whether it left nothing because a corner overhung.
        overhung: bool,
        _reserved2: Reserved<2> = Reserved,
    };

    /// How many steps were taken, and how many skipped for each reason.
    growing uf_step_counts for StepCounts as it {
        _reserved: Reserved<4> = Reserved,
        /// Taken.
        steps: u64 = it.steps(),
        /// The walker was inactive.
        inactive: u64 = it.skips(Skip::Inactive),
        /// It was outside its allowed states.
        state: u64 = it.skips(Skip::State),
        /// The foot's wait was not over.
        waiting: u64 = it.skips(Skip::Waiting),
        /// The contact was not ground.
        not_ground: u64 = it.skips(Skip::NotGround),
        /// A newer step took its place behind the cap.
        replaced: u64 = it.skips(Skip::Replaced),
    };
}

functions! {
    /// Adds a walker, which is active and in state 0.
    fn uf_frame_add_walker(frame: &mut Frame, settings: WalkerSettings, walker: Out<Walker>) {
        walker.set(frame.inner.crowd.add(settings)?);
    }

    /// Removes a walker.
    fn uf_frame_remove_walker(frame: &mut Frame, walker: Walker) {
        frame.inner.crowd.remove(walker)?;
    }

    /// A walker's settings.
    fn uf_frame_walker_settings(frame: &Frame, walker: Walker, settings: Out<WalkerSettings>) {
        settings.set(frame.inner.crowd.settings(walker).ok_or_else(|| Failure::stale("walker"))?);
    }

    /// Changes a walker's settings, but not its number of feet.
    fn uf_frame_set_walker_settings(frame: &mut Frame, walker: Walker, settings: WalkerSettings) {
        frame.inner.crowd.set_settings(walker, settings)?;
    }

    /// An inactive walker takes no steps.
    fn uf_frame_set_walker_active(frame: &mut Frame, walker: Walker, active: bool) {
        frame.inner.crowd.set_active(walker, active)?;
    }

    /// Says what a walker is doing, by a number of your own.
    fn uf_frame_set_walker_state(frame: &mut Frame, walker: Walker, state: u32) {
        frame.inner.crowd.set_state(walker, state)?;
    }

    /// Caps the steps that a frame samples, and defers the rest. With all bits set (-1), as at first, there is no cap.
    fn uf_frame_set_step_cap(frame: &mut Frame, steps: Option<Index>) {
        frame.inner.crowd.set_cap(steps.map(|steps| steps as usize));
    }

    /// Moves each walker by the distance at its index, which is its handle's low 32 bits. That makes some feet due.
    fn uf_frame_walk(frame: &mut Frame, distances[count]: Items<f32>) {
        distances.fill(&mut frame.distances, Some)?;
        frame.inner.crowd.walk(&frame.distances);
    }

    /// The feet that the last walk brought down.
    fn uf_frame_due_feet(frame: &Frame, feet[capacity]: List<MaybeFoot>, count: Out<usize>) {
        count.set(feet.fill(frame.inner.crowd.due().iter().copied().map(Some)));
    }

    /// A walker's last step, if it has had one.
    fn uf_frame_last_step(frame: &Frame, walker: Walker, step[capacity]: List<Step>, count: Out<usize>) {
        count.set(step.fill(frame.inner.crowd.last_step(walker).copied()));
    }

    /// A walker's steps and skips or, with 0, those of every walker that there has been.
    fn uf_frame_step_counts(frame: &Frame, walker: Option<Walker>, counts: Out<StepCounts>) {
        let crowd = &frame.inner.crowd;
        let found = walker.map_or(Some(crowd.counts()), |walker| crowd.counts_of(walker));
        counts.set(found.ok_or_else(|| Failure::stale("walker"))?);
    }
}
