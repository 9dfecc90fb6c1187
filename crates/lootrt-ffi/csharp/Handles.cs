#nullable enable
using System.Runtime.InteropServices;

namespace Lootrt
{
    /// <summary>A public table. Look it up once and keep it; other rules refuse it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Table
    {
        private fixed ulong opaque[16];
    }

    /// <summary>An input, so named as not to clash with Unity's. Look it up once and keep it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct LootInput
    {
        private fixed ulong opaque[8];
    }
}
