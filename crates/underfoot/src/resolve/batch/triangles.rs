//! Hits whose triangle is known: checking the caller's number, and reading masks and atlases at the closest point.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use underfoot_format::slot::Code;
use underfoot_format::tables::Tables;

use crate::Source;
use crate::answer::sources::Own;
use crate::geometry::Carrier;
use crate::prefetch::prefetch;
use crate::resolve::belief::Belief;
use crate::resolve::blend::LayerPoint;
use crate::resolve::texel::{self, TexelPoint};
use crate::simd::{List, PerHit, transpose, with_lead};
use crate::world::loaded::LoadedPack;

/// The hits of a pack, and the collider that answers each.
pub(super) struct Owned<'a> {
    pub pack: &'a LoadedPack,
    pub positions: &'a [[f32; 3]],
    pub owners: &'a PerHit<u32>,
}

#[derive(Zeroable)]
pub(super) struct Triangles {
    list: List,
    /// By hit: a number in the pack.
    numbers: PerHit<u32>,
    /// By hit: the squared distance to the triangle that it names.
    pub squared: PerHit<f32>,
    /// By position in the list, from here on.
    texturings: PerHit<u32>,
    uvs: [PerHit<f32>; 2],
    shares: [PerHit<f32>; 2],
    texels: PerHit<usize>,
    first_slots: PerHit<u32>,
}

impl Triangles {
    /// Those of `hits` that name a triangle, and by hit its number in the pack if the hit lies on it, else [`underfoot_format::NONE`].
    pub fn check(&mut self, level: Level, on: &Owned, said: &[u32], hits: &List) -> (&[u32], &PerHit<u32>) {
        dispatch!(level, simd => self.check_with(simd, on, said, hits));
        (self.list.hits(), &self.numbers)
    }

    #[inline(always)]
    fn check_with<S: Simd>(&mut self, simd: S, on: &Owned, said: &[u32], hits: &List) {
        let geometry = &on.pack.geometry;
        let routes = on.pack.routes();
        let carrier = Carrier::new(geometry);
        let triangles: &[[f32; 9]] = bytemuck::cast_slice(geometry.tables().triangles);
        self.list.fill(hits.hits().iter().copied(), |hit| {
            let (first, count) = routes.get(on.owners[hit] as usize).map_or((0, 0), |route| (route.first, route.count));
            self.numbers[hit] = first.wrapping_add(said[hit as usize]);
            said[hit as usize] < count
        });
        let lies_on = Belief::new(geometry).lies_on;
        let eights = self.list.eights();
        for (coming, eight) in with_lead(eights) {
            for &hit in coming {
                prefetch(triangles, self.numbers[hit] as usize, 0);
                prefetch(triangles, self.numbers[hit] as usize, 32);
                carrier.prefetch(on.owners[hit]);
            }
            let Some(eight) = eight else { continue };
            let mut corners = [&[f32::NAN; 9]; 8];
            let mut owners = [0; 8];
            for (lane, &hit) in eight.iter().enumerate() {
                corners[lane] = triangles.get(self.numbers[hit] as usize).unwrap_or(corners[lane]);
                owners[lane] = on.owners[hit];
            }
            let squared = carrier.closest(simd, eight, on.positions, &owners, &corners).squared;
            let is_off = !squared.simd_le(lies_on);
            if is_off.any_true() {
                for ((&hit, is_off), squared) in eight.iter().zip(is_off.to_vector().to_array()).zip(squared.to_array())
                {
                    self.squared[hit] = squared;
                    self.numbers[hit] |= is_off as u32;
                }
            }
        }
    }

    /// Turns the codes of `hits`, each a texel triangle, into slots, and notes their `layers` if there are to be blends.
    pub fn read(
        &mut self,
        level: Level,
        on: &Owned,
        hits: &mut List,
        codes: &mut PerHit<Code>,
        mut layers: Option<&mut PerHit<LayerPoint>>,
    ) {
        dispatch!(level, simd => {
            self.find_coordinates(simd, on, hits, codes);
            self.find_texels(on.pack.tables(), hits.hits(), layers.as_deref_mut());
            self.read_texels(on.pack, hits.hits(), codes, layers);
        });
    }

