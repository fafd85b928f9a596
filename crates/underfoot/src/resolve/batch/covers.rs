//! The paint, the overlays and the volumes at many hits.

use bytemuck::Zeroable;
use underfoot_format::NONE;

use crate::answer::sources::{Cover, Decision, with_covers};
use crate::geometry::batch::Search;
use crate::geometry::nearest::Nearest;
use crate::geometry::upright::Crossing;
use crate::prefetch::prefetch_whole;
use crate::resolve::covers::{Covers, Overlay, takes_paint};
use crate::resolve::volumes::VolumeRank;
use crate::simd::{CHUNK, PerHit};
use crate::world::patch_cells::PER_CELL;
use crate::{SurfaceId, World};

#[derive(Zeroable)]
pub(super) struct FoundCovers {
    by_hit: PerHit<Found>,
    /// By hit: the highest overlay of the packs so far.
    highest: PerHit<Nearest>,
    /// Pairs of a hit and the index of a patch that may be there.
    patches: [[u32; 2]; PER_CELL * CHUNK],
}

#[derive(Clone, Copy, Zeroable)]
struct Found {
    /// The id of the newest paint, or 0.
    paint_id: u64,
    /// That of the first volume that holds the hit, or [`VolumeRank::LAST`].
    rank: VolumeRank,
    paint: SurfaceId,
    volume: SurfaceId,
    overlay: SurfaceId,
    has_overlay: bool,
    /// It is left to the single-hit path: a volume there is selective, or too many covers are near.
    is_intricate: bool,
}

impl Found {
    #[inline(always)]
    fn add_volume(&mut self, rank: VolumeRank, surface: SurfaceId, is_selective: bool) {
        self.is_intricate |= is_selective;
        if rank < self.rank {
            self.rank = rank;
            self.volume = surface;
        }
    }
}

impl FoundCovers {
    #[inline]
    pub fn find<'a>(
        &mut self,
        world: &'a World,
        search: &mut Search,
        positions: &[[f32; 3]],
        hits: &[u32],
        covers: impl Fn(u32) -> Covers<'a>,
    ) {
        hits.iter().for_each(|&hit| self.by_hit[hit] = Found { rank: VolumeRank::LAST, ..Found::zeroed() });
        self.find_overlays(world, search, positions, hits);
        self.find_volumes(world, search, positions, hits);
        if !world.patches.is_empty() {
            self.find_patches(world, hits, covers);
        }
    }

    /// As [`Covers::decide`], for one of the hits that were last looked at.
    #[inline(always)]
    pub fn decide<'a>(&self, hit: u32, own: Decision, covers: impl Fn() -> Covers<'a>) -> Option<Decision> {
        let found = self.by_hit[hit];
        if found.is_intricate {
            return covers().decide(own, &mut ());
        }
        with_covers(own, |cover, under| match cover {
            Cover::Paint => (takes_paint(under) & (found.paint_id != 0)).then_some(found.paint),
            Cover::Overlay => found.has_overlay.then_some(found.overlay),
            Cover::Volume => (found.rank != VolumeRank::LAST).then_some(found.volume),
        })
    }

    fn find_patches<'a>(&mut self, world: &'a World, hits: &[u32], covers: impl Fn(u32) -> Covers<'a>) {
        let patches = &world.patches;
        let cell = |hit: u32| {
            let covers = covers(hit);
            patches.cell_at(world.absolute(covers.position), covers.most_rounding())
        };
        let mut count = 0;
        for &hit in hits {
            let Some(listed) = cell(hit) else {
                self.by_hit[hit].is_intricate = true;
                continue;
            };
            for &index in listed {
                self.patches[count % (PER_CELL * CHUNK)] = [hit, index];
                count += usize::from(index != NONE);
            }
        }
        /// How many pairs ahead the patches are fetched.
        const LEAD: usize = 16;
        let pairs = &self.patches[..count];
        for (at, &[hit, index]) in pairs.iter().enumerate() {
            if let Some(&[_, coming]) = pairs.get(at + LEAD) {
                patches.prefetch(coming);
            }
            let Some((id, patch)) = patches.get(index) else { continue };
            let covers = covers(hit);
            let found = &mut self.by_hit[hit];
            if let Some(surface) = covers.paint_of(patch)
                && id.to_bits() > found.paint_id
            {
                found.paint_id = id.to_bits();
                found.paint = surface;
            } else if let Some((surface, replaces)) = covers.added_volume(patch) {
                found.add_volume(VolumeRank::added(id), surface, replaces.is_some());
            }
        }
    }

    fn find_overlays(&mut self, world: &World, search: &mut Search, positions: &[[f32; 3]], hits: &[u32]) {
        for pack in world.packs.iter() {
            let Some(layer) = pack.geometry.overlays() else { continue };
            let slot = |hit: u32, crossing| Overlay::slot_at(pack, positions[hit as usize], crossing);
            let counts = |hit: u32, crossing| Overlay::answers(pack, crossing, || slot(hit, crossing));
            search.highest(world.level, &pack.geometry, layer, positions, hits, counts);
            for &hit in hits {
                let found = &mut self.by_hit[hit];
                let highest = &search.best[hit];
                if highest.collider != NONE && (!found.has_overlay || highest.beats(&self.highest[hit])) {
                    self.highest[hit] = *highest;
                    found.has_overlay = true;
                    found.overlay = pack.palette.decision(slot(hit, Crossing::of(highest))).surface;
                }
            }
        }
    }

    fn find_volumes(&mut self, world: &World, search: &mut Search, positions: &[[f32; 3]], hits: &[u32]) {
        for (age, pack) in world.packs.iter().enumerate().filter(|(_, pack)| !pack.tables().volumes.is_empty()) {
            let tables = pack.tables();
            let covers = |hit: u32| Covers { world, position: positions[hit as usize], owner: None, may_be_near: true };
            let with_radii = hits.iter().map(|&hit| (hit, positions[hit as usize], covers(hit).most_rounding()));
            let (hits, volumes) =
                search.boxes_at(world.level, &pack.geometry, &tables.level().volumes, with_radii, |crowded| {
                    self.by_hit[crowded].is_intricate = true;
                });
            volumes.iter().for_each(|&index| prefetch_whole(tables.volumes, index as usize));
            for (&hit, &index) in hits.iter().zip(volumes) {
                if let Some((volume, surface)) = covers(hit).baked_volume(pack, index) {
                    self.by_hit[hit].add_volume(VolumeRank::baked(age, index), surface, volume.selective != 0);
                }
            }
        }
    }
}
