class_name Fighter
extends CharacterBody3D
## What the hero and the guardians share: a health label, a sword and a fall.

@export var color: Color = Color.WHITE

var _material: StandardMaterial3D = StandardMaterial3D.new()

@onready var agent: SkirmishAgent = $Agent
@onready var model: Node3D = $Model
@onready var _sword: Node3D = $Model/Sword
@onready var _label: Label3D = $Label


func _ready() -> void:
	($Model/Body as MeshInstance3D).material_override = _material
	agent.died.connect(_on_died)


func _process(_delta: float) -> void:
	var wind_up: float = agent.get_wind_up()
	_material.albedo_color = color.lerp(Color.YELLOW, wind_up)
	_sword.rotation.x = PI / 2.0 if agent.get_montage() == "Block" else wind_up * 1.5
	_label.text = "%d" % ceili(agent.get_health()) if agent.is_alive() else ""


func _on_died(_killer: SkirmishAgent) -> void:
	collision_layer = 0
	create_tween().tween_property(model, "rotation:x", PI / 2.0, 0.4)
