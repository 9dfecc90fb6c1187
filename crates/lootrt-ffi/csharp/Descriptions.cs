#nullable enable
using System.Collections.Generic;

namespace Lootrt
{
    /// <summary>What a table says about itself.</summary>
    public sealed class TableInfo
    {
        internal TableInfo(in NativeTableInfo info)
        {
            (Name, Label, Position) = (Native.Text(info.Name), Native.Text(info.Label), info.Position);
            (MostDrops, MostProperties, UsesState) = (info.MostDrops, info.MostProperties, info.UsesState != 0);
            HasOdds = info.HasOdds != 0;
        }

        /// <summary>Null if names are stripped.</summary>
        public string? Name { get; }

        /// <summary>Null if it has none.</summary>
        public string? Label { get; }

        /// <summary>Its position for <see cref="Rules.TableAt"/>.</summary>
        public int Position { get; }

        /// <summary>No roll gives more drops than this.</summary>
        public int MostDrops { get; }

        /// <summary>No roll gives more properties and parts than this, over all its drops.</summary>
        public int MostProperties { get; }

        /// <summary>Whether a roll needs a <see cref="State"/>.</summary>
        public bool UsesState { get; }

        /// <summary>Whether <c>odds</c> in loot.toml named it, so that the rules can give its odds.</summary>
        public bool HasOdds { get; }
    }

    /// <summary>What a variable holds.</summary>
    public enum Kind
    {
        /// <summary>A whole number from <see cref="Variable.Least"/> to <see cref="Variable.Most"/>.</summary>
        Number,
        /// <summary>0 or 1.</summary>
        Bool,
        /// <summary>The id of one of <see cref="Variable.Variants"/>.</summary>
        Enum,
    }

    /// <summary>An input, a state variable or a property.</summary>
    public sealed class Variable
    {
        internal Variable(in VariableInfo info, (uint, string?)[] variants)
        {
            (Name, Id, Kind, Least, Most) = (Native.Text(info.Name), info.Id, info.Kind, info.Least, info.Most);
            Default = info.HasDefault != 0 ? info.Default : null;
            Variants = variants;
        }

        /// <summary>Null if names are stripped. State keeps its names.</summary>
        public string? Name { get; }

        /// <summary>The id of its name. For a property, the id that drops carry.</summary>
        public uint Id { get; }

        /// <summary>What it holds.</summary>
        public Kind Kind { get; }

        /// <summary>The least value of a number or a bool.</summary>
        public long Least { get; }

        /// <summary>The greatest value of a number or a bool.</summary>
        public long Most { get; }

        /// <summary>Its default, or for state its initial value.</summary>
        public long? Default { get; }

        /// <summary>Its enum's variants as they were written, or none.</summary>
        public IReadOnlyList<(uint Id, string? Name)> Variants { get; }
    }
}
