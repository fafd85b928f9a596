//! Turns a configuration, with its scenes and images, into a pack's rules and tables.
//!
//! Work runs in parallel only where its results are then appended in a fixed order, so the number of threads never
//! shows in a pack. A stage that meets an error reports it and goes on, so that one run finds them all.

mod alphamaps;
mod atlases;
mod bindings;
mod capacity;
mod colliders;
mod escapes;
mod finishes;
mod heights;
mod hierarchy;
mod inputs;
mod job;
mod level;
mod masks;
mod matching;
mod meshes;
mod naming;
mod objects;
mod paths;
mod pieces;
mod pyramid;
mod rules;
mod scenes;
mod targets;
mod terrains;
mod trees;
mod weights;

use underfoot_format::rules::Rules;
use underfoot_format::tables::TablesBuf;

use crate::config::Config;
use crate::{Diagnostic, Progress};
use bindings::Bindings;
use colliders::Colliders;
use escapes::Covered;
use finishes::Finishes;
pub(crate) use hierarchy::affine;
pub(crate) use inputs::Inputs;
use job::Job;
use objects::Objects;

/// All that is written to a file.
pub(crate) struct Pack {
    pub origin: [f64; 3],
    pub rules: Rules,
    pub tables: TablesBuf,
}

/// Compiles the level. The pack is of no use if any of the diagnostics is an error.
pub(crate) fn compile(
    config: &Config,
    inputs: &mut Inputs,
    geometry: bool,
    progress: &dyn Fn(Progress),
) -> (Pack, Vec<Diagnostic>) {
    let job = &mut Job::new(config, geometry, progress);
    let rules = rules::convert(job);
    capacity::check_rules(job, &rules);
    let mut bindings = Bindings::new(job);
    let mut finishes = Finishes::new(job);
    let mut objects = Objects::new(config);
    let mut colliders = Colliders::default();
    inputs.count_uses(config);

    // Terrains go first, so that their images are gone before the scenes are read. Their colliders come later.
    let terrains = terrains::bake(job, inputs, &mut bindings, &mut objects);
    let scenes = scenes::bake(job, inputs, &mut bindings, &mut finishes, &mut objects, &mut colliders);
    finishes.masks.finish(job, inputs, &mut bindings);
    colliders.add_terrains(job, &mut bindings, &terrains);
    colliders.add_plain(job, &mut bindings, &objects);
    colliders.index_names(job);

    let origin = level::origin(job);
    targets::bake(job, &objects.requests, &colliders, origin);
    let covered = level::bake(job, origin);
    let covered = Covered::new(if terrains.is_empty() { Vec::new() } else { covered });
    for terrain in &terrains {
        let trees = trees::bake(job, inputs, &mut bindings, terrain.written, origin);
        escapes::mark(job, terrain, &trees, &covered, origin);
    }
    if !geometry {
        colliders.check_without_geometry(job);
    }

    // A pattern's names may be in a file that could not be read, and a library has no level to match.
    if !job.incomplete && scenes + config.terrains.len() > 0 {
        bindings.warn_of_spare_patterns(job);
        finishes.warn_of_spare_patterns(job);
        objects.warn_of_spare_patterns(job);
    }
    inputs.warn_of_unused(job);
    capacity::check_tables(job);
    (Pack { origin, rules, tables: std::mem::take(&mut job.tables) }, std::mem::take(&mut job.diagnostics))
}
