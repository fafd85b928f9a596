#nullable enable
using System;
using System.Numerics;
using static Underfoot.Native;

namespace Underfoot
{
    public sealed unsafe partial class World
    {
        /// <summary>The collider with this name. Look it up once, and keep it in the physics body's user
        /// data. If several packs have the name, it throws: see <see cref="ColliderIn"/>.</summary>
        public ColliderId Collider(string name)
        {
            ColliderId collider;
            Check(uf_world_collider(this, name, &collider));
            return collider;
        }

        /// <summary>The collider with this name in one pack, for tiles that repeat names.</summary>
        public ColliderId ColliderIn(PackId pack, string name)
        {
            ColliderId collider;
            Check(uf_world_collider_in(this, pack, name, &collider));
            return collider;
        }

        /// <summary>Of the colliders whose node has this name, the one at a position, for engines that repeat
        /// names.</summary>
        public ColliderId ColliderNear(string node, Vector3 position)
        {
            ColliderId collider;
            Check(uf_world_collider_near(this, node, &position, &collider));
            return collider;
        }

        /// <summary>Every collider. Fills the span with as many as fit, and gives how many there are.</summary>
        public int Colliders(Span<ColliderId> colliders)
        {
            nuint count;
            fixed (ColliderId* collidersPinned = colliders)
                Check(uf_world_colliders(this, collidersPinned, (nuint)colliders.Length, &count));
            return checked((int)count);
        }

        /// <summary>Every collider.</summary>
        public ColliderId[] Colliders()
        {
            var all = new ColliderId[Colliders(Span<ColliderId>.Empty)];
            Colliders(all);
            return all;
        }

        /// <summary>A collider's name.</summary>
        public string ColliderName(ColliderId collider)
        {
            RawText name;
            Check(uf_world_collider_name(this, collider, &name));
            return name.Read(this)!;
        }

        /// <summary>All about a collider.</summary>
        public ColliderInfo ColliderInfo(ColliderId collider)
        {
            ColliderInfo info;
            Check(uf_world_collider_info(this, collider, &info));
            return info;
        }

        /// <summary>Three corners for each triangle of a collider's mesh, in the mesh's own coordinates. Fills the span
        /// with as many as fit, and gives how many there are.</summary>
        public int ColliderCorners(ColliderId collider, Span<Vector3> corners)
        {
            nuint count;
            fixed (Vector3* cornersPinned = corners)
                Check(uf_world_collider_corners(this, collider, cornersPinned, (nuint)corners.Length, &count));
            return checked((int)count);
        }

        /// <summary>Three corners for each triangle of a collider's mesh, in the mesh's own coordinates.</summary>
        public Vector3[] ColliderCorners(ColliderId collider)
        {
            var all = new Vector3[ColliderCorners(collider, Span<Vector3>.Empty)];
            ColliderCorners(collider, all);
            return all;
        }

        /// <summary>The point of a terrain's ground that is over or under a position.</summary>
        public Vector3 Ground(ColliderId terrain, Vector3 position)
        {
            Vector3 ground;
            Check(uf_world_ground(this, terrain, &position, &ground));
            return ground;
        }
    }
}
