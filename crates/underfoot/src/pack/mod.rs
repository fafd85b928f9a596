//! A pack: the immutable bytes that a bake wrote.

mod bytes;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use underfoot_format::container::{ALIGN, Container, Replacement, VERSION};
use underfoot_format::convert;
use underfoot_format::rules::Rules;
use underfoot_format::tables::{self, Tables};

use self::bytes::Bytes;
pub use self::bytes::{LentBytes, Paging};
use crate::Error;

/// How much of a pack is held to its checksums as it is opened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Check {
    /// Every byte.
    Everything,
    /// No large table, unless the pack has to be converted.
    HeaderAndRules,
}

/// What a pack's tables borrow from.
struct Storage {
    bytes: Bytes,
    /// The converted sections of a pack of an older format version.
    replacements: Vec<Replacement>,
}

#[derive(Default)]
struct Contents<'a> {
    /// `None` only in the empty pack.
    container: Option<Container<'a>>,
    tables: Tables<'a>,
    rules: Rules,
    path: Option<PathBuf>,
}

self_cell::self_cell! {
    struct Opened {
        owner: Storage,
        #[covariant]
        dependent: Contents,
    }
}

/// A baked level. Clones share its bytes.
///
/// Opening checks every byte against the pack's checksums, and no later change to the file reaches it. The one exception is
/// [`Pack::map`].
#[derive(Clone)]
pub struct Pack(Arc<Opened>);

