//! The shape of a formation, and how it is kept.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::error::{Error, check_range, check_seconds};
use crate::plane::compass;
use crate::setters::setters;

/// Where the followers stand, relative to the leader.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Shape {
    /// Abreast, with the leader in the middle.
    Line,
    /// In single file.
    Column,
    /// A V, with the leader at its point.
    #[default]
    Wedge,
    /// Round the leader, facing out.
    Ring,
    /// Metres to the right and behind, each within 100 spacings. Any further followers form a
    /// column at the rear.
    Offsets(Vec<Vec2>),
}

/// The shape of a formation, and how it is kept.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct FormationSettings {
    /// Default: a wedge.
    pub shape: Shape,
    /// Metres between neighbors: 0.01 to 1,000. Where it is narrow they close up to 60% of this,
    /// so make it at least three and a half radii. Default 2.
    pub spacing: f32,
    /// How far a follower may fall behind before the leader stops, in spacings: 0.1 to 1,000. The
    /// leader slows from half of this. Default 2.
    pub max_lag: f32,
    /// Seconds for which the leader stops for one straggler: 0 to a day. Default 10.
    pub max_wait: f32,
}

impl Default for FormationSettings {
    fn default() -> Self {
        Self::new(Shape::default())
    }
}

impl FormationSettings {
    /// The default settings for a shape.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            spacing: 2.0,
            max_lag: 2.0,
            max_wait: 10.0,
        }
    }

    setters! { spacing: f32, max_lag: f32, max_wait: f32 }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_range("spacing", self.spacing, 0.01, 1000.0)?;
        check_range("max_lag", self.max_lag, 0.1, 1000.0)?;
        check_seconds("max_wait", self.max_wait)?;
        if let Shape::Offsets(offsets) = &self.shape {
            let limit = 100.0 * self.spacing;
            let mut numbers = offsets.iter().flat_map(Vec2::to_array);
            numbers.try_for_each(|number| check_range("shape", number, -limit, limit))?;
        }
        Ok(())
    }

    /// The metres to the right and behind of `count` followers, on open ground.
    pub(super) fn offsets(&self, count: usize) -> Vec<Vec2> {
        let behind = |index: usize| Vec2::Y * ((index + 1) as f32 * self.spacing);
        let wings = |way: Vec2| {
            let side = move |index: usize| {
                way.with_x(if index.is_multiple_of(2) {
                    way.x
                } else {
                    -way.x
                })
            };
            (0..count).map(move |index| side(index) * ((index / 2 + 1) as f32 * self.spacing))
        };
        match &self.shape {
            Shape::Line => wings(Vec2::X).collect(),
            Shape::Wedge => wings(Vec2::ONE.normalize()).collect(),
            Shape::Column => (0..count).map(behind).collect(),
            Shape::Ring => {
                // Up to six fit on a circle of one spacing.
                let half_angle = std::f32::consts::PI / count.max(6) as f32;
                let radius = self.spacing / (2.0 * libm::sinf(half_angle));
                compass(Vec3::Z, count)
                    .map(|way| way.xz() * radius)
                    .collect()
            }
            Shape::Offsets(offsets) => {
                let rear = offsets.iter().fold(0.0, |rear, offset| offset.y.max(rear));
                let column = (0..).map(|index| Vec2::Y * rear + behind(index));
                offsets.iter().copied().chain(column).take(count).collect()
            }
        }
    }
}
