//! Which of the volumes round a position applies.

use bytemuck::Zeroable;
use underfoot_format::bvh::Bounds;
use underfoot_format::volume::{Volume, WITH_DESCENDANTS};

use super::covers::Covers;
use crate::world::loaded::LoadedPack;
use crate::world::patches::{AddedVolume, Patch};
use crate::{PatchId, SurfaceId, World};

/// A volume's rank in their order. Those that were added at run time come first, from the newest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Zeroable)]
pub(crate) struct VolumeRank(u64);

impl VolumeRank {
    /// After every volume.
    pub const LAST: Self = Self(u64::MAX);
    /// No patch's id is this large.
    const BAKED: u64 = 1 << 63;

    pub fn added(id: PatchId) -> Self {
        Self(!id.to_bits() % Self::BAKED)
    }

    /// `age` is how many loaded packs are older than its own, and `index` its number there.
    pub fn baked(age: usize, index: u32) -> Self {
        Self(Self::BAKED | (age as u64) << 32 | u64::from(index))
    }

    /// The age and the index, unless it was added at run time.
    pub fn in_pack(self) -> Option<(usize, u32)> {
        self.0.checked_sub(Self::BAKED).map(|bits| ((bits >> 32) as usize, bits as u32))
    }
}

/// Whether a pack's volume has a surface in its `replaces`.
pub(super) fn replaces(world: &World, pack: &LoadedPack, volume: &Volume, under: SurfaceId) -> bool {
    volume.replaces.of(pack.tables().lists).iter().any(|&entry| {
        let Some(listed) = pack.surfaces.id(entry & !WITH_DESCENDANTS) else { return false };
        listed == under || (entry & WITH_DESCENDANTS != 0 && world.rules.descends_from(under, listed))
    })
}

/// A volume that applies, if any does, and its surface.
type Applied = Option<(VolumeRank, SurfaceId)>;

/// What the volumes that hold a position say.
#[derive(Default)]
pub(crate) struct Volumes {
    /// The first of them.
    pub first: Option<VolumeRank>,
    /// The first that applies.
    pub applied: Applied,
}

/// A volume that holds the position.
struct Holder {
    rank: VolumeRank,
    surface: SurfaceId,
    /// If it is selective, whether it replaces the surface that it was asked about.
    replaces: Option<bool>,
}

impl<'a> Covers<'a> {
    /// One that `replaces` looks at what the volumes after it and all the other sources would answer, so they are applied
    /// from the last that matters to the first.
    pub(super) fn volumes(&self, under: SurfaceId) -> Volumes {
        let mut volumes = Volumes::default();
        let mut selective: usize = 0;
        self.visit_holders(under, |Holder { rank, surface, replaces }| {
            volumes.first = Some(volumes.first.map_or(rank, |first| first.min(rank)));
            selective += usize::from(replaces.is_some());
            if replaces.is_none() && volumes.applied.is_none_or(|(first, _)| rank < first) {
                volumes.applied = Some((rank, surface));
            }
        });
        if selective == 0 {
            return volumes;
        }
        // A search for each one that applies is quadratic in a deep stack, and sorting them would allocate.
        if selective.saturating_mul(selective) > self.volumes_in_world() {
            volumes.applied = self.apply_all_in_order(under);
            return volumes;
        }
        while let Some(earlier) = self.last_to_replace(volumes.applied, under) {
            volumes.applied = Some(earlier);
        }
        volumes
    }

    /// Of the selective volumes before the one `applied` so far, the last that replaces the surface so far.
    fn last_to_replace(&self, applied: Applied, under: SurfaceId) -> Applied {
        let mut last = None;
        self.visit_holders(applied.map_or(under, |(_, surface)| surface), |Holder { rank, surface, replaces }| {
            if replaces == Some(true) && applied.is_none_or(|(after, _)| rank < after) {
                last = last.max(Some((rank, surface)));
            }
        });
        last
    }

    /// How many [`Self::apply_all_in_order`] looks at, at most.
    fn volumes_in_world(&self) -> usize {
        let baked: usize = self.world.packs.iter().map(|pack| pack.tables().volumes.len()).sum();
        baked + self.world.patches.len()
    }

    /// Goes through all of the world's volumes, from the last to the first.
    #[cold]
    fn apply_all_in_order(&self, under: SurfaceId) -> Applied {
        let so_far = |applied: Applied| applied.map_or(under, |(_, surface)| surface);
        let applying = |holder: Option<Holder>| {
            holder.filter(|holder| holder.replaces != Some(false)).map(|holder| (holder.rank, holder.surface))
        };
        let mut applied = None;
        let ages = 0..self.world.packs.iter().count();
        for (age, pack) in ages.rev().zip(self.world.packs.iter().rev()) {
            for index in (0..pack.tables().volumes.len() as u32).rev() {
                applied = applying(self.baked_holder(age, pack, index, so_far(applied))).or(applied);
            }
        }
        for (id, patch) in self.world.patches.added() {
            applied = applying(self.added_holder(id, patch, so_far(applied))).or(applied);
        }
        applied
    }

    /// Calls `visit` with each volume that holds the position, in no order.
    fn visit_holders(&self, under: SurfaceId, mut visit: impl FnMut(Holder)) {
        let point = self.world.absolute(self.position);
        let rounding = self.rounding();
        self.world.patches.visit(point, rounding, |id, patch| {
            if let Some(holder) = self.added_holder(id, patch, under) {
                visit(holder);
            }
        });
        for (age, pack) in self.world.packs.iter().enumerate() {
            let tables = pack.tables();
            let near = Bounds::near(pack.geometry.in_pack(self.position), rounding);
            tables.visit(&tables.level().volumes, &near, |index| {
                if let Some(holder) = self.baked_holder(age, pack, index, under) {
                    visit(holder);
                }
            });
        }
    }

    fn added_holder(&self, id: PatchId, patch: &Patch, under: SurfaceId) -> Option<Holder> {
        let (surface, replaced) = self.added_volume(patch)?;
        Some(Holder { rank: VolumeRank::added(id), surface, replaces: replaced.map(|all| all.contains(&under)) })
    }

    fn baked_holder(&self, age: usize, pack: &'a LoadedPack, index: u32, under: SurfaceId) -> Option<Holder> {
        let (volume, surface) = self.baked_volume(pack, index)?;
        let replaces = (volume.selective != 0).then(|| replaces(self.world, pack, volume, under));
        Some(Holder { rank: VolumeRank::baked(age, index), surface, replaces })
    }

    /// The surface of a patch that is a volume round the position, and those that it replaces if it is selective.
    #[inline(always)]
    pub fn added_volume<'p>(&self, patch: &'p Patch) -> Option<(SurfaceId, Option<&'p [SurfaceId]>)> {
        let Patch::Volume(AddedVolume { shape, surface, replaces }) = patch else { return None };
        shape.holds(self.world.absolute(self.position), self.rounding()).then_some((*surface, replaces.as_deref()))
    }

    /// One of a pack's volumes and its surface, if it holds the position.
    #[inline(always)]
    pub fn baked_volume(&self, pack: &'a LoadedPack, index: u32) -> Option<(&'a Volume, SurfaceId)> {
        let volume = pack.tables().volumes.get(index as usize)?;
        let surface = pack.surfaces.id(volume.surface)?;
        volume.shape.holds(self.world.absolute(self.position), self.rounding()).then_some((volume, surface))
    }
}
