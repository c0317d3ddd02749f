//! Adding and removing actors, and the game's say in where they are.

use std::sync::Arc;

use glam::Vec3;

use super::error::check_point;
use super::{Sim, SimError};
use crate::base::{Actor, ActorId, AutoPossess, Body, EventKind, Fault, Kind};
use crate::brain::Game;
use crate::combat::equip;
use crate::motion_warp::{Pose, wrap};
use crate::movement::KnockBack;
use crate::navmesh::{Filter, NavMesh, Reach};
use crate::perception::Team;
use crate::world::ActorView;

/// An actor to add.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// The name of its archetype.
    pub archetype: String,
    /// Its feet and its yaw.
    pub pose: Pose,
    /// Its team. By default the archetype's.
    pub team: Option<Team>,
    /// The points that [`NextWaypoint`](crate::nodes::NextWaypoint) hands out.
    pub patrol: Vec<Vec3>,
}

impl Spawn {
    /// An actor of an archetype, with its feet at `position`, facing -Z.
    pub fn new(archetype: impl Into<String>, position: Vec3) -> Self {
        Self {
            archetype: archetype.into(),
            pose: Pose::new(position, 0.0),
            team: None,
            patrol: Vec::new(),
        }
    }

    /// Sets its yaw, in radians.
    pub fn yaw(mut self, yaw: f32) -> Self {
        self.pose.yaw = yaw;
        self
    }

    /// Sets its team.
    pub fn team(self, team: Team) -> Self {
        Self {
            team: Some(team),
            ..self
        }
    }

    /// Sets its patrol route.
    pub fn patrol(self, points: impl Into<Vec<Vec3>>) -> Self {
        Self {
            patrol: points.into(),
            ..self
        }
    }
}

fn check_pose(pose: Pose) -> Result<Pose, Fault> {
    check_point("position", pose.position)?;
    Ok(Pose::new(
        pose.position,
        wrap(Fault::unless("yaw", pose.yaw, true, "of radians")?),
    ))
}

fn check_patrol(points: &[Vec3]) -> Result<Option<Arc<[Vec3]>>, Fault> {
    points
        .iter()
        .try_for_each(|point| check_point("patrol", *point))?;
    Ok((!points.is_empty()).then(|| points.into()))
}

/// Fails if an actor at `point` would find none of its mesh within `range`, and is not just
/// waiting for a chunk.
pub(crate) fn check_ground(
    meshes: &[NavMesh],
    kind: &Kind,
    point: Vec3,
    range: f32,
) -> Result<(), Fault> {
    let mesh = &meshes[usize::from(kind.agent.layer.mesh)];
    // Nearly everyone stands on the mesh, and a short search is the quicker.
    let is_within = |reach| mesh.nearest(point, reach, &Filter::new()).is_some();
    if is_within(Reach::default())
        || is_within(Reach::new(range, range))
        || meshes.iter().all(|mesh| mesh.is_unloaded(point))
    {
        return Ok(());
    }
    let Vec3 { x, y, z } = point;
    let level = mesh.bounds().map_or_else(
        || "no part of the level is large enough for it".to_owned(),
        |(low, high)| {
            format!("its ground lies between {low:.0} and {high:.0}, in metres with Y up")
        },
    );
    Err(Fault::new(format!(
        "({x}, {y}, {z}) is more than {range} m from any ground that this actor can walk on; {level}"
    )))
}

