//! The answer to one hit: the plain statement of the rules, which the batch path is held equal to.

use underfoot_format::NONE;
use underfoot_format::collider::Collider as Record;
use underfoot_format::slot::Code;

use super::blend::{self, LayerPoint};
use super::covers::Covers;
use super::media::Media;
use super::observer::{Invalid, Observer};
use super::occupied::Occupied;
use super::roof::{self, RoofRange};
use super::site::{OwnAnswer, Site, Triangle};
use crate::answer::sources::Decision;
use crate::geometry::nearest::{ANYWHERE, Nearest};
use crate::world::loaded::LoadedPack;
use crate::{Answer, Blend, Circumstances, Hit, ImpactId, Source, SurfaceId, World};

impl World {
    /// Answers one hit, on any thread, with no lock and no allocation: for physics callbacks. For more than a few hits,
    /// [`World::resolve`] gives the same answers several times as fast.
    pub fn answer(&self, hit: Hit) -> Answer {
        answer(self, hit, &mut ()).answer
    }

    /// Answers one hit as [`World::answer`] does, with its blend.
    pub fn answer_blended(&self, hit: Hit) -> (Answer, Blend) {
        let answered = answer(self, hit, &mut ());
        (answered.answer, answered.blend(self, hit.impact))
    }
}

/// An answer, and what its blend is made from.
pub(crate) struct Answered<'a> {
    pub answer: Answer,
    pack: &'a LoadedPack,
    layers: LayerPoint,
    /// The surface before conditions.
    ground: SurfaceId,
}

impl Answered<'_> {
    pub fn blend(&self, world: &World, impact: Option<ImpactId>) -> Blend {
        let conditions = &world.rules.conditions;
        let sheltered = self.answer.sheltered;
        let alone = Blend::of(conditions.in_palette(self.ground, sheltered));
        let mut blend = self.layers.blend(self.pack, sheltered).unwrap_or(alone);
        if conditions.any_is_partial() && !sheltered {
            blend::weather(&world.rules, &mut blend);
        }
        blend::mix(&world.rules.responses, &mut blend, impact);
        blend
    }
}

#[inline]
pub(crate) fn answer<'a>(world: &'a World, hit: Hit, observer: &mut impl Observer<'a>) -> Answered<'a> {
    answer_at(world, hit, locate(world, hit), observer)
}

/// The answer to a hit whose collider has been looked for.
pub(super) fn answer_at<'a>(
    world: &'a World,
    hit: Hit,
    located: Result<Option<Site<'a>>, Invalid>,
    observer: &mut impl Observer<'a>,
) -> Answered<'a> {
    let plain = world.packs.plain();
    let of_no_collider = |code: Code| (plain, 0, OwnAnswer { slot: code.0, owner: 0, layers: LayerPoint::NOWHERE });
    let triangle = located.ok().flatten().map_or(Triangle::Unknowable, |site| site.triangle);
    let (pack, collider, own) = match located {
        Ok(Some(site)) => {
            observer.located(&site);
            (site.pack, site.collider, site.answer(observer))
        }
        Ok(None) => of_no_collider(Code::NOTHING),
        Err(why) => {
            observer.invalid(why);
            of_no_collider(Code::INVALID)
        }
    };

    let may_be_near = Occupied::all(world, None).any(|grid| grid.at(hit.position));
    let covers = Covers { world, position: hit.position, owner: pack.handle(own.owner), may_be_near };
    let uncovered = pack.palette.decision(own.slot);
    let covered = covers.decide(uncovered, observer);
    let decision = covered.unwrap_or(uncovered);

    let is_valid = decision.source != Source::Invalid;
    let flags = if is_valid { pack.route(collider).flags | pack.route(own.owner).flags } else { 0 };
    let is_enclosed = flags & Record::SHELTERED != 0;
    let is_in_the_open = is_valid && !is_enclosed;
    let roof_range = if is_in_the_open { RoofRange::of(world, pack) } else { None };
    let roof =
        roof_range.and_then(|range| roof::over(world, &range.ray(world, pack, collider, hit.position, triangle)?));
    if let Some((pack, collider)) = roof {
        observer.roof(pack, collider);
    }
    observer.decided(decision, is_enclosed || roof.is_some());

    let rules = &world.rules;
    let ground = decision.surface;
    let sheltered = rules.conditions.any_is_on() && (is_enclosed || roof.is_some());
    let surface = rules.conditions.apply(ground, sheltered);
    let response = rules.responses.of(surface, hit.impact);
    let mut answer = Answer {
        surface,
        source: decision.source,
        collider: if is_valid { pack.handle(collider) } else { None },
        effect: response.effect(),
        decals: flags & Record::NO_DECALS == 0 && rules.fallback_allows_decals(decision.source, response),
        friction: response.friction,
        rolling_resistance: rules.responses.rolling_resistance(surface),
        medium: None,
        depth: 0.0,
        medium_effect: None,
        sheltered,
    };
    if rules.conditions.any_is_partial() {
        answer.friction = rules.weathered(ground, sheltered, |of| rules.responses.of(of, hit.impact).friction);
        answer.rolling_resistance = rules.weathered(ground, sheltered, |of| rules.responses.rolling_resistance(of));
    }
    if world.has_media() && is_in_the_open {
        add_medium(world, hit, Some(ground), &mut answer, observer);
    }
    if answer.medium.is_some() || !rules.variants.is_empty() {
        answer.effect = world.effect_in(surface, &circumstances(hit, &answer));
    }
    let is_layered = covered.is_none() && blend::is_layered(decision.source);
    Answered { answer, pack, layers: if is_layered { own.layers } else { LayerPoint::NOWHERE }, ground }
}

