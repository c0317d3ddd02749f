//! A listener at the origin facing -Z, with eye and sample points at the feet.

use glam::Vec3;
use proptest::test_runner::{Config, RngSeed};
use skirmish_perception::*;

pub const ME: u32 = 0;
pub const FOE: u32 = 1;

pub fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn sight() -> SightSettings {
    SightSettings::default()
        .radius(10.0)
        .lose_radius(12.0)
        .half_angle_degrees(45.0)
}

pub fn deaf_and_blind() -> ListenerSettings {
    ListenerSettings::default().eye_offset(Vec3::ZERO)
}

pub fn seeing(sight: SightSettings) -> ListenerSettings {
    deaf_and_blind().sight(sight)
}

pub fn hearing(hearing: HearingSettings) -> ListenerSettings {
    deaf_and_blind().hearing(hearing)
}

pub fn source(points: &[Vec3]) -> Source {
    Source::new(SourceSettings::default().points(points.to_vec())).unwrap()
}

pub fn ahead(distance: f32) -> Vec3 {
    Vec3::NEG_Z * distance
}

pub fn blocked(_: &Ray<u32>) -> bool {
    false
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Brief {
    Gained(u32),
    Lost(u32),
    Reported(u32),
    Anonymous,
    Expired(u32),
    Suspected(u32),
    Forgotten(u32),
    /// By whom.
    Noticed(u32),
}

pub fn brief(event: &Event<u32>) -> Option<Brief> {
    Some(match *event {
        Event::TargetUpdated { target: None, .. } => Brief::Anonymous,
        Event::TargetUpdated {
            target: Some(target),
            cause,
            ..
        } => match cause {
            Cause::Gained => Brief::Gained(target),
            Cause::Lost => Brief::Lost(target),
            Cause::Reported => Brief::Reported(target),
            _ => Brief::Expired(target),
        },
        Event::Suspected { target, .. } => Brief::Suspected(target),
        Event::Forgotten { target, .. } => Brief::Forgotten(target),
        Event::Noticed { listener, .. } => Brief::Noticed(listener),
        _ => return None,
    })
}

pub struct Scene {
    pub world: Perception<u32>,
    /// Of the latest step.
    pub events: Vec<Event<u32>>,
    pub stats: UpdateStats,
}

impl Scene {
    pub fn new(settings: ListenerSettings) -> Self {
        let mut scene = Self {
            world: Perception::new(),
            events: Vec::new(),
            stats: UpdateStats::default(),
        };
        scene.listener(ME, 1, Vec3::ZERO, settings);
        scene
    }

    pub fn listener(&mut self, id: u32, team: Team, position: Vec3, settings: ListenerSettings) {
        self.world.add(id, team, Pose::at(position)).unwrap();
        self.configure(id, settings);
    }

    pub fn configure(&mut self, id: u32, settings: ListenerSettings) {
        self.world
            .set_listener(id, &Senses::new(settings).unwrap())
            .unwrap();
    }

    /// Moves an actor, first adding it as a hostile source if it is new.
    pub fn put(&mut self, id: u32, position: Vec3) -> &mut Self {
        if self.world.add(id, 2, Pose::at(position)).is_ok() {
            self.world.set_source(id, &source(&[Vec3::ZERO])).unwrap();
        }
        self.world.set_pose(id, Pose::at(position)).unwrap();
        self
    }

    pub fn noise(&mut self, noise: Noise<u32>) -> &mut Self {
        self.world.report_noise(noise).unwrap();
        self
    }

    pub fn step(&mut self) -> Vec<Brief> {
        self.step_with(&OpenGround)
    }

    /// Half a second.
    pub fn step_with(&mut self, line_of_sight: &dyn LineOfSight<u32>) -> Vec<Brief> {
        self.events.clear();
        self.stats = self
            .world
            .update(0.5, line_of_sight, &mut self.events)
            .unwrap();
        self.events.iter().filter_map(brief).collect()
    }

    pub fn steps(&mut self, count: usize) -> Vec<Brief> {
        (0..count).flat_map(|_| self.step()).collect()
    }

    /// That of the latest step's first event.
    pub fn announced(&self) -> Stimulus {
        match self.events[0] {
            Event::TargetUpdated { stimulus, .. } => stimulus,
            ref other => panic!("no stimulus in {other:?}"),
        }
    }
}
