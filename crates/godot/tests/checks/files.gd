extends "suite.gd"
## Loading and reloading. These write to the project, which is a copy.

const MAIN = "res://edited/main.ron"
const PART = "res://edited/parts/walker.ron"


func _ready():
	DirAccess.make_dir_recursive_absolute(PART.get_base_dir())
	write(MAIN, '(include: ["parts/walker.ron"])')
	add_floor()


func _exit_tree():
	DirAccess.remove_absolute(MAIN)
	DirAccess.remove_absolute(PART)


func write(path, text):
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func write_walker(fields):
	write(PART, '(archetypes: {"Walker": (%s)})' % fields)


func test_an_edited_file_is_taken_up():
	write_walker("speed: 1")
	add_world({definitions = MAIN})
	var reloads = record(world.reloaded)
	var agent = add_agent("Walker", Vector3(-9, 0, 0))
	var has_speed = func(speed): return absf(agent.get_velocity().x - speed) < 0.01
	agent.move_to(Vector3(9, 0, 0))
	await until(has_speed.bind(1), 1, "it walks at 1 m/s")
	write_walker("speed: 2")
	await until(has_speed.bind(2), 2, "it walks on at 2 m/s")
	write_walker("sped: 3")
	await wait(1.5)
	expect_logged("walker.ron:1:")
	check(has_speed.call(2) and reloads.size() == 1, "a mistake leaves the old files in use")


func test_a_new_size_bakes_the_level_again():
	write_walker("radius: 0.3")
	add(SkirmishObstacle.new(), {position = Vector3(0, 0.5, 5)})
	add_world({definitions = MAIN})
	var agent = add_agent("Walker", Vector3.ZERO)
	await wait(0.1)
	check(has_ground(Vector3(9.3, 0, 0)), "a slim walker gets near the edge")
	write_walker("radius: 1.5")
	await wait(1)
	check(not has_ground(Vector3(9.3, 0, 0)), "a wide one does not")
	check(not has_ground(Vector3(0, 0, 5)), "the obstacle stays")
	await walk(agent, Vector3(5, 0, 0))


func test_the_world_starts_once_a_missing_file_is_there():
	add_world({definitions = MAIN})
	var agent = add_agent("Walker", Vector3.ZERO)
	await wait(1)
	expect_logged("walker.ron")
	check(not world.is_running(), "it has not started")
	write(PART, '\ufeff(\r\narchetypes: {"Walker": ()}\r\n)\r\n')
	await until(agent.is_spawned, 1, "it starts, on a file as Windows saves it")
