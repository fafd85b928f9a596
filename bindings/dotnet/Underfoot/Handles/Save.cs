#nullable enable
using System;
using static Underfoot.Native;

namespace Underfoot
{
    public sealed unsafe partial class Save
    {
        /// <inheritdoc/>
        protected override bool ReleaseHandle() => uf_save_free(handle) == Status.Ok;

        /// <summary>Copies and checks bytes from a disk or a network.</summary>
        public static Save FromBytes(ReadOnlySpan<byte> bytes)
        {
            Save save;
            fixed (byte* bytesPinned = bytes)
                Check(uf_save_from_bytes(bytesPinned, (nuint)bytes.Length, out save));
            return save;
        }

        /// <summary>Reads and checks a file.</summary>
        public static Save Open(string path)
        {
            Check(uf_save_open(path, out var save));
            return save;
        }

        /// <summary>Writes a file whole or not at all. It refuses to replace one that is neither empty nor a save.</summary>
        public void Write(string path) => Check(uf_save_write(this, path));

        /// <summary>Its bytes, to send or to put in a file of your own.</summary>
        public byte[] Bytes()
        {
            byte* bytes;
            nuint count;
            Check(uf_save_data(this, &bytes, &count));
            return CopyOwned(bytes, count);
        }
    }

    internal sealed unsafe partial class Delta
    {
        protected override bool ReleaseHandle() => uf_delta_free(handle) == Status.Ok;

        internal byte[] Bytes()
        {
            byte* bytes;
            nuint count;
            Check(uf_delta_data(this, &bytes, &count));
            return CopyOwned(bytes, count);
        }
    }

    public sealed unsafe partial class World
    {
        /// <summary>Saves all its edits. Its packs and its origin are not saved.</summary>
        public Save Save()
        {
            Check(uf_world_save(this, out var save));
            return save;
        }

        /// <summary>Replaces all its edits with those of a save. Load the packs first: each may be a new bake of the saved
        /// one. What no longer exists is left out, and listed by <see cref="Notices"/>. After a failure nothing has
        /// changed.</summary>
        public void Restore(Save save) => Check(uf_world_restore(this, save));

        /// <summary>This world's handle for one that the sender had, of a collider that the last save or delta added or
        /// edited. For any other, and for one that is gone, it gives none.</summary>
        public ColliderId RestoredCollider(ColliderId saved)
        {
            ColliderId collider;
            Check(uf_world_restored_collider(this, saved, &collider));
            return collider;
        }

        /// <summary>The changes that lead from a clone that was kept to this world, as bytes to send. Packs are not
        /// sent.</summary>
        public byte[] DeltaSince(World earlier)
        {
            Check(uf_world_delta_since(this, earlier, out var delta));
            using (delta) return delta.Bytes();
        }

        /// <summary>Applies a delta, after which this world has just the sender's edits. After a failure nothing has changed:
        /// <see cref="Status.Stale"/> is an old delta, which can be ignored, and after <see cref="Status.OutOfStep"/> the
        /// world needs a save from the sender.</summary>
        public void ApplyDelta(ReadOnlySpan<byte> delta)
        {
            fixed (byte* deltaPinned = delta)
                Check(uf_world_apply_delta(this, deltaPinned, (nuint)delta.Length));
        }

        /// <summary>Becomes a clone of another world, with no allocation: to keep a snapshot, or to go back to one.</summary>
        public void CopyFrom(World source) => Check(uf_world_copy_from(this, source));
    }

    public sealed unsafe partial class Frame
    {
        /// <summary>Saves a world's edits, and all that this loop needs to go on as it would have.</summary>
        public Save Save(World world)
        {
            Check(uf_frame_save(this, world, out var save));
            return save;
        }

        /// <summary>As <see cref="World.Restore"/>, and replaces this loop with the saved one, whose vehicles, walkers and
        /// emitters are valid again. A save with no frame loop is refused.</summary>
        public void Restore(World world, Save save) => Check(uf_frame_restore(this, world, save));

        /// <summary>Becomes a clone of another loop, to keep a snapshot. It allocates nothing once it has held as
        /// much.</summary>
        public void CopyFrom(Frame source) => Check(uf_frame_copy_from(this, source));

        /// <summary>Goes back to a snapshot, with no allocation. Run the frames since then again, and act on their commands
        /// as ever: they leave out what the engine has already played or placed.</summary>
        public void RollBack(Frame snapshot) => Check(uf_frame_roll_back(this, snapshot));

        /// <summary>Whether the next frame to be resolved is one that a rollback undid.</summary>
        public bool IsReplaying()
        {
            bool replaying;
            Check(uf_frame_is_replaying(this, &replaying));
            return replaying;
        }
    }
}
