//! Places each scene in the level: reads it, bakes the meshes that it uses, and adds its colliders.

use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::FxHashMap;
use underfoot_format::MAX_COLLIDERS;
use underfoot_format::pattern;
use underfoot_format::pose::Pose;
use underfoot_format::slot::Code;

use super::bindings::{Bindings, Home};
use super::colliders::{Colliders, Draft};
use super::finishes::Finishes;
use super::hierarchy::{self, Body};
use super::inputs::Inputs;
use super::job::Job;
use super::meshes::{self, Wanted};
use super::naming::{self, MAX_NAME_BYTES};
use super::objects::Objects;
use crate::config::FilePath;
use crate::diagnostics::{Span, Spanned};
use crate::scene::{Scene, label};
use crate::{Diagnostic, config};

/// How many files are read side by side, and so held at once.
const GROUP: usize = 8;

/// One `[[scene]]`, or a scene from memory that none names.
struct Entry<'a> {
    file: FilePath,
    settings: Option<&'a config::Scene>,
}

/// A scene that is placed again later, and the index in the pack of each of its meshes that is baked so far.
struct Kept {
    scene: Arc<Scene>,
    meshes: Vec<Option<u32>>,
}

/// Bakes every scene, and gives how many there are.
pub(super) fn bake<'a>(
    job: &mut Job<'a>,
    inputs: &mut Inputs,
    bindings: &mut Bindings<'a>,
    finishes: &mut Finishes<'a>,
    objects: &mut Objects<'a>,
    colliders: &mut Colliders,
) -> usize {
    let config = job.config;
    let entries = entries(config, inputs);
    let keys: Vec<String> = entries.iter().map(|entry| inputs.scenes.key(&config.sources, &entry.file)).collect();
    let mut uses_left: FxHashMap<&String, u64> = FxHashMap::default();
    keys.iter().for_each(|key| *uses_left.entry(key).or_default() += 1);
    // `None` is a scene that could not be read, or is too large.
    let mut kept: FxHashMap<&String, Option<Kept>> = FxHashMap::default();
    for (at, (entry, key)) in entries.iter().zip(&keys).enumerate() {
        if !kept.contains_key(key) {
            job.progress("reading scenes", at, entries.len());
            let unread: Vec<usize> =
                (at..entries.len()).take(GROUP).filter(|&i| !kept.contains_key(&keys[i])).collect();
            let files: Vec<FilePath> = unread.iter().map(|&i| entries[i].file.clone()).collect();
            for (i, scene) in unread.into_iter().zip(inputs.scenes.load(job, &mut inputs.dependencies, &files)) {
                kept.insert(&keys[i], scene.map(|scene| Kept { meshes: vec![None; scene.meshes.len()], scene }));
            }
            inputs.scenes.clear();
        }
        let Some(Some(Kept { scene, meshes })) = kept.get_mut(key) else {
            job.incomplete = true;
            continue;
        };
        let home = Home {
            name: entry.file.value.clone(),
            folder: pattern::folder(&config.sources.relative(entry.file.span, &entry.file)).into(),
            span: entry.settings.map(|settings| settings.file.span),
        };
        let root = entry.settings.map_or(DAffine3::IDENTITY, hierarchy::root_transform);
        let bodies = hierarchy::bodies(job, bindings, objects, (scene, &home), root);
        if let Err(cause) = check_count(job, scene, &bodies, uses_left[key]) {
            job.report(home.span, Diagnostic::error(format!("`{}`: {cause}", home.name)));
            job.incomplete = true;
            kept.insert(key, None);
            continue;
        }
        let wanted = wanted_meshes(&bodies, meshes);
        let placed = meshes::bake(job, inputs, bindings, finishes, (scene, &home), &wanted).and_then(|first| {
            wanted.iter().zip(first..).for_each(|(wanted, index)| meshes[wanted.mesh] = Some(index));
            colliders.begin(job, home.span, entry.settings.is_some_and(|settings| settings.template));
            add_colliders(job, bindings, colliders, entry, scene, &bodies, meshes)
        });
        if let Err(cause) = placed {
            job.report(home.span, Diagnostic::error(format!("`{}`: {cause}", home.name)));
            job.incomplete = true;
        }
        uses_left.entry(key).and_modify(|uses| *uses -= 1);
        if uses_left[key] == 0 {
            kept.remove(key);
        }
    }
    entries.len()
}

