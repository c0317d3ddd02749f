//! Notices when an agent enters a node that the page has marked.

use std::collections::BTreeMap;

use serde::Deserialize;
use skirmish::{ActorId, ActorView, Game, Sim};

use crate::{Brain, Frame, Tree};

/// A node at which to stop.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(super) struct Breakpoint {
    /// The archetype that it is for.
    name: String,
    /// The one agent that it is for, if not all of that archetype.
    agent: Option<u32>,
    /// From the top down, each node's title and how many earlier siblings share it. Unlike an
    /// index, this outlasts an edit elsewhere in the tree.
    path: Vec<(String, usize)>,
}

impl Breakpoint {
    fn node_in(&self, tree: &Tree) -> Option<u32> {
        let mut parent = None;
        for (title, twins) in &self.path {
            let nodes = (0..).zip(&tree.nodes);
            let mut alike =
                nodes.filter(|(_, node)| node.parent == parent && node.title() == title);
            parent = Some(alike.nth(*twins)?.0);
        }
        parent
    }

    fn is_active_in(&self, brain: &Brain) -> bool {
        let node = self.node_in(&brain.tree);
        node.is_some_and(|node| brain.active.contains(&node))
    }

    fn is_for(&self, actor: ActorView<'_>) -> bool {
        self.name == actor.archetype_name() && self.agent.is_none_or(|it| it == actor.id().number())
    }
}

/// What the frame before held.
#[derive(Default)]
pub(super) struct Entries {
    time: f64,
    brains: BTreeMap<u32, Brain>,
}

impl Entries {
    /// The first agent that entered a marked node in this frame, and the node's title.
    pub fn find<G: Game>(
        &mut self,
        sim: &Sim<G>,
        frame: &Frame,
        breakpoints: &[Breakpoint],
    ) -> Option<(u32, String)> {
        let brains = frame.bodies.iter();
        let brains = brains.filter_map(|body| Some((body.id, body.brain.clone()?)));
        let now = Self {
            time: frame.time,
            brains: brains.collect(),
        };
        let before = std::mem::replace(self, now);
        let entered = |actor: ActorView<'_>, breakpoint: &Breakpoint| {
            let id = actor.id().number();
            let brain = self.brains.get(&id)?;
            let index = breakpoint.node_in(&brain.tree)?;
            let is_entered = match last_entry(sim, actor.id(), index) {
                // A frame that is recorded again, with no step, has entered nothing.
                Some(time) => time == frame.time && time != before.time,
                // A brain that has just started, or been reloaded, has no journal yet.
                None => {
                    let earlier = before.brains.get(&id);
                    brain.active.contains(&index)
                        && !earlier.is_some_and(|brain| breakpoint.is_active_in(brain))
                }
            };
            is_entered.then(|| (id, brain.tree.nodes[index as usize].title().to_owned()))
        };
        sim.world().actors().find_map(|actor| {
            let mut own = breakpoints.iter().filter(|it| it.is_for(actor));
            own.find_map(|breakpoint| entered(actor, breakpoint))
        })
    }
}

fn last_entry<G: Game>(sim: &Sim<G>, actor: ActorId, node: u32) -> Option<f64> {
    let controller = sim.controller_of(actor)?;
    let mut entries = controller.journal?.last_entries(controller.brain?);
    entries.nth(node as usize)?
}
