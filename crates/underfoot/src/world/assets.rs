//! Ids for the names that effects give the engine, so that commands carry no strings.

use underfoot_format::rules::{Effect, Field};

use super::{Setting, World};
use crate::{AssetId, Error};

/// Every name that an effect writes.
pub(super) fn names(effect: &Effect) -> impl Iterator<Item = &String> {
    fn given<T>(field: &Field<T>) -> impl Iterator<Item = &T> {
        Setting::of(field, |value| value).get().into_iter()
    }
    let lists = given(&effect.sounds).flatten().chain(given(&effect.spawn).flatten().map(|spawn| &spawn.0));
    let single = [&effect.track, &effect.decal, &effect.state].into_iter().flat_map(given);
    lists.chain(given(&effect.dust).map(|dust| &dust.0)).chain(single)
}

impl World {
    /// The asset or state with this name.
    ///
    /// # Errors
    ///
    /// If no effect names it.
    pub fn asset(&self, name: &str) -> Result<AssetId, Error> {
        self.catalog.assets.find("asset", name).map(AssetId::at)
    }

    /// Every asset and state that an effect names, in the order of their ids. A load or a reload only adds to them.
    pub fn assets(&self) -> impl ExactSizeIterator<Item = AssetId> + use<> {
        (0..self.catalog.assets.items.len()).map(AssetId::at)
    }

    /// An asset's or a state's name. An id of another world may have none, and gets an empty one.
    #[inline]
    pub fn asset_name(&self, asset: AssetId) -> &str {
        self.catalog.assets.items.get(asset.index()).map_or("", String::as_str)
    }
}
