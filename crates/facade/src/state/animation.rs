//! The montage that an actor plays, and the windows that are open in it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Ticket;
use crate::gas_lite::PlayId;
use crate::geometry::ActorId;
use crate::motion_warp::{self, Pose};

/// Who asked for a montage, and so hears how it went.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Asker {
    Ability(PlayId),
    Ticket(Ticket),
    Nobody,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct OpenWindow {
    /// Index into the montage's windows.
    pub index: u32,
    /// Whom its weapon has met, since each counts once.
    pub victims: Vec<ActorId>,
    /// The weapon's hilt and tip in the world, as last swept.
    pub ends: Option<[Vec3; 2]>,
}

impl OpenWindow {
    pub fn new(index: u32) -> Self {
        Self {
            index,
            victims: Vec::new(),
            ends: None,
        }
    }
}

/// One playing of a montage, from its start until the fight has heard of its end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Performance {
    /// Index into the montages.
    pub montage: u32,
    pub asker: Asker,
    /// The level of the ability, for the effects that it launches.
    pub level: f32,
    /// Whether it starts again each time it completes.
    pub looping: bool,
    pub open: Vec<OpenWindow>,
    /// What the latest move passed, for the fight to act on.
    pub passed: Vec<motion_warp::Event>,
    /// The pose before the latest move, from which weapons are swept.
    pub from: Pose,
}

/// A shove that moves an actor in place of its own will.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct KnockBack {
    pub velocity: Vec3,
    pub seconds_left: f32,
    pub may_leave_mesh: bool,
}
