//! Random points on a level's meshes and terrains, spread evenly by area.

use fastrand::Rng;
use glam::{Affine3A, Mat3A, Mat4, Vec3A};
use rustc_hash::FxHashMap;
use underfoot::{Collider, ColliderInfo, ColliderKind, NO_TRIANGLE, World};
use underfoot_format::level_axes;

use crate::terrain;

/// A mesh is measured in this many proportions. An instance that is stretched in yet another way takes the most alike.
const PROPORTIONS: usize = 16;
/// Points along a side that tell how much of a terrain is holes.
const HOLE_PROBES: u32 = 32;

/// A point on a collider, relative to the world's origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub position: [f32; 3],
    pub collider: Collider,
    /// [`NO_TRIANGLE`] on a terrain.
    pub triangle: u32,
}

/// Draws [`Sample`]s, in time logarithmic in the level. A terrain counts by its area as seen from above.
///
/// A pack without geometry has only each mesh's box. There a mesh counts by half of that box's area, and gives any of
/// its triangle numbers with any point in the box.
pub(crate) struct Sampler<'a> {
    patches: Vec<Patch<'a>>,
    /// The area of each patch and of all before it.
    totals: Vec<f64>,
    /// The same for a mesh's triangles, as fractions of the whole. Instances of one shape share a list.
    fractions: Vec<Vec<f32>>,
}

struct Patch<'a> {
    collider: Collider,
    info: ColliderInfo<'a>,
    shape: Shape,
}

enum Shape {
    Triangles { fractions: usize, transform: Affine3A },
    Box([Vec3A; 2]),
    Terrain,
}

/// Which triangles count: those whose unit normal has at least this much along `up`. With both zero, all do.
#[derive(Clone, Copy)]
struct Flatness {
    up: Vec3A,
    least: f32,
}

impl<'a> Sampler<'a> {
    /// Over the colliders that `include` accepts. `None` if they have no area.
    pub fn new(world: &'a World, include: impl Fn(&ColliderInfo) -> bool) -> Option<Self> {
        Self::over(world, include, Flatness { up: Vec3A::ZERO, least: 0.0 })
    }

    /// Over solid terrains, and solid triangles whose slope has a cosine of at least `least`, whichever way they face.
    pub fn of_ground(world: &'a World, least: f32) -> Option<Self> {
        Self::over(world, |info| info.is_solid(), Flatness { up: Vec3A::AXES[world.up_axis()], least })
    }

    fn over(world: &'a World, include: impl Fn(&ColliderInfo) -> bool, flatness: Flatness) -> Option<Self> {
        let mut sampler = Self { patches: Vec::new(), totals: Vec::new(), fractions: Vec::new() };
        let mut measured = FxHashMap::default();
        for collider in world.colliders() {
            let Some(info) = world.collider_info(collider).filter(&include) else { continue };
            let Some(corners @ [min, max]) = info.bounds().map(|corners| corners.map(Vec3A::from)) else { continue };
            let faces = ((max - min).as_dvec3()).to_array();
            let faces = [faces[1] * faces[2], faces[0] * faces[2], faces[0] * faces[1]];
            let (shape, area) = match info.triangles() {
                _ if info.terrain_point([0.0; 2]).is_some() => (Shape::Terrain, ground_area(&info, world.up_axis())),
                _ if info.kind() == ColliderKind::Terrain => (Shape::Box(corners), faces[world.up_axis()]),
                [] => (Shape::Box(corners), faces.iter().sum()),
                triangles => {
                    let transform = Affine3A::from_mat4(Mat4::from_cols_array(&info.transform().to_matrix()));
                    let (size, proportions) = size_and_proportions(transform.matrix3, flatness.up);
                    let known: &mut Vec<([i32; 9], usize, f64)> = measured.entry(triangles.as_ptr()).or_default();
                    if known.len() < PROPORTIONS && known.iter().all(|one| one.0 != proportions) {
                        let (fractions, area) = measure(triangles, transform.matrix3, flatness);
                        known.push((proportions, sampler.fractions.len(), area / size));
                        sampler.fractions.push(fractions);
                    }
                    let unlikeness =
                        |other: [i32; 9]| (0..9).map(|at| u64::from(other[at].abs_diff(proportions[at]))).sum::<u64>();
                    let Some(&(_, fractions, unit_area)) = known.iter().min_by_key(|one| unlikeness(one.0)) else {
                        continue;
                    };
                    (Shape::Triangles { fractions, transform }, unit_area * size)
                }
            };
            if area > 0.0 && area.is_finite() {
                sampler.totals.push(sampler.area() + area);
                sampler.patches.push(Patch { collider, info, shape });
            }
        }
        (!sampler.patches.is_empty()).then_some(sampler)
    }

