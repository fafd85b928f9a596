//! Packs and worlds.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use underfoot::internal::{copy_pack, read_pack};
use underfoot::{Notice, PackId, Restored, Shared, SurfaceId, SurfaceInfo};

use crate::boundary::*;
use crate::engine::paging;
use crate::text::uf_text;

/// Packs, and the edits over them. Any number of threads may query one, while none edits it.
pub struct World {
    // The `Arc` lets a snapshot be taken with no allocation.
    inner: Arc<underfoot::World>,
    notices: String,
    /// What came of the last save or delta.
    restored: Option<Restored>,
}

impl World {
    fn new(inner: impl Into<Arc<underfoot::World>>) -> Self {
        Self { inner: inner.into(), notices: String::new(), restored: None }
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

    /// Becomes a snapshot of another.
    pub fn share(&mut self, source: &Self) {
        self.inner = source.inner.clone();
    }

    pub fn restored(&self) -> Option<&Restored> {
        self.restored.as_ref()
    }

    pub fn note_restored(&mut self, restored: Restored) {
        self.note(restored.notices());
        self.restored = Some(restored);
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

/// A baked level. A world keeps its packs alive, so a pack may be freed as soon as it is loaded.
pub struct Pack(pub underfoot::Pack);

handle!(Pack);

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_pack_free(handle: *mut Pack) -> uf_status {
    guard(|| {
        accept!(handle: Option<Box<Pack>>);
        drop(handle);
        Ok(())
    })
}

handle!(World);

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_free(handle: *mut World) -> uf_status {
    guard(|| {
        accept!(handle: Option<Box<World>>);
        drop(handle);
        Ok(())
    })
}

/// Hands a world from a thread that edits to threads that query. Any thread may use it at any time.
pub struct SharedWorld(pub Shared);

handle!(SharedWorld);

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_shared_world_free(handle: *mut SharedWorld) -> uf_status {
    guard(|| {
        accept!(handle: Option<Box<SharedWorld>>);
        drop(handle);
        Ok(())
    })
}

/// Reads a file into memory, and checks it against its checksums. The file is then free to change.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_pack_open(path: *const c_char, pack: *mut *mut Pack) -> uf_status {
    guard(|| {
        accept!(path: &str, pack: Out<Box<Pack>>);
        pack.set(Pack(read_pack(path.as_ref(), paging())?));
        Ok(())
    })
}

/// The same as `uf_pack_open`.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_pack_read(path: *const c_char, pack: *mut *mut Pack) -> uf_status {
    // SAFETY: the two have one contract.
    unsafe { uf_pack_open(path, pack) }
}

/// For a shipped game: maps a file and checks no large table, so that its time does not grow with the level. Nothing may
/// write to the file or shorten it while the pack, or a world that has it, lives.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_pack_map(path: *const c_char, pack: *mut *mut Pack) -> uf_status {
    guard(|| {
        accept!(path: &str, pack: Out<Box<Pack>>);
        // SAFETY: the header passes the condition on to the caller.
        pack.set(Pack(unsafe { underfoot::Pack::map(path) }?));
        Ok(())
    })
}

/// Copies and checks bytes, such as those of an engine's asset.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_pack_from_bytes(bytes: *const u8, count: usize, pack: *mut *mut Pack) -> uf_status {
    guard(|| {
        accept!(bytes[count]: &[u8], pack: Out<Box<Pack>>);
        pack.set(Pack(copy_pack(bytes, paging())?));
        Ok(())
    })
}

/// The pack's bytes, as in its file.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_pack_bytes(pack: *const Pack, bytes: *mut u8, capacity: usize, count: *mut usize) -> uf_status {
    guard(|| {
        accept!(pack: &Pack, bytes[capacity]: List<u8>, count: Out<usize>);
        count.set(bytes.fill(pack.0.as_bytes().iter().copied()));
        Ok(())
    })
}

/// Checks the checksums of a pack that was mapped or opened in place, which reads all of it.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_pack_verify(pack: *const Pack) -> uf_status {
    guard(|| {
        accept!(pack: &Pack);
        pack.0.verify()?;
        Ok(())
    })
}

/// A world of the pack in a file, which is opened as by `uf_pack_open`.
/// Call it as `uf_world_open`, which gives it the header's version.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_open_(version: u32, path: *const c_char, world: *mut *mut World) -> uf_status {
    guard(|| {
        check_version(version)?;
        accept!(path: &str, world: Out<Box<World>>);
        let pack = read_pack(path.as_ref(), paging())?;
        world.set(World::new(underfoot::World::new(pack)));
        Ok(())
    })
}

