#nullable enable
using System;
using static Lootrt.Native;

namespace Lootrt
{
    /// <summary>A <c>#tag</c> of some rules. Its lists are made once, and asking makes no garbage after that.</summary>
    public sealed unsafe class Tag
    {
        private readonly Rules rules;
        private readonly NativeTag native;
        private uint[]? items;
        private Table[]? tables;

        internal Tag(Rules rules, int position)
        {
            NativeError error;
            Check(lootrt_tag_at(rules.native, (nuint)position, out native, &error), &error);
            Check(lootrt_tag_describe(rules.native, native, out TagInfo info, &error), &error);
            (this.rules, Id, Name) = (rules, info.Id, rules.WhilePinned(Text(info.Name)));
        }

        /// <summary>The <see cref="Rules.NameId"/> of its name.</summary>
        public uint Id { get; }

        /// <summary>With no <c>#</c>. Null if names are stripped.</summary>
        public string? Name { get; }

        /// <summary>The ids of its items, ascending.</summary>
        public ReadOnlySpan<uint> Items => items ??= ListItems();

        /// <summary>Its public tables.</summary>
        public ReadOnlySpan<Table> Tables => tables ??= ListTables();

        /// <summary>Whether the item has it.</summary>
        public bool HasItem(uint item)
        {
            NativeError error;
            Check(rules.WhilePinned(lootrt_tag_has_item(rules.native, native, item, out byte has, &error)), &error);
            return has != 0;
        }

        /// <summary>Whether the table has it.</summary>
        public bool HasTable(in Table table)
        {
            NativeError error;
            Check(rules.WhilePinned(lootrt_tag_has_table(rules.native, native, table, out byte has, &error)), &error);
            return has != 0;
        }

        private uint[] ListItems()
        {
            NativeError error;
            Check(lootrt_tag_items(rules.native, native, null, 0, out nuint count, &error), &error);
            var found = new uint[count];
            fixed (uint* start = found)
            {
                Check(lootrt_tag_items(rules.native, native, start, count, out _, &error), &error);
            }
            return rules.WhilePinned(found);
        }

        private Table[] ListTables()
        {
            NativeError error;
            Check(lootrt_tag_tables(rules.native, native, null, 0, out nuint count, &error), &error);
            var positions = new int[count];
            fixed (int* start = positions)
            {
                Check(lootrt_tag_tables(rules.native, native, start, count, out _, &error), &error);
            }
            return Array.ConvertAll(positions, rules.TableAt);
        }
    }
}
