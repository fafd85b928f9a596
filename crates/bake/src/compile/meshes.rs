//! Bakes a scene's meshes: their triangles and trees of boxes, and what each triangle is made of.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use underfoot_format::bvh::{Bounds, Bvh, BvhBuf};
use underfoot_format::collider::{Mesh, Triangle, turn};
use underfoot_format::slot::{Code, Slot};
use underfoot_format::tables::{Tables, TablesBuf};
use underfoot_format::texel::{Detail, TexelTriangle};
use underfoot_format::{MAX_TRIANGLES, NONE};

use super::bindings::{Bindings, Home};
use super::finishes::{Finishes, Look};
use super::inputs::Inputs;
use super::job::Job;
use crate::Diagnostic;
use crate::scene::{self, Primitive, Scene, Vertices, label};

/// About how many triangles are worked on in parallel before they are appended.
const GROUP: usize = 1 << 20;

/// A mesh of the scene that a collider uses.
pub(super) struct Wanted {
    pub mesh: usize,
    /// Whether its materials answer for any of those colliders, as they do not for a proxy or a tagged one.
    pub answers: bool,
}

/// For each of a scene's materials, its look if it is in use.
type Looks<'a> = [Option<Arc<Look<'a>>>];

/// The part of a mesh's baking that needs no change to the tables.
struct Prepared {
    bounds: Bounds,
    tree: Option<BvhBuf>,
    /// For each triangle of each primitive with a mask or an atlas, the layer and region that it collapses to.
    collapsed: Vec<Vec<Option<[u32; 2]>>>,
}

/// Appends the wanted meshes, in order, and gives the index in the pack of the first.
pub(super) fn bake<'a>(
    job: &mut Job<'a>,
    inputs: &mut Inputs,
    bindings: &mut Bindings,
    finishes: &mut Finishes<'a>,
    (scene, home): (&Scene, &Home),
    wanted: &[Wanted],
) -> Result<u32, String> {
    let meshes: Vec<&scene::Mesh> = wanted.iter().map(|wanted| &scene.meshes[wanted.mesh]).collect();
    let total = reserve(job, &meshes)?;
    let mut in_use = vec![false; scene.materials.len()];
    meshes.iter().flat_map(|mesh| primitives(mesh)).filter_map(|one| one.material).for_each(|at| in_use[at] = true);
    let look = |(material, in_use): (&scene::Material, bool)| {
        if !in_use {
            finishes.pass_over(job, bindings, home, material);
        }
        in_use.then(|| finishes.look(job, inputs, bindings, home, material))
    };
    let looks: Vec<_> = scene.materials.iter().zip(in_use).map(look).collect();
    check_sets(job, finishes, (scene, home), wanted, &looks);

    let first = job.tables.meshes.len() as u32;
    let (mut rest, mut done) = (&meshes[..], 0);
    while !rest.is_empty() {
        job.progress("baking meshes", done, total);
        let start = done;
        // At least two, so that a level of a few huge meshes still builds their trees side by side.
        let takes = |(at, mesh): &(usize, &&scene::Mesh)| {
            let room = done - start < GROUP || *at < 2;
            done += if room { mesh.triangle_count() } else { 0 };
            room
        };
        let group;
        (group, rest) = rest.split_at(rest.iter().enumerate().take_while(takes).count());
        let (tables, geometry) = (job.tables.view(), job.geometry);
        let prepared: Vec<_> = group.par_iter().map(|mesh| prepare(&tables, geometry, mesh, &looks)).collect();
        group.iter().zip(prepared).for_each(|(mesh, prepared)| append(job, bindings, mesh, &looks, prepared));
    }
    job.progress("baking meshes", total, total);
    Ok(first)
}

fn primitives(mesh: &scene::Mesh) -> impl Iterator<Item = &Primitive> {
    mesh.primitives.iter().filter(|primitive| !primitive.triangles.is_empty())
}

fn look_of<'l, 'a>(looks: &'l Looks<'a>, primitive: &Primitive) -> Option<&'l Look<'a>> {
    looks[primitive.material?].as_deref()
}

/// The look of a primitive whose mask or atlas can be read.
fn finished<'l, 'a>(looks: &'l Looks<'a>, primitive: &Primitive) -> Option<&'l Look<'a>> {
    look_of(looks, primitive).filter(|look| look.finish.is_some() && look.lacks(&primitive.vertices).is_none())
}

fn triangles_so_far(tables: &TablesBuf) -> u32 {
    tables.meshes.last().map_or(0, |last| last.first + last.count)
}

/// Makes room for the meshes' triangles, and gives their number. Meshes that share their data can claim any number.
fn reserve(job: &mut Job, meshes: &[&scene::Mesh]) -> Result<usize, String> {
    let count: u64 = meshes.iter().map(|mesh| mesh.triangle_count() as u64).sum();
    let all = count + u64::from(triangles_so_far(&job.tables));
    if all > MAX_TRIANGLES as u64 {
        return Err(format!("it brings the pack to {all} triangles, and the limit is {MAX_TRIANGLES}"));
    }
    let stored = if job.geometry { count as usize } else { 0 };
    job.tables.triangles.try_reserve(stored).map_err(|_| format!("there is not enough memory for {all} triangles"))?;
    Ok(count as usize)
}

