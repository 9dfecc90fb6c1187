#nullable enable
using System;
using System.Runtime.InteropServices;
using static Lootrt.Native;

namespace Lootrt
{
    /// <summary>How many of each item have dropped in <see cref="Rules.RollMany"/>, since it was last cleared.</summary>
    public sealed class Totals
    {
        private readonly Total[] totals;
        private readonly NativeDrop[] drops;
        private readonly RolledProperty[] properties;
        private int count;

        /// <summary>With room for any rolls of these rules.</summary>
        public Totals(Rules rules)
        {
            totals = new Total[rules.info.Items];
            (drops, properties) = (new NativeDrop[rules.info.MostDrops], new RolledProperty[rules.info.MostProperties]);
        }

        /// <summary>Each item that has dropped, in order of id.</summary>
        public ReadOnlySpan<Total> Items => totals.AsSpan(0, count);

        /// <summary>How many of an item have dropped.</summary>
        public ulong this[uint item]
        {
            get
            {
                int position = Items.BinarySearch(new ById(item));
                return position < 0 ? 0 : totals[position].Count;
            }
        }

        /// <summary>Forgets all that was counted.</summary>
        public void Clear() => count = 0;

        internal unsafe void Add(
            Rules rules, in Table table, Inputs inputs, ref Rng rng, ulong times, State? state, Switches? switches)
        {
            fixed (Total* first = totals)
            fixed (NativeDrop* firstDrop = drops)
            fixed (RolledProperty* firstProperty = properties)
            {
                var sums = new NativeTotals { Totals = first, Room = (nuint)totals.Length, Count = (nuint)count };
                var oneRoll = new NativeDrops
                {
                    Drops = firstDrop,
                    Room = (nuint)drops.Length,
                    Properties = firstProperty,
                    PropertyRoom = (nuint)properties.Length,
                };
                NativeError error;
                Status status = lootrt_roll_many(
                    rules.native, table, inputs.words, ref rng, times, &oneRoll, &sums, state?.words, switches?.words,
                    &error);
                GC.KeepAlive(rules);
                Check(status, &error);
                count = (int)sums.Count;
            }
        }

        private readonly struct ById : IComparable<Total>
        {
            private readonly uint item;

            internal ById(uint item) => this.item = item;

            public int CompareTo(Total other) => item.CompareTo(other.Item);
        }
    }

    /// <summary>How many of one item have dropped.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Total
    {
        private readonly uint item;
        private readonly ulong count;

        /// <summary>The item's id.</summary>
        public uint Item => item;

        /// <summary>The sum of its drops' counts.</summary>
        public ulong Count => count;
    }
}
