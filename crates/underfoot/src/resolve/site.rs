//! A hit on one collider, and what each of that collider's own sources says there.

use underfoot_format::NONE;
use underfoot_format::alphamap::MARKED;
use underfoot_format::bvh::Bounds;
use underfoot_format::collider::Mesh;
use underfoot_format::pose::Pose;
use underfoot_format::slot::Code;
use underfoot_format::texel::TexelTriangle;

use super::belief::{Belief, Doubt};
use super::blend::LayerPoint;
use super::observer::{Invalid, Observer, TriangleCheck};
use super::texel::TexelPoint;
use crate::answer::sources::{Own, first_own};
use crate::geometry::LocalPoint;
use crate::world::loaded::{LoadedPack, runtime_slot};
use crate::{NO_TRIANGLE, Source};

/// What is known of a hit's triangle.
#[derive(Clone, Copy)]
pub(crate) enum Triangle {
    /// What the caller says: a number in the mesh, which may be wrong.
    Said(u32),
    /// A number in the pack.
    Found(u32),
    /// It had to be searched for, and the pack has no geometry.
    Unknowable,
}

/// What a collider's own sources have decided.
#[derive(Clone, Copy)]
pub(crate) struct OwnAnswer {
    pub slot: u32,
    /// The collider that answers: the one that was hit, or a proxy's target.
    pub owner: u32,
    /// Where the layers of a terrain or a mask were last read.
    pub layers: LayerPoint,
}

/// A hit on one collider. It finds its triangle, and its point on that, only when a source needs them.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub pack: &'a LoadedPack,
    pub collider: u32,
    pub position: [f32; 3],
    pub triangle: Triangle,
    pub layers: LayerPoint,
    /// The shares of the triangle's second and third corners.
    shares: Option<[f32; 2]>,
    /// The position is on the collider where it was baked, as a moved proxy's hits are on its targets.
    as_baked: bool,
}

impl<'a> Site<'a> {
    #[inline]
    pub fn new(pack: &'a LoadedPack, collider: u32, position: [f32; 3], triangle: Triangle) -> Self {
        Self { pack, collider, position, triangle, layers: LayerPoint::NOWHERE, shares: None, as_baked: false }
    }

    /// The point with these shares of a triangle's second and third corners.
    #[inline]
    pub fn on_triangle(pack: &'a LoadedPack, collider: u32, triangle: u32, shares: [f32; 2]) -> Self {
        Self { shares: Some(shares), ..Self::new(pack, collider, [0.0; 3], Triangle::Found(triangle)) }
    }

    /// The collider's answer. A proxy has no source but an override, and leaves the rest to its nearest target.
    #[inline]
    pub fn answer(mut self, observer: &mut impl Observer<'a>) -> OwnAnswer {
        if self.pack.geometry.is_proxy(self.collider) {
            if let Some(slot) = self.ask(Own::Override, observer) {
                return self.answer_of(slot);
            }
            match self.target(observer) {
                Some(target) => self = target,
                None => return self.answer_of(Code::NOTHING.0),
            }
        }
        let slot = self.slot(observer);
        self.answer_of(slot)
    }

    /// The slot of the first of the collider's own sources that has an answer.
    #[inline]
    pub fn slot(&mut self, observer: &mut impl Observer<'a>) -> u32 {
        first_own(|own| self.ask(own, observer)).unwrap_or(Code::NOTHING.0)
    }

    fn answer_of(&self, slot: u32) -> OwnAnswer {
        OwnAnswer { slot, owner: self.collider, layers: self.layers }
    }

    #[inline(always)]
    fn ask(&mut self, own: Own, observer: &mut impl Observer<'a>) -> Option<u32> {
        let slot = self.read(own, observer);
        if matches!(self.triangle, Triangle::Unknowable) {
            observer.invalid(Invalid::NoGeometryForTriangle);
            return Some(Code::INVALID.0);
        }
        let answer = slot.filter(|&slot| self.pack.palette.source(slot) == own.source());
        observer.own(own, self, slot, answer.is_some());
        answer
    }

    /// The slot that a source reads here. The palette says whether it has an answer by that source.
    #[inline(always)]
    fn read(&mut self, own: Own, observer: &mut impl Observer<'a>) -> Option<u32> {
        let pack = self.pack;
        let tables = pack.tables();
        match own {
            Own::Override => {
                let edit = pack.edits.get(self.collider)?;
                let surface = match edit.surface {
                    Some(whole) => whole,
                    None if edit.materials.is_empty() => return None,
                    None => edit.surface_of(tables.material_of(self.settle_triangle(observer)?))?,
                };
                Some(runtime_slot(tables, surface, own).0)
            }
            Own::Tag => match pack.edits.get(self.collider).and_then(|edit| edit.tag()) {
                Some(tag) => Some(runtime_slot(tables, tag, own).0),
                None => Some(pack.geometry.record(self.collider).tag).filter(|&slot| slot != NONE),
            },
            Own::Mask => self.read_triangle(observer, |site, point| {
                let (slot, layers) = point.mask_slot(tables)?;
                site.layers = layers;
                Some(slot)
            }),
            Own::Atlas => self.read_triangle(observer, |_, point| point.region_slot(tables)),
            Own::Material | Own::Texture => self.read_triangle(observer, |_, point| Some(point.material_slot())),
            Own::Tree => self.tree_slot(),
            Own::Terrain => self.layer_slot(),
        }
    }

