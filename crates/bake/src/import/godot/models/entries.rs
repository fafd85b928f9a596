//! The nodes of an imported model, with the bodies that its suffixes and its options ask for.

use std::rc::Rc;

use glam::{DAffine3, DVec3};

use super::Model;
use super::skeletons::affine;
use crate::import::godot::format::{NodeEntry, Origin, Parent, Properties, Value, transform_of};
use crate::scene::Node;
use crate::scene::conventions::godot::{Suffix, act_on_suffixes, without_suffix};

/// What becomes of one of the model's nodes.
#[derive(Clone, Copy)]
enum Role {
    Plain,
    /// A static body goes under its mesh.
    Collides,
    /// A node of this class takes its place, and it loses its mesh.
    ReplacedBy(&'static str),
    /// A node of this class takes its place and its children, and holds it too.
    HeldBy(&'static str),
    Skipped,
}

/// The model's meshes have the numbers from `first_mesh` on.
pub(super) fn of(mut model: Model, options: &Properties, stem: &str, first_mesh: usize) -> Vec<NodeEntry> {
    let uses_names = options.flag("nodes/use_name_suffixes", true);
    let uses_types = uses_names && options.flag("nodes/use_node_type_suffixes", true);
    let is_enabled = |suffix| if suffix == Suffix::NoImport { uses_names } else { uses_types };
    let suffixes = act_on_suffixes(&mut model.scene, is_enabled);
    let node_options = options.get("_subresources").entries().get("nodes").entries();

    let mut entries = vec![root(&model, options, stem, first_mesh)];
    // For each node that is kept, its entry and, if there are options to look up, its path.
    let mut kept: Vec<Option<(usize, String)>> = Vec::new();
    let top = Some((0, String::new()));
    for (node, suffix) in model.scene.nodes.iter().zip(suffixes) {
        if model.has_root && node.parent.is_none() {
            kept.push(top.clone());
            continue;
        }
        let Some((parent, above)) = node.parent.map_or(&top, |parent| &kept[parent]) else {
            kept.push(None);
            continue;
        };
        let path = if node_options.len() == 0 { String::new() } else { format!("{above}/{}", node.name) };
        let own_options = node_options.get(&path.replacen('/', "PATH:", 1)).entries();
        let mesh_name = node.mesh.map_or("", |mesh| &model.scene.meshes[mesh].name);
        let mesh_collides =
            uses_types && ["col", "convcol"].iter().any(|word| without_suffix(mesh_name, word).is_some());
        let role = role(suffix.or(mesh_collides.then_some(Suffix::Collision)), own_options, node.mesh.is_some());

        let at = entries.len();
        let mesh = node.mesh.map(|mesh| first_mesh + mesh);
        let transform = affine(&node.transform);
        let class = model.classes.get(&node.index).copied().unwrap_or(class_for(mesh));
        let mut add = |name: &str, class: &str, parent: usize, properties: Properties| {
            entries.push(entry(name, class, Parent::Entry(parent), properties));
        };
        let drawn = |transform| properties(node, transform, mesh).changed_by(&drawing_options(own_options));
        match role {
            Role::Skipped => {}
            Role::Plain | Role::Collides if class == class_for(mesh) || mesh.is_none() => {
                add(&node.name, class, *parent, drawn(transform));
                if matches!(role, Role::Collides) {
                    add("StaticBody3D", "StaticBody3D", at, Properties::default());
                }
            }
            Role::ReplacedBy(class) => add(&node.name, class, *parent, properties(node, transform, None)),
            Role::Plain | Role::Collides | Role::HeldBy(_) => {
                let holder = if let Role::HeldBy(holder) = role { holder } else { class };
                add(&node.name, holder, *parent, properties(node, transform, None));
                add(&node.name, class_for(mesh), at, drawn(DAffine3::IDENTITY));
            }
        }
        kept.push((entries.len() > at).then_some((at, path)));
    }
    entries
}

fn root(model: &Model, options: &Properties, stem: &str, first_mesh: usize) -> NodeEntry {
    let new_root = Node { index: usize::MAX, ..Node::new(stem) };
    let node = match model.scene.nodes.first() {
        Some(root) if model.has_root => root,
        _ => &new_root,
    };
    let is_applied = options.flag("nodes/apply_root_scale", true);
    let scale = if is_applied { 1.0 } else { options.number("nodes/root_scale", 1.0) };
    let mesh = node.mesh.map(|mesh| first_mesh + mesh);
    let class = match options.text("nodes/root_type") {
        "" | "Node3D" => match model.classes.get(&node.index) {
            Some(&class) if mesh.is_none() => class,
            _ => class_for(mesh),
        },
        class => class,
    };
    let name = match options.text("nodes/root_name") {
        "" | "Scene Root" => &node.name,
        name => name,
    };
    let transform = affine(&node.transform) * DAffine3::from_scale(DVec3::splat(scale));
    entry(name, class, Parent::None, properties(node, transform, mesh))
}

fn role(suffix: Option<Suffix>, options: &Properties, has_mesh: bool) -> Role {
    const IN_PLACE_OF_MESH: i64 = 2;
    if options.flag("import/skip_import", false) {
        return Role::Skipped;
    }
    match suffix {
        Some(Suffix::CollisionOnly) => return Role::ReplacedBy("StaticBody3D"),
        Some(Suffix::Rigid) => return Role::HeldBy("RigidBody3D"),
        Some(Suffix::Vehicle) => return Role::HeldBy("VehicleBody3D"),
        Some(Suffix::Wheel) => return Role::HeldBy("VehicleWheel3D"),
        _ if !has_mesh => return Role::Plain,
        _ => {}
    }
    if options.integer("generate/occluder", 0) == IN_PLACE_OF_MESH {
        return Role::Skipped;
    }
    if options.integer("generate/navmesh", 0) == IN_PLACE_OF_MESH {
        return Role::ReplacedBy("NavigationRegion3D");
    }
    match options.flag("generate/physics", false).then(|| options.integer("physics/body_type", 0)) {
        Some(1) => Role::HeldBy("RigidBody3D"),
        Some(2) => Role::ReplacedBy("Area3D"),
        None if suffix != Some(Suffix::Collision) => Role::Plain,
        _ => Role::Collides,
    }
}

fn class_for(mesh: Option<usize>) -> &'static str {
    if mesh.is_some() { "MeshInstance3D" } else { "Node3D" }
}

fn entry(name: &str, class: &str, parent: Parent, properties: Properties) -> NodeEntry {
    let origin = Origin::Class(class.into());
    NodeEntry { name: name.into(), parent, origin, properties: Rc::new(properties), ..NodeEntry::default() }
}

fn properties(node: &Node, transform: DAffine3, mesh: Option<usize>) -> Properties {
    let values = [
        ("transform", Some(transform_of(transform))),
        ("mesh", mesh.map(Value::Mesh)),
        ("visible", node.hidden.then_some(Value::Integer(0))),
        ("metadata/surface", node.tag.as_deref().map(|tag| Value::Text(tag.into()))),
        ("metadata/decals", node.decals.map(|decals| Value::Integer(decals.into()))),
    ];
    values.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
}

/// The options that set a mesh node's own properties.
fn drawing_options(options: &Properties) -> Properties {
    let property = |(name, value): (&str, &Value)| Some((name.strip_prefix("mesh_instance/")?.into(), value.clone()));
    options.iter().filter_map(property).collect()
}
