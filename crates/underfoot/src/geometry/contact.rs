//! The point and the normal where a ray has met something, for one ray or eight.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use underfoot_format::NONE;

use super::Geometry;
use super::cast::Ray;
use super::contest::Nearest;
use super::height_field::Relief;
use super::measure::Plane;
use super::pairs::{Carrier, frames, triangles_at};
use super::vector::{Corners, Vector, along, dot, plus, scaled, stretched};
use crate::simd::{Lanes, List, PerHit, to_rows};
use crate::{Contact, NO_TRIANGLE};

/// How far along a ray its contact is, and the point there.
#[inline(always)]
fn stop<L: Lanes>(start: Vector<L>, direction: Vector<L>, length: L, distance: L) -> (L, Vector<L>) {
    let distance = distance.most(distance.constant(0.0)).least(length);
    (distance, along(start, direction, distance))
}

impl Ray {
    /// The distance and the point of its contact with something that it has met.
    #[inline(always)]
    pub fn stop(&self, distance: f32) -> (f32, [f32; 3]) {
        stop(self.start, self.direction, self.length, distance)
    }
}

/// A normal in the world, of about unit length, of the side of a triangle that an engine draws. `rows` and `scale` are those of
/// its frame, which mirrors the normal as it does the mesh.
#[inline(always)]
fn drawn_side<L: Lanes>(corners: Corners<L>, [x, y, z]: [Vector<L>; 3], scale: L) -> Vector<L> {
    let plane = Plane::of(corners);
    let normal = scaled(plane.normal, scale.constant(1.0) / plane.length);
    scaled(along(along(scaled(x, normal[0]), y, normal[1]), z, normal[2]), scale.magnitude())
}

/// The unit normal that faces against a direction, and whether that is on the drawn side.
#[inline(always)]
fn facing<L: Lanes>(drawn_side: Vector<L>, direction: Vector<L>) -> (Vector<L>, L::Mask) {
    let zero = direction[0].constant(0.0);
    let front = dot(drawn_side, direction).at_most(zero);
    let length = dot(drawn_side, drawn_side).root();
    let length = L::pick(front, length, zero - length);
    // Adding zero turns a negative zero into a plain one.
    (plus([drawn_side[0] / length, drawn_side[1] / length, drawn_side[2] / length], [zero; 3]), front)
}

impl Geometry {
    /// The contact with what a ray has met, if it has met anything.
    #[inline(always)]
    pub(super) fn contact(&self, carrier: &Carrier, ray: &Ray, found: &Nearest) -> Option<Contact> {
        if !found.is_something() {
            return None;
        }
        let (distance, point) = ray.stop(found.distance);
        let drawn_side = match self.triangle(found.triangle) {
            Some(&corners) => {
                let pose = carrier.pose(found.collider);
                let corners = if pose.placement.is_stretched() { stretched(corners, pose.stretch) } else { corners };
                let [x, y, z] = pose.placement.columns;
                drawn_side(corners, [[x[0], y[0], z[0]], [x[1], y[1], z[1]], [x[2], y[2], z[2]]], pose.placement.scale)
            }
            None => self.relief(found.collider)?.normal(point),
        };
        let (normal, front) = facing(drawn_side, ray.direction);
        Some(Contact { point, normal, distance, triangle: self.number_in_mesh(found), front })
    }

    #[inline(always)]
    fn number_in_mesh(&self, found: &Nearest) -> u32 {
        self.mesh(found.collider).map_or(NO_TRIANGLE, |mesh| found.triangle.wrapping_sub(mesh.first))
    }

    /// The contacts of the listed casts, which have all met something. The list is left in another order.
    pub fn contacts(
        &self,
        level: Level,
        rays: &PerHit<Ray>,
        found: &PerHit<Nearest>,
        casts: &mut List,
        contacts: &mut PerHit<Contact>,
    ) {
        let mut fill =
            |relief: Option<&Relief>, casts: &[u32]| self.contacts_of_many(level, relief, rays, found, casts, contacts);
        if !self.tables().terrains.is_empty() {
            let (on_meshes, on_terrains) = casts.partition(|cast| found[cast].triangle != NONE);
            on_terrains.sort_unstable_by_key(|&cast| found[cast].collider);
            for on_one in on_terrains.chunk_by(|&a, &b| found[a].collider == found[b].collider) {
                fill(self.relief(found[on_one[0]].collider).as_ref(), on_one);
            }
            return fill(None, on_meshes);
        }
        fill(None, casts.hits());
    }

    /// Of casts that are all on one terrain's `relief`, or all on meshes.
    #[inline(never)]
    fn contacts_of_many(
        &self,
        level: Level,
        relief: Option<&Relief>,
        rays: &PerHit<Ray>,
        found: &PerHit<Nearest>,
        casts: &[u32],
        contacts: &mut PerHit<Contact>,
    ) {
        dispatch!(level, simd => for some in casts.chunks(8) {
            self.contacts_of_eight(simd, relief, rays, found, some, contacts);
        });
    }

    #[inline(always)]
    fn contacts_of_eight<S: Simd>(
        &self,
        simd: S,
        relief: Option<&Relief>,
        rays: &PerHit<Ray>,
        found: &PerHit<Nearest>,
        casts: &[u32],
        contacts: &mut PerHit<Contact>,
    ) {
        let casts: [u32; 8] =
            casts.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|lane| casts[lane % casts.len()]));
        let mut own_rays = [&rays[0]; 8];
        let mut colliders = [0; 8];
        let mut numbers = [0; 8];
        let mut distances = [0.0; 8];
        for (lane, cast) in casts.into_iter().enumerate() {
            own_rays[lane] = &rays[cast];
            Nearest { collider: colliders[lane], triangle: numbers[lane], distance: distances[lane], .. } = found[cast];
        }
        let (start, direction, length) = Ray::transpose(simd, own_rays);
        let (distance, point) = stop(start, direction, length, f32x8::load_array(simd, distances));
        let drawn_side = match relief {
            Some(relief) => relief.normal(point),
            None => {
                let carrier = Carrier::new(self);
                let (rows, scale) = frames(simd, &carrier.placements(&colliders));
                drawn_side(carrier.corners(simd, &colliders, &triangles_at(self, &numbers), scale), rows, scale)
            }
        };
        let (normal, front) = facing(drawn_side, direction);

        let heads = to_rows(simd, [point[0], point[1], point[2], normal[0]]);
        let tails = to_rows(simd, [normal[1], normal[2], distance, distance]);
        let fronts = front.to_bitmask();
        for (lane, cast) in casts.into_iter().enumerate() {
            let [x, y, z, normal_x] = heads[lane].to_array();
            let [normal_y, normal_z, distance, _] = tails[lane].to_array();
            contacts[cast] = Contact {
                point: [x, y, z],
                normal: [normal_x, normal_y, normal_z],
                distance,
                triangle: self.number_in_mesh(&found[cast]),
                front: fronts >> lane & 1 != 0,
            };
        }
    }
}
