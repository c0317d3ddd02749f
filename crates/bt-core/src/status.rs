//! The results of tasks and nodes.

use serde::{Deserialize, Serialize};

/// The result of a task's `execute` or `tick`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "Running", alias = "Success", alias = "Failure")]
pub enum Status {
    /// It finished with success.
    Succeeded,
    /// It finished with failure.
    Failed,
    /// It is still running.
    InProgress,
}

impl From<bool> for Status {
    fn from(succeeded: bool) -> Self {
        if succeeded {
            Self::Succeeded
        } else {
            Self::Failed
        }
    }
}

/// How a node ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(alias = "EBTNodeResult")]
pub enum Outcome {
    /// It finished with success.
    Succeeded,
    /// It finished with failure.
    Failed,
    /// It was interrupted.
    Aborted,
}

impl From<bool> for Outcome {
    fn from(succeeded: bool) -> Self {
        if succeeded {
            Self::Succeeded
        } else {
            Self::Failed
        }
    }
}

/// The result of a task's `abort`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abort {
    /// It has stopped.
    Done,
    /// It needs longer: a latent abort. No other task starts until it ends.
    InProgress,
}