impl<G: Game> Sim<G> {
    /// Adds an actor, with a controller if its archetype says so. One that is to walk, and has no
    /// ground near it, is added with a warning.
    ///
    /// # Errors
    /// If the archetype is unknown, a point is not finite, or the crowd is full.
    pub fn spawn(&mut self, spawn: Spawn) -> Result<ActorId, SimError> {
        let (definitions, stores) = (&self.definitions.catalog.clone(), &mut self.stores);
        let index = definitions.kinds.resolve(&spawn.archetype)?;
        let kind = &definitions.kinds[index];
        let mut actor = Actor::new(index, kind, check_pose(spawn.pose)?);
        (actor.team, actor.patrol) = (
            spawn.team.unwrap_or(actor.team),
            check_patrol(&spawn.patrol)?,
        );
        let id = stores.actors.next_id();
        stores.bodies.add(id, &mut actor, kind)?;
        stores
            .senses
            .perception
            .add(id, actor.team, actor.perceived_pose())?;
        stores.abilities.add_actor(id)?;
        stores.actors.insert(actor);
        stores.add_columns(id);
        stores.senses(definitions, None).configure(id, None);
        let archetype = definitions.kinds.name(index).clone();
        stores.events.record(id, EventKind::Spawned { archetype });
        stores.squads(definitions, None).enlist(id);
        let (meshes, range) = (stores.terrain.meshes(), stores.settings.crowd.search_range);
        let is_aboard =
            (stores.terrain.platforms().nav.iter()).any(|it| it.is_under(spawn.pose.position));
        if kind.def.body != Body::External && !is_aboard {
            let found = check_ground(meshes, kind, spawn.pose.position, range);
            stores.events.unless_refused(id, found);
        }
        for refusal in equip(&mut stores.abilities, id, kind) {
            stores.events.warn(id, refusal);
        }
        let is_possessed = match kind.def.auto_possess {
            AutoPossess::Disabled => false,
            AutoPossess::PlacedInWorld => stores.clock.tick == 0,
            AutoPossess::Spawned => stores.clock.tick > 0,
            AutoPossess::PlacedInWorldOrSpawned => true,
        };
        if is_possessed && kind.def.needs_controller() {
            let controller = self.add_controller(&spawn.archetype)?;
            self.possess(controller, id)?;
        }
        self.systems().handle_outputs();
        Ok(id)
    }

    /// Removes an actor and the controller that possesses it, and says whether it was there.
    /// [Release](Self::release) the actor first to keep the controller.
    pub fn despawn(&mut self, id: ActorId) -> bool {
        let Some(controller) = self.stores.actors.get(id).map(|actor| actor.controller) else {
            return false;
        };
        self.remove_actor(id);
        controller.map(|controller| self.remove_controller(controller));
        true
    }

    /// Its controller stays, with nobody to possess.
    pub(super) fn remove_actor(&mut self, id: ActorId) {
        self.unpossess(id);
        self.systems().remove(id);
        self.brains.synced.forget(id);
    }

    /// Takes a living actor out of play, or brings it back. While it is disabled it does not think,
    /// move, sense or stand in anyone's way, nobody senses or hits it, and it does not count as
    /// [alive](crate::ActorView::is_alive).
    ///
    /// It keeps its attributes, keys, place in its tree and move, and its effects run on. Its
    /// montage is interrupted, and it gives up its tokens, claims and memories.
    ///
    /// # Errors
    /// If the actor is gone, or the crowd is full.
    pub fn set_enabled(&mut self, id: ActorId, is_enabled: bool) -> Result<(), SimError> {
        let actor = self.actor(id).ok_or(SimError::UnknownActor(id))?;
        let (was_enabled, is_alive) = (actor.is_enabled(), actor.is_alive());
        if is_enabled && !was_enabled {
            self.systems().enter_play(id)?;
            let mut movement = self.stores.movement(&self.definitions);
            movement.update_agent(id);
            movement.start_move(id);
        } else if !is_enabled && is_alive {
            self.stores.animation(&self.definitions).stop(id, None);
            self.systems().leave_play(id);
            self.systems().handle_outputs();
        }
        Ok(())
    }

    /// Says where the game has moved a body and how fast it is going. It keeps its route.
    ///
    /// On a platform, the game carries the bodies that it moves, and `velocity` includes the
    /// [platform's](ActorView::platform_velocity).
    ///
    /// # Errors
    /// If the actor is gone or a number is not finite; it then stays where it was.
    pub fn set_pose(&mut self, id: ActorId, pose: Pose, velocity: Vec3) -> Result<(), SimError> {
        check_point("velocity", velocity)?;
        let (pose, dt) = (check_pose(pose)?, self.stores.clock.dt);
        let is_carried_by_game = |actor: &ActorView<'_>| actor.archetype().body != Body::Simulated;
        let ground = self
            .actor(id)
            .filter(is_carried_by_game)
            .map(ActorView::platform_velocity);
        let (actor, own) = (self.actor_mut(id)?, velocity - ground.unwrap_or_default());
        actor.acceleration = if dt > 0.0 {
            (own - actor.velocity) / dt
        } else {
            Vec3::ZERO
        };
        (actor.pose, actor.velocity) = (pose, own);
        match actor.agent {
            Some(agent) => Ok(self
                .stores
                .bodies
                .crowd
                .set_pose(agent, pose.position, velocity)?),
            None => Ok(()),
        }
    }

