//! Jolt's `GetMaterial`, given the shape and the sub-shape id that its own hit reports.
#![allow(unsafe_code)]

use std::ffi::c_void;

use crate::contenders::Contender;
use crate::level::{Level, Sample, TERRAIN_SIZE};

type Shape = *const c_void;

unsafe extern "C" {
    fn jolt_height_field(side: u32, size: f32, layers: *const u8, layer_count: u32) -> Shape;
    fn jolt_height_field_id(shape: Shape, column: u32, row: u32) -> u32;
    fn jolt_mesh(
        vertices: *const [f32; 3],
        vertex_count: u32,
        triangles: *const [u32; 3],
        surfaces: *const u16,
        count: u32,
        ids: *mut u32,
    ) -> Shape;
    fn jolt_materials(shapes: *const Shape, ids: *const u32, count: usize, surfaces: *mut u16);
}

pub(super) struct Jolt {
    /// With its cells along a side.
    terrain: Option<(Shape, f32)>,
    /// Each prop's shape, and its triangles' ids.
    props: Vec<(Shape, Vec<u32>)>,
    shapes: Vec<Shape>,
    ids: Vec<u32>,
    surfaces: Vec<u16>,
}

impl Jolt {
    pub fn new(level: &Level) -> Self {
        let terrain = level.terrain.as_ref().map(|terrain| {
            let winners = terrain.winners();
            // SAFETY: there are side² winners, each below the count of layers, and the shape copies them.
            let shape = unsafe {
                jolt_height_field(terrain.side as u32, TERRAIN_SIZE, winners.as_ptr(), terrain.layers as u32)
            };
            (shape, terrain.side as f32)
        });
        let props = level.props.iter().zip(super::surfaces(level)).map(|(prop, surfaces)| {
            let vertices = &prop.vertices;
            let triangles = &prop.triangles;
            let mut ids = vec![0; prop.triangles.len()];
            let vertex_count = vertices.len() as u32;
            let count = triangles.len() as u32;
            // SAFETY: each pointer has the count that goes with it, and a prop's indices are in range.
            let shape = unsafe {
                jolt_mesh(
                    vertices.as_ptr(),
                    vertex_count,
                    triangles.as_ptr(),
                    surfaces.as_ptr(),
                    count,
                    ids.as_mut_ptr(),
                )
            };
            (shape, ids)
        });
        Self { terrain, props: props.collect(), shapes: Vec::new(), ids: Vec::new(), surfaces: Vec::new() }
    }
}

impl Contender for Jolt {
    fn prepare(&mut self, samples: &[Sample]) {
        let reported = |sample: &Sample| match (sample.prop.map(|prop| &self.props[prop as usize]), self.terrain) {
            (Some((shape, ids)), _) => (*shape, ids[sample.triangle as usize]),
            (None, Some((shape, side))) => {
                let cell = sample.position / TERRAIN_SIZE * side;
                // SAFETY: the shape is a height field, and is never freed.
                (shape, unsafe { jolt_height_field_id(shape, cell.x as u32, cell.z as u32) })
            }
            (None, None) => unreachable!("a sample with no prop is on the terrain"),
        };
        (self.shapes, self.ids) = samples.iter().map(reported).unzip();
        self.surfaces = vec![u16::MAX; samples.len()];
    }

    fn run(&mut self) {
        // SAFETY: the three vectors are equally long, and each id came from its shape.
        unsafe { jolt_materials(self.shapes.as_ptr(), self.ids.as_ptr(), self.ids.len(), self.surfaces.as_mut_ptr()) }
    }

    fn surface(&self, hit: usize) -> Option<u16> {
        Some(self.surfaces[hit])
    }
}
