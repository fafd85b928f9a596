//! Hits from Rapier's rays and contacts.

use rapier3d::prelude::{
    Collider, ColliderHandle, ColliderSet, ContactPair, Ray, RayIntersection, TriMesh, TriMeshFlags, Vector,
};
use underfoot::{Hit, NO_TRIANGLE};

use crate::bound;

/// The hit of a ray on a collider, with its triangle if that is known.
///
/// On a collider that is not [bound](crate::bind) it has only a position, so the nearest surface within reach answers.
pub fn ray_hit(collider: &Collider, ray: &Ray, intersection: &RayIntersection) -> Hit {
    hit(collider, ray.point_at(intersection.time_of_impact), intersection.subshape)
}

/// The hit on one collider of a pair, at their deepest contact. `None` if they do not touch, or it is not in the pair.
pub fn contact_hit(colliders: &ColliderSet, pair: &ContactPair, on: ColliderHandle) -> Option<Hit> {
    if !pair.has_any_active_contact() {
        return None;
    }
    let (manifold, contact) = pair.find_deepest_contact()?;
    let (point, part, subshape) = if on == pair.collider1 {
        (contact.local_p1, manifold.subshape_pos1(), manifold.subshape1)
    } else if on == pair.collider2 {
        (contact.local_p2, manifold.subshape_pos2(), manifold.subshape2)
    } else {
        return None;
    };
    let collider = colliders.get(on)?;
    Some(hit(collider, collider.position() * part.map_or(point, |part| part * point), subshape))
}

pub(crate) fn hit(collider: &Collider, position: Vector, subshape: u32) -> Hit {
    let triangle = if numbered_mesh(collider).is_some() { subshape } else { NO_TRIANGLE };
    Hit::at(position).on(bound(collider)).triangle(triangle)
}

/// A collider's mesh, if its subshapes are the triangles that it was given. A compound's are its parts.
pub(crate) fn numbered_mesh(collider: &Collider) -> Option<&TriMesh> {
    let renumbering = TriMeshFlags::DELETE_BAD_TOPOLOGY_TRIANGLES
        | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES
        | TriMeshFlags::DELETE_DUPLICATE_TRIANGLES;
    collider.shape().as_trimesh().filter(|mesh| !mesh.flags().intersects(renumbering))
}
