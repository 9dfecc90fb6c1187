@tool
extends Timer
## Imports rules again when any of their files change. Godot itself watches only the imported file,
## and only when its window gains the focus.

const Compiler := preload("compiler.gd")

## For each compiled file, the stamp of its last import and what it reads outside its own folder.
var _imports := ConfigFile.new()
## For each source, its time and its hash.
var _hashes: Dictionary[String, Array] = {}


func _ready() -> void:
	_imports.load(_record_path())
	timeout.connect(_on_timeout)
	EditorInterface.get_resource_filesystem().resources_reimporting.connect(_on_reimporting)
	EditorInterface.get_resource_filesystem().resources_reimported.connect(_on_reimported)
	start(0.5)


## Differs whenever a build might.
func stamp(file: String) -> String:
	var found: Dictionary[String, String] = {}
	_hash(Compiler.rules_of(file), found)
	for path: String in _imports.get_value(file, "outside", []):
		_hash(path, found)
	return str(Compiler.command(), found).md5_text()


func remember(file: String, its_stamp: String, sources: PackedStringArray) -> void:
	_imports.set_value(file, "stamp", its_stamp)
	if not sources.is_empty():
		var inside := Compiler.rules_of(file) + "/"
		var outside := PackedStringArray()
		for source: String in sources:
			if not (source.simplify_path() + "/").begins_with(inside):
				outside.append(source)
		_imports.set_value(file, "outside", outside)
	_imports.save(_record_path())


static func has_failed(file: String) -> bool:
	var record := ConfigFile.new()
	return record.load(file + ".import") == OK and not record.get_value("remap", "valid", true)


## A failed import is worth another try now and then, as lootc may have been installed since.
func reimport_stale(retry_failed: bool) -> void:
	var stale := PackedStringArray()
	for file: String in _imports.get_sections():
		if not _is_imported(file):
			continue
		if stamp(file) != _imports.get_value(file, "stamp") or (retry_failed and has_failed(file)):
			stale.append(file)
	if not stale.is_empty():
		EditorInterface.get_resource_filesystem().reimport_files(stale)


func _on_timeout() -> void:
	if not EditorInterface.get_resource_filesystem().is_scanning():
		reimport_stale(false)


func _on_reimporting(files: PackedStringArray) -> void:
	# Timers run during an import, which must not start another.
	paused = true
	for file: String in files:
		# An import that compiles nothing must not be tried for ever.
		if _imports.has_section(file):
			remember(file, stamp(file), [])


func _on_reimported(_files: PackedStringArray) -> void:
	paused = false


func _hash(path: String, found: Dictionary[String, String]) -> void:
	var folder := DirAccess.open(path)
	if folder == null:
		found[path] = _hash_of_file(path)
		return
	for entry: String in folder.get_files():
		if entry == "loot.toml" or entry.get_extension().to_lower() == "loot":
			_hash(path.path_join(entry), found)
	for entry: String in folder.get_directories():
		# A link may lead in a circle, so its own files count and those below it do not.
		if not entry.begins_with(".") and not folder.is_link(path):
			_hash(path.path_join(entry), found)


func _hash_of_file(path: String) -> String:
	if not FileAccess.file_exists(path):
		return ""
	var time := FileAccess.get_modified_time(path)
	if _hashes.has(path) and _hashes[path][0] == time:
		return _hashes[path][1]
	var md5 := FileAccess.get_md5(path)
	# Times are in whole seconds, so a recent file can change again and keep its time.
	if time < Time.get_unix_time_from_system() - 2:
		_hashes[path] = [time, md5]
	return md5


static func _is_imported(file: String) -> bool:
	return FileAccess.file_exists(file) and FileAccess.file_exists(file + ".import")


static func _record_path() -> String:
	return EditorInterface.get_editor_paths().get_project_settings_dir().path_join("lootrt.cfg")
