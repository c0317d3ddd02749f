//! Curves, and the CSV tables that hold them.

/// How a curve interpolates between its keys. It is constant beyond either end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Interpolation {
    /// The value of the key at or below.
    Constant,
    /// Straight lines.
    #[default]
    Linear,
    /// A cubic with central-difference slopes, which are zero at the ends.
    Cubic,
}

/// A value for every level.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// Levels, rising, with their values. Never empty.
    pub(crate) keys: Vec<(f32, f32)>,
    pub(crate) interpolation: Interpolation,
}

impl Curve {
    /// The value at a level; NaN for NaN.
    pub fn at(&self, level: f32) -> f32 {
        if level.is_nan() {
            return level;
        }
        let after = self.keys.partition_point(|key| key.0 <= level);
        let (x0, y0) = self.keys[after.saturating_sub(1)];
        let Some(&(x1, y1)) = self.keys.get(after).filter(|_| after > 0) else {
            return y0;
        };
        let width = x1 - x0;
        let t = (level - x0) / width;
        match self.interpolation {
            Interpolation::Constant => y0,
            Interpolation::Linear => y0 + (y1 - y0) * t,
            Interpolation::Cubic => {
                let (m0, m1) = (self.slope(after - 1) * width, self.slope(after) * width);
                let rise = y1 - y0;
                y0 + t * (m0 + t * (3.0 * rise - 2.0 * m0 - m1 + t * (m0 + m1 - 2.0 * rise)))
            }
        }
    }

    fn slope(&self, key: usize) -> f32 {
        if key == 0 || key + 1 == self.keys.len() {
            return 0.0;
        }
        let (before, after) = (self.keys[key - 1], self.keys[key + 1]);
        (after.1 - before.1) / (after.0 - before.0)
    }
}

/// Why a curve table could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct CurveError {
    /// The line of the text, from 1.
    pub line: u64,
    /// What is wrong there.
    pub cause: String,
}

/// Named curves that share their levels.
#[derive(Clone, Debug, PartialEq)]
pub struct CurveTable {
    pub(crate) curves: Vec<(String, Curve)>,
}

impl CurveTable {
    /// The longest text accepted, in bytes.
    pub const MAX_BYTES: usize = 16 << 20;

    /// The curve with this name.
    pub fn curve(&self, name: &str) -> Option<&Curve> {
        self.iter().find(|row| row.0 == name).map(|row| row.1)
    }

    /// Every curve with its name, in the table's order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Curve)> {
        self.curves
            .iter()
            .map(|(name, curve)| (name.as_str(), curve))
    }
}
