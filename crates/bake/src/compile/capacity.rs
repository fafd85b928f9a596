//! The limits that no one entry of a configuration passes, but only all of them together.

use underfoot_format::MAX_INHERITED_PROPERTIES;
use underfoot_format::bvh::ITEM;
use underfoot_format::rules::Rules;
use underfoot_format::slot::Code;

use super::job::Job;
use crate::Diagnostic;

pub(super) fn check_rules(job: &mut Job, rules: &Rules) {
    let (count, most) = (rules.inherited_properties(), MAX_INHERITED_PROPERTIES);
    if count > most {
        let cause = format!("surfaces and effects inherit {count} properties among them, and the limit is {most}");
        report(job, Diagnostic::error(cause));
    }
}

/// Refuses a table that has outgrown the indices into it, which have then wrapped.
pub(super) fn check_tables(job: &mut Job) {
    let (tables, word) = (&job.tables, u64::from(u32::MAX));
    let lengths = [
        ("bytes of names", tables.strings.len(), word),
        ("combinations of material, layer and region", tables.slots.len(), u64::from(Code::INDEX / 2)),
        ("nodes in its trees of boxes", tables.nodes.len(), u64::from(ITEM)),
        ("pieces in its trees of boxes", tables.pieces.len(), u64::from(ITEM - 1)),
        ("cells in its atlases", tables.atlas_cells.len(), word),
        ("entries in its atlases", tables.atlas_entries.len(), word),
        ("blend tiles", tables.blend_tiles.len(), word),
    ];
    for (what, count, most) in lengths.into_iter().filter(|&(_, count, most)| count as u64 > most) {
        report(job, Diagnostic::error(format!("the pack needs {count} {what}, and the limit is {most}")));
    }
}

fn report(job: &mut Job, error: Diagnostic) {
    job.report(None, error.in_file(&job.config.sources.files()[0].path));
}
