//! Weapons that follow a bone, or the game.

use skirmish::glam::{Quat, Vec3};
use skirmish::load::{Loader, MemoryFiles};
use skirmish::{ActorId, Channels, Event, EventKind, Sim};

use crate::props::{files, floor, on, position, victims, wall};
use crate::stage::{DT, play, spawn};

/// A root that steps 1 m forward in 1 s, and a hand on it that swings from right to left.
const RIG: &str = r#"{
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "Root", "children": [1]}, {"name": "Hand", "translation": [0, 1.2, 0.3]}],
    "buffers": [{"uri": "rig.bin", "byteLength": 64}],
    "bufferViews": [{"buffer": 0, "byteLength": 64}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
        {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 32, "componentType": 5126, "count": 2, "type": "VEC4"}
    ],
    "animations": [{
        "name": "Cut",
        "samplers": [{"input": 0, "output": 1}, {"input": 0, "output": 2}],
        "channels": [
            {"sampler": 0, "target": {"node": 0, "path": "translation"}},
            {"sampler": 1, "target": {"node": 1, "path": "rotation"}}
        ]
    }]
}"#;

/// A swordsman whose weapon has this `grip`, if any, and is live from 0.2 s to 0.8 s.
fn armoury(grip: &str) -> MemoryFiles {
    let field = if grip.is_empty() { "" } else { "grip: " };
    let mut files = files(&format!(
        r#"archetypes: {{"Swordsman": (team: 1, sets: ["Sword"])}},
        sets: {{"Sword": (abilities: ["Cut"])}},
        abilities: {{"Cut": (steps: [
            PlayMontage(name: "Cut"),
            OnEvent(tag: "Shared.Event.MeleeHit", then: [ApplyEffect(effect: "Scratch", to: EventTarget)]),
        ])}},
        rigs: {{"Body": (file: "rig.gltf")}},
        montages: {{"Cut": (
            clip: (rig: "Body", name: "Cut"),
            windows: [(start: 0.2, end: 0.8, payload: Weapon(tip: (0, 0, 2), {field}{grip}))],
        )}}"#
    ));
    let turns = [-80.0_f32, 80.0].map(|degrees| Quat::from_rotation_y(degrees.to_radians()));
    let numbers = [0.0_f32, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0].into_iter();
    let numbers = numbers.chain(turns.iter().flat_map(Quat::to_array));
    files.insert(
        "rig.bin",
        numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>(),
    );
    files.insert("rig.gltf", RIG.as_bytes());
    files
}

fn swinging(grip: &str) -> (Sim, ActorId) {
    let mut sim = on(floor(), &armoury(grip));
    let swordsman = spawn(&mut sim, "Swordsman", 0.0, 0.0);
    sim.activate(swordsman, "Cut").unwrap();
    (sim, swordsman)
}

