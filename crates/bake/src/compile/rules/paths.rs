//! The one spelling of each texture's path, and of each pattern for one: from the top file's folder. A pack keeps the
//! folders of a path that leads out of that one only where the configuration itself names them.

use std::path::{Component, Path};

use rustc_hash::FxHashSet;
use underfoot_format::pattern;

use crate::config::{Config, FilePath, Pattern};
use crate::diagnostics::{Sources, Span};
use crate::outside::{is_personal, leads_outside, without_outside_folders};
use crate::scene::{TextureName, TextureSource};

pub(crate) struct TexturePaths<'a> {
    sources: &'a Sources,
    /// The names of the folders that lead to the top file.
    ancestors: Vec<String>,
    /// The absolute path of the top file's folder, with a closing `/`: as it was reached, and without links.
    roots: [String; 2],
    /// The folders that the configuration names: its scenes' and their `root`s, each with a closing `/`.
    scene_folders: FxHashSet<String>,
}

impl<'a> TexturePaths<'a> {
    pub fn new(config: &'a Config) -> Self {
        let sources = &config.sources;
        let written = Path::new(".").join(sources.files()[0].folder());
        let folder = written.canonicalize().unwrap_or_default();
        let roots = [&std::path::absolute(&written).unwrap_or_default(), &folder].map(|root| {
            let root = pattern::join("", &root.to_string_lossy());
            // A folder that cannot be found is empty, and so holds no absolute path.
            format!("{}/", if root.is_empty() { "." } else { root.trim_end_matches('/') })
        });
        let names = folder.components().filter(|part| matches!(part, Component::Normal(_)));
        let ancestors = names.map(|part| part.as_os_str().to_string_lossy().into_owned()).collect();
        let mut paths = Self { sources, ancestors, roots, scene_folders: FxHashSet::default() };
        for scene in &config.scenes {
            paths.add_folder_of(&sources.relative(scene.file.span, &scene.file));
            if let Some(root) = &scene.root {
                paths.add_folder_of(&pattern::join(&sources.relative(root.span, root), "any file"));
            }
        }
        paths
    }

    fn add_folder_of(&mut self, file: &str) {
        let file = self.shorten(file);
        if !is_personal(&file) {
            self.scene_folders.insert(pattern::folder(&file).into());
        }
    }

    /// What the pack keeps of a texture's path.
    pub fn stored<'p>(&self, path: &'p str) -> &'p str {
        let mut splits = path.match_indices('/').map(|(at, _)| path.split_at(at + 1));
        let is_by_a_scene = splits.any(|(folder, rest)| self.scene_folders.contains(folder) && !leads_outside(rest));
        if is_by_a_scene { path } else { without_outside_folders(path) }
    }

    /// A texture of a scene whose file is in `folder`.
    pub fn of_scene(&self, folder: &str, source: &TextureSource) -> TextureName {
        match source {
            TextureSource::Path(path) => self.file(folder, path),
            TextureSource::Embedded(name) => TextureName { name: name.clone(), embedded: true },
        }
    }

    /// A texture that the configuration names, for a layer or a kind of tree.
    pub fn of_configuration(&self, path: &FilePath) -> TextureName {
        self.file(self.folder_of(path.span), path)
    }

    pub fn pattern(&self, written: &Pattern) -> String {
        let rebased = pattern::rebase(self.folder_of(written.span), written);
        let shortened = self.shorten(&rebased);
        if shortened == rebased { rebased } else { pattern::rebase("", &format!("./{shortened}")) }
    }

    /// A pattern as the pack keeps it. It has the folders that were written in it, but not those of its file, if that is
    /// outside.
    pub fn stored_pattern(&self, written: &Pattern) -> String {
        let whole = self.pattern(written);
        let names_outside = |path: &str| without_outside_folders(path) != path;
        let file = &self.sources.file(written.span).relative;
        if names_outside(file) && names_outside(&whole) && !pattern::is_absolute(written) {
            return format!("*/{}", pattern::join("", written).trim_start_matches("../"));
        }
        whole
    }

    /// What the pack calls one of the configuration's files. Dots stand for folders that are left out, so that it is not
    /// taken for a namesake beside the top file.
    pub fn configuration_file(&self, relative: &str) -> String {
        let path = self.inside(relative).unwrap_or(relative);
        let kept = without_outside_folders(path);
        if kept == path { path.into() } else { format!(".../{kept}") }
    }

    /// The rest of an absolute path that leads into the top file's folder.
    fn inside<'p>(&self, path: &'p str) -> Option<&'p str> {
        self.roots.iter().find_map(|root| path.strip_prefix(root.as_str()))
    }

    fn file(&self, folder: &str, path: &str) -> TextureName {
        TextureName { name: self.shorten(&pattern::join(folder, path)), embedded: false }
    }

    /// The folder of the configuration file that holds `span`.
    fn folder_of(&self, span: Span) -> &'a str {
        pattern::folder(&self.sources.file(span).relative)
    }

    /// Drops the steps of a path that leave the top file's folder only to come back, as a library's paths do when it is
    /// kept above the level, and as absolute paths may.
    fn shorten(&self, path: &str) -> String {
        if let Some(rest) = self.inside(path) {
            return rest.into();
        }
        let parts: Vec<&str> = path.split('/').collect();
        let steps_up = parts.iter().take_while(|&&part| part == "..").count();
        let Some(first_left) = self.ancestors.len().checked_sub(steps_up) else { return path.into() };
        let folders_left = &self.ancestors[first_left..];
        let folders_entered = parts[..parts.len() - 1].iter().skip(steps_up);
        let steps_back =
            folders_left.iter().zip(folders_entered).take_while(|(left, entered)| left == *entered).count();
        [&parts[..steps_up - steps_back], &parts[steps_up + steps_back..]].concat().join("/")
    }
}
