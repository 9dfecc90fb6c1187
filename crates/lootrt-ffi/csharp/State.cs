#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Lootrt.Native;

namespace Lootrt
{
    /// <summary>What the rules remember between rolls: for one player, say.</summary>
    public sealed unsafe class State
    {
        internal readonly ulong[] words;
        private readonly Rules rules;

        /// <summary>Starts at the initial values.</summary>
        public State(Rules rules)
        {
            this.rules = rules;
            words = new ulong[HeaderWords + rules.info.StateVariables];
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
            Save(saved);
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
                var changes = new NativeChange[Restore(start, saved.Length, Array.Empty<NativeChange>())];
                Restore(start, saved.Length, changes);
                return rules.WhilePinned(Array.ConvertAll(changes, change => new StateChange(change)));
            }
        }

        private nuint Restore(byte* saved, int length, NativeChange[] changes)
        {
            NativeError error;
            fixed (NativeChange* start = changes)
            {
                var room = (nuint)changes.Length;
                Check(lootrt_state_restore(words, rules.native, saved, (nuint)length, start, room, out nuint count, &error), &error);
                return count;
            }
        }
    }

    /// <summary>What happened to a variable when a save was loaded.</summary>
    public enum ChangeKind
    {
        /// <summary>The save lacks it, so it starts at its initial value.</summary>
        Added,
        /// <summary>The rules no longer have it.</summary>
        Removed,
        /// <summary>The saved number is outside its range, and became the nearest end.</summary>
        Clamped,
        /// <summary>Its type changed or its variant is gone, so it starts at its initial value.</summary>
        Reset,
    }

    /// <summary>How a save differed from the rules that it was loaded under.</summary>
    public sealed class StateChange
    {
        internal StateChange(in NativeChange change)
        {
            (Kind, Saved, Now) = (change.Kind, change.Saved, change.Now);
            Name = Marshal.PtrToStringUTF8(change.Name, change.NameLength);
        }

        /// <summary>What happened.</summary>
        public ChangeKind Kind { get; }

        /// <summary>The variable's name.</summary>
        public string Name { get; }

        /// <summary>If it was clamped, the number in the save.</summary>
        public long Saved { get; }

        /// <summary>If it was clamped, the number that it became.</summary>
        public long Now { get; }

        /// <summary>A line for a log.</summary>
        public override string ToString() =>
            Kind == ChangeKind.Clamped ? $"{Name}: {Kind} from {Saved} to {Now}" : $"{Name}: {Kind}";
    }
}
