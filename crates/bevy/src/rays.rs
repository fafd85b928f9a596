//! Hits from Avian's rays and contacts.

use avian3d::prelude::{RayHitData, RigidBody, Sensor, SpatialQuery, SpatialQueryFilter};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use underfoot::Hit;

use crate::Bindings;

/// Turns what Avian found into hits, for your own queries of [`Surfaces`](crate::Surfaces).
#[derive(SystemParam, Debug)]
pub struct HitFinder<'w, 's> {
    bindings: Res<'w, Bindings>,
    primitives: Query<'w, 's, &'static ChildOf, With<Mesh3d>>,
}

impl HitFinder<'_, '_> {
    /// The hit at a position on an entity with a collider. A glTF primitive stands for its node.
    ///
    /// On an entity that is not bound it has only a position, so the nearest surface within reach answers.
    pub fn hit(&self, entity: Entity, position: Vec3) -> Hit {
        let of_node = || self.bindings.collider(self.primitives.get(entity).ok()?.parent());
        Hit::at(position).on(self.bindings.collider(entity).or_else(of_node))
    }

    /// The hit of a ray that was cast from `origin` along `direction`.
    pub fn ray_hit(&self, origin: Vec3, direction: Dir3, found: &RayHitData) -> Hit {
        self.hit(found.entity, origin + direction * found.distance)
    }
}

/// Finds the ground under feet and wheels.
#[derive(SystemParam)]
pub(crate) struct Ground<'w, 's> {
    finder: HitFinder<'w, 's>,
    space: SpatialQuery<'w, 's>,
    parents: Query<'w, 's, &'static ChildOf>,
    bodies: Query<'w, 's, &'static RigidBody>,
    sensors: Query<'w, 's, (), With<Sensor>>,
}

impl Ground<'_, '_> {
    /// The first hit along a ray and its normal, past sensors and past all that belongs to `owner` or to its moving body.
    pub fn cast(&self, owner: Entity, ray: Ray3d, length: f32, layers: u32) -> Option<(Hit, Vec3)> {
        let lineage = |entity| std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
        // A body above a body is a platform or a level, and so is ground.
        let body = lineage(owner).find_map(|entity| Some((entity, self.bodies.get(entity).ok()?)));
        let own = body.filter(|(_, body)| !body.is_static()).map_or(owner, |(entity, _)| entity);
        let is_ground = |entity| !self.sensors.contains(entity) && lineage(entity).all(|above| above != own);
        let filter = SpatialQueryFilter::from_mask(layers);
        let found = self.space.cast_ray_predicate(ray.origin, ray.direction, length, true, &filter, &is_ground)?;
        Some((self.finder.ray_hit(ray.origin, ray.direction, &found), found.normal))
    }
}
