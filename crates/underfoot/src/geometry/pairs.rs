//! Eight pairs of a query and a triangle, side by side.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f64x4};
use underfoot_format::pose::{Placement, Pose};

use super::Geometry;
use super::closest::{self, Closest};
use super::measure::{Local, Offset};
use super::query::{Kind, Query};
use super::vector::{self, Corners, Vector};
use crate::prefetch::prefetch;
use crate::simd::{Lanes, PerHit, narrow, transpose, transpose_rows};

/// Carries queries into their colliders' frames, and triangles too.
pub(crate) struct Carrier<'a> {
    geometry: &'a Geometry,
    placements: &'a [Placement],
    follows_moves: bool,
    origin: [f64; 3],
}

impl<'a> Carrier<'a> {
    #[inline(always)]
    pub fn new(geometry: &'a Geometry) -> Self {
        Self {
            geometry,
            placements: geometry.tables().placements,
            follows_moves: geometry.has_moves(),
            origin: geometry.origin(),
        }
    }

    /// To where colliders were baked.
    #[inline(always)]
    pub(super) fn as_baked(geometry: &'a Geometry) -> Self {
        Self { follows_moves: false, ..Self::new(geometry) }
    }

    /// Whether some collider has moved, and is taken to be where it is now.
    #[inline(always)]
    pub(super) fn follows_moves(&self) -> bool {
        self.follows_moves
    }

    #[inline(always)]
    pub fn prefetch(&self, collider: u32) {
        prefetch(self.placements, collider as usize, 0);
    }

    #[inline(always)]
    pub(super) fn pose(&self, collider: u32) -> Pose {
        if self.follows_moves { self.geometry.pose(collider) } else { self.geometry.tables().pose(collider) }
    }

    /// The closest points of eight triangles, each of which is the first nine floats of its record. Distances are the world's.
    #[inline(always)]
    pub fn closest<S: Simd, const N: usize>(
        &self,
        simd: S,
        hits: &[u32; 8],
        positions: &[[f32; 3]],
        colliders: &[u32; 8],
        triangles: &[&[f32; N]; 8],
    ) -> Closest<f32x8<S>> {
        let mut own = [[0.0; 4]; 8];
        for lane in 0..8 {
            let [x, y, z] = positions[hits[lane] as usize];
            own[lane] = [x, y, z, 0.0];
        }
        let unused = [f32x8::splat(simd, 0.0); 3];
        let placements = self.placements(colliders);
        let offset = self.offsets(simd, &own.each_ref(), &placements);
        let (rows, scale) = frames(simd, &placements);
        let local = Local::new(Offset { offset, direction: unused, magnitude: unused }, rows, scale);
        let corners = self.corners(simd, colliders, triangles, local.scale);
        let found = closest::closest(vector::relative(corners, local.point));
        Closest { squared: found.squared * (local.scale * local.scale), ..found }
    }

    /// Eight queries in their colliders' frames, as [`LocalPoint::new`](super::LocalPoint::new) has them, operation for operation.
    #[inline(always)]
    pub(super) fn carry<S: Simd>(&self, simd: S, queries: &Eight<S>, colliders: &[u32; 8]) -> Local<f32x8<S>> {
        let placements = self.placements(colliders);
        let offset = self.offsets(simd, &queries.records, &placements);
        let magnitude = self.geometry.coordinates.magnitude(queries.position);
        let (rows, scale) = frames(simd, &placements);
        Local::new(Offset { offset, direction: queries.direction, magnitude }, rows, scale)
    }

    #[inline(always)]
    pub(super) fn placements(&self, colliders: &[u32; 8]) -> [&'a Placement; 8] {
        let mut placements = [&Pose::IDENTITY.placement; 8];
        if self.follows_moves {
            for lane in 0..8 {
                placements[lane] = self.geometry.placement(colliders[lane]);
            }
        } else {
            for lane in 0..8 {
                placements[lane] = self.placements.get(colliders[lane] as usize).unwrap_or(placements[lane]);
            }
        }
        placements
    }

    /// Positions, which start their records, relative to their meshes' origins.
    #[inline(always)]
    fn offsets<S: Simd, const N: usize>(
        &self,
        simd: S,
        records: &[&[f32; N]; 8],
        placements: &[&Placement; 8],
    ) -> Vector<f32x8<S>> {
        let mut offsets = [f32x4::splat(simd, 0.0); 8];
        // The fourth lane is spare. Its 1 keeps whatever is read there from becoming subnormal, which is slow.
        let origin = f64x4::load_array(simd, [self.origin[0], self.origin[1], self.origin[2], 1.0]);
        for lane in 0..8 {
            let record = records[lane];
            let position =
                f64x4::load_array(simd, [record[0].into(), record[1].into(), record[2].into(), record[3].into()]);
            let own = f64x4::from_slice(simd, &bytemuck::cast_ref::<_, [f64; 8]>(placements[lane])[..4]);
            offsets[lane] = narrow(position + (origin - own));
        }
        let [x, y, z, _] = transpose_rows(simd, offsets);
        [x, y, z]
    }

