//! The settings of gradual detection.

/// A meter per target, from 0 to 1, that must fill before the target counts as seen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
#[doc(alias = "suspicion", alias = "detection_meter")]
pub struct AwarenessSettings {
    /// The time to fill for a fully visible target at the eye. Default 0.5, or `far_seconds` if
    /// that is less.
    pub near_seconds: f32,
    /// The same at the edge of `radius`; between the two it is linear. Default 3, or
    /// `near_seconds` if that is more.
    pub far_seconds: f32,
    /// The time for a full meter to empty while the target is out of view. Default 4.
    pub drain_seconds: f32,
    /// The level, above 0 and at most 1, that raises `Suspected`. Default 0.3.
    pub suspect_at: f32,
}

impl Default for AwarenessSettings {
    fn default() -> Self {
        Self {
            near_seconds: 0.5,
            far_seconds: 3.0,
            drain_seconds: 4.0,
            suspect_at: 0.3,
        }
    }
}

impl AwarenessSettings {
    /// The time to fill at this fraction of the sight radius.
    pub(crate) fn fill_seconds(&self, fraction: f32) -> f32 {
        let default = Self::default();
        // A time left at its default gives way, or a far target would be noticed before a near one.
        let (near, far) = match (self.near_seconds, self.far_seconds) {
            (near, far) if far == default.far_seconds => (near, far.max(near)),
            (near, far) if near == default.near_seconds => (near.min(far), far),
            given => given,
        };
        near + (far - near) * fraction
    }
}
