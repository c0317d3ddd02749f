//! Nodes that shape the flow.

use crate::adapters::tree_blackboard::{self as keyed, Param};
use crate::bt_core;
use crate::nodes::{AnyDecorator, Bind, Node, TreeBuilder};
use crate::{Fault, Game};

node! {
    /// A task that runs until it is aborted.
    Idle {}
}

node! {
    /// A decorator that turns its node's failure into success, for an optional step.
    ForceSuccess {}
}

node! {
    /// A task that ends at once.
    FinishWithResult {
        /// `Succeeded`, the default, or `Failed`.
        result: bt_core::FinishWithResult,
    }
}

node! {
    /// A task that waits for as many seconds as a key holds.
    WaitBlackboardTime {
        /// A Float or Int key.
        key: String,
    }
}

node! {
    /// A task that runs another tree once, on the same blackboard. The decorators on that tree's
    /// top node act in this one.
    RunBehavior {
        /// The name of the tree.
        tree: String,
    }
}

node! {
    /// A task that runs the tree which [`Sim::set_subtree`](crate::Sim::set_subtree) has put in a
    /// slot, and fails if there is none.
    RunBehaviorDynamic {
        /// The name of the slot.
        slot: String,
        /// The tree to run while the slot is empty.
        fallback: Option<String>,
    }
}

impl<G: Game> Bind<G, Node<G>> for Idle {
    fn bind(&self, _: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        Ok(Node::task(bt_core::Idle))
    }
}

impl<G: Game> Bind<G, AnyDecorator<G>> for ForceSuccess {
    fn bind(&self, _: &mut TreeBuilder<'_, G>) -> Result<AnyDecorator<G>, Fault> {
        Ok(AnyDecorator::new(bt_core::ForceSuccess))
    }
}

impl<G: Game> Bind<G, Node<G>> for FinishWithResult {
    fn bind(&self, _: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        Ok(Node::task(self.result))
    }
}

impl<G: Game> Bind<G, Node<G>> for WaitBlackboardTime {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        keyed::Wait::new(Param::key(&self.key)).bind(tree)
    }
}

impl<G: Game> Bind<G, Node<G>> for RunBehavior {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        Ok(Node::subtree(tree.subtree(&self.tree)?.0))
    }
}

impl<G: Game> Bind<G, Node<G>> for RunBehaviorDynamic {
    fn bind(&self, tree: &mut TreeBuilder<'_, G>) -> Result<Node<G>, Fault> {
        let fallback = self
            .fallback
            .as_deref()
            .map(|name| tree.subtree(name))
            .transpose()?;
        Ok(Node::dynamic_subtree(
            &self.slot,
            fallback.map(|(_, tree)| tree),
        ))
    }
}
