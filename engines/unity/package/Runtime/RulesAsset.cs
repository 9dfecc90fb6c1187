#nullable enable
using System;
using UnityEngine;

namespace Lootrt
{
    /// <summary>An imported <c>.lootb</c> file.</summary>
    [PreferBinarySerialization]
    public sealed class RulesAsset : ScriptableObject, ISerializationCallbackReceiver
    {
        [SerializeField, HideInInspector]
        private byte[] bytes = Array.Empty<byte>();

        [NonSerialized]
        private Rules? rules;

        /// <summary>Its rules. They are the same object until the file is imported again.</summary>
        public Rules Rules => rules ??= new Rules(bytes);

        /// <summary>An asset of a table's bytes, which are validated when its rules are first asked for.</summary>
        public static RulesAsset FromBytes(ReadOnlySpan<byte> table)
        {
            RulesAsset asset = CreateInstance<RulesAsset>();
            asset.bytes = table.ToArray();
            return asset;
        }

        void ISerializationCallbackReceiver.OnBeforeSerialize()
        {
        }

        // Unity reads a reimported asset into the object that the game already holds.
        void ISerializationCallbackReceiver.OnAfterDeserialize() => rules = null;
    }
}
