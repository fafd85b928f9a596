//! Which collider of a new bake is the same object as each of an old one's.
//!
//! A name is enough, unless nodes share it. The index that then tells them apart changes from one export to the next, so they
//! are matched by where they stand. Whatever is in doubt is left unmatched.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use underfoot_format::tables::Tables;

use crate::Pack;

/// In metres. Points that are nearer than this along each axis are one place.
const SAME_PLACE: f64 = 1e-3;
/// With more twins than this in one cell, all of them are in doubt. That bounds the time that a match takes.
const CROWD: usize = 256;
/// The two points by which a twin is found.
const POINTS: [fn(&Twin) -> DVec3; 2] = [|twin| twin.place.middle, |twin| twin.place.transform.translation];

/// Where a mesh stands.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub transform: DAffine3,
    /// The middle of its box in the world.
    pub middle: DVec3,
}

/// A collider whose name does not say which object it is.
struct Twin<'a> {
    /// Its position among those that are being matched.
    collider: u32,
    name: &'a str,
    node: &'a str,
    place: Place,
}

/// All that matching reads of an old collider, for when its pack is gone.
pub(crate) struct Identity {
    pub collider: u32,
    /// If not, it is here only because it could be mistaken for one that is.
    pub is_wanted: bool,
    pub name: Arc<str>,
    pub node: Arc<str>,
    pub naming: Naming,
    pub place: Option<Place>,
}

fn tolerance_of(pack: &Pack) -> f64 {
    SAME_PLACE * f64::from(pack.rules().settings.units_per_metre)
}

/// For each old collider, the new one that is the same object.
pub(super) fn match_colliders(old: &Pack, new: &Pack) -> Vec<Option<u32>> {
    let old = old.tables();
    let names = (0..).zip(old.colliders).map(|(collider, record)| (old.text(record.name), naming(old, collider)));
    match_all(names, |collider| twin(old, collider), new)
}

/// The identities of some colliders, and of the twins that stand where they do.
pub(crate) fn identities(pack: &Pack, wanted: impl Iterator<Item = u32>) -> Vec<Identity> {
    let tables = pack.tables();
    let wanted: BTreeSet<u32> = wanted.collect();
    let wanted_twins: Vec<Twin> = wanted.iter().filter_map(|&collider| twin(tables, collider)).collect();
    let namesakes = twins_of_nodes(tables, &wanted_twins, |_| true);
    let mut all = wanted.clone();
    for point in POINTS {
        // Two old twins can be at the place of one new one if they are twice the tolerance apart.
        let places = Places::new(&namesakes, point, 2.0 * tolerance_of(pack));
        all.extend(wanted_twins.iter().flat_map(|twin| places.near(twin).take(CROWD + 1)).map(|rival| rival.collider));
    }
    let identity = |collider: u32| {
        let record = tables.colliders.get(collider as usize)?;
        Some(Identity {
            collider,
            is_wanted: wanted.contains(&collider),
            name: tables.text(record.name).into(),
            node: tables.text(record.node).into(),
            naming: naming(tables, collider),
            place: twin(tables, collider).map(|twin| twin.place),
        })
    };
    all.into_iter().filter_map(identity).collect()
}

/// For each identity, the new collider that is the same object.
pub(crate) fn match_identities(old: &[Identity], new: &Pack) -> Vec<Option<u32>> {
    let twin = |position: u32| {
        let Identity { name, node, place, .. } = &old[position as usize];
        Some(Twin { collider: position, name, node, place: (*place)? })
    };
    match_all(old.iter().map(|identity| (&*identity.name, identity.naming)), twin, new)
}

fn match_all<'a>(
    old_names: impl Iterator<Item = (&'a str, Naming)>,
    old_twin: impl Fn(u32) -> Option<Twin<'a>>,
    new: &'a Pack,
) -> Vec<Option<u32>> {
    let tolerance = tolerance_of(new);
    let new = new.tables();
    let mut pairs = Pairs { new_of: Vec::new(), taken: vec![false; new.routes.len()] };
    for (old, (name, naming_then)) in (0..).zip(old_names) {
        pairs.new_of.push(None);
        if let Some(namesake) = new.collider_named(name)
            && naming_then != Naming::Index
            && naming(new, namesake) == naming_then
        {
            pairs.join(old, namesake);
        }
    }

    let unmatched = (0..).zip(&pairs.new_of).filter(|(_, matched)| matched.is_none());
    let old_twins: Vec<Twin> = unmatched.filter_map(|(old, _)| old_twin(old)).collect();
    let new_twins = twins_of_nodes(new, &old_twins, |collider| pairs.taken.get(collider as usize) == Some(&false));
    let is_unmoved = |a: &Twin, b: &Twin| {
        let [a, b] = [a.place.transform, b.place.transform];
        a.translation.abs_diff_eq(b.translation, tolerance)
            && a.matrix3.abs_diff_eq(b.matrix3, 1e-4 * a.x_axis.length())
    };
    let mut by = |point: fn(&Twin) -> DVec3, is_alike: &dyn Fn(&Twin, &Twin) -> bool| {
        let old_places = Places::new(&old_twins, point, tolerance);
        let new_places = Places::new(&new_twins, point, tolerance);
        for twin in &old_twins {
            if let Some(counterpart) = new_places.sole(twin, is_alike)
                && old_places.sole(counterpart, is_alike).is_some()
            {
                pairs.join(twin.collider, counterpart.collider);
            }
        }
    };
    // From the surest sign to the least: nothing has changed; it has been renumbered; its mesh or its pivot has changed too.
    let [middle, pivot] = POINTS;
    by(middle, &|a, b| a.name == b.name && is_unmoved(a, b));
    by(middle, &is_unmoved);
    by(pivot, &|_, _| true);
    by(middle, &|_, _| true);
    pairs.new_of
}

