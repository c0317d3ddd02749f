#![doc = include_str!("../README.md")]
//!
//! # Main types
//! | Job | Types |
//! |---|---|
//! | Build a tree | [`build`], [`Builder`], [`Node`], [`Tree`], [`Host`] |
//! | Run it | [`Brain`], [`Status`], [`Outcome`] |
//! | Write your own nodes | [`Task`], [`Condition`], [`Decorator`], [`Service`], [`Call`] |
//! | Interrupt a branch | [`AbortMode`], [`Watch`], [`Signal`] |
//! | Built-in tasks | [`Wait`], [`Idle`], [`FinishWithResult`], [`SetTagCooldown`] |
//! | Built-in decorators | [`Cooldown`], [`TimeLimit`], [`Loop`], [`Chance`], [`ForceSuccess`] |
//! | Debug | [`Trace`], [`Journal`], [`WhyNot`], [`NodeInfo`] |
#![forbid(unsafe_code)]

mod brain;
mod builder;
mod caption;
mod compile;
mod conditions;
mod decorators;
mod error;
mod ids;
mod inspect;
mod journal;
mod limits;
mod model;
mod node;
mod node_kind;
mod options;
mod print;
mod run;
#[cfg(feature = "serde")]
mod save;
mod setters;
mod spare;
mod state;
mod status;
mod tasks;
mod ticking;
mod time;
mod trace;
mod why_not;

pub use brain::{Brain, BrainStatus};
pub use builder::{Builder, build};
pub use conditions::AnyCondition;
pub use decorators::{Chance, Cooldown, ForceSuccess, Loop, TagCooldown, TimeLimit};
pub use error::{Attachment, BuildError, Problem, SubtreeCycle};
pub use ids::{DecoratorId, Label, NodeId, RunId};
pub use inspect::NodeInfo;
pub use journal::{Interruption, Journal, Test};
pub use limits::{MAX_DEPTH, MAX_NODES};
pub use model::any::{AnyDecorator, AnyService, AnyTask};
pub use model::call::Call;
pub use model::input::Input;
pub use model::traits::{Condition, Decorator, Memory, Service, Task};
pub use model::{Host, Tree};
pub use node::Node;
pub use node_kind::NodeKind;
pub use options::{
    AbortMode, CooldownUpdate, FinishMode, Notify, Restart, Role, Signal, Stop, Watch,
};
#[cfg(feature = "serde")]
pub use save::{
    LastingBrain, NamedTrees, Outline, RestoreError, STATE_VERSION, SaveError, SavedBrain,
    TreeMigration,
};
pub use status::{Abort, Outcome, Status};
pub use tasks::{FinishWithResult, Idle, SetTagCooldown, Wait};
pub use trace::Trace;
pub use why_not::WhyNot;
