//! What a pack has one of: its origin, the trees of overlays and volumes, their cover, and the radius of a search.

use glam::{DVec3, Vec3};
use underfoot_format::bvh::{Bounds, BvhBuf};
use underfoot_format::collider::{Collider, Mesh, Triangle};
use underfoot_format::cover::Cover;
use underfoot_format::pose::Pose;
use underfoot_format::slot::Code;
use underfoot_format::tables::{Level, Span};
use underfoot_format::volume::{Shape, Volume};

use super::job::Job;
use crate::config;

/// The origin is a multiple of this, which makes it zero for most levels.
const ORIGIN_STEP: f64 = 1024.0;
/// How far the origin may be from the bulk of the level. Single precision has steps of 1/1024 up to here.
const MAX_ORIGIN_DRIFT: f64 = 16384.0;
/// Past this many overlay triangles, a further overlay is covered by its whole box.
const MAX_OVERLAY_BOXES: usize = 1 << 22;

fn pose(job: &Job, collider: u32) -> Pose {
    job.tables.view().pose(collider)
}

fn mesh<'j>(job: &'j Job, collider: u32) -> Option<&'j Mesh> {
    job.tables.view().mesh(job.tables.colliders[collider as usize].shape)
}

/// None without geometry.
fn triangles<'j>(job: &'j Job, collider: u32) -> &'j [Triangle] {
    mesh(job, collider).map_or(&[], |mesh| Span { start: mesh.first, len: mesh.count }.of(&job.tables.triangles))
}

/// The box of a collider, relative to `origin`. A plain one's is empty.
pub(super) fn collider_bounds(job: &Job, collider: u32, origin: [f64; 3]) -> Bounds {
    let shape = job.tables.colliders[collider as usize].shape;
    match mesh(job, collider) {
        Some(mesh) => pose(job, collider).bounds(&mesh.bvh.bounds, origin),
        None if shape == Code::NOTHING => Bounds::EMPTY,
        None => job.tables.terrains[shape.index() as usize].bounds(job.config.world.up, origin),
    }
}

/// The colliders that are not templates, and that have all of `flags`.
fn placed(job: &Job, flags: u32) -> Vec<u32> {
    let colliders = job.tables.colliders.iter().zip(0..);
    colliders.filter(|(record, _)| record.flags & (flags | Collider::TEMPLATE) == flags).map(|pair| pair.1).collect()
}

/// A round point near the middle of the colliders or, if there are none, of the volumes.
pub(super) fn origin(job: &Job) -> [f64; 3] {
    let colliders = placed(job, 0).into_iter().map(|collider| collider_bounds(job, collider, [0.0; 3]));
    let mut boxes: Vec<Bounds> = colliders.filter(|bounds| *bounds != Bounds::EMPTY).collect();
    if boxes.is_empty() {
        boxes.extend(job.config.volumes.iter().map(|volume| shape(volume).bounds([0.0; 3])));
    }
    let ends = |axis: usize| boxes.iter().flat_map(|bounds| [bounds.min[axis], bounds.max[axis]]).collect();
    // Adding zero turns a negative zero into a plain one.
    [0, 1, 2].map(|axis| (middle(ends(axis)) / ORIGIN_STEP).round() * ORIGIN_STEP + 0.0)
}

/// Halfway between the outermost of some boxes' ends, unless a stray object or corner puts that far from their median.
fn middle(mut ends: Vec<f32>) -> f64 {
    ends.sort_unstable_by(f32::total_cmp);
    let (Some(&least), Some(&most)) = (ends.first(), ends.last()) else { return 0.0 };
    // Any point between the two middle ends is a median, and a stray is most often the farther from zero.
    let median = f64::from(0f32.max(ends[ends.len() / 2 - 1]).min(ends[ends.len() / 2]));
    let halfway = (f64::from(least) + f64::from(most)) / 2.0;
    if (halfway - median).abs() <= MAX_ORIGIN_DRIFT { halfway } else { median }
}

