//! Batches

#![allow(unsafe_code)]

use std::ops::Range;

use underfoot::internal::{Rows, resolve_into};
use underfoot::{Blend, Collider, EffectId, Source, SurfaceId};

use crate::boundary::{Accept, Failure, Reserved, Result, Wire, check_handle, check_span};
use crate::worlds::World;

/// The header's `UF_STRIDE_SAME`.
const STRIDE_SAME: usize = usize::MAX;

#[derive(Clone, Copy)]
pub struct Column {
    first: *const u8,
    stride: usize,
}

pub struct HitColumns {
    count: usize,
    positions: Column,
    colliders: Column,
    triangles: Column,
    impacts: Column,
}

pub struct AnswerColumns {
    surfaces: *mut SurfaceId,
    sources: *mut Source,
    colliders: *mut Option<Collider>,
    effects: *mut Option<EffectId>,
    decals: *mut bool,
    frictions: *mut f32,
    rolling_resistances: *mut f32,
    blends: *mut Blend,
}

macro_rules! addresses {
    ($($type:ty),*) => {$(
        impl<T> Wire for $type {
            type Raw = Self;

            fn into_raw(self) -> Self {
                self
            }
        }

        impl<T> Accept for $type {
            fn from_raw(raw: Self) -> Result<Self> {
                Ok(raw)
            }
        }
    )*};
}
addresses!(*const T, *mut T);

structs! {
    /// One field of every hit, at any alignment: a plain array, or a member in an array of your own structs.
    fixed uf_column for Column as it {
        /// The first hit's value, or null if the hits have no such field.
        first: *const u8,
        /// The bytes from one value to the next. 0 is a plain array. With `UF_STRIDE_SAME`, every hit has the first value.
        stride: usize,
    } => Column { first, stride };

    /// A batch of hits in your own arrays, which are read in place.
    growing uf_hit_columns for HitColumns as it {
        _reserved: Reserved<4> = Reserved,
        /// How many hits there are.
        count: usize,
        /// Three floats each. Required.
        positions: Column,
        /// A `uf_collider` each.
        colliders: Column,
        /// 32 bits each.
        triangles: Column,
        /// A `uf_impact` each.
        impacts: Column,
    } => HitColumns { count, positions, colliders, triangles, impacts };

    /// Your own arrays for a batch's answers, each with room for every hit. One that is null costs nothing.
    growing uf_answer_columns for AnswerColumns as it {
        _reserved: Reserved<4> = Reserved,
        /// Required.
        surfaces: *mut SurfaceId,
        /// What decided each surface.
        sources: *mut Source,
        /// The colliders that were named or found.
        colliders: *mut Option<Collider>,
        /// The effects.
        effects: *mut Option<EffectId>,
        /// Whether decals may be left.
        decals: *mut bool,
        /// The winning surfaces' frictions.
        frictions: *mut f32,
        /// Their rolling resistances.
        rolling_resistances: *mut f32,
        /// The dearest column.
        blends: *mut Blend,
    } => AnswerColumns { surfaces, sources, colliders, effects, decals, frictions, rolling_resistances, blends };
}

/// The memory that one batch reads and writes, so that nothing that it writes is claimed twice.
struct Claims {
    count: usize,
    spans: [Range<usize>; 12],
    taken: usize,
}

impl Claims {
    fn add(&mut self, span: Range<usize>) {
        self.spans[self.taken] = span;
        self.taken += 1;
    }

    /// # Safety
    ///
    /// The column is null, or has `count` initialised values in one allocation. For `'a`, nothing writes to them but
    /// through an output that is claimed after this.
    unsafe fn input<'a, T>(&mut self, column: Column, name: &str) -> Result<Option<underfoot::Column<'a, T>>> {
        let (first, size) = (column.first, size_of::<T>());
        if first.is_null() {
            return Ok(None);
        }
        let stride = match column.stride {
            0 => size,
            STRIDE_SAME => 0,
            stride if stride >= size => stride,
            stride => {
                return Err(Failure::invalid(format!("a stride of {stride} bytes is under a value's {size}")).of(name));
            }
        };
        check_span(first.cast::<T>(), self.count, stride).map_err(|failure| failure.of(name))?;
        self.add(first.addr()..first.addr().saturating_add((self.count - 1) * stride + size));
        // SAFETY: the caller's promise, and `output` refuses what overlaps this claim.
        Ok(Some(unsafe { underfoot::Column::from_raw(first, stride, self.count) }))
    }

    /// Refuses room that is misaligned or claimed already. It touches no memory.
    fn output<T>(&mut self, first: *mut T, name: &str) -> Result {
        if first.is_null() {
            return Ok(());
        }
        check_handle(first).and_then(|()| check_span(first, self.count, 0)).map_err(|failure| failure.of(name))?;
        let span = first.addr()..first.addr().saturating_add(self.count * size_of::<T>());
        if self.spans[..self.taken].iter().any(|other| other.start < span.end && span.start < other.end) {
            return Err(Failure::invalid("it overlaps another column").of(name));
        }
        self.add(span);
        Ok(())
    }
}

/// C's room, which may be uninitialised, as a slice of zeros.
///
/// # Safety
///
/// Zero is a valid `T`. `first` is null, or aligned room for `count` values that nothing else touches for `'a`.
unsafe fn zeroed<'a, T>(first: *mut T, count: usize) -> &'a mut [T] {
    if first.is_null() {
        return &mut [];
    }
    // SAFETY: the caller's promise, and every value is initialised before there is a reference to it.
    unsafe {
        first.write_bytes(0, count);
        std::slice::from_raw_parts_mut(first, count)
    }
}

/// # Safety
///
/// Each column is null or has `hits.count` values, or room for them, which nothing else writes to during the call. Nothing
/// else reads the answers' room either.
unsafe fn resolve(world: &World, hits: &HitColumns, answers: &AnswerColumns) -> Result {
    let mut claims = Claims { count: hits.count, spans: Default::default(), taken: 0 };
    let missing = |name| Failure::invalid("the pointer is null").of(name);
    // SAFETY: the caller's promise. The columns end with this call, and every output is claimed after them.
    let (positions, colliders, triangles, impacts) = unsafe {
        (
            claims.input(hits.positions, "positions")?,
            claims.input(hits.colliders, "colliders")?,
            claims.input(hits.triangles, "triangles")?,
            claims.input(hits.impacts, "impacts")?,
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
    if answers.surfaces.is_null() {
        return Err(missing("surfaces"));
    }
    macro_rules! rows {
        ($($name:ident),*) => {{
            // All are checked before any is written, since a call that fails writes nothing.
            $(claims.output(answers.$name, stringify!($name))?;)*
            // SAFETY: the caller promises the room, and the claims show that it is aligned and overlaps no other column.
            // Zero is a number, false, none or `Source::Invalid`.
            unsafe { Rows { $($name: zeroed(answers.$name, hits.count)),* } }
        }};
    }
    let rows = rows!(surfaces, sources, colliders, effects, decals, frictions, rolling_resistances, blends);
    resolve_into(world, &columns, rows);
    Ok(())
}

functions! {
    /// Answers a batch. A bad hit is no error: its source is `UF_SOURCE_INVALID`. The answers' arrays must be aligned, and
    /// overlap neither each other nor the hits. Only a thread's first batch allocates, unless the batch is split.
    fn uf_world_resolve(world: &World, hits: HitColumns, answers: AnswerColumns) {
        if hits.count > 0 {
            // SAFETY: C keeps the header's contract for the columns until this function returns.
            unsafe { resolve(world, &hits, &answers) }?;
        }
    }
}
