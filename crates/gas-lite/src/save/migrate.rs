//! Loads a saved state by name, then updates it to match the changed definitions.

use super::remap::{Remap, ensure, mapping};
use crate::{
    system::{
        Slot,
        state::{Active, Actor, Running},
    },
    time::Nanos,
    *,
};
use std::sync::Arc;

/// A system as it was saved, without whatever the library no longer defines.
pub(super) struct Loaded<Id> {
    pub system: System<Id>,
    dropped: Vec<Dropped<Id>>,
    changed_effects: Vec<(Slot, ActiveEffectId)>,
    /// Grants whose run was ended by a change.
    interrupted: Vec<(Slot, Grant)>,
    /// Effects that those runs would have removed when they ended.
    unbound: Vec<(Id, ActiveEffectId)>,
    /// The tags that each actor held when saved.
    former_tags: Vec<Vec<Tag>>,
}

pub(super) fn load<Id: ActorId>(
    library: Arc<Library<Id>>,
    state: &SavedState<Id>,
) -> Result<Loaded<Id>, RestoreError> {
    if state.version != STATE_VERSION {
        return Err(RestoreError::Version(state.version));
    }
    ensure(
        state.next_serial < u64::MAX / 2,
        "the serial number is out of range",
    )?;
    let mut system = System::new(Arc::clone(&library));
    (system.now, system.next_serial) = (state.now, state.next_serial);
    (system.random, system.reports_tag_counts) = (state.random, state.reports_tag_counts);
    let remap = Remap::new(&library, &state.manifest);
    for (mapping, group) in remap.sound_groups.iter().zip(&state.sounds) {
        if let Some(index) = mapping.index {
            system.sounds[usize::from(index)] = group.clone();
        }
    }
    let mut loaded = Loaded {
        system,
        dropped: Vec::new(),
        changed_effects: Vec::new(),
        interrupted: Vec::new(),
        unbound: Vec::new(),
        former_tags: Vec::new(),
    };
    for (actor, held) in &state.actors {
        loaded.actor(&remap, actor)?;
        loaded
            .former_tags
            .push(held.iter().filter_map(|&tag| remap.tag(tag)).collect());
    }
    loaded.system.rebuild_derived();
    Ok(loaded)
}

impl<Id: ActorId> Loaded<Id> {
    fn record_drop(
        &mut self,
        actor: Id,
        kind: NameKind,
        name: &str,
        run: Option<RunId>,
        reason: DropReason,
    ) {
        self.dropped.push(Dropped {
            actor,
            kind,
            name: name.to_owned(),
            run,
            reason,
        });
    }

    fn actor(&mut self, remap: &Remap<'_, Id>, saved: &Actor<Id>) -> Result<(), RestoreError> {
        let (id, slot) = (saved.id, self.system.actors.len());
        self.system
            .add_actor(id)
            .or(Err(RestoreError::Damaged("an actor appears twice")))?;
        ensure(
            saved.values.len() == remap.attributes.len(),
            "an actor has the wrong number of attributes",
        )?;
        self.check_serials(saved)?;
        if !saved.values.is_empty() {
            self.system.actors[slot].values = remap.values(&saved.values)?;
        }
        for lost in remap
            .attributes
            .iter()
            .filter(|mapping| mapping.index.is_none())
        {
            self.record_drop(
                id,
                NameKind::Attribute,
                lost.name,
                None,
                DropReason::Removed,
            );
        }
        for &(tag, count) in &saved.loose {
            ensure(count > 0, "a loose tag has a count of 0")?;
            let mapping = mapping(&remap.tags, tag.index())?;
            match mapping.index {
                Some(index) => self.system.actors[slot].loose.push((Tag(index), count)),
                None => {
                    self.record_drop(id, NameKind::Tag, mapping.name, None, DropReason::Removed)
                }
            }
        }
        self.system.actors[slot].loose.sort_unstable();
        for active in &saved.effects {
            self.effect(remap, slot, active)?;
        }
        for grant in &saved.grants {
            let mapping = mapping(&remap.abilities, grant.ability.index())?;
            let actor = &mut self.system.actors[slot];
            let orphan = grant
                .from_effect
                .is_some_and(|effect| actor.effect(effect).is_none());
            match mapping.index.filter(|_| !orphan) {
                Some(index) => actor.grants.push(Grant {
                    ability: AbilityId(index),
                    ..*grant
                }),
                None => self.record_drop(
                    id,
                    NameKind::Ability,
                    mapping.name,
                    None,
                    DropReason::Removed,
                ),
            }
        }
        saved
            .runs
            .iter()
            .try_for_each(|run| self.run(remap, slot, run))
    }

    /// Serial numbers are assigned in order, so each list must increase and stay below
    /// `next_serial`.
    fn check_serials(&self, saved: &Actor<Id>) -> Result<(), RestoreError> {
        let rising = |serials: &mut dyn Iterator<Item = u64>| {
            serials
                .chain([self.system.next_serial])
                .is_sorted_by(|a, b| a < b)
        };
        let holds = rising(&mut saved.effects.iter().map(|active| active.id.0))
            && rising(&mut saved.grants.iter().map(|grant| grant.id.0))
            && rising(&mut saved.runs.iter().map(|run| run.id.0))
            && saved
                .runs
                .iter()
                .all(|run| rising(&mut run.tasks.iter().map(|task| task.id.0)));
        ensure(holds, "serial numbers are out of order")
    }

    fn check_deadline(&self, deadline: Option<Nanos>) -> Result<(), RestoreError> {
        ensure(
            deadline.is_none_or(|at| at >= self.system.now),
            "a deadline is in the past",
        )
    }

