//! One hit or one cast, and its answer.

use underfoot::{Answer, Blend, Cast, Contact, Hit, NO_TRIANGLE, Samples, World};

use crate::boundary::{Outcome, Read, Reply, Request, Write, export, write_each};

impl Read<'_> for Hit {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut hit = Self::at(request.read::<[f32; 3]>()?).on(request.read::<Option<_>>()?);
        if let Some(number) = request.read::<Option<f64>>()? {
            // Engines report no triangle as −1.
            hit = hit.triangle(if number >= 0.0 { number as u32 } else { NO_TRIANGLE });
        }
        hit = hit.impact(request.read::<Option<_>>()?);
        hit = hit.with(request.read::<Option<_>>()?);
        Ok(hit.strength(request.read()?))
    }
}

impl Read<'_> for Samples {
    fn read(request: &mut Request) -> Outcome<Self> {
        Ok(Self::new(request.read()?)?)
    }
}

impl Read<'_> for Cast {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut cast = Self::at(request.read::<[f32; 3]>()?);
        if let Some(vector) = request.read::<Option<[f32; 3]>>()? {
            cast = cast.along(vector);
        }
        if let Some(width) = request.read::<Option<[f32; 3]>>()? {
            cast = cast.across(width);
        }
        if let Some(samples) = request.read()? {
            cast = cast.samples(samples);
        }
        cast = cast.on(request.read::<Option<_>>()?);
        cast = cast.skip(request.read::<Option<_>>()?);
        cast = cast.impact(request.read::<Option<_>>()?);
        cast = cast.with(request.read::<Option<_>>()?);
        Ok(cast.strength(request.read()?))
    }
}

impl Write for Answer {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.surface, self.source as u8, self.collider, self.effect, self.decals);
        write_each!(reply, self.friction, self.rolling_resistance);
        write_each!(reply, self.medium, self.depth, self.medium_effect, self.sheltered);
    }
}

impl Write for Contact {
    fn write(self, reply: &mut Reply) {
        let triangle = Some(self.triangle).filter(|&number| number != NO_TRIANGLE);
        write_each!(reply, self.point, self.normal, self.distance, triangle, self.front);
    }
}

impl Write for Blend {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.surfaces(), self.weights(), self.friction(), self.rolling_resistance());
    }
}

/// What every single call gives.
struct Single {
    answer: Answer,
    contact: Option<Contact>,
    blend: Option<Blend>,
}

impl Write for Single {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, self.answer, self.contact, self.blend);
    }
}

export! {
    world: World;
    fn world_answer(hit: Hit) => Single { answer: world.answer(hit), contact: None, blend: None };
    fn world_answer_blended(hit: Hit) => {
        let (answer, blend) = world.answer_blended(hit);
        Single { answer, contact: None, blend: Some(blend) }
    };
    fn world_answer_cast(cast: Cast) => {
        let (answer, contact) = world.answer_cast(cast);
        Single { answer, contact, blend: None }
    };
    fn world_answer_cast_blended(cast: Cast) => {
        let (answer, contact, blend) = world.answer_cast_blended(cast);
        Single { answer, contact, blend: Some(blend) }
    };
}
