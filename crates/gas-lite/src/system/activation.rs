//! Starting, committing and ending abilities.

use super::{Slot, signals::Signal, state::Running};
use crate::{compiled::Ability, *};
use smallvec::SmallVec;
use std::sync::Arc;

impl Commit {
    /// The cost and the cooldown, where included.
    fn effects(self, ability: &Ability) -> [Option<EffectId>; 2] {
        [
            ability.cost.filter(|_| self != Self::Cooldown),
            ability.cooldown.filter(|_| self != Self::Cost),
        ]
    }
}

impl<Id: ActorId> System<Id> {
    /// Starts an ability. It may have ended again by the time this returns.
    ///
    /// # Errors
    /// Why it cannot start. Nothing has changed.
    #[doc(alias = "TryActivateAbility")]
    pub fn activate(
        &mut self,
        actor: Id,
        which: impl Into<Which>,
    ) -> Result<RunId, CannotActivate> {
        let slot = self.slot(actor).or(Err(CannotActivate::NotGranted))?;
        self.then_drain_queue(|system| system.try_activate(slot, which.into(), None, None))
    }

    /// Starts an ability on a target. Its steps see the target as [`Who::EventTarget`] and its
    /// `target_requirements` apply. A custom ability gets an event whose tag is [`Tag::NONE`].
    ///
    /// # Errors
    /// Why it cannot start. Nothing has changed.
    #[doc(alias = "cast", alias = "target", alias = "TargetData")]
    pub fn activate_on(
        &mut self,
        actor: Id,
        which: impl Into<Which>,
        target: Id,
    ) -> Result<RunId, CannotActivate> {
        self.activate_with(actor, which, self.target_event(actor, target)?)
    }

    fn target_event(&self, actor: Id, target: Id) -> Result<Event<Id>, CannotActivate> {
        self.slot(target).or(Err(CannotActivate::UnknownTarget))?;
        let mut event = Event::new(Tag::NONE).by(actor).on(target);
        self.fill_tags(&mut event);
        Ok(event)
    }

    /// Starts an ability with an event, which can carry a location and a magnitude.
    ///
    /// # Errors
    /// Why it cannot start. Nothing has changed.
    pub fn activate_with(
        &mut self,
        actor: Id,
        which: impl Into<Which>,
        mut event: Event<Id>,
    ) -> Result<RunId, CannotActivate> {
        let slot = self.slot(actor).or(Err(CannotActivate::NotGranted))?;
        self.fill_tags(&mut event);
        self.then_drain_queue(|system| system.try_activate(slot, which.into(), Some(&event), None))
    }

    /// Starts an ability that has all these tags. `random` is uniform over all of `u32`. With
    /// [`Pick::All`], the first run is returned.
    ///
    /// # Errors
    /// Why the chosen or first candidate cannot start, or `NotGranted` if there is none.
    #[doc(alias = "TryActivateAbilitiesByTag")]
    pub fn activate_by_tags(
        &mut self,
        actor: Id,
        tags: &[Tag],
        pick: Pick,
        random: u32,
    ) -> Result<RunId, CannotActivate> {
        self.pick_and_activate(actor, tags, pick, random, None)
    }

    /// As [`activate_by_tags`](Self::activate_by_tags), with a target as for
    /// [`activate_on`](Self::activate_on).
    ///
    /// # Errors
    /// As for either.
    pub fn activate_by_tags_on(
        &mut self,
        actor: Id,
        tags: &[Tag],
        pick: Pick,
        random: u32,
        target: Id,
    ) -> Result<RunId, CannotActivate> {
        let event = self.target_event(actor, target)?;
        self.pick_and_activate(actor, tags, pick, random, Some(&event))
    }

    fn pick_and_activate(
        &mut self,
        actor: Id,
        tags: &[Tag],
        pick: Pick,
        random: u32,
        event: Option<&Event<Id>>,
    ) -> Result<RunId, CannotActivate> {
        let slot = self.slot(actor).or(Err(CannotActivate::NotGranted))?;
        let mut candidates = self.grants_where(slot, |ability| ability.tags.has_all(tags));
        let first = *candidates.first().ok_or(CannotActivate::NotGranted)?;
        if pick == Pick::All {
            return self.then_drain_queue(|system| {
                let results = candidates
                    .iter()
                    .map(|grant| system.try_activate(slot, grant.id.into(), event, None));
                results
                    .reduce(|best, next| {
                        if best.is_err() && next.is_ok() {
                            next
                        } else {
                            best
                        }
                    })
                    .unwrap_or(Err(CannotActivate::NotGranted))
            });
        }
        if pick == Pick::RandomReady {
            candidates.retain(|grant| self.check(slot, *grant, event).is_ok());
        }
        let index = (u64::from(random) * candidates.len() as u64) >> 32;
        let chosen = candidates.get(index as usize).unwrap_or(&first).id;
        self.then_drain_queue(|system| system.try_activate(slot, chosen.into(), event, None))
    }

