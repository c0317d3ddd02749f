extends "suite.gd"
## How bodies are moved and read.


func test_a_character_climbs_steps_on_a_turned_level():
	var level = add(Node3D.new(), {rotation = Vector3(0, 0.6, 0)})
	add_box(Vector3(6, 1, 20), Vector3(0, -0.5, 0), level)
	for step in 4:
		add_box(
			Vector3(6, 0.3, 8 - step * 0.4), Vector3(0, 0.15 + step * 0.3, -6 - step * 0.2), level
		)
	add_world()
	var agent = add_character("Character", level.to_global(Vector3(0, 1, 6)))
	var body = agent.get_body()
	await walk(agent, level.to_global(Vector3(1, 1.2, -8)), "Arrived", 6)
	check(body.is_on_floor() and absf(body.position.y - 2.2) < 0.02, "it stands on the top")
	check((-body.basis.z).dot(-level.basis.z) > 0.9, "and faces the way it went")
	await walk(agent, level.to_global(Vector3(0, 0, 6)), "Arrived", 6)
	check(absf(body.position.y - 1) < 0.02, "it is down again")


func test_a_character_keeps_its_pace_on_a_ramp():
	var ramp = add_box(Vector3(6, 1, 20), Vector3.ZERO)
	ramp.rotation.x = 0.6
	add_world()
	var agent = add_character("Character", ramp.to_global(Vector3(0, 0.7, 8)))
	await walk(agent, ramp.to_global(Vector3(0, 0.5, -8)), "Arrived", 5)
	await walk(agent, ramp.to_global(Vector3(0, 0.5, 8)), "Arrived", 5)


func test_a_crowd_of_characters_swaps_sides():
	add_floor()
	add_world()
	var ends = []
	for index in 16:
		var place = Vector3(7, 0, 0).rotated(Vector3.UP, TAU * index / 16)
		var agent = add_character("Character", place)
		agent.move_to(-place)
		agent.move_ended.connect(
			func(outcome): ends.append([outcome, agent.get_body().position.y < 1.1])
		)
	await until(func(): return ends.size() == 16, 20, "every move ends")
	check(ends.count(["Arrived", true]) == 16, "each arrives, on the floor: %s" % [ends])


func test_a_script_can_move_a_steered_body():
	add_floor()
	add_world()
	var agent = add_character("Character", Vector3.ZERO, {drives_body = false})
	var body = agent.get_body()
	agent.move_to(Vector3(5, 0, 0))
	await wait(0.5)
	check(body.position.x == 0 and agent.get_wanted_velocity().x > 0, "it only wants to move")
	get_tree().physics_frame.connect(move.bind(agent))
	await wait(3)
	check(absf(body.position.x - 5) < 0.6, "the script has moved it there")


func move(agent):
	agent.get_body().position += agent.get_wanted_velocity() / Engine.physics_ticks_per_second


func test_slow_steps_are_interpolated():
	add_floor()
	add_world({ticks_per_step = 4})
	var agent = add_agent("Walker", Vector3(-9, 0, 0))
	agent.move_to(Vector3(9, 0, 0))
	await wait(1)
	for godot_interpolates in [false, true]:
		get_tree().physics_interpolation = godot_interpolates
		await wait(0.1)
		var strides = await measure_strides(agent.get_body())
		check(strides.all(func(it): return absf(it - 4.0 / 60) < 0.005), "even: %s" % [strides])
	world.interpolate = false
	check((await measure_strides(agent.get_body())).count(0.0) >= 5, "without it, it jumps")


func measure_strides(body):
	var strides = []
	for frame in 8:
		var before = body.position.x
		await get_tree().process_frame
		strides.append(body.position.x - before)
	return strides.slice(1) if world.interpolate else strides


func test_a_simulated_body_keeps_its_scale_and_can_be_teleported():
	add_floor()
	add_world()
	var agent = add_agent("Walker", Vector3.ZERO, {origin_height = 1})
	var body = agent.get_body()
	body.position.y = 1
	body.scale = Vector3(2, 2, 2)
	body.reparent(add(Node3D.new(), {position = Vector3(3, 0, 1), rotation = Vector3(0, 1, 0)}))
	agent.move_to(Vector3(8, 0, 0))
	await wait(0.5)
	body.global_position = Vector3(8, 1, 8)
	await wait(0.2)
	check(body.global_position.z > 7, "it goes on from where it was put")
	await wait(3)
	check(body.global_position.distance_to(Vector3(8, 1, 0)) < 0.6, "to the same goal")
	check(body.scale.is_equal_approx(Vector3(2, 2, 2)), "at the same scale")


func test_a_patrol_follows_a_path():
	add_floor()
	add_world()
	var path = add(Path3D.new(), {curve = Curve3D.new(), position = Vector3(0, 0, 4)})
	path.curve.add_point(Vector3(4, 0, 0))
	path.curve.add_point(Vector3(-4, 0, 0))
	var body = add_agent("Patroller", Vector3.ZERO, {patrol = path}).get_body()
	for post in [Vector3(4, 0, 4), Vector3(-4, 0, 4)]:
		await until(func(): return body.position.distance_to(post) < 0.8, 5, "it gets to a post")


func test_disabled_and_freed_agents_are_not_seen():
	add_floor()
	add_world()
	var watcher = add_agent("Watcher", Vector3.ZERO)
	var sightings = record(watcher.sensed)
	var player = add_agent("Player", Vector3(5, 0, 0), {enabled = false})
	await wait(0.5)
	check(sightings.is_empty() and not player.is_alive(), "a disabled agent is out of play")
	player.enabled = true
	await wait(0.5)
	check(sightings == [[player, "Sight", Vector3(5, 0, 0)]], "an enabled one is seen")
	var ends = record(watcher.move_ended)
	watcher.move_to(player.get_body())
	player.get_body().queue_free()
	await until(func(): return ends == [["GoalGone"]], 0.5, "a freed one is removed")


func test_the_world_stops_with_the_game():
	add_floor()
	add_world()
	var agent = add_agent("Walker", Vector3.ZERO)
	agent.move_to(Vector3(9, 0, 0))
	await wait(0.5)
	for stop in [[get_tree(), "paused", true, false], [Engine, "time_scale", 0.0, 1.0]]:
		stop[0].set(stop[1], stop[2])
		await wait(0.05)
		var before = agent.get_body().position
		await wait(0.3)
		check(agent.get_body().position == before, "nothing moves with " + stop[1])
		stop[0].set(stop[1], stop[3])
	await until(func(): return agent.get_body().position.x > 8, 3, "it goes on")
