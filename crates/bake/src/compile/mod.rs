//! Turns a configuration, with its scenes and images, into a pack's rules and tables.
//!
//! Each folder is a stage, and uses only those before it: [`rules`], [`material`], [`terrain`], [`scene`], [`spatial`].
//!
//! Work runs in parallel only where its results are then appended in a fixed order, so the number of threads never
//! shows in a pack. A stage that meets an error reports it and goes on, so that one run finds them all.

mod capacity;
mod images;
mod inputs;
mod material;
mod report;
mod rules;
mod scene;
mod spatial;
mod terrain;

use underfoot_format::rules::Rules;
use underfoot_format::tables::TablesBuf;

use crate::config::Config;
pub(crate) use inputs::Inputs;
use material::MaterialTable;
pub(crate) use report::Report;
use rules::{Objects, TexturePaths};
use terrain::Terrains;

/// All that is written to a file.
pub(crate) struct Pack {
    pub origin: [f64; 3],
    pub rules: Rules,
    pub tables: TablesBuf,
}

/// Compiles the level. The pack is of no use if an error has been reported.
pub(crate) fn compile(config: &Config, inputs: &mut Inputs, geometry: bool, report: &Report) -> Pack {
    let world = &config.world;
    let paths = TexturePaths::new(config);
    let rules = rules::compile(config, &paths, geometry);
    capacity::check_rules(&rules, report);

    let mut objects = Objects::new(&config.objects, &config.colliders);
    let mut materials = MaterialTable::new(config, &paths, report);
    inputs.count_uses(config);
    inputs.set_scene_roots(config);
    let Inputs { scenes, images, placements } = inputs;

    // Terrains go first, so that their images are gone before the scenes are read. Their colliders come later.
    let mut terrains = Terrains::new(world.up, geometry);
    for terrain in &config.terrains {
        terrains.add_written(terrain, images, &mut objects, &mut materials, report);
    }
    let placed = scene::compile(&config.scenes, geometry, scenes, images, &mut objects, &mut materials, report);
    for carried in placed.terrains {
        terrains.add_carried(&carried, &mut objects, &mut materials, report);
    }
    let mut colliders = placed.colliders;
    materials.check_masks(images);
    colliders.add_terrains(&terrains.tiled, &mut materials);
    colliders.add_plain(&config.colliders, &mut objects, &mut materials);
    terrains.read_trees(&config.terrains, placements, &mut materials, report);
    let proxies = scene::find_targets(&colliders, &objects.selectors, placed.all_read, report);

    // A pattern's names may be in a file that could not be read, and a library has no level to match.
    if placed.all_read && placed.count + config.terrains.len() > 0 {
        materials.warn_of_unmatched_patterns();
        objects.warn_of_unmatched_patterns(report);
    }
    inputs.warn_of_unused(report);

    let mut tables = materials.into_tables();
    placed.meshes.move_into(&mut tables);
    terrains.move_tables_into(&mut tables);
    let mut provenance = colliders.move_into(&mut tables, &proxies);
    provenance.check_names(&tables.view(), report);
    provenance.check_media(&tables.view(), report);
    if let Some(roof) = world.roof.filter(|roof| roof.value > 0.0) {
        provenance.note_need_of_geometry(roof.span, "`roof`");
    }
    if !geometry {
        provenance.check_without_geometry(&tables.view(), world.trust_triangles, report);
    }

    let contents =
        spatial::Contents { target_sets: &proxies.sets, volumes: &config.volumes, terrains: &terrains.tiled };
    let origin = spatial::compile(&mut tables, contents, world, geometry, report);
    capacity::check_tables(&tables.view(), report);
    Pack { origin, rules, tables }
}
