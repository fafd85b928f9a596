//! Vehicles and their wheels.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use underfoot::frame::{self, VehicleSettings, WheelCast, WheelContact, WheelSettings};
use underfoot::{Blend, Cast, Contact, SurfaceId};

use crate::frame::impact;
use crate::level::Levels;
use crate::{Frame, Surfaces};

/// Something that rolls, on the entities that are [`WheelOf`] it. Their rays are cast along its own down.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct Vehicle {
    /// The name of the impact that gives its grip and rolling effect. It stands in for that of the settings.
    pub tyre: Option<String>,
    /// The same, for skidding.
    pub skid: Option<String>,
    /// How often its wheels are sampled, how wide they are and how they sound. The number of wheels is not read.
    pub settings: VehicleSettings,
    /// Avian's collision layers that are ground to it. All by default.
    pub ground_layers: u32,
}

impl Vehicle {
    /// A vehicle whose tyres are this impact.
    pub fn new(tyre: impl Into<String>) -> Self {
        Self { tyre: Some(tyre.into()), ..default() }
    }

    /// Samples its wheels by time alone, one in this many seconds, such as [`VehicleSettings::PLAYER`].
    #[must_use]
    pub fn interval(self, interval: f32) -> Self {
        Self { settings: self.settings.interval(interval), ..self }
    }

    /// Samples each wheel once it has travelled this far, and not the default 0.25 m.
    #[must_use]
    pub fn distance(self, distance: f32) -> Self {
        Self { settings: self.settings.distance(distance), ..self }
    }
}

impl Default for Vehicle {
    fn default() -> Self {
        Self { tyre: None, skid: None, settings: VehicleSettings::new(0), ground_layers: u32::MAX }
    }
}

/// A wheel, at its hub, whose x axis is its axle. Your vehicle's code keeps its strengths up to date.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform, WheelSurface, WheelGround, WheelBlend)]
#[non_exhaustive]
pub struct Wheel {
    /// How far below the hub it touches the ground: its radius and a little more. 0.5 by default.
    pub reach: f32,
    /// How strongly it rolls, in a unit of your own. At 0 its rolling loop is off.
    pub roll: f32,
    /// How strongly it skids. Above 0, it leaves skid marks too.
    pub skid: f32,
    /// A tyre or a width of its own.
    pub settings: WheelSettings,
}

impl Wheel {
    /// A wheel with this reach, which neither rolls nor skids.
    pub fn new(reach: f32) -> Self {
        Self { reach, roll: 0.0, skid: 0.0, settings: WheelSettings::new() }
    }

    /// Sets how strongly it rolls.
    #[must_use]
    pub fn roll(self, roll: f32) -> Self {
        Self { roll, ..self }
    }

    /// Sets how strongly it skids.
    #[must_use]
    pub fn skid(self, skid: f32) -> Self {
        Self { skid, ..self }
    }
}

impl Default for Wheel {
    fn default() -> Self {
        Self::new(0.5)
    }
}

/// Whose wheel this is.
#[derive(Component, Clone, Copy, Debug)]
#[relationship(relationship_target = Wheels)]
#[require(Wheel)]
pub struct WheelOf(pub Entity);

/// A vehicle's wheels, as [`WheelOf`] gives them.
#[derive(Component, Debug)]
#[relationship_target(relationship = WheelOf)]
pub struct Wheels(Vec<Entity>);

/// A wheel's last answer. It is marked as changed only when it differs.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelSurface {
    /// Its surface, or `None` in the air.
    pub surface: Option<SurfaceId>,
    /// Its friction, with its tyre's grip. In the air it keeps the last, and at first it is 1.
    pub friction: f32,
    /// Its rolling resistance, which is kept in the same way.
    pub rolling_resistance: f32,
}

impl Default for WheelSurface {
    fn default() -> Self {
        Self { surface: None, friction: 1.0, rolling_resistance: 1.0 }
    }
}

/// What a wheel's last cast met, for a suspension. It is `None` in the air, and for a wheel that uses Avian's rays.
///
/// Its distance is from the hub. Give the vehicle the interval [`VehicleSettings::PLAYER`] to have it in every frame.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref)]
pub struct WheelGround(Option<Contact>);

/// The surfaces under a wheel that is blended or has a width. It is `None` in the air, and for other wheels.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref)]
pub struct WheelBlend(Option<Blend>);

struct Enrolled {
    entity: Entity,
    wheels: Vec<Entity>,
    /// As the fleet had them last. A restore or a rollback may give the handle to another vehicle, or to none.
    settings: Option<VehicleSettings>,
}

#[derive(Resource, Default)]
pub(crate) struct Vehicles {
    handles: EntityHashMap<frame::Vehicle>,
    /// A vehicle that has gone stays for a frame, for the cues that stop its loops.
    enrolled: HashMap<frame::Vehicle, Enrolled>,
    gone: Vec<frame::Vehicle>,
    /// The wheels that were sampled in this frame.
    due: Vec<frame::Wheel>,
    /// In the order of their wheels.
    pub casts: Vec<WheelCast>,
    /// What Avian found for the casts that it took over.
    pub contacts: Vec<WheelContact>,
}

impl Vehicles {
    pub fn owner(&self, wheel: frame::Wheel) -> Option<Entity> {
        Some(self.enrolled.get(&wheel.vehicle)?.entity)
    }

