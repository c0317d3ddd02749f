//! The ids of nodes, decorators and task runs, and hashed names.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

/// A node's position in tree order; the top is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u16);

/// A decorator's position among all those of its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DecoratorId(pub u16);

/// Identifies one run of a task within its brain. A stale id is ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RunId(pub(crate) u32);

/// The name of a shared cooldown or of a dynamic subtree's slot, hashed once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub(crate) hash: u64,
    name: Arc<str>,
}

impl From<&str> for Label {
    fn from(name: &str) -> Self {
        Self {
            hash: xxhash_rust::xxh3::xxh3_64(name.as_bytes()),
            name: name.into(),
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