/// The answer to a cast that has met nothing, given the hit at its end. It is an invalid hit's, but that it has a medium
/// and no effect or decals.
pub(super) fn miss<'a>(world: &'a World, end: Hit, observer: &mut impl Observer<'a>) -> Answered<'a> {
    let mut answered = answer_at(world, end, Err(Invalid::NotFinite), &mut ());
    answered.answer = Answer { source: Source::Miss, effect: None, decals: false, ..answered.answer };
    observer.decided(Decision { surface: answered.ground, source: Source::Miss }, false);
    if world.has_media() {
        add_medium(world, end, None, &mut answered.answer, observer);
    }
    answered
}

fn add_medium<'a>(
    world: &'a World,
    hit: Hit,
    ground: Option<SurfaceId>,
    answer: &mut Answer,
    observer: &mut impl Observer<'a>,
) {
    let media = Media { world, position: hit.position, collider: answer.collider, ground };
    let Some(found) = media.find(observer) else { return };
    answer.medium = Some(found.surface);
    answer.depth = found.depth;
    let given = circumstances(hit, answer);
    answer.medium_effect = world.medium_effect_in(&given);
    answer.decals &= !world.rules.is_muffled(&given);
}

pub(crate) fn circumstances(hit: Hit, answer: &Answer) -> Circumstances {
    Circumstances::of(answer).impact(hit.impact).strength(hit.strength_value()).with(hit.other_surface())
}

/// The hit on its collider, unless it names none and none is in reach.
fn locate(world: &World, hit: Hit) -> Result<Option<Site<'_>>, Invalid> {
    if !hit.position.iter().all(|v| v.is_finite()) {
        return Err(Invalid::NotFinite);
    }
    if let Some(handle) = hit.collider {
        let (pack, collider) = world.packs.find(handle).ok_or(Invalid::StaleHandle)?;
        return Ok(Some(Site::new(pack, collider, hit.position, Triangle::Said(hit.triangle))));
    }
    if world.packs.lack_geometry(|geometry| geometry.may_be_within_reach(hit.position)) {
        return Err(Invalid::NoGeometryForCollider);
    }
    let mut best = None;
    let mut nearest = Nearest::NOTHING;
    for pack in world.packs.iter() {
        let found = pack.geometry.nearest_of(ANYWHERE, hit.position, pack.geometry.settings().reach, false);
        if found.beats(&nearest) {
            nearest = found;
            best = Some(Site::new(pack, found.collider, hit.position, Triangle::Found(found.triangle)));
        }
    }
    let on_cliff = || {
        let (pack, terrain) = nearest_cliff(world, hit.position)?;
        Some(Site::new(pack, terrain, hit.position, Triangle::Found(NONE)))
    };
    Ok(best.or_else(on_cliff))
}

/// For a hit that has found nothing: the nearest terrain over or under it whose ground comes within reach in any direction.
pub(super) fn nearest_cliff(world: &World, position: [f32; 3]) -> Option<(&LoadedPack, u32)> {
    let in_each = world.packs.iter().filter_map(|pack| Some((pack, pack.geometry.nearest_cliff(position)?)));
    let (pack, (_, terrain)) = in_each.min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0))?;
    Some((pack, terrain))
}
