//! The body that cover must hide.

use glam::Vec3;

use super::raycast::Raycast;
use crate::error::{Error, check_point, check_range};

/// The heights of the eyes, the chest and the knees, as fractions of the body's.
pub(super) const EYES: f32 = 0.9;
pub(super) const CHEST: f32 = 0.6;
pub(super) const KNEES: f32 = 0.3;

/// Whether a body stands or crouches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// At its full height.
    Standing,
    /// At its crouched height.
    Crouched,
}

/// The size of an agent, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Body {
    /// Half its width: 0.01 to 1,000. Default 0.4.
    pub radius: f32,
    /// Its height, and so the least height of high cover: 0.01 to 1,000. Default 1.8.
    pub height: f32,
    /// Its height when crouched, and so the least height of low cover: from a thousandth of its
    /// height to all of it. Default 1.
    pub crouched_height: f32,
}

impl Default for Body {
    fn default() -> Self {
        Self::new(0.4, 1.8)
    }
}

impl Body {
    /// A body that crouches to 1 m, or to two thirds of its height if that is less.
    pub fn new(radius: f32, height: f32) -> Self {
        Self {
            radius,
            height,
            crouched_height: (height / 1.5).min(1.0),
        }
    }

    /// Its height in a stance.
    pub fn height_in(&self, stance: Stance) -> f32 {
        match stance {
            Stance::Standing => self.height,
            Stance::Crouched => self.crouched_height,
        }
    }

    /// How many metres of a route this body would walk with its head or chest in view of a threat.
    /// `threats` are the positions of their eyes. The route is sampled once in each body's width.
    ///
    /// # Errors
    /// If the body or a point of the route is not valid.
    pub fn exposed_length(
        &self,
        route: &[Vec3],
        stance: Stance,
        threats: &[Vec3],
        rays: &(impl Raycast + ?Sized),
    ) -> Result<f32, Error> {
        self.validate()?;
        route
            .iter()
            .try_for_each(|&point| check_point("route", point))?;
        let up = Vec3::Y * self.height_in(stance);
        let is_seen = |feet: Vec3| {
            let sees = |&eyes| {
                [EYES, CHEST]
                    .iter()
                    .any(|&part| !rays.is_blocked(eyes, feet + up * part))
            };
            threats.iter().any(sees)
        };
        let lengths = route.windows(2).map(|ends| {
            let length = ends[0].distance(ends[1]);
            let count = (length / (2.0 * self.radius)).ceil().max(1.0);
            let samples =
                (0..count as u32).map(|index| ends[0].lerp(ends[1], (index as f32 + 0.5) / count));
            length * samples.filter(|&feet| is_seen(feet)).count() as f32 / count
        });
        Ok(lengths.fold(0.0, |sum, length| sum + length))
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_range("radius", self.radius, 0.01, 1000.0)?;
        check_range("height", self.height, 0.01, 1000.0)?;
        check_range(
            "crouched_height",
            self.crouched_height,
            self.height / 1000.0,
            self.height,
        )
    }
}
