//! Bounded pools of decals that dim, fade and follow their receivers.

mod saved;

use glam::{DAffine3, Vec3};

use super::clock::Time;
use super::given::check_amount;
use super::handles::HandleSlots;
use super::receiver::{Move, transform_of};
use super::{Decal, DecalId};
use crate::{AssetId, Error, World};

/// The opacity of the oldest dimmed decal, from which it fades out.
const DIMMEST: f32 = 0.25;
/// The width and length of a decal, in metres.
const DEFAULT_SIDE: f32 = 0.3;

/// How many decals a pool keeps, and which it takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DecalSettings {
    /// How many of the newest stay opaque. 100 by default.
    pub intact: u32,
    /// How many before those are dimmed, the older the more, down to a quarter. 20 by default.
    pub dimmed: u32,
    /// How many before those may be fading out at once. Beyond that, the oldest goes at once. 40 by default.
    pub fading: u32,
    /// How long fading out takes, in seconds. 1 by default.
    pub fade_time: f32,
    /// Rejects a decal that has a corner farther than this from its receiver, in world units: 0.02 m suits footprints. That
    /// costs four searches a decal. By default there is none, and no decal is rejected.
    pub max_overhang: Option<f32>,
    /// The width and length at scale 1 of a decal with no [size of its own](DecalPool::set_size). 0.3 m each by default.
    pub default_size: Option<[f32; 2]>,
}

impl Default for DecalSettings {
    fn default() -> Self {
        Self::new()
    }
}

impl DecalSettings {
    /// The defaults.
    pub const fn new() -> Self {
        Self { intact: 100, dimmed: 20, fading: 40, fade_time: 1.0, max_overhang: None, default_size: None }
    }

    setters! {
        intact: u32,
        dimmed: u32,
        fading: u32,
        fade_time: f32,
        max_overhang: impl Into<Option<f32>>,
        default_size: impl Into<Option<[f32; 2]>>,
    }

    /// The most decals that a pool holds. Every [`DecalId::index`] is below the greatest that this has been,
    /// summed over the pools in use.
    pub const fn capacity(&self) -> usize {
        (self.intact as usize).saturating_add(self.dimmed as usize).saturating_add(self.fading as usize)
    }
}

/// A decal to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PooledDecal {
    /// The same for as long as it shows. Its index is for your own array of instances.
    pub id: DecalId,
    /// What it is, and where it is now.
    pub decal: Decal,
    /// From 1, intact, down to 0. It never rises.
    pub opacity: f32,
}

/// What ties a decal to its receiver.
#[derive(Clone, Copy, Debug)]
struct Anchor {
    /// The decal and the receiver's transform when it was placed. Moves are measured from these, so errors do not add up.
    decal: Decal,
    placed: DAffine3,
    /// The receiver's transform when the decal was last moved.
    seen: DAffine3,
    /// When it began to fade, and from what opacity.
    fading: Option<(Time, f32)>,
    /// It has faded out, or its pool has no room for it.
    is_over: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Pool {
    settings: DecalSettings,
    /// While decals are being ranked: how many in this pool are newer than the next.
    newer: u64,
}

/// The decals that steps, strikes and collisions have left, as many as its [settings](DecalSettings) allow.
///
/// Each names a pool by a number, which is 0 by default. A pool has settings of its own, and only its own decals push out
/// those in it, so a crowd's footprints need not cost the bullet holes. All pools share one list and one set of ids.
///
/// A frame costs some tens of nanoseconds for each decal. A capacity of 0 turns a pool off.
#[derive(Debug)]
pub struct DecalPool {
    /// By number, up to the greatest that has been used.
    pools: Vec<Pool>,
    /// That of the last frame's world.
    units_per_metre: f32,
    /// In the order of their assets.
    sizes: Vec<(AssetId, [f32; 2])>,
    slots: HandleSlots,
    decals: Vec<PooledDecal>,
    anchors: Vec<Anchor>,
    removed: Vec<DecalId>,
    is_cleared: bool,
}

clone_in_place!(DecalPool { pools, units_per_metre, sizes, slots, decals, anchors, removed, is_cleared });

fn check_size(size: [f32; 2]) -> Result<(), Error> {
    size.into_iter().try_for_each(|side| check_amount("a decal's size", side))
}

impl DecalPool {
    pub(super) fn new(slots: HandleSlots) -> Self {
        Self {
            pools: Vec::new(),
            units_per_metre: 1.0,
            sizes: Vec::new(),
            slots,
            decals: Vec::new(),
            anchors: Vec::new(),
            removed: Vec::new(),
            is_cleared: false,
        }
    }

