//! The life of a lasting effect: added, stacked, switched, ticked and removed.

use super::{Slot, apply::Prepared, clock::TimerKind, state::Active};
use crate::{
    compiled::{Amount, Effect},
    time::{self, Nanos},
    *,
};
use smallvec::SmallVec;
use std::sync::Arc;

impl<Id: ActorId> System<Id> {
    /// Removes a lasting effect with all its stacks, and returns whether it was there.
    pub fn remove_effect(&mut self, actor: Id, active: ActiveEffectId) -> bool {
        self.remove_stacks(actor, active, u32::MAX)
    }

    /// Takes stacks off an effect, removing it if none is left. Returns whether it was there.
    pub fn remove_stacks(&mut self, actor: Id, active: ActiveEffectId, count: u32) -> bool {
        let Ok(slot) = self.slot(actor) else {
            return false;
        };
        let Some(stacks) = self.actors[slot].effect(active).map(|active| active.stacks) else {
            return false;
        };
        self.then_drain_queue(|system| match stacks.saturating_sub(count) {
            0 => system.remove_active(slot, active, false),
            left => system.set_stacks(slot, active, left),
        });
        true
    }

    /// Removes effects that have any of these asset or granted tags, and returns how many.
    pub fn remove_effects_with_tags(&mut self, actor: Id, tags: &[Tag]) -> usize {
        let Ok(slot) = self.slot(actor) else { return 0 };
        self.then_drain_queue(|system| {
            system.remove_effects_where(slot, |_, effect| effect.tags.has_any(tags))
        })
    }

    /// Makes an effect expire this many seconds from now.
    ///
    /// # Errors
    /// The actor or effect is unknown, or the time is not finite and above 0.
    pub fn set_time_left(
        &mut self,
        actor: Id,
        active: ActiveEffectId,
        seconds: f32,
    ) -> Result<(), Refusal> {
        let slot = self.slot(actor)?;
        self.actors[slot]
            .effect(active)
            .ok_or(Refusal::UnknownHandle)?;
        if !(seconds.is_finite() && seconds > 0.0) {
            return Err(Refusal::BadDuration);
        }
        self.schedule(slot, active, TimerKind::Expiry, Some(time::span(seconds)));
        Ok(())
    }

    /// Sets an effect's next tick or its expiry to a time from now.
    fn schedule(&mut self, slot: Slot, id: ActiveEffectId, kind: TimerKind, after: Option<Nanos>) {
        let (at, actor) = (
            after.map(|after| self.now.saturating_add(after)),
            &mut self.actors[slot],
        );
        if let Some(active) = actor.effect_mut(id) {
            *(if kind == TimerKind::Tick {
                &mut active.next_tick
            } else {
                &mut active.ends
            }) = at;
            self.timers.set(at, id.0, kind, actor.id);
        }
    }

    pub(super) fn add_active(
        &mut self,
        library: &Library<Id>,
        slot: Slot,
        spec: &Spec<Id>,
        Prepared {
            magnitudes,
            duration,
        }: Prepared,
    ) -> ActiveEffectId {
        let effect = &library.effects[spec.effect.index()];
        let id = ActiveEffectId(self.serial());
        let departed = self.departed(spec);
        let effects = &mut self.actors[slot].effects;
        self.spare_effects.reserve(effects);
        effects.push(Active {
            id,
            spec: spec.clone(),
            magnitudes,
            stacks: 1,
            on: false,
            duration,
            ends: None,
            next_tick: None,
            departed,
        });
        self.link(slot, id);
        self.schedule(slot, id, TimerKind::Expiry, duration);
        self.schedule(slot, id, TimerKind::Tick, effect.period);
        self.emit(
            slot,
            OutputKind::EffectAdded {
                effect: spec.effect,
                active: id,
                instigator: spec.source,
            },
        );
        let on = effect.ongoing.passes(&self.actors[slot].tags);
        if on {
            self.switch(slot, effect, id, true);
        }
        for &ability in &effect.abilities {
            self.add_grant(slot, ability, spec.level, Some(id));
        }
        if on && effect.period.is_some() && effect.execute_on_application {
            self.execute_active(library, slot, id);
        }
        id
    }

    /// The source's last values, if it was removed before its spec was applied.
    fn departed(&self, spec: &Spec<Id>) -> Option<Box<spec::Values>> {
        spec.source
            .filter(|&source| self.slot(source).is_err())
            .map(|_| Box::new(spec.source_values.clone()))
    }

