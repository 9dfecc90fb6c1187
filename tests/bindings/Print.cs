// Prints the constants of awkward.loot, to be compared with expected.txt.
using System;
using static Loot;

internal static class Print
{
    private static void Line<T>(string gap, params T[] values) => Console.WriteLine(string.Join(gap, values));

    private static void Main()
    {
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        Line(" ", Item.Pocao, Item.MymodRuby, Item._10Gold, Item.SwordPlus1, Item.Sword, Item.Item_, Item.Class,
            Item.ToString_, Item.宝石, Item.Зелье, Item.U1f48e, Item.Self);
        Line(" ", Variant.Self.Super, Variant.Self.Self_, Variant.Variant_.Variant, Variant.I64.Int);
        Line(" ", Property.Große, Property.Icone);
        Line("|", Table.BlocksAcai, Input.ABC, Input.Type, State.Static, State.HasGot);
        Line(" ", Capacity.Inputs, Capacity.State, Capacity.Drops, Capacity.Properties, Capacity.Totals);
    }
}
