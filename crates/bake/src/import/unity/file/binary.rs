//! Binary files, which describe each of their types as a tree of fields. Terrains are binary even in text projects.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::Object;
use super::cursor::{CUT_SHORT, Cursor};
use crate::import::unity::class::MONO_BEHAVIOUR;
use crate::import::unity::value::{Guid, Reference, Value};

/// From Unity 5.5 to Unity 6.
const VERSIONS: RangeInclusive<u32> = 17..=22;

/// Marks an offset as one into the engine's own table of names, which no file holds.
const COMMON: u32 = 1 << 31;

/// The entries of that table that we need.
const COMMON_NAMES: [(u32, &str); 6] =
    [(106, "data"), (117, "double"), (155, "first"), (161, "float"), (427, "m_Name"), (778, "second")];

const ALIGNS: u32 = 0x4000;

/// Far longer than any field's name, and short enough that each field can have a copy.
const MAX_NAME_BYTES: usize = 128;

/// What a file says of itself, besides where its objects are.
pub(super) struct Layout {
    types: Vec<Field>,
    /// The other files that references number from 1.
    externals: Vec<Guid>,
}

struct Field {
    name: String,
    /// In bytes, if it has no children.
    size: usize,
    is_float: bool,
    /// Its children are then a count and an item.
    is_array: bool,
    /// Whether padding to four bytes follows it.
    aligns: bool,
    children: Vec<Field>,
}

impl Layout {
    pub fn read(bytes: &[u8]) -> Result<(Vec<Object>, Self), String> {
        let mut cursor = Cursor::new(bytes);
        let (version, data_start) = header(&mut cursor)?;
        let mut classes = Vec::new();
        let mut types = Vec::new();
        for _ in 0..cursor.count(31)? {
            let class = cursor.u32()? as i32;
            cursor.take(3 + if class == MONO_BEHAVIOUR { 32 } else { 16 })?;
            classes.push(class);
            types.push(type_tree(&mut cursor, version)?);
            if version >= 21 {
                let dependencies = cursor.count(4)?;
                cursor.take(dependencies * 4)?;
            }
        }

        let mut objects = Vec::new();
        for _ in 0..cursor.count(20)? {
            cursor.align();
            let id = cursor.i64()?;
            let offset = if version >= 22 { cursor.i64()? as u64 } else { cursor.u32()?.into() };
            let start = data_start.saturating_add(offset);
            let end = start.saturating_add(cursor.u32()?.into());
            if end > bytes.len() as u64 {
                return Err(CUT_SHORT.into());
            }
            let type_index = cursor.u32()? as usize;
            let class = *classes.get(type_index).ok_or("an object is of a type that the file does not describe")?;
            objects.push(Object { id, class, is_stripped: false, body: start as usize..end as usize, type_index });
        }

        // Scripts.
        for _ in 0..cursor.count(12)? {
            cursor.u32()?;
            cursor.align();
            cursor.i64()?;
        }
        let mut externals = Vec::new();
        for _ in 0..cursor.count(22)? {
            cursor.skip_string()?;
            externals.push(Guid(cursor.array()?.map(|byte| byte.rotate_left(4))));
            cursor.u32()?;
            cursor.skip_string()?;
        }
        Ok((objects, Self { types, externals }))
    }

    pub fn fields<'a>(
        &'a self,
        bytes: &'a [u8],
        object: &Object,
        names: &[&str],
        guid: Guid,
    ) -> Result<Value<'a>, String> {
        let body = &bytes[object.body.clone()];
        let mut reader = Reader { cursor: Cursor::new(body), layout: self, guid, values_left: body.len() + 1024 };
        let mut entries = Vec::new();
        for field in &self.types[object.type_index].children {
            let value = reader.value(field)?;
            if names.contains(&field.name.as_str()) {
                entries.push((field.name.as_str(), value));
            }
        }
        Ok(Value::map(entries))
    }
}

/// Gives the format's version, and where the objects' data starts.
fn header(cursor: &mut Cursor) -> Result<(u32, u64), String> {
    cursor.take(8)?;
    let version = u32::from_be_bytes(cursor.array()?);
    if !VERSIONS.contains(&version) {
        let (first, last) = VERSIONS.into_inner();
        return Err(format!("it is a binary file of version {version}, and versions {first} to {last} are read"));
    }
    let mut data_start = u32::from_be_bytes(cursor.array()?).into();
    let [is_big_endian, _, _, _] = cursor.array()?;
    if version >= 22 {
        cursor.take(12)?;
        data_start = u64::from_be_bytes(cursor.array()?);
        cursor.take(8)?;
    }
    // The editor's version and the platform.
    cursor.skip_string()?;
    cursor.u32()?;
    let [has_types] = cursor.array()?;
    if is_big_endian != 0 || has_types == 0 {
        return Err("it is a file of a built game, not of a project".into());
    }
    Ok((version, data_start))
}

