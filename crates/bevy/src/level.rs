//! Levels: packs in the world for as long as their entities live.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use underfoot::{Error, Pack, PackId};

use crate::PackAsset;
use crate::nodes::Nodes;

/// Keeps a pack in [`Surfaces`], reloads it when the asset changes, and binds the glTF nodes under this entity to it.
///
/// A large world has one on each tile. Despawning it unloads the pack.
#[derive(Component, Clone, Debug, Default)]
pub struct Level(pub Handle<PackAsset>);

/// The world of all [`Level`]s, to query and to edit. It exists from when the first has loaded.
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct Surfaces(underfoot::World);

pub(crate) struct Loaded {
    asset: AssetId<PackAsset>,
    /// Where the world has it and what is in it, unless the world refused it.
    pub pack: Option<(PackId, Nodes)>,
}

/// The levels whose assets have loaded. It is marked as changed only when one comes, goes or is reloaded.
#[derive(Resource, Default)]
pub(crate) struct Levels(pub EntityHashMap<Loaded>);

pub(crate) fn load(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<PackAsset>>,
    (assets, mut surfaces, mut levels): (Res<Assets<PackAsset>>, Option<ResMut<Surfaces>>, ResMut<Levels>),
    wanted: Query<(Entity, &Level)>,
) {
    let is_gone = |entity, loaded: &Loaded| !wanted.get(entity).is_ok_and(|(_, level)| level.0.id() == loaded.asset);
    let gone: Vec<_> = levels.0.iter().filter(|&(&entity, loaded)| is_gone(entity, loaded)).map(|(&e, _)| e).collect();
    for entity in gone {
        if let (Some((id, _)), Some(surfaces)) = (levels.0.remove(&entity).and_then(|l| l.pack), &mut surfaces) {
            surfaces.unload(id).unwrap_or_else(|error| warn!("level {entity}: {error}"));
        }
    }

    let events: Vec<_> = events.read().collect();
    let mut first = None;
    for (entity, Level(handle)) in &wanted {
        if levels.0.contains_key(&entity) && !events.iter().any(|event| event.is_modified(handle)) {
            continue;
        }
        let Some(PackAsset(pack)) = assets.get(handle) else { continue };
        let loaded = levels.0.entry(entity).or_insert(Loaded { asset: handle.id(), pack: None });
        let id = match surfaces.as_deref_mut().or(first.as_mut()) {
            Some(surfaces) => join(surfaces, loaded.pack.as_ref().map(|pack| pack.0), pack),
            None => Ok(first.insert(Surfaces(underfoot::World::new(pack.clone()))).packs().next().unwrap().0),
        };
        match id {
            Ok(id) => loaded.pack = Some((id, Nodes::of(pack))),
            Err(error) => error!("cannot load the pack {:?}: {error}", handle.path()),
        }
    }
    if let Some(surfaces) = first {
        commands.insert_resource(surfaces);
    }
}

fn join(surfaces: &mut Surfaces, old: Option<PackId>, pack: &Pack) -> Result<PackId, Error> {
    let (id, notices) = match old {
        Some(id) => (id, surfaces.reload(id, pack.clone())?),
        None => surfaces.load(pack.clone())?,
    };
    notices.iter().for_each(|notice| warn!("{notice}"));
    Ok(id)
}
