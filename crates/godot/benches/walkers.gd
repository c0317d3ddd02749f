extends SceneTree
## Times 1,000 walkers in Skirmish and in Godot's own navigation, in alternation.
##
## Each side moves plain Node3Ds between the same points of the same level, at 60 ticks a second.
## Godot's side is one typed script for all its agents, which costs less than one script for each.

enum Way { SKIRMISH, SKIRMISH_ONE_THREAD, GODOT, GODOT_NO_AVOIDANCE }

const WALKERS: int = 1000
const ROUNDS: int = 3
const WARM_UP_TICKS: int = 60
const TICKS: int = 600
## The level is a square of this many cells a side, with a pillar at every inner corner.
const CELLS: int = 12
const CELL: float = 10.0
const RADIUS: float = 0.5
const SPEED: float = 3.5
## A walker takes its next goal within this many metres of the last.
const NEAR: float = 1.0
## Godot's default of 50 m would only slow its search for the ten nearest.
const NEIGHBOR_DISTANCE: float = 5.0

var _bodies: Array[Node3D] = []
var _randoms: Array[RandomNumberGenerator] = []
var _navigators: Array[NavigationAgent3D] = []
var _goals_reached: int = 0


func _initialize() -> void:
	await process_frame
	var results: Array[Array] = [[], [], [], []]
	for turn: int in ROUNDS * Way.size():
		var way: Way = (turn % Way.size()) as Way
		results[way].append(await _measure(way))
	print("Godot %s; the median of %d rounds" % [Engine.get_version_info().string, ROUNDS])
	print("way                   wall ms  CPU ms   m/s  goals  overlapping pairs")
	for way: int in Way.size():
		var row: Array = [Way.keys()[way]]
		for column: int in 5:
			var values: Array = results[way].map(func(it: Array) -> float: return it[column])
			values.sort()
			row.append(values[ROUNDS >> 1])
		print("%-21s %7.2f %7.2f %5.2f %6d %8.1f" % row)
	quit()


func _measure(way: Way) -> Array[float]:
	var scene: Node3D = _level()
	root.add_child(scene)
	await _populate(scene, way)
	for tick: int in WARM_UP_TICKS:
		await _tick()
	_goals_reached = 0
	var totals: Array[float] = [0.0, 0.0, 0.0, 0.0, 0.0]
	for second: int in TICKS / 60.0:
		var before: Array[Vector3] = []
		before.assign(_bodies.map(func(body: Node3D) -> Vector3: return body.position))
		totals[0] -= Time.get_ticks_usec() / 1000.0 / TICKS
		totals[1] -= _cpu_milliseconds() / TICKS
		for tick: int in 60:
			await _tick()
		totals[0] += Time.get_ticks_usec() / 1000.0 / TICKS
		totals[1] += _cpu_milliseconds() / TICKS
		for index: int in WALKERS:
			totals[2] += _bodies[index].position.distance_to(before[index]) * 60 / TICKS / WALKERS
		totals[4] += _overlaps() * 60.0 / TICKS
	totals[3] = _goals_reached
	scene.free()
	_bodies.clear()
	_randoms.clear()
	_navigators.clear()
	return totals


func _level() -> Node3D:
	var level: StaticBody3D = StaticBody3D.new()
	_add_box(level, Vector3(CELLS * CELL, 1, CELLS * CELL), Vector3(CELLS, -0.1, CELLS) * CELL / 2)
	for x: int in range(1, CELLS):
		for z: int in range(1, CELLS):
			_add_box(level, Vector3(3, 2.5, 3), Vector3(x * CELL, 1.25, z * CELL))
	return level


func _add_box(level: Node3D, size: Vector3, place: Vector3) -> void:
	var box: BoxShape3D = BoxShape3D.new()
	box.size = size
	var collider: CollisionShape3D = CollisionShape3D.new()
	collider.shape = box
	collider.position = place
	level.add_child(collider)


