//! The events that a player raises.

/// Something that happened to a montage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Event {
    /// The [`key`](crate::Play::key) that the montage was played with.
    pub key: u64,
    /// The clip time at which it happened.
    pub time: f32,
    /// What happened.
    pub kind: EventKind,
}

/// The kinds of [`Event`]. The numbers index the lists of the [`MontageDef`](crate::MontageDef).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum EventKind {
    /// This entry of `notifies` was reached.
    Notify(usize),
    /// This entry of `windows` opened.
    Begin(usize),
    /// An open window played from one clip time to a later one. A window's spans are contiguous, so
    /// sweeping a weapon over each misses nothing.
    Tick {
        /// The entry of `windows`.
        window: usize,
        /// Where the span starts.
        from: f32,
        /// Where it ends.
        to: f32,
    },
    /// This entry of `windows` closed. Every `Begin` gets exactly one.
    End(usize),
    /// This entry of `warps` opened.
    WarpBegin(usize),
    /// This entry of `warps` has no target and plays as authored. Raised once per opening.
    MissingTarget(usize),
    /// A warp window closed. Every `WarpBegin` gets exactly one.
    WarpEnd {
        /// The entry of `warps`.
        warp: usize,
        /// The distance left to the goal, in metres, after a limit or an interruption; 0 without a
        /// target.
        distance_left: f32,
        /// The absolute angle left to turn, in radians; 0 without a target.
        angle_left: f32,
    },
    /// Playback entered this entry of `sections`. A loop raises it each time round.
    Section(usize),
    /// The blend-out has started. The weight reaches 0 at the end of the clip.
    BlendOut,
    /// The montage played to its end.
    Completed,
    /// The montage was stopped or replaced.
    Interrupted,
}
