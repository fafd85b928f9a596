//! A file of serialized objects, as text or binary. An object is parsed only when it is asked for.

mod binary;
mod cursor;
mod scalars;
#[cfg(test)]
mod tests;
mod yaml;

use std::ops::Range;

use rustc_hash::FxHashMap;

use self::binary::Layout;
pub(super) use self::yaml::fields as text_fields;
use super::value::{Guid, Value};
use crate::import::project::Project;

pub(super) struct AssetFile {
    /// In the project.
    pub path: String,
    pub guid: Guid,
    /// In the file's order.
    pub objects: Vec<Object>,
    by_id: FxHashMap<i64, usize>,
    content: Content,
}

enum Content {
    Text(String),
    Binary(Vec<u8>, Layout),
}

pub(super) struct Object {
    pub id: i64,
    pub class: i32,
    /// Whether it only stands for an object of a prefab instance.
    pub is_stripped: bool,
    /// Where its fields are in the file.
    body: Range<usize>,
    /// In a binary file, the index of its type.
    type_index: usize,
}

impl AssetFile {
    pub fn parse(project: &Project, path: &str, guid: Guid, bytes: Vec<u8>) -> Result<Self, String> {
        let named = |cause| format!("`{path}`: {cause}");
        let (objects, content) = if is_binary(&bytes) {
            let (objects, layout) = Layout::read(&bytes).map_err(named)?;
            (objects, Content::Binary(bytes, layout))
        } else {
            let text = project.text(path, &bytes)?;
            (yaml::objects(&text).map_err(named)?, Content::Text(text))
        };
        let mut by_id = FxHashMap::default();
        for (at, object) in objects.iter().enumerate() {
            if by_id.insert(object.id, at).is_some() {
                return Err(named(format!("two objects have the id {}, as after a bad merge", object.id)));
            }
        }
        Ok(Self { path: path.into(), guid, objects, by_id, content })
    }

    /// The editor ends every line, and most of what a cut leaves is still valid YAML.
    pub fn ends_inside_a_line(&self) -> bool {
        matches!(&self.content, Content::Text(text) if !text.ends_with('\n'))
    }

    /// What follows an object's header, if the file is text.
    pub fn text_of(&self, object: &Object) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(&text[object.body.clone()]),
            Content::Binary(..) => None,
        }
    }

    pub fn object(&self, id: i64) -> Option<&Object> {
        self.by_id.get(&id).map(|&at| &self.objects[at])
    }

    /// Those of an object's fields that have these names, as a map.
    pub fn fields(&self, object: &Object, names: &[&str]) -> Result<Value<'_>, String> {
        match &self.content {
            Content::Text(text) => yaml::fields(text, object.body.clone(), names, self.guid)
                .map_err(|cause| format!("`{}`: {cause}", self.path)),
            Content::Binary(bytes, layout) => {
                layout.fields(bytes, object, names, self.guid).map_err(|cause| self.fault(object, &cause))
            }
        }
    }

    /// An error in one of its objects.
    pub fn fault(&self, object: &Object, cause: &str) -> String {
        format!("`{}`: object {}: {cause}", self.path, object.id)
    }
}

/// A binary file starts with a small big-endian number, and text with `%` or a byte-order mark.
pub(super) fn is_binary(bytes: &[u8]) -> bool {
    bytes.first() == Some(&0)
}