    #[inline(always)]
    fn find_coordinates<S: Simd>(&mut self, simd: S, on: &Owned, hits: &mut List, codes: &PerHit<Code>) {
        let triangles: &[[f32; 16]] = bytemuck::cast_slice(on.pack.tables().texel_triangles);
        let carrier = Carrier::new(&on.pack.geometry);
        let mut at = 0;
        for (coming, eight) in with_lead(hits.eights()) {
            for &hit in coming {
                prefetch(triangles, codes[hit].index() as usize, 0);
                carrier.prefetch(on.owners[hit]);
            }
            let Some(eight) = eight else { continue };
            let mut records = [&[0.0; 16]; 8];
            let mut owners = [0; 8];
            for (lane, &hit) in eight.iter().enumerate() {
                records[lane] = triangles.get(codes[hit].index() as usize).unwrap_or(records[lane]);
                owners[lane] = on.owners[hit];
            }
            let shares = carrier.closest(simd, eight, on.positions, &owners, &records).shares;
            let [_, au, av, bu] = transpose(simd, &records, 8);
            let [bv, cu, cv, texturings] = transpose(simd, &records, 12);
            let uv = [texel::coordinate([au, bu, cu], shares), texel::coordinate([av, bv, cv], shares)];
            for axis in 0..2 {
                uv[axis].store_slice(&mut self.uvs[axis].0[at..at + 8]);
                shares[axis].store_slice(&mut self.shares[axis].0[at..at + 8]);
            }
            self.texturings.0[at..at + 8].copy_from_slice(&texturings.bitcast::<u32x8<S>>().to_array());
            at += 8;
        }
    }

    /// Finds and fetches each hit's texel in its mask, if that is an alphamap.
    #[inline(always)]
    fn find_texels(&mut self, tables: &Tables, hits: &[u32], mut layers: Option<&mut PerHit<LayerPoint>>) {
        for (at, &hit) in (0..).zip(hits) {
            // A detailed triangle's index is out of range, so it has no texturing here.
            let texturing = tables.texturings.get(self.texturings[at] as usize);
            let mask = texturing.and_then(|texturing| tables.masks.get(texturing.mask as usize));
            let Some((texturing, mask)) = texturing.zip(mask) else {
                self.texels[at] = usize::MAX;
                continue;
            };
            let point = texel::on_mask(texturing, mask.alphamap.size, [self.uvs[0][at], self.uvs[1][at]]);
            self.texels[at] = mask.alphamap.index_of(mask.alphamap.texel(point));
            self.first_slots[at] = mask.alphamap.first_slot;
            prefetch(tables.winners, self.texels[at], 0);
            if let Some(layers) = &mut layers {
                layers[hit] = LayerPoint::on_mask(texturing.mask, point, [0.0; 4]);
            }
        }
    }

    #[inline(always)]
    fn read_texels(
        &self,
        pack: &LoadedPack,
        hits: &[u32],
        codes: &mut PerHit<Code>,
        mut layers: Option<&mut PerHit<LayerPoint>>,
    ) {
        const { assert!(Own::Mask.precedes(&[Own::Atlas]) && Own::Atlas.precedes(&[Own::Material, Own::Texture])) };
        let tables = pack.tables();
        for (at, &hit) in (0..).zip(hits) {
            let winner = tables.winners.get(self.texels[at]);
            let masked = winner.map(|&winner| self.first_slots[at].wrapping_add(winner.into()));
            let slot = if let Some(slot) = masked.filter(|&slot| pack.palette.source(slot) == Source::Mask) {
                slot
            } else if let Some(texturing) = tables.texturings.get(self.texturings[at] as usize) {
                texel::region_slot(tables, texturing, [self.uvs[0][at], self.uvs[1][at]]).unwrap_or(texturing.slot)
            } else {
                let (slot, point) = read_detailed(pack, codes[hit], [self.shares[0][at], self.shares[1][at]]);
                if let Some(layers) = &mut layers {
                    layers[hit] = point;
                }
                slot
            };
            codes[hit] = Code::new(Code::SLOT, slot);
        }
    }
}

/// The slot at a point of a triangle that has vertex colours or two sets of coordinates, and where on its mask that is.
fn read_detailed(pack: &LoadedPack, code: Code, shares: [f32; 2]) -> (u32, LayerPoint) {
    let tables = pack.tables();
    let Some(point) = tables.texel_triangle(code).and_then(|triangle| TexelPoint::new(tables, triangle, shares)) else {
        return (Code::NOTHING.0, LayerPoint::NOWHERE);
    };
    let masked = point.mask_slot(tables).filter(|&(slot, _)| pack.palette.source(slot) == Source::Mask);
    masked.unwrap_or_else(|| (point.region_slot(tables).unwrap_or(point.material_slot()), LayerPoint::NOWHERE))
}
