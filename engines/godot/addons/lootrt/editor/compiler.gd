@tool
extends RefCounted
## One run of `lootc build`.

const SETTING := "loot/compiler/path"

## The table, which is empty if the build failed.
var bytes: PackedByteArray
## The errors and the warnings.
var messages: String
## The folders and files that a successful build read.
var sources: PackedStringArray


static func add_setting() -> void:
	if not ProjectSettings.has_setting(SETTING):
		ProjectSettings.set_setting(SETTING, "lootc")
	ProjectSettings.set_initial_value(SETTING, "lootc")
	ProjectSettings.set_as_basic(SETTING, true)
	ProjectSettings.add_property_info(
		{name = SETTING, type = TYPE_STRING, hint = PROPERTY_HINT_GLOBAL_FILE}
	)


static func command() -> String:
	return ProjectSettings.globalize_path(str(ProjectSettings.get_setting(SETTING, "lootc")))


## The absolute path of the rules that an imported file stands for.
static func rules_of(file: String) -> String:
	var path := ProjectSettings.globalize_path(file)
	if file.get_extension().to_lower() != "lootset":
		return path
	var named := FileAccess.get_file_as_string(file).strip_edges()
	var rules := named if named.is_absolute_path() else path.get_base_dir().path_join(named)
	return rules.simplify_path().trim_suffix("/loot.toml")


func build(rules: String) -> void:
	var scratch := DirAccess.create_temp("loot")
	var table := scratch.get_current_dir().path_join("rules.lootb")
	var depfile := table + ".d"
	var printed := _run(["build", rules, "-o", table, "--depfile", depfile])
	messages = RegEx.create_from_string("(?m)^wrote .*\\n?").sub(printed, "", true).strip_edges()
	if FileAccess.file_exists(table):
		bytes = FileAccess.get_file_as_bytes(table)
		sources = _listed(FileAccess.get_file_as_string(depfile))
	elif not messages.contains("error"):
		var advice := "Could not run `%s`. Install lootc, or give its path in the project setting %s."
		messages = advice % [command(), SETTING]


## OS.execute would pass the paths through a shell.
static func _run(arguments: PackedStringArray) -> String:
	var process := OS.execute_with_pipe(command(), arguments)
	if process.is_empty():
		return ""
	var pipe: FileAccess = process.stderr
	var printed := PackedByteArray()
	var more := pipe.get_buffer(4096)
	while not more.is_empty():
		printed.append_array(more)
		more = pipe.get_buffer(4096)
	var id: int = process.pid
	while OS.is_process_running(id):
		OS.delay_msec(1)
	return printed.get_string_from_utf8()


static func _listed(depfile: String) -> PackedStringArray:
	var escape := RegEx.create_from_string("\\\\([ #:])|\\$(\\$)")
	var paths := PackedStringArray()
	for found: RegExMatch in RegEx.create_from_string("(?m)^(.*):$").search_all(depfile):
		paths.append(escape.sub(found.get_string(1), "$1$2", true))
	return paths
