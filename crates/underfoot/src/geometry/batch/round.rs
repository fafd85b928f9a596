//! One round of a search: everything that each query meets within its range, measured.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8, u32x8};
use underfoot_format::NONE;
use underfoot_format::bvh::{Bvh, EntryGrid, ITEM, set_bits};
use underfoot_format::slot::Code;

use super::Scopes;
use super::candidates::Candidates;
use super::walk::{AHEAD, Rows, Walk};
use crate::geometry::cast::Filter;
use crate::geometry::measure::Measured;
use crate::geometry::pairs::{Carrier, Eight, triangles_at};
use crate::geometry::probe::{Probe, Probes};
use crate::geometry::query::{Kind, Query, Scope};
use crate::geometry::vicinity::Vicinity;
use crate::geometry::{Geometry, LocalPoint};
use crate::prefetch::{prefetch, warm};
use crate::simd::{CHUNK, Lanes, List, PerHit};

/// A hit, and a collider that it may meet.
pub(super) type Pair = [u32; 2];

/// Measures pairs of a hit and a terrain, whatever the round's range.
type OnTerrains<'a> = &'a dyn Fn(&[Pair], &mut [Measured<f32>]);

/// A chunk's queries.
pub(super) struct Queries<'a> {
    pub level: Level,
    pub geometry: &'a Geometry,
    /// By hit.
    pub queries: &'a PerHit<Query>,
    pub scopes: Scopes<'a>,
    /// By hit, if any skips a collider.
    pub skips: Option<&'a PerHit<Filter>>,
    pub on_terrains: OnTerrains<'a>,
}

impl Queries<'_> {
    #[inline(always)]
    fn passes_by(&self, hit: u32, collider: u32) -> bool {
        self.skips.is_some_and(|filters| self.geometry.is_skipped(filters[hit].skip, collider))
    }
}

/// Pairs that wait until there are enough of them.
#[derive(Zeroable)]
struct Waiting {
    pairs: [Pair; CHUNK],
    len: usize,
}

impl Waiting {
    /// Gives whether it is full.
    #[inline(always)]
    fn push(&mut self, hit: u32, collider: u32) -> bool {
        self.pairs[self.len % CHUNK] = [hit, collider];
        self.len += 1;
        self.len == CHUNK
    }
}

#[derive(Zeroable)]
pub(super) struct Round {
    /// The hits whose scopes are sets, if not all are.
    in_sets: List,
    pub sets: Descent,
    wholes: Wholes,
}

/// A walk, and its probes.
#[derive(Zeroable)]
pub(super) struct Descent {
    pub walk: Walk,
    probes: Probes,
}

/// What is not in a flat BVH: terrains, and meshes with a BVH of their own.
#[derive(Zeroable)]
struct Wholes {
    terrains: Waiting,
    of_terrains: PerHit<Measured<f32>>,
    /// By hit: the terrain that it was last measured on in this search, which later rounds need not measure again.
    last_terrains: PerHit<u32>,
    last_measured: PerHit<Measured<f32>>,
    meshes: Waiting,
    shapes: PerHit<Code>,
    descent: Descent,
    candidates: Candidates,
}

impl Round {
    pub fn candidates(&mut self) -> &mut Candidates {
        &mut self.wholes.candidates
    }

    /// Forgets what the last search knew of a hit.
    #[inline(always)]
    pub fn reset(&mut self, hit: u32) {
        self.wholes.candidates.unsure[hit] = false;
        self.wholes.last_terrains[hit] = NONE;
    }

