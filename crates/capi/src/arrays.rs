//! Batches in arrays of `uf_hit` or `uf_cast`.

use underfoot::internal::{Batch, Listed};
use underfoot::{Cast, Hit};

use crate::answers::{answer, check_most, uf_answer_columns};
use crate::boundary::*;
use crate::casts::uf_cast;
use crate::claims::Claims;
use crate::hits::uf_hit;
use crate::worlds::World;

/// Checks and claims the items, and gives them to `answer` unless there are none.
fn with_listed<T: FromC>(items: &Items<T>, answer: impl FnOnce(Listed<T>, Claims) -> Result) -> Result {
    let len = items.len();
    if len == 0 {
        return Ok(());
    }
    // All are checked first, since a call that fails writes nothing.
    for index in 0..len {
        items.get(index).map_err(|failure| failure.of_item(index))?;
    }
    let get = |index| items.get(index).ok().expect("the items were checked");
    let mut claims = Claims::new(len);
    claims.add(items.addresses());
    answer(Listed { len, get: &get }, claims)
}

/// As `uf_world_resolve`, for an array of hits.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_resolve_array(
    world: *const World,
    hits: *const uf_hit,
    count: usize,
    answers: *const uf_answer_columns,
) -> uf_status {
    guard(|| {
        accept!(world: &World, hits[count]: Items<Hit>, answers: uf_answer_columns);
        with_listed(&hits, |hits, claims| {
            // SAFETY: C keeps the header's contract for the room until this function returns, and the hits are claimed.
            unsafe { answer(world, Batch::ListedHits(hits), &answers, claims) }
        })
    })
}

/// As `uf_world_cast`, for an array of casts, of which some may go straight down and some not.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_cast_array(
    world: *const World,
    casts: *const uf_cast,
    count: usize,
    answers: *const uf_answer_columns,
) -> uf_status {
    guard(|| {
        accept!(world: &World, casts[count]: Items<Cast>, answers: uf_answer_columns);
        with_listed(&casts, |casts, claims| {
            // SAFETY: C keeps the header's contract for the room until this function returns, and the casts are claimed.
            unsafe { answer(world, Batch::ListedCasts(casts), &answers, claims) }
        })
    })
}

/// As `uf_world_cast_through`, for an array of casts.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_cast_array_through(
    world: *const World,
    casts: *const uf_cast,
    count: usize,
    most: usize,
    answers: *const uf_answer_columns,
) -> uf_status {
    guard(|| {
        accept!(world: &World, casts[count]: Items<Cast>, answers: uf_answer_columns);
        check_most(most)?;
        with_listed(&casts, |casts, claims| {
            // SAFETY: C keeps the header's contract for the room until this function returns, and the casts are claimed.
            unsafe { answer(world, Batch::ListedThrough(casts, most), &answers, claims) }
        })
    })
}
