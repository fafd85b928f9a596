//! Finding colliders.

use glam::DVec3;
use underfoot_format::spelling::encodings;

use super::loaded::LoadedPack;
use super::{ColliderInfo, World};
use crate::{Collider, Error, ErrorKind, PackId};

/// How near to a collider's own origin a position is at it, in world units.
const AT_ORIGIN: f64 = 1e-3;
/// Up to this many colliders of one node's name, each is tried.
const FEW: usize = 64;

impl ColliderInfo<'_> {
    /// How well it fits a position that is either its origin or a point on it. Less is better.
    fn misfit(&self, position: [f32; 3]) -> [f64; 3] {
        let at = DVec3::from(position.map(f64::from));
        let to_origin = at.distance(self.transform().0.translation);
        let to_origin = if to_origin > AT_ORIGIN { to_origin } else { 0.0 };
        let Some(corners) = self.bounds() else { return [to_origin; 3] };
        let [min, max] = corners.map(|corner| DVec3::from(corner.map(f64::from)));
        let to_box = at.distance(at.max(min).min(max));
        [to_origin.min(to_box), to_origin, at.distance((min + max) / 2.0)]
    }
}

impl World {
    /// The collider with this name, in the pack that has one, else among the plain ones added at run time. Look it up
    /// once, and keep the handle. Letter case matters, but not whether its accents are composed (NFC) or apart (NFD).
    ///
    /// # Errors
    ///
    /// If there is none, and then the message names a near miss. If several packs have one: ask [`World::collider_in`].
    pub fn collider(&self, name: &str) -> Result<Collider, Error> {
        let mut baked = self.packs.iter().filter_map(|pack| baked_named(pack, name));
        if let Some(found) = baked.next() {
            let others = baked.count();
            if others > 0 {
                let message = format!("{} loaded packs have a collider named `{name}`: say which pack", others + 1);
                return Err(Error::new(ErrorKind::Ambiguous, message));
            }
            return Ok(found);
        }
        let plain = self.packs.plain();
        let added = |name: &str| {
            let mut named = plain.edits.iter().filter(|&(index, _)| plain.name(index) == name);
            named.find_map(|(index, _)| plain.handle(index))
        };
        let found = encodings(name).find_map(|name| added(&name));
        found.ok_or_else(|| Error::unknown("collider", name, self.infos().map(|info| info.name())))
    }

    /// The collider with this name in one pack, for tiles that repeat names.
    ///
    /// # Errors
    ///
    /// If the pack is not loaded, or has none.
    pub fn collider_in(&self, pack: PackId, name: &str) -> Result<Collider, Error> {
        let pack = self.packs.by_id(pack)?;
        baked_named(pack, name).ok_or_else(|| Error::unknown("collider", name, infos_of(pack).map(|info| info.name())))
    }

    /// Of the colliders whose node has this name, the one at a position: the node's own position in the world, or any point
    /// on it. Engines repeat names, and know nothing of the paths and numbers that tell them apart here. Templates aside.
    ///
    /// # Errors
    ///
    /// If no such node has its origin or its box within `reach` of the position, as when an axis is mirrored.
    pub fn collider_near(&self, node: &str, position: impl Into<[f32; 3]>) -> Result<Collider, Error> {
        let position = position.into();
        if !position.iter().all(|v| v.is_finite()) {
            return Err(Error::invalid("the position is not finite"));
        }
        let is_baked = |name: &str| self.packs.iter().any(|pack| !pack.tables().colliders_of_node(name).is_empty());
        let baked = encodings(node).find(|name| is_baked(name));
        let node = baked.as_deref().unwrap_or(node);

        let fits = self.packs.iter().filter_map(|pack| Some((best_fit(pack, node, position)?, pack)));
        let best = fits.reduce(|best, next| if next.0 < best.0 { next } else { best });
        let Some((([distance, ..], found), pack)) = best else {
            return Err(Error::unknown("node", node, self.infos().map(|info| info.node_name())));
        };
        if distance <= pack.geometry.settings().reach.into() {
            return Ok(found);
        }
        let message = format!("no node named `{node}` is at {position:?}: the nearest is {distance:.3} away");
        Err(Error::new(ErrorKind::UnknownName, message))
    }

    /// Every collider: each pack's in their order, followed by its instances, and then the plain ones added at run time.
    pub fn colliders(&self) -> impl Iterator<Item = Collider> + '_ {
        self.infos().filter_map(|info| info.pack.handle(info.index))
    }

    /// All about a collider, unless its handle is stale.
    #[inline]
    pub fn collider_info(&self, collider: Collider) -> Option<ColliderInfo<'_>> {
        self.packs.find(collider).map(|(pack, index)| ColliderInfo { pack, index })
    }

    fn infos(&self) -> impl Iterator<Item = ColliderInfo<'_>> {
        self.packs.with_plain().flat_map(infos_of)
    }
}

fn baked_named(pack: &LoadedPack, name: &str) -> Option<Collider> {
    encodings(name).find_map(|name| pack.handle(pack.tables().collider_named(&name)?))
}

fn infos_of(pack: &LoadedPack) -> impl Iterator<Item = ColliderInfo<'_>> {
    let live = (0..pack.routes().len() as u32).filter(|&index| pack.handle(index).is_some());
    live.map(move |index| ColliderInfo { pack, index })
}

/// The least misfit among a pack's colliders of one node's name, and whose it is.
fn best_fit(pack: &LoadedPack, node: &str, position: [f32; 3]) -> Option<([f64; 3], Collider)> {
    let consider = |best: &mut Option<([f64; 3], Collider)>, index: u32| {
        let info = ColliderInfo { pack, index };
        if let Some(handle) = pack.handle(index)
            && !info.is_template()
            && info.node_name() == node
        {
            let fit = (info.misfit(position), handle);
            if best.is_none_or(|best| fit < best) {
                *best = Some(fit);
            }
        }
    };
    let mut best = None;
    let named = pack.tables().colliders_of_node(node);
    if named.len() > FEW {
        // With thousands of one name, the one whose origin is here is nearly always among those whose box is.
        pack.geometry.visit_within_reach(position, |index| consider(&mut best, index));
        if best.is_some_and(|([_, to_origin, _], _)| to_origin == 0.0) {
            return best;
        }
    }
    let added = pack.tables().routes.len() as u32..pack.routes().len() as u32;
    named.iter().copied().chain(added).for_each(|index| consider(&mut best, index));
    best
}