    /// Makes the candidates all that the `open` hits meet. `P` is what goes down the BVHs of sets.
    pub fn run<K: Kind, P: Probe>(&mut self, all: &Queries, open: &mut List) {
        let Self { in_sets, sets, wholes } = self;
        let geometry = all.geometry;
        wholes.candidates.clear();
        let (in_sets, sole_set) = match all.scopes {
            Scopes::Set(set) => (open, Some(set)),
            Scopes::Each(scopes) => {
                in_sets.fill(open.hits().iter().copied(), |hit| match scopes[hit] {
                    Scope::Set(_) => true,
                    Scope::Collider(collider) => {
                        wholes.add::<K>(all, hit, collider);
                        false
                    }
                });
                let first = in_sets.hits().first().map(|&hit| scopes[hit]);
                let is_sole = in_sets.hits().iter().all(|&hit| Some(scopes[hit]) == first);
                (in_sets, if let (true, Some(Scope::Set(set))) = (is_sole, first) { Some(set) } else { None })
            }
        };
        let tables = geometry.tables();
        let set_of = |hit: u32| if let Scope::Set(set) = all.scopes.of(hit) { set } else { NONE };

        let sole = sole_set.map(|set| &tables.set(set).triangles);
        if sets.start::<K, P>(all, in_sets, sole, |hit| tables.set(set_of(hit)).triangles.root) {
            sets.run::<P, true>(all, |hit| wholes.candidates.unsure[hit] = true);
            let first = wholes.candidates.len();
            measure_triangles::<K>(all, &mut sets.walk.items, &mut wholes.candidates);
            if geometry.has_moves() || all.skips.is_some() {
                let is_met = |hit, collider| geometry.is_as_baked(collider) && !all.passes_by(hit, collider);
                wholes.candidates.retain_from(first, is_met);
            }
        }
        let sole = sole_set.map(|set| &tables.set(set).wholes);
        if sets.start::<K, P>(all, in_sets, sole, |hit| tables.set(set_of(hit)).wholes.root) {
            sets.run::<P, false>(all, |hit| wholes.candidates.unsure[hit] = true);
            let items = &sets.walk.items;
            for (&hit, &item) in items.queries[..items.len].iter().zip(&items.children) {
                if geometry.is_as_baked(item & !ITEM) {
                    wholes.add::<K>(all, hit, item & !ITEM);
                }
            }
        }
        if let Some(root) = geometry.dynamic.root()
            && sets.start::<K, P>(all, in_sets, None, |_| root)
        {
            sets.walk.run_dynamic(&geometry.dynamic, P::of(&mut sets.probes));
            sets.walk.take_overflowed(|hit| wholes.candidates.unsure[hit] = true);
            let items = &sets.walk.items;
            for (&hit, &collider) in items.queries[..items.len].iter().zip(&items.children) {
                if geometry.is_moved_member(set_of(hit), collider) {
                    wholes.add::<K>(all, hit, collider);
                }
            }
        }
        wholes.measure_terrains(all);
        wholes.measure_meshes::<K>(all);
    }
}

impl Descent {
    /// Gives `hits` their probes and their starts: in the `sole` BVH of them all, or else each at its own root. Gives whether
    /// there is anything to walk.
    #[inline(always)]
    pub fn start<K: Kind, P: Probe>(
        &mut self,
        all: &Queries,
        hits: &mut List,
        sole: Option<&Bvh>,
        root_of: impl Fn(u32) -> u32,
    ) -> bool {
        if hits.hits().is_empty() || sole.is_some_and(|bvh| bvh.root == NONE) {
            return false;
        }
        let grid = sole.map(|bvh| EntryGrid::of(bvh, all.geometry.tables().entry_grids));
        self.make_probes::<K, P>(all, hits, grid.as_ref());
        match grid {
            Some(grid) => self.walk.look_up_cells(&grid),
            None => hits.hits().iter().for_each(|&hit| self.walk.start_at(hit, root_of(hit))),
        }
        true
    }

