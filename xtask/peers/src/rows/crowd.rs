//! A tick of 1,000 agents who follow routes on a navmesh and avoid one another.

use glam::Vec3;
use miette::{IntoDiagnostic, Result};
use skirmish::adapters::crowd_navmesh::NavSurface;
use skirmish::crowd::{AgentId, AgentSettings, AgentView, Avoidance, Crowd, Quality, Status};
use skirmish::navmesh::NavMesh;

use super::Row;
use crate::ffi::DetourCrowd;
use crate::field::{ACCELERATION, BATTLE_ROOM, Field, HEIGHT, RADIUS, SPEED, TICK, Walking};
use crate::harness::{Bench, Case, Comparison, Run};
use crate::rvo::Rvo;

pub const ORCA: Row = Row {
    key: "crowd",
    target: 5.0,
    threads: 1,
    measure: |bench| measure(bench, Avoidance::Orca, DETOUR),
};
pub const SAMPLING: Row = Row {
    key: "crowd_sampling",
    target: 3.0,
    threads: 1,
    measure: |bench| measure(bench, Avoidance::Sampling(Quality::High), DETOUR),
};
pub const RVO: Row = Row {
    key: "crowd_rvo",
    target: 1.0,
    threads: 1,
    measure: |bench| measure(bench, Avoidance::Orca, PORT),
};

/// A name, and what times it on a field.
type Peer = (&'static str, fn(&Field) -> Result<Run>);
const DETOUR: Peer = (DetourCrowd::NAME, DetourCrowd::time);
const PORT: Peer = (Rvo::NAME, |field| field.time(Rvo::new(field)?));

const AGENTS: usize = 1000;
/// Square metres for each agent: an open field, and a throng in which all have neighbours to avoid.
const ROOMS: [f32; 2] = [BATTLE_ROOM, 4.0];
/// Each method gives way in its own manner, at some cost in speed.
const PROGRESS_TOLERANCE: f64 = 0.1;

fn measure(bench: &Bench, avoidance: Avoidance, (name, time): Peer) -> Result<Vec<Comparison>> {
    let compare = |room| {
        let field = Field::new(AGENTS, room);
        bench.compare(
            &Case {
                input: &format!("{room} m² each"),
                work: "m nearer their goals",
                tolerance: PROGRESS_TOLERANCE,
            },
            &mut || field.time(Ours::new(&field, avoidance)?),
            vec![(name, &mut || time(&field))],
        )
    };
    ROOMS.into_iter().map(compare).collect()
}

struct Ours {
    mesh: NavMesh,
    crowd: Crowd,
    agents: Vec<AgentId>,
}

impl Ours {
    fn new(field: &Field, avoidance: Avoidance) -> Result<Self> {
        let mut settings = AgentSettings::new(RADIUS, HEIGHT, SPEED);
        settings.acceleration = ACCELERATION;
        settings.avoidance = avoidance;
        let mut crowd = Crowd::default();
        let agents = field.walkers.iter().map(|walker| {
            let agent = crowd.add(walker.start, settings)?;
            crowd.move_to(agent, walker.goal).map(|_| agent)
        });
        let agents = agents.collect::<Result<_, _>>().into_diagnostic()?;
        let mut mesh = field.level.bake()?;
        mesh.prepare();
        Ok(Self {
            mesh,
            crowd,
            agents,
        })
    }

    fn views(&self) -> impl Iterator<Item = AgentView<'_>> {
        (self.agents.iter()).map(|&agent| self.crowd.agent(agent).expect("nobody is removed"))
    }
}

impl Walking for Ours {
    fn tick(&mut self) {
        self.crowd.step(&NavSurface::single(&self.mesh), TICK);
    }

    fn positions(&self) -> Vec<Vec3> {
        self.views().map(AgentView::position).collect()
    }

    fn backlog(&self) -> usize {
        (self
            .views()
            .filter(|view| view.status() == Status::WaitingForRoute))
        .count()
    }
}
