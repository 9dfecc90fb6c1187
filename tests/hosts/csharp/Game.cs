using System.Text;
using Lootrt;

namespace Host;

/// <summary>Plays the table on standard input, step for step as ../rust/src/lib.rs does.</summary>
internal sealed class Game(Rules rules)
{
    private readonly IReadOnlyList<Variable> variables = rules.Inputs();
    private readonly Inputs inputs = new(rules);
    private readonly Switches switches = new(1);
    private readonly Drops drops = new(2048, 2048);
    private State state = new(rules);
    private ulong digest;
    private int dropTotal, propertyTotal;

    public static void Play()
    {
        using var bytes = new MemoryStream();
        Console.OpenStandardInput().CopyTo(bytes);
        new Game(new Rules(bytes.ToArray())).PlayAll();
    }

    private void PlayAll()
    {
        for (int position = 0; position < rules.TableCount; position++)
        {
            Table table = rules.TableAt(position);
            AddBytes(Encoding.UTF8.GetBytes(rules.Describe(table).Name ?? ""));
            for (ulong round = 0; round < 40; round++)
            {
                try
                {
                    RollTwice(table, Rng.ForKeys(2024, [(ulong)position, round]));
                    if (round % 4 == 3)
                    {
                        FlipASwitch(table);
                    }
                }
                catch (LootException refused) when (refused.Status == Status.Forbidden)
                {
                    Add(1);
                }
            }
            byte[] saved = state.Save();
            AddBytes(saved);
            state = new State(rules);
            state.Restore(saved);
        }
        Console.WriteLine($"{digest:x16} from {dropTotal} drops with {propertyTotal} properties");
    }

    private void Add(ulong word)
    {
        digest = ((digest ^ word) * 0x9e3779b97f4a7c15) + 1;
        digest ^= digest >> 29;
    }

    private void AddBytes(byte[] bytes) => Array.ForEach(bytes, value => Add(value));

    private void VaryInputs()
    {
        inputs.Reset();
        for (int position = 0; position < variables.Count; position++)
        {
            Variable input = variables[position];
            Add((ulong)position);
            if (input.Default is null || digest % 4 != 0)
            {
                ulong luck = digest >> 33;
                inputs.Set(rules.InputAt(position), input.Kind == Kind.Enum
                    ? input.Variants[(int)luck % input.Variants.Count].Id
                    : input.Least + (long)(luck % ((ulong)(input.Most - input.Least) + 1)));
            }
        }
    }

    private void RollTwice(in Table table, Rng rng)
    {
        VaryInputs();
        rules.Roll(table, inputs, ref rng, drops, state, switches);
        rng = Rng.Restore(rng.Save());
        rules.RollAppend(table, inputs, ref rng, drops, state, switches);
        foreach (Drop drop in drops)
        {
            dropTotal++;
            Add(((ulong)drop.Item << 32) | drop.Count);
            foreach (RolledProperty property in drop.Properties)
            {
                propertyTotal++;
                Add(property.Id);
                Add((ulong)property.Value);
            }
        }
        AddBytes(rng.Save());
    }

    private void FlipASwitch(in Table table)
    {
        if (switches.Off() is [uint off])
        {
            switches.SwitchOn(off);
        }
        else if (drops.Count > 0)
        {
            switches.SwitchOff(drops[0].Item);
        }
        Array.ForEach(rules.CanDrop(table, switches), item => Add(item));
    }
}
