//! Bevy and Skirmish use different releases of glam, whose types do not mix.
//!
//! Everything that reaches the simulation is computed with Skirmish's glam, in its scalar types and
//! with its portable trigonometry, so that every platform gets the same bits.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use skirmish::glam::{self, Affine3};
use skirmish::motion_warp::look_at_yaw;

use crate::messages::Cause;

/// Converts a Skirmish vector to a Bevy one. Axes and units are the same.
pub trait ToBevy {
    /// The same vector.
    fn to_bevy(self) -> Vec3;
}

impl ToBevy for glam::Vec3 {
    fn to_bevy(self) -> Vec3 {
        self.to_array().into()
    }
}

/// Converts a Bevy vector to a Skirmish one.
pub trait ToSkirmish {
    /// The same vector.
    fn to_skirmish(self) -> glam::Vec3;
}

impl ToSkirmish for Vec3 {
    fn to_skirmish(self) -> glam::Vec3 {
        self.to_array().into()
    }
}

/// The yaw of the -Z axis, or 0 if it points straight up or down.
pub(crate) fn yaw_of(placement: Affine3) -> f32 {
    let forward = -placement.matrix3.z_axis.normalize_or_zero();
    look_at_yaw(glam::Vec3::ZERO, forward).unwrap_or(0.0)
}

pub(crate) fn rotation_of(yaw: f32) -> Quat {
    Quat::from_array(glam::Quat::from_rotation_y(yaw).to_array())
}

pub(crate) fn affine_of(transform: &Transform) -> Affine3 {
    Affine3::from_scale_rotation_translation(
        transform.scale.to_skirmish(),
        glam::Quat::from_array(transform.rotation.to_array()),
        transform.translation.to_skirmish(),
    )
}

pub(crate) fn finite(placement: Affine3) -> Result<Affine3, Cause> {
    if !placement.is_finite() {
        return Err("its transform is not finite".into());
    }
    Ok(placement)
}

type Node = (&'static Transform, Option<&'static ChildOf>);

/// Computes entities' current world transforms. `GlobalTransform` would be a frame late, and
/// interpolated.
#[derive(SystemParam)]
pub(crate) struct WorldTransforms<'w, 's> {
    /// An entity stays enabled when its parent is disabled.
    nodes: Query<'w, 's, Node, Allow<Disabled>>,
}

impl WorldTransforms<'_, '_> {
    /// An entity's world transform.
    pub fn of(&self, entity: Entity) -> Result<Affine3, Cause> {
        let node = |entity| {
            let lack = |_| format!("entity {entity} has no `Transform`");
            self.nodes.get(entity).map_err(lack)
        };
        let (own, mut parent) = node(entity)?;
        let mut placement = affine_of(own);
        while let Some(link) = parent {
            let (above, next) = node(link.parent())?;
            (placement, parent) = (affine_of(above) * placement, next);
        }
        finite(placement)
    }

    /// The world transform of its parent, if it has one.
    pub fn of_parent(&self, entity: Entity) -> Option<Affine3> {
        self.of(self.nodes.get(entity).ok()?.1?.parent()).ok()
    }
}
