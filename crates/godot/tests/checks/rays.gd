extends "suite.gd"
## Rays from Godot's physics, which has bodies that the baked level lacks.


func add_screen():
	var screen = add(RigidBody3D.new(), {freeze = true, position = Vector3(0, 2, -3)})
	add(CollisionShape3D.new(), {shape = make(BoxShape3D.new(), {size = Vector3(4, 4, 1)})}, screen)
	return screen


func test_a_moving_body_blocks_sight():
	add_floor()
	var screen = add_screen()
	add_world({physics_rays = true})
	# Enough of them that a step would be shared among threads.
	for index in 200:
		add_agent("Watcher", Vector3(index % 15 * 1.2 - 8.4, 0, 2 + index / 15 * 0.5))
	var watcher = add_character("Watcher", Vector3.ZERO)
	add_character("Player", Vector3(0, 0, -6))
	var sightings = record(watcher.sensed)
	var losses = record(watcher.lost)
	await wait(0.4)
	check(sightings.is_empty(), "the screen hides the player")
	screen.position.x = 8
	await until(func(): return sightings.size() == 1, 1, "the agents' own colliders do not")
	screen.position.x = 0
	await until(func(): return losses.size() == 1, 1, "the screen is back")
	world.physics_rays = false
	await until(func(): return sightings.size() == 2, 1, "the baked level has no screen")


func test_a_moving_body_stops_a_projectile():
	add_floor()
	var screen = add_screen()
	add_world({physics_rays = true})
	var caster = add_character("Caster", Vector3.ZERO)
	var player = add_character("Player", Vector3(0, 0, -6))
	var impacts = record(caster.impacted)
	await caster.spawned
	caster.activate_on("Throw", player)
	await until(func(): return world.get_projectiles().size() == 1, 0.2, "it flies")
	await wait(0.6)
	check(impacts.size() == 1 and absf(impacts[0][1].z + 2.4) < 0.05, "it stops: %s" % [impacts])
	screen.position.x = 8
	await wait(0.1)
	caster.activate_on("Throw", player)
	await until(func(): return player.get_health() == 90, 1, "the next one hits")
