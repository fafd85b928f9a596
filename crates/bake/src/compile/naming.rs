//! Gives the colliders of one scene distinct names: the node's, else its path, else its path and its index.

use std::borrow::Cow;
use std::iter::successors;

use rustc_hash::FxHashMap;

use super::hierarchy::Body;
use crate::scene::Scene;

/// The most bytes that the names of a pack's colliders may take. Paths grow with the square of a hierarchy's depth.
pub(super) const MAX_NAME_BYTES: usize = 1 << 30;

/// A name for each body, or `None` if their paths would pass [`MAX_NAME_BYTES`].
pub(super) fn names<'s>(scene: &'s Scene, bodies: &[Body<'s>]) -> Option<Vec<Cow<'s, str>>> {
    // Nodes without a name repeat an ancestor's, however long it is.
    if bodies.iter().map(|body| body.name.len() as u64).sum::<u64>() > MAX_NAME_BYTES as u64 {
        return None;
    }
    let mut names: Vec<Cow<str>> = bodies.iter().map(|body| body.name.into()).collect();
    let by_path = shared(&names);

    // For each node, the nearest with a name among itself and its ancestors, and the length of its path.
    let mut paths: Vec<(Option<usize>, usize)> = Vec::with_capacity(scene.nodes.len());
    for (at, node) in scene.nodes.iter().enumerate() {
        let above = node.parent.map_or((None, 0), |parent| paths[parent]);
        paths.push(if node.name.is_empty() { above } else { (Some(at), above.1 + node.name.len() + 1) });
    }
    let needed = bodies.iter().zip(&by_path).filter(|pair| *pair.1).map(|(body, _)| paths[body.node].1 as u64);
    if needed.sum::<u64>() > MAX_NAME_BYTES as u64 {
        return None;
    }
    // For each named node whose path has been made, a body whose name starts with it.
    let mut made: FxHashMap<usize, usize> = FxHashMap::default();
    for at in (0..bodies.len()).filter(|&at| by_path[at]) {
        let Some(last) = paths[bodies[at].node].0 else { continue };
        let named = successors(Some(last), |&node| paths[scene.nodes[node].parent?].0);
        let new: Vec<usize> = named.clone().take_while(|node| !made.contains_key(node)).collect();
        let mut path = String::with_capacity(paths[last].1);
        path.extend(named.skip(new.len()).take(1).map(|node| &names[made[&node]][..paths[node].1 - 1]));
        for node in new.into_iter().rev() {
            path.extend([if path.is_empty() { "" } else { "/" }, &scene.nodes[node].name]);
            made.insert(node, at);
        }
        names[at] = path.into();
    }
    for (at, still_shared) in shared(&names).into_iter().enumerate() {
        if (still_shared && by_path[at]) || names[at].is_empty() {
            names[at] = format!("{}#{}", names[at], scene.nodes[bodies[at].node].index).into();
        }
    }
    Some(names)
}

/// For each name, whether another is the same.
fn shared(names: &[Cow<str>]) -> Vec<bool> {
    let (mut known, mut repeated) = (FxHashMap::<&str, usize>::default(), vec![false; names.len()]);
    let firsts: Vec<usize> = names.iter().enumerate().map(|(at, name)| *known.entry(name).or_insert(at)).collect();
    firsts.iter().enumerate().for_each(|(at, &first)| repeated[first] |= first != at);
    firsts.into_iter().map(|first| repeated[first]).collect()
}
