//! The largest trees that are accepted.

/// The greatest depth of a tree, counted through fixed subtrees.
pub const MAX_DEPTH: usize = 128;

/// The most nodes, decorators and services in one tree, fixed subtrees included.
pub const MAX_NODES: usize = 30_000;
