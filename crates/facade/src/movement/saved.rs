//! Moves, facing, links and knock-backs. Routes are planned again.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{MovementSystem, Movers, Wanted};
use crate::adapters::crowd_navmesh::NavPlatform;
use crate::base::{
    ActorId, Actors, Bodies, Body, Held, Losses, Place, SnapshotError, damaged, saved_actor,
};
use crate::crowd::{AgentView, Status};
use crate::gas_lite::Tag;
use crate::navmesh::{NavMesh, Reach};
use crate::terrain::{FilterId, TerrainDefs};

/// How far, in metres, another bake may have moved the ground from under an actor's rim.
const BAKE_TOLERANCE: f32 = 2.0;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Section {
    pub movers: Vec<Mover>,
    pub moves: Vec<Held<Move>>,
    pub focuses: Vec<Held<Focus>>,
    /// Each with the name of its loose tag.
    pub strafes: Vec<Held<Option<String>>>,
    #[serde(default)]
    pub crouches: Vec<Held<()>>,
    #[serde(default)]
    pub crouched_by_game: Vec<ActorId>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Mover {
    pub actor: ActorId,
    pub wanted: Wanted,
    pub knock_back: Option<KnockBack>,
    pub agent: Option<Agent>,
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
    /// The crowd's id of that link, if it leads onto or off a platform.
    #[serde(default)]
    platform_step: Option<u64>,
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
    #[serde(default)]
    pub yields: bool,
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
            platform_step: agent
                .crossing()
                .map(|it| it.link)
                .filter(|&link| NavPlatform::step_of(link).is_some()),
        }
    }

    /// After the actor's move has been handed to the crowd.
    fn restore(&self, system: &mut MovementSystem<'_>, id: ActorId) -> Result<(), SnapshotError> {
        let (actor, crowd) = (&system.actors[id], &mut system.bodies.crowd);
        let Some(agent) = actor.agent.and_then(|agent| crowd.agent(agent)) else {
            return Ok(());
        };
        let mesh = &system.meshes[usize::from(agent.settings().layer.mesh)];
        let link = |ends| {
            self.platform_step
                .unwrap_or_else(|| nearest_link(mesh, ends))
        };
        let crossing = self.crossing.map(|ends| (link(ends), ends));
        let (goal, agent) = (self.goal.filter(|_| agent.request().is_some()), agent.id());
        if let Some(goal) = goal {
            crowd.update_goal(agent, goal).map_err(damaged)?;
        }
        if let Some((link, ends)) = crossing {
            crowd.resume_link(agent, link, ends).map_err(damaged)?;
        }
        Ok(())
    }
}

/// The id that today's mesh has for the link between two points. A jump ends even without one.
fn nearest_link(mesh: &NavMesh, [start, end]: [Vec3; 2]) -> u64 {
    let links = mesh.links().map(|status| {
        // A generated link may be wide, and is crossed anywhere.
        let [first, last] = status
            .generated
            .map_or([status.link.start + status.link.end; 2], |it| {
                [0, 1].map(|side| it.starts[side] + it.ends[side])
            });
        let along = (start + end - first).dot(last - first)
            / first.distance_squared(last).max(f32::MIN_POSITIVE);
        let middles = first
            .lerp(last, along.clamp(0.0, 1.0))
            .distance(start + end);
        (middles, status.id.to_bits())
    });
    links
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(u64::MAX, |(_, id)| id)
}

impl Move {
    fn of(walk: &super::Move, defs: &TerrainDefs) -> Self {
        let filter = walk
            .filter
            .and_then(|filter| defs.filter_names.names().nth(filter.0.into()));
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
            yields: walk.yields,
            speed: walk.speed,
            filter: filter.map(String::from),
        }
    }

    fn restore(&self, defs: &TerrainDefs, losses: &mut Losses, id: ActorId) -> super::Move {
        let filter = self.filter.as_ref().and_then(|name| {
            let found = defs.filter_names.index(name).map(|at| FilterId(at as u16));
            if found.is_none() {
                let what = format!("its move goes on without the filter `{name}`, which is gone");
                losses.add(Some(id), ("filter", name), what);
            }
            found
        });
        super::Move {
            goal: self.goal,
            radius: self.radius,
            agent_radius: self.agent_radius,
            goal_radius: self.goal_radius,
            partial: self.partial,
            project_goal: self.project_goal,
            track_goal: self.track_goal,
            straight: self.straight,
            strafe: self.strafe,
            yields: self.yields,
            speed: self.speed,
            filter,
        }
    }
}

