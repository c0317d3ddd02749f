//! The allowed ranges of numeric settings.

use crate::{Problem, macros::choice};

/// The longest length in a query, and the farthest that a context may be from the origin along an
/// axis, in metres. Out there an `f32` moves in steps of a metre.
pub const MAX_DISTANCE: f32 = 1e7;

/// The largest radius or half extent of a shape, in metres. Collision libraries multiply sizes
/// together several times over, and break down long before a size alone overflows.
pub const MAX_SIZE: f32 = 1e4;

choice! {
    /// The allowed range of a numeric setting. NaN is never allowed.
    Domain {
        /// Any finite number.
        Finite,
        /// Any number, infinite ones too.
        Unbounded,
        /// Zero or more.
        NotNegative,
        /// More than zero.
        Positive,
        /// A whole number, 1 or more.
        Count,
        /// From 0 to 360.
        Degrees,
        /// A coordinate or an offset: up to 10,000 km either way.
        Coordinate,
        /// A length: from 0 to 10,000 km.
        Length,
        /// The radius or half extent of a shape: from 0 to 10 km.
        Size,
    }
}

impl Domain {
    pub(crate) fn check(self, field: &str, value: f32) -> Result<(), Problem> {
        let finite = value.is_finite();
        let (is_allowed, expected) = match self {
            Self::Finite => (finite, "a finite number"),
            Self::Unbounded => (!value.is_nan(), "a number"),
            Self::NotNegative => (finite && value >= 0.0, "finite and at least 0"),
            Self::Positive => (finite && value > 0.0, "finite and more than 0"),
            Self::Count => (
                value >= 1.0 && value.fract() == 0.0,
                "a whole number from 1",
            ),
            Self::Degrees => ((0.0..=360.0).contains(&value), "from 0 to 360"),
            Self::Coordinate => (value.abs() <= MAX_DISTANCE, "from -1e7 to 1e7"),
            Self::Length => ((0.0..=MAX_DISTANCE).contains(&value), "from 0 to 1e7"),
            Self::Size => ((0.0..=MAX_SIZE).contains(&value), "from 0 to 10,000"),
        };
        if is_allowed {
            return Ok(());
        }
        // Written in full, the largest float has 39 digits.
        let reason = match value.abs() < 1e10 {
            true => format!("must be {expected}, not {value}"),
            false => format!("must be {expected}, not {value:e}"),
        };
        Err(Problem::setting(field, reason))
    }
}
