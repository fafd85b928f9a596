//! Batches

#![allow(unsafe_code)]

use std::ops::Range;

use underfoot::internal::{Rows, resolve_into};
use underfoot::{Blend, Collider, EffectId, Source, SurfaceId};

use crate::boundary::{Accept, Failure, Result, Wire, check_handle, check_span};
use crate::worlds::World;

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
        /// The bytes from one value to the next. With 0, every hit has the same.
        stride: usize,
    } => Column { first, stride };

    /// A batch of hits in your own arrays, which are read in place.
    growing uf_hit_columns for HitColumns as it {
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
        /// Their rolling resistances. It needs `frictions`.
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

    fn input<'a, T>(&mut self, column: Column, name: &str) -> Result<Option<underfoot::Column<'a, T>>> {
        let Column { first, stride } = column;
        if first.is_null() {
            return Ok(None);
        }
        check_span(first.cast::<T>(), self.count, stride).map_err(|failure| failure.of(name))?;
        self.add(first.addr()..first.addr().saturating_add((self.count - 1) * stride + size_of::<T>()));
        // SAFETY: C promises `count` values at this stride for the call, and no output may overlap them.
        Ok(Some(unsafe { underfoot::Column::from_raw(first, stride, self.count) }))
    }

    /// Zero must be a valid `T`, and so must any bits if a `T` is larger than a byte.
    fn output<'a, T>(&mut self, first: *mut T, name: &str) -> Result<&'a mut [T]> {
        if first.is_null() {
            return Ok(&mut []);
        }
        check_handle(first).and_then(|()| check_span(first, self.count, 0)).map_err(|failure| failure.of(name))?;
        let span = first.addr()..first.addr().saturating_add(self.count * size_of::<T>());
        if self.spans[..self.taken].iter().any(|other| other.start < span.end && span.start < other.end) {
            return Err(Failure::invalid("it overlaps another column").of(name));
        }
        self.add(span);
        // SAFETY: C promises room for `count` values, which is aligned and claimed by nothing else. Sources and booleans
        // are made valid first.
        unsafe {
            if size_of::<T>() == 1 {
                first.write_bytes(0, self.count);
            }
            Ok(std::slice::from_raw_parts_mut(first, self.count))
        }
    }
}

fn resolve(world: &World, hits: &HitColumns, answers: &AnswerColumns) -> Result {
    let mut claims = Claims { count: hits.count, spans: Default::default(), taken: 0 };
    let missing = |name| Failure::invalid("the pointer is null").of(name);
    let positions = claims.input(hits.positions, "positions")?.ok_or_else(|| missing("positions"))?;
    let mut columns = underfoot::HitColumns::new(positions);
    if let Some(colliders) = claims.input(hits.colliders, "colliders")? {
        columns = columns.colliders(colliders)?;
    }
    if let Some(triangles) = claims.input(hits.triangles, "triangles")? {
        columns = columns.triangles(triangles)?;
    }
    if let Some(impacts) = claims.input(hits.impacts, "impacts")? {
        columns = columns.impacts(impacts)?;
    }
    if answers.surfaces.is_null() {
        return Err(missing("surfaces"));
    }
    if answers.frictions.is_null() && !answers.rolling_resistances.is_null() {
        return Err(Failure::invalid("it needs `frictions` too").of("rolling_resistances"));
    }
    macro_rules! rows {
        ($($name:ident),*) => { Rows { $($name: claims.output(answers.$name, stringify!($name))?),* } };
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
            resolve(world, &hits, &answers)?;
        }
    }
}
