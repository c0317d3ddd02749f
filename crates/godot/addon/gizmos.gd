@tool
extends EditorNode3DGizmoPlugin
## Outlines obstacles, doors and links in the editor.

const MATERIAL: String = "outline"
const COLOR: Color = Color(1.0, 0.6, 0.2)
const SIDES: int = 24


func _init() -> void:
	create_material(MATERIAL, COLOR)
	EditorInterface.get_inspector().property_edited.connect(_on_property_edited)


func _get_gizmo_name() -> String:
	return "Skirmish"


func _has_gizmo(node: Node3D) -> bool:
	return node is SkirmishObstacle or node is SkirmishDoor or node is SkirmishLink


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	var lines: PackedVector3Array = _outline(gizmo.get_node_3d())
	gizmo.clear()
	gizmo.add_lines(lines, get_material(MATERIAL, gizmo))
	gizmo.add_collision_segments(lines)


func _outline(node: Node3D) -> PackedVector3Array:
	if node is SkirmishLink:
		var link: SkirmishLink = node
		return [link.start_position, link.end_position]
	if node is SkirmishDoor:
		return _prism((node as SkirmishDoor).size * Vector3(sqrt(2.0), 1.0, sqrt(2.0)), 4)
	var obstacle: SkirmishObstacle = node
	if obstacle.cylinder:
		var width: float = maxf(obstacle.size.x, obstacle.size.z)
		return _prism(Vector3(width, obstacle.size.y, width), SIDES)
	return _prism(obstacle.size * Vector3(sqrt(2.0), 1.0, sqrt(2.0)), 4)


## The edges of an upright prism whose corners lie on an ellipse of this size.
func _prism(size: Vector3, sides: int) -> PackedVector3Array:
	var lines: PackedVector3Array = []
	var down: Vector3 = Vector3.DOWN * size.y
	for side: int in sides:
		var from: Vector3 = Vector3(1, 1, 0).rotated(Vector3.UP, TAU * (side - 0.5) / sides)
		var to: Vector3 = from.rotated(Vector3.UP, TAU / sides) * size / 2.0
		from *= size / 2.0
		lines.append_array([from, to, from + down, to + down, from, from + down])
	return lines


func _on_property_edited(_property: String) -> void:
	var node: Node3D = EditorInterface.get_inspector().get_edited_object() as Node3D
	if node != null:
		node.update_gizmos()
