//! The README's commands, run with the built command in place of `cargo run`.

use super::{blocks, checkout};

#[test]
fn every_cargo_run_in_the_readme_succeeds_and_prints_the_answers_that_it_shows() {
    let sandbox = checkout();
    let blocks = blocks("README.md");
    let lines_of =
        |language| blocks.iter().filter(move |block| block.language == language).flat_map(|block| block.text.lines());

    let mut printed = String::new();
    for line in lines_of("sh").filter(|line| line.starts_with("cargo run")) {
        let words: Vec<_> = line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
        let ["cargo", "run", "--release", "--", args @ ..] = &words[..] else {
            panic!("cannot run `{line}`");
        };
        printed += &sandbox.run(args).succeeds();
    }
    assert!(lines_of("csv").count() > 1);
    for shown in lines_of("csv") {
        assert!(printed.lines().any(|line| line == shown), "`{shown}` is not among:\n{printed}");
    }
}