    /// Checks a run's cost or cooldown again and applies it.
    ///
    /// # Errors
    /// Why it could not, in which case the run has ended as cancelled.
    pub fn commit(&mut self, actor: Id, run: RunId, what: Commit) -> Result<(), CannotActivate> {
        let slot = self.slot(actor).or(Err(CannotActivate::NotGranted))?;
        let &Running { ability, level, .. } = self.actors[slot]
            .run(run)
            .ok_or(CannotActivate::NotGranted)?;
        let verdict = self.check_commit(slot, ability, level, what);
        self.then_drain_queue(|system| match verdict {
            Ok(()) => system.pay(slot, ability, level, what),
            Err(_) => system.finish(slot, run, true),
        });
        verdict
    }

    /// Ends a run normally, and returns whether it was running.
    pub fn end(&mut self, actor: Id, run: RunId) -> bool {
        self.stop(actor, run, false)
    }

    /// Cancels a run, and returns whether it was running.
    pub fn cancel(&mut self, actor: Id, run: RunId) -> bool {
        self.stop(actor, run, true)
    }

    /// Cancels the running abilities that have any of these tags, and returns how many.
    pub fn cancel_by_tags(&mut self, actor: Id, tags: &[Tag]) -> usize {
        let Ok(slot) = self.slot(actor) else { return 0 };
        self.then_drain_queue(|system| {
            system.cancel_where(slot, |_, ability| ability.tags.has_any(tags))
        })
    }

    /// Cancels all of an actor's running abilities, and returns how many.
    pub fn cancel_all(&mut self, actor: Id) -> usize {
        let Ok(slot) = self.slot(actor) else { return 0 };
        self.then_drain_queue(|system| system.cancel_where(slot, |_, _| true))
    }

    fn stop(&mut self, actor: Id, run: RunId, cancelled: bool) -> bool {
        let slot = self
            .slot(actor)
            .ok()
            .filter(|&slot| self.actors[slot].run(run).is_some());
        slot.map(|slot| self.then_drain_queue(|system| system.finish(slot, run, cancelled)))
            .is_some()
    }

    pub(super) fn check(
        &self,
        slot: Slot,
        grant: Grant,
        event: Option<&Event<Id>>,
    ) -> Result<(), CannotActivate> {
        let (actor, abilities) = (&self.actors[slot], &self.library.abilities);
        let ability = &abilities[grant.ability.index()];
        if (!ability.retrigger || grant.revoke_on_end) && actor.run_of(grant.id).is_some() {
            return Err(CannotActivate::AlreadyActive);
        }
        // The run that a retrigger replaces does not block it.
        let others = actor.runs.iter().filter(|run| run.grant != grant.id);
        let mut blocks = others.flat_map(|run| &abilities[run.ability.index()].blocks);
        let payload = event.iter().flat_map(|event| {
            [
                (&ability.source, &event.instigator_tags),
                (&ability.target, &event.target_tags),
            ]
        });
        let blocked = (ability.owner.none.iter().find(|&&tag| actor.tags.has(tag)))
            .or_else(|| blocks.find(|&&tag| ability.tags.has(tag)))
            .or_else(|| {
                payload
                    .clone()
                    .find_map(|(needs, tags)| needs.none.iter().find(|&&tag| tags.has(tag)))
            });
        if let Some(&tag) = blocked {
            return Err(CannotActivate::BlockedByTag(tag));
        }
        let missing = (ability.owner.all.iter().find(|&&tag| !actor.tags.has(tag))).or_else(|| {
            payload
                .clone()
                .find_map(|(needs, tags)| needs.all.iter().find(|&&tag| !tags.has(tag)))
        });
        if let Some(&tag) = missing {
            return Err(CannotActivate::MissingTag(tag));
        }
        self.check_commit(slot, grant.ability, grant.level, Commit::Both)?;
        match self.custom(&self.library, grant.ability) {
            Some(custom) if !custom.can_activate(self, actor.id) => Err(CannotActivate::Custom),
            _ => Ok(()),
        }
    }

    fn check_commit(
        &self,
        slot: Slot,
        ability: AbilityId,
        level: f32,
        what: Commit,
    ) -> Result<(), CannotActivate> {
        let [cost, cooldown] = what.effects(&self.library.abilities[ability.index()]);
        if cooldown.is_some_and(|effect| {
            self.actors[slot]
                .tags
                .has_any(&self.library.effects[effect.index()].granted_tags)
        }) {
            return Err(CannotActivate::OnCooldown);
        }
        if cost.is_some_and(|cost| {
            !self.can_afford(slot, &self.ability_spec(slot, cost, ability, level))
        }) {
            return Err(CannotActivate::CannotAfford);
        }
        Ok(())
    }

    fn can_afford(&self, slot: Slot, spec: &Spec<Id>) -> bool {
        let effect = &self.library.effects[spec.effect.index()];
        let Ok(prepared) = self.prepare(slot, effect, spec) else {
            return false;
        };
        let adds = effect
            .modifiers
            .iter()
            .zip(&prepared.magnitudes)
            .filter(|pair| matches!(pair.0.op, Op::AddBase | Op::AddFinal));
        adds.clone().all(|(modifier, _)| {
            let sum: f32 = adds
                .clone()
                .filter(|pair| pair.0.attribute == modifier.attribute)
                .map(|pair| pair.1)
                .sum();
            self.actors[slot].values[modifier.attribute.index()].current + sum >= 0.0
        })
    }

