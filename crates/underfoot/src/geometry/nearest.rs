//! The nearest triangle or collider to one hit.
//!
//! It is looked for in a small box, then in a larger one, and at last at any distance, by going to the nearest child first.

use underfoot_format::NONE;
use underfoot_format::bvh::{Bounds, Bvh, ITEM, MAX_WAITING, Node};
use underfoot_format::collider::Mesh;
use underfoot_format::index::{GRAZING, ROUNDING};

use super::Geometry;
use super::contest::Contest;
pub(crate) use super::contest::Nearest;
use super::local_point::LocalPoint;
use super::lone::{Lone, Met};
use super::measure::Measured;
use super::pairs::Carrier;
use super::probe::BoxProbe;
pub(crate) use super::query::ANYWHERE;
use super::query::{FromPoint, Query, Scope};
use super::vicinity::Vicinity;

/// The radius of the larger box, in first radii: 40 cm in most levels.
pub(super) const HOVERING: f32 = 16.0;
/// A box that holds more items than this is given up.
const MOST_IN_A_BOX: usize = 96;

/// From this distance on, a hit is far. Rounding then lets ever more of a BVH tie for the nearest: at last, all.
const FAR: f32 = 1e5;
/// How many items a far hit measures before it stops looking among those that all but tie.
const PATIENCE: u32 = 256;
/// The share of the least distance so far that a box must then be under. It takes in a walk's allowances for rounding.
const CLEARLY_NEARER: f32 = 0.99997;
/// A hit that is this many times a BVH's size from it is remote.
const REMOTE: f32 = 1e3;

/// Visits the items that may win a contest, near ones first, each with its owner.
fn descend(
    bvh: &Bvh,
    nodes: &[Node],
    around: &Vicinity,
    contest: &mut Contest<Nearest>,
    mut visit: impl FnMut(&mut Contest<Nearest>, u32, u32),
) {
    // Each waiting child's squared distance, the child, and its owner.
    let mut stack = [(0.0, bvh.root, 0); MAX_WAITING];
    let mut depth = usize::from(bvh.root != NONE);
    // A sound BVH has each node once; the count stops a damaged one that shares them.
    let mut budget = nodes.len();
    let mut within = contest.bound();
    let mut measured = 0;
    while let Some(top) = depth.checked_sub(1) {
        depth = top;
        let (squared, child, owner) = stack[top];
        if squared > within * within {
            continue;
        }
        if child & ITEM != 0 {
            visit(contest, child & !ITEM, owner);
            within = contest.bound();
            measured += 1;
            if within >= FAR && measured >= PATIENCE {
                // From very far, a box's distance rules nothing out under shear, nor if its square has overflowed.
                if (around.sheared && is_remote(bvh, around)) || (within * within).is_infinite() {
                    return;
                }
                within *= CLEARLY_NEARER;
            }
            continue;
        }
        if budget == 0 || top + 8 > stack.len() {
            continue;
        }
        let Some(node) = nodes.get(child as usize) else { continue };
        budget -= 1;
        for (lane, squared) in squared_distances(node, around).into_iter().enumerate() {
            if squared <= within * within && node.children[lane] != NONE {
                let mut at = depth;
                while at > top && stack[at - 1].0 < squared {
                    stack[at] = stack[at - 1];
                    at -= 1;
                }
                stack[at] = (squared, node.children[lane], node.owners[lane]);
                depth += 1;
            }
        }
    }
}

/// For each child of a node, a little less than the squared distance in the world to its box.
#[inline(always)]
fn squared_distances(node: &Node, around: &Vicinity) -> [f32; 8] {
    let mut squares = [0.0f32; 8];
    for axis in 0..3 {
        let corner = node.corner[axis] - around.center[axis];
        let step = node.step(axis);
        let in_world = 0.99999 / around.per_unit[axis];
        for (lane, square) in squares.iter_mut().enumerate() {
            let under = corner + f32::from(node.ends[axis][0][lane]) * step;
            let over = -(corner + f32::from(node.ends[axis][1][lane]) * step);
            let gap = (if under > over { under } else { over }) * in_world - around.slack;
            let gap = if gap > 0.0 { gap * gap } else { 0.0 };
            *square = if around.sheared { gap.max(*square) } else { gap + *square };
        }
    }
    squares
}

