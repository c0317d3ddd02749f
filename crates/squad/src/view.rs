//! What a member can see.

use glam::Vec3;

use crate::error::{Error, check_range};
use crate::member::Member;
use crate::plane::direction;
use crate::setters::setters;
use crate::world::LineOfSight;

/// A vision cone. Give it the figures of the senses that would notice the target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct View {
    /// In metres: 0.01 to 10,000. Default 15.
    pub range: f32,
    /// To each side of the facing, seen from above: 0 to 180. Default 60.
    pub half_angle_degrees: f32,
    /// The height of the eyes, in metres: 0 to 1,000. Default 1.6.
    pub eye_height: f32,
    /// The height of the point that must be seen, in metres: 0 to 1,000. Default 0.6, the chest of
    /// someone who crouches.
    pub target_height: f32,
}

impl Default for View {
    fn default() -> Self {
        Self {
            range: 15.0,
            half_angle_degrees: 60.0,
            eye_height: 1.6,
            target_height: 0.6,
        }
    }
}

impl View {
    setters! { range: f32, half_angle_degrees: f32, eye_height: f32, target_height: f32 }

    /// Whether `viewer` would see someone whose feet are at `feet`.
    pub fn sees<Id>(
        &self,
        viewer: &Member<Id>,
        feet: Vec3,
        sight: &(impl LineOfSight + ?Sized),
    ) -> bool {
        self.is_in_cone(viewer, feet) && self.is_unblocked(viewer, feet, sight)
    }

    pub(crate) fn is_in_cone<Id>(&self, viewer: &Member<Id>, feet: Vec3) -> bool {
        let offset = feet - viewer.position;
        let is_ahead = |way: Vec3| {
            way.dot(viewer.facing).max(-1.0) >= libm::cosf(self.half_angle_degrees.to_radians())
        };
        offset.length_squared() <= self.range * self.range && direction(offset).is_none_or(is_ahead)
    }

    pub(crate) fn is_unblocked<Id>(
        &self,
        viewer: &Member<Id>,
        feet: Vec3,
        sight: &(impl LineOfSight + ?Sized),
    ) -> bool {
        sight.is_clear(
            viewer.position + Vec3::Y * self.eye_height,
            feet + Vec3::Y * self.target_height,
        )
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_range("view.range", self.range, 0.01, 10_000.0)?;
        check_range(
            "view.half_angle_degrees",
            self.half_angle_degrees,
            0.0,
            180.0,
        )?;
        check_range("view.eye_height", self.eye_height, 0.0, 1000.0)?;
        check_range("view.target_height", self.target_height, 0.0, 1000.0)
    }
}
