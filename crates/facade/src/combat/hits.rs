//! What becomes of an attack that reaches a body: a block, an event or an effect.

use glam::Vec3;

use super::{BlastDef, CombatSystem};
use crate::base::{ActorId, EventKind};
use crate::gas_lite::{Event, Recipe, Refusal, Spec};
use crate::motion_warp::{look_at_yaw, wrap};
use crate::movement::KnockBack;
use crate::terrain::{Channels, Probe};

/// How long a blast takes to carry its victims away, in seconds.
const KNOCK_BACK_SECONDS: f32 = 0.3;

impl CombatSystem<'_> {
    pub fn send(&mut self, to: ActorId, event: Event<ActorId>) {
        let sent = self.abilities.send_event(to, event);
        self.events.unless_refused(to, sent);
    }

    pub fn make_spec(&mut self, id: ActorId, recipe: &Recipe, level: f32) -> Option<Spec<ActorId>> {
        let spec = self.abilities.spec_from(recipe, id, level);
        self.events.unless_refused(id, spec)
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

    pub fn blast(&mut self, id: ActorId, def: &BlastDef, spec: Spec<ActorId>) {
        let Some(pose) = self.actors.get(id).map(|actor| actor.pose) else {
            return;
        };
        let (position, radius) = (pose.transform_point(def.center), def.radius);
        self.events
            .record(id, EventKind::Blast { position, radius });
        let mut victims = std::mem::take(&mut self.nearby);
        self.bodies.touching([position; 2], radius, &mut victims);
        for &victim in &victims {
            if !self.perception.is_hostile(id, victim)
                || self.is_behind_wall(id, victim, position)
                || (def.blockable && self.try_block(id, victim, pose.position))
            {
                continue;
            }
            self.apply_effect(victim, spec.clone(), position);
            if def.knock_back > 0.0 {
                let away = (self.actors[victim].pose.position - position).with_y(0.0);
                self.movers[victim].knock_back = Some(KnockBack {
                    velocity: away.normalize_or_zero() * (def.knock_back / KNOCK_BACK_SECONDS),
                    seconds_left: KNOCK_BACK_SECONDS,
                    may_leave_mesh: false,
                });
            }
        }
        self.nearby = victims;
    }
}
