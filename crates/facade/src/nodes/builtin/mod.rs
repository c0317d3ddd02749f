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

mod acts;
mod checks;
mod flow;
mod holds;
mod moves;
mod patterns;
mod places;
mod queries;
mod senses;
mod targets;
mod token;

pub use acts::{ActivateAbility, PlayAnimation, PlaySound};
pub use checks::{Attribute, CanActivate, HasTags, IsOfClass, TagMatch};
pub use flow::{
    FinishWithResult, ForceSuccess, Idle, RunBehavior, RunBehaviorDynamic, WaitBlackboardTime,
};
pub use holds::{Claim, DefaultFocus, OrientToTarget, Strafing, UpdateWarpTarget};
pub use moves::{MoveDirectlyToward, MoveTo, NextWaypoint, RotateToFace};
pub use places::{ConeCheck, DistanceTo, DoesPathExist, IsAtLocation, KeepInCone, PathTest};
pub use queries::{QueryService, RunQuery};
pub use senses::{MakeNoise, RequestPrediction, Stimulus, TellTeam};
pub use targets::{SelectTarget, TargetChoice};
pub use token::Token;

use crate::adapters::tree_blackboard::settings;
