//! Choices that follow from a seed.

/// Numbers at the edges of single precision, and of what a level holds.
pub const EDGES: [f32; 14] =
    [0.0, -0.0, 1.0, -1.0, 0.5, 1e-45, 1e-20, 1e5, -3e9, 1e20, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN];

/// The hashes of a seed's successors.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: &[u8]) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(seed))
    }

    /// 0 if `count` is.
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(1);
        (xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes()) % count.max(1) as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn any<T>(&mut self, mut choices: impl ExactSizeIterator<Item = T>) -> Option<T> {
        choices.nth(self.below(choices.len()))
    }

    pub fn edge(&mut self) -> f32 {
        self.pick(&EDGES)
    }

    /// Nearly always from `low` to `high`.
    pub fn about(&mut self, low: f32, high: f32) -> f32 {
        if self.one_in(48) { self.edge() } else { low + (high - low) * self.below(65) as f32 / 64.0 }
    }

    pub fn vector<const N: usize>(&mut self, low: f32, high: f32) -> [f32; N] {
        [(); N].map(|()| self.about(low, high))
    }
}
