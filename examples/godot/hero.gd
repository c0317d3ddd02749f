extends Fighter
## The player. Skirmish only reads where it is, and carries out its abilities.

const SPEED: float = 4.5
const TURN_SPEED: float = 14.0
## The hero faces and lunges at the nearest guardian within this many metres.
const LOCK_ON: float = 4.0
const ABILITIES: Dictionary[StringName, String] = {
	&"attack": "Sword", &"block": "Block", &"sidestep": "Sidestep"
}


func _physics_process(delta: float) -> void:
	var way: Vector3 = Vector3.ZERO
	if agent.is_driven():
		way = agent.get_wanted_velocity()
		global_rotation.y = agent.get_wanted_yaw()
	elif agent.is_alive() and agent.get_montage().is_empty():
		var input: Vector2 = Input.get_vector(&"left", &"right", &"forward", &"back")
		way = Vector3(input.x, 0.0, input.y) * SPEED
		var foe: Fighter = _nearest_foe()
		_turn(foe.global_position - global_position if foe else way, delta)
		_use_abilities(foe)
	velocity = Vector3(way.x, velocity.y, way.z) + get_gravity() * delta
	move_and_slide()


func _turn(facing: Vector3, delta: float) -> void:
	if not facing.is_zero_approx():
		rotation.y = rotate_toward(rotation.y, atan2(-facing.x, -facing.z), TURN_SPEED * delta)


func _use_abilities(foe: Fighter) -> void:
	for action: StringName in ABILITIES:
		if Input.is_action_just_pressed(action) and agent.activate(ABILITIES[action]) and foe:
			agent.set_warp_target("Target", foe.global_position)


func _nearest_foe() -> Fighter:
	var nearest: Fighter = null
	var least: float = LOCK_ON
	for foe: Fighter in get_tree().get_nodes_in_group(&"guardians"):
		var distance: float = global_position.distance_to(foe.global_position)
		if foe.agent.is_alive() and distance < least:
			nearest = foe
			least = distance
	return nearest
