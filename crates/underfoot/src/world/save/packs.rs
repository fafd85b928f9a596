//! Which of a world's packs and colliders are those that a save or a delta was written for.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;
use underfoot_format::MAX_COLLIDERS;

use super::changes::{Address, Mentions, numbered};
use crate::stored::{Reader, Stored, Writer, damaged, stored};
use crate::world::World;
use crate::world::loaded::{Identity, LoadedPack, MAX_PACKS, Naming, Place, identities, match_identities};
use crate::world::rules::Notice;
use crate::{Collider, Error};

/// How many of a pack's colliders a save keeps as landmarks.
const LANDMARKS: u32 = 16;
/// How many colliders of a landmark's node are tried, since a new export may have renumbered them.
const NAMESAKES: usize = 64;

/// One of the writer's packs, as this world has it.
pub(super) struct PackMatch {
    /// Its index in this world.
    pub index: usize,
    /// The index of the first added collider, for the writer and here.
    first_added: [u32; 2],
    /// From the writer's baked colliders to a new bake's. `None` if the bake is the same.
    rebaked: Option<BTreeMap<u32, u32>>,
}

impl PackMatch {
    fn same(pack: &LoadedPack) -> Self {
        Self { index: pack.handles.pack_index(), first_added: [pack.first_added(); 2], rebaked: None }
    }

    pub fn is_baked(&self, saved: u32) -> bool {
        saved < self.first_added[0]
    }

    /// The index here of the writer's collider, unless it is gone.
    pub fn collider(&self, saved: u32) -> Option<u32> {
        let [theirs, ours] = self.first_added;
        match &self.rebaked {
            Some(rebaked) if saved < theirs => rebaked.get(&saved).copied(),
            Some(_) => Some((saved - theirs).saturating_add(ours)),
            None => Some(saved),
        }
    }
}

/// By the writer's number for each pack. One that is not loaded has `None`.
pub(super) struct PackMatches(Vec<Option<PackMatch>>);

impl PackMatches {
    /// For a writer that had just this world's packs.
    pub fn same(world: &World) -> Self {
        Self(numbered(world).map(|(_, pack)| Some(PackMatch::same(pack))).collect())
    }

    pub fn get(&self, number: u16) -> Result<Option<&PackMatch>, Error> {
        self.0.get(usize::from(number)).map(Option::as_ref).ok_or_else(|| damaged("a pack's number is out of range"))
    }

    /// The handle of the writer's collider, unless it is gone.
    pub fn handle(&self, world: &World, address: Address) -> Option<Collider> {
        let matched = self.get(address.pack).ok()??;
        world.packs.get(matched.index)?.handle(matched.collider(address.collider)?)
    }
}

/// A loaded pack as an earlier clone of its world had it, unless it has been loaded or rebaked since.
pub(super) fn earlier_self<'a>(pack: &LoadedPack, earlier: &'a World) -> Option<&'a LoadedPack> {
    let before = earlier.packs.owner_of(pack.handles.base())?;
    (before.pack().fingerprint() == pack.pack().fingerprint()).then_some(before)
}

/// A pack has no name, so a new bake of it is known by some of its colliders.
struct Landmark {
    name: Arc<str>,
    node: Arc<str>,
    /// The middle of its box, if it has one.
    middle: Option<DVec3>,
}

struct SavedPack {
    fingerprint: u64,
    first_added: u32,
    landmarks: Vec<Landmark>,
    identities: Vec<Identity>,
}

stored!(Landmark { name, node, middle });
stored!(SavedPack { fingerprint, first_added, landmarks, identities });
stored!(Identity { collider, is_wanted, name, node, naming, place });
stored!(Place { transform, middle });

impl Stored for Naming {
    fn write(&self, writer: &mut Writer) {
        writer.put(&(*self as u8));
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        reader.get_one_of(&[Self::Node, Self::Path, Self::Index])
    }
}

/// The corners of a baked collider's box, in the configuration's coordinates.
fn baked_box(pack: &LoadedPack, collider: u32) -> Option<[DVec3; 2]> {
    let tables = pack.tables();
    let origin = pack.pack().origin();
    let shape = tables.colliders.get(collider as usize)?.shape;
    let bounds = match tables.mesh(shape) {
        Some(mesh) => tables.pose(collider).bounds(&mesh.bvh.bounds, origin),
        None => tables.terrain(shape)?.bounds(pack.geometry.up(), origin),
    };
    Some([bounds.min, bounds.max].map(|corner| DVec3::from(origin) + DVec3::from(corner.map(f64::from))))
}

impl Landmark {
    fn of(pack: &LoadedPack, collider: u32) -> Option<Self> {
        let tables = pack.tables();
        let record = tables.colliders.get(collider as usize)?;
        let middle = baked_box(pack, collider).map(|[min, max]| min.midpoint(max));
        Some(Self { name: tables.text(record.name).into(), node: tables.text(record.node).into(), middle })
    }

    /// Some of a pack's colliders, from all through it. Tiles share their templates and plain colliders, so those serve only for
    /// a pack that has no others.
    fn all_of(pack: &LoadedPack) -> Vec<Self> {
        let baked = pack.first_added();
        let stride = baked.div_ceil(LANDMARKS).max(1);
        let starts = (0..baked).step_by(stride as usize);
        let is_placed = |&collider: &u32| !pack.geometry.is_template(collider) && baked_box(pack, collider).is_some();
        let mut chosen: Vec<u32> = starts.clone().filter_map(|start| (start..start + stride).find(is_placed)).collect();
        if chosen.is_empty() {
            chosen.extend(starts);
        }
        chosen.into_iter().filter_map(|collider| Self::of(pack, collider)).collect()
    }

