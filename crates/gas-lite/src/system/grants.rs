//! Granting and revoking abilities, alone and in start-up sets.

use super::{Slot, library::calculation::finite};
use crate::{compiled::Ability, *};
use smallvec::SmallVec;
use std::sync::Arc;

impl<Id: ActorId> System<Id> {
    /// Grants an ability at a level.
    ///
    /// # Errors
    /// The actor or ability is unknown, or the level is not finite.
    #[doc(alias = "GiveAbility")]
    pub fn grant(&mut self, actor: Id, ability: AbilityId, level: f32) -> Result<GrantId, Refusal> {
        let (slot, level) = (self.slot(actor)?, finite(level)?);
        self.library
            .abilities
            .get(ability.index())
            .ok_or(Refusal::UnknownHandle)?;
        Ok(self.then_drain_queue(|system| system.add_grant(slot, ability, level, None)))
    }

    /// Gives an actor a start-up set: attributes, tags, effects, then abilities. An effect that is
    /// not applied is reported in the outputs.
    ///
    /// # Errors
    /// The actor or set is unknown, or a number cannot be calculated. Nothing has changed.
    pub fn give_set(&mut self, actor: Id, set: SetId, level: f32) -> Result<(), Refusal> {
        let (slot, level) = (self.slot(actor)?, finite(level)?);
        let library = Arc::clone(&self.library);
        let set = library
            .sets
            .get(set.index())
            .ok_or(Refusal::UnknownHandle)?;
        let bases = set
            .attributes
            .iter()
            .map(|entry| self.standalone_amount(slot, &entry.1, level));
        let bases = bases.collect::<Result<SmallVec<[f32; 8]>, _>>()?;
        self.then_drain_queue(|system| {
            for (entry, tried) in set.attributes.iter().zip(bases) {
                // Read again, so that Health can start from the MaxHealth just set.
                let base = system
                    .standalone_amount(slot, &entry.1, level)
                    .unwrap_or(tried);
                system.write_base(slot, entry.0, base);
            }
            for &tag in &set.tags {
                system.add_loose(slot, tag);
            }
            for &effect in &set.effects {
                system.apply_or_report(slot, &system.spec_of(slot, effect, level));
            }
            for &ability in &set.abilities {
                system.add_grant(slot, ability, level, None);
            }
        });
        Ok(())
    }

    /// Changes a grant's level, and that of its run.
    ///
    /// # Errors
    /// The actor or grant is unknown, or the level is not finite.
    pub fn set_level(
        &mut self,
        actor: Id,
        which: impl Into<Which>,
        level: f32,
    ) -> Result<(), Refusal> {
        let (slot, level) = (self.slot(actor)?, finite(level)?);
        let actor = &mut self.actors[slot];
        let id = actor.grant(which.into()).ok_or(Refusal::UnknownHandle)?.id;
        actor
            .grants
            .iter_mut()
            .filter(|grant| grant.id == id)
            .for_each(|grant| grant.level = level);
        actor
            .runs
            .iter_mut()
            .filter(|run| run.grant == id)
            .for_each(|run| run.level = level);
        Ok(())
    }

    /// Takes a grant away, cancelling its run. Returns whether it was there.
    #[doc(alias = "ClearAbility")]
    pub fn revoke(&mut self, actor: Id, which: impl Into<Which>) -> bool {
        let Ok(slot) = self.slot(actor) else {
            return false;
        };
        let Some(grant) = self.actors[slot].grant(which.into()) else {
            return false;
        };
        self.then_drain_queue(|system| system.remove_grant(slot, grant.id));
        true
    }

    pub(crate) fn add_grant(
        &mut self,
        slot: Slot,
        ability: AbilityId,
        level: f32,
        from_effect: Option<ActiveEffectId>,
    ) -> GrantId {
        let id = GrantId(self.serial());
        self.actors[slot].grants.push(Grant {
            id,
            ability,
            level,
            from_effect,
            revoke_on_end: false,
        });
        self.start_if_passive(slot, id, ability);
        id
    }

    /// Starts an ability that runs by being granted, or while a tag is held.
    pub(crate) fn start_if_passive(&mut self, slot: Slot, grant: GrantId, ability: AbilityId) {
        let rules = &self.library.abilities[ability.index()];
        let held_by = rules
            .while_triggers
            .iter()
            .copied()
            .find(|&tag| self.actors[slot].tags.has(tag));
        if rules.activate_on_grant || held_by.is_some() {
            // The grant stands whether or not the ability can start now.
            let _ = self.try_activate(slot, grant.into(), None, held_by);
        }
    }

    pub(crate) fn remove_grant(&mut self, slot: Slot, id: GrantId) {
        self.actors[slot].grants.retain(|grant| grant.id != id);
        self.cancel_where(slot, |run, _| run.grant == id);
    }

    pub(super) fn release_grants(&mut self, slot: Slot, effect: ActiveEffectId, policy: OnRemoval) {
        while let Some(index) = self.actors[slot]
            .grants
            .iter()
            .position(|grant| grant.from_effect == Some(effect))
        {
            let actor = &mut self.actors[slot];
            let id = actor.grants[index].id;
            actor.grants[index].from_effect = None;
            match policy {
                OnRemoval::Keep => {}
                OnRemoval::Finish if actor.run_of(id).is_some() => {
                    actor.grants[index].revoke_on_end = true
                }
                OnRemoval::Finish | OnRemoval::Cancel => self.remove_grant(slot, id),
            }
        }
    }

    pub(super) fn grants_where(
        &self,
        slot: Slot,
        wanted: impl Fn(&Ability) -> bool,
    ) -> SmallVec<[Grant; 8]> {
        let grants = self.actors[slot].grants.iter();
        grants
            .filter(|grant| wanted(&self.library.abilities[grant.ability.index()]))
            .copied()
            .collect()
    }
}