/// A world of one pack.
/// Call it as `uf_world_create`, which gives it the header's version.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_create_(version: u32, pack: *const Pack, world: *mut *mut World) -> uf_status {
    guard(|| {
        check_version(version)?;
        accept!(pack: &Pack, world: Out<Box<World>>);
        world.set(World::new(underfoot::World::new(pack.0.clone())));
        Ok(())
    })
}

/// A cheap snapshot, which later edits do not reach.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_clone(world: *const World, copy: *mut *mut World) -> uf_status {
    guard(|| {
        accept!(world: &World, copy: Out<Box<World>>);
        copy.set(World::new(world.inner.clone()));
        Ok(())
    })
}

/// Adds a pack, such as a streamed tile. Its surfaces and the like are joined to the world's by name.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_load(world: *mut World, pack: *const Pack, id: *mut uf_pack_id) -> uf_status {
    guard(|| {
        accept!(world: &mut World, pack: &Pack, id: Out<PackId>);
        let (loaded, notices) = world.load(pack.0.clone())?;
        world.note(&notices);
        id.set(loaded);
        Ok(())
    })
}

/// Replaces a loaded pack with a new bake of it. Handles and edits carry over by name.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_reload(world: *mut World, id: uf_pack_id, pack: *const Pack) -> uf_status {
    guard(|| {
        accept!(world: &mut World, id: PackId, pack: &Pack);
        let notices = world.reload(id, pack.0.clone())?;
        world.note(&notices);
        Ok(())
    })
}

/// Removes a pack, with its colliders and their edits.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_unload(world: *mut World, id: uf_pack_id) -> uf_status {
    guard(|| {
        accept!(world: &mut World, id: PackId);
        world.unload(id)?;
        Ok(())
    })
}

/// What the last load, reload, restore or delta could not keep as it was, a line for each.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_notices(world: *const World, notices: *mut uf_text) -> uf_status {
    guard(|| {
        accept!(world: &World, notices: Out<&str>);
        notices.set(&*world.notices);
        Ok(())
    })
}

/// The loaded packs, oldest first.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_packs(
    world: *const World,
    packs: *mut uf_pack_id,
    capacity: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(world: &World, packs[capacity]: List<PackId>, count: Out<usize>);
        count.set(packs.fill(world.packs().map(|(id, _)| id)));
        Ok(())
    })
}

/// Moves the point that all positions are relative to. Nothing moves in the level.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_set_origin(world: *mut World, x: f64, y: f64, z: f64) -> uf_status {
    guard(|| {
        accept!(world: &mut World);
        world.set_origin([x, y, z])?;
        Ok(())
    })
}

/// How many of the world's units make a metre.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_units_per_metre(world: *const World, units: *mut f32) -> uf_status {
    guard(|| {
        accept!(world: &World, units: Out<f32>);
        units.set(world.units_per_metre());
        Ok(())
    })
}

/// Allows, as at first, or forbids splitting a large batch over underfoot's own threads. A batch with a `uf_scratch`
/// never uses those.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_allow_threads(world: *mut World, allowed: bool) -> uf_status {
    guard(|| {
        accept!(world: &mut World);
        world.allow_threads(allowed);
        Ok(())
    })
}

/// Starts by publishing a snapshot of a world.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_shared_world_create(world: *const World, shared: *mut *mut SharedWorld) -> uf_status {
    guard(|| {
        accept!(world: &World, shared: Out<Box<SharedWorld>>);
        shared.set(SharedWorld(Shared::new(underfoot::World::clone(world))));
        Ok(())
    })
}

/// Publishes a snapshot of a world, whole.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_shared_world_publish(shared: *const SharedWorld, world: *const World) -> uf_status {
    guard(|| {
        accept!(shared: &SharedWorld, world: &World);
        shared.0.edit(|published| {
            published.clone_from(&world.inner);
            Ok::<_, Failure>(())
        })?;
        Ok(())
    })
}

/// Turns a reader's own world into the one that was last published. It allocates nothing.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_shared_world_snapshot(shared: *const SharedWorld, world: *mut World) -> uf_status {
    guard(|| {
        accept!(shared: &SharedWorld, world: &mut World);
        world.inner = shared.0.snapshot();
        Ok(())
    })
}