    /// Whether a pack has a collider of its name where it was. Tiles that repeat names differ in that.
    fn is_in(&self, pack: &LoadedPack) -> bool {
        let tables = pack.tables();
        let namesake = tables.collider_named(&self.name);
        let Some(middle) = self.middle else { return namesake.is_some() };
        let tolerance = f64::from(pack.geometry.settings().tolerance);
        let holds = |[min, max]: [DVec3; 2]| middle.cmpge(min - tolerance).all() && middle.cmple(max + tolerance).all();
        let of_node = tables.colliders_of_node(&self.node).iter().copied().take(NAMESAKES);
        namesake.into_iter().chain(of_node).filter_map(|collider| baked_box(pack, collider)).any(holds)
    }
}

impl SavedPack {
    fn of(pack: &LoadedPack, mentioned: impl Iterator<Item = u32>) -> Self {
        let baked = pack.first_added();
        Self {
            fingerprint: pack.pack().fingerprint(),
            first_added: baked,
            landmarks: Landmark::all_of(pack),
            identities: identities(pack.pack(), mentioned.filter(|&collider| collider < baked)),
        }
    }

    /// How many of its landmarks a pack has, or 0 unless that is most of them.
    fn likeness(&self, pack: &LoadedPack) -> usize {
        let found = self.landmarks.iter().take(LANDMARKS as usize).filter(|landmark| landmark.is_in(pack)).count();
        if 2 * found > self.landmarks.len() { found } else { 0 }
    }

    fn matched_with(&self, pack: &LoadedPack, notices: &mut Vec<Notice>) -> PackMatch {
        if self.fingerprint == pack.pack().fingerprint() {
            return PackMatch::same(pack);
        }
        let mut rebaked = BTreeMap::new();
        for (identity, found) in self.identities.iter().zip(match_identities(&self.identities, pack.pack())) {
            match found {
                Some(collider) => _ = rebaked.insert(identity.collider, collider),
                None if identity.is_wanted => notices.push(Notice::ColliderGone(identity.name.to_string())),
                None => {}
            }
        }
        let first_added = [self.first_added, pack.first_added()];
        PackMatch { index: pack.handles.pack_index(), first_added, rebaked: Some(rebaked) }
    }
}

pub(super) fn write(writer: &mut Writer, world: &World, mentions: &Mentions) {
    let saved = numbered(world).skip(1).map(|(number, pack)| SavedPack::of(pack, mentions.of(number)));
    writer.put_list(saved, |writer, pack| writer.put(&pack));
}

pub(super) fn read(reader: &mut Reader, world: &World, notices: &mut Vec<Notice>) -> Result<PackMatches, Error> {
    let saved: Vec<SavedPack> = reader.get()?;
    if saved.len() >= MAX_PACKS || saved.iter().any(|pack| pack.first_added as usize > MAX_COLLIDERS) {
        return Err(damaged("it has more packs or colliders than a world can"));
    }
    let loaded: Vec<&LoadedPack> = world.packs.iter().collect();
    let mut matches = vec![Some(PackMatch::same(world.packs.plain()))];
    for (saved, found) in saved.iter().zip(pair(&saved, &loaded)) {
        if let (None, Some(edited)) = (found, saved.identities.iter().find(|identity| identity.is_wanted)) {
            notices.push(Notice::PackGone(edited.name.to_string()));
        }
        matches.push(found.map(|found| saved.matched_with(loaded[found], notices)));
    }
    Ok(PackMatches(matches))
}

/// For each saved pack, the loaded one that has the same bytes or else is a new bake of it. What is in doubt is left unmatched.
fn pair(saved: &[SavedPack], loaded: &[&LoadedPack]) -> Vec<Option<usize>> {
    if saved.len() == 1 && loaded.len() == 1 {
        return vec![Some(0)];
    }
    let mut free: Vec<usize> = (0..loaded.len()).collect();
    let mut found: Vec<Option<usize>> = Vec::new();
    for pack in saved {
        let same = free.iter().position(|&index| loaded[index].pack().fingerprint() == pack.fingerprint);
        found.push(same.map(|position| free.remove(position)));
    }

    let unmatched: Vec<usize> = (0..saved.len()).filter(|&index| found[index].is_none()).collect();
    let likeness_to_each = |&index: &usize| free.iter().map(|&other| saved[index].likeness(loaded[other])).collect();
    let likenesses: Vec<Vec<usize>> = unmatched.iter().map(likeness_to_each).collect();
    for (row, &index) in unmatched.iter().enumerate() {
        let Some(column) = sole_greatest(likenesses[row].iter().copied()) else { continue };
        if sole_greatest(likenesses.iter().map(|of_row| of_row[column])) == Some(row) {
            found[index] = Some(free[column]);
        }
    }
    found
}

/// The position of the value that is above 0 and above all the others.
fn sole_greatest(values: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    let greatest = values.clone().max().filter(|&greatest| greatest > 0)?;
    let mut positions = values.enumerate().filter(|&(_, value)| value == greatest);
    let (position, _) = positions.next()?;
    positions.next().is_none().then_some(position)
}
