//! The primitive meshes, with Godot's defaults, corners and texture coordinates. Flat faces are not subdivided.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::import::godot::format::Properties;
use crate::import::project::shapes::Shape;

/// The most rings or segments that are made, whatever a file asks for.
const MAX_CUTS: i64 = 512;

/// `None` for a class that is not one of these.
pub(super) fn shape(class: &str, mesh: &Properties) -> Option<Shape> {
    let mut shape = match class {
        "PlaneMesh" => plane(mesh, 2.0, 1),
        "QuadMesh" => plane(mesh, 1.0, 2),
        "BoxMesh" => cuboid(mesh.vector("size", DVec3::ONE)),
        "PrismMesh" => prism(mesh),
        "SphereMesh" => sphere(mesh),
        "CylinderMesh" => cylinder(mesh),
        "CapsuleMesh" => capsule(mesh),
        "TorusMesh" => torus(mesh),
        _ => return None,
    };
    if mesh.flag("flip_faces", false) {
        flip(&mut shape);
    }
    Some(shape)
}

pub(in crate::import::godot) fn flip(shape: &mut Shape) {
    for triangle in &mut shape.triangles {
        triangle.swap(1, 2);
    }
}

/// A count of rings or segments.
pub(in crate::import::godot) fn cuts(properties: &Properties, name: &str, default: i64, least: i64) -> u32 {
    properties.integer(name, default).clamp(least, MAX_CUTS) as u32
}

fn plane(mesh: &Properties, side: f64, facing: i64) -> Shape {
    let size = mesh.get("size").array().map_or(DVec2::splat(side), DVec2::from);
    let [across, up] = match mesh.integer("orientation", facing) {
        0 => [DVec3::NEG_Z, DVec3::Y],
        1 => [DVec3::X, DVec3::NEG_Z],
        _ => [DVec3::X, DVec3::Y],
    };
    let mut shape = Shape::plane(across * size.x, up * size.y, [1, 1]);
    let offset = mesh.vector("center_offset", DVec3::ZERO).as_vec3();
    for position in &mut shape.positions {
        *position = (offset + glam::Vec3::from(*position)).into();
    }
    shape
}

/// The image is three faces wide and two high.
fn cuboid(size: DVec3) -> Shape {
    const TOP: usize = 4;
    let columns_and_rows = [[0.0, 0.0], [2.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [2.0, 1.0]];
    let mut shape = Shape::cuboid(size);
    for (face, (uvs, [column, row])) in shape.uvs.chunks_mut(4).zip(columns_and_rows).enumerate() {
        for uv in uvs {
            let [u, v] = if face == TOP { uv.map(|value| 1.0 - value) } else { *uv };
            *uv = [(column + u) / 3.0, (row + v) / 2.0];
        }
    }
    shape
}

/// A box whose top has shrunk to a ridge along z.
fn prism(mesh: &Properties) -> Shape {
    let size = mesh.vector("size", DVec3::ONE);
    let share = mesh.number("left_to_right", 0.5) as f32;
    let mut shape = cuboid(size);
    for (at, (position, uv)) in shape.positions.iter_mut().zip(&mut shape.uvs).enumerate() {
        if position[1] * size.y as f32 > 0.0 {
            position[0] = (share - 0.5) * size.x as f32;
            match at / 4 {
                0 => uv[0] = share / 3.0,
                1 => uv[0] = (3.0 - share) / 3.0,
                _ => {}
            }
        }
    }
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| shape.positions[corner as usize]);
        a != b && b != c && c != a
    };
    shape.triangles.retain(has_area);
    shape
}

/// A hemisphere is a sphere of twice the height whose lower half is pressed flat.
fn sphere(mesh: &Properties) -> Shape {
    let is_hemisphere = mesh.flag("is_hemisphere", false);
    let height = mesh.number("height", 1.0) * if is_hemisphere { 2.0 } else { 1.0 };
    let segments = cuts(mesh, "radial_segments", 64, 4);
    let mut shape = Shape::sphere(mesh.number("radius", 0.5), height, segments, cuts(mesh, "rings", 32, 1) + 1);
    if is_hemisphere {
        for position in &mut shape.positions {
            position[1] = position[1].max(0.0);
        }
    }
    shape
}

/// The side has the upper half of the image, and each cap a disc below it.
fn cylinder(mesh: &Properties) -> Shape {
    let top = [mesh.number("top_radius", 0.5), mesh.number("height", 2.0) / 2.0];
    let bottom = [mesh.number("bottom_radius", 0.5), -top[1]];
    let segments = cuts(mesh, "radial_segments", 64, 4);
    let mut shape = Shape::lathe(&[top, bottom], segments);
    for uv in &mut shape.uvs {
        uv[1] /= 2.0;
    }
    let mut add_cap = |profile: [[f64; 2]; 2], radius: f64, middle: f32, downwards: f32| {
        let cap = Shape::lathe(&profile, segments);
        let first = shape.positions.len() as u32;
        let scale = 0.25 / radius as f32;
        shape.uvs.extend(cap.positions.iter().map(|[x, _, z]| [middle + x * scale, 0.75 + z * scale * downwards]));
        shape.positions.extend(cap.positions);
        shape.triangles.extend(cap.triangles.iter().map(|triangle| triangle.map(|corner| first + corner)));
    };
    if mesh.flag("cap_top", true) && top[0] > 0.0 {
        add_cap([[0.0, top[1]], top], top[0], 0.25, 1.0);
    }
    if mesh.flag("cap_bottom", true) && bottom[0] > 0.0 {
        add_cap([bottom, [0.0, bottom[1]]], bottom[0], 0.75, -1.0);
    }
    shape
}

/// Each end has a third of the image's height, and so has the middle.
fn capsule(mesh: &Properties) -> Shape {
    let rings = cuts(mesh, "rings", 8, 0).min(255) + 1;
    let segments = cuts(mesh, "radial_segments", 64, 4);
    let mut shape = Shape::capsule(mesh.number("radius", 0.5), mesh.number("height", 2.0), segments, rings);
    let rows = shape.uvs.chunks_mut(segments as usize + 1);
    let last = rows.len() - 1;
    let third = 3.0 * rings as f32;
    for (ring, row) in rows.enumerate() {
        for uv in row {
            uv[1] = if ring <= rings as usize { ring as f32 / third } else { 1.0 - (last - ring) as f32 / third };
        }
    }
    half_turned(shape)
}

fn torus(mesh: &Properties) -> Shape {
    half_turned(ring(mesh, cuts(mesh, "rings", 64, 3), cuts(mesh, "ring_segments", 32, 3), -1.0))
}

/// A torus whose tube has its first corner outermost if `start` is 1, and innermost if it is -1.
pub(in crate::import::godot) fn ring(properties: &Properties, segments: u32, tube_segments: u32, start: f64) -> Shape {
    let inner = properties.number("inner_radius", 0.5);
    let outer = properties.number("outer_radius", 1.0);
    let tube = start * (outer - inner).abs() / 2.0;
    let point = |corner: u32| {
        let (sin, cos) = libm::sincos(TAU * f64::from(corner % tube_segments) / f64::from(tube_segments));
        [inner.midpoint(outer) + tube * cos, -tube * sin]
    };
    Shape::lathe(&(0..=tube_segments).map(point).collect::<Vec<_>>(), segments)
}

/// Moves the first corner from +z to -z.
fn half_turned(mut shape: Shape) -> Shape {
    for position in &mut shape.positions {
        *position = [-position[0], position[1], -position[2]];
    }
    shape
}
