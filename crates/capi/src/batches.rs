//! Batches in columns.

use underfoot::CastColumns;
use underfoot::internal::Batch;

use crate::answers::{answer, check_most, missing, uf_answer_columns};
use crate::boundary::*;
use crate::casts::samples;
use crate::claims::Claims;
use crate::worlds::World;

/// One field of every hit, at any alignment: a plain array, or a member in an array of your own structs.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_column {
    /// The first hit's value, or null if the hits have no such field.
    pub first: *const c_void,
    /// The bytes from one value to the next. 0 is a plain array. With `UF_STRIDE_SAME`, every hit has the first value.
    pub stride: usize,
}

/// A batch of hits in your own arrays, which are read in place.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_hit_columns {
    /// How many hits there are.
    count: usize,
    /// Three floats each. Required.
    positions: uf_column,
    /// A `uf_collider` each.
    colliders: uf_column,
    /// 32 bits each.
    triangles: uf_column,
    /// A `uf_impact` each.
    impacts: uf_column,
    /// A float each. Without them, every strength is 1.
    strengths: uf_column,
    /// A `uf_surface` each: the other body's, or `UF_NO_SURFACE`.
    other_surfaces: uf_column,
}

impl FromC for uf_hit_columns {
    type Raw = uf_hit_columns;

    #[inline]
    fn from_c(raw: Self) -> Result<Self> {
        Ok(raw)
    }
}
by_pointer!(uf_hit_columns);

/// A batch of casts in your own arrays, which are read in place.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_cast_columns {
    /// How many casts there are.
    count: usize,
    /// Three floats each. Required.
    positions: uf_column,
    /// Three floats each. Without them, every cast goes straight down for the configuration's `reach`.
    vectors: uf_column,
    /// A `uf_collider` each: the only one that it meets, or 0.
    colliders: uf_column,
    /// A `uf_collider` each: one that it passes through, or 0.
    skips: uf_column,
    /// A `uf_impact` each.
    impacts: uf_column,
    /// A float each. Without them, every strength is 1.
    strengths: uf_column,
    /// A `uf_surface` each: the other body's, or `UF_NO_SURFACE`.
    other_surfaces: uf_column,
    /// Three floats each: a vector across the cast, such as a tyre's tread.
    widths: uf_column,
    /// How many casts stand for each width: at most 16, or 0 for the usual 5.
    samples: u32,
}

impl FromC for uf_cast_columns {
    type Raw = uf_cast_columns;

    #[inline]
    fn from_c(raw: Self) -> Result<Self> {
        Ok(raw)
    }
}
by_pointer!(uf_cast_columns);

/// # Safety
///
/// Each column is null or has `hits.count` values, or room for them, which nothing else writes to during the call. Nothing
/// else reads the answers' room either.
unsafe fn resolve(world: &World, hits: &uf_hit_columns, answers: &uf_answer_columns) -> Result {
    let mut claims = Claims::new(hits.count);
    // SAFETY: the caller's promise. The columns end with this call, and every output is claimed after them.
    let (positions, colliders, triangles, impacts, strengths, other_surfaces) = unsafe {
        (
            claims.input(hits.positions, "positions")?,
            claims.input(hits.colliders, "colliders")?,
            claims.input(hits.triangles, "triangles")?,
            claims.input(hits.impacts, "impacts")?,
            claims.input(hits.strengths, "strengths")?,
            claims.input(hits.other_surfaces, "other_surfaces")?,
        )
    };
    let mut columns = underfoot::HitColumns::new(positions.ok_or_else(|| missing("positions"))?);
    if let Some(colliders) = colliders {
        columns = columns.colliders(colliders)?;
    }
    if let Some(triangles) = triangles {
        columns = columns.triangles(triangles)?;
    }
    if let Some(impacts) = impacts {
        columns = columns.impacts(impacts)?;
    }
    if let Some(strengths) = strengths {
        columns = columns.strengths(strengths)?;
    }
    if let Some(other_surfaces) = other_surfaces {
        columns = columns.other_surfaces(other_surfaces)?;
    }
    // SAFETY: the caller's promise, and every input has been claimed.
    unsafe { answer(world, Batch::Hits(&columns), answers, claims) }
}

