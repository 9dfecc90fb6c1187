#nullable enable
using System;

namespace Lootrt
{
    /// <summary>Why a call was refused. Later versions may add to these.</summary>
    public enum Status
    {
        /// <summary>Nothing went wrong.</summary>
        Ok = 0,
        /// <summary>An argument is null.</summary>
        NullPointer = 1,
        /// <summary>An argument is not aligned for its type.</summary>
        Misaligned = 2,
        /// <summary>A table or an input is <c>default</c>, and did not come from some rules.</summary>
        NotInitialised = 3,
        /// <summary>A position is past the end, or a name is impossible.</summary>
        BadArgument = 4,
        /// <summary>A bug in lootrt, or a native library of another version.</summary>
        Internal = 5,
        /// <summary>The bytes are not a compiled table.</summary>
        NotATable = 10,
        /// <summary>The table or the saved state needs a later lootrt.</summary>
        NewerFormat = 11,
        /// <summary>The table or the saved state is cut short, altered or malformed.</summary>
        Damaged = 12,
        /// <summary>The bytes are not a saved state.</summary>
        NotAState = 13,
        /// <summary>The bytes are not a saved generator, or the generator is <c>default</c>.</summary>
        NotAGenerator = 14,
        /// <summary>The rules have nothing of that name or id, or were built without the catalogue or those odds.</summary>
        NotFound = 20,
        /// <summary>A table, an input, the inputs or the state were made for other rules.</summary>
        OtherRules = 21,
        /// <summary>A buffer is too small.</summary>
        NoRoom = 22,
        /// <summary>A number is outside its range, or is not the id of one of the enum's variants or the set's items.</summary>
        OutOfRange = 23,
        /// <summary>The table reads an input that has no default and is not set.</summary>
        InputNotSet = 24,
        /// <summary>The inputs break a <c>require</c>.</summary>
        Forbidden = 25,
        /// <summary>The table remembers state, and the roll was given none.</summary>
        NeedsState = 26,
        /// <summary>The table's code broke its own bounds, which no table from lootc does.</summary>
        Fault = 27,
    }

    /// <summary>A refused call. Unless it is a <see cref="Status.Fault"/>, nothing was changed.</summary>
    public sealed class LootException : Exception
    {
        internal LootException(Status status, string message) : base(message) => Status = status;

        /// <summary>Why it was refused.</summary>
        public Status Status { get; }
    }
}
