//! Finding colliders.

use glam::DVec3;
use underfoot_format::bvh::Bounds;
use underfoot_format::spelling::encodings;

use super::{ColliderInfo, World};
use crate::{Collider, Error, ErrorKind, PackId};

/// How near to a collider's own origin a position is at it, in world units.
const AT_ORIGIN: f64 = 1e-3;

impl ColliderInfo<'_> {
    /// How well it fits a position that is either its origin or a point on it. Less is better.
    fn misfit(&self, position: [f32; 3]) -> [f64; 3] {
        let at = DVec3::from(position.map(f64::from));
        let origin = Some(at.distance(self.transform().0.translation)).filter(|&far| far > AT_ORIGIN).unwrap_or(0.0);
        let Some([min, max]) = self.bounds().map(|both| both.map(|corner| DVec3::from(corner.map(f64::from)))) else {
            return [origin; 3];
        };
        [origin.min(at.distance(at.max(min).min(max))), origin, at.distance((min + max) / 2.0)]
    }
}

impl World {
    /// The collider with this name, in the oldest pack that has one, else among the plain ones added at run time. Look it up
    /// once, and keep the handle. Letter case matters, but not whether its accents are composed (NFC) or apart (NFD).
    ///
    /// # Errors
    ///
    /// If there is none. The message names a near miss.
    pub fn collider(&self, name: &str) -> Result<Collider, Error> {
        let plain = self.plain_part();
        let found = encodings(name).find_map(|name| {
            let mut added = plain.edits.iter().filter(|edit| plain.name(edit.index) == name);
            let baked = self.loaded().find_map(|part| part.handle(part.tables().collider_named(&name)?));
            baked.or_else(|| added.find_map(|edit| plain.handle(edit.index)))
        });
        found.ok_or_else(|| Error::unknown("collider", name, self.infos().map(|info| info.name())))
    }

    /// The collider with this name in one pack, for tiles that repeat names.
    ///
    /// # Errors
    ///
    /// If the pack is not loaded, or has none.
    pub fn collider_in(&self, pack: PackId, name: &str) -> Result<Collider, Error> {
        let part = self.parts[self.place_of_pack(pack)?].as_deref().ok_or_else(|| Error::stale("pack"))?;
        let names = self.infos().filter(|info| info.part.key == part.key).map(|info| info.name());
        let found = encodings(name).find_map(|name| part.handle(part.tables().collider_named(&name)?));
        found.ok_or_else(|| Error::unknown("collider", name, names))
    }

    /// Of the colliders whose node has this name, the one at a position: the node's own position in the world, or any point
    /// on it. Engines repeat names, and know nothing of the paths and numbers that tell them apart here. Templates aside.
    ///
    /// # Errors
    ///
    /// If no such node has its origin or its box within `reach` of the position, as when an axis is mirrored.
    pub fn collider_near(&self, node: &str, position: impl Into<[f32; 3]>) -> Result<Collider, Error> {
        let (position, mut best) = (position.into(), None::<([f64; 3], Collider)>);
        if !position.iter().all(|v| v.is_finite()) {
            return Err(Error::invalid("the position is not finite"));
        }
        let is_baked = |name: &str| self.loaded().any(|part| !part.tables().colliders_of_node(name).is_empty());
        let baked = encodings(node).find(|name| is_baked(name));
        let node = baked.as_deref().unwrap_or(node);
        for part in self.loaded() {
            let consider = |best: &mut Option<([f64; 3], Collider)>, index: u32| {
                let info = ColliderInfo { part, index };
                if let Some(handle) = part.handle(index).filter(|_| !info.is_template() && info.node_name() == node) {
                    let fit = (info.misfit(position), handle);
                    *best = best.filter(|best| *best < fit).or(Some(fit));
                }
            };
            // With thousands of one name, the one whose origin is here is nearly always among those whose box is.
            let (tables, here) = (part.tables(), Bounds::of(&[part.within(position)]).grown([part.settings.reach; 3]));
            let named = tables.colliders_of_node(node);
            if let Some(all) = tables.targets.first().filter(|_| named.len() > 64) {
                all.bvh.visit(tables.nodes, &here, |piece| {
                    tables.pieces.get(piece as usize).into_iter().for_each(|piece| consider(&mut best, piece.collider));
                });
            }
            part.loose.visit(&here, &mut |index| consider(&mut best, index));
            if named.len() <= 64 || best.is_none_or(|(misfit, _)| misfit[1] > 0.0) {
                let added = tables.routes.len() as u32..part.routes().len() as u32;
                named.iter().copied().chain(added).for_each(|index| consider(&mut best, index));
            }
        }
        let ([distance, ..], found) =
            best.ok_or_else(|| Error::unknown("node", node, self.infos().map(|info| info.node_name())))?;
        if self.find(found).is_some_and(|(part, _)| distance <= part.settings.reach.into()) {
            return Ok(found);
        }
        let message = format!("no node named `{node}` is at {position:?}: the nearest is {distance:.3} away");
        Err(Error::new(ErrorKind::UnknownName, message))
    }

    /// Every collider: each pack's in their order, followed by its instances, and then the plain ones added at run time.
    pub fn colliders(&self) -> impl Iterator<Item = Collider> + '_ {
        self.infos().filter_map(|info| info.part.handle(info.index))
    }

    /// All about a collider, unless its handle is stale.
    #[inline]
    pub fn collider_info(&self, collider: Collider) -> Option<ColliderInfo<'_>> {
        self.find(collider).map(|(part, index)| ColliderInfo { part, index })
    }

    fn infos(&self) -> impl Iterator<Item = ColliderInfo<'_>> {
        self.loaded().chain([self.plain_part()]).flat_map(|part| {
            let live = (0..part.routes().len() as u32).filter(|&index| part.handle(index).is_some());
            live.map(move |index| ColliderInfo { part, index })
        })
    }
}
