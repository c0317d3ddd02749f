//! Errors in building a tree.

use std::fmt;

use crate::{AbortMode, MAX_DEPTH, MAX_NODES, NodeKind};

/// One of a node's attachments, by its position in the node's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    /// A decorator.
    Decorator(usize),
    /// A service.
    Service(usize),
}

/// What is wrong with a node.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The top node is a leaf.
    #[error("the top node of a tree must be a composite")]
    TopIsNotComposite,
    /// The first child of a parallel is a composite or a subtree.
    #[error("the main child of a parallel must be a task, and not a subtree")]
    MainIsNotTask,
    /// The node's parent does not allow this abort mode.
    #[error("abort mode {mode:?} is not allowed {}", place(*parent))]
    AbortModeHere {
        /// The mode.
        mode: AbortMode,
        /// The parent's kind; `None` on the top node.
        parent: Option<NodeKind>,
    },
    /// The decorator does not allow this abort mode.
    #[error("`{decorator}` cannot have abort mode {mode:?}")]
    AbortMode {
        /// The decorator's description.
        decorator: String,
        /// The mode.
        mode: AbortMode,
    },
    /// The decorator has no test to negate.
    #[error("`{decorator}` cannot be inverted")]
    Inverse {
        /// The decorator's description.
        decorator: String,
    },
    /// A parameter is out of range, or an option has no meaning on this node.
    #[error("{0}")]
    Parameter(String),
    /// No subtree of this name was given.
    #[error("there is no subtree `{name}`")]
    UnknownSubtree {
        /// The name asked for.
        name: String,
    },
    /// A subtree runs itself.
    #[error("subtree `{name}` runs itself")]
    Recursion {
        /// The subtree's name.
        name: String,
    },
    /// See [`MAX_DEPTH`].
    #[error("the tree is more than {MAX_DEPTH} nodes deep")]
    TooDeep,
    /// See [`MAX_NODES`].
    #[error("the tree has more than {MAX_NODES} nodes, decorators and services")]
    TooLarge,
}

fn place(parent: Option<NodeKind>) -> String {
    parent.map_or("on the top node".into(), |kind| format!("under a {kind:?}"))
}

/// Why a tree is invalid, and where.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BuildError {
    /// The path to the node, such as `Selector > Chase[1] > Wait(2)[0]`.
    pub path: String,
    /// The same path as child indices; empty for the top node. A subtree's top is child 0.
    pub indices: Vec<usize>,
    /// The attachment at fault, if it is not the node itself.
    pub attachment: Option<Attachment>,
    /// What is wrong.
    pub problem: Problem,
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)?;
        match self.attachment {
            Some(Attachment::Decorator(index)) => write!(f, ", decorator {index}")?,
            Some(Attachment::Service(index)) => write!(f, ", service {index}")?,
            None => {}
        }
        write!(f, ": {}", self.problem)
    }
}

impl std::error::Error for BuildError {}

/// A tree that was put in a dynamic slot would run that same slot.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the subtree for slot `{slot}` would run itself")]
#[non_exhaustive]
pub struct SubtreeCycle {
    /// The slot's name.
    pub slot: String,
}
