//! The BVHs of sets of colliders.
//!
//! A set's BVH is flat: its items are the triangles of its colliders where they stand, so that a query never changes space on
//! its way down. Terrains, and meshes past a budget, are whole items of a second BVH, from which queries go on into their own.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};

use super::pieces::{self, Placed};
use super::placed_bounds;
use crate::NONE;
use crate::bvh::{Bounds, Bvh, BvhBuf, BvhTables};
use crate::collider::{Collider, Mesh, Targets};
use crate::sorting::sort_by_key;
use crate::tables::{Level, Span, Tables};

/// The triangles that flattening may add beyond one placement of each mesh. Each takes up to 38 bytes.
const REPEATED_TRIANGLES: u64 = 1 << 20;
/// The most triangles in one flat BVH, which bounds the time and memory of a huge bake.
const MOST_TRIANGLES: u64 = 1 << 24;
/// A proxy with no more targets than this is quick enough without flattening.
const FEW_TARGETS: usize = 8;
/// A sheared mesh with no more triangles than this is quick enough if a search measures them all.
const FEW_TRIANGLES: u32 = 16;

/// A pack's sets: that of its solid colliders, one for each list of proxies' targets, those of its overlays and its media,
/// and one for each collider whose shear defeats its mesh's own BVH.
pub struct Sets {
    /// Their records.
    pub targets: Vec<Targets>,
    /// The colliders that have a set of their own, ascending. Those sets are the last.
    pub sheared: Vec<u32>,
    overlays: RoleSet,
    media: RoleSet,
}

/// The colliders of one role.
struct RoleSet {
    /// [`NONE`] if there are none.
    set: u32,
    /// The farthest that any reaches along `up`.
    reach: f32,
}

impl Sets {
    /// Says in a level where they are.
    pub fn describe(&self, level: &mut Level) {
        level.overlays = self.overlays.set;
        level.overlay_reach = self.overlays.reach;
        level.media.meshes = self.media.set;
        level.media.reach = self.media.reach;
    }
}

/// Builds the sets of a pack with this origin and up axis. `proxy_sets` are in the lists. Without `geometry`, a set has its
/// bounds and no more.
pub fn build_sets(
    tables: Tables,
    origin: [f64; 3],
    up: usize,
    geometry: bool,
    proxy_sets: impl Iterator<Item = Span>,
    out: &mut BvhTables,
) -> Sets {
    let mut builder = Builder { tables, origin, up, geometry, repeats_left: REPEATED_TRIANGLES, out };
    let colliders_where = |test: &dyn Fn(u32, &Collider) -> bool| -> Vec<u32> {
        (0..).zip(tables.colliders).filter(|(index, record)| test(*index, record)).map(|(index, _)| index).collect()
    };

    let solid = colliders_where(&|_, record| record.is_solid());
    let of_solid = builder.flat_set(&solid, true);
    let mut targets = vec![of_solid];
    for members in proxy_sets {
        let set = match members.of(tables.lists) {
            colliders if colliders == solid => of_solid,
            colliders if colliders.len() > FEW_TARGETS => builder.flat_set(colliders, false),
            colliders => builder.set(colliders, &[]),
        };
        targets.push(Targets { members, ..set });
    }

    let [overlays, media] = [Collider::OVERLAY, Collider::MEDIUM].map(|role| {
        // Templates count, since their instances may join the set.
        let reaches = tables.colliders.iter().filter(|record| record.flags & role != 0).map(|record| record.reach);
        let Some(reach) = reaches.reduce(f32::max) else { return RoleSet { set: NONE, reach: 0.0 } };
        targets.push(builder.flat_set(&colliders_where(&|_, record| record.is_placed_as(role)), true));
        RoleSet { set: targets.len() as u32 - 1, reach }
    });

    let needs_own_set = |index: u32, record: &Collider| {
        let is_large = tables.mesh(record.shape).is_some_and(|mesh| mesh.count > FEW_TRIANGLES);
        geometry && is_large && tables.pose(index).is_badly_sheared()
    };
    let mut sheared = Vec::new();
    for collider in colliders_where(&needs_own_set) {
        let flattened = builder.choose(&[collider], false);
        if !flattened.is_empty() {
            targets.push(builder.set(&[collider], &flattened));
            sheared.push(collider);
        }
    }
    Sets { targets, sheared, overlays, media }
}

struct Builder<'a> {
    tables: Tables<'a>,
    origin: [f64; 3],
    up: usize,
    geometry: bool,
    repeats_left: u64,
    out: &'a mut BvhTables,
}

