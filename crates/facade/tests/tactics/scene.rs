//! Small levels that may be turned, and ways to read what happened on them.

use skirmish::blackboard::Value;
use skirmish::glam::{Vec3, vec3};
use skirmish::motion_warp::{Pose, rotate};
use skirmish::navmesh::Level;
use skirmish::{ActorId, Event, EventKind, Ground, Scenery, Settings, Sim, Spawn};

use crate::stage::{DT, load};

/// A simulation whose level, and every point given to it, is turned about the origin.
pub struct Scene {
    pub sim: Sim,
    pub yaw: f32,
}

/// A block on the ground between two corners in X and Z.
pub fn block([x, z]: [f32; 2], [to_x, to_z]: [f32; 2], height: f32) -> Level {
    Level::cuboid(vec3(x, -0.2, z), vec3(to_x, height, to_z))
}

pub fn floor(half: f32) -> Level {
    Level::floor([-half; 2].into(), [half; 2].into(), 0.0)
}

pub fn turned(level: Level, yaw: f32) -> Scenery {
    let scenery = Scenery::from(level);
    let faces = scenery.faces().iter();
    (faces.map(|(corners, surface)| (corners.map(|it| rotate(it, yaw)), *surface))).collect()
}

impl Scene {
    pub fn new(text: &str, level: Level, degrees: f32) -> Self {
        let definitions = load(text).unwrap_or_else(|error| panic!("{error}"));
        let yaw = degrees.to_radians();
        let ground = Ground::bake(&definitions, turned(level, yaw)).unwrap();
        let sim = Sim::new(&definitions, &ground, Settings::default()).unwrap();
        Self { sim, yaw }
    }

    pub fn at(&self, x: f32, z: f32) -> Vec3 {
        rotate(vec3(x, 0.0, z), self.yaw)
    }

    pub fn pose(&self, x: f32, z: f32) -> Pose {
        Pose::new(self.at(x, z), self.yaw)
    }

    pub fn spawn(&mut self, archetype: &str, x: f32, z: f32) -> ActorId {
        let spawn = Spawn::new(archetype, self.at(x, z)).yaw(self.yaw);
        self.sim.spawn(spawn).unwrap()
    }

    pub fn put(&mut self, actor: ActorId, x: f32, z: f32) {
        self.sim.teleport(actor, self.pose(x, z)).unwrap();
    }

    pub fn set_point(&mut self, actor: ActorId, key: &str, x: f32, z: f32) {
        let value = Value::Vector(self.at(x, z));
        self.sim.set_key(actor, key, value).unwrap();
    }

    /// Where an actor is, as if the level were not turned.
    pub fn place_of(&self, actor: ActorId) -> Vec3 {
        rotate(self.sim.actor(actor).unwrap().position(), -self.yaw)
    }

    /// Calls `watch` after each step, and fails on a warning.
    pub fn watch(&mut self, seconds: f32, mut watch: impl FnMut(&mut Self)) -> Vec<Event> {
        let mut events = Vec::new();
        for _ in 0..(seconds / DT).round() as u32 {
            events.extend(self.sim.step(DT, &()).unwrap().events);
            watch(self);
        }
        assert_eq!(events.iter().find(|event| is_warning(event)), None);
        events
    }

    pub fn play(&mut self, seconds: f32) -> Vec<Event> {
        self.watch(seconds, |_| {})
    }
}

pub fn is_warning(event: &Event) -> bool {
    matches!(event.kind, EventKind::Warning { .. })
}

/// Who began to use which kind of object, in order.
pub fn uses(events: &[Event]) -> Vec<(ActorId, &str)> {
    let used = events.iter().filter_map(|event| match &event.kind {
        EventKind::Used { name, .. } => Some((event.actor, &**name)),
        _ => None,
    });
    used.collect()
}