    /// Also starts the hits in the cells of a grid, if there is one.
    #[inline(never)]
    fn make_probes<K: Kind, P: Probe>(&mut self, all: &Queries, hits: &mut List, grid: Option<&EntryGrid>) {
        let mut left = hits.hits().len() as i32;
        let probes = P::of(&mut self.probes);
        dispatch!(all.level, simd => for eight in hits.eights() {
            let queries = Eight::gather::<K>(simd, all.queries, eight);
            let around = Vicinity::in_pack(all.geometry, queries.position, queries.direction);
            let sweep = K::sweep(&around, queries.from, queries.to);
            P::store_eight(simd, &sweep, eight, probes);
            if let Some(grid) = grid {
                let is_listed = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_lt(left);
                self.walk.start_in_cells(grid, u32x8::load_array_ref(simd, eight), sweep.corners(), is_listed);
            }
            left -= 8;
        });
    }

    /// Walks from the starts, and calls `overflowed` with each query that met too much.
    #[inline(always)]
    pub fn run<P: Probe, const OWNED: bool>(&mut self, all: &Queries, overflowed: impl FnMut(u32)) {
        self.walk.run::<P, OWNED>(all.level, all.geometry.tables().nodes, P::of(&mut self.probes));
        self.walk.take_overflowed(overflowed);
    }
}

impl Wholes {
    #[inline(always)]
    fn add<K: Kind>(&mut self, all: &Queries, hit: u32, collider: u32) {
        if all.passes_by(hit, collider) {
            return;
        }
        if all.geometry.tables().terrains.is_empty() || all.geometry.terrain(collider).is_none() {
            if self.meshes.push(hit, collider) {
                self.measure_meshes::<K>(all);
            }
        } else if self.last_terrains[hit] == collider {
            self.candidates.push(hit, collider, NONE, self.last_measured[hit]);
        } else if self.terrains.push(hit, collider) {
            self.measure_terrains(all);
        }
    }

    #[inline(never)]
    fn measure_terrains(&mut self, all: &Queries) {
        let pairs = &self.terrains.pairs[..std::mem::take(&mut self.terrains.len)];
        if pairs.is_empty() {
            return;
        }
        (all.on_terrains)(pairs, &mut self.of_terrains.0);
        for (&[hit, terrain], &measured) in pairs.iter().zip(&self.of_terrains.0) {
            self.last_terrains[hit] = terrain;
            self.last_measured[hit] = measured;
            self.candidates.push(hit, terrain, NONE, measured);
        }
    }

    #[inline(never)]
    fn measure_meshes<K: Kind>(&mut self, all: &Queries) {
        let count = std::mem::take(&mut self.meshes.len);
        if count == 0 {
            return;
        }
        self.find_roots(all, count);
        dispatch!(all.level, simd => for first in (0..count).step_by(8) {
            self.make_probes::<_, K>(simd, all, first, count);
        });
        let pairs = &self.meshes.pairs;
        self.descent.run::<K::MeshProbe, false>(all, |query| self.candidates.unsure[pairs[query as usize][0]] = true);
        let items = &mut self.descent.walk.items;
        for (query, owner) in items.queries[..items.len].iter_mut().zip(&mut items.owners) {
            [*query, *owner] = pairs[*query as usize % CHUNK];
        }
        measure_triangles::<K>(all, items, &mut self.candidates);
    }

    /// Starts each waiting pair at its mesh's root. Each load has a loop of its own, so that its misses overlap.
    fn find_roots(&mut self, all: &Queries, count: usize) {
        let tables = all.geometry.tables();
        let carrier = Carrier::new(all.geometry);
        for (&[_, collider], shape) in self.meshes.pairs[..count].iter().zip(&mut self.shapes.0) {
            *shape = all.geometry.record(collider).shape;
            carrier.prefetch(collider);
        }
        for (query, &shape) in (0..).zip(&self.shapes.0[..count]) {
            self.descent.walk.start_at(query, tables.mesh(shape).map_or(NONE, |mesh| mesh.bvh.root));
        }
    }

