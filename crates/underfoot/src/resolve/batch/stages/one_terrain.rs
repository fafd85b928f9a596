//! The short way for a chunk that is all on one terrain.

use underfoot_format::alphamap::MARKED;
use underfoot_format::collider::{Collider as Record, Route};
use underfoot_format::slot::Code;

use super::{Decided, Footing, PackHits, Stages};
use crate::World;
use crate::resolve::batch::terrains;
use crate::world::loaded::{LoadedPack, Palette, TerrainGrid};

/// The route and the grid of the one terrain that all the hits are on, if there is such a one.
pub(super) fn sole_terrain<'a>(pack: &'a LoadedPack, hits: &PackHits) -> Option<(Route, &'a TerrainGrid)> {
    if hits.differences != 0 {
        return None;
    }
    let route = pack.route(pack.collider_of(hits.handles[0])?);
    let grid = pack.grids.get(route.otherwise.index() as usize)?;
    (route.otherwise.kind() == Code::TERRAIN).then_some((route, grid))
}

impl Stages {
    /// Reads each hit's winner on one terrain, and its surface unless that is a mark. Gives whether any is.
    pub(super) fn read_terrain(
        &mut self,
        world: &World,
        pack: &LoadedPack,
        route: Route,
        grid: &TerrainGrid,
        hits: &PackHits,
        rows: &mut Decided,
    ) -> bool {
        let palette = Palette::by_layer(pack.palette.surfaces(route.flags & Record::SHELTERED != 0), grid.first_slot);
        let on = terrains::OnOne { grid, winners: pack.tables().winners, palette, positions: hits.positions };
        terrains::on_one(world.level, &on, &mut self.winners, rows.surfaces) == MARKED
    }

    /// Fills the other columns of hits that their terrain's winners have answered.
    pub(super) fn finish_terrain(&self, pack: &LoadedPack, route: Route, grid: &TerrainGrid, rows: &mut Decided) {
        let sources = Palette::by_layer(pack.palette.sources(), grid.first_slot);
        for (source, &winner) in rows.sources.iter_mut().zip(&self.winners.0) {
            *source = sources[usize::from(winner)];
        }
        rows.decals.fill(route.flags & Record::NO_DECALS == 0);
        let surfaces = Palette::by_layer(pack.palette.surfaces(true), grid.first_slot);
        let is_enclosed = route.flags & Record::SHELTERED != 0;
        for (footing, &winner) in rows.footings.iter_mut().zip(&self.winners.0) {
            *footing = Footing { surface: surfaces[usize::from(winner)], is_enclosed, is_sheltered: is_enclosed };
        }
    }

    /// Hands one terrain's winners to the general stages.
    pub(super) fn codes_of_terrain(&mut self, route: Route, grid: &TerrainGrid, hits: &PackHits, blending: bool) {
        let winners = &self.winners.0[..hits.len()];
        for (code, &winner) in self.codes.0.iter_mut().zip(winners) {
            let slot = Code::new(Code::SLOT, grid.first_slot.wrapping_add(winner.into()));
            *code = if winner == MARKED { route.otherwise } else { slot };
        }
        for (near, &winner) in self.near.0.iter_mut().zip(winners) {
            *near = winner == MARKED;
        }
        if blending {
            for (layers, &position) in self.layers.0.iter_mut().zip(hits.positions) {
                layers.painting = route.otherwise.index();
                layers.point = grid.on_alphamap(position);
            }
        }
    }
}
