//! Only a few modules follow pointers. The compiler cannot hold the crate to that, since every export is `unsafe`.

use std::fs;
use std::path::Path;

/// Beside the folders `boundary` and `engine`.
const MAY_HAVE_BLOCKS: [&str; 5] = ["answers.rs", "arrays.rs", "batches.rs", "claims.rs", "worlds.rs"];

fn files_with_blocks(folder: &Path) -> Vec<String> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_file() && fs::read_to_string(&path).unwrap().contains("unsafe {") {
            found.push(name.to_owned());
        } else if path.is_dir() && !["boundary", "engine"].contains(&name) {
            found.extend(files_with_blocks(&path));
        }
    }
    found.sort();
    found
}

#[test]
fn unsafe_blocks_stay_in_the_modules_that_follow_pointers() {
    assert_eq!(files_with_blocks(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")), MAY_HAVE_BLOCKS);
}
