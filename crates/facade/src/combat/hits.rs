//! What becomes of an attack that reaches a body: a block, an event or an effect.

use glam::Vec3;

use super::{Attack, CombatSystem, NoiseDef};
use crate::base::{ActorId, EventKind};
use crate::gas_lite::{Event, Recipe, Refusal, Spec};
use crate::motion_warp::{look_at_yaw, wrap};
use crate::perception::{Attitude, Noise, Team};
use crate::terrain::{Channels, Probe};

impl CombatSystem<'_> {
    pub fn send(&mut self, to: ActorId, event: Event<ActorId>) {
        let sent = self.abilities.send_event(to, event);
        self.events.unless_refused(to, sent);
    }

    pub fn make_spec(&mut self, attack: Attack, recipe: &Recipe) -> Option<Spec<ActorId>> {
        let spec = self.abilities.spec_from(recipe, attack.owner, attack.level);
        let mut spec = self.events.unless_refused(attack.owner, spec)?;
        spec.ability = attack.ability;
        Some(spec)
    }

    pub fn apply_effect(&mut self, victim: ActorId, mut spec: Spec<ActorId>, at: Vec3) {
        spec.location = Some(at);
        match self.abilities.apply(victim, &spec) {
            // These are the effect's own rules at work, not mistakes.
            Ok(_) | Err(Refusal::Immune(_) | Refusal::Requirements) => {}
            Err(Refusal::Chance | Refusal::StackFull) => {}
            Err(refusal) => self.events.warn(victim, refusal),
        }
    }

    /// Whether `victim` blocks an attack that comes from `origin`. If so, both hear of it.
    pub fn try_block(&mut self, attacker: ActorId, victim: ActorId, origin: Vec3) -> bool {
        let combat = self.rules;
        let is_blocking = |tag| self.abilities.has_tag(victim, tag);
        let faces_it = self.actors.get(victim).is_some_and(|victim| {
            look_at_yaw(victim.pose.position, origin)
                .is_some_and(|yaw| wrap(yaw - victim.pose.yaw).abs() <= combat.block_half_angle)
        });
        if !(faces_it && combat.blocking_tag.is_some_and(is_blocking)) {
            return false;
        }
        self.events
            .record(attacker, EventKind::Blocked { target: victim });
        if let Some(tag) = combat.block_event {
            self.send(victim, Event::new(tag).by(attacker).on(victim));
        }
        true
    }

    /// Whether a wall stands between `from` and the middle of `victim`.
    pub fn is_behind_wall(&self, attacker: ActorId, victim: ActorId, from: Vec3) -> bool {
        let ignore = [attacker, victim];
        let probe = Probe::new(Channels::WEAPON, &ignore);
        let victim = self.actors.get(victim);
        victim.is_none_or(|victim| self.geometry.is_blocked(from, victim.middle(), probe))
    }

    /// Whether `other` is hostile to an attacker, who was of `team` if it has since gone.
    pub fn is_hostile(&self, owner: ActorId, team: Team, other: ActorId) -> bool {
        if self.perception.contains(owner) {
            return other != owner && self.perception.is_hostile(owner, other);
        }
        let attitude = |theirs| self.attitudes.between(team, theirs);
        self.perception.team(other).map(attitude) == Some(Attitude::Hostile)
    }

    pub fn make_noise(&mut self, owner: ActorId, def: Option<&NoiseDef>, at: Vec3) {
        let Some(def) = def else { return };
        let noise = match self.actors.get(owner) {
            Some(actor) if actor.pose.position == at => Noise::by(owner),
            Some(_) => Noise::by_at(owner, at),
            None => Noise::at(at),
        };
        let noise = noise.loudness(def.loudness).max_range(def.max_range);
        let made = self.perception.report_noise(noise.tag(def.tag.as_str()));
        self.events.unless_refused(owner, made);
    }
}
