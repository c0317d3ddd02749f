//! Fires projectiles and flies them.

use glam::Vec3;

use super::spread::scatter;
use super::{Attack, Bystanders, CombatSystem, Gun, NearMiss, Projectile, Shot};
use crate::base::{ActorId, EventKind, Place, fingerprint};
use crate::gas_lite::Event;
use crate::terrain::{Channels, Probe, Solid};

/// A burst is this many metres back from what its projectile struck, so that it is on the near
/// side of a wall.
const BURST_SETBACK: f32 = 0.05;
/// How far a grenade drops from where it struck, and how high above the ground it then counts as
/// being, so that a kerb is no cover. In metres.
const LONGEST_DROP: f32 = 100.0;
const RESTING_HEIGHT: f32 = 0.2;

/// What ended a flight.
#[derive(Clone, Copy, PartialEq)]
enum Stop {
    Body(ActorId),
    Wall,
    /// Its time or its range was up.
    Spent,
}

impl Stop {
    fn body(self) -> Option<ActorId> {
        match self {
            Self::Body(body) => Some(body),
            Self::Wall | Self::Spent => None,
        }
    }
}

impl CombatSystem<'_> {
    pub fn fire(&mut self, attack: Attack, gun: &Gun) -> Option<()> {
        let (owner, def) = (attack.owner, &gun.def);
        let actor = self.actors.get(owner)?;
        let (team, speed, feet) = (actor.team, actor.velocity.length(), actor.pose.position);
        let target = self.target_of(owner, attack.target);
        let aim = self.aiming().aim(owner, target, def);
        let spread = gun.spread(self.abilities, attack, [speed, aim.target_speed]);
        let pellet = Shot {
            projectile: Projectile {
                number: 0,
                owner,
                position: aim.muzzle,
                velocity: aim.velocity,
                radius: def.radius,
                seconds_left: def.flight_seconds(),
                team,
                gravity: def.gravity,
                blockable: def.blockable,
            },
            effect: match &gun.effect {
                Some(recipe) => Some(self.make_spec(attack, recipe)?),
                None => None,
            },
            bystanders: def.bystanders,
            burst: match &gun.burst {
                Some(burst) => Some(Box::new(self.charge(attack, burst, def.bystanders)?)),
                None => None,
            },
            has_fuse: def.fuse.is_some(),
            impact_noise: def.impact_noise.clone(),
            near_miss: gun.near_miss.map(|(event, radius)| NearMiss {
                event,
                radius,
                muzzle: aim.muzzle,
                told: Vec::new(),
            }),
        };
        for mut shot in std::iter::repeat_n(pellet, def.pellets as usize) {
            self.launch(&mut shot.projectile, spread, target);
            if def.hitscan {
                self.trace(&mut shot, def.range);
            } else {
                self.state.shots.push(shot);
            }
        }
        // Last, so that one who hears both noises of a hitscan shot remembers where the shooter is.
        self.make_noise(owner, def.noise.as_ref(), feet);
        Some(())
    }

    fn launch(&mut self, projectile: &mut Projectile, spread: f32, target: Option<Place>) {
        if spread > 0.0 {
            let drawn = &mut self.state.fighters.entry(projectile.owner).scattered;
            *drawn += 1;
            let random = fingerprint(&(self.seed, projectile.owner.number(), *drawn));
            projectile.velocity = scatter(projectile.velocity, spread, random);
        }
        projectile.number = self.state.launched;
        self.state.launched = projectile.number.wrapping_add(1);
        let fired = EventKind::Fired {
            projectile: projectile.number,
            target: target.and_then(Place::actor),
            position: projectile.position,
            velocity: projectile.velocity,
        };
        self.events.record(projectile.owner, fired);
    }

    /// Takes a hitscan shot all its way.
    fn trace(&mut self, shot: &mut Shot, range: f32) {
        let (from, ignore) = (shot.projectile.position, [shot.projectile.owner]);
        let far = from + shot.projectile.velocity.normalize_or_zero() * range;
        let probe = Probe::new(Channels::PROJECTILE, &ignore);
        let wall = self.geometry.ray(from, far, probe);
        let stop = self.advance(shot, far, wall).unwrap_or(Stop::Spent);
        self.report_near_misses(shot, from, Some(stop));
        self.land(shot, stop);
    }

    pub fn fly_projectiles(&mut self, dt: f32) {
        let mut flying = std::mem::take(&mut self.state.shots);
        flying.retain_mut(|shot| self.fly(shot, dt));
        self.state.shots = flying;
    }

    /// Says whether it is still in the air.
    fn fly(&mut self, shot: &mut Shot, dt: f32) -> bool {
        let projectile = &mut shot.projectile;
        let (from, radius, ignore) = (projectile.position, projectile.radius, [projectile.owner]);
        let dt = dt.min(projectile.seconds_left);
        let fall = Vec3::NEG_Y * (projectile.gravity * dt);
        let to = from + (projectile.velocity + fall * 0.5) * dt;
        projectile.velocity += fall;
        projectile.seconds_left -= dt;
        let spent = (projectile.seconds_left <= 0.0).then_some(Stop::Spent);
        let probe = Probe::new(Channels::PROJECTILE, &ignore);
        let wall = (self.geometry).sweep(Solid::Sphere { radius }, from, to, probe);
        let stop = self.advance(shot, to, wall).or(spent);
        self.report_near_misses(shot, from, stop);
        stop.inspect(|stop| self.land(shot, *stop)).is_none()
    }

    /// Moves a shot towards `to`, as far as the first body or the fraction at which a `wall` is.
    fn advance(&self, shot: &mut Shot, to: Vec3, wall: Option<f32>) -> Option<Stop> {
        let Projectile {
            position: from,
            owner,
            team,
            radius,
            ..
        } = shot.projectile;
        let to = wall.map_or(to, |fraction| from.lerp(to, fraction));
        let stops_it = |other| {
            other != owner
                && (shot.bystanders != Bystanders::Ignore || self.is_hostile(owner, team, other))
        };
        let body = (self.bodies).first_met(
            |crowd, hits| crowd.sweep_sphere(from, to, radius, hits),
            stops_it,
        );
        shot.projectile.position = body.map_or(to, |(_, fraction)| from.lerp(to, fraction));
        (body.map(|(body, _)| Stop::Body(body))).or(wall.map(|_| Stop::Wall))
    }

    fn land(&mut self, shot: &mut Shot, stop: Stop) {
        let Projectile {
            owner,
            team,
            position,
            velocity,
            ..
        } = shot.projectile;
        let impact = EventKind::Impact {
            projectile: shot.projectile.number,
            target: stop.body(),
            position,
        };
        self.events.record(owner, impact);
        if let Some(victim) = stop.body()
            && let Some(effect) = shot.effect.take()
            && (shot.bystanders == Bystanders::Hurt || self.is_hostile(owner, team, victim))
            && !(shot.projectile.blockable && self.try_block(owner, victim, position - velocity))
        {
            self.apply_effect(victim, effect, position);
        }
        if stop != Stop::Spent {
            self.make_noise(owner, shot.impact_noise.as_ref(), position);
        }
        let Some(mut charge) = shot.burst.take() else {
            return;
        };
        let backed_off = position - velocity.normalize_or_zero() * BURST_SETBACK;
        match (stop, shot.has_fuse) {
            (Stop::Spent, false) => {}
            (Stop::Spent, true) => self.place_blast(*charge, position),
            (_, false) => self.place_blast(*charge, backed_off),
            (_, true) => {
                charge.delay += shot.projectile.seconds_left;
                let resting = self.resting_place(backed_off, [owner, stop.body().unwrap_or(owner)]);
                self.place_blast(*charge, resting);
            }
        }
    }

    fn resting_place(&self, from: Vec3, ignore: [ActorId; 2]) -> Vec3 {
        let probe = Probe::new(Channels::PROJECTILE, &ignore);
        let below = from + Vec3::NEG_Y * LONGEST_DROP;
        let ground = self.geometry.ray(from, below, probe);
        ground.map_or(from, |it| from.lerp(below, it) + Vec3::Y * RESTING_HEIGHT)
    }

    /// Tells those whom a shot has gone by or stopped near, on its way here from `from`. A wall
    /// between them does not matter, since fire that strikes cover is what suppresses.
    fn report_near_misses(&mut self, shot: &mut Shot, from: Vec3, stop: Option<Stop>) {
        let (Some(near), projectile) = (&mut shot.near_miss, shot.projectile) else {
            return;
        };
        let (owner, to) = (projectile.owner, projectile.position);
        let heading = projectile.velocity.normalize_or_zero();
        let mut others = std::mem::take(self.nearby);
        self.bodies.touching([from, to], near.radius, &mut others);
        for &target in &others {
            let middle = self.actors[target].middle();
            // One who is still ahead of it may yet be hit.
            let has_missed = match stop {
                Some(stop) => stop != Stop::Body(target),
                None => (middle - to).dot(heading) <= 0.0,
            };
            if !has_missed
                || (middle - near.muzzle).dot(heading.with_y(0.0)) < 0.0
                || near.told.contains(&target)
                || !self.is_hostile(owner, projectile.team, target)
            {
                continue;
            }
            near.told.push(target);
            let position = to - heading * (to - middle).dot(heading).clamp(0.0, from.distance(to));
            let missed = EventKind::NearMiss {
                projectile: projectile.number,
                target,
                position,
            };
            self.events.record(owner, missed);
            let event = Event::new(near.event).by(owner).on(target);
            self.send(target, event.at(position));
        }
        *self.nearby = others;
    }
}
