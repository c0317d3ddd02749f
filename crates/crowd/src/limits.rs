//! The bounds on what a crowd holds.

/// The most agents that one crowd holds.
pub const MAX_AGENTS: usize = 1 << 20;

/// How far from the origin anything may be, in metres.
pub const MAX_COORDINATE: f32 = 1.0e6;

/// The version of a serialized [`Crowd`](crate::Crowd), which is also its first field.
pub const STATE_VERSION: u32 = 2;
