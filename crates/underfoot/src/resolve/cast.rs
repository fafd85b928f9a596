//! The answer to one cast, which is that of a hit at the first point that it meets.

use underfoot_format::NONE;

use super::observer::{Invalid, Observer};
use super::single::{self, Answered};
use super::site::{Site, Triangle};
use super::tread::Tread;
use crate::geometry::cast::{Filter, Ray};
use crate::geometry::nearest::Nearest;
use crate::geometry::query::ALL_MOVED;
use crate::world::loaded::LoadedPack;
use crate::{Answer, Blend, Cast, Collider, Contact, Hit, NO_TRIANGLE, World};

impl World {
    /// Answers one cast, on any thread, with no lock and no allocation. There is no contact if it misses or is invalid. For
    /// more than a few casts, [`World::cast`] gives the same answers several times as fast.
    pub fn answer_cast(&self, cast: Cast) -> (Answer, Option<Contact>) {
        let met = if cast.width.is_none() { meet(self, cast) } else { Tread::of(self, cast).map(|it| it.chosen()) };
        let outcome = answer_met(self, cast, met, &mut ());
        (outcome.answered.answer, outcome.contact)
    }

    /// Answers one cast as [`World::answer_cast`] does, with its blend.
    pub fn answer_cast_blended(&self, cast: Cast) -> (Answer, Option<Contact>, Blend) {
        let (outcome, blend) = answer_blended(self, cast, &mut ());
        (outcome.answered.answer, outcome.contact, blend)
    }
}

/// Where a cast has stopped.
#[derive(Clone, Copy)]
pub(crate) struct Met<'a> {
    pub site: Site<'a>,
    pub contact: Contact,
}

impl<'a> Met<'a> {
    /// `only` is the collider that the cast names, or [`NONE`].
    #[inline(always)]
    pub(super) fn new(pack: &'a LoadedPack, only: u32, found: &Nearest, contact: Contact) -> Self {
        let collider = if only == NONE { found.collider } else { only };
        // The triangle that is met for a proxy is a target's.
        let triangle =
            if found.collider == collider { Triangle::Found(found.triangle) } else { Triangle::Said(NO_TRIANGLE) };
        Self { site: Site::new(pack, collider, contact.point, triangle), contact }
    }
}

/// The hit that a cast comes to, its answer, and the contact.
pub(crate) struct Outcome<'a> {
    pub hit: Hit,
    pub answered: Answered<'a>,
    pub contact: Option<Contact>,
}

impl Outcome<'_> {
    /// The blend at the contact.
    pub fn blend(&self, world: &World) -> Blend {
        self.answered.blend(world, self.hit.impact)
    }
}

/// The observer sees the sample that answers, if the cast has a width.
#[inline]
pub(crate) fn answer_blended<'a>(
    world: &'a World,
    cast: Cast,
    observer: &mut impl Observer<'a>,
) -> (Outcome<'a>, Blend) {
    if cast.width.is_none() {
        let outcome = answer_met(world, cast, meet(world, cast), observer);
        let blend = outcome.blend(world);
        return (outcome, blend);
    }
    let tread = Tread::of(world, cast);
    let outcome = answer_met(world, cast, tread.as_ref().map(Tread::chosen).map_err(|&why| why), observer);
    let chosen = outcome.blend(world);
    (outcome, tread.as_ref().map_or(chosen, |tread| tread.blend(world, cast, chosen)))
}

#[inline]
pub(crate) fn answer_met<'a>(
    world: &'a World,
    cast: Cast,
    met: Result<Option<Met<'a>>, Invalid>,
    observer: &mut impl Observer<'a>,
) -> Outcome<'a> {
    let at = |position: [f32; 3]| Hit { manner: cast.manner, ..Hit::at(position).impact(cast.impact_id()) };
    let start = at(cast.position());
    match met {
        Ok(Some(Met { site, contact })) => {
            let hit = at(contact.point);
            Outcome { hit, answered: single::answer_at(world, hit, Ok(Some(site)), observer), contact: Some(contact) }
        }
        Ok(None) => {
            let ray = Ray::new(cast.position(), cast.vector().unwrap_or_else(|| default_vector(world)));
            let end = ray.map_or(start, |ray| at(ray.end()));
            Outcome { hit: start, answered: single::miss(world, end, observer), contact: None }
        }
        Err(why) => {
            Outcome { hit: start, answered: single::answer_at(world, start, Err(why), observer), contact: None }
        }
    }
}

/// The vector of a cast that was given none: straight down, for the greatest `reach` of the loaded packs.
pub(super) fn default_vector(world: &World) -> [f32; 3] {
    let mut vector = [0.0; 3];
    vector[world.up] = -world.reach();
    vector
}

/// The collider of a pack that a cast passes through, [`NONE`] or [`ALL_MOVED`]. One that is gone needs no skipping.
#[inline(always)]
pub(super) fn skipped_in(pack: &LoadedPack, skip: u64) -> u32 {
    if skip == Collider::ALL_MOVED.to_bits() {
        return ALL_MOVED;
    }
    if pack.handles.owns(skip) { pack.collider_of(skip).unwrap_or(NONE) } else { NONE }
}

/// Whether a cast that names a collider of this pack needs geometry that it lacks.
pub(super) fn lacks_geometry(pack: &LoadedPack) -> bool {
    !pack.geometry.settings().geometry
}

/// A valid cast's middle line, and what it may meet.
#[derive(Clone, Copy)]
pub(super) struct Aim<'a> {
    pub ray: Ray,
    /// The collider that it names, and that collider's pack.
    pub named: Option<(&'a LoadedPack, u32)>,
    /// A handle, or 0.
    pub skip: u64,
}

impl<'a> Aim<'a> {
    #[inline(always)]
    pub fn of(world: &'a World, cast: Cast) -> Result<Self, Invalid> {
        if !cast.position().iter().all(|v| v.is_finite()) {
            return Err(Invalid::NotFinite);
        }
        let vector = cast.vector().unwrap_or_else(|| default_vector(world));
        let ray = Ray::new(cast.position(), vector).ok_or(Invalid::BadVector)?;
        let named = cast.collider().map(|handle| world.packs.find(handle).ok_or(Invalid::StaleHandle)).transpose()?;
        match named {
            Some((pack, _)) if lacks_geometry(pack) => Err(Invalid::NoGeometryForTriangle),
            None if world.packs.lack_geometry(|geometry| geometry.may_be_on(&ray)) => {
                Err(Invalid::NoGeometryForCollider)
            }
            _ => Ok(Self { ray, named, skip: cast.skipped().map_or(0, Collider::to_bits) }),
        }
    }

    /// What it may meet in a pack, unless it names a collider of another.
    #[inline(always)]
    pub fn filter_in(&self, pack: &LoadedPack) -> Option<Filter> {
        let only = match self.named {
            Some((owner, only)) => std::ptr::eq(owner, pack).then_some(only)?,
            None => NONE,
        };
        Some(Filter { only, skip: skipped_in(pack, self.skip) })
    }
}

/// The first thing that a cast's middle line meets.
pub(super) fn meet(world: &World, cast: Cast) -> Result<Option<Met<'_>>, Invalid> {
    let aim = Aim::of(world, cast)?;
    let mut best = None;
    let mut nearest = Nearest::NOTHING;
    for pack in world.packs.iter() {
        if let Some(filter) = aim.filter_in(pack)
            && let Some((found, contact)) = pack.geometry.cast(world.level, &aim.ray, filter)
            && found.beats(&nearest)
        {
            nearest = found;
            best = Some(Met::new(pack, filter.only, &found, contact));
        }
    }
    Ok(best)
}
