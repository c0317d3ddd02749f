//! Things in flight.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::ActorId;
use crate::perception::Team;

/// A projectile in flight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Projectile {
    /// How many were launched before it.
    pub number: u32,
    /// Who launched it, and may since have gone.
    pub owner: ActorId,
    /// Its centre.
    pub position: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// In metres.
    pub radius: f32,
    /// Seconds until it is gone.
    pub seconds_left: f32,
    /// The owner's team, which decides whom it hits once the owner is gone.
    pub(crate) team: Team,
    pub(crate) gravity: f32,
    pub(crate) blockable: bool,
}
