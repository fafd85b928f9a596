//! The scene stage: reads each scene, bakes the meshes that it uses, and makes a collider of each node that has one.

mod colliders;
mod materials;
mod meshes;
mod named;
mod naming;
mod nodes;
mod provenance;
mod proxies;
mod targets;

use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};
use underfoot_format::{MAX_COLLIDERS, pattern};

use super::inputs::Store;
use super::material::{MaterialTable, SceneFile};
use super::report::Report;
use super::rules::Objects;
use super::terrain::CarriedTerrains;
use crate::config::{self, FilePath};
use crate::diagnostics::{Span, Spanned};
use crate::{Diagnostic, Image, Scene};
use colliders::Colliders;
use materials::IgnoredMaterials;
use meshes::{Meshes, Wanted, WantedMesh};
use named::NamedNodes;
use nodes::ColliderNode;
pub(super) use proxies::find_targets;
use targets::SceneTerrains;

/// How many files are read side by side, and so held at once.
const FILES_AT_ONCE: usize = 8;

/// What the stage makes.
pub(super) struct PlacedScenes<'s> {
    pub meshes: Meshes,
    pub colliders: Colliders<'s>,
    /// For the terrain stage.
    pub terrains: Vec<CarriedTerrains<'s>>,
    /// How many scenes the level has.
    pub count: usize,
    /// False if a scene was left out for an error, so that its names are unknown.
    pub all_read: bool,
}

/// One `[[scene]]`, or a scene from memory that none names.
struct Entry<'a> {
    file: FilePath,
    /// The same for all the entries of one file.
    key: String,
    written: Option<&'a config::Scene>,
}

impl Entry<'_> {
    fn span(&self) -> Option<Span> {
        self.written.map(|written| written.file.span)
    }
}

/// A scene that has been read, and is kept until its last entry has been placed.
struct OpenScene {
    scene: Arc<Scene>,
    /// The index in the pack of each of its meshes that is baked so far, for each way of ignoring its materials.
    baked_meshes: FxHashMap<IgnoredMaterials, Vec<Option<u32>>>,
}

pub(super) fn compile<'s>(
    written: &'s [config::Scene],
    geometry: bool,
    scenes: &mut Store<Scene>,
    images: &mut Store<Image>,
    objects: &mut Objects,
    materials: &mut MaterialTable,
    report: &Report<'s>,
) -> PlacedScenes<'s> {
    let entries = entries(written, scenes, report);
    let mut meshes = Meshes::new(geometry);
    let mut colliders = Colliders::new(report.sources);
    let mut terrains = Vec::new();
    let mut terrain_count = 0;
    let mut all_read = true;

    let mut entries_left: FxHashMap<&str, u64> = FxHashMap::default();
    for entry in &entries {
        *entries_left.entry(&entry.key).or_default() += 1;
    }
    // `None` is a scene whose error has been reported.
    let mut open: FxHashMap<&str, Option<OpenScene>> = FxHashMap::default();
    for (at, entry) in entries.iter().enumerate() {
        let key = entry.key.as_str();
        if !open.contains_key(key) {
            report.progress("reading scenes", at, entries.len());
            read_ahead(&entries[at..], &mut open, scenes, report);
        }
        let Some(Some(OpenScene { scene, baked_meshes })) = open.get_mut(key) else {
            all_read = false;
            continue;
        };
        let file = SceneFile {
            name: entry.file.value.clone(),
            folder: pattern::folder(&report.sources.relative(entry.file.span, &entry.file)).into(),
            span: entry.span(),
        };
        let root = entry.written.map_or(DAffine3::IDENTITY, nodes::root_transform);
        let conventions =
            if scene.is_from_project { None } else { entry.written.and_then(|written| written.conventions) };
        let imported = conventions.map(|conventions| Arc::new(conventions.apply(scene)));
        let scene = imported.as_ref().unwrap_or(scene);
        let (nodes, settings) = nodes::collider_nodes(scene, &file, root, objects, materials);
        let own_terrains = SceneTerrains { first: terrain_count, settings: &settings };
        terrain_count += scene.terrains.len() as u32;
        if !scene.terrains.is_empty() {
            terrains.push(CarriedTerrains {
                scene: scene.clone(),
                file: file.clone(),
                written: entry.written,
                root,
                settings: settings.clone(),
                first: own_terrains.first,
            });
        }

        let placed = check_collider_count(colliders.len(), &nodes, entries_left[key]).and_then(|()| {
            let prefix = entry.written.map_or("", |written| &written.prefix);
            let named = NamedNodes::new(scene, nodes, prefix, materials.view().strings.len(), objects)?;
            let patterns = entry.written.map_or(&[][..], |written| &written.ignore_materials);
            let ignored = IgnoredMaterials::matching(patterns, scene, report);
            let baked_meshes = baked_meshes.entry(ignored.clone()).or_insert_with(|| vec![None; scene.meshes.len()]);
            let mut wanted = wanted_meshes(&named.nodes, baked_meshes);
            // The colliders of a mesh with no face left are plain ones.
            wanted.retain(|wanted| !ignored.has_all_of(&scene.meshes[wanted.mesh]));
            let first =
                meshes.add(scene, &file, Wanted { meshes: &wanted, ignored: &ignored }, images, materials, report)?;
            for (wanted, index) in wanted.iter().zip(first..) {
                baked_meshes[wanted.mesh] = Some(index);
            }
            colliders.add_scene(entry.written, scene, &named, baked_meshes, own_terrains, materials)
        });
        entries_left.entry(key).and_modify(|count| *count -= 1);
        if let Err(cause) = placed {
            report.add(file.span, Diagnostic::error(format!("`{}`: {cause}", file.name)));
            all_read = false;
            open.insert(key, None);
        } else if entries_left[key] == 0 {
            open.remove(key);
        }
    }
    PlacedScenes { meshes, colliders, terrains, count: entries.len(), all_read }
}

