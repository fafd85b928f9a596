//! The file: a header, a table of sections, then the sections, each padded to 64 bytes.

use std::fmt;
use std::io::{self, Write};

use bytemuck::{Pod, Zeroable};
use rkyv::util::AlignedVec;
use xxhash_rust::xxh3::Xxh3;

/// The first bytes of every pack. The high bit and the line ends catch transfers that treat it as text.
pub const MAGIC: [u8; 8] = *b"\x89UFP\r\n\x1a\n";
/// The newest format version that this build reads, and the one that it writes.
pub const VERSION: u32 = 2;
/// The alignment of every section, and of the bytes that a pack is read from.
pub const ALIGN: usize = 64;
/// A section flag: a reader that does not know the section may skip it.
const SKIPPABLE: u32 = 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    sections: u32,
    length: u64,
    origin: [f64; 3],
    reserved: u64,
    /// Of the header before this field and of the padded section table.
    checksum: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    id: [u8; 4],
    flags: u32,
    offset: u64,
    length: u64,
    /// Of the section and its padding.
    checksum: u64,
}

const HEADER: usize = size_of::<Header>();
const _: () = assert!(HEADER == 64 && size_of::<Entry>() == 32);

/// Why some bytes cannot be read as a pack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// They do not start as a pack does.
    NotAPack,
    /// They are the text that Git LFS leaves in place of a file that was not fetched.
    LfsPointer,
    /// They end early.
    Truncated {
        /// The length that the header gives, if the header is whole.
        expected: Option<u64>,
        /// The length found.
        found: u64,
    },
    /// A later release wrote them, in this format version.
    NewerVersion(u32),
    /// A later release wrote them, with this section that cannot be skipped.
    NewerSection(String),
    /// They contradict themselves.
    Damaged(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UPGRADE: &str = "upgrade underfoot, or bake the pack again with this release";
        match self {
            Self::NotAPack => write!(f, "not an underfoot pack (`underfoot bake` makes one from a configuration)"),
            Self::LfsPointer => write!(f, "a Git LFS pointer, not the pack itself; run `git lfs pull`"),
            Self::Truncated { expected: Some(expected), found } => {
                write!(f, "the pack is truncated: it has {found} of its {expected} bytes")
            }
            Self::Truncated { expected: None, found } => {
                write!(f, "the pack is truncated: it ends after {found} bytes, inside its header")
            }
            Self::NewerVersion(found) => {
                write!(f, "the pack has format version {found}, newer than this release's {VERSION}; {UPGRADE}")
            }
            Self::NewerSection(id) => write!(f, "the pack needs section `{id}` of a newer release; {UPGRADE}"),
            Self::Damaged(what) => write!(f, "the pack is damaged: {what}"),
        }
    }
}

impl std::error::Error for Fault {}

fn padding(length: usize) -> &'static [u8] {
    &[0; ALIGN][..length.next_multiple_of(ALIGN) - length]
}

fn checksum(parts: &[&[u8]]) -> u64 {
    let mut hasher = Xxh3::new();
    parts.iter().for_each(|part| hasher.update(part));
    hasher.digest()
}

fn label(id: [u8; 4]) -> String {
    id.escape_ascii().to_string()
}

/// The length of the file that [`write()`] makes of these sections.
pub fn length(sections: &[([u8; 4], &[u8])]) -> usize {
    let lengths = sections.iter().map(|(_, bytes)| bytes.len()).chain([sections.len() * size_of::<Entry>()]);
    HEADER + lengths.map(|length| length.next_multiple_of(ALIGN)).sum::<usize>()
}

/// Writes a whole file.
pub fn write(origin: [f64; 3], sections: &[([u8; 4], &[u8])], out: &mut dyn Write) -> io::Result<()> {
    let mut offset = (HEADER + sections.len() * size_of::<Entry>()).next_multiple_of(ALIGN);
    let mut entries = Vec::new();
    for &(id, bytes) in sections {
        let checksum = checksum(&[bytes, padding(bytes.len())]);
        entries.push(Entry { id, flags: 0, offset: offset as u64, length: bytes.len() as u64, checksum });
        offset += bytes.len().next_multiple_of(ALIGN);
    }
    let table: &[u8] = bytemuck::cast_slice(&entries);
    let count = entries.len() as u32;
    let length = offset as u64;
    let mut header = Header { magic: MAGIC, version: VERSION, sections: count, length, origin, ..Header::zeroed() };
    header.checksum = checksum(&[&bytemuck::bytes_of(&header)[..HEADER - 8], table, padding(table.len())]);
    for bytes in [bytemuck::bytes_of(&header), table].into_iter().chain(sections.iter().map(|section| section.1)) {
        out.write_all(bytes)?;
        out.write_all(padding(bytes.len()))?;
    }
    Ok(())
}

/// A section in memory that is read in place of the file's, or beside the file's sections.
pub struct Replacement {
    id: [u8; 4],
    bytes: AlignedVec<ALIGN>,
}

impl Replacement {
    /// Copies `entries` to the alignment that a section has in a file.
    pub fn new<T: Pod>(id: [u8; 4], entries: &[T]) -> Self {
        let mut bytes = AlignedVec::with_capacity(size_of_val(entries));
        bytes.extend_from_slice(bytemuck::cast_slice(entries));
        Self { id, bytes }
    }
}

/// A file whose header and section table have been checked.
#[derive(Clone, Copy)]
pub struct Container<'a> {
    bytes: &'a [u8],
    header: Header,
    entries: &'a [Entry],
    replacements: &'a [Replacement],
}