    /// In square world units.
    pub fn area(&self) -> f64 {
        self.totals.last().copied().unwrap_or(0.0)
    }

    pub fn sample(&self, random: &mut Rng) -> Sample {
        let Patch { collider, info, shape } = &self.patches[pick(&self.totals, random.f64() * self.area())];
        let (position, triangle) = match *shape {
            Shape::Triangles { fractions, transform } => {
                let triangle = pick(&self.fractions[fractions], random.f32());
                let [a, b, c] = info.triangles()[triangle].map(Vec3A::from);
                let (u, v) = (random.f32(), random.f32());
                let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
                (transform.transform_point3a(a + (b - a) * u + (c - a) * v).into(), triangle as u32)
            }
            Shape::Box([min, max]) => {
                let inside = min + (max - min) * Vec3A::new(random.f32(), random.f32(), random.f32());
                let count = info.triangle_count() as u32;
                (inside.into(), if count > 0 { random.u32(..count) } else { NO_TRIANGLE })
            }
            Shape::Terrain => {
                let mut tries = (0..HOLE_PROBES.pow(2)).map(|_| [random.f64(), random.f64()]).chain(probes());
                (tries.find_map(|fractions| terrain::ground_at(info, fractions)).unwrap_or_default(), NO_TRIANGLE)
            }
        };
        Sample { position, collider: *collider, triangle }
    }
}

/// Fractions of a terrain's two sides, spread evenly.
fn probes() -> impl Iterator<Item = [f64; 2]> {
    let fraction = |step: u32| (f64::from(step) + 0.5) / f64::from(HOLE_PROBES);
    (0..HOLE_PROBES.pow(2)).map(move |at| [fraction(at % HOLE_PROBES), fraction(at / HOLE_PROBES)])
}

/// A terrain's area from above, less about that of its holes.
fn ground_area(info: &ColliderInfo, up: usize) -> f64 {
    let size = info.terrain_size().unwrap_or_default();
    let whole: f64 = level_axes(up).map(|axis| f64::from(size[axis])).iter().product();
    if info.terrain_hole_cells().is_none() {
        return whole;
    }
    let on_ground = probes().filter_map(|fractions| terrain::ground_at(info, fractions)).count();
    whole * on_ground as f64 / f64::from(HOLE_PROBES.pow(2))
}

/// The item whose stretch of the running `totals` holds `at`.
fn pick<T: PartialOrd>(totals: &[T], at: T) -> usize {
    totals.partition_point(|total| *total <= at).min(totals.len() - 1)
}

/// The square of a transform's scale, and what else of it changes areas, to about a thousandth: how its axes' lengths
/// compare, the angles between them, and their angles to `up`.
fn size_and_proportions(matrix: Mat3A, up: Vec3A) -> (f64, [i32; 9]) {
    let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.as_dvec3());
    let size: f64 = axes.iter().map(|axis| axis.length_squared()).sum();
    let [x, y, z] = axes.map(|axis| (axis.length_squared() / size).ln());
    let [u, v, w] = axes.map(|axis| axis.normalize_or_zero());
    let up = up.as_dvec3();
    (
        size,
        [x, y, z, u.dot(v), v.dot(w), w.dot(u), u.dot(up), v.dot(up), w.dot(up)]
            .map(|value| (value * 1000.0).round() as i32),
    )
}

