using Lootrt;

namespace Host;

/// <summary>The program that docs/embedding-csharp.md shows.</summary>
internal static class FirstRoll
{
    public static void Run()
    {
        var rules = new Rules(File.ReadAllBytes("mining.lootb"));
        Table ore = rules.Table("diamond_ore");
        LootInput fortune = rules.Input("fortune");

        var inputs = new Inputs(rules);
        var rng = new Rng(42);
        var drops = new Drops(rules);

        inputs.Set(fortune, 3);
        rules.Roll(ore, inputs, ref rng, drops);
        foreach (Drop drop in drops)
        {
            Console.WriteLine($"{rules.ItemName(drop.Item)} x {drop.Count}");
        }
    }
}
