@tool
extends EditorPlugin

const Compiler := preload("compiler.gd")
const Exporter := preload("exporter.gd")
const Importer := preload("importer.gd")
const Watcher := preload("watcher.gd")

var _watcher: Watcher
var _importer: Importer
var _exporter: Exporter


func _enter_tree() -> void:
	Compiler.add_setting()
	_watcher = Watcher.new()
	_importer = Importer.new()
	_importer.watcher = _watcher
	_exporter = Exporter.new()
	_exporter.watcher = _watcher
	add_child(_watcher)
	add_import_plugin(_importer)
	add_export_plugin(_exporter)


func _exit_tree() -> void:
	# No plugin can stop an export, but a build server must hear that it went wrong.
	if _exporter.has_failed and " ".join(OS.get_cmdline_args()).contains("--export-"):
		get_tree().quit.call_deferred(1)
	remove_export_plugin(_exporter)
	remove_import_plugin(_importer)
	_watcher.queue_free()


func _build() -> bool:
	_watcher.reimport_stale(true)
	return true
