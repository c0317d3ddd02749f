//! Turns the waits at links into costs for route searches.

use glam::Vec3;

use crate::agent::{Agent, Stage};
use crate::link::QueueCost;
use crate::state::State;

/// An agent counts only this fraction of the wait in its own queue, so that it does not go back
/// and forth between two that are alike.
const OWN_QUEUE_WEIGHT: f32 = 0.75;
/// A wait of fewer seconds is not worth a detour.
const MIN_WAIT: f32 = 1.5;

#[derive(Clone, Copy, Debug)]
struct Wait {
    mesh: u16,
    link: u64,
    seconds: f32,
    entry: Vec3,
}

/// The wait that a newcomer would have at each link that has a queue.
#[derive(Debug, Default)]
pub(crate) struct QueueCosts {
    waits: Vec<Wait>,
}

impl QueueCosts {
    /// `agents` must include everyone who has a passage.
    pub fn measure(&mut self, agents: &[u32], state: &State) {
        let waits = agents.iter().filter_map(|&index| {
            let (_, agent) = state.at(index)?;
            let passage = agent.passage.as_deref()?;
            let seconds = passage.wait + passage.delay;
            (seconds >= MIN_WAIT && passage.stage != Stage::Crossing).then_some(Wait {
                mesh: agent.settings.layer.mesh,
                link: passage.link,
                seconds,
                entry: passage.entry,
            })
        });
        self.waits.clear();
        self.waits.extend(waits);
        let key = |wait: &Wait| (wait.mesh, wait.link);
        (self.waits).sort_by(|a, b| key(a).cmp(&key(b)).then(b.seconds.total_cmp(&a.seconds)));
        self.waits.dedup_by_key(|wait| key(wait));
    }

    /// Replaces `costs` with those that one agent faces, by link.
    pub fn list(&self, agent: &Agent, costs: &mut Vec<QueueCost>) {
        let (settings, own) = (&agent.settings, agent.passage.as_deref());
        let on_its_mesh = self
            .waits
            .iter()
            .filter(|it| it.mesh == settings.layer.mesh);
        costs.clear();
        costs.extend(on_its_mesh.filter_map(|wait| {
            let seconds = match own.filter(|own| own.link == wait.link) {
                Some(own) => OWN_QUEUE_WEIGHT * own.wait,
                None => wait.seconds,
            };
            // The queue shrinks while the agent walks there.
            let metres = seconds * settings.max_speed - agent.position.distance(wait.entry);
            let link = wait.link;
            (metres > 0.0).then_some(QueueCost { link, metres })
        }));
    }
}
