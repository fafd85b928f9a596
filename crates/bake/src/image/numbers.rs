//! An image's samples as the numbers that its file stores, not as fractions.

use super::{Image, Samples};

/// Tools mark a gap with the least or the greatest `f32`, often with no tag to say so. No height is nearly this large.
const LEAST_MARK: f64 = 1e30;

impl Image {
    /// How many bits a stored number has.
    pub(crate) fn depth(&self) -> u32 {
        match &self.indices {
            Some(indices) if indices.iter().any(|&index| index > 255) => u16::BITS,
            _ => self.sample_depth(),
        }
    }

    pub(super) fn sample_depth(&self) -> u32 {
        match self.samples {
            Samples::U8(_) => u8::BITS,
            Samples::U16(_) => u16::BITS,
            Samples::U32(_, bits) => bits,
            Samples::F32(_) => u32::BITS,
        }
    }

    /// The bit pattern of the sample at an index, as it is in memory.
    pub(super) fn bits_at(&self, at: usize) -> u32 {
        match &self.samples {
            Samples::U8(all) => all[at].into(),
            Samples::U16(all) => all[at].into(),
            Samples::U32(all, _) => all[at],
            Samples::F32(all) => all[at].to_bits(),
        }
    }

    /// The number that one channel of a texel stores, or a palette's index. With `bits`, the lowest and the highest of
    /// them, it is just those bits of the stored pattern.
    pub(crate) fn number(&self, texel: usize, channel: usize, bits: Option<[u32; 2]>) -> f64 {
        let pattern = match (&self.indices, self.stored_channel(channel)) {
            (Some(indices), _) => indices[texel].into(),
            (None, Some(stored)) => self.bits_at(texel * self.channels + stored) ^ if self.signed { 0x8000 } else { 0 },
            (None, None) => 0,
        };
        match bits {
            Some([low, high]) => f64::from(pattern >> low & u32::MAX >> (31 - (high - low))),
            None if self.signed => f64::from(pattern as i16),
            None if matches!(self.samples, Samples::F32(_)) => f32::from_bits(pattern).into(),
            None => pattern.into(),
        }
    }

    /// Whether any texel could be [void](Self::is_void).
    pub(crate) fn may_have_voids(&self) -> bool {
        self.no_data.is_some() || matches!(self.samples, Samples::F32(_))
    }

    /// Whether a texel of a heightmap has no height.
    pub(crate) fn is_void(&self, texel: usize) -> bool {
        let number = self.number(texel, 0, None);
        let is_a_mark = number.is_finite() && number.abs() >= LEAST_MARK;
        number.is_nan() || is_a_mark || self.no_data == Some(number)
    }
}
