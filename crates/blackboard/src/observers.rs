//! Callbacks on key changes, for code outside a behaviour tree.

use std::{fmt, ops::ControlFlow};

use crate::{Blackboard, Entity, KeyId, KeySet, Value};

type Callback<'a, E> = Box<dyn FnMut(&Value<E>) -> ControlFlow<()> + Send + 'a>;

/// Identifies a registered callback. Ids are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObserverId(u64);

/// Callbacks for one board's keys. They are stored outside the board, so that it stays plain data.
#[doc(alias = "listener", alias = "subscribe")]
pub struct Observers<'a, E> {
    callbacks: Vec<(ObserverId, KeyId, Callback<'a, E>)>,
    registered: u64,
    queued: KeySet,
    paused: bool,
}

impl<E> Default for Observers<'_, E> {
    fn default() -> Self {
        Self {
            callbacks: Vec::new(),
            registered: 0,
            queued: KeySet::default(),
            paused: false,
        }
    }
}

impl<E> fmt::Debug for Observers<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Observers")
            .field("count", &self.callbacks.len())
            .field("paused", &self.paused)
            .finish()
    }
}

impl<'a, E: Entity> Observers<'a, E> {
    /// Calls `callback` with each new value of `key`, until it returns `Break`.
    pub fn register(
        &mut self,
        key: impl Into<KeyId>,
        callback: impl FnMut(&Value<E>) -> ControlFlow<()> + Send + 'a,
    ) -> ObserverId {
        self.registered += 1;
        let id = ObserverId(self.registered);
        self.callbacks.push((id, key.into(), Box::new(callback)));
        id
    }

    /// Removes a callback. Returns whether it was registered.
    pub fn unregister(&mut self, id: ObserverId) -> bool {
        self.callbacks
            .extract_if(.., |(held, ..)| *held == id)
            .count()
            > 0
    }

    /// Queues notifications until [`resume`](Self::resume).
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Ends a pause. The next [`notify`](Self::notify) delivers what was queued.
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Drops the notifications queued during a pause.
    pub fn discard_queued(&mut self) {
        self.queued = KeySet::default();
    }

    /// Runs the callbacks of the changed keys, in the order they were registered.
    pub fn notify(&mut self, changes: KeySet, board: &Blackboard<E>) {
        changes.iter().for_each(|key| self.queued.insert(key));
        if !self.paused {
            let due = std::mem::take(&mut self.queued);
            self.callbacks.retain_mut(|(_, key, callback)| {
                !due.contains(*key) || callback(board.value(*key)).is_continue()
            });
        }
    }
}
