#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Lootrt
{
    /// <summary>The functions of lootrt.h. Every argument is blittable, so a call copies and allocates nothing.</summary>
    internal static unsafe class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "lootrt_ffi";
#endif
        private const CallingConvention C = CallingConvention.Cdecl;

        internal const uint AbiVersion = 1;
        internal const int HeaderWords = 2;
        internal const uint Append = 1;

        internal static void Check(Status status, NativeError* error)
        {
            if (status != Status.Ok)
            {
                throw new LootException(status, Text((IntPtr)error->Message) ?? "");
            }
        }

        internal static string? Text(IntPtr text) => Marshal.PtrToStringUTF8(text);

        [DllImport(Library, CallingConvention = C)]
        internal static extern uint lootrt_abi_version();

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_rules_load(
            out NativeRules rules, IntPtr bytes, nuint length, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_rules_describe(
            in NativeRules rules, out RulesInfo info, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_table_find(
            in NativeRules rules, in NativeName name, out Table table, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_table_at(
            in NativeRules rules, nuint position, out Table table, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_table_describe(
            in NativeRules rules, in Table table, out NativeTableInfo info, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_table_can_drop(
            in NativeRules rules, in Table table, ulong[]? switches, uint* items, nuint room, out nuint count,
            NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_item_find(
            in NativeRules rules, in NativeName name, out uint item, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_item_list(
            in NativeRules rules, uint* items, nuint room, out nuint count, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_item_describe(
            in NativeRules rules, uint item, out ItemInfo info, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_name_id(in NativeName name, out uint id, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_property_find(
            in NativeRules rules, in NativeName name, out uint id, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_variant_find(
            in NativeRules rules, in NativeName ofEnum, in NativeName name, out uint id, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_variable_describe(
            in NativeRules rules, Group group, nuint position, out VariableInfo info, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_variant_describe(
            in NativeRules rules, Group group, nuint variable, nuint position, out VariantInfo info,
            NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_input_find(
            in NativeRules rules, in NativeName name, out LootInput input, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_input_at(
            in NativeRules rules, nuint position, out LootInput input, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_inputs_init(
            [In, Out] ulong[] inputs, nuint words, in NativeRules rules, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_inputs_set(
            [In, Out] ulong[] inputs, in LootInput input, long value, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_inputs_get(
            ulong[] inputs, in LootInput input, out long value, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_state_init(
            [In, Out] ulong[] state, nuint words, in NativeRules rules, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_state_get(
            ulong[] state, in NativeRules rules, in NativeName name, out long value, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_state_set(
            [In, Out] ulong[] state, in NativeRules rules, in NativeName name, long value, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_state_save(
            ulong[] state, in NativeRules rules, byte* buffer, nuint room, out nuint length, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_state_restore_with(
            [In, Out] ulong[] state, in NativeRules rules, byte* saved, nuint length, NativeDifference* changes,
            nuint room, out nuint count, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_switches_init([In, Out] ulong[] switches, nuint words, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_switch_off([In, Out] ulong[] switches, uint item, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_switch_on([In, Out] ulong[] switches, uint item, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_switches_list(
            ulong[] switches, uint* items, nuint room, out nuint count, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_rng_seed(
            out Rng rng, ulong seed, ulong* keys, nuint count, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_rng_restore(out Rng rng, byte* saved, nuint length, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_roll_parts(
            in NativeRules rules, in Table table, ulong[] inputs, ref Rng rng, NativeDrops* drops, NativeParts* parts,
            [In, Out] ulong[]? state, ulong[]? switches, uint flags, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_roll_many(
            in NativeRules rules, in Table table, ulong[] inputs, ref Rng rng, ulong times, NativeDrops* drops,
            NativeTotals* totals, [In, Out] ulong[]? state, ulong[]? switches, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_item_opens(
            in NativeRules rules, uint item, out Table table, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_item_text(
            in NativeRules rules, uint item, uint property, out IntPtr text, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_text_property_find(
            in NativeRules rules, in NativeName name, out uint id, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_text_property_describe(
            in NativeRules rules, nuint position, out VariantInfo info, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_set_describe(
            in NativeRules rules, nuint position, out SetInfo info, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_set_can_hold(
            in NativeRules rules, in NativeName name, uint* items, nuint room, out nuint count, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_set_list(
            ulong[] state, in NativeRules rules, in NativeName name, uint* items, nuint room, out nuint count,
            NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_set_contains(
            ulong[] state, in NativeRules rules, in NativeName name, uint item, out byte contains, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_set_insert(
            [In, Out] ulong[] state, in NativeRules rules, in NativeName name, uint item, out byte changed,
            NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_set_remove(
            [In, Out] ulong[] state, in NativeRules rules, in NativeName name, uint item, out byte changed,
            NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_set_clear(
            [In, Out] ulong[] state, in NativeRules rules, in NativeName name, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_item_value(
            in NativeRules rules, uint item, uint property, out long value, out byte hasValue, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_tag_find(
            in NativeRules rules, in NativeName name, out NativeTag tag, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_tag_at(
            in NativeRules rules, nuint position, out NativeTag tag, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_tag_describe(
            in NativeRules rules, in NativeTag tag, out TagInfo info, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_tag_has_item(
            in NativeRules rules, in NativeTag tag, uint item, out byte has, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_tag_has_table(
            in NativeRules rules, in NativeTag tag, in Table table, out byte has, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_tag_items(
            in NativeRules rules, in NativeTag tag, uint* items, nuint room, out nuint count, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_tag_tables(
            in NativeRules rules, in NativeTag tag, int* positions, nuint room, out nuint count, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_table_odds(
            in NativeRules rules, in Table table, ulong[] inputs, ulong[]? state, ulong[]? switches, ItemOdds* odds,
            nuint room, out nuint count, NativeError* error);

        [DllImport(Library, CallingConvention = C)]
        internal static extern Status lootrt_receipt(
            in NativeRules rules, in Table table, ulong[] inputs, in Rng rng, ulong[]? state, ulong[]? switches,
            byte* text, nuint room, out nuint length, NativeError* error);
    }
}
