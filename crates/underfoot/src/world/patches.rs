//! What lies over colliders and was put there at run time: volumes, paint, media, and overlays that moved.

use std::collections::BTreeMap;
use std::sync::Arc;

use underfoot_format::bvh::Bounds;
use underfoot_format::level_axes;
use underfoot_format::occupancy::Occupancy;
use underfoot_format::volume::Shape;

use super::patch_cells::{PER_CELL, PatchCells};
use crate::geometry::DynamicBvh;
use crate::prefetch::prefetch_whole;
use crate::{Collider, PatchId, SurfaceId};

#[derive(Clone, PartialEq)]
pub(crate) enum Patch {
    Volume(AddedVolume),
    MediumVolume(AddedVolume),
    /// The centre is along the two level axes, in the configuration's coordinates.
    Paint {
        terrain: Collider,
        center: [f64; 2],
        radius: f64,
        surface: SurfaceId,
    },
    Overlay(Collider),
    MediumMesh(Collider),
}

#[derive(Clone, PartialEq)]
pub(crate) struct AddedVolume {
    pub shape: Shape,
    pub surface: SurfaceId,
    pub replaces: Option<Arc<[SurfaceId]>>,
}

impl Patch {
    /// Whether it is a volume or paint, and not a collider's reach.
    pub fn is_added(&self) -> bool {
        !matches!(self, Self::Overlay(_) | Self::MediumMesh(_))
    }

    fn is_medium(&self) -> bool {
        matches!(self, Self::MediumVolume(_) | Self::MediumMesh(_))
    }
}

#[derive(Clone)]
struct Entry {
    patch: Patch,
    /// Later patches have greater ids.
    id: PatchId,
    bounds: Bounds,
    leaf: u32,
}

/// Cells along a side of the occupancy grid: 32 KiB.
const OCCUPANCY_SIDE: u32 = 512;
/// How many bits of serial numbers are left to a world before they reach those of a world with the next salt.
const SERIAL_BITS: u32 = 29;

#[derive(Clone)]
pub(crate) struct Patches {
    anchor: [f64; 3],
    up: usize,
    entries: Vec<Option<Entry>>,
    free: Vec<u32>,
    index_of: BTreeMap<PatchId, u32>,
    /// The id of the newest volume or paint.
    pub serial: u64,
    bvh: DynamicBvh,
    cells: PatchCells,
    occupancy: Occupancy,
    occupancy_bits: Vec<u32>,
    /// What the occupancy grid spans.
    extent: Bounds,
    /// How many removed patches still have their bits set.
    stale_marks: usize,
    /// How many are media.
    media: usize,
}

impl Patches {
    /// Serial numbers start where the salt says, so another world's ids are not these.
    pub fn new(anchor: [f64; 3], up: usize, salt: u32) -> Self {
        Self {
            anchor,
            up,
            entries: Vec::new(),
            free: Vec::new(),
            index_of: BTreeMap::new(),
            serial: u64::from(salt) << SERIAL_BITS,
            bvh: DynamicBvh::default(),
            cells: PatchCells::new(up),
            occupancy: Occupancy::EMPTY,
            occupancy_bits: Vec::new(),
            extent: Bounds::EMPTY,
            stale_marks: 0,
            media: 0,
        }
    }

    /// The id of an overlay or a medium that has moved. It takes no serial number, so it depends on no history of edits,
    /// and its top bit is set, which no serial number's is.
    pub fn id_of(collider: Collider) -> PatchId {
        PatchId::from_bits(collider.to_bits()).expect("no handle is 0")
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bvh.is_empty()
    }

    pub fn len(&self) -> usize {
        self.index_of.len()
    }

    #[inline]
    pub fn has_media(&self) -> bool {
        self.media > 0
    }

    /// What the boxes and the occupancy grid are relative to.
    #[inline]
    pub fn anchor(&self) -> [f64; 3] {
        self.anchor
    }

    /// Where a patch may be: a grid and its bits.
    #[inline]
    pub fn occupancy(&self) -> (&Occupancy, &[u32]) {
        (&self.occupancy, &self.occupancy_bits)
    }

    /// Calls `visit` with each patch whose box is within `margin` of a point in the configuration's coordinates.
    #[inline]
    pub fn visit<'a>(&'a self, point: [f64; 3], margin: [f32; 3], mut visit: impl FnMut(PatchId, &'a Patch)) {
        let near = self.near(point, margin);
        let mut visit_entry = |index: u32| {
            if let Some(Some(entry)) = self.entries.get(index as usize)
                && entry.bounds.touches(&near)
            {
                visit(entry.id, &entry.patch);
            }
        };
        match self.cells.at(&near) {
            Some(listed) => listed.iter().copied().for_each(visit_entry),
            None => self.bvh.visit(&near, &mut visit_entry),
        }
    }

    #[inline(always)]
    fn near(&self, point: [f64; 3], margin: [f32; 3]) -> Bounds {
        let along = |axis: usize| (point[axis] - self.anchor[axis]) as f32;
        Bounds::near([along(0), along(1), along(2)], margin)
    }

