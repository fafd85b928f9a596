using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

/// <summary>Gives <c>__Internal</c> the meaning that it has in Unity, and refuses every other library.</summary>
static class Internal
{
    [ModuleInitializer]
    internal static void Resolve() => NativeLibrary.SetDllImportResolver(typeof(Internal).Assembly, (name, _, _) =>
        name == "__Internal" ? NativeLibrary.GetMainProgramHandle() : throw new DllNotFoundException(name));
}
