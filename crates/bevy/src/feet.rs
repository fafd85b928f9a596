//! Walkers and their feet.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use underfoot::frame::{self, FootCast, FootContact, WalkerSettings};
use underfoot::{Cast, ImpactId};

use crate::frame::impact;
use crate::level::Levels;
use crate::{Frame, Surfaces};

/// Something that walks, on the entities that are [`FootOf`] it. Its forward direction turns its tracks.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct Walker {
    /// The name of its steps' impact. It stands in for that of the settings.
    pub impact: Option<String>,
    /// Its stride, volume and so on. The number of feet is not read, and the ground layers are Avian's collision layers.
    pub settings: WalkerSettings,
    /// Whether it steps by the level distance that it moves, as it does at first. Turn this off to write [`Footfall`]s from
    /// its animations.
    pub by_distance: bool,
    /// An inactive walker takes no steps.
    pub active: bool,
    /// What it is doing, by a number of your own, for the settings' allowed states.
    pub state: u32,
}

impl Walker {
    /// A walker whose steps are this impact.
    pub fn new(impact: impl Into<String>) -> Self {
        Self { impact: Some(impact.into()), ..default() }
    }

    /// Has it step only on [`Footfall`]s.
    #[must_use]
    pub fn animated(self) -> Self {
        Self { by_distance: false, ..self }
    }
}

impl Default for Walker {
    fn default() -> Self {
        Self { impact: None, settings: WalkerSettings::new(0), by_distance: true, active: true, state: 0 }
    }
}

/// A foot, such as a bone of a skeleton.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct Foot {
    /// How far above and below it the ground is looked for. 0.5 by default.
    pub reach: f32,
}

impl Foot {
    /// A foot with this reach.
    pub fn new(reach: f32) -> Self {
        Self { reach }
    }
}

impl Default for Foot {
    fn default() -> Self {
        Self::new(0.5)
    }
}

/// Whose foot this is. Add left and right feet in turn, a left one first.
#[derive(Component, Clone, Copy, Debug)]
#[relationship(relationship_target = Feet)]
#[require(Foot)]
pub struct FootOf(pub Entity);

/// A walker's feet, as [`FootOf`] gives them.
#[derive(Component, Debug)]
#[relationship_target(relationship = FootOf)]
pub struct Feet(Vec<Entity>);

/// Write this when a foot comes down.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Footfall {
    /// Which foot.
    pub foot: Entity,
    /// An impact for this step alone, such as a landing.
    pub impact: Option<ImpactId>,
    /// Multiplies the walker's volume for this step alone.
    pub volume: f32,
    /// How hard it comes down, for an effect's variants. 1 by default.
    pub strength: f32,
}

impl Footfall {
    /// An ordinary step.
    pub fn new(foot: Entity) -> Self {
        Self { foot, impact: None, volume: 1.0, strength: 1.0 }
    }
}

struct Enrolled {
    entity: Entity,
    feet: Vec<Entity>,
    /// As the crowd had them last. A restore or a rollback may give the handle to another walker, or to none.
    settings: Option<WalkerSettings>,
    position: Vec3,
}

#[derive(Resource, Default)]
pub(crate) struct Walkers {
    handles: EntityHashMap<frame::Walker>,
    enrolled: HashMap<frame::Walker, Enrolled>,
    distances: Vec<f32>,
    due: Vec<(frame::Foot, Footfall)>,
    pub casts: Vec<FootCast>,
    /// What Avian found for the casts that it took over.
    pub contacts: Vec<FootContact>,
}

impl Walkers {
    pub fn owner(&self, foot: frame::Foot) -> Option<Entity> {
        Some(self.enrolled.get(&foot.walker)?.entity)
    }

    pub fn entity(&self, foot: frame::Foot) -> Option<Entity> {
        self.enrolled.get(&foot.walker)?.feet.get(foot.index as usize).copied()
    }
}

