//! The answer and the light at each sample of a grid.

use rustc_hash::FxHashMap;
use underfoot::{Answers, Collider, Hit, Hits, ImpactId, NO_SURFACE, Source, SurfaceId, Want, World};

use super::grid::Grid;
use super::raster::{self, Cut, Solid, Top};
use super::relief;

/// Hits in a batch: enough for the runtime to spread over its threads.
const BATCH: usize = 1 << 17;

/// An answer that the map has somewhere.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Cell {
    pub surface: SurfaceId,
    pub source: Source,
    pub collider: Collider,
    pub medium: Option<SurfaceId>,
    /// The bits of an `f32`. It is not the surface's own while a condition is partly on.
    pub friction: u32,
}

pub(crate) struct SampledMap {
    pub grid: Grid,
    /// Each different answer, and how many samples have it.
    pub cells: Vec<(Cell, usize)>,
    /// For each sample, row by row: 1 more than its index in `cells`, or 0 where there is nothing.
    pub samples: Vec<u32>,
    /// For each sample: see [`relief::lit`].
    pub light: Vec<u8>,
}

impl SampledMap {
    pub(super) fn new(world: &World, solids: &[Solid], grid: Grid, cut: Cut, impact: Option<ImpactId>) -> Self {
        Self::of_tops(world, solids, grid, &raster::tops(solids, &grid, cut), impact)
    }

    pub fn of_tops(world: &World, solids: &[Solid], grid: Grid, tops: &[Top], impact: Option<ImpactId>) -> Self {
        let mut cells = Vec::<(Cell, usize)>::new();
        let mut samples = vec![0; tops.len()];
        let mut indices = FxHashMap::default();
        let mut last = 0;
        let mut hits = Hits::new();
        let mut answers = Answers::with(Want::SOURCES | Want::FRICTIONS | Want::MEDIA);
        for start in (0..tops.len()).step_by(BATCH) {
            let found = || (start..tops.len().min(start + BATCH)).filter(|&at| tops[at].exists());
            let collider = |at: usize| solids[tops[at].solid as usize].collider;
            hits.clear();
            hits.extend(found().map(|at| {
                let position = grid.position(at % grid.width, at / grid.width, tops[at].height);
                Hit::at(position).on(collider(at)).triangle(tops[at].triangle).impact(impact)
            }));
            world.resolve(&hits, &mut answers);
            for (row, at) in found().enumerate() {
                let cell = Cell {
                    surface: answers.surfaces()[row],
                    source: answers.sources()[row],
                    collider: collider(at),
                    medium: Some(answers.media()[row]).filter(|&medium| medium != NO_SURFACE),
                    friction: answers.frictions()[row].to_bits(),
                };
                if cells.get(last).is_none_or(|(previous, _)| *previous != cell) {
                    last = *indices.entry(cell).or_insert_with(|| {
                        cells.push((cell, 0));
                        cells.len() - 1
                    });
                }
                cells[last].1 += 1;
                samples[at] = last as u32 + 1;
            }
        }
        Self { grid, cells, samples, light: relief::light(tops, solids, &grid) }
    }
}
