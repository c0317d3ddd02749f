//! Aims projectiles and flies them.

use glam::Vec3;

use super::{CombatSystem, Projectile, ProjectileDef};
use crate::base::{ActorId, EventKind, Place};
use crate::gas_lite::Spec;
use crate::motion_warp::forward;
use crate::perception::Attitude;
use crate::terrain::{Channels, Probe, Solid};

/// The velocity that carries a projectile from `from` to `to` on the flatter of the two arcs, or
/// as far that way as it can reach.
fn ballistic(from: Vec3, to: Vec3, def: &ProjectileDef) -> Option<Vec3> {
    let way = to - from;
    let (range, square) = (way.with_y(0.0).length(), def.speed * def.speed);
    if def.gravity == 0.0 || range == 0.0 {
        return Some(way.try_normalize()? * def.speed);
    }
    let spare =
        square * square - def.gravity * (def.gravity * range * range + 2.0 * way.y * square);
    // This form of the root keeps its precision where gravity is weak.
    let rise = if spare < 0.0 {
        range
    } else {
        (def.gravity * range * range + 2.0 * way.y * square) / (square + spare.sqrt())
    };
    Some(way.with_y(rise).try_normalize()? * def.speed)
}

fn aim(from: Vec3, target: Vec3, velocity: Vec3, def: &ProjectileDef) -> Option<Vec3> {
    let mut meeting = target;
    // Each pass cuts the miss by the ratio of the two speeds.
    for _ in 0..if def.lead { 4 } else { 0 } {
        let pace = ballistic(from, meeting, def)?.with_y(0.0).length();
        let seconds = (meeting - from).with_y(0.0).length() / pace;
        meeting = target + velocity * seconds.min(def.lifetime);
    }
    ballistic(from, meeting, def)
}

impl CombatSystem<'_> {
    pub fn launch(&mut self, owner: ActorId, def: &ProjectileDef, spec: Spec<ActorId>) {
        let actors = &*self.actors;
        let Some(actor) = actors.get(owner) else {
            return;
        };
        let ignore = [owner];
        let probe = Probe::new(Channels::PROJECTILE, &ignore);
        // A bow that pokes through a wall must not shoot from the far side.
        let muzzle = actor.pose.transform_point(def.from);
        let chest = actor.pose.position.with_y(muzzle.y);
        let position = if self.geometry.is_blocked(chest, muzzle, probe) {
            chest
        } else {
            muzzle
        };
        let focus = self.movers[owner].focus().map(|focus| focus.place);
        let aimed = focus.and_then(|place| match place {
            Place::Point(point) => aim(position, point, Vec3::ZERO, def),
            Place::Actor(target) => {
                let target = actors.get(target)?;
                aim(position, target.middle(), target.velocity, def)
            }
        });
        let projectile = Projectile {
            number: self.state.launched,
            owner,
            position,
            velocity: aimed.unwrap_or(forward(actor.pose.yaw) * def.speed),
            radius: def.radius,
            seconds_left: def.lifetime,
            team: actor.team,
            gravity: def.gravity,
            blockable: def.blockable,
        };
        let fired = EventKind::Fired {
            projectile: projectile.number,
            target: focus.and_then(Place::actor),
            position,
            velocity: projectile.velocity,
        };
        self.events.record(owner, fired);
        self.state.launched = projectile.number.wrapping_add(1);
        self.state.projectiles.push((projectile, spec));
    }

    pub fn fly_projectiles(&mut self, dt: f32) {
        let mut flying = std::mem::take(&mut self.state.projectiles);
        flying.retain_mut(|(projectile, spec)| self.fly(projectile, spec, dt));
        self.state.projectiles = flying;
    }

    /// Says whether it is still in the air.
    fn fly(&mut self, projectile: &mut Projectile, spec: &Spec<ActorId>, dt: f32) -> bool {
        let (from, owner, radius) = (projectile.position, projectile.owner, projectile.radius);
        let dt = dt.min(projectile.seconds_left);
        let fall = Vec3::NEG_Y * (projectile.gravity * dt);
        let to = from + (projectile.velocity + fall * 0.5) * dt;
        let ignore = [owner];
        let probe = Probe::new(Channels::PROJECTILE, &ignore);
        let wall = self
            .geometry
            .sweep(Solid::Sphere { radius }, from, to, probe);
        let body = (self.bodies)
            .first_met(
                |crowd, hits| crowd.sweep_sphere(from, to, radius, hits),
                |other| self.is_target_of(projectile, other),
            )
            .filter(|(_, fraction)| wall.is_none_or(|wall| *fraction <= wall));
        let stop = body.map(|(_, fraction)| fraction).or(wall);
        projectile.position = from.lerp(to, stop.unwrap_or(1.0));
        projectile.velocity += fall;
        projectile.seconds_left -= dt;
        if stop.is_none() && projectile.seconds_left > 0.0 {
            return true;
        }
        let (target, position) = (body.map(|(victim, _)| victim), projectile.position);
        let impact = EventKind::Impact {
            projectile: projectile.number,
            target,
            position,
        };
        self.events.record(owner, impact);
        if let Some(victim) = target
            && !(projectile.blockable
                && self.try_block(owner, victim, position - projectile.velocity))
        {
            self.apply_effect(victim, spec.clone(), position);
        }
        false
    }

    fn is_target_of(&self, projectile: &Projectile, other: ActorId) -> bool {
        if self.perception.contains(projectile.owner) {
            return other != projectile.owner
                && self.perception.is_hostile(projectile.owner, other);
        }
        let attitude = |team| self.attitudes.between(projectile.team, team);
        self.perception.team(other).map(attitude) == Some(Attitude::Hostile)
    }
}