#[test]
fn a_bone_carries_the_weapon_through_its_arc_at_any_step_rate() {
    for steps in [60, 10, 2] {
        let (mut sim, swordsman) = swinging(r#"Bone("Hand")"#);
        let [left, ahead, right, _behind, _too_far] = [
            (-1.3, -2.0),
            (0.0, -2.9),
            (1.3, -1.8),
            (0.0, 1.5),
            (3.0, -3.5),
        ]
        .map(|(x, z)| spawn(&mut sim, "Dummy", x, z));
        let step = |_| sim.step(1.0 / steps as f32, &()).unwrap().events;
        let events: Vec<_> = (0..=steps).flat_map(step).collect();
        assert_eq!(victims(&events), [right, ahead, left], "{steps} steps");
        assert!(position(&sim, swordsman).abs_diff_eq(Vec3::NEG_Z, 0.02));
    }
}

#[test]
fn a_misspelt_bone_gets_a_suggestion() {
    let loaded = Loader::<()>::new().load(&armoury(r#"Bone("Hnad")"#), "test.ron");
    assert_eq!(
        loaded.err().unwrap().mistakes()[0].suggestion(),
        Some("Hand")
    );
}

#[test]
fn only_a_wall_that_blocks_weapons_stops_a_swing() {
    for (blocks, hits) in [(Channels::WEAPON, 0), (Channels::SIGHT, 1)] {
        let (mut sim, _) = swinging(r#"Bone("Hand")"#);
        wall(&mut sim, -1.7, 5.0, blocks);
        spawn(&mut sim, "Dummy", 0.0, -2.5);
        assert_eq!(victims(&play(&mut sim, 1.2)).len(), hits);
    }
}

/// Plays the swing with the game holding a blade that points ahead, `x` of the time to the side.
fn supply(sim: &mut Sim, swordsman: ActorId, x: impl Fn(f32) -> f32) -> Vec<Event> {
    let step = |tick| {
        let x = x(tick as f32 * DT);
        sim.begin_step(DT, &()).unwrap();
        let ends = [-2.0, -4.0].map(|z| Vec3::new(x, 1.0, z));
        sim.set_weapon(swordsman, Some(ends)).unwrap();
        sim.finish_step(&()).unwrap().events
    };
    (1..36).flat_map(step).collect()
}

#[test]
fn a_pose_from_the_game_is_swept_between_steps_and_hits_once() {
    // The game's pose also takes the place of any keys.
    for grip in ["Supplied", r#"Bone("Hand")"#] {
        let (mut sim, swordsman) = swinging(grip);
        let dummy = spawn(&mut sim, "Dummy", 0.0, -4.0);
        let there_and_back = |time| {
            if (0.4..0.6).contains(&time) {
                3.0
            } else {
                -3.0
            }
        };
        assert_eq!(
            victims(&supply(&mut sim, swordsman, there_and_back)),
            [dummy]
        );
    }
}

#[test]
fn a_weapon_with_no_grip_says_why_it_hits_nothing_unless_the_game_poses_it() {
    let warnings = |events: &[Event]| -> Vec<String> {
        let warning = |event: &Event| match &event.kind {
            EventKind::Warning { message, .. } => Some(message.to_string()),
            _ => None,
        };
        events.iter().filter_map(warning).collect()
    };
    let (mut sim, _) = swinging("");
    let foretold: Vec<_> = sim.definitions().warnings().collect();
    assert!(foretold[0].contains("`Cut` has no `grip`"), "{foretold:?}");
    assert_eq!(warnings(&play(&mut sim, 1.2)), foretold);

    let (mut sim, swordsman) = swinging("");
    let dummy = spawn(&mut sim, "Dummy", 0.0, -4.0);
    assert_eq!(victims(&supply(&mut sim, swordsman, |_| 0.0)), [dummy]);

    let (mut sim, _) = swinging("Supplied");
    assert_eq!(sim.definitions().warnings().count(), 0);
    assert_eq!(warnings(&play(&mut sim, 1.2)), [""; 0]);
}

#[test]
fn a_pose_from_the_game_is_harmless_outside_the_window() {
    let (mut sim, swordsman) = swinging("Supplied");
    spawn(&mut sim, "Dummy", 0.0, -4.0);
    let early_and_late = |time| if (0.1..0.9).contains(&time) { 3.0 } else { 0.0 };
    assert_eq!(victims(&supply(&mut sim, swordsman, early_and_late)), []);
}

#[test]
fn hits_from_the_game_obey_windows_teams_blocks_and_once_a_swing() {
    let (mut sim, swordsman) = swinging("Supplied");
    let [dummy, blocker, dead] = [-9.0, 5.0, 9.0].map(|z| spawn(&mut sim, "Dummy", 0.0, z));
    let friend = spawn(&mut sim, "Fighter", 5.0, 0.0);
    sim.add_tag(blocker, "Shared.Status.Blocking").unwrap();
    sim.add_tag(dead, "Shared.Status.Dead").unwrap();
    assert!(!sim.report_hit(swordsman, dummy));
    play(&mut sim, 0.5);

    for victim in [dummy, dummy, friend, swordsman, blocker, dead] {
        assert!(sim.report_hit(swordsman, victim));
    }
    let events = play(&mut sim, 0.4);
    assert_eq!(victims(&events), [dummy]);
    let is_block = |event: &Event| matches!(event.kind, EventKind::Blocked { target, .. } if target == blocker);
    assert!(events.iter().any(is_block));
    assert!(!sim.report_hit(swordsman, dummy));
}
