//! The one spelling of each texture's path, and of each pattern for one: from the top file's folder.

use std::path::{Component, Path};

use underfoot_format::pattern;

use crate::diagnostics::{Sources, Span};

pub(super) struct Paths<'a> {
    sources: &'a Sources,
    /// The names of the folders that lead to the top file.
    above: Vec<String>,
}

impl<'a> Paths<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let folder = Path::new(".").join(sources.files()[0].folder()).canonicalize().unwrap_or_default();
        let names = folder.components().filter(|part| matches!(part, Component::Normal(_)));
        Self { sources, above: names.map(|part| part.as_os_str().to_string_lossy().into_owned()).collect() }
    }

    /// The folder of the configuration file that holds `span`.
    pub fn folder_of(&self, span: Span) -> &'a str {
        pattern::folder(&self.sources.file(span).relative)
    }

    /// A path that starts from `folder`.
    pub fn join(&self, folder: &str, path: &str) -> String {
        self.shorten(&pattern::join(folder, path))
    }

    /// A texture pattern that is written at `span`.
    pub fn pattern(&self, span: Span, written: &str) -> String {
        let rebased = pattern::rebase(self.folder_of(span), written);
        if rebased.starts_with("../") { pattern::rebase("", &format!("./{}", self.shorten(&rebased))) } else { rebased }
    }

    /// Drops the steps of a path that leave the top file's folder only to come back, as a library's paths do when it is
    /// kept above the level.
    fn shorten(&self, path: &str) -> String {
        let parts: Vec<&str> = path.split('/').collect();
        let ups = parts.iter().take_while(|&&part| part == "..").count();
        let left = self.above.len().checked_sub(ups).map_or(&[][..], |start| &self.above[start..]);
        let folders = &parts[ups..parts.len().saturating_sub(1).max(ups)];
        let back = left.iter().zip(folders).take_while(|(left, entered)| left == *entered).count();
        [&parts[..ups - back], &parts[ups + back..]].concat().join("/")
    }
}
