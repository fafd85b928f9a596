#nullable enable
using System;
using static Underfoot.Native;

namespace Underfoot
{
    public sealed unsafe partial class World
    {
        /// <inheritdoc/>
        protected override bool ReleaseHandle() => uf_world_free(handle) == Status.Ok;

        /// <summary>A world of the pack in a file, which is opened as by <see cref="Pack.Open"/>.</summary>
        public static World Open(string path)
        {
            Check(uf_world_open_(Release, path, out var world));
            return world;
        }

        /// <summary>A world of one pack.</summary>
        public static World Create(Pack pack)
        {
            Check(uf_world_create_(Release, pack, out var world));
            return world;
        }

        /// <summary>A cheap snapshot, which later edits do not reach.</summary>
        public World Clone()
        {
            Check(uf_world_clone(this, out var copy));
            return copy;
        }

        /// <summary>Adds a pack, such as a streamed tile. Its surfaces and the like are joined to the world's by
        /// name.</summary>
        public PackId Load(Pack pack)
        {
            PackId id;
            Check(uf_world_load(this, pack, &id));
            return id;
        }

        /// <summary>Replaces a loaded pack with a new bake of it. Handles and edits carry over by name.</summary>
        public void Reload(PackId id, Pack pack) => Check(uf_world_reload(this, id, pack));

        /// <summary>Removes a pack, with its colliders and their edits.</summary>
        public void Unload(PackId id) => Check(uf_world_unload(this, id));

        /// <summary>What the last load, reload, restore or delta could not keep as it was, a line for each.</summary>
        public string Notices()
        {
            RawText notices;
            Check(uf_world_notices(this, &notices));
            return notices.Read(this)!;
        }

        /// <summary>The loaded packs, oldest first. Fills the span with as many as fit, and gives how many there
        /// are.</summary>
        public int Packs(Span<PackId> packs)
        {
            nuint count;
            fixed (PackId* packsPinned = packs)
                Check(uf_world_packs(this, packsPinned, (nuint)packs.Length, &count));
            return checked((int)count);
        }

        /// <summary>The loaded packs, oldest first.</summary>
        public PackId[] Packs()
        {
            var all = new PackId[Packs(Span<PackId>.Empty)];
            Packs(all);
            return all;
        }

        /// <summary>Moves the point that all positions are relative to. Nothing moves in the level.</summary>
        public void SetOrigin(double x, double y, double z) => Check(uf_world_set_origin(this, x, y, z));

        /// <summary>How many of the world's units make a metre.</summary>
        public float UnitsPerMetre()
        {
            float units;
            Check(uf_world_units_per_metre(this, &units));
            return units;
        }

        /// <summary>Allows, as at first, or forbids splitting a large batch over underfoot's own threads.</summary>
        public void AllowThreads(bool allowed) => Check(uf_world_allow_threads(this, allowed));
    }
}
