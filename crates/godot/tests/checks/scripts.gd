extends "suite.gd"
## What scripts tell agents, and ask of them.


func _ready():
	add_floor()
	add_world()


func test_a_task_succeeds_fails_and_is_aborted():
	var friend = add_agent("Walker", Vector3(3, 0, 0))
	var worker = add_agent("Worker", Vector3.ZERO)
	var tasks = record(worker.task_started)
	var branches = record(worker.branch_entered)
	worker.set_key("Friend", friend.get_body())
	worker.set_condition_for("Carries", {item = "Spade"}, true)
	await wait(0.2)
	check(tasks.is_empty(), "a spade is no pick")
	worker.set_condition_for("Carries", {item = "Pick"}, true)
	await wait(0.2)
	check(tasks[0][0].name == "Work", "the task starts")
	check(tasks[0][0].arguments == {"effort": 0.5, "on": friend}, "with its arguments")
	var aborts = record(tasks[0][0].aborted)
	worker.set_condition("Carries", false)
	await wait(0.2)
	check(aborts.size() == 1 and not tasks[0][0].is_running(), "it is aborted")
	for ending in [["fail", "Resting"], ["succeed", "Done"]]:
		worker.set_condition("Carries", true)
		await wait(0.2)
		branches.clear()
		tasks[-1][0].call(ending[0])
		await wait(0.2)
		check(branches == [[ending[1]]], "after %s comes %s" % ending)
		worker.set_condition("Carries", false)
		await wait(0.2)


func test_keys_keep_their_values():
	var worker = add_agent("Worker", Vector3.ZERO)
	await worker.spawned
	var values = {
		Friend = worker, Spot = Vector3(1, 2, 3), Count = 7, Mood = "Mood.Calm", Stance = "High"
	}
	for key in values:
		worker.set_key(key, values[key])
		check(worker.get_key(key) == values[key], "%s is kept" % key)
	worker.set_key("Pace", 2)
	worker.set_key("Friend", null)
	check(worker.get_key("Pace") == 2.0 and worker.get_key("Friend") == null, "2 and null")


func test_handlers_may_call_the_world_and_free_the_agent():
	var killer = add_agent("Player", Vector3(3, 0, 0))
	var victim = add_agent("Walker", Vector3.ZERO)
	var deaths = record(victim.died)
	var saves = []
	victim.died.connect(func(_killer): saves.append(world.save()))
	victim.died.connect(func(_killer): victim.get_body().queue_free())
	victim.apply_effect("Wound", killer, {Damage = -40})
	await wait(0.1)
	check(victim.get_health() == 60 and victim.get_attribute("Health") == 60, "it is wounded")
	victim.apply_effect("Wound", killer, {Damage = -60})
	await wait(0.1)
	check(deaths == [[killer]] and saves.size() == 1 and saves[0].has("state"), "it is killed")


func test_the_summoned_get_their_scene():
	var caster = add_agent("Caster", Vector3(5, 0, 5))
	var summons = record(caster.summoned)
	await caster.spawned
	caster.activate("Howl")
	await wait(0.1)
	expect_logged("`scenes` has no scene")
	world.scenes["Walker"] = walker_scene()
	var before = world.save()
	check(caster.activate("Howl"), "the ability starts")
	await wait(0.1)
	var wolf = summons[-1][0]
	check(wolf.get_body().position.distance_to(Vector3(5, 0, 5)) < 4, "it appears nearby")
	await walk(wolf, Vector3(-5, 0, 0))
	for save in [[world.save(), 1], [before, 0]]:
		world.restore(save[0])
		await wait(0.1)
		check(world.get_child_count() == save[1], "a restore leaves the summoned of its save")


func test_tags_noises_and_knock_backs():
	var watcher = add_agent("Watcher", Vector3.ZERO)
	var sensations = record(watcher.sensed)
	watcher.add_tag("Mood.Calm")
	watcher.knock_back(Vector3(2, 0, 0), 0.2)
	await wait(0.4)
	check(watcher.has_tag("Mood") and absf(watcher.get_body().position.x - 2) < 0.1, "tag and push")
	watcher.remove_tag("Mood.Calm")
	check(not watcher.has_tag("Mood"), "the tag is gone")
	add_agent("Player", Vector3(5, 0, 0)).make_noise()
	await until(func(): return sensations.any(func(it): return it[1] == "Hearing"), 1, "a noise")


func test_stance_team_and_status():
	var watcher = add_agent("Watcher", Vector3.ZERO)
	var sensations = record(watcher.sensed)
	var friend = add_agent("Walker", Vector3(5, 0, 0))
	friend.set_crouched(true)
	friend.move_to(Vector3(5, 0, 9))
	await wait(0.5)
	check(friend.is_crouched() and friend.get_status() == "Moving", "it sneaks")
	check(sensations.is_empty(), "a friend is not reported")
	friend.team = 2
	friend.stop_move()
	await wait(0.5)
	check(sensations.size() == 1 and friend.get_status() == "Idle", "a traitor is")


func test_mistakes_are_logged_once_and_spoil_nothing():
	add_agent("Wlaker", Vector3.ZERO)
	add(SkirmishAgent.new(), {archetype = "Walker"}, add(Node.new()))
	add(SkirmishSmartObject.new(), {definition = "Throne"})
	add(SkirmishObstacle.new(), {size = Vector3(NAN, 1, 1)})
	var worker = add_agent("Worker", Vector3(3, 0, 0))
	worker.set_key("Count", "many")
	worker.set_key("Cuont", 1)
	worker.set_condition("Carries", true)
	worker.move_to("home")
	await wait(0.5)
	check(not worker.activate("Fly"), "an unknown ability does not start")
	var causes = ["Wlaker", "must be a Node3D", "Throne", "SkirmishObstacle", "many", "Cuont"]
	for cause in causes + ["home", "Fly", "nothing is connected to `task_started`"]:
		expect_logged(cause)
	await walk(worker, Vector3(-3, 0, 0))
