//! What a frame asks of the engine: plain values in slices.

use super::{Emitter, Foot, Wheel};
use crate::stored::{Reader, Stored, Writer};
use crate::{AssetId, Collider, EffectId, Error, ImpactId, Particles, SurfaceId};

/// What made an [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Who {
    /// A step.
    Foot(Foot),
    /// A [`Strike`](super::Strike) or a [`StrikeCast`](super::StrikeCast).
    #[non_exhaustive]
    Strike {
        /// Its index among the frame's strikes. Those that cast are counted after the others.
        index: u32,
        /// The emitter that it named.
        emitter: Option<Emitter>,
    },
    /// One side of a [`Collision`](super::Collision).
    #[non_exhaustive]
    Collision {
        /// The index of the pair's strongest point among the frame's collisions.
        index: u32,
        /// Which of its two hits: 0 or 1.
        side: u8,
    },
}

/// A step, a strike or one side of a blow. Each gives exactly one, whatever is throttled or silent: for audio middleware, and
/// for what AI hears.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What made it.
    pub who: Who,
    /// Where it is.
    pub position: [f32; 3],
    /// The ground's normal there, of length 1.
    pub normal: [f32; 3],
    /// What was hit.
    pub collider: Option<Collider>,
    /// The surface there. A cast that met only a medium has the fallback surface, and no collider or effect.
    pub surface: SurfaceId,
    /// The walker's or the strike's impact.
    pub impact: Option<ImpactId>,
    /// The resolved effect, else the walker's default if that stood in. [`World::effect_info`](crate::World::effect_info)
    /// has its properties.
    pub effect: Option<EffectId>,
    /// The walker's volume times the contact's, or the strike's.
    pub volume: f32,
    /// The hit's, the cast's or the collision's strength.
    pub strength: f32,
    /// The other body's surface.
    pub with: Option<SurfaceId>,
    /// The medium that it is in.
    pub medium: Option<SurfaceId>,
    /// How deep in it, or 0.
    pub depth: f32,
    /// The medium's effect, which plays beside the ground's.
    pub medium_effect: Option<EffectId>,
    /// The next heaviest surface under a step that [crossfades](field@super::WalkerSettings::crossfade).
    pub second_surface: Option<SurfaceId>,
    /// That surface's effect, of which only the sound plays.
    pub second_effect: Option<EffectId>,
    /// That surface's share of the two, or 0. The rest is [`Event::surface`]'s.
    pub second_weight: f32,
    /// It happened before a [rollback](super::FrameLoop::roll_back) too. The game's own logic may need it again, but audio
    /// middleware should skip it.
    pub repeated: bool,
}

/// Play a clip once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// The index of its cause in [`Commands::events`].
    pub event: u32,
    /// Which of its event's effects it is of.
    pub effect: EffectId,
    /// The clip.
    pub asset: AssetId,
    /// Where.
    pub position: [f32; 3],
    /// Drawn from the effect's range, or 1, times the event's and its surface's weight.
    pub volume: f32,
    /// Drawn from the effect's range, or 1.
    pub pitch: f32,
}

/// Emit particles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dust {
    /// The index of its cause in [`Commands::events`].
    pub event: u32,
    /// Which particles.
    pub asset: AssetId,
    /// How many.
    pub count: u32,
    /// Where.
    pub position: [f32; 3],
    /// The ground's normal there, of length 1.
    pub normal: [f32; 3],
    /// The walker's or the strike's scale.
    pub scale: f32,
}

/// Spawn an asset.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// The index of its cause in [`Commands::events`].
    pub event: u32,
    /// What to spawn.
    pub asset: AssetId,
    /// Where.
    pub position: [f32; 3],
    /// The ground's normal there, of length 1.
    pub normal: [f32; 3],
    /// The walker's or the strike's scale.
    pub scale: f32,
}

/// Set a state on the collider that was hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateChange {
    /// The index of its cause in [`Commands::events`].
    pub event: u32,
    /// The state, whose name [`World::asset_name`](crate::World::asset_name) gives.
    pub state: AssetId,
    /// What was hit.
    pub collider: Collider,
}

/// Place a decal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decal {
    /// The index of its cause in [`Commands::events`], in the frame that placed it.
    pub event: u32,
    /// Which decal.
    pub asset: AssetId,
    /// The collider that it lies on.
    pub receiver: Option<Collider>,
    /// Its centre, already lifted.
    pub position: [f32; 3],
    /// The way it faces, of length 1.
    pub normal: [f32; 3],
    /// The way its toes point, of length 1 and square to the normal.
    pub forward: [f32; 3],
    /// The walker's or the strike's scale.
    pub scale: f32,
    /// How far it was lifted along the normal.
    pub lift: f32,
    /// Flip it from side to side: it is a left foot's track.
    pub mirrored: bool,
    /// The [pool](super::DecalPool) that it goes to.
    pub pool: u8,
}

/// Whether a loop or a mark is a wheel's rolling or its skidding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum LoopKind {
    /// It runs while [`WheelContact::roll`](field@super::WheelContact::roll) is above 0.
    Roll = 0,
    /// It runs while [`WheelContact::skid`](field@super::WheelContact::skid) is above 0.
    Skid = 1,
}

impl Stored for LoopKind {
    fn write(&self, writer: &mut Writer) {
        writer.put(&(*self as u8));
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        reader.get_one_of(&[Self::Roll, Self::Skid])
    }
}

