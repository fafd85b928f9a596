//! The trees of one terrain, which all its tiles share.

use underfoot_format::bvh::{Bounds, Bvh, BvhBuf};
use underfoot_format::slot::{Layer, Slot};
use underfoot_format::terrain::Trunk;

use super::bindings::Bindings;
use super::inputs::Inputs;
use super::job::Job;
use crate::{Diagnostic, Placement, config};

/// The most trees in a pack. Any number of kinds may name one list, so small files could claim any number.
const MAX_TREES: u64 = 1 << 26;

pub(super) fn bake(
    job: &mut Job,
    inputs: &mut Inputs,
    bindings: &mut Bindings,
    terrain: &config::Terrain,
    origin: [f64; 3],
) -> Bvh {
    let paths: Vec<_> = terrain.trees.iter().map(|kind| kind.placements.clone()).collect();
    let lists = inputs.placements.load(job, &mut inputs.dependencies, &paths);
    paths.iter().for_each(|path| inputs.placements.release(&job.config.sources, path));
    let first = job.tables.trunks.len();
    let count = first as u64 + lists.iter().flatten().map(|list| list.len() as u64).sum::<u64>();
    if count > MAX_TREES {
        let message = format!("this terrain brings the pack to {count} trees, and the limit is {MAX_TREES}");
        job.report(terrain.name.span, Diagnostic::error(message));
        return Bvh::EMPTY;
    }
    for (kind, list) in terrain.trees.iter().zip(lists) {
        let layer = bindings.layer(job, Layer::TREE, &kind.binding, kind.span);
        job.tables.layers.push(layer);
        let slot = job.tables.push_slot(Slot { layer: job.tables.layers.len() as u32 - 1, ..Slot::NOTHING });
        let trunk = |tree: &Placement| Trunk {
            foot: [0, 1, 2].map(|axis| (tree.position[axis] - origin[axis]) as f32),
            radius: (kind.radius * tree.scale) as f32,
            height: (kind.height * tree.scale) as f32,
            slot,
        };
        let list = list.as_ref().map_or(&[][..], |list| list);
        match list.iter().map(trunk).position(|trunk| !(trunk.radius + trunk.height).is_finite()) {
            None => job.tables.trunks.extend(list.iter().map(trunk)),
            Some(at) => {
                let message = format!("`{}`: the size of tree {at} is not finite", kind.placements.value);
                job.report(kind.placements.span, Diagnostic::error(message));
            }
        }
    }
    let boxes: Vec<Bounds> = job.tables.trunks[first..].iter().map(|trunk| trunk.bounds(job.config.world.up)).collect();
    BvhBuf::build(&boxes).append(&mut job.tables.nodes, |item| first as u32 + item)
}
