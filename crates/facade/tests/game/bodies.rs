//! Bodies that are knocked about, or that the game moves.

use skirmish::crowd::Status;
use skirmish::glam::Vec3;
use skirmish::motion_warp::{Play, Pose, Target, TargetId};
use skirmish::navmesh::{Level, Link};
use skirmish::{ActorId, Channels, Event, EventKind, Fixture, Move, Sim, SimError};

use crate::props::{at, files, floor, on, position, wall, yard};
use crate::stage::{DT, play, spawn};

const STEERED: &str = r#"
    archetypes: {
        "Steered": (body: Steered),
        "Climber": (game_crosses_links: true),
    },
    montages: {"Lunge": (
        length: 1,
        root: [(time: 0, position: (0, 0, 0)), (time: 1, position: (0, 0, -1))],
        warps: [(start: 0, end: 1, target: "Spot")],
    )}"#;

/// Steps with the game moving one body by `share` of what it wants.
fn carry(sim: &mut Sim, id: ActorId, share: f32, seconds: f32) {
    for _ in 0..(seconds / DT).round() as u32 {
        let before = position(sim, id);
        sim.begin_step(DT, &()).unwrap();
        assert_eq!(position(sim, id), before);
        let wanted = sim.actor(id).unwrap().wanted();
        let velocity = wanted.velocity * share;
        let pose = Pose::new(before + velocity * DT, wanted.yaw);
        sim.set_pose(id, pose, velocity).unwrap();
        sim.finish_step(&()).unwrap();
    }
}

fn assert_at(sim: &Sim, id: ActorId, place: Vec3, within: f32) {
    let feet = position(sim, id);
    assert!(
        feet.distance(place) < within,
        "it is at {feet}, not {place}"
    );
}

#[test]
fn a_knock_back_stops_at_the_edge_of_the_mesh() {
    let mut sim = yard("");
    let dummy = spawn(&mut sim, "Dummy", 12.0, 0.0);
    sim.knock_back(dummy, Vec3::X * 6.0, 0.3).unwrap();
    play(&mut sim, 1.0);
    assert_at(&sim, dummy, at(14.5, 0.0), 0.3);
}

#[test]
fn an_actor_thrown_off_the_mesh_walks_back_and_finishes_its_move() {
    let mut sim = yard("");
    let dummy = spawn(&mut sim, "Dummy", 13.0, 0.0);
    sim.order_move(dummy, Move::to(at(13.0, 10.0))).unwrap();
    sim.throw(dummy, Vec3::X * 4.0, 0.3).unwrap();
    play(&mut sim, 0.3);
    assert_at(&sim, dummy, at(17.0, 0.0), 0.1);
    play(&mut sim, 0.2);
    assert_eq!(sim.actor(dummy).unwrap().status(), Some(Status::OffSurface));
    play(&mut sim, 6.0);
    assert_at(&sim, dummy, at(13.0, 10.0), 0.5);
}

/// The yard with a platform 3 m high on its west side, which nobody can walk up.
fn terrace() -> Sim {
    let platform = Level::cuboid(Vec3::new(-10.0, -0.2, -5.0), Vec3::new(-2.0, 3.0, 5.0));
    on(floor().and(platform), &files(STEERED))
}

fn upstairs(sim: &mut Sim, archetype: &str) -> ActorId {
    let spawn = skirmish::Spawn::new(archetype, Vec3::new(-4.0, 3.0, 0.0));
    sim.spawn(spawn).unwrap()
}

#[test]
fn an_actor_thrown_from_a_ledge_goes_on_from_the_floor_below() {
    let mut sim = terrace();
    let dummy = upstairs(&mut sim, "Dummy");
    sim.throw(dummy, Vec3::new(5.0, -3.0, 0.0), 0.5).unwrap();
    play(&mut sim, 1.0);
    assert_at(&sim, dummy, at(1.0, 0.0), 0.1);
    sim.order_move(dummy, Move::to(at(-12.0, 0.0))).unwrap();
    play(&mut sim, 10.0);
    assert_at(&sim, dummy, at(-12.0, 0.0), 0.5);
}