    /// The indices, and [`NONE`](underfoot_format::NONE)s, of the patches that may be within `margin` of a point, if they are few.
    #[inline(always)]
    pub fn cell_at(&self, point: [f64; 3], margin: f32) -> Option<&[u32; PER_CELL]> {
        self.cells.at(&self.near(point, [margin; 3]))
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<(PatchId, &Patch)> {
        let entry = self.entries.get(index as usize)?.as_ref()?;
        Some((entry.id, &entry.patch))
    }

    #[inline(always)]
    pub fn prefetch(&self, index: u32) {
        prefetch_whole(&self.entries, index as usize);
    }

    /// Whether any patch's box touches the one with these corners, in the configuration's coordinates.
    pub fn any_within(&self, corners: [[f64; 3]; 2]) -> bool {
        let corners = corners.map(|corner| [0, 1, 2].map(|axis| (corner[axis] - self.anchor[axis]) as f32));
        let mut is_touched = false;
        self.bvh.visit(&Bounds::of(&corners), &mut |_| is_touched = true);
        is_touched
    }

    pub fn iter(&self) -> impl Iterator<Item = (PatchId, &Patch)> {
        self.entries.iter().flatten().map(|entry| (entry.id, &entry.patch))
    }

    /// The volumes and the paint, oldest first.
    pub fn added(&self) -> impl Iterator<Item = (PatchId, &Patch)> {
        let all = self.index_of.values().filter_map(|&index| self.get(index));
        all.filter(|(_, patch)| patch.is_added())
    }

    pub fn find(&self, id: PatchId) -> Option<&Patch> {
        self.get(*self.index_of.get(&id)?).map(|(_, patch)| patch)
    }

    /// Adds a volume or paint, as the newest.
    pub fn add(&mut self, patch: Patch) -> PatchId {
        self.serial += 1;
        let id = PatchId::from_bits(self.serial).expect("serial numbers start at 1");
        self.put_added(id, patch);
        id
    }

    /// Gives a volume or paint an id, in place of any that had it.
    pub fn put_added(&mut self, id: PatchId, patch: Patch) {
        let bounds = match patch {
            Patch::Volume(ref volume) | Patch::MediumVolume(ref volume) => volume.shape.bounds(self.anchor),
            Patch::Paint { center, radius, .. } => self.bounds_of_paint(center, radius),
            Patch::Overlay(_) | Patch::MediumMesh(_) => unreachable!("a mesh has its collider's bounds"),
        };
        self.put(id, patch, bounds);
    }

    fn bounds_of_paint(&self, center: [f64; 2], radius: f64) -> Bounds {
        let mut point = self.anchor;
        for (axis, coordinate) in level_axes(self.up).into_iter().zip(center) {
            point[axis] = coordinate;
        }
        let mut bounds = Shape::sphere(point, radius).bounds(self.anchor);
        // Height does not matter to paint. These ends leave the areas that the BVH compares finite.
        bounds.min[self.up] = -1e18;
        bounds.max[self.up] = 1e18;
        bounds
    }

    pub fn put(&mut self, id: PatchId, patch: Patch, bounds: Bounds) {
        self.remove(id);
        let index = self.free.pop().unwrap_or(self.entries.len() as u32);
        self.index_of.insert(id, index);
        self.media += usize::from(patch.is_medium());
        self.entries.resize(self.entries.len().max(index as usize + 1), None);
        self.entries[index as usize] = Some(Entry { patch, id, bounds, leaf: self.bvh.insert(bounds, index) });

        let fits = |axis: usize| self.extent.min[axis] <= bounds.min[axis] && bounds.max[axis] <= self.extent.max[axis];
        if level_axes(self.up).into_iter().all(fits) && !self.cells.is_too_coarse_for(self.entries.len()) {
            self.cells.insert(&bounds, index);
            self.occupancy.mark(&mut self.occupancy_bits, &bounds, self.up);
        } else {
            self.rebuild_grids();
        }
    }

    pub fn remove(&mut self, id: PatchId) -> Option<Patch> {
        let index = self.index_of.remove(&id)?;
        let entry = self.entries[index as usize].take()?;
        self.bvh.remove(entry.leaf);
        self.cells.remove(&entry.bounds, index);
        self.free.push(index);
        self.media -= usize::from(entry.patch.is_medium());
        self.stale_marks += 1;
        if self.stale_marks > self.entries.len() + 64 {
            self.rebuild_grids();
        }
        Some(entry.patch)
    }

    /// The new grids have room to spare, so that patches that spread out rebuild them only now and then.
    fn rebuild_grids(&mut self) {
        let all = self.entries.iter().flatten().fold(Bounds::EMPTY, |all, entry| all.join(&entry.bounds));
        let [width, depth] = level_axes(self.up).map(|axis| all.max[axis] - all.min[axis]);
        let roomy = if self.is_empty() { all } else { all.grown([width.max(depth) / 2.0; 3]) };
        // A patch at infinity makes an end NaN. Nothing would fit that, and each new patch would rebuild the grids.
        let (min, max) = (roomy.min.map(|end| end.max(f32::NEG_INFINITY)), roomy.max.map(|end| end.min(f32::INFINITY)));
        self.extent = Bounds { min, max };
        self.stale_marks = 0;
        self.occupancy = Occupancy::over(&self.extent, self.up, OCCUPANCY_SIDE);
        self.occupancy_bits.clear();
        self.occupancy_bits.resize(self.occupancy.words(), 0);
        self.cells.reset(&self.extent, self.entries.len());
        for (index, entry) in (0..).zip(&self.entries) {
            let Some(entry) = entry else { continue };
            self.cells.insert(&entry.bounds, index);
            self.occupancy.mark(&mut self.occupancy_bits, &entry.bounds, self.up);
        }
    }
}
