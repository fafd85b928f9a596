//! The subcommands. Each has its `Args`, whose doc comment is its help, and a `run` that takes them.

mod bake;
mod bench;
mod check;
mod completions;
mod explain;
mod export;
mod init;
mod inspect;
mod map;
mod query;
mod reference;
mod report;
mod schema;
mod simulate;

use crate::failure::Outcome;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Init(init::Args),
    Bake(bake::Args),
    Query(query::Args),
    Inspect(inspect::Args),
    Explain(explain::Args),
    Check(check::Args),
    Export(export::Args),
    Simulate(simulate::Args),
    Map(map::Args),
    Report(report::Args),
    Bench(bench::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Init(args) => init::run(&args),
            Self::Bake(args) => bake::run(&args),
            Self::Query(args) => query::run(&args),
            Self::Inspect(args) => inspect::run(&args),
            Self::Explain(args) => explain::run(&args),
            Self::Check(args) => check::run(&args),
            Self::Export(args) => export::run(&args),
            Self::Simulate(args) => simulate::run(&args),
            Self::Map(args) => map::run(&args),
            Self::Report(args) => report::run(&args),
            Self::Bench(args) => bench::run(&args),
            Self::Schema(_) => schema::run(),
            Self::Completions(args) => completions::run(&args),
        }
    }
}
