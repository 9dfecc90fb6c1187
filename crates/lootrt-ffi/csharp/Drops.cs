#nullable enable
using System;
using static Lootrt.Native;

namespace Lootrt
{
    /// <summary>The buffer that a roll fills. Keep it from roll to roll; <c>foreach</c> over it makes no garbage.</summary>
    public sealed class Drops
    {
        private readonly NativeDrop[] drops;
        private readonly NativePart[] parts;
        private readonly RolledProperty[] properties, partProperties;
        private int propertyCount, partCount, partPropertyCount;

        /// <summary>With room for one roll of any table of these rules.</summary>
        public Drops(Rules rules) : this(rules.info.MostDrops, rules.info.MostProperties)
        {
        }

        /// <summary>With room for that many drops, and that many properties and parts among them.</summary>
        public Drops(int room, int propertyRoom)
        {
            (drops, properties) = (new NativeDrop[room], new RolledProperty[propertyRoom]);
            (parts, partProperties) = (new NativePart[propertyRoom], new RolledProperty[propertyRoom]);
        }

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
                var own = new Parts(parts.AsSpan(0, partCount), partProperties.AsSpan(0, partPropertyCount), position);
                return new Drop(drops[position], RolledProperty.Of(properties.AsSpan(0, propertyCount), position), own);
            }
        }

        /// <summary>Empties it.</summary>
        public void Clear() => (Count, propertyCount, partCount, partPropertyCount) = (0, 0, 0, 0);

        /// <summary>For <c>foreach</c>.</summary>
        public Enumerator GetEnumerator() => new(this);

        internal unsafe void Fill(
            Rules rules, in Table table, Inputs inputs, ref Rng rng, State? state, Switches? switches, uint flags)
        {
            fixed (NativeDrop* firstDrop = drops)
            fixed (NativePart* firstPart = parts)
            fixed (RolledProperty* firstProperty = properties, firstPartProperty = partProperties)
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
                var partBuffer = new NativeParts
                {
                    Parts = firstPart,
                    Room = (nuint)parts.Length,
                    Count = (nuint)partCount,
                    Properties = firstPartProperty,
                    PropertyRoom = (nuint)partProperties.Length,
                    PropertyCount = (nuint)partPropertyCount,
                };
                NativeError error;
                Status status = lootrt_roll_parts(
                    rules.native, table, inputs.words, ref rng, &buffer, &partBuffer, state?.words, switches?.words, flags,
                    &error);
                GC.KeepAlive(rules);
                Check(status, &error);
                (Count, propertyCount) = ((int)buffer.Count, (int)buffer.PropertyCount);
                (partCount, partPropertyCount) = ((int)partBuffer.Count, (int)partBuffer.PropertyCount);
            }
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
}
