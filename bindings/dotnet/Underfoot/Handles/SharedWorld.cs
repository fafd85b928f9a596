#nullable enable
using System;
using static Underfoot.Native;

namespace Underfoot
{
    public sealed unsafe partial class SharedWorld
    {
        /// <inheritdoc/>
        protected override bool ReleaseHandle() => uf_shared_world_free(handle) == Status.Ok;

        /// <summary>Starts by publishing a snapshot of a world.</summary>
        public static SharedWorld Create(World world)
        {
            Check(uf_shared_world_create(world, out var shared));
            return shared;
        }

        /// <summary>Publishes a snapshot of a world, whole.</summary>
        public void Publish(World world) => Check(uf_shared_world_publish(this, world));

        /// <summary>Turns a reader's own world into the one that was last published. It allocates nothing.</summary>
        public void Snapshot(World world) => Check(uf_shared_world_snapshot(this, world));
    }
}
