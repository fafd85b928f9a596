//! The pack format that underfoot's compiler and runtime share.
//!
//! This crate is internal and has no stable API: use `underfoot` to read packs and `underfoot-bake` to write them.
//!
//! Each module owns one table, with its reader beside its writer. Readers never trust an index that comes out of a
//! table: a damaged pack may give a wrong surface, but never a panic or a hang.

#[cfg(target_endian = "big")]
compile_error!("packs are little-endian and are read in place");

mod accents;
pub mod alphamap;
pub mod atlas;
pub mod bvh;
pub mod collider;
pub mod container;
pub mod convert;
pub mod height_field;
pub mod holes;
pub mod index;
pub mod mask;
pub mod occupancy;
pub mod pattern;
pub mod pose;
pub mod ranges;
pub mod rules;
pub mod slot;
pub mod sorting;
pub mod spelling;
pub mod tables;
pub mod terrain;
pub mod texel;
pub mod volume;

/// An index that refers to nothing.
pub const NONE: u32 = u32::MAX;

/// The most surfaces in a pack or a world. With [`MAX_IMPACTS`] it bounds the dense table of responses.
pub const MAX_SURFACES: usize = 8192;
/// The most impacts in a pack or a world.
pub const MAX_IMPACTS: usize = 2048;
/// The most that [`rules::Rules::inherited_properties`] may be. A world takes 16 bytes for each.
pub const MAX_INHERITED_PROPERTIES: u64 = 1 << 24;
/// The most that [`rules::Rules::variant_count`] may be. Each is an effect in a world.
pub const MAX_VARIANTS: u64 = 1 << 17;
/// The most layers of a terrain or mask: a byte, less "none" and the mark.
pub const MAX_LAYERS: usize = 254;
/// The most colliders in a pack: a handle has 24 bits for them.
pub const MAX_COLLIDERS: usize = (1 << 24) - 1;
/// The most distinct triangles in a pack, and the most slots: a [`slot::Code`] has 29 bits for them.
pub const MAX_TRIANGLES: usize = (1 << 29) - 1;
/// The most texels along either side of an alphamap or heightmap.
pub const MAX_SIDE: usize = 32769;

/// The two level axes of a world whose up is axis `up`: the one that columns follow, then the one that rows follow.
pub fn level_axes(up: usize) -> [usize; 2] {
    if up == 2 { [0, 1] } else { [0, 2] }
}
