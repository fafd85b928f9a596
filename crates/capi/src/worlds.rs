//! Packs and worlds

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use underfoot::{Notice, Pack, PackId, Shared, SurfaceId, SurfaceInfo};

use crate::boundary::{Failure, List, Out, Result, Text};

/// The `Arc` lets a snapshot be taken with no allocation.
pub struct World {
    inner: Arc<underfoot::World>,
    notices: String,
}

impl World {
    fn new(inner: impl Into<Arc<underfoot::World>>) -> Self {
        Self { inner: inner.into(), notices: String::new() }
    }

    /// Refuses an id that the runtime would read as the fallback.
    pub fn known(&self, surface: SurfaceId) -> Result<SurfaceId> {
        let bits = surface.to_bits();
        let found = (usize::from(bits) < self.surfaces().len()).then_some(surface);
        found.ok_or_else(|| Failure::invalid(format!("the world has no surface {bits}")))
    }

    pub fn describe(&self, surface: SurfaceId) -> Result<&SurfaceInfo> {
        Ok(self.surface_info(self.known(surface)?))
    }

    fn note(&mut self, notices: &[Notice]) {
        self.notices = notices.iter().map(|notice| format!("{notice}\n")).collect();
    }
}

impl Deref for World {
    type Target = underfoot::World;

    fn deref(&self) -> &Self::Target {
        &self.inner
    }
}

impl DerefMut for World {
    fn deref_mut(&mut self) -> &mut Self::Target {
        Arc::make_mut(&mut self.inner)
    }
}

handle! {
    /// A baked level. A world keeps its packs alive, so a pack may be freed as soon as it is loaded.
    uf_pack = Pack, uf_pack_free
}

handle! {
    /// Packs, and the edits over them. Any number of threads may query one, while none edits it.
    uf_world = World, uf_world_free
}

handle! {
    /// Hands a world from a thread that edits to threads that query. Any thread may use it at any time.
    uf_shared_world = Shared, uf_shared_world_free
}

functions! {
    /// Maps a file, which must then not be rewritten in place.
    fn uf_pack_open(path: &str, pack: Out<Box<Pack>>) {
        pack.set(Pack::open(path)?);
    }

    /// Reads a file into memory, for hot reloading.
    fn uf_pack_read(path: &str, pack: Out<Box<Pack>>) {
        pack.set(Pack::read(path)?);
    }

    /// Copies bytes, such as those of an engine's asset.
    fn uf_pack_from_bytes(bytes[count]: &[u8], pack: Out<Box<Pack>>) {
        pack.set(Pack::from_bytes(bytes)?);
    }

    /// The pack's bytes, as in its file.
    fn uf_pack_bytes(pack: &Pack, bytes[capacity]: List<u8>, count: Out<usize>) {
        count.set(bytes.fill(pack.as_bytes().iter().copied()));
    }

    /// Checks the checksums, which reads the whole pack.
    fn uf_pack_verify(pack: &Pack) {
        pack.verify()?;
    }

    /// A world of the pack in a file, which is mapped and must then not be rewritten in place.
    fn uf_world_open(path: &str, world: Out<Box<World>>) {
        world.set(World::new(underfoot::World::open(path)?));
    }

    /// A world of one pack.
    fn uf_world_create(pack: &Pack, world: Out<Box<World>>) {
        world.set(World::new(underfoot::World::new(pack.clone())));
    }

    /// A cheap snapshot, which later edits do not reach.
    fn uf_world_clone(world: &World, copy: Out<Box<World>>) {
        copy.set(World::new(world.inner.clone()));
    }

    /// Adds a pack, such as a streamed tile. Its surfaces and the like are joined to the world's by name.
    fn uf_world_load(world: &mut World, pack: &Pack, id: Out<PackId>) {
        let (loaded, notices) = world.load(pack.clone())?;
        world.note(&notices);
        id.set(loaded);
    }

    /// Replaces a loaded pack with a new bake of it. Handles and edits carry over by name.
    fn uf_world_reload(world: &mut World, id: PackId, pack: &Pack) {
        let notices = world.reload(id, pack.clone())?;
        world.note(&notices);
    }

    /// Removes a pack, with its colliders and their edits.
    fn uf_world_unload(world: &mut World, id: PackId) {
        world.unload(id)?;
    }

    /// What the last load or reload could not keep as it was, a line for each.
    fn uf_world_notices(world: &World, notices: Out<Text>) {
        notices.set(&*world.notices);
    }

    /// The loaded packs, oldest first.
    fn uf_world_packs(world: &World, packs[capacity]: List<PackId>, count: Out<usize>) {
        count.set(packs.fill(world.packs().map(|(id, _)| id)));
    }

    /// Moves the point that all positions are relative to. Nothing moves in the level.
    fn uf_world_set_origin(world: &mut World, x: f64, y: f64, z: f64) {
        world.set_origin([x, y, z])?;
    }

    /// Allows, as at first, or forbids splitting a large batch over underfoot's own threads.
    fn uf_world_allow_threads(world: &mut World, allowed: bool) {
        world.allow_threads(allowed);
    }

    /// Starts by publishing a snapshot of a world.
    fn uf_shared_world_create(world: &World, shared: Out<Box<Shared>>) {
        shared.set(Shared::new(underfoot::World::clone(world)));
    }

    /// Publishes a snapshot of a world, whole.
    fn uf_shared_world_publish(shared: &Shared, world: &World) {
        shared.edit(|published| {
            published.clone_from(&world.inner);
            Ok::<_, Failure>(())
        })?;
    }

    /// Turns a reader's own world into the one that was last published. It allocates nothing.
    fn uf_shared_world_snapshot(shared: &Shared, world: &mut World) {
        world.inner = shared.snapshot();
    }
}
