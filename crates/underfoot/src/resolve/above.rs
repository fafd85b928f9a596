//! What lies above a collider's own answer: paint, overlays and volumes.

use underfoot_format::bvh::Bounds;
use underfoot_format::cover::Cover;
use underfoot_format::level_axes;

use super::nearest::Aim;
use crate::world::part::Part;
use crate::world::patches::Patch;
use crate::{Collider, Source, SurfaceId, World};

/// Overlays whose heights differ by less than this are level, and the first of them wins.
const LEVEL: f64 = 1e-5;

/// A surface before conditions, and what decided it.
pub(crate) type Verdict = (SurfaceId, Source);

/// The best overlay so far: its height over the hit, its place in the order of ties, its surface and its slot.
pub(crate) type Highest = Option<(f64, (usize, u32, u32), SurfaceId, u32)>;

/// A volume's place in their order: 0 if it was added at run time, else its pack's rank from 1; then its index there.
pub(crate) type Rank = (usize, u64);

/// A cover, as seen from the world's origin.
#[derive(Clone, Copy)]
pub(crate) struct Covered<'a> {
    pub cover: &'a Cover,
    pub bits: &'a [u32],
    /// The world's origin, relative to the cover's.
    pub shift: [f64; 3],
    pub up: usize,
}

impl Covered<'_> {
    /// Whether something may be near a position.
    #[inline]
    pub fn covers(&self, position: [f32; 3]) -> bool {
        let ([u, v], along) =
            (level_axes(self.up), |axis: usize| (f64::from(position[axis]) + self.shift[axis]) as f32);
        self.cover.covers(self.bits, [along(u), along(v)])
    }
}

impl Part {
    /// Looks at one overlay's triangles over and under a position. `rank` is the part's place in the order of ties.
    fn raise(&self, highest: &mut Highest, rank: usize, index: u32, position: [f32; 3]) {
        let (record, pose, up) = (self.record(index), self.pose(index), self.up());
        let Some(mesh) = self.mesh(record.shape) else { return };
        let aim = Aim::new(self, &pose, position);
        let squared = f64::from(aim.scale) * f64::from(aim.scale);
        // Each world axis, as the frame sees it.
        let axes = [0, 1, 2].map(|axis| pose.placement.columns[axis]);
        let end = |sign: f32| {
            let point = [0, 1, 2].map(|at| aim.point[at] + axes[up][at] * record.overlay * sign);
            Aim { point, ..aim }.vicinity(mesh).bounds(record.overlay * 1e-3)
        };
        mesh.bvh.visit(self.tables().nodes, &end(1.0).join(&end(-1.0)), |triangle| {
            let Some(corners) = self.tables().triangles.get(triangle as usize) else { return };
            let in_world = |corner: [f32; 3]| {
                axes.map(|axis| (0..3).map(|at| f64::from(axis[at]) * f64::from(corner[at])).sum::<f64>() * squared)
            };
            let Some((height, shares)) = crossing(aim.corners(corners).map(in_world), up) else { return };
            let order = (rank, index, triangle);
            let wins =
                highest.is_none_or(|(top, first, ..)| height > top + LEVEL || (height >= top - LEVEL && order < first));
            if wins && height.abs() <= f64::from(record.overlay) * (1.0 + 1e-6) {
                let slot = self.triangle_slot(index, triangle, shares);
                if !self.palette.source(slot).is_fallback() {
                    *highest = Some((height, order, self.palette.dry[self.palette.place(slot)], slot));
                }
            }
        });
    }
}

/// Where the upright line through the origin crosses a triangle: the height, and the second and third corners' shares. Each
/// edge gives its two triangles opposite values exactly, so nothing slips between them.
fn crossing(corners: [[f64; 3]; 3], up: usize) -> Option<(f64, [f32; 2])> {
    let ([u, v], [a, b, c]) = (level_axes(up), corners);
    let areas = [(b, c), (c, a), (a, b)].map(|(p, q)| p[u] * q[v] - p[v] * q[u]);
    let [of_a, of_b, of_c] = areas.map(|area| area / (areas[0] + areas[1] + areas[2]));
    let inside = [of_a, of_b, of_c].iter().all(|share| (0.0..=1.0).contains(share));
    inside.then(|| (a[up] * of_a + b[up] * of_b + c[up] * of_c, [of_b as f32, of_c as f32]))
}

