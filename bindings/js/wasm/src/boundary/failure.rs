//! Errors, which JavaScript throws.

use std::fmt::Display;

use underfoot::{Error, ErrorKind};

use super::{Reply, Write, write_each};

pub(crate) type Outcome<T> = Result<T, Failure>;

/// It is boxed, and its makers are cold, since the reading of every argument may return one.
pub(crate) struct Failure(Box<(ErrorKind, String)>);

impl Failure {
    #[cold]
    #[inline(never)]
    fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new((kind, message.to_string())))
    }

    #[cold]
    pub fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    #[cold]
    pub fn stale(what: &str) -> Self {
        Self::new(ErrorKind::Stale, format_args!("the {what} is gone, or was never here"))
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        Self::new(error.kind(), error)
    }
}

impl Write for Failure {
    fn write(self, reply: &mut Reply) {
        let (kind, message) = *self.0;
        write_each!(reply, format!("{kind:?}").as_str(), message.as_str());
    }
}
