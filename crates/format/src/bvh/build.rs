//! Builds a BVH from the top down, by binned surface area (Wald, "On fast Construction of SAH-based Bounding Volume
//! Hierarchies", 2007), splitting the most costly part of each node until it has eight.

use super::{Bounds, Bvh, ITEM, MAX_DEPTH, Node};
use crate::NONE;

const BINS: usize = 16;
/// The most levels of a BVH over the cells of an entry grid.
const LEVELS_OVER_CELLS: usize = 9;
/// From this depth on splits are even, which reaches 2^29 items within what those levels leave of [`MAX_DEPTH`].
const EVEN_DEPTH: usize = MAX_DEPTH - LEVELS_OVER_CELLS - 11;
/// Up to this many items, splits fall on multiples of eight. That fills the bottom nodes, which are most of a BVH.
const PACKED: usize = 64;

#[derive(Clone, Copy)]
struct Item {
    bounds: Bounds,
    index: u32,
}

impl Item {
    fn center(&self, axis: usize) -> f32 {
        self.bounds.min[axis] * 0.5 + self.bounds.max[axis] * 0.5
    }
}

/// A BVH that is not in a pack yet. BVHs can be built apart, on any thread, and appended in order.
pub struct BvhBuf {
    bvh: Bvh,
    nodes: Vec<Node>,
}

impl BvhBuf {
    /// Builds a BVH over finite boxes. Its items are their indices.
    pub fn build(boxes: &[Bounds]) -> Self {
        Self::of(boxes.iter().copied())
    }

    /// As [`BvhBuf::build`], for boxes that are too many to keep twice.
    pub fn of(boxes: impl Iterator<Item = Bounds>) -> Self {
        Self::numbered(boxes.zip(0..))
    }

    /// A BVH whose items are given with their boxes. An item may have several, and an empty one is left out.
    pub fn numbered(boxes: impl Iterator<Item = (Bounds, u32)>) -> Self {
        Self::from_depth(boxes, 0)
    }

    /// Appends a BVH over others, each a box and a root, which are the cells of an entry grid.
    pub(super) fn append_over(cells: impl Iterator<Item = (Bounds, u32)>, nodes: &mut Vec<Node>) -> Bvh {
        Self::from_depth(cells, EVEN_DEPTH - 1).append_with(nodes, |root| (root, 0))
    }

    fn from_depth(boxes: impl Iterator<Item = (Bounds, u32)>, depth: usize) -> Self {
        let mut items: Vec<Item> = boxes.map(|(bounds, index)| Item { bounds, index }).collect();
        items.retain(|item| item.bounds != Bounds::EMPTY);
        let mut built = Self { bvh: Bvh::EMPTY, nodes: Vec::new() };
        if !items.is_empty() {
            built.bvh.bounds = bounds_of(&items);
            built.nodes.push(Node::EMPTY);
            built.fill(0, &mut items, depth);
        }
        built
    }

    /// Appends the nodes to a pack's, with each item renumbered by `item`.
    pub fn append(self, nodes: &mut Vec<Node>, item: impl Fn(u32) -> u32) -> Bvh {
        self.append_owned(nodes, |index| (item(index), 0))
    }

    /// As [`BvhBuf::append`], but `item` gives each one's owner too.
    pub fn append_owned(self, nodes: &mut Vec<Node>, item: impl Fn(u32) -> (u32, u32)) -> Bvh {
        self.append_with(nodes, |index| {
            let (item, owner) = item(index);
            (item | ITEM, owner)
        })
    }

    /// `leaf` gives the child and the owner that stand for an item.
    fn append_with(mut self, nodes: &mut Vec<Node>, leaf: impl Fn(u32) -> (u32, u32)) -> Bvh {
        let base = nodes.len() as u32;
        for node in &mut self.nodes {
            for (child, owner) in node.children.iter_mut().zip(&mut node.owners).filter(|(child, _)| **child != NONE) {
                if *child & ITEM == 0 {
                    *child += base;
                } else {
                    (*child, *owner) = leaf(*child & !ITEM);
                }
            }
        }
        nodes.extend_from_slice(&self.nodes);
        Bvh { root: if self.nodes.is_empty() { NONE } else { base }, ..self.bvh }
    }

    fn fill(&mut self, node: usize, items: &mut [Item], depth: usize) {
        let parts = partition(items, depth >= EVEN_DEPTH);
        self.nodes[node] = Node::around(parts.iter().map(|&(bounds, _)| bounds));
        let mut inner = Vec::new();
        for (child, (_, part)) in parts.into_iter().enumerate() {
            self.nodes[node].children[child] = match part {
                [item] => item.index | ITEM,
                _ => {
                    inner.push((self.nodes.len(), part));
                    self.nodes.push(Node::EMPTY);
                    self.nodes.len() as u32 - 1
                }
            };
        }
        for (child, part) in inner {
            self.fill(child, part, depth + 1);
        }
    }
}

fn bounds_of(items: &[Item]) -> Bounds {
    items.iter().fold(Bounds::EMPTY, |all, item| all.join(&item.bounds))
}

