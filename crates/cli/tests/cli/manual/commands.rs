//! Follows each page from top to bottom, as a reader would in a shell.
//!
//! In a `console` block, each line that starts with `$ ` must succeed, and must print the lines under it in their order.
//! A `toml` block that starts with `# surfaces.toml` is saved as that file, and one that starts with
//! `# Add to surfaces.toml` is added to it. A `csv` block is saved as `hits.csv`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::{blocks, checkout};
use crate::sandbox::{BINARY, ROOT, Run, Sandbox};

/// Both streams of a line that must succeed, with the built command on the path.
fn shell(sandbox: &Sandbox, line: &str) -> String {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", line]).current_dir(sandbox.path("")).env("PATH", path).env("NO_COLOR", "1");
    let run = Run::from(shell.output().unwrap());
    assert_eq!(run.status, Some(0), "{line}\n{}", run.stderr);
    run.stdout + &run.stderr
}

fn run_session(sandbox: &Sandbox, session: &str) {
    for step in format!("\n{session}").split("\n$ ").skip(1) {
        let mut lines = step.lines();
        let command = lines.next().unwrap();
        let printed = shell(sandbox, command);
        let mut rest = printed.lines();
        for shown in lines {
            assert!(rest.any(|line| line == shown), "`{command}` does not print `{shown}` there:\n{printed}");
        }
    }
}

fn follow(page: &str, sandbox: &Sandbox) {
    let blocks = blocks(page);
    assert!(blocks.iter().any(|block| block.language == "console"), "{page} has no commands");
    for block in blocks {
        match (block.language.as_str(), block.text.lines().next()) {
            ("console", _) => run_session(sandbox, &block.text),
            ("csv", _) => sandbox.write("hits.csv", block.text),
            ("toml", Some("# surfaces.toml")) => sandbox.write("surfaces.toml", block.text),
            ("toml", Some("# Add to surfaces.toml")) => {
                sandbox.write("surfaces.toml", [sandbox.read("surfaces.toml"), block.text.into_bytes()].concat());
            }
            _ => {}
        }
    }
}

#[test]
fn the_yard_that_blender_exported_answers_as_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("yard.glb", fs::read(Path::new(ROOT).join("docs/tutorial/yard.glb")).unwrap());
    follow("docs/tutorial.md", &sandbox);
}

#[test]
fn the_godot_and_unity_projects_answer_as_shown() {
    follow("docs/godot.md", &checkout());
    follow("docs/unity.md", &checkout());
}

#[test]
fn the_configurations_answer_as_shown() {
    follow("docs/configuration.md", &checkout());
    follow("docs/terrains.md", &checkout());
}

#[test]
fn the_commands_on_the_valley_print_what_is_shown() {
    follow("docs/checking.md", &checkout());
    follow("docs/pipeline.md", &checkout());
    follow("docs/commands.md", &checkout());
}
