@tool
extends EditorExportPlugin
## Sees that a game is exported with fresh tables, and with nothing that only the editor needs.

const Importer := preload("importer.gd")
const Watcher := preload("watcher.gd")

var watcher: Watcher
## Whether a game was exported without some of its rules.
var has_failed := false


func _get_name() -> String:
	# Plugins run in order of name, and this must come before the one that compiles GDScript.
	return "AddonLootrt"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	watcher.reimport_stale(true)


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	var script: Script = get_script()
	if (
		path.get_base_dir() == script.resource_path.get_base_dir()
		or Importer.is_part_of_a_set(path)
	):
		skip()
	elif path.get_extension().to_lower() in Importer.EXTENSIONS and Watcher.has_failed(path):
		has_failed = true
		var message := "The game lacks %s, which could not be imported." % path
		get_export_platform().add_message(
			EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Loot", message
		)
