//! The limits of settings, and the version of saves.

/// The most sample points that a source may have.
pub const MAX_SAMPLE_POINTS: usize = 32;

/// The latest version of [`PerceptionState`](crate::PerceptionState).
pub const STATE_VERSION: u32 = 3;

/// The largest distance or time in settings: above real use, and its square is finite.
pub(crate) const HUGE: f32 = 1e9;
