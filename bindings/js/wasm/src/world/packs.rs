//! Opening packs, and streaming them through a world.

use underfoot::{Notice, Pack, PackId, World};

use crate::boundary::{Object, Value, export, keep, record};

fn describe(pack: &Pack) -> Value {
    record! { formatVersion: pack.format_version(), hasGeometry: pack.has_geometry(), origin: pack.origin() }
}

pub(super) fn sentences(notices: &[Notice]) -> Value {
    Value::list(notices.iter().map(Notice::to_string))
}

export! {
    fn pack_open(bytes: &[u8]) => keep(Pack::from_bytes(bytes)?);
    fn pack_info(pack: Object<Pack>) => describe(&pack.borrow());
    fn world_new(pack: Object<Pack>) => keep(World::new(pack.borrow().clone()));
}

export! {
    world: World;
    fn world_clone() => keep(world.clone());
    fn world_up_axis() => world.up_axis();
    fn world_units_per_metre() => world.units_per_metre();
    fn world_reach() => world.reach();
    fn world_origin() => world.origin();
    fn world_set_origin(origin: [f64; 3]) => world.set_origin(origin)?;
    fn world_revision() => world.revision();
    fn world_packs() => Value::list(world.packs().map(|(id, pack)| Value::list([id.into(), describe(pack)])));
    fn world_load(pack: Object<Pack>) => {
        let (id, notices) = world.load(pack.borrow().clone())?;
        record! { id: id, notices: sentences(&notices) }
    };
    fn world_unload(id: PackId) => world.unload(id)?;
    fn world_reload(id: PackId, pack: Object<Pack>) => sentences(&world.reload(id, pack.borrow().clone())?);
}
