//! The first part of a story: which collider and triangle a hit is taken to be on, and why.

use underfoot_format::NONE;
use underfoot_format::collider::Mesh;
use underfoot_format::pose::Pose;

use super::Explanation;
use crate::internal::TriangleInfo;
use crate::resolve::ground::{Ground, Hint};
use crate::resolve::nearest::{ANYWHERE, Aim, Nearest};
use crate::world::part::Part;
use crate::{ColliderInfo, Hit, NO_TRIANGLE, Source, World};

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
    /// The hit's triangle is farther than `tolerance`, so the nearest was found.
    TooFar,
    /// The hit has no triangle, or one past the last, so the nearest was found.
    Searched,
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
        }
    }
}

/// Where a valid hit is.
pub(super) struct Site<'a> {
    pub world: &'a World,
    pub hit: Hit,
    pub part: &'a Part,
    /// The collider that was hit. With nothing in reach, it has no handle.
    pub index: u32,
    pub ground: Ground,
    /// The owner's pose and the position to read it by, which a moved proxy carries back to where it was baked.
    pub pose: Pose,
    pub position: [f32; 3],
    /// A triangle of the owner that answers as the hit's does.
    pub triangle: Option<TriangleInfo<'a>>,
}

impl<'a> Site<'a> {
    /// Tells the finding, the triangle and its material. `None` for an invalid hit.
    pub fn of(world: &'a World, hit: Hit, story: &mut Explanation<'a>) -> Option<Self> {
        let Some((part, index, hint)) = world.locate(hit).filter(|_| story.answer.source != Source::Invalid) else {
            story.finding_reason = match hit.collider {
                _ if !hit.position.iter().all(|v| v.is_finite()) => "the position is not finite",
                Some(collider) if world.find(collider).is_none() => "the collider's handle is stale",
                Some(_) => "its triangle must be searched for, and the pack has no geometry",
                None => "its collider must be searched for, and a pack has no geometry",
            }
            .into();
            return None;
        };
        let (position, pose) = (hit.position, part.pose(index));
        let ground = part.ground(index, position, hint);
        let mut site = Self { world, hit, part, index, ground, pose, position, triangle: None };
        (story.finding, story.finding_reason) = site.settle(hint, story);
        story.material = site.triangle.map(|triangle| triangle.material()).filter(|name| !name.is_empty());
        story.texture = site.triangle.and_then(|triangle| triangle.texture());
        Some(site)
    }

    /// The collider that answers.
    pub fn owner(&self) -> ColliderInfo<'a> {
        ColliderInfo { part: self.part, index: self.ground.owner }
    }

    /// The name of the collider, or else of its target, if it has a flag.
    pub fn flagged(&self, flag: u32) -> Option<&'a str> {
        let flagged = [self.index, self.ground.owner].into_iter().find(|&at| self.part.route(at).flags & flag != 0);
        flagged.map(|at| self.part.name(at))
    }

    fn settle(&mut self, hint: Hint, story: &mut Explanation<'a>) -> (Finding, String) {
        let (part, source) = (self.part, self.part.palette.source(self.ground.slot));
        if story.answer.collider.is_none() {
            return (Finding::OutOfReach, self.out_of_reach());
        } else if part.record(self.index).targets != NONE && source != Source::Override {
            let Some((found, pose, position)) = part.target(self.index, self.position) else {
                return (Finding::Proxy, "it is a proxy, and has no target".into());
            };
            (self.pose, self.position) = (pose, position);
            (story.target, story.distance) = (part.handle(found.collider), Some(found.squared.sqrt()));
            self.read(found.triangle, story);
            return (Finding::Proxy, format!("it is a proxy, and its nearest target is `{}`", self.owner().name()));
        }
        story.distance = self.owner().distance(self.position);
        let said = match hint {
            Hint::Said(said) => said,
            Hint::Found(triangle) => {
                self.read(triangle, story);
                let reach = part.settings.reach;
                return (Finding::NearestCollider, format!("the hit names none, and it is the nearest within {reach}"));
            }
        };
        let Some(mesh) = self.owner().mesh() else {
            let what = if self.owner().terrain().is_some() { "a terrain" } else { "in no scene" };
            return (Finding::NoTriangleNeeded, format!("it is {what}, and has no triangles"));
        };
        let edit = part.edit(self.index);
        let by_material = edit.is_some_and(|edit| edit.surface.is_none() && !edit.materials.is_empty());
        let triangle = part.triangle(mesh, &self.pose, self.position, hint).unwrap_or(NONE);
        self.read(triangle, story);
        if mesh.slot != NONE || (matches!(source, Source::Tag | Source::Override) && !by_material) {
            story.triangle = None;
            return (Finding::NoTriangleNeeded, "all its triangles answer alike, so none is looked for".into());
        }
        story.distance = self.distance_to(triangle);
        self.judge(mesh, said)
    }

    fn judge(&self, mesh: &Mesh, said: u32) -> (Finding, String) {
        let (settings, triangle) = (self.part.settings, mesh.first.wrapping_add(said));
        let (tolerance, nearest) = (settings.tolerance, "so the nearest is used");
        match said {
            NO_TRIANGLE => (Finding::Searched, format!("the hit has no triangle, {nearest}")),
            _ if said >= mesh.count => {
                (Finding::Searched, format!("triangle {said} is past the last, {}, {nearest}", mesh.count.max(1) - 1))
            }
            _ if settings.trust_triangles => (Finding::Believed, format!("triangle {said} is taken on trust")),
            _ if self.part.is_near(&self.aim(), triangle) => {
                (Finding::Believed, format!("triangle {said} is within the tolerance of {tolerance}, and is believed"))
            }
            _ => {
                let far = self.distance_to(triangle).unwrap_or(f32::INFINITY);
                (
                    Finding::TooFar,
                    format!("triangle {said} is {far:.3} away, past the tolerance of {tolerance}, {nearest}"),
                )
            }
        }
    }

    /// Takes a triangle of the pack as the hit's, if it is one of the owner's.
    fn read(&mut self, triangle: u32, story: &mut Explanation<'a>) {
        let number = self.owner().mesh().map(|mesh| triangle.wrapping_sub(mesh.first));
        self.triangle = number.and_then(|number| TriangleInfo::of(self.owner(), number as usize));
        story.triangle = self.triangle.and(number);
    }

    pub fn aim(&self) -> Aim {
        Aim::new(self.part, &self.pose, self.position)
    }

    fn distance_to(&self, triangle: u32) -> Option<f32> {
        self.part.tables().triangles.get(triangle as usize).map(|corners| self.aim().squared_to(corners).sqrt())
    }

    fn out_of_reach(&self) -> String {
        let search =
            |part| (Part::nearest_of(part, ANYWHERE, self.position, Nearest::within(f32::INFINITY), false), part);
        let found = self.world.loaded().map(search).filter(|(found, _)| found.collider != NONE);
        match found.min_by(|a, b| a.0.squared.total_cmp(&b.0.squared)) {
            None => "the hit names none, and there is no mesh, nor a terrain over or under it".into(),
            Some((found, part)) => format!(
                "the hit names none, and the nearest, `{}`, is {:.3} away, past the reach of {}",
                part.name(found.collider),
                found.squared.sqrt(),
                part.settings.reach
            ),
        }
    }
}
