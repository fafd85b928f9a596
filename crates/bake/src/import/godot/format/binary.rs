//! Binary resources (`.res`, `.scn` and others), compressed or not.

use std::borrow::Cow;

use super::binary_values::{CUT_SHORT, Cursor, Number, Tables, damaged};
use super::{Document, GODOT_3, Reference, StoredResource, bundled, compressed};

const MAGIC: &[u8] = b"RSRC";
const NEWEST_FORMAT: u32 = 6;

/// Values know a resource by its index, and not by the number in its path.
const INDEXES_RESOURCES: u32 = 1;
const HAS_UIDS: u32 = 2;
const HAS_DOUBLE_REALS: u32 = 4;
const HAS_SCRIPT_CLASS: u32 = 8;
const RESERVED_BYTES: usize = 44;

pub(super) fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(compressed::MAGIC)
}

struct Header {
    engine_major: u32,
    flags: u32,
    uid: Option<u64>,
}

impl Header {
    fn read(cursor: &mut Cursor) -> Result<Self, String> {
        if cursor.u32()? != 0 {
            return Err("it is big-endian, which is not read".into());
        }
        let _unused = cursor.u32()?;
        let engine_major = cursor.u32()?;
        let _engine_minor = cursor.u32()?;
        let format = cursor.u32()?;
        if format > NEWEST_FORMAT {
            return Err(format!("it has format {format}, which is too new to read"));
        }
        let _class = cursor.string()?;
        let _metadata_offset = cursor.u64()?;
        let flags = cursor.u32()?;
        let stored_uid = cursor.u64()?;
        let uid = if flags & HAS_UIDS != 0 { valid_uid(stored_uid) } else { None };
        Ok(Self { engine_major, flags, uid })
    }

    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

/// A resource that has none stores -1.
fn valid_uid(stored: u64) -> Option<u64> {
    (stored.cast_signed() >= 0).then_some(stored)
}

/// The bytes that offsets count in, and where the header starts in them. Compressed content has no magic of its own.
fn content(bytes: &[u8], max_blocks: usize) -> Result<(Cow<'_, [u8]>, usize), String> {
    if bytes.starts_with(MAGIC) {
        return Ok((bytes.into(), MAGIC.len()));
    }
    Ok((compressed::unpack(bytes, max_blocks)?.into(), 0))
}

/// The uid of a file, given its start, with the first block if it is compressed.
pub(super) fn uid(start: &[u8]) -> Option<u64> {
    let (content, header_start) = content(start, 1).ok()?;
    Header::read(&mut Cursor::new(&content[header_start..])).ok()?.uid
}

pub(super) fn read(bytes: &[u8], file: usize) -> Result<Document, String> {
    let (content, header_start) = content(bytes, usize::MAX)?;
    let mut cursor = Cursor::new(&content[header_start..]);
    let header = Header::read(&mut cursor)?;
    if header.has(HAS_SCRIPT_CLASS) {
        cursor.string()?;
    }
    cursor.take(RESERVED_BYTES)?;

    let names = cursor.list(Cursor::string)?;
    let externals = cursor.list(|cursor| {
        let _class = cursor.string()?;
        let path = cursor.string()?.to_string();
        let uid = if header.has(HAS_UIDS) { valid_uid(cursor.u64()?) } else { None };
        Ok(Reference { path, uid })
    })?;
    let internals = cursor.list(|cursor| Ok((cursor.string()?, cursor.u64()?)))?;
    let number = |index: usize, path: &str| {
        if header.has(INDEXES_RESOURCES) { Some(index as u32) } else { path.strip_prefix("local://")?.parse().ok() }
    };
    let numbered = internals.iter().enumerate().filter_map(|(index, (path, _))| Some((number(index, path)?, index)));
    let mut tables = Tables {
        file,
        real: if header.has(HAS_DOUBLE_REALS) { Number::F64 } else { Number::F32 },
        names,
        external_count: externals.len(),
        internals: numbered.collect(),
        path_allowance: content.len().saturating_mul(64),
    };

    let mut resources = Vec::new();
    for (_, offset) in internals {
        // Resources that overlapped could make a small file slow to read.
        let gap = offset.checked_sub((content.len() - cursor.rest.len()) as u64);
        let gap = gap.ok_or("it is damaged: its resources overlap")?;
        cursor.take(usize::try_from(gap).map_err(|_| CUT_SHORT)?)?;
        let class = cursor.string()?;
        let properties = cursor.list(|cursor| Ok((tables.name(cursor)?, tables.value(cursor, 0)?)))?;
        resources.push(StoredResource { class, properties: properties.into_iter().collect() });
    }

    let main = resources.last().ok_or_else(|| damaged("a resource"))?;
    let nodes = match &*main.class {
        "PackedScene" if header.engine_major < 4 => return Err(GODOT_3.into()),
        "PackedScene" => bundled::nodes(main.properties.get("_bundled").entries())?,
        _ => Vec::new(),
    };
    Ok(Document { externals, resources, nodes, warning: None })
}
