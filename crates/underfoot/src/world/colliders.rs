//! Edits to colliders: their surfaces and decals, where they are, and which exist.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use underfoot_format::collider::Collider as Record;
use underfoot_format::pattern::{Patterns, Subject};
use underfoot_format::pose::Pose;
use underfoot_format::{MAX_COLLIDERS, NONE};

use super::part::{Edit, Part, place_of};
use super::patches::Patch;
use super::{Transform, World};
use crate::{Collider, Error, ErrorKind, SurfaceId};

impl World {
    /// Overrides a collider's surface everywhere on it, or with `None` clears that.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or the world has no such surface.
    pub fn set_surface(&mut self, collider: Collider, surface: impl Into<Option<SurfaceId>>) -> Result<(), Error> {
        let surface = surface.into().map(|surface| self.known(surface)).transpose()?;
        let (part, index) = self.find_mut(collider)?;
        part.change(index, |edit| edit.surface = surface);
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
        let surface = surface.into().map(|surface| self.known(surface)).transpose()?;
        let (part, index) = self.find_mut(collider)?;
        let materials = part.materials_matching(index, pattern)?;
        part.change(index, |edit| {
            edit.materials.retain(|entry| entry.1 != materials);
            edit.materials.extend(surface.map(|surface| (pattern.into(), materials, surface)));
        });
        Ok(())
    }

    /// Allows or forbids decals on a collider. `None` brings back what was baked.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn set_decals(&mut self, collider: Collider, allowed: impl Into<Option<bool>>) -> Result<(), Error> {
        let (part, index) = self.find_mut(collider)?;
        part.change(index, |edit| edit.decals = allowed.into());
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
        let pose = self.pose_for(collider, transform)?;
        let (part, index) = self.find_mut(collider)?;
        part.change(index, |edit| edit.pose = Some(pose));
        self.shelve(place_of(collider.to_bits()), index);
        Ok(())
    }

    /// Adds an instance of a baked mesh or template, as it was baked but for its transform. It shares the original's tables
    /// and goes when that pack is unloaded. Hits with no collider find it.
    ///
    /// # Errors
    ///
    /// As [`World::set_transform`], and if the pack is full.
    pub fn spawn(&mut self, original: Collider, transform: Transform) -> Result<Collider, Error> {
        let pose = Some(self.pose_for(original, transform)?);
        let (part, index) = self.find_mut(original)?;
        let (source, plain) = (part.source(index), part.edit(index).and_then(|edit| edit.plain.clone()));
        self.add(place_of(original.to_bits()), Edit { source, plain, pose, ..Edit::default() })
    }

    /// Adds a plain collider: one with no geometry, whose surface is a tag, such as [`World::classify`] finds. With none it
    /// falls back. The name need not be unique.
    ///
    /// # Errors
    ///
    /// If the world has no such surface, or no room for another collider.
    pub fn add_collider(&mut self, name: &str, surface: impl Into<Option<SurfaceId>>) -> Result<Collider, Error> {
        let surface = surface.into().map(|surface| self.known(surface)).transpose()?;
        self.add(0, Edit { source: NONE, plain: Some((name.into(), surface)), ..Edit::default() })
    }

    /// Removes a collider, baked or not. Its handle goes stale.
    ///
    /// # Errors
    ///
    /// If it is stale already.
    pub fn remove_collider(&mut self, collider: Collider) -> Result<(), Error> {
        let (part, index) = self.find_mut(collider)?;
        part.change(index, |edit| edit.removed = true);
        let was_terrain = part.terrain(part.record(index).shape).is_some();
        if part.source(index) != index {
            part.seats_mut().release(index);
        }
        self.shelve(place_of(collider.to_bits()), index);
        if was_terrain {
            self.sweep_patches();
        }
        Ok(())
    }

    fn find_mut(&mut self, collider: Collider) -> Result<(&mut Part, u32), Error> {
        let (_, index) = self.find(collider).ok_or_else(|| Error::stale("collider"))?;
        Ok((self.part_mut(place_of(collider.to_bits())), index))
    }

    pub(super) fn part_mut(&mut self, place: usize) -> &mut Part {
        Arc::make_mut(self.parts[place].as_mut().expect("the caller has found a part at this place"))
    }

    fn pose_for(&self, collider: Collider, Transform(transform): Transform) -> Result<Pose, Error> {
        let (part, index) = self.find(collider).ok_or_else(|| Error::stale("collider"))?;
        if part.terrain(part.record(index).shape).is_some() {
            return Err(Error::invalid(format!("`{}` is a terrain, which stays where it was baked", part.name(index))));
        }
        if !transform.as_affine3a().is_finite() {
            return Err(Error::invalid(format!("the transform for `{}` is not finite", part.name(index))));
        }
        Ok(Pose::new(&(DAffine3::from_translation(DVec3::from(self.origin)) * transform)))
    }

    fn add(&mut self, place: usize, new: Edit) -> Result<Collider, Error> {
        let full = || Error::new(ErrorKind::Limit, format!("a pack has at most {MAX_COLLIDERS} colliders"));
        let part = self.part_mut(place);
        let index = part.seats_mut().take().ok_or_else(full)?;
        part.change(index, |edit| *edit = Edit { index, ..new });
        let handle = part.handle(index).ok_or_else(full)?;
        self.shelve(place, index);
        Ok(handle)
    }

    /// Brings the loose tree and the patches in line with where an edited collider is now, or with its being gone.
    pub(super) fn shelve(&mut self, place: usize, index: u32) {
        let (anchor, up) = (self.patches.anchor, self.up);
        let part = self.part_mut(place);
        let Some(&Edit { mut leaf, mut patch, pose, removed, .. }) = part.edit(index) else { return };
        // A template is in the loose tree too, for the proxies that it answers for.
        let bounds = |origin| part.bounds(index, origin).filter(|_| pose.is_some() && !removed);
        let (record, mut reach) = (part.record(index), [0.0; 3]);
        reach[up] = record.overlay;
        let is_overlay = record.flags & Record::OVERLAY != 0 && part.route(index).flags & Record::TEMPLATE == 0;
        let overlay = is_overlay.then(|| bounds(anchor)).flatten().zip(part.handle(index));

        let bounds = bounds(part.pack.origin());
        if !leaf.zip(bounds).is_some_and(|(leaf, bounds)| part.loose.holds(leaf, &bounds)) {
            let loose = Arc::make_mut(&mut part.loose);
            // One that has moved before is given room, so that most of its moves leave the tree as it is.
            let room = if leaf.is_some() { 0.25 } else { 0.0 };
            leaf.into_iter().for_each(|leaf| loose.remove(leaf));
            leaf = bounds.map(|b| loose.insert(b.grown([b.half_area().sqrt().min(1e18) * room; 3]), index));
        }
        if patch.is_some() || overlay.is_some() {
            let patches = Arc::make_mut(&mut self.patches);
            patch.and_then(|id| patches.remove(id, up));
            patch = overlay.map(|(bounds, handle)| patches.insert(Patch::Overlay(handle), bounds.grown(reach), up));
        }
        self.part_mut(place).change(index, |edit| (edit.leaf, edit.patch) = (leaf, patch));
    }
}

