//! `SkirmishTask`.

use godot::prelude::*;
use skirmish::Ticket;

use crate::session::WeakSession;

/// One run of a task that a data file declares, and that a script carries out.
///
/// It comes with `SkirmishAgent`'s `task_started`. The tree waits until you call `succeed` or
/// `fail`, or until it has something better to do and the task is `aborted`.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct SkirmishTask {
    /// The declared name.
    #[var(no_set)]
    name: GString,
    /// The value of each declared parameter, by name.
    #[var(no_set)]
    arguments: VarDictionary,
    /// `None` once it has ended.
    running: Option<(WeakSession, Ticket)>,
    base: Base<RefCounted>,
}

#[godot_api]
impl SkirmishTask {
    /// The tree no longer wants the task, or its agent is gone. Undo what it began.
    #[signal]
    fn aborted();

    /// Ends it in success. Does nothing if it has already ended.
    #[func]
    fn succeed(&mut self) {
        self.finish(true);
    }

    /// Ends it in failure. Does nothing if it has already ended.
    #[func]
    fn fail(&mut self) {
        self.finish(false);
    }

    /// Whether the tree still waits for it. Check this after each `await`.
    #[func]
    pub fn is_running(&self) -> bool {
        (self.running.as_ref()).is_some_and(|(session, _)| session.strong_count() > 0)
    }
}

impl SkirmishTask {
    pub fn start(
        session: WeakSession,
        ticket: Ticket,
        name: &str,
        arguments: VarDictionary,
    ) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            name: name.into(),
            arguments,
            running: Some((session, ticket)),
            base,
        })
    }

    /// Returns whether it was running.
    pub fn abort(&mut self) -> bool {
        self.running.take().is_some()
    }

    fn finish(&mut self, succeeded: bool) {
        if let Some((session, ticket)) = self.running.take()
            && let Some(session) = session.upgrade()
        {
            session.borrow_mut().sim.finish_task(ticket, succeeded);
        }
    }
}
