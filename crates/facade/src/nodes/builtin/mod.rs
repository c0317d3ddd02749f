//! The built-in nodes. They use the public API alone, which `tests/public_nodes.rs` checks by
//! compiling this folder outside the crate.

/// Declares a node's settings: plain data that can grow, with a default and a setter for each field.
macro_rules! node {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty $(= $default:expr)?,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $kind,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: node!(@default $($default)?),)* }
            }
        }

        impl $name {
            $(
                $(#[$field_doc])*
                #[allow(clippy::wrong_self_convention, reason = "a setter has its field's name")]
                pub fn $field(mut self, $field: impl Into<$kind>) -> Self {
                    self.$field = $field.into();
                    self
                }
            )*
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default.into() };
}

mod animation;
mod combat;
mod cover;
mod cover_queries;
mod declared;
mod explain;
mod flow;
mod formations;
mod guns;
mod movement;
mod objects;
mod patterns;
mod places;
mod queries;
mod senses;
mod squads;
mod suspicion;
mod targets;
mod tokens;

pub use self::{animation::*, combat::*, declared::*, flow::*, guns::*, movement::*, places::*};
pub use self::{cover::*, cover_queries::*, formations::*, objects::*, squads::*};
pub use self::{queries::*, senses::*, suspicion::*, targets::*, tokens::*};
