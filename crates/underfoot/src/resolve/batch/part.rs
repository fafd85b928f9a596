//! The stages that take one part's hits from their colliders to their surfaces.

use underfoot_format::NONE;
use underfoot_format::alphamap::ESCAPE;
use underfoot_format::collider::Collider as Record;
use underfoot_format::slot::Code;

use super::blend::{Blends, Spots};
use super::list::{Each, List};
use super::routes::Ranges;
use super::scans;
use super::search::Search;
use super::terrain;
use super::triangles::{Owned, Triangles};
use crate::answers::Rows;
use crate::resolve::blend::Spot;
use crate::resolve::ground::Hint;
use crate::resolve::nearest::Nearest;
use crate::world::palette::Palette;
use crate::world::part::{KEY_SHIFT, Part};
use crate::{Blend, Source, World};

/// At most a chunk of hits, whose handles one part owns or nobody does.
pub(super) struct PartHits<'a> {
    pub positions: &'a [[f32; 3]],
    pub handles: &'a [u64],
    pub triangles: &'a [u32],
    /// Empty, or for each hit the triangle that was found with its collider, or [`NONE`].
    pub found: &'a [u32],
    /// All the handles are the same.
    pub same: bool,
}

pub(super) struct Stages {
    /// An estimate of the nanoseconds that the chunk has taken, by what its hits needed.
    pub cost: usize,
    pub search: Box<Search>,
    /// Handles as a part with no seats has them.
    seated: Each<u64>,
    codes: Each<Code>,
    /// The collider that answers each hit. Filled only once something needs it.
    owners: Each<u32>,
    has_owners: bool,
    bytes: Each<u8>,
    places: Each<usize>,
    spots: Box<Each<Spot>>,
    sheltered: Each<bool>,
    near: Each<bool>,
    list: List,
    ranges: Box<Ranges>,
    triangles: Box<Triangles>,
    blends: Box<Blends>,
}

impl Stages {
    pub fn new() -> Self {
        Self {
            cost: 0,
            search: Search::new(),
            seated: Each::of(0),
            codes: Each::of(Code::NOTHING),
            owners: Each::of(0),
            has_owners: false,
            bytes: Each::of(0),
            places: Each::of(0),
            spots: Box::new(Each::of(Spot::NOWHERE)),
            sheltered: Each::of(false),
            near: Each::of(false),
            list: List::new(),
            ranges: Box::new(Ranges::new()),
            triangles: Box::new(Triangles::new()),
            blends: Box::new(Blends::new()),
        }
    }

    /// Fills the surfaces, and whichever of the sources, the colliders' own decal permissions and the blends have rows.
    pub fn resolve(&mut self, world: &World, part: &Part, hits: &PartHits, rows: &mut Rows) {
        let (count, level, blending) = (hits.positions.len(), world.level, !rows.blends.is_empty());
        let all_finite = scans::all_finite(level, hits.positions);
        (self.cost, self.has_owners) = (self.cost + 2 * count, false);
        if blending {
            self.spots.0[..count].iter_mut().for_each(|spot| spot.painting = NONE);
        }

        let sole = part.index_of(hits.handles[0]).filter(|_| hits.same && all_finite).map(|index| part.route(index));
        let on_terrain = sole.filter(|route| route.otherwise.kind() == Code::TERRAIN);
        let plane = on_terrain.and_then(|route| Some((route, part.planes.get(route.otherwise.index() as usize)?)));
        // A terrain's escapes stand in for its own pack's cover.
        let escaped = plane.map(|_| part.key);
        let mut is_covered = world.covers(escaped).next().is_some();
        if let Some((route, plane)) = plane {
            let palette =
                Palette::by_layer(part.palette.surfaces(route.flags & Record::SHELTERED != 0), plane.first_slot);
            let on = terrain::OnOne { plane, winners: part.tables().winners, palette, positions: hits.positions };
            let most = terrain::on_one(level, &on, &mut self.bytes, rows.surfaces);
            if most != ESCAPE && !is_covered && !blending {
                let sources = Palette::by_layer(&part.palette.sources, plane.first_slot);
                rows.sources
                    .iter_mut()
                    .zip(&self.bytes.0)
                    .for_each(|(source, &byte)| *source = sources[usize::from(byte)]);
                return rows.decals.fill(route.flags & Record::NO_DECALS == 0);
            }
            for (code, &byte) in self.codes.0[..count].iter_mut().zip(&self.bytes.0) {
                let slot = Code::new(Code::SLOT, plane.first_slot.wrapping_add(byte.into()));
                *code = if byte == ESCAPE { route.otherwise } else { slot };
            }
            for (spot, &position) in self.spots.0.iter_mut().zip(hits.positions).filter(|_| blending) {
                (spot.painting, spot.point) = (route.otherwise.index(), plane.on_alphamap(position));
            }
            self.near.0[..count].iter_mut().zip(&self.bytes.0).for_each(|(near, &byte)| *near = byte == ESCAPE);
            is_covered |= most == ESCAPE && !part.tables().cover.is_empty();
        } else {
            self.follow_routes(world, part, hits, all_finite);
            self.find_slots(world, part, hits, blending);
            self.near.0[..if is_covered { count } else { 0 }].fill(false);
        }
        if scans::any_pending(level, &self.codes.0[..count])
            && self.list.select(level, &self.codes, count, Code::TERRAIN)
        {
            for &hit in self.list.hits() {
                let slot;
                (slot, self.spots[hit]) = part.terrain_slot(self.codes[hit].index(), hits.positions[hit as usize]);
                self.codes[hit] = Code(slot);
            }
            self.cost += 100 * self.list.hits().len();
        }

        self.read_palette(world, part, hits, rows, blending || is_covered);
        if is_covered {
            self.look_above(world, part, hits, rows, escaped);
        }
        if blending {
            rows.blends.iter_mut().zip(&*rows.surfaces).for_each(|(blend, &surface)| *blend = Blend::of(surface));
            self.list.fill(0..count as u32, |hit| {
                (self.spots[hit].painting != NONE)
                    & matches!(rows.sources[hit as usize], Source::Terrain | Source::Mask)
            });
            let from = Spots { part, spots: &self.spots, sheltered: &self.sheltered };
            self.blends.fill(level, &from, self.list.hits(), rows.blends);
            self.cost += 20 * self.list.hits().len();
        }
    }

