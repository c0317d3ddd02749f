//! Running the steps of an ability that is written as data.

use super::{Slot, state::Payload};
use crate::{
    compiled::{Action, Block},
    *,
};

impl<Id: Copy> Payload<Id> {
    fn who(&self, who: Who, owner: Id) -> Option<Id> {
        match who {
            Who::Owner => Some(owner),
            Who::EventTarget => self.target,
            Who::EventInstigator => self.instigator,
        }
    }
}

impl<Id: ActorId> System<Id> {
    pub(super) fn run_handle(&self, slot: Slot, id: RunId) -> Option<Run<Id>> {
        let actor = &self.actors[slot];
        Some(actor.run(id)?.handle(actor.id))
    }

    pub(super) fn begin(
        &mut self,
        library: &Library<Id>,
        slot: Slot,
        id: RunId,
        event: Option<&Event<Id>>,
    ) {
        self.run_block(library, slot, id, 0, Payload::of(event));
        if let Some(run) = self.run_handle(slot, id)
            && let Some(custom) = self.custom(library, run.ability)
        {
            custom.start(self, run, event);
        }
        self.end_if_idle(slot, id);
    }

    pub(super) fn end_if_idle(&mut self, slot: Slot, id: RunId) {
        if let Some(run) = self.actors[slot].run(id)
            && run.tasks.is_empty()
            && run.montage.is_none()
            && run.held_by.is_none()
            && self.library.abilities[run.ability.index()].ends == Ends::Automatically
        {
            self.finish(slot, id, false);
        }
    }

    pub(super) fn run_block(
        &mut self,
        library: &Library<Id>,
        slot: Slot,
        id: RunId,
        block: Block,
        payload: Payload<Id>,
    ) {
        let Some(run) = self.run_handle(slot, id) else {
            return;
        };
        for action in &library.abilities[run.ability.index()].script[block as usize] {
            let Some(run) = self.run_handle(slot, id) else {
                return;
            };
            self.act(slot, run, action, payload);
        }
    }

    /// Runs one step. A step whose actor is missing is skipped.
    fn act(
        &mut self,
        slot: Slot,
        run: Run<Id>,
        action: &Action,
        payload: Payload<Id>,
    ) -> Option<()> {
        let who = |who| payload.who(who, run.owner);
        match *action {
            Action::PlayMontage { ref request, then } => {
                self.start_montage(slot, run.id, request.clone(), Some(then), payload);
            }
            Action::ApplyEffect {
                ref recipe,
                to,
                event_magnitude_as,
                remove_on_end,
            } => {
                let active =
                    self.apply_step(slot, run, recipe, who(to), event_magnitude_as, payload)?;
                if remove_on_end {
                    self.actors[slot]
                        .run_mut(run.id)?
                        .bound_effects
                        .push((who(to)?, active));
                }
            }
            Action::RemoveEffects { ref tags, from } => {
                self.remove_effects_with_tags(who(from)?, tags);
            }
            Action::SendEvent {
                tag,
                to,
                ref magnitude,
            } => {
                let magnitude = self.standalone_amount(slot, magnitude, run.level).ok()?;
                let event = Event::new(tag)
                    .by(run.owner)
                    .on(who(to)?)
                    .with_magnitude(magnitude);
                self.send_event(
                    who(to)?,
                    Event {
                        location: payload.location,
                        ..event
                    },
                )
                .ok()?;
            }
            Action::Cue { tag, on } => {
                let Payload {
                    location,
                    magnitude,
                    ..
                } = payload;
                self.send_cue(
                    who(on)?,
                    Cue {
                        tag,
                        phase: CuePhase::Executed,
                        instigator: Some(run.owner),
                        location,
                        magnitude,
                    },
                );
            }
            Action::Wait { wait, once, then } => {
                let wait = match wait {
                    Wait::Event {
                        tag,
                        on,
                        include_children,
                    } => Wait::Event {
                        tag,
                        on: who(on)?,
                        include_children,
                    },
                    Wait::Delay(seconds) => Wait::Delay(seconds),
                    Wait::TagAdded(tag) => Wait::TagAdded(tag),
                    Wait::TagRemoved(tag) => Wait::TagRemoved(tag),
                    Wait::Attribute {
                        attribute,
                        at_least,
                        at_most,
                    } => Wait::Attribute {
                        attribute,
                        at_least,
                        at_most,
                    },
                };
                self.add_task(slot, run.id, wait, once, Some(then), payload)
                    .ok()?;
            }
            Action::Summon(ref summon) => {
                let (summon, target) = (summon.clone(), payload.target);
                self.emit(slot, OutputKind::Summon { summon, target });
            }
            Action::Commit(what) => self.commit(run.owner, run.id, what).ok()?,
            Action::End { cancelled } => self.finish(slot, run.id, cancelled),
        }
        Some(())
    }

    fn apply_step(
        &mut self,
        slot: Slot,
        run: Run<Id>,
        recipe: &Recipe,
        to: Option<Id>,
        event_magnitude_as: Option<Tag>,
        payload: Payload<Id>,
    ) -> Option<ActiveEffectId> {
        let target = to.ok_or(Refusal::UnknownActor).and_then(|id| self.slot(id));
        match target.and_then(|target| Ok((target, self.spec_from(recipe, run.owner, run.level)?)))
        {
            Ok((target, mut spec)) => {
                (spec.ability, spec.location) = (Some(run.ability), payload.location);
                if let Some(tag) = event_magnitude_as {
                    spec.set(tag, payload.magnitude);
                }
                self.apply_or_report(target, &spec)?.active()
            }
            Err(reason) => {
                self.emit(
                    slot,
                    OutputKind::EffectRefused {
                        effect: recipe.effect,
                        instigator: Some(run.owner),
                        reason,
                    },
                );
                None
            }
        }
    }
}
