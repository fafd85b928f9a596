//! The stages that take one pack's hits from their colliders to their surfaces.

mod one_terrain;
mod slots;

use bytemuck::Zeroable;
use underfoot_format::NONE;
use underfoot_format::collider::Collider as Record;
use underfoot_format::slot::Code;

use self::one_terrain::sole_terrain;
use super::blend::{Blends, LayerPoints};
use super::covers::FoundCovers;
use super::roofs::Roofs;
use super::routes::Ranges;
use super::scans;
use super::triangles::Triangles;
use super::trunks::{Marked, Trunks};
use crate::geometry::batch::{Points, Scopes, Search};
use crate::geometry::query::Scope;
use crate::resolve::blend::{LayerPoint, is_layered};
use crate::resolve::covers::Covers;
use crate::resolve::occupied::Occupied;
use crate::resolve::roof::RoofRange;
use crate::resolve::site::Triangle;
use crate::simd::{List, PerHit};
use crate::world::loaded::{KEY_SHIFT, LoadedPack};
use crate::{Blend, Source, SurfaceId, World};

/// At most a chunk of hits. The stages take those whose handles one pack owns, or that nobody does.
pub(super) struct PackHits<'a> {
    pub positions: &'a [[f32; 3]],
    pub handles: &'a [u64],
    pub triangles: &'a [u32],
    /// Empty, or for each hit the triangle that was found with its collider, or [`NONE`].
    pub found: &'a [u32],
    /// The bits in which any handle differs from the first.
    pub differences: u64,
}

impl PackHits<'_> {
    pub fn are_in_one_pack(&self) -> bool {
        self.differences >> KEY_SHIFT == 0
    }

    fn len(&self) -> usize {
        self.positions.len()
    }

    fn points<'a>(&'a self, hits: &'a [u32], scopes: &'a PerHit<Scope>) -> Points<'a> {
        Points { positions: self.positions, hits, scopes: Scopes::Each(scopes), usual: [0.0; 2] }
    }

    pub fn triangle(&self, hit: u32) -> Triangle {
        match self.found.get(hit as usize) {
            Some(&found) if found != NONE => Triangle::Found(found),
            _ => Triangle::Said(self.triangles[hit as usize]),
        }
    }
}

/// The columns that depend on the pack. All but the surfaces are empty unless they are wanted.
pub(super) struct Decided<'a> {
    pub surfaces: &'a mut [SurfaceId],
    pub sources: &'a mut [Source],
    /// As far as the colliders allow them.
    pub decals: &'a mut [bool],
    /// Without their frictions.
    pub blends: &'a mut [Blend],
    pub footings: &'a mut [Footing],
}

/// What media and the weather need to know of a hit.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Footing {
    /// Before conditions.
    pub surface: SurfaceId,
    /// Its collider is `sheltered`.
    pub is_enclosed: bool,
    /// That, or it is under a roof.
    pub is_sheltered: bool,
}

#[derive(Zeroable)]
pub(super) struct Stages {
    /// An estimate of the nanoseconds that the chunk has taken, by what its hits needed.
    pub cost: usize,
    pub search: Search,
    /// Handles as they would be if each held its collider's index.
    indexed: PerHit<u64>,
    codes: PerHit<Code>,
    /// The collider that answers each hit. Filled only once something needs it.
    owners: PerHit<u32>,
    has_owners: bool,
    scopes: PerHit<Scope>,
    winners: PerHit<u8>,
    grid_cells: PerHit<usize>,
    layers: PerHit<LayerPoint>,
    sheltered: PerHit<bool>,
    /// A cover may be near.
    near: PerHit<bool>,
    list: List,
    ranges: Ranges,
    triangles: Triangles,
    trunks: Trunks,
    covers: FoundCovers,
    roofs: Roofs,
    blends: Blends,
}

