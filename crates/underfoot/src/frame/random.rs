//! Counter-based chance: SplitMix64 (Steele, Lea and Flood), and evenly spread phases.

use crate::Error;
use crate::stored::{Reader, Stored, Writer};

/// 2⁶⁴ divided by the golden ratio.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline]
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    /// A stream of its own for each key.
    #[inline]
    pub fn fork(self, key: u64) -> Self {
        Self(mix(self.0 ^ key.wrapping_add(1).wrapping_mul(GOLDEN)))
    }

    /// From 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        self.below(1 << 24) as f32 / (1 << 24) as f32
    }

    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(GOLDEN);
        (((mix(self.0) >> 32) * count as u64) >> 32) as usize
    }

    #[inline]
    pub fn between(&mut self, [least, most]: [f32; 2]) -> f32 {
        (least + (most - least) * self.unit()).min(most.max(least))
    }

    /// A point on a circle of `length`. Those of any run of ranks are spread nearly evenly round it, however long the run.
    pub fn phase(self, rank: u64, length: u64) -> u64 {
        ((u128::from(self.0.wrapping_add(rank.wrapping_mul(GOLDEN))) * u128::from(length)) >> 64) as u64
    }
}

impl Stored for Random {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.0);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        reader.get().map(Self)
    }
}
