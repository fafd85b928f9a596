//! Glob patterns for materials, textures and nodes: `*` and `?`, without regard to letter case, or to whether
//! an accent is part of its letter or follows it, as macOS may save it.

mod globs;

use rustc_hash::FxHashMap;

use self::globs::{Glob, Globs};
use crate::accents;
use crate::sorting::sort_by_key;

/// How well a pattern matches. The lesser rank is the better match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    wildcards: bool,
    drops_suffix: bool,
    bare_name: bool,
}

/// A name to match, in every form that a pattern may have it.
pub struct Subject {
    /// Each form, and whether it drops Blender's suffix.
    names: Vec<(Vec<char>, bool)>,
    paths: Vec<(Vec<char>, bool)>,
}

impl Subject {
    /// A material's or a node's name.
    pub fn name(name: &str) -> Self {
        let forms = [Some((name, false)), without_suffix(name).map(|name| (name, true))];
        Self {
            names: forms.into_iter().flatten().map(|(name, drops)| (fold(name), drops)).collect(),
            paths: Vec::new(),
        }
    }

    /// A collider's name, of which Blender's suffix is a part like any other.
    pub fn whole_name(name: &str) -> Self {
        Self { names: vec![(fold(name), false)], paths: Vec::new() }
    }

    /// A texture: an embedded image's name, or a path as [`join`] gives it.
    pub fn texture(name: &str, embedded: bool) -> Self {
        let file = if embedded { name } else { name.rsplit('/').next().unwrap_or(name) };
        let mut forms = vec![(file.to_owned(), false)];
        if let Some((stem, extension)) = split_extension(file) {
            forms.push((stem.to_owned(), false));
            forms.extend(
                without_suffix(stem).into_iter().flat_map(|s| [(s.into(), true), (format!("{s}.{extension}"), true)]),
            );
        }
        if let Some(whole) = without_suffix(file) {
            forms.push((whole.to_owned(), true));
            forms.extend(split_extension(whole).map(|(stem, _)| (stem.to_owned(), true)));
        }
        let folder = if file.len() == name.len() { "./" } else { &name[..name.len() - file.len()] };
        let within =
            |folder: &str| forms.iter().map(|(form, drops)| (fold(&format!("{folder}{form}")), *drops)).collect();
        Self { names: within(""), paths: if embedded { Vec::new() } else { within(folder) } }
    }
}

fn fold(text: &str) -> Vec<char> {
    if text.is_ascii() {
        return text.chars().map(|c| c.to_ascii_lowercase()).collect();
    }
    // A composed character stays one, for `?`. Going by way of upper case joins the forms of a letter that has several.
    let single =
        |c: char, mut mapped: std::char::ToUppercase| if mapped.len() == 1 { mapped.next().unwrap_or(c) } else { c };
    accents::composed(text)
        .into_iter()
        .map(|c| single(c, c.to_uppercase()).to_lowercase().next().unwrap_or(c))
        .collect()
}

/// A name less the suffix that Blender gives to copies, if it has one.
pub fn without_suffix(name: &str) -> Option<&str> {
    let (stem, digits) = name.rsplit_once('.')?;
    (digits.len() >= 3 && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(stem)
}

fn split_extension(file: &str) -> Option<(&str, &str)> {
    file.rsplit_once('.').filter(|(stem, end)| !stem.is_empty() && !end.bytes().all(|byte| byte.is_ascii_digit()))
}

/// All of a path but its last name.
pub fn folder(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// Whether a path starts at a root or a drive, on any system.
pub fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [_, b':', ..])
}

/// `path` as seen from where `folder` is seen from: with `/`, and with `.` and `..` worked out without asking the disk.
pub fn join(folder: &str, path: &str) -> String {
    let folder = if is_absolute(path) { "" } else { folder };
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split(['/', '\\']).chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let rooted = (if folder.is_empty() { path } else { folder }).starts_with(['/', '\\']);
    format!("{}{}", if rooted { "/" } else { "" }, parts.join("/"))
}

/// A texture pattern written in a file in `folder`, as seen from where `folder` is seen from. A bare name stays as it is.
pub fn rebase(folder: &str, pattern: &str) -> String {
    if !pattern.contains(['/', '\\']) {
        return pattern.to_owned();
    }
    // A path keeps a `/` even where it has no folder left, so that it is still known for one.
    let path = join(folder, pattern);
    if path.contains('/') { path } else { format!("./{path}") }
}

/// A list of patterns, matched all at once.
#[derive(Default)]
pub struct Patterns {
    /// Bare names, then paths.
    literals: [FxHashMap<Vec<char>, Vec<usize>>; 2],
    /// Likewise.
    globs: [Globs; 2],
}

