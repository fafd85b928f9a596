//! Crossings are those of brute force, singly and in batches.

use underfoot::internal::explain_crossing;
use underfoot::internal::on_each_instruction_set;
use underfoot::{
    Answer, AnswerColumns, Answers, Cast, Casts, Contact, ErrorKind, MAX_CROSSINGS, NO_TRIANGLE, Scratch, Source,
    SurfaceId, Transform, World,
};
use underfoot_bake::{Builder, Mesh, Node, Scene, Vertices};

use super::batches::play;
use super::brute_force::{Met, object_of, ray_of};
use crate::agreement::everything;
use crate::level::{self, Level, Random, Shape, cast_at, for_seeds, widened};
use crate::random_edits::edit_both;
use crate::verdicts::Played;
use crate::yard;

type Row = (Answer, Option<Contact>);

/// A cast's `most` rows, from the single calls.
fn rows_of(world: &World, cast: Cast, most: usize) -> Vec<Row> {
    let crossings = world.crossings(cast);
    if let Some(invalid) = crossings.invalid() {
        assert_eq!(crossings.count(), 0);
        return vec![(invalid, None); most];
    }
    let mut rows: Vec<Row> = crossings.take(most).map(|(answer, contact)| (answer, Some(contact))).collect();
    if rows.len() < most {
        let miss = explain_crossing(world, cast, rows.len()).answer;
        assert_eq!(miss.source, Source::Miss);
        rows.resize(most, (miss, None));
    }
    rows
}

#[track_caller]
fn assert_batch(world: &World, casts: &[Cast], most: usize) {
    let expected: Vec<Row> = casts.iter().flat_map(|&cast| rows_of(world, cast, most)).collect();
    let batch: Casts = casts.iter().copied().collect();
    let mut answers = Answers::with(everything());
    for world in on_each_instruction_set(world) {
        world.cast_through(&batch, most, &mut answers).unwrap();
        assert_eq!(answers.len(), expected.len());
        for (row, &single) in expected.iter().enumerate() {
            let batched = (answers.get(row).unwrap(), answers.contact(row));
            assert_eq!(batched, single, "crossing {} of {:?}", row % most, casts[row / most]);
        }
    }
}

/// As in `Floor front 2, Lawn front 5`.
#[track_caller]
fn says(world: &World, cast: Cast) -> String {
    assert_batch(world, &[cast; 3], 8);
    let tell = |(answer, contact): (Answer, Contact)| {
        let collider = world.collider_info(answer.collider.unwrap()).unwrap().name();
        format!("{collider} {} {}", if contact.front { "front" } else { "back" }, contact.distance)
    };
    world.crossings(cast).map(tell).collect::<Vec<_>>().join(", ")
}

/// Through the edge that two of the floor's triangles share, and then the lawn.
fn shot() -> Cast {
    Cast::at([11.0, 5.0, 11.0]).along([0.0, -8.0, 0.0])
}

#[test]
fn crossings_come_nearest_first_with_their_sides() {
    let world = yard::world();
    let floor = world.collider("Floor").unwrap();
    assert_eq!(says(&world, shot()), "Floor front 2, Lawn front 5");
    assert_eq!(says(&world, Cast::at([11.0, -1.0, 11.0]).along([0.0, 4.0, 0.0])), "Lawn back 1, Floor back 4");
    assert_eq!([says(&world, shot().skip(floor)), says(&world, shot().on(floor))], ["Lawn front 5", "Floor front 2"]);
    assert_eq!(says(&world, shot().along([0.0, 8.0, 0.0])), "");
}

#[test]
fn those_that_tie_count_once_unless_they_face_opposite_ways() {
    let mut world = yard::world();
    let floor = world.collider("Floor").unwrap();
    world.spawn(floor, Transform::at([10.0, 3.0, 10.0])).unwrap();
    world.load(yard::pack()).unwrap();
    assert_eq!(says(&world, shot()), "Floor front 2, Lawn front 5");
    assert_eq!(world.crossings(shot()).next().unwrap().0.collider, Some(floor));

    world.spawn(floor, Transform::new([10.0, 3.0, 10.0], [0.0, 0.0, 0.0, 1.0], [1.0, -1.0, 1.0])).unwrap();
    let sides: Vec<_> = world.crossings(shot()).map(|(_, contact)| (contact.distance, contact.front)).collect();
    assert_eq!(sides, [(2.0, true), (2.0, false), (5.0, true)]);
}

