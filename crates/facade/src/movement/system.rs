//! Starts and ends moves, focuses and strafing, for brains and the game alike.

use std::sync::Arc;

use glam::Vec3;

use super::{Move, MovementRequest, Movers};
use crate::adapters::crowd_navmesh::NavPlatform;
use crate::base::{
    Abilities, ActorId, Actors, Bodies, EventKind, EventQueue, Kind, MoveOutcome, Outcome, Table,
    Ticket,
};
use crate::crowd::{CrowdError, MoveRequest, Routing};
use crate::gas_lite::Tag;
use crate::navmesh::{NavMesh, Reach};
use crate::perception::Perception;
use crate::senses::Knowledge;
use crate::terrain::TerrainDefs;

pub(crate) struct MovementSystem<'a> {
    pub kinds: &'a Table<Kind>,
    pub tags: &'a [(Tag, Arc<str>)],
    pub terrain: &'a TerrainDefs,
    pub meshes: &'a [NavMesh],
    pub platforms: &'a [NavPlatform],
    pub actors: &'a mut Actors,
    pub bodies: &'a mut Bodies,
    pub abilities: &'a mut Abilities,
    pub perception: &'a mut Perception<ActorId>,
    pub movers: &'a mut Movers,
    pub events: &'a mut EventQueue,
}

