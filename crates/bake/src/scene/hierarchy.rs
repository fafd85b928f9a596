//! What a node gets from the nodes round it: its name, its transform, and a marker's tag. The compiler and `init` both
//! see a scene through this walk, so the names that `init` writes are those that a bake matches.

use glam::DAffine3;

use super::{Matrix, Node, Scene};

/// A node, with what its ancestors give it.
#[derive(Clone)]
pub(crate) struct WalkedNode<'s> {
    pub node: &'s Node,
    /// Its own name, else its nearest named ancestor's, else its mesh's.
    pub name: &'s str,
    /// From the node's space to the walk's root.
    transform: DAffine3,
    /// The same from its mesh's space, which differs only if that is skinned.
    mesh_transform: DAffine3,
    /// Its mesh, if that has triangles.
    pub mesh: Option<usize>,
    /// Its own `surface` property, then its mesh's.
    pub tags: [Option<&'s str>; 2],
    /// Its own `decals` property, else its mesh's.
    pub decals: Option<bool>,
}

impl WalkedNode<'_> {
    /// The transform of each copy of its mesh: one for each GPU instance, else the node's own.
    pub fn placements(&self) -> impl Iterator<Item = DAffine3> {
        (0..self.placement_count()).map(|instance| self.placement(instance))
    }

    pub fn placement_count(&self) -> usize {
        self.node.instances.len().max(1)
    }

    pub fn placement(&self, instance: usize) -> DAffine3 {
        self.node.instances.get(instance).map_or(self.mesh_transform, |matrix| self.mesh_transform * affine(matrix))
    }
}

fn affine(columns: &Matrix) -> DAffine3 {
    DAffine3::from_cols_array_2d(&columns.map(|[x, y, z, _]| [x, y, z]))
}

impl Scene {
    /// Every node, in the scene's order, under a parent at `root`.
    pub(crate) fn walk(&self, root: DAffine3) -> Vec<WalkedNode<'_>> {
        let has_triangles: Vec<bool> = self.meshes.iter().map(|mesh| mesh.triangle_count() > 0).collect();
        let mut walked: Vec<WalkedNode> = Vec::with_capacity(self.nodes.len());
        // A mesh's name is not handed down, so these may be empty where `walked` has a name.
        let mut node_names: Vec<&str> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let mesh = node.mesh.map(|mesh| &self.meshes[mesh]);
            let node_name = match node.parent {
                Some(parent) if node.name.is_empty() => node_names[parent],
                _ => &node.name,
            };
            let name = match mesh {
                Some(mesh) if node_name.is_empty() => &mesh.name,
                _ => node_name,
            };
            let parent_transform = match node.parent {
                Some(parent) if !node.is_top_level => walked[parent].transform,
                _ => root,
            };
            let transform = parent_transform * affine(&node.transform);
            node_names.push(node_name);
            walked.push(WalkedNode {
                node,
                name,
                transform,
                mesh_transform: node.skin_transform.map_or(transform, |skin| root * affine(&skin)),
                mesh: node.mesh.filter(|&mesh| has_triangles[mesh]),
                tags: [node.tag.as_deref(), mesh.and_then(|mesh| mesh.tag.as_deref())],
                decals: node.decals.or(mesh.and_then(|mesh| mesh.decals)),
            });
        }
        walked
    }

    /// Whether any node has a mesh with triangles.
    pub(crate) fn has_triangles(&self) -> bool {
        self.walk(DAffine3::IDENTITY).iter().any(|node| node.mesh.is_some())
    }

    /// Removes the nodes that pass `test`, with all under them. Nothing but a node's parent may refer to a node yet.
    pub(crate) fn remove_subtrees(&mut self, test: impl Fn(&Node) -> bool) {
        let mut new_indices: Vec<Option<usize>> = Vec::with_capacity(self.nodes.len());
        for node in std::mem::take(&mut self.nodes) {
            let parent = node.parent.map(|parent| new_indices[parent]);
            if parent == Some(None) || test(&node) {
                new_indices.push(None);
            } else {
                new_indices.push(Some(self.nodes.len()));
                self.nodes.push(Node { parent: parent.flatten(), ..node });
            }
        }
    }

    /// For each node, whether a mesh or a terrain is in it or under it.
    pub(crate) fn holds_mesh(&self) -> Vec<bool> {
        let mut holds_mesh: Vec<bool> = self.nodes.iter().map(|node| node.mesh.is_some()).collect();
        for terrain in &self.terrains {
            holds_mesh[terrain.node] = true;
        }
        for (at, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                holds_mesh[parent] |= holds_mesh[at];
            }
        }
        holds_mesh
    }

    /// For each node, its first **marker**: a child that has a tag of its own, and no mesh or terrain in or under it.
    pub(crate) fn first_markers(&self, has_own_tag: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let holds_mesh = self.holds_mesh();
        let mut markers = vec![None; self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            let Some(parent) = node.parent else { continue };
            if !holds_mesh[at] && has_own_tag(at) {
                markers[parent] = Some(at);
            }
        }
        markers
    }
}
