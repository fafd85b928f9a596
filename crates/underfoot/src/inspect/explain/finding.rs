//! Which collider and triangle a hit was taken to be on, and why.

use underfoot_format::NONE;

use super::recorder::Recorder;
use crate::geometry::nearest::ANYWHERE;
use crate::resolve::belief::CLEARLY_NEARER;
use crate::resolve::observer::{Invalid, TriangleCheck};
use crate::resolve::site::{Site, Triangle};
use crate::{Collider, ColliderInfo, ColliderKind, Contact, Hit, NO_TRIANGLE, World};

/// How a hit's collider and triangle were settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Finding {
    /// They were not: the hit is invalid.
    Invalid,
    /// The hit names no collider, and none is within reach.
    OutOfReach,
    /// The hit names no collider, and the nearest was found.
    NearestCollider,
    /// The collider is a proxy, and the nearest of its targets answers, if it has any.
    Proxy,
    /// The collider's answer does not depend on a triangle.
    NoTriangleNeeded,
    /// The hit's triangle is within `tolerance`, or `trust_triangles` is set.
    Believed,
    /// The hit's triangle is farther than `tolerance`, or another is four times nearer, so the nearest was found.
    TooFar,
    /// The hit has no triangle, or one past the last, so the nearest was found.
    Searched,
    /// It is a cast, and has met this collider first.
    Cast,
    /// It is a cast, and has met nothing.
    Miss,
}

impl Finding {
    /// Its name in snake case, as the command line prints it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::OutOfReach => "out_of_reach",
            Self::NearestCollider => "nearest_collider",
            Self::Proxy => "proxy",
            Self::NoTriangleNeeded => "no_triangle_needed",
            Self::Believed => "believed",
            Self::TooFar => "too_far",
            Self::Searched => "searched",
            Self::Cast => "cast",
            Self::Miss => "miss",
        }
    }
}

/// The fields of an [`Explanation`](super::Explanation) that say where the hit is.
pub(super) struct Found<'a> {
    pub finding: Finding,
    pub reason: String,
    pub target: Option<Collider>,
    pub triangle: Option<u32>,
    pub distance: Option<f32>,
    pub material: Option<&'a str>,
    pub texture: Option<&'a str>,
}

impl Found<'_> {
    fn nowhere(finding: Finding, reason: String) -> Self {
        Self { finding, reason, target: None, triangle: None, distance: None, material: None, texture: None }
    }
}

pub(super) fn describe<'a>(world: &World, hit: Hit, seen: &Recorder<'a>) -> Found<'a> {
    if let Some(why) = seen.invalid {
        let reason = match why {
            Invalid::NotFinite => "the position is not finite",
            Invalid::BadVector => "the vector is zero or not finite",
            Invalid::BadWidth => "the width is not finite",
            Invalid::StaleHandle => "the collider's handle is stale",
            Invalid::NoGeometryForTriangle => "its triangle must be searched for, and the pack has no geometry",
            Invalid::NoGeometryForCollider => "its collider must be searched for, and a pack has no geometry",
        };
        return Found::nowhere(Finding::Invalid, reason.into());
    }
    let Some(mut site) = seen.owner else {
        return Found::nowhere(Finding::OutOfReach, out_of_reach(world, hit.position));
    };
    let info = ColliderInfo { pack: site.pack, index: site.collider };
    let (finding, reason) = match seen.target {
        Some(None) => return Found::nowhere(Finding::Proxy, "it is a proxy, and has no target".into()),
        Some(Some(_)) => (Finding::Proxy, format!("it is a proxy, and its nearest target is `{}`", info.name())),
        None if hit.collider.is_none() => {
            let reach = site.pack.geometry.settings().reach;
            (Finding::NearestCollider, format!("the hit names none, and it is the nearest within {reach}"))
        }
        None => describe_check(&site, hit.triangle, seen.check.unwrap_or(TriangleCheck::NotNeeded)),
    };

    let read = match site.triangle {
        Triangle::Found(triangle) if finding != Finding::NoTriangleNeeded => Some(triangle),
        _ => None,
    };
    let read = read.filter(|&triangle| triangle != NONE);
    let distance = match seen.target.flatten() {
        Some(target) => Some(target.distance),
        None => read.and_then(|triangle| distance_to(&site, triangle)).or_else(|| info.distance(site.position)),
    };
    // The material is of interest even where a tag has spared the hit its triangle.
    let tables = site.pack.tables();
    let material = site.settle_triangle(&mut ()).map_or(NONE, |triangle| tables.material_of(triangle));
    Found {
        finding,
        reason,
        target: seen.target.and(site.pack.handle(site.collider)),
        triangle: read.zip(info.mesh()).map(|(triangle, mesh)| triangle.wrapping_sub(mesh.first)),
        distance,
        material: Some(tables.material_name(material)).filter(|name| !name.is_empty()),
        texture: tables.texture_name(tables.texture_of(material)),
    }
}

