//! Actors' capsules in the crowd, and searches among them.

use std::cell::RefCell;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Actor, ActorId, Kind};
use crate::crowd::{AgentId, Crowd, CrowdError, SweepHit};

thread_local! {
    /// Memory for the crowd's answers. Nothing in it outlives a call.
    static FOUND: RefCell<(Vec<AgentId>, Vec<SweepHit>)> = RefCell::default();
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bodies {
    pub crowd: Crowd,
}

impl Bodies {
    /// Gives an actor a body in the crowd.
    pub fn add(&mut self, id: ActorId, actor: &mut Actor, kind: &Kind) -> Result<(), CrowdError> {
        let mut settings = kind.agent;
        (settings.user_data, settings.height) = (id.to_bits(), actor.height);
        let agent = self.crowd.add(actor.pose.position, settings)?;
        actor.agent = Some(agent);
        if kind.def.gives_way {
            Ok(())
        } else {
            self.crowd.hold(agent)
        }
    }

    pub fn actor(&self, agent: AgentId) -> Option<ActorId> {
        Some(ActorId::from_bits(
            self.crowd.agent(agent)?.settings().user_data,
        ))
    }

    /// Replaces `found` with the actors that a query of the crowd gives, in order of id.
    pub fn find(&self, found: &mut Vec<ActorId>, query: impl FnOnce(&Crowd, &mut Vec<AgentId>)) {
        FOUND.with_borrow_mut(|(agents, _)| {
            query(&self.crowd, agents);
            found.clear();
            found.extend(agents.iter().filter_map(|agent| self.actor(*agent)));
            found.sort_unstable();
        });
    }

    /// Replaces `found` with the actors that touch the capsule round a segment.
    pub fn touching(&self, [start, end]: [Vec3; 2], radius: f32, found: &mut Vec<ActorId>) {
        self.find(found, |crowd, agents| {
            crowd.overlap_capsule(start, end, radius, agents)
        });
    }

    /// The first `wanted` actor that a sweep of the crowd meets, and at what fraction of the way.
    pub fn first_met(
        &self,
        sweep: impl FnOnce(&Crowd, &mut Vec<SweepHit>),
        wanted: impl Fn(ActorId) -> bool,
    ) -> Option<(ActorId, f32)> {
        FOUND.with_borrow_mut(|(_, hits)| {
            sweep(&self.crowd, hits);
            let mut met = hits
                .iter()
                .filter_map(|hit| Some((self.actor(hit.agent)?, hit.fraction)));
            met.find(|(actor, _)| wanted(*actor))
        })
    }
}
