//! Blasts that have yet to go off.

use glam::Vec3;

use super::{Bystanders, NoiseDef};
use crate::base::ActorId;
use crate::gas_lite::Spec;
use crate::perception::Team;

/// An area that has yet to go off, such as a grenade on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "danger", alias = "telegraph")]
pub struct PendingBlast {
    /// Whose it is. They may since have gone.
    pub owner: ActorId,
    /// Its centre.
    pub position: Vec3,
    /// In metres.
    pub radius: f32,
    /// Seconds until it goes off.
    pub seconds_left: f32,
}

/// All that a blast needs but a place.
#[derive(Clone, Debug)]
pub(crate) struct Charge {
    pub owner: ActorId,
    pub team: Team,
    pub effect: Spec<ActorId>,
    pub radius: f32,
    pub knock_back: f32,
    pub blockable: bool,
    pub bystanders: Bystanders,
    pub spares_owner: bool,
    /// Seconds until it goes off, once it is placed.
    pub delay: f32,
    pub noise: Option<NoiseDef>,
}

#[derive(Clone, Debug)]
pub(crate) struct PlacedCharge {
    pub charge: Charge,
    pub position: Vec3,
    /// Those whom it would hurt and who know of it. They do not forget as they turn to run.
    pub noticed_by: Vec<ActorId>,
}

impl PlacedCharge {
    pub fn view(&self) -> PendingBlast {
        PendingBlast {
            owner: self.charge.owner,
            position: self.position,
            radius: self.charge.radius,
            seconds_left: self.charge.delay,
        }
    }
}
