//! One chunk: finds colliders for the hits that name none, hands each part its own hits, and looks up the responses.

use underfoot_format::NONE;

use super::list::{Each, List};
use super::part::{PartHits, Stages};
use super::scans::{self, tuned};
use crate::answers::Rows;
use crate::resolve::nearest::{ANYWHERE, Nearest};
use crate::world::part::{KEY_SHIFT, PLACES, place_of};
use crate::{Blend, Collider, HitColumns, ImpactId, Source, SurfaceId, World};

/// A handle of the plain part that stands for no collider, so that it answers `invalid`.
const STALE: u64 = (1 << KEY_SHIFT) - 1;

/// Room for a chunk's hits.
struct HitRoom {
    positions: Each<[f32; 3]>,
    handles: Each<u64>,
    triangles: Each<u32>,
    found: Each<u32>,
}

/// Room for what a part says of its hits.
struct RowRoom {
    surfaces: Each<SurfaceId>,
    sources: Each<Source>,
    decals: Each<bool>,
    blends: Each<Blend>,
}

/// A thread's working memory.
pub(super) struct Scratch {
    /// For columns that cannot be read in place.
    input: HitRoom,
    impacts: Each<Option<ImpactId>>,
    /// The handles, once hits with none have been given theirs, and how far those are.
    located: Each<u64>,
    squared: Each<f32>,
    unplaced: List,
    /// For when sources are needed but not wanted.
    sources: Each<Source>,
    sorter: Sorter,
    stages: Stages,
}

impl HitRoom {
    fn new() -> Self {
        Self { positions: Each::of([0.0; 3]), handles: Each::of(0), triangles: Each::of(0), found: Each::of(0) }
    }
}

impl Scratch {
    pub fn new() -> Box<Self> {
        let rows = RowRoom {
            surfaces: Each::of(SurfaceId(0)),
            sources: Each::of(Source::Invalid),
            decals: Each::of(false),
            blends: Each::of(Blend::of(SurfaceId(0))),
        };
        Box::new(Self {
            input: HitRoom::new(),
            impacts: Each::of(None),
            located: Each::of(0),
            squared: Each::of(0.0),
            unplaced: List::new(),
            sources: Each::of(Source::Invalid),
            sorter: Sorter { order: Each::of(0), ends: [0; PLACES + 1], hits: HitRoom::new(), rows },
            stages: Stages::new(),
        })
    }

    /// Fills `rows` from the hits at `start`. Gives an estimate of the nanoseconds that it took.
    pub fn resolve(&mut self, world: &World, hits: &HitColumns, start: usize, rows: Rows) -> usize {
        let (count, level) = (rows.surfaces.len(), world.level);
        let range = start..start + count;
        let positions = hits.positions.read(range.clone(), &mut self.input.positions.0);
        let mut handles = hits.colliders.read(range.clone(), &mut self.input.handles.0);
        let triangles = hits.triangles.read(range.clone(), &mut self.input.triangles.0);
        let (mut differences, mut found) = (scans::differences(level, handles), &[][..]);
        self.stages.cost = 0;

        // A handle of 0 has the plain part's key, so hits that all have one other key all name a collider.
        if (differences >> KEY_SHIFT != 0 || handles[0] >> KEY_SHIFT == 0) && handles.contains(&0) {
            self.located.0[..count].copy_from_slice(handles);
            self.unplaced
                .fill(0..count as u32, |hit| (self.located[hit] == 0) & scans::is_finite(positions[hit as usize]));
            self.input.found.0.fill(NONE);
            self.squared.0.fill(f32::INFINITY);
            if !world.can_search() {
                self.unplaced.hits().iter().for_each(|&hit| self.located[hit] = STALE);
            }
            for part in world.loaded().filter(|_| world.can_search()) {
                let search = &mut *self.stages.search;
                self.stages.cost += search.in_sets(level, part, positions, self.unplaced.hits(), |_| ANYWHERE);
                for &hit in self.unplaced.hits() {
                    let Nearest { squared, collider, triangle } = search.best[hit];
                    if collider != NONE && squared < self.squared[hit] {
                        self.located[hit] = part.handle(collider).map_or(STALE, Collider::to_bits);
                        (self.squared[hit], self.input.found[hit]) = (squared, triangle);
                    }
                }
            }
            (handles, found) = (&self.located.0[..count], &self.input.found.0[..count]);
            differences = scans::differences(level, handles);
        }

        let needs_sources = !(rows.colliders.is_empty() && rows.decals.is_empty() && rows.blends.is_empty());
        let sources =
            if rows.sources.is_empty() && needs_sources { &mut self.sources.0[..count] } else { rows.sources };
        let mut rows = Rows { sources, ..rows };
        let all = PartHits { positions, handles, triangles, found, same: differences == 0 };
        match world.part_of(handles[0]).filter(|_| differences >> KEY_SHIFT == 0) {
            Some(part) => self.stages.resolve(world, part, &all, &mut rows),
            None => self.sorter.resolve(world, &mut self.stages, &all, &mut rows),
        }

        for ((collider, &handle), &source) in rows.colliders.iter_mut().zip(handles).zip(&*rows.sources) {
            *collider = Collider::from_bits(if source == Source::Invalid { 0 } else { handle });
        }
        let lengths = [rows.effects.len(), rows.decals.len(), rows.frictions.len(), rows.rolling_resistances.len()];
        if lengths != [0; 4] || !rows.blends.is_empty() {
            let impacts = hits.impacts.read(range, &mut self.impacts.0);
            tuned!(level, respond(world, impacts, &mut rows));
            self.stages.cost += 2 * count;
        }
        self.stages.cost
    }
}

