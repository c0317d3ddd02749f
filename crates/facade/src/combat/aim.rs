//! Picks the point of a target to shoot at, and tests the line of fire.

use glam::Vec3;

use super::trajectory::Trajectory;
use super::{Bystanders, ProjectileDef};
use crate::base::{ActorId, Actors, Archetype, Bodies, Kind, Place, Table};
use crate::motion_warp::{Pose, forward, look_at_yaw, wrap};
use crate::perception::Perception;
use crate::senses::{Belief, Knowledge};
use crate::terrain::{Channels, Geometry, Probe, Solid};

/// A throw is aimed this many metres clear of the ground, so that the ground does not count as
/// being in its way.
const THROW_CLEARANCE: f32 = 0.1;

/// Whether a shot would get to its target, or why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineOfFire {
    /// It would.
    Clear,
    /// A wall hides every point of the target.
    Wall,
    /// Someone who is not hostile is in the way, or within a burst that would hurt them.
    Bystander(ActorId),
    /// It would fall short.
    OutOfRange,
}

/// What aiming reads.
#[derive(Clone, Copy)]
pub(crate) struct Aiming<'a> {
    pub kinds: &'a Table<Kind>,
    pub geometry: &'a dyn Geometry,
    pub bodies: &'a Bodies,
    pub actors: &'a Actors,
    pub perception: &'a Perception<ActorId>,
}

/// How a shot leaves, before it is scattered.
pub(super) struct Aim {
    pub muzzle: Vec3,
    pub velocity: Vec3,
    pub target_speed: f32,
}

/// A target as the shooter believes it to be.
enum Target<'a> {
    Point(Vec3),
    Body(ActorId, Belief, &'a Archetype),
}

impl Target<'_> {
    fn position(&self) -> Vec3 {
        match self {
            Self::Point(point) => *point,
            Self::Body(_, belief, _) => belief.position,
        }
    }

    fn velocity(&self) -> Vec3 {
        match self {
            Self::Point(_) => Vec3::ZERO,
            Self::Body(_, belief, _) => belief.velocity,
        }
    }
}

/// The points of a body that sight aims at, standing or crouched as it is believed to be.
fn seen_points(belief: Belief, def: &Archetype) -> impl Iterator<Item = Vec3> {
    let crouched = (def.crouch.seen_at.as_ref()).filter(|_| belief.height < def.height);
    let scale = crouched.map_or(belief.height / def.height, |_| 1.0);
    let points = crouched.or(def.seen_at.as_ref()).into_iter().flatten();
    points.map(move |point| belief.pose().transform_point(point.with_y(point.y * scale)))
}

/// The points of a body to shoot at from `muzzle`, the best first.
fn aim_points(belief: Belief, def: &Archetype, muzzle: Vec3) -> impl Iterator<Item = Vec3> {
    let up = move |fraction: f32| belief.position + Vec3::Y * (belief.height * fraction);
    let side = (belief.position - muzzle)
        .cross(Vec3::Y)
        .normalize_or_zero()
        * (0.7 * def.radius);
    let (middle, chest, head, knees) = (up(0.5), up(0.75), up(0.94), up(0.25));
    let edges = [head, middle + side, middle - side, knees];
    let seen = seen_points(belief, def);
    [middle, chest].into_iter().chain(seen).chain(edges)
}

/// `velocity` turned sideways until it is within `limit` radians of `yaw`. It keeps its pitch.
fn within_reach(velocity: Vec3, yaw: f32, limit: f32) -> Vec3 {
    let off = look_at_yaw(Vec3::ZERO, velocity).map_or(0.0, |wanted| wrap(wanted - yaw));
    if off.abs() <= limit {
        return velocity;
    }
    (forward(yaw + limit.copysign(off)) * velocity.with_y(0.0).length()).with_y(velocity.y)
}

