//! One actor: its pose, its montage, and everything that has been asked of it.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::slots::slot_id;
use super::{Hold, Holds, KnockBack, Outcome, Performance, Ticket};
use crate::crowd::AgentId;
use crate::defs::Kind;
use crate::geometry::ActorId;
use crate::motion_warp::{self, Player, Pose};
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

/// Counts of what has befallen an actor. A brain compares them with those that it last saw, so
/// it misses nothing however many steps it skips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct News {
    pub tags: Count,
    pub attributes: Count,
    pub other: Count,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Count(pub u32);

impl Count {
    pub fn raise(&mut self) {
        self.0 = self.0.wrapping_add(1);
    }
}

/// Laid out as written, with what every step reads first, so that it fills few cache lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(C)]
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
    pub holds: Holds,
    pub news: News,
    /// Every how many steps it senses and thinks.
    pub interval: u32,
    pub viewer_distance: f32,
    /// A snapshot keeps it beside the actor, since it is restored through its montage.
    #[serde(skip)]
    pub player: Player<ActorId>,
    pub performance: Option<Performance>,
    pub knock_back: Option<KnockBack>,
    /// The last performance's empty list, kept for its memory.
    #[serde(skip)]
    pub spare_events: Vec<motion_warp::Event>,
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
            holds: Holds::default(),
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

    /// Leaves `outcome` for the brain, unless it has released the ticket.
    pub fn conclude(&mut self, ticket: Ticket, outcome: Outcome) {
        if self.holds.replace(ticket, Hold::Done(outcome)) {
            self.news.other.raise();
        }
    }

    pub fn perceived_pose(&self) -> crate::perception::Pose {
        crate::perception::Pose::new(self.pose.position, self.pose.yaw).with_velocity(self.velocity)
    }
}
