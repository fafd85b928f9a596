//! What lies over colliders and was put there at run time: volumes, paint, and overlays that moved.

use std::sync::Arc;

use glam::DQuat;
use underfoot_format::bvh::Bounds;
use underfoot_format::cover::Cover;
use underfoot_format::level_axes;
use underfoot_format::volume::Shape;

use super::World;
use super::loose::LooseTree;
use crate::{Collider, Error, PatchId, SurfaceId};

/// A box or a sphere that gives its surface to whatever is in it, for [`World::add_volume`].
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Volume {
    surface: SurfaceId,
    center: [f32; 3],
    /// A box's whole size, or a sphere's radius three times.
    size: [f32; 3],
    /// `None` for a sphere.
    rotation: Option<[f32; 4]>,
    replaces: Option<Arc<[SurfaceId]>>,
}

impl Volume {
    /// A sphere.
    pub fn sphere(surface: SurfaceId, center: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self { surface, center: center.into(), size: [radius; 3], rotation: None, replaces: None }
    }

    /// A box of a whole `size` along the world's axes.
    pub fn cuboid(surface: SurfaceId, center: impl Into<[f32; 3]>, size: impl Into<[f32; 3]>) -> Self {
        Self { surface, center: center.into(), size: size.into(), rotation: Some([0.0, 0.0, 0.0, 1.0]), replaces: None }
    }

    /// Turns a box about its centre by a quaternion: x, y, z, w.
    pub fn rotated(self, rotation: impl Into<[f32; 4]>) -> Self {
        Self { rotation: self.rotation.and(Some(rotation.into())), ..self }
    }

    /// Makes it apply only where the surface, before conditions, would otherwise be one of these.
    pub fn replacing(self, surfaces: impl IntoIterator<Item = SurfaceId>) -> Self {
        Self { replaces: Some(surfaces.into_iter().collect()), ..self }
    }
}

#[derive(Clone)]
pub(crate) enum Patch {
    Volume {
        shape: Shape,
        surface: SurfaceId,
        replaces: Option<Arc<[SurfaceId]>>,
    },
    /// The centre is along the two level axes, in the configuration's coordinates.
    Paint {
        terrain: Collider,
        center: [f64; 2],
        radius: f64,
        surface: SurfaceId,
    },
    Overlay(Collider),
}

#[derive(Clone)]
struct Entry {
    patch: Patch,
    /// Later patches have greater ids.
    id: PatchId,
    bounds: Bounds,
    leaf: u32,
}

/// Cells along a side of the cover: 32 KiB.
const COVER_SIDE: u32 = 512;
/// An id has this many bits of place under its serial number.
const PLACE_BITS: u32 = 26;

#[derive(Clone)]
pub(crate) struct Patches {
    /// What the boxes are relative to.
    pub anchor: [f64; 3],
    entries: Vec<Option<Entry>>,
    free: Vec<u32>,
    serial: u64,
    tree: LooseTree,
    pub cover: Cover,
    pub cover_bits: Vec<u32>,
    covered: Bounds,
    /// How many removed patches still have their bits set.
    ghosts: usize,
}

