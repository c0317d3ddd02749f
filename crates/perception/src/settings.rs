//! Listeners and sources as plain data. Distances are metres and times seconds.

mod sight;

pub use sight::SightSettings;

use crate::{Affiliation, Attitudes, Sense};
use glam::Vec3;

/// The senses of a kind of listener. It has those that are `Some`; by default none.
///
/// Check it with [`Senses::new`](crate::Senses::new).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct ListenerSettings {
    /// The eye and ear, from the feet, in the listener's own frame. Default (0, 1.6, 0).
    pub eye_offset: Vec3,
    /// Sees sources.
    pub sight: Option<SightSettings>,
    /// Hears noises.
    pub hearing: Option<HearingSettings>,
    /// Learns who hurt it.
    pub damage: Option<ReportSettings>,
    /// Learns who bumped into it.
    pub touch: Option<TouchSettings>,
    /// Receives its teammates' broadcasts.
    pub team: Option<ReportSettings>,
    /// May ask where an actor will be.
    pub prediction: Option<ReportSettings>,
    /// The sense that, while active, decides a target's last known location.
    pub dominant: Option<Sense>,
    /// Forgets a target once all its stimuli have expired. Default true.
    pub forget_stale: bool,
    /// Replaces the world's attitudes for this kind of listener.
    pub attitudes: Option<Attitudes>,
}

impl Default for ListenerSettings {
    fn default() -> Self {
        Self {
            eye_offset: Vec3::new(0.0, 1.6, 0.0),
            sight: None,
            hearing: None,
            damage: None,
            touch: None,
            team: None,
            prediction: None,
            dominant: None,
            forget_stale: true,
            attitudes: None,
        }
    }
}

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

/// How a listener hears. Walls do not matter.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
#[doc(alias = "AISenseConfig_Hearing")]
pub struct HearingSettings {
    /// The reach for a noise of loudness 1. Default 30.
    pub range: f32,
    /// Makes strength fall linearly to 0 at the noise's reach.
    pub falloff: bool,
    /// If set, hears only noises with one of these tags.
    pub tags: Option<Vec<String>>,
    /// Whom it hears. A noise with no instigator is Neutral.
    pub detects: Affiliation,
    /// How long a noise is remembered; 0, the default, is for ever.
    pub max_age: f32,
    /// Whether it starts switched on. Default true.
    pub enabled: bool,
}

impl Default for HearingSettings {
    fn default() -> Self {
        Self {
            range: 30.0,
            falloff: false,
            tags: None,
            detects: Affiliation::ENEMIES,
            max_age: 0.0,
            enabled: true,
        }
    }
}

/// How a listener feels contact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct TouchSettings {
    /// Whom it feels.
    pub detects: Affiliation,
    /// How long a touch is remembered; 0, the default, is for ever.
    pub max_age: f32,
    /// Whether it starts switched on. Default true.
    pub enabled: bool,
}

impl Default for TouchSettings {
    fn default() -> Self {
        Self {
            detects: Affiliation::ENEMIES,
            max_age: 0.0,
            enabled: true,
        }
    }
}

/// A sense with no filter: damage, team or prediction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct ReportSettings {
    /// How long a report is remembered; 0, the default, is for ever.
    pub max_age: f32,
    /// Whether it starts switched on. Default true.
    pub enabled: bool,
}

impl Default for ReportSettings {
    fn default() -> Self {
        Self {
            max_age: 0.0,
            enabled: true,
        }
    }
}

/// What can be seen of a kind of actor. Check it with [`Source::new`](crate::Source::new).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct SourceSettings {
    /// Points to cast rays at, from the feet, in the source's own frame. The first that is in view
    /// and clear wins. Default: one, 0.9 up.
    pub points: Vec<Vec3>,
}

impl Default for SourceSettings {
    fn default() -> Self {
        Self {
            points: vec![Vec3::new(0.0, 0.9, 0.0)],
        }
    }
}