fn entries<'a>(written: &'a [config::Scene], scenes: &Store<Scene>, report: &Report) -> Vec<Entry<'a>> {
    let entry = |file: FilePath, written| Entry { key: scenes.key(report.sources, &file), file, written };
    let mut entries: Vec<Entry> = written.iter().map(|scene| entry(scene.file.clone(), Some(scene))).collect();
    let named: FxHashSet<&String> = written.iter().map(|scene| &scene.file.value).collect();
    for name in scenes.unused().filter(|name| !named.contains(name)) {
        entries.push(entry(Spanned { value: name.clone(), span: Span::default() }, None));
    }
    entries
}

/// Reads the files of the next few entries side by side.
fn read_ahead<'e>(
    entries: &'e [Entry],
    open: &mut FxHashMap<&'e str, Option<OpenScene>>,
    scenes: &mut Store<Scene>,
    report: &Report,
) {
    let next = entries.iter().take(FILES_AT_ONCE);
    let unread: Vec<&Entry> = next.filter(|entry| !open.contains_key(entry.key.as_str())).collect();
    let files: Vec<FilePath> = unread.iter().map(|entry| entry.file.clone()).collect();
    for (entry, scene) in unread.into_iter().zip(scenes.load(&files, report)) {
        // The file may come twice among these entries.
        if open.contains_key(entry.key.as_str()) {
            continue;
        }
        if scene.as_ref().is_some_and(|scene| !scene.has_triangles() && scene.terrains.is_empty()) {
            let warning = Diagnostic::warning(format!("`{}` has no triangles", entry.file.value))
                .help("points, lines and curves are not read, nor is a mesh that no node of the scene uses");
            report.add(entry.span(), warning);
        }
        open.insert(&entry.key, scene.map(|scene| OpenScene { baked_meshes: FxHashMap::default(), scene }));
    }
    scenes.clear();
}

/// The meshes that the nodes use and that are not baked yet, in the scene's order.
fn wanted_meshes(nodes: &[ColliderNode], baked: &[Option<u32>]) -> Vec<WantedMesh> {
    let mut wanted: Vec<Option<WantedMesh>> = vec![None; baked.len()];
    for node in nodes {
        let Some(mesh) = node.mesh.filter(|&mesh| baked[mesh].is_none()) else { continue };
        let mesh = wanted[mesh].get_or_insert(WantedMesh { mesh, materials_answer: false });
        mesh.materials_answer |= node.settings.tag.is_none() && !node.is_proxy();
    }
    wanted.into_iter().flatten().collect()
}

/// Refuses a scene whose colliders will pass the limit, once it has been placed as many times as it is yet to be.
fn check_collider_count(so_far: usize, nodes: &[ColliderNode], placements: u64) -> Result<(), String> {
    let own: u64 = nodes.iter().map(ColliderNode::collider_count).sum();
    let count = so_far as u64 + own * placements;
    if count > MAX_COLLIDERS as u64 {
        return Err(format!("it brings the pack to {count} colliders, and the limit is {MAX_COLLIDERS}"));
    }
    Ok(())
}
