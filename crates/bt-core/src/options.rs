//! The options of decorators, composites and brains.

use serde::{Deserialize, Serialize};

/// A number, chosen by the host, for something that can change: a key, a tag, a door.
#[doc(alias = "event")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signal(pub u16);

/// What a decorator interrupts when its condition changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[doc(alias = "ObserverAborts", alias = "FlowAbortMode", alias = "interrupt")]
pub enum AbortMode {
    /// Nothing: it is tested only when a search arrives.
    #[default]
    None,
    /// Its own node, when the condition stops holding. Written `Self` in data files.
    #[serde(rename = "Self", alias = "SelfOnly")]
    SelfOnly,
    /// Whatever runs to the right of its node, when the condition starts to hold.
    LowerPriority,
    /// Both of these.
    Both,
}

impl AbortMode {
    pub(crate) fn aborts_self(self) -> bool {
        matches!(self, Self::SelfOnly | Self::Both)
    }

    pub(crate) fn aborts_lower(self) -> bool {
        matches!(self, Self::LowerPriority | Self::Both)
    }
}

/// What counts as a change for a decorator with an abort mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[doc(alias = "NotifyObserver")]
pub enum Notify {
    /// The condition's result changed.
    #[default]
    OnResultChange,
    /// Also each of its signals while the condition holds, which restarts its node.
    OnValueChange,
}

/// What a parallel does with its background when the main task ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FinishMode {
    /// Aborts it.
    #[default]
    Immediate,
    /// Lets it finish its pass.
    Delayed,
}

/// The kind of a decorator, which decides the options it allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A test with any abort mode.
    Condition,
    /// A test made only when a search arrives, like Chance.
    Gate,
    /// A test that may abort lower priorities but not its own node.
    Cooldown,
    /// Always aborts its own node, like TimeLimit. Cannot be inverted.
    Limit,
    /// Repeats its node. No abort mode; cannot be inverted.
    Loop,
    /// Only has hooks. No abort mode; cannot be inverted.
    Effect,
    /// Turns its node's failure into success. No abort mode; cannot be inverted.
    ForceSuccess,
}

impl Role {
    pub(crate) fn allows(self, mode: AbortMode) -> bool {
        match self {
            Self::Condition => true,
            Self::Cooldown => !mode.aborts_self(),
            Self::Limit => !mode.aborts_lower(),
            _ => mode == AbortMode::None,
        }
    }

    pub(crate) fn can_invert(self) -> bool {
        matches!(self, Self::Condition | Self::Gate | Self::Cooldown)
    }
}

/// When a decorator with an abort mode is tested again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Watch {
    pub(crate) signals: Vec<Signal>,
    pub(crate) interval: Option<f32>,
    pub(crate) timer: bool,
}

impl Watch {
    /// Never: the result cannot change.
    pub fn never() -> Self {
        Self::default()
    }

    /// When one of these is raised. It costs nothing in between.
    pub fn signals(signals: impl IntoIterator<Item = Signal>) -> Self {
        Self {
            signals: signals.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Once in every update.
    pub fn every_update() -> Self {
        Self::every(0.0)
    }

    /// This many seconds after each test. A positive interval uses the decorator's timer.
    pub fn every(seconds: f32) -> Self {
        Self {
            interval: Some(seconds),
            ..Self::default()
        }
    }

    /// When the timer of [`Call::start_timer`](crate::Call::start_timer) runs out, or a tag's
    /// cooldown is set.
    pub fn timer() -> Self {
        Self {
            timer: true,
            ..Self::default()
        }
    }

    /// Whenever either of the two applies.
    pub fn and(mut self, other: Self) -> Self {
        self.signals.extend(other.signals);
        self.interval = self
            .interval
            .into_iter()
            .chain(other.interval)
            .min_by(f32::total_cmp);
        self.timer |= other.timer;
        self
    }
}

/// How a new duration combines with a tag's running cooldown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CooldownUpdate {
    /// It counts from now.
    #[default]
    Replace,
    /// It is added to what is left.
    Add,
}

/// How to stop a brain. Either way its tasks are aborted and every node is left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    /// Waits for latent aborts.
    #[default]
    Safe,
    /// Ends them at once.
    Forced,
}

/// How to restart a brain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Restart {
    /// Searches again from the top, keeping memory, timers and cooldowns. If the search finds no
    /// task, or the brain is stopped, nothing changes.
    #[default]
    Reevaluate,
    /// A safe stop, then a fresh start.
    Full,
}
