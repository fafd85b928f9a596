//! Colliders that are not as they were baked: moved, added, removed, hidden or shown.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use underfoot_format::bvh::Bounds;
use underfoot_format::collider::{Collider as Record, UNMOVED};
use underfoot_format::index;
use underfoot_format::pose::Pose;

use super::Geometry;
use super::query::ANYWHERE;

/// How much room a collider that keeps moving gets round its box in the dynamic BVH, as a share of its size.
const ROOM_TO_MOVE: f32 = 0.25;

/// What has become of one collider.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub collider: u32,
    /// The baked collider that it is or copies. [`underfoot_format::NONE`] for one that copies none.
    pub original: u32,
    /// The transform that the game gave it, in the configuration's coordinates, and that as a pose.
    pub transform: Option<DAffine3>,
    pose: Option<Pose>,
    pub removed: bool,
    /// Whether it is hidden, if the game has said.
    hidden: Option<bool>,
    /// Whether the pack's own BVHs are wrong about it.
    displaced: bool,
    /// Where it is in the dynamic BVH.
    leaf: Option<u32>,
}

impl Move {
    fn new(collider: u32, original: u32, transform: Option<DAffine3>) -> Self {
        let pose = transform.as_ref().map(Pose::new);
        Self { collider, original, transform, pose, removed: false, hidden: None, displaced: false, leaf: None }
    }
}

/// The two lists are shared apart, so that a snapshot of a world in which things keep moving copies only the short one.
#[derive(Clone)]
pub(super) struct Moves {
    /// By collider: 0, or its index in `list` plus 1.
    numbers: Arc<Vec<u32>>,
    list: Arc<Vec<Move>>,
}

impl Geometry {
    /// Whether any collider has been moved, added or removed.
    #[inline(always)]
    pub fn has_moves(&self) -> bool {
        self.moves.is_some()
    }

    pub fn moves(&self) -> &[Move] {
        self.moves.as_ref().map_or(&[], |moves| &moves.list)
    }

    #[inline(always)]
    fn move_of(&self, collider: u32) -> Option<&Move> {
        let moves = self.moves.as_ref()?;
        let number = *moves.numbers.get(collider as usize)?;
        moves.list.get((number as usize).checked_sub(1)?)
    }

    /// Whether the pack's own BVHs still have a collider where it is.
    #[inline(always)]
    pub fn is_as_baked(&self, collider: u32) -> bool {
        self.move_of(collider).is_none_or(|found| !found.displaced)
    }

    #[inline(always)]
    pub fn is_removed(&self, collider: u32) -> bool {
        self.move_of(collider).is_some_and(|found| found.removed)
    }

    /// Whether the game has hidden or shown a collider.
    #[inline(always)]
    pub fn hidden_edit(&self, collider: u32) -> Option<bool> {
        self.move_of(collider)?.hidden
    }

    /// The baked collider that a collider is or copies.
    #[inline(always)]
    pub fn original(&self, collider: u32) -> u32 {
        self.move_of(collider).map_or(collider, |found| found.original)
    }

    #[inline(always)]
    pub fn moved_pose(&self, collider: u32) -> Option<&Pose> {
        self.move_of(collider)?.pose.as_ref()
    }

    pub fn moved_transform(&self, collider: u32) -> Option<DAffine3> {
        self.move_of(collider)?.transform
    }

    /// The transform from a moved collider to where it was baked, for positions relative to the world's origin. A flattened
    /// collider has no way back, and leaves them where they are.
    pub fn way_back(&self, collider: u32) -> Option<DAffine3> {
        let now = self.moved_pose(collider)?.to_affine();
        let baked = self.tables().pose(self.original(collider)).to_affine();
        let origin = DAffine3::from_translation(self.origin.into());
        let back = (origin.inverse() * baked) * (origin.inverse() * now).inverse();
        Some(if back.is_finite() { back } else { DAffine3::IDENTITY })
    }

    /// Where a position on a moved collider is on the baked one.
    pub fn carry_back(&self, collider: u32, position: [f32; 3]) -> Option<[f32; 3]> {
        let carried = self.way_back(collider)?.transform_point3(DVec3::from(position.map(f64::from))).as_vec3();
        Some(if carried.is_finite() { carried.into() } else { position })
    }

    /// Calls `visit` with each moved or spawned member of a set whose box, relative to the pack's origin, `is_met`.
    pub(super) fn visit_moved(&self, set: u32, is_met: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(u32)) {
        self.dynamic.visit_where(&is_met, &mut |collider| {
            if self.is_moved_member(set, collider) {
                visit(collider);
            }
        });
    }