    fn follow_routes(&mut self, world: &World, part: &Part, hits: &PartHits, all_finite: bool) {
        let (count, mut handles) = (hits.handles.len(), hits.handles);
        if let Some(seats) = &part.seats {
            for (seated, &handle) in self.seated.0.iter_mut().zip(handles) {
                *seated = part.base() | u64::from(seats.index_of(handle ^ part.base()));
            }
            handles = &self.seated.0[..count];
        }
        self.ranges.follow(world.level, part, handles, hits.triangles, &mut self.codes.0[..count]);
        if !hits.found.is_empty() {
            let needs_triangle = |hit: u32| part.route(handles[hit as usize] as u32).count > 0;
            self.list.fill(0..count as u32, |hit| (hits.found[hit as usize] != NONE) & needs_triangle(hit));
            self.ranges
                .read(world.level, part.tables(), self.list.hits(), &mut self.codes, |hit| hits.found[hit as usize]);
        }
        let codes = &mut self.codes.0[..count];
        for (code, &position) in codes.iter_mut().zip(hits.positions).filter(|_| !all_finite) {
            *code = if scans::is_finite(position) { *code } else { Code::INVALID };
        }
    }

    fn need_owners(&mut self, part: &Part, hits: &PartHits) {
        if !std::mem::replace(&mut self.has_owners, true) {
            self.owners.0.iter_mut().zip(hits.handles).for_each(|(owner, &handle)| *owner = index_of(part, handle));
        }
    }

    /// Works through the codes that are not slots yet. Each stage leaves only kinds that come after it, and the last leaves
    /// slots and terrains' escapes.
    fn find_slots(&mut self, world: &World, part: &Part, hits: &PartHits, blending: bool) {
        let (count, level, positions, tables) = (hits.positions.len(), world.level, hits.positions, part.tables());
        if !scans::any_pending(level, &self.codes.0[..count]) {
            return;
        }
        self.need_owners(part, hits);
        let Self { codes, list, owners, search, ranges, spots, cost, .. } = self;
        if part.routes.is_some() && list.select(level, codes, count, Code::SINGLE) {
            for &hit in list.hits() {
                let found = hits.found.get(hit as usize).filter(|&&found| found != NONE);
                let hint = found.map_or(Hint::Said(hits.triangles[hit as usize]), |&found| Hint::Found(found));
                let ground = part.ground(owners[hit], positions[hit as usize], hint);
                (codes[hit], owners[hit], spots[hit]) = (Code::new(Code::SLOT, ground.slot), ground.owner, ground.spot);
            }
            *cost += 500 * list.hits().len();
        }
        if tables.targets.len() > 1 && list.select(level, codes, count, Code::TARGETS) {
            *cost += search.in_sets(level, part, positions, list.hits(), |hit| codes[hit].index());
            for &hit in list.hits() {
                let Nearest { collider, triangle, .. } = search.best[hit];
                // A target answers from its tag on, so its route is taken as it was baked.
                let route = tables.routes.get(collider as usize);
                codes[hit] =
                    route.map_or(Code::NOTHING, |r| if r.count > 0 { tables.code_of(triangle) } else { r.otherwise });
                owners[hit] = if route.is_some() { collider } else { owners[hit] };
            }
        }
        let on = Owned { part, positions, owners };
        if list.select(level, codes, count, Code::MESH) && !part.settings.trust_triangles {
            let (believed, numbers) = self.triangles.check(level, &on, hits.triangles, list);
            ranges.read(level, tables, believed, codes, |hit| numbers[hit]);
            *cost += 8 * list.hits().len();
            list.select(level, codes, count, Code::MESH);
        }
        if !list.hits().is_empty() {
            *cost += search.in_meshes(level, &on, list.hits(), codes);
            list.hits().iter().for_each(|&hit| codes[hit] = Code::INVALID);
            ranges.read(level, tables, list.hits(), codes, |hit| search.best[hit].triangle);
        }
        if !tables.texel_triangles.is_empty() && list.select(level, codes, count, Code::TEXEL) {
            self.triangles.read(level, &on, list, codes, blending.then_some(spots));
            *cost += 15 * list.hits().len();
        }
        if !part.planes.is_empty() && list.select(level, codes, count, Code::TERRAIN) {
            for &hit in list.hits().iter().filter(|_| blending) {
                let plane = part.planes.get(codes[hit].index() as usize);
                let point = plane.map(|plane| plane.on_alphamap(positions[hit as usize]));
                spots[hit] = point.map_or(Spot::NOWHERE, |point| Spot::on_terrain(codes[hit].index(), point));
            }
            terrain::on_many(level, part, positions, list, &mut self.places, codes);
            *cost += 3 * list.hits().len();
        }
    }

