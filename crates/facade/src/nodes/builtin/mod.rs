//! The built-in nodes.

/// Declares a node's settings, with a chainable setter for each field.
macro_rules! node {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty $(= $default:expr)?,)* }) => {
        settings! { $(#[$doc])* $name { $($(#[$field_doc])* $field: $kind $(= $default)?,)* } }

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
}

mod animation;
mod combat;
mod flow;
mod movement;
mod patterns;
mod places;
mod queries;
mod senses;
mod tactics;
mod targets;

pub use self::{animation::*, combat::*, flow::*, movement::*, places::*};
pub use self::{queries::*, senses::*, tactics::*, targets::*};

use crate::adapters::tree_blackboard::settings;
