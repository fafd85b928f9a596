//! What a collider is, and its geometry.

use std::fmt;

use glam::{DAffine3, DVec3};
use underfoot_format::collider::{Collider as Record, Mesh};
use underfoot_format::level_axes;
use underfoot_format::tables::Span;
use underfoot_format::terrain::Terrain;

use super::Transform;
use super::loaded::LoadedPack;
use crate::SurfaceId;

/// What shape a collider has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColliderKind {
    /// Triangles.
    Mesh = 0,
    /// A terrain, or one tile of one.
    Terrain = 1,
    /// None that underfoot knows.
    Plain = 2,
}

/// A view of one collider. Positions are relative to the world's origin.
#[derive(Clone, Copy)]
pub struct ColliderInfo<'a> {
    pub(crate) pack: &'a LoadedPack,
    pub(crate) index: u32,
}

impl<'a> ColliderInfo<'a> {
    /// Its name. A spawned instance has its original's.
    pub fn name(&self) -> &'a str {
        self.pack.name(self.index)
    }

    /// The name of its node, without the prefix, path or number that make its own name unique.
    pub fn node_name(&self) -> &'a str {
        let node = self.pack.tables().text(self.record().node);
        if node.is_empty() { self.name() } else { node }
    }

    /// What shape it has.
    pub fn kind(&self) -> ColliderKind {
        match (self.mesh(), self.terrain()) {
            (Some(_), _) => ColliderKind::Mesh,
            (None, Some(_)) => ColliderKind::Terrain,
            (None, None) => ColliderKind::Plain,
        }
    }

    /// Whether it is a prefab to spawn, which no search finds.
    pub fn is_template(&self) -> bool {
        self.pack.geometry.is_template(self.index)
    }

    /// Whether it is drawn over other colliders, and has no physics.
    pub fn is_overlay(&self) -> bool {
        self.record().flags & Record::OVERLAY != 0
    }

    /// If it is the top of a medium, how far that reaches under it.
    pub fn medium_reach(&self) -> Option<f32> {
        (self.record().flags & Record::MEDIUM != 0).then_some(self.record().reach)
    }

    /// Whether it is hidden, as baked or last set. No search finds it, but it answers by name, and in any other role.
    pub fn is_hidden(&self) -> bool {
        self.pack.geometry.is_hidden(self.index)
    }

    /// Whether other colliders answer for it.
    pub fn is_proxy(&self) -> bool {
        self.pack.geometry.is_proxy(self.index)
    }

    /// Whether a hit with no collider can find it: it is a mesh or a terrain, and none of the above.
    pub fn is_solid(&self) -> bool {
        self.pack.geometry.is_solid(self.index)
    }

    /// The surface that its tag gives the whole of it.
    pub fn tag(&self) -> Option<SurfaceId> {
        let added = self.pack.edits.get(self.index).and_then(|edit| edit.tag());
        added.or_else(|| self.pack.surfaces.id(self.pack.tables().slot(self.record().tag).tag))
    }

    /// From its mesh's coordinates to the world's, as baked or last set. A terrain's goes from the corner where its
    /// columns and rows start, and holds its turn.
    pub fn transform(&self) -> Transform {
        let terrain = self.terrain().map(|terrain| {
            let [across, along] = level_axes(self.pack.geometry.up());
            let mut placed = DAffine3::from_translation(terrain.position.into());
            for (axis, unturned) in [(across, [1.0, 0.0]), (along, [0.0, 1.0])] {
                let column = placed.matrix3.col_mut(axis);
                [column[across], column[along]] = terrain.turn.apply(unturned);
            }
            placed
        });
        let placed = terrain.unwrap_or_else(|| self.pack.geometry.pose(self.index).to_affine());
        Transform(DAffine3::from_translation(-DVec3::from(self.pack.geometry.origin())) * placed)
    }

    /// The lowest and the highest corner of a box round it, unless it is plain.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        self.pack.geometry.bounds(self.index, self.pack.geometry.origin()).map(|bounds| [bounds.min, bounds.max])
    }

    /// How many triangles its mesh has.
    pub fn triangle_count(&self) -> usize {
        self.mesh().map_or(0, |mesh| mesh.count as usize)
    }

    /// Its mesh's triangles in their numbers' order, in the mesh's own coordinates. Empty in a pack without geometry.
    ///
    /// Each keeps its winding, but may start at another corner than in the file. Instances give the very same slice.
    /// A face that `ignore_materials` leaves out has NaN for its corners.
    pub fn triangles(&self) -> &'a [[[f32; 3]; 3]] {
        self.mesh().map_or(&[], |mesh| Span { start: mesh.first, len: mesh.count }.of(self.pack.tables().triangles))
    }

    /// The names of its mesh's materials.
    pub fn materials(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let tables = self.pack.tables();
        self.pack.materials_of(self.index).into_iter().map(|material| tables.material_name(material))
    }

    /// A terrain's size along the world's axes, before it is turned.
    pub fn terrain_size(&self) -> Option<[f32; 3]> {
        self.terrain().map(|terrain| terrain.size.map(|side| side as f32))
    }

    /// The columns and rows of a terrain's heightmap, whose first and last samples are on its edges. A flat one has 2 × 2.
    pub fn terrain_samples(&self) -> Option<[usize; 2]> {
        self.terrain().map(|terrain| terrain.samples.map(|count| count.max(2) as usize))
    }

    /// The columns and rows of the cells that a terrain's holes are made of, if it has any.
    pub fn terrain_hole_cells(&self) -> Option<[usize; 2]> {
        let [first, second] = self.terrain().filter(|terrain| terrain.has_holes())?.holes;
        Some([0, 1].map(|i| first.size[i].max(second.size[i]) as usize))
    }

    /// The point of a terrain at fractions, from 0 to 1, of the way along its columns and along its rows. In a hole it is
    /// where the ground would be. `None` for any other collider, and in a pack without geometry.
    pub fn terrain_point(&self, fractions: [f64; 2]) -> Option<[f32; 3]> {
        let terrain = self.terrain_with_heights()?;
        let fractions = fractions.map(|fraction| fraction.clamp(0.0, 1.0));
        Some(self.relative_to_origin(self.pack.geometry.terrain_point(terrain, fractions)))
    }

    /// The point of a terrain's ground that is over or under a position, or at the nearest edge. `None` in a hole, for any
    /// other collider, and in a pack without geometry.
    pub fn ground(&self, position: impl Into<[f32; 3]>) -> Option<[f32; 3]> {
        let terrain = self.terrain_with_heights()?;
        let ground = self.pack.geometry.ground(terrain, position.into());
        (!ground.is_hole).then(|| self.relative_to_origin(ground.point))
    }

    fn relative_to_origin(&self, point: [f64; 3]) -> [f32; 3] {
        (DVec3::from(point) - DVec3::from(self.pack.geometry.origin())).as_vec3().into()
    }

    /// How far a position is from its nearest triangle, or from [`ColliderInfo::ground`]. `None` for a plain collider, and in
    /// a pack without geometry.
    pub fn distance(&self, position: impl Into<[f32; 3]>) -> Option<f32> {
        let position = position.into();
        let ground = self.ground(position).map(|ground| glam::Vec3::from(ground).distance(position.into()));
        ground.or_else(|| {
            let found = self.pack.geometry.nearest_in_mesh(self.index, position, f32::INFINITY);
            found.is_something().then_some(found.distance)
        })
    }

    /// Whether a cast that names no collider, and skips all that have moved, gives the answers that hits on this one get.
    pub(crate) fn is_fixed_ground(&self) -> bool {
        /// A proxy for a whole scene is judged by its first targets, since this is asked for each sample of a wheel.
        const MOST_TARGETS: usize = 16;
        let geometry = &self.pack.geometry;
        let is_unmoved = |collider: u32| geometry.moved_pose(collider).is_none();
        let is_fixed = |collider: u32| is_unmoved(collider) && geometry.is_solid(collider);
        if !self.is_proxy() {
            return is_fixed(self.index);
        }
        // The cast meets its targets, which know nothing of its override.
        let has_override = self.pack.edits.get(self.index).is_some_and(|edit| edit.surface.is_some());
        let mut targets = geometry.members(self.record().targets).iter().copied().take(MOST_TARGETS);
        is_unmoved(self.index) && !has_override && targets.all(is_fixed)
    }

    pub(crate) fn record(&self) -> &'a Record {
        self.pack.geometry.record(self.index)
    }

    pub(crate) fn mesh(&self) -> Option<&'a Mesh> {
        self.pack.geometry.mesh(self.index)
    }

    pub(crate) fn terrain(&self) -> Option<&'a Terrain> {
        self.pack.geometry.terrain(self.index)
    }

    fn terrain_with_heights(&self) -> Option<&'a Terrain> {
        if self.pack.pack().has_geometry() { self.terrain() } else { None }
    }
}

impl fmt::Debug for ColliderInfo<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ColliderInfo").field("name", &self.name()).field("kind", &self.kind()).finish_non_exhaustive()
    }
}
