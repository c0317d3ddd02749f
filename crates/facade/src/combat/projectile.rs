//! Things in flight.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Bystanders, Charge, NoiseDef};
use crate::base::ActorId;
use crate::gas_lite::{Spec, Tag};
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
    /// Seconds until it is gone, or its fuse ends.
    pub seconds_left: f32,
    /// The owner's team, which decides whom it hits once the owner is gone.
    pub(crate) team: Team,
    pub(crate) gravity: f32,
    pub(crate) blockable: bool,
}

/// A projectile with all that it carries, so that it needs neither its owner nor its montage.
#[derive(Clone, Debug)]
pub(crate) struct Shot {
    pub projectile: Projectile,
    pub effect: Option<Spec<ActorId>>,
    pub bystanders: Bystanders,
    pub burst: Option<Box<Charge>>,
    /// Whether it bursts when its time is up, and not before.
    pub has_fuse: bool,
    pub impact_noise: Option<NoiseDef>,
    pub near_miss: Option<NearMiss>,
}

#[derive(Clone, Debug)]
pub(crate) struct NearMiss {
    pub event: Tag,
    pub radius: f32,
    /// Where the shot started. It misses nobody who is behind that.
    pub muzzle: Vec3,
    /// Who has been told, since each is told once.
    pub told: Vec<ActorId>,
}
