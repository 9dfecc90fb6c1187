#nullable enable
using System;
using System.Runtime.InteropServices;
using static Lootrt.Native;

namespace Lootrt
{
    /// <summary>The buffer that a roll fills. Keep it from roll to roll; <c>foreach</c> over it makes no garbage.</summary>
    public sealed class Drops
    {
        private readonly NativeDrop[] drops;
        private readonly RolledProperty[] properties;
        private int propertyCount;

        /// <summary>With room for one roll of any table of these rules.</summary>
        public Drops(Rules rules) : this(rules.info.MostDrops, rules.info.MostProperties)
        {
        }

        /// <summary>With room for that many drops, and that many properties among them.</summary>
        public Drops(int room, int propertyRoom) =>
            (drops, properties) = (new NativeDrop[room], new RolledProperty[propertyRoom]);

        /// <summary>How many drops it holds.</summary>
        public int Count { get; private set; }

        /// <summary>The drops lie in the order of their lines. Two of one item are not merged.</summary>
        public Drop this[int position]
        {
            get
            {
                if ((uint)position >= (uint)Count)
                {
                    throw new ArgumentOutOfRangeException(nameof(position));
                }
                int first = PropertiesBefore(position);
                return new Drop(drops[position], properties.AsSpan(first, PropertiesBefore(position + 1) - first));
            }
        }

        /// <summary>Empties it.</summary>
        public void Clear() => (Count, propertyCount) = (0, 0);

        /// <summary>For <c>foreach</c>.</summary>
        public Enumerator GetEnumerator() => new(this);

        internal unsafe void Fill(
            Rules rules, in Table table, Inputs inputs, ref Rng rng, State? state, Switches? switches, uint flags)
        {
            fixed (NativeDrop* firstDrop = drops)
            fixed (RolledProperty* firstProperty = properties)
            {
                var buffer = new NativeDrops
                {
                    Drops = firstDrop,
                    Room = (nuint)drops.Length,
                    Count = (nuint)Count,
                    Properties = firstProperty,
                    PropertyRoom = (nuint)properties.Length,
                    PropertyCount = (nuint)propertyCount,
                };
                NativeError error;
                Status status = lootrt_roll_with(
                    rules.native, table, inputs.words, ref rng, &buffer, state?.words, switches?.words, flags, &error);
                GC.KeepAlive(rules);
                Check(status, &error);
                (Count, propertyCount) = ((int)buffer.Count, (int)buffer.PropertyCount);
            }
        }

        private int PropertiesBefore(int position)
        {
            (int low, int high) = (0, propertyCount);
            while (low < high)
            {
                int middle = low + ((high - low) / 2);
                (low, high) = properties[middle].drop < position ? (middle + 1, high) : (low, middle);
            }
            return low;
        }

        /// <summary>Walks through the drops.</summary>
        public struct Enumerator
        {
            private readonly Drops drops;
            private int position;

            internal Enumerator(Drops drops) => (this.drops, position) = (drops, -1);

            /// <summary>The drop that it has come to.</summary>
            public readonly Drop Current => drops[position];

            /// <summary>Goes on to the next drop, if there is one.</summary>
            public bool MoveNext() => ++position < drops.Count;
        }
    }

    /// <summary>One drop. Its properties are good until the buffer's next roll.</summary>
    public readonly ref struct Drop
    {
        internal Drop(NativeDrop drop, ReadOnlySpan<RolledProperty> properties)
        {
            (Item, Count) = (drop.Item, drop.Count);
            Properties = properties;
        }

        /// <summary>The item's id.</summary>
        public uint Item { get; }

        /// <summary>How many: never 0.</summary>
        public uint Count { get; }

        /// <summary>The properties that were rolled for it.</summary>
        public ReadOnlySpan<RolledProperty> Properties { get; }

        /// <summary>The value of one property, if it was rolled.</summary>
        public long? Property(uint id)
        {
            foreach (RolledProperty property in Properties)
            {
                if (property.Id == id)
                {
                    return property.Value;
                }
            }
            return null;
        }
    }

    /// <summary>A property that <c>with</c> set on a drop.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct RolledProperty
    {
        internal readonly int drop;
        private readonly uint id;
        private readonly long value;

        /// <summary>Which property it is, as <see cref="Rules.Property"/> gives it.</summary>
        public uint Id => id;

        /// <summary>A number, 0 or 1 for a bool, or a variant's id.</summary>
        public long Value => value;
    }
}
