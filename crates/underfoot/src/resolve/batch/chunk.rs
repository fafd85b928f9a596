//! One chunk: finds colliders for the hits that name none, and has them answered.

use bytemuck::Zeroable;

use super::casts::Caster;
use super::locate::Locator;
use super::responses::{Answerer, Given};
use super::scans;
use super::stages::PackHits;
use super::through::{Shots, Through};
use super::treads::Treads;
use crate::simd::PerHit;
use crate::world::loaded::KEY_SHIFT;
use crate::{AnswerColumns, CastColumns, HitColumns, World};

/// The working memory of a chunk's stages.
#[derive(Zeroable)]
pub(super) struct Chunk {
    /// For the columns of hits that cannot be read in place.
    positions: PerHit<[f32; 3]>,
    handles: PerHit<u64>,
    triangles: PerHit<u32>,
    locator: Locator,
    caster: Caster,
    treads: Treads,
    through: Through,
    answerer: Answerer,
}

impl Chunk {
    /// Fills `rows` from the hits at `start`. Gives an estimate of the nanoseconds that it took.
    pub fn resolve(&mut self, world: &World, hits: &HitColumns, start: usize, mut rows: AnswerColumns) -> usize {
        let count = rows.surfaces.len();
        let range = start..start + count;
        let positions = hits.positions.read(range.clone(), &mut self.positions.0);
        let handles = hits.colliders.read(range.clone(), &mut self.handles.0);
        let triangles = hits.triangles.read(range, &mut self.triangles.0);
        let mut all = PackHits {
            positions,
            handles,
            triangles,
            found: &[],
            differences: scans::differences(world.level, handles),
        };
        let mut cost = 0;

        // A hit with no collider has the key 0, so hits that all have one other key all name a collider.
        if (!all.are_in_one_pack() || handles[0] >> KEY_SHIFT == 0) && handles.contains(&0) {
            cost += self.locator.search(world, self.answerer.search(), positions, handles);
            (all.handles, all.found) = self.locator.results(count);
            all.differences = scans::differences(world.level, all.handles);
        }
        let given = Given { impacts: &hits.impacts, manners: &hits.manners, start, misses: &[] };
        cost + self.answerer.answer(world, &all, &given, &mut rows)
    }

    /// As [`Chunk::resolve`], for casts.
    pub fn cast(&mut self, world: &World, casts: &CastColumns, start: usize, mut rows: AnswerColumns) -> usize {
        if casts.has_widths {
            return self.treads.answer(world, &mut self.caster, &mut self.answerer, casts, start, rows);
        }
        let cost = self.caster.run(world, self.answerer.search(), casts, start..start + rows.surfaces.len());
        cost + self.answerer.answer_stops(world, &self.caster.stops, casts, start, &mut rows)
    }

    /// As [`Chunk::resolve`], for any number of rows of crossings.
    pub fn cast_through(&mut self, world: &World, shots: Shots, start: usize, rows: AnswerColumns) -> usize {
        self.through.answer(world, &mut self.caster, &mut self.answerer, shots, start, rows)
    }
}
