extends "suite.gd"
## The example, played through its keys.


func start():
	var arena = add(load("res://arena.tscn").instantiate())
	world = arena.get_node("SkirmishWorld")
	return arena


func test_guardians_hit_the_hero_and_the_keeper_comes_out():
	var arena = start()
	var keeper = arena.get_node("Keeper")
	var tasks = record(keeper.agent.task_started)
	var opened = record(arena.get_node("Door").opened)
	var wounds = record(arena.get_node("Hero").agent.hurt)
	await wait(1)
	check(has_ground(Vector3.ZERO) and has_ground(Vector3(12, 0.9, -12)), "the level is baked")
	check(not has_ground(Vector3(9, 0, -1)), "a pillar has no ground in it")
	check(tasks.size() == 1 and keeper.model.rotation.y > 0.5, "the GDScript task runs")
	check(arena.get_node("Guardian3").agent.get_clips().get("Run", 0) > 0.9, "a guardian runs")
	var aborts = record(tasks[0][0].aborted)
	await until(func(): return not wounds.is_empty(), 30, "the hero is hit")
	check(wounds[0][0].get_body() is CharacterBody3D, "by a guardian in a CharacterBody3D")
	check(opened.is_empty(), "the door is still shut")
	await wait(0.2)
	check(aborts.size() == 1 and keeper.model.position.y == 0, "the alarm aborts the task")
	await until(func(): return keeper.position.z > -8, 10, "the keeper leaves the crypt")
	check(opened.size() == 1, "through the door")
	var attackers = func(): return wounds.map(func(wound): return wound[0].get_parent())
	var guardians = get_tree().get_nodes_in_group("guardians")
	var all_have_hit = func(): return guardians.all(func(it): return it in attackers.call())
	await until(all_have_hit, 60, "each guardian hits the hero")


func press(key, is_pressed):
	Input.parse_input_event(
		make(InputEventKey.new(), {physical_keycode = key, pressed = is_pressed})
	)


func tap(key):
	press(key, true)
	await wait(0.05)
	press(key, false)
	await wait(0.05)


func test_the_keys_move_the_hero_and_swing_its_sword():
	var arena = start()
	var hero = arena.get_node("Hero")
	var hits = record(hero.agent.hit)
	press(KEY_D, true)
	await wait(0.5)
	check(is_equal_approx(snappedf(hero.agent.get_velocity().x, 0.1), 4.5), "the hero runs")
	press(KEY_D, false)
	await tap(KEY_C)
	await wait(0.2)
	check(not has_ground(arena.get_node("Crate").position * Vector3(1, 0, 1)), "a crate cuts")
	await tap(KEY_O)
	await wait(0.5)
	var meshes = world.get_children(true).map(func(it): return it.mesh.get_surface_count())
	check(meshes == [1, 1], "the navmesh and the overlays are drawn")
	for attempt in 300:
		if hits.is_empty():
			await tap(KEY_J)
	check(not hits.is_empty() and hits[0][0].get_health() < 120, "the sword wounds a guardian")
