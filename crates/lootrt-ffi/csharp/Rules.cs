#nullable enable
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Lootrt.Native;

namespace Lootrt
{
    /// <summary>
    /// Compiled rules. Any number of threads may share them. There is nothing to dispose of: after a
    /// reload, the old rules are collected once the last roll on them is over.
    /// </summary>
    public sealed unsafe partial class Rules
    {
        internal readonly NativeRules native;
        internal readonly RulesInfo info;
        private readonly ConcurrentDictionary<long, string?> texts = new();
        private GCHandle pinned;

        /// <summary>Copies and validates the contents of a <c>.lootb</c> file.</summary>
        public Rules(ReadOnlySpan<byte> bytes)
        {
            if (lootrt_abi_version() != AbiVersion)
            {
                throw new LootException(Status.Internal, "the native library is from another version of lootrt");
            }
            pinned = GCHandle.Alloc(bytes.ToArray(), GCHandleType.Pinned);
            NativeError error;
            Check(lootrt_rules_load(out native, pinned.AddrOfPinnedObject(), (nuint)bytes.Length, &error), &error);
            Check(lootrt_rules_describe(native, out info, &error), &error);
        }

        /// <summary>Lets the bytes go.</summary>
        ~Rules()
        {
            if (pinned.IsAllocated)
            {
                pinned.Free();
            }
        }

        /// <summary>Equal bytes have equal fingerprints, and share tables, inputs and state.</summary>
        public ulong Fingerprint => info.Fingerprint;

        /// <summary>How many public tables there are.</summary>
        public int TableCount => info.Tables;

        /// <summary>The most that a saved <see cref="State"/> of these rules takes.</summary>
        public int SavedStateBytes => info.SavedStateBytes;

        /// <summary>Rolls a table, and replaces the contents of <paramref name="drops"/>. It makes no garbage.</summary>
        public void Roll(
            in Table table, Inputs inputs, ref Rng rng, Drops drops, State? state = null, Switches? switches = null) =>
            drops.Fill(this, table, inputs, ref rng, state, switches, 0);

        /// <summary><see cref="Roll"/>, keeping what <paramref name="drops"/> holds.</summary>
        public void RollAppend(
            in Table table, Inputs inputs, ref Rng rng, Drops drops, State? state = null, Switches? switches = null) =>
            drops.Fill(this, table, inputs, ref rng, state, switches, Append);

        /// <summary>
        /// Rolls a table that many times, and adds its drops to <paramref name="totals"/>, without their parts or
        /// properties. The totals, the state and the generator come out as from single rolls. It makes no garbage.
        /// </summary>
        public void RollMany(
            in Table table, Inputs inputs, ref Rng rng, ulong times, Totals totals, State? state = null,
            Switches? switches = null) =>
            totals.Add(this, table, inputs, ref rng, times, state, switches);

        /// <summary>The public table of that name.</summary>
        public Table Table(string name)
        {
            NativeError error;
            Check(lootrt_table_find(native, name, out Table table, &error), &error);
            return table;
        }

        /// <summary>The table at a position below <see cref="TableCount"/>.</summary>
        public Table TableAt(int position)
        {
            NativeError error;
            Check(lootrt_table_at(native, (nuint)position, out Table table, &error), &error);
            return table;
        }

        /// <summary>A table's name, label and needs.</summary>
        public TableInfo Describe(in Table table)
        {
            NativeError error;
            Check(lootrt_table_describe(native, table, out NativeTableInfo found, &error), &error);
            return WhilePinned(new TableInfo(found));
        }

        /// <summary>The items that a table can drop, ascending, less those that are inactive or switched off.</summary>
        public uint[] CanDrop(in Table table, Switches? switches = null)
        {
            NativeError error;
            Check(lootrt_table_can_drop(native, table, switches?.words, null, 0, out nuint count, &error), &error);
            var items = new uint[count];
            fixed (uint* start = items)
            {
                Check(lootrt_table_can_drop(native, table, switches?.words, start, count, out _, &error), &error);
            }
            return items;
        }

        /// <summary>The input of that name.</summary>
        public LootInput Input(string name)
        {
            NativeError error;
            Check(lootrt_input_find(native, name, out LootInput input, &error), &error);
            return input;
        }

        /// <summary>The input at a position in <see cref="Inputs"/>.</summary>
        public LootInput InputAt(int position)
        {
            NativeError error;
            Check(lootrt_input_at(native, (nuint)position, out LootInput input, &error), &error);
            return input;
        }

        /// <summary>The id of the item of that name, unless names are stripped.</summary>
        public uint Item(string name)
        {
            NativeError error;
            Check(lootrt_item_find(native, name, out uint item, &error), &error);
            return item;
        }

        /// <summary>The id of every item, ascending.</summary>
        public uint[] Items()
        {
            var items = new uint[info.Items];
            NativeError error;
            fixed (uint* start = items)
            {
                Check(lootrt_item_list(native, start, (nuint)items.Length, out _, &error), &error);
            }
            return items;
        }

