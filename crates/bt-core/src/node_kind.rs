//! The kinds of node.

/// What a node is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeKind {
    /// See [`Node::selector`](crate::Node::selector).
    Selector,
    /// See [`Node::sequence`](crate::Node::sequence).
    Sequence,
    /// See [`Node::parallel`](crate::Node::parallel).
    SimpleParallel,
    /// See [`Node::random_selector`](crate::Node::random_selector).
    RandomSelector,
    /// See [`Node::utility_selector`](crate::Node::utility_selector).
    UtilitySelector,
    /// A fixed subtree, whose top is this node's only child.
    RunBehavior,
    /// See [`Node::dynamic_subtree`](crate::Node::dynamic_subtree).
    RunBehaviorDynamic,
    /// Any other leaf.
    Task,
}
