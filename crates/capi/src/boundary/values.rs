//! The form that each plain value has in C.
//!
//! No unsafe code relies on these traits being implemented rightly: it only copies whole values of their `Raw` types.

use underfoot::frame::{DecalId, Emitter, Vehicle, Walker};
use underfoot::{AssetId, Collider, ConditionId, EffectId, ImpactId, PackId, PatchId, SurfaceId};

use super::types::*;
use super::{Failure, Result};

/// A value that C can be given.
pub trait ToC {
    type Raw;

    fn to_c(self) -> Self::Raw;
}

/// A value that C can give.
pub trait FromC: Sized {
    type Raw: Copy;

    fn from_c(raw: Self::Raw) -> Result<Self>;
}

/// Converts a struct's member, and names it in a failure.
#[inline]
pub fn member<T: FromC>(raw: T::Raw, name: &str) -> Result<T> {
    T::from_c(raw).map_err(|failure| failure.of(name))
}

macro_rules! converted {
    ($type:ty as $raw:ty, $to:expr, $from:expr) => {
        impl ToC for $type {
            type Raw = $raw;

            #[inline]
            fn to_c(self) -> $raw {
                ($to)(self)
            }
        }

        impl FromC for $type {
            type Raw = $raw;

            #[inline]
            fn from_c(raw: $raw) -> Result<Self> {
                ($from)(raw)
            }
        }
    };
}

macro_rules! unchanged {
    ($($type:ty),*) => {$(
        converted!($type as $type, |value| value, Ok);
    )*};
}
unchanged!(bool, u8, u16, u32, u64, usize, f32, f64, Vec2, Vec3, Vec4, Mat4);
by_pointer!(Vec3, Vec4, Mat4);

/// Ids of which 0 stands for none.
macro_rules! ids {
    ($($type:ident as $raw:ty),*) => {$(
        converted!(Option<$type> as $raw, |id: Self| id.map_or(0, $type::to_bits), |raw| Ok($type::from_bits(raw)));
        converted!($type as $raw, $type::to_bits, |raw| {
            $type::from_bits(raw).ok_or_else(|| Failure::invalid(format!("{raw} stands for nothing")))
        });
        by_value!($type, Option<$type>);
    )*};
}
ids!(ImpactId as uf_impact, EffectId as uf_effect, AssetId as uf_asset, ConditionId as uf_condition);
ids!(PackId as uf_pack_id, PatchId as uf_patch, Collider as uf_collider);
ids!(Vehicle as uf_vehicle, Walker as uf_walker, Emitter as uf_emitter, DecalId as uf_decal_id);

/// The header's `UF_NO_SURFACE`, `UF_NO_INDEX` and `UF_DEFAULT`.
const NO_SURFACE: uf_surface = uf_surface::MAX;
const NO_INDEX: uf_index = uf_index::MAX;
pub const DEFAULT: f32 = -1.0;

converted!(SurfaceId as uf_surface, SurfaceId::to_bits, |raw| {
    Option::from_c(raw)?.ok_or_else(|| Failure::invalid("it is no surface"))
});
converted!(Option<SurfaceId> as uf_surface, |id: Self| id.map_or(NO_SURFACE, SurfaceId::to_bits), |raw| {
    Ok((raw != NO_SURFACE).then_some(SurfaceId::from_bits(raw)))
});
converted!(Option<uf_index> as uf_index, |index: Self| index.unwrap_or(NO_INDEX), |raw| {
    Ok((raw != NO_INDEX).then_some(raw))
});
converted!(Option<f32> as f32, |setting: Self| setting.unwrap_or(DEFAULT), |raw| Ok((raw != DEFAULT).then_some(raw)));
by_value!(SurfaceId, Option<SurfaceId>, Option<uf_index>);

impl ToC for *const u8 {
    type Raw = Self;

    fn to_c(self) -> Self {
        self
    }
}

impl<T> ToC for Box<T> {
    type Raw = *mut T;

    fn to_c(self) -> *mut T {
        Box::into_raw(self)
    }
}
