//! The stored form of hits, casts and their results, which a frame loop keeps from one frame to the next.

use super::{Reader, Stored, Writer, damaged, stored};
use crate::{Blend, Cast, Contact, Error, Hit, Samples};

stored!(Contact { point, normal, distance, triangle, front });

impl Stored for Hit {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.position());
        writer.put(&self.collider());
        writer.put(&self.triangle);
        writer.put(&self.impact_id());
        writer.put(&self.strength_value());
        writer.put(&self.other_surface());
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        Ok(Self::at(reader.get::<[f32; 3]>()?)
            .on(reader.get::<Option<_>>()?)
            .triangle(reader.get()?)
            .impact(reader.get::<Option<_>>()?)
            .strength(reader.get()?)
            .with(reader.get::<Option<_>>()?))
    }
}

impl Stored for Cast {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.position());
        writer.put(&self.vector());
        writer.put(&self.width());
        writer.put(&self.width.samples.0);
        writer.put(&self.collider());
        writer.put(&self.skipped());
        writer.put(&self.impact_id());
        writer.put(&self.strength_value());
        writer.put(&self.other_surface());
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let mut cast = Self::at(reader.get::<[f32; 3]>()?);
        if let Some(vector) = reader.get::<Option<[f32; 3]>>()? {
            cast = cast.along(vector);
        }
        Ok(cast
            .across(reader.get::<[f32; 3]>()?)
            .samples(Samples::new(reader.get::<u8>()?.into()).map_err(damaged)?)
            .on(reader.get::<Option<_>>()?)
            .skip(reader.get::<Option<_>>()?)
            .impact(reader.get::<Option<_>>()?)
            .strength(reader.get()?)
            .with(reader.get::<Option<_>>()?))
    }
}

impl Stored for Blend {
    fn write(&self, writer: &mut Writer) {
        self.surfaces.iter().for_each(|surface| writer.put(surface));
        writer.put(&self.weights);
        writer.put(&self.friction);
        writer.put(&self.rolling_resistance);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        Ok(Self {
            surfaces: [reader.get()?, reader.get()?, reader.get()?, reader.get()?],
            weights: [reader.get_amount()?, reader.get_amount()?, reader.get_amount()?, reader.get_amount()?],
            friction: reader.get_amount()?,
            rolling_resistance: reader.get_amount()?,
        })
    }
}
