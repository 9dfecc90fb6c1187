extends "suite.gd"
## Plays the example as a designer would, while the editor is open and connected to it.

var folder = ProjectSettings.globalize_path("res://").path_join("../../../rules/mmo/")
var game


class ErrorLog:
	extends Logger
	var last = ""

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
		last = code + rationale


func start():
	if game:
		game.free()
	game = load("res://main.tscn").instantiate()
	root.add_child(game)


func choose(label):
	var list = game.get_node("%Targets")
	for index in list.item_count:
		if list.get_item_text(index).strip_edges() == label:
			list.item_selected.emit(index)


func kill():
	game.get_node("%Kill").pressed.emit()
	return shown("%Drops")


func shown(panel):
	var lines = game.get_node(panel).get_root().get_children()
	return "".join(lines.map(func(line): return line.get_text(0) + line.get_text(1)))


func write(file, text):
	FileAccess.open(folder + file, FileAccess.WRITE).store_string(text)


func edit(file, old, new):
	write(file, FileAccess.get_file_as_string(folder + file).replace(old, new))


func test_a_quest_pays_once_even_after_a_restart():
	start()
	choose("Redes perdidas")
	same([shown("%Chances"), kill(), shown("%Chances")], ["Escama100%", "Escama4", "Nothing"])
	start()
	choose("Redes perdidas")
	same([kill(), shown("%Bag")], ["Nothing", "Escama4"])


func test_an_edited_rule_reloads():
	choose("Lobo")
	same(shown("%Chances"), "Cobre100%Vida8%Mana4%")
	edit("mobs.loot", "copper x 4..14\n  8%: health_potion\n  4%: mana_potion", "copper x 777")
	await game.rules.changed
	same([shown("%Chances"), kill()], ["Cobre100%", "Cobre777"])


func test_a_broken_rule_leaves_the_old_ones_in_play():
	var errors = ErrorLog.new()
	OS.add_logger(errors)
	edit("mobs.loot", "copper x 777", "coper x 888")
	while not "Failed loading resource" in errors.last:
		await process_frame
	OS.remove_logger(errors)
	same(kill(), "Cobre777")
	edit("mobs.loot", "coper", "copper")
	await game.rules.changed
	same(kill(), "Cobre888")


func test_a_new_file_and_a_patch_outside_the_folder_reload():
	write("rat.loot", 'table rat "Rato" #mob { copper }')
	await game.rules.changed
	choose("Rato")
	same(kill(), "Cobre1")
	write("../live $1.loot", "patch table rat { add { steel } }")
	edit("loot.toml", "exclude =", 'patches = ["../live $1.loot"]\nexclude =')
	await game.rules.changed
	await create_timer(2).timeout
	edit("../live $1.loot", "steel", "steel x 5")
	await game.rules.changed
	same(kill(), "Cobre1Aço5")


func test_the_state_outlasts_the_reloads():
	choose("Redes perdidas")
	same(kill(), "Nothing")