/// Cuts `items` into the children of one node. Its working memory must stay out of the frames of the recursion.
#[inline(never)]
fn partition(items: &mut [Item], even: bool) -> Vec<(Bounds, &mut [Item])> {
    if items.len() <= 8 {
        return items.chunks_mut(1).map(|item| (item[0].bounds, item)).collect();
    }
    let mut parts = vec![(bounds_of(items), items)];
    while parts.len() < 8 {
        // Each level that a part needs below it costs every query that meets it, so the deepest parts go first.
        let cost = |(bounds, part): &(Bounds, &mut [Item])| {
            if even { part.len() as f32 } else { (bounds.half_area().sqrt() + 1e-20) * part.len() as f32 }
        };
        let large = (0..parts.len()).filter(|&i| parts[i].1.len() > 8);
        let Some(worst) = large.max_by(|&a, &b| cost(&parts[a]).total_cmp(&cost(&parts[b]))) else { break };
        let part = parts.remove(worst).1;
        let at = match part.len() {
            _ if even => None,
            ..=PACKED => Some(split_packed(part)),
            _ => split_binned(part),
        };
        let at = at.unwrap_or_else(|| split_evenly(part));
        let (left, right) = part.split_at_mut(at);
        parts.insert(worst, (bounds_of(right), right));
        parts.insert(worst, (bounds_of(left), left));
    }
    parts
}

fn centers_of(items: &[Item]) -> Bounds {
    items.iter().fold(Bounds::EMPTY, |all, item| {
        let center = [item.center(0), item.center(1), item.center(2)];
        all.join(&Bounds { min: center, max: center })
    })
}

fn sort_along(items: &mut [Item], axis: usize) {
    items.sort_unstable_by(|a, b| a.center(axis).total_cmp(&b.center(axis)).then(a.index.cmp(&b.index)));
}

fn split_evenly(items: &mut [Item]) -> usize {
    let centers = centers_of(items);
    let extent = |axis: usize| centers.max[axis] - centers.min[axis];
    sort_along(items, (1..3).fold(0, |best, axis| if extent(axis) > extent(best) { axis } else { best }));
    items.len() / 2
}

/// The cheapest cut of `groups` in two, with its cost.
fn cheapest_cut(groups: &[(Bounds, u32)]) -> Option<(f32, usize)> {
    let add = |(bounds, count): (Bounds, u32), group: &(Bounds, u32)| (bounds.join(&group.0), count + group.1);
    let mut right = [(Bounds::EMPTY, 0); BINS + 1];
    for at in (1..groups.len()).rev() {
        right[at] = add(right[at + 1], &groups[at]);
    }
    let mut left = (Bounds::EMPTY, 0);
    let mut best = None;
    for at in 1..groups.len() {
        left = add(left, &groups[at - 1]);
        let cost = left.0.half_area() * left.1 as f32 + right[at].0.half_area() * right[at].1 as f32;
        if left.1 > 0 && right[at].1 > 0 && best.is_none_or(|(least, _)| cost < least) {
            best = Some((cost, at));
        }
    }
    best
}

fn split_packed(items: &mut [Item]) -> usize {
    let mut best = (f32::INFINITY, 0, 8);
    let mut sorted = [[items[0]; PACKED]; 3];
    for (axis, sorted) in sorted.iter_mut().enumerate() {
        let sorted = &mut sorted[..items.len()];
        sorted.copy_from_slice(items);
        sort_along(sorted, axis);
        let mut groups = [(Bounds::EMPTY, 0); PACKED / 8];
        for (group, eight) in groups.iter_mut().zip(sorted.chunks(8)) {
            *group = (bounds_of(eight), eight.len() as u32);
        }
        if let Some((cost, at)) = cheapest_cut(&groups).filter(|cut| cut.0 < best.0) {
            best = (cost, axis, at * 8);
        }
    }
    items.copy_from_slice(&sorted[best.1][..items.len()]);
    best.2
}

fn split_binned(items: &mut [Item]) -> Option<usize> {
    let centers = centers_of(items);
    let scale = [0, 1, 2].map(|axis| BINS as f32 / (centers.max[axis] - centers.min[axis]));
    let bin =
        |item: &Item, axis: usize| (((item.center(axis) - centers.min[axis]) * scale[axis]) as usize).min(BINS - 1);
    let mut bins = [[(Bounds::EMPTY, 0); BINS]; 3];
    for item in &*items {
        for (axis, bins) in bins.iter_mut().enumerate() {
            let (bounds, count) = &mut bins[bin(item, axis)];
            *bounds = bounds.join(&item.bounds);
            *count += 1;
        }
    }
    let cuts = (0..3).filter_map(|axis| cheapest_cut(&bins[axis]).map(|(cost, at)| (cost, axis, at)));
    let (_, axis, cut) = cuts.reduce(|best, next| if next.0 < best.0 { next } else { best })?;
    let mut left = 0;
    for at in 0..items.len() {
        let goes_left = bin(&items[at], axis) < cut;
        items.swap(left, at);
        left += usize::from(goes_left);
    }
    Some(left)
}
