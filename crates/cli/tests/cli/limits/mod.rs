//! Input that is past a limit, or that only claims to be huge, is refused within 2 GiB of address space.

mod configurations;
mod images;
mod projects;
mod scenes;

use std::process::Command;

use crate::sandbox::{BINARY, Run, Sandbox};

const RULES: &str = "fallback.surface = 'dirt'\nsurface.dirt = {}\n";

impl Sandbox {
    fn run_capped(&self, args: &[&str]) -> Run {
        let mut shell = Command::new("sh");
        shell.args(["-c", "ulimit -v 2097152; exec \"$@\"", "sh", BINARY]).args(args).current_dir(self.path(""));
        // Each thread reserves address space of its own.
        shell.env("RAYON_NUM_THREADS", "2").output().unwrap().into()
    }

    /// Checks that baking these entries fails with each of `words`.
    #[track_caller]
    fn refuses(&self, entries: &str, words: &[&str]) {
        self.write("huge.toml", [RULES, entries].concat());
        self.run_capped(&["bake", "huge.toml", "-o", "huge.ufp"]).ends(1, words);
    }
}

#[test]
fn a_pack_whose_header_claims_more_than_it_has_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run(&["bake", "level.toml", "-o", "level.ufp"]).succeeds();
    // The number of sections, the file's length, and the first section's length.
    for (at, cause) in [(12..16, "is damaged"), (16..24, "is truncated"), (80..88, "is damaged")] {
        let mut pack = sandbox.read("level.ufp");
        pack[at].fill(0x7f);
        sandbox.write("huge.ufp", pack);
        sandbox.run_capped(&["inspect", "huge.ufp"]).ends(1, &["huge.ufp", cause]);
    }
}
