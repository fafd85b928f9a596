//! What is asked of the geometry: where a query is, what it may meet, and the three kinds that there are.

use bytemuck::{Pod, Zeroable};
use underfoot_format::NONE;

use super::Geometry;
use super::measure::{self, Local, Measured};
use super::probe::{BoxProbe, Probe, SegmentProbe};
use super::vector::Corners;
use super::vicinity::{Sweep, Vicinity};
use crate::simd::Lanes;

/// The set of the solid colliders, which hits and casts that name none search.
pub(crate) const ANYWHERE: u32 = 0;
/// What a query skips to pass through every collider that has been moved or spawned.
pub(crate) const ALL_MOVED: u32 = NONE - 1;

/// A position in the world, and a range of distances from it: along a direction, or in any.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Query {
    pub position: [f32; 3],
    pub to: f32,
    /// Of unit length, or zero.
    pub direction: [f32; 3],
    pub from: f32,
}

impl Query {
    #[inline(always)]
    pub fn around(position: [f32; 3], radius: f32) -> Self {
        Self { position, to: radius, direction: [0.0; 3], from: 0.0 }
    }

    #[inline(always)]
    pub fn floats(&self) -> &[f32; 8] {
        bytemuck::cast_ref(self)
    }
}

/// What a query may meet.
#[derive(Clone, Copy, PartialEq, Eq, Zeroable)]
#[repr(u32)]
pub(crate) enum Scope {
    Set(u32) = 0,
    Collider(u32),
}

impl Geometry {
    /// The scope that is just one collider. One that is badly sheared has a set for that.
    #[inline(always)]
    pub fn scope_of(&self, collider: u32) -> Scope {
        let tables = self.tables();
        match tables.sheared.binary_search(&collider) {
            Ok(at) if self.is_as_baked(collider) => {
                Scope::Set((tables.targets.len() + at).wrapping_sub(tables.sheared.len()) as u32)
            }
            _ => Scope::Collider(collider),
        }
    }

    /// Whether a query that skips a collider, [`NONE`] or [`ALL_MOVED`] passes through another. A proxy stands for its
    /// targets.
    #[inline(always)]
    pub(super) fn is_skipped(&self, skip: u32, collider: u32) -> bool {
        let is_target = || self.members(self.record(skip).targets).binary_search(&collider).is_ok();
        match skip {
            NONE => false,
            ALL_MOVED => self.moved_pose(collider).is_some(),
            _ => collider == skip || is_target(),
        }
    }
}

/// What a query's distances are.
pub(super) trait Kind {
    const HAS_DIRECTION: bool;
    /// What suits it in a mesh's own frame, in which any direction may be slanted.
    type MeshProbe: Probe;

    fn sweep<L: Lanes>(around: &Vicinity<L>, from: L, to: L) -> Sweep<L>;
    fn measure<L: Lanes>(corners: Corners<L>, local: &Local<L>) -> Measured<L>;
}

/// The least in any direction.
pub(super) struct FromPoint;

impl Kind for FromPoint {
    const HAS_DIRECTION: bool = false;
    type MeshProbe = BoxProbe;

    #[inline(always)]
    fn sweep<L: Lanes>(around: &Vicinity<L>, _from: L, radius: L) -> Sweep<L> {
        around.ball(radius)
    }

    #[inline(always)]
    fn measure<L: Lanes>(corners: Corners<L>, local: &Local<L>) -> Measured<L> {
        measure::from_point(corners, local)
    }
}

/// Along its direction. Those behind the position count, as negative, only if `BOTH_WAYS`.
pub(super) struct Along<const BOTH_WAYS: bool>;

pub(super) type AlongRay = Along<false>;
pub(super) type AlongLine = Along<true>;

impl<const BOTH_WAYS: bool> Kind for Along<BOTH_WAYS> {
    const HAS_DIRECTION: bool = true;
    type MeshProbe = SegmentProbe;

    #[inline(always)]
    fn sweep<L: Lanes>(around: &Vicinity<L>, from: L, to: L) -> Sweep<L> {
        around.stretch(from, to)
    }

    #[inline(always)]
    fn measure<L: Lanes>(corners: Corners<L>, local: &Local<L>) -> Measured<L> {
        if BOTH_WAYS { measure::along_line(corners, local) } else { measure::along_ray(corners, local) }
    }
}
