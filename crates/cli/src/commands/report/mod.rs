//! `underfoot report`.
//!
//! The page is fixed text but for one JSON document, from which its scripts build it. They put names only in text nodes,
//! so no name can become markup.

mod findings;
mod paths;
mod picture;

use std::fs::File;
use std::path::{self, Path, PathBuf};

use serde_json::{Value, json};
use underfoot_bake::internal::read_start;

use crate::commands::reference;
use crate::coverage::Coverage;
use crate::destination::Force;
use crate::failure::Outcome;
use crate::map::{self, View};
use crate::{destination, open, watch};

/// The element near its top by which a report is known.
const MARK: &str = r#"<meta name="generator" content="underfoot report">"#;

/// Each comes after those that it imports. They share one scope, so no two may declare the same name.
const MODULES: &[&str] = &[
    include_str!("script/dom.js"),
    include_str!("script/document.js"),
    include_str!("script/tables.js"),
    include_str!("script/effects.js"),
    include_str!("script/paints.js"),
    include_str!("script/level.js"),
    include_str!("script/raster.js"),
    include_str!("script/picture.js"),
    include_str!("script/places.js"),
    include_str!("script/command.js"),
    include_str!("script/view.js"),
    include_str!("script/readout.js"),
    include_str!("script/legend.js"),
    include_str!("script/controls.js"),
    include_str!("script/main.js"),
];

const EXAMPLES: &str = "\
The page holds the map, the coverage, each surface's effect for each impact, and the warnings. It needs no network.

Examples:
  underfoot report surfaces.toml -o report.html
  underfoot report surfaces.toml -o report.html --watch
  underfoot report surfaces.toml -o cellar.html --ceiling -0.5 --size 4096";

/// Write one web page about a level, with a map to explore
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = reference::after(EXAMPLES, reference::REPORT))]
pub(crate) struct Args {
    /// A .toml configuration, or a pack, which keeps no warnings
    pack: PathBuf,
    /// The page to write
    #[arg(short, long, value_name = "REPORT.html")]
    output: PathBuf,
    /// Samples of terrains along the map's longer side. Meshes are exact at any size
    #[arg(long, value_name = "SAMPLES", default_value_t = 2048, value_parser = clap::value_parser!(u16).range(16..=4096))]
    size: u16,
    /// Keep running, and write the page again whenever an input changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    view: View,
}

pub(crate) fn run(args: &Args) -> Outcome {
    watch::run(args.watch, |inputs| write(args, inputs))
}

fn write(args: &Args, inputs: &mut Vec<PathBuf>) -> Outcome {
    let is_configuration = open::is_configuration(&args.pack);
    // From an absolute path, so that the configuration's folder cannot be mistaken for other text in a warning.
    let has_folder = args.pack.parent() != Some(Path::new(""));
    let source = match path::absolute(&args.pack) {
        Ok(absolute) if is_configuration && has_folder => absolute,
        _ => args.pack.clone(),
    };
    let open::Level { mut world, warnings } = open::level(&source, inputs)?;
    args.force.guard(inputs).check(&args.output, "an underfoot report", is_report)?;
    let folder = source.parent().unwrap_or(Path::new(""));
    let warnings: Vec<_> = warnings.iter().map(|warning| paths::from_folder(&warning.to_string(), folder)).collect();
    // Before the view turns any condition on.
    let findings = findings::document(&world, &Coverage::of(&world));
    args.view.conditions.turn_on(&mut world)?;
    let mut obstacle = map::obstacle(&world);
    let mut picture = Value::Null;
    let mut remarks = Vec::new();
    if obstacle.is_none() {
        let shot = args.view.frame(&world, &args.pack, [args.size.into(), 1])?;
        match picture::document(&world, &shot) {
            Some(document) => {
                picture = document;
                remarks = shot.remarks;
            }
            None if args.view.is_narrowed() => return Err(shot.blank),
            None => obstacle = Some("has nothing that covers a pixel from above"),
        }
    }
    let mut document = json!({
        "title": open::title(&args.pack),
        "version": env!("CARGO_PKG_VERSION"),
        "remarks": remarks,
        "conditions": args.view.conditions.written(),
        "obstacle": obstacle,
        "findings": findings,
        "warnings": is_configuration.then_some(warnings),
    });
    // Moved in, since the macro would copy it.
    document["map"] = picture;
    destination::write(&args.output, page(&document).as_bytes())
}

fn is_report(file: File) -> bool {
    read_start(file, 256).is_ok_and(|start| String::from_utf8_lossy(&start).lines().any(|line| line == MARK))
}

fn page(document: &Value) -> String {
    // Without `<`, nothing in a script element can end it or open a comment.
    let document = document.to_string().replace('<', "\\u003c");
    format!(
        include_str!("page.html"),
        mark = MARK,
        style = include_str!("page.css"),
        document = document,
        script = script(),
    )
}

/// The modules as one. An inline script cannot import, so their imports, each of one line, are dropped.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
}
