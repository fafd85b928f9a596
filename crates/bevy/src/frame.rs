//! The frame's one batch.

use bevy::prelude::*;
use underfoot::frame::{Collision, Contacts, FrameLoop, Strike, StrikeCast};
use underfoot::{Hit, ImpactId};

use crate::Surfaces;
use crate::feet::Walkers;
use crate::wheels::Vehicles;

/// The frame loop that the plugin runs: for its decals and marks, its emitters, its counters, its voices and the cap on steps.
///
/// After a restore or a rollback, a walker or a vehicle that the loop no longer has as it was starts afresh. Those that
/// no entity has are removed.
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct Frame(pub(crate) FrameLoop);

/// Write this for a plain impact, such as a bullet. `HitFinder` makes its hit from what Avian found.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Struck {
    /// What struck, and where.
    pub strike: Strike,
    /// The entity that its cues name as their cause.
    pub cause: Option<Entity>,
}

impl Struck {
    /// A strike with no cause.
    pub fn new(strike: Strike) -> Self {
        Self { strike, cause: None }
    }

    /// Names an entity, such as the gun, as the cause of its cues.
    #[must_use]
    pub fn cause(self, cause: impl Into<Option<Entity>>) -> Self {
        Self { cause: cause.into(), ..self }
    }
}

/// Write this for an impact that has yet to find what it strikes. If it meets nothing, only a medium gives cues.
///
/// It is underfoot's own cast, so it passes through colliders that only Avian has. It does meet its cause's meshes, unless
/// the cast skips them.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Shot {
    /// What flies, and where.
    pub cast: StrikeCast,
    /// The entity that its cues name as their cause.
    pub cause: Option<Entity>,
}

impl Shot {
    /// A shot with no cause.
    pub fn new(cast: StrikeCast) -> Self {
        Self { cast, cause: None }
    }

    /// Names an entity, such as the gun, as the cause of its cues.
    #[must_use]
    pub fn cause(self, cause: impl Into<Option<Entity>>) -> Self {
        Self { cause: cause.into(), ..self }
    }
}

/// Write this for a point at which two entities touch, in every frame for as long as they do. `HitFinder` makes its hits.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Collided {
    /// Its bodies are the entities' bits. Set its `scrape` and `slide` to hear them slide.
    pub collision: Collision,
}

impl Collided {
    /// Two entities that meet this hard, and the hit on each.
    pub fn new(entities: [Entity; 2], hits: [Hit; 2], strength: f32) -> Self {
        Self { collision: Collision::new(entities.map(Entity::to_bits), hits, strength) }
    }
}

/// Put this on the one entity that hears, for the [`Frame`]'s budget of voices.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Listener;

/// This frame's strikes and shots, the cause of each in that order, and its collisions.
#[derive(Resource, Default)]
pub(crate) struct Strikes {
    strikes: Vec<Strike>,
    shots: Vec<StrikeCast>,
    pub causes: Vec<Option<Entity>>,
    pub collisions: Vec<Collision>,
}

/// The impact that a component names. One that no pack has is reported, and the fallback is taken.
pub(crate) fn impact(surfaces: &Surfaces, entity: Entity, name: Option<&str>) -> Option<ImpactId> {
    surfaces.impact(name?).inspect_err(|error| warn!("{entity}: {error}")).ok()
}

pub(crate) fn begin(mut frame: ResMut<Frame>, time: Res<Time>) {
    frame.begin(time.delta_secs());
}

pub(crate) fn listen(mut frame: ResMut<Frame>, listener: Single<(Entity, &GlobalTransform), With<Listener>>) {
    let (entity, pose) = *listener;
    frame.voices.set_listener(pose.translation()).unwrap_or_else(|error| warn!("{entity}: {error}"));
}

pub(crate) fn resolve(
    (mut frame, surfaces): (ResMut<Frame>, Res<Surfaces>),
    (walkers, vehicles, mut strikes): (Res<Walkers>, Res<Vehicles>, ResMut<Strikes>),
    (mut struck, mut fired): (MessageReader<Struck>, MessageReader<Shot>),
    mut collided: MessageReader<Collided>,
) {
    let Strikes { strikes, shots, causes, collisions } = &mut *strikes;
    collisions.clear();
    collisions.extend(collided.read().map(|message| message.collision));
    strikes.clear();
    shots.clear();
    causes.clear();
    for struck in struck.read() {
        strikes.push(struck.strike);
        causes.push(struck.cause);
    }
    for shot in fired.read() {
        shots.push(shot.cast);
        causes.push(shot.cause);
    }
    let contacts = Contacts::new().feet(&walkers.contacts).due_wheels(&vehicles.contacts).strikes(strikes);
    let contacts = contacts.collisions(collisions);
    frame.resolve(&surfaces, contacts.foot_casts(&walkers.casts).wheel_casts(&vehicles.casts).strike_casts(shots));
}
