extends SceneTree
## Prints the path of each file in the game.


func _init():
	list("res://")
	quit()


func list(path):
	var folder = DirAccess.open(path)
	folder.include_hidden = true
	for entry in folder.get_directories():
		list(path.path_join(entry))
	for entry in folder.get_files():
		print(path.path_join(entry).trim_prefix("res://"))
