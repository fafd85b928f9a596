//! The manual: its commands run as shown, its links lead somewhere, and it stays short.

#[cfg(unix)]
mod commands;
mod links;
mod readme;
mod reference;

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::sandbox::{ROOT, Sandbox};

/// A fenced block of code.
struct Block {
    language: String,
    text: String,
}

/// The blocks of a page, whose path is from the project's root.
fn blocks(page: &str) -> Vec<Block> {
    let page = fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
    let mut events = Parser::new(&page);
    let mut blocks = Vec::new();
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event {
            let mut text = String::new();
            while let Some(Event::Text(part)) = events.next() {
                text += &part;
            }
            blocks.push(Block { language: language.into_string(), text });
        }
    }
    blocks
}

/// The files under one of the project's folders, by their paths from its root, without what builds and tools leave there.
fn files(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let is_hidden = name.starts_with('.') && name != ".ci";
        if is_hidden || ["target", "node_modules"].contains(&name.as_str()) {
            continue;
        }
        if entry.file_type().unwrap().is_dir() {
            found.extend(files(&folder.join(name)));
        } else {
            found.push(folder.join(name));
        }
    }
    found
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

/// The pages of `docs`.
fn pages() -> Vec<PathBuf> {
    files(Path::new("docs")).into_iter().filter(|path| is_markdown(path)).collect()
}

/// A sandbox with a copy of the fixtures, where a checkout has them.
fn checkout() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in files(Path::new("fixtures")) {
        sandbox.write(file.to_str().unwrap(), fs::read(Path::new(ROOT).join(&file)).unwrap());
    }
    sandbox
}

#[test]
fn the_manual_stays_short() {
    const MOST_PAGES: usize = 22;
    const MOST_WORDS: usize = 26_700;

    let pages = pages();
    let words_in = |page| fs::read_to_string(Path::new(ROOT).join(page)).unwrap().split_whitespace().count();
    let words: usize = pages.iter().map(words_in).sum();
    assert!(pages.len() <= MOST_PAGES, "{} pages", pages.len());
    assert!(words <= MOST_WORDS, "{words} words");
}
