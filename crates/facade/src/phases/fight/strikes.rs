//! What becomes of an attack that reaches a body: a block, an event or an effect.

use glam::Vec3;

use super::Fight;
use crate::defs::BlastDef;
use crate::gas_lite::{Event, Recipe, Refusal, Spec};
use crate::geometry::{ActorId, Channels, Probe};
use crate::motion_warp::{look_at_yaw, wrap};
use crate::state::{EventKind, KnockBack};

/// How long a blast takes to carry its victims away, in seconds.
const KNOCK_BACK_SECONDS: f32 = 0.3;

impl Fight<'_> {
    pub(super) fn send(&mut self, to: ActorId, event: Event<ActorId>) {
        let sent = self.stage.abilities.send_event(to, event);
        self.stage.journal.unless_refused(to, sent);
    }

    pub(super) fn make_spec(
        &mut self,
        id: ActorId,
        recipe: &Recipe,
        level: f32,
    ) -> Option<Spec<ActorId>> {
        let spec = self.stage.abilities.spec_from(recipe, id, level);
        self.stage.journal.unless_refused(id, spec)
    }

    pub(super) fn afflict(&mut self, victim: ActorId, mut spec: Spec<ActorId>, at: Vec3) {
        spec.location = Some(at);
        match self.stage.abilities.apply(victim, &spec) {
            // These are the effect's own rules at work, not mistakes.
            Ok(_) | Err(Refusal::Immune(_) | Refusal::Requirements) => {}
            Err(Refusal::Chance | Refusal::StackFull) => {}
            Err(refusal) => self.stage.journal.warn(victim, refusal),
        }
    }

    /// Whether `victim` blocks an attack that comes from `origin`. If so, both hear of it.
    pub(super) fn parry(&mut self, attacker: ActorId, victim: ActorId, origin: Vec3) -> bool {
        let combat = &self.stage.catalog.combat;
        let is_blocking = |tag| self.stage.abilities.has_tag(victim, tag);
        let faces_it = self.stage.actors.get(victim).is_some_and(|victim| {
            look_at_yaw(victim.pose.position, origin)
                .is_some_and(|yaw| wrap(yaw - victim.pose.yaw).abs() <= combat.block_half_angle)
        });
        if !(faces_it && combat.blocking_tag.is_some_and(is_blocking)) {
            return false;
        }
        self.stage
            .journal
            .record(attacker, EventKind::Blocked { target: victim });
        if let Some(tag) = combat.block_event {
            self.send(victim, Event::new(tag).by(attacker).on(victim));
        }
        true
    }

    /// Whether a wall stands between `from` and the middle of `victim`.
    pub(super) fn is_sheltered(&self, attacker: ActorId, victim: ActorId, from: Vec3) -> bool {
        let ignore = [attacker, victim];
        let probe = Probe::new(Channels::WEAPON, &ignore);
        let victim = self.stage.actors.get(victim);
        victim.is_none_or(|victim| self.geometry.is_blocked(from, victim.middle(), probe))
    }

    pub(super) fn blast(&mut self, id: ActorId, def: &BlastDef, spec: Spec<ActorId>) {
        let Some(pose) = self.stage.actors.get(id).map(|actor| actor.pose) else {
            return;
        };
        let (position, radius) = (pose.transform_point(def.center), def.radius);
        self.stage
            .journal
            .record(id, EventKind::Blast { position, radius });
        let mut victims = std::mem::take(&mut self.nearby);
        self.bodies.touching([position; 2], radius, &mut victims);
        for &victim in &victims {
            if !self.perception.is_hostile(id, victim)
                || self.is_sheltered(id, victim, position)
                || (def.blockable && self.parry(id, victim, pose.position))
            {
                continue;
            }
            self.afflict(victim, spec.clone(), position);
            if let Some(victim) = self.stage.actors.get_mut(victim)
                && def.knock_back > 0.0
            {
                let away = (victim.pose.position - position)
                    .with_y(0.0)
                    .normalize_or_zero();
                victim.knock_back = Some(KnockBack {
                    velocity: away * (def.knock_back / KNOCK_BACK_SECONDS),
                    seconds_left: KNOCK_BACK_SECONDS,
                    may_leave_mesh: false,
                });
            }
        }
        self.nearby = victims;
    }
}
