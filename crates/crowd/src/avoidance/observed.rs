//! A decision together with what went into it, for debugging.

use glam::Vec2;

use super::{Choice, HalfPlane, Observer, accelerate, decide};
use crate::agent::Agent;
use crate::neighbors::Neighbor;
use crate::peer::Peer;

/// Agents are named by their indices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Observed {
    pub neighbors: Vec<u32>,
    pub constraints: Vec<(HalfPlane, Option<u32>)>,
    /// Each velocity with its penalty.
    pub samples: Vec<(Vec2, f32)>,
    pub preferred: Vec2,
    pub chosen: Vec2,
}

impl Observed {
    #[cold]
    pub fn decide<'a>(
        &mut self,
        agent: &Agent,
        own: &Peer,
        neighbors: &[Neighbor<'a>],
        dt: f32,
    ) -> Choice<'a> {
        let choice = decide(agent, own, neighbors, dt, self);
        self.neighbors.extend(neighbors.iter().map(|it| it.index));
        let (course, most) = (choice.course, agent.settings.acceleration * dt);
        self.preferred = agent.preferred;
        self.chosen = accelerate(own.velocity, course.chosen, course.is_clear, most);
        choice
    }
}

impl Observer for Observed {
    fn constraint(&mut self, plane: HalfPlane, neighbor: Option<u32>) {
        self.constraints.push((plane, neighbor));
    }

    fn sample(&mut self, velocity: Vec2, penalty: f32) {
        self.samples.push((velocity, penalty));
    }
}
