//! Calls the hooks that an edit to a running tree leaves owing.

use super::Runner;
use crate::{
    Host,
    model::shared::Part,
    state::{Goal, Phase},
};

impl<H: Host> Runner<'_, '_, H> {
    /// Enters a new decorator, starts a new or changed service, or restarts a changed leaf.
    #[cold]
    pub fn refresh(&mut self, depth: u8, part: Part) {
        if let Some(depth) = depth.checked_sub(1) {
            self.in_subtree(|subtree| subtree.refresh(depth, part));
            return;
        }
        let tree = self.tree;
        match part {
            Part::Decorator(index) => {
                if let Some(decorator) = tree.decorators.get(usize::from(index))
                    && self.state.is_active(tree, decorator.node)
                {
                    self.call_decorator(decorator, true, |call, memory_ref| {
                        decorator.any.inner.enter(call, memory_ref)
                    });
                }
            }
            Part::Service(index) => {
                if let Some(service) = tree.services.get(usize::from(index))
                    && (self.deactivate_service(index) || self.state.is_active(tree, service.node))
                {
                    self.start_service_search(index);
                    self.activate_service(index);
                }
            }
            Part::Leaf(index) => {
                if let Some(node) = tree.nodes.get(usize::from(index))
                    && let lane = self.lane(node.lane)
                    && (lane.node, lane.phase) == (index, Phase::Running)
                    && self.state.goal.is_none()
                {
                    self.abort(node.lane, Goal::Swap(index));
                }
            }
        }
    }
}
