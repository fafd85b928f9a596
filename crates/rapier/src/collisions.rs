//! Collisions from Rapier's contacts.

use rapier3d::prelude::{ColliderHandle, ColliderSet, ContactPair, NarrowPhase, RigidBodySet, Vector};
use underfoot::frame::Collision;
use underfoot::{ImpactId, World};

use crate::contact_hit;
use crate::wheels::rounded_speed;

/// In metres a second. A lesser change of speed is no blow: bearing a body's weight for a step of 1/60 s takes 0.16 m/s.
const LEAST_BLOW: f32 = 0.5;
/// Set in the number of a collider that has no body.
const NO_BODY: u64 = 1 << 63;

/// A collision for each pair of colliders that touch, for [`Contacts::collisions`](underfoot::frame::Contacts::collisions).
///
/// Call it after each step. A collision's `strength` is the speed that the step took from the two bodies' approach, and its
/// `slide` their speed along each other. Give it a [`scrape`](Collision::scrape()) to hear that.
pub fn collisions(
    world: &World,
    narrow_phase: &NarrowPhase,
    bodies: &RigidBodySet,
    colliders: &ColliderSet,
    impact: impl Into<Option<ImpactId>>,
) -> impl Iterator<Item = Collision> {
    let impact = impact.into();
    let metre = world.units_per_metre();
    narrow_phase.contact_pairs().filter_map(move |pair| collision(pair, bodies, colliders, impact, metre))
}

/// The number that [`collisions`] gives a collider's body, or the collider itself if it has none.
pub fn body_number(colliders: &ColliderSet, collider: ColliderHandle) -> u64 {
    let number = |(index, generation): (u32, u32)| u64::from(generation) << 32 | u64::from(index);
    match colliders.get(collider).and_then(|collider| collider.parent()) {
        Some(body) => number(body.into_raw_parts()) & !NO_BODY,
        None => number(collider.into_raw_parts()) | NO_BODY,
    }
}

fn collision(
    pair: &ContactPair,
    bodies: &RigidBodySet,
    colliders: &ColliderSet,
    impact: Option<ImpactId>,
    metre: f32,
) -> Option<Collision> {
    let handles = [pair.collider1, pair.collider2];
    let hits = [contact_hit(colliders, pair, pair.collider1)?, contact_hit(colliders, pair, pair.collider2)?];
    let normal = pair.find_deepest_contact()?.0.data.normal;
    let point = Vector::from(hits[0].position());
    let sides = handles.map(|handle| bodies.get(colliders.get(handle)?.parent()?));

    let [first, second] = sides.map(|body| body.map_or(Vector::ZERO, |body| body.velocity_at_point(point)));
    let slide = rounded_speed((first - second).reject_from_normalized(normal).length() / metre) * metre;
    let moving = sides.into_iter().flatten().filter(|body| body.is_dynamic() && body.mass() > 0.0);
    let stopped = pair.total_impulse_magnitude() * moving.map(|body| body.mass().recip()).sum::<f32>();
    let strength = if stopped >= LEAST_BLOW * metre { stopped } else { 0.0 };

    let numbers = handles.map(|handle| body_number(colliders, handle));
    Some(Collision::new(numbers, hits.map(|hit| hit.impact(impact)), strength).normal(normal).slide(slide))
}
