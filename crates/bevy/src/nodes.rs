//! Finds the collider that was baked from a spawned node, by its name and by where it stands.
//!
//! `World::collider_near` would not do: it looks in every pack and at no template, and it sees colliders where the game
//! has moved them.

use bevy::math::Affine3A;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use underfoot::{ColliderInfo, ColliderKind, Pack};

struct Baked {
    /// The collider's own name, which is unique.
    name: String,
    pose: Affine3A,
    centre: Vec3,
    is_template: bool,
}

/// A pack's meshes as they were baked, by node name, and then in the order of their x.
pub(crate) struct Nodes(HashMap<String, Vec<Baked>>);

pub(crate) fn pose_of(info: &ColliderInfo) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array(&info.transform().to_matrix()))
}

impl Nodes {
    pub fn of(pack: &Pack) -> Self {
        let world = underfoot::World::new(pack.clone());
        let mut nodes = HashMap::<String, Vec<Baked>>::new();
        for info in world.colliders().filter_map(|collider| world.collider_info(collider)) {
            if info.kind() == ColliderKind::Mesh {
                let name = info.name().into();
                let pose = pose_of(&info);
                let is_template = info.is_template();
                let middle = |[min, max]: [[f32; 3]; 2]| Vec3::from(min).midpoint(max.into());
                let centre = info.bounds().map_or(pose.translation.into(), middle);
                nodes.entry_ref(info.node_name()).or_default().push(Baked { name, pose, centre, is_template });
            }
        }
        for named in nodes.values_mut() {
            named.sort_by(|a, b| a.pose.translation.x.total_cmp(&b.pose.translation.x));
        }
        Self(nodes)
    }

    /// Whether a node of this name was baked at all.
    pub fn has(&self, node: &str) -> bool {
        self.0.contains_key(node)
    }

    /// The name of the collider whose origin is the pose's. Among several, the rest of the pose and the centre of the mesh,
    /// in its own coordinates, decide.
    pub fn find(&self, node: &str, pose: Affine3A, centre: Vec3, is_template: bool) -> Option<&str> {
        let named = self.0.get(node)?;
        let at = pose.translation;
        // Bevy multiplies transforms in single precision, and the bake in double.
        let slack = 1e-3 + 1e-5 * at.length();
        let misfit = |baked: &Baked| {
            let turned: f32 = (baked.pose.matrix3 - pose.matrix3).abs().to_cols_array().iter().sum();
            turned + baked.pose.translation.distance(at) + baked.centre.distance(pose.transform_point3(centre))
        };
        named[named.partition_point(|baked| baked.pose.translation.x < at.x - slack)..]
            .iter()
            .take_while(|baked| baked.pose.translation.x <= at.x + slack)
            .filter(|baked| baked.is_template == is_template && baked.pose.translation.distance(at) <= slack)
            .min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
            .map(|baked| baked.name.as_str())
    }
}
