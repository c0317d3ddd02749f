//! Shows how an agent chooses its velocity, for debugging.

use glam::{Vec2, Vec3};

use crate::avoidance::{HalfPlane, Observed};
use crate::index::Index;
use crate::movement::observe;
use crate::neighbors::Surroundings;
use crate::peer::Peer;
use crate::plane::lift;
use crate::state::State;
use crate::{AgentId, Crowd};

/// A limit on velocity: the safe ones are on the side of `point` that `normal` points to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Constraint {
    /// A velocity on the edge.
    pub point: Vec3,
    /// Horizontal.
    pub normal: Vec3,
    /// The neighbour that causes it; none for a wall.
    pub neighbor: Option<AgentId>,
}

/// A velocity that sampling tried.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The candidate.
    pub velocity: Vec3,
    /// The lowest wins.
    pub penalty: f32,
}

/// How an agent chooses its velocity.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AvoidanceReport {
    /// The bodies that it considers, nearest first.
    pub neighbors: Vec<AgentId>,
    /// From walls and, with ORCA, from the neighbours that it could hit soon.
    pub constraints: Vec<Constraint>,
    /// With sampling. There are none if it could hit nobody, and one if its way is clear.
    pub samples: Vec<Sample>,
    /// The velocity it would have if it were alone.
    pub preferred: Vec3,
    /// The velocity it takes, within its acceleration.
    pub chosen: Vec3,
}

impl AvoidanceReport {
    fn of(observed: &Observed, state: &State) -> Self {
        let id = |index| Some(state.at(index)?.0);
        let constraint = |&(plane, neighbor): &(HalfPlane, Option<u32>)| Constraint {
            point: lift(plane.normal * plane.offset),
            normal: lift(plane.normal),
            neighbor: neighbor.and_then(id),
        };
        let sample = |&(velocity, penalty): &(Vec2, f32)| Sample {
            velocity: lift(velocity),
            penalty,
        };
        Self {
            neighbors: observed.neighbors.iter().copied().filter_map(id).collect(),
            constraints: observed.constraints.iter().map(constraint).collect(),
            samples: observed.samples.iter().map(sample).collect(),
            preferred: lift(observed.preferred),
            chosen: lift(observed.chosen),
        }
    }
}

impl Crowd {
    /// Has later steps keep how these agents, in place of any others, choose their velocities, for
    /// [`explain`](Self::explain). It changes neither the steps nor what is saved.
    pub fn watch_avoidance(&mut self, agents: impl IntoIterator<Item = AgentId>) {
        self.watched.clear();
        self.watched.extend(agents.into_iter().map(|id| id.index));
        self.watched.sort_unstable();
    }

    /// How a [watched](Self::watch_avoidance) agent chose its velocity in the last step, or `None`
    /// if it did not steer. If it [kept](crate::CrowdSettings::avoidance_seconds) an earlier
    /// choice, the velocity is the one it took, and the rest is what it would have found.
    ///
    /// For any other agent, it works through the avoidance of a step of `dt` seconds from where
    /// everyone now stands, changing nothing. That takes time in proportion to the whole crowd. A
    /// stale id or a sidelined agent gives `None`.
    pub fn explain(&self, id: AgentId, dt: f32) -> Option<AvoidanceReport> {
        let state = &self.state;
        let agent = state.agent(id).filter(|agent| !agent.is_sidelined())?;
        if self.watched.binary_search(&id.index).is_ok() {
            return Some(AvoidanceReport::of(self.scratch.observed(id.index)?, state));
        }
        let dt = dt.max(1.0e-5);
        let peer = |index| {
            state
                .at(index)
                .map_or_else(Peer::default, |(_, agent)| Peer::of(agent, index, dt))
        };
        let peers: Vec<Peer> = (0..state.slots.len() as u32).map(peer).collect();
        let mut index = Index::default();
        index.rebuild_from_peers(&peers);
        let surroundings = Surroundings {
            peers: &peers,
            index: &index,
        };
        let observed = observe(agent, id.index, surroundings, dt);
        Some(AvoidanceReport::of(&observed, state))
    }
}
