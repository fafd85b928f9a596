//! The header that saves and deltas start with, and that shows whether they are whole.

use xxhash_rust::xxh3::xxh3_64;

use crate::stored::{Reader, Writer, damaged};
use crate::{Error, ErrorKind};

const VERSION: u32 = 1;
pub(super) const HEADER_LENGTH: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Kind {
    magic: [u8; 4],
    pub name: &'static str,
}

pub(super) const SAVE: Kind = Kind { magic: *b"UFSV", name: "save" };
pub(super) const DELTA: Kind = Kind { magic: *b"UFDL", name: "delta" };

struct Header {
    /// That of the body.
    length: u64,
    checksum: u64,
}

impl Kind {
    /// A header, and then a body that is these parts.
    pub fn seal(self, parts: &[&[u8]]) -> Vec<u8> {
        let body = parts.concat();
        let mut header = Writer::default();
        header.put(&self.magic);
        header.put(&VERSION);
        header.put(&(body.len() as u64));
        header.put(&xxh3_64(&body));
        [header.bytes(), &body].concat()
    }

    /// Whether these are the first bytes of one, which may be damaged or cut short.
    pub fn starts(self, bytes: &[u8]) -> bool {
        bytes.iter().zip(self.magic).all(|(&byte, expected)| byte == expected)
    }

    /// How long the body is that follows these first bytes.
    #[cfg(any(unix, windows))]
    pub fn body_length(self, bytes: &[u8]) -> Result<u64, Error> {
        self.header(bytes).map(|header| header.length)
    }

    /// The body, if it is whole.
    pub fn open(self, bytes: &[u8]) -> Result<&[u8], Error> {
        let header = self.header(bytes)?;
        let body = &bytes[HEADER_LENGTH..];
        if (body.len() as u64) < header.length {
            let message = format!("it ends early, with {} of the {} bytes after its header", body.len(), header.length);
            return Err(Error::new(ErrorKind::Truncated, message));
        }
        if body.len() as u64 > header.length {
            return Err(damaged("it is longer than its header says"));
        }
        if xxh3_64(body) != header.checksum {
            return Err(damaged("it does not match its checksum"));
        }
        Ok(body)
    }

    fn header(self, bytes: &[u8]) -> Result<Header, Error> {
        if !self.starts(bytes) {
            let other = [SAVE, DELTA].into_iter().find(|other| other.starts(bytes));
            let message = match other {
                Some(other) => format!("it is a {}, not a {}", other.name, self.name),
                None => format!("it is not a {} of underfoot's", self.name),
            };
            return Err(Error::new(ErrorKind::NotASave, message));
        }
        if bytes.len() < HEADER_LENGTH {
            return Err(Error::new(ErrorKind::Truncated, format!("it ends early, after {} bytes", bytes.len())));
        }
        let mut reader = Reader::new(&bytes[self.magic.len()..]);
        match reader.get::<u32>()? {
            VERSION => Ok(Header { length: reader.get()?, checksum: reader.get()? }),
            0 => Err(damaged("its version is 0")),
            newer => {
                let message =
                    format!("it is of version {newer}, and this release reads up to {VERSION}: upgrade underfoot");
                Err(Error::new(ErrorKind::NewerVersion, message))
            }
        }
    }
}