/// Fills in the level's record and its volumes. Gives the boxes of all that an overlay or a volume may answer for.
pub(super) fn bake(job: &mut Job, origin: [f64; 3]) -> Vec<Bounds> {
    let up = job.config.world.up;
    for written in &job.config.volumes {
        let replaced: Vec<u32> = written.replaces.iter().flatten().map(|&surface| surface as u32).collect();
        let volume = Volume {
            shape: shape(written),
            surface: written.surface as u32,
            selective: u32::from(written.replaces.is_some()),
            replaces: Span::push(&mut job.tables.lists, &replaced),
            line: job.line(written.span),
        };
        job.tables.volumes.push(volume);
    }
    let mut covered: Vec<Bounds> = job.tables.volumes.iter().map(|volume| volume.shape.bounds(origin)).collect();
    let volumes = BvhBuf::build(&covered).append(&mut job.tables.nodes, |item| item);

    let (colliders, mut boxes) = (placed(job, Collider::OVERLAY), Vec::new());
    for &collider in &colliders {
        let mut reach = [0.0; 3];
        reach[up] = job.tables.colliders[collider as usize].overlay;
        let whole = collider_bounds(job, collider, origin).grown(reach);
        if covered.len() + triangles(job, collider).len() > MAX_OVERLAY_BOXES {
            covered.push(whole);
        } else {
            covered.extend(triangle_boxes(job, collider, origin).map(|bounds| bounds.grown(reach)));
        }
        boxes.push(whole);
    }
    let overlays = BvhBuf::build(&boxes).append(&mut job.tables.nodes, |item| colliders[item as usize]);

    let (cover, bits) = Cover::of(&covered, up);
    job.tables.cover = bits;
    job.tables.level = vec![Level { overlays, volumes, cover, search_radius: search_radius(job) }];
    covered
}

fn shape(volume: &config::Volume) -> Shape {
    match volume.shape {
        config::Shape::Box { size, rotation } => Shape::cuboid(volume.center, size, rotation),
        config::Shape::Sphere { radius } => Shape::sphere(volume.center, radius),
    }
}

/// The box of each of a collider's triangles, relative to `origin`, with room for the runtime's rounding.
fn triangle_boxes(job: &Job, collider: u32, origin: [f64; 3]) -> impl Iterator<Item = Bounds> {
    let transform = pose(job, collider).to_affine();
    let own = mesh(job, collider).map_or(Bounds::EMPTY, |mesh| mesh.bvh.bounds);
    let farthest = Vec3::from(own.min).abs().max(Vec3::from(own.max).abs()).as_dvec3();
    let slack = (transform.matrix3.abs() * farthest).max_element() * 1e-6;
    triangles(job, collider).iter().map(move |corners| {
        let place = |corner: [f32; 3]| transform.transform_point3(Vec3::from(corner).as_dvec3()) - DVec3::from(origin);
        let [a, b, c] = corners.map(place);
        Bounds::around((a.min(b).min(c) - slack).into(), (a.max(b).max(c) + slack).into())
    })
}

/// Half the tolerance, unless that is out of all proportion to the level's triangles.
fn search_radius(job: &Job) -> f32 {
    let wanted = job.config.world.tolerance / 2.0;
    let radius = match typical_edge(job) {
        Some(edge) => wanted.clamp(edge / 64.0, edge / 4.0) as f32,
        None if wanted > 0.0 => wanted as f32,
        None => Level::EMPTY.search_radius,
    };
    // Its later rounds must stay short of the distances at which rounding decides, where only one walk gives the answer.
    radius.min(1024.0)
}

/// The median length in the world of a triangle's edge, from an even sample of the colliders and of their triangles.
fn typical_edge(job: &Job) -> Option<f64> {
    const COLLIDERS: usize = 1024;
    const TRIANGLES: usize = 64;
    let count = job.tables.colliders.len();
    // Each length, and how many edges it stands for.
    let mut edges: Vec<(f64, usize)> = Vec::new();
    for collider in (0..count as u32).step_by(count.div_ceil(COLLIDERS).max(1)) {
        let (all, matrix) = (triangles(job, collider), pose(job, collider).to_affine().matrix3);
        let step = all.len().div_ceil(TRIANGLES).max(1);
        for corners in all.iter().step_by(step) {
            let [a, b, c] = corners.map(|corner| matrix * Vec3::from(corner).as_dvec3());
            edges.extend([a.distance(b), b.distance(c), c.distance(a)].map(|length| (length, step)));
        }
    }
    edges.retain(|(length, _)| (1e-20..1e20).contains(length));
    edges.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (half, mut passed) = (edges.iter().map(|edge| edge.1).sum::<usize>() / 2, 0);
    edges.into_iter().find_map(|(length, weight)| {
        passed += weight;
        (passed > half).then_some(length)
    })
}
