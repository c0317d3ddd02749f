//! What running abilities wait for, montages included.

use super::{
    Slot,
    clock::TimerKind,
    signals::Signal,
    state::{Payload, Playing, Task},
};
use crate::{
    compiled::{Block, MIN_PERIOD},
    *,
};
use smallvec::SmallVec;

impl<Id: ActorId> System<Id> {
    /// Makes a custom ability wait for something once.
    ///
    /// # Errors
    /// The run or the actor to listen to is gone, or a delay is negative or not finite.
    pub fn wait(&mut self, run: Run<Id>, wait: Wait<Id>) -> Result<TaskId, Refusal> {
        self.add_task(
            self.slot(run.owner)?,
            run.id,
            wait,
            true,
            None,
            Payload::of(None),
        )
    }

    /// Makes a custom ability wait for something over and over.
    ///
    /// # Errors
    /// As for [`wait`](Self::wait); a delay must be at least 0.001 s.
    pub fn wait_repeatedly(&mut self, run: Run<Id>, wait: Wait<Id>) -> Result<TaskId, Refusal> {
        self.add_task(
            self.slot(run.owner)?,
            run.id,
            wait,
            false,
            None,
            Payload::of(None),
        )
    }

    /// Stops a wait. A stale id is ignored.
    pub fn stop_waiting(&mut self, run: Run<Id>, task: TaskId) {
        if let Ok(slot) = self.slot(run.owner) {
            self.remove_task(slot, run.id, task);
        }
    }

    /// Plays a montage for a custom ability, which is woken with the outcomes.
    ///
    /// # Errors
    /// The run is gone.
    pub fn play_montage(
        &mut self,
        run: Run<Id>,
        request: MontageRequest,
    ) -> Result<PlayId, Refusal> {
        let slot = self.slot(run.owner)?;
        self.then_drain_queue(|system| {
            system.start_montage(slot, run.id, request, None, Payload::of(None))
        })
        .ok_or(Refusal::UnknownHandle)
    }

    /// A run's memory, while it runs.
    pub fn memory(&mut self, run: Run<Id>) -> Option<&mut Memory<Id>> {
        let slot = self.slot(run.owner).ok()?;
        Some(
            self.actors[slot]
                .run_mut(run.id)?
                .memory
                .get_or_insert_default(),
        )
    }

    /// Reports a montage's outcome to the ability that requested it. A report for a montage that
    /// was stopped or replaced is ignored, so the host can forward every outcome.
    pub fn report_montage(&mut self, actor: Id, play: PlayId, outcome: MontageOutcome) {
        if let Ok(slot) = self.slot(actor) {
            self.then_drain_queue(|system| system.raise(slot, Signal::Montage(play, outcome)));
        }
    }

    pub(super) fn start_montage(
        &mut self,
        slot: Slot,
        run: RunId,
        request: MontageRequest,
        then: Option<[Block; 3]>,
        payload: Payload<Id>,
    ) -> Option<PlayId> {
        self.clear_reused_ids(slot);
        let own = self.actors[slot].run(run)?.montage;
        let id = PlayId(self.serial());
        let mut interrupted = None;
        for other in &mut self.actors[slot].runs {
            if other.id == run {
                let stop_when_ability_ends = request.stop_when_ability_ends;
                other.montage = Some(Playing {
                    id,
                    stop_when_ability_ends,
                    blending_out: false,
                    replaced: false,
                    then,
                    payload,
                });
            } else if let Some(playing) = other.montage.as_mut().filter(|playing| !playing.replaced)
            {
                playing.replaced = true;
                interrupted = Some(playing.id);
            }
        }
        self.emit(
            slot,
            OutputKind::PlayMontage {
                play: id,
                run,
                request,
            },
        );
        if let Some(old) = interrupted {
            self.raise(slot, Signal::Montage(old, MontageOutcome::Interrupted));
        }
        // Custom code gets an outcome even for a montage that its own run replaced.
        let (library, handle) = (
            std::sync::Arc::clone(&self.library),
            self.run_handle(slot, run)?,
        );
        if let Some(old) = own.filter(|old| old.then.is_none())
            && let Some(custom) = self.custom(&library, handle.ability)
        {
            let wake = Wake::Montage(old.id, MontageOutcome::Interrupted);
            self.nested(slot, |system| custom.wake(system, handle, wake));
        }
        Some(id)
    }

    pub(super) fn handle_montage_outcome(
        &mut self,
        library: &Library<Id>,
        slot: Slot,
        play: PlayId,
        outcome: MontageOutcome,
    ) -> Option<()> {
        self.clear_reused_ids(slot);
        let owner = self.actors[slot].id;
        let run = self.actors[slot]
            .runs
            .iter_mut()
            .find(|run| run.montage.is_some_and(|playing| playing.id == play))?;
        let (playing, handle) = (run.montage?, run.handle(owner));
        let block = match outcome {
            MontageOutcome::BlendOut if playing.blending_out => return None,
            MontageOutcome::BlendOut => 0,
            MontageOutcome::Completed => 1,
            MontageOutcome::Interrupted | MontageOutcome::Cancelled => 2,
        };
        run.montage = (outcome == MontageOutcome::BlendOut).then_some(Playing {
            blending_out: true,
            ..playing
        });
        if let Some(then) = playing.then {
            self.run_block(library, slot, handle.id, then[block], playing.payload);
        } else if let Some(custom) = self.custom(library, handle.ability) {
            custom.wake(self, handle, Wake::Montage(play, outcome));
        }
        if self.actors[slot].run(handle.id)?.montage.is_none()
            && library.abilities[handle.ability.index()].ends == Ends::Automatically
        {
            self.finish(slot, handle.id, outcome != MontageOutcome::Completed);
        }
        Some(())
    }

