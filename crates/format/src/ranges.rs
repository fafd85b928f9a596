//! Submesh ranges: what each run of triangles is made of.
//!
//! Triangles are numbered through all the meshes of a pack. Each 32 of them have a bit for every run that starts among
//! them, so a triangle's run is a count of bits away however many runs its mesh has. A million triangles take 250 KB,
//! which stays in a core's own cache where a byte for each would not.

use bytemuck::{Pod, Zeroable};

use crate::slot::Code;
use crate::tables::{Tables, TablesBuf};

/// The runs of 32 consecutive triangles.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Block {
    /// Bit i: a run starts at the block's triangle i. Bit 0 is never set.
    pub starts: u32,
    /// The run of the block's first triangle.
    pub run: u32,
}

impl Block {
    /// The run of `triangle`, which is in this block.
    #[inline(always)]
    pub fn run_of(self, triangle: u32) -> u32 {
        self.run.wrapping_add((self.starts << (!triangle & 31)).count_ones())
    }
}

impl Code {
    /// What a run with this code says of one of its triangles: a slot, or a texel triangle.
    #[inline(always)]
    pub fn at(self, triangle: u32) -> Self {
        let step = if self.kind() == Self::TEXEL { triangle } else { 0 };
        Self::new(self.kind(), self.0.wrapping_add(step))
    }
}

impl Tables<'_> {
    /// A slot or a texel triangle, for a triangle's number in the pack.
    #[inline(always)]
    pub fn code_of(&self, triangle: u32) -> Code {
        let block = self.range_blocks.get(triangle as usize / 32);
        let run = block.and_then(|block| self.ranges.get(block.run_of(triangle) as usize));
        run.map_or(Code::NOTHING, |run| run.at(triangle))
    }
}

impl TablesBuf {
    /// Appends triangles, each a slot or a texel triangle. `first` is how many the pack has so far.
    pub fn push_ranges(&mut self, first: u32, codes: impl IntoIterator<Item = Code>) {
        for (triangle, code) in (first..).zip(codes) {
            let run = code.at(triangle.wrapping_neg());
            let starts = self.ranges.last() != Some(&run);
            if starts {
                self.ranges.push(run);
            }
            match self.range_blocks.last_mut() {
                Some(block) if triangle % 32 != 0 => block.starts |= u32::from(starts) << (triangle % 32),
                _ => self.range_blocks.push(Block { starts: 0, run: self.ranges.len() as u32 - 1 }),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_triangle_reads_back_and_runs_merge() {
        let code = |t: u32| match t {
            0..31 => Code(5),
            31..64 => Code::new(Code::TEXEL, t - 31),
            64..100 => Code(t),
            _ => Code(5),
        };
        let mut tables = TablesBuf::default();
        tables.push_ranges(0, (0..45).map(code));
        tables.push_ranges(45, (45..300).map(code));
        assert!((0..300).all(|t| tables.view().code_of(t) == code(t)));
        assert_eq!(tables.ranges.len(), 39);
    }
}