/// The fields are listed depth first, each with its depth.
fn type_tree(cursor: &mut Cursor, version: u32) -> Result<Field, String> {
    const DAMAGED: &str = "the description of a type is damaged";
    let node_size = if version >= 19 { 32 } else { 24 };
    let count = cursor.count(node_size)?;
    let names_size = cursor.u32()? as usize;
    let nodes = cursor.take(count * node_size)?;
    let names = cursor.take(names_size)?;

    let mut ancestors: Vec<Field> = Vec::new();
    let close_to = |ancestors: &mut Vec<Field>, depth: usize| {
        while let Some(finished) = (ancestors.len() > depth.max(1)).then(|| ancestors.pop()).flatten() {
            let parent = ancestors.len() - 1;
            ancestors[parent].children.push(finished);
        }
    };
    for node in nodes.chunks(node_size) {
        let mut node = Cursor::new(node);
        let [_, _, depth, flags] = node.array()?;
        close_to(&mut ancestors, depth.into());
        if ancestors.len() != usize::from(depth) {
            return Err(DAMAGED.into());
        }
        let is_float = matches!(&*name(names, node.u32()?), "float" | "double");
        let name = name(names, node.u32()?).into();
        let size = node.u32()? as usize;
        node.u32()?;
        let aligns = node.u32()? & ALIGNS != 0;
        ancestors.push(Field { name, size, is_float, is_array: flags & 1 != 0, aligns, children: Vec::new() });
    }
    close_to(&mut ancestors, 1);
    ancestors.pop().ok_or_else(|| DAMAGED.into())
}

/// Empty for a name that we do not know.
fn name(names: &[u8], offset: u32) -> Cow<'_, str> {
    if offset & COMMON != 0 {
        return COMMON_NAMES.iter().find(|(known, _)| known | COMMON == offset).map_or("", |(_, name)| name).into();
    }
    let rest = names.get(offset as usize..).unwrap_or_default();
    let length = rest.iter().take(MAX_NAME_BYTES).take_while(|&&byte| byte != 0).count();
    crate::text::decode(&rest[..length]).text
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    layout: &'a Layout,
    guid: Guid,
    /// Fields of no size could make any number of values from a few bytes.
    values_left: usize,
}

impl<'a> Reader<'a> {
    fn value(&mut self, field: &'a Field) -> Result<Value<'a>, String> {
        self.values_left = self.values_left.checked_sub(1).ok_or(CUT_SHORT)?;
        let value = match field.children.as_slice() {
            [_, item] if field.is_array => self.array(item)?,
            [] => self.number(field)?,
            // A vector or a string.
            [only] if only.is_array => self.value(only)?,
            [file, id] if file.name == "m_FileID" && id.name == "m_PathID" => self.reference()?,
            children => {
                let entries = children.iter().map(|child| Ok((child.name.as_str().into(), self.value(child)?)));
                Value::Map(entries.collect::<Result<_, String>>()?)
            }
        };
        if field.aligns {
            self.cursor.align();
        }
        Ok(value)
    }

    fn array(&mut self, item: &'a Field) -> Result<Value<'a>, String> {
        if item.children.is_empty() && item.size > 0 {
            let count = self.cursor.count(item.size)?;
            return Ok(Value::Bytes(self.cursor.take(count * item.size)?.into()));
        }
        (0..self.cursor.count(1)?).map(|_| self.value(item)).collect::<Result<_, _>>().map(Value::List)
    }

    fn number(&mut self, field: &Field) -> Result<Value<'a>, String> {
        let cursor = &mut self.cursor;
        Ok(Value::Number(match (field.size, field.is_float) {
            (1, _) => u8::from_le_bytes(cursor.array()?).into(),
            (2, _) => u16::from_le_bytes(cursor.array()?).into(),
            (4, false) => i32::from_le_bytes(cursor.array()?).into(),
            (4, true) => f32::from_le_bytes(cursor.array()?).into(),
            (8, false) => cursor.i64()? as f64,
            (8, true) => f64::from_le_bytes(cursor.array()?),
            (size, _) => return cursor.take(size).map(|_| Value::Absent),
        }))
    }

    fn reference(&mut self) -> Result<Value<'a>, String> {
        let guid = match self.cursor.u32()? as usize {
            0 => self.guid,
            file => *self.layout.externals.get(file - 1).ok_or("it refers to a file that it does not list")?,
        };
        Ok(Value::Reference(Reference { guid, id: self.cursor.i64()? }))
    }
}