impl Section {
    pub fn of(
        movers: &Movers,
        actors: &Actors,
        bodies: &Bodies,
        defs: &TerrainDefs,
        tags: &[(Tag, Arc<str>)],
    ) -> Self {
        let mut saved = Self::default();
        for (id, mover) in movers.iter() {
            let agent = actors[id].agent.and_then(|agent| bodies.crowd.agent(agent));
            saved.movers.push(Mover {
                actor: id,
                wanted: mover.wanted,
                knock_back: mover.knock_back.map(|push| KnockBack {
                    velocity: push.velocity,
                    seconds_left: push.seconds_left,
                    may_leave_mesh: push.may_leave_mesh,
                }),
                agent: agent.map(Agent::of),
            });
            if let Some((ticket, walk)) = &mover.walk {
                (saved.moves).push(Held::new(id, *ticket, Move::of(walk, defs)));
            }
            for &(ticket, super::Focus { place, speed }) in &mover.focuses {
                (saved.focuses).push(Held::new(id, ticket, Focus { place, speed }));
            }
            for &(ticket, tag) in &mover.strafes {
                let name = tag.map(|tag| tags[tag as usize].1.to_string());
                saved.strafes.push(Held::new(id, ticket, name));
            }
            let crouch = |ticket: &_| Held::new(id, *ticket, ());
            saved.crouches.extend(mover.crouches.iter().map(crouch));
            (saved.crouched_by_game).extend(mover.is_crouched_by_game.then_some(id));
        }
        saved
    }

    pub fn restore(
        self,
        mut system: MovementSystem<'_>,
        losses: &mut Losses,
    ) -> Result<(), SnapshotError> {
        for held in &self.moves {
            held.reopen(system.actors)?;
            let walk = held.what.restore(system.terrain, losses, held.actor);
            system.movers.entry(held.actor).walk = Some((held.ticket, walk));
        }
        for held in &self.focuses {
            held.reopen(system.actors)?;
            let Focus { place, speed } = held.what;
            let focuses = &mut system.movers.entry(held.actor).focuses;
            focuses.push((held.ticket, super::Focus { place, speed }));
        }
        for held in &self.strafes {
            held.reopen(system.actors)?;
            let mut names = system.tags.iter().map(|(_, name)| Some(&**name));
            let tag = names.position(|name| name == held.what.as_deref());
            let strafes = &mut system.movers.entry(held.actor).strafes;
            strafes.push((held.ticket, tag.map(|tag| tag as u32)));
        }
        for held in &self.crouches {
            held.reopen(system.actors)?;
            system.movers.entry(held.actor).crouches.push(held.ticket);
        }
        for &id in &self.crouched_by_game {
            saved_actor(system.actors, id)?;
            system.movers.entry(id).is_crouched_by_game = true;
        }
        for saved in &self.movers {
            saved_actor(system.actors, saved.actor)?;
            let (id, mover) = (saved.actor, system.movers.entry(saved.actor));
            mover.wanted = saved.wanted;
            mover.knock_back = saved.knock_back.as_ref().map(|push| super::KnockBack {
                velocity: push.velocity,
                seconds_left: push.seconds_left,
                may_leave_mesh: push.may_leave_mesh,
            });
            system.update_stance(id);
            system.start_move(id);
            if let Some(agent) = &saved.agent {
                agent.restore(&mut system, id)?;
            }
        }
        if self.is_on_another_level(&system) {
            let what = "most of its actors have no ground under them, as on another level";
            losses.add_ground(what.into());
        }
        Ok(())
    }

    /// No hash of the ground outlasts a new bake, so this is how a wrong level shows.
    fn is_on_another_level(&self, system: &MovementSystem<'_>) -> bool {
        let stood = |mover: &&Mover| mover.agent.as_ref().is_some_and(|agent| agent.on_ground);
        let votes = self.movers.iter().filter(stood).filter_map(|mover| {
            let actor = &system.actors[mover.actor];
            let kind = &system.kinds[actor.kind];
            let reach = Reach::new(BAKE_TOLERANCE + kind.def.radius, BAKE_TOLERANCE);
            let mesh = &system.meshes[usize::from(kind.agent.layer.mesh)];
            let ground = mesh.nearest(
                actor.pose.position,
                reach,
                system.terrain.filter(None, kind),
            );
            let is_aboard = || {
                system
                    .platforms
                    .iter()
                    .any(|it| it.is_under(actor.pose.position))
            };
            (kind.def.body != Body::External).then_some(if ground.is_some() || is_aboard() {
                -1
            } else {
                1
            })
        });
        votes.sum::<i32>() > 0
    }
}
