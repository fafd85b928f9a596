//! Ids and handles: small values that a [`World`](crate::World) gives out by name.

use std::num::{NonZeroU16, NonZeroU32, NonZeroU64};

use bytemuck::{Pod, PodInOption, Zeroable, ZeroableInOption};

/// A surface. It lasts through loads and reloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct SurfaceId(pub(crate) u16);

/// What stands for no surface in a column of them.
pub const NO_SURFACE: SurfaceId = SurfaceId(u16::MAX);

impl SurfaceId {
    /// Its position among the world's surfaces, from 0 with no gaps, for tables of your own.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The id as a number, which is its index.
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// `None` for [`NO_SURFACE`].
    #[inline(always)]
    pub(crate) fn if_any(self) -> Option<Self> {
        (self != NO_SURFACE).then_some(self)
    }

    /// The id with these bits.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }
}

macro_rules! nonzero_id {
    ($(#[$doc:meta])* $name:ident($nonzero:ident, $bits:ty)) => {
        $(#[$doc])*
        ///
        /// An `Option` of it has the layout of its bits, with 0 for `None`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $name($nonzero);

        impl $name {
            /// The id as a number, which is never 0.
            pub const fn to_bits(self) -> $bits {
                self.0.get()
            }

            /// The id with these bits, or `None` for 0.
            pub const fn from_bits(bits: $bits) -> Option<Self> {
                match $nonzero::new(bits) {
                    Some(bits) => Some(Self(bits)),
                    None => None,
                }
            }
        }

        // SAFETY: the type is `repr(transparent)` over a `NonZero` integer, so the language guarantees that its `Option`
        // has that integer's layout, with zero for `None`.
        #[allow(unsafe_code)]
        unsafe impl ZeroableInOption for $name {}
        // SAFETY: as above, so every bit pattern of the `Option` is valid, and it has no padding.
        #[allow(unsafe_code)]
        unsafe impl PodInOption for $name {}
    };
}

macro_rules! indexed {
    ($name:ident, $nonzero:ident, $bits:ty) => {
        impl $name {
            /// Its position among the world's, from 0 with no gaps, for tables of your own.
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }

            pub(crate) const fn at(index: usize) -> Self {
                Self($nonzero::MIN.saturating_add(index as $bits))
            }
        }
    };
}

nonzero_id! {
    /// A kind of impact, such as a footstep or a tyre. It lasts through loads and reloads.
    ImpactId(NonZeroU16, u16)
}
nonzero_id! {
    /// An effect. It lasts through loads and reloads.
    EffectId(NonZeroU32, u32)
}
nonzero_id! {
    /// The name of a sound, of particles, of something to spawn, of a decal or of a state, as effects write it. It lasts
    /// through loads and reloads.
    AssetId(NonZeroU32, u32)
}
nonzero_id! {
    /// A condition, such as rain. It lasts through loads and reloads.
    ConditionId(NonZeroU32, u32)
}
nonzero_id! {
    /// A handle to a collider, which fits in a physics body's user data. It lasts through reloads, and goes stale when the
    /// collider is removed or its pack unloaded.
    Collider(NonZeroU64, u64)
}
nonzero_id! {
    /// A pack that a world has loaded. It lasts through reloads.
    PackId(NonZeroU32, u32)
}
nonzero_id! {
    /// A volume or a patch of paint that was added at run time.
    PatchId(NonZeroU64, u64)
}

impl Collider {
    /// What a cast skips to pass through every collider that has been moved or spawned. No collider has its handle slot.
    pub(crate) const ALL_MOVED: Self = Self::from_bits(underfoot_format::MAX_COLLIDERS as u64).unwrap();
}

indexed!(ImpactId, NonZeroU16, u16);
indexed!(EffectId, NonZeroU32, u32);
indexed!(AssetId, NonZeroU32, u32);
indexed!(ConditionId, NonZeroU32, u32);
