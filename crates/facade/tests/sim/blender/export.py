"""Builds the level and the rig in this folder, and exports them with Blender's default settings.

Run it as `blender --background --factory-startup --python export.py`. The files here are from
Blender 3.4. Coordinates below are Blender's: Z is up, and a character faces -Y.
"""

from math import radians
from pathlib import Path

import bpy
from mathutils import Matrix

FOLDER = Path(__file__).resolve().parent
Triple = tuple[float, float, float]


def add(
    kind: str, name: str, location: Triple, scale: Triple, rotation: Triple = (0, 0, 0)
) -> bpy.types.Object:
    """Adds a plane or a cube, 1 m across before it is scaled, with a new material's defaults."""
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(size=1, location=location, rotation=rotation)
    added = bpy.context.object
    added.name, added.scale = name, scale
    added.data.materials.append(bpy.data.materials.get("Stone") or bpy.data.materials.new("Stone"))
    return added


def level() -> None:
    """Two yards joined by a bridge. The east yard has a ramp up to a platform."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add("plane", "West", (-8, 0, 0), (12, 16, 1))
    add("plane", "Bridge", (0, 0, 0), (4, 4, 1)).data.flip_normals()
    add("plane", "East", (8, 0, 0), (-12, 16, 1))
    add("plane", "Ramp", (7, 5, 0.5), (17**0.5, 3, 1), (0, -radians(14.036), 0))
    add("cube", "Platform", (11, 5, 0.5), (4, 4, 1)).data.flip_normals()
    add("cube", "Keep", (-10, -5, 1.5), (4, -4, 3), (0, 0, radians(20)))
    pillar = add("cube", "Pillar", (-5, 3, 1.5), (1, 1, 3))
    for location in [(-9, 3, 1.5), (6, -4, 1.5)]:
        copy = pillar.copy()
        copy.location = location
        bpy.context.collection.objects.link(copy)
    # A collection that is in the scene only through an instance of it.
    crates = bpy.data.collections.new("Crates")
    crate = add("cube", "Crate", (0, 0, 0.5), (1, 1, 1))
    bpy.context.collection.objects.unlink(crate)
    crates.objects.link(crate)
    bpy.ops.object.collection_instance_add(collection="Crates", location=(11, -4, 0))
    bpy.context.object.scale = (2, 2, 1.5)
    bpy.ops.export_scene.gltf(filepath=str(FOLDER / "level.glb"))
    bpy.ops.wm.obj_export(filepath=str(FOLDER / "level.obj"))
    (FOLDER / "level.mtl").unlink()


# Each bone's parent, head and tail. The right arm points straight out, along -X.
BONES: dict[str, tuple[str | None, Triple, Triple]] = {
    "Root": (None, (0, 0, 0), (0, 0.3, 0)),
    "Hips": ("Root", (0, 0, 0.95), (0, 0, 1.1)),
    "Leg.L": ("Hips", (0.1, 0, 0.95), (0.1, 0, 0)),
    "Leg.R": ("Hips", (-0.1, 0, 0.95), (-0.1, 0, 0)),
    "Chest": ("Hips", (0, 0, 1.1), (0, 0, 1.5)),
    "Arm.R": ("Chest", (-0.2, 0, 1.4), (-0.8, 0, 1.4)),
    "Sword": ("Arm.R", (-0.8, 0, 1.4), (-1.8, 0, 1.4)),
}

# By frame: metres that the root has gone forward, then degrees that the hips and the arm have
# turned to the left.
CLIPS: dict[str, dict[int, Triple]] = {
    "Swing": {1: (0, 0, 0), 6: (0, -15, -20), 14: (0, 25, 120), 24: (0, 0, 0)},
    "Lunge": {1: (0, 0, 0), 12: (2, 0, 90), 24: (2, 0, 90)},
}


def skeleton() -> bpy.types.Object:
    """An armature with a box skinned to each bone but the root."""
    bpy.ops.object.armature_add(enter_editmode=True)
    armature = bpy.context.object
    bones = armature.data.edit_bones
    bones.remove(bones[0])
    for name, (parent, head, tail) in BONES.items():
        bone = bones.new(name)
        bone.head, bone.tail, bone.parent = head, tail, bones.get(parent or "")
    bpy.ops.object.mode_set(mode="OBJECT")
    boxes = []
    for name, (_, head, tail) in list(BONES.items())[1:]:
        middle = tuple((a + b) / 2 for a, b in zip(head, tail))
        box = add("cube", name, middle, tuple(max(abs(a - b), 0.1) for a, b in zip(head, tail)))
        box.vertex_groups.new(name=name).add(range(8), 1, "REPLACE")
        boxes.append(box)
    for box in boxes:
        box.select_set(True)
    bpy.ops.object.join()
    bpy.context.object.name = "Body"
    armature.select_set(True)
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.parent_set(type="ARMATURE")
    return armature


def knight() -> None:
    """A figure with a swing that plays in place and a lunge that moves its root."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    armature = skeleton()
    animation, bones = armature.animation_data_create(), armature.pose.bones
    for name, frames in CLIPS.items():
        animation.action = bpy.data.actions.new(name)
        for frame, (forward, hips, arm) in frames.items():
            bones["Root"].location = (0, -forward, 0)
            bones["Root"].keyframe_insert("location", frame=frame)
            for bone, degrees in [(bones["Hips"], hips), (bones["Arm.R"], arm)]:
                rest = bone.bone.matrix_local.to_3x3()
                turn = rest.inverted() @ Matrix.Rotation(radians(degrees), 3, "Z") @ rest
                bone.rotation_quaternion = turn.to_quaternion()
                bone.keyframe_insert("rotation_quaternion", frame=frame)
        # What the action editor's Push Down does.
        animation.nla_tracks.new().strips.new(name, 1, animation.action)
        animation.action = None
    bpy.ops.export_scene.gltf(filepath=str(FOLDER / "knight.glb"))


level()
knight()
