//! `underfoot map`.

use std::path::PathBuf;

use crate::commands::reference;
use crate::destination::Force;
use crate::failure::{Failure, Outcome};
use crate::map::View;
use crate::map::legend::{By, Legend};
use crate::map::sheet::{self, Sheet};
use crate::{destination, open, properties, watch};

/// A map up to this size has four samples in each pixel, for smooth edges.
const SMOOTH: u16 = 2500;

const EXAMPLES: &str = "\
What falls back is striped in magenta.

Examples:
  underfoot map surfaces.toml -o map.png
  underfoot map level.ufp -o cellar.png --region -20,0,20,35 --ceiling -0.5
  underfoot map level.ufp -o grip.png --color friction --impact tyre --condition rain
  underfoot map surfaces.toml -o noise.png --color surface.loudness --watch";

/// Draw the level from above, coloured by surface
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = reference::after(EXAMPLES, reference::MAP))]
pub(crate) struct Args {
    /// A pack, or a .toml configuration
    pack: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "MAP.png")]
    output: PathBuf,
    /// Pixels along the map's longer side, without its axes and legend
    #[arg(long, value_name = "PIXELS", default_value_t = 1200, value_parser = clap::value_parser!(u16).range(16..=8192))]
    size: u16,
    /// What the colours show: surface, source, friction, medium, or surface.KEY for a property
    #[arg(long, alias = "colour", value_name = "BY", default_value = "surface", value_parser = By::parse)]
    color: By,
    /// With --color friction: the impact whose grip counts, in place of the fallback impact
    #[arg(long, value_name = "NAME")]
    impact: Option<String>,
    /// Keep running, and draw again whenever an input changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    view: View,
}

pub(crate) fn run(args: &Args) -> Outcome {
    if args.impact.is_some() && args.color != By::Friction {
        return Err(Failure::wrong_call("--impact changes only friction: add --color friction"));
    }
    if args.output.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
        return Err(Failure::wrong_call(format!("a map is a PNG file, and cannot be `{}`", args.output.display())));
    }
    watch::run(args.watch, |inputs| draw(args, inputs))
}

fn draw(args: &Args, inputs: &mut Vec<PathBuf>) -> Outcome {
    let mut world = open::level(&args.pack, inputs)?.world;
    args.force.guard(inputs).check(&args.output, "an underfoot map", sheet::is_map)?;
    if let By::Property(key) = &args.color {
        properties::require(&world, key)?;
    }
    let impact = args.impact.as_deref().map(|name| world.impact(name)).transpose()?.or(world.fallback_impact());
    args.view.conditions.turn_on(&mut world)?;
    let (sampled, remarks) =
        args.view.sample(&world, &args.pack, args.size.into(), if args.size <= SMOOTH { 2 } else { 1 }, impact)?;

    let mut caption = format!("From above, by {}", args.color.name());
    if args.color == By::Friction
        && let Some(impact) = impact
    {
        caption += &format!(" for {}", world.impact_name(impact));
    }
    let sheet = Sheet {
        title: &open::title(&args.pack),
        caption: &[vec![caption], remarks].concat().join("  ·  "),
        sampled: &sampled,
        legend: &Legend::new(&world, &sampled.cells, &args.color),
        origin: world.origin(),
    };
    destination::write(&args.output, &sheet.to_png())
}