    pub(super) fn restack(
        &mut self,
        slot: Slot,
        effect: &Effect,
        id: ActiveEffectId,
        stacks: u32,
        spec: &Spec<Id>,
        prepared: Prepared,
    ) {
        self.unlink(slot, id);
        let (now, departed) = (self.now, self.departed(spec));
        let Some(active) = self.actors[slot].effect_mut(id) else {
            return;
        };
        (active.spec, active.departed) = (spec.clone(), departed);
        (active.magnitudes, active.duration) = (prepared.magnitudes, prepared.duration);
        let left = active.ends.map_or(0, |end| end.saturating_sub(now));
        self.link(slot, id);
        match effect.stacking.duration {
            StackDuration::Refresh => self.schedule(slot, id, TimerKind::Expiry, prepared.duration),
            StackDuration::Extend => self.schedule(
                slot,
                id,
                TimerKind::Expiry,
                prepared.duration.map(|more| left.saturating_add(more)),
            ),
            StackDuration::NeverRefresh => {}
        }
        if effect.stacking.period == StackPeriod::Reset {
            self.schedule(slot, id, TimerKind::Tick, effect.period);
        }
        self.set_stacks(slot, id, stacks);
    }

    fn set_stacks(&mut self, slot: Slot, id: ActiveEffectId, stacks: u32) {
        self.clear_reused_ids(slot);
        let Some(active) = self.actors[slot].effect_mut(id) else {
            return;
        };
        let effect = active.spec.effect;
        let outer = self.cause.replace(active.spec.cause());
        if std::mem::replace(&mut active.stacks, stacks) != stacks {
            self.emit(
                slot,
                OutputKind::StacksChanged {
                    effect,
                    active: id,
                    stacks,
                },
            );
        }
        self.recompute_modified(slot, &Arc::clone(&self.library).effects[effect.index()]);
        self.cause = outer;
    }

    /// Turns an effect's modifiers, tags and cues on or off. No game code runs meanwhile.
    fn switch(&mut self, slot: Slot, effect: &Effect, id: ActiveEffectId, on: bool) {
        self.clear_reused_ids(slot);
        let Some(active) = self.actors[slot]
            .effect_mut(id)
            .filter(|active| active.on != on)
        else {
            return;
        };
        active.on = on;
        let (instigator, location) = (active.spec.source, active.spec.location);
        let magnitude = active.magnitudes.last().copied().unwrap_or(0.0);
        let outer = self.cause.replace(active.spec.cause());
        self.recompute_modified(slot, effect);
        self.cause = outer;
        self.count_tags(slot, &effect.granted_tags, if on { 1 } else { -1 });
        let phase = if on {
            CuePhase::Added
        } else {
            CuePhase::Removed
        };
        for &tag in &effect.cues {
            self.emit(
                slot,
                OutputKind::Cue(Cue {
                    tag,
                    phase,
                    instigator,
                    location,
                    magnitude,
                }),
            );
        }
    }

    /// Switches or removes effects according to their ongoing and removal requirements.
    pub(crate) fn recheck_effects(&mut self, library: &Library<Id>, slot: Slot) {
        let conditional = |active: &&Active<Id>| {
            let effect = &library.effects[active.spec.effect.index()];
            !active.on || !effect.ongoing.is_empty() || !effect.removal.is_empty()
        };
        let ids: SmallVec<[_; 8]> = self.actors[slot]
            .effects
            .iter()
            .filter(conditional)
            .map(|active| active.id)
            .collect();
        for id in ids {
            let actor = &self.actors[slot];
            let Some(active) = actor.effect(id) else {
                continue;
            };
            let effect = &library.effects[active.spec.effect.index()];
            let on = effect.ongoing.passes(&actor.tags);
            if effect.is_removed_by(&actor.tags) {
                self.remove_active(slot, id, false);
            } else if on != active.on {
                self.switch(slot, effect, id, on);
                if on && effect.period.is_some() && effect.on_resume != OnResume::NeverReset {
                    self.schedule(slot, id, TimerKind::Tick, effect.period);
                    if effect.on_resume == OnResume::ExecuteAndReset {
                        self.execute_active(library, slot, id);
                    }
                }
            }
        }
    }

    pub(super) fn tick(
        &mut self,
        library: &Library<Id>,
        slot: Slot,
        id: ActiveEffectId,
        at: Nanos,
    ) {
        let Some(active) = self.actors[slot]
            .effect(id)
            .filter(|active| active.next_tick == Some(at))
        else {
            return;
        };
        let on = active.on;
        self.schedule(
            slot,
            id,
            TimerKind::Tick,
            library.effects[active.spec.effect.index()].period,
        );
        if on {
            self.execute_active(library, slot, id);
        }
    }