/// Reports, once for each material, a set that its mask or atlas needs and a mesh lacks. Notes painted vertex colours.
fn check_sets(
    job: &mut Job,
    finishes: &mut Finishes,
    (scene, home): (&Scene, &Home),
    wanted: &[Wanted],
    looks: &Looks,
) {
    let mut reported = FxHashSet::default();
    for wanted in wanted.iter().filter(|wanted| wanted.answers) {
        let mesh = &scene.meshes[wanted.mesh];
        for primitive in primitives(mesh) {
            let Some((look, at)) = look_of(looks, primitive).zip(primitive.material) else { continue };
            if let Some((span, needer, what)) = look.lacks(&primitive.vertices).filter(|_| reported.insert(at)) {
                let (mesh, material) =
                    (label("mesh", wanted.mesh, &mesh.name), label("material", at, &scene.materials[at].name));
                let message =
                    format!("this {needer} needs {what}, which {mesh} in `{}` lacks for {material}", home.name);
                job.report(span, Diagnostic::error(message));
            }
            let Some(mask) = look.mask.as_ref().filter(|mask| !mask.channels.is_empty()) else { continue };
            let Some(colors) = primitive.vertices.color_set(mask.written.color_set as usize) else { continue };
            let white = finishes.masks.white[mask.index as usize].get_or_insert([true; 4]);
            for channel in mask.channels.iter().map(|channel| channel.value) {
                let is_white = |corner: &u32| colors.rgba[*corner as usize][channel] >= 1.0;
                white[channel] = white[channel] && primitive.triangles.as_flattened().iter().all(is_white);
            }
        }
    }
}

fn positions(vertices: &Vertices, corners: [u32; 3]) -> Triangle {
    corners.map(|corner| vertices.positions[corner as usize])
}

/// A triangle's corners in the order that they are stored.
fn turned(vertices: &Vertices, corners: [u32; 3]) -> [u32; 3] {
    turn(&positions(vertices, corners)).map(|at| corners[at])
}

fn prepare(tables: &Tables, geometry: bool, mesh: &scene::Mesh, looks: &Looks) -> Prepared {
    let boxes = || {
        primitives(mesh)
            .flat_map(|one| one.triangles.iter().map(|&corners| Bounds::of(&positions(&one.vertices, corners))))
    };
    let collapse = |primitive: &Primitive| {
        let look = finished(looks, primitive)?;
        let collapse = |&corners: &[u32; 3]| look.collapse(tables, &look.read(&primitive.vertices, corners));
        let slots = primitive.triangles.par_iter().with_min_len(4096).map(collapse);
        Some(slots.map(|slot| slot.map(|slot| [slot.layer, slot.region])).collect())
    };
    let (tree, collapsed) = rayon::join(
        || geometry.then(|| BvhBuf::build(&boxes().collect::<Vec<_>>())),
        || primitives(mesh).filter_map(collapse).collect(),
    );
    Prepared { bounds: boxes().fold(Bounds::EMPTY, |all, one| all.join(&one)), tree, collapsed }
}

fn append(job: &mut Job, bindings: &mut Bindings, mesh: &scene::Mesh, looks: &Looks, prepared: Prepared) {
    let first = triangles_so_far(&job.tables);
    let mut collapsed = prepared.collapsed.into_iter();
    let mut codes: Vec<Code> = Vec::with_capacity(mesh.triangle_count());
    for primitive in primitives(mesh) {
        let (vertices, triangles) = (&*primitive.vertices, primitive.triangles.iter());
        if job.geometry {
            job.tables
                .triangles
                .extend(triangles.clone().map(|&corners| positions(vertices, turned(vertices, corners))));
        }
        let Some(look) = finished(looks, primitive) else {
            let code = look_of(looks, primitive).map_or(Code::NOTHING, |look| Code::new(Code::SLOT, look.slot));
            codes.extend(triangles.map(|_| code));
            continue;
        };
        codes.extend(triangles.zip(collapsed.next().unwrap_or_default()).map(
            |(&corners, collapsed)| match collapsed {
                Some([layer, region]) => Code::new(
                    Code::SLOT,
                    bindings.slot(job, Slot { tag: NONE, layer, region, material: look.material }),
                ),
                None => push_texel_triangle(&mut job.tables, look, vertices, turned(vertices, corners)),
            },
        ));
    }
    let sole = codes.first().filter(|&sole| sole.kind() == Code::SLOT && codes.iter().all(|code| code == sole));
    let record = Mesh {
        bvh: match prepared.tree {
            Some(tree) => tree.append(&mut job.tables.nodes, |item| first + item),
            None => Bvh { bounds: prepared.bounds, ..Bvh::EMPTY },
        },
        first,
        count: codes.len() as u32,
        slot: sole.map_or(NONE, |code| code.index()),
        reserved: [0; 5],
    };
    job.tables.meshes.push(record);
    job.tables.push_ranges(first, codes);
}

fn push_texel_triangle(tables: &mut TablesBuf, look: &Look, vertices: &Vertices, corners: [u32; 3]) -> Code {
    let reading = look.read(vertices, corners);
    let mut finish = look.finish.unwrap_or(NONE);
    if look.detailed {
        tables.details.push(Detail { finish, atlas_uvs: reading.atlas_uvs, colors: reading.colors });
        finish = (tables.details.len() as u32 - 1) | TexelTriangle::DETAILED;
    }
    tables.texel_triangles.push(TexelTriangle { corners: positions(vertices, corners), uvs: reading.uvs, finish });
    Code::new(Code::TEXEL, tables.texel_triangles.len() as u32 - 1)
}