fn is_remote(bvh: &Bvh, around: &Vicinity) -> bool {
    Bounds::of(&[around.center]).extent() > bvh.bounds.extent() * REMOTE
}

impl Geometry {
    /// A mesh's nearest triangle, if it is no farther than `limit`.
    pub fn nearest_in_mesh(&self, collider: u32, position: [f32; 3], limit: f32) -> Nearest {
        self.nearest(&Carrier::new(self), self.scope_of(collider), position, limit)
    }

    /// The nearest of a set's colliders, if it is no farther than `limit`: where they are now, or `as_baked`.
    pub fn nearest_of(&self, set: u32, position: [f32; 3], limit: f32, as_baked: bool) -> Nearest {
        let carrier = if as_baked { Carrier::as_baked(self) } else { Carrier::new(self) };
        self.nearest(&carrier, Scope::Set(set), position, limit)
    }

    fn nearest(&self, carrier: &Carrier, scope: Scope, position: [f32; 3], limit: f32) -> Nearest {
        let limit = limit.max(self.touching());
        let first_radius = self.tables().level().search_radius;
        let mut at_most = limit;
        for radius in [first_radius, first_radius * HOVERING] {
            let query = Query::around(position, radius.min(at_most));
            let Some(found) = self.nearest_in_box(carrier, scope, query, limit) else { break };
            at_most = found.high.min(limit);
            if at_most <= query.to {
                return found;
            }
        }
        self.nearest_at_any_distance(carrier, scope, position, limit)
    }

    /// The nearest of what is in a query's box, unless that is too much.
    #[inline]
    fn nearest_in_box(&self, carrier: &Carrier, scope: Scope, query: Query, limit: f32) -> Option<Nearest> {
        let mut has_given_up = false;
        let found = Contest::nearest(limit, |contest| {
            let mut meet = |met: Met| match (met, scope) {
                (Met::Triangle { collider, triangle, measured }, _) => {
                    contest.enter(Nearest::new(measured, self.touching(), collider, triangle));
                }
                (Met::Terrain(terrain), Scope::Set(set)) => self.enter_terrain(contest, set, terrain, query.position),
                (Met::Terrain(_), Scope::Collider(_)) => {}
            };
            let level = self.level;
            let mut lone =
                Lone { geometry: self, level, carrier, query, skip: NONE, patience: MOST_IN_A_BOX, meet: &mut meet };
            lone.enter::<FromPoint, BoxProbe>(scope);
            has_given_up = lone.patience == 0;
        });
        (!has_given_up).then_some(found)
    }

    /// `limit` is at least what touches.
    #[inline(never)]
    pub(super) fn nearest_at_any_distance(
        &self,
        carrier: &Carrier,
        scope: Scope,
        position: [f32; 3],
        limit: f32,
    ) -> Nearest {
        let tables = self.tables();
        let local = |collider: u32| LocalPoint::new(self, &carrier.pose(collider), position);
        let enter_whole = |contest: &mut Contest<Nearest>, collider: u32| match (self.mesh(collider), scope) {
            (Some(mesh), _) => self.enter_mesh(contest, collider, mesh, &local(collider)),
            (None, Scope::Set(set)) => self.enter_terrain(contest, set, collider, position),
            (None, Scope::Collider(_)) => {}
        };
        let is_where_baked = |collider: u32| !carrier.follows_moves() || self.is_as_baked(collider);
        let around = Vicinity::in_pack(self, position, [0.0; 3]);
        Contest::nearest(limit, |contest| {
            let set = match scope {
                Scope::Set(set) => set,
                Scope::Collider(collider) => return enter_whole(contest, collider),
            };
            descend(&tables.set(set).triangles, tables.nodes, &around, contest, |contest, triangle, collider| {
                if is_where_baked(collider) {
                    self.enter_triangle(contest, collider, triangle, &local(collider));
                }
            });
            descend(&tables.set(set).wholes, tables.nodes, &around, contest, |contest, collider, _| {
                if is_where_baked(collider) {
                    enter_whole(contest, collider);
                }
            });
            if carrier.follows_moves() {
                let near = around.bounds(contest.bound());
                self.visit_moved(set, |bounds| bounds.touches(&near), |collider| enter_whole(contest, collider));
            }
        })
    }

