//! Debug events.

use crate::{DecoratorId, NodeId, Outcome};

/// A debug event, which is passed to [`Host::trace`](crate::Host::trace).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trace {
    /// The node became active.
    Entered(NodeId),
    /// The node is no longer active.
    Left(NodeId, Outcome),
    /// This decorator failed, so a search skipped the node.
    Rejected(NodeId, DecoratorId),
    /// This decorator of the node stopped holding, and the node is about to be aborted.
    AbortedSelf(NodeId, DecoratorId),
    /// This decorator is about to abort what runs, so that its node can start or restart.
    Preempted(NodeId, DecoratorId),
}
