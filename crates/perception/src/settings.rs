//! Listeners and sources as plain data. Distances are metres and times seconds.

mod awareness;
mod chaining;
mod sight;

pub use awareness::AwarenessSettings;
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
    /// The same while it crouches. By default `eye_offset` at 0.6 of its height.
    pub crouched_eye_offset: Option<Vec3>,
    /// Sees sources.
    pub sight: Option<SightSettings>,
    /// The tags of the noticeable things that its sight looks out for, such as `Body`. Default:
    /// none.
    pub notices: Vec<String>,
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
            crouched_eye_offset: None,
            sight: None,
            notices: Vec::new(),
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

/// How a listener hears.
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
    /// Makes walls matter. By default they do not.
    pub occlusion: Option<OcclusionSettings>,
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
            occlusion: None,
            tags: None,
            detects: Affiliation::ENEMIES,
            max_age: 0.0,
            enabled: true,
        }
    }
}

/// What walls do to a noise. It arrives through them or round them, whichever carries it further.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
#[doc(alias = "sound_propagation", alias = "muffle")]
pub struct OcclusionSettings {
    /// The fraction of a noise's loudness, 0 to 1, that passes each wall. Default 0.25.
    pub through_walls: f32,
    /// Also hears a noise at its distance along the way round, and then places it at the last
    /// corner of that way. Default true.
    pub around_corners: bool,
}

impl Default for OcclusionSettings {
    fn default() -> Self {
        Self {
            through_walls: 0.25,
            around_corners: true,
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
    /// The same while it crouches. By default `points` at 0.6 of their height.
    pub crouched_points: Option<Vec<Vec3>>,
}

impl Default for SourceSettings {
    fn default() -> Self {
        Self {
            points: vec![Vec3::new(0.0, 0.9, 0.0)],
            crouched_points: None,
        }
    }
}
