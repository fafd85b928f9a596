//! What a hit is in: a medium volume, or else the medium under the highest mesh above it.

use underfoot_format::bvh::Bounds;

use super::covers::{Covers, Overlay};
use super::observer::Observer;
use super::occupied::Occupied;
use super::volumes::{VolumeRank, replaces};
use crate::geometry::nearest::Nearest;
use crate::geometry::upright::Crossing;
use crate::world::loaded::LoadedPack;
use crate::world::patches::Patch;
use crate::{Collider, SurfaceId, World};

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct InMedium {
    pub surface: SurfaceId,
    pub depth: f32,
}

/// The media at one hit, which is valid and not on a sheltered collider.
pub(super) struct Media<'a> {
    pub world: &'a World,
    pub position: [f32; 3],
    /// The hit's collider, whose own medium it is not in.
    pub collider: Option<Collider>,
    /// Before conditions. A miss has none.
    pub ground: Option<SurfaceId>,
}

/// Whether the occupancy grids leave room for a medium at a position.
#[inline]
pub(super) fn may_be_near(world: &World, position: [f32; 3]) -> bool {
    position.iter().all(|v| v.is_finite()) && Occupied::of_media(world).any(|grid| grid.at(position))
}

impl<'a> Media<'a> {
    #[inline(never)]
    pub fn find(&self, observer: &mut impl Observer<'a>) -> Option<InMedium> {
        if !may_be_near(self.world, self.position) {
            return None;
        }
        if let Some((rank, found)) = self.first_volume() {
            observer.medium_volume(rank);
            return Some(found);
        }
        let mut highest = Nearest::NOTHING;
        let mut winner = None;
        for pack in self.world.packs.iter() {
            let Some(layer) = pack.geometry.media() else { continue };
            let found = pack.geometry.highest(layer, self.position, |crossing| self.is_under(pack, crossing));
            if found.beats(&highest) {
                highest = found;
                winner = Some(pack);
            }
        }
        let pack = winner?;
        observer.medium_mesh(pack, highest.collider);
        Some(self.under(pack, Crossing::of(&highest)))
    }

    /// Whether the hit is in the medium of a triangle that its upright line crosses.
    #[inline(always)]
    pub fn is_under(&self, pack: &LoadedPack, crossing: Crossing) -> bool {
        crossing.height + crossing.rounding >= 0.0
            && pack.handle(crossing.collider) != self.collider
            && Overlay::answers(pack, crossing, || Overlay::slot_at(pack, self.position, crossing))
    }

    #[inline(always)]
    pub fn under(&self, pack: &LoadedPack, crossing: Crossing) -> InMedium {
        let surface = pack.palette.decision(Overlay::slot_at(pack, self.position, crossing)).surface;
        InMedium { surface, depth: if crossing.height > 0.0 { crossing.height } else { 0.0 } }
    }

    pub fn first_volume(&self) -> Option<(VolumeRank, InMedium)> {
        self.newest_added_volume().or_else(|| {
            self.world.packs.iter().enumerate().find_map(|(age, pack)| {
                let tables = pack.tables();
                let near = Bounds::near(pack.geometry.in_pack(self.position), self.covers().rounding());
                let mut first: Option<(u32, InMedium)> = None;
                tables.visit(&tables.level().media.volumes, &near, |index| {
                    if first.is_none_or(|(earliest, _)| index < earliest) {
                        first = self.in_baked_volume(pack, index).map(|found| (index, found)).or(first);
                    }
                });
                first.map(|(index, found)| (VolumeRank::baked(age, index), found))
            })
        })
    }

    pub fn newest_added_volume(&self) -> Option<(VolumeRank, InMedium)> {
        if !self.world.patches.has_media() {
            return None;
        }
        let point = self.world.absolute(self.position);
        let rounding = self.covers().rounding();
        let mut newest: Option<(VolumeRank, InMedium)> = None;
        self.world.patches.visit(point, rounding, |id, patch| {
            if let Patch::MediumVolume(volume) = patch
                && newest.is_none_or(|(rank, _)| VolumeRank::added(id) < rank)
                && volume.replaces.as_ref().is_none_or(|listed| self.ground.is_some_and(|on| listed.contains(&on)))
                && volume.shape.holds(point, rounding)
            {
                let depth = volume.shape.depth_at(point, self.world.up);
                newest = Some((VolumeRank::added(id), InMedium { surface: volume.surface, depth }));
            }
        });
        newest
    }

    #[inline(always)]
    pub fn in_baked_volume(&self, pack: &LoadedPack, index: u32) -> Option<InMedium> {
        let volume = pack.tables().medium_volumes.get(index as usize)?;
        let surface = pack.surfaces.id(volume.surface)?;
        let point = self.world.absolute(self.position);
        let counts = volume.shape.holds(point, self.covers().rounding())
            && (volume.selective == 0 || self.ground.is_some_and(|on| replaces(self.world, pack, volume, on)));
        counts.then(|| InMedium { surface, depth: volume.shape.depth_at(point, self.world.up) })
    }

    /// A medium volume holds what any other volume would.
    #[inline(always)]
    pub fn covers(&self) -> Covers<'a> {
        Covers { world: self.world, position: self.position, owner: None, may_be_near: true }
    }
}
