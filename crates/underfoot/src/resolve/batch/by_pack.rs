//! Takes a chunk whose hits are in several packs to each pack in turn.

use bytemuck::Zeroable;

use super::scans;
use super::stages::{Decided, Footing, PackHits, Stages};
use crate::simd::PerHit;
use crate::world::loaded::{MAX_PACKS, pack_index};
use crate::{Blend, Source, SurfaceId, World};

#[derive(Zeroable)]
pub(super) struct ByPack {
    /// The hits, sorted by pack, and where each pack's end.
    order: PerHit<u32>,
    ends: [u16; MAX_PACKS + 1],
    /// One pack's hits.
    positions: PerHit<[f32; 3]>,
    handles: PerHit<u64>,
    triangles: PerHit<u32>,
    found: PerHit<u32>,
    /// What it says of them.
    surfaces: PerHit<SurfaceId>,
    sources: PerHit<Source>,
    decals: PerHit<bool>,
    blends: PerHit<Blend>,
    footings: PerHit<Footing>,
}

impl ByPack {
    pub fn resolve(&mut self, world: &World, stages: &mut Stages, all: &PackHits, decided: &mut Decided) {
        self.sort(world, all.handles);
        stages.cost += 4 * all.handles.len();
        let mut start = 0;
        for (index, &end) in self.ends[..world.packs.index_count()].iter().enumerate() {
            let order = &self.order.0[start..end.into()];
            start = end.into();
            if order.is_empty() {
                continue;
            }
            let Some(pack) = world.packs.get(index) else { continue };
            let handles = gather(all.handles, order, &mut self.handles);
            let hits = PackHits {
                positions: gather(all.positions, order, &mut self.positions),
                handles,
                triangles: gather(all.triangles, order, &mut self.triangles),
                found: gather(all.found, order, &mut self.found),
                differences: scans::differences(world.level, handles),
            };
            let wanted = |rows: usize| rows.min(order.len());
            let mut own = Decided {
                surfaces: &mut self.surfaces.0[..order.len()],
                sources: &mut self.sources.0[..wanted(decided.sources.len())],
                decals: &mut self.decals.0[..wanted(decided.decals.len())],
                blends: &mut self.blends.0[..wanted(decided.blends.len())],
                footings: &mut self.footings.0[..wanted(decided.footings.len())],
            };
            stages.resolve(world, pack, &hits, &mut own);
            let Decided { surfaces, sources, decals, blends, footings } = own;
            scatter(surfaces, order, decided.surfaces);
            scatter(sources, order, decided.sources);
            scatter(decals, order, decided.decals);
            scatter(blends, order, decided.blends);
            scatter(footings, order, decided.footings);
        }
    }

    /// A counting sort. A handle that no pack owns goes to the plain colliders' pack, which does not know it either.
    fn sort(&mut self, world: &World, handles: &[u64]) {
        let index_of = |handle: u64| world.packs.owner_of(handle).map_or(0, |_| pack_index(handle));
        let ends = &mut self.ends[..=world.packs.index_count()];
        ends.fill(0);
        for &handle in handles {
            ends[index_of(handle) + 1] += 1;
        }
        for index in 1..ends.len() {
            ends[index] += ends[index - 1];
        }
        for (hit, &handle) in (0..).zip(handles) {
            let end = &mut ends[index_of(handle)];
            self.order[u32::from(*end)] = hit;
            *end += 1;
        }
    }
}

/// An empty column stays empty.
fn gather<'a, T: Copy>(column: &[T], order: &[u32], room: &'a mut PerHit<T>) -> &'a [T] {
    let room = &mut room.0[..order.len().min(column.len())];
    room.iter_mut().zip(order).for_each(|(value, &hit)| *value = column[hit as usize]);
    room
}

fn scatter<T: Copy>(values: &[T], order: &[u32], column: &mut [T]) {
    values.iter().zip(order).for_each(|(&value, &hit)| column[hit as usize] = value);
}
