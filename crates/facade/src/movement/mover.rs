//! How one actor moves and turns.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Focus, Move};
use crate::base::{ActiveColumn, ActorId, Ticket};
use crate::crowd::AgentId;

/// How Skirmish would move a body in this step, warped root motion and knock-backs included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wanted {
    /// In metres a second, for the whole of the step.
    pub velocity: Vec3,
    /// The yaw at the end of the step, in radians.
    pub yaw: f32,
    /// Whether a montage or a knock-back decides them, and not steering.
    pub is_driven: bool,
}

/// A push that overrides an actor's own movement.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct KnockBack {
    pub velocity: Vec3,
    pub seconds_left: f32,
    pub may_leave_mesh: bool,
}

/// What an actor's montage does to its movement in this step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum RootMotion {
    #[default]
    NoMontage,
    InPlace,
    Moving {
        translation: Vec3,
        yaw: f32,
    },
}

/// Where a slot or a place in cover puts a body in this step, whatever its montage does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin {
    pub translation: Vec3,
    pub may_leave_mesh: bool,
    /// With none, it turns as usual.
    pub yaw: Option<f32>,
}

impl Pin {
    pub fn free(translation: Vec3, yaw: Option<f32>) -> Self {
        Self {
            translation,
            may_leave_mesh: true,
            yaw,
        }
    }

    pub fn on_surface(translation: Vec3) -> Self {
        Self {
            translation,
            may_leave_mesh: false,
            yaw: None,
        }
    }
}

pub(crate) type Movers = ActiveColumn<ActorId, Mover>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mover {
    pub wanted: Wanted,
    /// Animation sets it in each step, just before it is read.
    #[serde(skip)]
    pub root_motion: RootMotion,
    /// Set before the move and cleared by it, in each step.
    #[serde(skip)]
    pub pin: Option<Pin>,
    /// Whether its body was last found to hold its ground, which saves asking the crowd.
    #[serde(skip)]
    pub last_hold: Option<(AgentId, bool)>,
    pub knock_back: Option<KnockBack>,
    pub walk: Option<(Ticket, Move)>,
    /// Whether that move follows an actor, and has only its last known position to go by.
    pub is_goal_lost: bool,
    /// Oldest first.
    pub focuses: SmallVec<[(Ticket, Focus); 1]>,
    /// Each with the index of the loose tag that goes with it.
    pub strafes: SmallVec<[(Ticket, Option<u32>); 1]>,
    pub crouches: Vec<Ticket>,
    pub is_crouched_by_game: bool,
}

impl Mover {
    pub fn facing(yaw: f32) -> Self {
        let mut mover = Self::default();
        mover.wanted.yaw = yaw;
        mover
    }

    /// The latest focus, or else the goal of a strafing move.
    pub fn focus(&self) -> Option<Focus> {
        self.focuses.last().map(|(_, focus)| *focus).or_else(|| {
            let (place, speed) = (self.walk.filter(|(_, walk)| walk.strafe)?.1.goal, None);
            Some(Focus { place, speed })
        })
    }

    /// Whether something drives it or it follows an actor, either of which takes work in each step.
    pub fn is_busy(&self) -> bool {
        self.wanted.is_driven
            || self.root_motion != RootMotion::NoMontage
            || self.pin.is_some()
            || self.knock_back.is_some()
            || (self.walk.as_ref()).is_some_and(|(_, walk)| walk.goal.actor().is_some())
    }

    pub fn is_strafing(&self) -> bool {
        !self.strafes.is_empty()
    }
}