    /// The settings of pool 0.
    pub fn settings(&self) -> DecalSettings {
        self.settings_of(0)
    }

    /// A pool's settings, which are the defaults until it is given others.
    pub fn settings_of(&self, pool: u8) -> DecalSettings {
        self.pools.get(usize::from(pool)).map_or(DecalSettings::new(), |pool| pool.settings)
    }

    /// Changes the settings of pool 0, from the next frame on.
    ///
    /// # Errors
    ///
    /// If a time or a length is negative or not finite.
    pub fn set_settings(&mut self, settings: DecalSettings) -> Result<(), Error> {
        self.set_settings_of(0, settings)
    }

    /// Changes a pool's settings, from the next frame on.
    ///
    /// # Errors
    ///
    /// If a time or a length is negative or not finite.
    pub fn set_settings_of(&mut self, pool: u8, settings: DecalSettings) -> Result<(), Error> {
        check_amount("a fade time", settings.fade_time)?;
        check_amount("an overhang", settings.max_overhang.unwrap_or(0.0))?;
        check_size(settings.default_size.unwrap_or_default())?;
        self.pool_mut(pool).settings = settings;
        Ok(())
    }

    /// The width and length of a decal at scale 1 in pool 0, which say where its corners are.
    pub fn size(&self, asset: AssetId) -> [f32; 2] {
        self.size_in(&self.settings(), asset)
    }

    /// Gives one of the world's decals a size of its own.
    ///
    /// # Errors
    ///
    /// If a side is negative or not finite, or the world has no such asset.
    pub fn set_size(&mut self, world: &World, asset: AssetId, size: [f32; 2]) -> Result<(), Error> {
        check_size(size)?;
        if asset.index() >= world.assets().len() {
            return Err(Error::stale("asset"));
        }
        match self.sizes.binary_search_by_key(&asset, |&(sized, _)| sized) {
            Ok(index) => self.sizes[index].1 = size,
            Err(index) => self.sizes.insert(index, (asset, size)),
        }
        Ok(())
    }

    /// The decals to draw, of all pools, oldest first.
    pub fn all(&self) -> &[PooledDecal] {
        &self.decals
    }

    /// The decals that went in the last frame. Hide these before you show [`DecalPool::all`], which may reuse their indices and,
    /// after a rollback or a restore, their ids.
    pub fn removed(&self) -> &[DecalId] {
        &self.removed
    }

    /// Has the next frame remove every decal that is in any pool now.
    pub fn clear(&mut self) {
        self.is_cleared = true;
    }

    pub(super) fn has(&self, id: DecalId) -> bool {
        self.slots.find(id.0).is_some()
    }

    pub(super) fn list_as_removed(&mut self, ids: impl Iterator<Item = DecalId>) {
        self.removed.extend(ids);
        self.removed.sort_unstable_by_key(|id| id.to_bits());
        self.removed.dedup_by_key(|id| id.to_bits());
    }

    pub(super) fn set_units(&mut self, units_per_metre: f32) {
        self.units_per_metre = units_per_metre;
    }

    /// Whether a corner overhangs the receiver. One with no geometry takes any decal.
    pub(super) fn rejects(&self, world: &World, decal: &Decal) -> bool {
        let settings = self.settings_of(decal.pool);
        let Some(most) = settings.max_overhang else { return false };
        let Some(receiver) = decal.receiver.and_then(|receiver| world.collider_info(receiver)) else { return false };
        let normal = Vec3::from(decal.normal);
        let forward = Vec3::from(decal.forward);
        let [width, length] = self.size_in(&settings, decal.asset).map(|side| side * decal.scale / 2.0);
        let across = forward.cross(normal) * width;
        let along = forward * length;
        let center = Vec3::from(decal.position) - normal * decal.lift;
        let corners = [along + across, along - across, across - along, -across - along];
        corners.into_iter().any(|corner| receiver.distance(center + corner).is_some_and(|far| far > most))
    }

