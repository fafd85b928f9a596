//! Embree's point query and interpolation, and its ray cast for scale.
#![allow(unsafe_code)]

use std::ffi::c_void;

use glam::Vec3;

use super::FIRST_TRY;
use crate::contenders::Contender;
use crate::level::{FlatMesh, Level, MATERIALS, Prop, Sample};

#[repr(C)]
struct Mesh([*const c_void; 4]);

unsafe extern "C" {
    fn embree_mesh(
        vertices: *const [f32; 3],
        uvs: *const [f32; 2],
        vertex_count: usize,
        triangles: *const [u32; 3],
        count: usize,
    ) -> Mesh;
    fn embree_nearest(
        meshes: *const Mesh,
        which: *const u32,
        points: *const Vec3,
        count: usize,
        radius: f32,
        triangles: *mut u32,
    );
    fn embree_interpolate(
        meshes: *const Mesh,
        which: *const u32,
        triangles: *const u32,
        shares: *const [f32; 2],
        count: usize,
        uvs: *mut [f32; 2],
    );
    fn embree_cast(mesh: *const Mesh, points: *const Vec3, count: usize, triangles: *mut u32);
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Job {
    /// A point query in the hit's own prop.
    Nearest,
    /// A point query in all the props, flattened into one mesh.
    Anywhere,
    /// A ray of 2 m through the same.
    Cast,
    /// Texture coordinates from a ray hit's barycentrics, then a pass of reads from a byte of winner for each texel.
    Interpolate,
}

pub(super) struct Embree<'a> {
    level: &'a Level,
    job: Job,
    meshes: Vec<Mesh>,
    /// For each mesh: each triangle's surface, or the number of its mask alone.
    tables: Vec<Vec<u16>>,
    masks: Vec<Vec<u8>>,
    which: Vec<u32>,
    points: Vec<Vec3>,
    triangles: Vec<u32>,
    shares: Vec<[f32; 2]>,
    uvs: Vec<[f32; 2]>,
    surfaces: Vec<u16>,
}

fn mesh(vertices: &[[f32; 3]], uvs: Option<&[[f32; 2]]>, triangles: &[[u32; 3]]) -> Mesh {
    let uvs = uvs.map_or(std::ptr::null(), <[_]>::as_ptr);
    // SAFETY: each pointer has the count that goes with it, indices are in range, and Embree gets copies.
    unsafe { embree_mesh(vertices.as_ptr(), uvs, vertices.len(), triangles.as_ptr(), triangles.len()) }
}

impl<'a> Embree<'a> {
    pub fn new(level: &'a Level, job: Job) -> Self {
        let own = |prop: &Prop| mesh(&prop.vertices, (job == Job::Interpolate).then_some(&prop.uvs), &prop.triangles);
        let (meshes, tables) = match job {
            Job::Nearest => (level.props.iter().map(own).collect(), super::surfaces(level)),
            Job::Interpolate => {
                let masks = level.props.iter().map(|prop| (prop.material(0) - MATERIALS) as u16);
                (level.props.iter().map(own).collect(), vec![masks.collect()])
            }
            Job::Anywhere | Job::Cast => {
                let FlatMesh { vertices, triangles, .. } = FlatMesh::of(level);
                (vec![mesh(&vertices, None, &triangles)], vec![super::surfaces(level).concat()])
            }
        };
        let masks = level.masks.iter().map(|mask| mask.winners()).collect();
        let (which, points, triangles, shares, uvs, surfaces) = Default::default();
        Self { level, job, meshes, tables, masks, which, points, triangles, shares, uvs, surfaces }
    }
}

impl Contender for Embree<'_> {
    fn prepare(&mut self, samples: &[Sample]) {
        self.which = samples.iter().map(|sample| sample.prop.filter(|_| self.meshes.len() > 1).unwrap_or(0)).collect();
        self.points = samples.iter().map(|sample| sample.position).collect();
        (self.triangles, self.shares) = samples.iter().map(|sample| (sample.triangle, sample.shares)).unzip();
        self.uvs = vec![[-1.0; 2]; samples.len()];
        self.surfaces = vec![u16::MAX; samples.len()];
    }

    fn run(&mut self) {
        for (point, &prop) in self.points.iter_mut().zip(&self.which).filter(|_| self.job == Job::Nearest) {
            *point = self.level.props[prop as usize].local(*point);
        }
        let (meshes, which, points, count) =
            (self.meshes.as_ptr(), self.which.as_ptr(), self.points.as_ptr(), self.which.len());
        let triangles = self.triangles.as_mut_ptr();
        let shares = self.shares.as_ptr();
        let uvs = self.uvs.as_mut_ptr();
        // SAFETY: `prepare` made every column `count` long, with meshes and triangles that are in range.
        unsafe {
            match self.job {
                Job::Nearest | Job::Anywhere => embree_nearest(meshes, which, points, count, FIRST_TRY, triangles),
                Job::Interpolate => embree_interpolate(meshes, which, triangles, shares, count, uvs),
                Job::Cast => return embree_cast(meshes, points, count, triangles),
            }
        }
        let each = self.surfaces.iter_mut().zip(&self.which);
        if self.job == Job::Interpolate {
            for ((surface, &prop), &uv) in each.zip(&self.uvs) {
                let mask = usize::from(self.tables[0][prop as usize]);
                *surface = Level::first_surface_of(mask) as u16
                    + u16::from(self.masks[mask][self.level.masks[mask].texel(uv)]);
            }
        } else {
            each.zip(&self.triangles)
                .for_each(|((surface, &mesh), &at)| *surface = self.tables[mesh as usize][at as usize]);
        }
    }

    fn surface(&self, hit: usize) -> Option<u16> {
        (self.job != Job::Cast).then(|| self.surfaces[hit])
    }
}
