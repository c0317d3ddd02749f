//! The root motion track, with the cumulative path lengths that warping needs.

use crate::{Lerp, RootKey, Track, TrackError, pose::flat};
use glam::Vec3;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RootSample {
    pub position: Vec3,
    /// Radians, not wrapped.
    pub yaw: f32,
    /// Path length since the first key.
    pub travelled: f32,
    /// The horizontal path length since the first key.
    pub travelled_flat: f32,
}

impl Lerp for RootSample {
    fn interpolate(self, other: Self, fraction: f32) -> Self {
        Self {
            position: self.position.interpolate(other.position, fraction),
            yaw: self.yaw.interpolate(other.yaw, fraction),
            travelled: self.travelled.interpolate(other.travelled, fraction),
            travelled_flat: self
                .travelled_flat
                .interpolate(other.travelled_flat, fraction),
        }
    }

    fn is_valid(self) -> bool {
        self.position.is_finite() && self.yaw.is_finite() && self.travelled.is_finite()
    }
}

pub(crate) fn root_track(keys: &[RootKey]) -> Result<Track<RootSample>, TrackError> {
    // A track with one key is constant. Whoever writes a single key means motion up to it.
    if let [only] = keys
        && only.time > 0.0
    {
        let track = root_track(&[RootKey::default(), *only]);
        return track.map_err(|_| TrackError::InvalidKey { index: 0 });
    }
    let Some(first) = keys.first() else {
        return Ok(Track::constant(RootSample::default()));
    };
    let mut last = RootSample {
        position: first.position,
        ..RootSample::default()
    };
    Track::new(keys.iter().map(|key| {
        let step = key.position - last.position;
        last = RootSample {
            position: key.position,
            yaw: key.yaw_degrees.to_radians(),
            travelled: last.travelled + step.length(),
            travelled_flat: last.travelled_flat + flat(step).length(),
        };
        (key.time, last)
    }))
}