impl World {
    /// The covers that have anything under them: the run-time patches', and each pack's but that with the key `except`.
    #[inline]
    pub(crate) fn covers(&self, except: Option<u32>) -> impl Iterator<Item = Covered<'_>> {
        let (patches, up) = (&*self.patches, self.up);
        let shift = [0, 1, 2].map(|axis| self.origin[axis] - patches.anchor[axis]);
        let patched =
            (!patches.is_empty()).then_some(Covered { cover: &patches.cover, bits: &patches.cover_bits, shift, up });
        let parts = self.loaded().filter(move |part| !part.tables().cover.is_empty() && Some(part.key) != except);
        parts
            .map(move |part| Covered {
                cover: &part.tables().level().cover,
                bits: part.tables().cover,
                shift: part.shift,
                up,
            })
            .chain(patched)
    }

    /// What takes the place of the verdict of the collider `owner`, if anything does.
    pub(crate) fn above(&self, position: [f32; 3], owner: Option<Collider>, own: Verdict) -> Option<Verdict> {
        if own.1 == Source::Invalid {
            return None;
        }
        let (highest, paint) = self.overlay_and_paint(position, owner, own);
        let overlay = highest.map(|(_, _, surface, _)| (surface, Source::Overlay));
        let under = overlay.or(paint.map(|surface| (surface, Source::Terrain))).filter(|_| own.1 != Source::Override);
        self.volume(position, under.unwrap_or(own).0).map(|(_, surface)| (surface, Source::Volume)).or(under)
    }

    /// The highest overlay that has an answer at a position, and the newest paint there.
    #[inline]
    pub(crate) fn overlay_and_paint(
        &self,
        position: [f32; 3],
        owner: Option<Collider>,
        own: Verdict,
    ) -> (Highest, Option<SurfaceId>) {
        let point = self.absolute(position);
        let (mut paint, mut highest) = (None, None);
        self.patches.visit(point, |id, patch| match *patch {
            Patch::Paint { terrain, center, radius, surface } => {
                let [a, b] = [0, 1].map(|i| point[level_axes(self.up)[i]] - center[i]);
                if Some(terrain) == owner && a * a + b * b <= radius * radius && own.1 != Source::Tree {
                    paint = paint.max(Some((id, surface)));
                }
            }
            Patch::Overlay(collider) => {
                for (part, index) in self.find(collider).into_iter() {
                    let rank = self.loaded().position(|other| other.key == part.key).unwrap_or(0);
                    part.raise(&mut highest, rank, index, position);
                }
            }
            Patch::Volume { .. } => {}
        });
        for (rank, part) in self.loaded().enumerate() {
            part.tables().level().overlays.visit(part.tables().nodes, &Bounds::of(&[part.within(position)]), |index| {
                if part.is_in_place(index) {
                    part.raise(&mut highest, rank, index, position);
                }
            });
        }
        (highest, paint.map(|(_, surface)| surface))
    }

    /// The first volume that holds a position and applies. One that `replaces` looks at what the volumes after it and all
    /// the other sources would answer, so they are applied from the last that matters to the first.
    pub(crate) fn volume(&self, position: [f32; 3], under: SurfaceId) -> Option<(Rank, SurfaceId)> {
        let (mut outright, mut selective) = (None, false);
        self.visit_volumes(position, under, |rank, surface, replaces| match replaces {
            None => outright = outright.filter(|&first| first < (rank, surface)).or(Some((rank, surface))),
            Some(_) => selective = true,
        });
        let mut applied = outright;
        while selective {
            let (after, current) = applied.unwrap_or(((usize::MAX, 0), under));
            let mut next = None;
            self.visit_volumes(position, current, |rank, surface, replaces| {
                if rank < after && replaces == Some(true) {
                    next = next.max(Some((rank, surface)));
                }
            });
            (applied, selective) = (next.or(applied), next.is_some());
        }
        applied
    }

    /// Calls `visit` with each volume that holds a position: its rank, its surface and, if it is selective, whether it
    /// replaces `under`.
    pub(crate) fn visit_volumes(
        &self,
        position: [f32; 3],
        under: SurfaceId,
        mut visit: impl FnMut(Rank, SurfaceId, Option<bool>),
    ) {
        let point = self.absolute(position);
        self.patches.visit(point, |id, patch| match patch {
            Patch::Volume { shape, surface, replaces } if shape.holds(point) => {
                visit((0, !id.to_bits()), *surface, replaces.as_ref().map(|all| all.contains(&under)));
            }
            _ => {}
        });
        for (rank, part) in (1..).zip(self.loaded()) {
            let tables = part.tables();
            tables.level().volumes.visit(tables.nodes, &Bounds::of(&[part.within(position)]), |index| {
                if let Some(volume) = tables.volumes.get(index as usize).filter(|volume| volume.shape.holds(point))
                    && let Some(surface) = part.surface(volume.surface)
                {
                    let replaces =
                        || volume.replaces.of(tables.lists).iter().any(|&one| part.surface(one) == Some(under));
                    visit((rank, index.into()), surface, (volume.selective != 0).then(replaces));
                }
            });
        }
    }
}
