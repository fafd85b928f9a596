//! The frame loop: wheels, feet, collisions, effects and decals, in one batch a frame.
//!
//! A [`FrameLoop`] says which wheels and feet are due, casts for them or takes your engine's contacts, and gives back plain
//! [`Commands`]. Your engine keeps physics, sound and drawing. The manual's `frame-loop.md` describes it all.
//!
//! ```
//! use underfoot::frame::{Contacts, FrameLoop, VehicleSettings, WheelContact};
//! use underfoot::{Hit, Pack, World};
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let bytes = underfoot_bake::Builder::from_toml(r#"
//! #     fallback.surface = "asphalt"
//! #     impact.tyre = {}
//! #     surface.asphalt = { friction = 0.9, on.tyre = { sounds = ["hum.ogg"] } }
//! #     collider = [{ name = "Road", surface = "asphalt" }]
//! # "#).bake()?.to_bytes();
//! # let world = World::new(Pack::from_bytes(&bytes)?);
//! # let road = world.collider("Road")?;
//! # let cast_ray = |_| Some(Hit::at([0.0; 3]).on(road));
//! let mut frame = FrameLoop::new(7);
//! let car = frame.fleet.add(VehicleSettings::new(4).tyre(world.impact("tyre")?))?;
//! let mut contacts = Vec::new();
//!
//! for _ in 0..60 {
//!     frame.begin(1.0 / 60.0);
//!     contacts.clear();
//!     for &wheel in frame.fleet.due() {
//!         contacts.extend(cast_ray(wheel).map(|hit| WheelContact::new(wheel, hit).roll(1.0)));
//!     }
//!     frame.resolve(&world, Contacts::new().due_wheels(&contacts));
//!     for command in frame.commands().loops() { /* start, change or stop a sound */ }
//! }
//! assert_eq!(frame.fleet.wheels(car)[0].friction(), 0.9);
//! # Ok(()) }
//! ```

/// Methods that each replace the field of their name.
macro_rules! setters {
    ($($field:ident: $type:ty),* $(,)?) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[inline]
        #[must_use]
        pub fn $field(self, $field: $type) -> Self {
            Self { $field: $field.into(), ..self }
        }
    )*};
}

/// Implements `Clone` field by field, so that `clone_from` keeps the memory of each. The fields after `;` are working memory that
/// holds nothing between calls, which `clone_from` leaves alone.
macro_rules! clone_in_place {
    ($type:ty { $($field:ident),* $(,)? $(; $($scratch:ident),* $(,)?)? }) => {
        impl Clone for $type {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field),)* $($($scratch: Clone::clone(&self.$scratch),)*)? }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

mod backlog;
mod batch;
mod blows;
mod clock;
mod collisions;
mod columns;
mod commands;
mod decals;
mod effects;
mod feet;
mod given;
mod handles;
mod loops;
mod marks;
mod random;
mod receiver;
mod replay;
mod snapshots;
mod strikes;
mod voices;
mod wheels;

use self::backlog::Backlog;
use self::batch::Batch;
use self::clock::Clock;
pub use self::collisions::Collision;
use self::collisions::Collisions;
pub use self::commands::{
    Changed, Channel, Commands, Decal, Dust, Event, Loop, LoopAction, LoopKind, Scrape, SkidMark, Sound, Spawn,
    StateChange, Who,
};
pub use self::decals::{DecalPool, DecalSettings, PooledDecal};
use self::effects::EffectPlayer;
pub use self::feet::{Crowd, FootCast, FootContact, Skip, Step, StepCounts, WalkerSettings};
use self::handles::HandleSlots;
pub use self::handles::{DecalId, Emitter, Foot, Vehicle, Walker, Wheel};
pub use self::marks::Marks;
use self::random::Random;
use self::replay::Replay;
pub use self::strikes::{Emitters, Strike, StrikeCast};
pub use self::voices::Voices;
pub use self::wheels::{Fleet, VehicleSettings, WheelCast, WheelContact, WheelSettings, WheelState};
use crate::{Scratch, Want, World};

/// All that touched the level in one frame: your engine's contacts, casts for the loop to make, or both.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Contacts<'a> {
    wheels: &'a [WheelContact],
    every_wheel: bool,
    feet: &'a [FootContact],
    strikes: &'a [Strike],
    wheel_casts: &'a [WheelCast],
    foot_casts: &'a [FootCast],
    strike_casts: &'a [StrikeCast],
    collisions: &'a [Collision],
}

