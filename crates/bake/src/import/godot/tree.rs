//! Instances a scene as the engine does, into one tree of nodes with every override applied.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::classes::Kind;
use super::format::{NodeEntry, Origin, Parent, Properties};
use super::packed::{PackedScene, entry_path};

/// The starts of the names of properties that can change the ground.
const GROUND_PROPERTIES: [&str; 8] =
    ["transform", "visible", "mesh", "multimesh", "material", "surface_material_override", "metadata/surface", "data"];

pub(super) struct TreeNode {
    pub name: Rc<str>,
    pub class: Rc<str>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub properties: Rc<Properties>,
    pub groups: Vec<Rc<str>>,
    /// The root of the scene that added it.
    owner: usize,
    /// Whether it stands for a scene that could not be read, which has had its warning.
    is_stand_in: bool,
}

/// An entry that does not fit the scenes that it instances, since they have changed.
pub(super) struct Misfit {
    /// The entry's path from the level's root.
    pub path: String,
    pub cause: &'static str,
}

#[derive(Default)]
pub(super) struct SceneTree {
    /// The first is the root, and a parent comes before its children.
    pub nodes: Vec<TreeNode>,
    pub misfits: Vec<Misfit>,
    /// By parent and name.
    by_name: FxHashMap<(usize, Rc<str>), usize>,
    /// By the root of the scene that gave the id, and the id.
    by_id: FxHashMap<(usize, i64), usize>,
}

impl SceneTree {
    pub fn of(scene: &PackedScene) -> Self {
        let mut tree = Self::default();
        tree.instance(scene, &scene.entries[0], None);
        tree
    }

    /// The node at a path from another. A stand-in takes the place of all that its scene would have had.
    pub fn find(&self, from: usize, path: &str) -> Option<usize> {
        path.split('/').try_fold(from, |node, name| match name {
            "." => Some(node),
            ".." => self.nodes[node].parent,
            _ => self.by_name.get(&(node, name.into())).copied().or(self.nodes[node].is_stand_in.then_some(node)),
        })
    }

    /// As the editor shows it: from below the root, or the root's own name.
    pub fn path(&self, node: usize) -> String {
        let ancestors = std::iter::successors(Some(node), |&node| self.nodes[node].parent.filter(|&above| above > 0));
        let mut names: Vec<&str> = ancestors.map(|node| &*self.nodes[node].name).collect();
        names.reverse();
        names.join("/")
    }

    /// Adds a scene's nodes and gives its root, which `placed` names and puts among its siblings.
    fn instance(&mut self, scene: &PackedScene, placed: &NodeEntry, parent: Option<usize>) -> usize {
        let root = self.create(scene, 0, placed, parent);
        let mut nodes: Vec<Option<usize>> = Vec::with_capacity(scene.entries.len());
        for (at, entry) in scene.entries.iter().enumerate() {
            let node = if at == 0 { Some(root) } else { self.node_of(scene, at, &nodes) };
            if let Some(node) = node {
                self.apply(entry, node);
                self.by_id.extend(entry.unique_id.map(|id| ((root, id), node)));
            }
            nodes.push(node);
        }
        root
    }

    /// The node that an entry adds or changes. `earlier` has those of the entries before it.
    fn node_of(&mut self, scene: &PackedScene, at: usize, earlier: &[Option<usize>]) -> Option<usize> {
        let entry = &scene.entries[at];
        let root = earlier[0]?;
        let parent = match &entry.parent {
            Parent::None => None,
            Parent::Entry(parent) => earlier[*parent],
            Parent::Path(path, ids) => self.find(root, path).or_else(|| self.find_by_ids(root, ids)),
        };
        if !matches!(entry.origin, Origin::Existing) {
            let is_ground = !matches!(&entry.origin, Origin::Class(class) if Kind::of(class) == Kind::Other);
            if parent.is_none() && is_ground {
                self.add_misfit(scene, at, root, "its parent no longer exists, so it is under the root, as in Godot");
            }
            let node = self.create(scene, at, entry, parent.or(Some(root)));
            self.nodes[node].owner = root;
            return Some(node);
        }
        if parent.is_some_and(|parent| self.nodes[parent].is_stand_in) {
            return None;
        }
        let node = parent.and_then(|parent| self.existing(parent, entry));
        let is_ground = |name: &str| GROUND_PROPERTIES.iter().any(|start| name.starts_with(start));
        if node.is_none() && (!entry.groups.is_empty() || entry.properties.iter().any(|(name, _)| is_ground(name))) {
            self.add_misfit(scene, at, root, "its instance has no such node, so its changes are dropped");
        }
        node
    }

    /// The node that an entry changes: by its name, else by its id in the scene that its parent is the root of, or is in.
    fn existing(&self, parent: usize, entry: &NodeEntry) -> Option<usize> {
        let by_id = || {
            let id = entry.unique_id?;
            [parent, self.nodes[parent].owner].into_iter().find_map(|root| self.by_id.get(&(root, id)))
        };
        self.by_name.get(&(parent, entry.name.clone())).or_else(by_id).copied()
    }

    fn find_by_ids(&self, root: usize, ids: &[f64]) -> Option<usize> {
        ids.first()?;
        ids.iter().try_fold(root, |root, &id| self.by_id.get(&(root, id as i64)).copied())
    }

    fn create(&mut self, scene: &PackedScene, at: usize, placed: &NodeEntry, parent: Option<usize>) -> usize {
        if let Some(inner) = &scene.instances[at] {
            return self.instance(inner, placed, parent);
        }
        let node = self.nodes.len();
        let class = if let Origin::Class(class) = &scene.entries[at].origin { Some(class.clone()) } else { None };
        self.nodes.push(TreeNode {
            name: placed.name.clone(),
            is_stand_in: class.is_none(),
            class: class.unwrap_or_else(|| "Node3D".into()),
            parent,
            children: Vec::new(),
            // No copy is made of the properties of a node that nothing changes.
            properties: scene.entries[at].properties.clone(),
            groups: Vec::new(),
            owner: node,
        });
        if let Some(parent) = parent {
            let siblings = &mut self.nodes[parent].children;
            siblings.insert(placed.position.unwrap_or(usize::MAX).min(siblings.len()), node);
            self.by_name.entry((parent, placed.name.clone())).or_insert(node);
        }
        node
    }

    fn apply(&mut self, entry: &NodeEntry, node: usize) {
        let node = &mut self.nodes[node];
        if entry.properties.len() > 0 && !Rc::ptr_eq(&node.properties, &entry.properties) {
            node.properties = Rc::new(node.properties.changed_by(&entry.properties));
        }
        node.groups.extend(entry.groups.iter().cloned());
    }

    fn add_misfit(&mut self, scene: &PackedScene, at: usize, root: usize, cause: &'static str) {
        let inside = entry_path(&scene.entries, at);
        let path = if root == 0 { inside } else { format!("{}/{inside}", self.path(root)) };
        self.misfits.push(Misfit { path, cause });
    }
}
