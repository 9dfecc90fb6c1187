#nullable enable
using static Lootrt.Native;

namespace Lootrt
{
    /// <summary>What the engine tells a roll. Keep it from roll to roll.</summary>
    public sealed unsafe class Inputs
    {
        internal readonly ulong[] words;
        private readonly Rules rules;

        /// <summary>Starts at the defaults.</summary>
        public Inputs(Rules rules)
        {
            this.rules = rules;
            words = new ulong[HeaderWords + rules.info.Inputs];
            Reset();
        }

        /// <summary>Goes back to the defaults.</summary>
        public void Reset()
        {
            NativeError error;
            Check(lootrt_inputs_init(words, (nuint)words.Length, rules.native, &error), &error);
        }

        /// <summary>Sets a number or a variant's id.</summary>
        public void Set(in LootInput input, long value)
        {
            NativeError error;
            Check(lootrt_inputs_set(words, input, value, &error), &error);
        }

        /// <summary>Sets a bool.</summary>
        public void Set(in LootInput input, bool value) => Set(input, value ? 1 : 0);

        /// <summary>An input's value, or null if it has no default and is not set.</summary>
        public long? Get(in LootInput input)
        {
            NativeError error;
            Status status = lootrt_inputs_get(words, input, out long value, &error);
            if (status == Status.InputNotSet)
            {
                return null;
            }
            Check(status, &error);
            return value;
        }
    }
}
