//! The settings of sight, whose `lose_radius` follows `radius` unless it is given.

use crate::{Affiliation, AwarenessSettings};

/// How a listener sees.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "SightFields", into = "SightFields")
)]
#[doc(alias = "AISenseConfig_Sight", alias = "vision", alias = "fov")]
#[non_exhaustive]
pub struct SightSettings {
    /// The reach for a target not yet seen. Default 30.
    pub radius: f32,
    /// The reach for a target already seen; anything below `radius` means `radius`. Unless it is
    /// given, 7/6 of `radius`.
    pub lose_radius: f32,
    /// From forward to the cone's edge, clamped to 0..=180; 180 sees all round. Default 90.
    #[doc(alias = "PeripheralVisionAngleDegrees")]
    pub half_angle_degrees: f32,
    /// A seen target stays seen within this distance of where it was last really seen.
    pub auto_success_range: Option<f32>,
    /// Moves the cone's apex behind the eye, so that it takes in what is close beside.
    pub back_offset: f32,
    /// The blind distance from the apex.
    pub near_clip: f32,
    /// Makes detection gradual.
    pub awareness: Option<AwarenessSettings>,
    /// Watches only this many targets: those already seen, then the nearest in the cone.
    pub max_tracked: Option<u32>,
    /// Whom it sees.
    pub detects: Affiliation,
    /// How long a lost target is remembered; 0, the default, is for ever.
    pub max_age: f32,
    /// Whether it starts switched on. Default true.
    pub enabled: bool,
    // What `lose_radius` was last set to for want of a value. It follows `radius` while it still
    // equals this, so that assigning to either field does the same as its setter.
    automatic_lose_radius: Option<f32>,
}

impl Default for SightSettings {
    fn default() -> Self {
        // Four micrometres over 35, so that assigning exactly 35 counts as giving a value.
        let lose_radius = 35.0_f32.next_up();
        Self {
            radius: 30.0,
            lose_radius,
            half_angle_degrees: 90.0,
            auto_success_range: None,
            back_offset: 0.0,
            near_clip: 0.0,
            awareness: None,
            max_tracked: None,
            detects: Affiliation::ENEMIES,
            max_age: 0.0,
            enabled: true,
            automatic_lose_radius: Some(lose_radius),
        }
    }
}

impl SightSettings {
    /// Sets `radius`, and with it `lose_radius` unless that was given.
    #[must_use]
    pub fn radius(self, value: f32) -> Self {
        Self {
            radius: value,
            ..self
        }
        .resolved()
    }

    /// Sets `lose_radius`, which then no longer follows `radius`.
    #[must_use]
    pub fn lose_radius(self, value: f32) -> Self {
        Self {
            lose_radius: value,
            automatic_lose_radius: None,
            ..self
        }
    }

    /// Brings a `lose_radius` that was not given into line with `radius`.
    pub(crate) fn resolved(mut self) -> Self {
        if self.automatic_lose_radius.map(f32::to_bits) == Some(self.lose_radius.to_bits()) {
            self.lose_radius = (self.radius * 7.0 / 6.0).min(crate::limits::HUGE);
            self.automatic_lose_radius = Some(self.lose_radius);
        }
        self
    }
}

/// Settings are equal when they see the same, whether or not `lose_radius` was given.
impl PartialEq for SightSettings {
    fn eq(&self, other: &Self) -> bool {
        SightFields::from(*self) == SightFields::from(*other)
    }
}

/// The public fields, as files and saves hold them. Saves depend on their order.
#[derive(PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "SightSettings", default, deny_unknown_fields)
)]
struct SightFields {
    radius: f32,
    lose_radius: f32,
    half_angle_degrees: f32,
    auto_success_range: Option<f32>,
    back_offset: f32,
    near_clip: f32,
    awareness: Option<AwarenessSettings>,
    max_tracked: Option<u32>,
    detects: Affiliation,
    max_age: f32,
    enabled: bool,
}

impl Default for SightFields {
    fn default() -> Self {
        let settings = SightSettings::default();
        Self {
            lose_radius: settings.lose_radius,
            ..settings.into()
        }
    }
}

impl From<SightSettings> for SightFields {
    fn from(settings: SightSettings) -> Self {
        let SightSettings {
            radius,
            lose_radius,
            half_angle_degrees,
            auto_success_range,
            back_offset,
            near_clip,
            awareness,
            max_tracked,
            detects,
            max_age,
            enabled,
            automatic_lose_radius: _,
        } = settings.resolved();
        Self {
            radius,
            lose_radius,
            half_angle_degrees,
            auto_success_range,
            back_offset,
            near_clip,
            awareness,
            max_tracked,
            detects,
            max_age,
            enabled,
        }
    }
}

impl From<SightFields> for SightSettings {
    fn from(fields: SightFields) -> Self {
        let SightFields {
            radius,
            lose_radius,
            half_angle_degrees,
            auto_success_range,
            back_offset,
            near_clip,
            awareness,
            max_tracked,
            detects,
            max_age,
            enabled,
        } = fields;
        Self {
            radius,
            lose_radius,
            half_angle_degrees,
            auto_success_range,
            back_offset,
            near_clip,
            awareness,
            max_tracked,
            detects,
            max_age,
            enabled,
            ..Self::default()
        }
        .resolved()
    }
}
