#nullable enable
using System;
using System.IO;
using UnityEditor.AssetImporters;

namespace Lootrt.Editor
{
    /// <summary>Imports a <c>.lootb</c> file as a <see cref="RulesAsset"/>.</summary>
    [ScriptedImporter(1, "lootb")]
    public sealed class RulesImporter : ScriptedImporter
    {
        /// <inheritdoc/>
        public override void OnImportAsset(AssetImportContext ctx)
        {
            byte[] bytes = File.ReadAllBytes(ctx.assetPath);
            try
            {
                _ = new Rules(bytes);
            }
            catch (LootException refused)
            {
                ctx.LogImportError($"{ctx.assetPath}: {refused.Message}");
                return;
            }
            catch (DllNotFoundException)
            {
                // A machine that only builds players needs no library of its own.
                ctx.LogImportWarning($"{ctx.assetPath} was not validated: the lootrt package has no library for this editor");
            }
            RulesAsset asset = RulesAsset.FromBytes(bytes);
            ctx.AddObjectToAsset("rules", asset);
            ctx.SetMainObject(asset);
        }
    }
}
