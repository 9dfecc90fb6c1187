@tool
extends EditorExportPlugin
## Sees that a game is exported with fresh tables, and with nothing that only the editor needs.

const Importer := preload("importer.gd")
const Watcher := preload("watcher.gd")

var watcher: Watcher


func _get_name() -> String:
	# Plugins run in order of name, and this must come before the one that compiles GDScript.
	return "AddonLootrt"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	watcher.reimport_stale()


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	var script: Script = get_script()
	if (
		path.get_base_dir() == script.resource_path.get_base_dir()
		or Importer.is_part_of_a_set(path)
	):
		skip()
