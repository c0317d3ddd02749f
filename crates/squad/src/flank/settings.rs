//! How far a flanker goes out of its way.

use crate::cells::check_size;
use crate::error::{Error, check_range};
use crate::setters::setters;

/// How far a flanker goes out of its way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct FlankSettings {
    /// How many hidden metres one metre in view is worth: 1 to 10,000. Default 20.
    pub exposure_cost: f32,
    /// The longest route, in metres: 1 to 256 cells. It bounds the work. Default 80.
    pub max_length: f32,
    /// The distance between the points that are tested, in metres: 0.01 to 1,000. Default 1.
    pub cell_size: f32,
}

impl Default for FlankSettings {
    fn default() -> Self {
        Self {
            exposure_cost: 20.0,
            max_length: 80.0,
            cell_size: 1.0,
        }
    }
}

impl FlankSettings {
    setters! { exposure_cost: f32, max_length: f32, cell_size: f32 }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_size(self.cell_size, "max_length", self.max_length)?;
        check_range("exposure_cost", self.exposure_cost, 1.0, 10_000.0)
    }
}
