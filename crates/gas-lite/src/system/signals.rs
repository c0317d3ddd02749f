//! The queue of events and changes that have yet to be handled.

use super::Slot;
use crate::*;
use smallvec::SmallVec;
use std::{collections::VecDeque, sync::Arc};

/// The longest chain of causes and consequences.
const MAX_CHAIN: u32 = 1000;
/// A chain that branches grows too fast to reach that length, so all the steps of one call are
/// limited too: to this many, and this many more for each actor.
const MAX_STEPS: (usize, usize) = (100_000, 100);

#[derive(Clone, Debug)]
pub(super) enum Signal<Id> {
    Start(RunId, Option<Event<Id>>),
    Event(Event<Id>),
    Tag(Tag, bool),
    Attribute(Attribute, f32),
    Montage(PlayId, MontageOutcome),
}

#[derive(Clone, Debug)]
struct Queued<Id> {
    slot: Slot,
    signal: Signal<Id>,
    /// Only tasks with a lower serial were already waiting.
    serial: u64,
    depth: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Queue<Id> {
    /// Served first, so that an ability begins before anything else happens to it.
    starts: VecDeque<Queued<Id>>,
    others: VecDeque<Queued<Id>>,
    busy: bool,
    depth: u32,
    /// Set from the moment a chain is stopped until the call returns.
    pub stopping: bool,
    /// How many applications and ends are nested on the stack.
    pub nesting: u32,
    /// The applications and ends since the outermost of them began.
    pub nested_steps: u32,
}

impl<Id> Default for Queue<Id> {
    fn default() -> Self {
        Self {
            starts: VecDeque::new(),
            others: VecDeque::new(),
            busy: false,
            depth: 0,
            stopping: false,
            nesting: 0,
            nested_steps: 0,
        }
    }
}

impl<Id: ActorId> System<Id> {
    /// Sends an event to an actor. It fires triggers, then wakes tasks that were already waiting.
    ///
    /// # Errors
    /// The actor or tag is unknown, the magnitude is not finite, or an endless chain followed.
    #[doc(alias = "SendGameplayEventToActor")]
    pub fn send_event(&mut self, to: Id, event: Event<Id>) -> Result<(), Refusal> {
        let slot = self.slot(to)?;
        self.check_tag(event.tag)?;
        if !event.magnitude.is_finite() {
            return Err(Refusal::BadNumber);
        }
        self.try_then_drain_queue(|system| system.post(slot, event))
            .1
    }

    pub(super) fn post(&mut self, slot: Slot, mut event: Event<Id>) {
        self.fill_tags(&mut event);
        self.raise(slot, Signal::Event(event));
    }

    pub(super) fn fill_tags(&self, event: &mut Event<Id>) {
        for (actor, tags) in [
            (event.instigator, &mut event.instigator_tags),
            (event.target, &mut event.target_tags),
        ] {
            if tags.is_empty()
                && let Some(actor) = actor.and_then(|id| self.actor(id))
            {
                *tags = actor.tags().to_set();
            }
        }
    }

    pub(super) fn raise(&mut self, slot: Slot, signal: Signal<Id>) {
        let queue = &mut self.queue;
        let list = if matches!(signal, Signal::Start(..)) {
            &mut queue.starts
        } else {
            &mut queue.others
        };
        list.push_back(Queued {
            slot,
            signal,
            serial: self.next_serial,
            depth: queue.depth + 1,
        });
    }

    pub(crate) fn require_idle(&self) -> Result<(), Refusal> {
        if self.queue.busy {
            Err(Refusal::Busy)
        } else {
            Ok(())
        }
    }

    /// Does some work and then drains the queue, unless an outer call is going to.
    pub(crate) fn then_drain_queue<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.try_then_drain_queue(work).0
    }

