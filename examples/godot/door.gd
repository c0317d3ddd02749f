extends SkirmishDoor
## Sinks the gate, and its collision with it, while the door is open.

@onready var _gate: Node3D = $Gate


func _ready() -> void:
	opened.connect(_move_gate.bind(-size.y - 0.05))
	shut.connect(_move_gate.bind(0.0))


func _move_gate(height: float) -> void:
	var tween: Tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(_gate, "position:y", height, 0.25)
