//! Each folder of the runtime uses only those below it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// From the top down. The last few, which are the words that all the rooms share, may use each other.
const ROOMS: [&str; 9] =
    ["frame", "inspect", "resolve", "world", "world/rules", "world/loaded", "geometry", "pack", "simd"];
const SHARED: [&str; 6] = ["answer", "hit", "ids", "error", "prefetch", "stored"];

fn source(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(path)
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// How many rooms are above the one that a module is in.
fn depth(module: &str) -> usize {
    let holds = |room: &&str| format!("{module}/").starts_with(&format!("{room}/"));
    let shared = || SHARED.iter().any(holds).then_some(ROOMS.len());
    ROOMS.iter().rposition(holds).or_else(shared).unwrap_or_else(|| panic!("`{module}` is in no room"))
}

/// Every path in the code that starts with `root`, with braces multiplied out and `/` between its names.
fn paths(code: &str, root: &str) -> Vec<String> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let code = lines.collect::<Vec<_>>().join(" ");
    let mut found = Vec::new();
    for rest in code.split(root).skip(1) {
        let end = rest.find(|c: char| !(c.is_alphanumeric() || "_:".contains(c))).unwrap_or(rest.len());
        let (stem, rest) = rest.split_at(end);
        let names = rest.strip_prefix('{').map_or("", |list| list.split('}').next().unwrap());
        let last = names.split(',').map(|name| name.split_whitespace().next().unwrap_or(""));
        found.extend(last.map(|name| format!("{stem}{name}").replace("::", "/")).filter(|path| !path.is_empty()));
    }
    found
}

/// The module that each public name comes from.
fn exports() -> HashMap<String, String> {
    let paths = paths(&fs::read_to_string(source("lib.rs")).unwrap(), "pub use ");
    paths.into_iter().map(|path| (path.rsplit('/').next().unwrap().into(), path)).collect()
}

/// What a file uses that it may not.
fn trespasses(file: &str, code: &str) -> Vec<String> {
    let exports = exports();
    let module = file.trim_end_matches(".rs").trim_end_matches("/mod");
    let parent = module.rsplit_once('/').map_or("", |(parent, _)| parent);
    let code = code.split("#[cfg(test)]").next().unwrap();
    let relative = paths(code, "super::").into_iter().map(|path| format!("{parent}/{path}"));
    let mut used: Vec<String> = paths(code, "crate::").into_iter().chain(relative).collect();
    used.retain(|path| {
        let export = exports.get(path.split('/').next().unwrap());
        let room = depth(export.unwrap_or(path));
        match ROOMS.get(depth(module)) {
            Some(&"frame") => export.is_none() && room != 0 && room != ROOMS.len(),
            Some(&"world/rules") if path.starts_with("geometry") => true,
            _ => room < depth(module),
        }
    });
    used
}

#[test]
fn each_folder_uses_only_those_below_it() {
    let root = source("");
    let files = files_in(&root).into_iter().filter(|file| !file.ends_with("lib.rs"));
    for file in files {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        assert_eq!(trespasses(&name, &fs::read_to_string(&file).unwrap()), [""; 0], "{name}");
    }
}

#[test]
fn a_trespass_is_seen_however_it_is_written() {
    assert_eq!(trespasses("geometry/nearest.rs", "use crate::{Pack, World};"), ["World"]);
    assert_eq!(trespasses("world/rules/mod.rs", "use super::World;"), ["world/World"]);
    assert_eq!(trespasses("world/mod.rs", "fn f() { crate::resolve::g() }"), ["resolve/g"]);
    assert_eq!(trespasses("frame/mod.rs", "use crate::{World, geometry::Geometry};"), ["geometry/Geometry"]);
}
