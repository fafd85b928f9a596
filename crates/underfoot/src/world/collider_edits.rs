//! Edits to colliders: their surfaces and decals, where they are, and which exist.

use std::sync::Arc;

use glam::DAffine3;
use underfoot_format::NONE;
use underfoot_format::collider::Collider as Record;
use underfoot_format::index::crossing_margin;

use super::loaded::{LoadedPack, MaterialOverride, PlainCollider};
use super::patches::{Patch, Patches};
use super::{Transform, World};
use crate::{Collider, Error, SurfaceId};

impl World {
    /// Overrides a collider's surface everywhere on it, or with `None` clears that.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or the world has no such surface.
    pub fn set_surface(&mut self, collider: Collider, surface: impl Into<Option<SurfaceId>>) -> Result<(), Error> {
        let surface = self.known_or_none(surface)?;
        let (pack, index) = self.find_to_edit(collider)?;
        pack.edit(index, |edit| edit.surface = surface);
        Ok(())
    }

    /// Overrides the surface of this one collider's materials that match a pattern, or with `None` clears what that pattern
    /// set. Hits on such a collider are answered one by one, at several times the cost.
    ///
    /// # Errors
    ///
    /// If none of its materials matches.
    pub fn set_material_surface(
        &mut self,
        collider: Collider,
        pattern: &str,
        surface: impl Into<Option<SurfaceId>>,
    ) -> Result<(), Error> {
        let surface = self.known_or_none(surface)?;
        let (pack, index) = self.find_to_edit(collider)?;
        let materials = pack.materials_matching(index, pattern)?;
        pack.edit(index, |edit| {
            edit.materials.retain(|entry| entry.materials != materials);
            if let Some(surface) = surface {
                edit.materials.push(MaterialOverride { pattern: pattern.into(), materials, surface });
            }
        });
        Ok(())
    }

    /// Allows or forbids decals on a collider. `None` brings back what was baked.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn set_decals(&mut self, collider: Collider, allowed: impl Into<Option<bool>>) -> Result<(), Error> {
        let (pack, index) = self.find_to_edit(collider)?;
        pack.edit(index, |edit| edit.decals = allowed.into());
        Ok(())
    }

    /// Hides a collider from searches and casts, or shows a hidden one. `None` brings back what was baked. Hidden or not, it
    /// answers hits that name it, and as a proxy's target, an overlay or a medium.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn set_hidden(&mut self, collider: Collider, hidden: impl Into<Option<bool>>) -> Result<(), Error> {
        let (pack, index) = self.find_to_edit(collider)?;
        pack.geometry.set_hidden(index, hidden.into());
        Ok(())
    }

    /// Puts a mesh or a plain collider somewhere else. The transform replaces the baked one, which
    /// [`ColliderInfo::transform`](crate::ColliderInfo::transform) gives.
    ///
    /// A proxy that moves takes its answers with it: hits on it are carried back to where it and its targets were baked.
    ///
    /// # Errors
    ///
    /// If the transform is not finite, or the collider is a terrain.
    pub fn set_transform(&mut self, collider: Collider, transform: Transform) -> Result<(), Error> {
        let origin = self.origin;
        let (pack, index) = self.find_to_edit(collider)?;
        pack.set_transform(index, absolute_for(pack, index, origin, transform)?);
        self.follow_reach(collider);
        Ok(())
    }

    /// Adds an instance of a baked mesh or template, as it was baked but for its transform. It shares the original's tables
    /// and goes when that pack is unloaded. Searches and casts find it, unless the original is hidden or is not solid.
    ///
    /// # Errors
    ///
    /// As [`World::set_transform`], and if the pack is full.
    pub fn spawn(&mut self, original: Collider, transform: Transform) -> Result<Collider, Error> {
        let origin = self.origin;
        let (pack, index) = self.find_to_edit(original)?;
        let transform = absolute_for(pack, index, origin, transform)?;
        let plain = pack.edits.get(index).and_then(|edit| edit.plain.clone());
        let instance = pack.add(pack.geometry.original(index), Some(transform), plain)?;
        self.follow_reach(instance);
        Ok(instance)
    }

    /// Adds a plain collider: one with no geometry, whose surface is a tag, such as [`World::classify`] finds. With none it
    /// falls back. The name need not be unique.
    ///
    /// # Errors
    ///
    /// If the world has no such surface, or no room for another collider.
    pub fn add_collider(&mut self, name: &str, surface: impl Into<Option<SurfaceId>>) -> Result<Collider, Error> {
        let plain = PlainCollider { name: name.into(), tag: self.known_or_none(surface)? };
        self.note_edit();
        self.packs.plain_mut().add(NONE, None, Some(plain))
    }

    /// Removes a collider, baked or not. Its handle goes stale.
    ///
    /// # Errors
    ///
    /// If it is stale already.
    pub fn remove_collider(&mut self, collider: Collider) -> Result<(), Error> {
        let (pack, index) = self.find_to_edit(collider)?;
        let is_terrain = pack.geometry.terrain(index).is_some();
        pack.remove(index);
        self.forget_reach(collider);
        if is_terrain {
            self.sweep_patches();
        }
        Ok(())
    }

    fn find_to_edit(&mut self, collider: Collider) -> Result<(&mut LoadedPack, u32), Error> {
        self.note_edit();
        self.packs.find_mut(collider)
    }

    /// If a collider is an overlay or a medium that is not as it was baked, puts it among the patches where it now is.
    pub(super) fn follow_reach(&mut self, collider: Collider) {
        let Some((pack, index)) = self.packs.find(collider) else { return };
        let record = *pack.geometry.record(index);
        if record.flags & (Record::OVERLAY | Record::MEDIUM) == 0 || pack.geometry.is_template(index) {
            return;
        }
        let moved =
            if record.flags & Record::MEDIUM == 0 { Patch::Overlay(collider) } else { Patch::MediumMesh(collider) };
        let bounds = pack.geometry.bounds(index, self.patches.anchor());
        let margin = pack.geometry.mesh(index).map_or(0.0, |mesh| {
            crossing_margin(mesh, &pack.geometry.pose(index), pack.pack().origin(), self.units_per_metre)
        });
        if let Some(bounds) = bounds
            && !pack.geometry.is_as_baked(index)
        {
            let reach = record.reached_from(&bounds, self.up, margin);
            Arc::make_mut(&mut self.patches).put(Patches::id_of(collider), moved, reach);
        } else {
            self.forget_reach(collider);
        }
    }

    /// Takes an overlay or a medium out of the patches, if it is among them.
    pub(super) fn forget_reach(&mut self, collider: Collider) {
        let id = Patches::id_of(collider);
        if self.patches.find(id).is_some() {
            Arc::make_mut(&mut self.patches).remove(id);
        }
    }
}

/// A collider's transform in the configuration's coordinates, from one that is relative to the world's `origin`.
fn absolute_for(
    pack: &LoadedPack,
    index: u32,
    origin: [f64; 3],
    Transform(transform): Transform,
) -> Result<DAffine3, Error> {
    if pack.geometry.terrain(index).is_some() {
        return Err(Error::invalid(format!("`{}` is a terrain, which stays where it was baked", pack.name(index))));
    }
    if !transform.as_affine3a().is_finite() {
        return Err(Error::invalid(format!("the transform for `{}` is not finite", pack.name(index))));
    }
    Ok(DAffine3::from_translation(origin.into()) * transform)
}
