//! The setters of the settings.

use super::*;
use crate::setters::setters;

impl ListenerSettings {
    setters! {
        notices: impl IntoIterator<Item: Into<String>> => Vec,
        eye_offset: Vec3,
        crouched_eye_offset: impl Into<Option<Vec3>>,
        sight: impl Into<Option<SightSettings>>,
        hearing: impl Into<Option<HearingSettings>>,
        damage: impl Into<Option<ReportSettings>>,
        touch: impl Into<Option<TouchSettings>>,
        team: impl Into<Option<ReportSettings>>,
        prediction: impl Into<Option<ReportSettings>>,
        dominant: impl Into<Option<Sense>>,
        forget_stale: bool,
        attitudes: impl Into<Option<Attitudes>>,
    }
}

impl SightSettings {
    setters! {
        half_angle_degrees: f32,
        auto_success_range: impl Into<Option<f32>>,
        back_offset: f32,
        near_clip: f32,
        awareness: impl Into<Option<AwarenessSettings>>,
        max_tracked: impl Into<Option<u32>>,
        detects: Affiliation,
        max_age: f32,
        enabled: bool,
    }
}

impl AwarenessSettings {
    setters! {
        near_seconds: f32,
        far_seconds: f32,
        drain_seconds: f32,
        suspect_at: f32,
    }
}

impl HearingSettings {
    /// Sets `tags`.
    #[must_use]
    pub fn tags(mut self, tags: impl IntoIterator<Item: Into<String>>) -> Self {
        self.tags = Some(tags.into_iter().map(Into::into).collect());
        self
    }

    setters! {
        range: f32,
        falloff: bool,
        occlusion: impl Into<Option<OcclusionSettings>>,
        detects: Affiliation,
        max_age: f32,
        enabled: bool,
    }
}

impl OcclusionSettings {
    setters! {
        through_walls: f32,
        around_corners: bool,
    }
}

impl TouchSettings {
    setters! {
        detects: Affiliation,
        max_age: f32,
        enabled: bool,
    }
}

impl ReportSettings {
    setters! {
        max_age: f32,
        enabled: bool,
    }
}

impl SourceSettings {
    setters! {
        points: impl Into<Vec<Vec3>>,
        crouched_points: impl Into<Option<Vec<Vec3>>>,
    }
}
