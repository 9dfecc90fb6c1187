#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Lootrt
{
    /// <summary>One drop. Its properties and parts are good until the buffer's next roll.</summary>
    public readonly ref struct Drop
    {
        internal Drop(NativeDrop drop, ReadOnlySpan<RolledProperty> properties, Parts parts)
        {
            (Item, Count) = (drop.Item, drop.Count);
            Properties = properties;
            Parts = parts;
        }

        /// <summary>The item's id.</summary>
        public uint Item { get; }

        /// <summary>How many: never 0.</summary>
        public uint Count { get; }

        /// <summary>The properties that were rolled for it.</summary>
        public ReadOnlySpan<RolledProperty> Properties { get; }

        /// <summary>Its affixes or gems, say. They count once, whatever its count.</summary>
        public Parts Parts { get; }

        /// <summary>The value of one property, if it was rolled.</summary>
        public long? Property(uint id) => RolledProperty.Find(Properties, id);

        /// <summary>Its value of a property: as rolled, or else as <see cref="Rules.ItemValue"/> gives it.</summary>
        public long? Value(Rules rules, uint property) => Property(property) ?? rules.ItemValue(Item, property);
    }

    /// <summary>The parts of one drop, in the order of their lines. Each is a <see cref="Drop"/> with no parts.</summary>
    public readonly ref struct Parts
    {
        private readonly ReadOnlySpan<NativePart> own;
        private readonly ReadOnlySpan<RolledProperty> properties;
        private readonly int first;

        internal Parts(ReadOnlySpan<NativePart> all, ReadOnlySpan<RolledProperty> properties, int drop)
        {
            first = Owned.Before(all, drop);
            own = all[first..Owned.Before(all, drop + 1)];
            this.properties = properties;
        }

        /// <summary>How many there are.</summary>
        public int Count => own.Length;

        /// <summary>One of them.</summary>
        public Drop this[int position] => new(
            new NativeDrop { Item = own[position].Item, Count = own[position].Count },
            RolledProperty.Of(properties, first + position),
            default);

        /// <summary>For <c>foreach</c>.</summary>
        public Enumerator GetEnumerator() => new(this);

        /// <summary>Walks through the parts.</summary>
        public ref struct Enumerator
        {
            private readonly Parts parts;
            private int position;

            internal Enumerator(Parts parts)
            {
                this.parts = parts;
                position = -1;
            }

            /// <summary>The part that it has come to.</summary>
            public readonly Drop Current => parts[position];

            /// <summary>Goes on to the next part, if there is one.</summary>
            public bool MoveNext() => ++position < parts.Count;
        }
    }

    /// <summary>Searches records that start with their owner's position, and are in that order.</summary>
    internal static class Owned
    {
        internal static int Before<T>(ReadOnlySpan<T> all, int owner) where T : struct
        {
            (int low, int high) = (0, all.Length);
            while (low < high)
            {
                int middle = low + ((high - low) / 2);
                (low, high) = MemoryMarshal.Cast<T, int>(all.Slice(middle, 1))[0] < owner ? (middle + 1, high) : (low, middle);
            }
            return low;
        }
    }

    /// <summary>A property that <c>with</c> set on a drop.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct RolledProperty
    {
        private readonly int owner;
        private readonly uint id;
        private readonly long value;

        /// <summary>Which property it is, as <see cref="Rules.Property"/> gives it.</summary>
        public uint Id => id;

        /// <summary>A number, 0 or 1 for a bool, or a variant's id.</summary>
        public long Value => value;

        internal static ReadOnlySpan<RolledProperty> Of(ReadOnlySpan<RolledProperty> all, int owner) =>
            all[Owned.Before(all, owner)..Owned.Before(all, owner + 1)];

        internal static long? Find(ReadOnlySpan<RolledProperty> own, uint id)
        {
            foreach (RolledProperty property in own)
            {
                if (property.Id == id)
                {
                    return property.Value;
                }
            }
            return null;
        }
    }
}
