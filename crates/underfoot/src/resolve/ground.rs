//! What one hit's collider is made of there: the sources `override` and `tag` to `terrain`.

use glam::DVec3;
use underfoot_format::NONE;
use underfoot_format::alphamap::ESCAPE;
use underfoot_format::bvh::Bounds;
use underfoot_format::collider::Mesh;
use underfoot_format::pose::Pose;
use underfoot_format::slot::Code;

use super::blend::Spot;
use super::nearest::{self, Aim, Nearest};
use crate::Source;
use crate::world::part::Part;

/// What is known of a hit's triangle.
#[derive(Clone, Copy)]
pub(crate) enum Hint {
    /// What the caller says: a number in the mesh, which may be wrong.
    Said(u32),
    /// What a search found: a number in the pack.
    Found(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct Ground {
    pub slot: u32,
    /// The collider that answers: the one that was hit, or a proxy's target.
    pub owner: u32,
    pub spot: Spot,
}

impl Ground {
    fn plain(code: Code, owner: u32) -> Self {
        Self { slot: code.index(), owner, spot: Spot::NOWHERE }
    }
}

impl Part {
    pub fn ground(&self, index: u32, position: [f32; 3], mut hint: Hint) -> Ground {
        let (record, edit) = (self.record(index), self.edit(index));
        if let Some(surface) = edit.and_then(|edit| edit.surface) {
            return Ground::plain(self.slot_for(surface, Source::Override), index);
        }
        if let Some((edit, mesh)) = edit.filter(|edit| !edit.materials.is_empty()).zip(self.mesh(record.shape)) {
            let Some(triangle) = self.triangle(mesh, &self.pose(index), position, hint) else {
                return Ground::plain(Code::INVALID, index);
            };
            if let Some(slot) = self.material_override(edit, triangle) {
                return Ground::plain(slot, index);
            }
            hint = Hint::Found(triangle);
        }
        if record.targets == NONE {
            return self.own_ground(index, &self.pose(index), position, hint);
        }
        self.target(index, position).map_or(Ground::plain(Code::NOTHING, index), |(found, pose, position)| {
            self.own_ground(found.collider, &pose, position, Hint::Found(found.triangle))
        })
    }

    /// The target that answers for a proxy, with the pose and the position to read it by.
    #[inline]
    pub fn target(&self, index: u32, position: [f32; 3]) -> Option<(Nearest, Pose, [f32; 3])> {
        let carried = self.edit(index).and_then(|edit| Some(self.carry_back(&edit.pose?, edit.source, position)));
        let (position, targets) = (carried.unwrap_or(position), self.record(index).targets);
        let found = self.nearest_of(targets, position, Nearest::within(f32::INFINITY), carried.is_some());
        let pose = || if carried.is_some() { self.baked_pose(found.collider) } else { self.pose(found.collider) };
        (found.collider != NONE).then(|| (found, pose(), position))
    }

    pub fn material_override(&self, edit: &crate::world::part::Edit, triangle: u32) -> Option<Code> {
        let material = self.material_of(self.tables().code_of(triangle));
        let newest = edit.materials.iter().rfind(|entry| entry.1.binary_search(&material).is_ok())?;
        Some(self.slot_for(newest.2, Source::Override))
    }

    /// A collider's answer from `tag` on.
    pub fn own_ground(&self, index: u32, pose: &Pose, position: [f32; 3], hint: Hint) -> Ground {
        let record = self.record(index);
        if let Some(tag) = self.edit(index).and_then(|edit| edit.plain.as_ref()?.1) {
            return Ground::plain(self.slot_for(tag, Source::Tag), index);
        } else if record.tag != NONE {
            return Ground::plain(Code(record.tag), index);
        } else if record.shape.kind() == Code::TERRAIN {
            let (slot, spot) = self.terrain_slot(record.shape.index(), position);
            return Ground { slot, owner: index, spot };
        }
        let Some(mesh) = self.mesh(record.shape) else { return Ground::plain(Code::NOTHING, index) };
        let code =
            self.triangle(mesh, pose, position, hint).map_or(Code::INVALID, |found| self.tables().code_of(found));
        match self.tables().texel_triangles.get(code.index() as usize).filter(|_| code.kind() == Code::TEXEL) {
            None => Ground::plain(code, index),
            Some(triangle) => {
                let (slot, spot) =
                    self.texel_slot(triangle, Aim::new(self, pose, position).closest(&triangle.corners).shares);
                Ground { slot, owner: index, spot }
            }
        }
    }

    /// A collider's own slot at the point of a triangle with these shares of its second and third corners.
    pub fn triangle_slot(&self, index: u32, triangle: u32, shares: [f32; 2]) -> u32 {
        let edited = self.edit(index).and_then(|edit| {
            let whole = edit.surface.map(|surface| self.slot_for(surface, Source::Override));
            whole.or_else(|| self.material_override(edit, triangle))
        });
        let tag = Some(self.record(index).tag).filter(|&tag| tag != NONE);
        let code = edited.or(tag.map(Code)).unwrap_or_else(|| self.tables().code_of(triangle));
        let texels = self.tables().texel_triangles.get(code.index() as usize).filter(|_| code.kind() == Code::TEXEL);
        texels.map_or(code.index(), |texels| self.texel_slot(texels, shares).0)
    }

    /// The number in the pack of a triangle that answers as the hit's does. `None` if that needs geometry that it lacks.
    pub fn triangle(&self, mesh: &Mesh, pose: &Pose, position: [f32; 3], hint: Hint) -> Option<u32> {
        let said = match hint {
            Hint::Found(triangle) => return Some(triangle),
            Hint::Said(_) if mesh.slot != NONE => return Some(mesh.first),
            Hint::Said(number) => (number < mesh.count).then(|| mesh.first.wrapping_add(number)),
        };
        if self.settings.trust_triangles && said.is_some() {
            return said;
        }
        let aim = Aim::new(self, pose, position);
        said.filter(|&at| self.is_near(&aim, at)).or_else(|| Some(nearest::in_mesh(self, mesh, &aim, f32::INFINITY)?.1))
    }

    /// Whether a hit is near enough to a triangle of the pack for its number to be believed.
    #[inline]
    pub fn is_near(&self, aim: &Aim, triangle: u32) -> bool {
        let tolerance = Nearest::within(self.settings.tolerance).squared;
        self.tables().triangles.get(triangle as usize).is_some_and(|corners| aim.squared_to(corners) <= tolerance)
    }

    /// The slot of a tree at a position, else of the terrain's winning layer.
    pub fn terrain_slot(&self, terrain: u32, position: [f32; 3]) -> (u32, Spot) {
        let tables = self.tables();
        let Some((record, plane)) = tables.terrains.get(terrain as usize).zip(self.planes.get(terrain as usize)) else {
            return (Code::NOTHING.0, Spot::NOWHERE);
        };
        let spot = Spot::on_terrain(terrain, plane.on_alphamap(position));
        let winner = tables.winners.get(plane.place(position)).copied().unwrap_or(0);
        if winner != ESCAPE {
            return (record.alphamap.slot(winner), spot);
        }
        let (within, mut first) = (self.within(position), NONE);
        record.trees.visit(tables.nodes, &Bounds::of(&[within]), |index| {
            let answers = |slot: u32| self.palette.source(slot) == Source::Tree;
            if tables
                .trunks
                .get(index as usize)
                .is_some_and(|trunk| trunk.holds(self.up(), within) && answers(trunk.slot))
            {
                first = first.min(index);
            }
        });
        let tree = tables.trunks.get(first as usize).map(|trunk| (trunk.slot & Code::INDEX, Spot::NOWHERE));
        tree.unwrap_or_else(|| (record.alphamap.slot(record.alphamap.winner(tables, spot.point)), spot))
    }

    /// Where a position on a moved collider is on the baked one. A flattened collider has no way back, and leaves it.
    fn carry_back(&self, pose: &Pose, source: u32, position: [f32; 3]) -> [f32; 3] {
        let (back, origin) =
            (self.baked_pose(source).to_affine() * pose.to_affine().inverse(), DVec3::from(self.origin));
        let carried = (back.transform_point3(DVec3::from(position.map(f64::from)) + origin) - origin).as_vec3();
        if carried.is_finite() { carried.into() } else { position }
    }
}
