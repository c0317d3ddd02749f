//! The argument of a node's callbacks.

use std::{
    any::TypeId,
    ops::{Deref, DerefMut},
};

use rand_pcg::rand_core::Rng;

use super::shared::{Core, Request};
use crate::{
    CooldownUpdate, Host, Label, NodeId, Restart, RunId, Stop,
    time::{NEVER, duration},
};

/// One callback's view of the game and the brain. It dereferences to the host's context.
pub struct Call<'r, 'c, H: Host> {
    /// The host's context.
    pub context: &'r mut H::Context<'c>,
    pub(crate) core: &'r mut Core<H>,
    pub(crate) node: u16,
    pub(crate) run: u32,
    pub(crate) passes: u32,
    pub(crate) active: bool,
    pub(crate) timer: f64,
    /// When a service that sleeps wants its next tick.
    pub(crate) wake: f64,
    /// The task wants no tick until a timer runs out.
    pub(crate) sleeps: bool,
    /// Set by the default body of `Task::tick`.
    pub(crate) task_without_tick: Option<TypeId>,
}

impl<'r, 'c, H: Host> Call<'r, 'c, H> {
    #[inline]
    pub(crate) fn new(context: &'r mut H::Context<'c>, core: &'r mut Core<H>, node: u16) -> Self {
        Self {
            context,
            core,
            node,
            run: 0,
            passes: 0,
            active: false,
            timer: NEVER,
            wake: NEVER,
            sleeps: false,
            task_without_tick: None,
        }
    }

    /// Brain time in seconds: the sum of every `dt` given while it was not paused.
    pub fn now(&self) -> f64 {
        self.core.now
    }

    /// The time step of this update, in seconds.
    #[doc(alias = "delta_time", alias = "DeltaSeconds")]
    pub fn dt(&self) -> f32 {
        self.core.dt
    }

    /// The task, or the node that this decorator or service is attached to.
    pub fn node(&self) -> NodeId {
        NodeId(self.node)
    }

    /// For a task, the handle that [`Brain::finish`](crate::Brain::finish) takes.
    pub fn run(&self) -> RunId {
        RunId(self.run)
    }

    /// Whether the node has been entered and not yet left.
    pub fn is_active(&self) -> bool {
        self.active
    }

    /// For a decorator, the passes that a loop on its node has completed.
    pub fn passes(&self) -> u32 {
        self.passes
    }

    /// A uniform draw in `0..1` from the brain's own stream.
    pub fn random(&mut self) -> f32 {
        self.core.random()
    }

    /// 32 bits from the brain's own stream.
    pub fn random_bits(&mut self) -> u32 {
        self.core.random.next_u32()
    }

    /// A uniform draw within `deviation` of `center`, and at least 0. With no deviation it does not
    /// advance the stream.
    pub fn random_around(&mut self, center: f32, deviation: f32) -> f32 {
        self.core.random_around(center, deviation)
    }

    /// Starts this node's timer. When it runs out a task or service is ticked, and a decorator
    /// with [`Watch::timer`](crate::Watch::timer) is tested. Negative and NaN times count as 0.
    pub fn start_timer(&mut self, seconds: f32) {
        self.timer = self.core.now + duration(seconds);
        self.sleeps = true;
        // A steady update does not work out the brain's wake time again.
        self.core.wake = self.core.wake.min(self.timer);
    }

    /// Has a service that [sleeps](crate::AnyService::wakes_on) tick again by this brain time, even
    /// with no signal. Unlike a timer, it leaves a service that has an interval to keep to that.
    pub fn wake_at(&mut self, time: f64) {
        self.wake = time.max(0.0);
    }

    /// Cancels a task's or decorator's timer. A task goes back to a tick on every update.
    pub fn stop_timer(&mut self) {
        self.timer = NEVER;
        self.sleeps = false;
    }

    /// Whether this node's timer has been started and has not run out.
    pub fn is_timer_running(&self) -> bool {
        self.core.now < self.timer && self.timer != NEVER
    }

    /// The seconds left of a tag's cooldown; 0 if it has none.
    pub fn cooldown_left(&self, tag: &Label) -> f32 {
        self.core.cooldown_left(tag)
    }

    /// Starts or extends a tag's cooldown, which the whole brain shares.
    pub fn set_cooldown(&mut self, tag: &Label, seconds: f32, update: CooldownUpdate) {
        self.core.set_cooldown(tag, seconds, update);
    }

    /// Tells a debugger which values a condition is about to go by, or why a task is about to end.
    /// `text` is called only while the brain has a [journal](Host::journal).
    #[inline]
    pub fn explain(&mut self, text: impl FnOnce(&Self) -> String) {
        if H::journal(self.context).is_some() {
            self.say(&text(self));
        }
    }

    #[cold]
    fn say(&mut self, text: &str) {
        if let Some(journal) = H::journal(self.context) {
            journal.say(self.node, text);
        }
    }

    /// Stops the brain at its next update.
    pub fn stop_brain(&mut self, how: Stop) {
        self.core.request(Request::Stop(how));
    }

    /// Restarts the brain at its next update.
    pub fn restart_brain(&mut self, how: Restart) {
        self.core.request(Request::Restart(how));
    }

    /// Pauses the brain once this update is over.
    pub fn pause_brain(&mut self) {
        self.core.paused = true;
    }
}

impl<'c, H: Host> Deref for Call<'_, 'c, H> {
    type Target = H::Context<'c>;

    fn deref(&self) -> &Self::Target {
        self.context
    }
}

impl<H: Host> DerefMut for Call<'_, '_, H> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.context
    }
}
