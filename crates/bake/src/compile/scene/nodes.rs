//! Finds the nodes of a scene that become colliders, with the settings that hold for each.

use std::ops::Range;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::compile::material::{MaterialTable, SceneFile};
use crate::compile::rules::{NodeProperties, NodeSettings, Objects};
use crate::config;
use crate::scene::{Scene, Targets, WalkedNode, label};

/// A node that is a collider, or one for each of its instances.
#[derive(Clone)]
pub(super) struct ColliderNode<'s> {
    /// An index into the scene's nodes.
    pub index: usize,
    /// An index into the scene's meshes. Only a proxy that the scene marks may have none.
    pub mesh: Option<usize>,
    pub walked: WalkedNode<'s>,
    pub settings: NodeSettings,
    /// Which of its placements these settings are for: all, unless entries by `collider` tell them apart.
    pub instances: Range<usize>,
}

impl ColliderNode<'_> {
    pub fn collider_count(&self) -> u64 {
        self.instances.len() as u64
    }

    /// Its targets, if the scene makes it a proxy and no `surfaces_from` says otherwise.
    pub fn marked_targets(&self) -> Option<&Targets> {
        if self.settings.has_surfaces_from { None } else { self.walked.node.proxy.as_ref() }
    }

    /// Whether it is anything but a drawn mesh.
    pub fn is_proxy(&self) -> bool {
        self.mesh.is_none() || self.settings.proxy.is_some() || self.marked_targets().is_some()
    }
}

/// From a scene's own space to the world.
pub(super) fn root_transform(written: &config::Scene) -> DAffine3 {
    let rows = written.axes.map(|(axis, sign)| DVec3::AXES[axis] * sign);
    let axes = DAffine3::from_mat3(DMat3::from_cols(rows[0], rows[1], rows[2]).transpose());
    let rotation = DQuat::from_array(written.rotation);
    DAffine3::from_scale_rotation_translation(written.scale.into(), rotation, written.position.into()) * axes
}

/// The nodes that are colliders, in the scene's order. Ignored ones are among them if an entry may bring them back.
/// The second list has the settings of the node of each of its terrains.
pub(super) fn collider_nodes<'s>(
    scene: &'s Scene,
    file: &SceneFile,
    root: DAffine3,
    objects: &mut Objects,
    materials: &mut MaterialTable,
) -> (Vec<ColliderNode<'s>>, Vec<NodeSettings>) {
    let nodes = scene.walk(root);
    let mut settings: Vec<NodeSettings> = Vec::with_capacity(nodes.len());
    for walked in &nodes {
        let node = walked.node;
        let owner = || label("node", node.index, &node.name);
        let tag = walked.tags.into_iter().flatten().find_map(|tag| materials.surface_of_tag(tag, file, owner));
        let tag = tag.or_else(|| node.tag_candidates.iter().find_map(|tag| materials.surface_named_by(tag)));
        let own = NodeProperties { tag, decals: walked.decals, hidden: node.hidden };
        // A node with neither a name nor a mesh only hands on what it inherits.
        let name = (!node.name.is_empty() || node.mesh.is_some()).then_some(walked.name);
        let mut inherited = node.parent.map(|parent| settings[parent]).unwrap_or_default();
        inherited.hidden &= !node.ignores_hidden_parent;
        settings.push(objects.apply(name, own, inherited));
    }

    let markers = scene.first_markers(|node| settings[node].has_own_tag && settings[node].tag.is_some());
    let mut collider_nodes = Vec::new();
    for (index, walked) in nodes.into_iter().enumerate() {
        let mut own = settings[index];
        let mesh = walked.mesh;
        if (own.ignored && !objects.restores_colliders()) || (mesh.is_none() && walked.node.proxy.is_none()) {
            continue;
        }
        if !own.has_own_tag
            && let Some(marker) = markers[index]
        {
            own.tag = settings[marker].tag;
        }
        let instances = 0..walked.placement_count();
        collider_nodes.push(ColliderNode { index, mesh, walked, settings: own, instances });
    }
    (collider_nodes, scene.terrains.iter().map(|terrain| settings[terrain.node]).collect())
}