impl<'a> Builder<'a> {
    /// A set with as many meshes flattened as the budget allows.
    fn flat_set(&mut self, colliders: &[u32], first_is_free: bool) -> Targets {
        let flattened = self.choose(colliders, first_is_free);
        self.set(colliders, &flattened)
    }

    /// `flattened` has the indices of meshes, ascending.
    fn set(&mut self, colliders: &[u32], flattened: &[u32]) -> Targets {
        let is_flat = |collider: &u32| {
            self.geometry && self.mesh_of(*collider).is_some_and(|(index, _)| flattened.binary_search(&index).is_ok())
        };
        let (flat, whole): (Vec<u32>, Vec<u32>) = colliders.iter().partition(|collider| is_flat(collider));
        Targets { triangles: self.of_triangles(&flat), members: Span::default(), wholes: self.of_wholes(&whole) }
    }

    fn of_wholes(&mut self, colliders: &[u32]) -> Bvh {
        let with_bounds = colliders.iter().filter_map(|&collider| Some((collider, self.whole_bounds(collider)?)));
        let (colliders, boxes): (Vec<u32>, Vec<Bounds>) = with_bounds.unzip();
        if !self.geometry {
            return Bvh { bounds: boxes.iter().fold(Bounds::EMPTY, |all, one| all.join(one)), ..Bvh::EMPTY };
        }
        // It has no entry grid, by which a query could enter one collider several times.
        BvhBuf::build(&boxes).append(&mut self.out.nodes, |item| colliders[item as usize])
    }

    fn of_triangles(&mut self, colliders: &[u32]) -> Bvh {
        let to_pack = DAffine3::from_translation(-DVec3::from(self.origin));
        let tables = self.tables;
        let mesh_of = |collider: u32| tables.mesh(tables.colliders[collider as usize].shape);
        let place = |&collider: &u32| {
            let triangles = mesh_of(collider).map_or(&[][..], |mesh| mesh.triangles(tables.triangles));
            Placed::new(triangles, to_pack * tables.pose(collider).to_affine())
        };
        let placed: Vec<Placed> = colliders.iter().map(place).collect();
        let mut boxes = Vec::new();
        // For each box: its index among the placed meshes, and its triangle's number in that mesh.
        let mut sources: Vec<[u32; 2]> = Vec::new();
        for ((at, mesh), fineness) in (0..).zip(&placed).zip(pieces::share_out(colliders.iter().map(place))) {
            mesh.cut(fineness, |bounds, triangle| {
                boxes.push(bounds);
                sources.push([at, triangle]);
            });
        }
        let clip = |index: u32, region: &Bounds| {
            let [at, triangle] = sources[index as usize];
            placed[at as usize].clip(triangle, region)
        };
        let item = |index: u32| {
            let [at, triangle] = sources[index as usize];
            let collider = colliders[at as usize];
            (mesh_of(collider).map_or(0, |mesh| mesh.first) + triangle, collider)
        };
        self.out.push_shapes(&boxes, self.up, clip, item)
    }

    /// The meshes to flatten, ascending. All the placements of one go together, and those with the fewest triangles first.
    fn choose(&mut self, colliders: &[u32], first_is_free: bool) -> Vec<u32> {
        let mut placements: BTreeMap<u32, u64> = BTreeMap::new();
        for (index, _) in colliders.iter().filter_map(|&collider| self.mesh_of(collider)) {
            *placements.entry(index).or_default() += 1;
        }
        let triangles = |index: u32| self.tables.meshes[index as usize].triangles(self.tables.triangles).len() as u64;
        let mut meshes: Vec<_> =
            placements.into_iter().map(|(index, count)| (triangles(index) * count, triangles(index), index)).collect();
        sort_by_key(&mut meshes, |&mesh| mesh);
        let mut chosen = Vec::new();
        let mut room = MOST_TRIANGLES;
        for (all, of_one, index) in meshes {
            let repeats = if first_is_free { all - of_one } else { all };
            if repeats <= self.repeats_left && all <= room {
                self.repeats_left -= repeats;
                room -= all;
                chosen.push(index);
            }
        }
        chosen.sort_unstable();
        chosen
    }

    fn mesh_of(&self, collider: u32) -> Option<(u32, &'a Mesh)> {
        let shape = self.tables.colliders.get(collider as usize)?.shape;
        Some((shape.index(), self.tables.mesh(shape)?))
    }

    /// A plain collider has none.
    fn whole_bounds(&self, collider: u32) -> Option<Bounds> {
        match self.mesh_of(collider) {
            Some((_, mesh)) => Some(placed_bounds(mesh, &self.tables.pose(collider), self.origin)),
            None => Some(
                self.tables.terrain(self.tables.colliders.get(collider as usize)?.shape)?.bounds(self.up, self.origin),
            ),
        }
    }
}
