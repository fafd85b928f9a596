//! From a hit's first code to its slot: through a proxy's targets, a mesh's triangles, texels and terrains.

use underfoot_format::NONE;
use underfoot_format::slot::Code;

use super::{PackHits, Stages};
use crate::geometry::nearest::Nearest;
use crate::geometry::query::Scope;
use crate::resolve::batch::triangles::Owned;
use crate::resolve::batch::{scans, terrains};
use crate::resolve::belief::{Belief, Doubt};
use crate::resolve::blend::LayerPoint;
use crate::resolve::site::{OwnAnswer, Site};
use crate::world::loaded::LoadedPack;
use crate::{NO_TRIANGLE, World};

impl Stages {
    /// Works through the codes that are not slots yet. Each stage leaves only kinds that come after it, and the last leaves
    /// slots and the hits on terrains' marked cells.
    pub(super) fn find_slots(&mut self, world: &World, pack: &LoadedPack, hits: &PackHits, blending: bool) {
        let level = world.level;
        let count = hits.len();
        let tables = pack.tables();
        if !scans::any_pending(level, &self.codes.0[..count]) {
            return;
        }
        self.need_owners(pack, hits);
        if tables.targets.len() > 1 && self.list.select(level, &self.codes, count, Code::TARGETS) {
            self.find_targets(world, pack, hits);
        }
        if !pack.edits.is_empty() {
            self.answer_one_by_one(world, pack, hits);
        }
        if self.list.select(level, &self.codes, count, Code::MESH) {
            self.find_triangles(world, pack, hits);
        }
        if !tables.texel_triangles.is_empty() && self.list.select(level, &self.codes, count, Code::TEXEL) {
            let on = Owned { pack, positions: hits.positions, owners: &self.owners };
            self.triangles.read(level, &on, &mut self.list, &mut self.codes, blending.then_some(&mut self.layers));
            self.cost += 15 * self.list.hits().len();
        }
        if !pack.grids.is_empty() && self.list.select(level, &self.codes, count, Code::TERRAIN) {
            if blending {
                self.note_terrain_points(pack, hits);
            }
            terrains::on_many(level, pack, hits.positions, &mut self.list, &mut self.grid_cells, &mut self.codes);
            self.cost += 3 * self.list.hits().len();
        }
    }

    /// Hands the listed hits, which are on proxies, to their nearest targets.
    fn find_targets(&mut self, world: &World, pack: &LoadedPack, hits: &PackHits) {
        self.list.hits().iter().for_each(|&hit| self.scopes[hit] = Scope::Set(self.codes[hit].index()));
        let points = hits.points(self.list.hits(), &self.scopes);
        self.cost += self.search.nearest(world.level, &pack.geometry, points, |_| f32::INFINITY);
        for &hit in self.list.hits() {
            let Nearest { collider, triangle, .. } = self.search.best[hit];
            if collider == NONE {
                self.codes[hit] = Code::NOTHING;
                continue;
            }
            let route = pack.route(collider);
            self.codes[hit] = if route.count > 0 { pack.tables().code_of(triangle) } else { route.otherwise };
            // One that is answered alone starts from its proxy again.
            if self.codes[hit].kind() != Code::SINGLE {
                self.owners[hit] = collider;
            }
        }
    }

    /// Checks the triangle numbers of the listed hits, which are on meshes, and searches for those that do not hold.
    fn find_triangles(&mut self, world: &World, pack: &LoadedPack, hits: &PackHits) {
        let level = world.level;
        let Self { codes, list, owners, scopes, search, ranges, triangles, .. } = self;
        let is_checked = !pack.geometry.settings().trust_triangles;
        if is_checked {
            let on = Owned { pack, positions: hits.positions, owners };
            let (checked, believed) = triangles.check(level, &on, hits.triangles, list);
            ranges.read(level, pack.tables(), checked, codes, |hit| believed[hit]);
            self.cost += 8 * list.hits().len();
            if !list.select(level, codes, hits.len(), Code::MESH) {
                return;
            }
        }
        let belief = Belief::new(&pack.geometry);
        // For a number that may yet stand: how near another triangle must be, and the one that it names.
        let doubted = |hit: u32| {
            let said = hits.triangles[hit as usize];
            if said == NO_TRIANGLE {
                return (f32::INFINITY, NONE);
            }
            let route = pack.route(owners[hit]);
            match (is_checked && said < route.count).then(|| belief.doubt(triangles.squared[hit])) {
                Some(Doubt::IfAnotherIsWithin(limit)) => (limit, route.first.wrapping_add(said)),
                _ => (f32::INFINITY, NONE),
            }
        };
        list.hits().iter().for_each(|&hit| scopes[hit] = pack.geometry.scope_of(owners[hit]));
        self.cost += search.nearest(level, &pack.geometry, hits.points(list.hits(), scopes), |hit| doubted(hit).0);
        list.hits().iter().for_each(|&hit| codes[hit] = Code::INVALID);
        let settled =
            |hit: u32| if search.best[hit].is_something() { search.best[hit].triangle } else { doubted(hit).1 };
        ranges.read(level, pack.tables(), list.hits(), codes, settled);
    }

    fn note_terrain_points(&mut self, pack: &LoadedPack, hits: &PackHits) {
        for &hit in self.list.hits() {
            let terrain = self.codes[hit].index();
            if let Some(grid) = pack.grids.get(terrain as usize) {
                self.layers[hit] = LayerPoint::on_terrain(terrain, grid.on_alphamap(hits.positions[hit as usize]));
            }
        }
    }

    /// Takes the hits that no kernel can answer down the single-hit path.
    fn answer_one_by_one(&mut self, world: &World, pack: &LoadedPack, hits: &PackHits) {
        if !self.list.select(world.level, &self.codes, hits.len(), Code::SINGLE) {
            return;
        }
        for &hit in self.list.hits() {
            let site = Site::new(pack, self.owner(pack, hits, hit), hits.positions[hit as usize], hits.triangle(hit));
            let OwnAnswer { slot, owner, layers } = site.answer(&mut ());
            self.codes[hit] = Code::new(Code::SLOT, slot);
            self.owners[hit] = owner;
            self.layers[hit] = layers;
        }
        self.cost += 500 * self.list.hits().len();
    }
}