#[test]
fn fronts_and_backs_that_tie_take_turns_from_either_side() {
    // Each face has a height, and looks up or down.
    let face = |(height, looks_up): (f32, bool)| {
        let corners = [[0.0, height, 0.0], [0.0, height, 4.0], [4.0, height, 0.0]];
        if looks_up { corners } else { [corners[0], corners[2], corners[1]] }
    };
    let sheet = [(8.0, true), (8.0, false)];
    let upper_plank = [(9.0, true), (8.0, false)];
    let lower_plank = [(8.0, true), (7.0, false)];
    let both_planks = [upper_plank, lower_plank].concat();
    for meshes in [vec![&sheet[..]], vec![&upper_plank[..], &lower_plank], vec![&both_planks]] {
        let mut scene = Scene::new();
        for (index, faces) in meshes.iter().enumerate() {
            let corners: Vec<[f32; 3]> = faces.iter().copied().flat_map(face).collect();
            let triangles = (0..faces.len() as u32).map(|at| ([3 * at, 3 * at + 1, 3 * at + 2], None));
            let mesh = scene.add_mesh(Mesh::from_triangles(Vertices::new(corners), triangles));
            scene.add_node(Node::new(index.to_string()).mesh(mesh));
        }
        let rules = "fallback.surface = 'dirt'\nsurface.dirt = {}";
        let world = World::new(yard::baked(Builder::from_toml(rules).scene("level", scene)));
        for (start, length) in [(10.0, -4.0), (6.0, 4.0)] {
            let cast = Cast::at([1.0, start, 1.0]).along([0.0, length, 0.0]);
            assert_batch(&world, &[cast; 3], 8);
            let sides: Vec<bool> = world.crossings(cast).map(|(_, contact)| contact.front).collect();
            assert_eq!(sides, [true, false].repeat(meshes.concat().len() / 2), "{meshes:?} from {start}");
        }
    }
}

#[test]
fn a_count_of_zero_or_over_the_limit_is_refused_and_so_are_arrays_that_do_not_fit() {
    let world = yard::world();
    let casts: Casts = [shot(), shot().across([f32::NAN; 3])].into_iter().collect();
    for most in [0, MAX_CROSSINGS + 1, usize::MAX] {
        assert_eq!(
            world.cast_through(&casts, most, &mut Answers::new()).unwrap_err().kind(),
            ErrorKind::InvalidArgument
        );
    }
    let fill = |rows: usize| {
        let mut surfaces = vec![SurfaceId::from_bits(999); rows];
        let mut sources = vec![Source::Tag; rows];
        let mut columns = AnswerColumns::default();
        columns.surfaces = &mut surfaces;
        columns.sources = &mut sources;
        Scratch::new().cast_through_into(&world, &casts, 3, columns).ok().map(|()| sources)
    };
    assert_eq!(fill(6), Some([[Source::Material, Source::Terrain, Source::Miss], [Source::Invalid; 3]].concat()));
    assert_eq!(fill(2), None);
}

#[test]
fn batches_equal_single_calls_and_the_first_crossing_is_the_plain_cast_or_the_front_of_its_two_sides() {
    for_seeds(24, |seed, r| {
        let level = if seed < 2 { Level::crowded(seed) } else { Level::random(800 + seed) };
        let (world, casts) = play(level, r, 600);
        for &cast in &casts {
            let [first, plain] = [rows_of(&world, cast, 1)[0], world.answer_cast(cast)];
            let has_front_before_back = first.1.zip(plain.1).is_some_and(|(first, plain)| {
                first.front && !plain.front && (first.distance - plain.distance).abs() < 0.1
            });
            assert_eq!(first.0.collider, plain.0.collider, "{cast:?}");
            assert!(first == plain || has_front_before_back, "{cast:?}: {first:?} and {plain:?}");
        }
        let casts: Vec<Cast> = casts.into_iter().map(|cast| widened(r, cast)).collect();
        assert_batch(&world, &casts, [8, 3, 1, 2][seed as usize % 4]);
        assert_batch(&world, &casts[..40], MAX_CROSSINGS);
    });
}

#[cfg(feature = "threads")]
#[test]
fn batches_that_threads_split_among_a_casts_rows_equal_single_calls() {
    for_seeds(2, |seed, r| {
        let (world, casts) = play(Level::random(900 + seed), r, 3001);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        pool.install(|| assert_batch(&world, &casts, 7));
    });
}

/// Casts at a level's contacts. Half are long, and many of those are nearly level, so that they go in and out of its hills.
fn shots(played: &Played, r: &mut Random) -> Vec<(level::Contact, Cast)> {
    let shoot = |_| {
        let aim = played.level.contact(r);
        let hit = played.hit(aim);
        let cast = cast_at(&played.world, r, hit);
        let mut vector = r.vector(-1.0, 1.0);
        vector[played.level.up] *= r.pick(&[1.0, 0.1, 0.01]);
        let vector = vector.normalize().as_vec3() * 80.0;
        (aim, r.pick(&[cast, cast.moved_to(glam::Vec3::from(hit.position()) - vector * 0.5).along(vector)]))
    };
    (0..200).map(shoot).collect()
}