    /// Eight triangles in their colliders' frames, which have these scales.
    #[inline(always)]
    pub(super) fn corners<S: Simd, const N: usize>(
        &self,
        simd: S,
        colliders: &[u32; 8],
        triangles: &[&[f32; N]; 8],
        scale: f32x8<S>,
    ) -> Corners<f32x8<S>> {
        let [ax, ay, az, bx] = transpose(simd, triangles, 0);
        let [by, bz, cx, cy] = transpose(simd, triangles, 4);
        let [.., cz] = transpose(simd, triangles, 5);
        let corners = [[ax, ay, az], [bx, by, bz], [cx, cy, cz]];
        if !scale.simd_lt(0.0).any_true() {
            return corners;
        }
        let stretches = self.stretches(colliders);
        let [xx, xy, xz, yy] = transpose(simd, &stretches.each_ref(), 0);
        let [.., yz, zz] = transpose(simd, &stretches.each_ref(), 2);
        vector::stretched(corners, [xx, xy, xz, yy, yz, zz])
    }

    fn stretches(&self, colliders: &[u32; 8]) -> [[f32; 6]; 8] {
        colliders.map(|collider| self.pose(collider).stretch)
    }
}

/// Eight queries, with a lane for each.
pub(super) struct Eight<'a, S: Simd> {
    records: [&'a [f32; 8]; 8],
    pub position: Vector<f32x8<S>>,
    pub direction: Vector<f32x8<S>>,
    pub from: f32x8<S>,
    pub to: f32x8<S>,
}

impl<'a, S: Simd> Eight<'a, S> {
    #[inline(always)]
    pub fn gather<K: Kind>(simd: S, queries: &'a PerHit<Query>, hits: &[u32; 8]) -> Self {
        let mut records = [queries[0].floats(); 8];
        for lane in 0..8 {
            records[lane] = queries[hits[lane]].floats();
        }
        let [x, y, z, to] = transpose(simd, &records, 0);
        let [dx, dy, dz, from] =
            if K::HAS_DIRECTION { transpose(simd, &records, 4) } else { [f32x8::splat(simd, 0.0); 4] };
        Self { records, position: [x, y, z], direction: [dx, dy, dz], from, to }
    }

    /// One query in every lane.
    #[inline(always)]
    pub fn of_one(simd: S, query: &'a Query) -> Self {
        let [x, y, z] = query.position;
        let [dx, dy, dz] = query.direction;
        let to = f32x8::splat(simd, query.to);
        Self {
            records: [query.floats(); 8],
            position: [to.constant(x), to.constant(y), to.constant(z)],
            direction: [to.constant(dx), to.constant(dy), to.constant(dz)],
            from: to.constant(query.from),
            to,
        }
    }
}

/// The rows and the scales of eight placements, as [`Local::new`] takes them.
#[inline(always)]
pub(super) fn frames<S: Simd>(simd: S, placements: &[&Placement; 8]) -> ([Vector<f32x8<S>>; 3], f32x8<S>) {
    let mut floats = [&[0.0; 16]; 8];
    for lane in 0..8 {
        floats[lane] = bytemuck::cast_ref(placements[lane]);
    }
    // The columns and the scale are a placement's last ten floats.
    let [xx, xy, xz, yx] = transpose(simd, &floats, 6);
    let [yy, yz, ..] = transpose(simd, &floats, 10);
    let [zx, zy, zz, scale] = transpose(simd, &floats, 12);
    ([[xx, yx, zx], [xy, yy, zy], [xz, yz, zz]], scale)
}

/// The corners of the triangles with these numbers in the pack. Those that it lacks are NaN, which nothing meets.
#[inline(always)]
pub(super) fn triangles_at<'a>(geometry: &'a Geometry, numbers: &[u32; 8]) -> [&'a [f32; 9]; 8] {
    let all: &[[f32; 9]] = bytemuck::cast_slice(geometry.tables().triangles);
    let mut triangles = [&[f32::NAN; 9]; 8];
    for lane in 0..8 {
        triangles[lane] = all.get(numbers[lane] as usize).unwrap_or(triangles[lane]);
    }
    triangles
}
