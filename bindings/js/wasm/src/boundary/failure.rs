//! Errors, which JavaScript throws.

use underfoot::{Error, ErrorKind};

use super::{Reply, Write, write_each};

pub(crate) type Outcome<T> = Result<T, Failure>;

pub(crate) struct Failure {
    kind: ErrorKind,
    message: String,
}

impl Failure {
    pub fn invalid(message: String) -> Self {
        Self { kind: ErrorKind::InvalidArgument, message }
    }

    pub fn stale(what: &str) -> Self {
        Self { kind: ErrorKind::Stale, message: format!("the {what} is gone, or was never here") }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { kind: error.kind(), message: error.to_string() }
    }
}

impl Write for Failure {
    fn write(self, reply: &mut Reply) {
        write_each!(reply, format!("{:?}", self.kind).as_str(), self.message.as_str());
    }
}