impl Patches {
    /// Serial numbers start where the salt says, in the lower half of their range, so another world's ids are not these.
    pub fn new(anchor: [f64; 3], salt: u32) -> Self {
        let (entries, free, cover_bits, tree) = Default::default();
        Self {
            anchor,
            entries,
            free,
            serial: u64::from(salt) << (31 - PLACE_BITS),
            tree,
            cover: Cover::EMPTY,
            cover_bits,
            covered: Bounds::EMPTY,
            ghosts: 0,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    /// Calls `visit` with each patch whose box holds a point in the configuration's coordinates.
    pub fn visit<'a>(&'a self, point: [f64; 3], mut visit: impl FnMut(PatchId, &'a Patch)) {
        let point = [0, 1, 2].map(|axis| (point[axis] - self.anchor[axis]) as f32);
        self.tree.visit(&Bounds { min: point, max: point }, &mut |place| {
            self.entries[place as usize].iter().for_each(|entry| visit(entry.id, &entry.patch));
        });
    }

    pub fn iter(&self) -> impl Iterator<Item = (PatchId, &Patch)> {
        self.entries.iter().flatten().map(|entry| (entry.id, &entry.patch))
    }

    pub fn insert(&mut self, patch: Patch, bounds: Bounds, up: usize) -> PatchId {
        let place = self.free.pop().unwrap_or(self.entries.len() as u32);
        self.serial += 1;
        let id = PatchId::from_bits(self.serial << PLACE_BITS | u64::from(place)).expect("serial numbers start at 1");
        self.entries.resize(self.entries.len().max(place as usize + 1), None);
        self.entries[place as usize] = Some(Entry { patch, id, bounds, leaf: self.tree.insert(bounds, place) });

        let inside =
            |axis: usize| self.covered.min[axis] <= bounds.min[axis] && bounds.max[axis] <= self.covered.max[axis];
        if level_axes(up).into_iter().all(inside) {
            self.cover.mark(&mut self.cover_bits, &bounds, up);
        } else {
            self.cover_anew(up);
        }
        id
    }

    pub fn remove(&mut self, id: PatchId, up: usize) -> Option<Patch> {
        let place = (id.to_bits() % (1 << PLACE_BITS)) as u32;
        let entry = self.entries.get_mut(place as usize)?.take_if(|entry| entry.id == id)?;
        self.tree.remove(entry.leaf);
        self.free.push(place);
        self.ghosts += 1;
        if self.ghosts > self.entries.len() + 64 {
            self.cover_anew(up);
        }
        Some(entry.patch)
    }

    /// The new cover has room to spare, so that patches that spread out rebuild it only now and then.
    fn cover_anew(&mut self, up: usize) {
        let all = self.entries.iter().flatten().fold(Bounds::EMPTY, |all, entry| all.join(&entry.bounds));
        let margin = level_axes(up).into_iter().map(|axis| (all.max[axis] - all.min[axis]) / 2.0).fold(0.0, f32::max);
        (self.covered, self.ghosts) = (if self.is_empty() { all } else { all.grown([margin; 3]) }, 0);
        self.cover = Cover::over(&self.covered, up, COVER_SIDE);
        self.cover_bits.clear();
        self.cover_bits.resize(self.cover.words(), 0);
        self.entries.iter().flatten().for_each(|entry| self.cover.mark(&mut self.cover_bits, &entry.bounds, up));
    }
}

impl World {
    /// Adds a volume. Where volumes overlap, the newest comes first, and baked ones last.
    ///
    /// # Errors
    ///
    /// If a number is not finite, a size is negative, or the world has no such surface.
    pub fn add_volume(&mut self, volume: &Volume) -> Result<PatchId, Error> {
        let Volume { surface, center, size, rotation, ref replaces } = *volume;
        replaces.iter().flat_map(|all| all.iter()).chain([&surface]).try_for_each(|&one| self.known(one).map(drop))?;
        let turn = DQuat::from_array(rotation.unwrap_or([1.0; 4]).map(f64::from)).normalize();
        if !(center.iter().all(|v| v.is_finite())
            && size.iter().all(|v| (0.0..=f32::MAX).contains(v))
            && turn.is_finite())
        {
            return Err(Error::invalid(
                "a volume needs a finite centre, a finite size of at least 0, and a real rotation",
            ));
        }
        let shape = match rotation {
            Some(_) => Shape::cuboid(self.absolute(center), size.map(f64::from), turn.to_array()),
            None => Shape::sphere(self.absolute(center), size[0].into()),
        };
        let (patch, bounds) =
            (Patch::Volume { shape, surface, replaces: replaces.clone() }, shape.bounds(self.patches.anchor));
        Ok(Arc::make_mut(&mut self.patches).insert(patch, bounds, self.up))
    }

    /// Paints a round patch of a terrain with a surface, over its layers and older paint, and under its trees and overlays.
    /// The patch is exact, however coarse the terrain's texels are, and its edge is hard in blends too.
    ///
    /// # Errors
    ///
    /// If the handle is stale or not a terrain's, a number is not finite, the radius is negative, or the world has no such
    /// surface.
    pub fn paint(
        &mut self,
        terrain: Collider,
        center: impl Into<[f32; 3]>,
        radius: f32,
        surface: SurfaceId,
    ) -> Result<PatchId, Error> {
        let (part, index) = self.find(terrain).ok_or_else(|| Error::stale("collider"))?;
        if part.terrain(part.record(index).shape).is_none() {
            return Err(Error::invalid(format!("`{}` is not a terrain, so it cannot be painted", part.name(index))));
        }
        let (center, surface) = (self.absolute(center.into()), self.known(surface)?);
        if !(center.iter().all(|v| v.is_finite()) && (0.0..=f32::MAX).contains(&radius)) {
            return Err(Error::invalid("paint needs a finite centre and a finite radius of at least 0"));
        }
        let radius = f64::from(radius);
        let mut bounds = Shape::sphere(center, radius).bounds(self.patches.anchor);
        // Height does not matter to paint. These ends leave the areas that the tree compares finite.
        (bounds.min[self.up], bounds.max[self.up]) = (-1e18, 1e18);
        let patch = Patch::Paint { terrain, center: level_axes(self.up).map(|axis| center[axis]), radius, surface };
        Ok(Arc::make_mut(&mut self.patches).insert(patch, bounds, self.up))
    }

    /// Removes what [`World::add_volume`] or [`World::paint`] added.
    ///
    /// # Errors
    ///
    /// If it is gone already.
    pub fn remove_patch(&mut self, patch: PatchId) -> Result<(), Error> {
        Arc::make_mut(&mut self.patches).remove(patch, self.up).map(drop).ok_or_else(|| Error::stale("volume or paint"))
    }

    /// Removes the paint and overlays of colliders that are gone.
    pub(super) fn sweep_patches(&mut self) {
        let is_gone = |patch: &Patch| match *patch {
            Patch::Paint { terrain: collider, .. } | Patch::Overlay(collider) => self.find(collider).is_none(),
            Patch::Volume { .. } => false,
        };
        let gone: Vec<PatchId> = self.patches.iter().filter(|(_, patch)| is_gone(patch)).map(|(id, _)| id).collect();
        gone.into_iter().for_each(|id| _ = Arc::make_mut(&mut self.patches).remove(id, self.up));
    }
}
