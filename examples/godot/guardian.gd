extends Fighter
## An enemy. Skirmish drives the body, and this script carries out the declared task.


func _on_task_started(task: SkirmishTask) -> void:
	if task.name != "Meditate":
		task.fail()
		return
	var turns_a_second: float = task.arguments["turns_a_second"]
	model.position.y = 0.6
	var spin: Tween = create_tween().set_loops()
	spin.tween_property(model, "rotation:y", TAU, 1.0 / turns_a_second).from(0.0)
	# This task never ends by itself. One that does calls `task.succeed()`.
	await task.aborted
	spin.kill()
	model.transform = Transform3D.IDENTITY
