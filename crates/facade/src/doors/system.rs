//! The doors' part of a step, and the game's calls.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Bound;

use serde::{Deserialize, Serialize};

use super::approach::Approach;
use crate::animation::{AnimationSystem, PlayRequest, Requester};
use crate::base::{ActorId, Bodies, DoorPhase, EventKind, FixtureId, Outcome, Ticket};
use crate::crowd::{AgentView, Drive, Status};
use crate::motion_warp::Play;
use crate::navmesh::DoorState;
use crate::terrain::{Door, Doorway, Opening, Prism, Terrain, TerrainDefs, TerrainError};

/// Bodies this many metres from a door are looked at. It is enough to brake from 9 m/s.
const RANGE: f32 = 6.0;

thread_local! {
    /// Memory for the actors near a door. Nothing in it outlives a call.
    static NEAR: RefCell<Vec<ActorId>> = RefCell::default();
}

/// The doors that something is happening to.
pub(crate) type Doors = BTreeMap<FixtureId, Activity>;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Activity {
    Opening {
        actor: ActorId,
        /// How long it has been at it.
        seconds: f32,
        /// That of its montage.
        ticket: Option<Ticket>,
    },
    /// The door is open, and takes this state when the time is up and nobody is in it.
    Shutting {
        to: DoorState,
        seconds_left: f32,
        /// Who opened it. Such a door also waits for those who are about to pass.
        opener: Option<ActorId>,
    },
}

pub(crate) struct DoorSystem<'a> {
    pub defs: &'a TerrainDefs,
    pub terrain: &'a mut Terrain,
    pub doors: &'a mut Doors,
    pub bodies: &'a mut Bodies,
    pub animation: AnimationSystem<'a>,
    /// The count of the game's tickets.
    pub tickets: &'a mut u64,
}