struct Pairs {
    new_of: Vec<Option<u32>>,
    /// By new collider.
    taken: Vec<bool>,
}

impl Pairs {
    /// Does nothing if either has its match already.
    fn join(&mut self, old: u32, new: u32) {
        if self.new_of[old as usize].is_none() && self.taken.get(new as usize) == Some(&false) {
            self.new_of[old as usize] = Some(new);
            self.taken[new as usize] = true;
        }
    }
}

/// What makes a collider's name its own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Naming {
    /// No other node has it.
    Node = 0,
    /// Its path or its scene's prefix.
    Path = 1,
    /// Only an index: `#` and its node's, or `@` and its instance's.
    Index = 2,
}

fn naming(tables: &Tables, collider: u32) -> Naming {
    let Some(record) = tables.colliders.get(collider as usize) else { return Naming::Index };
    let name = tables.text(record.name);
    let node = tables.text(record.node);
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let has_index = stem.len() < name.len() && stem.ends_with(['#', '@']) && (node.is_empty() || !name.ends_with(node));
    match tables.mesh(record.shape) {
        Some(_) if has_index => Naming::Index,
        Some(_) if tables.colliders_of_node(node).len() > 1 => Naming::Path,
        _ => Naming::Node,
    }
}

/// `None` for a collider that is no mesh.
fn twin<'a>(tables: &Tables<'a>, collider: u32) -> Option<Twin<'a>> {
    let record = tables.colliders.get(collider as usize)?;
    let bounds = tables.mesh(record.shape)?.bvh.bounds;
    let transform = tables.pose(collider).to_affine();
    let [min, max] = [bounds.min, bounds.max].map(|corner| DVec3::from(corner.map(f64::from)));
    let place = Place { transform, middle: transform.transform_point3(min.midpoint(max)) };
    Some(Twin { collider, name: tables.text(record.name), node: tables.text(record.node), place })
}

/// Those of a pack's meshes that pass a test, and have the node's name of one of `others`.
fn twins_of_nodes<'a>(tables: &Tables<'a>, others: &[Twin], passes: impl Fn(u32) -> bool) -> Vec<Twin<'a>> {
    let nodes: BTreeSet<&str> = others.iter().map(|other| other.node).collect();
    let colliders = nodes.into_iter().flat_map(|node| tables.colliders_of_node(node)).copied();
    colliders.filter(|&collider| passes(collider)).filter_map(|collider| twin(tables, collider)).collect()
}

/// Twins by their node's name and the cell that a point of theirs is in.
struct Places<'a> {
    /// The keys may come from a hostile save, so the hasher is one that resists that.
    cells: HashMap<(&'a str, [i64; 3]), Vec<&'a Twin<'a>>>,
    point: fn(&Twin) -> DVec3,
    tolerance: f64,
}

impl<'a> Places<'a> {
    fn new(twins: &'a [Twin<'a>], point: fn(&Twin) -> DVec3, tolerance: f64) -> Self {
        let mut places = Self { cells: HashMap::new(), point, tolerance };
        for twin in twins {
            let cell = places.cell(point(twin));
            places.cells.entry((twin.node, cell)).or_default().push(twin);
        }
        places
    }

    /// Cells are far wider than the tolerance, and centred on round numbers, so that most lookups read one.
    fn cell(&self, point: DVec3) -> [i64; 3] {
        (point / (self.tolerance * 25.0)).round().as_i64vec3().into()
    }

    /// The twins of each cell in which one could be at the place of `other`.
    fn cells_near(&self, other: &Twin<'a>) -> impl Iterator<Item = &[&'a Twin<'a>]> {
        let point = (self.point)(other);
        let (low, high) = (self.cell(point - self.tolerance), self.cell(point + self.tolerance));
        let along = move |axis: usize| low[axis]..=high[axis].min(low[axis].saturating_add(1));
        let cells = along(0).flat_map(move |x| along(1).flat_map(move |y| along(2).map(move |z| [x, y, z])));
        let node = other.node;
        cells.filter_map(move |cell| self.cells.get(&(node, cell))).map(Vec::as_slice)
    }

    /// The twins at the place of `other`.
    fn near(&self, other: &Twin<'a>) -> impl Iterator<Item = &'a Twin<'a>> {
        let point = (self.point)(other);
        let twins = self.cells_near(other).flatten().copied();
        twins.filter(move |twin| (self.point)(twin).abs_diff_eq(point, self.tolerance))
    }

    /// The twin at the place of `other` that is alike, if there is just one.
    fn sole(&self, other: &Twin<'a>, is_alike: &dyn Fn(&Twin, &Twin) -> bool) -> Option<&'a Twin<'a>> {
        if self.cells_near(other).any(|cell| cell.len() > CROWD) {
            return None;
        }
        let mut found = self.near(other).filter(|twin| is_alike(twin, other));
        let first = found.next()?;
        found.next().is_none().then_some(first)
    }
}