    pub(super) fn try_then_drain_queue<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Result<(), Refusal>) {
        if std::mem::replace(&mut self.queue.busy, true) {
            return (work(self), Ok(()));
        }
        let result = work(self);
        let ending = self.drain_queue();
        (self.queue.busy, self.queue.depth, self.queue.stopping) = (false, 0, false);
        (result, ending)
    }

    fn drain_queue(&mut self) -> Result<(), Refusal> {
        if self.queue.starts.is_empty() && self.queue.others.is_empty() {
            return Ok(());
        }
        let library = Arc::clone(&self.library);
        let mut steps_left = MAX_STEPS.0 + MAX_STEPS.1 * self.actors.len();
        while let Some(next) = self
            .queue
            .starts
            .pop_front()
            .or_else(|| self.queue.others.pop_front())
        {
            if !self.queue.stopping && (next.depth > MAX_CHAIN || steps_left == 0) {
                self.queue.stopping = true;
                self.emit(next.slot, OutputKind::EndlessChain);
            }
            steps_left = steps_left.saturating_sub(1);
            self.queue.depth = next.depth;
            if self.queue.stopping {
                self.discard_signal(next);
            } else {
                self.react(&library, next);
            }
        }
        if self.queue.stopping {
            Err(Refusal::EndlessChain)
        } else {
            Ok(())
        }
    }

    /// Drops a signal. A run that depended on it would hang, so it is cancelled.
    fn discard_signal(&mut self, Queued { slot, signal, .. }: Queued<Id>) {
        match signal {
            Signal::Start(id, _) => self.cancel_where(slot, |run, _| run.id == id),
            Signal::Montage(play, _) => self.cancel_where(slot, |run, _| {
                run.montage.is_some_and(|playing| playing.id == play)
            }),
            _ => 0,
        };
    }

    fn react(
        &mut self,
        library: &Library<Id>,
        Queued {
            slot,
            signal,
            serial,
            ..
        }: Queued<Id>,
    ) {
        match signal {
            Signal::Start(run, event) => self.begin(library, slot, run, event.as_ref()),
            Signal::Montage(play, outcome) => {
                self.handle_montage_outcome(library, slot, play, outcome);
            }
            Signal::Event(event) => self.deliver(library, slot, &event, serial),
            Signal::Tag(tag, present) => {
                self.recheck_effects(library, slot);
                self.recheck_abilities(library, slot, tag, present);
                let awaited = if present {
                    Wait::TagAdded(tag)
                } else {
                    Wait::TagRemoved(tag)
                };
                self.wake_tasks(library, slot, None, |task| {
                    task.id.0 < serial && task.wait == awaited
                });
            }
            Signal::Attribute(changed, value) => self.wake_tasks(library, slot, None, |task| {
                task.id.0 < serial
                    && matches!(task.wait, Wait::Attribute { attribute, at_least, at_most }
                        if attribute == changed
                            && at_least.is_none_or(|least| value >= least)
                            && at_most.is_none_or(|most| value <= most))
            }),
        }
    }

    fn deliver(&mut self, library: &Library<Id>, slot: Slot, event: &Event<Id>, serial: u64) {
        self.emit(slot, OutputKind::Event(event.clone()));
        let tags = library.tags();
        let triggered = self.grants_where(slot, |ability| {
            ability
                .event_triggers
                .iter()
                .any(|&trigger| tags.matches(event.tag, trigger))
        });
        for grant in triggered {
            // It is normal for a triggered ability to be unable to start.
            let _ = self.try_activate(slot, grant.id.into(), Some(event), None);
        }
        let receiver = self.actors[slot].id;
        let hears = |task: &super::state::Task<Id>| {
            task.id.0 < serial
                && matches!(task.wait, Wait::Event { tag, on, include_children }
                    if on == receiver && (tag == event.tag || include_children && tags.matches(event.tag, tag)))
        };
        self.wake_tasks(library, slot, Some(event), hears);
        let listeners: SmallVec<[_; 4]> = self.actors[slot]
            .listeners
            .iter()
            .map(|(&id, &owner)| (id, owner))
            .collect();
        for (id, owner) in listeners {
            if let Ok(owner) = self.slot(owner) {
                self.wake_tasks(library, owner, Some(event), |task| {
                    task.id == id && hears(task)
                });
            }
        }
    }

    fn recheck_abilities(&mut self, library: &Library<Id>, slot: Slot, tag: Tag, present: bool) {
        if !present {
            self.cancel_where(slot, |run, _| run.held_by == Some(tag));
            return;
        }
        if library.disabling_tags.contains(&tag) {
            self.cancel_where(slot, |_, ability| !ability.works_while_disabled);
        }
        let triggered = self.grants_where(slot, |ability| {
            ability.added_triggers.contains(&tag) || ability.while_triggers.contains(&tag)
        });
        for grant in triggered {
            let holds = library.abilities[grant.ability.index()]
                .while_triggers
                .contains(&tag);
            let _ = self.try_activate(slot, grant.id.into(), None, holds.then_some(tag));
        }
    }

    /// Runs work that may lead back to itself through hooks or overflow effects, unless that has
    /// gone on for too long.
    pub(super) fn nested<T>(&mut self, slot: Slot, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        /// Deep enough for any design, and shallow enough for a small stack.
        const MAX_NESTING: u32 = 32;
        let queue = &mut self.queue;
        if queue.nesting == 0 {
            queue.nested_steps = 0;
        }
        queue.nested_steps += 1;
        if queue.nesting >= MAX_NESTING
            || queue.nested_steps as usize > MAX_STEPS.0 + MAX_STEPS.1 * self.actors.len()
        {
            self.emit(slot, OutputKind::EndlessChain);
            return None;
        }
        queue.nesting += 1;
        let result = work(self);
        self.queue.nesting -= 1;
        Some(result)
    }
}
