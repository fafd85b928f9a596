//! Reading a call's arguments.

use bytemuck::Pod;
use underfoot::frame::{Emitter, Foot, Vehicle, Walker, Wheel};
use underfoot::{AssetId, Collider, ConditionId, EffectId, ImpactId, PackId, PatchId, SurfaceId};

use super::{Failure, Outcome};

/// The words of a request that have yet to be read.
pub(crate) struct Request<'a>(&'a [u64]);

pub(crate) trait Read<'a>: Sized {
    fn read(request: &mut Request<'a>) -> Outcome<Self>;
}

impl<'a> Request<'a> {
    pub fn new(words: &'a [u64]) -> Self {
        Self(words)
    }

    pub fn read<T: Read<'a>>(&mut self) -> Outcome<T> {
        T::read(self)
    }

    /// Reads an option. Where there is none, the field keeps its default.
    pub fn update<T: Read<'a>>(&mut self, field: &mut T) -> Outcome<()> {
        if let Some(value) = self.read()? {
            *field = value;
        }
        Ok(())
    }

    fn take(&mut self, count: usize) -> Outcome<&'a [u64]> {
        self.0.split_off(..count).ok_or_else(|| Failure::invalid("the call's arguments end early"))
    }

    #[inline(never)]
    fn whole_number(&mut self, most: u32) -> Outcome<u32> {
        let number: f64 = self.read()?;
        let whole = number as u32;
        if f64::from(whole) != number || whole > most {
            return Err(Failure::invalid(format!("{number} is not a whole number from 0 to {most}")));
        }
        Ok(whole)
    }
}

impl Read<'_> for u64 {
    fn read(request: &mut Request) -> Outcome<Self> {
        Ok(request.take(1)?[0])
    }
}

impl Read<'_> for f64 {
    fn read(request: &mut Request) -> Outcome<Self> {
        request.read().map(f64::from_bits)
    }
}

impl Read<'_> for f32 {
    fn read(request: &mut Request) -> Outcome<Self> {
        Ok(request.read::<f64>()? as f32)
    }
}

impl Read<'_> for bool {
    fn read(request: &mut Request) -> Outcome<Self> {
        Ok(request.read::<u64>()? != 0)
    }
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl Read<'_> for $type {
            fn read(request: &mut Request) -> Outcome<Self> {
                Ok(request.whole_number(u32::try_from(Self::MAX).unwrap_or(u32::MAX))? as Self)
            }
        }
    )*};
}
whole_numbers!(u8, u16, u32, usize);

impl<'a, T: Read<'a>> Read<'a> for Option<T> {
    fn read(request: &mut Request<'a>) -> Outcome<Self> {
        if request.read()? { request.read().map(Some) } else { Ok(None) }
    }
}

impl<'a, T: Read<'a> + Copy + Default, const N: usize> Read<'a> for [T; N] {
    fn read(request: &mut Request<'a>) -> Outcome<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = request.read()?;
        }
        Ok(items)
    }
}

impl<'a, T: Read<'a>> Read<'a> for Vec<T> {
    fn read(request: &mut Request<'a>) -> Outcome<Self> {
        (0..request.read::<usize>()?).map(|_| request.read()).collect()
    }
}

/// A typed array. Bytes at its end that make no whole item are left out.
impl<'a, T: Pod> Read<'a> for &'a [T] {
    #[inline(never)]
    fn read(request: &mut Request<'a>) -> Outcome<Self> {
        let length: usize = request.read()?;
        let bytes: &[u8] = bytemuck::cast_slice(request.take(length.div_ceil(size_of::<u64>()))?);
        Ok(bytemuck::cast_slice(&bytes[..length - length % size_of::<T>()]))
    }
}

impl<'a> Read<'a> for &'a str {
    #[inline(never)]
    fn read(request: &mut Request<'a>) -> Outcome<Self> {
        str::from_utf8(request.read()?).map_err(|_| Failure::invalid("a string is not UTF-8"))
    }
}

impl Read<'_> for SurfaceId {
    fn read(request: &mut Request) -> Outcome<Self> {
        request.read().map(Self::from_bits)
    }
}

macro_rules! ids {
    ($($type:ty: $what:literal),*) => {$(
        impl Read<'_> for $type {
            fn read(request: &mut Request) -> Outcome<Self> {
                Self::from_bits(request.read()?).ok_or_else(|| Failure::stale($what))
            }
        }
    )*};
}
ids!(ImpactId: "impact", EffectId: "effect", AssetId: "asset", ConditionId: "condition", PackId: "pack");
ids!(Collider: "collider", PatchId: "patch", Vehicle: "vehicle", Walker: "walker", Emitter: "emitter");

impl Read<'_> for Wheel {
    fn read(request: &mut Request) -> Outcome<Self> {
        Ok(Self { vehicle: request.read()?, index: request.read()? })
    }
}

impl Read<'_> for Foot {
    fn read(request: &mut Request) -> Outcome<Self> {
        Ok(Self { walker: request.read()?, index: request.read()? })
    }
}
