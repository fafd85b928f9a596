#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Underfoot
{
    /// <summary>One field of every hit, read in place: an array, or a member in an array of your own structs. Only
    /// <c>default</c> and a null array leave it out. An empty one fits only an empty batch.</summary>
    public readonly unsafe ref struct Column<T> where T : unmanaged
    {
        internal readonly ReadOnlySpan<byte> Bytes;
        internal readonly int Stride, Count;

        private Column(ReadOnlySpan<byte> bytes, int stride, int count)
        {
            Bytes = bytes;
            (Stride, Count) = (stride, count);
        }

        /// <summary>The member that lies at an offset, in bytes, in each of the items.</summary>
        public static Column<T> Of<TItem>(ReadOnlySpan<TItem> items, int offset) where TItem : unmanaged
        {
            if (offset < 0 || offset > sizeof(TItem) - sizeof(T)) throw new ArgumentOutOfRangeException(nameof(offset));
            return new Column<T>(MemoryMarshal.AsBytes(items).Slice(items.IsEmpty ? 0 : offset), sizeof(TItem), items.Length);
        }

        /// <summary>The whole of each value.</summary>
        public static implicit operator Column<T>(ReadOnlySpan<T> values) => Of(values, 0);

        /// <summary>The whole of each value.</summary>
        public static implicit operator Column<T>(Span<T> values) => Of<T>(values, 0);

        /// <summary>The whole of each value.</summary>
        public static implicit operator Column<T>(T[]? values) => values == null ? default : Of<T>(values, 0);

        internal RawColumn At(byte* pinned, int count) => Stride == 0 || Count == count
            ? new RawColumn { First = pinned, Stride = (nuint)Stride }
            : throw new ArgumentException($"a column has {Count} values for {count} positions");
    }

    /// <summary>A batch of hits in your own arrays. Any column but the positions may be left out.</summary>
    public ref struct HitColumns
    {
        /// <summary>Relative to the world's origin.</summary>
        public Column<Vector3> Positions;
        /// <summary>What was hit.</summary>
        public Column<ColliderId> Colliders;
        /// <summary>The triangles' numbers, or -1.</summary>
        public Column<int> Triangles;
        /// <summary>What hit it.</summary>
        public Column<ImpactId> Impacts;
        /// <summary>How hard each is. Without them, 1.</summary>
        public Column<float> Strengths;
        /// <summary>The other body's surface, or none.</summary>
        public Column<SurfaceId> OtherSurfaces;
    }

    /// <summary>A batch of casts in your own arrays. Any column but the positions may be left out.</summary>
    public ref struct CastColumns
    {
        /// <summary>Relative to the world's origin.</summary>
        public Column<Vector3> Positions;
        /// <summary>Directions and lengths. Without them, every cast goes straight down for <c>reach</c>.</summary>
        public Column<Vector3> Vectors;
        /// <summary>The only collider that each meets, or none.</summary>
        public Column<ColliderId> Colliders;
        /// <summary>A collider that each passes through, or none.</summary>
        public Column<ColliderId> Skips;
        /// <summary>What is casting.</summary>
        public Column<ImpactId> Impacts;
        /// <summary>How hard each is. Without them, 1.</summary>
        public Column<float> Strengths;
        /// <summary>The other body's surface, or none.</summary>
        public Column<SurfaceId> OtherSurfaces;
        /// <summary>A vector across each, such as a tyre's tread.</summary>
        public Column<Vector3> Widths;
        /// <summary>How many casts stand for each width: at most 16, or 0 for the usual 5.</summary>
        public uint Samples;
    }

    /// <summary>Your own arrays for a batch's answers. One that is left out costs nothing.</summary>
    public ref struct AnswerColumns
    {
        /// <summary>Required.</summary>
        public Span<SurfaceId> Surfaces;
        /// <summary>What decided each surface.</summary>
        public Span<Source> Sources;
        /// <summary>The colliders that were named or found.</summary>
        public Span<ColliderId> Colliders;
        /// <summary>The effects.</summary>
        public Span<EffectId> Effects;
        /// <summary>Whether decals may be left.</summary>
        public Span<bool> Decals;
        /// <summary>The winning surfaces' frictions.</summary>
        public Span<float> Frictions;
        /// <summary>Their rolling resistances.</summary>
        public Span<float> RollingResistances;
        /// <summary>The dearest column.</summary>
        public Span<Blend> Blends;
        /// <summary>What each hit is in, or none.</summary>
        public Span<SurfaceId> Media;
        /// <summary>How deep in that it is.</summary>
        public Span<float> Depths;
        /// <summary>The media's effects.</summary>
        public Span<EffectId> MediumEffects;
        /// <summary>Whether a condition is on and is kept from the hit.</summary>
        public Span<bool> Sheltered;
        /// <summary>Where each cast has stopped. This column and those after it are only for casts.</summary>
        public Span<Vector3> Points;
        /// <summary>The unit normals there, facing against the casts.</summary>
        public Span<Vector3> Normals;
        /// <summary>How far each cast went. It is infinite for one that met nothing.</summary>
        public Span<float> Distances;
        /// <summary>The triangles' numbers, or -1 on a terrain.</summary>
        public Span<int> Triangles;
        /// <summary>Whether each met the side that an engine draws.</summary>
        public Span<bool> Fronts;
    }

    public sealed unsafe partial class World
    {
        /// <summary>Answers a batch. A bad hit is no error: its source is <see cref="Source.Invalid"/>.</summary>
        public void Resolve(ReadOnlySpan<Hit> hits, in AnswerColumns answers)
        {
            // A strength or another surface that was never set is stored as 0, so those two cannot be read in place.
            foreach (ref readonly Hit one in hits)
            {
                if (!one.TellsVariantsAnything) continue;
                fixed (Hit* first = hits)
                    Fill(answers, hits.Length, (First: (IntPtr)first, Count: (nuint)hits.Length),
                        static (world, raw, wanted) => Native.uf_world_resolve_array(world, (Hit*)raw.First, raw.Count, &wanted));
                return;
            }
            Hit hit;
            byte* start = (byte*)&hit;
            Resolve(new HitColumns
            {
                Positions = Column<Vector3>.Of(hits, (int)((byte*)&hit.Position - start)),
                Colliders = Column<ColliderId>.Of(hits, (int)((byte*)&hit.RawCollider - start)),
                Triangles = Column<int>.Of(hits, (int)((byte*)&hit.RawTriangle - start)),
                Impacts = Column<ImpactId>.Of(hits, (int)((byte*)&hit.Impact - start)),
            }, answers);
        }

        /// <summary>Answers a batch that is in columns.</summary>
        public void Resolve(in HitColumns hits, in AnswerColumns answers)
        {
            int count = hits.Positions.Count;
            fixed (byte* positions = hits.Positions.Bytes, colliders = hits.Colliders.Bytes)
            fixed (byte* triangles = hits.Triangles.Bytes, impacts = hits.Impacts.Bytes)
            fixed (byte* strengths = hits.Strengths.Bytes, otherSurfaces = hits.OtherSurfaces.Bytes)
            {
                // Assigned one by one, so that the compiler refuses a struct of which a column is forgotten.
                RawHitColumns given;
                given.Count = (nuint)count;
                given.Positions = hits.Positions.At(positions, count);
                given.Colliders = hits.Colliders.At(colliders, count);
                given.Triangles = hits.Triangles.At(triangles, count);
                given.Impacts = hits.Impacts.At(impacts, count);
                given.Strengths = hits.Strengths.At(strengths, count);
                given.OtherSurfaces = hits.OtherSurfaces.At(otherSurfaces, count);
                Fill(answers, count, given, static (world, raw, wanted) => Native.uf_world_resolve(world, &raw, &wanted));
            }
        }

        /// <summary>Answers a batch of casts. One that meets nothing has the source <see cref="Source.Miss"/>.</summary>
        public void Cast(ReadOnlySpan<Cast> casts, in AnswerColumns answers)
        {
            fixed (Cast* first = casts)
                Fill(answers, casts.Length, (First: (IntPtr)first, Count: (nuint)casts.Length),
                    static (world, raw, wanted) => Native.uf_world_cast_array(world, (Cast*)raw.First, raw.Count, &wanted));
        }

        /// <summary>Answers a batch of casts that is in columns, with no copy.</summary>
        public void Cast(in CastColumns casts, in AnswerColumns answers) => Cast(casts, null, answers);

        /// <summary>Answers what each cast passes through, nearest first, in <paramref name="most"/> rows for each: from 1 to
        /// 256. The rows after a cast's last crossing are misses.</summary>
        public void CastThrough(ReadOnlySpan<Cast> casts, int most, in AnswerColumns answers)
        {
            fixed (Cast* first = casts)
                Fill(answers, checked(casts.Length * most), (First: (IntPtr)first, Count: (nuint)casts.Length, Most: checked((nuint)most)),
                    static (world, raw, wanted) => Native.uf_world_cast_array_through(world, (Cast*)raw.First, raw.Count, raw.Most, &wanted));
        }

        /// <summary>The same for casts that are in columns, with no copy.</summary>
        public void CastThrough(in CastColumns casts, int most, in AnswerColumns answers) => Cast(casts, most, answers);

        private void Cast(in CastColumns casts, int? crossings, in AnswerColumns answers)
        {
            int count = casts.Positions.Count;
            fixed (byte* positions = casts.Positions.Bytes, vectors = casts.Vectors.Bytes, widths = casts.Widths.Bytes)
            fixed (byte* colliders = casts.Colliders.Bytes, skips = casts.Skips.Bytes, impacts = casts.Impacts.Bytes)
            fixed (byte* strengths = casts.Strengths.Bytes, otherSurfaces = casts.OtherSurfaces.Bytes)
            {
                RawCastColumns given;
                given.Count = (nuint)count;
                given.Positions = casts.Positions.At(positions, count);
                given.Vectors = casts.Vectors.At(vectors, count);
                given.Colliders = casts.Colliders.At(colliders, count);
                given.Skips = casts.Skips.At(skips, count);
                given.Impacts = casts.Impacts.At(impacts, count);
                given.Strengths = casts.Strengths.At(strengths, count);
                given.OtherSurfaces = casts.OtherSurfaces.At(otherSurfaces, count);
                given.Widths = casts.Widths.At(widths, count);
                given.Samples = casts.Samples;
                if (crossings is int most)
                    Fill(answers, checked(count * most), (Casts: given, Most: checked((nuint)most)),
                        static (world, raw, wanted) => Native.uf_world_cast_through(world, &raw.Casts, raw.Most, &wanted));
                else
                    Fill(answers, count, given, static (world, raw, wanted) => Native.uf_world_cast(world, &raw, &wanted));
            }
        }

        /// <summary>Pins the answers' arrays for one call. A static lambda makes no garbage.</summary>
        private void Fill<T>(in AnswerColumns answers, int count, T given, Func<World, T, RawAnswerColumns, Status> call)
        {
            fixed (SurfaceId* surfaces = Room(answers.Surfaces, count), media = Room(answers.Media, count))
            fixed (Source* sources = Room(answers.Sources, count))
            fixed (ColliderId* colliders = Room(answers.Colliders, count))
            fixed (EffectId* effects = Room(answers.Effects, count), mediumEffects = Room(answers.MediumEffects, count))
            fixed (bool* decals = Room(answers.Decals, count), fronts = Room(answers.Fronts, count))
            fixed (float* frictions = Room(answers.Frictions, count), resistances = Room(answers.RollingResistances, count))
            fixed (Blend* blends = Room(answers.Blends, count))
            fixed (Vector3* points = Room(answers.Points, count), normals = Room(answers.Normals, count))
            fixed (float* distances = Room(answers.Distances, count), depths = Room(answers.Depths, count))
            fixed (bool* sheltered = Room(answers.Sheltered, count))
            fixed (int* triangles = Room(answers.Triangles, count))
            {
                RawAnswerColumns wanted;
                wanted.Surfaces = surfaces;
                wanted.Sources = sources;
                wanted.Colliders = colliders;
                wanted.Effects = effects;
                wanted.Decals = decals;
                wanted.Frictions = frictions;
                wanted.RollingResistances = resistances;
                wanted.Blends = blends;
                wanted.Media = media;
                wanted.Depths = depths;
                wanted.MediumEffects = mediumEffects;
                wanted.Sheltered = sheltered;
                wanted.Points = points;
                wanted.Normals = normals;
                wanted.Distances = distances;
                wanted.Triangles = triangles;
                wanted.Fronts = fronts;
                wanted.Scratch = null;
                Native.Check(call(this, given, wanted));
            }
        }

        private static Span<T> Room<T>(Span<T> column, int count) => column == default || column.Length >= count
            ? column
            : throw new ArgumentException($"a column has room for {column.Length} answers, not {count}");
    }
}