    fn ability_spec(
        &self,
        slot: Slot,
        effect: EffectId,
        ability: AbilityId,
        level: f32,
    ) -> Spec<Id> {
        Spec {
            ability: Some(ability),
            ..self.spec_of(slot, effect, level)
        }
    }

    fn pay(&mut self, slot: Slot, ability: AbilityId, level: f32, what: Commit) {
        for effect in what
            .effects(&self.library.abilities[ability.index()])
            .into_iter()
            .flatten()
        {
            self.apply_or_report(slot, &self.ability_spec(slot, effect, ability, level));
        }
    }

    pub(super) fn custom<'a>(
        &self,
        library: &'a Library<Id>,
        ability: AbilityId,
    ) -> Option<&'a dyn CustomAbility<Id>> {
        library.abilities[ability.index()]
            .custom
            .map(|index| &*library.custom_abilities[usize::from(index)])
    }

    pub(super) fn try_activate(
        &mut self,
        slot: Slot,
        which: Which,
        event: Option<&Event<Id>>,
        held_by: Option<Tag>,
    ) -> Result<RunId, CannotActivate> {
        // Nothing new starts while an endless chain is being stopped.
        let grant = self.actors[slot]
            .grant(which)
            .filter(|_| !self.queue.stopping)
            .ok_or(CannotActivate::NotGranted)?;
        self.check(slot, grant, event)?;
        let library = Arc::clone(&self.library);
        let Grant { ability, level, .. } = grant;
        let rules = &library.abilities[ability.index()];
        if rules.auto_commit {
            self.pay(slot, ability, level, Commit::Both);
        }
        self.cancel_where(slot, |run, other| {
            run.grant == grant.id || other.tags.has_any(&rules.cancels)
        });
        // Game code that ran just now may have revoked or started it.
        self.actors[slot]
            .grant(grant.id.into())
            .ok_or(CannotActivate::NotGranted)?;
        if self.actors[slot].run_of(grant.id).is_some() {
            return Err(CannotActivate::AlreadyActive);
        }
        let id = RunId(self.serial());
        let runs = &mut self.actors[slot].runs;
        self.spare_runs.reserve(runs);
        runs.push(Running {
            id,
            grant: grant.id,
            ability,
            level,
            held_by,
            montage: None,
            tasks: SmallVec::new(),
            bound_effects: Vec::new(),
            memory: None,
        });
        self.emit(slot, OutputKind::AbilityStarted { ability, run: id });
        self.count_tags(slot, &rules.owned_tags, 1);
        self.raise(slot, Signal::Start(id, event.cloned()));
        Ok(id)
    }

    pub(super) fn cancel_where(
        &mut self,
        slot: Slot,
        chosen: impl Fn(&Running<Id>, &Ability) -> bool,
    ) -> usize {
        let runs = self.actors[slot].runs.iter();
        let ids: SmallVec<[_; 4]> = runs
            .filter(|run| chosen(run, &self.library.abilities[run.ability.index()]))
            .map(|run| run.id)
            .collect();
        for &id in &ids {
            self.finish(slot, id, true);
        }
        ids.len()
    }

    pub(crate) fn finish(&mut self, slot: Slot, id: RunId, cancelled: bool) {
        let actor = &mut self.actors[slot];
        let Some(index) = actor.runs.iter().position(|run| run.id == id) else {
            return;
        };
        let run = actor.runs.remove(index);
        self.spare_runs.shrink(&mut actor.runs);
        let handle = run.handle(actor.id);
        actor
            .grants
            .retain(|grant| !(grant.id == run.grant && grant.revoke_on_end));
        let library = Arc::clone(&self.library);
        if let Some(playing) = run
            .montage
            .filter(|playing| !playing.replaced && (cancelled || playing.stop_when_ability_ends))
        {
            self.emit(slot, OutputKind::StopMontage { play: playing.id });
        }
        for task in &run.tasks {
            self.stop_listening(task);
        }
        self.count_tags(slot, &library.abilities[run.ability.index()].owned_tags, -1);
        self.emit(
            slot,
            OutputKind::AbilityEnded {
                ability: run.ability,
                run: id,
                cancelled,
            },
        );
        for &(target, effect) in &run.bound_effects {
            self.remove_stacks(target, effect, 1);
        }
        if let Some(custom) = self.custom(&library, run.ability) {
            self.nested(slot, |system| {
                if let Some(playing) = run.montage.filter(|playing| playing.then.is_none()) {
                    let outcome = if playing.replaced {
                        MontageOutcome::Interrupted
                    } else {
                        MontageOutcome::Cancelled
                    };
                    custom.wake(system, handle, Wake::Montage(playing.id, outcome));
                }
                custom.ended(system, handle, &run.memory.unwrap_or_default(), cancelled);
            });
        }
    }
}

impl<Id> Running<Id> {
    pub(super) fn handle(&self, owner: Id) -> Run<Id> {
        Run {
            owner,
            id: self.id,
            ability: self.ability,
            level: self.level,
        }
    }
}
