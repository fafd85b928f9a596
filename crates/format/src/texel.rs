//! Texel triangles: those whose answer depends on where they are hit, because they cross a mask's or an atlas's borders.

use bytemuck::{Pod, Zeroable};

use crate::collider::Triangle;
use crate::slot::Code;
use crate::tables::Tables;

/// The texture coordinates of three corners.
pub type Uvs = [[f32; 2]; 3];

/// All that a hit needs of its triangle, in one cache line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct TexelTriangle {
    /// As in the geometry, which a pack may lack.
    pub corners: Triangle,
    /// In the corners' order and as [`Wrap::settle`] leaves them: the mask's if it has images, else the atlas's.
    pub uvs: Uvs,
    /// An index into the texturings, or with [`TexelTriangle::DETAILED`] set, into the details.
    pub texturing: u32,
}

impl TexelTriangle {
    /// Marks a triangle whose mask reads vertex colours, or whose mask and atlas read different coordinates.
    pub const DETAILED: u32 = 1 << 31;
}

const _: () = assert!(size_of::<TexelTriangle>() == 64);

/// The rest of a detailed triangle, in its corners' order.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Detail {
    /// An index into the texturings.
    pub texturing: u32,
    /// The atlas's coordinates, settled.
    pub atlas_uvs: Uvs,
    /// The mask's colour set, as it was painted.
    pub colors: [[f32; 4]; 3],
}

/// How the texel triangles of one material are read.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Texturing {
    /// The slot of the material alone, for where neither mask nor atlas answers.
    pub slot: u32,
    /// An index into the masks, or [`crate::NONE`].
    pub mask: u32,
    /// An index into the atlases, or [`crate::NONE`].
    pub atlas: u32,
    /// Along u and v.
    pub mask_wrap: [Wrap; 2],
    /// Along u and v.
    pub atlas_wrap: [Wrap; 2],
}

/// What a texture coordinate outside 0 to 1 reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Wrap(pub u8);

impl Wrap {
    /// The image tiles.
    pub const REPEAT: Self = Self(0);
    /// Every other tile is mirrored.
    pub const MIRROR: Self = Self(1);
    /// The edge goes on.
    pub const CLAMP: Self = Self(2);

    /// Rounds one coordinate of a triangle's corners for storing. Whole periods are taken off first, which keeps the
    /// precision and leaves nothing negative unless it clamps.
    pub fn settle(self, corners: [f64; 3]) -> [f32; 3] {
        let (least, most) = (corners[0].min(corners[1]).min(corners[2]), corners[0].max(corners[1]).max(corners[2]));
        if self == Self::REPEAT && least == most && least >= 1.0 && least.fract() == 0.0 {
            // The triangle has no inside to read from, but it is still on the image's far edge.
            return [1f32.next_down(); 3];
        }
        let shift = match self {
            Self::REPEAT => least.floor(),
            Self::MIRROR => (least / 2.0).floor() * 2.0,
            _ => 0.0,
        };
        corners.map(|corner| (corner - shift) as f32)
    }

    /// A settled coordinate's position in the image, from 0 to 1.
    #[inline(always)]
    pub fn apply(self, value: f32) -> f32 {
        let tile = value as i32;
        let within = value - tile as f32;
        match self {
            Self::REPEAT => within,
            Self::MIRROR => std::hint::select_unpredictable(tile & 1 == 0, within, 1.0 - within),
            _ => value.clamp(0.0, 1.0),
        }
    }

    /// The least and the greatest position in the image that a triangle with these settled coordinates reads.
    pub fn span(self, corners: [f32; 3]) -> [f32; 2] {
        let [low, high] = inside(corners);
        let ends = [self.apply(low), self.apply(high)];
        let within_a_tile = self == Self::CLAMP || low as i32 == high as i32;
        if within_a_tile { [ends[0].min(ends[1]), ends[0].max(ends[1])] } else { [0.0, 1.0] }
    }
}

/// How far inside its triangle a coordinate is read, relative to its size: 1/64 of a texel of the largest image.
pub const INSET: f32 = 1.0 / (1 << 21) as f32;

/// The range that a triangle's coordinate is clamped to. It stops just short of the corners, so that a hit on an edge
/// reads what the triangle shows and not the texel, region or tile next door.
#[inline(always)]
pub fn inside(corners: [f32; 3]) -> [f32; 2] {
    let least = |a: f32, b: f32| if a < b { a } else { b };
    let most = |a: f32, b: f32| if a > b { a } else { b };
    let (low, high) =
        (least(least(corners[0], corners[1]), corners[2]), most(most(corners[0], corners[1]), corners[2]));
    let inset = least((high - low) * 0.5, most(high, 1.0) * INSET);
    [low + inset, high - inset]
}

impl<'a> Tables<'a> {
    /// The texel triangle that a code is, if it is one.
    #[inline(always)]
    pub fn texel_triangle(&self, code: Code) -> Option<&'a TexelTriangle> {
        if code.kind() == Code::TEXEL { self.texel_triangles.get(code.index() as usize) } else { None }
    }

    /// A texel triangle's texturing, and its detail if it has one.
    #[inline(always)]
    pub fn texturing_of(&self, triangle: &TexelTriangle) -> Option<(&'a Texturing, Option<&'a Detail>)> {
        if triangle.texturing & TexelTriangle::DETAILED == 0 {
            return Some((self.texturings.get(triangle.texturing as usize)?, None));
        }
        let detail = self.details.get((triangle.texturing & !TexelTriangle::DETAILED) as usize)?;
        Some((self.texturings.get(detail.texturing as usize)?, Some(detail)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_that_ends_on_a_tile_border_stays_in_its_tile() {
        for corners in [[0.5, 1.0, 1.0], [-0.5, 0.0, 0.0], [1.0; 3], [7.5, 8.0, 7.75]] {
            let [low, high] = Wrap::REPEAT.span(Wrap::REPEAT.settle(corners));
            assert!(low > 0.49 && high > 0.99 && high < 1.0, "{corners:?}: {low} {high}");
        }
        assert_eq!(Wrap::REPEAT.span(Wrap::REPEAT.settle([0.0; 3])), [0.0; 2]);
    }

    #[test]
    fn each_mode_reads_outside_the_image_in_its_own_way() {
        let read = |wrap: Wrap, u: f64| wrap.apply(wrap.settle([u; 3])[0]);
        assert_eq!([Wrap::REPEAT, Wrap::MIRROR, Wrap::CLAMP].map(|wrap| read(wrap, 1.25)), [0.25, 0.75, 1.0]);
        assert_eq!([Wrap::REPEAT, Wrap::MIRROR, Wrap::CLAMP].map(|wrap| read(wrap, -0.25)), [0.75, 0.25, 0.0]);
    }
}
