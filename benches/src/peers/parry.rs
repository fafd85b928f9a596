//! parry's projection of a point onto the hit's own mesh.

use parry3d::math::Vector;
use parry3d::query::PointQueryWithLocation;
use parry3d::shape::TriMesh;

use crate::contenders::Contender;
use crate::level::{Level, Sample};

pub(super) struct Parry<'a> {
    level: &'a Level,
    first_try: f32,
    meshes: Vec<TriMesh>,
    tables: Vec<Vec<u16>>,
    samples: Vec<Sample>,
    surfaces: Vec<u16>,
}

impl<'a> Parry<'a> {
    pub fn new(level: &'a Level, first_try: f32) -> Self {
        let meshes = level.props.iter().map(|prop| {
            let vertices = prop.vertices.iter().map(|&at| Vector::from(at)).collect();
            TriMesh::new(vertices, prop.triangles.clone()).expect("a prop has triangles")
        });
        Self {
            level,
            first_try,
            meshes: meshes.collect(),
            tables: super::surfaces(level),
            samples: Vec::new(),
            surfaces: Vec::new(),
        }
    }
}

impl Contender for Parry<'_> {
    fn prepare(&mut self, samples: &[Sample]) {
        self.samples = samples.to_vec();
        self.surfaces = vec![u16::MAX; samples.len()];
    }

    fn run(&mut self) {
        for (surface, sample) in self.surfaces.iter_mut().zip(&self.samples) {
            let prop = sample.prop.unwrap_or(0) as usize;
            let (mesh, point) =
                (&self.meshes[prop], Vector::from(self.level.props[prop].local(sample.position).to_array()));
            let near = mesh.project_local_point_and_get_location_with_max_dist(point, false, self.first_try);
            let (_, (triangle, _)) = near.unwrap_or_else(|| mesh.project_local_point_and_get_location(point, false));
            *surface = self.tables[prop][triangle as usize];
        }
    }

    fn surface(&self, hit: usize) -> Option<u16> {
        Some(self.surfaces[hit])
    }
}