#[inline(always)]
fn respond(world: &World, impacts: &[Option<ImpactId>], rows: &mut Rows) {
    let responses = &*world.responses;
    let each = rows.surfaces.iter().zip(impacts).map(|(&surface, &impact)| responses.of(surface, impact));
    rows.effects.iter_mut().zip(each.clone()).for_each(|(effect, response)| *effect = response.effect());
    rows.frictions.iter_mut().zip(each.clone()).for_each(|(friction, response)| *friction = response.friction);
    for (resistance, &surface) in rows.rolling_resistances.iter_mut().zip(&*rows.surfaces) {
        *resistance = responses.rolling_resistance(surface);
    }
    if !world.catalog.fallback.decals {
        for ((decals, &source), response) in rows.decals.iter_mut().zip(&*rows.sources).zip(each) {
            *decals &= world.fallback_allows_decals(source, response);
        }
    }
    for (blend, &impact) in rows.blends.iter_mut().zip(impacts) {
        world.mix(blend, impact);
    }
}

/// Takes a chunk whose hits are in several parts to each part in turn.
struct Sorter {
    order: Each<u32>,
    ends: [u16; PLACES + 1],
    hits: HitRoom,
    rows: RowRoom,
}

impl Sorter {
    fn resolve(&mut self, world: &World, stages: &mut Stages, all: &PartHits, rows: &mut Rows) {
        // A counting sort. A handle that no part owns goes to the plain part, which does not know it either.
        let place = |&handle: &u64| world.part_of(handle).map_or(0, |_| place_of(handle));
        let ends = &mut self.ends[..=world.parts.len()];
        ends.fill(0);
        all.handles.iter().for_each(|handle| ends[place(handle) + 1] += 1);
        (1..ends.len()).for_each(|at| ends[at] += ends[at - 1]);
        for (hit, handle) in (0..).zip(all.handles) {
            let end = &mut ends[place(handle)];
            self.order[u32::from(*end)] = hit;
            *end += 1;
        }
        stages.cost += 4 * all.handles.len();

        let mut start = 0;
        for (part, &end) in world.parts.iter().zip(&*ends) {
            let order = &self.order.0[std::mem::replace(&mut start, end.into())..end.into()];
            let Some(part) = part.as_deref().filter(|_| !order.is_empty()) else { continue };
            let handles = gather(all.handles, order, &mut self.hits.handles);
            let hits = PartHits {
                positions: gather(all.positions, order, &mut self.hits.positions),
                handles,
                triangles: gather(all.triangles, order, &mut self.hits.triangles),
                found: gather(all.found, order, &mut self.hits.found),
                same: scans::differences(world.level, handles) == 0,
            };
            let wanted = |column: usize| column.min(order.len());
            let mut own = Rows {
                surfaces: &mut self.rows.surfaces.0[..order.len()],
                sources: &mut self.rows.sources.0[..wanted(rows.sources.len())],
                decals: &mut self.rows.decals.0[..wanted(rows.decals.len())],
                blends: &mut self.rows.blends.0[..wanted(rows.blends.len())],
                ..Rows::default()
            };
            stages.resolve(world, part, &hits, &mut own);
            scatter(own.surfaces, order, rows.surfaces);
            scatter(own.sources, order, rows.sources);
            scatter(own.decals, order, rows.decals);
            scatter(own.blends, order, rows.blends);
        }
    }
}

/// An empty column stays empty.
fn gather<'a, T: Copy>(column: &[T], order: &[u32], room: &'a mut Each<T>) -> &'a [T] {
    let room = &mut room.0[..order.len().min(column.len())];
    room.iter_mut().zip(order).for_each(|(value, &hit)| *value = column[hit as usize]);
    room
}

fn scatter<T: Copy>(values: &[T], order: &[u32], column: &mut [T]) {
    values.iter().zip(order).for_each(|(&value, &hit)| column[hit as usize] = value);
}
