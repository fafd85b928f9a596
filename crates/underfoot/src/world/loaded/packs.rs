//! All of a world's loaded packs.

use std::sync::Arc;

use super::{Handles, LoadedPack, MAX_PACKS, pack_index};
use crate::geometry::Geometry;
use crate::{Collider, Error, ErrorKind, Pack, PackId};

/// An odd number with well-mixed bits. The salt is worked out by hand, so that it is the same on every platform.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone)]
pub(crate) struct Packs {
    /// By the index that a handle names. The first holds the plain colliders that were added at run time.
    all: Vec<Option<Arc<LoadedPack>>>,
    /// The indices of the others, oldest first.
    order: Vec<u16>,
    /// Tells the handles of a pack from those of an earlier one at its index, and of other worlds.
    salt: u64,
}

impl Packs {
    pub fn new(salt: u64) -> Self {
        Self { all: vec![Some(Arc::new(LoadedPack::of_plain_colliders(salt)))], order: Vec::new(), salt }
    }

    /// The packs that the game has loaded, oldest first.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &LoadedPack> + Clone {
        self.order.iter().filter_map(|&index| self.get(index.into()))
    }

    /// Those, and then the plain colliders'.
    pub fn with_plain(&self) -> impl Iterator<Item = &LoadedPack> {
        self.iter().chain([self.plain()])
    }

    /// Every pack, the plain colliders' too, for an edit to all of them.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut LoadedPack> {
        self.all.iter_mut().flatten().map(Arc::make_mut)
    }

    pub fn all_have_geometry(&self) -> bool {
        self.iter().all(|pack| pack.geometry.settings().geometry)
    }

    /// Whether a search needs geometry that is not there: no pack has any, or `may_find` holds for one that has none.
    pub fn lack_geometry(&self, may_find: impl Fn(&Geometry) -> bool) -> bool {
        let mut without = self.iter().map(|pack| &pack.geometry).filter(|geometry| !geometry.settings().geometry);
        let count = without.clone().count();
        count > 0 && (count == self.order.len() || without.any(may_find))
    }

    /// One more than the greatest index that has been in use.
    pub fn index_count(&self) -> usize {
        self.all.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&LoadedPack> {
        self.all.get(index)?.as_deref()
    }

    pub fn get_mut(&mut self, index: usize) -> Option<&mut LoadedPack> {
        self.all.get_mut(index)?.as_mut().map(Arc::make_mut)
    }

    /// The pack that holds the plain colliders added at run time, and answers for hits on nothing.
    #[inline]
    pub fn plain(&self) -> &LoadedPack {
        self.get(0).expect("the plain colliders are never unloaded")
    }

    pub fn plain_mut(&mut self) -> &mut LoadedPack {
        self.get_mut(0).expect("the plain colliders are never unloaded")
    }

    pub fn by_id(&self, id: PackId) -> Result<&LoadedPack, Error> {
        self.iter().find(|pack| pack.handles.pack_id() == Some(id)).ok_or_else(|| Error::stale("pack"))
    }

    /// The pack that a handle's bits name.
    #[inline]
    pub fn owner_of(&self, handle: u64) -> Option<&LoadedPack> {
        self.get(pack_index(handle)).filter(|pack| pack.handles.owns(handle))
    }

    /// A live collider's pack, and its index there.
    #[inline]
    pub fn find(&self, handle: Collider) -> Option<(&LoadedPack, u32)> {
        let pack = self.owner_of(handle.to_bits())?;
        Some((pack, pack.collider_of(handle.to_bits())?))
    }

    pub fn find_mut(&mut self, handle: Collider) -> Result<(&mut LoadedPack, u32), Error> {
        let collider = self.find(handle).map(|(_, collider)| collider);
        let found = collider.and_then(|collider| Some((self.get_mut(pack_index(handle.to_bits()))?, collider)));
        found.ok_or_else(|| Error::stale("collider"))
    }

    /// Adds the newest pack.
    pub fn add(&mut self, pack: Pack, origin: [f64; 3]) -> Result<&mut LoadedPack, Error> {
        let index = self.all.iter().position(Option::is_none).unwrap_or(self.all.len());
        if index >= MAX_PACKS {
            return Err(Error::new(ErrorKind::Limit, format!("a world has at most {} packs", MAX_PACKS - 1)));
        }
        self.salt = (self.salt.wrapping_mul(MIXER) ^ pack.fingerprint()).rotate_left(29);
        self.all.resize(self.all.len().max(index + 1), None);
        self.order.push(index as u16);
        Ok(self.put(LoadedPack::new(pack, Handles::new(index, self.salt), origin)))
    }

    /// Puts a pack at the index that its handles name.
    pub fn put(&mut self, pack: LoadedPack) -> &mut LoadedPack {
        let index = pack.handles.pack_index();
        Arc::make_mut(self.all[index].insert(Arc::new(pack)))
    }

    pub fn remove(&mut self, index: usize) {
        self.all[index] = None;
        self.order.retain(|&loaded| usize::from(loaded) != index);
    }
}
