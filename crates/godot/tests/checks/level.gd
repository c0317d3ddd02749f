extends "suite.gd"
## What the navmesh is baked from.

const BLOCK = Vector3(3, 3, 3)


func check_block(foot, what):
	check(not has_ground(foot), "no ground in " + what)
	check(has_ground(foot + Vector3(0, 3, 0)), "ground on top of " + what)


func test_each_collision_shape_is_a_solid():
	add_floor()
	var box = make(BoxMesh.new(), {size = BLOCK})
	var shapes = [
		make(BoxShape3D.new(), {size = BLOCK}),
		make(CylinderShape3D.new(), {radius = 2, height = 3}),
		box.create_convex_shape(),
		box.create_trimesh_shape(),
	]
	for index in shapes.size():
		add_solid(shapes[index], Vector3(index * 5 - 7.5, 1.5, -6))
	add_solid(make(SphereShape3D.new(), {radius = 3.5}), Vector3(-7, -0.5, 5))
	add_solid(make(CapsuleShape3D.new(), {radius = 3.5, height = 8}), Vector3(0, 0, 5))
	var square = [Vector2(-1.5, 0), Vector2(1.5, 0), Vector2(1.5, 3), Vector2(-1.5, 3)]
	var body = add(StaticBody3D.new(), {position = Vector3(6, 0, 5)})
	add(CollisionPolygon3D.new(), {polygon = PackedVector2Array(square), depth = 3}, body)
	add_world()
	await wait(0.05)
	for index in shapes.size():
		check_block(Vector3(index * 5 - 7.5, 0, -6), shapes[index].get_class())
	check_block(Vector3(6, 0, 5), "a polygon")
	check(not has_ground(Vector3(-7, 0, 5)) and not has_ground(Vector3(0, 0, 5)), "round solids")
	for top in [Vector3(-7, 3, 5), Vector3(0, 4, 5)]:
		check(world.find_ground(top, 0.3) != null, "ground on top of a round solid")
	check(has_ground(Vector3.ZERO), "ground between them")


func test_a_height_map_and_a_boundary_are_ground():
	var map = make(HeightMapShape3D.new(), {map_width = 9, map_depth = 5})
	map.map_data = PackedFloat32Array(range(45).map(func(index): return index % 9 * 0.25))
	add_solid(map, Vector3(0, 5, 0))
	add_solid(WorldBoundaryShape3D.new(), Vector3.ZERO)
	add_world()
	await wait(0.05)
	check(has_ground(Vector3(2, 6.5, 0)) and has_ground(Vector3(-2, 5.5, 0)), "a slope along X")
	check(has_ground(Vector3(90, 0, -90)), "the boundary is a floor")


func test_a_grid_map_gives_its_shapes_or_its_meshes():
	var library = MeshLibrary.new()
	library.create_item(4)
	var up = Transform3D.IDENTITY.translated(Vector3.UP)
	library.set_item_shapes(4, [make(BoxShape3D.new(), {size = Vector3(2, 2, 2)}), up])
	library.set_item_mesh(4, make(BoxMesh.new(), {size = Vector3(2, 2, 2)}))
	var map = add(GridMap.new(), {mesh_library = library, rotation = Vector3(0, 0.5, 0)})
	for cell in 16:
		map.set_cell_item(Vector3i(cell % 4, -1, cell >> 2), 4)
	for way in [[1, 1], [2, 0]]:
		add_world({bake_from = way[0]})
		await wait(0.05)
		await walk(
			add_agent("Walker", map.to_global(Vector3(1, way[1], 1))),
			map.to_global(Vector3(7, way[1], 7))
		)
		check(not has_ground(map.to_global(Vector3(4, 1 - way[1], 4))), "only one of the two")
		world.free()
		get_child(-1).free()


func test_meshes_count_only_where_there_is_no_collision():
	add(MeshInstance3D.new(), {mesh = make(PlaneMesh.new(), {size = Vector2(20, 20)})})
	var block = {mesh = make(BoxMesh.new(), {size = BLOCK}), position = Vector3(5, 1.5, 0)}
	add(MeshInstance3D.new(), block.merged({scale = Vector3(-1, 1, 1)}))
	add(CSGBox3D.new(), {size = BLOCK, position = Vector3(-5, 1.5, 0)})
	add(MeshInstance3D.new(), block.merged({position = Vector3(0, 1.5, 5), visible = false}, true))
	var agent = add_agent("Walker", Vector3(0, 0, -5))
	add(MeshInstance3D.new(), {mesh = block.mesh}, agent.get_body())
	add_world()
	await wait(0.05)
	check_block(Vector3(5, 0, 0), "a mirrored mesh")
	check_block(Vector3(-5, 0, 0), "CSG")
	check(has_ground(Vector3(0, 0, 5)) and has_ground(Vector3(0, 0, -5)), "not hidden, nor agents")
	world.free()
	add_floor()
	add_world()
	await wait(0.05)
	check(has_ground(Vector3(5, 0, 0)), "with collision, meshes are only for show")


func test_groups_layers_and_areas():
	add_floor()
	add_box(BLOCK, Vector3(-6, 1.5, -6)).add_to_group("skirmish_ignore")
	add_box(BLOCK, Vector3(0, 1.5, -6)).collision_layer = 2
	add_box(BLOCK, Vector3(6, 1.5, -6)).add_to_group("skirmish_unwalkable")
	add_box(Vector3(20, 0.4, 3), Vector3(0, 0, 3)).set_meta("skirmish_area", "Lava")
	add_box(BLOCK, Vector3(-6, 1.5, 0), add(SubViewport.new(), {own_world_3d = true}))
	add_world({collision_mask = 1})
	await wait(0.05)
	check(has_ground(Vector3(-6, 0, -6)) and has_ground(Vector3(0, 0, -6)), "two are left out")
	check(has_ground(Vector3(-6, 0, 0)), "and so is another World3D")
	check(not has_ground(Vector3(6, 0, -6)) and not has_ground(Vector3(6, 3, -6)), "unwalkable")
	await walk(add_agent("Walker", Vector3(3, 0, 0)), Vector3(3, 0, 8))
	await walk(add_agent("Careful", Vector3.ZERO), Vector3(0, 0, 8), "Partial")


func test_the_level_follows_the_scene():
	add_world()
	var agent = add_agent("Walker", Vector3(0, 0, 8))
	await wait(0.2)
	expect_logged("agents wait for a level")
	add_floor()
	var block = add(
		CSGBox3D.new(), {size = BLOCK, position = Vector3(0, 1.5, 0), use_collision = true}
	)
	await until(agent.is_spawned, 0.1, "the agent spawns once there is a level")
	check_block(Vector3.ZERO, "a new block")
	block.position.x = 5
	await wait(0.3)
	check(has_ground(Vector3.ZERO) and not has_ground(Vector3(5, 0, 0)), "the block has moved")
	block.size.z = 12
	world.refresh_level(block)
	await wait(0.3)
	check_block(Vector3(5, 0, 4), "the longer block")
	block.queue_free()
	await wait(0.3)
	check(has_ground(Vector3(5, 0, 0)), "the block has gone")