impl Pack {
    /// Opens a file and checks it, in the quickest way by which no later change to the file can reach the pack. On every
    /// system so far, that is to [read](Pack::read) it.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is not a whole and sound pack that this release reads. [`Error::kind`] tells which.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read(path)
    }

    /// Reads a file into memory, checks it and closes it, so that the file is free to change. It is for hot reloading.
    ///
    /// On Linux that memory is in huge pages where the kernel has them.
    ///
    /// # Errors
    ///
    /// As [`Pack::open`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        read_pack(path.as_ref(), Paging::HugePages)
    }

    /// Maps a file into memory and reads no large table, so that its time does not grow with the level. It is for shipped
    /// games, whose files an installer has checked. Without the `mmap` feature it reads the file. A pack of version 1
    /// is checked and converted whole, so bake that again.
    ///
    /// Damage in a large table can give a wrong surface, but never a crash or a hang; [`Pack::verify`] finds it.
    ///
    /// # Safety
    ///
    /// Nothing may write to the file or shorten it while the pack lives. Replacing it, as a bake does, is safe.
    ///
    /// # Errors
    ///
    /// As [`Pack::open`].
    #[allow(unsafe_code)]
    pub unsafe fn map(path: impl AsRef<Path>) -> Result<Self, Error> {
        // SAFETY: the caller's promise.
        Self::from_file(path.as_ref(), |file| unsafe { Bytes::map(file) }, Check::HeaderAndRules)
    }

    /// Copies bytes, of any alignment, such as those from an engine's archive.
    ///
    /// # Errors
    ///
    /// If the bytes are not a whole pack that this release reads. [`Error::kind`] tells which.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        copy_pack(bytes, Paging::HugePages)
    }

    /// Reads bytes in place if they are aligned to 64, and else copies them.
    ///
    /// ```
    /// let pack = underfoot::Pack::from_static(include_bytes!(concat!(
    ///     env!("CARGO_MANIFEST_DIR"),
    ///     "/tests/golden/v1/level.ufp"
    /// )))?;
    /// assert!(pack.has_geometry());
    /// # Ok::<(), underfoot::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Pack::from_bytes`].
    pub fn from_static(bytes: &'static [u8]) -> Result<Self, Error> {
        if !bytes.as_ptr().addr().is_multiple_of(ALIGN) {
            return Self::from_bytes(bytes);
        }
        Self::new(Ok(Bytes::Static(bytes)), None, Check::Everything)
    }

    fn from_file(path: &Path, load: impl FnOnce(File) -> io::Result<Bytes>, check: Check) -> Result<Self, Error> {
        Self::new(File::open(path).and_then(load), Some(path.into()), check).map_err(|error| error.in_file(path))
    }

    fn new(bytes: io::Result<Bytes>, path: Option<PathBuf>, check: Check) -> Result<Self, Error> {
        let bytes = bytes.map_err(|error| Error::io(&error))?;
        let stored = Container::open(bytes.as_slice()).map_err(Error::fault)?;
        // Converting an older pack reads its large tables in any case.
        if check == Check::Everything || stored.version() < VERSION {
            stored.verify(|_| true).map_err(Error::fault)?;
        }
        let replacements = convert::replacements(&stored).map_err(Error::fault)?;
        let opened = Opened::try_new(Storage { bytes, replacements }, |storage| {
            let container = Container::open(storage.bytes.as_slice())?.with_replacements(&storage.replacements);
            let (tables, rules) = (Tables::read(&container)?, tables::read_rules(&container)?);
            Ok(Contents { container: Some(container), tables, rules, path })
        });
        Ok(Self(Arc::new(opened.map_err(Error::fault)?)))
    }

    /// A pack with no tables, for what is added at run time to live in.
    pub(crate) fn empty() -> Self {
        let storage = Storage { bytes: Bytes::Static(&[]), replacements: Vec::new() };
        Self(Arc::new(Opened::new(storage, |_| Contents::default())))
    }

    /// Checks every section against its checksum, which every way of opening but [`Pack::map`] has done already.
    ///
    /// # Errors
    ///
    /// If a section is damaged.
    pub fn verify(&self) -> Result<(), Error> {
        let contents = self.0.borrow_dependent();
        let checked = contents.container.map_or(Ok(()), |container| container.verify(|_| true));
        checked.map_err(|fault| contents.path.iter().fold(Error::fault(fault), |error, path| error.in_file(path)))
    }

    /// The pack's bytes, as in its file.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.borrow_owner().bytes.as_slice()
    }

    /// The version of the format that it was written in.
    pub fn format_version(&self) -> u32 {
        self.container().map_or(0, Container::version)
    }

    /// Whether it was baked with geometry, without which a hit that needs a search is invalid.
    pub fn has_geometry(&self) -> bool {
        self.rules().settings.geometry
    }

    /// A round point near the middle of the level. Positions are most precise in a world that has it as its
    /// [origin](crate::World::set_origin).
    pub fn origin(&self) -> [f64; 3] {
        self.container().map_or([0.0; 3], Container::origin)
    }

    pub(crate) fn container(&self) -> Option<&Container<'_>> {
        self.0.borrow_dependent().container.as_ref()
    }

    #[inline(always)]
    pub(crate) fn tables(&self) -> &Tables<'_> {
        &self.0.borrow_dependent().tables
    }

    #[inline(always)]
    pub(crate) fn rules(&self) -> &Rules {
        &self.0.borrow_dependent().rules
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.container().map_or(0, Container::fingerprint)
    }
}

/// [`Pack::open`], with a choice of memory.
pub fn read_pack(path: &Path, paging: Paging) -> Result<Pack, Error> {
    Pack::from_file(path, |file| Bytes::read(file, paging), Check::Everything)
}

/// [`Pack::from_bytes`], with a choice of memory.
pub fn copy_pack(bytes: &[u8], paging: Paging) -> Result<Pack, Error> {
    Pack::new(Bytes::copy(bytes, paging), None, Check::Everything)
}

/// A pack that is read where it lies. Bytes that are not aligned are an error, and never a copy.
pub fn pack_in_place(bytes: LentBytes, check: Check) -> Result<Pack, Error> {
    let bytes = Bytes::Lent(bytes);
    let excess = bytes.as_slice().as_ptr().addr() % ALIGN;
    if excess != 0 && !bytes.as_slice().is_empty() {
        return Err(Error::invalid(format!(
            "a pack in place must be aligned to {ALIGN} bytes, and this is {excess} past"
        )));
    }
    Pack::new(Ok(bytes), None, check)
}

impl fmt::Debug for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pack")
            .field("bytes", &self.as_bytes().len())
            .field("colliders", &self.tables().colliders.len())
            .finish_non_exhaustive()
    }
}
