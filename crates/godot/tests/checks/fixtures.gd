extends "suite.gd"
## Obstacles, links, doors and smart objects.


func add_door(properties = {}):
	add_floor()
	add_box(Vector3(9, 3, 0.4), Vector3(-5.5, 1.5, 0))
	add_box(Vector3(9, 3, 0.4), Vector3(5.5, 1.5, 0))
	return add(SkirmishDoor.new(), properties.merged({position = Vector3.UP}))


func test_an_obstacle_cuts_the_navmesh_where_it_is():
	add_floor()
	var crate = add(
		SkirmishObstacle.new(), {size = Vector3(6, 1, 1), rotation = Vector3(0, 0.8, 0)}
	)
	add_world()
	await wait(0.05)
	check(not has_ground(crate.basis.x * 2.5) and has_ground(crate.basis.z * 2.5), "a turned box")
	crate.cylinder = true
	crate.position.x = 5
	await wait(0.3)
	check(has_ground(Vector3.ZERO) and not has_ground(Vector3(5, 0, 2.5)), "a moved cylinder")
	crate.queue_free()
	await wait(0.3)
	check(has_ground(Vector3(5, 0, 0)), "the ground is back")


func test_a_link_carries_a_character_while_it_is_enabled():
	add_floor()
	add_box(Vector3(6, 3, 6), Vector3(0, 1.5, -7))
	var ends = {start_position = Vector3(0, 0, -3), end_position = Vector3(0, 3, -5)}
	var ladder = add(SkirmishLink.new(), ends.merged({kind = 2, enabled = false}))
	add_world()
	var agent = add_character("Character", Vector3.ZERO)
	var crossings = record(agent.link_entered)
	await walk(agent, Vector3(0, 3, -8), "Partial")
	ladder.enabled = true
	await wait(0.1)
	await walk(agent, Vector3(0, 3, -8))
	check(crossings.size() == 1 and crossings[0][0] == "Ladder", "by the ladder")
	check(absf(agent.get_body().position.y - 4) < 0.05, "the body is on top")


func test_a_door_is_locked_opened_and_shut():
	var door = add_door({state = SkirmishDoor.LOCKED, shuts_after = 1})
	var signals = [record(door.opening), record(door.opened), record(door.shut)]
	add_world()
	var agent = add_agent("Walker", Vector3(0, 0, 4))
	await walk(agent, Vector3(0, 0, -4), "Partial")
	door.state = SkirmishDoor.SHUT
	await wait(0.1)
	await walk(agent, Vector3(0, 0, -4))
	await wait(1)
	check(signals == [[[agent]], [[]], [[]]], "one signal of each, not %s" % [signals])
	check(door.state == SkirmishDoor.SHUT, "it has shut again")


func test_a_script_opens_a_door():
	var door = add_door({opened_by_script = true})
	add_world()
	var agent = add_agent("Walker", Vector3(0, 0, 4))
	var openings = record(door.opening)
	agent.move_to(Vector3(0, 0, -4))
	await wait(3)
	check(openings.size() == 1 and agent.get_body().position.z > 0, "the agent waits")
	door.state = SkirmishDoor.OPEN
	await until(func(): return agent.get_body().position.z < -3, 3, "and then passes")


func test_a_smart_object_is_used_until_it_is_disabled():
	add_floor()
	var bench = add(SkirmishSmartObject.new(), {definition = "Bench", position = Vector3(4, 0, 0)})
	var uses = record(bench.used)
	var leavings = record(bench.vacated)
	add_world()
	var agent = add_agent("Sitter", Vector3.ZERO)
	await until(func(): return uses == [[agent]], 5, "the bench is used")
	check(agent.get_body().position.distance_to(bench.position) < 0.1, "at its slot")
	bench.enabled = false
	await until(func(): return leavings == [[agent]], 2, "and vacated")


func test_a_save_brings_back_agents_doors_and_tasks():
	var door = add_door()
	add_world()
	world.scenes["Walker"] = walker_scene()
	var walker = add_character("Character", Vector3(0, 0, 4))
	var other = add_agent("Walker", Vector3(5, 0, 5))
	var worker = add_agent("Worker", Vector3(-5, 0, 5))
	var tasks = record(worker.task_started)
	worker.set_condition("Carries", true)
	walker.move_to(Vector3(0, 0, -6))
	await wait(0.3)
	var place = walker.get_body().position
	var save = bytes_to_var(var_to_bytes(world.save()))
	other.get_body().free()
	await until(func(): return walker.get_body().position.z < -5, 5, "it passes the door")
	check(world.restore(save), "the save opens")
	check(walker.get_body().position.distance_to(place) < 0.1, "the body is back")
	check(door.state == SkirmishDoor.SHUT, "the door is shut")
	check(world.get_child(0).position.distance_to(Vector3(5, 0, 5)) < 0.1, "the freed one is back")
	await until(func(): return walker.get_body().position.z < -5, 5, "it carries on")
	check(tasks.map(func(it): return it[0].is_running()) == [false, true], "the task is restarted")
	save.state = save.state.slice(0, 40)
	check(not world.restore(save) and walker.is_alive(), "a cut save changes nothing")
	expect_logged("SkirmishWorld")