pub(crate) fn enrol(
    (mut frame, mut walkers): (ResMut<Frame>, ResMut<Walkers>),
    (surfaces, levels): (Res<Surfaces>, Res<Levels>),
    query: Query<(Entity, Ref<Walker>, Ref<Feet>, &GlobalTransform)>,
) {
    let (crowd, Walkers { handles, enrolled, .. }) = (&mut frame.crowd, &mut *walkers);
    let mut dropped = EntityHashSet::new();
    handles.retain(|&entity, &mut handle| {
        let known = &enrolled[&handle];
        let has_same_feet = query.get(entity).is_ok_and(|(_, _, feet, _)| feet.0 == known.feet);
        let stays = has_same_feet && crowd.settings(handle) == known.settings;
        if !stays {
            enrolled.remove(&handle);
            dropped.insert(entity);
        }
        stays
    });
    if crowd.len() > enrolled.len() {
        let ownerless: Vec<_> = crowd.walkers().filter(|handle| !enrolled.contains_key(handle)).collect();
        for handle in ownerless {
            crowd.remove(handle).ok();
        }
    }
    for (entity, walker, feet, pose) in &query {
        if !(walker.is_changed() || feet.is_changed() || levels.is_changed() || dropped.contains(&entity)) {
            continue;
        }
        let mut settings = walker.settings;
        settings.feet = feet.0.len().try_into().unwrap_or(u16::MAX);
        settings.impact = impact(&surfaces, entity, walker.impact.as_deref()).or(settings.impact);
        let handle = match handles.get(&entity) {
            Some(&handle) => crowd.set_settings(handle, settings).map(|()| handle),
            None => crowd.add(settings).inspect(|&handle| {
                handles.insert(entity, handle);
                let position = pose.translation();
                enrolled.insert(handle, Enrolled { entity, feet: feet.0.clone(), settings: None, position });
            }),
        };
        match handle {
            Ok(handle) => _ = enrolled.entry(handle).and_modify(|known| known.settings = crowd.settings(handle)),
            Err(error) => warn!("{entity}: {error}"),
        }
    }
    // In every frame, since a rollback may have undone them.
    for (&entity, &handle) in handles.iter() {
        if let Ok((_, walker, ..)) = query.get(entity) {
            crowd.set_active(handle, walker.active).ok();
            crowd.set_state(handle, walker.state).ok();
        }
    }
}

/// Gives a cast to each foot that has come down.
pub(crate) fn aim(
    (mut frame, mut walkers): (ResMut<Frame>, ResMut<Walkers>),
    mut footfalls: MessageReader<Footfall>,
    owners: Query<(&Walker, &GlobalTransform)>,
    feet: Query<(&Foot, &FootOf, &GlobalTransform)>,
) {
    let Walkers { handles, enrolled, distances, due, casts, .. } = &mut *walkers;
    distances.clear();
    for (handle, enrolled) in enrolled.iter_mut() {
        let Ok((walker, pose)) = owners.get(enrolled.entity) else { continue };
        let moved = pose.translation() - std::mem::replace(&mut enrolled.position, pose.translation());
        distances.resize(distances.len().max(handle.index() + 1), 0.0);
        distances[handle.index()] = if walker.by_distance { moved.xz().length() } else { 0.0 };
    }
    due.extend(
        frame.crowd.walk(distances).iter().filter_map(|&foot| {
            Some((foot, Footfall::new(*enrolled.get(&foot.walker)?.feet.get(foot.index as usize)?)))
        }),
    );
    due.extend(footfalls.read().filter_map(|fall| {
        let handle = handles.get(&feet.get(fall.foot).ok()?.1.0)?;
        let index = enrolled[handle].feet.iter().position(|&foot| foot == fall.foot)?;
        Some((handle.foot(index as u32), *fall))
    }));

    casts.clear();
    casts.extend(due.drain(..).filter_map(|(foot, fall)| {
        let enrolled = enrolled.get(&foot.walker)?;
        let (_, body) = owners.get(enrolled.entity).ok()?;
        let (&Foot { reach }, _, pose) = feet.get(fall.foot).ok()?;
        let cast = Cast::at(pose.translation() + Vec3::Y * reach).along(Vec3::NEG_Y * 2.0 * reach);
        let cast = cast.impact(fall.impact).strength(fall.strength);
        let heading = body.affine().transform_vector3(Vec3::NEG_Z);
        Some(FootCast::new(foot, cast).heading(heading).volume(fall.volume))
    }));
}
