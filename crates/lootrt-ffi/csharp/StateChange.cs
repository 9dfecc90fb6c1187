#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Lootrt
{
    /// <summary>What happened to a variable when a save was loaded.</summary>
    public enum ChangeKind
    {
        /// <summary>The save lacks it, so it starts at its initial value.</summary>
        Added,
        /// <summary>The rules no longer have it.</summary>
        Removed,
        /// <summary>The saved number is outside its range, and became the nearest end.</summary>
        Clamped,
        /// <summary>Its type changed or its variant is gone, so it starts at its initial value.</summary>
        Reset,
        /// <summary>It is a set, and can no longer hold one of its saved members.</summary>
        MemberRemoved,
        /// <summary>It is a set, and a member has kept its id under a new name. That is still in it.</summary>
        MemberRenamed,
    }

    /// <summary>How a save differed from the rules that it was loaded under.</summary>
    public sealed class StateChange
    {
        internal StateChange(in NativeDifference difference)
        {
            NativeChange change = difference.Change;
            Member = Text(difference.Member, difference.MemberLength);
            Renamed = Text(difference.Renamed, difference.RenamedLength);
            (Kind, Saved, Now) = (change.Kind, change.Saved, change.Now);
            Name = Marshal.PtrToStringUTF8(change.Name, change.NameLength);
        }

        /// <summary>What happened.</summary>
        public ChangeKind Kind { get; }

        /// <summary>The variable's name.</summary>
        public string Name { get; }

        /// <summary>If it was clamped, the number in the save.</summary>
        public long Saved { get; }

        /// <summary>If it was clamped, the number that it became.</summary>
        public long Now { get; }

        /// <summary>If it is about a member of a set, that item's name in the save.</summary>
        public string? Member { get; }

        /// <summary>If a member was renamed, its name now.</summary>
        public string? Renamed { get; }

        /// <summary>A line for a log.</summary>
        public override string ToString() => Kind switch
        {
            ChangeKind.Clamped => $"{Name}: {Kind} from {Saved} to {Now}",
            ChangeKind.MemberRemoved => $"{Name}: {Kind} {Member}",
            ChangeKind.MemberRenamed => $"{Name}: {Kind} from {Member} to {Renamed}",
            _ => $"{Name}: {Kind}",
        };

        private static string? Text(IntPtr text, int length) =>
            text == IntPtr.Zero ? null : Marshal.PtrToStringUTF8(text, length);
    }
}
