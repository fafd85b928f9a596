//! The answer to one hit: the plain statement of the rules, which the batch path is held equal to.

use underfoot_format::NONE;
use underfoot_format::collider::Collider as Record;
use underfoot_format::slot::Code;

use super::blend::Spot;
use super::ground::{Ground, Hint};
use super::nearest::{ANYWHERE, Nearest};
use crate::world::part::Part;
use crate::world::responses::Response;
use crate::{Answer, Blend, Hit, Source, World};

impl World {
    /// Answers one hit, on any thread, with no lock and no allocation: for physics callbacks. For more than a few hits,
    /// [`World::resolve`] gives the same answers several times as fast.
    pub fn answer(&self, hit: Hit) -> Answer {
        self.judge(hit).0
    }

    /// Answers one hit as [`World::answer`] does, with its blend.
    pub fn answer_blended(&self, hit: Hit) -> (Answer, Blend) {
        let (answer, part, spot, sheltered) = self.judge(hit);
        let mut blend = part.blend(&spot, sheltered).unwrap_or(Blend::of(answer.surface));
        self.mix(&mut blend, hit.impact);
        (answer, blend)
    }

    fn judge(&self, hit: Hit) -> (Answer, &Part, Spot, bool) {
        let (part, index, ground) = match self.locate(hit) {
            Some((part, index, hint)) => (part, index, part.ground(index, hit.position, hint)),
            None => (self.plain_part(), 0, Ground { slot: Code::INVALID.0, owner: 0, spot: Spot::NOWHERE }),
        };
        let own = (part.palette.dry[part.palette.place(ground.slot)], part.palette.source(ground.slot));
        let is_near = self.covers(None).any(|cover| cover.covers(hit.position));
        let above = is_near.then(|| self.above(hit.position, part.handle(ground.owner), own)).flatten();
        let (dry, source) = above.unwrap_or(own);

        let is_valid = source != Source::Invalid;
        let flags = if is_valid { part.route(index).flags | part.route(ground.owner).flags } else { 0 };
        let sheltered = flags & Record::SHELTERED != 0;
        let surface = if sheltered { dry } else { self.in_the_open(dry) };
        let response = self.responses.of(surface, hit.impact);
        let answer = Answer {
            surface,
            source,
            collider: part.handle(index).filter(|_| is_valid),
            effect: response.effect(),
            decals: flags & Record::NO_DECALS == 0 && self.fallback_allows_decals(source, response),
            friction: response.friction,
            rolling_resistance: self.responses.rolling_resistance(surface),
        };
        let is_layered = above.is_none() && matches!(source, Source::Terrain | Source::Mask);
        (answer, part, if is_layered { ground.spot } else { Spot::NOWHERE }, sheltered)
    }

    /// The collider of a hit, unless the hit is invalid. With nothing in reach, that is the plain part's first.
    pub(crate) fn locate(&self, hit: Hit) -> Option<(&Part, u32, Hint)> {
        if !hit.position.iter().all(|v| v.is_finite()) {
            return None;
        } else if let Some(collider) = hit.collider {
            return self.find(collider).map(|(part, index)| (part, index, Hint::Said(hit.triangle)));
        } else if !self.can_search() {
            return None;
        }
        let mut best = (f32::INFINITY, self.plain_part(), 0, NONE);
        for part in self.loaded() {
            let found = part.nearest_of(ANYWHERE, hit.position, Nearest::within(part.settings.reach), false);
            if found.collider != NONE && found.squared < best.0 {
                best = (found.squared, part, found.collider, found.triangle);
            }
        }
        Some((best.1, best.2, Hint::Found(best.3)))
    }

    /// Whether a hit with no collider can be answered: the nearest could be in any pack.
    pub(crate) fn can_search(&self) -> bool {
        self.loaded().all(|part| part.settings.geometry)
    }

    #[inline(always)]
    pub(crate) fn fallback_allows_decals(&self, source: Source, response: Response) -> bool {
        self.catalog.fallback.decals | !(source.is_fallback() | response.is_borrowed())
    }
}
