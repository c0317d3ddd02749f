//! What the calls on one actor cost when they are made for every actor. Each should be level.

use std::time::Instant;

use skirmish::blackboard::Value;
use skirmish::glam::{Vec2, Vec3};
use skirmish::load::{Loader, MemoryFiles};
use skirmish::motion_warp::Pose;
use skirmish::navmesh::{Level, Shape};
use skirmish::perception::{Attitude, Noise};
use skirmish::{ActorId, Channels, Fixture, Ground, Move, Settings, Sim, Spawn};

/// Every agent holds a token or waits for one.
const DATA: &str = r#"(
    tags: ["Marked"],
    archetypes: {"Agent": (team: 1, tree: "Wait", senses: (sight: (radius: 3)))},
    schemas: {"Keys": (keys: [(name: "Target", kind: Object)])},
    trees: {"Wait": (schema: "Keys", top: Selector(children: [
        Idle(when: [Token(pool: "Turns", target: "Target", aborts: Both)]),
        Idle,
    ]))},
)"#;

/// A call on an actor, given the first actor too.
type Call = fn(&mut Sim, ActorId, ActorId);

const CALLS: [(&str, Call); 10] = [
    ("set_team", |sim, id, _| sim.set_team(id, 2).unwrap()),
    ("spawn, then set_team", |sim, id, _| {
        let place = sim.actor(id).unwrap().position() + Vec3::X;
        let new = sim.spawn(Spawn::new("Agent", place)).unwrap();
        sim.set_team(new, 2).unwrap();
    }),
    ("set_attitude", |sim, id, first| {
        sim.set_attitude(first, id, Some(Attitude::Hostile))
            .unwrap()
    }),
    ("teleport", |sim, id, _| {
        let place = sim.actor(id).unwrap().position() + Vec3::X;
        sim.teleport(id, Pose::new(place, 0.0)).unwrap();
    }),
    ("order_move", |sim, id, _| {
        _ = sim.order_move(id, Move::to(Vec3::ZERO)).unwrap()
    }),
    ("add_tag", |sim, id, _| sim.add_tag(id, "Marked").unwrap()),
    ("make_noise", |sim, id, _| {
        sim.make_noise(Noise::by(id)).unwrap()
    }),
    ("forget", |sim, id, _| sim.forget(id, None).unwrap()),
    ("release", |sim, id, _| assert!(sim.release(id).is_some())),
    ("despawn", |sim, id, _| assert!(sim.despawn(id))),
];

fn crowd(agents: u16) -> (Sim, Vec<ActorId>) {
    let mut files = MemoryFiles::default();
    files.insert("data.ron", DATA.as_bytes());
    let definitions = Loader::new().load(&files, "data.ron").unwrap();
    let level = Level::floor(Vec2::splat(-2.0), Vec2::splat(202.0), 0.0);
    let ground = Ground::bake(&definitions, level).unwrap();
    let mut sim = Sim::new(&definitions, &ground, Settings::default()).unwrap();
    let place = |at: u16| 2.0 * Vec3::new((at % 100).into(), 0.0, (at / 100).into());
    let ids: Vec<_> = (0..agents)
        .map(|at| sim.spawn(Spawn::new("Agent", place(at))).unwrap())
        .collect();
    for squad in ids.chunks(10) {
        for &id in squad {
            sim.set_key(id, "Target", Value::Object(squad[0])).unwrap();
        }
    }
    for _ in 0..2 {
        sim.step(1.0 / 30.0, &()).unwrap();
    }
    (sim, ids)
}

/// The microseconds that it takes to move one obstacle among `count`, and to take the step after.
fn move_obstacle(count: u16) -> f64 {
    let crate_at = |at: u16, shift: f32| Shape::Box {
        centre: 2.0 * Vec3::new(f32::from(at % 100) + shift, 0.0, (at / 100).into()),
        half_extents: Vec3::splat(0.3),
        yaw_degrees: 0.0,
    };
    let (mut sim, _) = crowd(0);
    // The others stand outside the moving one's tile, so that there is as much to bake each time.
    let others = (0..count).map(|at| crate_at(1000 + at % 9000, 0.0));
    for shape in others {
        sim.add_fixture(Fixture::Obstacle(shape, Channels::all()))
            .unwrap();
    }
    let moving = Fixture::Obstacle(crate_at(202, 0.0), Channels::all());
    let moving = sim.add_fixture(moving).unwrap();
    sim.finish_changes();
    let start = Instant::now();
    for shift in 1..=100_u8 {
        sim.move_fixture(moving, crate_at(202, f32::from(shift) / 100.0))
            .unwrap();
        sim.step(1.0 / 30.0, &()).unwrap();
    }
    start.elapsed().as_secs_f64() * 1e4
}

fn main() {
    let crowds = [1_000, 10_000].map(crowd);
    println!("{:22} µs a call among 1,000 and 10,000", "");
    for (name, call) in CALLS {
        let [few, many] = crowds.each_ref().map(|(sim, ids)| {
            let (mut sim, start) = (sim.clone(), Instant::now());
            ids.iter().for_each(|&id| call(&mut sim, id, ids[0]));
            start.elapsed().as_secs_f64() * 1e6 / ids.len() as f64
        });
        println!("{name:22} {few:8.2} {many:8.2}");
    }
    let [few, many] = [1_000, 10_000].map(move_obstacle);
    println!("{:22} {few:8.2} {many:8.2}", "move_fixture, step");
}
