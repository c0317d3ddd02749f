//! Shows how an agent chooses its velocity, for debugging.

use glam::{Vec2, Vec3};

use crate::avoidance::{HalfPlane, Observer, decide};
use crate::grid::Found;
use crate::index::Index;
use crate::movement::neighbor_range;
use crate::neighbors::{Neighbors, Surroundings};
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

/// How an agent would choose its velocity where everyone now stands.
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

struct Recorder<'a> {
    state: &'a State,
    report: AvoidanceReport,
}

impl Observer for Recorder<'_> {
    fn constraint(&mut self, plane: HalfPlane, neighbor: Option<u32>) {
        self.report.constraints.push(Constraint {
            point: lift(plane.normal * plane.offset),
            normal: lift(plane.normal),
            neighbor: neighbor.and_then(|index| Some(self.state.at(index)?.0)),
        });
    }

    fn sample(&mut self, velocity: Vec2, penalty: f32) {
        self.report.samples.push(Sample {
            velocity: lift(velocity),
            penalty,
        });
    }
}

impl Crowd {
    /// Works through one agent's avoidance for a step of `dt` seconds, changing nothing. It takes
    /// time in proportion to the whole crowd. A stale id or a sidelined agent gives `None`.
    pub fn explain(&self, id: AgentId, dt: f32) -> Option<AvoidanceReport> {
        let state = &self.state;
        let agent = state.agent(id).filter(|agent| !agent.is_sidelined())?;
        let dt = dt.max(1.0e-5);
        let peer = |index| {
            state
                .at(index)
                .map_or_else(Peer::default, |(_, agent)| Peer::of(agent, index, dt))
        };
        let peers: Vec<Peer> = (0..state.slots.len() as u32).map(peer).collect();
        let mut index = Index::default();
        index.rebuild_from_peers(&peers);
        let own = &peers[id.index()];
        let range = neighbor_range(agent, own);
        let mut neighbors = Neighbors::new();
        Surroundings {
            peers: &peers,
            index: &index,
        }
        .scan(
            id.index,
            range,
            agent.neighborhood,
            &mut Found::default(),
            &mut Vec::new(),
            &mut neighbors,
        );
        let mut recorder = Recorder {
            state,
            report: AvoidanceReport::default(),
        };
        let chosen = lift(decide(agent, own, &neighbors, dt, &mut recorder).velocity);
        Some(AvoidanceReport {
            neighbors: neighbors
                .iter()
                .filter_map(|neighbor| Some(state.at(neighbor.index)?.0))
                .collect(),
            preferred: lift(agent.preferred),
            chosen,
            ..recorder.report
        })
    }
}
