//! The media at many hits.

use bytemuck::Zeroable;
use underfoot_format::NONE;

use super::scans;
use super::stages::{Decided, PackHits};
use crate::geometry::batch::Search;
use crate::geometry::nearest::Nearest;
use crate::geometry::upright::Crossing;
use crate::resolve::media::{InMedium, Media};
use crate::resolve::occupied::Occupied;
use crate::resolve::volumes::VolumeRank;
use crate::simd::{List, PerHit};
use crate::{Collider, Source, World};

#[derive(Zeroable)]
pub(super) struct FoundMedia {
    /// The hits that may be in a medium, and at last those that are.
    list: List,
    /// By hit, for those.
    pub found: PerHit<InMedium>,
    is_near: PerHit<bool>,
    /// By hit: its first volume so far, or [`VolumeRank::LAST`].
    ranks: PerHit<VolumeRank>,
    in_no_volume: List,
    /// By hit: its highest mesh of the packs so far.
    highest: PerHit<Nearest>,
}

impl FoundMedia {
    /// Lists the hits that the occupancy grids show may be in a medium.
    pub fn list_near(&mut self, world: &World, positions: &[[f32; 3]]) {
        let near = &mut self.is_near;
        near.0[..positions.len()].fill(false);
        for grid in
            Occupied::of_media(world).filter(|grid| scans::any_within(world.level, positions, world.up, grid.heights))
        {
            grid.mark(world.level, positions, near);
        }
        if !near.0[..positions.len()].iter().fold(false, |any, near| any | near) {
            return self.clear();
        }
        self.list.fill(0..positions.len() as u32, |hit| near[hit]);
        // Marks take no account of heights.
        let [low, high] = Occupied::of_media(world).fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], grid| {
            [low.min(grid.heights[0]), high.max(grid.heights[1])]
        });
        self.list.retain(|hit| {
            let position = positions[hit as usize];
            (low <= position[world.up]) & (position[world.up] <= high) & scans::is_finite(position)
        });
    }

    pub fn clear(&mut self) {
        self.list.fill(0..0, |_| false);
    }

    pub fn hits(&self) -> &[u32] {
        self.list.hits()
    }

    /// Keeps those of the listed hits that are in a medium. Gives an estimate of the nanoseconds that it took.
    #[inline(never)]
    pub fn find(&mut self, world: &World, search: &mut Search, hits: &PackHits, decided: &Decided) -> usize {
        let media = |hit: u32| Media {
            world,
            position: hits.positions[hit as usize],
            collider: Collider::from_bits(hits.handles[hit as usize]),
            ground: (decided.sources[hit as usize] != Source::Miss).then_some(decided.footings[hit as usize].surface),
        };
        self.list.retain(|hit| {
            self.ranks[hit] = VolumeRank::LAST;
            self.highest[hit].collider = NONE;
            (decided.sources[hit as usize] != Source::Invalid) & !decided.footings[hit as usize].is_enclosed
        });
        let cost = 50 * self.list.hits().len();
        self.find_volumes(world, search, media);
        self.in_no_volume.fill(self.list.hits().iter().copied(), |hit| self.ranks[hit] == VolumeRank::LAST);
        for pack in world.packs.iter() {
            let Some(layer) = pack.geometry.media() else { continue };
            let listed = self.in_no_volume.hits();
            let counts = |hit: u32, crossing| media(hit).is_under(pack, crossing);
            search.highest(world.level, &pack.geometry, layer, hits.positions, listed, counts);
            for &hit in listed {
                if search.best[hit].beats(&self.highest[hit]) {
                    self.highest[hit] = search.best[hit];
                    self.found[hit] = media(hit).under(pack, Crossing::of(&search.best[hit]));
                }
            }
        }
        self.list.retain(|hit| (self.ranks[hit] != VolumeRank::LAST) | self.highest[hit].is_something());
        cost
    }

    #[inline(always)]
    fn find_volumes<'a>(&mut self, world: &'a World, search: &mut Search, media: impl Fn(u32) -> Media<'a>) {
        let Self { list, found, ranks, .. } = self;
        let mut offer = |hit: u32, volume: Option<(VolumeRank, InMedium)>| {
            if let Some((rank, medium)) = volume.filter(|&(rank, _)| rank < ranks[hit]) {
                ranks[hit] = rank;
                found[hit] = medium;
            }
        };
        if world.patches.has_media() {
            list.hits().iter().for_each(|&hit| offer(hit, media(hit).newest_added_volume()));
        }
        for (age, pack) in world.packs.iter().enumerate().filter(|(_, pack)| !pack.tables().medium_volumes.is_empty()) {
            let with_radii =
                list.hits().iter().map(|&hit| (hit, media(hit).position, media(hit).covers().most_rounding()));
            let bvh = &pack.tables().level().media.volumes;
            let (hits, volumes) = search.boxes_at(world.level, &pack.geometry, bvh, with_radii, |crowded| {
                offer(crowded, media(crowded).first_volume())
            });
            for (&hit, &index) in hits.iter().zip(volumes) {
                offer(
                    hit,
                    media(hit).in_baked_volume(pack, index).map(|medium| (VolumeRank::baked(age, index), medium)),
                );
            }
        }
    }
}
