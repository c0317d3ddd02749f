extends Node3D
## The guardian fight: the camera, the alarm, and the keys that are not the hero's.

const CRATE: PackedScene = preload("res://crate.tscn")
const CAMERA_OFFSET: Vector3 = Vector3(0, 13, 12)
## Paths, claims and weapons.
const OVERLAYS: int = 4 | 32 | 128

@onready var _world: SkirmishWorld = $SkirmishWorld
@onready var _hero: Fighter = $Hero
@onready var _camera: Camera3D = $Camera


func _physics_process(_delta: float) -> void:
	_camera.position = _hero.position + CAMERA_OFFSET


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"crate"):
		var crate: Node3D = CRATE.instantiate()
		crate.transform = _hero.transform.translated_local(Vector3(0, 0.6, 1.5))
		add_child(crate)
	elif event.is_action_pressed(&"overlays"):
		_world.show_navmesh = not _world.show_navmesh
		_world.overlays = OVERLAYS if _world.show_navmesh else 0
	elif event.is_action_pressed(&"restart"):
		get_tree().reload_current_scene()


func _on_hero_hurt(_attacker: SkirmishAgent, _damage: float) -> void:
	_world.set_condition("AlarmRaised", true)
