//! Holds of one kind inside one another.

use skirmish::blackboard::Value;
use skirmish::glam::Vec3;
use skirmish::{ActorId, Place, Sim};

use crate::stage::{on_floor, play, spawn};

const NESTED: &str = r#"(
    montages: {"Lunge": (length: 1, warps: [(target: "Foe", start: 0, end: 1)])},
    schemas: {"Two": (keys: [(name: "Outer", kind: Vector), (name: "Inner", kind: Vector)])},
    archetypes: {"Actor": (tree: "Nested")},
    trees: {"Nested": (schema: "Two", top: Sequence(
        services: [
            Claim(spot: "Outer"),
            UpdateWarpTarget(warp: "Foe", target: "Outer"),
            OrientToTarget(target: "Outer"),
        ],
        children: [
            Wait(seconds: 1, services: [
                Claim(spot: "Inner"),
                UpdateWarpTarget(warp: "Foe", target: "Inner"),
                OrientToTarget(target: "Inner"),
            ]),
            Idle,
        ],
    ))},
)"#;

#[track_caller]
fn assert_all_at(sim: &Sim, id: ActorId, point: Vec3) {
    let actor = sim.actor(id).unwrap();
    assert_eq!(sim.claims().of(id).map(|claim| claim.position), Some(point));
    assert_eq!(actor.warp_targets().last(), Some(point));
    assert_eq!(actor.focus(), Some(Place::Point(point)));
}

#[test]
fn the_inner_hold_wins_while_it_lasts_and_then_the_outer_one_returns() {
    let mut sim = on_floor(NESTED);
    let id = spawn(&mut sim, "Actor", 0.0, 0.0);
    let [outer, moved, inner] = [Vec3::X, Vec3::NEG_X, Vec3::Z].map(|way| way * 5.0);
    sim.set_key(id, "Outer", Value::Vector(outer)).unwrap();
    sim.set_key(id, "Inner", Value::Vector(inner)).unwrap();
    play(&mut sim, 0.3);
    assert_all_at(&sim, id, inner);
    sim.set_key(id, "Outer", Value::Vector(moved)).unwrap();
    play(&mut sim, 0.3);
    assert_all_at(&sim, id, inner);

    let mut patched =
        on_floor(&NESTED.replace(r#"(tree: "Nested")"#, r#"(tree: "Nested", speed: 2)"#));
    patched.restore_migrating(&sim.save().unwrap()).unwrap();
    for mut sim in [sim, patched] {
        play(&mut sim, 1.0);
        assert_all_at(&sim, id, moved);
    }
}

#[test]
fn a_new_patrol_starts_at_its_first_point() {
    let mut sim = on_floor(
        r#"(
            schemas: {"Guard": (keys: [(name: "Next", kind: Vector)])},
            archetypes: {"Guard": (tree: "Patrol")},
            trees: {"Patrol": (schema: "Guard", top: Sequence(children: [
                NextWaypoint(into: "Next"),
                Wait(seconds: 1),
            ]))},
        )"#,
    );
    let guard = spawn(&mut sim, "Guard", 0.0, 0.0);
    sim.set_patrol(guard, &[Vec3::X; 4]).unwrap();
    play(&mut sim, 1.5);
    sim.set_patrol(guard, &[1.0, 2.0, 3.0].map(|z| Vec3::Z * z))
        .unwrap();
    play(&mut sim, 1.0);
    let board = sim.controller_of(guard).unwrap().board;
    assert_eq!(
        board.get(board.schema().key::<Vec3>("Next").unwrap()),
        Some(Vec3::Z)
    );
}