/// For a cast that has been answered as `hit`, after it has `passed` some crossings.
pub(super) fn describe_cast<'a>(
    world: &World,
    hit: Hit,
    contact: Option<Contact>,
    passed: usize,
    seen: &Recorder<'a>,
) -> Found<'a> {
    match contact {
        _ if seen.invalid.is_some() => describe(world, hit, seen),
        None if passed > 0 => Found::nowhere(Finding::Miss, format!("the cast has no crossing {}", passed + 1)),
        None => Found::nowhere(Finding::Miss, "the cast meets nothing".into()),
        Some(Contact { distance, triangle, front, .. }) => {
            let side = if front { "front" } else { "back" };
            let when = if passed == 0 { "first".into() } else { format!("as crossing {}", passed + 1) };
            Found {
                finding: Finding::Cast,
                reason: format!("the cast meets its {side} {when}, after {distance:.3}"),
                triangle: (triangle != NO_TRIANGLE).then_some(triangle),
                distance: Some(distance),
                ..describe(world, hit, seen)
            }
        }
    }
}

fn describe_check(site: &Site, said: u32, check: TriangleCheck) -> (Finding, String) {
    const NEAREST: &str = "so the nearest is used";
    let info = ColliderInfo { pack: site.pack, index: site.collider };
    let tolerance = site.pack.geometry.settings().tolerance;
    let distance =
        || info.mesh().and_then(|mesh| distance_to(site, mesh.first.wrapping_add(said))).unwrap_or(f32::INFINITY);
    match check {
        TriangleCheck::NotNeeded => {
            let reason = match info.kind() {
                ColliderKind::Mesh => "all its triangles answer alike, so none is looked for",
                ColliderKind::Terrain => "it is a terrain, and has no triangles",
                ColliderKind::Plain => "it is in no scene, and has no triangles",
            };
            (Finding::NoTriangleNeeded, reason.into())
        }
        TriangleCheck::NotGiven => (Finding::Searched, format!("the hit has no triangle, {NEAREST}")),
        TriangleCheck::PastTheLast => {
            let last = info.triangle_count().saturating_sub(1);
            (Finding::Searched, format!("triangle {said} is past the last, {last}, {NEAREST}"))
        }
        TriangleCheck::Trusted => (Finding::Believed, format!("triangle {said} is taken on trust")),
        TriangleCheck::WithinTolerance => {
            (Finding::Believed, format!("triangle {said} is within the tolerance of {tolerance}, and is believed"))
        }
        TriangleCheck::NearerToAnother => {
            let far = distance();
            let other = format!("another is {CLEARLY_NEARER} times nearer");
            (Finding::TooFar, format!("triangle {said} is {far:.3} away, and {other}, {NEAREST}"))
        }
        TriangleCheck::TooFar => {
            let far = distance();
            (Finding::TooFar, format!("triangle {said} is {far:.3} away, past the tolerance of {tolerance}, {NEAREST}"))
        }
    }
}

fn distance_to(site: &Site, triangle: u32) -> Option<f32> {
    site.pack.geometry.triangle(triangle).map(|corners| site.local_point().squared_to(corners).sqrt())
}

fn out_of_reach(world: &World, position: [f32; 3]) -> String {
    let hole = terrain_with_hole(world, position).map(|name| format!("; `{name}` has a hole here")).unwrap_or_default();
    let in_each =
        world.packs.iter().map(|pack| (pack.geometry.nearest_of(ANYWHERE, position, f32::INFINITY, false), pack));
    let found = in_each.filter(|(found, _)| found.collider != NONE);
    let Some((found, pack)) = found.min_by(|a, b| a.0.distance.total_cmp(&b.0.distance)) else {
        return format!("the hit names none, and there is no mesh, nor a terrain over or under it{hole}");
    };
    let name = pack.name(found.collider);
    let distance = found.distance;
    let reach = pack.geometry.settings().reach;
    format!("the hit names none, and the nearest, `{name}`, is {distance:.3} away, past the reach of {reach}{hole}")
}

/// The name of a solid terrain that has a hole over or under a position.
fn terrain_with_hole(world: &World, position: [f32; 3]) -> Option<&str> {
    world.packs.iter().find_map(|pack| Some(pack.name(pack.geometry.hole_in_line(position)?)))
}
