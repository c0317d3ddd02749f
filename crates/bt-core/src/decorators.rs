//! The built-in decorators.

use crate::{
    Call, CooldownUpdate, Decorator, Host, Input, Outcome, Role, SetTagCooldown, Task, Watch,
};

/// Rejects its node for a while after each time it is left, however it ended.
pub struct Cooldown<H: Host>(Input<H>);

impl<H: Host> Cooldown<H> {
    /// A cooldown of this many seconds.
    pub fn new(seconds: impl Into<Input<H>>) -> Self {
        Self(seconds.into())
    }
}

impl<H: Host> Decorator<H> for Cooldown<H> {
    /// The seconds, as read on entry.
    type Memory = f32;

    fn describe(&self) -> String {
        format!("Cooldown({})", self.0)
    }

    fn test(&self, call: &mut Call<'_, '_, H>, _: &mut f32) -> bool {
        call.explain(explain_cooldown);
        !call.is_timer_running()
    }

    fn watch(&self) -> Watch {
        Watch::timer()
    }

    fn enter(&self, call: &mut Call<'_, '_, H>, seconds: &mut f32) {
        *seconds = self.0.read(call);
    }

    fn leave(&self, call: &mut Call<'_, '_, H>, seconds: &mut f32, _: Outcome) {
        call.start_timer(*seconds);
    }

    fn role(&self) -> Role {
        Role::Cooldown
    }

    fn check(&self) -> Result<(), String> {
        self.0.check_not_negative("seconds")
    }
}

fn explain_cooldown<H: Host>(call: &Call<'_, '_, H>) -> String {
    match call.is_timer_running() {
        true => format!("{:.2} s were left", call.timer - call.now()),
        false => "it had run out".into(),
    }
}

/// A [`Cooldown`] that belongs to a tag, so that several nodes share it.
pub struct TagCooldown<H: Host> {
    set: SetTagCooldown<H>,
    activates: bool,
}

impl<H: Host> TagCooldown<H> {
    /// Waits for the tag's cooldown, and sets it to this many seconds when its node is left.
    pub fn new(tag: &str, seconds: impl Into<Input<H>>) -> Self {
        Self {
            set: SetTagCooldown::new(tag, seconds),
            activates: true,
        }
    }

    /// Sets how it combines with a running cooldown.
    pub fn update(self, update: CooldownUpdate) -> Self {
        Self {
            set: self.set.update(update),
            ..self
        }
    }

    /// Only waits for the cooldown, and never sets it.
    pub fn passive(self) -> Self {
        Self {
            activates: false,
            ..self
        }
    }
}

impl<H: Host> Decorator<H> for TagCooldown<H> {
    /// The seconds, as read on entry.
    type Memory = f32;

    fn describe(&self) -> String {
        match self.activates {
            true => format!("TagCooldown({})", self.set.parameters()),
            false => format!("TagCooldown({})", self.set.tag),
        }
    }

    fn test(&self, call: &mut Call<'_, '_, H>, _: &mut f32) -> bool {
        call.timer = call.core.cooldown_end(&self.set.tag);
        call.explain(explain_cooldown);
        !call.is_timer_running()
    }

    fn watch(&self) -> Watch {
        Watch::timer()
    }

    fn enter(&self, call: &mut Call<'_, '_, H>, seconds: &mut f32) {
        self.set.enter(call, seconds);
    }

    fn leave(&self, call: &mut Call<'_, '_, H>, seconds: &mut f32, outcome: Outcome) {
        if self.activates {
            self.set.leave(call, seconds, outcome);
        }
    }

    fn role(&self) -> Role {
        Role::Cooldown
    }

    fn check(&self) -> Result<(), String> {
        Task::check(&self.set)
    }
}

/// Aborts its node, which then fails, when it has run too long.
#[doc(alias = "timeout")]
pub struct TimeLimit<H: Host>(Input<H>);

impl<H: Host> TimeLimit<H> {
    /// A limit of this many seconds from each entry.
    pub fn new(seconds: impl Into<Input<H>>) -> Self {
        Self(seconds.into())
    }
}

impl<H: Host> Decorator<H> for TimeLimit<H> {
    type Memory = ();

    fn describe(&self) -> String {
        format!("TimeLimit({})", self.0)
    }

    fn test(&self, call: &mut Call<'_, '_, H>, _: &mut ()) -> bool {
        let has_time = !call.is_active() || call.is_timer_running();
        if !has_time {
            call.explain(|_| "the time ran out".into());
        }
        has_time
    }

    fn watch(&self) -> Watch {
        Watch::timer()
    }

    fn enter(&self, call: &mut Call<'_, '_, H>, _: &mut ()) {
        let seconds = self.0.read(call);
        call.start_timer(seconds);
    }

    fn role(&self) -> Role {
        Role::Limit
    }

    fn check(&self) -> Result<(), String> {
        self.0.check_not_negative("seconds")
    }
}

enum Until<H: Host> {
    Passes(Input<H, u32>),
    Timeout(Input<H>),
    Aborted,
}

