//! Checked settings, shared between actors.

use crate::limits::{HUGE, MAX_SAMPLE_POINTS};
use crate::stimulus::SenseSet;
use crate::{
    HearingSettings, ListenerSettings, Sense, SettingsError, SightSettings, SourceSettings, Tag,
};
use glam::Vec3;
use std::sync::Arc;

/// Keeps a point exactly on the cone's edge inside it, despite rounding in the cosine.
const EDGE_SLACK: f32 = 1e-6;

/// Lowers an eye or a sample point for which no crouched one is given: a person of 1.8 m crouches
/// to about 1.1 m.
const CROUCH_SCALE: Vec3 = Vec3::new(1.0, 0.6, 1.0);

/// Checked [`ListenerSettings`]. Cloning shares them.
#[derive(Clone, Debug)]
#[doc(alias = "AIPerceptionComponent", alias = "sensor")]
pub struct Senses(pub(crate) Arc<CheckedSenses>);

#[derive(Debug)]
pub(crate) struct CheckedSenses {
    pub settings: ListenerSettings,
    /// The least cosine of the angle to a point in view; below -1 for all round.
    pub min_cosine: f32,
    /// Standing, then crouched.
    pub eye_offsets: [Vec3; 2],
    pub noticed_tags: Vec<Tag>,
    pub heard_tags: Option<Vec<Tag>>,
    pub configured: SenseSet,
    pub enabled_at_start: SenseSet,
    max_ages: [f32; 6],
}

impl Senses {
    /// Checks settings.
    ///
    /// # Errors
    /// Names the first number that is NaN, infinite or out of range, or `notices` without `sight`.
    pub fn new(mut settings: ListenerSettings) -> Result<Self, SettingsError> {
        settings.sight = settings.sight.map(SightSettings::resolved);
        check_offset("eye_offset", settings.eye_offset)?;
        let crouched_eye = settings
            .crouched_eye_offset
            .unwrap_or(settings.eye_offset * CROUCH_SCALE);
        check_offset("crouched_eye_offset", crouched_eye)?;
        settings.sight.as_ref().map_or(Ok(()), check_sight)?;
        settings.hearing.as_ref().map_or(Ok(()), check_hearing)?;
        if settings.sight.is_none() && !settings.notices.is_empty() {
            return Err(SettingsError::NoticesWithoutSight);
        }
        let ListenerSettings {
            sight,
            hearing,
            damage,
            touch,
            team,
            prediction,
            ..
        } = &settings;
        let hearing = hearing.as_ref();
        let senses = [
            (
                Sense::Sight,
                "sight.max_age",
                sight.map(|it| (it.max_age, it.enabled)),
            ),
            (
                Sense::Hearing,
                "hearing.max_age",
                hearing.map(|it| (it.max_age, it.enabled)),
            ),
            (
                Sense::Damage,
                "damage.max_age",
                damage.map(|it| (it.max_age, it.enabled)),
            ),
            (
                Sense::Touch,
                "touch.max_age",
                touch.map(|it| (it.max_age, it.enabled)),
            ),
            (
                Sense::Team,
                "team.max_age",
                team.map(|it| (it.max_age, it.enabled)),
            ),
            (
                Sense::Prediction,
                "prediction.max_age",
                prediction.map(|it| (it.max_age, it.enabled)),
            ),
        ];
        let (mut configured, mut enabled_at_start) = (SenseSet::empty(), SenseSet::empty());
        let mut max_ages = [0.0; 6];
        for (sense, field, common) in senses {
            let Some((max_age, enabled)) = common else {
                continue;
            };
            check(field, max_age, 0.0, HUGE)?;
            max_ages[sense as usize] = max_age;
            configured.insert(sense.into());
            enabled_at_start.set(sense.into(), enabled);
        }
        let half_angle = sight.map_or(0.0, |sight| sight.half_angle());
        let tags = hearing.and_then(|hearing| hearing.tags.as_ref());
        Ok(Self(Arc::new(CheckedSenses {
            min_cosine: libm::cosf(half_angle) - EDGE_SLACK,
            eye_offsets: [settings.eye_offset, crouched_eye],
            noticed_tags: settings.notices.iter().map(|name| Tag::new(name)).collect(),
            heard_tags: tags.map(|names| names.iter().map(|name| Tag::new(name)).collect()),
            configured,
            enabled_at_start,
            max_ages,
            settings,
        })))
    }

    /// What they were made from.
    pub fn settings(&self) -> &ListenerSettings {
        &self.0.settings
    }
}

