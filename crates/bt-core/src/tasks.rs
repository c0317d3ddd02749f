//! The built-in tasks.

use crate::setters::setters;
use crate::{Call, CooldownUpdate, Decorator, Host, Input, Label, Outcome, Role, Status, Task};

/// Waits, then succeeds; never in the update in which it started.
pub struct Wait<H: Host> {
    seconds: Input<H>,
    deviation: Input<H>,
}

impl<H: Host> Wait<H> {
    /// Waits this many seconds.
    pub fn new(seconds: impl Into<Input<H>>) -> Self {
        Self {
            seconds: seconds.into(),
            deviation: 0.0.into(),
        }
    }

    setters! {
        /// A run waits up to this many seconds more or less, drawn at random.
        deviation: impl Into<Input<H>>,
    }
}

impl<H: Host> Task<H> for Wait<H> {
    type Memory = ();

    fn describe(&self) -> String {
        match self.deviation.constant() {
            Some(0.0) => format!("Wait({})", self.seconds),
            _ => format!("Wait({} ± {})", self.seconds, self.deviation),
        }
    }

    fn execute(&self, call: &mut Call<'_, '_, H>, _: &mut ()) -> Status {
        let (seconds, deviation) = (self.seconds.read(call), self.deviation.read(call));
        let seconds = call.random_around(seconds, deviation);
        call.start_timer(seconds);
        Status::InProgress
    }

    fn ticks(&self) -> bool {
        false
    }

    fn tick(&self, _: &mut Call<'_, '_, H>, _: &mut (), _: f32) -> Status {
        Status::Succeeded
    }

    fn check(&self) -> Result<(), String> {
        self.seconds.check_not_negative("seconds")?;
        self.deviation.check_not_negative("deviation")
    }
}

/// Runs until it is aborted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Idle;

impl<H: Host> Task<H> for Idle {
    type Memory = ();

    fn describe(&self) -> String {
        "Idle".into()
    }

    fn execute(&self, _: &mut Call<'_, '_, H>, _: &mut ()) -> Status {
        Status::InProgress
    }

    fn ticks(&self) -> bool {
        false
    }
}

/// Ends at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum FinishWithResult {
    /// With success.
    #[default]
    Succeeded,
    /// With failure.
    Failed,
}

impl<H: Host> Task<H> for FinishWithResult {
    type Memory = ();

    fn describe(&self) -> String {
        format!("FinishWithResult({self:?})")
    }

    fn execute(&self, _: &mut Call<'_, '_, H>, _: &mut ()) -> Status {
        (*self == Self::Succeeded).into()
    }
}

/// Sets a tag's cooldown: as a task when it runs, as a decorator when its node is left.
pub struct SetTagCooldown<H: Host> {
    pub(crate) tag: Label,
    pub(crate) seconds: Input<H>,
    pub(crate) update: CooldownUpdate,
}

impl<H: Host> SetTagCooldown<H> {
    /// Replaces the tag's cooldown with this many seconds.
    pub fn new(tag: &str, seconds: impl Into<Input<H>>) -> Self {
        Self {
            tag: tag.into(),
            seconds: seconds.into(),
            update: CooldownUpdate::Replace,
        }
    }

    setters! {
        /// It chooses how the time combines with a running cooldown.
        update: CooldownUpdate,
    }

    pub(crate) fn parameters(&self) -> String {
        let sign = if self.update == CooldownUpdate::Add {
            "+"
        } else {
            ""
        };
        format!("{}, {sign}{}", self.tag, self.seconds)
    }
}

impl<H: Host> Task<H> for SetTagCooldown<H> {
    type Memory = ();

    fn describe(&self) -> String {
        format!("SetTagCooldown({})", self.parameters())
    }

    fn execute(&self, call: &mut Call<'_, '_, H>, _: &mut ()) -> Status {
        let seconds = self.seconds.read(call);
        call.set_cooldown(&self.tag, seconds, self.update);
        Status::Succeeded
    }

    fn check(&self) -> Result<(), String> {
        self.seconds.check_not_negative("seconds")
    }
}

impl<H: Host> Decorator<H> for SetTagCooldown<H> {
    /// The seconds, as read on entry.
    type Memory = f32;

    fn describe(&self) -> String {
        Task::describe(self)
    }

    fn enter(&self, call: &mut Call<'_, '_, H>, seconds: &mut f32) {
        *seconds = self.seconds.read(call);
    }

    fn leave(&self, call: &mut Call<'_, '_, H>, seconds: &mut f32, _: Outcome) {
        call.set_cooldown(&self.tag, *seconds, self.update);
    }

    fn role(&self) -> Role {
        Role::Effect
    }

    fn check(&self) -> Result<(), String> {
        Task::check(self)
    }
}
