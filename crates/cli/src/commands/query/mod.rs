//! `underfoot query`. One thread reads hits while another resolves and prints them, and a fixed few batches go round
//! between the two.

mod added;
mod cells;
mod contacts;
mod read;
mod write;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use underfoot::{Casts, Hits, ImpactId, Samples};
use underfoot_bake::internal::{self, Table};

use self::read::Reader;
use self::write::Writer;
use crate::commands::reference;
use crate::conditions::Conditions;
use crate::failure::Outcome;
use crate::{counts, open, output};

/// Hits in a batch: enough to make the hand-over cheap, and few enough to stay in the second-level cache.
const BATCH: usize = 8192;
/// One for each thread, and two to take up their unevenness.
const BATCHES: usize = 4;

const EXAMPLES: &str = "\
The hits are CSV with a header that names x, y and z, and optionally collider, triangle and impact.
Each gets a row of surface, source, effect, decals, friction and rolling_resistance, in order.

Examples:
  underfoot query level.ufp hits.csv > answers.csv
  underfoot query level.ufp feet.csv --cast
  underfoot query level.ufp tyres.csv --cast --blend --samples 8
  underfoot query level.ufp shots.csv --cast --through 4
  underfoot query surfaces.toml hits.csv --blend --condition rain=0.4
  underfoot query level.ufp hits.csv --add line,collider,surface.loudness
  printf 'x,y,z\\n12,0,3.5\\n' | underfoot query level.ufp -";

/// Answer the hits or casts in a CSV file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = reference::after(EXAMPLES, reference::QUERY))]
pub(crate) struct Args {
    /// A pack, or a .toml configuration
    pack: PathBuf,
    /// The hits, or - for standard input
    hits: PathBuf,
    /// Cast from each position, along dx, dy and dz or else straight down for `reach` (1 m by default), and add
    /// what it meets
    #[arg(long)]
    cast: bool,
    /// How many parallel casts stand for a width, from 1 to 16. By default, 5
    #[arg(long, value_name = "N", value_parser = counts::samples, requires = "cast", conflicts_with = "through")]
    samples: Option<Samples>,
    /// Give a row for each thing that a cast passes through, up to N, and add the line of the input
    #[arg(long, value_name = "N", value_parser = counts::crossings, requires = "cast")]
    through: Option<usize>,
    /// Add a column with the four heaviest surfaces and their weights
    #[arg(long)]
    blend: bool,
    /// Add columns at the end: line, collider, medium, depth, medium_effect, sheltered, blend_friction, sounds, volume, surface.KEY,
    /// impact.KEY or effect.KEY
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    add: Vec<String>,
    #[command(flatten)]
    conditions: Conditions,
}

/// Rows that have been read. They are all hits, or with `--cast` all casts.
#[derive(Default)]
struct Batch {
    hits: Hits,
    casts: Casts,
    /// Where each row starts in the input.
    lines: Vec<u64>,
    impacts: Vec<Option<ImpactId>>,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let (input, name): (Box<dyn Read + Send>, _) = if args.hits == Path::new("-") {
        (Box::new(io::stdin()), Path::new("standard input"))
    } else {
        (Box::new(internal::open(&args.hits)?), args.hits.as_path())
    };
    let mut world = open::centred_world(&args.pack)?;
    args.conditions.turn_on(&mut world)?;
    let writer = Writer::new(&world, args)?;
    let reader = Reader::new(Table::new(input, name)?, world.clone(), args)?;
    stream(reader, writer, BATCH / args.through.unwrap_or(1))
}

/// Prints the answer to every row before the first bad one, `at_once` rows at a time.
fn stream(mut reader: Reader<impl Read + Send + 'static>, mut writer: Writer, at_once: usize) -> Outcome {
    let (send_full, full) = mpsc::channel();
    let (send_empty, empty) = mpsc::channel();
    // Not scoped, since a closed pipe must end the command even while the input keeps this thread waiting.
    let reading = thread::spawn(move || {
        for mut batch in (0..BATCHES).map(|_| Batch::default()).chain(empty) {
            let more = reader.fill(&mut batch, at_once);
            if send_full.send(batch).is_err() || !more? {
                break;
            }
        }
        Ok(())
    });
    output::print(|out| {
        writer.header(out)?;
        for batch in full {
            writer.answer(&batch, out)?;
            out.flush()?;
            // The reader is gone after its last batch.
            _ = send_empty.send(batch);
        }
        Ok(())
    })?;
    reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
