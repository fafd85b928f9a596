//! A window on the single-hit path.

use super::covers::Overlay;
use super::site::Site;
use super::volumes::{VolumeRank, Volumes};
use crate::SurfaceId;
use crate::answer::sources::{Decision, Own};
use crate::geometry::nearest::Nearest;
use crate::world::loaded::LoadedPack;

/// Why a hit is invalid.
#[derive(Clone, Copy)]
pub(crate) enum Invalid {
    NotFinite,
    /// A cast's vector is zero or not finite.
    BadVector,
    /// A cast's width is not finite.
    BadWidth,
    StaleHandle,
    /// Its collider must be searched for.
    NoGeometryForCollider,
    /// Its triangle must be searched for.
    NoGeometryForTriangle,
}

/// How the triangle of a hit that names a mesh was settled.
#[derive(Clone, Copy)]
pub(crate) enum TriangleCheck {
    /// All of the mesh's triangles answer alike.
    NotNeeded,
    NotGiven,
    PastTheLast,
    Trusted,
    WithinTolerance,
    TooFar,
    NearerToAnother,
}

/// Is told each step of one hit's answer, as it is taken. `()` looks at none, and compiles to nothing.
#[allow(unused_variables)]
pub(crate) trait Observer<'a> {
    fn invalid(&mut self, why: Invalid) {}
    /// The collider that the hit names or is nearest to, unless none is in reach.
    fn located(&mut self, site: &Site<'a>) {}
    /// The search for a proxy's target.
    fn target(&mut self, found: Option<Nearest>) {}
    fn triangle(&mut self, check: TriangleCheck) {}
    /// The slot that one of the collider's own sources has read, if any, and whether that is its answer.
    fn own(&mut self, own: Own, site: &Site<'a>, slot: Option<u32>, answers: bool) {}
    fn paint(&mut self, surface: Option<SurfaceId>) {}
    fn overlay(&mut self, highest: Option<&Overlay<'a>>) {}
    fn volumes(&mut self, volumes: &Volumes, under: Decision) {}
    /// The collider that keeps the weather off.
    fn roof(&mut self, pack: &'a LoadedPack, collider: u32) {}
    /// The volume or the mesh whose medium the hit is in.
    fn medium_volume(&mut self, rank: VolumeRank) {}
    fn medium_mesh(&mut self, pack: &'a LoadedPack, collider: u32) {}
    /// The decision, before conditions.
    fn decided(&mut self, decision: Decision, sheltered: bool) {}
}

impl Observer<'_> for () {}
