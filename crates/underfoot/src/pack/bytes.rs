//! Where a pack's bytes live: in a memory map, on the heap at the format's alignment, or in the caller's memory.

use std::fs::File;
use std::io::{self, Read};
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use underfoot_format::container::ALIGN;

#[cfg(all(feature = "mmap", target_os = "linux"))]
const HUGE_PAGE: usize = 2 << 20;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line([u8; ALIGN]);

/// Where a copy of a pack goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paging {
    /// Straight from the kernel, for a large pack on Linux. Any other is on the heap.
    HugePages,
    /// Always from the global allocator.
    Heap,
}

/// Bytes that someone else owns, and has back when this is dropped.
pub type LentBytes = Arc<dyn AsRef<[u8]> + Send + Sync + RefUnwindSafe>;

pub(super) enum Bytes {
    #[cfg(feature = "mmap")]
    Mapped(memmap2::Mmap, usize),
    Owned(Vec<Line>, usize),
    Static(&'static [u8]),
    Lent(LentBytes),
}

impl Bytes {
    #[cfg_attr(not(all(feature = "mmap", target_os = "linux")), expect(unused_variables))]
    fn filled(length: usize, paging: Paging, fill: impl FnOnce(&mut [u8]) -> io::Result<()>) -> io::Result<Self> {
        // Hits land all over a large pack, and with small pages most would wait for an address to be translated.
        #[cfg(all(feature = "mmap", target_os = "linux"))]
        if paging == Paging::HugePages && length >= HUGE_PAGE {
            let mut map = memmap2::MmapMut::map_anon(length.next_multiple_of(HUGE_PAGE))?;
            // Only advice: a kernel without huge pages refuses it, and the pack works all the same.
            let _ = map.advise(memmap2::Advice::HugePage);
            fill(&mut map[..length])?;
            return Ok(Self::Mapped(map.make_read_only()?, length));
        }
        let mut lines = Vec::new();
        lines.try_reserve_exact(length.div_ceil(ALIGN))?;
        lines.resize(length.div_ceil(ALIGN), Line::zeroed());
        fill(&mut bytemuck::cast_slice_mut(&mut lines)[..length])?;
        Ok(Self::Owned(lines, length))
    }

    pub(super) fn copy(mut bytes: &[u8], paging: Paging) -> io::Result<Self> {
        Self::filled(bytes.len(), paging, |room| bytes.read_exact(room))
    }

    pub(super) fn read(mut file: File, paging: Paging) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if metadata.is_file() {
            let length = usize::try_from(metadata.len()).map_err(io::Error::other)?;
            return Self::filled(length, paging, |room| file.read_exact(room));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Self::copy(&bytes, paging)
    }

    /// # Safety
    ///
    /// Nothing changes the file while the bytes live.
    #[cfg(feature = "mmap")]
    #[allow(unsafe_code)]
    pub(super) unsafe fn map(file: File) -> io::Result<Self> {
        if !file.metadata()?.is_file() {
            return Self::read(file, Paging::Heap);
        }
        // SAFETY: the map is read-only, and the caller promises that the file stays as it is.
        let map = unsafe { memmap2::Mmap::map(&file) }?;
        let length = map.len();
        Ok(Self::Mapped(map, length))
    }

    /// # Safety
    ///
    /// None is needed without a map.
    #[cfg(not(feature = "mmap"))]
    #[allow(unsafe_code)]
    pub(super) unsafe fn map(file: File) -> io::Result<Self> {
        Self::read(file, Paging::Heap)
    }

    pub(super) fn as_slice(&self) -> &[u8] {
        match self {
            #[cfg(feature = "mmap")]
            Self::Mapped(map, length) => &map[..*length],
            Self::Owned(lines, length) => &bytemuck::cast_slice(lines)[..*length],
            Self::Static(bytes) => bytes,
            Self::Lent(owner) => (**owner).as_ref(),
        }
    }
}
