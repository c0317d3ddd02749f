//! The built-in conditions that no scenario uses.

use skirmish::blackboard::Value;
use skirmish::{ActorId, Channels, Sim};

use crate::props::{at, enters, set_spot, thinker_with, trying, wall};
use crate::stage::spawn;

/// Whether a condition passes on the first search, once the scene is `arranged`.
fn passes(condition: &str, arranged: impl FnOnce(&mut Sim, ActorId)) -> bool {
    let (mut sim, me) = trying(&format!("FinishWithResult(when: [{condition}])"), "", "");
    arranged(&mut sim, me);
    enters(&mut sim, me, 0.04) == "Passed"
}

fn passes_for_spot(condition: &str, x: f32, z: f32) -> bool {
    passes(condition, |sim, me| set_spot(sim, me, x, z))
}

/// A thinker that is in `Yes` for as long as the decorator lets it, and otherwise in `No`.
fn watching(decorator: &str) -> (Sim, ActorId) {
    let top = format!(r#"children: [Idle(name: "Yes", when: [{decorator}]), Idle(name: "No")]"#);
    thinker_with(&top, "", "")
}

#[test]
fn a_condition_on_an_unset_key_is_false() {
    for condition in [
        r#"IsAtLocation(key: "Spot")"#,
        r#"ConeCheck(observed: "Spot")"#,
        r#"KeepInCone(observed: "Spot")"#,
        r#"DoesPathExist(to: "Spot")"#,
        r#"IsBBEntryOfClass(key: "Target", class: "Dummy")"#,
    ] {
        assert!(!passes(condition, |_, _| {}), "{condition}");
    }
}

#[test]
fn is_at_location_counts_the_body_unless_the_distance_is_plain() {
    let by_reach = r#"IsAtLocation(key: "Spot", radius: 1)"#;
    let plain = r#"IsAtLocation(key: "Spot", radius: 1, plain_distance: true)"#;
    assert!(passes_for_spot(by_reach, 1.3, 0.0) && !passes_for_spot(by_reach, 1.5, 0.0));
    assert!(passes_for_spot(plain, 0.9, 0.0) && !passes_for_spot(plain, 1.3, 0.0));
}

#[test]
fn a_cone_includes_its_edge_and_can_be_aimed() {
    let ahead = r#"ConeCheck(observed: "Spot")"#;
    assert!(passes_for_spot(ahead, 5.0, -5.0) && !passes_for_spot(ahead, 5.1, -5.0));
    for (x, z, is_inside) in [(5.0, 1.0, true), (0.0, -5.0, false)] {
        let aimed = passes(
            r#"ConeCheck(observed: "Spot", direction: "Aim")"#,
            |sim, me| {
                set_spot(sim, me, x, z);
                sim.set_key(me, "Aim", Value::Vector(at(1.0, 0.0))).unwrap();
            },
        );
        assert_eq!(aimed, is_inside);
    }
}

#[test]
fn keep_in_cone_aborts_once_the_point_leaves_the_cone_of_entry() {
    let (mut sim, me) = watching(r#"KeepInCone(observed: "Spot", half_angle_degrees: 30)"#);
    for (x, z, expected) in [(5.0, 0.0, "Yes"), (5.0, 2.5, ""), (5.0, 3.5, "No")] {
        set_spot(&mut sim, me, x, z);
        assert_eq!(enters(&mut sim, me, 0.2), expected);
    }
}

#[test]
fn only_a_search_finds_the_way_round_a_wall_and_none_through_one() {
    for by in ["Hierarchical", "Search", "Raycast"] {
        for (half_width, z, exists) in [
            (20.0, -2.0, true),
            (3.0, -8.0, by != "Raycast"),
            (20.0, -8.0, false),
        ] {
            let found = passes(
                &format!(r#"DoesPathExist(to: "Spot", by: {by})"#),
                |sim, me| {
                    wall(sim, -4.0, half_width, Channels::all());
                    set_spot(sim, me, 0.0, z);
                },
            );
            assert_eq!(found, exists, "{by}, {half_width}, {z}");
        }
    }
}

#[test]
fn does_path_exist_notices_a_door_that_shuts_and_opens() {
    let (mut sim, me) = watching(r#"DoesPathExist(to: "Spot", aborts: Both)"#);
    set_spot(&mut sim, me, 0.0, -8.0);
    assert_eq!(enters(&mut sim, me, 1.0), "Yes");
    let door = wall(&mut sim, -4.0, 20.0, Channels::all());
    assert_eq!(enters(&mut sim, me, 1.0), "No");
    sim.remove_fixture(door);
    assert_eq!(enters(&mut sim, me, 1.0), "Yes");
}

#[test]
fn a_class_takes_in_the_archetypes_that_extend_it() {
    let (mut sim, me) =
        watching(r#"IsBBEntryOfClass(key: "Target", class: "Dummy", aborts: Both)"#);
    for (archetype, x, expected) in [
        ("Dummy", 2.0, "Yes"),
        ("Fighter", 4.0, "No"),
        ("TallDummy", 6.0, "Yes"),
    ] {
        let other = spawn(&mut sim, archetype, x, 0.0);
        sim.set_key(me, "Target", Value::Object(other)).unwrap();
        assert_eq!(enters(&mut sim, me, 0.1), expected);
    }
}

#[test]
fn all_of_the_tags_of_another_actor_can_be_watched() {
    let (mut sim, me) = watching(
        r#"CheckGameplayTagsOnActor(
            actor: "Target", tags: ["Enemy.Status", "Shared.Status.Blocking"], matching: All, aborts: Both,
        )"#,
    );
    let other = spawn(&mut sim, "Dummy", 3.0, 0.0);
    sim.set_key(me, "Target", Value::Object(other)).unwrap();
    for (tag, expected) in [
        ("Enemy.Status.Strafing", "No"),
        ("Shared.Status.Blocking", "Yes"),
    ] {
        sim.add_tag(other, tag).unwrap();
        assert_eq!(enters(&mut sim, me, 0.1), expected);
    }
}