impl DoorSystem<'_> {
    /// Before the moves: stops those who are heading through a shut door, and has one open it.
    pub fn stop_arrivals(&mut self, dt: f32) {
        let (mut near, mut starts) = (NEAR.take(), Vec::new());
        for (id, door, doorway) in self.terrain.doorways() {
            if door.state == DoorState::Open {
                continue;
            }
            self.find_near(doorway, &mut near);
            let mut is_taken = self.doors.contains_key(&id);
            for &actor in &near {
                let Some(agent) = self.agent_of(actor).filter(|it| self.may_open(*it, door)) else {
                    continue;
                };
                let approach = self.approach(agent, &doorway.leaf);
                if !approach.is_heading_through() {
                    continue;
                }
                let is_busy = self.animation.animators[actor].playback.is_some();
                if approach.is_at_door() && !is_busy && !std::mem::replace(&mut is_taken, true) {
                    starts.push((id, actor));
                }
                if let Some(step) = approach.braking_step(dt) {
                    // Root motion and knock-backs come later, and so win.
                    let driven = self.bodies.crowd.drive(agent.id(), Drive::OnSurface(step));
                    self.animation.events.unless_refused(actor, driven);
                }
            }
        }
        NEAR.set(near);
        for (id, actor) in starts {
            self.start_opening(id, actor);
        }
    }

    /// After the moves and the montages: opens and shuts the doors whose time has come.
    pub fn advance(&mut self, dt: f32) {
        // Each turn of the loop may change or remove its own entry.
        let mut rest = (Bound::Unbounded, Bound::Unbounded);
        while let Some((&id, &activity)) = self.doors.range(rest).next() {
            rest.0 = Bound::Excluded(id);
            match activity {
                Activity::Opening { .. } => self.go_on_opening(id, dt),
                Activity::Shutting {
                    to,
                    seconds_left,
                    opener,
                } => self.shut_when_clear(id, to, seconds_left - dt, opener),
            }
        }
    }

    /// The game's call. Returns whether the door has the state now, or must wait for a body.
    pub fn set(&mut self, id: FixtureId, state: DoorState) -> Result<bool, TerrainError> {
        let now = self
            .terrain
            .door(id)
            .ok_or(TerrainError::NoSuchFixture)?
            .state;
        match (now, state) {
            (DoorState::Open, DoorState::Open) => _ = self.doors.remove(&id),
            (DoorState::Open, _) => self.shut_when_clear(id, state, 0.0, None),
            (_, DoorState::Open) => self.open(id),
            _ => self.terrain.set_door_state(id, state),
        }
        Ok(self.terrain.door(id).is_some_and(|it| it.state == state))
    }

    fn agent_of(&self, actor: ActorId) -> Option<AgentView<'_>> {
        (self.bodies.crowd).agent(self.animation.actors.get(actor)?.agent?)
    }

    fn may_open(&self, agent: AgentView<'_>, door: &Door) -> bool {
        let filter = usize::from(agent.settings().layer.filter);
        agent.request().is_some() && door.on_mesh().admits(&self.defs.filters[filter])
    }

    fn approach<'a>(&self, agent: AgentView<'a>, leaf: &'a Prism) -> Approach<'a> {
        let mesh = usize::from(agent.settings().layer.mesh);
        Approach::new(agent, leaf, &self.terrain.meshes()[mesh])
    }

    fn find_near(&self, doorway: &Doorway, found: &mut Vec<ActorId>) {
        let axis = [doorway.foot, doorway.foot.with_y(doorway.leaf.top)];
        self.bodies.touching(axis, doorway.radius + RANGE, found);
    }

    fn record(&mut self, actor: ActorId, door: FixtureId, phase: DoorPhase) {
        if let Some(position) = self.terrain.doorway(door).map(|(_, it)| it.foot)
            && self.animation.actors.get(actor).is_some()
        {
            let kind = EventKind::Door {
                door,
                phase,
                position,
            };
            self.animation.events.record(actor, kind);
        }
    }

    fn start_opening(&mut self, id: FixtureId, actor: ActorId) {
        self.record(actor, id, DoorPhase::Opening);
        let montage = match self.terrain.door(id).map(|door| &door.opening) {
            Some(Opening::Montage(name)) => self.animation.defs.montages.index(name),
            _ => None,
        };
        let ticket = montage.map(|montage| {
            let ticket = Ticket::next_of_game(self.tickets);
            self.animation.actors[actor].tickets.push(ticket);
            let request = PlayRequest::new(montage, Requester::Ticket(ticket), false);
            self.animation.play(actor, request, Play::default());
            ticket
        });
        let opening = Activity::Opening {
            actor,
            seconds: 0.0,
            ticket,
        };
        self.doors.insert(id, opening);
    }

    fn go_on_opening(&mut self, id: FixtureId, dt: f32) {
        let Some(Activity::Opening {
            actor,
            seconds,
            ticket,
        }) = self.doors.get_mut(&id)
        else {
            return;
        };
        *seconds += dt;
        let (actor, seconds, ticket) = (*actor, *seconds, *ticket);
        let opener = self.agent_of(actor).zip(self.terrain.doorway(id));
        let Some((_, (door, _))) = opener.filter(|&(agent, door)| self.still_wants(agent, door))
        else {
            self.end_opening(id);
            return;
        };
        let is_done = match (&door.opening, ticket) {
            (_, Some(ticket)) => {
                let owner = &self.animation.actors[actor];
                match owner.outcome(ticket) {
                    Some(Outcome::Completed) => true,
                    None if owner.tickets.contains(&ticket) => false,
                    _ => {
                        self.end_opening(id);
                        return;
                    }
                }
            }
            // Half a step, so that rounding in the sum cannot cost a whole one.
            (Opening::Time(time), None) => seconds + 0.5 * dt >= *time,
            // A reload has removed the montage.
            (Opening::Montage(_), None) => true,
            (Opening::Game, None) => false,
        };
        if is_done {
            self.open(id);
        }
    }

    fn still_wants(&self, agent: AgentView<'_>, (door, doorway): (&Door, &Doorway)) -> bool {
        self.may_open(agent, door)
            && (agent.status() == Status::WaitingForRoute
                || self.approach(agent, &doorway.leaf).is_heading_through())
    }

    /// Forgets what was happening to a door, and returns whoever was opening it.
    fn end_opening(&mut self, id: FixtureId) -> Option<ActorId> {
        let Activity::Opening { actor, ticket, .. } = self.doors.remove(&id)? else {
            return None;
        };
        if let (Some(ticket), Some(owner)) = (ticket, self.animation.actors.get_mut(actor)) {
            owner.close(ticket);
            self.animation.release(actor, ticket);
        }
        Some(actor)
    }

    fn open(&mut self, id: FixtureId) {
        let opener = self.end_opening(id);
        if let Some(door) = self.terrain.door(id)
            && let Some(seconds_left) = door.shuts_after
        {
            let shutting = Activity::Shutting {
                to: door.state,
                seconds_left,
                opener,
            };
            self.doors.insert(id, shutting);
        }
        self.terrain.set_door_state(id, DoorState::Open);
        if let Some(opener) = opener {
            self.record(opener, id, DoorPhase::Opened);
        }
    }

    fn shut_when_clear(
        &mut self,
        id: FixtureId,
        to: DoorState,
        seconds_left: f32,
        opener: Option<ActorId>,
    ) {
        let Some((_, doorway)) = self.terrain.doorway(id) else {
            self.doors.remove(&id);
            return;
        };
        if seconds_left > 0.0 || self.is_in_use(doorway, opener.is_some()) {
            let shutting = Activity::Shutting {
                to,
                seconds_left: seconds_left.max(0.0),
                opener,
            };
            self.doors.insert(id, shutting);
            return;
        }
        self.doors.remove(&id);
        self.terrain.set_door_state(id, to);
        if let Some(opener) = opener {
            self.record(opener, id, DoorPhase::Shut);
        }
    }

    fn is_in_use(&self, doorway: &Doorway, counts_arrivals: bool) -> bool {
        NEAR.with_borrow_mut(|near| {
            self.find_near(doorway, near);
            let agents = near.iter().filter_map(|&actor| self.agent_of(actor));
            agents
                .map(|agent| self.approach(agent, &doorway.leaf))
                .any(|it| {
                    it.is_in_doorway()
                        || counts_arrivals && it.is_at_door() && it.is_heading_through()
                })
        })
    }
}
