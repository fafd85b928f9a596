//! `--help` is the reference for JSON keys, so it must name each key that a command prints.

use serde_json::Value;

use crate::sandbox::{Sandbox, VALLEY};

/// Objects whose keys are the level's own names, or the names of tables or kinds of command.
const BY_NAME: [&str; 8] = ["blend", "commands", "effects", "left_out", "matrix", "properties", "surfaces", "tables"];

fn keys(value: &Value) -> Vec<&str> {
    let mut found = Vec::new();
    match value {
        Value::Array(items) => found.extend(items.iter().flat_map(keys)),
        Value::Object(members) => {
            for (key, member) in members {
                found.push(key.as_str());
                if !(member.is_object() && BY_NAME.contains(&key.as_str())) {
                    found.extend(keys(member));
                }
            }
        }
        _ => {}
    }
    found
}

#[track_caller]
fn assert_described(sandbox: &Sandbox, command: &str, printed: &Value) {
    let help = sandbox.run(&[command, "--help"]).succeeds();
    let words: Vec<_> = help.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    let mut missing = keys(printed);
    assert!(!missing.is_empty());
    missing.retain(|key| !words.contains(key));
    assert!(missing.is_empty(), "`{command} --help` does not name {missing:?}");
}

#[test]
fn the_help_names_every_json_key() {
    let sandbox = Sandbox::new();
    sandbox.run(&["bake", VALLEY, "-o", "valley.ufp"]).succeeds();
    for call in [
        "inspect valley.ufp --json",
        "check level.toml --json",
        "explain valley.ufp --at 80,7,170 --cast --across 0.3,0,0 --impact boot --condition rain --json",
        "simulate level.toml --vehicles 1 --walkers 1 --seconds 1 --json",
    ] {
        let args: Vec<_> = call.split(' ').collect();
        assert_described(&sandbox, args[0], &sandbox.run(&args).json());
    }
    sandbox.run(&["export", "level.toml", "-o", "exported", "--obj"]).succeeds();
    assert_described(&sandbox, "export", &serde_json::from_slice(&sandbox.read("exported/manifest.json")).unwrap());
}
