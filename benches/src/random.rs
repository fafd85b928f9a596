//! Seeded numbers and noise, so that every run builds the same worlds.

use glam::{Quat, Vec3};

/// A seeded generator of the shapes that levels are made of.
#[derive(Clone)]
pub struct Random(fastrand::Rng);

impl Random {
    /// The same seed gives the same numbers.
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// From 0 up to `count`.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.usize(..count)
    }

    /// From `low` up to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    /// Each coordinate from `low` up to `high`.
    pub fn vector(&mut self, low: f32, high: f32) -> Vec3 {
        Vec3::new(self.between(low, high), self.between(low, high), self.between(low, high))
    }

    /// Any rotation.
    pub fn rotation(&mut self) -> Quat {
        Quat::from_vec4(self.vector(-1.0, 1.0).extend(self.between(-1.0, 1.0))).normalize()
    }
}

/// Smooth value noise from 0 to 1, with a feature about every unit.
pub fn noise(seed: u64, x: f32, y: f32) -> f32 {
    let column = x.floor();
    let row = y.floor();
    let at = |dx: i64, dy: i64| {
        Random::new(seed << 44 ^ ((row as i64 + dy) as u64) << 22 ^ (column as i64 + dx) as u64).between(0.0, 1.0)
    };
    let mix = |a: f32, b: f32, t: f32| a + (b - a) * t * t * (3.0 - 2.0 * t);
    mix(mix(at(0, 0), at(1, 0), x - column), mix(at(0, 1), at(1, 1), x - column), y - row)
}
