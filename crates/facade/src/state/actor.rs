//! One actor: its pose, its montage, and everything that has been asked of it.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::slots::slot_id;
use super::{Contest, KnockBack, Move, Outcome, Performance, Place, Pool, Ticket};
use crate::crowd::AgentId;
use crate::defs::Kind;
use crate::eqs;
use crate::gas_lite::RunId;
use crate::geometry::ActorId;
use crate::motion_warp::{self, Player, Pose, TargetId};
use crate::perception::Team;

slot_id! {
    /// One controller of a [`Sim`](crate::Sim). It goes stale when the controller is removed.
    ControllerId
}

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

/// Something to turn towards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Focus {
    pub place: Place,
    /// The interpolation speed. By default the archetype's.
    pub speed: Option<f32>,
}

/// What becomes of a query's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Delivery {
    /// The index of the key that takes it.
    pub into: Option<u8>,
    pub clear_on_fail: bool,
    /// Set if the query picks a target.
    pub contest: Option<Contest>,
}

/// What a ticket stands for, until it is released.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Hold {
    Move(Move),
    Query(eqs::Ticket, Delivery),
    Ability(RunId),
    Montage,
    Focus(Focus),
    Strafe {
        /// The index of a loose tag that goes with it.
        tag: Option<u32>,
    },
    Claim,
    WarpTarget(TargetId),
    Token(Pool, Arc<str>),
    /// It has ended, and the brain has yet to hear.
    Done(Outcome),
}

/// Counts of what has befallen an actor. A brain compares them with those that it last saw, so
/// it misses nothing however many steps it skips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct News {
    pub tags: Count,
    pub attributes: Count,
    pub other: Count,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Count(u32);

impl Count {
    pub fn raise(&mut self) {
        self.0 = self.0.wrapping_add(1);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Actor {
    /// Index into the archetypes.
    pub kind: u32,
    pub team: Team,
    pub height: f32,
    pub pose: Pose,
    pub velocity: Vec3,
    pub acceleration: Vec3,
    pub wanted: Wanted,
    /// Its body in the crowd, for as long as it lives.
    pub agent: Option<AgentId>,
    pub controller: Option<ControllerId>,
    /// Oldest first. Several phases read them on every tick, so the usual few are kept in place.
    pub holds: SmallVec<[(Ticket, Hold); 4]>,
    pub news: News,
    /// Every how many steps it senses and thinks.
    pub interval: u32,
    pub viewer_distance: f32,
    /// A snapshot keeps it beside the actor, since it is restored through its montage.
    #[serde(skip)]
    pub player: Player<ActorId>,
    pub performance: Option<Performance>,
    /// The last performance's empty list, kept for its memory.
    #[serde(skip)]
    pub spare_events: Vec<motion_warp::Event>,
    pub knock_back: Option<KnockBack>,
    /// The weapon's hilt and tip in the world, where the game supplies them.
    pub weapon: Option<[Vec3; 2]>,
    /// The health that each attacker has taken from it.
    pub damage_taken: Vec<(ActorId, f32)>,
    /// Whom it touched on the last step, if it has that sense.
    pub touching: Vec<ActorId>,
    pub patrol: Option<Arc<[Vec3]>>,
}

impl Actor {
    pub fn new(index: u32, kind: &Kind, pose: Pose) -> Self {
        Self {
            kind: index,
            team: kind.def.team,
            height: kind.def.height,
            pose,
            velocity: Vec3::ZERO,
            acceleration: Vec3::ZERO,
            wanted: Wanted {
                yaw: pose.yaw,
                ..Wanted::default()
            },
            agent: None,
            controller: None,
            holds: SmallVec::new(),
            news: News::default(),
            interval: 1,
            viewer_distance: 0.0,
            player: Player::default(),
            performance: None,
            spare_events: Vec::new(),
            knock_back: None,
            weapon: None,
            damage_taken: Vec::new(),
            touching: Vec::new(),
            patrol: None,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.agent.is_some()
    }

    pub fn middle(&self) -> Vec3 {
        self.pose.position + Vec3::Y * (self.height / 2.0)
    }

    pub fn hold(&self, ticket: Ticket) -> Option<&Hold> {
        let mut holds = self.holds.iter();
        holds.find_map(|(held, hold)| (*held == ticket).then_some(hold))
    }

    pub fn take_hold(&mut self, ticket: Ticket) -> Option<Hold> {
        let index = self.holds.iter().position(|(held, _)| *held == ticket)?;
        Some(self.holds.remove(index).1)
    }

    /// The first ticket whose hold is `wanted`.
    pub fn ticket_where(&self, wanted: impl Fn(&Hold) -> bool) -> Option<Ticket> {
        let mut holds = self.holds.iter();
        holds.find_map(|(ticket, hold)| wanted(hold).then_some(*ticket))
    }

    /// Leaves `outcome` for the brain, unless it has released the ticket.
    pub fn conclude(&mut self, ticket: Ticket, outcome: Outcome) {
        if let Some((_, hold)) = self.holds.iter_mut().find(|(held, _)| *held == ticket) {
            *hold = Hold::Done(outcome);
            self.news.other.raise();
        }
    }

    pub fn walk(&self) -> Option<(Ticket, &Move)> {
        self.holds.iter().find_map(|(ticket, hold)| match hold {
            Hold::Move(walk) => Some((*ticket, walk)),
            _ => None,
        })
    }

    /// The latest focus, or else the goal of a strafing move.
    pub fn focus(&self) -> Option<Focus> {
        let mut holds = self.holds.iter().rev();
        let focus = holds.find_map(|(_, hold)| match hold {
            Hold::Focus(focus) => Some(*focus),
            _ => None,
        });
        focus.or_else(|| {
            let (_, walk) = self.walk().filter(|(_, walk)| walk.strafe)?;
            Some(Focus {
                place: walk.goal,
                speed: None,
            })
        })
    }

    pub fn focus_of(&self, ticket: Ticket) -> Option<Place> {
        match self.hold(ticket)? {
            Hold::Focus(focus) => Some(focus.place),
            _ => None,
        }
    }

    pub fn is_strafing(&self) -> bool {
        self.ticket_where(|hold| matches!(hold, Hold::Strafe { .. }))
            .is_some()
    }

    pub fn perceived_pose(&self) -> crate::perception::Pose {
        crate::perception::Pose::new(self.pose.position, self.pose.yaw).with_velocity(self.velocity)
    }
}
