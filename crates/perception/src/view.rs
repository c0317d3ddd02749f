//! The geometry of sight, and the ray test that the game supplies.

use crate::actor::Actor;
use crate::senses::CheckedSenses;
use crate::{Pose, SightSettings};
use glam::Vec3;

/// A line of sight to test. The bodies of both actors must not block it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray<Id> {
    /// The listener's eye.
    pub from: Vec3,
    /// A sample point of the target, a noticeable thing, or a noise.
    pub to: Vec3,
    /// Who looks.
    pub listener: Id,
    /// Who is looked at; the listener itself if that is no actor.
    pub target: Id,
}

/// The game's ray test. Any `Fn(&Ray<Id>) -> bool` is one.
///
/// Rays come in no particular order, and from several threads under the `rayon` feature.
#[doc(alias = "raycast", alias = "occlusion", alias = "los")]
pub trait LineOfSight<Id>: Sync {
    /// Whether nothing blocks the ray.
    fn is_clear(&self, ray: &Ray<Id>) -> bool;
}

impl<Id, F: Fn(&Ray<Id>) -> bool + Sync> LineOfSight<Id> for F {
    fn is_clear(&self, ray: &Ray<Id>) -> bool {
        self(ray)
    }
}

/// A world in which nothing blocks sight.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenGround;

impl<Id> LineOfSight<Id> for OpenGround {
    fn is_clear(&self, _: &Ray<Id>) -> bool {
        true
    }
}

/// The first check that stops a listener from sensing something, in the order they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Verdict {
    /// The listener has no senses, or the target is not a source.
    Unregistered,
    /// A listener never senses itself.
    Itself,
    /// The sense is missing from the settings or switched off.
    Disabled,
    /// The sense's filter rejects the listener's attitude to the target.
    Affiliation,
    /// The noise's tag is not on the listener's list.
    Tag,
    /// Too far away.
    Range,
    /// Nearer to the cone's apex than `near_clip`.
    NearClip,
    /// Outside the cone.
    Angle,
    /// In the cone, but `max_tracked` others come first.
    Untracked,
    /// The latest rays were blocked, or walls keep the noise out.
    Occluded,
    /// In the cone, and no ray has been cast yet.
    Waiting,
    /// In plain view, but the awareness meter is not full.
    Noticing,
    /// Nothing stops it.
    Sensed,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Unregistered => "not registered as a listener or a source",
            Self::Itself => "a listener never senses itself",
            Self::Disabled => "the sense is missing or switched off",
            Self::Affiliation => "rejected by the affiliation filter",
            Self::Tag => "the noise's tag is not listened for",
            Self::Range => "out of range",
            Self::NearClip => "inside the near clip",
            Self::Angle => "outside the cone",
            Self::Untracked => "other targets fill the tracked list",
            Self::Occluded => "hidden behind something",
            Self::Waiting => "waiting for a ray",
            Self::Noticing => "in view, but not yet noticed",
            Self::Sensed => "sensed",
        })
    }
}

/// A listener's field of view, for debug drawing. Distances are from `apex`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "fov", alias = "vision_cone")]
pub struct Cone {
    /// Where rays start.
    pub eye: Vec3,
    /// The eye, moved back by `back_offset`.
    pub apex: Vec3,
    /// The axis, of length 1.
    pub forward: Vec3,
    /// Radians from the axis to the edge.
    pub half_angle: f32,
    /// The blind distance.
    pub near_clip: f32,
    /// The reach for a target not yet seen.
    pub radius: f32,
    /// The reach for a target already seen.
    pub lose_radius: f32,
}

/// One listener's sight in one update.
pub(crate) struct View<'a> {
    pub sight: &'a SightSettings,
    pub eye: Vec3,
    apex: Vec3,
    forward: Vec3,
    min_cosine: f32,
    /// For a target that is not seen, and for one that is.
    reaches: [f32; 2],
}

/// The part of a source that lies in a cone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PointsInCone {
    /// A bit for each sample point in view.
    pub points: u32,
    /// From the eye to the nearest of them.
    pub distance: f32,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn new<Id>(profile: &'a CheckedSenses, me: &Actor<Id>) -> Option<Self> {
        let sight = profile.settings.sight.as_ref()?;
        let (pose, eye) = (&me.pose, me.eye(profile));
        let apex = eye - pose.forward * sight.back_offset;
        Some(Self {
            sight,
            eye,
            apex,
            forward: pose.forward,
            min_cosine: profile.min_cosine,
            reaches: [false, true].map(|seen| sight.reach(seen)),
        })
    }

    #[inline(always)]
    pub fn reach(&self, seen: bool) -> f32 {
        self.reaches[usize::from(seen)]
    }

    #[inline(always)]
    pub fn test(&self, point: Vec3, reach: f32) -> Verdict {
        let line = point - self.apex;
        self.test_line(line, line.length(), reach)
    }

    #[inline(always)]
    fn test_line(&self, line: Vec3, length: f32, reach: f32) -> Verdict {
        if length > reach + self.sight.back_offset {
            Verdict::Range
        } else if length < self.sight.near_clip {
            Verdict::NearClip
        } else if self.min_cosine >= -1.0 && line.dot(self.forward) < self.min_cosine * length {
            Verdict::Angle
        } else {
            Verdict::Sensed
        }
    }

    /// [`in_cone`](Self::in_cone) for a source of one point, as most are.
    #[inline(always)]
    pub fn point_in_cone(&self, point: Vec3, reach: f32) -> Option<PointsInCone> {
        let line = point - self.apex;
        let length = line.length();
        (self.test_line(line, length, reach) == Verdict::Sensed).then(|| PointsInCone {
            points: 1,
            distance: match self.sight.back_offset == 0.0 {
                true => length,
                false => point.distance(self.eye),
            },
        })
    }

    #[inline(never)]
    pub fn in_cone(&self, pose: &Pose, offsets: &[Vec3], reach: f32) -> Option<PointsInCone> {
        let (mut points, mut nearest) = (0, f32::INFINITY);
        for (index, &offset) in offsets.iter().enumerate() {
            let point = pose.place(offset);
            if self.test(point, reach) == Verdict::Sensed {
                points |= 1 << index;
                nearest = nearest.min(point.distance_squared(self.eye));
            }
        }
        (points != 0).then(|| PointsInCone {
            points,
            distance: nearest.sqrt(),
        })
    }

    pub fn cone(&self) -> Cone {
        let Self {
            sight,
            eye,
            apex,
            forward,
            ..
        } = *self;
        Cone {
            eye,
            apex,
            forward,
            half_angle: sight.half_angle(),
            near_clip: sight.near_clip,
            radius: sight.reach(false) + sight.back_offset,
            lose_radius: sight.reach(true) + sight.back_offset,
        }
    }
}
