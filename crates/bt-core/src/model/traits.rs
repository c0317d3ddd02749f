//! The traits that a game implements for its own nodes.

use std::any::TypeId;

use serde::{Serialize, de::DeserializeOwned};

use crate::{Abort, Call, Host, Outcome, Role, Status, Watch};

/// What a node keeps for each agent. It is cloned and saved with the brain; `()` takes no space.
#[doc(alias = "NodeMemory")]
pub trait Memory: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static {}
impl<T: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static> Memory for T {}

/// A leaf of the tree.
#[allow(unused_variables, reason = "the names document the hooks")]
#[doc(alias = "BTTaskNode", alias = "action", alias = "leaf")]
pub trait Task<H: Host>: Send + Sync + 'static {
    /// State for one run, reset before each `execute` unless [`keeps_memory`](Self::keeps_memory).
    type Memory: Memory;

    /// The task and its parameters, such as `Wait(1.5)`. It is part of the tree's fingerprint.
    fn describe(&self) -> String;

    /// Starts a run. One in progress ends through `tick` or [`Brain::finish`](crate::Brain::finish).
    fn execute(&self, call: &mut Call<'_, '_, H>, memory: &mut Self::Memory) -> Status;

    /// Overrides when [`tick`](Self::tick) is called; most tasks leave it out. True means on
    /// every update, even while a timer runs. False means only when a timer runs out.
    fn ticks(&self) -> bool {
        crate::ticking::default_ticks()
    }

    /// Continues a run, on every update after the one that started it. `dt` is that of this update.
    ///
    /// Once the run has called [`Call::start_timer`], it is ticked only when a timer runs out,
    /// until it calls [`Call::stop_timer`]. A task that waits for a timer, or has no `tick`, leaves
    /// the brain idle.
    fn tick(&self, call: &mut Call<'_, '_, H>, memory: &mut Self::Memory, dt: f32) -> Status {
        call.task_without_tick = Some(TypeId::of::<Self>());
        Status::InProgress
    }

    /// Interrupts a run; called at most once for each.
    fn abort(&self, call: &mut Call<'_, '_, H>, memory: &mut Self::Memory) -> Abort {
        Abort::Done
    }

    /// Takes the place of `tick` during a latent abort, which ends when this returns `Done` or on
    /// [`Brain::finish_abort`](crate::Brain::finish_abort).
    fn tick_abort(&self, call: &mut Call<'_, '_, H>, memory: &mut Self::Memory, dt: f32) -> Abort {
        self.tick(call, memory, dt);
        Abort::InProgress
    }

    /// Called exactly once for each `execute`.
    fn finished(&self, call: &mut Call<'_, '_, H>, memory: &mut Self::Memory, outcome: Outcome) {}

    /// Whether the memory outlasts a run, until the brain is started afresh.
    fn keeps_memory(&self) -> bool {
        false
    }

    /// Checks the parameters when the tree is built.
    ///
    /// # Errors
    /// What is wrong, for the tree's author.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

/// A test without memory. It serves as a decorator, or as an operand of And, Or and Not.
#[doc(alias = "guard", alias = "predicate")]
pub trait Condition<H: Host>: Send + Sync + 'static {
    /// The test and its parameters. It is part of the tree's fingerprint.
    fn describe(&self) -> String;

    /// Whether it holds now.
    fn test(&self, call: &mut Call<'_, '_, H>) -> bool;

    /// When to test again, if it has an abort mode.
    fn watch(&self) -> Watch {
        Watch::every_update()
    }

    /// Checks the parameters when the tree is built.
    ///
    /// # Errors
    /// What is wrong, for the tree's author.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

/// A guard or modifier on a node, with memory and hooks.
#[allow(unused_variables, reason = "the names document the hooks")]
#[doc(alias = "BTDecorator")]
pub trait Decorator<H: Host>: Send + Sync + 'static {
    /// State that lasts until the brain is started afresh.
    type Memory: Memory;

    /// The decorator and its parameters. It is part of the tree's fingerprint.
    fn describe(&self) -> String;

    /// Whether the node may run, before any inversion. A pass does not mean that it will be entered.
    fn test(&self, call: &mut Call<'_, '_, H>, memory: &mut Self::Memory) -> bool {
        true
    }

    /// When to test again, if it has an abort mode.
    fn watch(&self) -> Watch {
        Watch::every_update()
    }

    /// Its node is entered.
    fn enter(&self, call: &mut Call<'_, '_, H>, memory: &mut Self::Memory) {}

    /// Its node is left.
    fn leave(&self, call: &mut Call<'_, '_, H>, memory: &mut Self::Memory, outcome: Outcome) {}

    /// Whether to run the node again, after [`Call::passes`] passes. It is called for a
    /// [`Role::Condition`], the default, and of a [`Role::Loop`].
    fn repeat(&self, call: &mut Call<'_, '_, H>, memory: &mut Self::Memory) -> bool {
        false
    }

    /// What kind of decorator this is, which decides the options it allows.
    fn role(&self) -> Role {
        Role::Condition
    }

    /// Checks the parameters when the tree is built.
    ///
    /// # Errors
    /// What is wrong, for the tree's author.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

/// Periodic work while a node is active.
#[allow(unused_variables, reason = "the names document the hooks")]
#[doc(alias = "BTService")]
pub trait Service<H: Host>: Send + Sync + 'static {
    /// State that lasts until the brain is started afresh.
    type Memory: Memory;

    /// The service and its parameters. It is part of the tree's fingerprint.
    fn describe(&self) -> String;

    /// A search has passed the node's decorators. It may still find no task, and not enter it.
    fn search_start(&self, call: &mut Call<'_, '_, H>, memory: &mut Self::Memory) {}

    /// Its node is entered.
    fn activate(&self, call: &mut Call<'_, '_, H>, memory: &mut Self::Memory) {}

    /// Its interval has passed, or the time that it gave [`Call::start_timer`]. `dt` is the time
    /// since its last tick or its activation.
    fn tick(&self, call: &mut Call<'_, '_, H>, memory: &mut Self::Memory, dt: f32) {}

    /// Its node is left.
    fn deactivate(&self, call: &mut Call<'_, '_, H>, memory: &mut Self::Memory) {}

    /// Checks the parameters when the tree is built.
    ///
    /// # Errors
    /// What is wrong, for the tree's author.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}