    /// Whether a collider of the dynamic BVH is in a set.
    #[inline]
    pub(super) fn is_moved_member(&self, set: u32, collider: u32) -> bool {
        let has_role = |role: u32| self.record(collider).flags & role != 0 && !self.is_template(collider);
        match set {
            ANYWHERE => self.is_solid(collider),
            UNMOVED => self.is_solid(collider) && self.moved_pose(collider).is_none(),
            _ if set == self.tables().level().overlays => has_role(Record::OVERLAY),
            _ if set == self.tables().level().media.meshes => has_role(Record::MEDIUM),
            _ => self.members(set).binary_search(&collider).is_ok(),
        }
    }

    /// Puts a copy of `original` at an index, which may be the next one, in place of all that was there.
    pub fn put(&mut self, collider: u32, original: u32, transform: Option<DAffine3>) {
        self.change(collider, |old| *old = Move { leaf: old.leaf, ..Move::new(collider, original, transform) });
    }

    pub fn set_transform(&mut self, collider: u32, transform: DAffine3) {
        self.change(collider, |moved| {
            moved.transform = Some(transform);
            moved.pose = Some(Pose::new(&transform));
        });
    }

    pub fn remove(&mut self, collider: u32) {
        self.change(collider, |gone| gone.removed = true);
    }

    pub fn set_hidden(&mut self, collider: u32, hidden: Option<bool>) {
        if self.hidden_edit(collider) != hidden {
            self.change(collider, |switched| switched.hidden = hidden);
        }
    }

    /// A collider's record, with the flag that the game has set in place of the baked one.
    pub(super) fn record_now(&self, collider: u32) -> Record {
        let record = *self.record(collider);
        match self.hidden_edit(collider) {
            Some(true) => Record { flags: record.flags | Record::HIDDEN, ..record },
            Some(false) => Record { flags: record.flags & !Record::HIDDEN, ..record },
            None => record,
        }
    }

    fn change(&mut self, collider: u32, change: impl FnOnce(&mut Move)) {
        change(self.move_mut(collider));
        let is_switched = self.record_now(collider).is_solid() != self.record(collider).is_solid();
        let changed = self.move_mut(collider);
        changed.displaced = is_switched || changed.removed || changed.pose.is_some() || changed.original != collider;
        let leaf = self.refit(collider);
        self.move_mut(collider).leaf = leaf;
    }

    fn move_mut(&mut self, collider: u32) -> &mut Move {
        let baked = self.tables().colliders.len();
        let moves = self.moves.get_or_insert_with(|| Moves { numbers: Arc::new(vec![0; baked]), list: Arc::default() });
        let list = Arc::make_mut(&mut moves.list);
        let index = collider as usize;
        if moves.numbers.get(index).is_none_or(|&number| number == 0) {
            list.push(Move::new(collider, collider, None));
            let numbers = Arc::make_mut(&mut moves.numbers);
            numbers.resize(numbers.len().max(index + 1), 0);
            numbers[index] = list.len() as u32;
        }
        &mut list[moves.numbers[index] as usize - 1]
    }

    /// Brings the dynamic BVH in line with a collider, and gives its leaf. A template or a hidden one has a leaf too,
    /// since proxies find it.
    fn refit(&mut self, collider: u32) -> Option<u32> {
        let Move { leaf, removed, displaced, .. } = *self.move_of(collider)?;
        let bounds = match self.mesh(collider) {
            _ if removed || !displaced => None,
            Some(mesh) => Some(index::placed_bounds(mesh, &self.pose(collider), self.pack.origin())),
            None => self.bounds(collider, self.pack.origin()),
        };
        match (leaf, bounds) {
            (None, None) => None,
            (None, Some(bounds)) => Some(Arc::make_mut(&mut self.dynamic).insert(bounds, collider)),
            (Some(leaf), Some(bounds)) if self.dynamic.holds(leaf, &bounds) => Some(leaf),
            (Some(leaf), bounds) => {
                let dynamic = Arc::make_mut(&mut self.dynamic);
                dynamic.remove(leaf);
                let bounds = bounds?;
                let room = bounds.half_area().sqrt().min(1e18) * ROOM_TO_MOVE;
                Some(dynamic.insert(bounds.grown([room; 3]), collider))
            }
        }
    }
}
