//! Generated links, as a data file asks for them, and moves that end short.

use skirmish::glam::Vec3;
use skirmish::navmesh::{Level, LinkKind};
use skirmish::{Channels, EventKind, Move, MoveOutcome};

use crate::props::{at, enters, files, on, position, set_spot, trying, wall, yard};
use crate::stage::{play, refusal, spawn};

/// A gap of 2 m, and beyond it a ledge of 0.9 m.
fn course() -> Level {
    let block = |from, to, top| Level::cuboid(Vec3::new(from, -6.0, -6.0), Vec3::new(to, top, 6.0));
    block(-8.0, 0.0, 0.0)
        .and(block(2.0, 8.0, 0.0))
        .and(block(8.0, 14.0, 0.9))
}

#[test]
fn one_mesh_serves_a_dog_that_jumps_and_a_soldier_who_climbs() {
    use LinkKind::{Climb, Drop, Jump};
    let own = r#"meshes: {"Own": (jumps: (distance: 3, up: 1, down: 4))}"#;
    for (asking, mesh) in [("jumps: ()", "Mesh"), (own, "Own")] {
        let fields = format!(
            r#"{asking},
            filters: {{"Dog": (avoid_links: [Climb], link_costs: {{Jump: 1}}), "Soldier": (jump_distance: 1)}},
            archetypes: {{
                "Thief": (mesh: "{mesh}"),
                "Dog": (extends: "Thief", filter: "Dog"),
                "Soldier": (extends: "Thief", filter: "Soldier"),
            }}"#
        );
        let mut sim = on(course(), &files(&fields));
        let (west, east) = (at(-5.0, 0.0), Vec3::new(12.0, 0.9, 0.0));
        for (archetype, z, goals, expected) in [
            ("Dog", -3.0, [east, west], &[Jump, Jump][..]),
            ("Soldier", 0.0, [east, west], &[Climb, Drop]),
            ("Thief", 3.0, [east, west], &[Jump, Climb, Drop, Jump]),
        ] {
            let x = if archetype == "Soldier" { 5.0 } else { -5.0 };
            let (actor, mut taken) = (spawn(&mut sim, archetype, x, z), Vec::new());
            for goal in goals {
                sim.order_move(actor, Move::to(goal.with_z(z))).unwrap();
                for event in play(&mut sim, 9.0) {
                    if let EventKind::Link { link, start, .. } = event.kind {
                        assert!((start.z - z).abs() < 0.3, "it went aside, to {start}");
                        taken.push(link);
                    }
                }
            }
            assert_eq!(taken, expected, "{archetype}");
        }
    }
}

#[test]
fn a_bad_limit_is_a_mistake_at_its_place() {
    for text in [
        "(\njumps: (up: -1))",
        "(meshes: {\"A\": (\njumps: (up: -1))})",
    ] {
        let said = refusal(text);
        assert!(
            said.contains("test.ron:2:") && said.contains("up"),
            "{said}"
        );
    }
}

#[test]
fn a_move_that_ends_short_walks_as_near_as_it_can_and_then_fails() {
    for (fields, branch, z) in [
        ("", "Failed", -4.5),
        ("partial_succeeds: true", "Passed", -4.5),
        ("partial: false", "Failed", 0.0),
    ] {
        let (mut sim, thinker) = trying(&format!(r#"MoveTo(goal: "Spot", {fields})"#), "", "");
        wall(&mut sim, -5.0, 20.0, Channels::all());
        set_spot(&mut sim, thinker, 0.0, -9.0);
        assert_eq!(enters(&mut sim, thinker, 4.0), branch);
        assert!((position(&sim, thinker).z - z).abs() < 0.25);
    }
}

#[test]
fn gathering_round_a_goal_is_not_ending_short() {
    // A walker gathers only if it meets another in the step in which that one arrives, so it takes
    // several starts to be sure of one that does.
    let mut outcomes = Vec::new();
    for z in [5.0, 5.2, 5.4, 5.6] {
        let mut sim = yard(r#"archetypes: {"Walker": ()}"#);
        for place in 0..8 {
            let walker = spawn(&mut sim, "Walker", place as f32 - 4.0, z);
            sim.order_move(walker, Move::to(Vec3::ZERO)).unwrap();
        }
        let events = play(&mut sim, 8.0).into_iter();
        outcomes.extend(events.filter_map(|event| match event.kind {
            EventKind::MoveEnded { outcome, .. } => Some(outcome),
            _ => None,
        }));
    }
    assert!(outcomes.len() == 32 && outcomes.contains(&MoveOutcome::Gathered));
    assert!(
        outcomes
            .iter()
            .all(|&it| skirmish::Outcome::Moved(it).is_success())
    );
}
