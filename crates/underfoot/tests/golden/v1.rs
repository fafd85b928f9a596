//! Format version 1. The files in the folder `v1` never change, so this prints values itself rather than through `Debug`.

use std::fmt::Write;
use std::path::PathBuf;

use underfoot::{
    Answer, Answers, Blend, ColliderKind, Hit, Hits, NO_TRIANGLE, Pack, Properties, Setting, SurfaceId, Transform,
    Value, Want, World,
};

use crate::packs;

pub fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/golden/v1", name].iter().collect()
}

pub fn stored(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

/// The table of hits and answers with each row's answer worked out again, alone and in a batch.
pub fn answer(pack: &Pack, table: &str) -> String {
    let mut out = format!("{}\n", table.lines().next().unwrap());
    for row in table.lines().skip(1) {
        let given: Vec<&str> = row.split(',').take(7).collect();
        let [x, y, z, collider, triangle, impact, conditions] = given[..] else { panic!("{row}") };
        let mut world = World::new(pack.clone());
        conditions
            .split_whitespace()
            .for_each(|name| world.set_condition(world.condition(name).unwrap(), true).unwrap());
        let hit = Hit::at([x, y, z].map(|cell| cell.parse::<f32>().unwrap()))
            .on(world.collider(collider).ok().filter(|_| !collider.is_empty()))
            .triangle(triangle.parse().unwrap_or(NO_TRIANGLE))
            .impact(world.impact(impact).ok());
        let (answer, blend) = world.answer_blended(hit);
        let mut batch = Answers::with(Want::ANSWERS | Want::BLENDS);
        world.resolve(&[hit; 9].into_iter().collect::<Hits>(), &mut batch);
        let mut all: Vec<_> = (0..9).map(|at| cells(&world, batch.get(at).unwrap(), batch.blends()[at])).collect();
        all.push(cells(&world, answer, blend));
        all.dedup();
        writeln!(out, "{},{}", given.join(","), all.join(" or ")).unwrap();
    }
    out
}

fn cells(world: &World, answer: Answer, blend: Blend) -> String {
    let Answer { source, decals, friction, rolling_resistance, .. } = answer;
    let found = answer.collider.and_then(|collider| world.collider_info(collider)).map_or("", |info| info.name());
    let effect = answer.effect.map_or("", |effect| world.effect_info(effect).name());
    let blend = list(blend.iter().map(|(surface, weight)| format!("{}:{weight:.2}", name(world, surface))));
    format!(
        "{},{source},{found},{effect},{decals},{friction},{rolling_resistance},{blend}",
        name(world, answer.surface)
    )
}

pub fn name(world: &World, surface: SurfaceId) -> &str {
    world.surface_info(surface).name()
}

pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

fn setting<T>(key: &str, setting: Setting<T>, show: impl FnOnce(T) -> String) -> String {
    match setting {
        Setting::Unset => String::new(),
        Setting::Off => format!(", {key} off"),
        Setting::Set(value) => format!(", {key} {}", show(value)),
    }
}

pub fn properties(properties: &Properties) -> String {
    let show = |(key, value)| match value {
        Value::Number(number) => format!(", {key} = {number}"),
        Value::Numbers(numbers) => format!(", {key} = [{}]", list(numbers)),
        Value::Bool(flag) => format!(", {key} = {flag}"),
        Value::Text(text) => format!(", {key} = '{text}'"),
        _ => panic!("version 1 has no other type"),
    };
    let mut all: Vec<_> = properties.iter().map(show).collect();
    all.sort();
    all.concat()
}

/// All that hits do not show: the rules, the colliders, where answers were written, and what edits find by name.
pub fn describe(pack: &Pack) -> String {
    let world = World::new(pack.clone());
    [surfaces(&world), effects(&world), colliders(&world), stories(&world), edits(world)].concat().join("\n") + "\n"
}

fn surfaces(world: &World) -> Vec<String> {
    let line = |surface| {
        let info = world.surface_info(surface);
        let parent = info.parent().map(|parent| format!(", parent {}", name(world, parent))).unwrap_or_default();
        let color = info.color().map(|color| format!(", color {}", list(color))).unwrap_or_default();
        let (footprints, silent, own) = (info.takes_footprints(), info.is_silent(), properties(info.properties()));
        format!("surface {}: footprints {footprints}, silent {silent}{parent}{color}{own}", info.name())
    };
    world.surfaces().map(line).collect()
}

fn effects(world: &World) -> Vec<String> {
    let asset = |asset| world.asset_name(asset).to_owned();
    let line = |effect| {
        let info = world.effect_info(effect);
        let fields = [
            setting("sounds", info.sounds(), |all| list(all.iter().copied().map(asset))),
            setting("volume", info.volume(), list),
            setting("pitch", info.pitch(), list),
            setting("min_sound_frames", info.min_sound_frames(), |frames| frames.to_string()),
            setting("dust", info.dust(), |dust| format!("{} {}", asset(dust.asset), dust.count)),
            setting("spawn", info.spawn(), |all| {
                list(all.iter().map(|one| format!("{} {}", asset(one.asset), one.probability)))
            }),
            setting("track", info.track(), asset),
            setting("decal", info.decal(), asset),
            setting("state", info.state(), asset),
            properties(info.properties()),
        ];
        let parent = info.parent().map_or("none", |parent| world.effect_info(parent).name());
        format!("effect {}: parent {parent}{}", info.name(), fields.concat())
    };
    world.effects().map(line).collect()
}

fn colliders(world: &World) -> Vec<String> {
    let line = |collider| {
        let info = world.collider_info(collider).unwrap();
        let roles =
            [(info.is_proxy(), ", proxy"), (info.is_overlay(), ", overlay"), (info.is_template(), ", template")];
        let roles: String = roles.into_iter().filter_map(|(has, role)| has.then_some(role)).collect();
        let shape = match info.kind() {
            ColliderKind::Mesh => format!("{} triangles of {}", info.triangle_count(), list(info.materials())),
            ColliderKind::Terrain => format!("terrain of {}", list(info.terrain_size().unwrap())),
            _ => "plain".into(),
        };
        let corners = info.bounds().into_iter().flatten().flatten().map(|end| (end * 8.0).round() / 8.0 + 0.0);
        format!("collider {}: node {}, {shape}{roles}, box [{}]", info.name(), info.node_name(), list(corners))
    };
    world.colliders().map(line).collect()
}

fn stories(world: &World) -> Vec<String> {
    let places =
        [[3.2, 0.0, -9.5], [12.2, 0.0, -9.5], [1.0, 0.0, -9.1], [12.8, 0.0, -3.5], [17.0, 0.0, -3.0], [6.0, 0.0, 2.5]];
    let line = |position: [f32; 3]| {
        let story = world.explain(Hit::at(position));
        let lines = [story.sources.last().unwrap().line, story.effect_search.last().and_then(|step| step.line)];
        let lines = lines.into_iter().flatten().map(|at| format!("{}:{}", at.file, at.line));
        format!("at {}: written at {}", list(position), list(lines))
    };
    places.map(line).into()
}

fn edits(mut world: World) -> Vec<String> {
    let at = |world: &World, position: [f32; 3]| name(world, world.answer(Hit::at(position)).surface).to_owned();
    let classes =
        [(Some("Steel"), None, None), (None, Some("PLANKS"), None), (None, None, Some("art/gravel_albedo.png"))];
    let classes = classes.map(|(tag, material, texture)| world.classify(tag, material, texture));
    let mut lines = vec![format!("classified: {}", list(classes.into_iter().flatten().map(|id| name(&world, id))))];
    let post = world.collider_near("Post", [24.0, 0.0, -4.0]).ok().and_then(|post| world.collider_info(post));
    lines.push(format!("the post in the west: {}", post.map_or("", |info| info.name())));

    let snow = world.surface("snow").unwrap();
    let bound = [world.bind_texture("gravel_albedo", snow).unwrap(), world.bind_material("sheet", snow).unwrap()];
    lines.push(format!("bound {}: {} {}", list(bound), at(&world, [12.2, 0.0, -9.5]), at(&world, [18.2, 0.0, -9.5])));
    if let Ok(barrel) = world.collider("kit/Barrel") {
        world.spawn(barrel, Transform::at([0.0, 50.0, 0.0])).unwrap();
    }
    lines.push(format!("spawned: {} {}", at(&world, [0.5, 50.0, 0.5]), at(&world, [1.5, 50.0, 0.5])));
    lines
}

fn assert_as_stored(found: &str, name: &str) {
    let stored = stored(name);
    found.lines().zip(stored.lines()).for_each(|(found, stored)| assert_eq!(found, stored, "in {name}"));
    assert_eq!(found.lines().count(), stored.lines().count(), "in {name}");
}

fn check(level: &Pack, far: &Pack) {
    assert_as_stored(&answer(level, &stored("level.csv")), "level.csv");
    assert_as_stored(&describe(level), "level.txt");
    assert_as_stored(&answer(far, &stored("far.csv")), "far.csv");
    assert_eq!((level.has_geometry(), far.has_geometry(), World::new(far.clone()).up_axis()), (true, false, 2));
}

#[test]
fn the_stored_packs_open_whole_and_give_the_stored_answers() {
    let [level, far] = packs::opened(path, 1);
    check(&level, &far);
}

#[test]
fn the_stored_configurations_bake_to_the_stored_answers() {
    let [level, far] = packs::baked(path);
    check(&level, &far);
}
