//! Bevy and Skirmish use different releases of glam, whose types do not mix.

use bevy_ecs::entity::Entity;
use bevy_math::{Affine3A, Vec3};
use bevy_transform::helper::TransformHelper;
use skirmish::glam;
use skirmish::motion_warp::look_at_yaw;

use crate::messages::Refusal;

/// Turns a vector of Skirmish's into one of Bevy's. The two share their axes and units.
pub trait ToBevy {
    /// The same vector.
    fn to_bevy(self) -> Vec3;
}

impl ToBevy for glam::Vec3 {
    fn to_bevy(self) -> Vec3 {
        self.to_array().into()
    }
}

/// Turns a vector of Bevy's into one of Skirmish's.
pub trait ToSkirmish {
    /// The same vector.
    fn to_skirmish(self) -> glam::Vec3;
}

impl ToSkirmish for Vec3 {
    fn to_skirmish(self) -> glam::Vec3 {
        self.to_array().into()
    }
}

/// Where -Z points, seen from above, or 0 if it points straight up or down.
pub(crate) fn yaw_of(placement: Affine3A) -> f32 {
    let forward = placement.transform_vector3(Vec3::NEG_Z).normalize_or_zero();
    look_at_yaw(glam::Vec3::ZERO, forward.to_skirmish()).unwrap_or(0.0)
}

/// From an entity's own space to the world. Its `GlobalTransform` would be a frame late.
pub(crate) fn placement_of(
    transforms: &TransformHelper,
    entity: Entity,
) -> Result<Affine3A, Refusal> {
    let placement = transforms.compute_global_transform(entity)?.affine();
    if !placement.is_finite() {
        return Err("its transform is not finite".into());
    }
    Ok(placement)
}
