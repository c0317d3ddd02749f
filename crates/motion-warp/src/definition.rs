//! A montage as plain data.

use glam::Vec3;

/// A one-off animation with timed events, as written in code or a file.
///
/// `N` is what the game attaches to notifies and `W` what it attaches to notify windows. Times are
/// clip seconds from 0 to `length`. Check it with [`Montage::new`](crate::Montage::new).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct MontageDef<N = String, W = N> {
    /// Clip seconds, above 0. Default 1; in a `skirmish` data file, at least the last root key's time.
    pub length: f32,
    /// Real seconds over which the weight rises to 1. Default 0.25.
    pub blend_in: f32,
    /// Real seconds over which the weight falls to 0, ending with the clip. Default 0.25.
    pub blend_out: f32,
    /// Named parts, in time order. Each lasts until the next one starts.
    pub sections: Vec<Section>,
    /// The authored movement, in time order. Empty for none. A single key is reached from the
    /// origin at time 0.
    pub root: Vec<RootKey>,
    /// Events at one time.
    pub notifies: Vec<Notify<N>>,
    /// Spans with a Begin, Ticks and an End. They may overlap.
    pub windows: Vec<NotifyWindow<W>>,
    /// Spans that bend the root motion. Two may overlap only if one warps translation and the
    /// other rotation.
    pub warps: Vec<WarpWindow>,
}

impl MontageDef {
    /// An empty montage of `length` seconds whose payloads are strings. For other payloads, start
    /// from `Default::default()`.
    pub fn new(length: f32) -> Self {
        Self {
            length,
            ..Self::default()
        }
    }
}

impl<N, W> Default for MontageDef<N, W> {
    fn default() -> Self {
        Self {
            length: 1.0,
            blend_in: 0.25,
            blend_out: 0.25,
            sections: Vec::new(),
            root: Vec::new(),
            notifies: Vec::new(),
            windows: Vec::new(),
            warps: Vec::new(),
        }
    }
}

/// A named part of a montage.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Section {
    /// Unique within the montage.
    pub name: String,
    /// Clip seconds; at least a millisecond before the next section and the clip's end.
    pub start: f32,
    /// What plays after it.
    pub next: Next,
}

impl Section {
    /// A section that runs on into the one after it.
    pub fn new(name: impl Into<String>, start: f32) -> Self {
        Self {
            name: name.into(),
            start,
            next: Next::Following,
        }
    }

    /// Sets what plays after it.
    #[must_use]
    pub fn then(self, next: Next) -> Self {
        Self { next, ..self }
    }
}

/// What plays after a section.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Next {
    /// The next section in time; after the last one the montage ends.
    #[default]
    Following,
    /// The section of this name. A section names itself to loop.
    Section(String),
    /// Nothing: the montage ends.
    End,
}

/// The root's place in the clip at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct RootKey {
    /// Clip seconds.
    pub time: f32,
    /// Metres, in the clip's space: forward is -Z.
    pub position: Vec3,
    /// Not wrapped: a full spin goes from 0 to 360.
    pub yaw_degrees: f32,
}

impl RootKey {
    /// A key with a yaw of 0.
    pub const fn new(time: f32, position: Vec3) -> Self {
        Self {
            time,
            position,
            yaw_degrees: 0.0,
        }
    }
}

/// An event at one time, such as a sound.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Notify<N = String> {
    /// Clip seconds.
    pub time: f32,
    /// Whatever the game attaches.
    pub payload: N,
}

impl<N> Notify<N> {
    /// A notify at `time`.
    pub const fn new(time: f32, payload: N) -> Self {
        Self { time, payload }
    }
}

/// A span of the clip, such as "the weapon is live".
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[non_exhaustive]
pub struct NotifyWindow<W = String> {
    /// Clip seconds.
    pub start: f32,
    /// Clip seconds, after `start`.
    pub end: f32,
    /// Whatever the game attaches.
    pub payload: W,
}

impl<W> NotifyWindow<W> {
    /// A window from `start` to `end`.
    pub const fn new(start: f32, end: f32, payload: W) -> Self {
        Self {
            start,
            end,
            payload,
        }
    }
}

