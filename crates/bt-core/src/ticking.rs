//! Finds out when a task wants its ticks.

use std::cell::Cell;

/// When a running task is ticked, besides when its timer runs out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ticking {
    /// Its `ticks` answered true.
    EveryUpdate,
    /// Its `ticks` answered false.
    TimerOnly,
    /// It has no `ticks`: every update, until the run starts a timer or proves to have no `tick`.
    Automatic,
}

thread_local! {
    /// `Task::ticks` returns a plain `bool`, so its default body has no other way to say that
    /// the task gave no answer. Only `Ticking::of` reads this, while a tree is built.
    static USED_DEFAULT: Cell<bool> = const { Cell::new(false) };
}

/// The default body of `Task::ticks`.
pub(crate) fn default_ticks() -> bool {
    USED_DEFAULT.set(true);
    false
}

impl Ticking {
    pub fn of(ticks: impl FnOnce() -> bool) -> Self {
        USED_DEFAULT.set(false);
        match (ticks(), USED_DEFAULT.get()) {
            (true, _) => Self::EveryUpdate,
            (false, true) => Self::Automatic,
            (false, false) => Self::TimerOnly,
        }
    }
}