impl MovementSystem<'_> {
    /// The actor must exist.
    pub fn apply(&mut self, id: ActorId, request: MovementRequest) {
        match request {
            MovementRequest::Move(ticket, walk) => {
                self.end_move(id, MoveOutcome::Aborted);
                self.movers.entry(id).walk = Some((ticket, walk));
                self.start_move(id);
            }
            MovementRequest::Redirect(ticket, goal) => {
                let under_way = self.movers.entry(id).walk.as_mut();
                if let Some((_, walk)) = under_way.filter(|(held, _)| *held == ticket) {
                    walk.goal = goal;
                    self.start_move(id);
                }
            }
            MovementRequest::Adjust(ticket, goal, speed) => self.adjust(id, ticket, goal, speed),
            MovementRequest::Focus(ticket, focus) => {
                let focuses = &mut self.movers.entry(id).focuses;
                match focuses.iter_mut().find(|(held, _)| *held == ticket) {
                    Some((_, held)) => *held = focus,
                    // Any focus of the brain's wins over the game's.
                    None if ticket.is_of_game() => focuses.insert(0, (ticket, focus)),
                    None => focuses.push((ticket, focus)),
                }
            }
            MovementRequest::Strafe(ticket, tag) => {
                let tag = tag.filter(|tag| self.abilities.add_tag(id, *tag).is_ok());
                let tag = tag.map(|tag| tag.index() as u32);
                self.movers.entry(id).strafes.push((ticket, tag));
                self.update_agent(id);
            }
            MovementRequest::Crouch(ticket) => {
                self.movers.entry(id).crouches.push(ticket);
                self.update_stance(id);
            }
        }
    }

    fn adjust(&mut self, id: ActorId, ticket: Ticket, goal: Vec3, speed: Option<f32>) {
        let under_way = self.movers.entry(id).walk.as_mut();
        let Some((_, walk)) = under_way.filter(|(held, _)| *held == ticket) else {
            return;
        };
        let was_point = walk.goal.actor().is_none();
        (walk.goal, walk.speed) = (goal.into(), speed);
        let agent = self.actors[id].agent.filter(|_| was_point);
        let is_moved = agent.is_some_and(|it| self.bodies.crowd.update_goal(it, goal).is_ok());
        if !is_moved || self.try_update_agent(id).is_err() {
            self.start_move(id);
        }
    }

    pub fn release(&mut self, id: ActorId, ticket: Ticket) {
        let Some(mover) = self.movers.get_mut(id) else {
            return;
        };
        mover.focuses.retain(|(held, _)| *held != ticket);
        if let Some(index) = mover.strafes.iter().position(|(held, _)| *held == ticket) {
            if let Some(tag) = mover.strafes.remove(index).1 {
                self.abilities.remove_tag(id, self.tags[tag as usize].0);
            }
            self.update_agent(id);
        } else if let Some(index) = mover.crouches.iter().position(|held| *held == ticket) {
            mover.crouches.remove(index);
            self.update_stance(id);
        } else if mover.walk.is_some_and(|(held, _)| held == ticket) {
            self.end_move(id, MoveOutcome::Aborted);
        }
    }

    /// Hands an actor's move, if it has one, to the crowd.
    pub fn start_move(&mut self, id: ActorId) {
        if let Some((_, walk)) = self.movers[id].walk
            && let Err(outcome) = self.send_to_crowd(id, &walk)
        {
            self.end_move(id, outcome);
        }
    }

    fn send_to_crowd(&mut self, id: ActorId, walk: &Move) -> Result<(), MoveOutcome> {
        let recalled = Knowledge::of(id, self.perception, self.actors).recall(walk.goal);
        self.movers[id].is_goal_lost = walk.track_goal && recalled.is_some();
        let (actor, goal) = (&self.actors[id], recalled.or(self.actors.locate(walk.goal)));
        let (kind, goal) = (&self.kinds[actor.kind], goal.ok_or(MoveOutcome::GoalGone)?);
        let mesh = &self.meshes[usize::from(kind.agent.layer.mesh)];
        let filter = self.terrain.filter(walk.filter, kind);
        let is_on_mesh = || {
            mesh.nearest(goal, Reach::default(), filter).is_some()
                || self
                    .platforms
                    .iter()
                    .any(|platform| platform.is_under(goal))
        };
        if !(walk.project_goal || walk.straight || is_on_mesh()) {
            return Err(MoveOutcome::NoRoute);
        }
        let routing = match (walk.straight, walk.partial) {
            (true, _) => Routing::Straight,
            (false, true) => Routing::AllowPartial,
            (false, false) => Routing::Complete,
        };
        let mut request = MoveRequest::to(goal)
            .within(self.acceptance(id, walk))
            .routing(routing);
        // Joining a crowd at a point counts as arriving, but joining one round an enemy does not.
        request.gather = walk.partial && walk.goal.actor().is_none();
        let agent = actor.agent.ok_or(MoveOutcome::Unable)?;
        let updated = self.try_update_agent(id);
        let sent = updated.and_then(|()| self.bodies.crowd.move_to(agent, request));
        sent.or(Err(MoveOutcome::Unable))
    }

    pub(super) fn acceptance(&self, id: ActorId, walk: &Move) -> f32 {
        let radius = self.kinds[self.actors[id].kind].def.radius;
        match self.movers[id].is_goal_lost {
            true => walk.search_acceptance(radius, self.actors, self.kinds),
            false => walk.acceptance(radius, self.actors, self.kinds),
        }
    }

    /// Makes an actor crouch if its brain or the game wants it to, and otherwise stand.
    pub fn update_stance(&mut self, id: ActorId) {
        let (actor, mover) = (&mut self.actors[id], &self.movers[id]);
        actor.is_crouched = mover.is_crouched_by_game || !mover.crouches.is_empty();
        actor.height = match actor.is_crouched {
            true => self.kinds[actor.kind].def.crouched_height(),
            false => actor.standing_height,
        };
        // While a save is restored it has no senses yet, and they take its stance later.
        let _ = self.perception.set_crouched(id, actor.is_crouched);
        self.update_agent(id);
    }

    /// Stops an actor's move, if it has one, and tells whoever asked for it.
    pub fn end_move(&mut self, id: ActorId, outcome: MoveOutcome) {
        let walk = self.movers.get_mut(id).and_then(|mover| mover.walk.take());
        let (Some((ticket, _)), Some(actor)) = (walk, self.actors.get_mut(id)) else {
            return;
        };
        if ticket.is_of_game() {
            actor.close(ticket);
            let ended = EventKind::MoveEnded { ticket, outcome };
            self.events.record(id, ended);
        } else {
            actor.conclude(ticket, Outcome::Moved(outcome));
        }
        if let Some(agent) = actor.agent {
            let stopped = self.bodies.crowd.stop(agent);
            self.events.unless_refused(id, stopped);
        }
        self.update_agent(id);
    }

    /// Gives an actor's body the height, top speed and filter that its move and stance call for.
    pub fn update_agent(&mut self, id: ActorId) {
        let updated = self.try_update_agent(id);
        self.events.unless_refused(id, updated);
    }

    fn try_update_agent(&mut self, id: ActorId) -> Result<(), CrowdError> {
        let (actor, mover) = (&self.actors[id], &self.movers[id]);
        let Some(agent) = actor.agent.and_then(|agent| self.bodies.crowd.agent(agent)) else {
            return Ok(());
        };
        let (kind, walk) = (&self.kinds[actor.kind], mover.walk.map(|(_, walk)| walk));
        let speed = walk.and_then(|walk| walk.speed).unwrap_or(kind.def.speed);
        let cap = kind.def.facing.strafe_speed.filter(|_| mover.is_strafing());
        let mut settings = *agent.settings();
        settings.max_speed = cap.map_or(speed, |cap| if cap < speed { cap } else { speed });
        if actor.is_crouched && kind.def.crouched_speed() < settings.max_speed {
            settings.max_speed = kind.def.crouched_speed();
        }
        settings.height = actor.height;
        let filter = walk.and_then(|walk| walk.filter);
        settings.layer.filter = filter.map_or(kind.agent.layer.filter, |filter| filter.0);
        let yields = walk.is_some_and(|walk| walk.yields);
        settings.priority = if yields { 0 } else { kind.agent.priority };
        if settings == *agent.settings() {
            return Ok(());
        }
        self.bodies.crowd.set_agent_settings(agent.id(), settings)
    }
}
