// The few types of Unity's that the package uses, written from its scripting reference, so that the package can be run without it.
#nullable enable
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public class Object { }

    public class MonoBehaviour : Object { }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    public interface ISerializationCallbackReceiver
    {
        void OnBeforeSerialize();
        void OnAfterDeserialize();
    }

    public sealed class SerializeField : Attribute { }

    public sealed class HideInInspector : Attribute { }

    public sealed class PreferBinarySerialization : Attribute { }

    public static class Debug
    {
        public static List<string> Logged { get; } = new();

        public static void Log(object message) => Logged.Add($"{message}");
    }

    public static class PlayerPrefs
    {
        private static readonly Dictionary<string, string> Kept = new();

        public static string GetString(string key, string defaultValue) => Kept.GetValueOrDefault(key, defaultValue);

        public static void SetString(string key, string value) => Kept[key] = value;
    }

    /// <summary>A screen of text, on which a test clicks whatever has a name in <see cref="Clicks"/>.</summary>
    public static class GUILayout
    {
        public static List<string> Labels { get; } = new();
        public static List<string> Clicks { get; } = new();

        public static void Label(string text) => Labels.Add(text);

        public static bool Button(string text) => Clicks.Contains(text);

        public static float HorizontalSlider(float value, float leftValue, float rightValue) => Math.Clamp(value, leftValue, rightValue);

        public static int SelectionGrid(int selected, string[] texts, int xCount) =>
            Array.FindIndex(texts, Clicks.Contains) is >= 0 and int clicked ? clicked : selected;
    }
}

namespace UnityEditor.AssetImporters
{
    public sealed class ScriptedImporterAttribute : Attribute
    {
        public ScriptedImporterAttribute(int version, string ext) { }
    }

    public abstract class ScriptedImporter
    {
        public abstract void OnImportAsset(AssetImportContext ctx);
    }

    public sealed class AssetImportContext
    {
        private readonly List<UnityEngine.Object> added = new();

        public string assetPath { get; set; } = "";
        public UnityEngine.Object? mainObject { get; private set; }
        public string Log { get; private set; } = "";

        public void AddObjectToAsset(string identifier, UnityEngine.Object obj) => added.Add(obj);

        public void SetMainObject(UnityEngine.Object obj) => mainObject = added.Find(it => it == obj);

        public void LogImportError(string msg) => Log += $"error: {msg}";

        public void LogImportWarning(string msg) => Log += $"warning: {msg}";
    }
}