        /// <summary>An item's name, unless names are stripped.</summary>
        public string? ItemName(uint item) => KeptText(DescribeItem(item).Name);

        /// <summary>An item's label, if it has one here.</summary>
        public string? ItemLabel(uint item) => KeptText(DescribeItem(item).Label);

        /// <summary>The table to roll when an item is opened, if it is a container.</summary>
        public Table? Opens(uint item)
        {
            NativeError error;
            Status status = lootrt_item_opens(native, item, out Table table, &error);
            if (status == Status.NotFound)
            {
                return null;
            }
            Check(status, &error);
            return table;
        }

        /// <summary>An item's text for a property, if it has one.</summary>
        public string? ItemText(uint item, uint property)
        {
            NativeError error;
            Check(lootrt_item_text(native, item, property, out IntPtr text, &error), &error);
            return KeptText(text);
        }

        /// <summary>The id of a property that is <c>text</c>.</summary>
        public uint TextProperty(string name)
        {
            NativeError error;
            Check(lootrt_text_property_find(native, name, out uint id, &error), &error);
            return id;
        }

        /// <summary>Every property that is <c>text</c>.</summary>
        public IReadOnlyList<(uint Id, string? Name)> TextProperties()
        {
            var properties = new (uint, string?)[info.TextProperties];
            NativeError error;
            for (nuint at = 0; at < (nuint)properties.Length; at++)
            {
                Check(lootrt_text_property_describe(native, at, out VariantInfo found, &error), &error);
                properties[at] = (found.Id, Text(found.Name));
            }
            return WhilePinned(properties);
        }

        /// <summary>Every set in the state, with the items that it can hold.</summary>
        public IReadOnlyList<(string Name, uint[] Items)> StateSets()
        {
            var sets = new (string, uint[])[info.StateSets];
            NativeError error;
            for (nuint at = 0; at < (nuint)sets.Length; at++)
            {
                Check(lootrt_set_describe(native, at, out SetInfo found, &error), &error);
                (string name, uint[] items) = sets[at] = (Text(found.Name) ?? "", new uint[found.Items]);
                fixed (uint* start = items)
                {
                    Check(lootrt_set_can_hold(native, name, start, (nuint)items.Length, out _, &error), &error);
                }
            }
            return WhilePinned(sets);
        }

        /// <summary>The id by which drops carry a property.</summary>
        public uint Property(string name)
        {
            NativeError error;
            Check(lootrt_property_find(native, name, out uint id, &error), &error);
            return id;
        }

        /// <summary>The number that stands for a variant in inputs, state and properties.</summary>
        public uint Variant(string ofEnum, string name)
        {
            NativeError error;
            Check(lootrt_variant_find(native, ofEnum, name, out uint id, &error), &error);
            return id;
        }

        /// <summary>The id of a property, and of an item or variant that is given none.</summary>
        public static uint NameId(string name)
        {
            NativeError error;
            Check(lootrt_name_id(name, out uint id, &error), &error);
            return id;
        }

        /// <summary>Every input.</summary>
        public IReadOnlyList<Variable> Inputs() => Variables(Group.Inputs, info.Inputs);

        /// <summary>Every state variable but the sets.</summary>
        public IReadOnlyList<Variable> StateVariables() => Variables(Group.State, info.StateVariables);

        /// <summary>Every property that the rules declare.</summary>
        public IReadOnlyList<Variable> Properties() => Variables(Group.Properties, info.Properties);

        private Variable[] Variables(Group group, int count)
        {
            var variables = new Variable[count];
            NativeError error;
            for (nuint position = 0; position < (nuint)count; position++)
            {
                Check(lootrt_variable_describe(native, group, position, out VariableInfo variable, &error), &error);
                var variants = new (uint, string?)[variable.Variants];
                for (nuint at = 0; at < (nuint)variants.Length; at++)
                {
                    Check(lootrt_variant_describe(native, group, position, at, out VariantInfo found, &error), &error);
                    variants[at] = (found.Id, Text(found.Name));
                }
                variables[position] = new Variable(variable, variants);
            }
            return WhilePinned(variables);
        }

        private ItemInfo DescribeItem(uint item)
        {
            NativeError error;
            Check(lootrt_item_describe(native, item, out ItemInfo found, &error), &error);
            return found;
        }

        /// <summary>Each string is made once, so that drawing an item on every frame makes no garbage.</summary>
        private string? KeptText(IntPtr text) => WhilePinned(texts.GetOrAdd((long)text, address => Text((IntPtr)address)));

        /// <summary>Keeps the finaliser off until text that points into the bytes has been copied.</summary>
        internal T WhilePinned<T>(T copied)
        {
            GC.KeepAlive(this);
            return copied;
        }
    }
}
