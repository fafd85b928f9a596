//! Walks BVHs breadth first, across many queries at once.
//!
//! Each level is a flat list of a query and a node. Nothing in a level waits on anything else in it, so nodes are fetched
//! well ahead, and the children that a query meets are appended without a branch.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8, mask32x8, u32x8};
use underfoot_format::NONE;
use underfoot_format::bvh::{EntryGrid, MAX_DEPTH, Node};

use crate::geometry::DynamicBvh;
use crate::geometry::probe::Probe;
use crate::geometry::vector::Vector;
use crate::prefetch::{prefetch, warm};
use crate::simd::{CHUNK, PerHit, store_wanted};

/// The most entries in a level, and the most items found: 32 for each query.
const ROOM: usize = 32 * CHUNK;
/// How many entries ahead to fetch. Tuned on 4000 meshes of 250 triangles, where 24 and 48 do equally well.
pub(super) const AHEAD: usize = 32;

/// Rows of a query, a child as its node has it, and that child's owner.
#[derive(Zeroable)]
pub(super) struct Rows {
    pub queries: [u32; ROOM + 16 + AHEAD],
    pub children: [u32; ROOM + 16 + AHEAD],
    pub owners: [u32; ROOM + 16 + AHEAD],
    pub len: usize,
}

impl Rows {
    #[inline(always)]
    fn append<S: Simd>(&mut self, queries: u32x8<S>, children: u32x8<S>, wanted: mask32x8<S>) {
        let at = self.len % ROOM;
        store_wanted(queries, wanted, &mut self.queries[at..at + 8]);
        store_wanted(children, wanted, &mut self.children[at..at + 8]);
        self.len += wanted.to_bitmask().count_ones() as usize;
    }
}

#[derive(Zeroable)]
pub(super) struct Walk {
    /// By query: it met too much to list, so what was found for it is not all.
    overflowed: PerHit<bool>,
    any_has_overflowed: bool,
    level: Rows,
    met: Rows,
    pub items: Rows,
}

impl Walk {
    /// Has a query start at a node. A walk can take four starts for each hit of a chunk.
    #[inline(always)]
    pub fn start_at(&mut self, query: u32, root: u32) {
        let at = self.level.len % ROOM;
        self.level.queries[at] = query;
        self.level.children[at] = root;
        self.level.len += 1;
    }

    /// Has the `wanted` of eight queries start at the cells under their boxes, as [`EntryGrid::roots_under`] finds them. The
    /// starts are the numbers of cells until [`Walk::look_up_cells`].
    #[inline(always)]
    pub fn start_in_cells<S: Simd>(
        &mut self,
        grid: &EntryGrid,
        queries: u32x8<S>,
        [low, high]: [Vector<f32x8<S>>; 2],
        wanted: mask32x8<S>,
    ) {
        #[inline(always)]
        fn cell<S: Simd>(grid: &EntryGrid, i: usize, at: f32x8<S>) -> i32x8<S> {
            ((at - grid.low[i]) * grid.scale[i]).max_precise(0.0).min((grid.size[i] - 1) as f32).to_int()
        }
        let [near, far] = if grid.along == 1 { [low[1], high[1]] } else { [low[2], high[2]] };
        let [left, right] = [cell(grid, 0, low[0]), cell(grid, 0, high[0])];
        let [top, bottom] = [cell(grid, 1, near), cell(grid, 1, far)];
        let is_large = (right - left).simd_gt(1) | (bottom - top).simd_gt(1);
        let is_wide = wanted & !is_large & right.simd_ne(left);
        let is_tall = wanted & !is_large & bottom.simd_ne(top);
        let columns = grid.size[0] as i32;
        let first = top * columns + left;
        // A number that is no cell's stands for the root.
        self.level.append(queries, is_large.select(i32x8::splat(first.simd, -1), first).bitcast(), wanted);
        if (is_wide | is_tall).any_true() {
            self.level.append(queries, (first + 1).bitcast(), is_wide);
            self.level.append(queries, (first + columns).bitcast(), is_tall);
            self.level.append(queries, (first + (columns + 1)).bitcast(), is_wide & is_tall);
        }
    }

    pub fn look_up_cells(&mut self, grid: &EntryGrid) {
        let level = &mut self.level;
        for start in &mut level.children[..level.len] {
            *start = grid.roots.get(*start as usize).copied().unwrap_or(grid.root);
        }
    }

    /// Finds the items that each probe meets from its starts. Their owners are read only if `OWNED`.
    #[inline(never)]
    pub fn run<P: Probe, const OWNED: bool>(&mut self, level: Level, nodes: &[Node], probes: &PerHit<P>) {
        self.items.len = 0;
        dispatch!(level, simd => for _ in 0..MAX_DEPTH {
            if self.level.len == 0 {
                break;
            }
            self.test::<_, P, OWNED>(simd, nodes, probes);
            self.sort::<_, OWNED>(simd);
        });
        self.level.len = 0;
    }