/// In all of these the shooter must exist.
impl<'a> Aiming<'a> {
    pub fn knowledge(self, shooter: ActorId) -> Knowledge<'a> {
        Knowledge::of(shooter, self.perception, self.actors)
    }

    pub(super) fn aim(self, shooter: ActorId, place: Option<Place>, def: &ProjectileDef) -> Aim {
        let pose = self.actors[shooter].pose;
        let target = place.and_then(|place| self.target(shooter, place));
        let muzzle = self.muzzle(shooter, pose, target.as_ref(), def);
        let trajectory = target.as_ref().and_then(|target| {
            let clear = self.clear_trajectory(shooter, muzzle, target, def);
            clear.or_else(|| self.blind_trajectory(shooter, muzzle, target, def))
        });
        let velocity = trajectory.map_or(forward(pose.yaw) * def.speed, |it| it.velocity);
        Aim {
            muzzle,
            velocity: within_reach(velocity, pose.yaw, def.max_aim_degrees.to_radians()),
            target_speed: target.map_or(0.0, |target| target.velocity().length()),
        }
    }

    /// As it would be once the shooter faced the place. Bystanders count within `margin` metres of
    /// the shot. `None` if the place is an actor that has been removed.
    pub fn line_of_fire(
        self,
        shooter: ActorId,
        place: Place,
        def: &ProjectileDef,
        margin: f32,
    ) -> Option<LineOfFire> {
        let (target, mut pose) = (self.target(shooter, place)?, self.actors[shooter].pose);
        pose.yaw = look_at_yaw(pose.position, target.position()).unwrap_or(pose.yaw);
        let muzzle = self.muzzle(shooter, pose, Some(&target), def);
        let Some(trajectory) = self.clear_trajectory(shooter, muzzle, &target, def) else {
            return Some(match self.blind_trajectory(shooter, muzzle, &target, def) {
                Some(blind) if !blind.arrives => LineOfFire::OutOfRange,
                _ => LineOfFire::Wall,
            });
        };
        let is_bystander =
            |other| Some(other) != place.actor() && !self.perception.is_hostile(shooter, other);
        let in_the_way = trajectory.pieces(def.radius).find_map(|[from, to]| {
            let met = self.bodies.first_met(
                |crowd, hits| crowd.sweep_sphere(from, to, def.radius + margin, hits),
                |other| other != shooter && is_bystander(other),
            );
            met.map(|(other, _)| other)
        });
        let in_the_burst = || {
            let burst = def.burst.as_ref()?;
            let (end, mut near) = (trajectory.end(), Vec::new());
            if burst.bystanders.unwrap_or(def.bystanders) == Bystanders::Hurt {
                (self.bodies).touching([end; 2], burst.radius + margin, &mut near);
            }
            near.into_iter().find(|other| is_bystander(*other))
        };
        let bystander = in_the_way.or_else(in_the_burst);
        Some(bystander.map_or(LineOfFire::Clear, LineOfFire::Bystander))
    }

    fn target(self, shooter: ActorId, place: Place) -> Option<Target<'a>> {
        Some(match place {
            Place::Point(point) => Target::Point(point),
            Place::Actor(id) => {
                let belief = self.knowledge(shooter).belief(self.actors, id)?;
                Target::Body(id, belief, &self.kinds[self.actors[id].kind].def)
            }
        })
    }

    /// A barrel that pokes through a wall or into the target must not shoot from the far side, so
    /// the shot then starts at the chest.
    fn muzzle(
        self,
        shooter: ActorId,
        pose: Pose,
        target: Option<&Target<'_>>,
        def: &ProjectileDef,
    ) -> Vec3 {
        let (actor, ignore) = (&self.actors[shooter], [shooter]);
        let height = def.from.y * (actor.height / actor.standing_height);
        let muzzle = pose.transform_point(def.from.with_y(height));
        let chest = pose.position.with_y(muzzle.y);
        let is_point_blank = matches!(target, Some(Target::Body(_, belief, body))
            if belief.position.with_y(chest.y).distance(chest) < chest.distance(muzzle) + body.radius);
        let probe = Probe::new(Channels::PROJECTILE, &ignore);
        if is_point_blank || self.geometry.is_blocked(chest, muzzle, probe) {
            chest
        } else {
            muzzle
        }
    }

    /// The best way to the target that no wall is in.
    fn clear_trajectory(
        self,
        shooter: ActorId,
        muzzle: Vec3,
        target: &Target<'_>,
        def: &ProjectileDef,
    ) -> Option<Trajectory> {
        let (moving, other) = match target {
            Target::Point(_) => (Vec3::ZERO, shooter),
            Target::Body(id, belief, _) => (belief.velocity, *id),
        };
        let ignore = [shooter, other];
        let probe = Probe::new(Channels::PROJECTILE, &ignore);
        let ball = Solid::Sphere { radius: def.radius };
        // The ray is much the cheaper, and finds most walls.
        let is_blocked = |[from, to]: [Vec3; 2]| {
            self.geometry.is_blocked(from, to, probe)
                || (!def.hitscan && self.geometry.sweep(ball, from, to, probe).is_some())
        };
        let is_clear = |way: &Trajectory| way.arrives && !way.pieces(def.radius).any(is_blocked);
        let direct = |point| Trajectory::direct(muzzle, point, moving, def);
        match *target {
            _ if def.is_thrown() => {
                let point = landing_point(target, def);
                let lobs = Trajectory::lobs(muzzle, point, moving, def);
                direct(point).into_iter().chain(lobs).find(is_clear)
            }
            // A point that a tree has is usually on the ground, which is then not in the way.
            Target::Point(point) => direct(point).filter(|way| {
                let raised = || direct(landing_point(target, def));
                is_clear(way) || raised().is_some_and(|way| is_clear(&way))
            }),
            Target::Body(_, belief, body) => {
                (aim_points(belief, body, muzzle).filter_map(direct)).find(is_clear)
            }
        }
    }

    /// The way to the point that is seen or was last known, whatever is in it.
    fn blind_trajectory(
        self,
        shooter: ActorId,
        muzzle: Vec3,
        target: &Target<'_>,
        def: &ProjectileDef,
    ) -> Option<Trajectory> {
        let point = match *target {
            _ if def.is_thrown() => landing_point(target, def),
            Target::Point(point) => point,
            Target::Body(id, belief, body) => {
                let eye = self.perception.cone(shooter).map_or(muzzle, |it| it.eye);
                let ignore = [shooter, id];
                let probe = Probe::new(Channels::SIGHT, &ignore);
                let is_seen = |point: &Vec3| !self.geometry.is_blocked(eye, *point, probe);
                (seen_points(belief, body).find(is_seen)).unwrap_or(belief.middle())
            }
        };
        Trajectory::direct(muzzle, point, target.velocity(), def)
    }
}

fn landing_point(target: &Target<'_>, def: &ProjectileDef) -> Vec3 {
    target.position() + Vec3::Y * (def.radius + THROW_CLEARANCE)
}
