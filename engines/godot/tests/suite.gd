extends SceneTree
## Runs each `test_` method in order. The check fails on any error that is printed.


func _initialize():
	await process_frame
	for method in get_script().get_script_method_list():
		if method.name.begins_with("test_"):
			var limit = create_timer(120).timeout
			limit.connect(give_up)
			await call(method.name)
			limit.disconnect(give_up)
			print("ok: ", method.name.trim_prefix("test_").replace("_", " "))
	quit()


func give_up():
	push_error("a test waited in vain")
	quit(1)


func same(found, expected):
	if typeof(found) != typeof(expected) or found != expected:
		push_error("expected %s, and found %s" % [var_to_str(expected), var_to_str(found)])


func quietly(action):
	Engine.print_error_messages = false
	var result = action.call()
	Engine.print_error_messages = true
	return result