    pub(super) fn add_task(
        &mut self,
        slot: Slot,
        run: RunId,
        wait: Wait<Id>,
        once: bool,
        then: Option<Block>,
        payload: Payload<Id>,
    ) -> Result<TaskId, Refusal> {
        self.actors[slot].run(run).ok_or(Refusal::UnknownHandle)?;
        self.clear_reused_ids(slot);
        let mut due = None;
        match wait {
            Wait::Delay(seconds)
                if seconds.is_finite() && seconds >= if once { 0.0 } else { MIN_PERIOD } =>
            {
                // Even a delay of 0 takes a moment, or a loop of them would never let time pass.
                due = Some(self.now.saturating_add(time::span(seconds.max(MIN_PERIOD))));
            }
            Wait::Delay(_) => return Err(Refusal::BadNumber),
            Wait::Event { tag, on, .. } => self.slot(on).and(self.check_tag(tag))?,
            Wait::TagAdded(tag) | Wait::TagRemoved(tag) => self.check_tag(tag)?,
            Wait::Attribute { attribute, .. } => self
                .library
                .attributes
                .get(attribute.index())
                .map(|_| ())
                .ok_or(Refusal::UnknownHandle)?,
        }
        let (task, owner) = (
            Task {
                id: TaskId(self.serial()),
                wait,
                once,
                due,
                then,
                payload,
            },
            self.actors[slot].id,
        );
        self.timers.set(due, task.id.0, TimerKind::Delay, owner);
        self.listen(owner, &task);
        self.actors[slot]
            .run_mut(run)
            .ok_or(Refusal::UnknownHandle)?
            .tasks
            .push(task);
        Ok(task.id)
    }

    pub(crate) fn listen(&mut self, owner: Id, task: &Task<Id>) {
        if let Wait::Event { on, .. } = task.wait
            && on != owner
            && let Ok(heard) = self.slot(on)
        {
            self.actors[heard].listeners.insert(task.id, owner);
        }
    }

    pub(super) fn stop_listening(&mut self, task: &Task<Id>) {
        if let Wait::Event { on, .. } = task.wait
            && let Ok(heard) = self.slot(on)
        {
            self.actors[heard].listeners.remove(&task.id);
        }
    }

    fn remove_task(&mut self, slot: Slot, run: RunId, id: TaskId) -> Option<()> {
        let tasks = &mut self.actors[slot].run_mut(run)?.tasks;
        let task = tasks.remove(tasks.iter().position(|task| task.id == id)?);
        self.stop_listening(&task);
        Some(())
    }

    /// Drops a wait for the events of an actor that is being removed.
    pub(super) fn drop_wait(&mut self, owner: Id, task: TaskId) -> Option<()> {
        let slot = self.slot(owner).ok()?;
        let run = self.actors[slot]
            .runs
            .iter()
            .find(|run| run.tasks.iter().any(|other| other.id == task))?
            .id;
        self.remove_task(slot, run, task);
        self.end_if_idle(slot, run);
        Some(())
    }

    pub(super) fn wake_tasks(
        &mut self,
        library: &Library<Id>,
        slot: Slot,
        event: Option<&Event<Id>>,
        wanted: impl Fn(&Task<Id>) -> bool,
    ) {
        let mut woken: SmallVec<[(TaskId, RunId); 4]> = SmallVec::new();
        for run in &self.actors[slot].runs {
            woken.extend(
                run.tasks
                    .iter()
                    .filter(|task| wanted(task))
                    .map(|task| (task.id, run.id)),
            );
        }
        woken.sort_unstable();
        for (task, run) in woken {
            self.wake(library, slot, run, task, event);
        }
    }

    fn wake(
        &mut self,
        library: &Library<Id>,
        slot: Slot,
        run: RunId,
        id: TaskId,
        event: Option<&Event<Id>>,
    ) -> Option<()> {
        self.clear_reused_ids(slot);
        let handle = self.run_handle(slot, run)?;
        let task = self.actors[slot]
            .run_mut(run)?
            .tasks
            .iter_mut()
            .find(|task| task.id == id)?;
        if let (Wait::Delay(seconds), false) = (task.wait, task.once) {
            task.due = Some(self.now.saturating_add(time::span(seconds.max(MIN_PERIOD))));
            self.timers
                .set(task.due, id.0, TimerKind::Delay, handle.owner);
        }
        let task = *task;
        if task.once {
            self.remove_task(slot, run, id);
        }
        if let Some(block) = task.then {
            self.run_block(
                library,
                slot,
                run,
                block,
                event.map_or(task.payload, |_| Payload::of(event)),
            );
        } else if let Some(custom) = self.custom(library, handle.ability) {
            custom.wake(self, handle, Wake::Task(id, event));
        }
        self.end_if_idle(slot, run);
        Some(())
    }
}
