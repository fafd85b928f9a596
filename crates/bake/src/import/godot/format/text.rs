//! Scenes and resources in text (`.tscn`, `.tres`), and files of settings (`.import`, `project.godot`).

use std::rc::Rc;

use super::syntax::Parser;
use super::{Document, GODOT_3, Link, NodeEntry, Origin, Parent, Properties, Reference, StoredResource, Value, uid};

/// The `format` that Godot 4.0 writes, and the last that we know.
const FORMATS: std::ops::RangeInclusive<i64> = 3..=4;

pub(super) fn read(text: &str, file: usize) -> Result<Document, String> {
    let mut parser = Parser::new(text);
    let header = parser.tag().ok().flatten().filter(|tag| matches!(tag.name, "gd_scene" | "gd_resource"));
    let header = header.ok_or("it is not one of Godot's scenes or resources")?;
    let is_scene = header.name == "gd_scene";
    match header.fields.integer("format", *FORMATS.start()) {
        format if format > *FORMATS.end() => return Err(format!("it has format {format}, which is too new to read")),
        // A project that has been upgraded may still have old materials, which Godot 4 reads.
        format if format < *FORMATS.start() && is_scene => return Err(GODOT_3.into()),
        _ => {}
    }

    let mut document = Document::default();
    let mut has_main_resource = false;
    let mut is_past_nodes = false;
    while let Some(tag) = parser.tag()? {
        let fields = &tag.fields;
        let properties = parser.properties()?;
        match tag.name {
            "ext_resource" => {
                parser.declare(fields.get("id"), Link { file, is_external: true, index: document.externals.len() });
                let written = Reference::written(fields.text("path"));
                document.externals.push(Reference { uid: uid::parse(fields.text("uid")).or(written.uid), ..written });
            }
            "sub_resource" => {
                parser.declare(fields.get("id"), Link { file, is_external: false, index: document.resources.len() });
                document.resources.push(StoredResource { class: fields.text("type").into(), properties });
                has_main_resource = false;
            }
            "resource" => {
                document.resources.push(StoredResource { class: header.fields.text("type").into(), properties });
                has_main_resource = true;
            }
            "node" => document.nodes.push(node(fields, properties)),
            "connection" | "editable" => is_past_nodes = true,
            _ => {}
        }
    }
    if document.nodes.is_empty() && (is_scene || !has_main_resource) {
        return Err(parser.error("the file is cut short"));
    }
    let is_from_editor = ["uid", "load_steps"].iter().any(|name| !matches!(header.fields.get(name), Value::Null));
    if is_from_editor
        && !is_past_nodes
        && let Some(id) = sign_of_a_cut(&parser, &document)
    {
        // The editor ends its last line, and so does a merge.
        if !text.ends_with('\n') {
            return Err(parser.error(&format!("the file is cut short, and nothing uses its resource `{id}`")));
        }
        document.warning = Some(format!(
            "nothing uses its resource `{id}`, so the file may have lost its end; if it is whole, save it in Godot again"
        ));
    }
    Ok(document)
}

/// What is left of a file that is cut at a line's end is still valid. But the editor declares only the resources that
/// it goes on to use, so one that is unused was left by a cut or by a merge. Gives its id.
fn sign_of_a_cut<'p>(parser: &'p Parser, document: &Document) -> Option<&'p str> {
    // It also declares a file that a resource's script has as a default, and then leaves the value out.
    let has_script = document.resources.iter().any(|resource| resource.properties.get("script").link().is_some());
    // It declares the file's own resources in the order of their use, so a spare one before the last is left from a merge.
    let is_last = |link: Link| link.index + 1 == document.resources.len();
    parser.first_unused(|link| if link.is_external { !has_script } else { is_last(link) })
}

fn node(fields: &Properties, properties: Properties) -> NodeEntry {
    let text = |value: &Value| if let Value::Text(text) = value { Some(Rc::clone(text)) } else { None };
    let origin = (fields.get("instance").link().map(Origin::Instance))
        .or_else(|| text(fields.get("instance_placeholder")).map(Origin::Placeholder))
        .or_else(|| text(fields.get("type")).map(Origin::Class));
    let parent = text(fields.get("parent"));
    NodeEntry {
        name: text(fields.get("name")).unwrap_or_default(),
        parent: parent.map_or(Parent::None, |path| Parent::Path(path, fields.get("parent_id_path").numbers().into())),
        origin: origin.unwrap_or_default(),
        position: fields.text("index").parse().ok(),
        unique_id: fields.get("unique_id").integer(),
        properties: Rc::new(properties),
        groups: fields.get("groups").list().iter().filter_map(text).collect(),
    }
}

/// A dictionary for each section of a file of settings.
pub(in crate::import::godot) fn read_settings(text: &str) -> Result<Properties, String> {
    let mut parser = Parser::new(text);
    parser.properties()?;
    let mut sections = Vec::new();
    while let Some(tag) = parser.tag()? {
        sections.push((tag.name.into(), Value::Dictionary(Rc::new(parser.properties()?))));
    }
    Ok(sections.into_iter().collect())
}