    fn effect(
        &mut self,
        remap: &Remap<'_, Id>,
        slot: Slot,
        saved: &Active<Id>,
    ) -> Result<(), RestoreError> {
        let (owner, mapping) = (
            self.system.actors[slot].id,
            mapping(&remap.effects, saved.spec.effect.index())?,
        );
        let lasting = |effect: &EffectId| remap.library.effects[effect.index()].lasting;
        let Some(effect) = mapping.index.map(EffectId).filter(lasting) else {
            let reason = if mapping.index.is_some() {
                DropReason::Changed
            } else {
                DropReason::Removed
            };
            self.record_drop(owner, NameKind::Effect, mapping.name, None, reason);
            if let Some(effect) = mapping.index.map(EffectId) {
                self.system.emit(
                    slot,
                    OutputKind::EffectRemoved {
                        effect,
                        active: saved.id,
                        expired: false,
                    },
                );
            }
            return Ok(());
        };
        self.check_deadline(saved.ends)?;
        self.check_deadline(saved.next_tick)?;
        ensure(
            saved.stacks > 0 && saved.magnitudes.iter().all(|number| number.is_finite()),
            "an effect has no stacks or a magnitude that is not finite",
        )?;
        let departed = saved
            .departed
            .as_ref()
            .map(|values| remap.values(values))
            .transpose()?
            .map(Box::new);
        let mut active = Active {
            spec: remap.spec(&saved.spec, effect)?,
            departed,
            magnitudes: saved.magnitudes.clone(),
            ..*saved
        };
        let modifiers = remap.library.effects[effect.index()].modifiers.len();
        if mapping.changed {
            active.magnitudes.resize(modifiers, 0.0);
            self.changed_effects.push((slot, active.id));
        }
        ensure(
            active.magnitudes.len() == modifiers,
            "an effect has the wrong number of magnitudes",
        )?;
        self.system.actors[slot].effects.push(active);
        Ok(())
    }

    fn run(
        &mut self,
        remap: &Remap<'_, Id>,
        slot: Slot,
        saved: &Running<Id>,
    ) -> Result<(), RestoreError> {
        let mapping = mapping(&remap.abilities, saved.ability.index())?;
        let grant = self.system.actors[slot].grant(saved.grant.into());
        if let Some(run) = grant
            .filter(|_| !mapping.changed)
            .and_then(|grant| remap_run(remap, saved, grant.ability))
        {
            let blocks = remap.library.abilities[run.ability.index()].script.len();
            let montage_blocks = run
                .montage
                .and_then(|playing| playing.then)
                .into_iter()
                .flatten();
            let mut used = run
                .tasks
                .iter()
                .filter_map(|task| task.then)
                .chain(montage_blocks);
            ensure(
                used.all(|block| (block as usize) < blocks),
                "a task points outside its ability",
            )?;
            run.tasks
                .iter()
                .try_for_each(|task| self.check_deadline(task.due))?;
            self.system.actors[slot].runs.push(run);
            return Ok(());
        }
        let reason = if grant.is_some() {
            DropReason::Changed
        } else {
            DropReason::Removed
        };
        self.record_drop(
            self.system.actors[slot].id,
            NameKind::Ability,
            mapping.name,
            Some(saved.id),
            reason,
        );
        if let Some(playing) = saved.montage {
            self.system
                .emit(slot, OutputKind::StopMontage { play: playing.id });
        }
        if let Some(ability) = mapping.index.map(AbilityId) {
            self.system.emit(
                slot,
                OutputKind::AbilityEnded {
                    ability,
                    run: saved.id,
                    cancelled: true,
                },
            );
        }
        self.unbound.extend(&saved.bound_effects);
        self.interrupted.extend(grant.map(|grant| (slot, grant)));
        Ok(())
    }

    /// Applies the new definitions to what was kept.
    pub fn reconcile(mut self) -> (System<Id>, Vec<Dropped<Id>>) {
        let (library, dropped) = (Arc::clone(&self.system.library), &mut self.dropped);
        self.system.then_drain_queue(|system| {
            for (slot, former) in self.former_tags.iter().enumerate() {
                system.report_tag_differences(slot, &library.tags().set(former.iter().copied()));
            }
            for (slot, id) in self.changed_effects {
                if let Err(effect) = system.apply_new_definition(slot, id) {
                    let (actor, name) = (
                        system.actors[slot].id,
                        library.effect_name(effect).to_owned(),
                    );
                    dropped.push(Dropped {
                        actor,
                        kind: NameKind::Effect,
                        name,
                        run: None,
                        reason: DropReason::Changed,
                    });
                }
            }
            for (target, effect) in self.unbound {
                system.remove_stacks(target, effect, 1);
            }
            for slot in 0..system.actors.len() {
                for &attribute in &library.bound_order {
                    system.recompute(slot, attribute);
                }
                system.recheck_effects(&library, slot);
            }
            for (slot, grant) in self.interrupted {
                if grant.revoke_on_end {
                    system.remove_grant(slot, grant.id);
                } else {
                    system.start_if_passive(slot, grant.id, grant.ability);
                }
            }
        });
        (self.system, self.dropped)
    }
}

/// The run in the new library's indices, or `None` if something that it waits for is gone.
fn remap_run<Id: ActorId>(
    remap: &Remap<'_, Id>,
    saved: &Running<Id>,
    ability: AbilityId,
) -> Option<Running<Id>> {
    let mut run = Running {
        ability,
        ..saved.clone()
    };
    if let Some(tag) = &mut run.held_by {
        *tag = remap.tag(*tag)?;
    }
    for task in &mut run.tasks {
        task.wait = remap.wait(task.wait)?;
    }
    Some(run)
}