impl<'a> Container<'a> {
    /// Checks the header and the section table of `bytes`, which are aligned to [`ALIGN`]. Reads no section.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Fault> {
        let found = bytes.len() as u64;
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(Fault::LfsPointer);
        }
        if bytes.is_empty() || !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return Err(Fault::NotAPack);
        }
        let head = bytes.get(..HEADER).ok_or(Fault::Truncated { expected: None, found })?;
        let header: Header = bytemuck::pod_read_unaligned(head);
        if header.version > VERSION {
            return Err(Fault::NewerVersion(header.version));
        }
        if found < header.length {
            return Err(Fault::Truncated { expected: Some(header.length), found });
        }
        let damaged = || Fault::Damaged("its header does not match its checksum".into());
        let table_length = u64::from(header.sections) * size_of::<Entry>() as u64;
        let table = padded(bytes, HEADER as u64, table_length).ok_or_else(damaged)?;
        if checksum(&[&head[..HEADER - 8], table]) != header.checksum {
            return Err(damaged());
        }
        if found > header.length {
            return Err(Fault::Damaged(format!("{} bytes follow its end", found - header.length)));
        }
        let entries: &[Entry] = bytemuck::try_cast_slice(&table[..table_length as usize]).map_err(|_| damaged())?;
        match entries.iter().find(|entry| padded(bytes, entry.offset, entry.length).is_none()) {
            Some(entry) => Err(Fault::Damaged(format!("section `{}` lies outside the file", label(entry.id)))),
            None => Ok(Self { bytes, header, entries, replacements: &[] }),
        }
    }

    /// The file with some sections replaced. Its version, fingerprint and checksums stay those of the file.
    pub fn with_replacements(self, replacements: &'a [Replacement]) -> Self {
        Self { replacements, ..self }
    }

    /// The point that the pack's single-precision world positions are relative to.
    pub fn origin(&self) -> [f64; 3] {
        self.header.origin
    }

    /// The format version.
    pub fn version(&self) -> u32 {
        self.header.version
    }

    /// A hash of the whole content, since it covers every section's checksum.
    pub fn fingerprint(&self) -> u64 {
        self.header.checksum
    }

    /// The bytes of a section. One that is absent is empty.
    pub fn section(&self, id: [u8; 4]) -> &'a [u8] {
        if let Some(replacement) = self.replacements.iter().find(|replacement| replacement.id == id) {
            return &replacement.bytes;
        }
        let entry = self.entries.iter().find(|entry| entry.id == id);
        entry.map_or(&[], |entry| &self.bytes[entry.offset as usize..][..entry.length as usize])
    }

    /// Refuses a section that is neither `known` nor skippable.
    pub fn require_known(&self, known: impl Fn([u8; 4]) -> bool) -> Result<(), Fault> {
        let unknown = self.entries.iter().find(|entry| entry.flags & SKIPPABLE == 0 && !known(entry.id));
        unknown.map_or(Ok(()), |entry| Err(Fault::NewerSection(label(entry.id))))
    }

    /// Checks the checksum of each section that is `chosen`.
    pub fn verify(&self, chosen: impl Fn([u8; 4]) -> bool) -> Result<(), Fault> {
        for entry in self.entries.iter().filter(|entry| chosen(entry.id)) {
            if padded(self.bytes, entry.offset, entry.length).map(|bytes| checksum(&[bytes])) != Some(entry.checksum) {
                return Err(Fault::Damaged(format!("section `{}` does not match its checksum", label(entry.id))));
            }
        }
        Ok(())
    }
}

fn padded(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    let length = usize::try_from(length.checked_next_multiple_of(ALIGN as u64)?).ok()?;
    bytes.get(usize::try_from(offset).ok()?..)?.get(..length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file() -> Vec<u8> {
        let mut bytes = Vec::new();
        let sections: [([u8; 4], &[u8]); 3] = [(*b"AAAA", b"first"), (*b"BBBB", &[7; 64]), (*b"CCCC", b"")];
        write([1.0, 2.0, 3.0], &sections, &mut bytes).unwrap();
        assert_eq!(bytes.len(), length(&sections));
        bytes
    }

    fn with<T>(bytes: &[u8], then: impl Fn(Result<Container, Fault>) -> T) -> T {
        let words: Vec<u64> = bytemuck::pod_collect_to_vec(bytes);
        then(Container::open(&bytemuck::cast_slice(&words)[..bytes.len()]))
    }

    #[test]
    fn sections_come_back_as_written() {
        with(&file(), |opened| {
            let container = opened.unwrap();
            assert_eq!((container.section(*b"AAAA"), container.origin()), (&b"first"[..], [1.0, 2.0, 3.0]));
            assert_eq!(container.verify(|_| true), Ok(()));
            assert_eq!(container.require_known(|id| id != *b"BBBB"), Err(Fault::NewerSection("BBBB".into())));
        });
    }

    #[test]
    fn every_shorter_length_is_reported_as_truncated() {
        let bytes = file();
        for length in 1..bytes.len() {
            assert!(with(&bytes[..length], |opened| matches!(opened, Err(Fault::Truncated { .. }))), "{length}");
        }
    }

    #[test]
    fn every_flipped_byte_is_caught() {
        for at in 0..file().len() {
            let mut bytes = file();
            bytes[at] ^= 0x10;
            assert!(with(&bytes, |opened| opened.and_then(|container| container.verify(|_| true)).is_err()), "{at}");
        }
    }
}