    /// As [`Walk::run`], in the dynamic BVH, which is binary. Its items have no [`ITEM`](underfoot_format::bvh::ITEM) bit.
    #[inline(never)]
    pub fn run_dynamic<P: Probe>(&mut self, bvh: &DynamicBvh, probes: &PerHit<P>) {
        let Self { level, met, items, .. } = self;
        items.len = 0;
        let mut this = &mut *level;
        let mut next = &mut *met;
        while this.len > 0 {
            next.len = 0;
            for (&query, &node) in this.queries[..this.len].iter().zip(&this.children) {
                if next.len.max(items.len) >= ROOM {
                    self.overflowed[query] = true;
                    self.any_has_overflowed = true;
                    continue;
                }
                let (bounds, children) = bvh.open(node);
                let is_met = probes[query].meets_box(bounds);
                let is_leaf = children[1] == NONE;
                items.queries[items.len] = query;
                items.children[items.len] = children[0];
                items.len += usize::from(is_met & is_leaf);
                next.queries[next.len..][..2].fill(query);
                next.children[next.len..][..2].copy_from_slice(&children);
                next.len += 2 * usize::from(is_met & !is_leaf);
            }
            std::mem::swap(&mut this, &mut next);
        }
        level.len = 0;
    }

    /// Calls `visit` with each query that has overflowed, and forgets them.
    #[inline(always)]
    pub fn take_overflowed(&mut self, mut visit: impl FnMut(u32)) {
        if std::mem::take(&mut self.any_has_overflowed) {
            for (query, overflowed) in (0..).zip(&mut self.overflowed.0) {
                if std::mem::take(overflowed) {
                    visit(query);
                }
            }
        }
    }

    /// Lists the children that each entry of the level meets.
    #[inline(always)]
    fn test<S: Simd, P: Probe, const OWNED: bool>(&mut self, simd: S, nodes: &[Node], probes: &PerHit<P>) {
        let Self { level, met, .. } = self;
        let len = level.len.min(ROOM + 8);
        // Whatever is met may be an item, so the room that items have left bounds both lists.
        let room = ROOM - self.items.len.min(ROOM);
        warm(nodes, level.children[..len].iter().copied());
        for &node in &level.children[..len.min(AHEAD)] {
            prefetch(nodes, node as usize, 0);
            prefetch(nodes, node as usize, 64);
        }
        let mut count = 0;
        let entries = level.queries[..len].iter().zip(&level.children[..len]);
        for ((&query, &node), &coming) in entries.zip(&level.children[AHEAD..AHEAD + len]) {
            prefetch(nodes, coming as usize, 0);
            prefetch(nodes, coming as usize, 64);
            let Some(node) = nodes.get(node as usize) else { continue };
            if count >= room {
                self.overflowed[query] = true;
                self.any_has_overflowed = true;
                continue;
            }
            let at = count % ROOM;
            let touching = probes[query].meets(simd, node);
            store_wanted(u32x8::load_array_ref(simd, &node.children), touching, &mut met.children[at..at + 8]);
            if OWNED {
                store_wanted(u32x8::load_array_ref(simd, &node.owners), touching, &mut met.owners[at..at + 8]);
            }
            u32x8::splat(simd, query).store_slice(&mut met.queries[at..at + 8]);
            count += touching.to_bitmask().count_ones() as usize;
        }
        met.len = count;
    }

    /// Sorts what was met into the next level and the items.
    #[inline(always)]
    fn sort<S: Simd, const OWNED: bool>(&mut self, simd: S) {
        #[inline(always)]
        fn append<S: Simd>(simd: S, from: &[u32], to: &mut [u32], wanted: mask32x8<S>) {
            store_wanted(u32x8::from_slice(simd, &from[..8]), wanted, &mut to[..8]);
        }
        let Self { level, met, items, .. } = self;
        let mut node_count = 0;
        let mut item_count = items.len;
        for at in (0..met.len).step_by(8) {
            let children = u32x8::from_slice(simd, &met.children[at..at + 8]);
            let is_listed = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_lt((met.len - at) as i32);
            let has_item_bit = children.bitcast::<i32x8<S>>().simd_lt(0);
            let is_node = is_listed & !has_item_bit;
            let is_item = is_listed & has_item_bit & children.simd_ne(NONE);
            append(simd, &met.queries[at..], &mut level.queries[node_count..], is_node);
            append(simd, &met.children[at..], &mut level.children[node_count..], is_node);
            append(simd, &met.queries[at..], &mut items.queries[item_count..], is_item);
            append(simd, &met.children[at..], &mut items.children[item_count..], is_item);
            if OWNED {
                append(simd, &met.owners[at..], &mut items.owners[item_count..], is_item);
            }
            node_count += is_node.to_bitmask().count_ones() as usize;
            item_count += is_item.to_bitmask().count_ones() as usize;
        }
        level.len = node_count;
        items.len = item_count;
    }
}
