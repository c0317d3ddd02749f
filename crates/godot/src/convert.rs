//! Between Godot's maths and Skirmish's. Both are in metres, with Y up and forward along -Z.

use godot::prelude::*;
use skirmish::glam::{Affine3, Vec3};
use skirmish::motion_warp::{Pose, look_at_yaw};

pub fn to_vec3(vector: Vector3) -> Vec3 {
    vector.to_array().into()
}

pub fn to_vector(vector: Vec3) -> Vector3 {
    Vector3::from_array(vector.to_array())
}

pub fn to_affine(transform: Transform3D) -> Affine3 {
    let [x, y, z] = transform.basis.to_cols().map(to_vec3);
    Affine3::from_cols(x, y, z, to_vec3(transform.origin))
}

/// The origin, and the yaw of the -Z axis. That is 0 if the axis points straight up or down.
pub fn to_pose(transform: Transform3D) -> Pose {
    let forward = -to_vec3(transform.basis.col_c()).normalize_or_zero();
    let yaw = look_at_yaw(Vec3::ZERO, forward).unwrap_or(0.0);
    Pose::new(to_vec3(transform.origin), yaw)
}

/// The name of an enum's variant, as the manual spells it.
pub fn variant_name(value: impl std::fmt::Debug) -> GString {
    GString::from(&format!("{value:?}"))
}