impl<'a> Contacts<'a> {
    /// No contacts.
    pub fn new() -> Self {
        Self::default()
    }

    /// The contacts of the wheels that are [due](Fleet::due), in any order. A due wheel with none, and no cast, is in
    /// the air.
    ///
    /// Each is sampled, so a contact for a wheel that is not due brings its answer up to date at once.
    pub fn due_wheels(self, contacts: &'a [WheelContact]) -> Self {
        Self { wheels: contacts, every_wheel: false, ..self }
    }

    /// In place of [`Contacts::due_wheels`]: the contacts of all wheels, in any order. Any wheel with none, and no
    /// cast, is in the air.
    ///
    /// A wheel is sampled in its turn, and once it has travelled its vehicle's distance, landed, or moved to another
    /// collider. Loops and skid marks follow every contact.
    pub fn all_wheels(self, contacts: &'a [WheelContact]) -> Self {
        Self { wheels: contacts, every_wheel: true, ..self }
    }

    /// The feet that came down, by your animations' events or by [`Crowd::walk`].
    pub fn feet(self, contacts: &'a [FootContact]) -> Self {
        Self { feet: contacts, ..self }
    }

    /// Plain impacts, such as bullets.
    pub fn strikes(self, strikes: &'a [Strike]) -> Self {
        Self { strikes, ..self }
    }

    /// The casts of all wheels, or only of those that are [due](Fleet::due), in any order.
    ///
    /// A cast is made only if its wheel is due, or its hub has travelled the vehicle's distance. If it meets nothing, the
    /// wheel is in the air. Loops follow every cast that is given, and skid marks those that are made.
    pub fn wheel_casts(self, casts: &'a [WheelCast]) -> Self {
        Self { wheel_casts: casts, ..self }
    }

    /// The feet that came down, and have no contact from your engine. One whose cast meets nothing takes no step,
    /// unless it ends in a medium that has an effect.
    pub fn foot_casts(self, casts: &'a [FootCast]) -> Self {
        Self { foot_casts: casts, ..self }
    }

    /// Plain impacts that have yet to find what they strike.
    pub fn strike_casts(self, casts: &'a [StrikeCast]) -> Self {
        Self { strike_casts: casts, ..self }
    }

    /// The points at which bodies touch, in any order. A pair that is missing for 0.1 s has parted.
    pub fn collisions(self, collisions: &'a [Collision]) -> Self {
        Self { collisions, ..self }
    }
}

/// The state of a simulation's wheels, feet and decals.
///
/// Each frame, call [`FrameLoop::begin`] and then [`FrameLoop::resolve`]. The same seed and calls give the same results on
/// every platform, and a clone is a snapshot to [roll back](FrameLoop::roll_back) to. Once it has seen its busiest frame, it allocates nothing.
///
/// Its handles work only in it, its clones and loops that are [restored](FrameLoop::restore) from its saves: in another loop they are stale.
///
/// It keeps no world: each frame may bring one that has been edited, reloaded or given another origin.
#[derive(Debug)]
pub struct FrameLoop {
    /// The vehicles.
    pub fleet: Fleet,
    /// The walkers.
    pub crowd: Crowd,
    /// What else makes sounds.
    pub emitters: Emitters,
    /// The decals that are showing.
    pub decals: DecalPool,
    /// The skid marks and tracks that are showing.
    pub marks: Marks,
    /// The listener, and how many clips may play at once.
    pub voices: Voices,
    collisions: Collisions,
    clock: Clock,
    /// The number of the last frame that was resolved.
    resolved: u64,
    random: Random,
    batch: Box<Batch>,
    commands: Commands,
    replay: Replay,
    backlog: Backlog,
}

impl FrameLoop {
    /// A loop with nothing in it, all of whose chance comes from `seed`.
    pub fn new(seed: u64) -> Self {
        Self::with_slots(seed, HandleSlots::of_a_new_loop())
    }

    /// An empty loop to copy or read another into.
    fn blank() -> Self {
        Self::with_slots(0, HandleSlots::default())
    }

