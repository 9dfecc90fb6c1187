extends SceneTree
## Runs each script that is named after `--` as a node.


func _initialize():
	await process_frame
	for path in OS.get_cmdline_user_args():
		var node = load(path).new()
		root.add_child(node)
		node.free()
	quit()
