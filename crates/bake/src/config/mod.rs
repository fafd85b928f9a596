//! Reads a configuration and the files that it includes into one checked [`Config`].
//!
//! The TOML is walked by hand, not through serde, so that one run reports every error and each value keeps its span.

mod base_layer;
mod images;
mod includes;
pub(crate) mod keys;
mod level;
mod merge;
mod model;
mod names;
mod painted;
mod painting;
mod placeholders;
mod properties;
mod rules;
#[cfg(test)]
mod schema_tests;
#[cfg(test)]
mod tests;
mod value;
mod variants;

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use crate::diagnostics::{Diagnostic, Sources, Span, Spanned};
use includes::Files;
use merge::Table;
pub(crate) use model::*;
use names::Names;
pub(crate) use painted::*;
pub(crate) use placeholders::varies_along;
use properties::PropertyReader;
use value::{Report, Value};
use variants::VariantReader;

/// What messages and packs call a configuration that was given as text.
const TEXT_NAME: &str = "<configuration>";

/// The outcome of reading a configuration.
#[derive(Debug)]
pub(crate) struct Loaded {
    /// `None` exactly when `diagnostics` holds an error.
    pub config: Option<Config>,
    pub diagnostics: Vec<Diagnostic>,
    /// The configuration files that were read or looked for, whether or not that went well.
    pub files: Vec<PathBuf>,
}

/// Reads the configuration in a file. It opens no scene, image or list of trees.
pub(crate) fn read(path: &Path) -> Loaded {
    check(Files::load(path, None))
}

/// Reads a configuration whose paths start from `folder`.
pub(crate) fn parse(text: &str, folder: &Path) -> Loaded {
    check(Files::load(&folder.join(TEXT_NAME), Some(text)))
}

fn check(files: Files) -> Loaded {
    let Files { sources, paths, mut diagnostics, incomplete } = files;
    // Files that are not TOML have been reported already.
    let documents: Vec<_> = (0..)
        .zip(sources.files())
        .filter_map(|(index, file)| Some((index, DeValue::Table(DeTable::parse(&file.text).ok()?.into_inner()))))
        .collect();
    let report = Report::new(&sources, incomplete);
    let roots: Vec<_> = documents
        .iter()
        .map(|(file, toml)| {
            let span = Span::new(*file, 0..0);
            Value { report: &report, key: Spanned { value: "", span }, span, toml }
        })
        .collect();
    let root = Table::new(&report, Span::default(), &roots, keys::ROOT);
    let fallback = root.table("fallback", keys::FALLBACK);
    let config = build(&root, &fallback);
    let misspelt = root.mentions("fallback") && root.entry("fallback").is_none();
    let no_fallback = !incomplete && !misspelt && !fallback.mentions("surface");
    diagnostics.extend(report.into_diagnostics());
    if no_fallback {
        let error = Diagnostic::error("the configuration has no fallback surface").in_file(&sources.files()[0].path);
        diagnostics.push(error.help("under `[fallback]`, set `surface` to the one that answers when nothing matches"));
    }
    let config = if diagnostics.iter().any(Diagnostic::is_error) { None } else { config };
    Loaded { config: config.map(|config| Config { sources, ..config }), diagnostics, files: paths }
}

/// The whole model but for its sources, which the tables still borrow.
fn build<'a>(root: &Table<'a>, fallback: &Table<'a>) -> Option<Config> {
    let impact_entries = root.named("impact");
    let surface_entries = root.named("surface");
    let impacts = Names::new(root.report, "impact", &impact_entries);
    let names = Names::new(root.report, "surface", &surface_entries);
    impacts.limit(MAX_IMPACTS);
    names.limit(MAX_SURFACES);
    let world = rules::world(&root.table("world", keys::WORLD));
    let condition_entries = root.named("condition");
    let conditions = Names::new(root.report, "condition", &condition_entries);
    let mut properties = PropertyReader::default();
    let mut variants = VariantReader::new(&names, &impacts, &conditions);
    let written_impacts = rules::impacts(&impact_entries, &impacts, &mut properties);
    let (surfaces, effects) =
        rules::surfaces_and_effects(root, &surface_entries, &names, &impacts, &mut properties, &mut variants);
    properties.warn_of_mixed_types();
    let mut tiles = 0;
    Some(Config {
        sources: Sources::default(),
        world,
        impacts: written_impacts,
        tags: rules::tags(root.report, &surfaces),
        surfaces,
        effects,
        variants: variants.variants,
        conditions: rules::conditions(&condition_entries, &conditions, &names),
        scenes: root.each("scene", keys::SCENE, level::scene),
        objects: root.each("object", keys::OBJECT, |table| level::object(table, &names)),
        colliders: root.each("collider", keys::COLLIDER, |table| level::collider(table, &names)),
        terrains: root.each("terrain", keys::TERRAIN, |table| painting::terrain(table, &names, world.up, &mut tiles)),
        masks: root.each("mask", keys::MASK, |table| painting::mask(table, &names)),
        atlases: root.each("atlas", keys::ATLAS, |table| painting::atlas(table, &names)),
        volumes: root.each("volume", keys::VOLUME, |table| level::volume(table, &names, world.up)),
        // Last, so that the rest is checked even without one.
        fallback: rules::fallback(fallback, &names, &impacts)?,
    })
}
