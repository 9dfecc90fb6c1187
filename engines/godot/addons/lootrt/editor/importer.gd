@tool
extends EditorImportPlugin
## Makes LootRules of a lone `.loot` file, a `.lootset` or a compiled `.lootb`.

const Compiler := preload("compiler.gd")
const Watcher := preload("watcher.gd")

const EXTENSIONS: PackedStringArray = ["loot", "lootb", "lootset"]

var watcher: Watcher


## Whether it is one of the files under a `loot.toml`, which mean nothing alone.
static func is_part_of_a_set(file: String) -> bool:
	if file.get_extension().to_lower() != "loot":
		return false
	var folder := file
	while folder != folder.get_base_dir():
		folder = folder.get_base_dir()
		if FileAccess.file_exists(folder.path_join("loot.toml")):
			return true
	return false


func _get_importer_name() -> String:
	return "lootrt.rules"


func _get_visible_name() -> String:
	return "Loot rules"


func _get_recognized_extensions() -> PackedStringArray:
	return EXTENSIONS


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "LootRules"


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _can_import_threaded() -> bool:
	return false


func _import(
	file: String,
	save_path: String,
	_options: Dictionary,
	_variants: Array[String],
	_generated: Array[String]
) -> Error:
	var rules := LootRules.new()
	if file.get_extension().to_lower() == "lootb":
		if not rules.reload(FileAccess.get_file_as_bytes(file)):
			return ERR_FILE_CORRUPT
	elif not is_part_of_a_set(file) and not _compile(file, rules):
		return ERR_COMPILATION_FAILED
	return ResourceSaver.save(rules, save_path + ".res")


func _compile(file: String, rules: LootRules) -> bool:
	var compiler := Compiler.new()
	# Taken first, so that an edit during the build is noticed after it.
	var stamp := watcher.stamp(file)
	compiler.build(Compiler.rules_of(file))
	watcher.remember(file, stamp, compiler.sources)
	if compiler.bytes.is_empty():
		push_error("%s was not imported.\n%s" % [file, compiler.messages])
		return false
	if not compiler.messages.is_empty():
		push_warning("%s:\n%s" % [file, compiler.messages])
	return rules.reload(compiler.bytes)