impl CheckedSenses {
    #[inline]
    pub fn max_age(&self, sense: Sense) -> f32 {
        self.max_ages[sense as usize]
    }
}

impl SightSettings {
    pub(crate) fn half_angle(&self) -> f32 {
        self.half_angle_degrees.clamp(0.0, 180.0).to_radians()
    }

    #[inline]
    pub(crate) fn reach(&self, seen: bool) -> f32 {
        if seen {
            self.lose_radius.max(self.radius)
        } else {
            self.radius
        }
    }
}

/// Checked [`SourceSettings`]. Cloning shares them.
#[derive(Clone, Debug)]
#[doc(alias = "StimuliSource")]
pub struct Source(pub(crate) Arc<CheckedSource>);

#[derive(Debug)]
pub(crate) struct CheckedSource {
    pub settings: SourceSettings,
    /// Standing, then crouched.
    pub points: [Vec<Vec3>; 2],
    /// How far the points stick out sideways.
    pub spread: f32,
}

impl Source {
    /// Checks settings.
    ///
    /// # Errors
    /// If there are no points or too many, or one is not finite.
    pub fn new(settings: SourceSettings) -> Result<Self, SettingsError> {
        check_points("points", &settings.points)?;
        if let Some(points) = &settings.crouched_points {
            check_points("crouched_points", points)?;
        }
        Ok(Self::checked(settings))
    }

    fn checked(settings: SourceSettings) -> Self {
        let lowered = || {
            settings
                .points
                .iter()
                .map(|&point| point * CROUCH_SCALE)
                .collect()
        };
        let crouched = settings.crouched_points.clone().unwrap_or_else(lowered);
        let points = [settings.points.clone(), crouched];
        let sideways = points
            .iter()
            .flatten()
            .map(|point| point.with_y(0.0).length());
        Self(Arc::new(CheckedSource {
            spread: sideways.fold(0.0, f32::max),
            settings,
            points,
        }))
    }

    /// What it was made from.
    pub fn settings(&self) -> &SourceSettings {
        &self.0.settings
    }
}

impl Default for Source {
    fn default() -> Self {
        Self::checked(SourceSettings::default())
    }
}

fn check(field: &'static str, value: f32, min: f32, max: f32) -> Result<(), SettingsError> {
    if (min..=max).contains(&value) {
        Ok(())
    } else {
        Err(SettingsError::OutOfRange {
            field,
            value,
            min,
            max,
        })
    }
}

fn check_offset(field: &'static str, offset: Vec3) -> Result<(), SettingsError> {
    offset
        .to_array()
        .into_iter()
        .try_for_each(|value| check(field, value, -HUGE, HUGE))
}

fn check_points(field: &'static str, points: &[Vec3]) -> Result<(), SettingsError> {
    if !(1..=MAX_SAMPLE_POINTS).contains(&points.len()) {
        return Err(SettingsError::PointCount(points.len()));
    }
    points
        .iter()
        .try_for_each(|&point| check_offset(field, point))
}

fn check_hearing(hearing: &HearingSettings) -> Result<(), SettingsError> {
    check("hearing.range", hearing.range, 0.0, HUGE)?;
    let through_walls = hearing.occlusion.unwrap_or_default().through_walls;
    check("hearing.occlusion.through_walls", through_walls, 0.0, 1.0)
}

fn check_sight(sight: &SightSettings) -> Result<(), SettingsError> {
    let awareness = sight.awareness.unwrap_or_default();
    let amounts = [
        ("sight.radius", sight.radius),
        ("sight.lose_radius", sight.lose_radius),
        (
            "sight.auto_success_range",
            sight.auto_success_range.unwrap_or(0.0),
        ),
        ("sight.back_offset", sight.back_offset),
        ("sight.near_clip", sight.near_clip),
        ("sight.awareness.near_seconds", awareness.near_seconds),
        ("sight.awareness.far_seconds", awareness.far_seconds),
        ("sight.awareness.drain_seconds", awareness.drain_seconds),
    ];
    amounts
        .into_iter()
        .try_for_each(|(field, value)| check(field, value, 0.0, HUGE))?;
    check(
        "sight.half_angle_degrees",
        sight.half_angle_degrees,
        -HUGE,
        HUGE,
    )?;
    check(
        "sight.max_tracked",
        sight.max_tracked.unwrap_or(1) as f32,
        1.0,
        u32::MAX as f32,
    )?;
    check(
        "sight.awareness.suspect_at",
        awareness.suspect_at,
        1e-6,
        1.0,
    )
}
