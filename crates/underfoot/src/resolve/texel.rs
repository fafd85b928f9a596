//! From a point on a texel triangle to its slot, through its mask and then its atlas.

use underfoot_format::slot::Code;
use underfoot_format::texel::{Detail, Finish, INSET, TexelTriangle, Uvs};

use super::blend::Spot;
use super::lanes::Lanes;
use crate::Source;
use crate::world::part::Part;

#[inline(always)]
fn mix<L: Lanes>([a, b, c]: [L; 3], shares: [L; 2]) -> L {
    a + (b - a) * shares[0] + (c - a) * shares[1]
}

/// One texture coordinate at a point of a triangle, kept inside it as [`underfoot_format::texel::inside`] says.
#[inline(always)]
pub(crate) fn coordinate<L: Lanes>(corners: [L; 3], shares: [L; 2]) -> L {
    let [a, b, c] = corners;
    let (low, high) = (a.least(b).least(c), a.most(b).most(c));
    let inset = ((high - low) * a.constant(0.5)).least(high.most(a.constant(1.0)) * a.constant(INSET));
    mix(corners, shares).most(low + inset).least(high - inset)
}

#[inline]
pub(crate) fn uv_at(uvs: &Uvs, shares: [f32; 2]) -> [f32; 2] {
    [0, 1].map(|axis| coordinate(uvs.map(|uv| uv[axis]), shares))
}

/// The vertex colour at a point of a triangle.
#[inline(always)]
pub(crate) fn color_at(detail: Option<&Detail>, shares: [f32; 2]) -> [f32; 4] {
    detail.map_or([0.0; 4], |detail| [0, 1, 2, 3].map(|at| mix(detail.colors.map(|c| c[at]), shares)))
}

/// Where settled coordinates are on a mask of this size, in texels.
#[inline(always)]
pub(crate) fn on_mask(finish: &Finish, size: [u32; 2], uv: [f32; 2]) -> [f32; 2] {
    [finish.mask_wrap[0].apply(uv[0]) * size[0] as f32, finish.mask_wrap[1].apply(uv[1]) * size[1] as f32]
}

impl Part {
    /// The slot at the point with these shares of the second and third corners.
    pub fn texel_slot(&self, triangle: &TexelTriangle, shares: [f32; 2]) -> (u32, Spot) {
        let tables = self.tables();
        let Some((finish, detail)) = tables.finish_of(triangle) else { return (Code::NOTHING.0, Spot::NOWHERE) };
        if let Some(mask) = tables.masks.get(finish.mask as usize) {
            let point = on_mask(finish, mask.alphamap.size, uv_at(&triangle.uvs, shares));
            let color = color_at(detail, shares);
            let slot = mask.alphamap.slot(mask.winner(tables, point, color));
            if self.palette.source(slot) == Source::Mask {
                return (slot, Spot::on_mask(finish.mask, point, color));
            }
        }
        let uvs = detail.map_or(&triangle.uvs, |detail| &detail.atlas_uvs);
        (self.atlas_slot(finish, uv_at(uvs, shares)), Spot::NOWHERE)
    }

    /// The slot where a finish's mask has no answer.
    #[inline]
    pub fn atlas_slot(&self, finish: &Finish, uv: [f32; 2]) -> u32 {
        let point = [finish.atlas_wrap[0].apply(uv[0]), finish.atlas_wrap[1].apply(uv[1])];
        let atlas = self.tables().atlases.get(finish.atlas as usize);
        atlas.and_then(|atlas| atlas.region_at(self.tables(), point)).map_or(finish.slot, |found| found.1.slot)
            & Code::INDEX
    }

    /// The material of a triangle with this code, or [`underfoot_format::NONE`].
    pub fn material_of(&self, code: Code) -> u32 {
        let tables = self.tables();
        let slot = match code.kind() {
            Code::TEXEL => {
                tables.texel_triangles.get(code.index() as usize).and_then(|t| Some(tables.finish_of(t)?.0.slot))
            }
            _ => Some(code.index()),
        };
        slot.and_then(|slot| tables.slots.get(slot as usize)).map_or(underfoot_format::NONE, |slot| slot.material)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        /// The bake collapses a triangle by the range that it takes hits to be held to.
        #[test]
        fn hits_are_held_to_the_very_range_that_the_bake_assumes(corners in [-2.0f32..300.0, 0.0f32..1.0, 0.0f32..1.0]) {
            let read = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1e9, 0.0], [-1e9, 0.0]].map(|at| super::coordinate(corners, at));
            let ends = [read.into_iter().fold(f32::MAX, f32::min), read.into_iter().fold(f32::MIN, f32::max)];
            prop_assert_eq!(ends, underfoot_format::texel::inside(corners));
        }
    }
}
