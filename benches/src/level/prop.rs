//! Meshes: boulders and sheets a few metres across, no two alike.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Quat, Vec2, Vec3};

use crate::random::{Random, noise};

/// A mesh and where it is.
pub struct Prop {
    /// In its own coordinates.
    pub vertices: Vec<[f32; 3]>,
    /// For each vertex.
    pub uvs: Vec<[f32; 2]>,
    /// Grouped by material, as exporters write them.
    pub triangles: Vec<[u32; 3]>,
    /// Each material, and the triangle after its last.
    pub submeshes: Vec<(usize, u32)>,
    /// Applied first.
    pub rotation: Quat,
    /// Applied second.
    pub position: Vec3,
}

impl Prop {
    /// A prop of about 250 triangles in a cell of a grid, near enough to its neighbours for some to overlap. Each of
    /// `materials` covers one connected patch.
    pub fn new(random: &mut Random, cell: usize, materials: &[usize]) -> Self {
        let columns = 8 + random.below(8);
        let rows = 8 + random.below(7);
        let seed = random.below(1 << 16) as u64;
        let size = random.vector(2.0, 5.0);
        let is_boulder = random.below(2) == 0;
        let grid: Vec<Vec2> = (0..(columns + 1) * (rows + 1))
            .map(|at| {
                Vec2::new((at % (columns + 1)) as f32 / columns as f32, (at / (columns + 1)) as f32 / rows as f32)
            })
            .collect();
        let shape = |at: &Vec2| {
            let bump = noise(seed, at.x * 4.0, at.y * 4.0);
            let round = at.x * TAU * 0.97;
            let down = (0.06 + at.y * 0.88) * PI;
            let boulder =
                Vec3::new(down.sin() * round.cos(), down.cos(), down.sin() * round.sin()) * (0.4 + bump * 0.15);
            (if is_boulder { boulder } else { Vec3::new(at.x - 0.5, bump * 0.15, at.y - 0.5) } * size).to_array()
        };
        let corner = |column: usize, row: usize| (row * (columns + 1) + column) as u32;
        let quads = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
        let halves = |(x, y)| {
            [
                [corner(x, y), corner(x, y + 1), corner(x + 1, y + 1)],
                [corner(x, y), corner(x + 1, y + 1), corner(x + 1, y)],
            ]
        };
        let mut triangles: Vec<[u32; 3]> = quads.flat_map(halves).collect();

        let middle = |triangle: &[u32; 3]| triangle.iter().map(|&at| grid[at as usize]).sum::<Vec2>() / 3.0;
        let share = triangles.len() / materials.len();
        let centers: Vec<Vec2> =
            (0..materials.len()).map(|at| middle(&triangles[at * share + random.below(share)])).collect();
        let patch = |triangle: &[u32; 3]| {
            let far = |&patch: &usize| centers[patch].distance_squared(middle(triangle)).to_bits();
            (0..centers.len()).min_by_key(far).unwrap_or(0)
        };
        triangles.sort_by_cached_key(patch);
        let end = |at: usize| triangles.partition_point(|triangle| patch(triangle) <= at) as u32;
        let submeshes = materials.iter().enumerate().map(|(at, &material)| (material, end(at))).collect();

        let corner = random.vector(0.01, 0.69).truncate();
        Self {
            vertices: grid.iter().map(shape).collect(),
            uvs: grid.iter().map(|&at| (corner + at * 0.3).to_array()).collect(),
            triangles,
            submeshes,
            rotation: random.rotation(),
            position: Vec3::new((cell % 64) as f32, 1.0, (cell / 64) as f32) * 5.0 + random.vector(-1.5, 1.5),
        }
    }

    /// A triangle's corners, in the mesh's own coordinates.
    #[inline]
    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.triangles[triangle as usize].map(|at| Vec3::from(self.vertices[at as usize]))
    }

    /// A triangle's material, by a scan of the submeshes.
    #[inline]
    pub fn material(&self, triangle: u32) -> usize {
        self.submeshes.iter().find(|submesh| triangle < submesh.1).map_or(0, |submesh| submesh.0)
    }

    /// The texture coordinates at these shares of a triangle's second and third corners.
    #[inline]
    pub fn uv(&self, triangle: u32, [v, w]: [f32; 2]) -> [f32; 2] {
        let [a, b, c] = self.triangles[triangle as usize].map(|at| Vec2::from(self.uvs[at as usize]));
        (a + (b - a) * v + (c - a) * w).into()
    }

    /// A point of the world, in the mesh's own coordinates.
    #[inline]
    pub fn local(&self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    /// How far a point in the mesh's own coordinates is from a triangle.
    pub fn distance(&self, triangle: u32, point: Vec3) -> f64 {
        distance_from_origin(self.corners(triangle).map(|corner| corner.as_dvec3() - point.as_dvec3()))
    }
}

/// How far the origin is from a triangle.
pub fn distance_from_origin([a, b, c]: [DVec3; 3]) -> f64 {
    let normal = (b - a).cross(c - a).normalize();
    let edges = [(a, b), (b, c), (c, a)];
    if edges.iter().all(|&(p, q)| p.cross(q).dot(normal) >= 0.0) {
        return a.dot(normal).abs();
    }
    let along = edges.map(|(p, q)| p.lerp(q, (p.dot(p - q) / p.distance_squared(q)).clamp(0.0, 1.0)).length());
    along.into_iter().fold(a.length(), f64::min)
}
