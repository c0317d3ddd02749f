//! Areas: putting them down, noticing them, and setting them off.

use glam::Vec3;

use super::{Attack, Blast, Bystanders, Charge, CombatSystem, PlacedCharge};
use crate::base::{ActorId, EventKind};
use crate::gas_lite::Anchor;
use crate::motion_warp::{Pose, look_at_yaw, wrap};
use crate::movement::KnockBack;
use crate::perception::Sense;
use crate::terrain::{Channels, Probe};

/// How long a blast takes to carry its victims away, in seconds.
const KNOCK_BACK_SECONDS: f32 = 0.3;
/// Rounding must not make a delay last a step longer. In seconds.
const DELAY_SLACK: f32 = 1e-4;
/// Those this many metres outside an area notice it too, so that they can keep out.
const NOTICE_MARGIN: f32 = 3.0;
/// What is this many metres from a body is noticed whichever way it faces.
const UNDERFOOT: f32 = 1.0;

impl CombatSystem<'_> {
    /// `usual` is the rule for bystanders if the blast has none of its own.
    pub(super) fn charge(
        &mut self,
        attack: Attack,
        Blast { def, effect }: &Blast,
        usual: Bystanders,
    ) -> Option<Charge> {
        Some(Charge {
            owner: attack.owner,
            team: self.actors.get(attack.owner)?.team,
            effect: self.make_spec(attack, effect)?,
            radius: def.radius,
            knock_back: def.knock_back,
            blockable: def.blockable,
            bystanders: def.bystanders.unwrap_or(usual),
            spares_owner: false,
            delay: def.delay,
            noise: def.noise.clone(),
        })
    }

    pub fn blast(&mut self, attack: Attack, blast: &Blast) -> Option<()> {
        let mut charge = self.charge(attack, blast, Bystanders::Ignore)?;
        charge.spares_owner = blast.def.at == Anchor::Owner;
        let anchor = self.locate_anchor(attack.owner, attack.target, blast.def.at)?;
        let pose = Pose::new(anchor, self.actors[attack.owner].pose.yaw);
        self.place_blast(charge, pose.transform_point(blast.def.center));
        Some(())
    }

    pub(super) fn place_blast(&mut self, charge: Charge, position: Vec3) {
        if charge.delay <= 0.0 {
            return self.detonate(&charge, position);
        }
        let placed = EventKind::BlastPlaced {
            position,
            radius: charge.radius,
            seconds: charge.delay,
        };
        self.events.record(charge.owner, placed);
        self.state.charges.push(PlacedCharge {
            charge,
            position,
            noticed_by: Vec::new(),
        });
    }

    pub fn count_down_blasts(&mut self, dt: f32) {
        let mut waiting = std::mem::take(&mut self.state.charges);
        waiting.retain_mut(|placed| {
            placed.charge.delay -= dt;
            let is_waiting = placed.charge.delay > DELAY_SLACK;
            if is_waiting {
                self.notice(placed);
            } else {
                self.detonate(&placed.charge, placed.position);
            }
            is_waiting
        });
        self.state.charges = waiting;
    }

    fn would_hurt(&self, charge: &Charge, other: ActorId) -> bool {
        match charge.bystanders {
            Bystanders::Hurt => other != charge.owner || !charge.spares_owner,
            _ => self.is_hostile(charge.owner, charge.team, other),
        }
    }

    fn notice(&mut self, placed: &mut PlacedCharge) {
        let (charge, position) = (&placed.charge, placed.position);
        let mut near = std::mem::take(self.nearby);
        (self.bodies).touching([position; 2], charge.radius + NOTICE_MARGIN, &mut near);
        for &id in &near {
            if !placed.noticed_by.contains(&id)
                && self.would_hurt(charge, id)
                && (id == charge.owner || self.can_sense(id, position))
            {
                placed.noticed_by.push(id);
                self.actors[id].changes.other += 1;
            }
        }
        *self.nearby = near;
    }

    /// Whether an actor sees, hears or nearly stands on something. One with no senses knows all.
    fn can_sense(&self, id: ActorId, point: Vec3) -> bool {
        let (actor, perception, ignore) = (&self.actors[id], &*self.perception, [id]);
        let Some(senses) = perception.senses(id).filter(|_| !actor.is_omniscient) else {
            return true;
        };
        let (feet, radius) = (actor.pose.position, self.kinds[actor.kind].def.radius);
        let hears = perception.is_enabled(id, Sense::Hearing)
            && (senses.settings().hearing.as_ref())
                .is_some_and(|hearing| feet.distance(point) <= hearing.range);
        let sees = || {
            let cone = perception.cone(id);
            let cone = cone.filter(|_| perception.is_enabled(id, Sense::Sight));
            // Only the bearing counts, since what lies near on the ground is below any cone.
            let off = look_at_yaw(feet, point).map_or(0.0, |yaw| wrap(yaw - actor.pose.yaw));
            cone.is_some_and(|cone| {
                let probe = Probe::new(Channels::SIGHT, &ignore);
                off.abs() <= cone.half_angle
                    && feet.distance(point) <= cone.radius
                    && !self.geometry.is_blocked(cone.eye, point, probe)
            })
        };
        hears || feet.distance(point) <= radius + UNDERFOOT || sees()
    }

    fn detonate(&mut self, charge: &Charge, position: Vec3) {
        let (owner, radius) = (charge.owner, charge.radius);
        (self.events).record(owner, EventKind::Blast { position, radius });
        self.make_noise(owner, charge.noise.as_ref(), position);
        // A swipe comes from the attacker, even if its area is centred on the victim.
        let origin = self.actors.get(owner).filter(|_| charge.spares_owner);
        let origin = origin.map_or(position, |owner| owner.pose.position);
        let mut victims = std::mem::take(self.nearby);
        self.bodies.touching([position; 2], radius, &mut victims);
        for &victim in &victims {
            if !self.would_hurt(charge, victim)
                || self.is_behind_wall(owner, victim, position)
                || self.is_shielded(charge, victim, position)
                || (charge.blockable && self.try_block(owner, victim, origin))
            {
                continue;
            }
            self.apply_effect(victim, charge.effect.clone(), position);
            if charge.knock_back > 0.0 {
                let away = (self.actors[victim].pose.position - position).with_y(0.0);
                self.movers[victim].knock_back = Some(KnockBack {
                    velocity: away.normalize_or_zero() * (charge.knock_back / KNOCK_BACK_SECONDS),
                    seconds_left: KNOCK_BACK_SECONDS,
                    may_leave_mesh: false,
                });
            }
        }
        *self.nearby = victims;
    }

    /// Whether a bystander who blocks the blast stands between it and the middle of `victim`.
    fn is_shielded(&self, charge: &Charge, victim: ActorId, from: Vec3) -> bool {
        if charge.bystanders != Bystanders::Block {
            return false;
        }
        let mut between = Vec::new();
        (self.bodies).touching([from, self.actors[victim].middle()], 0.0, &mut between);
        (between.into_iter()).any(|other| other != charge.owner && !self.would_hurt(charge, other))
    }
}
