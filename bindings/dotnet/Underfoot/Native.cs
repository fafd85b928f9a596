#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Underfoot
{
    /// <summary>Why a call failed.</summary>
    public sealed class UnderfootException : Exception
    {
        internal UnderfootException(Status status, string message) : base(message) => Status = status;

        /// <summary>What kind of thing went wrong.</summary>
        public Status Status { get; }
    }

    /// <summary>Something of the native library's, which is freed when it is disposed or collected.</summary>
    public abstract class Handle : SafeHandle
    {
        private protected Handle() : base(IntPtr.Zero, true) { }

        /// <inheritdoc/>
        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    /// <summary>The native library.</summary>
    public static class UnderfootLibrary
    {
        /// <summary>Its release, which should be no earlier than that of these bindings.</summary>
        public static Version Version
        {
            get
            {
                int number = (int)uf_version();
                return new Version(number / 1000000, number / 1000 % 1000, number % 1000);
            }
        }

        [DllImport(Native.Library, CallingConvention = Native.Convention)]
        private static extern uint uf_version();
    }

    internal static class Native
    {
        internal const string Library = "underfoot_capi";
        internal const CallingConvention Convention = CallingConvention.Cdecl;

        internal static void Check(Status status)
        {
            if (status != Status.Ok) throw new UnderfootException(status, Marshal.PtrToStringUTF8(uf_last_error())!);
        }

        [DllImport(Library, CallingConvention = Convention)]
        private static extern IntPtr uf_last_error();
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly unsafe struct Text
    {
        private readonly byte* _data;
        private readonly nuint _length;

        internal string? Read(Handle owner)
        {
            string? text = _data == null ? null : Encoding.UTF8.GetString(_data, checked((int)_length));
            GC.KeepAlive(owner);
            return text;
        }
    }
}
