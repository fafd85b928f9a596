//! Godot's files as they are stored. Text and binary resources both become a [`Document`].

mod binary;
mod binary_values;
mod bundled;
mod compressed;
mod syntax;
mod text;
pub(super) mod uid;
mod value;

use std::rc::Rc;

pub(super) use self::text::read_settings;
pub(super) use self::value::{Link, Properties, Value, transform_of};
use crate::import::project::Project;

/// How deep lists and dictionaries may nest. Both parsers recurse once for each.
const MAX_DEPTH: usize = 64;

const GODOT_3: &str = "it is a scene of Godot 3 or older; open the project in Godot 4, and save the scene again";

/// One file of resources.
#[derive(Debug, Default)]
pub(super) struct Document {
    pub externals: Vec<Reference>,
    /// Those inside the file. Unless it is a scene in text, the last is the one that the file stands for.
    pub resources: Vec<StoredResource>,
    /// Empty unless it is a scene. The first is the root.
    pub nodes: Vec<NodeEntry>,
    /// About the file as a whole.
    pub warning: Option<String>,
}

/// Another file, as it was known when this one was saved.
#[derive(Clone, Debug, Default)]
pub(super) struct Reference {
    pub path: String,
    pub uid: Option<u64>,
}

impl Reference {
    /// From a `uid://` or a path.
    pub fn written(text: &str) -> Self {
        Self { path: text.into(), uid: uid::parse(text) }
    }
}

#[derive(Debug)]
pub(super) struct StoredResource {
    pub class: Rc<str>,
    pub properties: Properties,
}

/// What a scene says of one node.
#[derive(Clone, Debug, Default)]
pub(super) struct NodeEntry {
    pub name: Rc<str>,
    pub parent: Parent,
    pub origin: Origin,
    /// Its place among its siblings, if it is not simply the last.
    pub position: Option<usize>,
    /// What finds it after it has been renamed. Godot writes these from 4.6.
    pub unique_id: Option<i64>,
    pub properties: Rc<Properties>,
    pub groups: Vec<Rc<str>>,
}

#[derive(Clone, Debug, Default)]
pub(super) enum Parent {
    #[default]
    None,
    /// An earlier entry.
    Entry(usize),
    /// From the scene's root, with the unique id of each instance on the way and of the parent itself.
    Path(Rc<str>, Rc<[f64]>),
}

#[derive(Clone, Debug, Default)]
pub(super) enum Origin {
    /// A new node of this class.
    Class(Rc<str>),
    /// The root of another scene.
    Instance(Link),
    /// An empty node, in whose place a script may load this scene.
    Placeholder(Rc<str>),
    /// A node that an instance has brought, and that this entry changes.
    #[default]
    Existing,
}

/// Reads a resource of either kind. Its links are marked as those of the file with this `number`.
pub(super) fn read(project: &Project, path: &str, bytes: &[u8], number: usize) -> Result<Document, String> {
    let document = if bytes.is_empty() {
        Err("the file is empty".into())
    } else if binary::is_binary(bytes) {
        binary::read(bytes, number)
    } else {
        text::read(&project.text(path, bytes)?, number)
    };
    document.map_err(|cause| format!("`{path}`: {cause}"))
}