/// The running fractions of a mesh's area in the world, and that area.
fn measure(triangles: &[[[f32; 3]; 3]], matrix: Mat3A, flatness: Flatness) -> (Vec<f32>, f64) {
    let mut total = 0.0;
    let totals = triangles.iter().map(|corners| {
        let [a, b, c] = corners.map(Vec3A::from);
        let normal = (matrix * (b - a)).as_dvec3().cross((matrix * (c - a)).as_dvec3());
        let is_flat_enough = normal.dot(flatness.up.as_dvec3()).abs() >= f64::from(flatness.least) * normal.length();
        if is_flat_enough && !underfoot_format::collider::is_absent(corners) {
            total += normal.length() / 2.0;
        }
        total
    });
    let totals: Vec<f64> = totals.collect();
    (totals.iter().map(|so_far| (so_far / total) as f32).collect(), total)
}

#[cfg(test)]
mod tests {
    use underfoot::{Pack, Transform};
    use underfoot_bake::{Builder, Material, Mesh, Node, Scene, Vertices};

    use super::*;

    /// A terrain of 10 m², and a mesh with a floor of 2 m², a degenerate triangle and a wall of 1 m².
    fn world() -> World {
        let mut scene = Scene::new();
        let material = scene.add_material(Material::new("Any"));
        let corners = Vertices::new([[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 0.0, 2.0], [0.0, 1.0, 0.0]]);
        let triangles = [[0, 2, 1], [0, 0, 1], [0, 1, 3]].map(|triangle| (triangle, material));
        let mesh = scene.add_mesh(Mesh::from_triangles(corners, triangles));
        scene.add_node(Node::new("Corner").mesh(mesh));
        let configuration = r#"
            fallback.surface = "dirt"
            surface.dirt = {}
            terrain = [{ name = "Field", position = [9, 3, 9], size = [5, 1, 2], layers = [{ surface = "dirt" }] }]
            collider = [{ name = "Hitbox", surface = "dirt" }]
        "#;
        let baked = Builder::from_toml(configuration).scene("level", scene).bake().unwrap();
        World::new(Pack::from_bytes(&baked.to_bytes()).unwrap())
    }

    #[test]
    fn points_lie_on_their_colliders_in_proportion_to_area_in_the_world() {
        let mut world = world();
        let [corner, field] = ["Corner", "Field"].map(|name| world.collider(name).unwrap());
        let mut spawn =
            |scale| world.spawn(corner, Transform::new([0.0, 5.0, 0.0], [0.0, 0.6, 0.0, 0.8], scale)).unwrap();
        let [large, tall] = [spawn([2.0; 3]), spawn([1.0, 8.0, 1.0])];
        let areas = [
            (field, NO_TRIANGLE, 10.0),
            (corner, 0, 2.0),
            (corner, 1, 0.0),
            (corner, 2, 1.0),
            (large, 0, 8.0),
            (large, 2, 4.0),
            (tall, 0, 2.0),
            (tall, 2, 8.0),
        ];

        let sampler = Sampler::new(&world, |_| true).unwrap();
        let mut random = Rng::with_seed(1);
        assert!((sampler.area() - 35.0).abs() < 0.01, "{}", sampler.area());
        let samples: Vec<_> = (0..35_000).map(|_| sampler.sample(&mut random)).collect();
        for (collider, triangle, area) in areas {
            let count =
                samples.iter().filter(|sample| (sample.collider, sample.triangle) == (collider, triangle)).count();
            assert!((count as f64 / 1000.0 - area).abs() <= area * 0.1, "{count} points on {area} m²");
        }
        for sample in samples {
            assert!(world.collider_info(sample.collider).unwrap().distance(sample.position).unwrap() < 1e-4);
        }
    }

    #[test]
    fn colliders_with_no_area_give_no_sampler() {
        assert!(Sampler::new(&world(), |info| info.kind() == ColliderKind::Plain).is_none());
    }
}
