//! What counts as cover.

use glam::{Vec3, vec3};

use super::body::Body;
use super::region::Region;
use crate::error::{Error, check_range};

/// Whom cover is found for, and how densely.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct CoverSettings {
    /// The body to hide.
    pub body: Body,
    /// The most metres between places along a wall: 0.1 to 1,000. Default 2.
    pub spacing: f32,
    /// The most metres from the body's center to its wall: 0.01 to 10,000. By default two and a
    /// half radii, which allows for a navmesh that keeps further from walls than it must.
    pub reach: Option<f32>,
}

impl Default for CoverSettings {
    fn default() -> Self {
        Self::for_body(Body::default())
    }
}

impl CoverSettings {
    /// The default settings for a body.
    pub fn for_body(body: Body) -> Self {
        Self {
            body,
            spacing: 2.0,
            reach: None,
        }
    }

    /// Sets `spacing`.
    #[must_use]
    pub fn spacing(self, spacing: f32) -> Self {
        Self { spacing, ..self }
    }

    /// Sets `reach`.
    #[must_use]
    pub fn reach(self, reach: f32) -> Self {
        Self {
            reach: Some(reach),
            ..self
        }
    }

    /// The region whose cover may change when geometry in a box comes or goes, given by two
    /// opposite corners.
    pub fn region_affected_by(&self, corner: Vec3, opposite: Vec3) -> Region {
        let margin = vec3(1.0, 0.0, 1.0) * (self.firing_room() + 3.0 * self.body.radius);
        Region::covering(corner.min(opposite) - margin, corner.max(opposite) + margin)
    }

    pub(super) fn wall_reach(&self) -> f32 {
        self.reach.unwrap_or(2.5 * self.body.radius)
    }

    /// How far ahead a peek must be clear: past the wall, and as far again.
    pub(super) fn firing_room(&self) -> f32 {
        2.0 * self.wall_reach()
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        self.body.validate()?;
        check_range("spacing", self.spacing, 0.1, 1000.0)?;
        check_range("reach", self.wall_reach(), 0.01, 10_000.0)
    }
}
