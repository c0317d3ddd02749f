//! A crowd on baked meshes, and the levels that several tests share.

use skirmish::adapters::crowd_navmesh::NavSurface;
use skirmish::crowd::{AgentId, AgentSettings, Crowd, EventKind, Status};
use skirmish::glam::{Vec2, Vec3, vec3};
use skirmish::navmesh::{BakeSettings, Filter, Level, Link, NavMesh};

pub const DT: f32 = 1.0 / 30.0;
pub const WEST: Vec3 = vec3(3.0, 0.0, 4.0);
pub const EAST: Vec3 = vec3(27.0, 0.0, 4.0);

pub fn floor() -> Level {
    Level::floor(Vec2::ZERO, Vec2::new(30.0, 20.0), 0.0)
}

pub fn wall(from: f32, to: f32) -> Level {
    Level::cuboid(vec3(14.5, 0.0, from), vec3(15.5, 3.0, to))
}

/// A door 1.6 m wide between `WEST` and `EAST`, and a gate 5 m wide at the far end of the wall.
pub fn door_and_gate() -> Level {
    floor().and(wall(0.0, 3.2)).and(wall(4.8, 15.0))
}

pub fn bake(level: &Level, radius: f32) -> NavMesh {
    NavMesh::bake(level, &BakeSettings::for_agent(radius, 1.8)).unwrap()
}

pub struct Walk {
    pub meshes: Vec<NavMesh>,
    pub filters: Vec<Filter>,
    pub crowd: Crowd,
    pub settings: AgentSettings,
    pub dt: f32,
    pub events: Vec<EventKind>,
}

impl Walk {
    pub fn on(level: &Level) -> Self {
        Self {
            meshes: vec![bake(level, 0.4)],
            filters: Vec::new(),
            crowd: Crowd::default(),
            settings: AgentSettings::new(0.4, 1.8, 3.5),
            dt: DT,
            events: Vec::new(),
        }
    }

    pub fn send(&mut self, from: Vec3, to: Vec3) -> AgentId {
        let id = self.crowd.add(from, self.settings).unwrap();
        self.crowd.move_to(id, to).unwrap();
        id
    }

    /// Runs everyone, and returns the track of one.
    pub fn run(&mut self, id: AgentId, seconds: f32) -> Vec<Vec3> {
        let surface = NavSurface::new(&self.meshes, &self.filters);
        let step = |_| {
            let events = self.crowd.step(&surface, self.dt);
            self.events.extend(events.iter().map(|event| event.kind));
            self.crowd.agent(id).unwrap().position()
        };
        (0..(seconds / self.dt) as u32).map(step).collect()
    }

    /// Runs everyone, and returns how far each walked, seen from above.
    pub fn distances(&mut self, seconds: f32) -> Vec<f32> {
        let (surface, mut walked) = (
            NavSurface::new(&self.meshes, &self.filters),
            vec![0.0; self.crowd.len()],
        );
        for _ in 0..(seconds / self.dt) as u32 {
            let events = self.crowd.step(&surface, self.dt);
            self.events.extend(events.iter().map(|event| event.kind));
            for (agent, walked) in self.crowd.agents().zip(&mut walked) {
                *walked += agent.velocity().with_y(0.0).length() * self.dt;
            }
        }
        walked
    }

    pub fn statuses(&self) -> Vec<Status> {
        self.crowd.agents().map(|agent| agent.status()).collect()
    }

    pub fn position(&self, id: AgentId) -> Vec3 {
        self.crowd.agent(id).unwrap().position()
    }

    pub fn status(&self, id: AgentId) -> Status {
        self.crowd.agent(id).unwrap().status()
    }
}

pub fn takes_the_gate(track: &[Vec3]) -> bool {
    track.iter().any(|point| point.z > 15.0)
}

pub fn over_the_wall() -> Link {
    Link::one_way(vec3(13.0, 0.0, 4.0), vec3(17.0, 0.0, 4.0))
}
