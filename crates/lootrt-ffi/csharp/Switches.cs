#nullable enable
using static Lootrt.Native;

namespace Lootrt
{
    /// <summary>Items that are switched off. It holds ids, so it outlasts a reload of the rules.</summary>
    public sealed unsafe class Switches
    {
        internal readonly ulong[] words;

        /// <summary>With every item on, and room to switch off <paramref name="room"/> of them.</summary>
        public Switches(int room = 64)
        {
            words = new ulong[HeaderWords + room];
            Clear();
        }

        /// <summary>Switches every item on again.</summary>
        public void Clear()
        {
            NativeError error;
            Check(lootrt_switches_init(words, (nuint)words.Length, &error), &error);
        }

        /// <summary>From now on the item is rolled as before, then vanishes: no other item's odds move.</summary>
        public void SwitchOff(uint item)
        {
            NativeError error;
            Check(lootrt_switch_off(words, item, &error), &error);
        }

        /// <summary>Undoes <see cref="SwitchOff"/>. An item that the rules make inactive stays so.</summary>
        public void SwitchOn(uint item)
        {
            NativeError error;
            Check(lootrt_switch_on(words, item, &error), &error);
        }

        /// <summary>The ids that are off, ascending.</summary>
        public uint[] Off()
        {
            NativeError error;
            Check(lootrt_switches_list(words, null, 0, out nuint count, &error), &error);
            var items = new uint[count];
            fixed (uint* start = items)
            {
                Check(lootrt_switches_list(words, start, count, out _, &error), &error);
            }
            return items;
        }
    }
}
