//! Between Rapier's ray-cast vehicle controller and the fleet.

use rapier3d::control::{DynamicRayCastVehicleController, Wheel};
use rapier3d::prelude::{ColliderSet, RigidBodySet, Vector};
use underfoot::Hit;
use underfoot::frame::{Fleet, Vehicle, WheelContact};

use crate::bound;

/// The controller counts a forward impulse at this share against a wheel's limit, and a sideways one in full.
const FORWARD_SHARE: f32 = 0.5;
/// Strengths are rounded to this, in units a second, since each new one gives a command.
const SPEED_STEP: f32 = 0.25;

/// The contacts of a controller's grounded wheels, for [`Contacts::all_wheels`](underfoot::frame::Contacts::all_wheels).
///
/// Call it after `update_vehicle`, with the same `dt`. A contact's `roll` is its speed over the ground, and so is its `skid`
/// while the tyre is at its limit. Both are rounded to a quarter of a unit a second, so in a world of smaller units than
/// metres, round them further to get fewer commands. The controller reports no triangles, so the pack needs its geometry.
pub fn wheel_contacts(
    vehicle: Vehicle,
    controller: &DynamicRayCastVehicleController,
    bodies: &RigidBodySet,
    colliders: &ColliderSet,
    dt: f32,
) -> impl Iterator<Item = WheelContact> {
    (0..).zip(controller.wheels()).filter_map(move |(index, wheel)| {
        let ray = wheel.raycast_info();
        let ground = colliders.get(ray.ground_object?)?;
        let point = ray.contact_point_ws;
        let velocity = |body| bodies.get(body).map_or(Vector::ZERO, |body| body.velocity_at_point(point));
        let relative = velocity(controller.chassis) - ground.parent().map_or(Vector::ZERO, velocity);
        let speed = rounded_speed(relative.reject_from_normalized(ray.contact_normal_ws).length());
        let skids = counted_impulse(wheel) > 0.999 * wheel.wheel_suspension_force * dt * wheel.friction_slip;
        let contact = WheelContact::new(vehicle.wheel(index), Hit::at(point).on(bound(ground))).axle(wheel.axle());
        Some(contact.normal(ray.contact_normal_ws).roll(speed).skid(if skids { speed } else { 0.0 }))
    })
}

/// Sets each wheel's `friction_slip` so that it grips with its friction in the fleet times its load.
///
/// Left alone, the controller lets a wheel brake twice as hard as it corners. This makes up for that in the direction that
/// the wheel pushed in last, so call it before every `update_vehicle`.
pub fn set_wheel_friction(fleet: &Fleet, vehicle: Vehicle, controller: &mut DynamicRayCastVehicleController) {
    for (wheel, state) in controller.wheels_mut().iter_mut().zip(fleet.wheels(vehicle)) {
        let impulse = wheel.forward_impulse.hypot(wheel.side_impulse);
        let share = if impulse > 0.0 { counted_impulse(wheel) / impulse } else { FORWARD_SHARE };
        wheel.friction_slip = state.friction() * share;
    }
}

pub(crate) fn rounded_speed(speed: f32) -> f32 {
    (speed / SPEED_STEP).round() * SPEED_STEP
}

fn counted_impulse(wheel: &Wheel) -> f32 {
    (wheel.forward_impulse * FORWARD_SHARE).hypot(wheel.side_impulse)
}
