//! Starts abilities for brains, and reports what the ability system has done.

use std::sync::Arc;

use super::CombatSystem;
use crate::base::{ActorId, EventKind, Outcome, Place, Ticket};
use crate::gas_lite::{self, AbilityId, HasTags, OutputKind, Pick, Tag};
use crate::perception::Damage;

#[derive(Clone, Debug)]
pub(crate) enum CombatRequest {
    Activate {
        ticket: Ticket,
        tags: Arc<[Tag]>,
        pick: Pick,
        random: u32,
        target: Option<ActorId>,
    },
    Aim(Place),
    Send(ActorId, Box<gas_lite::Event<ActorId>>),
}

impl CombatSystem<'_> {
    /// The actor must exist.
    pub fn apply(&mut self, id: ActorId, request: CombatRequest) {
        let abilities = &mut *self.abilities;
        match request {
            CombatRequest::Activate {
                ticket,
                tags,
                pick,
                random,
                target,
            } => {
                let started = match target {
                    Some(target) => abilities.activate_by_tags_on(id, &tags, pick, random, target),
                    None => abilities.activate_by_tags(id, &tags, pick, random),
                };
                match started {
                    Ok(run) => self.state.runs.set(id, ticket, run),
                    Err(_) => self.actors[id].refuse(ticket),
                }
            }
            CombatRequest::Aim(place) => self.state.fighters.entry(id).aim = Some(place),
            CombatRequest::Send(to, event) => {
                (self.events).unless_refused(id, abilities.send_event(to, *event));
            }
        }
    }

    pub fn release(&mut self, id: ActorId, ticket: Ticket) {
        if let Some(run) = self.state.runs.take(id, ticket) {
            self.abilities.cancel(id, run);
        }
    }

    /// Tells brains of the runs that a restore dropped because their abilities are gone.
    pub fn conclude_dropped_runs(&mut self, id: ActorId) {
        let is_over = |_, run: &_| !self.abilities.is_running(id, *run);
        while let Some((ticket, _)) = self.state.runs.take_where(id, is_over) {
            self.actors[id].conclude(ticket, Outcome::Interrupted);
        }
    }

    /// Acts on one output of the ability system. The actor must exist.
    pub fn handle(&mut self, id: ActorId, output: &OutputKind<ActorId>) {
        let actor = &mut self.actors[id];
        match *output {
            OutputKind::AbilityStarted { ability, .. } => {
                let name = self.ability_names[ability.index()].clone();
                self.events.record(id, EventKind::Ability { name });
            }
            OutputKind::AbilityEnded {
                ability,
                run,
                cancelled,
            } => {
                if let Some((ticket, _)) = self.state.runs.take_where(id, |_, held| *held == run) {
                    actor.conclude(ticket, Outcome::of_ending(cancelled));
                }
                let name = self.ability_names[ability.index()].clone();
                (self.events).record(id, EventKind::AbilityEnded { name, cancelled });
            }
            OutputKind::TagChanged { .. } => actor.changes.tags += 1,
            OutputKind::AttributeChanged {
                attribute,
                old,
                new,
                instigator,
                effect,
                ability,
            } => {
                actor.changes.attributes += 1;
                if Some(attribute) == self.rules.health && new < old {
                    let attacker = instigator.filter(|other| *other != id);
                    let now = self.events.now;
                    self.state.fighters.entry(id).last_hit = attacker.map(|it| (it, now));
                    if effect.is_some() {
                        self.report_damage(id, attacker, ability, old - new);
                    }
                }
            }
            OutputKind::Summon { ref summon, target } => self.summon(id, target, summon),
            OutputKind::Cue(ref cue) => {
                let shown = EventKind::Cue {
                    tag: self.tags[cue.tag.index()].1.clone(),
                    phase: cue.phase,
                    instigator: cue.instigator,
                    location: cue.location.unwrap_or(actor.middle()),
                    magnitude: cue.magnitude,
                };
                self.events.record(id, shown);
            }
            OutputKind::EndlessChain => {
                (self.events).warn(id, "an endless chain of events or effects was stopped");
            }
            _ => {}
        }
    }

    /// Who killed an actor that has just died: the source of an effect that makes it dead, or else
    /// whoever took the last of its health or hit it in this step.
    pub fn killer_of(&self, id: ActorId) -> Option<ActorId> {
        let (owner, library) = (self.abilities.actor(id)?, self.abilities.library());
        let is_deadly = |effect| {
            let tags = library.effect_tags(effect).zip(self.rules.dead_tag);
            tags.is_some_and(|(tags, dead)| tags.has(dead))
        };
        let deadly = owner.effects().filter(|it| is_deadly(it.spec.effect));
        let mut sources = deadly.filter_map(|it| it.spec.source());
        sources.find(|source| *source != id).or_else(|| {
            let (attacker, time) = self.state.fighters.get(id)?.last_hit?;
            let is_drained = owner.value(self.rules.health?)? <= 0.0;
            (is_drained || time == self.events.now).then_some(attacker)
        })
    }

    fn report_damage(
        &mut self,
        target: ActorId,
        attacker: Option<ActorId>,
        ability: Option<AbilityId>,
        damage: f32,
    ) {
        let Some(attacker) = attacker else {
            return self.events.record(target, EventKind::Hurt { damage });
        };
        let hit = EventKind::Hit {
            target,
            damage,
            ability: ability.map(|ability| self.ability_names[ability.index()].clone()),
        };
        self.events.record(attacker, hit);
        // An attacker that has been removed since it shot cannot be sensed or remembered.
        let report = Damage::new(target, attacker, damage);
        if self.perception.report_damage(report).is_ok() {
            let totals = &mut self.state.fighters.entry(target).damage_taken;
            totals.retain(|(earlier, _)| self.perception.contains(*earlier));
            match totals.iter_mut().find(|(earlier, _)| *earlier == attacker) {
                Some((_, total)) => *total += damage,
                None => totals.push((attacker, damage)),
            }
        }
    }
}
