//! What describes a generated link: its limits, its two edges, and the way through the air.

use glam::{Vec3, Vec3Swizzles};

/// The size of a jump, in metres: the most that a bake or a filter allows, or what a link needs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias("NavLinkGenerationJumpConfig"))]
pub struct JumpLimits {
    /// The widest gap between the level's real edges, from 0 to 256 cells. Default 3.
    pub distance: f32,
    /// The highest ledge or wall, 0 to 1,000. Default 1.
    pub up: f32,
    /// The longest fall, 0 to 1,000. Default 4.
    pub down: f32,
}

impl Default for JumpLimits {
    fn default() -> Self {
        Self::new(3.0, 1.0, 4.0)
    }
}

impl JumpLimits {
    /// No limit at all, for a filter.
    pub const ANY: Self = Self::new(f32::INFINITY, f32::INFINITY, f32::INFINITY);

    /// A ledge of exactly the limit must pass, however the bake rounds its height.
    const TOLERANCE: f32 = 0.01;

    /// So many metres across, up and down.
    pub const fn new(distance: f32, up: f32, down: f32) -> Self {
        Self { distance, up, down }
    }

    /// Whether a jump of this size is within these limits.
    #[inline]
    pub fn allow(self, size: Self) -> bool {
        size.exceeds_by(self) <= Self::TOLERANCE
    }

    /// The most by which any of the three is larger than the other's.
    #[inline]
    pub(crate) fn exceeds_by(self, other: Self) -> f32 {
        (self.distance - other.distance)
            .max(self.up - other.up)
            .max(self.down - other.down)
    }

    pub(crate) fn max(self, other: Self) -> Self {
        Self::new(
            self.distance.max(other.distance),
            self.up.max(other.up),
            self.down.max(other.down),
        )
    }
}

/// The width of a link that the bake generated. It is crossed from any point of `starts` to the
/// point that is as far along `ends`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Generated {
    /// The two ends of the edge where it is entered.
    pub starts: [Vec3; 2],
    /// The two ends of the edge where it is left.
    pub ends: [Vec3; 2],
    /// What it needs from its start, and from its end. A height within a step counts as 0.
    pub sizes: [JumpLimits; 2],
    /// For a jump, how far its middle is above the straight line. For other kinds, how far above
    /// the start it goes across.
    pub(crate) rise: f32,
    /// What it costs beyond its length.
    pub(crate) effort: f32,
}

impl Generated {
    /// Where it is entered and left, at a fraction of its width from 0 to 1.
    pub fn crossing_at(&self, fraction: f32) -> [Vec3; 2] {
        [self.starts, self.ends].map(|[first, last]| first + (last - first) * fraction)
    }
}

/// The way that an agent's feet take over a generated link. The bake found it clear for the body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trajectory {
    /// Where it leaves the ground.
    pub start: Vec3,
    /// Where it lands.
    pub end: Vec3,
    /// The Y of its highest point.
    pub apex: f32,
    /// Whether it is a parabola. If not, it goes straight up to the apex, across, and down.
    pub is_ballistic: bool,
}

impl Trajectory {
    /// The point at `progress`, from 0 to 1: of the time for a parabola, and else of the length.
    pub fn point_at(&self, progress: f32) -> Vec3 {
        let Self { start, end, .. } = *self;
        let [rise, fall] = [start, end].map(|point| (self.apex - point.y).max(0.0));
        if self.is_ballistic {
            let lift = 4.0 * bulge_for(rise, fall) * progress * (1.0 - progress);
            return start.lerp(end, progress) + Vec3::Y * lift;
        }
        let across = start.xz().distance(end.xz());
        let done = progress * (rise + across + fall);
        if done <= rise {
            start + Vec3::Y * done
        } else if done < rise + across {
            start.lerp(end, (done - rise) / across).with_y(self.apex)
        } else {
            end.with_y(self.apex - (done - rise - across))
        }
    }
}

/// How far above the straight line the middle of a parabola is, which rises and falls by these.
pub(crate) fn bulge_for(rise: f32, fall: f32) -> f32 {
    let half = 0.5 * (rise.sqrt() + fall.sqrt());
    half * half
}

/// How far a parabola with this bulge rises above its start, if its end is `climb` higher.
pub(crate) fn rise_for(bulge: f32, climb: f32) -> f32 {
    let launch = climb + 4.0 * bulge;
    launch * launch / (16.0 * bulge)
}
