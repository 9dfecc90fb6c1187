#nullable enable
using System;
using System.Collections.Generic;
using static Lootrt.Native;

namespace Lootrt
{
    /// <summary>What the rules remember between rolls: for one player, say.</summary>
    public sealed unsafe class State
    {
        internal ulong[] words;
        private Rules rules;

        /// <summary>Starts at the initial values.</summary>
        public State(Rules rules)
        {
            this.rules = rules;
            words = new ulong[HeaderWords + rules.info.StateRoom];
            Reset();
        }

        /// <summary>A variable's value: a number, 0 or 1 for a bool, or a variant's id.</summary>
        public long this[string name]
        {
            get
            {
                NativeError error;
                Check(lootrt_state_get(words, rules.native, name, out long value, &error), &error);
                return value;
            }
            set
            {
                NativeError error;
                Check(lootrt_state_set(words, rules.native, name, value, &error), &error);
            }
        }

        /// <summary>Adds an item to a set, and tells whether it was new there.</summary>
        public bool Insert(string set, uint item)
        {
            NativeError error;
            Check(lootrt_set_insert(words, rules.native, set, item, out byte changed, &error), &error);
            return changed != 0;
        }

        /// <summary>Takes an item out of a set, and tells whether it was there.</summary>
        public bool Remove(string set, uint item)
        {
            NativeError error;
            Check(lootrt_set_remove(words, rules.native, set, item, out byte changed, &error), &error);
            return changed != 0;
        }

        /// <summary>Whether a set holds an item.</summary>
        public bool Contains(string set, uint item)
        {
            NativeError error;
            Check(lootrt_set_contains(words, rules.native, set, item, out byte contains, &error), &error);
            return contains != 0;
        }

        /// <summary>The ids of the items in a set, ascending.</summary>
        public uint[] Members(string set)
        {
            NativeError error;
            Check(lootrt_set_list(words, rules.native, set, null, 0, out nuint count, &error), &error);
            var items = new uint[count];
            fixed (uint* start = items)
            {
                Check(lootrt_set_list(words, rules.native, set, start, count, out _, &error), &error);
            }
            return items;
        }

        /// <summary>Empties a set.</summary>
        public void ClearSet(string set)
        {
            NativeError error;
            Check(lootrt_set_clear(words, rules.native, set, &error), &error);
        }

        /// <summary>Goes back to the initial values.</summary>
        public void Reset()
        {
            NativeError error;
            Check(lootrt_state_init(words, (nuint)words.Length, rules.native, &error), &error);
        }

        /// <summary>Every variable under its name, so that it still loads after the rules change.</summary>
        public byte[] Save()
        {
            var saved = new byte[rules.SavedStateBytes];
            Array.Resize(ref saved, Save(saved));
            return saved;
        }

        /// <summary>Saves without garbage, and gives the number of bytes written.</summary>
        public int Save(Span<byte> buffer)
        {
            NativeError error;
            fixed (byte* start = buffer)
            {
                Check(lootrt_state_save(words, rules.native, start, (nuint)buffer.Length, out nuint length, &error), &error);
                return (int)length;
            }
        }

        /// <summary>Loads a save made under these rules or any others, and gives the differences.</summary>
        public IReadOnlyList<StateChange> Restore(ReadOnlySpan<byte> saved)
        {
            fixed (byte* start = saved)
            {
                // Once to count the differences, and again to collect them.
                var changes = new NativeDifference[Restore(start, saved.Length, Array.Empty<NativeDifference>())];
                Restore(start, saved.Length, changes);
                return rules.WhilePinned(Array.ConvertAll(changes, change => new StateChange(change)));
            }
        }

        /// <summary>Moves it to reloaded rules, and gives the differences, as a save would.</summary>
        public IReadOnlyList<StateChange> Migrate(Rules reloaded)
        {
            var next = new State(reloaded);
            IReadOnlyList<StateChange> changes = next.Restore(Save());
            (words, rules) = (next.words, reloaded);
            return changes;
        }

        private nuint Restore(byte* saved, int length, NativeDifference[] changes)
        {
            NativeError error;
            fixed (NativeDifference* start = changes)
            {
                var room = (nuint)changes.Length;
                Check(lootrt_state_restore_with(words, rules.native, saved, (nuint)length, start, room, out nuint count, &error), &error);
                return count;
            }
        }
    }
}
