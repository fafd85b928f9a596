//! Format version 2. The files in the folder `v2` never change. Their level holds that of version 1, so the answers
//! that are stored there hold for it too.

use std::path::PathBuf;

use underfoot::{Answer, Answers, Blend, Cast, Casts, Contact, EffectId, Hit, Hits, NO_TRIANGLE, Pack, Want, World};

use crate::packs;
use crate::v1::{self, list, name};

/// A batch has this many copies of a query, which fill its lanes and leave one over.
const COPIES: usize = 9;

pub fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/golden/v2", name].iter().collect()
}

fn stored(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

/// A stored table, with what follows each row's first `given` cells worked out again. Where the ways of asking
/// disagree, it has all their answers.
fn work_out(name: &str, given: usize, ask: impl Fn(&[&str]) -> Vec<String>) -> String {
    let table = stored(name);
    let mut lines = table.lines();
    let mut found = format!("{}\n", lines.next().unwrap());
    for row in lines {
        let cells: Vec<&str> = row.split(',').take(given).collect();
        let mut answers = ask(&cells);
        answers.dedup();
        found += &format!("{},{}\n", cells.join(","), answers.join(" or "));
    }
    found
}

fn vector(cell: &str) -> [f32; 3] {
    let mut numbers = cell.split_whitespace().map(|number| number.parse().unwrap());
    [(); 3].map(|()| numbers.next().unwrap_or(0.0))
}

fn place(world: &World, answer: &Answer) -> String {
    let found = answer.collider.and_then(|collider| world.collider_info(collider)).map_or("", |info| info.name());
    format!("{},{},{found}", name(world, answer.surface), answer.source)
}

fn medium(world: &World, answer: &Answer) -> String {
    format!("{},{:.3}", answer.medium.map_or("", |medium| name(world, medium)), answer.depth)
}

fn effect(world: &World, effect: Option<EffectId>) -> &str {
    effect.map_or("", |effect| world.effect_info(effect).name())
}

fn weights(world: &World, blend: Blend) -> String {
    list(blend.iter().map(|(surface, weight)| format!("{}:{weight:.2}", name(world, surface))))
}

fn answer_hit(pack: &Pack, cells: &[&str]) -> Vec<String> {
    let [position, collider, impact, strength, with, conditions] = cells[..] else { panic!("{cells:?}") };
    let mut world = World::new(pack.clone());
    for (condition, amount) in conditions.split_whitespace().filter_map(|entry| entry.split_once(':')) {
        world.set_condition_amount(world.condition(condition).unwrap(), amount.parse().unwrap()).unwrap();
    }
    let hit = Hit::at(vector(position))
        .on(world.collider(collider).ok().filter(|_| !collider.is_empty()))
        .impact(world.impact(impact).ok())
        .strength(strength.parse().unwrap_or(1.0))
        .with(world.surface(with).ok());
    let mut batch = Answers::with(Want::ANSWERS | Want::BLENDS);
    world.resolve(&[hit; COPIES].into_iter().collect::<Hits>(), &mut batch);

    let show = |(answer, blend): (Answer, Blend)| {
        let response = format!("{},{},{}", effect(&world, answer.effect), answer.decals, answer.friction);
        let medium = format!("{},{}", medium(&world, &answer), effect(&world, answer.medium_effect));
        format!("{},{response},{medium},{},{}", place(&world, &answer), answer.sheltered, weights(&world, blend))
    };
    let batched = (0..COPIES).map(|at| (batch.get(at).unwrap(), batch.blends()[at]));
    batched.chain([world.answer_blended(hit)]).map(show).collect()
}

fn contact_cells(contact: Option<Contact>) -> String {
    let Some(Contact { distance, normal, triangle, front, .. }) = contact else { return ",,,".into() };
    // Adding zero takes the sign off a negative one.
    let normal = list(normal.map(|part| format!("{:.2}", (part * 100.0).round() / 100.0 + 0.0)));
    let triangle = if triangle == NO_TRIANGLE { String::new() } else { triangle.to_string() };
    format!("{distance:.3},{normal},{triangle},{front}")
}

fn answer_cast(world: &World, cells: &[&str]) -> Vec<String> {
    let cast = Cast::at(vector(cells[0])).along(vector(cells[1])).across(vector(cells[2]));
    let mut batch = Answers::with(Want::ANSWERS | Want::BLENDS);
    world.cast(&[cast; COPIES].into_iter().collect::<Casts>(), &mut batch);

    let show = |(answer, contact, blend): (Answer, Option<Contact>, Blend)| {
        [place(world, &answer), medium(world, &answer), weights(world, blend), contact_cells(contact)].join(",")
    };
    let batched = (0..COPIES).map(|at| (batch.get(at).unwrap(), batch.contact(at), batch.blends()[at]));
    batched.chain([world.answer_cast_blended(cast)]).map(show).collect()
}

fn answer_crossings(world: &World, cells: &[&str]) -> Vec<String> {
    const ROWS: usize = 4;
    let cast = Cast::at(vector(cells[0])).along(vector(cells[1]));
    let mut batch = Answers::new();
    world.cast_through(&[cast].into_iter().collect::<Casts>(), ROWS, &mut batch).unwrap();

    let show = |(answer, contact): (Answer, Contact)| {
        let way = if contact.front { "into" } else { "out of" };
        format!("{way} {} at {:.3}", name(world, answer.surface), contact.distance)
    };
    let batched: Vec<_> = (0..ROWS).filter_map(|row| batch.get(row).zip(batch.contact(row))).map(show).collect();
    let single: Vec<_> = world.crossings(cast).map(show).collect();
    vec![batched.join("; "), single.join("; ")]
}

/// What version 2 adds to the rules and the colliders.
fn describe(world: &World) -> String {
    let mut lines =
        vec![format!("classified: {}", list(world.classify(None, Some("Boards"), None).map(|id| name(world, id))))];
    for info in world.surfaces().map(|surface| world.surface_info(surface)) {
        lines.extend(info.muffles().map(|depth| format!("surface {}: muffles {depth}", info.name())));
    }
    for impact in world.impacts() {
        lines.push(format!("impact {}{}", world.impact_name(impact), v1::properties(world.impact_properties(impact))));
    }
    for info in world.effects().map(|effect| world.effect_info(effect)) {
        lines.extend(
            info.variant_of().map(|of| format!("effect {}: variant of {}", info.name(), effect(world, Some(of)))),
        );
    }
    for info in world.colliders().filter_map(|collider| world.collider_info(collider)) {
        lines.extend(info.is_hidden().then(|| format!("collider {}: hidden", info.name())));
        lines.extend(info.medium_reach().map(|reach| format!("collider {}: medium {reach}", info.name())));
    }
    lines.join("\n") + "\n"
}

/// For each stored file of the level, what a pack gives for it and what it holds.
pub fn found_and_stored(pack: &Pack) -> Vec<[String; 2]> {
    let world = World::new(pack.clone());
    vec![
        [v1::answer(pack, &v1::stored("level.csv")), v1::stored("level.csv")],
        [work_out("hits.csv", 6, |cells| answer_hit(pack, cells)), stored("hits.csv")],
        [work_out("casts.csv", 3, |cells| answer_cast(&world, cells)), stored("casts.csv")],
        [work_out("crossings.csv", 2, |cells| answer_crossings(&world, cells)), stored("crossings.csv")],
        [v1::describe(pack) + &describe(&world), stored("level.txt")],
    ]
}

fn check(level: &Pack, far: &Pack) {
    let mut pairs = found_and_stored(level);
    pairs.push([v1::answer(far, &v1::stored("far.csv")), v1::stored("far.csv")]);
    pairs.push([work_out("far.csv", 6, |cells| answer_hit(far, cells)), stored("far.csv")]);
    let mut differences = String::new();
    for [found, stored] in &pairs {
        for line in found.lines().filter(|&line| !stored.lines().any(|other| other == line)) {
            differences += &format!("{line}\n");
        }
    }
    assert!(pairs.iter().all(|[found, stored]| found == stored), "found these, which are not stored:\n{differences}");

    let far_world = World::new(far.clone());
    assert_eq!((far.has_geometry(), far_world.up_axis(), far_world.units_per_metre()), (false, 2, 0.5));
}

#[test]
fn the_stored_packs_open_whole_and_give_the_stored_answers() {
    let [level, far] = packs::opened(path, 2);
    check(&level, &far);
}

#[test]
fn the_stored_configurations_bake_to_the_stored_answers() {
    let [level, far] = packs::baked(path);
    check(&level, &far);
}
