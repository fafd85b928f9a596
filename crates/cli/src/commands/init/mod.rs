//! `underfoot init`. A census of the scenes leads to claims on their names, and those to the document.

mod census;
mod claims;
mod collision;
mod document;
mod library;
mod placing;
mod project;
mod swatches;
mod terrain;
mod words;

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashSet;
use underfoot_bake::Diagnostic;
use underfoot_bake::internal::{Guard, Survey, create_file, replace_file};
use underfoot_format::pattern;
use underfoot_format::rules::UNITS_PER_METRE;

use self::census::Census;
use self::claims::{Claims, Item};
use self::placing::Placing;
use self::terrain::Terrain;
use crate::commands::reference;
use crate::failure::{Failure, Outcome};
use crate::text::{self, printable};
use crate::{open, output};

const EXAMPLES: &str = "\
Examples:
  underfoot init level.glb -o surfaces.toml
  underfoot init game/levels/town.tscn -o surfaces.toml
  underfoot init gaea/Build_003 houses.glb -o island.toml
  underfoot init props/*.fbx -o props.toml --place templates
  underfoot init track.glb -o look.toml --swatch-surfaces && underfoot report look.toml -o look.html";

/// Write a first configuration for some scenes or terrains, with the surfaces that their names give away
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = reference::after(EXAMPLES, reference::INIT))]
pub(crate) struct Args {
    /// The glTF, GLB, OBJ or FBX files, an engine's scenes or project, and the folders that terrains were exported to
    #[arg(required = true, value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// The configuration to write [default: standard output, with paths from the current folder]
    #[arg(short, long, value_name = "CONFIG")]
    output: Option<PathBuf>,
    /// Replace the configuration if it exists
    #[arg(long, requires = "output")]
    force: bool,
    /// Where the scenes go [default: apart for a kit of props that all stand on the origin, else as-exported]
    #[arg(long, value_name = "HOW")]
    place: Option<Placing>,
    /// How many of the scenes' units make a metre, such as 100 for centimetres
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = units_per_metre)]
    units_per_metre: f64,
    /// Give each swatch of a palette a stand-in surface of its colour, so that a map tells them apart
    #[arg(long)]
    swatch_surfaces: bool,
}

fn units_per_metre(text: &str) -> Result<f64, String> {
    let units = text.parse().ok().filter(|&units: &f64| UNITS_PER_METRE.contains(&(units as f32)));
    units.ok_or_else(|| format!("it takes a number from {} to {}", UNITS_PER_METRE.start(), UNITS_PER_METRE.end()))
}

pub(crate) fn run(args: &Args) -> Outcome {
    let target = args.output.as_deref().filter(|path| *path != Path::new("-"));
    if let Some(path) = target {
        if !open::is_configuration(path) {
            return Err(Failure::wrong_call(format!(
                "the name of a configuration ends in .toml, unlike `{}`",
                path.display()
            )));
        }
        Guard::new(&args.scenes, args.force).check(path, "empty", |_| false)?;
    }
    let replaces = target.is_some_and(Path::exists);
    let cannot_write =
        |error| Failure::bad_input(format!("cannot write `{}`: {error}", target.unwrap_or(Path::new(".")).display()));
    let home = real_folder(target.unwrap_or(Path::new("-"))).map_err(cannot_write)?;

    let paths = args.scenes.iter().map(|path| project::level_or_itself(path)).collect::<Outcome<Vec<_>>>()?;
    let (folders, files): (Vec<_>, Vec<_>) = paths.iter().map(PathBuf::as_path).partition(|path| path.is_dir());
    let mut census = Census::default();
    output::warn(&add_scenes(&mut census, &files, &home)?);
    if census.areas.is_empty() && folders.is_empty() && !census.collisions.is_empty() {
        census = Census { keeps_collisions: true, ..Census::default() };
        add_scenes(&mut census, &files, &home)?;
    }
    for folder in folders {
        add_terrain(&mut census, folder, &home)?;
    }
    let claims = Claims::of(&census);
    let placing = args.place.unwrap_or_else(|| Placing::guess(&census.scenes, args.units_per_metre));
    let document = document::write(&census, &claims, placing, args.units_per_metre, args.swatch_surfaces);
    match target {
        None => output::print(|out| out.write_all(document.as_bytes()))?,
        Some(path) => {
            let write = |out: &mut dyn Write| out.write_all(document.as_bytes());
            if args.force || replaces { replace_file(path, write) } else { create_file(path, write) }
                .map_err(cannot_write)?;
        }
    }
    summarise(&census, &claims, target, args.place.is_none() && placing == Placing::Apart);
    Ok(())
}

/// Adds each scene once, and gives their warnings.
fn add_scenes(census: &mut Census, paths: &[&Path], home: &Path) -> Outcome<Vec<Diagnostic>> {
    let mut seen = FxHashSet::default();
    let mut warnings = Vec::new();
    for path in paths {
        let survey = Survey::read(path)?;
        let file = written_path(home, path)?;
        if seen.insert(file.clone()) {
            census.add(file, &survey);
            warnings.extend(survey.warnings);
        }
    }
    Ok(warnings)
}

fn add_terrain(census: &mut Census, folder: &Path, home: &Path) -> Outcome {
    let written = pattern::folder(&written_path(home, &folder.join("image"))?).to_owned();
    if census.terrains.iter().all(|terrain| terrain.folder != written) {
        let is_taken = |name: &str| {
            census.terrains.iter().any(|terrain| terrain.name.eq_ignore_ascii_case(name))
                || census.scenes.iter().any(|scene| scene.stems.contains(name))
        };
        let terrain = Terrain::find(folder, written, is_taken)?;
        census.terrains.push(terrain);
    }
    Ok(())
}

/// The folder that holds `file`, without links, since the system follows those before it takes a `..`.
fn real_folder(file: &Path) -> std::io::Result<PathBuf> {
    Path::new(".").join(file).parent().unwrap_or(Path::new(".")).canonicalize()
}

/// The scene's path from `home`, with `/`. It is absolute only if the two are on different drives.
fn written_path(home: &Path, scene: &Path) -> Outcome<String> {
    let fail = |cause: &dyn std::fmt::Display| Failure::bad_input(format!("`{}`: {cause}", scene.display()));
    let real = real_folder(scene).map_err(|error| fail(&error))?.join(scene.file_name().unwrap_or_default());
    let shared = home.components().zip(real.components()).take_while(|(a, b)| a == b).count();
    let path: PathBuf = match shared {
        0 => std::path::absolute(scene).map_err(|error| fail(&error))?,
        _ => {
            home.components().skip(shared).map(|_| Component::ParentDir).chain(real.components().skip(shared)).collect()
        }
    };
    let text = path.to_str().map(|text| text.replace(std::path::MAIN_SEPARATOR, "/"));
    text.filter(|text| !text.contains(|c: char| c == '\\' || c.is_control())).ok_or_else(|| {
        fail(&"a configuration's paths are UTF-8, with no control character or `\\` in a name; rename it")
    })
}

fn summarise(census: &Census, claims: &Claims, target: Option<&Path>, guessed_kit: bool) {
    let known = |items: &[Item], noun| {
        let count = items.iter().filter(|item| item.surface.is_some()).count();
        format!("{} of {}", text::count(count), text::counted(items.len(), noun))
    };
    let mut summary =
        format!("recognised {} and {}", known(&claims.materials, "material"), known(&claims.textures, "texture"));
    match claims.palettes.iter().map(|palette| palette.swatches.len()).sum() {
        0 => {}
        1 => summary += ", and proposed 1 swatch",
        count => summary += &format!(", and proposed {} swatches", text::count(count)),
    }
    if !census.scenes.is_empty() {
        output::message(summary);
    }
    for terrain in &census.terrains {
        output::message(terrain.summary());
    }
    if guessed_kit {
        output::message(
            "the scenes look like a kit of props, so they are laid out side by side; --place chooses otherwise",
        );
    }
    for scene in census.scenes.iter().filter(|scene| scene.colliders == 0) {
        output::message(format!(
            "`{}` has no triangles, apart from any lower levels of detail",
            printable(&scene.file)
        ));
    }
    if let Some(path) = target {
        output::message(format!(
            "wrote {}; `underfoot check` on it tells what is left",
            printable(&path.to_string_lossy())
        ));
    }
}
