//! Rapier's colliders from a pack's geometry.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_2;

use rapier3d::glamx::{Mat3, Mat4};
use rapier3d::parry::shape::{HeightField, HeightFieldCellStatus, HeightFieldFlags};
use rapier3d::prelude::{Array2, ColliderBuilder, Pose, Rotation, SharedShape, TriMeshFlags, Vector};
use underfoot::{ColliderInfo, World};

use crate::bind;

/// A terrain gets more cells to follow its holes, up to this many along a side.
const MAX_CELLS_FOR_HOLES: usize = 2048;

/// Meshes by the address of their triangles, which instances share, and by their stretch in millionths.
type Meshes = HashMap<(usize, [i64; 9]), SharedShape>;

/// A [bound](bind) collider for each mesh and terrain of a world but its templates, overlays, media and hidden nodes,
/// placed in the world.
///
/// Instances of a mesh at one scale share their shape. A proxy, hidden or not, and its targets are all there: filter out what you do not
/// want. A pack without geometry gives nothing.
pub fn level(world: &World) -> impl Iterator<Item = (underfoot::Collider, ColliderBuilder)> {
    let mut meshes = Meshes::new();
    world.colliders().filter_map(move |handle| {
        let info = world.collider_info(handle)?;
        let is_hidden = info.is_hidden() && !info.is_proxy();
        if is_hidden || info.is_template() || info.is_overlay() || info.medium_reach().is_some() {
            return None;
        }
        Some((handle, build(world, handle, &mut meshes)?))
    })
}

/// A [bound](bind) triangle mesh or height field for one collider, such as a spawned instance. `None` if the handle is
/// stale or has no geometry.
///
/// Its position is in the world. To attach it to a body, give that position to the body, and the identity to the builder.
pub fn collider(world: &World, collider: underfoot::Collider) -> Option<ColliderBuilder> {
    build(world, collider, &mut Meshes::new())
}

fn build(world: &World, handle: underfoot::Collider, meshes: &mut Meshes) -> Option<ColliderBuilder> {
    let info = world.collider_info(handle)?;
    let (shape, pose) = terrain(&info, world.up_axis()).or_else(|| mesh(&info, meshes))?;
    Some(bind(ColliderBuilder::new(shape).position(pose), handle))
}

fn mesh(info: &ColliderInfo, meshes: &mut Meshes) -> Option<(SharedShape, Pose)> {
    // Rapier's poses are rigid, so scale, shear and mirroring go into the vertices.
    let linear = Mat3::from_mat4(Mat4::from_cols_array(&info.transform().to_matrix()));
    let rotation = rotation_of(linear);
    let stretch = Mat3::from_quat(rotation.inverse()) * linear;
    let pose = Pose::from_parts(info.transform().position().into(), rotation);

    let triangles = info.triangles();
    let key = (triangles.as_ptr().addr(), stretch.to_cols_array().map(|entry| (entry * 1e6).round() as i64));
    if let Some(shape) = meshes.get(&key) {
        return Some((shape.clone(), pose));
    }
    // An ignored face has NaN for corners. It keeps its number as a point of a face that is there.
    let corners = triangles.as_flattened().iter().map(|&corner| stretch * Vector::from(corner));
    let stand_in = corners.clone().find(|corner| corner.is_finite())?;
    let vertices = corners.map(|corner| if corner.is_finite() { corner } else { stand_in }).collect();
    let order = if stretch.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    let indices = (0..triangles.len() as u32).map(|triangle| order.map(|corner| 3 * triangle + corner)).collect();
    // These flags weld vertices, and delete no triangle, so the numbers stay the pack's.
    let shape = SharedShape::trimesh_with_flags(vertices, indices, TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED).ok()?;
    meshes.insert(key, shape.clone());
    Some((shape, pose))
}

/// The rotation that lines x up with the matrix's first column, and y with its second as nearly as it can.
fn rotation_of(linear: Mat3) -> Rotation {
    match (linear.x_axis.try_normalize(), linear.x_axis.cross(linear.y_axis).try_normalize()) {
        (Some(x), Some(z)) => Rotation::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).normalize(),
        _ => Rotation::IDENTITY,
    }
}

fn terrain(info: &ColliderInfo, up: usize) -> Option<(SharedShape, Pose)> {
    let samples = info.terrain_samples()?;
    let holes = info.terrain_hole_cells();
    let [columns, rows] = [0, 1].map(|i| cells_along(samples[i] - 1, holes.map_or(1, |cells| cells[i])));
    let mut size = Vector::from(info.terrain_size()?);
    let corner = Vector::from(info.transform().position());
    size[up] = 0.0;
    let turn = rotation_of(Mat3::from_mat4(Mat4::from_cols_array(&info.transform().to_matrix())));
    // A height field has y up and is centred on its origin.
    let upright = if up == 1 { Rotation::IDENTITY } else { Rotation::from_rotation_x(FRAC_PI_2) };
    let pose = Pose::from_parts(corner + turn * size / 2.0, turn * upright);
    let scale = Vector::new(size.x, 1.0, size[3 - up]);

    // Standing it upright for z takes its rows against the terrain's.
    let point = |column: f64, row: f64| {
        let along = row / rows as f64;
        info.terrain_point([column / columns as f64, if up == 1 { along } else { 1.0 - along }])
    };
    let mut heights = Vec::with_capacity((rows + 1) * (columns + 1));
    for column in 0..=columns {
        for row in 0..=rows {
            heights.push(point(column as f64, row as f64)?[up] - corner[up]);
        }
    }
    let heights = Array2::new(rows + 1, columns + 1, heights);
    let mut field = HeightField::with_flags(heights, scale, HeightFieldFlags::FIX_INTERNAL_EDGES);
    if holes.is_some() {
        for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
            if info.ground(point(column as f64 + 0.5, row as f64 + 0.5)?).is_none() {
                field.set_cell_status(row, column, HeightFieldCellStatus::CELL_REMOVED);
            }
        }
    }
    Some((SharedShape::new(field), pose))
}

/// A multiple of the heights' cells along a side that is as fine as the holes', and has their borders too if that is cheap.
fn cells_along(of_heights: usize, of_holes: usize) -> usize {
    let least = of_holes.clamp(1, MAX_CELLS_FOR_HOLES).next_multiple_of(of_heights);
    let mut larger = (least..=MAX_CELLS_FOR_HOLES).step_by(of_heights);
    larger.find(|cells| cells % of_holes.max(1) == 0).unwrap_or(least)
}
