// Imports and plays the sample in the current folder, as the editor would.
#nullable enable
using System;
using System.Diagnostics;
using System.IO;
using System.Reflection;
using Lootrt;
using Lootrt.Editor;
using Lootrt.Samples;
using UnityEditor.AssetImporters;
using UnityEngine;

internal static class Play
{
    private const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;

    /// <summary>Takes the path of lootc. With none, it only imports.</summary>
    private static void Main(string[] args)
    {
        AssetImportContext imported = Import();
        var asset = (RulesAsset)imported.mainObject!;
        Console.WriteLine($"imported. {imported.Log}");
        if (args.Length == 0)
        {
            return;
        }

        // Each of the four epic keys has a quarter of the 3% in rules/mmo/keys.loot.
        HuntScreen screen = Open(asset);
        Has(Frame(screen, "boss"), "<color=magenta>Garra</color> 0.75%");
        Has(Frame(screen, "wolf", "Kill"), "Vida</color> 8%\n<color=silver>Mana</color> 4%\n<b>Dropped</b>\n<color=silver>Cobre</color> x ");
        Has(Frame(screen, "ice_cave"), "<color=lime>Chifre</color> 100%");
        Has(Frame(screen, "Kill"), "<b>Chances</b>\n\n<b>Dropped</b>\n<color=lime>Chifre</color> x 1");
        Has(Frame(Open(asset), "ice_cave"), "<b>Chances</b>\n\n");

        File.WriteAllText("loot/mobs.loot", File.ReadAllText("loot/mobs.loot").Replace("4%: mana_potion", "40%: mana_potion"));
        File.WriteAllText("loot/more.loot", "state fresh: bool = false");
        Process.Start(args[0], "build loot").WaitForExit();
        FieldInfo bytes = typeof(RulesAsset).GetField("bytes", Private);
        bytes.SetValue(asset, bytes.GetValue(Import().mainObject));
        ((ISerializationCallbackReceiver)asset).OnAfterDeserialize();
        Has(Frame(screen, "wolf"), "Mana</color> 40%");
        Has(Frame(screen, "ice_cave"), "<b>Chances</b>\n\n");
        Has(string.Join(", ", UnityEngine.Debug.Logged), "fresh: Added");

        File.WriteAllText("mmo.lootb", "broken");
        imported = Import();
        Has(imported.Log, "error: mmo.lootb: these bytes are not a compiled loot table");
        Give(screen, imported.mainObject);
        Has(Frame(screen, "wolf"), "Mana</color> 40%");
        Has(Frame(Open(null)), "Drag mmo.lootb");
    }

    private static AssetImportContext Import()
    {
        var context = new AssetImportContext { assetPath = "mmo.lootb" };
        new RulesImporter().OnImportAsset(context);
        return context;
    }

    private static HuntScreen Open(RulesAsset? asset)
    {
        var screen = new HuntScreen();
        Give(screen, asset);
        return screen;
    }

    private static void Give(HuntScreen screen, object? asset) => typeof(HuntScreen).GetField("loot", Private).SetValue(screen, asset);

    private static string Frame(HuntScreen screen, params string[] clicks)
    {
        GUILayout.Labels.Clear();
        GUILayout.Clicks.Clear();
        GUILayout.Clicks.AddRange(clicks);
        typeof(HuntScreen).GetMethod("Update", Private).Invoke(screen, null);
        typeof(HuntScreen).GetMethod("OnGUI", Private).Invoke(screen, null);
        return string.Join("\n", GUILayout.Labels);
    }

    private static void Has(string text, string expected)
    {
        if (!text.Contains(expected))
        {
            throw new InvalidOperationException($"no \"{expected}\" in:\n{text}");
        }
    }
}
