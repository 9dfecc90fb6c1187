using Lootrt;
using static Host.ApiTests;

namespace Host;

/// <summary>Tests values, tags, odds, receipts and reloading, on ../rules/crypt. It prints what ../c/showing.c does.</summary>
internal static class ShowingTests
{
    private const uint GreyKey = 1, GoldKey = 2, Dust = 3, Ring = 4, Grey = 7, Gold = 3;

    private static readonly Rules Crypt = new(File.ReadAllBytes("crypt.lootb"));
    private static readonly Rules Stripped = new(File.ReadAllBytes("stripped.lootb"));
    private static readonly Table Lich = Crypt.Table("lich"), Forge = Crypt.Table("forge");
    private static readonly uint Colour = Crypt.Property("colour"), Worth = Crypt.Property("worth");

    public static void Run()
    {
        Values();
        Tags();
        Odds();
        Reloading();

        var (inputs, state, switches) = (new Inputs(Crypt), new State(Crypt) { ["dry"] = 3 }, new Switches());
        inputs.Set(Crypt.Input("level"), 45);
        switches.SwitchOff(Dust);
        NoGarbage(inputs, state, switches);
        switches.SwitchOn(Dust);
        switches.SwitchOff(GreyKey);
        KillTheLich(Crypt, Lich, inputs, state, switches);
    }

    private static void Values()
    {
        Expect((Crypt.ItemValue(GreyKey, Worth), Crypt.ItemValue(GoldKey, Worth)) is (-1, null));
        Refused(Status.NotFound, "no catalogue", () => Stripped.ItemValue(GoldKey, Colour));
        var (rng, drops) = (new Rng(1), new Drops(Crypt));
        Crypt.Roll(Forge, new Inputs(Crypt), ref rng, drops);
        Expect(Enumerable.Range(0, 3).Select(at => drops[at].Value(Crypt, Colour)).ToArray() is [Grey, Grey, Gold]);
        Expect(Enumerable.Range(0, 3).Select(at => drops[0].Parts[at].Value(Crypt, Colour)).ToArray() is [Gold, Gold, Grey]);
        Expect(drops[0].Value(Crypt, Worth) == 0);
    }

    private static void Tags()
    {
        var (key, boss) = (Crypt.Tag("#key"), Crypt.Tag("boss"));
        Expect(key.Items is [GreyKey, GoldKey] && key.Id == Rules.NameId("key") && key.Tables.IsEmpty);
        Expect(boss.Tables is [Table table] && Crypt.Describe(table) is { Name: "lich", HasOdds: true });
        Expect(key.HasItem(GoldKey) && !key.HasItem(Dust) && boss.HasTable(Lich) && !boss.HasTable(Forge));
        Expect(Crypt.ItemTags(GoldKey) is [{ Name: "key" }, { Name: "shiny" }] && Crypt.Tags().Count == 3);
        Refused(Status.NotFound, "`key`", () => Stripped.Tag("key"));
        Refused(Status.OtherRules, "other rules", () => boss.HasTable(Stripped.Table("lich")));
    }

    private static void Odds()
    {
        var (inputs, state) = (new Inputs(Crypt), new State(Crypt));
        Refused(Status.InputNotSet, "`level`", () => Crypt.Odds(Lich, inputs, state));
        inputs.Set(Crypt.Input("level"), 39);
        Refused(Status.NotFound, "loot.toml", () => Crypt.Odds(Forge, inputs));
        Refused(Status.NoRoom, "length of 2", () => Crypt.WriteOdds(Lich, inputs, default, state));
        Refused(Status.NoRoom, "`text`", () => Crypt.WriteReceipt(Lich, inputs, new Rng(1), default, state));
        Refused(Status.NeedsState, "state", () => Crypt.Receipt(Lich, inputs, new Rng(1)));
        Expect(Crypt.Odds(Lich, inputs, state)[0] is { Item: GreyKey, Chance: 333_333_333_333_333, Mean: 333_333_333 });
        Expect(Crypt.CanDropGiven(Lich, inputs, state) is [GreyKey, Dust] && !Crypt.Describe(Forge).HasOdds);
        Expect(Crypt.Odds(Crypt.Table("hoard"), inputs) is
            [{ Chance: ItemOdds.Certain, Mean: 4_000_000_000 * ItemOdds.One }, { Item: Ring, Chance: 1, Mean: 1 }]);
    }

    private static void Reloading()
    {
        var (before, after) = (new Rules(File.ReadAllBytes("before.lootb")), new Rules(File.ReadAllBytes("after.lootb")));
        var state = new State(before) { ["kills"] = 50 };
        Expect(string.Join(", ", state.Migrate(after)) == "fresh: Added, kills: Clamped from 50 to 10, last: Reset, old: Removed");
        var rng = new Rng(1);
        after.Roll(after.Table("lucky"), new Inputs(after), ref rng, new Drops(after), state);
        Expect(state["kills"] == 10);
    }

    private static void NoGarbage(Inputs inputs, State state, Switches switches)
    {
        var (odds, receipt, rng, key) = (new ItemOdds[3], new byte[128], new Rng(1), Crypt.Tag("key"));

        bool Draw() =>
            Crypt.WriteOdds(Lich, inputs, odds, state, switches) is [{ Mean: ItemOdds.One / 5 }, { Item: GoldKey }]
            && Crypt.WriteReceipt(Lich, inputs, rng, receipt, state, switches)[0] == 'l'
            && (Crypt.ItemName(GoldKey), Crypt.ItemValue(GoldKey, Colour), key.Items.Length) is ("gold_key", Gold, 2)
            && key.HasItem(GoldKey);

        Expect(Draw());
        long allocated = GC.GetAllocatedBytesForCurrentThread();
        for (int frame = 0; frame < 1000; frame++)
        {
            Draw();
        }
        // .NET allocates a few bytes once, on the second call. An object a frame would be 24,000.
        Expect(GC.GetAllocatedBytesForCurrentThread() - allocated < 1000);
    }

    /// <summary>What docs/embedding-csharp.md shows.</summary>
    private static void KillTheLich(Rules rules, Table lich, Inputs inputs, State state, Switches switches)
    {
        var (rng, drops) = (new Rng(4), new Drops(rules));

        foreach (ItemOdds odds in rules.Odds(lich, inputs, state, switches))
        {
            Console.WriteLine($"item {odds.Item}: {100.0 * odds.Chance / ItemOdds.Certain}%");
        }
        string receipt = rules.Receipt(lich, inputs, rng, state, switches);
        rules.Roll(lich, inputs, ref rng, drops, state, switches);
        foreach (Drop drop in drops)
        {
            Console.WriteLine($"item {drop.Item} x {drop.Count}, colour {drop.Value(rules, rules.Property("colour"))}");
        }
        Console.WriteLine(receipt);
    }
}
