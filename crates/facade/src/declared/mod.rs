//! Tasks and conditions that the definitions declare, and that the game carries out between steps.

mod definitions;
pub(crate) mod saved;
mod state;

pub use self::definitions::{ConditionDef, DeclaredCondition, DeclaredTask, TaskDef};
pub(crate) use self::definitions::{DeclaredDefs, DeclaredDraft, TaskRequest};
pub(crate) use self::state::DeclaredState;
pub use self::state::RunningTask;
