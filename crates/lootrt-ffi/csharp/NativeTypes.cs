#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

// The structs of lootrt.h that the wrapper keeps to itself.
namespace Lootrt
{
    internal enum Group : uint
    {
        Inputs,
        State,
        Properties,
    }

    /// <summary>A name as C text, on the stack.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeName
    {
        private const int MostBytes = 255;
        private fixed byte text[MostBytes + 1];

        public static implicit operator NativeName(string name)
        {
            if (Encoding.UTF8.GetByteCount(name) > MostBytes || name.Contains('\0'))
            {
                throw new LootException(Status.BadArgument, "a name has at most 255 bytes, and no NUL");
            }
            var native = default(NativeName);
            Encoding.UTF8.GetBytes(name, new Span<byte>(native.text, MostBytes));
            return native;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeError
    {
        public Status Status;
        public fixed byte Message[252];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeRules
    {
        private fixed ulong opaque[24];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct RulesInfo
    {
        public ulong Fingerprint;
        public int Tables, Items, Inputs, StateVariables, Properties, MostDrops, MostProperties, SavedStateBytes;
        public int StateRoom, StateSets, TextProperties, MostTotals, Tags;
        private fixed uint reserved[1];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeTableInfo
    {
        public IntPtr Name, Label;
        public int Position, MostDrops, MostProperties;
        public byte UsesState, HasOdds;
        private fixed uint reserved[4];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct ItemInfo
    {
        public IntPtr Name, Label;
        private fixed uint reserved[4];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct VariableInfo
    {
        public long Least, Most, Default;
        public uint Id;
        public Kind Kind;
        public int Variants;
        public byte HasDefault;
        public IntPtr Name;
        private fixed uint reserved[4];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct VariantInfo
    {
        public IntPtr Name;
        public uint Id;
        private fixed uint reserved[3];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct SetInfo
    {
        public IntPtr Name;
        public int Items;
        private fixed uint reserved[3];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeTag
    {
        private fixed ulong opaque[4];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct TagInfo
    {
        public IntPtr Name;
        public uint Id;
        public int Position;
        private fixed uint reserved[4];
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeChange
    {
        public long Saved, Now;
        public ChangeKind Kind;
        public int NameLength;
        public IntPtr Name;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeDifference
    {
        public NativeChange Change;
        public int MemberLength, RenamedLength;
        public IntPtr Member, Renamed;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeDrop
    {
        public uint Item, Count;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeDrops
    {
        public NativeDrop* Drops;
        public nuint Room, Count;
        public RolledProperty* Properties;
        public nuint PropertyRoom, PropertyCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativePart
    {
        public int Drop;
        public uint Item, Count;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeParts
    {
        public NativePart* Parts;
        public nuint Room, Count;
        public RolledProperty* Properties;
        public nuint PropertyRoom, PropertyCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeTotals
    {
        public Total* Totals;
        public nuint Room, Count;
    }
}