/// With `most`, each cast has that many rows of crossings.
///
/// # Safety
///
/// As [`resolve`], with room for all the rows of each cast.
unsafe fn cast(world: &World, casts: &uf_cast_columns, most: Option<usize>, answers: &uf_answer_columns) -> Result {
    let mut claims = Claims::new(casts.count);
    // SAFETY: the caller's promise. The columns end with this call, and every output is claimed after them.
    let (positions, vectors, colliders, skips, impacts, strengths, other_surfaces) = unsafe {
        (
            claims.input(casts.positions, "positions")?,
            claims.input(casts.vectors, "vectors")?,
            claims.input(casts.colliders, "colliders")?,
            claims.input(casts.skips, "skips")?,
            claims.input(casts.impacts, "impacts")?,
            claims.input(casts.strengths, "strengths")?,
            claims.input(casts.other_surfaces, "other_surfaces")?,
        )
    };
    let mut columns = CastColumns::new(positions.ok_or_else(|| missing("positions"))?);
    if let Some(vectors) = vectors {
        columns = columns.vectors(vectors)?;
    }
    if let Some(colliders) = colliders {
        columns = columns.colliders(colliders)?;
    }
    if let Some(skips) = skips {
        columns = columns.skips(skips)?;
    }
    if let Some(impacts) = impacts {
        columns = columns.impacts(impacts)?;
    }
    if let Some(strengths) = strengths {
        columns = columns.strengths(strengths)?;
    }
    if let Some(other_surfaces) = other_surfaces {
        columns = columns.other_surfaces(other_surfaces)?;
    }
    // SAFETY: as for the other inputs.
    if let Some(widths) = unsafe { claims.input(casts.widths, "widths") }? {
        columns = columns.widths(widths)?;
    }
    let columns = columns.samples(samples(casts.samples)?);
    let batch = most.map_or(Batch::Casts(&columns), |most| Batch::Through(&columns, most));
    // SAFETY: the caller's promise, and every input has been claimed.
    unsafe { answer(world, batch, answers, claims) }
}

/// Answers a batch. A bad hit is no error: its source is `UF_SOURCE_INVALID`. The answers' arrays must be aligned, and
/// overlap neither each other nor the hits. With a `scratch` it allocates nothing. With none, a thread's first batch
/// allocates, as does one that is split over underfoot's own threads.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_resolve(
    world: *const World,
    hits: *const uf_hit_columns,
    answers: *const uf_answer_columns,
) -> uf_status {
    guard(|| {
        accept!(world: &World, hits: uf_hit_columns, answers: uf_answer_columns);
        if hits.count > 0 {
            // SAFETY: C keeps the header's contract for the columns until this function returns.
            unsafe { resolve(world, &hits, &answers) }?;
        }
        Ok(())
    })
}

/// Answers a batch of casts as `uf_world_resolve` does hits. One that meets nothing has the source `UF_SOURCE_MISS`.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_cast(
    world: *const World,
    casts: *const uf_cast_columns,
    answers: *const uf_answer_columns,
) -> uf_status {
    guard(|| {
        accept!(world: &World, casts: uf_cast_columns, answers: uf_answer_columns);
        if casts.count > 0 {
            // SAFETY: C keeps the header's contract for the columns until this function returns.
            unsafe { cast(world, &casts, None, &answers) }?;
        }
        Ok(())
    })
}

/// Answers what each cast passes through, nearest first, in `most` rows for each: from 1 to 256. Each array of the answers has
/// room for `most` times the count. The rows after a cast's last crossing are misses.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_cast_through(
    world: *const World,
    casts: *const uf_cast_columns,
    most: usize,
    answers: *const uf_answer_columns,
) -> uf_status {
    guard(|| {
        accept!(world: &World, casts: uf_cast_columns, answers: uf_answer_columns);
        check_most(most)?;
        if casts.count > 0 {
            // SAFETY: C keeps the header's contract for the columns until this function returns.
            unsafe { cast(world, &casts, Some(most), &answers) }?;
        }
        Ok(())
    })
}
