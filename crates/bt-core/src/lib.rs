#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod brain;
mod builder;
mod call;
mod caption;
mod compile;
mod conditions;
mod decorators;
mod erased;
mod error;
mod input;
mod inspect;
mod node;
mod options;
mod print;
mod run;
#[cfg(feature = "serde")]
mod save;
mod shared;
mod spare;
mod state;
mod tasks;
mod ticking;
mod traits;
mod tree;

pub use brain::{Brain, BrainStatus, Restart, Stop};
pub use builder::{Builder, build};
pub use call::{Call, CooldownUpdate, Label, RunId};
pub use compile::{MAX_DEPTH, MAX_NODES};
pub use conditions::AnyCondition;
pub use decorators::{Chance, Cooldown, ForceSuccess, Loop, TagCooldown, TimeLimit};
pub use error::{Attachment, BuildError, Problem, SubtreeCycle};
pub use input::Input;
pub use inspect::{DecoratorId, NodeId, NodeInfo, NodeKind, Trace};
pub use node::{AnyDecorator, AnyService, AnyTask, Node};
pub use options::{AbortMode, FinishMode, Notify, Role, Signal, Watch};
#[cfg(feature = "serde")]
pub use save::{
    LastingBrain, NamedTrees, Outline, RestoreError, STATE_VERSION, SaveError, SavedBrain,
};
pub use tasks::{FinishWithResult, Idle, SetTagCooldown, Wait};
pub use traits::{Abort, Condition, Decorator, Host, Memory, Outcome, Service, Status, Task};
pub use tree::Tree;
