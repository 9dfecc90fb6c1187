extends "suite.gd"
## The classes, on the rules of tests/hosts and on rules/mmo.


func roller(path, inputs = {}):
	var player = LootRoller.create(load(path).duplicate())
	player.inputs = inputs
	return player


func texts(drops):
	return ", ".join(drops.map(str))


func test_drops_have_names_labels_and_typed_values():
	var player = roller("res://before.loot", {level = 7.0, source = &"raid"})
	var drops = player.roll("boss")
	same(texts(drops), "gold x 7, sword, poção x 2")
	same([drops[0].id, drops[0].get_label(), drops[1].get_label()], [1, "Ouro", "sword"])
	same(drops[1].get_rolled(), {"origin": "raid", "quality": 9000000000000000000})
	same([drops[0].get_value("origin"), drops[1].get_value("origin")], ["dungeon", "raid"])
	same([player.get_state("kills"), player.get_state("met")], [1, false])
	same(player.rules.get_table_label("boss"), "O chefe")
	same(player.rules.get_state_variables().size(), 4)


func test_a_refused_roll_says_why_and_changes_nothing():
	var player = roller("res://before.loot")
	var before = [player.save_state(), player.save_generator()]
	var cases = {
		"`boss`: the input `level` has no default and is not set": {},
		"`level`: 61 is outside 1..60": {level = 61},
		"`level`: 1.5 is not a whole number": {level = 1.5},
		'`level`: "3" is not a whole number': {level = "3"},
		"`solo`: 1 is not true or false": {level = 1, solo = 1},
		'`source`: 10 is not one of "dungeon", "raid"': {level = 1, source = 10},
		"`levle`: the rules have no input of that name": {levle = 1},
		"`boss`: the inputs break `require not (solo and source == raid)`":
		{level = 1, solo = true, source = "raid"},
	}
	for message in cases:
		player.inputs = cases[message]
		same([quietly(player.roll.bind("boss")), player.error], [[], message])
	player.inputs = {level = 1}
	quietly(player.roll.bind("0"))
	same(player.error, "`0`: the rules have no public table of that name")
	same(quietly(player.roll_many.bind("boss", -1)), {})
	same(quietly(player.get_odds.bind("boss")).size(), 0)
	same(quietly(player.set_state.bind("kills", 101)), false)
	same(quietly(player.restore_state.bind([1, 2])), false)
	same(quietly(player.restore_generator.bind([1, 2])), false)
	same([player.save_state(), player.save_generator()], before)
	same(player.error, "")


func test_rules_that_hold_no_table_say_what_to_do():
	for case in [
		[null, "no rules"], [LootRules.new(), "reload"], [load("res://mmo/keys.loot"), "lootset"]
	]:
		var player = LootRoller.new()
		player.rules = case[0]
		quietly(player.roll.bind("boss"))
		same(player.error.contains(case[1]), true)


func test_sets_parts_texts_containers_and_many_rolls():
	var player = roller("res://collection.loot")
	var rules = player.rules
	same(rules.get_items("#card"), PackedStringArray(["ace", "king", "queen"]))
	same(rules.get_item_tags("ace"), PackedStringArray(["card"]))
	same(
		[rules.get_item_value("ace", "icon"), rules.get_item_value("king", "icon")],
		["cards/ás.png", null]
	)
	same([player.add_member("owned", "ace"), player.add_member("owned", "ace")], [true, false])
	player.add_member("owned", "queen")
	same(texts(player.roll("pack")), "king")
	same(player.remove_member("owned", "queen"), true)
	same(player.get_state("owned"), PackedStringArray(["ace", "king"]))
	same(player.roll_many("pack", 3), {"queen": 1, "dust": 10})

	var drops = player.roll("forge")
	same([texts(drops), texts(drops[1].parts)], ["chest, ring x 2", "ruby x 3, dust"])
	same([drops[1].get_value("power"), drops[1].parts[0].get_value("power")], [9, 4])
	same([rules.get_opened_table("chest"), rules.get_opened_table("ring")], ["vein", ""])
	same(player.roll_many("vein", 3).dust, 12000000000)


func test_odds_follow_the_inputs_the_state_and_the_switches():
	var player = roller("res://mmo/rules.lootset", {level = 55, source = "world"})
	player.rules.set_item_enabled("legendary_claw", false)
	var found = {}
	for odds in player.get_odds("boss"):
		found[odds.item] = [odds.chance, odds.mean]
	same(
		[found.copper, found.darksteel, found.legendary_horn],
		[[1.0, 350.0], [0.5, 4.25], [0.00075, 0.00075]]
	)
	same(found.size(), 8)
	same([player.rules.has_odds("boss"), player.rules.has_odds("tree")], [true, false])
	same(player.get_odds("ice_cave").size(), 1)
	player.set_state("ice_cave_done", true)
	same(player.get_odds("ice_cave").size(), 0)


func test_state_follows_reloaded_rules_and_bad_bytes_change_nothing():
	var player = roller("res://before.loot")
	var seen = []
	player.state_migrated.connect(func(changes): seen.append_array(changes))
	player.rules.changed.connect(func(): seen.append(player.get_state("kills")), CONNECT_ONE_SHOT)
	player.set_state("kills", 50)
	var fingerprint = player.rules.get_fingerprint()
	var after = load("res://after.loot").bytes
	same(quietly(player.rules.reload.bind(after.slice(0, 100))), false)
	same([player.rules.get_fingerprint(), seen], [fingerprint, []])
	same(player.rules.reload(after), true)
	var expected = [
		{"change": "added", "name": "fresh"},
		{"change": "clamped", "name": "kills", "saved": 50, "now": 10},
		{"change": "reset", "name": "last"},
		{"change": "removed", "name": "old"},
		10,
	]
	same(seen, expected)


func test_a_stripped_table_takes_names_and_gives_ids():
	var player = roller("res://stripped.lootb", {level = 2, source = "raid"})
	var drops = player.roll("boss")
	same(texts(drops), "1 x 2, 3, 2 x 2")
	same(drops[1].get_value("origin"), "20")


func test_rules_load_on_another_thread():
	ResourceLoader.load_threaded_request("res://collection_later.loot")
	same(ResourceLoader.load_threaded_get("res://collection_later.loot").has_item("jack"), true)


func test_rollers_start_from_different_seeds():
	var first = LootRoller.new().save_generator()
	same(first == LootRoller.new().save_generator(), false)
