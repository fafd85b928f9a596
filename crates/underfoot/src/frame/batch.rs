//! A frame's hits and casts, and their answers.

use glam::Vec3;

use super::given::{non_negative, up};
use crate::{Answer, Answers, Blend, Cast, Casts, Contact, Hit, Hits, NO_TRIANGLE, Scratch, Want, World};

/// Hits and casts each have rows of their own, from 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows {
    pub hit: u32,
    pub cast: u32,
}

/// One row of a batch that wants whole answers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Found {
    pub answer: Answer,
    /// What a cast met.
    pub met: Option<Contact>,
    /// If the batch wants blends.
    pub blend: Option<Blend>,
}

impl Found {
    /// The hit that an engine would have reported for this cast. A miss has one only in a medium that has an effect, at the
    /// segment's end.
    #[inline]
    pub fn hit_of(&self, world: &World, cast: &Cast) -> Option<Hit> {
        let point = match self.met {
            Some(met) => met.point,
            None if self.answer.medium_effect.is_some() => {
                (Vec3::from(cast.position()) + cast.vector().map_or(up(world) * -world.reach(), Vec3::from)).into()
            }
            None => return None,
        };
        let hit = Hit::at(point).on(self.answer.collider).triangle(self.met.map_or(NO_TRIANGLE, |met| met.triangle));
        Some(hit.impact(cast.impact_id()).strength(cast.strength_value()).with(cast.other_surface()))
    }

    /// The normal that a cast met, or else zero.
    #[inline]
    pub fn normal(&self) -> [f32; 3] {
        self.met.map_or([0.0; 3], |met| met.normal)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Batch {
    hits: Hits,
    casts: Casts,
    pub hit_answers: Answers,
    pub cast_answers: Answers,
}

impl Batch {
    /// For hits it fills the wanted columns. For casts it adds the colliders, which only the answers can tell.
    ///
    /// It is boxed since a loop has several, and is made and cloned on stacks that may be small.
    pub fn with(want: Want) -> Box<Self> {
        Box::new(Self {
            hits: Hits::new(),
            casts: Casts::new(),
            hit_answers: Answers::with(want),
            cast_answers: Answers::with(want | Want::COLLIDERS),
        })
    }

    pub fn clear(&mut self) {
        self.hits.clear();
        self.casts.clear();
    }

    /// Where the next hit and the next cast will go.
    pub fn end(&self) -> Rows {
        Rows { hit: self.hits.len() as u32, cast: self.casts.len() as u32 }
    }

    /// Gives its row. A strength that is negative or NaN counts as 0, where a world would take NaN for 1.
    #[inline]
    pub fn push_hit(&mut self, hit: Hit) -> u32 {
        self.hits.push(hit.strength(non_negative(hit.strength_value())));
        self.hits.len() as u32 - 1
    }

    /// As [`Batch::push_hit`].
    #[inline]
    pub fn push_cast(&mut self, cast: Cast) -> u32 {
        self.casts.push(cast.strength(non_negative(cast.strength_value())));
        self.casts.len() as u32 - 1
    }

    /// With no hits or no casts, their answers are left as they were.
    pub fn answer(&mut self, world: &World, mut scratch: Option<&mut Scratch>) {
        if !self.hits.is_empty() {
            match &mut scratch {
                Some(scratch) => scratch.resolve(world, &self.hits, &mut self.hit_answers),
                None => world.resolve(&self.hits, &mut self.hit_answers),
            }
        }
        if !self.casts.is_empty() {
            match scratch {
                Some(scratch) => scratch.cast(world, &self.casts, &mut self.cast_answers),
                None => world.cast(&self.casts, &mut self.cast_answers),
            }
        }
    }

    #[inline]
    pub fn hit(&self, row: u32) -> Found {
        found(&self.hit_answers, row as usize)
    }

    #[inline]
    pub fn cast(&self, row: u32) -> Found {
        found(&self.cast_answers, row as usize)
    }
}

#[inline]
fn found(answers: &Answers, row: usize) -> Found {
    let answer = answers.get(row).expect("each row has a whole answer");
    Found { answer, met: answers.contact(row), blend: answers.blends().get(row).copied() }
}
