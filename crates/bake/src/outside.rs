//! Paths that lead out of a level's folder. Their folders may be someone's own, so no output shows them.
//!
//! A relative path tells as much as an absolute one: exporters write `../../Users/Robin/oak.png`.

use underfoot_format::pattern;

/// A path may be another system's.
const SEPARATORS: [char; 2] = ['/', '\\'];

fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(SEPARATORS).skip(1)
}

/// Whether a path from the level's folder starts at a root, goes up, or has a drive or a scheme such as `file:`.
pub fn leads_outside(path: &str) -> bool {
    pattern::is_absolute(path) || folders(path).any(|folder| folder == ".." || folder.ends_with(':'))
}

/// Whether a path starts at a root, or goes by a drive or by the folder that holds people's home folders.
pub(crate) fn is_personal(path: &str) -> bool {
    let holds_homes = |folder: &str| ["home", "users"].iter().any(|name| folder.eq_ignore_ascii_case(name));
    pattern::is_absolute(path) || folders(path).any(|folder| holds_homes(folder) || folder.ends_with(':'))
}

/// What an output keeps of a path from the level's folder: the file's name alone, if it names a folder outside.
pub fn without_outside_folders(path: &str) -> &str {
    let names_a_folder = folders(path).any(|folder| folder != "..");
    match path.rsplit_once(SEPARATORS) {
        Some((_, file)) if names_a_folder && leads_outside(path) => file,
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_loses_its_folders_by_whichever_way_it_leads_outside() {
        let outside = [
            "/home/Robin/oak.png",
            "C:\\Users\\Robin\\oak.png",
            "\\\\server\\Robin\\oak.png",
            "../Robin/oak.png",
            "..\\..\\Users\\Robin\\oak.png",
            "art/../../Robin/oak.png",
            "art/C:/Users/Robin/oak.png",
            "file:///home/Robin/oak.png",
        ];
        assert_eq!(outside.map(without_outside_folders), ["oak.png"; 8]);
        let harmless = ["oak.png", "art/wood/oak.png", "../../oak.png", "..art/oak.png", "x:oak"];
        assert_eq!(harmless.map(without_outside_folders), harmless);
    }
}
