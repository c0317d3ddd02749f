//! A montage as plain data.

use glam::Vec3;

use crate::setters::setters;

/// The longest clip, and the most clip time that one update may cover, in seconds.
pub const MAX_LENGTH: f32 = 600.0;

/// The most sections, notifies, notify windows or warp windows that a montage may have of each.
pub const MAX_ITEMS: usize = 4096;

/// A one-off animation with timed events, as written in code or a file.
///
/// `N` is the payload of notifies, and `W` that of notify windows. Times are in clip seconds, from
/// 0 to `length`. [`Montage::new`](crate::Montage::new) validates it.
#[doc(alias = "AnimMontage")]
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
    /// The root motion keys, in time order, or none. A single key moves the root from the origin,
    /// starting at time 0.
    pub root: Vec<RootKey>,
    /// Events that fire at one clip time.
    pub notifies: Vec<Notify<N>>,
    /// Spans that raise `Begin`, `Tick` and `End` events. They may overlap.
    pub windows: Vec<NotifyWindow<W>>,
    /// Spans in which root motion is warped. Two may overlap only if one warps translation and the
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

impl<N, W> MontageDef<N, W> {
    setters! {
        length: f32,
        blend_in: f32,
        blend_out: f32,
        sections: impl IntoIterator<Item = Section> => Vec,
        root: impl IntoIterator<Item = RootKey> => Vec,
        notifies: impl IntoIterator<Item = Notify<N>> => Vec,
        windows: impl IntoIterator<Item = NotifyWindow<W>> => Vec,
        warps: impl IntoIterator<Item = WarpWindow> => Vec,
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
    /// A section that continues into the next one.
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

/// A root motion key: the root's position and yaw at one clip time.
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

    setters! {
        yaw_degrees: f32,
    }
}

/// An animation event at one clip time, such as a sound.
#[doc(alias("AnimNotify", "animation_event"))]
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
    /// The game's own data.
    pub payload: N,
}

impl<N> Notify<N> {
    /// A notify at `time`.
    pub const fn new(time: f32, payload: N) -> Self {
        Self { time, payload }
    }
}

/// A span of the clip, such as the time in which a weapon can hit. Unreal calls it a notify state.
#[doc(alias("AnimNotifyState", "notify_state"))]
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
    /// The game's own data.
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

/// A span in which root motion is warped, so that the character reaches or faces a target.
#[doc(alias("RootMotionModifier", "SkewWarp"))]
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
    /// The name of the warp target, as given to [`Player::set_target`](crate::Player::set_target).
    pub target: String,
    /// How the movement is warped. Default `Skew`.
    pub translation: Translation,
    /// How the yaw is warped. Default `Slerp`.
    pub rotation: Rotation,
    /// Which yaw to turn to. Default `Match`; in a `skirmish` data file, `Facing`.
    pub aim: Aim,
    /// Leaves vertical motion as authored. Default true.
    pub ignore_vertical: bool,
    /// Accounts for the root motion after the window, so that the character is on the target at the
    /// end of the clip, not at the end of the window. Default false.
    pub land_at_clip_end: bool,
    /// The easing of the added movement, used when the clip has no root motion in the window.
    pub easing: Easing,
    /// Metres to stop short of the target. A character already nearer does not back away.
    pub stop_distance: f32,
    /// The furthest that the goal may be from where the window began, in metres; 0 for no limit.
    pub max_distance: f32,
    /// The top speed as a multiple of the authored speed; 0 for no limit. Ignored when the clip
    /// does not move in the window.
    pub max_speed_ratio: f32,
    /// The fraction of the window, above 0 and at most 1, in which `Slerp` and `ClampedRate` finish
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
    /// A window that warps to the target's position and yaw.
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

    setters! {
        start: f32,
        end: f32,
        target: impl Into<String>,
        translation: Translation,
        rotation: Rotation,
        aim: Aim,
        ignore_vertical: bool,
        land_at_clip_end: bool,
        easing: Easing,
        stop_distance: f32,
        max_distance: f32,
        max_speed_ratio: f32,
        time_multiplier: f32,
        max_rate_degrees: f32,
    }
}

/// How a warp window changes movement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Translation {
    /// No change.
    Off,
    /// Stretches the path to the goal and keeps its sideways shape.
    #[default]
    Skew,
    /// Moves straight to the goal, and keeps only the clip's speed profile.
    Simple,
    /// Multiplies the clip's X, Y and Z. Needs no target.
    Scale(f32, f32, f32),
}

/// How a warp window changes yaw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Rotation {
    /// No change.
    Off,
    /// Spreads the correction evenly over the time left.
    #[default]
    Slerp,
    /// As `Slerp`, but no faster than `max_rate_degrees`.
    ClampedRate,
    /// Corrects at `max_rate_degrees` until done.
    ConstantRate,
    /// Scales the clip's own turn. Acts as `Slerp` if the clip has no turn left.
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

/// The easing of movement that is added to a clip with no root motion.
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
    /// The fraction of the distance covered when `fraction` (0 to 1) of the time has passed.
    pub fn apply(self, fraction: f32) -> f32 {
        match self {
            Self::Linear => fraction,
            Self::In => fraction * fraction,
            Self::Out => fraction * (2.0 - fraction),
            Self::InOut => fraction * fraction * (3.0 - 2.0 * fraction),
        }
    }
}