/// Tells apart the loops that one wheel's roll, one wheel's skid or one scrape plays at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Channel {
    /// A surface's effect.
    First = 0,
    /// Another surface's, in a [crossfade](field@super::VehicleSettings::crossfade) or a scrape. An effect keeps its channel
    /// for as long as it plays, so this may be the heavier one, or the only one.
    Second = 1,
    /// The medium's effect.
    Medium = 2,
}

/// What is new in a loop's command. A start has them all, and a stop none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Changed {
    /// The effect, or its pitch or dust.
    pub effect: bool,
    /// The clip: stop the old one, and play the new one if there is one. Nothing else calls for a restart.
    pub sound: bool,
    /// The volume.
    pub volume: bool,
    /// The strength.
    pub strength: bool,
}

impl Changed {
    pub(super) const ALL: Self = Self { effect: true, sound: true, volume: true, strength: true };
}

/// What to do with a loop. Each one starts, changes any number of times, and stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum LoopAction {
    /// Start it.
    Start = 0,
    /// Something is another now, and [`Changed`] says what.
    Change = 1,
    /// Stop it: it has no strength or no effect, the wheel is in the air or gone, or the bodies have parted.
    Stop = 2,
}

/// Start, change or stop a wheel's sound and dust. A loop is known by its wheel, its kind and its channel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loop {
    /// Whose it is.
    pub wheel: Wheel,
    /// Rolling or skidding.
    pub kind: LoopKind,
    /// Which surface's, or the medium's.
    pub channel: Channel,
    /// What to do.
    pub action: LoopAction,
    /// What is new.
    pub changed: Changed,
    /// The effect to run, or the one that stops.
    pub effect: EffectId,
    /// The contact's strength, or 0 for a stop.
    pub strength: f32,
    /// The clip to loop. A stop has none, nor has a loop while it lacks a [voice](super::Voices).
    pub sound: Option<AssetId>,
    /// Drawn from the effect's range, or 1, times its surface's weight. The strength is not in it.
    pub volume: f32,
    /// Drawn from the effect's range, or 1.
    pub pitch: f32,
    /// The particles to emit while it runs. A stop has none.
    pub dust: Option<Particles>,
}

/// Start, change or stop the sound and dust of two bodies that slide. A scrape is known by its bodies and its channel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scrape {
    /// The [bodies](field@super::Collision::bodies), the lesser number first.
    pub bodies: [u64; 2],
    /// One side's, the other's, or the medium's.
    pub channel: Channel,
    /// What to do.
    pub action: LoopAction,
    /// What is new.
    pub changed: Changed,
    /// Where they last slid. A new position alone gives no command, so have the sound follow a body.
    pub position: [f32; 3],
    /// The effect to run, or the one that stops.
    pub effect: EffectId,
    /// The collision's [slide](field@super::Collision::slide), or 0 for a stop.
    pub strength: f32,
    /// As [`Loop::sound`].
    pub sound: Option<AssetId>,
    /// Drawn from the effect's range, or 1. The strength is not in it.
    pub volume: f32,
    /// Drawn from the effect's range, or 1.
    pub pitch: f32,
    /// The particles to emit while it runs. A stop has none.
    pub dust: Option<Particles>,
}

/// Draw a stretch of a skid mark or of a rolling wheel's track. Unless it is the first, it starts where the wheel's last one
/// ends, which its receiver may have carried along.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkidMark {
    /// Whose it is.
    pub wheel: Wheel,
    /// Whether the wheel skids, or only rolls.
    pub kind: LoopKind,
    /// The effect's `track`. A skid leaves its `decal` where it has none or the surface takes no footprints.
    pub asset: AssetId,
    /// The collider under its end.
    pub receiver: Option<Collider>,
    /// Where it starts.
    pub from: [f32; 3],
    /// Where it ends.
    pub to: [f32; 3],
    /// The ground's normal at its end, of length 1.
    pub normal: [f32; 3],
    /// The wheel's width, which is 0 unless it was given one.
    pub width: f32,
    /// The contact's strength of skid, or of roll.
    pub strength: f32,
    /// Whether it starts a new mark.
    pub first: bool,
}

macro_rules! commands {
    ($($(#[$doc:meta])* $name:ident: $type:ty),*) => {
        /// One frame's events and commands. Positions are relative to the origin of the world that the frame was given.
        #[derive(Debug, Default, PartialEq)]
        pub struct Commands {
            $(pub(super) $name: Vec<$type>),*
        }

        clone_in_place!(Commands { $($name),* });

        impl Commands {
            $(
                $(#[$doc])*
                pub fn $name(&self) -> &[$type] {
                    &self.$name
                }
            )*

            pub(super) fn clear(&mut self) {
                $(self.$name.clear();)*
            }
        }
    };
}

commands! {
    /// One for each step that was taken, oldest first, then one for each strike that met anything, and then two
    /// for each blow of a collision.
    events: Event,
    /// The clips to play.
    sounds: Sound,
    /// The particles to emit.
    dust: Dust,
    /// The assets to spawn.
    spawns: Spawn,
    /// The states to set.
    states: StateChange,
    /// The new decals, for an engine with a pool of its own. Others draw [`DecalPool::all`](super::DecalPool::all).
    decals: Decal,
    /// The loops to start, change or stop, in the order to do it.
    loops: Loop,
    /// The scrapes to start, change or stop, in the order to do it.
    scrapes: Scrape,
    /// The new stretches of skid marks, for an engine that keeps its own. Others draw
    /// [`Marks::all`](super::Marks::all).
    skid_marks: SkidMark,
    /// Likewise those of the tracks of wheels that only roll.
    tracks: SkidMark
}
