//! Saves, deltas and rollback.

use underfoot::Collider;

use crate::boundary::*;
use crate::frame::Frame;
use crate::worlds::World;

/// All the edits of a world, and perhaps a frame loop, as bytes that every later release reads.
pub struct Save(underfoot::Save);

handle!(Save);

/// The changes from one state of a world to another, as bytes to send.
pub struct Delta(Vec<u8>);

handle!(Delta);

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_save_free(handle: *mut Save) -> uf_status {
    guard(|| {
        accept!(handle: Option<Box<Save>>);
        drop(handle);
        Ok(())
    })
}

/// Saves all of a world's edits. Its packs and its origin are not saved.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_save(world: *const World, save: *mut *mut Save) -> uf_status {
    guard(|| {
        accept!(world: &World, save: Out<Box<Save>>);
        save.set(Save(world.save()));
        Ok(())
    })
}

/// Saves a world's edits, and all that a frame loop needs to go on as it would have.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_save(frame: *const Frame, world: *const World, save: *mut *mut Save) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, world: &World, save: Out<Box<Save>>);
        save.set(Save(frame.inner.save(world)));
        Ok(())
    })
}

/// Copies and checks bytes from a disk or a network.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_save_from_bytes(bytes: *const u8, count: usize, save: *mut *mut Save) -> uf_status {
    guard(|| {
        accept!(bytes[count]: &[u8], save: Out<Box<Save>>);
        save.set(Save(underfoot::Save::from_bytes(bytes)?));
        Ok(())
    })
}

/// Reads and checks a file.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_save_open(path: *const c_char, save: *mut *mut Save) -> uf_status {
    guard(|| {
        accept!(path: &str, save: Out<Box<Save>>);
        save.set(Save(underfoot::Save::open(path)?));
        Ok(())
    })
}

/// Writes a file whole or not at all. It refuses to replace one that is neither empty nor a save.
///
/// A thread's first call takes one small block from the system's allocator, even if you have set another. To avoid that, write
/// the bytes of `uf_save_data` yourself.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_save_write(save: *const Save, path: *const c_char) -> uf_status {
    guard(|| {
        accept!(save: &Save, path: &str);
        Ok(save.0.write(path)?)
    })
}

/// Points to its bytes, which last until it is freed.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_save_data(save: *const Save, bytes: *mut *const u8, count: *mut usize) -> uf_status {
    guard(|| {
        accept!(save: &Save, bytes: Out<*const u8>, count: Out<usize>);
        bytes.set(save.0.as_bytes().as_ptr());
        count.set(save.0.as_bytes().len());
        Ok(())
    })
}

/// Replaces all of a world's edits with those of a save. Load the packs first: each may be a new bake of the saved one. What no
/// longer exists is left out, and listed by `uf_world_notices`. After a failure nothing has changed.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_restore(world: *mut World, save: *const Save) -> uf_status {
    guard(|| {
        accept!(world: &mut World, save: &Save);
        let restored = world.restore(&save.0)?;
        world.note_restored(restored);
        Ok(())
    })
}

/// As `uf_world_restore`, and replaces the loop with the saved one, whose vehicles, walkers and emitters are valid again. The next
/// frame stops the loops that were playing, and starts the saved ones. A save with no frame loop is refused.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_restore(frame: *mut Frame, world: *mut World, save: *const Save) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, world: &mut World, save: &Save);
        let restored = frame.inner.restore(world, &save.0)?;
        world.note_restored(restored);
        Ok(())
    })
}

/// This world's handle for one that the sender had, of a collider that the last save or delta added or edited. For any other, and
/// for one that is gone, it gives 0.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_restored_collider(
    world: *const World,
    saved: uf_collider,
    collider: *mut uf_collider,
) -> uf_status {
    guard(|| {
        accept!(world: &World, saved: Collider, collider: Out<Option<Collider>>);
        collider.set(world.restored().and_then(|restored| restored.collider(saved)));
        Ok(())
    })
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_delta_free(handle: *mut Delta) -> uf_status {
    guard(|| {
        accept!(handle: Option<Box<Delta>>);
        drop(handle);
        Ok(())
    })
}

/// The changes that lead from `earlier`, which is a clone that was kept, to this world. Packs are not sent: the receiver loads,
/// unloads and reloads as the sender did before it applies the delta.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_delta_since(
    world: *const World,
    earlier: *const World,
    delta: *mut *mut Delta,
) -> uf_status {
    guard(|| {
        accept!(world: &World, earlier: &World, delta: Out<Box<Delta>>);
        delta.set(Delta(world.delta_since(earlier)));
        Ok(())
    })
}

/// Points to its bytes, which last until it is freed.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_delta_data(delta: *const Delta, bytes: *mut *const u8, count: *mut usize) -> uf_status {
    guard(|| {
        accept!(delta: &Delta, bytes: Out<*const u8>, count: Out<usize>);
        bytes.set(delta.0.as_ptr());
        count.set(delta.0.len());
        Ok(())
    })
}

/// Applies a delta's bytes, after which the world has just the sender's edits. After a failure nothing has changed: `UF_STALE` is
/// an old delta, which can be ignored, and after `UF_OUT_OF_STEP` the world needs a save from the sender.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_apply_delta(world: *mut World, bytes: *const u8, count: usize) -> uf_status {
    guard(|| {
        accept!(world: &mut World, bytes[count]: &[u8]);
        let restored = world.apply_delta(bytes)?;
        world.note_restored(restored);
        Ok(())
    })
}

/// One handle cannot be both changed and read.
fn check_distinct<T>(target: *mut T, source: *const T, name: &str) -> Result {
    if !source.is_null() && target.cast_const() == source {
        return Err(Failure::invalid("it is the handle that the call changes").of(name));
    }
    Ok(())
}

/// Turns a world into a clone of another, with no allocation: to keep a snapshot, or to go back to one.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_copy_from(world: *mut World, source: *const World) -> uf_status {
    guard(|| {
        check_distinct(world, source, "source")?;
        accept!(world: &mut World, source: &World);
        world.share(source);
        Ok(())
    })
}

/// Turns a loop into a clone of another, to keep a snapshot. It allocates nothing once it has held as much.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_copy_from(frame: *mut Frame, source: *const Frame) -> uf_status {
    guard(|| {
        check_distinct(frame, source, "source")?;
        accept!(frame: &mut Frame, source: &Frame);
        frame.inner.clone_from(&source.inner);
        Ok(())
    })
}

/// Goes back to a snapshot, with no allocation. Run the frames since then again, and act on their commands as ever: they leave
/// out what the engine has already played or placed.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_roll_back(frame: *mut Frame, snapshot: *const Frame) -> uf_status {
    guard(|| {
        check_distinct(frame, snapshot, "snapshot")?;
        accept!(frame: &mut Frame, snapshot: &Frame);
        frame.inner.roll_back(&snapshot.inner);
        Ok(())
    })
}

/// Whether the next frame to be resolved is one that a rollback undid.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_is_replaying(frame: *const Frame, replaying: *mut bool) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, replaying: Out<bool>);
        replaying.set(frame.inner.is_replaying());
        Ok(())
    })
}
