//! The runtime's one error type.

use std::path::Path;
use std::{fmt, io};

use underfoot_format::container::Fault;
use underfoot_format::spelling::{did_you_mean, near_miss};

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read.
    Io,
    /// The bytes are not a pack.
    NotAPack,
    /// The pack, save or delta ends early.
    Truncated,
    /// A later release wrote the pack, save or delta.
    NewerVersion,
    /// The pack, save or delta contradicts itself or its checksums.
    Damaged,
    /// Nothing has that name.
    UnknownName,
    /// The handle or id is of something that is gone, or of another world. Or a delta is older than one that was applied.
    Stale,
    /// An argument makes no sense, such as a radius that is not finite.
    InvalidArgument,
    /// The world would pass one of its limits.
    Limit,
    /// More than one loaded pack has a collider of that name.
    Ambiguous,
    /// The bytes are not a save, or not a delta.
    NotASave,
    /// A delta does not follow from the world's packs and edits. The world needs a save from the sender.
    OutOfStep,
}

/// Why a pack could not be opened, a name found, an edit made or a save restored. Resolving hits never fails: a bad hit is an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

/// They are boxed, so that passing an error on takes little code.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    io: Option<io::ErrorKind>,
    message: String,
}

impl Error {
    /// What kind of thing went wrong. The message says the rest.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// For an [`ErrorKind::Io`], what the system said: that the file is not there, for instance.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, io: None, message: message.into() }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    #[cold]
    pub(crate) fn stale(what: &str) -> Self {
        Self::new(ErrorKind::Stale, format!("the {what} is gone, or belongs to another world"))
    }

    pub(crate) fn io(error: &io::Error) -> Self {
        Self(Box::new(Details { kind: ErrorKind::Io, io: Some(error.kind()), message: error.to_string() }))
    }

    pub(crate) fn fault(fault: Fault) -> Self {
        let kind = match fault {
            Fault::NotAPack | Fault::LfsPointer => ErrorKind::NotAPack,
            Fault::Truncated { .. } => ErrorKind::Truncated,
            Fault::NewerVersion(_) | Fault::NewerSection(_) => ErrorKind::NewerVersion,
            Fault::Damaged(_) => ErrorKind::Damaged,
        };
        Self::new(kind, fault.to_string())
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        self.about(path.display())
    }

    /// Starts the message with what it is about.
    pub(crate) fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = format!("{subject}: {self}");
        self
    }

    /// Says that no `what` is called `name`, and which of the `known` it may be a slip for.
    pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Self {
        let hint = near_miss(name, known).map(|other| format!("; {}", did_you_mean(name, other))).unwrap_or_default();
        Self::new(ErrorKind::UnknownName, format!("no {what} is named `{name}`{hint}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}
