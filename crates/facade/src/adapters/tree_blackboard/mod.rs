//! Behaviour trees that read, write and watch a blackboard.
//!
//! A host implements [`BoardHost`] and forwards its board's changes with [`drain_keys`]. Or use
//! [`BoardOnly`], whose context is just the board. Each node here is a plain struct that names its
//! keys, and [`Bind::bind`] resolves them against a schema.
//!
//! ```
//! use skirmish::adapters::tree_blackboard::{Bind, Binder, BoardOnly, KeyQuery, Param, Wait};
//! use skirmish::blackboard::{Blackboard, KeyType, Query, SchemaDef};
//! use skirmish::bt_core::{AbortMode, Brain, Node, Tree};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let schema = SchemaDef::new("Guard")
//!     .key("Distance", KeyType::Float)
//!     .key("Patience", KeyType::Float)
//!     .build()?;
//! let keys = Binder::new(&schema);
//! let is_far = KeyQuery::new("Distance", Query::AtLeast(6.0)).bind(&keys)?;
//! let tree = Tree::<BoardOnly<u32>>::new(&Node::selector([
//!     Node::task(skirmish::bt_core::Idle).named("Chase").when(is_far.aborts(AbortMode::Both)),
//!     Node::from(Wait::new(Param::key("Patience")).bind(&keys)?),
//! ]))?;
//!
//! let (mut brain, mut board) = (Brain::new(&tree, 1), Blackboard::new(&schema, 7));
//! brain.update(&mut board, 0.1);
//! board.set(schema.key::<f32>("Distance")?, 9.0);
//! brain.update(&mut board, 0.1);
//! assert!(brain.active_nodes().any(|node| node.name() == Some("Chase")));
//! # Ok(())
//! # }
//! ```

/// Declares a node's settings: plain data that can grow, with defaults for what a file leaves out.
macro_rules! settings {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty $(= $default:expr)?,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $kind,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: settings!(@default $($default)?),)* }
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default.into() };
}

mod bind;
mod host;
mod keyed;
mod param;
mod timed;

pub use bind::{Bind, Binder};
pub(crate) use host::show_key;
pub use host::{BoardHost, BoardOnly, drain_keys, host_signal, key_signal};
pub use keyed::{ClearKey, CompareKeys, ConditionalLoop, KeyQuery, SetKey, UsesSchema};
pub use param::{BoundParam, Param, ParamValue};
pub use timed::{Chance, Cooldown, Loop, SetTagCooldown, TagCooldown, TimeLimit, Wait};
