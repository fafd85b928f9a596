//! Underfoot's own casts, from Rapier's rays and bodies.

use rapier3d::prelude::{ColliderSet, Ray, RigidBody, Vector};
use underfoot::Cast;

use crate::bound;

/// In world units. No level in single precision is nearly so large.
const LONGEST: f32 = 1e9;

/// The cast along a ray, as far as `max_toi` times its direction. It meets what the packs have, and no other collider.
pub fn ray_cast(ray: &Ray, max_toi: f32) -> Cast {
    // Rapier's idiom for a ray with no end is the greatest number, whose square is not finite.
    let most = LONGEST / ray.dir.length();
    let max_toi = if max_toi > most { most } else { max_toi };
    Cast::at(ray.origin).along(ray.dir * max_toi)
}

/// The cast from a point of a body along a vector, both in the body's own coordinates, as for a wheel's suspension.
///
/// A cast skips one collider. Of the body's that are [bound](crate::bind), this skips the first in its way.
pub fn body_cast(body: &RigidBody, colliders: &ColliderSet, start: Vector, vector: Vector) -> Cast {
    let pose = body.position();
    let ray = Ray::new(pose * start, pose.rotation * vector);
    let own = body.colliders().iter().filter_map(|&handle| {
        let collider = colliders.get(handle)?;
        let time = collider.shape().cast_ray(collider.position(), &ray, 1.0, true);
        Some((bound(collider)?, time.unwrap_or(f32::INFINITY)))
    });
    let first = own.min_by(|(_, a), (_, b)| a.total_cmp(b));
    Cast::at(ray.origin).along(ray.dir).skip(first.map(|(collider, _)| collider))
}

/// A [`body_cast`] with a width: `tread` is the vector across the tyre, in the body's own coordinates too.
pub fn tread_cast(body: &RigidBody, colliders: &ColliderSet, start: Vector, vector: Vector, tread: Vector) -> Cast {
    body_cast(body, colliders, start, vector).across(body.position().rotation * tread)
}
