#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Lootrt.Samples
{
    /// <summary>The game, with nothing of Unity in it. Its lines are Unity's rich text.</summary>
    public sealed class Hunt
    {
        private static readonly string[] TargetTags = { "mob", "boss", "quest" };
        private static readonly Dictionary<string, string> Tints = new()
        {
            ["grey"] = "silver",
            ["green"] = "lime",
            ["blue"] = "cyan",
            ["epic"] = "magenta",
            ["legendary"] = "orange",
        };

        private readonly State state;
        private Rng rng;

        /// <summary>Starts a game, or goes on from what <see cref="Save"/> gave.</summary>
        public Hunt(Rules rules, ulong seed, string saved)
        {
            (Rules, state, rng) = (rules, new State(rules), new Rng(seed));
            if (saved.Length > 0)
            {
                state.Restore(Convert.FromBase64String(saved));
            }
        }

        /// <summary>The rules in play.</summary>
        public Rules Rules { get; private set; }

        /// <summary>The level of the boss.</summary>
        public int Level { get; set; } = 45;

        /// <summary>The names of the tables to roll. Names outlast a reload, and a <see cref="Table"/> does not.</summary>
        public string[] Targets() => Rules.Tags().Where(tag => TargetTags.Contains(tag.Name))
            .SelectMany(tag => tag.Tables.ToArray()).Select(table => Rules.Describe(table).Name ?? "").ToArray();

        /// <summary>What a kill would give now, likeliest first.</summary>
        public string[] Chances(string target) => Rules.Odds(Rules.Table(target), Inputs(), state)
            .OrderByDescending(odds => odds.Chance)
            .Select(odds => FormattableString.Invariant(
                $"{Tinted(odds.Item, Rules.ItemValue(odds.Item, Rules.Property("colour")))} {100.0 * odds.Chance / ItemOdds.Certain:G4}%"))
            .ToArray();

        /// <summary>Rolls, and gives a line for each drop.</summary>
        public string[] Kill(string target)
        {
            var (drops, lines) = (new Drops(Rules), new List<string>());
            Rules.Roll(Rules.Table(target), Inputs(), ref rng, drops, state);
            foreach (Drop drop in drops)
            {
                lines.Add($"{Tinted(drop.Item, drop.Value(Rules, Rules.Property("colour")))} x {drop.Count}");
            }
            return lines.ToArray();
        }

        /// <summary>Goes on under other rules, and gives what that did to the state.</summary>
        public IReadOnlyList<StateChange> Reload(Rules reloaded)
        {
            Rules = reloaded;
            return state.Migrate(reloaded);
        }

        /// <summary>Which quests are done, as text.</summary>
        public string Save() => Convert.ToBase64String(state.Save());

        private Inputs Inputs()
        {
            var inputs = new Inputs(Rules);
            inputs.Set(Rules.Input("level"), Level);
            inputs.Set(Rules.Input("source"), Rules.Variant("Source", "dungeon"));
            return inputs;
        }

        private string Tinted(uint item, long? colour)
        {
            Variable colours = Rules.Properties().First(property => property.Name == "colour");
            string grade = colours.Variants.FirstOrDefault(variant => variant.Id == colour).Name ?? "";
            // An invisible space keeps a label from being read as markup.
            string? label = (Rules.ItemLabel(item) ?? Rules.ItemName(item))?.Replace("<", "<\u200b");
            return $"<color={Tints.GetValueOrDefault(grade, "white")}>{label}</color>";
        }
    }
}
