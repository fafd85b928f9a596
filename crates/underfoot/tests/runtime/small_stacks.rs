//! Every call fits on the small stacks of an engine's fibers and job threads. One that does not aborts the tests.

use std::hint::black_box;

use underfoot::internal::explain_crossing;
use underfoot::{AnswerColumns, Answers, Casts, Collider, Hits, Pack, Scratch, SurfaceId, World};

use crate::agreement::{assert_columns, everything, one_by_one};
use crate::casts::agreement as casts;
use crate::level::{Level, all_kinds_of_cast, for_seeds, widened};
use crate::random_edits::edit;

/// On a new thread each time, so that what a thread sets up at its first batch counts too.
pub fn on_a_small_stack<T: Send>(call: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(32 * 1024);
    std::thread::scope(|scope| thread.spawn_scoped(scope, call).unwrap().join().unwrap())
}

#[test]
fn no_call_needs_more_than_32_kib_of_stack() {
    for_seeds(12, |seed, r| {
        let level = if seed == 0 { Level::crowded(seed) } else { Level::random(seed) };
        let baked = level.bake();
        let mut world = on_a_small_stack(|| World::new(Pack::from_bytes(baked.as_bytes()).unwrap()));
        let mut known: Vec<Collider> = world.colliders().collect();
        on_a_small_stack(|| {
            let mut patches = Vec::new();
            (0..30).for_each(|_| edit(&mut world, r, level.offset, &mut known, &mut patches));
            let (first, _) = world.packs().next().unwrap();
            world.reload(first, baked.clone()).unwrap();
            let (second, _) = world.load(baked.clone()).unwrap();
            if seed % 2 == 0 {
                world.unload(second).unwrap();
            }
        });

        let hits = level.all_kinds_of_hit(&world, r, 600);
        let batch: Hits = hits.iter().copied().collect();
        let singly = on_a_small_stack(|| one_by_one(&world, &hits));
        let mut answers = Answers::with(everything());
        on_a_small_stack(|| world.resolve(&batch, &mut answers));
        assert_columns(&answers, everything(), &hits, &singly);
        let mut answers = Answers::with(everything());
        on_a_small_stack(|| Scratch::new().resolve(&world, &batch, &mut answers));
        assert_columns(&answers, everything(), &hits, &singly);
        on_a_small_stack(|| hits.iter().for_each(|&hit| drop(black_box(world.explain(hit)))));

        let casts = all_kinds_of_cast(&world, r, &hits);
        let batch: Casts = casts.iter().copied().collect();
        let singly = on_a_small_stack(|| casts::one_by_one(&world, &casts));
        on_a_small_stack(|| world.cast(&batch, &mut answers));
        casts::assert_columns(&answers, everything(), &casts, &singly);
        on_a_small_stack(|| Scratch::new().cast(&world, &batch, &mut answers));
        casts::assert_columns(&answers, everything(), &casts, &singly);
        on_a_small_stack(|| casts.iter().for_each(|&cast| drop(black_box(world.explain_cast(cast)))));

        let wide: Casts = casts.iter().map(|&cast| widened(r, cast)).collect();
        on_a_small_stack(|| world.cast(&wide, &mut answers));
        on_a_small_stack(|| world.cast_through(&wide, 4, &mut answers)).unwrap();
        for cast in wide.iter().take(60) {
            on_a_small_stack(|| drop(black_box((world.explain_cast(cast), explain_crossing(&world, cast, 1)))));
        }
    });
}

#[test]
fn a_pack_of_the_first_format_opens_on_a_small_stack() {
    let pack = on_a_small_stack(|| Pack::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/v1/level.ufp")));
    assert_eq!(pack.unwrap().format_version(), 1);
}

#[test]
fn a_callers_own_arrays_are_filled_if_they_fit_and_else_left_alone() {
    for_seeds(4, |seed, r| {
        let level = Level::random(seed);
        let world = World::new(level.bake());
        let hits = level.all_kinds_of_hit(&world, r, 600);
        let batch: Hits = hits.iter().copied().collect();
        let fill = |surfaces: usize, frictions: usize| {
            let mut arrays = (vec![SurfaceId::from_bits(999); surfaces], vec![-1.0; frictions]);
            let mut columns = AnswerColumns::default();
            columns.surfaces = &mut arrays.0;
            columns.frictions = &mut arrays.1;
            (world.resolve_into(&batch, columns).map_err(|error| error.to_string()), arrays)
        };
        let singly = hits.iter().map(|&hit| world.answer(hit)).map(|answer| (answer.surface, answer.friction));
        assert_eq!(fill(hits.len(), hits.len()), (Ok(()), singly.unzip()));

        let (refusal, (surfaces, _)) = fill(hits.len(), 7);
        assert_eq!(refusal, Err(format!("room for 7 frictions for {} hits", hits.len())));
        assert!(surfaces.iter().all(|surface| surface.to_bits() == 999));
        assert!(fill(0, hits.len()).0.is_err());
    });
}
