//! Blend spaces, which weight clips by one or two input values.

use crate::Interpolation;
use crate::setters::setters;
use std::sync::Arc;

/// One input of a blend space, in whatever unit the game feeds it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Axis {
    /// The sample positions, in increasing order. Default: a single one, so the input has no
    /// effect.
    pub values: Vec<f32>,
    /// If set, the input wraps round with this period, such as 360; otherwise it clamps. The
    /// values must span less than a period, so give 180 or -180 but not both.
    pub period: Option<f32>,
    /// The speed at which [`BlendSpace::smooth`] follows the input; the default of 0 turns
    /// smoothing off.
    pub smoothing: f32,
}

impl Default for Axis {
    fn default() -> Self {
        Self::clamped([0.0])
    }
}

impl Axis {
    /// An axis that clamps its input to the first and last samples, as for speed.
    pub fn clamped(values: impl Into<Vec<f32>>) -> Self {
        Self {
            values: values.into(),
            period: None,
            smoothing: 0.0,
        }
    }

    /// An axis that wraps round after `period`, as for direction.
    pub fn wrapping(values: impl Into<Vec<f32>>, period: f32) -> Self {
        Self {
            period: Some(period),
            ..Self::clamped(values)
        }
    }

    fn check(&self, axis: char) -> Result<(), BlendSpaceError> {
        let fault = match self.values[..] {
            [] => "needs at least one value",
            _ if !self.values.iter().all(|value| value.is_finite()) => {
                "has a value that is not finite"
            }
            _ if !self.values.is_sorted_by(|a, b| a < b) => "needs rising values",
            _ if !(0.0..f32::INFINITY).contains(&self.smoothing) => {
                "needs a smoothing of 0 or more"
            }
            _ => {
                let span = self.values[self.values.len() - 1] - self.values[0];
                if self
                    .period
                    .is_none_or(|period| period.is_finite() && span < period)
                {
                    return Ok(());
                }
                "needs values that span less than its period: its two ends are one sample"
            }
        };
        Err(BlendSpaceError::Axis { axis, fault })
    }

    /// The samples either side of `input`, each with its weight.
    fn neighbors(&self, input: f32) -> [(usize, f32); 2] {
        let (first, last) = (self.values[0], self.values.len() - 1);
        let input = match self.period {
            Some(period) if input.is_finite() => first + (input - first).rem_euclid(period),
            // `max` turns NaN into the first value.
            _ => input.max(first).min(self.values[last]),
        };
        let below = self
            .values
            .partition_point(|&value| value <= input)
            .saturating_sub(1);
        let (above, end) = match self.period {
            _ if below < last => (below + 1, self.values[below + 1]),
            Some(period) => (0, first + period),
            None => return [(last, 1.0), (last, 0.0)],
        };
        let fraction = (input - self.values[below]) / (end - self.values[below]);
        [(below, 1.0 - fraction), (above, fraction)]
    }

    fn smooth(&self, current: f32, input: f32, dt: f32) -> f32 {
        let fraction = Interpolation::Exponential.fraction(dt, self.smoothing);
        match self.period {
            _ if fraction >= 1.0 || !current.is_finite() => input,
            Some(period) => {
                let error = libm::remainderf(input - current, period);
                libm::remainderf(current + error * fraction, period)
            }
            None => current + (input - current) * fraction,
        }
    }

    setters! {
        smoothing: f32,
    }
}

/// A full grid of clips over one or two axes.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct BlendSpaceDef {
    /// The first input.
    pub x: Axis,
    /// The second input. Leave it out for a space with one axis.
    pub y: Axis,
    /// Clip names: a row for each value of `y`, holding a name for each value of `x`.
    pub clips: Vec<Vec<String>>,
}

impl BlendSpaceDef {
    setters! {
        x: Axis,
        y: Axis,
        clips: impl IntoIterator<Item = Vec<String>> => Vec,
    }
}

/// Why a [`BlendSpaceDef`] is invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BlendSpaceError {
    /// An axis is malformed.
    #[error("axis `{axis}` {fault}")]
    Axis {
        /// `x` or `y`.
        axis: char,
        /// What is wrong.
        fault: &'static str,
    },
    /// The clips do not fill the grid.
    #[error(
        "`clips` must be {rows} rows (one per value of `y`) of {columns} names (one per value of `x`)"
    )]
    Grid {
        /// The rows needed.
        rows: usize,
        /// The names needed in each.
        columns: usize,
    },
}

/// A validated blend space. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct BlendSpace(Arc<Grid>);

#[derive(Debug)]
struct Grid {
    x: Axis,
    y: Axis,
    clips: Vec<String>,
    /// Indices into `clips`, row by row.
    cells: Vec<usize>,
}

impl BlendSpace {
    /// Validates a definition.
    ///
    /// # Errors
    /// If an axis is malformed or the clips do not fill the grid.
    pub fn new(
        BlendSpaceDef { x, y, clips: names }: BlendSpaceDef,
    ) -> Result<Self, BlendSpaceError> {
        x.check('x')?;
        y.check('y')?;
        let (rows, columns) = (y.values.len(), x.values.len());
        if names.len() != rows || names.iter().any(|row| row.len() != columns) {
            return Err(BlendSpaceError::Grid { rows, columns });
        }
        let (mut clips, mut cells) = (Vec::new(), Vec::new());
        for name in names.into_iter().flatten() {
            let known = clips.iter().position(|clip| *clip == name);
            cells.push(known.unwrap_or(clips.len()));
            clips.extend(known.is_none().then_some(name));
        }
        Ok(Self(Arc::new(Grid { x, y, clips, cells })))
    }

    /// The distinct clip names, in order of first appearance. Weights index this list.
    pub fn clips(&self) -> &[String] {
        &self.0.clips
    }

    /// The bilinear weights at an input. With one axis, `y` is ignored.
    pub fn weights(&self, x: f32, y: f32) -> BlendWeights {
        let grid = &*self.0;
        let columns = grid.x.neighbors(x);
        let mut weights = BlendWeights::default();
        for (row, row_weight) in grid.y.neighbors(y) {
            for (column, column_weight) in columns {
                weights.add(
                    grid.cells[row * grid.x.values.len() + column],
                    row_weight * column_weight,
                );
            }
        }
        weights
    }

    /// Moves a character's smoothed `[x, y]` towards the present input, the short way round on a
    /// wrapping axis. The result does not depend on the frame rate.
    pub fn smooth(&self, current: [f32; 2], input: [f32; 2], dt: f32) -> [f32; 2] {
        [
            self.0.x.smooth(current[0], input[0], dt),
            self.0.y.smooth(current[1], input[1], dt),
        ]
    }
}

/// Up to four distinct clips, with positive weights that sum to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BlendWeights {
    entries: [(usize, f32); 4],
    count: usize,
}

impl BlendWeights {
    /// Pairs of an index into [`BlendSpace::clips`] and its weight.
    pub fn as_slice(&self) -> &[(usize, f32)] {
        &self.entries[..self.count]
    }

    /// The weight of one clip, 0 if it is not in the mix.
    pub fn of(&self, clip: usize) -> f32 {
        self.as_slice()
            .iter()
            .find(|entry| entry.0 == clip)
            .map_or(0.0, |entry| entry.1)
    }

    fn add(&mut self, clip: usize, weight: f32) {
        if let Some(entry) = self.entries[..self.count]
            .iter_mut()
            .find(|entry| entry.0 == clip)
        {
            entry.1 += weight;
        } else if weight > 0.0 {
            self.entries[self.count] = (clip, weight);
            self.count += 1;
        }
    }
}