    fn execute_active(&mut self, library: &Library<Id>, slot: Slot, id: ActiveEffectId) {
        self.clear_reused_ids(slot);
        // A copy, since a hook may remove the effect halfway.
        let Some(active) = self.actors[slot].effect(id).cloned() else {
            return;
        };
        let effect = &library.effects[active.spec.effect.index()];
        let calculation = self.recalculation(slot, &active);
        let magnitude = |(modifier, &kept): (&compiled::Modifier, &f32)| {
            let changes =
                modifier.amount.live().is_some() || matches!(modifier.amount, Amount::Custom(_));
            if changes {
                calculation.amount(&modifier.amount)
            } else {
                Ok(kept)
            }
        };
        let magnitudes: Result<SmallVec<[f32; 4]>, _> = effect
            .modifiers
            .iter()
            .zip(&active.magnitudes)
            .map(magnitude)
            .collect();
        match calculation.dry_run(effect).and(magnitudes) {
            Ok(magnitudes) => self.caused_by(&active.spec, |system| {
                let last = system.execute(library, slot, &active.spec, &magnitudes, Some(&active));
                system.send_cues_and_events(slot, effect, &active.spec, last);
            }),
            Err(reason) => self.report_refusal(slot, &active.spec, reason),
        }
    }

    pub(super) fn expire(&mut self, slot: Slot, id: ActiveEffectId, at: Nanos) {
        let Some(active) = self.actors[slot]
            .effect(id)
            .filter(|active| active.ends == Some(at))
        else {
            return;
        };
        let stacks = match self.library.effects[active.spec.effect.index()]
            .stacking
            .expiry
        {
            StackExpiry::ClearStack => 0,
            StackExpiry::RemoveOneAndRefresh => active.stacks - 1,
            StackExpiry::Refresh => active.stacks,
        };
        match active.duration.filter(|_| stacks > 0) {
            // A stack that renews itself repeats like a period, so it has the same minimum.
            Some(duration) => {
                self.schedule(
                    slot,
                    id,
                    TimerKind::Expiry,
                    Some(duration.max(time::span(compiled::MIN_PERIOD))),
                );
                self.set_stacks(slot, id, stacks);
            }
            None => self.remove_active(slot, id, true),
        }
    }

    pub(super) fn remove_effects_where(
        &mut self,
        slot: Slot,
        chosen: impl Fn(&Active<Id>, &Effect) -> bool,
    ) -> usize {
        let effects = self.actors[slot].effects.iter();
        let matching = effects
            .filter(|active| chosen(active, &self.library.effects[active.spec.effect.index()]));
        let ids: SmallVec<[_; 8]> = matching.map(|active| active.id).collect();
        for &id in &ids {
            self.remove_active(slot, id, false);
        }
        ids.len()
    }

    pub(crate) fn remove_active(&mut self, slot: Slot, id: ActiveEffectId, expired: bool) {
        let Some(effect) = self.actors[slot]
            .effect(id)
            .map(|active| active.spec.effect)
        else {
            return;
        };
        let library = Arc::clone(&self.library);
        let rules = &library.effects[effect.index()];
        self.switch(slot, rules, id, false);
        self.unlink(slot, id);
        let effects = &mut self.actors[slot].effects;
        effects.retain(|active| active.id != id);
        self.spare_effects.shrink(effects);
        self.emit(
            slot,
            OutputKind::EffectRemoved {
                effect,
                active: id,
                expired,
            },
        );
        self.release_grants(slot, id, rules.on_removal);
    }

    /// The actors whose attributes an effect keeps reading.
    fn dependencies(&self, slot: Slot, id: ActiveEffectId) -> [Option<Slot>; 2] {
        let Some(active) = self.actors[slot].effect(id) else {
            return [None; 2];
        };
        let effect = &self.library.effects[active.spec.effect.index()];
        let source = active
            .spec
            .source
            .filter(|_| effect.reads_source && active.departed.is_none());
        let follows_target = effect.continuous_modifiers().iter().any(|modifier| {
            modifier
                .amount
                .live()
                .is_some_and(|live| live.of == Side::Target)
        });
        [
            source.and_then(|source| self.slot(source).ok()),
            follows_target.then_some(slot),
        ]
    }

    pub(crate) fn link(&mut self, slot: Slot, id: ActiveEffectId) {
        let owner = self.actors[slot].id;
        for read in self.dependencies(slot, id).into_iter().flatten() {
            self.actors[read].dependents.insert(id, owner);
        }
    }

    fn unlink(&mut self, slot: Slot, id: ActiveEffectId) {
        for read in self.dependencies(slot, id).into_iter().flatten() {
            self.actors[read].dependents.remove(&id);
        }
    }

    /// Takes an actor that is being removed off every other actor's lists.
    pub(super) fn unlink_actor(&mut self, slot: Slot) {
        for index in 0..self.actors[slot].effects.len() {
            self.unlink(slot, self.actors[slot].effects[index].id);
        }
    }

    /// Gives the effects that read a removed source a copy of its last values.
    pub(super) fn freeze_dependents(&mut self, slot: Slot) {
        let values = self.actors[slot].values.clone();
        for (id, owner) in std::mem::take(&mut self.actors[slot].dependents) {
            if let Ok(target) = self.slot(owner)
                && target != slot
                && let Some(active) = self.actors[target].effect_mut(id)
            {
                active.departed = Some(Box::new(values.clone()));
            }
        }
    }
}
