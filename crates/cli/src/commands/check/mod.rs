//! `underfoot check`.

mod gates;
mod json;
mod tables;

use std::path::PathBuf;

use underfoot::internal::EffectOrigin;
use underfoot::{Collider, EffectId, SurfaceId, World};
use underfoot_bake::Diagnostic;

use self::gates::Gates;
use crate::commands::reference;
use crate::coverage::{Coverage, Region, Scope};
use crate::failure::{Failure, Outcome};
use crate::{open, output, selection};

const EXAMPLES: &str = "\
Areas are in the world. Ground is what faces up, and slopes by no more than 45 degrees.

Examples:
  underfoot check surfaces.toml
  underfoot check surfaces.toml --max-fallback 2 --deny-warnings
  underfoot check surfaces.toml --max-fallback-area 25 --region 0,0,200,150 --hide 'Sky*'
  underfoot check surfaces.toml --json | jq .fallback_percent";

/// Find what has no surface or effect, and fail if there is too much of it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = reference::after(EXAMPLES, reference::CHECK))]
pub(crate) struct Args {
    /// A .toml configuration, or a pack, which keeps no warnings
    config: PathBuf,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Cut no list short
    #[arg(long)]
    all: bool,
    /// Measure only what is in this rectangle: two opposite corners, each as x,z (x,y if z is up)
    #[arg(long, value_name = "X,Z,X,Z", value_parser = selection::region, allow_hyphen_values = true)]
    region: Option<[f64; 4]>,
    /// Leave out the colliders whose name or node matches. May be repeated
    #[arg(long, value_name = "PATTERN")]
    hide: Vec<String>,
    #[command(flatten)]
    gates: Gates,
}

impl Args {
    /// Whether only a part of the level is measured.
    fn is_partial(&self) -> bool {
        self.region.is_some() || !self.hide.is_empty()
    }
}

pub(crate) fn run(args: &Args) -> Outcome {
    if args.gates.deny_warnings && !open::is_configuration(&args.config) {
        let cause = format!("`{}` is a pack, which keeps no warnings to deny", args.config.display());
        return Err(Failure::wrong_call(cause));
    }
    let (pack, warnings) = open::pack_and_warnings(&args.config)?;
    output::warn_of(&warnings, if args.all { usize::MAX } else { output::MAX_WARNINGS });
    let world = open::centred(pack)?;
    let scope = Scope { region: args.region.map(|corners| Region::new(corners, &world)), hide: &args.hide };
    let findings = Findings { args, world: &world, coverage: Coverage::within(&world, scope), warnings: &warnings };
    let faults = args.gates.faults(&findings);
    let printed = match args.json {
        true => output::print_json(&findings.document(faults.is_empty())),
        false => output::print(|out| findings.text(out)),
    };
    // A gate must fail even if its reader has left.
    if !faults.is_empty() {
        return Err(Failure::bad_input(format!("{}: {}", args.config.display(), faults.join("; "))));
    }
    printed
}

struct Findings<'a> {
    args: &'a Args,
    world: &'a World,
    coverage: Coverage<'a>,
    warnings: &'a [Diagnostic],
}

impl Findings<'_> {
    fn most(&self, usual: usize) -> usize {
        if self.args.all { usize::MAX } else { usual }
    }

    fn surface(&self, surface: SurfaceId) -> &str {
        self.world.surface_info(surface).name()
    }

    fn effect(&self, effect: EffectId) -> &str {
        self.world.effect_info(effect).name()
    }

    fn object(&self, collider: Collider) -> &str {
        self.world.collider_info(collider).map_or("", |info| info.name())
    }

    /// The names of each surface and impact that get a fallback's effect, and of that effect.
    fn fallback_effects(&self) -> impl Iterator<Item = [&str; 3]> {
        let fallbacks = self.coverage.matrix.entries().filter(|(_, entry)| entry.origin == EffectOrigin::Fallback);
        fallbacks.filter_map(|(surface, entry)| {
            Some([self.surface(surface), self.world.impact_name(entry.impact), self.effect(entry.effect?)])
        })
    }
}

/// To six digits, which is more than the corners that it was measured from have.
fn rounded(number: f64) -> f64 {
    format!("{number:.5e}").parse().unwrap_or(number)
}