fn entries<'a>(config: &'a config::Config, inputs: &Inputs) -> Vec<Entry<'a>> {
    let listed = config.scenes.iter().map(|settings| Entry { file: settings.file.clone(), settings: Some(settings) });
    let named: rustc_hash::FxHashSet<&String> = config.scenes.iter().map(|settings| &settings.file.value).collect();
    let others = inputs.scenes.unused().filter(|name| !named.contains(name));
    let unlisted =
        |name: &String| Entry { file: Spanned { value: name.clone(), span: Span::default() }, settings: None };
    listed.chain(others.map(unlisted)).collect()
}

/// The meshes that the bodies use and that are not baked yet, in the scene's order.
fn wanted_meshes(bodies: &[Body], baked: &[Option<u32>]) -> Vec<Wanted> {
    let mut answers: Vec<Option<bool>> = vec![None; baked.len()];
    for body in bodies.iter().filter(|body| baked[body.mesh].is_none()) {
        *answers[body.mesh].get_or_insert(false) |= body.traits.tag.is_none() && body.traits.proxy.is_none();
    }
    answers.into_iter().enumerate().filter_map(|(mesh, answers)| Some(Wanted { mesh, answers: answers? })).collect()
}

fn copies(scene: &Scene, body: &Body) -> u64 {
    scene.nodes[body.node].instances.len().max(1) as u64
}

/// Refuses a scene whose colliders will pass the limit, once it has been placed as many times as it is yet to be.
fn check_count(job: &Job, scene: &Scene, bodies: &[Body], uses: u64) -> Result<(), String> {
    let own: u64 = bodies.iter().map(|body| copies(scene, body)).sum();
    let count = job.tables.colliders.len() as u64 + own * uses;
    if count > MAX_COLLIDERS as u64 {
        return Err(format!("it brings the pack to {count} colliders, and the limit is {MAX_COLLIDERS}"));
    }
    Ok(())
}

fn add_colliders(
    job: &mut Job,
    bindings: &mut Bindings,
    colliders: &mut Colliders,
    entry: &Entry,
    scene: &Scene,
    bodies: &[Body],
    meshes: &[Option<u32>],
) -> Result<(), String> {
    let prefix = entry.settings.map_or("", |settings| &settings.prefix);
    let fits = |names: &Vec<std::borrow::Cow<str>>| {
        let bytes =
            bodies.iter().zip(names).map(|(body, name)| copies(scene, body) * (prefix.len() + name.len()) as u64);
        job.tables.strings.len() as u64 + bytes.sum::<u64>() <= MAX_NAME_BYTES as u64
    };
    let names = naming::names(scene, bodies).filter(fits);
    let names = names.ok_or_else(|| format!("its colliders' names would take over {} MiB", MAX_NAME_BYTES >> 20))?;

    for (body, name) in bodies.iter().zip(names) {
        let node = &scene.nodes[body.node];
        let shape = meshes[body.mesh].map_or(Code::NOTHING, |mesh| Code::new(Code::MESH, mesh));
        let node_name = job.tables.push_text(body.name);
        for copy in 0..node.instances.len().max(1) {
            let (name, transform) = match node.instances.get(copy) {
                Some(instance) => (format!("{prefix}{name}@{copy}"), body.transform * hierarchy::affine(instance)),
                None => (format!("{prefix}{name}"), body.transform),
            };
            if !transform.to_cols_array().iter().all(|value| value.abs() < 1e30) {
                let node = label("node", node.index, &node.name);
                return Err(format!("{node} is too far out or too large: its position and scale must be under 1e30"));
            }
            let name = if name == body.name { node_name } else { job.tables.push_text(&name) };
            let draft = Draft { name, node: node_name, shape, traits: body.traits };
            colliders.add(job, bindings, &draft, &Pose::new(&transform));
        }
    }
    Ok(())
}
