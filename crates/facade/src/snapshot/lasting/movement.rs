//! Moves, facing, links and knock-backs. Routes are planned again.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Held, Target, held};
use crate::crowd::{AgentView, Status};
use crate::defs::{Body, Catalog};
use crate::geometry::ActorId;
use crate::navmesh::Reach;
use crate::phases::legs;
use crate::snapshot::{SnapshotError, damaged};
use crate::state::{self, ActorView, Hold, Place, Stores, World};

/// How far, in metres, another bake may have moved the ground from under an actor's rim.
const BAKE_TOLERANCE: f32 = 2.0;

#[derive(Serialize, Deserialize)]
pub(crate) struct Section {
    pub movers: Vec<Mover>,
    pub moves: Vec<Held<Move>>,
    pub focuses: Vec<Held<Focus>>,
    /// Each with the name of its loose tag.
    pub strafes: Vec<Held<Option<String>>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Mover {
    pub actor: ActorId,
    pub wanted: Wanted,
    pub knock_back: Option<KnockBack>,
    pub agent: Option<Agent>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Wanted {
    velocity: Vec3,
    yaw: f32,
    is_driven: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct KnockBack {
    velocity: Vec3,
    seconds_left: f32,
    may_leave_mesh: bool,
}

/// What only the crowd knows of an actor.
#[derive(Serialize, Deserialize)]
pub(crate) struct Agent {
    on_ground: bool,
    /// Where it takes the goal of its move to be.
    goal: Option<Vec3>,
    /// The start and the end of the link that it is on.
    crossing: Option<[Vec3; 2]>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Move {
    pub goal: Place,
    pub radius: f32,
    pub agent_radius: bool,
    pub goal_radius: bool,
    pub partial: bool,
    pub project_goal: bool,
    pub track_goal: bool,
    pub straight: bool,
    pub strafe: bool,
    pub speed: Option<f32>,
    pub filter: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Focus {
    place: Place,
    speed: Option<f32>,
}

impl Agent {
    pub fn of(agent: AgentView<'_>) -> Self {
        use Status::{GroundUnloaded, OffSurface, OnLink, Sidelined};
        Self {
            on_ground: !matches!(
                agent.status(),
                GroundUnloaded | OffSurface | OnLink | Sidelined
            ),
            goal: agent.request().map(|request| request.goal),
            crossing: agent.crossing().map(|link| [link.start, link.end]),
        }
    }

    /// After the actor's move has been handed to the crowd.
    fn restore(&self, target: &mut Target<'_>, id: ActorId) -> Result<(), SnapshotError> {
        let Some(actor) = world(target).actor(id) else {
            return Ok(());
        };
        let Some(agent) = actor.agent() else {
            return Ok(());
        };
        let goal = self.goal.filter(|_| agent.request().is_some());
        let crossing = self.crossing.map(|ends| (nearest_link(actor, ends), ends));
        let (agent, crowd) = (agent.id(), &mut target.stores.bodies.crowd);
        if let Some(goal) = goal {
            crowd.update_goal(agent, goal).map_err(damaged)?;
        }
        if let Some((link, ends)) = crossing {
            crowd.resume_link(agent, link, ends).map_err(damaged)?;
        }
        Ok(())
    }
}

fn world<'a>(target: &'a Target<'_>) -> World<'a> {
    World {
        catalog: target.catalog,
        stores: &target.stores,
        lent: None,
    }
}

/// The id that today's mesh has for the link between two points. A jump ends even without one.
fn nearest_link(actor: ActorView<'_>, [start, end]: [Vec3; 2]) -> u64 {
    let links = actor.mesh().links().map(|status| {
        let middles = (status.link.start + status.link.end).distance(start + end);
        (middles, status.id.to_bits())
    });
    links
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(u64::MAX, |(_, id)| id)
}

impl Move {
    fn of(walk: &state::Move, catalog: &Catalog) -> Self {
        let filter = walk
            .filter
            .and_then(|filter| catalog.filter_names.names().nth(filter.0.into()));
        Self {
            goal: walk.goal,
            radius: walk.radius,
            agent_radius: walk.agent_radius,
            goal_radius: walk.goal_radius,
            partial: walk.partial,
            project_goal: walk.project_goal,
            track_goal: walk.track_goal,
            straight: walk.straight,
            strafe: walk.strafe,
            speed: walk.speed,
            filter: filter.map(String::from),
        }
    }

    fn restore(&self, target: &mut Target<'_>, id: ActorId) -> state::Move {
        let filter = self.filter.as_ref().and_then(|name| {
            let found = target.catalog.filter(name).ok();
            if found.is_none() {
                let what = format!("its move goes on without the filter `{name}`, which is gone");
                target.losses.add(Some(id), ("filter", name), what);
            }
            found
        });
        state::Move {
            goal: self.goal,
            radius: self.radius,
            agent_radius: self.agent_radius,
            goal_radius: self.goal_radius,
            partial: self.partial,
            project_goal: self.project_goal,
            track_goal: self.track_goal,
            straight: self.straight,
            strafe: self.strafe,
            speed: self.speed,
            filter,
        }
    }
}

impl Section {
    pub(super) fn of(catalog: &Catalog, stores: &Stores) -> Self {
        let movers = stores.actors.iter().map(|(id, actor)| Mover {
            actor: id,
            wanted: Wanted {
                velocity: actor.wanted.velocity,
                yaw: actor.wanted.yaw,
                is_driven: actor.wanted.is_driven,
            },
            knock_back: actor.knock_back.map(|shove| KnockBack {
                velocity: shove.velocity,
                seconds_left: shove.seconds_left,
                may_leave_mesh: shove.may_leave_mesh,
            }),
            agent: actor
                .agent
                .and_then(|agent| stores.bodies.crowd.agent(agent))
                .map(Agent::of),
        });
        Self {
            movers: movers.collect(),
            moves: held(stores, |_, hold| match hold {
                Hold::Move(walk) => Some(Move::of(walk, catalog)),
                _ => None,
            }),
            focuses: held(stores, |_, hold| match *hold {
                Hold::Focus(state::Focus { place, speed }) => Some(Focus { place, speed }),
                _ => None,
            }),
            strafes: held(stores, |_, hold| match hold {
                Hold::Strafe { tag } => {
                    Some(tag.and_then(|tag| Some(catalog.tags.get(tag as usize)?.1.to_string())))
                }
                _ => None,
            }),
        }
    }

    pub(super) fn restore(self, target: &mut Target<'_>) -> Result<(), SnapshotError> {
        let catalog = target.catalog;
        for held in &self.moves {
            let walk = held.what.restore(target, held.actor);
            target.hold(held, Hold::Move(walk))?;
        }
        for held in &self.focuses {
            let Focus { place, speed } = held.what;
            target.hold(held, Hold::Focus(state::Focus { place, speed }))?;
        }
        for held in &self.strafes {
            let tag = held
                .what
                .as_ref()
                .and_then(|name| catalog.library.tag(name));
            let tag = tag.map(|tag| tag.index() as u32);
            target.hold(held, Hold::Strafe { tag })?;
        }
        for mover in &self.movers {
            let (
                id,
                Wanted {
                    velocity,
                    yaw,
                    is_driven,
                },
            ) = (mover.actor, &mover.wanted);
            let actor = target.actor(id)?;
            actor.wanted = state::Wanted {
                velocity: *velocity,
                yaw: *yaw,
                is_driven: *is_driven,
            };
            actor.knock_back = mover.knock_back.as_ref().map(|shove| state::KnockBack {
                velocity: shove.velocity,
                seconds_left: shove.seconds_left,
                may_leave_mesh: shove.may_leave_mesh,
            });
            legs::refit(catalog, &mut target.stores, id);
            legs::set_off(catalog, &mut target.stores, id);
            if let Some(agent) = &mover.agent {
                agent.restore(target, id)?;
            }
        }
        if self.is_on_another_level(world(target)) {
            let what = "most of its actors have no ground under them, as on another level";
            target.losses.add_ground(what.into());
        }
        Ok(())
    }

    /// No hash of the ground outlasts a new bake, so this is how a wrong level shows.
    fn is_on_another_level(&self, world: World<'_>) -> bool {
        let stood = self
            .movers
            .iter()
            .filter(|mover| mover.agent.as_ref().is_some_and(|agent| agent.on_ground));
        let walkers = stood.filter_map(|mover| world.actor(mover.actor));
        let walkers = walkers.filter(|actor| actor.archetype().body != Body::External);
        let votes = walkers.map(|actor| {
            let reach = Reach::new(BAKE_TOLERANCE + actor.radius(), BAKE_TOLERANCE);
            let ground = actor
                .mesh()
                .nearest(actor.position(), reach, actor.filter(None));
            if ground.is_some() { -1 } else { 1 }
        });
        votes.sum::<i32>() > 0
    }
}
