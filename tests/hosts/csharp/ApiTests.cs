using System.Runtime.CompilerServices;
using Lootrt;

namespace Host;

/// <summary>Tests the wrapper on ../rules.</summary>
internal static class ApiTests
{
    private const uint Gold = 1, Potion = 2, Sword = 3, Raid = 20;

    private static readonly Rules Before = new(File.ReadAllBytes("before.lootb"));
    private static readonly Rules After = new(File.ReadAllBytes("after.lootb"));

    public static void Run()
    {
        Describing();
        Rolling();
        Refusing();
        Saving();
        RollsMakeNoGarbage();
    }

    internal static void Expect(bool holds, [CallerArgumentExpression(nameof(holds))] string claim = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException(claim);
        }
    }

    internal static void Refused(Status status, string words, Action call)
    {
        try
        {
            call();
        }
        catch (LootException refused) when (refused.Status == status && refused.Message.Contains(words))
        {
            return;
        }
        throw new InvalidOperationException($"not refused as {status}");
    }

    private static void Describing()
    {
        Expect(Before.Describe(Before.Table("boss")) is { Name: "boss", Label: "O chefe", MostDrops: 3, MostProperties: 2, UsesState: true });
        Expect(Before.Items() is [Gold, Potion, Sword] && Before.Item("poção") == Potion);
        Expect((Before.ItemName(Potion), Before.ItemLabel(Potion), Before.ItemLabel(Gold)) is ("poção", null, "Ouro"));
        Expect(Before.Inputs()[0] is { Name: "level", Kind: Kind.Number, Least: 1, Most: 60, Default: null });
        Expect(Before.StateVariables()[1] is { Name: "last", Default: 10, Variants: [(10, "dungeon"), (Raid, "raid")] });
        Expect(Before.Properties()[1].Id == Rules.NameId("quality") && Before.Fingerprint != After.Fingerprint);
    }

    private static void Rolling()
    {
        var (inputs, rng, drops, state) = (new Inputs(Before), new Rng(1), new Drops(Before), new State(Before));
        Expect(inputs.Get(Before.Input("level")) is null);
        inputs.Set(Before.Input("level"), 7);
        inputs.Set(Before.Input("source"), Before.Variant("Source", "raid"));
        Expect(inputs.Get(Before.Input("source")) == Raid);

        // The rules' bytes must stay where the native library saw them.
        GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
        Before.Roll(Before.Table("boss"), inputs, ref rng, drops, state);
        Expect(drops.Count == 3 && drops[0] is { Item: Gold, Count: 7, Properties.Length: 0 } && state["kills"] == 1);
        Expect(drops[1].Property(Before.Property("quality")) == 9_000_000_000_000_000_000);
        Expect(drops[1].Property(Before.Property("origin")) == Raid && drops[2].Property(Before.Property("origin")) is null);
    }

    private static void Refusing()
    {
        var (inputs, rng, drops, state) = (new Inputs(Before), new Rng(1), new Drops(Before), new State(Before));
        Table boss = Before.Table("boss");
        Refused(Status.NotATable, "not a compiled", () => _ = new Rules([]));
        Refused(Status.NotFound, "`bos`", () => Before.Table("bos"));
        Refused(Status.BadArgument, "NUL", () => Before.Table("boss\0y"));
        Refused(Status.BadArgument, "255", () => Before.Table(new string('ç', 128)));
        Refused(Status.BadArgument, "past the end", () => Before.TableAt(-1));
        Refused(Status.OutOfRange, "61 is outside 1..60", () => inputs.Set(Before.Input("level"), 61));
        Refused(Status.InputNotSet, "`level`", () => Before.Roll(boss, inputs, ref rng, drops, state));
        Refused(Status.NeedsState, "state", () => Before.Roll(boss, inputs, ref rng, drops));
        Refused(Status.NoRoom, "3 drops", () => Before.Roll(boss, inputs, ref rng, new Drops(2, 2), state));
        Refused(Status.OtherRules, "other rules", () => After.Roll(boss, inputs, ref rng, drops));
        Refused(Status.NotInitialised, "`table`", () => Before.Roll(default, inputs, ref rng, drops));
        rng = default;
        Refused(Status.NotAGenerator, "generator", () => Before.Roll(boss, inputs, ref rng, drops, state));
    }

    private static void Saving()
    {
        byte[] saved = new State(Before) { ["kills"] = 50, ["met"] = 1 }.Save();
        var state = new State(After);
        Expect(string.Join(", ", state.Restore(saved)) == "fresh: Added, kills: Clamped from 50 to 10, last: Reset, old: Removed");
        Expect((state["fresh"], state["kills"], state["met"]) is (7, 10, 1));
        Refused(Status.Damaged, "checksum", () => state.Restore(saved.AsSpan(..^1)));
    }

    private static void RollsMakeNoGarbage()
    {
        var (inputs, drops, state, switches) = (new Inputs(Before), new Drops(Before), new State(Before), new Switches());
        var (boss, level, origin) = (Before.Table("boss"), Before.Input("level"), Before.Property("origin"));
        var saved = new byte[Before.SavedStateBytes];
        switches.SwitchOff(Potion);

        long Play(ulong kills)
        {
            long total = 0;
            Span<ulong> keys = stackalloc ulong[1];
            for (ulong kill = 0; kill < kills; kill++)
            {
                keys[0] = kill;
                Rng rng = Rng.ForKeys(1, keys);
                inputs.Set(level, 2);
                Before.Roll(boss, inputs, ref rng, drops, state, switches);
                foreach (Drop drop in drops)
                {
                    total += drop.Count + (drop.Property(origin) ?? 0);
                }
                total += Math.Sign(state["kills"]) + Math.Sign(state.Save(saved));
            }
            return total;
        }

        Play(1);
        long allocated = GC.GetAllocatedBytesForCurrentThread();
        long total = Play(10_000);
        Expect(GC.GetAllocatedBytesForCurrentThread() == allocated);
        Expect(total == 10_000 * (2 + 1 + 10 + 2));
    }
}
