//! Builds the BVHs of a version 1 pack anew, in today's layout of nodes.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};

use crate::NONE;
use crate::bvh::{Bounds, Bvh, BvhTables, ITEM};
use crate::container::{Container, Fault, Replacement};
use crate::index;
use crate::occupancy::Occupancy;
use crate::rules::Settings;
use crate::tables::{Level, Span, Tables, cast};

const LEVEL: [u8; 4] = *b"LEVL";
const TARGETS: [u8; 4] = *b"TARG";

/// Its boxes were on one grid for the whole BVH, whose zero was the middle of its bounds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct NodeV1 {
    /// For each axis and child, the low end and the negated high end.
    spans: [[[i16; 2]; 8]; 3],
    children: [u32; 8],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LevelV1 {
    /// Over the overlay colliders, each grown by its distance.
    overlays: Bvh,
    volumes: Bvh,
    occupancy: Occupancy,
    search_radius: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct TargetsV1 {
    bvh: Bvh,
    members: Span,
}

/// Empties the sections whose records had other sizes, so that the rest can be read as today's tables.
pub(super) fn set_aside() -> [Replacement; 2] {
    [LEVEL, TARGETS].map(|id| Replacement::new::<u8>(id, &[]))
}

/// The sections that hold nodes or roots. `old` is the pack's tables, less those that were [set aside](set_aside).
pub(super) fn rebuild(container: &Container, old: Tables, settings: &Settings) -> Result<Vec<Replacement>, Fault> {
    let old_level: Option<&LevelV1> = cast(container.section(LEVEL), "level")?.first();
    let old_sets: &[TargetsV1] = cast(container.section(TARGETS), "targets")?;
    let triangles: u64 = old.meshes.iter().map(|mesh| u64::from(mesh.count)).sum();
    let members: u64 = old_sets.iter().map(|set| u64::from(set.members.len)).sum();
    if (settings.geometry && triangles > old.triangles.len() as u64) || members > old.lists.len() as u64 {
        return Err(Fault::Damaged("its meshes or its sets overlap".into()));
    }
    let up = usize::from(settings.up);
    let mut rebuilder =
        Rebuilder { old: bytemuck::cast_slice(old.nodes), unread: old.nodes.len(), up, new: BvhTables::default() };

    let mut meshes = old.meshes.to_vec();
    for (mesh, fineness) in meshes.iter_mut().zip(index::fineness_of(old.meshes, old.triangles)) {
        let built = index::of_mesh(mesh.triangles(old.triangles), fineness);
        index::attach(mesh, built, &mut rebuilder.new.nodes);
    }
    let mut level = old_level.map_or(Level::EMPTY, |old| Level {
        volumes: rebuilder.with_same_boxes(&old.volumes),
        occupancy: old.occupancy,
        cover_heights: [f32::MIN, f32::MAX],
        search_radius: old.search_radius,
        ..Level::EMPTY
    });
    // The tiles of a terrain share their trees.
    let mut by_root = BTreeMap::new();
    let mut terrains = old.terrains.to_vec();
    for terrain in &mut terrains {
        terrain.trees = *by_root.entry(terrain.trees.root).or_insert_with(|| rebuilder.with_same_boxes(&terrain.trees));
    }
    let mut bvhs = rebuilder.new;
    let proxy_sets = old_sets.iter().skip(1).map(|set| set.members);
    let tables = Tables { meshes: &meshes, ..old };
    let sets = index::build_sets(tables, container.origin(), up, settings.geometry, proxy_sets, &mut bvhs);
    sets.describe(&mut level);
    Ok(vec![
        Replacement::new(LEVEL, &[level]),
        Replacement::new(TARGETS, &sets.targets),
        Replacement::new(*b"SHEA", &sets.sheared),
        Replacement::new(*b"MESH", &meshes),
        Replacement::new(*b"BVHN", &bvhs.nodes),
        Replacement::new(*b"GRID", &bvhs.grids),
        Replacement::new(*b"TERR", &terrains),
    ])
}

struct Rebuilder<'a> {
    old: &'a [NodeV1],
    /// A sound pack has each node once; the count stops a damaged one that shares them.
    unread: usize,
    up: usize,
    new: BvhTables,
}

impl Rebuilder<'_> {
    fn with_same_boxes(&mut self, bvh: &Bvh) -> Bvh {
        // Version 1 had this in the word that now names an entry grid.
        let cells_to_a_unit = f64::from(f32::from_bits(bvh.grid));
        let at = |axis: usize, cell: f64| {
            f64::from(bvh.bounds.min[axis] * 0.5 + bvh.bounds.max[axis] * 0.5) + cell / cells_to_a_unit
        };
        let mut items = Vec::new();
        let mut waiting = vec![bvh.root];
        while let Some(index) = waiting.pop() {
            if self.unread == 0 {
                break;
            }
            let Some(node) = self.old.get(index as usize) else { continue };
            self.unread -= 1;
            for (lane, &child) in node.children.iter().enumerate().filter(|&(_, &child)| child != NONE) {
                if child & ITEM == 0 {
                    waiting.push(child);
                } else {
                    let end = |end: usize, sign: f64| {
                        [0, 1, 2].map(|axis| at(axis, f64::from(node.spans[axis][lane][end]) * sign))
                    };
                    items.push((child & !ITEM, Bounds::around(end(0, 1.0), end(1, -1.0))));
                }
            }
        }
        let (items, boxes): (Vec<u32>, Vec<Bounds>) = items.into_iter().unzip();
        self.new.push_boxes(&boxes, self.up, |index| items[index as usize])
    }
}