#[test]
fn the_game_can_carry_an_actor_over_a_link() {
    let mut sim = terrace();
    let link = Link::one_way(Vec3::new(-2.6, 3.0, 0.0), at(0.0, 0.0));
    sim.add_fixture(Fixture::Link(link)).unwrap();
    let climber = upstairs(&mut sim, "Climber");
    assert!(sim.finish_link(climber).is_err());
    sim.order_move(climber, Move::to(at(5.0, 0.0))).unwrap();
    let is_link = |event: &&Event| matches!(event.kind, EventKind::Link { .. });
    assert_eq!(play(&mut sim, 3.0).iter().filter(is_link).count(), 1);
    assert!(position(&sim, climber).y > 2.9);
    sim.finish_link(climber).unwrap();
    play(&mut sim, 3.0);
    assert_at(&sim, climber, at(5.0, 0.0), 0.5);
}

#[test]
fn a_steered_body_that_the_game_slows_still_gets_round_a_wall() {
    let mut sim = yard(STEERED);
    wall(&mut sim, -3.0, 3.0, Channels::all());
    let body = spawn(&mut sim, "Steered", 0.0, 0.0);
    sim.order_move(body, Move::to(at(0.0, -6.0))).unwrap();
    carry(&mut sim, body, 0.6, 3.0);
    assert!(position(&sim, body).x.abs() > 2.0);
    carry(&mut sim, body, 0.6, 6.0);
    assert_at(&sim, body, at(0.0, -6.0), 0.5);
}

#[test]
fn warped_root_motion_and_knock_backs_reach_a_body_that_the_game_moves() {
    for archetype in ["Steered", "Puppet"] {
        let mut sim = yard(STEERED);
        let body = spawn(&mut sim, archetype, 0.0, 0.0);
        sim.play_montage(body, "Lunge", Play::default()).unwrap();
        let (name, spot) = (TargetId::new("Spot"), Target::Location(at(1.0, -3.0)));
        sim.player_mut(body)
            .unwrap()
            .set_target(name, spot)
            .unwrap();
        carry(&mut sim, body, 1.0, 1.2);
        assert_at(&sim, body, at(1.0, -3.0), 0.02);
        sim.knock_back(body, Vec3::X * 2.0, 0.25).unwrap();
        carry(&mut sim, body, 1.0, 1.0);
        assert_at(&sim, body, at(3.0, -3.0), 0.02);
    }
}

#[test]
fn others_walk_round_a_body_that_only_the_game_moves() {
    let mut sim = yard("");
    let player = spawn(&mut sim, "Puppet", 0.0, -3.0);
    let walker = spawn(&mut sim, "Dummy", 0.0, 0.0);
    sim.order_move(walker, Move::to(at(0.0, -6.0))).unwrap();
    for _ in 0..120 {
        sim.step(DT, &()).unwrap();
        assert!(position(&sim, walker).distance(at(0.0, -3.0)) > 0.76);
    }
    assert_eq!(position(&sim, player), at(0.0, -3.0));
    assert_at(&sim, walker, at(0.0, -6.0), 0.5);
}

#[test]
fn the_halves_of_a_step_must_take_turns() {
    let mut sim = yard("");
    assert!(matches!(sim.finish_step(&()), Err(SimError::OutOfStep)));
    sim.begin_step(DT, &()).unwrap();
    assert!(matches!(sim.begin_step(DT, &()), Err(SimError::OutOfStep)));
    sim.finish_step(&()).unwrap();
}

#[test]
fn an_actor_in_a_montage_is_not_moved_by_a_passer_by() {
    let side = |z: f32| Level::cuboid(at(-15.0, z), Vec3::new(15.0, 3.0, z + 0.5));
    let corridor = floor().and(side(-1.3)).and(side(0.8));
    let mut sim = on(corridor, &files(r#"montages: {"Sit": (length: 6)}"#));
    let sitter = spawn(&mut sim, "Dummy", 0.0, 0.0);
    let walker = spawn(&mut sim, "Dummy", -4.0, 0.0);
    play(&mut sim, 0.1);
    let seat = position(&sim, sitter);
    sim.play_montage(sitter, "Sit", Play::default()).unwrap();
    sim.order_move(walker, Move::to(at(10.0, 0.0))).unwrap();
    play(&mut sim, 5.5);
    assert_eq!(position(&sim, sitter), seat);
    play(&mut sim, 1.0);
    assert!(!sim.actor(sitter).unwrap().agent().unwrap().is_holding());
}