impl Patterns {
    /// Patterns for materials or nodes, where `/` is a plain character.
    pub fn of_names<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(patterns, false)
    }

    /// Patterns for textures, each as [`rebase`] gives it.
    pub fn of_textures<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(patterns, true)
    }

    fn new<'a>(patterns: impl IntoIterator<Item = &'a str>, paths: bool) -> Self {
        let mut this = Self::default();
        let mut globs = [Vec::new(), Vec::new()];
        for (index, pattern) in patterns.into_iter().enumerate() {
            let chars = fold(pattern);
            let is_path = paths && pattern.contains('/');
            if pattern.contains(['*', '?']) {
                globs[usize::from(is_path)].push(Glob { index, chars });
            } else {
                this.literals[usize::from(is_path)].entry(chars).or_default().push(index);
            }
        }
        Self { globs: globs.map(Globs::new), ..this }
    }

    /// Each pattern that matches, as its rank and its position in the list, best first.
    pub fn matches(&self, subject: &Subject) -> Vec<(Rank, usize)> {
        let mut found = Vec::new();
        for (is_path, forms) in [(false, &subject.names), (true, &subject.paths)] {
            for (form, drops_suffix) in forms {
                let rank = |wildcards| Rank { wildcards, drops_suffix: *drops_suffix, bare_name: !is_path };
                let literals = self.literals[usize::from(is_path)].get(form).into_iter().flatten();
                found.extend(literals.map(|&index| (rank(false), index)));
                found.extend(self.globs[usize::from(is_path)].matching(form).map(|index| (rank(true), index)));
            }
        }
        sort_by_key(&mut found, |&(rank, index)| (index, rank));
        found.dedup_by_key(|&mut (_, index)| index);
        sort_by_key(&mut found, |&found| found);
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(patterns: &Patterns, subject: &Subject) -> Vec<usize> {
        patterns.matches(subject).into_iter().map(|found| found.1).collect()
    }

    #[test]
    fn a_joined_path_has_forward_slashes_and_no_detours() {
        assert_eq!(join("lib/", "..\\art\\.\\a.png"), "art/a.png");
        assert_eq!(join("../", "../a.png"), "../../a.png");
        assert_eq!([join("lib/", "/art/a.png"), join("lib/", "C:\\a.png")], ["/art/a.png", "C:/a.png"]);
    }

    #[test]
    fn plain_beats_wild_then_whole_beats_suffix_then_first_wins() {
        let patterns = Patterns::of_names(["*ate", "cr*", "crate", "CRATE.002", "c?ate.00?", "crat"]);
        assert_eq!(order(&patterns, &Subject::name("Crate.002")), [3, 2, 1, 4, 0]);
        assert_eq!(order(&patterns, &Subject::name("Crate.02")), [1]);
    }

    #[test]
    fn brackets_are_plain_and_any_alphabet_folds() {
        let patterns = Patterns::of_names(["tile [wet]", "PAVÉ?", "ΔΡΌΜΟΣ", "a/b"]);
        let found =
            ["Tile [WET]", "tile w", "pavés", "δρόμος", "A/B"].map(|name| order(&patterns, &Subject::name(name)));
        assert_eq!(found, [vec![0], vec![], vec![1], vec![2], vec![3]]);
    }

    #[test]
    fn an_accent_matches_whether_it_is_part_of_its_letter_or_follows_it() {
        let patterns = Patterns::of_names(["pav\u{e9}", "PAVE\u{301}*", "pav?", "pave", "pave?", "\u{d759}"]);
        for name in ["Pav\u{e9}", "Pave\u{301}"] {
            assert_eq!(order(&patterns, &Subject::name(name)), [0, 1, 2]);
        }
        assert_eq!(order(&patterns, &Subject::name("\u{1112}\u{1173}\u{11b0}")), [5]);
        let texture = Subject::texture("e\u{301}te\u{301}/pave\u{301}.png", false);
        assert_eq!(order(&Patterns::of_textures(["\u{e9}t\u{e9}/pav\u{e9}"]), &texture), [0]);
    }

    #[test]
    fn textures_match_by_path_name_or_stem() {
        let written = ["albedo", "albedo.png", "..\\art\\rock\\albedo.png", "../albedo.png", "../art/*"];
        let rebased = written.map(|pattern| rebase("library", pattern));
        let patterns = Patterns::of_textures(rebased.iter().map(String::as_str));
        let file = |path| order(&patterns, &Subject::texture(&join("scenes", path), false));
        assert_eq!(file("../art/rock/Albedo.PNG"), [2, 0, 1, 4]);
        assert_eq!(file("../albedo.png"), [3, 0, 1]);
        assert_eq!(file("C:\\art\\albedo.001.png"), [0, 1]);
        assert_eq!(order(&patterns, &Subject::texture("albedo.png.001", true)), [0, 1]);
    }
}
