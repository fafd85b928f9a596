//! What a body can stand on. Constants and arguments are in metres, and positions in the world's units.

use glam::Vec3A;
use underfoot::{Cast, Contact, NO_TRIANGLE, World};

/// The highest ledge that a body climbs.
pub(super) const CLIMB: f32 = 0.5;
/// The cosine of the steepest slope of a mesh that is ground: 60°.
pub(super) const LEAST_FLATNESS: f32 = 0.5;

pub(super) fn up(world: &World) -> Vec3A {
    Vec3A::AXES[world.up_axis()]
}

/// Straight down, from some metres above a position to some below it.
pub(super) fn down_through(world: &World, position: Vec3A, above: f32, below: f32) -> Cast {
    let metre_up = up(world) * world.units_per_metre();
    Cast::at(position + metre_up * above).along(metre_up * -(above + below))
}

pub(super) fn is_terrain(contact: &Contact) -> bool {
    contact.triangle == NO_TRIANGLE
}

/// Whether it is a terrain, or a triangle that is flat enough to stand on.
pub(super) fn is_ground(world: &World, contact: &Contact) -> bool {
    is_terrain(contact) || contact.normal[world.up_axis()] > LEAST_FLATNESS
}