    /// From slots to surfaces and sources, and from the colliders' flags to what they change.
    fn read_palette(&mut self, world: &World, part: &Part, hits: &PartHits, rows: &mut Rows, needs_shelter: bool) {
        fn look_up<T: Copy>(column: &mut [T], palette: &[T], codes: &Each<Code>) {
            let Some(last) = palette.last() else { return };
            for (value, code) in column.iter_mut().zip(&codes.0) {
                *value = *palette.get(code.0 as usize).unwrap_or(last);
            }
        }
        let palette = &*part.palette;
        look_up(rows.surfaces, &palette.surfaces, &self.codes);
        look_up(rows.sources, &palette.sources, &self.codes);
        if world.swaps.is_empty() && rows.decals.is_empty() {
            // With no condition on, shelter changes nothing.
            self.sheltered.0[..if needs_shelter { rows.surfaces.len() } else { 0 }].fill(false);
            return;
        }
        for (hit, &handle) in (0..).zip(hits.handles) {
            let index = index_of(part, handle);
            let flags = part.route(index).flags | if self.has_owners { part.route(self.owners[hit]).flags } else { 0 };
            let flags = if self.codes[hit] == Code::INVALID { 0 } else { flags };
            self.sheltered[hit] = flags & Record::SHELTERED != 0;
            if self.sheltered[hit] {
                rows.surfaces[hit as usize] = palette.dry[palette.place(self.codes[hit].0)];
            }
            if let Some(decals) = rows.decals.get_mut(hit as usize) {
                *decals = flags & Record::NO_DECALS == 0;
            }
        }
    }

    /// Takes the hits that may be near a volume, an overlay or paint through those, one by one.
    fn look_above(&mut self, world: &World, part: &Part, hits: &PartHits, rows: &mut Rows, escaped: Option<u32>) {
        world.covers(escaped).for_each(|cover| cover.mark(world.level, hits.positions, &mut self.near));
        let near = &self.near.0[..hits.positions.len()];
        if !near.iter().fold(false, |any, near| any | near) {
            return;
        }
        self.list.fill(0..near.len() as u32, |hit| near[hit as usize]);
        self.cost += 150 * self.list.hits().len();
        for &hit in self.list.hits() {
            let (at, place) = (hit as usize, part.palette.place(self.codes[hit].0));
            let owner = if self.has_owners { self.owners[hit] } else { index_of(part, hits.handles[at]) };
            let own = (part.palette.dry[place], part.palette.sources[place]);
            if let Some((dry, source)) = world.above(hits.positions[at], part.handle(owner), own) {
                rows.surfaces[at] = if self.sheltered[hit] { dry } else { world.in_the_open(dry) };
                rows.sources.get_mut(at).into_iter().for_each(|row| *row = source);
                self.spots[hit].painting = NONE;
            }
        }
    }
}

/// The index of a handle's collider. A stale handle's is out of range or a removed collider's, and its hit is invalid.
#[inline(always)]
fn index_of(part: &Part, handle: u64) -> u32 {
    let local = handle % (1 << KEY_SHIFT);
    part.seats.as_ref().map_or(local as u32, |seats| seats.index_of(local))
}
