extends Node3D
## What the suites share: checks, waiting, and small scenes. Each test gets a new one as its root.

var checks = 0
var logged = []
var world: SkirmishWorld


func check(is_true, what):
	checks += 1
	if not is_true:
		push_error("expected: ", what)


## Checks that the log has exactly one message with this text, and forgets it.
func expect_logged(text):
	var found = logged.filter(func(message): return text in message)
	if found.size() == 1:
		logged.erase(found[0])
	check(found.size() == 1, "one message with '%s', not %d" % [text, found.size()])


func wait(seconds):
	for tick in ceili(seconds * Engine.physics_ticks_per_second):
		await get_tree().physics_frame


## Checks that `condition` comes true within some seconds of the game's time.
func until(condition, seconds, what):
	for tick in ceili(seconds * Engine.physics_ticks_per_second):
		if condition.call():
			break
		await get_tree().physics_frame
	check(condition.call(), what)


## A list that gets the arguments of each emission.
func record(source: Signal):
	var emissions = []
	source.connect(func(...arguments): emissions.append(arguments))
	return emissions


func add(node, properties = {}, parent = self):
	for property in properties:
		node.set(property, properties[property])
	if parent:
		parent.add_child(node)
	return node


func make(object, properties):
	return add(object, properties, null)


func add_world(properties = {}):
	var path = get_script().resource_path.get_base_dir().path_join("cast.ron")
	world = add(SkirmishWorld.new(), properties.merged({definitions = path}))


func add_solid(shape, place, parent = self):
	var body = add(StaticBody3D.new(), {position = place}, parent)
	add(CollisionShape3D.new(), {shape = shape}, body)
	return body


func add_box(size, place, parent = self):
	return add_solid(make(BoxShape3D.new(), {size = size}), place, parent)


func add_floor():
	return add_box(Vector3(20, 1, 20), Vector3(0, -0.5, 0))


func add_agent(archetype, place, properties = {}):
	var body = add(Node3D.new(), {position = place})
	return add(SkirmishAgent.new(), properties.merged({archetype = archetype}), body)


## With Godot's default capsule, whose middle is the body's origin.
func add_character(archetype, feet, properties = {}):
	var body = add(CharacterBody3D.new(), {position = feet + Vector3.UP})
	add(CollisionShape3D.new(), {shape = CapsuleShape3D.new()}, body)
	return add(SkirmishAgent.new(), properties.merged({archetype = archetype}), body)


func has_ground(point):
	return world.find_ground(point, 0.15) != null


## Orders a move, and checks how it ends.
func walk(agent, goal, outcome = "Arrived", seconds = 12):
	var ends = record(agent.move_ended)
	agent.move_to(goal)
	await until(func(): return not ends.is_empty(), seconds, "the move to %s ends" % goal)
	var place = agent.get_body().global_position
	check(ends == [[outcome]], "%s, not %s at %s" % [outcome, ends, place])


func walker_scene():
	var body = Node3D.new()
	add(SkirmishAgent.new(), {}, body).owner = body
	var scene = PackedScene.new()
	scene.pack(body)
	body.free()
	return scene
