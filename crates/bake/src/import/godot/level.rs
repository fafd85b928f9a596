//! Makes the in-memory scene of an instanced tree: a node for each of the tree's, with its mesh, its tag and its role.

use glam::DAffine3;

use super::classes::{self, Kind};
use super::format::{Properties, Value};
use super::tree::{SceneTree, TreeNode};
use super::{Reader, transforms};
use crate::import::properties;
use crate::scene::{Node, Targets};

/// What a node has from its ancestors, and hands on.
#[derive(Clone, Copy, Default)]
struct Inherited {
    /// From its space to the world.
    global: DAffine3,
    is_spatial: bool,
    is_invisible: bool,
    /// Whether it is hidden for a reason that no node under it can undo.
    is_never_ground: bool,
}

/// An instanced tree, with where each node is.
pub(super) struct Level<'t> {
    pub tree: &'t SceneTree,
    inherited: Vec<Inherited>,
}

impl<'t> Level<'t> {
    fn new(tree: &'t SceneTree) -> Self {
        let mut level = Self { tree, inherited: Vec::with_capacity(tree.nodes.len()) };
        for node in &tree.nodes {
            let TreeNode { class, properties, .. } = node;
            let above = level.above(node);
            let is_spatial = classes::is_spatial(class, properties);
            let local = if is_spatial { transforms::local(properties) } else { DAffine3::IDENTITY };
            level.inherited.push(Inherited {
                global: if level.follows_parent(node) { above.global * local } else { local },
                is_spatial,
                is_invisible: is_spatial && (above.is_invisible || !properties.flag("visible", true)),
                is_never_ground: above.is_never_ground || is_never_ground(node),
            });
        }
        level
    }

    /// From a node's space to the world.
    pub fn global(&self, node: usize) -> DAffine3 {
        self.inherited[node].global
    }

    fn above(&self, node: &TreeNode) -> Inherited {
        node.parent.map(|parent| self.inherited[parent]).unwrap_or_default()
    }

    fn follows_parent(&self, node: &TreeNode) -> bool {
        let is_spatial = classes::is_spatial(&node.class, &node.properties);
        is_spatial && self.above(node).is_spatial && !node.properties.flag("top_level", false)
    }

    /// A node with its place and its visibility alone.
    fn bare_node(&self, at: usize) -> Node {
        let node = &self.tree.nodes[at];
        let own = self.inherited[at];
        let above = self.above(node);
        let follows_parent = self.follows_parent(node);
        Node {
            transform: transforms::matrix(if follows_parent {
                transforms::local(&node.properties)
            } else {
                own.global
            }),
            is_top_level: !follows_parent,
            hidden: is_never_ground(node) || (own.is_spatial && !node.properties.flag("visible", true)),
            ignores_hidden_parent: above.is_invisible && !own.is_spatial && !above.is_never_ground,
            starts_paths: node.parent.is_none(),
            ..Node::new(&*node.name)
        }
    }

    /// Whether it is a shape that only adds to or cuts its parent.
    pub fn is_inner_csg(&self, node: &TreeNode) -> bool {
        let is_csg = |node: &TreeNode| Kind::of(&node.class) == Kind::Csg;
        is_csg(node) && node.parent.is_some_and(|parent| is_csg(&self.tree.nodes[parent]))
    }
}

fn is_never_ground(node: &TreeNode) -> bool {
    classes::moves_by_itself(&node.class, &node.properties) || classes::has_own_world(&node.properties)
}

impl Reader<'_> {
    /// Adds every node, in the editor's order.
    pub(super) fn add_level(&mut self, file: &str, tree: &SceneTree) -> Result<(), String> {
        let level = Level::new(tree);
        let mut pending = vec![(0, None)];
        while let Some((node, parent)) = pending.pop() {
            let added = self.scene.add_node(Node { parent, ..level.bare_node(node) });
            self.fill_node(&level, node, added)
                .map_err(|cause| format!("`{file}`: node `{}`: {cause}", tree.path(node)))?;
            self.warn_of_notes(file, || tree.path(node));
            pending.extend(tree.nodes[node].children.iter().rev().map(|&child| (child, Some(added))));
        }
        Ok(())
    }

    /// Gives the scene's node `added` what the tree's node `at` draws, and its tag.
    fn fill_node(&mut self, level: &Level, at: usize, added: usize) -> Result<(), String> {
        let node = &level.tree.nodes[at];
        let properties = &*node.properties;
        self.note_script(properties.get("script").link())?;
        let kind = Kind::of(&node.class);
        if kind == Kind::Area || level.is_inner_csg(node) {
            return Ok(());
        }
        self.add_tags(node, added);
        match kind {
            Kind::Mesh if classes::is_drawn_nearby(properties) => {
                self.scene.nodes[added].mesh = self.drawn_mesh(properties.get("mesh"), properties)?;
            }
            Kind::Csg if classes::is_drawn_nearby(properties) => {
                self.scene.nodes[added].mesh = self.csg_mesh(level, at)?
            }
            Kind::MultiMesh if classes::is_drawn_nearby(properties) => self.add_multimesh(properties, added)?,
            Kind::GridMap => self.add_grid_map(properties, added)?,
            Kind::Terrain => self.add_terrain(properties, added)?,
            Kind::Body if &*node.class == "CharacterBody3D" => self.scene.nodes[added].proxy = Some(Targets::Under),
            Kind::Body => self.scene.nodes[added].proxy = Some(Targets::Nearby),
            Kind::UnknownGround => self.library.notes.push(format!("a `{}` is not read", node.class)),
            _ => {}
        }
        let added = &mut self.scene.nodes[added];
        if added.mesh.is_none() && kind == Kind::Csg && properties.flag("use_collision", false) {
            added.proxy = Some(Targets::Nearby);
        }
        Ok(())
    }

    fn add_tags(&mut self, node: &TreeNode, added: usize) {
        let added = &mut self.scene.nodes[added];
        added.tag = surface_tag(&node.properties, &mut self.library.notes);
        added.tag_candidates = node.groups.iter().map(|group| group.to_string()).collect();
        let decals = metadata(&node.properties, "decals");
        if !decals.is_null() {
            let text = decals.number().map_or_else(|| decals.text().into(), |number| number.to_string());
            added.decals = properties::decals(&text, "this node", &mut self.library.notes);
        }
    }
}

/// The metadata `surface` of a node or a resource.
pub(super) fn surface_tag(properties: &Properties, notes: &mut Vec<String>) -> Option<String> {
    match metadata(properties, "surface") {
        Value::Null => None,
        Value::Text(tag) => Some(tag.to_string()).filter(|tag| !tag.is_empty()),
        _ => {
            notes.push("its metadata `surface` is not text, so it is skipped".into());
            None
        }
    }
}

/// Godot keeps a model's custom properties in the metadata `extras`.
fn metadata<'p>(properties: &'p Properties, key: &str) -> &'p Value {
    let own = properties.iter().find(|(name, _)| name.strip_prefix("metadata/") == Some(key));
    own.map_or_else(|| properties.get("metadata/extras").entries().get(key), |(_, value)| value)
}
