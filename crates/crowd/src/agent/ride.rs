//! The platforms that an agent and its goal are on.

use glam::Vec3;

use crate::platform::PlatformPose;

/// A platform, and where it was when what stands on it was last brought up to date.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub platform: u32,
    pub pose: PlatformPose,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ride {
    pub body: Option<Anchor>,
    pub goal: Option<Anchor>,
    /// How far the ground under the agent has moved since the last step.
    pub shift: Vec3,
    /// The velocity of that ground in the last step.
    pub velocity: Vec3,
}
