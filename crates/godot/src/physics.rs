//! Rays, sweeps and overlaps from Godot's physics.

use godot::prelude::*;
use skirmish::glam::Vec3;
use skirmish::{GameData, Geometry, Probe, Solid};

use crate::convert::{to_vec3, to_vector};
use crate::dynamic::{Dynamic, instantiate};

/// What a step borrows. Without a space, the baked triangles answer.
#[derive(Default)]
pub struct Physics(Option<Space>);

impl GameData for Physics {
    type Command = ();

    fn physics(&self) -> Option<&dyn Geometry> {
        Some(self.0.as_ref()?)
    }
}

/// The parameter objects, which are reused so that the excluded bodies are set only once.
pub struct Queries {
    ray: Gd<RefCounted>,
    shape: Gd<RefCounted>,
}

impl Queries {
    /// Skirmish has its own capsules for the actors, so all their `bodies` are excluded.
    pub fn excluding(bodies: &Array<Rid>) -> Self {
        let new = |class| instantiate(class, &[("exclude", bodies.to_variant())]);
        Self {
            ray: new("PhysicsRayQueryParameters3D"),
            shape: new("PhysicsShapeQueryParameters3D"),
        }
    }

    /// The physics of `node`'s world. It must be asked on the main thread, within this tick.
    pub fn physics(&mut self, node: &Gd<Node3D>, mask: u32) -> Physics {
        self.ray.set("collision_mask", &mask.to_variant());
        self.shape.set("collision_mask", &mask.to_variant());
        let world: Gd<Resource> = node.invoke("get_world_3d", &[]);
        let state: Gd<Object> = world.property("direct_space_state");
        Physics(Some(Space {
            state: state.instance_id(),
            ray: self.ray.instance_id(),
            shape: self.shape.instance_id(),
        }))
    }
}

/// Holds ids, since a `Gd` is not `Sync`.
struct Space {
    state: InstanceId,
    ray: InstanceId,
    shape: InstanceId,
}

impl Space {
    fn ask<T: FromGodot>(&self, method: &str, query: InstanceId, values: &[(&str, Variant)]) -> T {
        let mut query = Gd::<RefCounted>::from_instance_id(query);
        for (name, value) in values {
            query.set(*name, value);
        }
        Gd::<Object>::from_instance_id(self.state).invoke(method, vslice![query])
    }
}

fn shape_of(solid: Solid) -> Gd<Resource> {
    match solid {
        Solid::Sphere { radius } => {
            instantiate("SphereShape3D", &[("radius", radius.to_variant())])
        }
        Solid::Box { half_extents } => {
            let size = to_vector(half_extents * 2.0);
            instantiate("BoxShape3D", &[("size", size.to_variant())])
        }
        Solid::Capsule {
            radius,
            half_height,
        } => {
            let height = (half_height.max(radius) * 2.0).to_variant();
            let size = [("radius", radius.to_variant()), ("height", height)];
            instantiate("CapsuleShape3D", &size)
        }
    }
}

impl Geometry for Space {
    fn ray(&self, from: Vec3, to: Vec3, _: Probe<'_>) -> Option<f32> {
        let length = Some(from.distance(to)).filter(|length| *length > 0.0)?;
        let ends = [("from", from), ("to", to)];
        let ends = ends.map(|(name, point)| (name, to_vector(point).to_variant()));
        let hit: VarDictionary = self.ask("intersect_ray", self.ray, &ends);
        Some((to_vec3(hit.get("position")?.to()).distance(from) / length).min(1.0))
    }

    fn sweep(&self, solid: Solid, from: Vec3, to: Vec3, probe: Probe<'_>) -> Option<f32> {
        // Godot's cast ignores what the shape starts in. This also sets the shape and its place.
        if self.overlaps(solid, from, probe) {
            return Some(0.0);
        }
        let motion = [("motion", to_vector(to - from).to_variant())];
        let fractions: PackedFloat32Array = self.ask("cast_motion", self.shape, &motion);
        fractions.get(0).filter(|safe| *safe < 1.0)
    }

    fn overlaps(&self, solid: Solid, center: Vec3, _: Probe<'_>) -> bool {
        let place = Transform3D::IDENTITY.translated(to_vector(center));
        let values = [
            ("shape", shape_of(solid).to_variant()),
            ("transform", place.to_variant()),
            ("motion", Vector3::ZERO.to_variant()),
        ];
        let hits: Array<VarDictionary> = self.ask("intersect_shape", self.shape, &values);
        !hits.is_empty()
    }
}