    /// How far from a wheel's hub its cast of this frame started.
    fn passed(&self, wheel: frame::Wheel, hub: Vec3) -> f32 {
        let index = self.casts.binary_search_by_key(&wheel, |cast| cast.wheel);
        index.map_or(0.0, |index| hub.distance(self.casts[index].cast.position().into()))
    }

    pub fn entity(&self, wheel: frame::Wheel) -> Option<Entity> {
        self.enrolled.get(&wheel.vehicle)?.wheels.get(wheel.index as usize).copied()
    }
}

pub(crate) fn enrol(
    (mut frame, mut vehicles): (ResMut<Frame>, ResMut<Vehicles>),
    (surfaces, levels): (Res<Surfaces>, Res<Levels>),
    query: Query<(Entity, Ref<Vehicle>, Ref<Wheels>)>,
) {
    let (fleet, Vehicles { handles, enrolled, gone, .. }) = (&mut frame.fleet, &mut *vehicles);
    for handle in gone.drain(..) {
        enrolled.remove(&handle);
    }
    let mut dropped = EntityHashSet::new();
    handles.retain(|&entity, &mut handle| {
        let known = &enrolled[&handle];
        let has_same_wheels = query.get(entity).is_ok_and(|(_, _, wheels)| wheels.0 == known.wheels);
        let stays = has_same_wheels && fleet.settings(handle) == known.settings;
        if !stays {
            fleet.remove(handle).ok();
            gone.push(handle);
            dropped.insert(entity);
        }
        stays
    });
    if fleet.len() > handles.len() {
        let ownerless: Vec<_> = fleet.vehicles().filter(|handle| !enrolled.contains_key(handle)).collect();
        for handle in ownerless {
            fleet.remove(handle).ok();
        }
    }
    for (entity, vehicle, wheels) in &query {
        if !(vehicle.is_changed() || wheels.is_changed() || levels.is_changed() || dropped.contains(&entity)) {
            continue;
        }
        let mut settings = vehicle.settings;
        settings.wheels = wheels.0.len().try_into().unwrap_or(u16::MAX);
        settings.tyre = impact(&surfaces, entity, vehicle.tyre.as_deref()).or(settings.tyre);
        settings.skid = impact(&surfaces, entity, vehicle.skid.as_deref()).or(settings.skid);
        let handle = match handles.get(&entity) {
            Some(&handle) => fleet.set_settings(handle, settings).map(|()| handle),
            None => fleet.add(settings).inspect(|&handle| {
                handles.insert(entity, handle);
                enrolled.insert(handle, Enrolled { entity, wheels: wheels.0.clone(), settings: None });
                // A fleet that has gone back gives the same handles again.
                gone.retain(|&old| old != handle);
            }),
        };
        match handle {
            Ok(handle) => _ = enrolled.entry(handle).and_modify(|known| known.settings = fleet.settings(handle)),
            Err(error) => warn!("{entity}: {error}"),
        }
    }
}

/// Gives a cast to each wheel that is due.
pub(crate) fn aim(
    (mut frame, mut vehicles): (ResMut<Frame>, ResMut<Vehicles>),
    owners: Query<&GlobalTransform, With<Vehicle>>,
    wheels: Query<(&Wheel, &GlobalTransform)>,
) {
    let Vehicles { enrolled, due, casts, .. } = &mut *vehicles;
    frame.fleet.due().clone_into(due);
    due.sort_unstable();
    casts.clear();
    casts.extend(due.iter().filter_map(|&due| {
        let vehicle = enrolled.get(&due.vehicle)?;
        let body = owners.get(vehicle.entity).ok()?;
        let entity = *vehicle.wheels.get(due.index as usize)?;
        let (wheel, hub) = wheels.get(entity).ok()?;
        if let Err(error) = frame.fleet.set_wheel_settings(due, wheel.settings) {
            warn_once!("{entity}: {error}");
        }
        let down = Dir3::new(body.affine().transform_vector3(Vec3::NEG_Y)).ok()?;
        let cast = Cast::at(hub.translation()).along(down * wheel.reach);
        Some(WheelCast::new(due, cast).axle(hub.affine().transform_vector3(Vec3::X)).roll(wheel.roll).skid(wheel.skid))
    }));
}

pub(crate) fn report(
    (frame, vehicles): (Res<Frame>, Res<Vehicles>),
    mut wheels: Query<(&mut WheelSurface, &mut WheelGround, &mut WheelBlend)>,
    hubs: Query<&GlobalTransform>,
) {
    for &wheel in &vehicles.due {
        let Some(state) = frame.fleet.wheels(wheel.vehicle).get(wheel.index as usize) else { continue };
        let Some(entity) = vehicles.entity(wheel) else { continue };
        let (Ok((mut answer, mut ground, mut blend)), Ok(hub)) = (wheels.get_mut(entity), hubs.get(entity)) else {
            continue;
        };
        answer.set_if_neq(WheelSurface {
            surface: state.surface(),
            friction: state.friction(),
            rolling_resistance: state.rolling_resistance(),
        });
        blend.set_if_neq(WheelBlend(frame.fleet.blend(wheel)));
        let mut contact = frame.fleet.contact(wheel);
        if let Some(contact) = &mut contact {
            // A cast that passed its vehicle's own meshes started below the hub.
            contact.distance += vehicles.passed(wheel, hub.translation());
        }
        ground.set_if_neq(WheelGround(contact));
    }
}