fn hold_to_brute_force(met: &mut Met, played: &Played, shots: &[(level::Contact, Cast)]) {
    let Played { level, world, .. } = played;
    assert_batch(world, &shots.iter().map(|&(_, cast)| cast).collect::<Vec<_>>(), 6);
    for &(aim, cast) in shots.iter().filter(|_| level.geometry) {
        let ray = ray_of(played, cast);
        let crossings: Vec<(Answer, Contact)> = world.crossings(cast).collect();
        let context = || format!("{ray:?} gives {:#?}", crossings.iter().map(|it| it.1).collect::<Vec<_>>());
        for passing in ray.passings(level) {
            let is_it = |(_, contact): &(Answer, Contact)| {
                let range = passing.from - ray.slack..=passing.to + ray.slack;
                range.contains(&contact.distance.into()) && passing.front.is_none_or(|front| front == contact.front)
            };
            assert!(crossings.iter().any(is_it), "{passing:?} is missing: {}", context());
        }
        for (at, &(answer, contact)) in crossings.iter().enumerate() {
            met.hold_contact(played, &ray, answer, contact);
            let object = object_of(played, answer.collider);
            let there =
                level::Contact { position: played.in_level(contact.point), object, triangle: contact.triangle, ..aim };
            met.answers.hold_answer(played, there, answer, explain_crossing(world, cast, at).blend);

            let before = &crossings[..at];
            assert!(before.iter().all(|(_, earlier)| earlier.distance <= contact.distance), "{}", context());
            let is_repeat = |(_, earlier): &(Answer, Contact)| {
                earlier.front == contact.front && f64::from(contact.distance - earlier.distance) < ray.slack / 1000.0
            };
            assert!(!before.iter().any(is_repeat), "{}", context());
            let on_the_same = before.iter().rfind(|(earlier, _)| earlier.collider == answer.collider);
            if let (Some((_, earlier)), &Shape::Tile(terrain, _)) = (on_the_same, &level.objects[object.unwrap()].shape)
            {
                // With nothing to tie with and no hole to pass through, a ray leaves the ground before it enters again.
                let must_alternate = ray.object.is_some() && level.terrains[terrain].holes.is_empty();
                assert!(!must_alternate || earlier.front != contact.front, "{}", context());
            }
            met.count("a terrain again", on_the_same.is_some() && contact.triangle == NO_TRIANGLE);
            met.count("a fourth crossing", at >= 3);
        }
    }
}

#[test]
fn crossings_are_those_of_brute_force_and_are_answered_as_hits_there() {
    let mut met = Met::default();
    for_seeds(64, |seed, r| {
        let level = match seed % 8 {
            0..4 => Level::random(seed),
            4..7 => Level::turned_and_holed(seed),
            _ if seed == 7 => Level::crowded(seed),
            _ => Level::with_every_oddity(seed),
        };
        let played = Played::new(level, r);
        hold_to_brute_force(&mut met, &played, &shots(&played, r));
    });
    met.assert_each_kind_came(30);
}

#[test]
fn crossings_of_moved_and_spawned_meshes_are_where_those_now_are() {
    let mut met = Met::default();
    for_seeds(24, |seed, r| {
        let mut played = Played::new(Level::random(2000 + seed), r);
        (0..30).for_each(|_| edit_both(&mut played, r));
        hold_to_brute_force(&mut met, &played, &shots(&played, r));
    });
    met.assert_each_kind_came(5);
}

#[test]
fn crossings_of_several_packs_are_those_of_brute_force_in_each() {
    let mut through_both = 0;
    for_seeds(24, |seed, r| {
        let first = Played::new(Level::random(4000 + seed), r);
        let fits = |level: &Level| level.geometry && level.up == first.level.up;
        let second = (5000 + seed..).map(Level::random).find(fits).unwrap();
        let mut second = Played::new(Level { offset: first.level.offset, ..second }, r);
        second.world.set_origin(first.world.origin()).unwrap();
        let mut both = first.world.clone();
        both.load(second.level.bake()).unwrap();
        let anywhere =
            |(_, cast): (_, Cast)| Cast::at(cast.position()).along(cast.vector().unwrap_or([0.0, -9.0, -9.0]));
        let casts: Vec<Cast> = shots(&first, r).into_iter().map(anywhere).collect();
        assert_batch(&both, &casts, 8);
        for cast in casts.into_iter().filter(|_| first.level.geometry) {
            let contacts = |world: &World| world.crossings(cast).map(|it| it.1).collect::<Vec<_>>();
            let all = contacts(&both);
            let apart = [contacts(&first.world), contacts(&second.world)];
            let is_of_either = |it: &Contact| apart.iter().flatten().any(|own| own.point == it.point);
            assert!(all.iter().all(is_of_either) && all.is_sorted_by_key(|it| it.distance), "{cast:?}");
            for played in [&first, &second] {
                let ray = ray_of(played, cast);
                for passing in ray.passings(&played.level) {
                    let range = passing.from - ray.slack..=passing.to + ray.slack;
                    assert!(all.iter().any(|it| range.contains(&it.distance.into())), "{passing:?} of {cast:?}");
                }
            }
            through_both += usize::from(apart.iter().all(|own| !own.is_empty()));
        }
    });
    assert!(through_both > 100, "{through_both}");
}
