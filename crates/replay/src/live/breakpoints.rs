//! Notices when an agent enters a node that the page has marked.

use std::collections::BTreeMap;

use serde::Deserialize;
use skirmish::{Event, EventKind};

use crate::{Body, Brain, Frame, Tree};

/// A node at which to stop.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(super) struct Breakpoint {
    /// The name of the bodies that it is for, which is their archetype's.
    name: String,
    /// The one body that it is for, if not all of that name.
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

    fn is_for(&self, body: &Body) -> bool {
        self.name == body.name && self.agent.is_none_or(|agent| agent == body.id)
    }
}

/// Each agent's brain in the frame before.
#[derive(Default)]
pub(super) struct Entries(BTreeMap<u32, Brain>);

impl Entries {
    /// The first agent that entered a marked node in this frame, and the node's title.
    pub fn find<'a>(
        &mut self,
        frame: &'a Frame,
        events: &[Event],
        breakpoints: &[Breakpoint],
    ) -> Option<(u32, &'a str)> {
        let brains = frame.bodies.iter();
        let brains = brains.filter_map(|body| Some((body.id, body.brain.clone()?)));
        let before = std::mem::replace(&mut self.0, brains.collect());
        let entered = |body: &'a Body, breakpoint: &Breakpoint| {
            let brain = body.brain.as_ref().filter(|_| breakpoint.is_for(body))?;
            let index = breakpoint.node_in(&brain.tree)?;
            let node = &brain.tree.nodes[index as usize];
            let was_active = before.get(&body.id).map(|it| breakpoint.is_active_in(it));
            // A node that is left within the step, or entered afresh, shows only in the events.
            let is_reported = events.iter().any(|event| {
                event.actor.number() == body.id
                    && matches!(&event.kind, EventKind::Branch { name, .. }
                        if node.name.as_deref() == Some(name))
            });
            let is_new = brain.active.contains(&index) && was_active != Some(true);
            (is_new || is_reported).then(|| (body.id, node.title()))
        };
        let mut bodies = frame.bodies.iter();
        bodies.find_map(|body| breakpoints.iter().find_map(|it| entered(body, it)))
    }
}