    fn with_slots(seed: u64, slots: HandleSlots) -> Self {
        let random = Random::new(seed);
        Self {
            fleet: Fleet::new(random.fork(1), slots.clone()),
            crowd: Crowd::new(random.fork(2), slots.clone()),
            emitters: Emitters::new(slots.clone()),
            decals: DecalPool::new(slots),
            marks: Marks::new(),
            voices: Voices::new(),
            collisions: Collisions::new(random.fork(4)),
            clock: Clock::default(),
            resolved: 0,
            random: random.fork(3),
            batch: Batch::with(Want::ANSWERS),
            commands: Commands::default(),
            replay: Replay::default(),
            backlog: Backlog::default(),
        }
    }

    /// Starts a frame, `seconds` after the last, and finds the wheels that are [due](Fleet::due).
    ///
    /// A step that is negative or NaN counts as 0, and one of more than a day as a day.
    pub fn begin(&mut self, seconds: f32) {
        self.clock.advance(seconds);
        self.fleet.begin(self.clock.now);
    }

    /// Answers the frame's contacts in one batch and its casts in another, with more for those that want blends or leave marks.
    /// That updates the wheels, the counters, the decals and the marks, and replaces the [commands](FrameLoop::commands).
    ///
    /// From then on, each default that is a length is in this world's [units](World::units_per_metre).
    ///
    /// A contact or cast of a vehicle or walker that has been removed is ignored, as is a second one for the same wheel.
    /// Contacts come before casts.
    pub fn resolve(&mut self, world: &World, contacts: Contacts) {
        self.resolve_in(None, world, contacts);
    }

    /// As [`FrameLoop::resolve`], with every batch in a [`Scratch`] of your own.
    pub fn resolve_with(&mut self, world: &World, contacts: Contacts, scratch: &mut Scratch) {
        self.resolve_in(Some(scratch), world, contacts);
    }

    fn resolve_in(&mut self, mut scratch: Option<&mut Scratch>, world: &World, contacts: Contacts) {
        self.crowd.set_units(world.units_per_metre());
        self.decals.set_units(world.units_per_metre());
        self.commands.clear();
        let batch = &mut self.batch;
        batch.clear();
        let now = self.clock.now;
        self.fleet.gather(world, &contacts, batch);
        self.crowd.gather(world, now, &contacts, batch);
        self.collisions.gather(world, now, contacts.collisions, batch, &mut self.commands.scrapes);
        let strikes = batch.end();
        for strike in contacts.strikes {
            batch.push_hit(strike.hit);
        }
        for strike in contacts.strike_casts {
            batch.push_cast(strike.cast);
        }

        batch.answer(world, scratch.as_deref_mut());

        let waits_for_voices = self.voices.is_limited();
        self.fleet.apply(world, scratch.as_deref_mut(), &contacts, batch, waits_for_voices, &mut self.commands);
        let mut player = EffectPlayer {
            world,
            frame: self.clock.frame,
            random: &mut self.random,
            pool: &self.decals,
            commands: &mut self.commands,
        };
        self.crowd.apply(now, scratch, batch, &mut player);
        self.emitters.apply(&contacts, batch, strikes, &mut player);
        self.collisions.apply(now, contacts.collisions, batch, &mut self.emitters, &mut player);
        if waits_for_voices {
            self.share_voices(world);
            self.fleet.tell_loops(world, &mut self.commands.loops);
        }
        self.collisions.tell_loops(world, &mut self.commands.scrapes);
        self.decals.update(world, now, &self.commands.decals);
        self.marks.update(world, &self.commands);
        self.leave_out_what_the_engine_has(world);
    }

    fn leave_out_what_the_engine_has(&mut self, world: &World) {
        self.replay.filter(self.clock, self.is_replaying(), &mut self.commands);
        self.resolved = self.clock.frame;
        let running = snapshots::running(&self.fleet, &self.collisions);
        self.backlog.tell_loops(world, self.replay.is_ahead_of(self.resolved), running, &mut self.commands);
        self.backlog.remove_decals(&mut self.decals);
    }

    fn share_voices(&mut self, world: &World) {
        self.voices.share(
            world,
            self.clock.now,
            &mut self.commands,
            |visit| {
                self.fleet.visit_loops(visit);
                self.collisions.visit_loops(visit);
            },
            |sound, who| self.crowd.note_left_out(sound, who),
        );
    }

    /// What the last [`FrameLoop::resolve`] asks of the engine.
    pub fn commands(&self) -> &Commands {
        &self.commands
    }
}
