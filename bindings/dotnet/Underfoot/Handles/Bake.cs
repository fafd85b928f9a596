#nullable enable
using System;
using System.Numerics;
using static Underfoot.Native;

namespace Underfoot
{
    public sealed unsafe partial class Bake
    {
        /// <inheritdoc/>
        protected override bool ReleaseHandle() => uf_bake_free(handle) == Status.Ok;

        /// <summary>Starts from a configuration file.</summary>
        public static Bake FromFile(string path)
        {
            Check(uf_bake_from_file(path, out var bake));
            return bake;
        }

        /// <summary>Starts from a configuration's text, whose paths start at a folder or, if that is null, at the
        /// working folder.</summary>
        public static Bake FromToml(string text, string? folder)
        {
            Check(uf_bake_from_toml(text, folder, out var bake));
            return bake;
        }

        /// <summary>Keeps, as at first, or leaves out what searches need.</summary>
        public void KeepGeometry(bool keep) => Check(uf_bake_keep_geometry(this, keep));

        /// <summary>Makes every warning an error, or not, as at first.</summary>
        public void DenyWarnings(bool deny) => Check(uf_bake_deny_warnings(this, deny));

        /// <summary>Gives a scene. If no <c>[[scene]]</c> names it, it is added with the default settings.</summary>
        public void AddScene(string name, SceneData scene) => Check(uf_bake_add_scene(this, name, scene));

        /// <summary>Gives weights or a heightmap, where 255 is 1: rows from the top, with 1 to 4 channels
        /// interleaved.</summary>
        public void AddImageU8(string name, int width, int height, int channels, ReadOnlySpan<byte> samples)
        {
            fixed (byte* samplesPinned = samples)
                Check(uf_bake_add_image_u8(this, name, checked((nuint)width), checked((nuint)height), checked((nuint)channels), samplesPinned, (nuint)samples.Length));
        }

        /// <summary>Gives an image in which 65535 is 1.</summary>
        public void AddImageU16(string name, int width, int height, int channels, ReadOnlySpan<ushort> samples)
        {
            fixed (ushort* samplesPinned = samples)
                Check(uf_bake_add_image_u16(this, name, checked((nuint)width), checked((nuint)height), checked((nuint)channels), samplesPinned, (nuint)samples.Length));
        }

        /// <summary>Gives an image of floats.</summary>
        public void AddImageF32(string name, int width, int height, int channels, ReadOnlySpan<float> samples)
        {
            fixed (float* samplesPinned = samples)
                Check(uf_bake_add_image_f32(this, name, checked((nuint)width), checked((nuint)height), checked((nuint)channels), samplesPinned, (nuint)samples.Length));
        }

        /// <summary>Gives any number of interleaved layers, as in Unity's alphamaps. Each is a grey image, named by the
        /// prefix and its number from 0.</summary>
        public void AddLayers(string prefix, int width, int height, int layers, ReadOnlySpan<float> weights)
        {
            fixed (float* weightsPinned = weights)
                Check(uf_bake_add_layers(this, prefix, checked((nuint)width), checked((nuint)height), checked((nuint)layers), weightsPinned, (nuint)weights.Length));
        }

        /// <summary>Gives a terrain's trees: for each, the world x, y and z of the trunk's foot, and a scale.</summary>
        public void AddPlacements(string name, ReadOnlySpan<Vector4> trees)
        {
            fixed (Vector4* treesPinned = trees)
                Check(uf_bake_add_placements(this, name, treesPinned, (nuint)trees.Length));
        }

        /// <summary>Bakes, once. On a failure the message has every error, each with its file and line.</summary>
        public Pack Run()
        {
            Check(uf_bake_run(this, out var pack));
            return pack;
        }

        /// <summary>The warnings of a bake that has run. It is empty if there are none.</summary>
        public string Warnings()
        {
            RawText warnings;
            Check(uf_bake_warnings(this, &warnings));
            return warnings.Read(this)!;
        }

        /// <summary>Writes the pack of a bake that has run. It replaces only a pack or an empty file, and a failure
        /// leaves that whole.</summary>
        public void Write(string path) => Check(uf_bake_write(this, path));

        /// <summary>Writes the pack over a file of any kind but the bake's own inputs.</summary>
        public void Overwrite(string path) => Check(uf_bake_overwrite(this, path));
    }
}