    /// Puts an actor somewhere else, at rest. It keeps its move and plans again.
    ///
    /// # Errors
    /// As [`set_pose`](Self::set_pose).
    pub fn teleport(&mut self, id: ActorId, pose: Pose) -> Result<(), SimError> {
        let (pose, actor) = (check_pose(pose)?, self.actor_mut(id)?);
        (actor.pose, actor.velocity) = (pose, Vec3::ZERO);
        self.stores.movers[id].knock_back = None;
        self.stores.animators[id].teleport(pose);
        match self.stores.actors[id].agent {
            Some(agent) => Ok(self.stores.bodies.crowd.teleport(agent, pose.position)?),
            None => Ok(()),
        }
    }

    /// Pushes an actor by `way` over `seconds`, sliding along the edges of its navmesh.
    ///
    /// # Errors
    /// If the actor is gone, `way` is not finite or `seconds` is not at least 0.001.
    pub fn knock_back(&mut self, id: ActorId, way: Vec3, seconds: f32) -> Result<(), SimError> {
        self.push(id, way, seconds, false)
    }

    /// As [`knock_back`](Self::knock_back), but regardless of the navmesh, as off a ledge. An actor
    /// that lands off its mesh walks back to it and plans again.
    ///
    /// # Errors
    /// As [`knock_back`](Self::knock_back).
    pub fn throw(&mut self, id: ActorId, way: Vec3, seconds: f32) -> Result<(), SimError> {
        self.push(id, way, seconds, true)
    }

    fn push(
        &mut self,
        id: ActorId,
        way: Vec3,
        seconds: f32,
        may_leave_mesh: bool,
    ) -> Result<(), SimError> {
        check_point("way", way)?;
        let seconds_left =
            Fault::unless("seconds", seconds, seconds >= 0.001, "of at least 0.001")?;
        self.actor_mut(id)?;
        self.stores.movers[id].knock_back = Some(KnockBack {
            velocity: way / seconds,
            seconds_left,
            may_leave_mesh,
        });
        Ok(())
    }

    /// Says that the game has carried an actor over its link.
    ///
    /// # Errors
    /// If the actor is gone or is not on a link.
    pub fn finish_link(&mut self, id: ActorId) -> Result<(), SimError> {
        let agent = self.actor_mut(id)?.agent.ok_or(SimError::Unfit {
            actor: id,
            lack: "is dead",
        })?;
        Ok(self.stores.bodies.crowd.finish_link(agent)?)
    }

    /// Moves an actor to another team.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn set_team(&mut self, id: ActorId, team: Team) -> Result<(), SimError> {
        self.actor_mut(id)?.team = team;
        // Anyone may have it as a target. Waking them once serves every change before they think.
        if !std::mem::replace(&mut self.stores.clock.are_brains_woken, true) {
            self.wake_all_brains();
        }
        Ok(self.stores.senses.perception.set_team(id, team)?)
    }

    /// Makes every brain that has begun think in the next step, and check its target. Calling it
    /// again before then changes nothing, so a save need not record that it was called.
    fn wake_all_brains(&mut self) {
        for (_, controller) in self.brains.controllers.iter() {
            let (record, brain) = (&controller.record, controller.brain.as_ref());
            if let Some(actor) = record.actor.and_then(|id| self.stores.actors.get_mut(id))
                && brain.is_some_and(|brain| brain.now() > 0.0)
                && actor.changes == record.seen
            {
                actor.changes.other += 1;
            }
        }
    }

    /// Gives an actor another patrol route.
    ///
    /// # Errors
    /// If the actor is gone or a point is not finite.
    pub fn set_patrol(&mut self, id: ActorId, points: &[Vec3]) -> Result<(), SimError> {
        self.actor_mut(id)?.patrol = check_patrol(points)?;
        if let Some(controller) = self.stores.actors[id].controller {
            self.brains.controllers[controller].record.waypoints = 0;
        }
        Ok(())
    }
}
