//! Hits and casts that come one at a time, and are turned into columns a chunk at a time.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::hit::{Manner, MannerColumns};
use crate::simd::PerHit;
use crate::{Cast, CastColumns, Collider, Column, Hit, HitColumns, ImpactId, SurfaceId};

/// Hits or casts that are read by their index.
#[derive(Clone, Copy)]
pub struct Listed<'a, T> {
    /// How many there are.
    pub len: usize,
    /// Gives one of them, on any thread.
    pub get: &'a (dyn Fn(usize) -> T + Sync),
}

#[derive(Zeroable)]
struct MannerStaging {
    strengths: PerHit<f32>,
    other_surfaces: PerHit<SurfaceId>,
}

impl MannerStaging {
    #[inline(always)]
    fn set(&mut self, row: u32, manner: Manner) {
        self.strengths[row] = manner.strength;
        self.other_surfaces[row] = manner.with;
    }

    fn columns(&self, count: usize) -> MannerColumns<'_> {
        MannerColumns {
            strengths: Column::of(&self.strengths.0[..count]),
            other_surfaces: Column::of(&self.other_surfaces.0[..count]),
        }
    }
}

#[derive(Zeroable)]
pub(super) struct HitStaging {
    positions: PerHit<[f32; 3]>,
    colliders: PerHit<Option<Collider>>,
    triangles: PerHit<u32>,
    impacts: PerHit<Option<ImpactId>>,
    manners: MannerStaging,
}

impl HitStaging {
    /// At most a chunk of the hits, as a batch of their own.
    pub fn read(&mut self, hits: Listed<Hit>, range: Range<usize>) -> HitColumns<'_> {
        let count = range.len();
        for (row, hit) in (0..).zip(range.map(hits.get)) {
            self.positions[row] = hit.position;
            self.colliders[row] = hit.collider;
            self.triangles[row] = hit.triangle;
            self.impacts[row] = hit.impact;
            self.manners.set(row, hit.manner);
        }
        HitColumns {
            positions: Column::of(&self.positions.0[..count]),
            colliders: Column::of(&self.colliders.0[..count]),
            triangles: Column::of(&self.triangles.0[..count]),
            impacts: Column::of(&self.impacts.0[..count]),
            manners: self.manners.columns(count),
        }
    }
}

#[derive(Zeroable)]
pub(super) struct CastStaging {
    positions: PerHit<[f32; 3]>,
    vectors: PerHit<[f32; 3]>,
    has_vectors: PerHit<u8>,
    widths: PerHit<[f32; 3]>,
    samples: PerHit<u8>,
    colliders: PerHit<Option<Collider>>,
    skips: PerHit<Option<Collider>>,
    impacts: PerHit<Option<ImpactId>>,
    manners: MannerStaging,
}

impl CastStaging {
    /// At most a chunk of the casts, as a batch of their own.
    pub fn read(&mut self, casts: Listed<Cast>, range: Range<usize>) -> CastColumns<'_> {
        let count = range.len();
        let mut has_widths = false;
        for (row, cast) in (0..).zip(range.map(casts.get)) {
            self.positions[row] = cast.position();
            self.vectors[row] = cast.vector().unwrap_or_default();
            self.has_vectors[row] = cast.vector().is_some().into();
            self.widths[row] = cast.width.vector;
            self.samples[row] = cast.width.samples.0;
            has_widths |= !cast.width.is_none();
            self.colliders[row] = cast.collider();
            self.skips[row] = cast.skipped();
            self.impacts[row] = cast.impact_id();
            self.manners.set(row, cast.manner);
        }
        CastColumns {
            positions: Column::of(&self.positions.0[..count]),
            vectors: Column::of(&self.vectors.0[..count]),
            has_vectors: Column::of(&self.has_vectors.0[..count]),
            widths: Column::of(&self.widths.0[..count]),
            samples: Column::of(&self.samples.0[..count]),
            has_widths,
            colliders: Column::of(&self.colliders.0[..count]),
            skips: Column::of(&self.skips.0[..count]),
            impacts: Column::of(&self.impacts.0[..count]),
            manners: self.manners.columns(count),
        }
    }
}