/// Repeats its node after success and failure alike. The parent sees the last result.
#[doc(alias = "repeater", alias = "repeat")]
pub struct Loop<H: Host>(Until<H>);

impl<H: Host> Loop<H> {
    /// Runs the node this many times, and at least once.
    pub fn times(passes: impl Into<Input<H, u32>>) -> Self {
        Self(Until::Passes(passes.into()))
    }

    /// Runs the node until it is rejected or aborted.
    pub fn forever() -> Self {
        Self(Until::Aborted)
    }

    /// Runs the node until a pass ends this many seconds after the first began.
    pub fn with_timeout(seconds: impl Into<Input<H>>) -> Self {
        Self(Until::Timeout(seconds.into()))
    }
}

impl<H: Host> Decorator<H> for Loop<H> {
    /// The number of passes, as read on the first entry.
    type Memory = u32;

    fn describe(&self) -> String {
        match &self.0 {
            Until::Passes(passes) => format!("Loop({passes})"),
            Until::Timeout(seconds) => format!("Loop(timeout {seconds})"),
            Until::Aborted => "Loop(forever)".into(),
        }
    }

    fn watch(&self) -> Watch {
        if matches!(self.0, Until::Timeout(_)) {
            Watch::timer()
        } else {
            Watch::never()
        }
    }

    fn enter(&self, call: &mut Call<'_, '_, H>, wanted: &mut u32) {
        match &self.0 {
            _ if call.passes() > 0 => {}
            Until::Passes(passes) => *wanted = passes.read(call),
            Until::Timeout(seconds) => {
                let seconds = seconds.read(call);
                call.start_timer(seconds);
            }
            Until::Aborted => {}
        }
    }

    fn repeat(&self, call: &mut Call<'_, '_, H>, wanted: &mut u32) -> bool {
        match self.0 {
            Until::Passes(_) => call.passes() < *wanted,
            Until::Timeout(_) => call.is_timer_running(),
            Until::Aborted => true,
        }
    }

    fn role(&self) -> Role {
        Role::Loop
    }

    fn check(&self) -> Result<(), String> {
        match &self.0 {
            Until::Passes(passes) if passes.constant() == Some(0) => {
                Err("`passes` is 0; it must be at least 1".into())
            }
            Until::Timeout(seconds) => seconds.check_not_negative("timeout"),
            _ => Ok(()),
        }
    }
}

/// Makes its node succeed even when it fails, is rejected or aborts itself.
#[derive(Clone, Copy, Debug, Default)]
#[doc(alias = "succeeder")]
pub struct ForceSuccess;

impl<H: Host> Decorator<H> for ForceSuccess {
    type Memory = ();

    fn describe(&self) -> String {
        "ForceSuccess".into()
    }

    fn role(&self) -> Role {
        Role::ForceSuccess
    }
}

/// Passes at random, each time a search arrives.
pub struct Chance<H: Host> {
    min: Input<H>,
    max: Input<H>,
}

impl<H: Host> Chance<H> {
    /// Passes with this probability, from 0 to 1.
    pub fn new(probability: impl Into<Input<H>>) -> Self {
        let probability = probability.into();
        Self::between(probability.clone(), probability)
    }

    /// Draws a probability between the bounds, then passes with that probability.
    pub fn between(min: impl Into<Input<H>>, max: impl Into<Input<H>>) -> Self {
        Self {
            min: min.into(),
            max: max.into(),
        }
    }
}

impl<H: Host> Decorator<H> for Chance<H> {
    type Memory = ();

    fn describe(&self) -> String {
        let (min, max) = (self.min.to_string(), self.max.to_string());
        if min == max {
            format!("Chance({min})")
        } else {
            format!("Chance({min} to {max})")
        }
    }

    fn test(&self, call: &mut Call<'_, '_, H>, _: &mut ()) -> bool {
        let (min, max) = (self.min.read(call), self.max.read(call));
        let probability = min + (max - min) * call.random();
        let draw = call.random();
        call.explain(|_| format!("it drew {draw:.2}, and needed under {probability:.2}"));
        draw < probability
    }

    fn role(&self) -> Role {
        Role::Gate
    }

    fn check(&self) -> Result<(), String> {
        let (min, max) = (
            self.min.constant().unwrap_or(0.0),
            self.max.constant().unwrap_or(1.0),
        );
        if 0.0 <= min && min <= max && max <= 1.0 {
            return Ok(());
        }
        Err(format!(
            "the bounds are {} and {}; they must rise, within 0 to 1",
            self.min, self.max
        ))
    }
}

/// Calls a closure when its node is aborted.
pub(crate) struct OnAbort<F>(pub F);

impl<H: Host, F: Fn(&mut Call<'_, '_, H>) + Send + Sync + 'static> Decorator<H> for OnAbort<F> {
    type Memory = ();

    fn describe(&self) -> String {
        "OnAbort".into()
    }

    fn leave(&self, call: &mut Call<'_, '_, H>, _: &mut (), outcome: Outcome) {
        if outcome == Outcome::Aborted {
            self.0(call);
        }
    }

    fn role(&self) -> Role {
        Role::Effect
    }
}
