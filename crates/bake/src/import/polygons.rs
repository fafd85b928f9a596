//! Turns a polygon mesh that ufbx read, from FBX or OBJ, into triangles.

use std::sync::Arc;

use glam::{DMat4, DVec3};

use super::zero_broken_uvs;
use crate::scene::{ColorSet, Vertices};

pub(super) struct Triangulated {
    /// One for each corner of each polygon, since UVs and colours belong to corners.
    pub vertices: Vertices,
    /// In file order, each with its index into its node's materials.
    pub triangles: Vec<([u32; 3], usize)>,
}

/// The most corners of a polygon that a fan does not cover. Clipping its ears takes quadratic time: seconds, at this size.
const MAX_CLIPPED_CORNERS: u32 = 1 << 17;

/// Refuses a polygon that would take too long to triangulate.
pub(super) fn check(mesh: &ufbx::Mesh) -> Result<(), String> {
    for face in mesh.faces.iter().filter(|face| face.num_indices > MAX_CLIPPED_CORNERS) {
        let (positions, count) = (&mesh.vertex_position, face.num_indices);
        let indices = &positions.indices.as_ref()[face.index_begin as usize..][..count as usize];
        let corners: Vec<_> = per_corner(&positions.values, indices).map(|p| DVec3::new(p.x, p.y, p.z)).collect();
        if !fan_covers(&corners) {
            return Err(format!("a concave polygon has {count} corners, and the limit is {MAX_CLIPPED_CORNERS}"));
        }
    }
    Ok(())
}

pub(super) fn triangulate(mesh: &ufbx::Mesh, to_node: DMat4, owner: &str, warnings: &mut Vec<String>) -> Triangulated {
    let positions = &mesh.vertex_position;
    let corners: Vec<_> =
        per_corner(&positions.values, &positions.indices).map(|p| DVec3::new(p.x, p.y, p.z)).collect();
    let placed: Arc<[_]> = corners.iter().map(|&p| to_node.transform_point3(p).as_vec3().to_array()).collect();
    let mut vertices = Vertices::new(placed);
    for set in mesh.uv_sets.iter().map(|set| &set.vertex_uv) {
        let mut uvs: Vec<_> =
            per_corner(&set.values, &set.indices).map(|uv| [uv.x as f32, (1.0 - uv.y) as f32]).collect();
        zero_broken_uvs(&mut uvs, owner, warnings);
        vertices.uv_sets.push(set.exists.then(|| uvs.into()));
    }
    for set in mesh.color_sets.iter().map(|set| &set.vertex_color) {
        let rgba = per_corner(&set.values, &set.indices).map(|c| [c.x, c.y, c.z, c.w].map(|x| x as f32)).collect();
        vertices.color_sets.push(set.exists.then_some(ColorSet { rgba, has_alpha: true }));
    }

    let mut triangles = Vec::with_capacity(mesh.num_triangles);
    let mut clipped = Vec::new();
    for (at, &face) in mesh.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3) {
        let material = mesh.face_material.get(at).map_or(0, |&material| material as usize);
        let (first, count) = (face.index_begin, face.num_indices - 2);
        if fan_covers(&corners[first as usize..][..face.num_indices as usize]) {
            triangles.extend((first..first + count).map(|corner| ([first, corner + 1, corner + 2], material)));
        } else {
            // Triangles that the clipper does not write stay degenerate, so that later ones keep their numbers.
            clipped.clear();
            clipped.resize(count as usize, [first; 3]);
            mesh.triangulate_face(clipped.as_flattened_mut(), face);
            triangles.extend(clipped.iter().map(|&triangle| (triangle, material)));
        }
    }
    Triangulated { vertices, triangles }
}

/// A corner that has no value, as in an OBJ face without `vt`, reads zeros.
fn per_corner<'a, T: Copy + Default>(values: &'a [T], indices: &'a [u32]) -> impl Iterator<Item = T> + 'a {
    indices.iter().map(|&index| values.get(index as usize).copied().unwrap_or_default())
}

/// Whether no triangle of the fan from the first corner folds back over the others. A fan is preferred because it is
/// how most importers split a convex polygon.
fn fan_covers(polygon: &[DVec3]) -> bool {
    let normals = || polygon[1..].windows(2).map(|edge| (edge[0] - polygon[0]).cross(edge[1] - polygon[0]));
    let whole: DVec3 = normals().sum();
    normals().all(|normal| normal.dot(whole) >= 0.0)
}
