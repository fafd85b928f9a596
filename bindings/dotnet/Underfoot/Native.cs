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

        /// <summary>Copies bytes that last only as long as this handle.</summary>
        private protected unsafe byte[] CopyOwned(byte* bytes, nuint count)
        {
            byte[] copy = new ReadOnlySpan<byte>(bytes, checked((int)count)).ToArray();
            GC.KeepAlive(this);
            return copy;
        }
    }

    /// <summary>The native library.</summary>
    public static class UnderfootLibrary
    {
        /// <summary>Its release. Making a world, a frame or a scene throws unless it is that of these bindings.</summary>
        public static Version Version
        {
            get
            {
                int number = (int)Native.uf_version();
                return new Version(number / 1000000, number / 1000 % 1000, number % 1000);
            }
        }
    }

    internal static unsafe partial class Native
    {
        // Unity links native code into the program itself on these platforms. Every import must then be in the library, so
        // that has to be built with the compiler.
#if UNDERFOOT_STATIC || (!UNITY_EDITOR && (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL))
        private const string __DllName = "__Internal";
#else
        private const string __DllName = "underfoot_capi";
#endif

        internal static void Check(Status status)
        {
            if (status != Status.Ok) throw new UnderfootException(status, Marshal.PtrToStringUTF8((IntPtr)uf_last_error())!);
        }
    }

    internal unsafe partial struct RawText
    {
        internal readonly string? Read(Handle owner)
        {
            string? text = Data == null ? null : Encoding.UTF8.GetString(Data, checked((int)Length));
            GC.KeepAlive(owner);
            return text;
        }
    }
}