impl Stages {
    pub fn resolve(&mut self, world: &World, pack: &LoadedPack, hits: &PackHits, rows: &mut Decided) {
        let count = hits.len();
        let blending = !rows.blends.is_empty();
        let all_finite = scans::all_finite(world.level, hits.positions);
        self.cost += 2 * count;
        self.has_owners = false;

        let terrain = if all_finite && RoofRange::of(world, pack).is_none() { sole_terrain(pack, hits) } else { None };
        // A terrain's marks stand in for its own pack's occupancy grid.
        let is_in_range = |grid: &Occupied| scans::any_within(world.level, hits.positions, world.up, grid.heights);
        let grids = || Occupied::all(world, terrain.and(pack.handles.pack_id())).filter(is_in_range);
        let mut may_be_covered = grids().next().is_some();
        if let Some((route, grid)) = terrain {
            let any_is_marked = self.read_terrain(world, pack, route, grid, hits, rows);
            if !any_is_marked && !may_be_covered && !blending {
                return self.finish_terrain(pack, route, grid, rows);
            }
            self.codes_of_terrain(route, grid, hits, blending);
            may_be_covered |= any_is_marked && !pack.tables().occupancy.is_empty();
        } else {
            if blending {
                self.layers.0[..count].iter_mut().for_each(|layers| layers.painting = NONE);
            }
            if may_be_covered {
                self.near.0[..count].fill(false);
            }
            self.follow_routes(world, pack, hits, all_finite);
            self.find_slots(world, pack, hits, blending);
        }
        // What is left is on the marked cells of terrains.
        if scans::any_pending(world.level, &self.codes.0[..count]) {
            self.list.select(world.level, &self.codes, count, Code::TERRAIN);
            self.cost += 25 * self.list.hits().len();
            let on = Marked { level: world.level, pack, positions: hits.positions };
            self.trunks.answer(&on, &mut self.search, &self.list, &mut self.codes);
        }

        self.read_palette(world, pack, hits, rows, blending || may_be_covered);
        if may_be_covered {
            grids().for_each(|grid| grid.mark(world.level, hits.positions, &mut self.near));
            self.apply_covers(world, pack, hits, rows);
        }
        if blending {
            self.blend(world, pack, rows);
        }
    }

    fn follow_routes(&mut self, world: &World, pack: &LoadedPack, hits: &PackHits, all_finite: bool) {
        let count = hits.len();
        let mut handles = hits.handles;
        if !pack.handles.are_indices() {
            for (indexed, &handle) in self.indexed.0.iter_mut().zip(handles) {
                *indexed = pack.handles.base() ^ u64::from(pack.handles.collider_of(handle));
            }
            handles = &self.indexed.0[..count];
        }
        self.ranges.follow(world.level, pack, handles, hits.triangles, &mut self.codes.0[..count]);
        if !hits.found.is_empty() {
            let found = |hit: u32| hits.found[hit as usize];
            let needs_triangle = |hit: u32| pack.route((handles[hit as usize] ^ pack.handles.base()) as u32).count > 0;
            self.list.fill(0..count as u32, |hit| (found(hit) != NONE) & needs_triangle(hit));
            self.ranges.read(world.level, pack.tables(), self.list.hits(), &mut self.codes, found);
        }
        if !all_finite {
            for (code, &position) in self.codes.0.iter_mut().zip(hits.positions) {
                *code = if scans::is_finite(position) { *code } else { Code::INVALID };
            }
        }
    }

    fn need_owners(&mut self, pack: &LoadedPack, hits: &PackHits) {
        if !self.has_owners {
            self.has_owners = true;
            for (owner, &handle) in self.owners.0.iter_mut().zip(hits.handles) {
                *owner = pack.handles.collider_of(handle);
            }
        }
    }

    fn owner(&self, pack: &LoadedPack, hits: &PackHits, hit: u32) -> u32 {
        if self.has_owners { self.owners[hit] } else { pack.handles.collider_of(hits.handles[hit as usize]) }
    }

