//! A crowd on a surface, and a record of what it did.

use glam::{Vec3, Vec3Swizzles};
use skirmish_crowd::{
    AgentId, AgentSettings, Avoidance, Crowd, EventKind, MoveRequest, Quality, Status, Surface,
};

pub const DT: f32 = 1.0 / 30.0;
pub const METHODS: [Avoidance; 5] = [
    Avoidance::Orca,
    Avoidance::Sampling(Quality::Low),
    Avoidance::Sampling(Quality::Medium),
    Avoidance::Sampling(Quality::Good),
    Avoidance::Sampling(Quality::High),
];

pub fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub fn on_ring(radius: f32, turns: f32) -> Vec3 {
    let (sine, cosine) = libm::sincosf(turns * std::f32::consts::TAU);
    at(cosine, sine) * radius
}

pub struct Scene<S> {
    pub surface: S,
    pub crowd: Crowd,
    /// For the agents added from now on.
    pub settings: AgentSettings,
    pub dt: f32,
    pub events: Vec<(AgentId, EventKind)>,
    /// As a share of the two radii.
    pub deepest_overlap: f32,
}

impl<S: Surface> Scene<S> {
    pub fn on(surface: S) -> Self {
        Self {
            surface,
            crowd: Crowd::default(),
            settings: AgentSettings::default(),
            dt: DT,
            events: Vec::new(),
            deepest_overlap: 0.0,
        }
    }

    pub fn avoiding(mut self, avoidance: Avoidance) -> Self {
        self.settings.avoidance = avoidance;
        self
    }

    pub fn idler(&mut self, position: Vec3) -> AgentId {
        self.crowd.add(position, self.settings).unwrap()
    }

    pub fn statue(&mut self, position: Vec3) -> AgentId {
        self.crowd
            .add(position, AgentSettings::obstacle(0.5, 2.0))
            .unwrap()
    }

    pub fn walker(&mut self, position: Vec3, request: impl Into<MoveRequest>) -> AgentId {
        let id = self.idler(position);
        self.crowd.move_to(id, request).unwrap();
        id
    }

    pub fn step(&mut self) {
        let events = self.crowd.step(&self.surface, self.dt);
        self.events
            .extend(events.iter().map(|event| (event.agent, event.kind)));
        for (count, a) in self.crowd.agents().enumerate() {
            for b in self.crowd.agents().take(count) {
                let share = a.position().xz().distance(b.position().xz())
                    / (a.settings().radius + b.settings().radius);
                self.deepest_overlap = self.deepest_overlap.max(1.0 - share);
            }
        }
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / self.dt).round() as u32).for_each(|_| self.step());
    }

    /// Runs, and returns the furthest that an agent strayed sideways from the X axis.
    pub fn swerve_of(&mut self, id: AgentId, seconds: f32) -> f32 {
        (0..(seconds / self.dt) as u32).fold(0.0, |most, _| {
            self.step();
            self.position(id).z.abs().max(most)
        })
    }

    pub fn position(&self, id: AgentId) -> Vec3 {
        self.crowd.agent(id).unwrap().position()
    }

    pub fn speed(&self, id: AgentId) -> f32 {
        self.crowd.agent(id).unwrap().velocity().length()
    }

    pub fn status(&self, id: AgentId) -> Status {
        self.crowd.agent(id).unwrap().status()
    }

    pub fn events_of(&self, id: AgentId) -> Vec<EventKind> {
        self.events
            .iter()
            .filter(|event| event.0 == id)
            .map(|event| event.1)
            .collect()
    }

    #[track_caller]
    pub fn assert_all_arrived(&self) {
        for agent in self
            .crowd
            .agents()
            .filter(|agent| agent.request().is_some())
        {
            assert_eq!(
                agent.status(),
                Status::Arrived,
                "{} at {} with {:?}",
                agent.id(),
                agent.position(),
                agent.settings().avoidance
            );
        }
        assert!(
            self.deepest_overlap < 0.04,
            "overlap of {}",
            self.deepest_overlap
        );
    }
}
