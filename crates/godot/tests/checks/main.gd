extends SceneTree
## Runs each `test_` method of each suite. An argument after `--` chooses by part of the name.
## A test fails if a check does, or if Godot logs an error or a warning that it does not expect.

const SUITES = ["arena", "level", "bodies", "fixtures", "scripts", "files", "rays", "debugger"]
const Suite = preload("suite.gd")


class Log:
	extends Logger
	var messages = []

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _traces):
		messages.append(code + rationale)


func _initialize():
	var logger = Log.new()
	OS.add_logger(logger)
	var chosen = "".join(OS.get_cmdline_user_args())
	var passed = 0
	var failed = 0
	await process_frame
	for file in SUITES:
		var script = load(get_script().resource_path.get_base_dir().path_join(file + ".gd"))
		for method in script.get_script_method_list():
			var title = "%s/%s" % [file, method.name]
			if not method.name.begins_with("test_") or (chosen and chosen not in title):
				continue
			var suite: Suite = script.new()
			suite.logged = logger.messages
			root.add_child(suite)
			await suite.call(method.name)
			var checks = suite.checks
			# The test may have ended in the middle of a signal.
			await process_frame
			suite.free()
			await process_frame
			var is_ok = logger.messages.is_empty() and checks > 0
			print("ok      " if is_ok else "FAILED  ", title)
			passed += int(is_ok)
			failed += int(not is_ok)
			logger.messages.clear()
	OS.remove_logger(logger)
	print("all %d passed" % passed if failed == 0 and passed > 0 else "%d failed" % failed)
	quit(mini(failed, 1))
