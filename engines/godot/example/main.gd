extends MarginContainer
## Kill things, see what they drop and how likely that was, and keep it. A quest pays only once.

const SAVE := "user://save.cfg"
const HEADINGS: Dictionary[String, String] = {"boss": "Bosses", "quest": "Quests", "mob": "Mobs"}
const COLOURS: Dictionary[String, Color] = {
	"grey": Color("c4c7cc"),
	"green": Color("5fd068"),
	"blue": Color("5aa9ff"),
	"epic": Color("c583ff"),
	"legendary": Color("ffa033"),
}

@export var rules: LootRules

var _player: LootRoller
var _target := "boss"
var _owned: Dictionary[String, int] = {}

@onready var _targets: ItemList = %Targets
@onready var _level: SpinBox = %Level
@onready var _source: OptionButton = %Source
@onready var _kill: Button = %Kill
@onready var _chances: Tree = %Chances
@onready var _drops: Tree = %Drops
@onready var _bag: Tree = %Bag
@onready var _status: Label = %Status


func _ready() -> void:
	_player = LootRoller.create(rules)
	_load()
	for source: String in ["dungeon", "raid", "world"]:
		_source.add_item(source)
	rules.changed.connect(_on_rules_changed)
	_kill.pressed.connect(_on_kill_pressed)
	_targets.item_selected.connect(_on_target_selected)
	_level.value_changed.connect(_refresh.unbind(1))
	_source.item_selected.connect(_refresh.unbind(1))
	_list_targets()
	_refresh()


func _on_rules_changed() -> void:
	_status.text = "Reloaded the rules at %s." % Time.get_time_string_from_system()
	_list_targets()
	_refresh()


func _on_target_selected(index: int) -> void:
	_target = _targets.get_item_metadata(index)
	_refresh()


func _on_kill_pressed() -> void:
	var rows: Array[Array] = []
	for drop: LootDrop in _player.roll(_target):
		_owned[drop.item] = _owned.get(drop.item, 0) + drop.count
		rows.append([drop.get_label(), drop.get_value("colour"), str(drop.count)])
	_fill(_drops, rows)
	_save()
	_refresh()


func _list_targets() -> void:
	_targets.clear()
	for tag: String in HEADINGS:
		var heading := _targets.add_item(HEADINGS[tag], null, false)
		_targets.set_item_custom_fg_color(heading, Color("7f8aa3"))
		for table: String in rules.get_tables(tag):
			var index := _targets.add_item("    " + rules.get_table_label(table))
			_targets.set_item_metadata(index, table)
			if table == _target:
				_targets.select(index)


func _refresh() -> void:
	_player.inputs = {level = _level.value, source = _source.text}
	_kill.text = "Finish the quest" if _target in rules.get_tables("quest") else "Kill"

	var all_odds := _player.get_odds(_target)
	all_odds.sort_custom(func(a: LootOdds, b: LootOdds) -> bool: return a.chance > b.chance)
	var rows: Array[Array] = []
	for odds: LootOdds in all_odds:
		rows.append(_row(odds.item, String.num(odds.chance * 100, 4).trim_suffix(".0") + "%"))
	_fill(_chances, rows)

	rows = []
	for item: String in _owned:
		if rules.has_item(item):
			rows.append(_row(item, str(_owned[item])))
	_fill(_bag, rows)


func _row(item: String, figure: String) -> Array:
	return [rules.get_item_label(item), rules.get_item_value(item, "colour"), figure]


## Each row has a label, a colour's name and a figure.
func _fill(panel: Tree, rows: Array[Array]) -> void:
	panel.clear()
	panel.set_column_expand_ratio(0, 2)
	var root := panel.create_item()
	if rows.is_empty():
		root.create_child().set_text(0, "Nothing")
	for row: Array in rows:
		var line := root.create_child()
		var colour: Color = COLOURS.get(row[1], Color.WHITE)
		line.set_text(0, str(row[0]))
		line.set_text(1, str(row[2]))
		line.set_text_alignment(1, HORIZONTAL_ALIGNMENT_RIGHT)
		for column: int in 2:
			line.set_custom_color(column, colour)
			line.set_selectable(column, false)


func _save() -> void:
	var save := ConfigFile.new()
	save.set_value("player", "state", _player.save_state())
	save.set_value("player", "bag", _owned)
	save.save(SAVE)


func _load() -> void:
	var save := ConfigFile.new()
	if save.load(SAVE) == OK:
		var state: PackedByteArray = save.get_value("player", "state")
		_player.restore_state(state)
		_owned = save.get_value("player", "bag")
