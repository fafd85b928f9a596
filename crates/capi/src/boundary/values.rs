//! The form that each plain value has in C.

use underfoot::frame::{DecalId, Emitter, LoopAction, LoopKind, Skip, Vehicle, Walker};
use underfoot::{AssetId, Collider, ColliderKind, ConditionId, EffectId, ImpactId, PackId, PatchId, Source, SurfaceId};

use super::{Failure, Result};

/// A `uint32_t` that C# holds in an `int`, as its engines do. An `Option` of it has all bits set for `None`.
pub type Index = u32;
pub type Vec2 = [f32; 2];
pub type Vec3 = [f32; 3];
pub type Vec4 = [f32; 4];
pub type Quat = [f32; 4];
pub type Mat4 = [f32; 16];

/// A value that C can be given.
pub trait Wire {
    /// Its form in C, which has no padding, and of which any bits are valid.
    type Raw: Copy;
    /// Whether that form starts with its size, as a `u32`.
    const GROWS: bool = false;
    /// The size of that form when it was first released.
    const FIRST_SIZE: usize = size_of::<Self::Raw>();

    fn into_raw(self) -> Self::Raw;
}

/// A value that C can give.
pub trait Accept: Wire + Sized {
    fn from_raw(raw: Self::Raw) -> Result<Self>;
}

macro_rules! converted {
    ($type:ty as $raw:ty, $into:expr $(, $from:expr)?) => {
        impl Wire for $type {
            type Raw = $raw;

            #[inline]
            fn into_raw(self) -> $raw {
                ($into)(self)
            }
        }
        $(impl Accept for $type {
            #[inline]
            fn from_raw(raw: $raw) -> Result<Self> {
                ($from)(raw)
            }
        })?
    };
}

macro_rules! plain {
    ($pass:ident: $($type:ty),*) => {$(
        converted!($type as $type, |value| value, Ok);
        $pass!($type);
    )*};
}
plain!(by_value: u8, u16, u32, u64, usize, f32, f64);
plain!(by_pointer: Vec2, Vec3, Vec4, Mat4);

macro_rules! ids {
    ($($type:ident as $raw:ty),*) => {$(
        converted!(Option<$type> as $raw, |id: Self| id.map_or(0, $type::to_bits), |raw| Ok($type::from_bits(raw)));
        converted!($type as $raw, $type::to_bits, |raw| {
            $type::from_bits(raw).ok_or_else(|| Failure::invalid(format!("{raw} stands for nothing")))
        });
        by_value!($type, Option<$type>);
    )*};
}
ids!(ImpactId as u16, EffectId as u32, AssetId as u32, ConditionId as u32, PackId as u32, PatchId as u64);
ids!(Collider as u64, Vehicle as u64, Walker as u64, Emitter as u64, DecalId as u64);

converted!(bool as u8, u8::from, |raw| Ok(raw != 0));
converted!(SurfaceId as u16, SurfaceId::to_bits, |raw| {
    Option::from_raw(raw)?.ok_or_else(|| Failure::invalid("it is no surface"))
});
converted!(Option<SurfaceId> as u16, |id: Self| id.map_or(u16::MAX, SurfaceId::to_bits), |raw| {
    Ok((raw != u16::MAX).then_some(SurfaceId::from_bits(raw)))
});
converted!(Option<Index> as u32, |at: Self| at.unwrap_or(u32::MAX), |raw| Ok((raw != u32::MAX).then_some(raw)));
by_value!(bool, SurfaceId, Option<SurfaceId>, Option<Index>);

converted!([SurfaceId; 4] as [u16; 4], |ids: Self| ids.map(SurfaceId::to_bits));
converted!(Source as u8, |source| source as u8);
converted!(ColliderKind as u8, |kind| kind as u8);
converted!(LoopKind as u8, |kind| kind as u8);
converted!(LoopAction as u8, |action| action as u8);
converted!(Option<Skip> as u8, |skip: Self| skip.map_or(0, |skip| skip as u8 + 1));

pinned!(Source: Invalid = 0, Volume = 1, Override = 2, Overlay = 3, Tag = 4, Mask = 5, Atlas = 6, Material = 7);
pinned!(Source: Texture = 8, Tree = 9, Terrain = 10, Fallback = 11);
pinned!(ColliderKind: Mesh = 0, Terrain = 1, Plain = 2);
pinned!(LoopKind: Roll = 0, Skid = 1);
pinned!(LoopAction: Start = 0, Change = 1, Stop = 2);
pinned!(Skip: Inactive = 0, State = 1, Waiting = 2, NotGround = 3, Replaced = 4);

/// Bytes that are zero until a later release gives them a meaning.
pub struct Reserved<const BYTES: usize>;

impl<const BYTES: usize> Wire for Reserved<BYTES> {
    type Raw = [u8; BYTES];

    #[inline]
    fn into_raw(self) -> Self::Raw {
        [0; BYTES]
    }
}

impl<const BYTES: usize> Accept for Reserved<BYTES> {
    #[inline]
    fn from_raw(raw: Self::Raw) -> Result<Self> {
        if raw == [0; BYTES] { Ok(Self) } else { Err(Failure::unstarted("it is not zero")) }
    }
}

/// UTF-8 that belongs to a handle, or null for none.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Text {
    data: *const u8,
    length: usize,
}
converted!(Text as Text, |text| text);
converted!(Option<Text> as Text, |text: Self| text.unwrap_or(Text { data: std::ptr::null(), length: 0 }));

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        // An empty string's own pointer dangles.
        Self { data: if text.is_empty() { c"".as_ptr().cast() } else { text.as_ptr() }, length: text.len() }
    }
}

impl<T> Wire for Box<T> {
    type Raw = *mut T;

    fn into_raw(self) -> *mut T {
        Box::into_raw(self)
    }
}
