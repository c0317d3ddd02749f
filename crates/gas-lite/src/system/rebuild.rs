//! The system's part in restoring: what is not saved, and what a new library changes.

use super::{Slot, signals::Signal};
use crate::*;
use std::sync::Arc;

impl<Id: ActorId> System<Id> {
    /// Rebuilds tag counts, links and timers from what was saved.
    pub(crate) fn rebuild_derived(&mut self) {
        let library = Arc::clone(&self.library);
        // A save holds no reused ids, so every restored actor counts as there from the start.
        self.actors_added = 0;
        for slot in 0..self.actors.len() {
            let actor = &mut self.actors[slot];
            (actor.number, actor.ids_checked_at) = (0, 0);
            let effects = actor.effects.iter().filter(|active| active.on);
            let granted = effects
                .flat_map(|active| &library.effects[active.spec.effect.index()].granted_tags);
            let owned = actor
                .runs
                .iter()
                .flat_map(|run| &library.abilities[run.ability.index()].owned_tags);
            for (held, count) in granted
                .chain(owned)
                .map(|&tag| (tag, 1))
                .chain(actor.loose.iter().copied())
            {
                for tag in library.tags().lineage(held) {
                    actor
                        .tags
                        .change(tag, held, count.try_into().unwrap_or(i32::MAX));
                }
            }
            let owner = actor.id;
            let tasks: Vec<_> = actor
                .runs
                .iter()
                .flat_map(|run| run.tasks.iter().copied())
                .collect();
            for task in &tasks {
                self.listen(owner, task);
            }
            for index in 0..self.actors[slot].effects.len() {
                self.link(slot, self.actors[slot].effects[index].id);
            }
        }
        self.rebuild_timers();
    }

    /// Reports the tags that an actor has gained or lost since it held `former`.
    pub(crate) fn report_tag_differences(&mut self, slot: Slot, former: &TagSet) {
        let now = self.actors[slot].tags.to_set();
        for (from, to, present) in [(former, &now, false), (&now, former, true)] {
            for tag in from.implied().filter(|&tag| !to.has(tag)) {
                self.emit(slot, OutputKind::TagChanged { tag, present });
                self.raise(slot, Signal::Tag(tag, present));
            }
        }
    }

    /// Gives an effect the numbers and grants of its changed definition, or else removes it and
    /// returns which it was.
    pub(crate) fn apply_new_definition(
        &mut self,
        slot: Slot,
        id: ActiveEffectId,
    ) -> Result<(), EffectId> {
        let library = Arc::clone(&self.library);
        let Some(active) = self.actors[slot].effect(id) else {
            return Ok(());
        };
        let mut spec = active.spec.clone();
        let effect = &library.effects[spec.effect.index()];
        if let Some(source) = spec.source.and_then(|source| self.slot(source).ok())
            && effect.reads_source
            && spec.source_values.is_empty()
        {
            spec.source_values = self.actors[source].values.clone();
        }
        // A source that is gone is read as it was last seen.
        let source_values = active
            .departed
            .as_deref()
            .unwrap_or(&spec.source_values)
            .clone();
        let Ok(prepared) = self.prepare(
            slot,
            effect,
            &Spec {
                source_values,
                ..spec.clone()
            },
        ) else {
            self.remove_active(slot, id, false);
            return Err(spec.effect);
        };
        let (now, level) = (self.now, spec.level);
        let Some(active) = self.actors[slot].effect_mut(id) else {
            return Ok(());
        };
        let from_now = |span: u64| now.saturating_add(span);
        if active.duration.is_some() != prepared.duration.is_some() {
            active.ends = prepared.duration.map(from_now);
        }
        active.next_tick = effect
            .period
            .map(from_now)
            .map(|latest| active.next_tick.map_or(latest, |at| at.min(latest)));
        (active.spec, active.magnitudes, active.duration) =
            (spec, prepared.magnitudes, prepared.duration);
        if effect.stacking.limit > 0 {
            active.stacks = active.stacks.min(effect.stacking.limit);
        }
        let (tick, end, owner) = (active.next_tick, active.ends, self.actors[slot].id);
        self.timers
            .set(tick, id.0, super::clock::TimerKind::Tick, owner);
        self.timers
            .set(end, id.0, super::clock::TimerKind::Expiry, owner);
        let grants: Vec<Grant> = self.actors[slot]
            .grants
            .iter()
            .filter(|grant| grant.from_effect == Some(id))
            .copied()
            .collect();
        for grant in grants
            .iter()
            .filter(|grant| !effect.abilities.contains(&grant.ability))
        {
            self.remove_grant(slot, grant.id);
        }
        for &ability in effect
            .abilities
            .iter()
            .filter(|&&ability| grants.iter().all(|grant| grant.ability != ability))
        {
            self.add_grant(slot, ability, level, Some(id));
        }
        Ok(())
    }
}
