#nullable enable
using System;
using UnityEngine;

namespace Lootrt.Samples
{
    /// <summary>Put it on any object, and drag mmo.lootb to its field.</summary>
    public sealed class HuntScreen : MonoBehaviour
    {
        private const string SaveKey = "lootrt.hunt";

        [SerializeField]
        private RulesAsset? loot;

        private Hunt? hunt;
        private int chosen;
        private string dropped = "";

        private void Update()
        {
            // A table that fails to import leaves no asset, and the game goes on with the rules that it has.
            if (loot == null || loot.Rules == hunt?.Rules)
            {
                return;
            }
            hunt ??= new Hunt(loot.Rules, (ulong)DateTime.UtcNow.Ticks, PlayerPrefs.GetString(SaveKey, ""));
            foreach (StateChange change in hunt.Reload(loot.Rules))
            {
                Debug.Log(change);
            }
        }

        private void OnGUI()
        {
            string[] targets = hunt?.Targets() ?? Array.Empty<string>();
            if (hunt == null || targets.Length == 0)
            {
                GUILayout.Label("Drag mmo.lootb to the Loot field.");
                return;
            }
            chosen = GUILayout.SelectionGrid(Math.Min(chosen, targets.Length - 1), targets, 5);
            GUILayout.Label($"Boss level {hunt.Level}");
            hunt.Level = (int)GUILayout.HorizontalSlider(hunt.Level, 1, 60);
            if (GUILayout.Button("Kill"))
            {
                dropped = string.Join("\n", hunt.Kill(targets[chosen]));
                PlayerPrefs.SetString(SaveKey, hunt.Save());
            }
            GUILayout.Label($"<b>Chances</b>\n{string.Join("\n", hunt.Chances(targets[chosen]))}");
            GUILayout.Label($"<b>Dropped</b>\n{dropped}");
        }
    }
}