    /// For eight of the `count` waiting pairs, each in its mesh's frame.
    #[inline(always)]
    fn make_probes<S: Simd, K: Kind>(&mut self, simd: S, all: &Queries, first: usize, count: usize) {
        let geometry = all.geometry;
        let carrier = Carrier::new(geometry);
        let mut numbers = [0; 8];
        let mut hits = [0; 8];
        let mut colliders = [0; 8];
        for lane in 0..8 {
            numbers[lane] = (first + lane).min(count - 1) as u32;
            [hits[lane], colliders[lane]] = self.meshes.pairs[numbers[lane] as usize % CHUNK];
        }
        let queries = Eight::gather::<K>(simd, all.queries, &hits);
        let local = carrier.carry(simd, &queries, &colliders);
        let around = Vicinity::<f32x8<S>> {
            center: local.point,
            direction: local.direction,
            per_unit: [local.scale.constant(1.0) / local.scale; 3],
            slack: geometry.coordinates.slack(queries.position),
            sheared: false,
        };
        let probes = K::MeshProbe::of(&mut self.descent.probes);
        K::MeshProbe::store_eight(simd, &K::sweep(&around, queries.from, queries.to), &numbers, probes);
        for lane in set_bits(local.scale.simd_lt(0.0).to_bitmask() as u32) {
            probes[numbers[lane]] = stretched_probe::<K>(geometry, &all.queries[hits[lane]], colliders[lane]);
        }
    }
}

#[inline(never)]
fn stretched_probe<K: Kind>(geometry: &Geometry, query: &Query, collider: u32) -> K::MeshProbe {
    let local = LocalPoint::of_ray(geometry, &geometry.pose(collider), query.position, query.direction);
    let sweep = geometry.mesh(collider).map(|mesh| K::sweep(&local.vicinity(mesh), query.from, query.to));
    sweep.map_or(Zeroable::zeroed(), |sweep| K::MeshProbe::new(&sweep))
}

/// Measures rows of a hit, a triangle and its collider.
#[inline(never)]
fn measure_triangles<K: Kind>(all: &Queries, items: &mut Rows, candidates: &mut Candidates) {
    dispatch!(all.level, simd => measure_triangles_with::<_, K>(simd, all, items, candidates));
}

#[inline(always)]
fn measure_triangles_with<S: Simd, K: Kind>(simd: S, all: &Queries, items: &mut Rows, candidates: &mut Candidates) {
    let geometry = all.geometry;
    let triangles = geometry.tables().triangles;
    let carrier = Carrier::new(geometry);
    let Some(last) = items.len.checked_sub(1) else { return };
    // The last eight is filled up with repeats, which are not kept.
    for column in [&mut items.queries, &mut items.children, &mut items.owners] {
        let repeated = column[last];
        column[items.len..][..8].fill(repeated);
    }
    let fetch = |items: &[u32]| {
        for &item in items {
            prefetch(triangles, (item & !ITEM) as usize, 0);
            prefetch(triangles, (item & !ITEM) as usize, 32);
        }
    };
    warm(triangles, items.children[..items.len].iter().map(|item| item & !ITEM));
    fetch(&items.children[..AHEAD.min(items.len)]);
    let eights = items.len.div_ceil(8);
    let [hits, numbers, colliders] =
        [&items.queries, &items.children, &items.owners].map(|column| &column.as_chunks::<8>().0[..eights]);
    let coming = &items.children[AHEAD..].as_chunks::<8>().0[..eights];
    for at in 0..eights {
        fetch(&coming[at]);
        let numbers = u32x8::load_array_ref(simd, &numbers[at]) & !ITEM;
        let queries = Eight::gather::<K>(simd, all.queries, &hits[at]);
        let local = carrier.carry(simd, &queries, &colliders[at]);
        let corners = carrier.corners(simd, &colliders[at], &triangles_at(geometry, &numbers.to_array()), local.scale);
        let measured = K::measure(corners, &local);
        let is_listed = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_lt((items.len - at * 8) as i32);
        let is_within = (measured.distance - measured.rounding).simd_le(queries.to);
        candidates.push_eight(
            [u32x8::load_array_ref(simd, &hits[at]), u32x8::load_array_ref(simd, &colliders[at]), numbers],
            measured,
            is_listed & is_within & numbers.simd_lt(triangles.len() as u32),
        );
    }
}
