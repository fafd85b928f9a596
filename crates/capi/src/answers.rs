//! C's room for a batch's answers, and the filling of it.

use underfoot::internal::{Batch, CAST_COLUMN_NAMES, COLUMN_NAMES};
use underfoot::{AnswerColumns, Blend, Casts, Collider, EffectId, Source, SurfaceId};

use crate::boundary::*;
use crate::claims::{Claims, zeroed};
use crate::engine::{Scratch, ScratchInUse};
use crate::enums::uf_source;
use crate::hits::uf_blend;
use crate::worlds::World;

/// Your own arrays for a batch's answers, each with room for every hit. One that is null costs nothing.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_answer_columns {
    /// Required.
    surfaces: *mut uf_surface,
    /// What decided each surface.
    sources: *mut uf_source,
    /// The colliders that were named or found.
    colliders: *mut uf_collider,
    /// The effects.
    effects: *mut uf_effect,
    /// Whether decals may be left.
    decals: *mut bool,
    /// The winning surfaces' frictions.
    frictions: *mut f32,
    /// Their rolling resistances.
    rolling_resistances: *mut f32,
    /// The dearest column.
    blends: *mut uf_blend,
    /// What each hit is in, or `UF_NO_SURFACE`.
    media: *mut uf_surface,
    /// How deep in that it is.
    depths: *mut f32,
    /// The media's effects.
    medium_effects: *mut uf_effect,
    /// Whether a condition is on and is kept from the hit.
    sheltered: *mut bool,
    /// Three floats each: where a cast has stopped. This column and those after it are only for casts.
    points: *mut Vec3,
    /// Three floats each: the unit normal there, facing against the cast.
    normals: *mut Vec3,
    /// How far each cast went. It is infinite for one that met nothing.
    distances: *mut f32,
    /// The triangles' numbers, or `UF_NO_INDEX` (-1) on a terrain.
    triangles: *mut uf_index,
    /// Whether each met the side that an engine draws.
    fronts: *mut bool,
    /// Your own working memory and jobs for the batch, or null.
    scratch: *mut Scratch,
}

impl FromC for uf_answer_columns {
    type Raw = uf_answer_columns;

    #[inline]
    fn from_c(raw: Self) -> Result<Self> {
        Ok(raw)
    }
}
by_pointer!(uf_answer_columns);

pub fn missing(name: &str) -> Failure {
    Failure::invalid("the pointer is null").of(name)
}

/// C's room for the answers, zeroed.
///
/// # Safety
///
/// Each column is null or is room for `claims.count` values, which nothing else touches for `'a`. Every input that is read
/// during `'a` has been claimed.
unsafe fn rows<'a>(answers: &uf_answer_columns, mut claims: Claims, batch: Batch) -> Result<AnswerColumns<'a>> {
    if answers.surfaces.is_null() {
        return Err(missing("surfaces"));
    }
    let mut rows = AnswerColumns::default();
    macro_rules! take {
        ($($name:ident: $type:ty),*; $($met:ident: $met_type:ty),*) => {
            const { assert!([$(stringify!($name)),*].len() == COLUMN_NAMES.len(), "C lacks a column of the answers") };
            const { assert!([$(stringify!($met)),*].len() == CAST_COLUMN_NAMES.len(), "C lacks a column of the casts") };
            // All are checked before any is written, since a call that fails writes nothing.
            $(claims.output(answers.$name.cast::<$type>(), stringify!($name))?;)*
            $(
                if !batch.is_of_casts() && !answers.$met.is_null() {
                    return Err(Failure::invalid("only casts have this column").of(stringify!($met)));
                }
                claims.output(answers.$met.cast::<$met_type>(), stringify!($met))?;
            )*
            // SAFETY: the caller promises the room, and the claims show that it is aligned and overlaps no other column.
            // Zero is a number, false, none or `Source::Invalid`.
            unsafe {
                $(rows.$name = zeroed(answers.$name.cast::<$type>(), claims.count);)*
                $(rows.$met = zeroed(answers.$met.cast::<$met_type>(), claims.count);)*
            }
        };
    }
    take!(surfaces: SurfaceId, sources: Source, colliders: Option<Collider>, effects: Option<EffectId>,
        decals: bool, frictions: f32, rolling_resistances: f32, blends: Blend,
        media: SurfaceId, depths: f32, medium_effects: Option<EffectId>, sheltered: bool;
        points: Vec3, normals: Vec3, distances: f32, triangles: u32, fronts: bool);
    Ok(rows)
}

/// # Safety
///
/// As [`rows`], with room for all the rows of the batch. The scratch is null, or is one whose memory lasts for the call.
pub unsafe fn answer(world: &World, batch: Batch, answers: &uf_answer_columns, mut claims: Claims) -> Result {
    claims.count = batch.rows()?;
    let scratch = answers.scratch;
    accept!(scratch: Option<ScratchInUse>);
    let mut scratch = scratch;
    // SAFETY: the caller's promise.
    let rows = unsafe { rows(answers, claims, batch) }?;
    Ok(batch.answer(world, scratch.as_mut().map(ScratchInUse::get), rows)?)
}

/// Refuses a count of crossings that no batch may have, even an empty one.
pub fn check_most(most: usize) -> Result {
    let no_casts = Casts::new();
    Batch::Through(&(&no_casts).into(), most).rows().map_err(|error| Failure::from(error).of("most"))?;
    Ok(())
}
