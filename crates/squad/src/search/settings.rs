//! What a search assumes of its target, and how much work it may do.

use crate::cells::check_size;
use crate::error::{Error, check_range};
use crate::setters::setters;
use crate::view::View;

/// What a search assumes of its target, and how much work it may do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct SearchSettings {
    /// The target's speed, in metres a second: 0.01 to 1,000. Default 4.
    pub target_speed: f32,
    /// How far the target may have walked, in metres: 1 to 256 cells. Default 40.
    pub range: f32,
    /// What a searcher sees.
    pub view: View,
    /// The distance between the points of the map, in metres: 0.01 to 1,000. Default 1.
    pub cell_size: f32,
    /// The work of one update: 1 or more. A visit to a cell, a ray and a question to the ground
    /// cost one each. What an update overspends, the next ones pay back. Default 2,000.
    pub budget: u32,
}

impl Default for SearchSettings {
    fn default() -> Self {
        Self {
            target_speed: 4.0,
            range: 40.0,
            view: View::default(),
            cell_size: 1.0,
            budget: 2000,
        }
    }
}

impl SearchSettings {
    setters! { target_speed: f32, range: f32, view: View, cell_size: f32, budget: u32 }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_range("target_speed", self.target_speed, 0.01, 1000.0)?;
        check_range("budget", self.budget as f32, 1.0, u32::MAX as f32)?;
        check_size(self.cell_size, "range", self.range)?;
        self.view.validate()
    }
}
