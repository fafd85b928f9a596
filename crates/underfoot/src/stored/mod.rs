//! Values as saves and deltas store them. The manual's `format.md` has the bytes.
//!
//! This is ours, and not serde's, because of ids. Each is stored as a name and read as another world's id for that name, and
//! a name that the world lacks takes with it the nearest option or list item that holds it.

mod queries;
mod reader;
mod writer;

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

pub(crate) use self::reader::{Reader, damaged};
pub(crate) use self::writer::Writer;
use crate::{AssetId, Collider, ConditionId, EffectId, Error, ImpactId, SurfaceId};

/// A value with a stored form of at least one byte, so that no list is longer than the bytes that hold it.
pub(crate) trait Stored: Sized {
    fn write(&self, writer: &mut Writer);
    fn read(reader: &mut Reader) -> Result<Self, Error>;
}

/// Stores a struct as the fields that are listed, in that order, which is part of the format. Those after `;` are not stored, and
/// are read as the value that is given.
macro_rules! stored {
    ($type:ty { $($field:ident),* $(,)? $(; $($unstored:ident: $value:expr),* $(,)?)? }) => {
        impl $crate::stored::Stored for $type {
            fn write(&self, writer: &mut $crate::stored::Writer) {
                $(writer.put(&self.$field);)*
            }

            fn read(reader: &mut $crate::stored::Reader) -> Result<Self, $crate::Error> {
                Ok(Self { $($field: reader.get()?,)* $($($unstored: $value,)*)? })
            }
        }
    };
}
pub(crate) use stored;

/// The kinds of id that are stored as names, in the order of their lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum IdKind {
    Surface,
    Impact,
    Effect,
    Condition,
    Asset,
}

impl IdKind {
    pub const ALL: [Self; 5] = [Self::Surface, Self::Impact, Self::Effect, Self::Condition, Self::Asset];
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Stored for $type {
            fn write(&self, writer: &mut Writer) {
                writer.put_bytes(&self.to_le_bytes());
            }

            fn read(reader: &mut Reader) -> Result<Self, Error> {
                reader.get_array().map(Self::from_le_bytes)
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, f32, f64);

macro_rules! ids {
    ($($type:ty: $kind:ident, $at:expr;)*) => {$(
        impl Stored for $type {
            fn write(&self, writer: &mut Writer) {
                writer.put_id(IdKind::$kind, self.index());
            }

            fn read(reader: &mut Reader) -> Result<Self, Error> {
                reader.get_id(IdKind::$kind).map($at)
            }
        }
    )*};
}

ids! {
    SurfaceId: Surface, |index| SurfaceId(index as u16);
    ImpactId: Impact, ImpactId::at;
    EffectId: Effect, EffectId::at;
    ConditionId: Condition, ConditionId::at;
    AssetId: Asset, AssetId::at;
}

impl Stored for Collider {
    fn write(&self, writer: &mut Writer) {
        writer.put_collider(*self);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        reader.get_collider()
    }
}

impl Stored for bool {
    fn write(&self, writer: &mut Writer) {
        writer.put(&u8::from(*self));
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        reader.get_one_of(&[false, true])
    }
}

/// As 64 bits on every platform. Sizes here are caps and budgets, so one too large for this platform is its greatest.
impl Stored for usize {
    fn write(&self, writer: &mut Writer) {
        writer.put(&(*self as u64));
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        Ok(reader.get::<u64>()?.try_into().unwrap_or(Self::MAX))
    }
}

impl Stored for Arc<str> {
    fn write(&self, writer: &mut Writer) {
        writer.put_text(self);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        reader.get_text().map(Self::from)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.is_some());
        if let Some(value) = self {
            writer.put(value);
        }
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        if reader.get()? { reader.get_unless_lost() } else { Ok(None) }
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, writer: &mut Writer) {
        writer.put_list(self, Writer::put);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let mut items = Self::new();
        for _ in 0..reader.get_count()? {
            items.extend(reader.get_unless_lost()?);
        }
        Ok(items)
    }
}

impl<T: Stored + Default, const N: usize> Stored for [T; N] {
    fn write(&self, writer: &mut Writer) {
        self.iter().for_each(|item| writer.put(item));
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let mut items = std::array::from_fn(|_| T::default());
        for item in &mut items {
            *item = reader.get()?;
        }
        Ok(items)
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.0);
        writer.put(&self.1);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        Ok((reader.get()?, reader.get()?))
    }
}

stored!(Vec3 { x, y, z });
stored!(DVec3 { x, y, z });

impl Stored for DAffine3 {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.to_cols_array());
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        reader.get().map(|columns| Self::from_cols_array(&columns))
    }
}
