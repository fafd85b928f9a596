//! Volumes and paint that the game adds.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DQuat;
use underfoot_format::level_axes;
use underfoot_format::volume::Shape;

use super::World;
use super::patches::{AddedVolume, Patch};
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
    is_medium: bool,
}

impl Volume {
    /// A sphere.
    pub fn sphere(surface: SurfaceId, center: impl Into<[f32; 3]>, radius: f32) -> Self {
        Self { surface, center: center.into(), size: [radius; 3], rotation: None, replaces: None, is_medium: false }
    }

    /// A box of a whole `size` along the world's axes.
    pub fn cuboid(surface: SurfaceId, center: impl Into<[f32; 3]>, size: impl Into<[f32; 3]>) -> Self {
        Self {
            surface,
            center: center.into(),
            size: size.into(),
            rotation: Some([0.0, 0.0, 0.0, 1.0]),
            replaces: None,
            is_medium: false,
        }
    }

    /// Turns a box about its centre by a quaternion: x, y, z, w.
    pub fn rotated(self, rotation: impl Into<[f32; 4]>) -> Self {
        Self { rotation: self.rotation.and(Some(rotation.into())), ..self }
    }

    /// Makes it a medium, such as a flood or a snowdrift, which adds to the ground's answer instead of replacing it.
    pub fn medium(self) -> Self {
        Self { is_medium: true, ..self }
    }

    /// Makes it apply only where the surface, before conditions, would otherwise be one of these.
    pub fn replacing(self, surfaces: impl IntoIterator<Item = SurfaceId>) -> Self {
        Self { replaces: Some(surfaces.into_iter().collect()), ..self }
    }
}

impl World {
    /// Adds a volume. Where volumes overlap, the newest comes first, and baked ones last.
    ///
    /// # Errors
    ///
    /// If a number is not finite, a size is negative, or the world has no such surface.
    pub fn add_volume(&mut self, volume: &Volume) -> Result<PatchId, Error> {
        let Volume { surface, center, size, rotation, ref replaces, is_medium } = *volume;
        for &named in replaces.as_deref().unwrap_or_default().iter().chain([&surface]) {
            self.rules.known(named)?;
        }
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
        let added = AddedVolume { shape, surface, replaces: replaces.clone() };
        let patch = if is_medium { Patch::MediumVolume(added) } else { Patch::Volume(added) };
        self.note_edit();
        Ok(Arc::make_mut(&mut self.patches).add(patch))
    }

    /// Paints a round patch of a terrain with a surface, over its layers and older paint, and under its trees and overlays.
    /// The patch is exact, however coarse the terrain's texels are, and its edge is hard in blends too. It goes on across the
    /// terrain's edges onto its other tiles, in any pack, and lasts as long as the tile that is named.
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
        let (pack, index) = self.packs.find(terrain).ok_or_else(|| Error::stale("collider"))?;
        if pack.geometry.terrain(index).is_none() {
            return Err(Error::invalid(format!("`{}` is not a terrain, so it cannot be painted", pack.name(index))));
        }
        self.rules.known(surface)?;
        let center = self.absolute(center.into());
        if !(center.iter().all(|v| v.is_finite()) && (0.0..=f32::MAX).contains(&radius)) {
            return Err(Error::invalid("paint needs a finite centre and a finite radius of at least 0"));
        }
        let radius = f64::from(radius);
        let patch = Patch::Paint { terrain, center: level_axes(self.up).map(|axis| center[axis]), radius, surface };
        self.note_edit();
        Ok(Arc::make_mut(&mut self.patches).add(patch))
    }

    /// Removes what [`World::add_volume`] or [`World::paint`] added.
    ///
    /// # Errors
    ///
    /// If it is gone already.
    pub fn remove_patch(&mut self, patch: PatchId) -> Result<(), Error> {
        if !self.patches.find(patch).is_some_and(Patch::is_added) {
            return Err(Error::stale("volume or paint"));
        }
        self.note_edit();
        Arc::make_mut(&mut self.patches).remove(patch);
        Ok(())
    }

    /// Whether paint on one collider goes on to another, since they are tiles of one terrain.
    pub(crate) fn are_tiles(&self, painted: Collider, other: Option<Collider>) -> bool {
        let terrain = |collider| self.packs.find(collider).and_then(|(pack, index)| pack.geometry.terrain(index));
        terrain(painted).zip(other.and_then(terrain)).is_some_and(|(a, b)| a.is_tiled_with(b, self.up))
    }

    /// Removes the paint, overlays and media of colliders that are gone, and the paint of those that are terrains no longer, whose
    /// names it gives.
    pub(super) fn sweep_patches(&mut self) -> Vec<String> {
        let mut stale = Vec::new();
        let mut no_terrains = BTreeSet::new();
        for (id, patch) in self.patches.iter() {
            let (Patch::Paint { terrain: collider, .. } | Patch::Overlay(collider) | Patch::MediumMesh(collider)) =
                *patch
            else {
                continue;
            };
            match self.packs.find(collider) {
                None => stale.push(id),
                Some((pack, index))
                    if matches!(patch, Patch::Paint { .. }) && pack.geometry.terrain(index).is_none() =>
                {
                    stale.push(id);
                    no_terrains.insert(collider);
                }
                Some(_) => {}
            }
        }
        for id in stale {
            Arc::make_mut(&mut self.patches).remove(id);
        }
        no_terrains.into_iter().filter_map(|collider| Some(self.collider_info(collider)?.name().into())).collect()
    }
}
