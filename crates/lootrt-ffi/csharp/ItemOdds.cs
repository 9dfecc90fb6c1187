#nullable enable
using System.Runtime.InteropServices;

namespace Lootrt
{
    /// <summary>An item's odds in one roll, each rounded to the nearest unit. Neither is ever 0.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ItemOdds
    {
        /// <summary>A <see cref="Chance"/> of 100%.</summary>
        public const ulong Certain = 1_000_000_000_000_000;

        /// <summary>A <see cref="Mean"/> of 1.</summary>
        public const ulong One = 1_000_000_000;

        private readonly ulong chance, mean;
        private readonly uint item, reserved;

        /// <summary>The item's id.</summary>
        public uint Item => item;

        /// <summary>Of at least one, out of <see cref="Certain"/>, which only a certain drop reaches.</summary>
        public ulong Chance => chance;

        /// <summary>The average count, in units of which <see cref="One"/> make one.</summary>
        public ulong Mean => mean;
    }
}
