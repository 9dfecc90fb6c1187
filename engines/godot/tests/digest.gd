extends SceneTree
## Plays the game of tests/hosts on each table that is named after `--`.

const SEED = 2024
const ROUNDS = 40

var rules
var player
var off
var value
var drops
var properties


func _init():
	for path in OS.get_cmdline_user_args():
		rules = LootRules.new()
		rules.reload(FileAccess.get_file_as_bytes(path))
		play()
		var digits = String.num_uint64(value, 16).lpad(16, "0")
		print(
			"%s %s from %d drops with %d properties" % [path.get_file(), digits, drops, properties]
		)
	quit()


func play():
	player = LootRoller.create(rules)
	off = ""
	value = 0
	drops = 0
	properties = 0
	var tables = rules.get_tables()
	for position in tables.size():
		var table = tables[position]
		if not table.is_valid_int():
			add_bytes(table.to_utf8_buffer())
		for turn in ROUNDS:
			vary_inputs()
			player.set_seed(SEED, [position, turn])
			Engine.print_error_messages = false
			var rolled = player.roll(table)
			Engine.print_error_messages = true
			if player.error.contains("the inputs break"):
				add(1)
				continue
			player.restore_generator(player.save_generator())
			rolled.append_array(player.roll(table))
			add_drops(rolled)
			if turn % 4 == 3:
				flip_a_switch(table, rolled)
		var saved = player.save_state()
		add_bytes(saved)
		player = LootRoller.create(rules)
		player.restore_state(saved)


func vary_inputs():
	player.inputs = {}
	var inputs = rules.get_inputs()
	for position in inputs.size():
		var input = inputs[position]
		add(position)
		var luck = shifted(value, 33)
		if input.default != null and value & 3 == 0:
			continue
		match input.type:
			TYPE_INT:
				player.inputs[input.name] = input.least + luck % (input.most - input.least + 1)
			TYPE_BOOL:
				player.inputs[input.name] = luck % 2 == 1
			TYPE_STRING:
				player.inputs[input.name] = input.variants.keys()[luck % input.variants.size()]


func add_drops(rolled):
	for drop in rolled:
		drops += 1
		add(drop.id << 32 | drop.count)
		var values = drop.get_rolled()
		for name in values:
			properties += 1
			add(name_id(name))
			var declared = rules.get_properties().filter(func(it): return it.name == name)[0]
			add(
				(
					declared.variants[values[name]]
					if declared.type == TYPE_STRING
					else int(values[name])
				)
			)
	add_bytes(player.save_generator())


func flip_a_switch(table, rolled):
	if off:
		rules.set_item_enabled(off, true)
		off = ""
	elif rolled:
		off = rolled[0].item
		rules.set_item_enabled(off, false)
	for item in rules.get_possible_drops(table):
		add(rules.get_item_id(item))


func add(word):
	# The multiplier is 0x9e3779b97f4a7c15, and GDScript's integers are signed.
	value = (value ^ word) * -0x61c8864680b583eb + 1
	value ^= shifted(value, 29)


func add_bytes(bytes):
	for byte in bytes:
		add(byte)


func shifted(word, bits):
	return word >> bits & (1 << (64 - bits)) - 1


func name_id(name):
	if name.is_valid_int():
		return int(name)
	var id = 0x811c9dc5
	for byte in name.to_utf8_buffer():
		id = (id ^ byte) * 0x01000193 & 0xffffffff
	return id
