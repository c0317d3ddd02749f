//! Tasks, decorators and services of any type, with their options.

use std::sync::Arc;

use super::erased::{ErasedDecorator, ErasedService, ErasedTask};
use crate::setters::setters;
use crate::{AbortMode, Decorator, Host, Notify, Service, Signal, Task};

/// A task of any type.
pub struct AnyTask<H: Host>(pub(crate) Arc<dyn ErasedTask<H>>);

impl<H: Host> AnyTask<H> {
    /// Erases a task's type.
    pub fn new(task: impl Task<H>) -> Self {
        Self(Arc::new(task))
    }
}

impl<H: Host> Clone for AnyTask<H> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// A decorator of any type, with its options.
pub struct AnyDecorator<H: Host> {
    pub(crate) inner: Arc<dyn ErasedDecorator<H>>,
    pub(crate) inverse: bool,
    pub(crate) aborts: AbortMode,
    pub(crate) notify: Notify,
}

impl<H: Host> AnyDecorator<H> {
    /// Erases a decorator's type. It starts with no abort mode.
    pub fn new(decorator: impl Decorator<H>) -> Self {
        Self {
            inner: Arc::new(decorator),
            inverse: false,
            aborts: AbortMode::None,
            notify: Notify::default(),
        }
    }

    /// Negates the test.
    #[doc(alias = "inverter", alias = "invert")]
    pub fn inverse(self) -> Self {
        Self {
            inverse: !self.inverse,
            ..self
        }
    }

    setters! {
        /// It chooses what the decorator interrupts.
        aborts: AbortMode,
        /// It chooses what counts as a change.
        notify: Notify,
    }
}

impl<H: Host> Clone for AnyDecorator<H> {
    fn clone(&self) -> Self {
        Self {
            inner: self.inner.clone(),
            ..*self
        }
    }
}

/// A service of any type, with its schedule.
pub struct AnyService<H: Host> {
    pub(crate) inner: Arc<dyn ErasedService<H>>,
    pub(crate) interval: f32,
    pub(crate) deviation: Option<f32>,
    pub(crate) tick_on_search_start: bool,
    pub(crate) restart_timer: bool,
    pub(crate) wakes_on: Option<Arc<[Signal]>>,
}

impl<H: Host> AnyService<H> {
    /// Erases a service's type. It ticks every 0.5 s, give or take 0.1 s.
    pub fn new(service: impl Service<H>) -> Self {
        Self {
            inner: Arc::new(service),
            interval: 0.5,
            deviation: None,
            tick_on_search_start: false,
            restart_timer: false,
            wakes_on: None,
        }
    }

    setters! {
        /// It is the seconds between ticks. 0 means every update, whatever the deviation.
        interval: f32,
        /// Each interval may be this many seconds longer or shorter. By default a fifth of the
        /// interval, and at most 0.1.
        #[doc(alias = "RandomDeviation", alias = "jitter")]
        deviation: f32 => Some,
    }

    /// Lets a service whose interval is 0 skip the updates in which its inputs have not changed. It
    /// ticks on activation, after one of these signals, and at the time that it gives
    /// [`Call::wake_at`](crate::Call::wake_at). With any other interval this has no effect.
    pub fn wakes_on(self, signals: impl IntoIterator<Item = Signal>) -> Self {
        Self {
            wakes_on: Some(signals.into_iter().collect()),
            ..self
        }
    }

    /// Also ticks when a search passes its node, so that decorators below see fresh values.
    pub fn tick_on_search_start(self) -> Self {
        Self {
            tick_on_search_start: true,
            ..self
        }
    }

    /// Waits a full interval after each activation, instead of the time that was left.
    pub fn restart_timer_on_activation(self) -> Self {
        Self {
            restart_timer: true,
            ..self
        }
    }
}

impl<H: Host> Clone for AnyService<H> {
    fn clone(&self) -> Self {
        Self {
            inner: self.inner.clone(),
            wakes_on: self.wakes_on.clone(),
            ..*self
        }
    }
}