    pub(super) fn update(&mut self, world: &World, now: Time, new: &[Decal]) {
        self.removed.clear();
        let is_cleared = std::mem::take(&mut self.is_cleared);
        // The old ones go before the new ones come, so that no id is both new and removed in one frame.
        self.retain(|pooled, anchor| !is_cleared && anchor.follow(world, &mut pooled.decal));
        self.count_as_newer(new);
        self.dim(now);
        self.retain(|_, anchor| !anchor.is_over);

        self.count_as_newer(new);
        for &decal in new {
            let Pool { settings, newer } = self.pool_mut(decal.pool);
            *newer -= 1;
            let fading = if settings.fade_time > 0.0 { settings.fading } else { 0 };
            if *newer >= settings.fading(fading).capacity() as u64 {
                continue;
            }
            let Some(placed) = transform_of(world, decal.receiver) else { continue };
            self.decals.push(PooledDecal { id: DecalId(self.slots.allocate()), decal, opacity: 1.0 });
            self.anchors.push(Anchor { decal, placed, seen: placed, fading: None, is_over: false });
        }
        self.dim(now);
    }

    fn size_in(&self, settings: &DecalSettings, asset: AssetId) -> [f32; 2] {
        let own = self.sizes.binary_search_by_key(&asset, |&(sized, _)| sized).ok().map(|index| self.sizes[index].1);
        own.or(settings.default_size).unwrap_or([DEFAULT_SIDE * self.units_per_metre; 2])
    }

    fn pool_mut(&mut self, pool: u8) -> &mut Pool {
        let index = usize::from(pool);
        if index >= self.pools.len() {
            self.pools.resize(index + 1, Pool::default());
        }
        &mut self.pools[index]
    }

    /// Starts a ranking, in which these decals are newer than all that it has.
    fn count_as_newer(&mut self, new: &[Decal]) {
        self.pools.iter_mut().for_each(|pool| pool.newer = 0);
        new.iter().for_each(|decal| self.pool_mut(decal.pool).newer += 1);
    }

    /// Ranks the decals within their pools, sets their opacities, and finds those that are over.
    fn dim(&mut self, now: Time) {
        for (pooled, anchor) in self.decals.iter_mut().zip(&mut self.anchors).rev() {
            let Pool { settings, newer } = &mut self.pools[usize::from(pooled.decal.pool)];
            let DecalSettings { intact, dimmed, fade_time, .. } = *settings;
            *newer += 1;
            anchor.is_over = *newer > settings.capacity() as u64;
            let depth = newer.saturating_sub(intact.into());
            if depth > 0 && dimmed > 0 {
                let share = (depth as f32 / dimmed as f32).min(1.0);
                pooled.opacity = pooled.opacity.min(1.0 - (1.0 - DIMMEST) * share);
            }
            if depth > dimmed.into() {
                anchor.fading.get_or_insert((now, pooled.opacity));
            }
            let Some((since, from)) = anchor.fading else { continue };
            let seconds = now.seconds_since(since);
            if seconds < fade_time {
                pooled.opacity = pooled.opacity.min(from * (1.0 - seconds / fade_time));
            } else {
                anchor.is_over = true;
            }
        }
    }

    fn retain(&mut self, mut keeps: impl FnMut(&mut PooledDecal, &mut Anchor) -> bool) {
        let mut kept = 0;
        for index in 0..self.decals.len() {
            if !keeps(&mut self.decals[index], &mut self.anchors[index]) {
                self.slots.free(self.decals[index].id.0);
                self.removed.push(self.decals[index].id);
                continue;
            }
            if kept < index {
                self.decals[kept] = self.decals[index];
                self.anchors[kept] = self.anchors[index];
            }
            kept += 1;
        }
        self.decals.truncate(kept);
        self.anchors.truncate(kept);
    }
}

impl Anchor {
    /// Keeps the decal on its point of the receiver and flat against it, with its own size and right angles. Gives whether
    /// the receiver is still there, and has the decal at a finite position.
    fn follow(&mut self, world: &World, decal: &mut Decal) -> bool {
        let Some(now) = transform_of(world, decal.receiver) else { return false };
        if self.seen == now {
            return true;
        }
        self.seen = now;
        let moved = Move::between(&self.placed, &now);
        let [position, normal, forward] =
            [self.decal.position, self.decal.normal, self.decal.forward].map(|v| Vec3::from(v).as_dvec3());
        let [facing, along] = moved.turn(normal, forward);
        let lift = f64::from(decal.lift);
        decal.position = (moved.0.transform_point3(position - normal * lift) + facing * lift).as_vec3().into();
        decal.normal = facing.as_vec3().into();
        decal.forward = along.as_vec3().into();
        Vec3::from(decal.position).is_finite()
    }
}
