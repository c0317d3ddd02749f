//! A small yard with dummies in it, and ways to read what happened there.

use skirmish::blackboard::Value;
use skirmish::glam::{Vec2, Vec3};
use skirmish::load::{Loader, MemoryFiles};
use skirmish::motion_warp::Pose;
use skirmish::navmesh::{Level, Shape};
use skirmish::scenario::builtin_files;
use skirmish::{
    ActorId, Channels, Definitions, Event, EventKind, Fixture, FixtureId, Ground, Settings, Sim,
};

use crate::stage::{branches, play, spawn};

/// The props, and a file of these `fields`.
pub fn files(fields: &str) -> MemoryFiles {
    let mut files = builtin_files();
    files.insert("props.ron", &include_bytes!("props.ron")[..]);
    let text = format!(r#"(include: ["props.ron"], {fields})"#);
    files.insert("test.ron", text.into_bytes());
    files
}

pub fn define(files: &MemoryFiles) -> Definitions {
    let loaded = Loader::new().load(files, "test.ron");
    loaded.unwrap_or_else(|error| panic!("{error}"))
}

pub fn floor() -> Level {
    Level::floor(Vec2::splat(-15.0), Vec2::splat(15.0), 0.0)
}

pub fn on(level: Level, files: &MemoryFiles) -> Sim {
    let definitions = define(files);
    let ground = Ground::bake(&definitions, level).unwrap();
    Sim::new(&definitions, &ground, Settings::default()).unwrap()
}

pub fn yard(fields: &str) -> Sim {
    on(floor(), &files(fields))
}

/// A yard with a `Thinker` at its middle, whose tree is a selector with the fields `top`.
pub fn thinker_with(top: &str, trees: &str, fields: &str) -> (Sim, ActorId) {
    let mut sim = yard(&format!(
        r#"archetypes: {{"Thinker": (team: 1, tree: "Test", senses: (
            sight: (radius: 12, lose_radius: 12, half_angle_degrees: 180, max_age: 1),
            hearing: (),
            damage: (max_age: 1),
        ))}},
        trees: {{"Test": (schema: "Keys", top: Selector({top})), {trees}}}, {fields}"#
    ));
    let thinker = spawn(&mut sim, "Thinker", 0.0, 0.0);
    (sim, thinker)
}

/// A thinker that tries `node`, and then stays in `Passed` or in `Failed`.
pub fn trying(node: &str, trees: &str, fields: &str) -> (Sim, ActorId) {
    let top = format!(
        r#"children: [Sequence(children: [{node}, Idle(name: "Passed")]), Idle(name: "Failed")]"#
    );
    thinker_with(&top, trees, fields)
}

/// The named nodes that an actor enters over the next `seconds`, with spaces between them.
pub fn enters(sim: &mut Sim, actor: ActorId, seconds: f32) -> String {
    branches(&play(sim, seconds), actor).join(" ")
}

pub fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub fn position(sim: &Sim, actor: ActorId) -> Vec3 {
    sim.actor(actor).unwrap().position()
}

pub fn put(sim: &mut Sim, actor: ActorId, x: f32, z: f32) {
    sim.teleport(actor, Pose::new(at(x, z), 0.0)).unwrap();
}

pub fn key(sim: &Sim, actor: ActorId, name: &str) -> Value<ActorId> {
    let board = sim.controller_of(actor).unwrap().board;
    board.value_by_name(name).unwrap().clone()
}

pub fn set_spot(sim: &mut Sim, actor: ActorId, x: f32, z: f32) {
    sim.set_key(actor, "Spot", Value::Vector(at(x, z))).unwrap();
}

/// A thin wall across the yard's middle, `half_width` to either side of x = 0.
pub fn wall(sim: &mut Sim, z: f32, half_width: f32, blocks: Channels) -> FixtureId {
    let shape = Shape::Box {
        centre: Vec3::new(0.0, 1.5, z),
        half_extents: Vec3::new(half_width, 1.7, 0.05),
        yaw_degrees: 0.0,
    };
    let wall = sim.add_fixture(Fixture::Obstacle(shape, blocks)).unwrap();
    sim.finish_changes();
    wall
}

/// Who was hit, in order.
pub fn victims(events: &[Event]) -> Vec<ActorId> {
    let victim = |event: &Event| match &event.kind {
        EventKind::Hit { target, .. } => Some(*target),
        EventKind::Warning { message, .. } => panic!("{message}"),
        _ => None,
    };
    events.iter().filter_map(victim).collect()
}
