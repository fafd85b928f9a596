//! Errors and warnings in the manner of rustc: where, the offending text, the cause and a near miss.

mod sources;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

pub(crate) use sources::{Sources, Span, Spanned};
pub(crate) use underfoot_format::spelling::{did_you_mean, near_miss};

/// How many diagnostics an [`Error`] prints before it only counts the rest.
pub(crate) const MAX_SHOWN: usize = 100;

/// Whether a [`Diagnostic`] stops the bake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The input is usable, but probably not what was meant.
    Warning,
    /// No pack can be made.
    Error,
}

/// One error or warning. It displays as several lines of plain text, with the offending line where there is one.
#[derive(Clone)]
pub struct Diagnostic(Box<Content>);

#[derive(Clone)]
struct Content {
    severity: Severity,
    message: String,
    file: Option<PathBuf>,
    primary: Option<Excerpt>,
    secondary: Vec<Excerpt>,
    help: Vec<String>,
}

/// A marked piece of a line. The text is shared, so a diagnostic costs the same however long its line is.
#[derive(Clone)]
struct Excerpt {
    file: PathBuf,
    text: Arc<str>,
    /// The line's number, from 1.
    line: u64,
    /// The line's bytes in `text`.
    whole: Range<usize>,
    /// The marked bytes, counted from the line's start.
    marked: Range<usize>,
    label: Option<String>,
}

impl Excerpt {
    /// Rendering takes time in proportion to the text, and a generated file may be one line. So only what is near the
    /// mark is given, and then without a column, which would be counted from the cut.
    fn add_to<'a>(&'a self, group: Group<'a>, kind: AnnotationKind) -> Group<'a> {
        const NEAR: usize = 1024;
        let line = &self.text[self.whole.clone()];
        let path = self.file.display().to_string();
        let boundary = |at: usize| (0..=at.min(line.len())).rfind(|&at| line.is_char_boundary(at)).unwrap_or(0);
        let start = boundary(self.marked.start.saturating_sub(NEAR));
        let end = boundary(self.marked.start + NEAR);
        let marked = self.marked.start - start..self.marked.end.min(end).max(self.marked.start) - start;
        let annotation = kind.span(marked).label(self.label.as_deref());
        let snippet = Snippet::source(&line[start..end]).line_start(self.line as usize).annotation(annotation);
        match start {
            0 => group.element(snippet.path(path)),
            _ => group.element(Origin::path(path).line(self.line as usize)).element(snippet),
        }
    }
}

impl Diagnostic {
    fn new(severity: Severity, message: String) -> Self {
        Self(Box::new(Content { severity, message, file: None, primary: None, secondary: vec![], help: vec![] }))
    }

    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    /// Points at text in a configuration file.
    pub(crate) fn at(self, sources: &Sources, span: Span) -> Self {
        self.with_excerpt(sources.excerpt(span))
    }

    /// Points at a whole file.
    pub(crate) fn in_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.file = Some(file.into());
        self
    }

    /// Points at the bytes `marked` of `text`, which is line `line` of a file that is not kept in memory.
    pub(crate) fn on_line(self, file: &Path, line: u64, text: &str, marked: Range<usize>) -> Self {
        let whole = 0..text.len();
        self.with_excerpt(Excerpt { file: file.into(), text: text.into(), line, whole, marked, label: None })
    }

    fn with_excerpt(mut self, excerpt: Excerpt) -> Self {
        self.0.file = Some(excerpt.file.clone());
        self.0.primary = Some(excerpt);
        self
    }

    /// Shows a second place that has a part in the problem.
    pub(crate) fn also(mut self, sources: &Sources, span: Span, label: impl Into<String>) -> Self {
        self.0.secondary.push(Excerpt { label: Some(label.into()), ..sources.excerpt(span) });
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
        self
    }

    /// Adds "did you mean" if one of `known` looks like what `written` was meant to be. Linear in `known`.
    pub(crate) fn suggest<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match near_miss(written, known) {
            Some(name) => self.help(did_you_mean(written, name)),
            None => self,
        }
    }

    /// The same diagnostic as an error, for a bake that denies warnings.
    pub(crate) fn denied(mut self) -> Self {
        self.0.severity = Severity::Error;
        self
    }

    pub(crate) fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The cause, in one line and without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file that it is about.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line of [`file`](Self::file) that it is about, from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.primary.as_ref().map(|excerpt| excerpt.line)
    }

    /// What `Display` writes, with ANSI colours for a terminal.
    pub fn colored(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let Content { severity, message, file, primary, secondary, help } = &*self.0;
        let level = match severity {
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let mut group = Group::with_title(level.primary_title(message));
        if let Some(excerpt) = primary {
            group = excerpt.add_to(group, AnnotationKind::Primary);
        } else if let Some(file) = file {
            group = group.element(Origin::path(file.display().to_string()));
        }
        group = secondary.iter().fold(group, |group, excerpt| excerpt.add_to(group, AnnotationKind::Context));
        // The renderer passes messages through as they are, and a name may hold a terminal's escape codes.
        group = group.elements(help.iter().map(|help| Level::HELP.message(help.replace(char::is_control, "\u{fffd}"))));
        // It shows the ASCII controls of titles and excerpts as pictures, but not the 8-bit ones.
        renderer.render(&[group]).replace(|c| ('\u{80}'..='\u{9f}').contains(&c), "\u{fffd}")
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

/// A failed run: all of its errors, and the warnings found beside them.
///
/// `Debug` prints the same text as `Display`, so `unwrap` and `?` in a build script give a readable report.
#[derive(Clone)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
    dependencies: Vec<PathBuf>,
}

impl Error {
    pub(crate) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, dependencies: Vec::new() }
    }

    pub(crate) fn depending_on(self, dependencies: Vec<PathBuf>) -> Self {
        Self { dependencies, ..self }
    }

    /// Every file that the run read or looked for. A change to any of them may mend it.
    pub fn dependencies(&self) -> &[PathBuf] {
        &self.dependencies
    }

    /// Every error and warning of the run.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// What `Display` writes, with ANSI colours for a terminal.
    pub fn colored(&self) -> String {
        self.render(&Renderer::styled())
    }

    /// Warnings come first, so that the errors end up next to the prompt, and only fill the room that errors leave.
    fn render(&self, renderer: &Renderer) -> String {
        let (mut errors, mut shown): (Vec<_>, Vec<_>) = self.diagnostics.iter().partition(|d| d.is_error());
        errors.truncate(MAX_SHOWN);
        shown.truncate(MAX_SHOWN - errors.len());
        shown.extend(errors);
        let mut parts: Vec<String> = shown.iter().map(|diagnostic| diagnostic.render(renderer)).collect();
        if shown.len() < self.diagnostics.len() {
            parts.push(format!("and {} more", self.diagnostics.len() - shown.len()));
        }
        parts.join("\n\n")
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
