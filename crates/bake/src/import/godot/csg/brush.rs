//! The faces that one CSG shape brings.

use glam::DVec3;

use super::curve::Curve;
use super::{polygon, sweep};
use crate::import::godot::Reader;
use crate::import::godot::format::Properties;
use crate::import::godot::level::{Level, surface_tag};
use crate::import::godot::meshes::primitives::{cuts, ring};
use crate::import::project::shapes::Shape;
use crate::scene::{Mesh, Primitive, Vertices};

/// How a triangle is drawn.
#[derive(Clone, Copy)]
pub(super) struct Face {
    /// An index into the scene's materials.
    pub material: Option<usize>,
    /// Whether it is seen from inside the solid, as the walls of a room are.
    pub is_flipped: bool,
}

#[derive(Default)]
pub(super) struct Brush {
    /// Its triangles face outwards, flipped or not.
    pub shape: Shape,
    /// One for each triangle.
    pub faces: Vec<Face>,
}

impl Brush {
    pub fn cover_with(&mut self, material: usize) {
        for face in &mut self.faces {
            face.material = Some(material);
        }
    }

    /// `None` if nothing is left of it.
    pub fn into_mesh(self) -> Option<Mesh> {
        let drawn =
            |([a, b, c], face): ([u32; 3], Face)| (if face.is_flipped { [a, c, b] } else { [a, b, c] }, face.material);
        let mut triangles: Vec<_> = self.shape.triangles.into_iter().zip(self.faces).map(drawn).collect();
        triangles.sort_by_key(|&(_, material)| material);
        let vertices = Vertices::new(self.shape.positions).uvs(self.shape.uvs);
        (!triangles.is_empty()).then(|| Mesh::from_triangles(vertices, triangles))
    }

    fn add(&mut self, primitive: &Primitive, face: Face) {
        let uvs = primitive.vertices.uv_set(0);
        for triangle in primitive.triangles.iter() {
            let first = self.shape.positions.len() as u32;
            self.shape.positions.extend(triangle.map(|corner| primitive.vertices.positions[corner as usize]));
            self.shape.uvs.extend(triangle.map(|corner| uvs.map_or([0.0; 2], |uvs| uvs[corner as usize])));
            self.shape.triangles.push([first, first + 1, first + 2]);
            self.faces.push(face);
        }
    }
}

impl Reader<'_> {
    /// In the shape's own space.
    pub(super) fn brush(&mut self, level: &Level, at: usize) -> Result<Brush, String> {
        let node = &level.tree.nodes[at];
        let properties = &*node.properties;
        let face = Face {
            material: self.material(properties.get("material"))?,
            is_flipped: properties.flag("flip_faces", false),
        };
        let shape = match &*node.class {
            "CSGBox3D" => Shape::cuboid(properties.vector("size", DVec3::ONE)),
            "CSGSphere3D" => sphere(properties),
            "CSGCylinder3D" => cylinder(properties),
            "CSGTorus3D" => torus(properties),
            "CSGPolygon3D" => self.polygon(level, at)?,
            _ => Shape::default(),
        };
        self.meshes.count_generated(shape.triangles.len())?;
        let mut brush = Brush { faces: vec![face; shape.triangles.len()], shape };
        if let Some(mesh) = self.mesh(properties.get("mesh"))? {
            self.meshes.count_generated(self.meshes.all[mesh].mesh.triangle_count())?;
            for primitive in &self.meshes.all[mesh].mesh.primitives {
                brush.add(primitive, Face { material: face.material.or(primitive.material), ..face });
            }
        }
        // An inner shape has no collider to tag, so its tag goes with its faces.
        if let Some(tag) = surface_tag(properties, &mut self.library.notes)
            && level.is_inner_csg(node)
        {
            for face in &mut brush.faces {
                face.material = Some(self.tagged_material(face.material, &tag));
            }
        }
        Ok(brush)
    }

    fn polygon(&mut self, level: &Level, node: usize) -> Result<Shape, String> {
        let properties = &*level.tree.nodes[node].properties;
        let sections = match properties.integer("mode", 0) {
            0 => polygon::by_depth(properties),
            1 => polygon::by_spin(properties),
            _ => {
                let (link, transform) = sweep(level, node).unzip();
                let stored = self.library.resource(link)?;
                let Some(curve) = stored.map(|stored| Curve::new(&stored)).transpose()?.flatten() else {
                    self.library.notes.push(format!("the polygon `{}` has no path to follow", level.tree.path(node)));
                    return Ok(Shape::default());
                };
                polygon::by_path(properties, &curve, transform.unwrap_or_default())?
            }
        };
        polygon::shape(properties, &sections)
    }
}

fn sphere(shape: &Properties) -> Shape {
    let radius = shape.number("radius", 0.5);
    Shape::sphere(radius, 2.0 * radius, cuts(shape, "radial_segments", 12, 4), cuts(shape, "rings", 6, 2))
}

fn cylinder(shape: &Properties) -> Shape {
    let radius = shape.number("radius", 0.5);
    let top_radius = if shape.flag("cone", false) { 0.0 } else { radius };
    quarter_turned(Shape::cylinder(top_radius, radius, shape.number("height", 2.0), cuts(shape, "sides", 8, 3)))
}

fn torus(shape: &Properties) -> Shape {
    quarter_turned(ring(shape, cuts(shape, "sides", 8, 3), cuts(shape, "ring_sides", 6, 3), 1.0))
}

/// Moves the first corner from +z to +x.
fn quarter_turned(mut shape: Shape) -> Shape {
    for position in &mut shape.positions {
        *position = [position[2], position[1], -position[0]];
    }
    shape
}