func _populate(scene: Node3D, way: Way) -> void:
	var is_skirmish: bool = way in [Way.SKIRMISH, Way.SKIRMISH_ONE_THREAD]
	if is_skirmish:
		var world: SkirmishWorld = SkirmishWorld.new()
		world.definitions = "res://walkers.ron"
		world.use_threads = way == Way.SKIRMISH
		scene.add_child(world)
	else:
		await _add_region(scene)
	for index: int in WALKERS:
		var body: Node3D = Node3D.new()
		var random: RandomNumberGenerator = RandomNumberGenerator.new()
		random.seed = hash(index)
		body.position = _point(random)
		scene.add_child(body)
		_bodies.append(body)
		_randoms.append(random)
		if is_skirmish:
			_add_agent(index)
		else:
			_add_navigator(index, way == Way.GODOT)


func _add_region(scene: Node3D) -> void:
	var mesh: NavigationMesh = NavigationMesh.new()
	mesh.agent_radius = RADIUS
	mesh.agent_height = 2.0
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var geometry: NavigationMeshSourceGeometryData3D = NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, scene)
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	var region: NavigationRegion3D = NavigationRegion3D.new()
	region.navigation_mesh = mesh
	scene.add_child(region)
	# The map is built on another thread.
	var map: RID = region.get_navigation_map()
	while (
		NavigationServer3D.map_get_iteration_id(map) == 0
		or NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO) != region.get_rid()
	):
		OS.delay_msec(5)
		await physics_frame


## A point in the open part of a cell.
func _point(random: RandomNumberGenerator) -> Vector3:
	var x: float = random.randi_range(0, CELLS - 1) + random.randf_range(0.1, 0.9)
	var z: float = random.randi_range(0, CELLS - 1) + random.randf_range(0.25, 0.75)
	return Vector3(x, 0, z) * CELL


func _add_agent(index: int) -> void:
	var agent: SkirmishAgent = SkirmishAgent.new()
	agent.archetype = "Walker"
	agent.move_ended.connect(_on_move_ended.bind(agent, index))
	agent.move_to(_point(_randoms[index]), NEAR - RADIUS)
	_bodies[index].add_child(agent)


func _on_move_ended(outcome: String, agent: SkirmishAgent, index: int) -> void:
	_goals_reached += int(outcome == "Arrived")
	agent.move_to(_point(_randoms[index]), NEAR - RADIUS)


func _add_navigator(index: int, avoids: bool) -> void:
	var navigator: NavigationAgent3D = NavigationAgent3D.new()
	navigator.radius = RADIUS
	navigator.max_speed = SPEED
	navigator.neighbor_distance = NEIGHBOR_DISTANCE
	navigator.target_desired_distance = NEAR
	navigator.avoidance_enabled = avoids
	navigator.velocity_computed.connect(_move.bind(_bodies[index]))
	_bodies[index].add_child(navigator)
	navigator.target_position = _point(_randoms[index])
	_navigators.append(navigator)


func _move(velocity: Vector3, body: Node3D) -> void:
	body.position += velocity / 60.0


func _tick() -> void:
	await physics_frame
	for index: int in _navigators.size():
		var navigator: NavigationAgent3D = _navigators[index]
		if navigator.is_navigation_finished():
			_goals_reached += int(navigator.is_target_reached())
			navigator.target_position = _point(_randoms[index])
		var ahead: Vector3 = navigator.get_next_path_position() - _bodies[index].position
		var velocity: Vector3 = Vector3(ahead.x, 0, ahead.z).normalized() * SPEED
		if navigator.avoidance_enabled:
			navigator.velocity = velocity
		else:
			_move(velocity, _bodies[index])


## The pairs whose bodies overlap by more than a tenth of their width.
func _overlaps() -> int:
	var points: PackedVector3Array = _bodies.map(func(it: Node3D) -> Vector3: return it.position)
	points.sort()
	var pairs: int = 0
	for index: int in WALKERS:
		var other: int = index + 1
		while other < WALKERS and points[other].x - points[index].x < 2 * RADIUS:
			pairs += int(points[other].distance_to(points[index]) < 1.8 * RADIUS)
			other += 1
	return pairs


## The time of all the process's threads, where Linux tells it, and otherwise 0.
func _cpu_milliseconds() -> float:
	var status: FileAccess = FileAccess.open("/proc/self/stat", FileAccess.READ)
	if status == null:
		return 0.0
	var fields: PackedStringArray = status.get_line().get_slice(") ", 1).split(" ")
	return (fields[11].to_int() + fields[12].to_int()) * 10.0
