//! Every link in the project's Markdown, and every page that its source names, leads somewhere.

use std::fs;
use std::path::Path;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{files, is_markdown, pages};
use crate::sandbox::ROOT;

/// Where a page's relative links and pictures lead.
fn links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
    let destinations = Parser::new_ext(&text, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    destinations.filter(|destination| !destination.contains("://")).collect()
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let mut anchors = Vec::new();
    let mut heading = String::new();
    for event in Parser::new(&text) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(words) | Event::Code(words) => heading += &words,
            Event::End(TagEnd::Heading(_)) => {
                heading.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
                anchors.push(heading.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

/// Whether a link on a page leads to a file, and to a heading of it if it names one.
fn resolves(page: &Path, link: &str) -> bool {
    let page = Path::new(ROOT).join(page);
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page } else { page.parent().unwrap().join(file) };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|found| found == anchor))
}

/// The paths of the manual's pages in some text, from the project's root and with their anchors.
fn pages_named_in(text: &str) -> Vec<&str> {
    let is_in_a_path = |letter: char| letter.is_alphanumeric() || "/.:#-_".contains(letter);
    let paths = text.split(|letter| !is_in_a_path(letter)).filter(|word| word.contains(".md") && !word.contains("://"));
    paths.filter_map(|path| Some(path[path.find("docs/")?..].trim_end_matches(['.', ':']))).collect()
}

#[test]
fn a_link_to_a_missing_page_or_heading_does_not_resolve() {
    let readme = Path::new("README.md");
    assert!(resolves(readme, "docs/answers.md#volumes-and-overlays"));
    assert!(!resolves(readme, "#no-such-heading"));
    assert!(!resolves(readme, "nowhere.md"));
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for page in files(Path::new("")).iter().filter(|file| is_markdown(file)) {
        for link in links(page).iter().filter(|link| !resolves(page, link)) {
            broken.push(format!("{}: {link}", page.display()));
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_page_that_a_comment_a_message_or_a_script_names_exists() {
    let mut named = Vec::new();
    for file in files(Path::new("")) {
        let Ok(text) = fs::read_to_string(Path::new(ROOT).join(&file)) else { continue };
        named.extend(pages_named_in(&text).into_iter().map(|page| (file.clone(), page.to_owned())));
    }
    assert!(named.iter().any(|(file, _)| !is_markdown(file)));
    named.retain(|(_, page)| !resolves(Path::new("README.md"), page));
    assert!(named.is_empty(), "{named:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let listed = links(Path::new("README.md"));
    for page in pages() {
        assert!(listed.iter().any(|link| Path::new(link) == page), "{}", page.display());
    }
}