    /// The one slot of the whole triangle, or else what `at_point` reads at the hit's point on it.
    #[inline(always)]
    fn read_triangle(
        &mut self,
        observer: &mut impl Observer<'a>,
        at_point: impl FnOnce(&mut Self, TexelPoint<'a>) -> Option<u32>,
    ) -> Option<u32> {
        let tables = self.pack.tables();
        let code = tables.code_of(self.settle_triangle(observer)?);
        match tables.texel_triangle(code) {
            None => Some(code.index()),
            Some(texels) => {
                let point = self.texel_point(texels)?;
                at_point(self, point)
            }
        }
    }

    pub fn texel_point(&mut self, texels: &'a TexelTriangle) -> Option<TexelPoint<'a>> {
        let shares = self.shares.unwrap_or_else(|| self.local_point().closest(&texels.corners).shares);
        self.shares = Some(shares);
        TexelPoint::new(self.pack.tables(), texels, shares)
    }

    pub fn local_point(&self) -> LocalPoint {
        let geometry = &self.pack.geometry;
        let pose: Pose =
            if self.as_baked { geometry.tables().pose(self.collider) } else { geometry.pose(self.collider) };
        LocalPoint::new(geometry, &pose, self.position)
    }

    /// The number in the pack of a triangle that answers as the hit's does, if the collider is a mesh.
    #[inline(always)]
    pub fn settle_triangle(&mut self, observer: &mut impl Observer<'a>) -> Option<u32> {
        if let Triangle::Said(said) = self.triangle {
            let (check, triangle) = self.check(self.pack.geometry.mesh(self.collider)?, said);
            observer.triangle(check);
            self.triangle = triangle.map_or(Triangle::Unknowable, Triangle::Found);
        }
        match self.triangle {
            Triangle::Found(triangle) if triangle != NONE => Some(triangle),
            _ => None,
        }
    }

    fn check(&self, mesh: &Mesh, said: u32) -> (TriangleCheck, Option<u32>) {
        let geometry = &self.pack.geometry;
        let settings = geometry.settings();
        let named = mesh.first.wrapping_add(said);
        if mesh.slot != NONE {
            return (TriangleCheck::NotNeeded, Some(mesh.first));
        }
        if settings.trust_triangles && said < mesh.count {
            return (TriangleCheck::Trusted, Some(named));
        }
        let local = self.local_point();
        let nearest = |limit: f32| {
            let found = geometry.nearest_in_mesh(self.collider, self.position, limit);
            found.is_something().then_some(found.triangle)
        };
        let corners = if said < mesh.count { geometry.triangle(named) } else { None };
        let Some(corners) = corners else {
            let check = if said == NO_TRIANGLE { TriangleCheck::NotGiven } else { TriangleCheck::PastTheLast };
            return (check, nearest(f32::INFINITY));
        };
        match Belief::new(geometry).doubt(local.squared_to(corners)) {
            Doubt::None => (TriangleCheck::WithinTolerance, Some(named)),
            Doubt::TooFar => (TriangleCheck::TooFar, nearest(f32::INFINITY)),
            Doubt::IfAnotherIsWithin(limit) => match nearest(limit) {
                Some(other) if other != named => (TriangleCheck::NearerToAnother, Some(other)),
                _ => (TriangleCheck::WithinTolerance, Some(named)),
            },
        }
    }

    /// The hit on a proxy's nearest target. A proxy that has moved carries the hit back to where they were all baked.
    fn target(&self, observer: &mut impl Observer<'a>) -> Option<Self> {
        let geometry = &self.pack.geometry;
        let carried = geometry.carry_back(self.collider, self.position);
        let as_baked = carried.is_some();
        let position = carried.unwrap_or(self.position);
        let set = geometry.record(self.collider).targets;
        let found = geometry.nearest_of(set, position, f32::INFINITY, as_baked);
        let on_target = Self::new(self.pack, found.collider, position, Triangle::Found(found.triangle));
        let target = (found.collider != NONE).then_some(Self { as_baked, ..on_target });
        observer.target(target.and(Some(found)));
        target
    }

    /// The slot of the first tree here whose kind has a surface.
    fn tree_slot(&self) -> Option<u32> {
        let geometry = &self.pack.geometry;
        let tables = geometry.tables();
        let terrain = geometry.terrain(self.collider)?;
        let grid = self.pack.grids.get(geometry.record(self.collider).shape.index() as usize)?;
        if tables.winners.get(grid.index_at(self.position)) != Some(&MARKED) {
            return None;
        }
        let position = geometry.in_pack(self.position);
        let mut first = NONE;
        tables.visit(&terrain.trees, &Bounds::of(&[position]), |index| {
            if trunk_answers(self.pack, index, position) {
                first = first.min(index);
            }
        });
        tables.trunks.get(first as usize).map(|trunk| trunk.slot & Code::INDEX)
    }

    /// The slot of a terrain's winning layer.
    fn layer_slot(&mut self) -> Option<u32> {
        let geometry = &self.pack.geometry;
        let alphamap = &geometry.terrain(self.collider)?.alphamap;
        let index = geometry.record(self.collider).shape.index();
        let grid = self.pack.grids.get(index as usize)?;
        self.layers = LayerPoint::on_terrain(index, grid.on_alphamap(self.position));
        let winner = match geometry.tables().winners.get(grid.index_at(self.position)) {
            Some(&MARKED) => alphamap.winner(geometry.tables(), self.layers.point),
            Some(&winner) => winner,
            None => 0,
        };
        Some(alphamap.slot(winner))
    }
}

/// Whether a trunk holds a position that is relative to the pack's origin, and its kind has a surface.
#[inline(always)]
pub(super) fn trunk_answers(pack: &LoadedPack, index: u32, position: [f32; 3]) -> bool {
    pack.tables().trunks.get(index as usize).is_some_and(|trunk| {
        trunk.holds(pack.geometry.up(), position) & (pack.palette.source(trunk.slot) == Source::Tree)
    })
}
