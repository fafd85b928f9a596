//! What lies over a collider's own answer: paint, overlays and volumes.

use underfoot_format::level_axes;
use underfoot_format::slot::Code;

use super::observer::Observer;
use super::site::{Site, Triangle};
use super::volumes::Volumes;
use crate::answer::sources::{Cover, Decision, with_covers};
use crate::geometry::TOUCHING;
use crate::geometry::nearest::Nearest;
use crate::geometry::upright::Crossing;
use crate::world::loaded::LoadedPack;
use crate::world::patches::Patch;
use crate::{Collider, Source, SurfaceId, World};

/// An overlay that has an answer at a position.
#[derive(Clone, Copy)]
pub(crate) struct Overlay<'a> {
    pub site: Site<'a>,
    pub slot: u32,
    /// How far over the position it is.
    pub height: f32,
}

impl<'a> Overlay<'a> {
    /// Whether a crossing is within its overlay's distance, and the slot there is an answer.
    #[inline(always)]
    pub fn answers(pack: &LoadedPack, crossing: Crossing, slot: impl FnOnce() -> u32) -> bool {
        let is_within = crossing.height.abs() <= pack.geometry.record(crossing.collider).reach + crossing.rounding;
        is_within && !pack.palette.source(slot()).is_fallback()
    }

    /// The slot of an overlay where the upright line through a position crosses it.
    #[inline(always)]
    pub fn slot_at(pack: &LoadedPack, position: [f32; 3], crossing: Crossing) -> u32 {
        let route = pack.route(crossing.collider);
        let code = if route.count > 0 { pack.tables().code_of(crossing.triangle) } else { route.otherwise };
        if code.kind() == Code::SLOT { code.index() } else { Overlay::site(pack, position, crossing).slot(&mut ()) }
    }

    fn site(pack: &'a LoadedPack, mut position: [f32; 3], crossing: Crossing) -> Site<'a> {
        position[pack.geometry.up()] += crossing.height;
        Site::new(pack, crossing.collider, position, Triangle::Found(crossing.triangle))
    }
}

/// Whether paint lies over a decision. A tree is not painted.
#[inline(always)]
pub(super) fn takes_paint(under: Decision) -> bool {
    under.source != Source::Tree
}

/// The covers at one position.
pub(crate) struct Covers<'a> {
    pub world: &'a World,
    pub position: [f32; 3],
    /// The collider whose own answer they lie over.
    pub owner: Option<Collider>,
    /// False if the occupancy grids show that there are none, which spares their BVHs.
    pub may_be_near: bool,
}

impl<'a> Covers<'a> {
    /// What replaces the owner's own decision, if anything does.
    #[inline]
    pub fn decide(&self, own: Decision, observer: &mut impl Observer<'a>) -> Option<Decision> {
        with_covers(own, |cover, under| match cover {
            Cover::Paint => {
                let paint = if self.may_be_near && takes_paint(under) { self.paint() } else { None };
                observer.paint(paint);
                paint
            }
            Cover::Overlay => {
                let highest = if self.may_be_near { self.highest_overlay() } else { None };
                observer.overlay(highest.as_ref());
                highest.map(|overlay| overlay.site.pack.palette.decision(overlay.slot).surface)
            }
            Cover::Volume => {
                let volumes = if self.may_be_near { self.volumes(under.surface) } else { Volumes::default() };
                observer.volumes(&volumes, under);
                volumes.applied.map(|(_, surface)| surface)
            }
        })
    }

    /// The newest paint on the owner here.
    fn paint(&self) -> Option<SurfaceId> {
        let mut newest = None;
        // Paint has no height, though its box must have one.
        let mut point = self.world.absolute(self.position);
        point[self.world.up] = self.world.patches.anchor()[self.world.up];
        self.world.patches.visit(point, [0.0; 3], |id, patch| {
            newest = newest.max(self.paint_of(patch).map(|surface| (id, surface)));
        });
        newest.map(|(_, surface)| surface)
    }

    /// The surface of a patch that is paint on the owner here.
    #[inline(always)]
    pub fn paint_of(&self, patch: &Patch) -> Option<SurfaceId> {
        let Patch::Paint { terrain, center, radius, surface } = *patch else { return None };
        let point = self.world.absolute(self.position);
        let [across, along] = level_axes(self.world.up);
        let [a, b] = [point[across] - center[0], point[along] - center[1]];
        let is_within = a * a + b * b <= radius * radius;
        let is_on_terrain = Some(terrain) == self.owner || (is_within && self.world.are_tiles(terrain, self.owner));
        (is_within & is_on_terrain).then_some(surface)
    }

    fn highest_overlay(&self) -> Option<Overlay<'a>> {
        let mut highest = Nearest::NOTHING;
        let mut winner = None;
        for pack in self.world.packs.iter() {
            let Some(layer) = pack.geometry.overlays() else { continue };
            let slot = |crossing| Overlay::slot_at(pack, self.position, crossing);
            let counts = |crossing| Overlay::answers(pack, crossing, || slot(crossing));
            let found = pack.geometry.highest(layer, self.position, counts);
            if found.beats(&highest) {
                highest = found;
                let crossing = Crossing::of(&found);
                let site = Overlay::site(pack, self.position, crossing);
                winner = Some(Overlay { site, slot: slot(crossing), height: crossing.height });
            }
        }
        winner
    }

    /// No less than the [rounding](Self::rounding) along any axis.
    #[inline(always)]
    pub fn most_rounding(&self) -> f32 {
        let [x, y, z] = self.position.map(f32::abs);
        let from_zero = self.world.origin[self.world.up].abs() as f32;
        (x + y + z + from_zero) * (2.0 * f32::EPSILON) + 2.0 * TOUCHING * self.world.units_per_metre
    }

    /// How far the position may be from where it is meant to be, along each axis. Along `up` that takes in the rounding of a
    /// floor's height in its file, so that a box that stands on the floor holds it wherever the origin is.
    #[inline(always)]
    pub fn rounding(&self) -> [f32; 3] {
        let up = self.world.up;
        let half_a_step = |coordinate: f32| {
            let size = coordinate.abs().max(f32::MIN_POSITIVE * 1e8);
            (size - f32::from_bits(size.to_bits() - 1)) / 2.0
        };
        let mut rounding = self.position.map(half_a_step);
        rounding[up] += half_a_step(self.world.absolute(self.position)[up] as f32);
        rounding[up] += TOUCHING * self.world.units_per_metre;
        rounding
    }
}
