//! The reference that `--help` prints after a subcommand's examples: its columns, its JSON keys and its rules.

pub(super) const BAKE: &str = include_str!("bake.txt");
pub(super) const BENCH: &str = include_str!("bench.txt");
pub(super) const CHECK: &str = include_str!("check.txt");
pub(super) const EXPLAIN: &str = include_str!("explain.txt");
pub(super) const EXPORT: &str = include_str!("export.txt");
pub(super) const INIT: &str = include_str!("init.txt");
pub(super) const INSPECT: &str = include_str!("inspect.txt");
pub(super) const MAP: &str = concat!(include_str!("map.txt"), "\n", include_str!("view.txt"));
pub(super) const QUERY: &str = include_str!("query.txt");
pub(super) const REPORT: &str = concat!(include_str!("report.txt"), "\n", include_str!("view.txt"));
pub(super) const SIMULATE: &str = include_str!("simulate.txt");

/// What follows the options in `--help`. `-h` has the examples alone.
pub(super) fn after(examples: &str, reference: &str) -> String {
    format!("{examples}\n\n{}", reference.trim_end())
}