    /// From slots to surfaces and sources, and from the colliders' flags to what they change.
    fn read_palette(
        &mut self,
        world: &World,
        pack: &LoadedPack,
        hits: &PackHits,
        rows: &mut Decided,
        needs_shelter: bool,
    ) {
        fn look_up<T: Copy>(column: &mut [T], palette: &[T], codes: &PerHit<Code>) {
            let Some(last) = palette.last() else { return };
            for (value, code) in column.iter_mut().zip(&codes.0) {
                *value = *palette.get(code.0 as usize).unwrap_or(last);
            }
        }
        let palette = &*pack.palette;
        look_up(rows.surfaces, palette.surfaces(false), &self.codes);
        look_up(rows.sources, palette.sources(), &self.codes);
        if !world.rules.conditions.any_is_on() && rows.decals.is_empty() && rows.footings.is_empty() {
            // With no condition on, shelter changes nothing.
            if needs_shelter {
                self.sheltered.0[..hits.len()].fill(false);
            }
            return;
        }
        for (hit, &handle) in (0..).zip(hits.handles) {
            let of_collider = pack.route(pack.handles.collider_of(handle)).flags;
            let of_owner = if self.has_owners { pack.route(self.owners[hit]).flags } else { 0 };
            let flags = if self.codes[hit] == Code::INVALID { 0 } else { of_collider | of_owner };
            self.sheltered[hit] = flags & Record::SHELTERED != 0;
            if self.sheltered[hit] {
                rows.surfaces[hit as usize] = palette.surface(self.codes[hit].0, true);
            }
            if let Some(decals) = rows.decals.get_mut(hit as usize) {
                *decals = flags & Record::NO_DECALS == 0;
            }
            if let Some(footing) = rows.footings.get_mut(hit as usize) {
                let is_enclosed = self.sheltered[hit];
                *footing = Footing {
                    surface: palette.surface(self.codes[hit].0, true),
                    is_enclosed,
                    is_sheltered: is_enclosed,
                };
            }
        }
        if let Some(range) = RoofRange::of(world, pack) {
            self.list.fill(0..hits.len() as u32, |hit| !self.sheltered[hit] & (self.codes[hit] != Code::INVALID));
            self.cost += 200 * self.list.hits().len();
            for &hit in self.roofs.find(world, &mut self.search, range, pack, hits, &mut self.list) {
                self.sheltered[hit] = true;
                rows.surfaces[hit as usize] = palette.surface(self.codes[hit].0, true);
                if let Some(footing) = rows.footings.get_mut(hit as usize) {
                    footing.is_sheltered = true;
                }
            }
        }
    }

    /// Takes the hits that may be near a volume, an overlay or paint through those.
    fn apply_covers(&mut self, world: &World, pack: &LoadedPack, hits: &PackHits, rows: &mut Decided) {
        let near = &self.near.0[..hits.len()];
        if !near.iter().fold(false, |any, near| any | near) {
            return;
        }
        self.list.fill(0..near.len() as u32, |hit| near[hit as usize]);
        self.cost += 40 * self.list.hits().len();
        self.need_owners(pack, hits);
        let covers = |hit: u32| {
            let owner = pack.handle(self.owners[hit]);
            Covers { world, position: hits.positions[hit as usize], owner, may_be_near: true }
        };
        self.covers.find(world, &mut self.search, hits.positions, self.list.hits(), covers);
        for &hit in self.list.hits() {
            let row = hit as usize;
            let own = pack.palette.decision(self.codes[hit].0);
            let Some(decision) = self.covers.decide(hit, own, || covers(hit)) else { continue };
            rows.surfaces[row] = world.rules.conditions.in_palette(decision.surface, self.sheltered[hit]);
            if let Some(footing) = rows.footings.get_mut(row) {
                footing.surface = decision.surface;
            }
            if let Some(source) = rows.sources.get_mut(row) {
                *source = decision.source;
            }
            self.layers[hit].painting = NONE;
        }
    }

    fn blend(&mut self, world: &World, pack: &LoadedPack, rows: &mut Decided) {
        for (blend, &surface) in rows.blends.iter_mut().zip(&*rows.surfaces) {
            *blend = Blend::of(surface);
        }
        let has_layers = |hit: u32| (self.layers[hit].painting != NONE) & is_layered(rows.sources[hit as usize]);
        self.list.fill(0..rows.blends.len() as u32, has_layers);
        let from = LayerPoints { pack, points: &self.layers, sheltered: &self.sheltered };
        self.blends.fill(world.level, &from, self.list.hits(), rows.blends);
        self.cost += 20 * self.list.hits().len();
    }
}
