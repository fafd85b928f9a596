//! Turns a scene or a prefab into one flat list of game objects, with a modified copy of each prefab that it places.

mod census;
mod expansion;
mod modifications;
mod objects;
mod walk;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::census::Census;
use self::modifications::Budget;
pub(super) use self::objects::{Component, GameObject, Kind};
pub(super) use self::walk::Visit;
use super::assets::{Assets, Fault};
use super::model::{self, Models};
use super::value::Guid;

/// A scene, a prefab or a model.
#[derive(Default)]
pub(super) struct Prefab {
    pub objects: Vec<GameObject>,
    /// By the ids that other files know them by.
    pub addresses: FxHashMap<i64, Address>,
}

/// A game object, its transform or one of its components.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub object: usize,
    /// `None` for the game object and its transform.
    pub component: Option<usize>,
}

/// The prefabs and models of a project, each read once.
pub(super) struct Prefabs<'p> {
    pub assets: Assets<'p>,
    pub models: Models,
    census: Census,
    expanded: FxHashMap<Guid, Result<Rc<Prefab>, Fault>>,
    budget: Budget,
}

impl<'p> Prefabs<'p> {
    pub fn new(assets: Assets<'p>) -> Self {
        Self {
            assets,
            models: Models::default(),
            census: Census::default(),
            expanded: FxHashMap::default(),
            budget: Budget::default(),
        }
    }

    pub fn get(&mut self, guid: Guid) -> Result<Rc<Prefab>, Fault> {
        if let Some(prefab) = self.expanded.get(&guid) {
            return prefab.clone();
        }
        let prefab = self.expand(guid);
        self.expanded.insert(guid, prefab.clone());
        prefab
    }

    fn expand(&mut self, guid: Guid) -> Result<Rc<Prefab>, Fault> {
        if model::is_model(&self.assets.path(guid, "prefab")?) {
            return Ok(self.models.get(&mut self.assets, guid, "prefab")?.prefab.clone());
        }
        self.census.count(guid, &mut self.assets, &mut self.models)?;
        let file = self.assets.file(guid, "prefab")?;
        Ok(Rc::new(expansion::expand(&file, self)?))
    }
}
