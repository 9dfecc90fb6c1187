#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using static Lootrt.Native;

namespace Lootrt
{
    // What a game shows: declared values, tags, odds and receipts.
    public sealed unsafe partial class Rules
    {
        private Tag[]? tags;

        /// <summary>
        /// What an item declares for a property, or else the property's default, if there is one. Rules that have no
        /// catalogue refuse, so that a default never passes for an item's value.
        /// </summary>
        public long? ItemValue(uint item, uint property)
        {
            NativeError error;
            Check(WhilePinned(lootrt_item_value(native, item, property, out long value, out byte has, &error)), &error);
            return has != 0 ? value : null;
        }

        /// <summary>Every tag, unless the catalogue is stripped.</summary>
        public IReadOnlyList<Tag> Tags() => tags ??= Enumerable.Range(0, info.Tags).Select(at => new Tag(this, at)).ToArray();

        /// <summary>The tag of that name, which is written with or without its <c>#</c>.</summary>
        public Tag Tag(string name)
        {
            NativeError error;
            Check(lootrt_tag_find(native, name, out NativeTag tag, &error), &error);
            Check(lootrt_tag_describe(native, tag, out TagInfo found, &error), &error);
            return Tags()[found.Position];
        }

        /// <summary>An item's tags. <see cref="Lootrt.Tag.HasItem"/> asks for one without garbage.</summary>
        public IReadOnlyList<Tag> ItemTags(uint item) => Tags().Where(tag => tag.HasItem(item)).ToArray();

        /// <summary>
        /// The odds of each item that a table can drop for these inputs and this state, ascending by id. It refuses what
        /// the roll would, and a table that <c>odds</c> in loot.toml does not name.
        /// </summary>
        public ItemOdds[] Odds(in Table table, Inputs inputs, State? state = null, Switches? switches = null)
        {
            NativeError error;
            Check(lootrt_table_odds(native, table, inputs.words, state?.words, switches?.words, null, 0, out nuint count, &error), &error);
            var odds = new ItemOdds[count];
            WriteOdds(table, inputs, odds, state, switches);
            return odds;
        }

        /// <summary><see cref="Odds"/> without garbage. It gives the part of <paramref name="room"/> that it filled.</summary>
        public Span<ItemOdds> WriteOdds(
            in Table table, Inputs inputs, Span<ItemOdds> room, State? state = null, Switches? switches = null)
        {
            NativeError error;
            ItemOdds none;
            fixed (ItemOdds* start = room)
            {
                // An empty span is pinned as null, which would ask only for the count.
                Status status = lootrt_table_odds(
                    native, table, inputs.words, state?.words, switches?.words, room.IsEmpty ? &none : start,
                    (nuint)room.Length, out nuint count, &error);
                Check(WhilePinned(status), &error);
                return room[..(int)count];
            }
        }

        /// <summary><see cref="CanDrop"/> for just these inputs and this state: the items of <see cref="Odds"/>.</summary>
        public uint[] CanDropGiven(in Table table, Inputs inputs, State? state = null, Switches? switches = null) =>
            Array.ConvertAll(Odds(table, inputs, state, switches), odds => odds.Item);

        /// <summary>
        /// The receipt of the roll that is about to be made, for the log and <c>lootc explain</c>. It holds the
        /// generator, from which later rolls can be foretold: keep it from players.
        /// </summary>
        public string Receipt(in Table table, Inputs inputs, in Rng rng, State? state = null, Switches? switches = null)
        {
            NativeError error;
            Check(lootrt_receipt(native, table, inputs.words, rng, state?.words, switches?.words, null, 0, out nuint length, &error), &error);
            return Encoding.ASCII.GetString(WriteReceipt(table, inputs, rng, new byte[length + 1], state, switches));
        }

        /// <summary>
        /// <see cref="Receipt"/> without garbage, in ASCII. It needs one byte more than the part of
        /// <paramref name="room"/> that it gives.
        /// </summary>
        public Span<byte> WriteReceipt(
            in Table table, Inputs inputs, in Rng rng, Span<byte> room, State? state = null, Switches? switches = null)
        {
            NativeError error;
            byte none;
            fixed (byte* start = room)
            {
                Status status = lootrt_receipt(
                    native, table, inputs.words, rng, state?.words, switches?.words, room.IsEmpty ? &none : start,
                    (nuint)room.Length, out nuint length, &error);
                Check(WhilePinned(status), &error);
                return room[..(int)length];
            }
        }
    }
}
