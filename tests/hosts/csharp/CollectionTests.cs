using Lootrt;
using static Host.ApiTests;

namespace Host;

/// <summary>Tests sets, parts, texts, containers and many rolls, on ../rules/collection.loot.</summary>
internal static class CollectionTests
{
    private const uint Ace = 1, King = 2, Queen = 3, Dust = 4, Ring = 5, Ruby = 6, Chest = 7;

    private static readonly Rules Rules = new(File.ReadAllBytes("collection.lootb"));
    private static readonly Inputs Inputs = new(Rules);

    public static void Run()
    {
        TextsAndContainers();
        Sets();
        Parts();
        ManyRolls();
        NoGarbage();
    }

    private static void TextsAndContainers()
    {
        uint icon = Rules.TextProperty("icon");
        Expect(Rules.TextProperties().Single() == (icon, "icon"));
        Expect((Rules.ItemText(Ace, icon), Rules.ItemText(King, icon)) is ("cards/ás.png", null));
        Expect(Rules.Opens(Chest) is Table table && Rules.Describe(table).Name == "vein" && Rules.Opens(Ring) is null);
    }

    private static void Sets()
    {
        var (state, rng, drops) = (new State(Rules), new Rng(1), new Drops(Rules));
        Expect(Rules.StateSets() is [("owned", [Ace, King, Queen])]);
        Expect(state.Insert("owned", Ace) && !state.Insert("owned", Ace) && state.Insert("owned", Queen));
        Rules.Roll(Rules.Table("pack"), Inputs, ref rng, drops, state);
        Expect(drops[0].Item == King && state.Remove("owned", Queen) && !state.Contains("owned", Queen));
        Expect(state.Members("owned") is [Ace, King]);
        Refused(Status.OutOfRange, "`owned`", () => state.Insert("owned", Dust));

        var later = new State(new Rules(File.ReadAllBytes("collection_later.lootb")));
        string changes = string.Join(", ", later.Restore(state.Save()));
        Expect(changes == "owned: MemberRenamed from ace to one, owned: MemberRemoved king");
        Expect(later.Members("owned") is [Ace]);
        later.ClearSet("owned");
        Expect(later.Members("owned") is []);
    }

    private static void Parts()
    {
        var (rng, drops, power) = (new Rng(1), new Drops(16, 16), Rules.Property("power"));
        Rules.Roll(Rules.Table("forge"), Inputs, ref rng, drops);
        Rules.RollAppend(Rules.Table("forge"), Inputs, ref rng, drops);
        Expect(drops.Count == 4 && drops[2].Parts.Count == 0);
        Expect(drops[3] is { Item: Ring, Properties.Length: 1, Parts.Count: 2 } && drops[3].Property(power) == 9);
        Expect(drops[3].Parts[0] is { Item: Ruby, Count: 3 } && drops[3].Parts[0].Property(power) == 4);
        Expect(drops[1].Parts[1] is { Item: Dust, Properties.Length: 0, Parts.Count: 0 });
    }

    private static void ManyRolls()
    {
        var (single, many, drops, totals) = (new Rng(1), new Rng(1), new Drops(Rules), new Totals(Rules));
        ulong rubies = 0;
        for (int roll = 0; roll < 1000; roll++)
        {
            Rules.Roll(Rules.Table("vein"), Inputs, ref single, drops);
            rubies += drops.Count == 2 ? drops[1].Count : 0;
        }
        Rules.RollMany(Rules.Table("vein"), Inputs, ref many, 600, totals);
        Rules.RollMany(Rules.Table("vein"), Inputs, ref many, 400, totals);
        Expect(totals.Items is [{ Item: Dust, Count: 4_000_000_000_000 }, { Item: Ruby }]);
        Expect(totals[Ruby] == rubies && totals[Ace] == 0 && many.Save().SequenceEqual(single.Save()));

        totals.Clear();
        Rules.RollMany(Rules.Table("pack"), Inputs, ref many, 5, totals, new State(Rules));
        Expect((totals[Ace], totals[King], totals[Queen], totals[Dust]) is (1, 1, 1, 10));
    }

    private static void NoGarbage()
    {
        var (rng, drops, totals, state) = (new Rng(1), new Drops(Rules), new Totals(Rules), new State(Rules));
        var (forge, pack) = (Rules.Table("forge"), Rules.Table("pack"));

        ulong Play()
        {
            Rules.Roll(forge, Inputs, ref rng, drops);
            state.ClearSet("owned");
            Rules.RollMany(pack, Inputs, ref rng, 4, totals, state);
            ulong total = totals[Dust];
            foreach (Drop part in drops[1].Parts)
            {
                total += part.Count;
            }
            return total;
        }

        Play();
        long allocated = GC.GetAllocatedBytesForCurrentThread();
        ulong total = Play();
        Expect(GC.GetAllocatedBytesForCurrentThread() == allocated && total == 14);
    }
}
