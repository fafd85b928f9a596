//! `underfoot bake`.

mod depfile;

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use underfoot_bake::internal::{Guard, real_path};
use underfoot_bake::{Baked, Builder};

use crate::commands::reference;
use crate::destination::Force;
use crate::failure::{Failure, Outcome};
use crate::text::{self, printable};
use crate::{open, output, watch};

const EXAMPLES: &str = "\
Examples:
  underfoot bake surfaces.toml -o level.ufp
  underfoot bake surfaces.toml -o level.ufp --deny-warnings --depfile level.d
  underfoot bake surfaces.toml -o level.ufp --watch";

/// Compile a configuration, with its scenes and terrains, into a pack
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = reference::after(EXAMPLES, reference::BAKE))]
pub(crate) struct Args {
    /// The configuration
    config: PathBuf,
    /// The pack to write. A bake that fails leaves it as it was
    #[arg(short, long, value_name = "PACK")]
    output: PathBuf,
    /// Make every warning an error
    #[arg(long)]
    deny_warnings: bool,
    /// Leave out what searches need, for the smallest pack. Needs trust_triangles
    #[arg(long)]
    no_geometry: bool,
    /// List the files that were read, for Make or Ninja
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// Keep running, and bake again whenever one of those files changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    force: Force,
}

pub(crate) fn run(args: &Args) -> Outcome {
    // Only the bake knows the other inputs, so the rest is checked after it.
    check_outputs(args, &Guard::new(std::slice::from_ref(&args.config), true))?;
    if args.depfile.as_ref().is_some_and(|depfile| real_path(depfile) == real_path(&args.output)) {
        return Err(Failure::wrong_call(format!("`{}` cannot be both pack and depfile", args.output.display())));
    }
    watch::run(args.watch, |inputs| bake(args, inputs))
}

fn bake(args: &Args, inputs: &mut Vec<PathBuf>) -> Outcome {
    let started = Instant::now();
    let builder = Builder::from_file(&args.config).geometry(!args.no_geometry).deny_warnings(args.deny_warnings);
    write(args, &open::bake(builder, inputs)?, started)
}

fn write(args: &Args, baked: &Baked, started: Instant) -> Outcome {
    output::warn(baked.warnings());
    check_outputs(args, &args.force.guard(baked.dependencies()))?;
    // First, so that a build system never finds a new pack beside an old list.
    if let Some(path) = &args.depfile {
        depfile::write(path, &args.output, baked.dependencies())?;
    }
    baked.overwrite(&args.output)?;
    let mut summary = format!("baked {}", printable(&args.output.to_string_lossy()));
    if let Some(file) = fs::metadata(&args.output).ok().filter(fs::Metadata::is_file) {
        summary += &format!(" ({})", text::bytes(file.len() as usize));
    }
    summary += &format!(" in {:.2} s", started.elapsed().as_secs_f64());
    if !baked.warnings().is_empty() {
        summary += &format!(", with {}", text::counted(baked.warnings().len(), "warning"));
    }
    output::message(summary);
    Ok(())
}

fn check_outputs(args: &Args, guard: &Guard) -> Outcome {
    guard.check_pack(&args.output)?;
    if let Some(path) = &args.depfile {
        guard.check(path, "a depfile for this pack", |file| depfile::is_for_pack(file, &args.output))?;
    }
    Ok(())
}
