//! Counts what a file would expand to before anything is copied, which also finds a prefab that is inside itself.

use rustc_hash::FxHashMap;

use crate::import::project::check_node_count;
use crate::import::unity::assets::{Assets, Fault};
use crate::import::unity::class;
use crate::import::unity::file::{AssetFile, Object};
use crate::import::unity::model::{self, Models};
use crate::import::unity::value::Guid;

/// A game object with more components than this counts as several.
const COMPONENTS_IN_A_NODE: usize = 8;

#[derive(Default)]
pub(super) struct Census {
    counts: FxHashMap<Guid, u64>,
    /// Of all the prefabs so far, each of which is held expanded.
    held: u64,
}

impl Census {
    pub fn count(&mut self, guid: Guid, assets: &mut Assets, models: &mut Models) -> Result<u64, String> {
        if let Some(&count) = self.counts.get(&guid) {
            return Ok(count);
        }
        let count = match self.count_anew(guid, assets, models) {
            Ok(count) => count,
            Err(Fault::Gap(_)) => 1,
            Err(Fault::Fatal(error)) => return Err(error),
        };
        self.counts.insert(guid, count);
        Ok(count)
    }

    fn count_anew(&mut self, guid: Guid, assets: &mut Assets, models: &mut Models) -> Result<u64, Fault> {
        if model::is_model(&assets.path(guid, "prefab")?) {
            return Ok(models.get(assets, guid, "prefab")?.prefab.objects.len() as u64);
        }
        let file = assets.file(guid, "prefab")?;
        assets.project.enter(&file.path)?;
        let game_objects = file.objects.iter().filter(|object| object.class == class::GAME_OBJECT).count();
        let mut count = game_objects.max(file.objects.len() / COMPONENTS_IN_A_NODE) as u64;
        for instance in file.objects.iter().filter(|object| object.class == class::PREFAB_INSTANCE) {
            if let Some(source) = source_of(&file, instance)? {
                count += self.count(source, assets, models)?;
                check_node_count(&file.path, count)?;
            }
        }
        assets.project.leave();
        // A level and one variant of it may each be at the limit.
        self.held += count;
        check_node_count(&file.path, self.held / 2)?;
        Ok(count)
    }
}

/// What an instance copies. Before Unity 2018.3, a prefab's own file also had an object of that class, with no source.
pub(super) fn source_of(file: &AssetFile, instance: &Object) -> Result<Option<Guid>, String> {
    if instance.is_stripped {
        return Ok(None);
    }
    let fields = file.fields(instance, &["m_SourcePrefab", "m_ParentPrefab"])?;
    let source = fields["m_SourcePrefab"].or(&fields["m_ParentPrefab"]);
    if source.is_absent() {
        return Err(file.fault(instance, "it does not say which prefab it places; the file may be cut short"));
    }
    Ok(source.reference().map(|source| source.guid))
}