impl Part {
    /// The materials of a collider's mesh, ascending.
    pub fn materials_of(&self, index: u32) -> Vec<u32> {
        let Some(mesh) = self.mesh(self.record(index).shape) else { return Vec::new() };
        let known = (self.tables().range_blocks.len() * 32) as u32;
        let triangles =
            mesh.first..mesh.first.saturating_add(if mesh.slot == NONE { mesh.count } else { 1 }).min(known);
        let mut materials = Vec::new();
        for material in triangles.map(|triangle| self.material_of(self.tables().code_of(triangle))) {
            materials.extend((material != NONE && materials.last() != Some(&material)).then_some(material));
        }
        materials.sort_unstable();
        materials.dedup();
        materials
    }

    pub fn material_name(&self, material: u32) -> &str {
        self.tables().materials.get(material as usize).map_or("", |material| self.tables().text(material.name))
    }

    pub(super) fn materials_matching(&self, index: u32, pattern: &str) -> Result<Arc<[u32]>, Error> {
        let (all, patterns) = (self.materials_of(index), Patterns::of_names([pattern]));
        let matches = |&material: &u32| !patterns.matches(&Subject::name(self.material_name(material))).is_empty();
        let matched: Arc<[u32]> = all.iter().copied().filter(matches).collect();
        if matched.is_empty() {
            let what = format!("material of `{}`", self.name(index));
            return Err(Error::unknown(&what, pattern, all.iter().map(|&material| self.material_name(material))));
        }
        Ok(matched)
    }
}
