#nullable enable
using System;
using System.Runtime.InteropServices;
using static Lootrt.Native;

namespace Lootrt
{
    /// <summary>
    /// A generator. It is a value: a copy rolls the same drops again, so pass it by <c>ref</c>. It is not
    /// cryptographic: keep seeds and saved generators from players.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Rng
    {
        /// <summary>The length of a saved generator.</summary>
        public const int SavedBytes = 32;

        private fixed byte saved[SavedBytes];

        /// <summary>The same as <see cref="ForKeys"/> with no keys.</summary>
        public Rng(ulong seed) => this = ForKeys(seed, ReadOnlySpan<ulong>.Empty);

        /// <summary>A generator for one event, such as a kill and a player, unrelated to that of any other keys.</summary>
        public static Rng ForKeys(ulong seed, ReadOnlySpan<ulong> keys)
        {
            NativeError error;
            fixed (ulong* start = keys)
            {
                Check(lootrt_rng_seed(out Rng rng, seed, start, (nuint)keys.Length, &error), &error);
                return rng;
            }
        }

        /// <summary>Goes on from where <see cref="Save"/> was called.</summary>
        public static Rng Restore(ReadOnlySpan<byte> saved)
        {
            NativeError error;
            fixed (byte* start = saved)
            {
                Check(lootrt_rng_restore(out Rng rng, start, (nuint)saved.Length, &error), &error);
                return rng;
            }
        }

        /// <summary>The generator's exact position, which every platform and later version restores.</summary>
        public byte[] Save()
        {
            fixed (byte* start = saved)
            {
                return new ReadOnlySpan<byte>(start, SavedBytes).ToArray();
            }
        }
    }
}
