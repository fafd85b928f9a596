//! Unreal's collision meshes: `UCX_Crate` and `UCX_Crate_01` are hulls for the mesh `Crate`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::scene::{Node, Scene, Targets};

/// A convex hull, a box, a sphere and a capsule.
const PREFIXES: [&str; 4] = ["UCX_", "UBX_", "USP_", "UCP_"];

/// What follows the prefix, if the node is a collision mesh.
fn after_prefix(node: &Node) -> Option<&str> {
    let (prefix, rest) = node.name.split_at_checked(4)?;
    (node.mesh.is_some() && PREFIXES.iter().any(|known| known.eq_ignore_ascii_case(prefix))).then_some(rest)
}

/// The names that a collision mesh may stand for, best first: as written, and then less one number after another.
fn meant_names(written: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(written), |name| {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        (stem.len() < name.len()).then(|| stem.strip_suffix(['_', '.']).unwrap_or(stem))
    })
}

/// The drawn meshes, by name and by where they are.
struct Drawn<'s> {
    /// By the name of the node or of its mesh, and by a node that it is, or is a child of. `None` is the whole scene.
    nodes: FxHashMap<(&'s str, Option<usize>), Arc<[usize]>>,
}

impl<'s> Drawn<'s> {
    fn of(scene: &'s Scene) -> Self {
        let mut nodes: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (at, node) in scene.nodes.iter().enumerate() {
            let Some(mesh) = node.mesh else { continue };
            if after_prefix(node).is_some() {
                continue;
            }
            for name in [&node.name, &scene.meshes[mesh].name] {
                for scope in [None, Some(at), node.parent] {
                    let list = nodes.entry((name.as_str(), scope)).or_default();
                    if list.last() != Some(&at) {
                        list.push(at);
                    }
                }
            }
        }
        Self { nodes: nodes.into_iter().map(|(key, list)| (key, list.into())).collect() }
    }

    /// Of several with the right name, its parent and its siblings are the ones that it was modelled for.
    fn targets(&self, node: &'s Node) -> Option<Arc<[usize]>> {
        meant_names(after_prefix(node)?)
            .filter(|name| !name.is_empty())
            .find_map(|name| self.nodes.get(&(name, node.parent)).or_else(|| self.nodes.get(&(name, None))))
            .cloned()
    }
}

pub(super) fn is_followed_by(scene: &Scene) -> bool {
    if scene.nodes.iter().all(|node| after_prefix(node).is_none()) {
        return false;
    }
    let drawn = Drawn::of(scene);
    scene.nodes.iter().any(|node| drawn.targets(node).is_some())
}

pub(super) fn apply(scene: &mut Scene) {
    let drawn = Drawn::of(scene);
    // Unreal draws no collision mesh, even one that names no other.
    let targets = |node| after_prefix(node).map(|_| drawn.targets(node).map_or(Targets::Scene, Targets::Nodes));
    let proxies: Vec<Option<Targets>> = scene.nodes.iter().map(targets).collect();
    for (node, proxy) in scene.nodes.iter_mut().zip(proxies) {
        node.proxy = proxy;
    }
}