    fn enter_terrain(&self, contest: &mut Contest<Nearest>, set: u32, terrain: u32, position: [f32; 3]) {
        if let Some(measured) = self.terrain_distance(set, terrain, position) {
            contest.enter(Nearest::new(measured, self.touching(), terrain, NONE));
        }
    }

    fn enter_mesh(&self, contest: &mut Contest<Nearest>, collider: u32, mesh: &Mesh, local: &LocalPoint) {
        descend(&mesh.bvh, self.tables().nodes, &local.vicinity(mesh), contest, |contest, triangle, _| {
            self.enter_triangle(contest, collider, triangle, local);
        });
    }

    #[inline]
    fn enter_triangle(&self, contest: &mut Contest<Nearest>, collider: u32, triangle: u32, local: &LocalPoint) {
        if let Some(corners) = self.triangle(triangle) {
            contest.enter(Nearest::new(local.measure(corners), self.touching(), collider, triangle));
        }
    }

    /// A terrain is as far as its ground along `up`. Beside it, only a proxy finds it, by its nearest edge. In a hole
    /// nothing does.
    #[inline]
    pub(super) fn terrain_distance(&self, set: u32, collider: u32, position: [f32; 3]) -> Option<Measured<f32>> {
        let ground = self.ground(self.terrain(collider)?, position);
        if ground.is_hole || (!ground.is_in_line && set == ANYWHERE) {
            return None;
        }
        let gap = |axis: usize| f64::from(position[axis]) + self.origin[axis] - ground.point[axis];
        let distance = match ground.is_in_line {
            true => gap(self.up()).abs(),
            false => (gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2)).sqrt(),
        };
        let rounding = self.magnitude(position)[self.up()] * ROUNDING;
        Some(Measured { distance: (distance as f32).min(f32::MAX), rounding, beside: (!ground.is_in_line).into() })
    }

    /// Whether a member of a set may be within `radius` of a position.
    #[inline(always)]
    pub fn may_be_near(&self, set: u32, position: [f32; 3], radius: f32) -> bool {
        let around = Vicinity::in_pack(self, position, [0.0; 3]);
        let near = around.bounds(radius + around.slack * GRAZING);
        !self.dynamic.is_empty() || self.tables().set(set).bounds().touches(&near)
    }

    /// Whether a solid collider may be within `reach` of a position. A pack without geometry can tell that much.
    pub fn may_be_within_reach(&self, position: [f32; 3]) -> bool {
        let near = self.within_reach(position);
        self.may_meet(|bounds| bounds.touches(&near))
    }

    /// Whether `is_met` holds for the box round the baked solid colliders, or for that of a moved one.
    pub(super) fn may_meet(&self, is_met: impl Fn(&Bounds) -> bool) -> bool {
        let baked = self.tables().set(ANYWHERE).bounds();
        let mut found = baked != Bounds::EMPTY && is_met(&baked);
        self.visit_moved(ANYWHERE, is_met, |_| found = true);
        found
    }

    /// Calls `visit` with the solid and the moved colliders that have a box within `reach`, some of them more than once.
    pub fn visit_within_reach(&self, position: [f32; 3], mut visit: impl FnMut(u32)) {
        let tables = self.tables();
        let near = self.within_reach(position);
        let solid = tables.set(ANYWHERE);
        solid.triangles.visit_owned(tables.nodes, &near, |_, collider| visit(collider));
        solid.wholes.visit(tables.nodes, &near, &mut visit);
        self.dynamic.visit(&near, &mut visit);
    }

    fn within_reach(&self, position: [f32; 3]) -> Bounds {
        Vicinity::in_pack(self, position, [0.0; 3]).bounds(self.settings.reach)
    }
}
