//! What a compiled tree is made of, and what its nodes are called with.
//!
//! [`Host`] and [`Tree`] are defined here because each needs the other: a tree's nodes are generic
//! over the host, and the host's trace hook is passed the tree. The modules below use both.

pub(crate) mod any;
pub(crate) mod call;
pub(crate) mod erased;
pub(crate) mod flat;
pub(crate) mod input;
pub(crate) mod shared;
pub(crate) mod traits;

use std::sync::Arc;

use self::flat::Flat;
use crate::{Journal, Signal, Trace};

/// The game's types and hooks, as its trees see them. Implement it on an empty type.
pub trait Host: Sized + 'static {
    /// What nodes may touch during one update. It may borrow the world.
    type Context<'a>;

    /// Passes each signal that was raised since the last call to `raise`. Called several times in
    /// an update, so it should be quick when there is none.
    #[inline]
    fn drain_signals(_context: &mut Self::Context<'_>, _raise: impl FnMut(Signal)) {}

    /// Receives debug events about what the brain does. `tree` is the brain's own tree or a dynamic
    /// subtree. The empty default compiles to nothing.
    #[inline]
    fn trace(_context: &mut Self::Context<'_>, _tree: &Tree<Self>, _event: Trace) {}

    /// The journal of the brain that is being updated, while a debugger watches it. The default has
    /// none, and compiles to nothing.
    #[inline]
    fn journal<'r>(_context: &'r mut Self::Context<'_>) -> Option<&'r mut Journal> {
        None
    }
}

/// A validated, immutable tree. Clones share it, and so do all the brains that run it.
#[doc(alias = "BehaviorTree", alias = "BehaviourTree")]
pub struct Tree<H: Host>(pub(crate) Arc<Flat<H>>);

impl<H: Host> Tree<H> {
    /// A hash of the structure, names, options and descriptions; the same on every platform.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.fingerprint() == other.fingerprint()
    }
}

impl<H: Host> Clone for Tree<H> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