/// A span in which root motion is bent so that the character arrives at, or turns to, a target.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct WarpWindow {
    /// Clip seconds.
    pub start: f32,
    /// Clip seconds, after `start`.
    pub end: f32,
    /// The name under which the character keeps the target.
    pub target: String,
    /// How the movement is warped. Default `Skew`.
    pub translation: Translation,
    /// How the yaw is warped. Default `Slerp`.
    pub rotation: Rotation,
    /// Which yaw is wanted. Default `Match`; in a `skirmish` data file, `Facing`.
    pub aim: Aim,
    /// Leaves vertical motion as authored. Default true.
    pub ignore_vertical: bool,
    /// Allows for the motion after the window, so that the clip's end lands on the target rather
    /// than the window's. Default false.
    pub land_at_clip_end: bool,
    /// Paces the movement when the clip has none of its own in the window.
    pub easing: Easing,
    /// Metres to stop short of the target. A character already nearer does not back away.
    pub stop_distance: f32,
    /// Metres that the goal may lie from where the window was entered; 0 for no limit.
    pub max_distance: f32,
    /// The top speed as a multiple of the authored speed; 0 for no limit. Ignored when the clip
    /// does not move in the window.
    pub max_speed_ratio: f32,
    /// The share of the window, above 0 and at most 1, by which `Slerp` and `ClampedRate` finish
    /// turning. Default 1.
    pub time_multiplier: f32,
    /// Degrees per real second that `ClampedRate` and `ConstantRate` may add. Default 360.
    pub max_rate_degrees: f32,
}

impl Default for WarpWindow {
    fn default() -> Self {
        Self {
            start: 0.0,
            end: 0.0,
            target: String::new(),
            translation: Translation::Skew,
            rotation: Rotation::Slerp,
            aim: Aim::Match,
            ignore_vertical: true,
            land_at_clip_end: false,
            easing: Easing::Linear,
            stop_distance: 0.0,
            max_distance: 0.0,
            max_speed_ratio: 0.0,
            time_multiplier: 1.0,
            max_rate_degrees: 360.0,
        }
    }
}

impl WarpWindow {
    /// A window that takes the target's position and yaw.
    pub fn new(start: f32, end: f32, target: impl Into<String>) -> Self {
        Self {
            start,
            end,
            target: target.into(),
            ..Self::default()
        }
    }

    /// A window that only turns towards the target, as a melee wind-up does.
    pub fn facing(start: f32, end: f32, target: impl Into<String>) -> Self {
        Self {
            translation: Translation::Off,
            aim: Aim::Facing,
            ..Self::new(start, end, target)
        }
    }

    pub(crate) fn moves(&self) -> bool {
        self.translation != Translation::Off
    }

    pub(crate) fn turns(&self) -> bool {
        self.rotation != Rotation::Off
    }

    pub(crate) fn needs_target(&self) -> bool {
        self.turns() || matches!(self.translation, Translation::Skew | Translation::Simple)
    }
}

/// How a warp window changes movement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Translation {
    /// Leaves it alone.
    Off,
    /// Stretches the path to the goal and keeps its sideways shape.
    #[default]
    Skew,
    /// Heads straight for the goal and keeps only the clip's pacing.
    Simple,
    /// Multiplies the clip's X, Y and Z. Needs no target.
    Scale(f32, f32, f32),
}

/// How a warp window changes yaw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Rotation {
    /// Leaves it alone.
    Off,
    /// Spreads the correction evenly over the time left.
    #[default]
    Slerp,
    /// As `Slerp`, but no faster than `max_rate_degrees`.
    ClampedRate,
    /// Corrects at `max_rate_degrees` until done.
    ConstantRate,
    /// Stretches the clip's own turn; as `Slerp` where none is left.
    Scale,
}

/// Which yaw a warp window turns to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Aim {
    /// The target's own yaw. A bare location has none, so the rotation stays as authored.
    #[default]
    Match,
    /// Towards the target's position.
    Facing,
}

/// The pacing of movement added to a clip that stands still.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Easing {
    /// Constant speed.
    #[default]
    Linear,
    /// Starts slowly (quadratic).
    In,
    /// Ends slowly (quadratic).
    Out,
    /// Starts and ends slowly (smoothstep).
    InOut,
}

impl Easing {
    /// The share of the way covered when `fraction` (0 to 1) of the time has passed.
    pub fn apply(self, fraction: f32) -> f32 {
        match self {
            Self::Linear => fraction,
            Self::In => fraction * fraction,
            Self::Out => fraction * (2.0 - fraction),
            Self::InOut => fraction * fraction * (3.0 - 2.0 * fraction),
        }
    }
}
