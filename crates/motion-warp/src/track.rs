//! Values keyed over time.

use glam::{Quat, Vec3};

/// A value that a [`Track`] can interpolate.
pub trait Lerp: Copy {
    /// The value `fraction` (0 to 1) of the way from `self` to `other`.
    fn interpolate(self, other: Self, fraction: f32) -> Self;
    /// Whether the value may be a key: it holds no NaN or infinity.
    fn is_valid(self) -> bool;
}

impl Lerp for f32 {
    fn interpolate(self, other: Self, fraction: f32) -> Self {
        self + (other - self) * fraction
    }
    fn is_valid(self) -> bool {
        self.is_finite()
    }
}

impl Lerp for Vec3 {
    fn interpolate(self, other: Self, fraction: f32) -> Self {
        self + (other - self) * fraction
    }
    fn is_valid(self) -> bool {
        self.is_finite()
    }
}

/// Normalised linear interpolation, the short way round.
impl Lerp for Quat {
    fn interpolate(self, other: Self, fraction: f32) -> Self {
        // Scalar sums, because glam's SIMD dot products add in an order that depends on the platform.
        let dot = |a: Quat, b: Quat| a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
        let near = if dot(self, other) < 0.0 {
            -other
        } else {
            other
        };
        let mixed = self + (near - self) * fraction;
        mixed / dot(mixed, mixed).sqrt()
    }
    fn is_valid(self) -> bool {
        self.is_finite() && self.length_squared() > 0.0
    }
}

impl<A: Lerp, B: Lerp> Lerp for (A, B) {
    fn interpolate(self, other: Self, fraction: f32) -> Self {
        (
            self.0.interpolate(other.0, fraction),
            self.1.interpolate(other.1, fraction),
        )
    }
    fn is_valid(self) -> bool {
        self.0.is_valid() && self.1.is_valid()
    }
}

/// Why a list of keys is not a [`Track`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TrackError {
    /// There are no keys.
    #[error("a track needs at least one key")]
    Empty,
    /// A key's time or value is NaN or infinite, or its rotation is all zeros.
    #[error("key {index} has a time or value that is not a usable number")]
    InvalidKey {
        /// The key's index.
        index: usize,
    },
    /// A key is not later than the one before it.
    #[error("key {index} must be later than the key before it")]
    OutOfOrder {
        /// The key's index.
        index: usize,
    },
}

/// Keys of time and value, interpolated linearly and held beyond both ends.
///
/// In a file it is a list of `(time, value)` pairs.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Vec<(f32, T)>", into = "Vec<(f32, T)>")
)]
pub struct Track<T: Lerp> {
    keys: Vec<(f32, T)>,
}

impl<T: Lerp> Track<T> {
    /// Checks a list of `(time, value)` keys.
    ///
    /// # Errors
    /// If there are none, one is not finite, or the times do not rise.
    pub fn new(keys: impl IntoIterator<Item = (f32, T)>) -> Result<Self, TrackError> {
        let keys: Vec<_> = keys.into_iter().collect();
        if keys.is_empty() {
            return Err(TrackError::Empty);
        }
        for (index, &(time, value)) in keys.iter().enumerate() {
            if !time.is_finite() || !value.is_valid() {
                return Err(TrackError::InvalidKey { index });
            }
            if index > 0 && time <= keys[index - 1].0 {
                return Err(TrackError::OutOfOrder { index });
            }
        }
        Ok(Self { keys })
    }

    /// A track that always gives `value`.
    pub fn constant(value: T) -> Self {
        Self {
            keys: vec![(0.0, value)],
        }
    }

    /// The value at `time`.
    pub fn sample(&self, time: f32) -> T {
        let after = self.keys.partition_point(|key| key.0 <= time);
        let (start, from) = self.keys[after.saturating_sub(1)];
        match self.keys.get(after) {
            Some(&(end, to)) if after > 0 => from.interpolate(to, (time - start) / (end - start)),
            _ => from,
        }
    }

    /// All keys, in time order. Never empty.
    pub fn keys(&self) -> &[(f32, T)] {
        &self.keys
    }

    /// The points of the path from `from` to `to`: both ends and every key between them.
    ///
    /// Sweeping a weapon from each to the next follows its arc at any update rate.
    pub fn span(&self, from: f32, to: f32) -> impl Iterator<Item = (f32, T)> {
        let first = self.keys.partition_point(|key| key.0 <= from);
        let between = self.keys[first..]
            .iter()
            .copied()
            .take_while(move |key| key.0 < to);
        [(from, self.sample(from))]
            .into_iter()
            .chain(between)
            .chain([(to, self.sample(to))])
    }
}

impl<T: Lerp> TryFrom<Vec<(f32, T)>> for Track<T> {
    type Error = TrackError;

    fn try_from(keys: Vec<(f32, T)>) -> Result<Self, TrackError> {
        Self::new(keys)
    }
}

impl<T: Lerp> From<Track<T>> for Vec<(f32, T)> {
    fn from(track: Track<T>) -> Self {
        track.keys
    }
}
