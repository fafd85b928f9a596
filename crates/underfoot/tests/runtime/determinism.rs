//! The same pack and hits give the same bits everywhere, which replays and lockstep servers depend on.

use std::fs;
use std::path::Path;

use underfoot::internal::on_each_instruction_set;
use underfoot::{Answers, Collider, Hit, Hits, ImpactId, NO_SURFACE, World};

use crate::agreement::everything;
use crate::level::{Level, Random};

/// It changes only if an answer does, or the random levels do. Once released, the first is a breaking change.
const PINNED: u64 = 0xd850_e26b_b16a_24df;

/// Goes on with a 64-bit FNV-1a hash.
fn hash(so_far: u64, words: impl IntoIterator<Item = u32>) -> u64 {
    let bytes = words.into_iter().flat_map(u32::to_le_bytes);
    bytes.fold(so_far, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn hash_of_answers(so_far: u64, world: &World, hits: &Hits) -> u64 {
    let mut answers = Answers::with(everything());
    world.resolve(hits, &mut answers);
    let colliders: Vec<_> = world.colliders().map(Some).collect();
    (0..answers.len()).fold(so_far, |so_far, at| {
        let (answer, blend) = (answers.get(at).unwrap(), answers.blends()[at]);
        let collider = colliders.iter().position(|&known| known == answer.collider).map_or(u32::MAX, |at| at as u32);
        let facts = [answer.source as u32, collider, answer.effect.map_or(0, |id| id.to_bits()), answer.decals.into()];
        let surfaces = [answer.surface].into_iter().chain(blend.surfaces()).map(|id| id.to_bits().into());
        let numbers = [answer.friction, answer.rolling_resistance, blend.friction(), blend.rolling_resistance()];
        hash(
            so_far,
            facts.into_iter().chain(surfaces).chain(numbers.into_iter().chain(blend.weights()).map(f32::to_bits)),
        )
    })
}

fn workload() -> impl Iterator<Item = (World, Hits)> {
    (0..12).map(|seed: u64| {
        let (level, r) = (Level::random(seed), &mut Random::new(seed));
        let mut world = World::new(level.bake());
        world.set_condition(world.condition("c0").unwrap(), seed.is_multiple_of(2)).unwrap();
        let mut hits: Vec<Hit> = (0..500).map(|_| level.hit(&world, level.borderline_contact(r))).collect();
        // The first is large enough to be split over threads.
        hits.extend((0..if seed == 0 { 12_000 } else { 500 }).map(|_| level.hit(&world, level.contact(r))));
        (world, hits.into_iter().collect())
    })
}

#[test]
fn one_hash_of_answers_holds_on_every_instruction_set_and_thread_count() {
    let played: Vec<(Vec<World>, Hits)> =
        workload().map(|(world, hits)| (on_each_instruction_set(&world), hits)).collect();
    for set in 0..played[0].0.len() {
        let all = || {
            played
                .iter()
                .fold(0xcbf2_9ce4_8422_2325, |so_far, (worlds, hits)| hash_of_answers(so_far, &worlds[set], hits))
        };
        assert_eq!(all(), PINNED, "instruction set {set}");
        #[cfg(feature = "threads")]
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(pool.install(all), PINNED, "instruction set {set}, {threads} threads");
        }
    }
}

/// Leaves the packs, the hits and the hash in `target/tmp/pinned`, for a target that cannot bake them.
#[test]
#[ignore = "the JavaScript package's tests run it"]
fn the_workload_is_written_for_webassembly() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pinned");
    fs::create_dir_all(&folder).unwrap();
    let mut levels = String::from("level,c0,pinned\n");
    for (level, (world, hits)) in workload().enumerate() {
        let mut table = String::from("x,y,z,collider,triangle,impact,strength,with\n");
        for hit in hits.iter() {
            let [x, y, z] = hit.position().map(f64::from);
            let collider = hit.collider().map_or(0, Collider::to_bits);
            let impact = hit.impact_id().map_or(0, ImpactId::to_bits);
            let with = hit.other_surface().unwrap_or(NO_SURFACE).to_bits();
            let (triangle, strength) = (hit.triangle_number(), f64::from(hit.strength_value()));
            table += &format!("{x},{y},{z},{collider},{triangle},{impact},{strength},{with}\n");
        }
        fs::write(folder.join(format!("{level}.csv")), table).unwrap();
        fs::write(folder.join(format!("{level}.ufp")), world.packs().next().unwrap().1.as_bytes()).unwrap();
        levels += &format!("{level},{},{PINNED}\n", world.condition_amount(world.condition("c0").unwrap()));
    }
    fs::write(folder.join("levels.csv"), levels).unwrap();
}
