//! Crouching, at the game's wish and at a tree's.

use skirmish::blackboard::Value;
use skirmish::glam::Vec3;
use skirmish::navmesh::Shape;
use skirmish::{ActorId, Channels, Fixture, Move, Sim};

use crate::props::{at, yard};
use crate::stage::{play, refusal, spawn};

fn scouts(fields: &str) -> Sim {
    yard(&format!(
        r#"archetypes: {{
            "Scout": (team: 1, speed: 4, senses: (sight: (half_angle_degrees: 180)), {fields}),
            "Rival": (extends: "Scout", team: 0),
            "Lurker": (extends: "Scout", tree: "Lurk"),
        }},
        trees: {{"Lurk": (schema: "Keys", top: Selector(children: [
            Idle(when: [Blackboard(key: "Stop", is: IsNotSet, aborts: Both)], services: [Crouch()]),
            Idle(),
        ]))}}"#
    ))
}

fn capsule_height(sim: &Sim, actor: ActorId) -> f32 {
    sim.actor(actor).unwrap().agent().unwrap().settings().height
}

#[test]
fn behind_a_low_wall_one_who_crouches_neither_sees_nor_is_seen() {
    let mut sim = scouts("seen_at: [(0, 1.7, 0)]");
    let shape = Shape::Box {
        centre: Vec3::ZERO,
        half_extents: Vec3::new(3.0, 1.3, 0.1),
        yaw_degrees: 0.0,
    };
    sim.add_fixture(Fixture::Obstacle(shape, Channels::all()))
        .unwrap();
    let scout = spawn(&mut sim, "Scout", 0.0, 1.0);
    let rival = spawn(&mut sim, "Rival", 0.0, -9.0);
    for is_crouched in [false, true, false] {
        sim.set_crouched(scout, is_crouched).unwrap();
        play(&mut sim, 0.2);
        let senses = sim.world().perception();
        assert_eq!(senses.sees(scout, rival), !is_crouched);
        assert_eq!(senses.sees(rival, scout), !is_crouched);
    }
}

#[test]
fn one_who_crouches_is_lower_and_slower() {
    for (fields, height, speed) in [
        ("", 1.08, 2.0),
        ("crouch: (height: 0.5, speed: 1)", 0.5, 1.0),
    ] {
        let mut sim = scouts(fields);
        let scout = spawn(&mut sim, "Scout", -12.0, 0.0);
        sim.order_move(scout, Move::to(at(12.0, 0.0))).unwrap();
        for (is_crouched, height, speed) in [(true, height, speed), (false, 1.8, 4.0)] {
            sim.set_crouched(scout, is_crouched).unwrap();
            play(&mut sim, 1.0);
            assert!((sim.actor(scout).unwrap().velocity().length() - speed).abs() < 0.05);
            assert!((capsule_height(&sim, scout) - height).abs() < 1e-4);
        }
    }
}

#[test]
fn an_actor_stands_once_neither_its_tree_nor_the_game_wants_it_down() {
    let mut sim = scouts("");
    let [lurker, ordered] = [0.0, 5.0].map(|x| spawn(&mut sim, "Lurker", x, 0.0));
    sim.set_crouched(ordered, true).unwrap();
    play(&mut sim, 0.1);
    sim.reload(scouts("crouch: (height: 1)").definitions())
        .unwrap();
    assert_eq!(capsule_height(&sim, lurker), 1.0);
    assert!(sim.world().perception().is_crouched(lurker));

    for actor in [lurker, ordered] {
        sim.set_key(actor, "Stop", Value::Bool(true)).unwrap();
    }
    play(&mut sim, 0.1);
    assert_eq!(capsule_height(&sim, lurker), 1.8);
    assert!(sim.actor(ordered).unwrap().is_crouched());
}

#[test]
fn crouching_cannot_make_an_actor_taller() {
    let said = refusal(r#"(archetypes: {"Rat": (height: 0.3, crouch: (height: 1))})"#);
    assert!(said.contains("more than its `height` of 0.3"), "{said}");
}
